//! The way into the library, which every export takes.

use core::hint::black_box;

use libc::c_int;

use super::codes::code;
use crate::error::Result;
use crate::simd::{FloatMode, in_default_mode};

/// Runs the body of an export, in the default floating-point mode.
#[inline(always)]
pub fn enter<T>(body: impl FnOnce() -> T) -> T {
    enter_in_host_mode(|| in_default_mode(body))
}

/// Runs the body of an export that sees to the mode itself.
#[inline(always)]
pub fn enter_in_host_mode<T>(body: impl FnOnce() -> T) -> T {
    if cfg!(target_arch = "x86") { on_aligned_stack(body) } else { body() }
}

/// Calls a function of the host's, in the host's floating-point mode.
#[inline]
pub fn call_back<T>(call: impl FnOnce() -> T) -> T {
    FloatMode::of_host().run(call)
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
