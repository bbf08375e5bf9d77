//! The way into the library, which every export takes.

use libc::c_int;

use super::status::code;
use crate::error::Result;

/// Runs the body of an export.
#[inline(always)]
pub fn enter<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// Runs the body of an export that returns its answer or an error code.
#[inline(always)]
pub fn answer(body: impl FnOnce() -> Result<c_int>) -> c_int {
    enter(|| body().unwrap_or_else(code))
}
