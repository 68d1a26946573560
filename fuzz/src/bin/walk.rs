//! Hands libFuzzer's inputs to [`sayso_fuzz::walk`].
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| sayso_fuzz::run(input, sayso_fuzz::walk));
