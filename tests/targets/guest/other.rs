//! Another Rust static library in the same program, with a runtime of its own.

#[unsafe(no_mangle)]
pub extern "C" fn otherCatchesItsPanic() -> i32 {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err().into()
}
