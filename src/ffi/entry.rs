//! The way into the library, which every export takes.

use core::hint::black_box;

use libc::c_int;

use super::codes::code;
use crate::error::Result;

/// Runs the body of an export.
#[inline(always)]
pub fn enter<T>(body: impl FnOnce() -> T) -> T {
    if cfg!(target_arch = "x86") { on_aligned_stack(body) } else { body() }
}

/// Old 32-bit x86 code keeps its stack aligned to 4 bytes, where Rust assumes 16 and SSE faults on less. A local that
/// needs more than the assumed alignment makes the compiler realign the export's frame, and so every frame under it.
#[inline(always)]
fn on_aligned_stack<T>(body: impl FnOnce() -> T) -> T {
    #[repr(align(32))]
    struct Aligned {
        _byte: u8,
    }

    #[inline(never)]
    fn in_own_frame<T>(body: impl FnOnce() -> T) -> T {
        body()
    }

    let local = Aligned { _byte: 0 };
    let result = in_own_frame(body);
    black_box(&local); // Used after the call, which therefore cannot become a jump that gives up the frame.
    result
}

/// Runs the body of an export that returns its answer or an error code.
#[inline(always)]
pub fn answer(body: impl FnOnce() -> Result<c_int>) -> c_int {
    enter(|| body().unwrap_or_else(code))
}
