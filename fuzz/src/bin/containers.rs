#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| soulsieve_fuzz::containers(bytes));
