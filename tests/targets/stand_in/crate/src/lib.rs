//! Stands in for kolari under its CMake files, and tells how it was built.

#![allow(unexpected_cfgs)]

#[unsafe(no_mangle)]
extern "C" fn klHasOwnFlags() -> i32 {
    cfg!(own_flags).into()
}

#[unsafe(no_mangle)]
extern "C" fn klNeedsSse3() -> i32 {
    cfg!(target_feature = "sse3").into()
}

#[unsafe(no_mangle)]
extern "C" fn klIsOptimised() -> i32 {
    (!cfg!(debug_assertions)).into()
}

#[unsafe(no_mangle)]
extern "C" fn containsPanic() -> i32 {
    std::panic::catch_unwind(|| panic!("on purpose")).is_err().into()
}
