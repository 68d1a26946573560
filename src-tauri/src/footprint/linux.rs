//! Keeps Linux's libraries from holding memory that an app which mostly waits has no use for.
#![expect(unsafe_code, reason = "these libraries have no other switches")]

use std::env;

/// Call it before any thread is started.
pub fn keep_small() {
    // On X11, GTK would load the graphics driver to choose a visual: 10 MiB with Mesa. The page needs no OpenGL.
    // SAFETY: no other thread exists yet, so none reads the environment.
    unsafe { env::set_var("GDK_GL", "disable") };
    #[cfg(target_env = "gnu")]
    tune_allocator();
}

#[cfg(target_env = "gnu")]
fn tune_allocator() {
    const LARGE_BYTES: i32 = 128 << 10;
    // SAFETY: it takes no pointer, and no other thread allocates yet.
    unsafe {
        // Left alone, glibc raises this limit to the largest block that was freed, and then keeps such blocks.
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BYTES);
        // With a heap for each thread, the gaps in them grow by 0.1 MiB every thousand requests.
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
