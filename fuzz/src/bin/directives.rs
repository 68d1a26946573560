//! Hands libFuzzer's inputs to [`sayso_fuzz::directives`].
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| sayso_fuzz::run(input, sayso_fuzz::directives));
