#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kolari_fuzz::snapshot(bytes));
