//! Operations on single numbers whose standard forms differ from target to target.

use crate::error::{Error, Result, require};

/// The greatest magnitude that an input may have. A sum of a few squares of such numbers still fits in a float.
pub const MAX_MAGNITUDE: f32 = 1e18;

/// Whether `x` is a number that the library accepts: not NaN, and within [`MAX_MAGNITUDE`].
#[inline(always)]
pub fn is_valid(x: f32) -> bool {
    x.abs() <= MAX_MAGNITUDE
}

/// The lesser number. Gives `b` on a tie or a NaN, as one SSE instruction does.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The greater number. Gives `b` on a tie or a NaN, as one SSE instruction does.
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// `x` held between `low` and `high`. A NaN gives `low`, and nothing panics.
#[inline(always)]
pub fn clamp<T: PartialOrd>(x: T, low: T, high: T) -> T {
    min(max(x, low), high)
}

/// A number that the library accepts.
#[inline(always)]
pub fn checked_number(x: f32) -> Result<f32> {
    require(is_valid(x), Error::NotFinite).map(|()| x)
}

/// A number that is not negative, such as a radius or a margin.
#[inline(always)]
pub fn checked_size(x: f32) -> Result<f32> {
    require(checked_number(x)? >= 0.0, Error::Range).map(|()| x)
}
