//! Which machine this is.

/// The machine's name, padded with zeros.
pub fn host_name() -> [u8; 256] {
    let mut name = [0; 256];
    // SAFETY: it writes no more than the length that it is given.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    name
}
