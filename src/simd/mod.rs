//! Arithmetic on many numbers at once.
//!
//! A [`Kernel`] is written once over a type that is [`Lanes`], and [`dispatch()`] runs it at the CPU's width. Every
//! operation rounds each lane as the same operation on one `f32` does, so the width never shows in a result.
//!
//! Whatever a kernel calls with lanes, closures included, must be `#[inline(always)]`. A function that stands alone
//! is compiled for the oldest CPU, where each wide instruction becomes a call.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx512;
mod dispatch;
mod float_mode;
mod gather;
mod offsets;
#[cfg(test)]
mod plain;
mod portable;
mod prefetch;
#[cfg(target_arch = "x86_64")]
mod quiet;
mod record;
mod scalar;
mod shared;
mod stack;
#[cfg(test)]
mod tests;

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

#[cfg(test)]
pub use dispatch::at_every_width;
pub use dispatch::{Kernel, dispatch, dispatch_widest, widest, width};
pub use float_mode::{FloatMode, fenced_float, in_default_mode, without_traps};
pub use gather::{LaneIndex, gather, padded, scatter, scatter_rows};
pub use offsets::{OffsetTable, Offsets};
#[cfg(test)]
pub use plain::on_plain_lanes;
pub use prefetch::{Lookahead, prefetch, prefetch_all};
#[cfg(target_arch = "x86_64")]
pub use quiet::Quiet;
pub(crate) use record::record;
pub use record::{Arena, Record, as_lanes, floats, floats_mut, select};
pub use shared::{Items, ItemsMut, Shared};
pub use stack::Stack;

/// The most lanes that any CPU gives.
pub const MAX_LANES: usize = 16;

/// Four numbers that lie side by side in memory: the unit in which records go into lanes and out of them.
pub type Row = [f32; 4];

/// A yes or no in each lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// One bit for each lane, the first lane lowest.
    fn bits(self) -> u32;

    /// Whether any lane says yes.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    /// The lanes that say yes, in order.
    #[inline(always)]
    fn lanes(self) -> impl Iterator<Item = usize> {
        set_bits(self.bits())
    }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

/// A number in each lane. `f32` is the case of one lane.
pub trait Lanes:
    Record<Number = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + 'static
{
    /// The number of lanes.
    const LEN: usize;

    /// The result of a comparison. Any comparison with NaN says no.
    type Mask: Mask;

    /// `value` in every lane.
    fn splat(value: f32) -> Self;

    /// The first [`Self::LEN`] of `values`.
    fn load(values: &[f32]) -> Self;

    /// Takes one row for each lane, and gives the four columns.
    fn from_rows(row: impl Fn(usize) -> Row) -> [Self; 4];

    /// Takes four columns, and puts out one row for each lane.
    fn to_rows(columns: [Self; 4], put: impl FnMut(usize, Row));

    /// `yes` where the mask says yes, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// `self < other`.
    fn simd_lt(self, other: Self) -> Self::Mask;

    /// `self <= other`.
    fn simd_le(self, other: Self) -> Self::Mask;

    /// `self == other`.
    fn simd_eq(self, other: Self) -> Self::Mask;

    /// The magnitude.
    fn abs(self) -> Self;

    /// The magnitude of `self` with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;

    /// The square root.
    fn sqrt(self) -> Self;

    /// The bits of the `i32` that a small whole number equals, ready to be stored as one.
    fn integer_bits(self) -> Self;

    /// The value of the `i32` that has these bits.
    fn integer_value(self) -> Self;

    /// Does `work`, an `#[inline(always)]` closure, in a function of its own that is compiled for this width. All who
    /// call a large kernel then share one copy of it, and it compiles much faster than it would inside each.
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T;

    /// `self > other`.
    #[inline(always)]
    fn simd_gt(self, other: Self) -> Self::Mask {
        other.simd_lt(self)
    }

    /// The lesser number, or `other` on a tie or a NaN.
    #[inline(always)]
    fn simd_min(self, other: Self) -> Self {
        Self::select(self.simd_lt(other), self, other)
    }

    /// The greater number, or `other` on a tie or a NaN.
    #[inline(always)]
    fn simd_max(self, other: Self) -> Self {
        Self::select(self.simd_gt(other), self, other)
    }

    /// `self / divisor` where the divisor is positive, and zero elsewhere.
    #[inline(always)]
    fn div_or_zero(self, divisor: Self) -> Self {
        Self::select(divisor.simd_gt(Self::zero()), self / divisor, Self::zero())
    }

    /// The number in one lane.
    #[inline(always)]
    fn lane(&self, lane: usize) -> f32 {
        floats(core::slice::from_ref(self))[lane]
    }

    /// The lanes whose numbers are `value(lane)`.
    #[inline(always)]
    fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut values = [0.0; MAX_LANES];
        for (lane, place) in values[..Self::LEN].iter_mut().enumerate() {
            *place = value(lane);
        }
        Self::load(&values)
    }
}

/// Implements a binary operator for a wrapper, from an expression on what it wraps.
macro_rules! operator {
    ([$($generics:tt)*] $wrapper:ty, $operator:ident::$method:ident, |$a:ident, $b:ident| $result:expr) => {
        impl<$($generics)*> core::ops::$operator for $wrapper {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($result)
            }
        }
    };
}
use operator;

/// Lets a plain number stand on the right of `+`, `-` and `*`.
macro_rules! with_numbers {
    ($generics:tt $lanes:ty) => {
        super::with_numbers!($generics $lanes, Add::add);
        super::with_numbers!($generics $lanes, Sub::sub);
        super::with_numbers!($generics $lanes, Mul::mul);
    };
    ([$($generics:tt)*] $lanes:ty, $operator:ident::$method:ident) => {
        impl<$($generics)*> core::ops::$operator<f32> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, number: f32) -> Self {
                core::ops::$operator::$method(self, Self::splat(number))
            }
        }
    };
}
use with_numbers;
