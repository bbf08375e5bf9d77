//! Vectors of either precision, for the geometry that is needed in both.

use core::ops::{Add, Div, Index, Mul, Neg, Sub};

use glam::DVec3;

use super::Vector;
use crate::simd::Lanes;

/// `f32` or `f64`.
pub trait Real:
    Copy
    + PartialOrd
    + From<f32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// Two directions are parallel, as far as rounding can tell, when the squared sine of their angle is below this.
    const PARALLEL: Self;

    /// The nearest float.
    fn to_f32(self) -> f32;

    /// The magnitude of `self` with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;

    /// The square root.
    fn sqrt(x: Self) -> Self;
}

/// The square root, which `core` does not have.
#[inline(always)]
pub fn sqrt<T: Real>(x: T) -> T {
    T::sqrt(x)
}

impl Real for f32 {
    const PARALLEL: Self = 1e-12;

    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        f32::copysign(self, sign)
    }

    #[inline(always)]
    fn sqrt(x: Self) -> Self {
        Lanes::sqrt(x)
    }
}

impl Real for f64 {
    // Directions come from floats, so this is the square of a float's rounding.
    const PARALLEL: Self = 1e-14;

    #[inline(always)]
    fn to_f32(self) -> f32 {
        self as f32
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        f64::copysign(self, sign)
    }

    #[inline(always)]
    fn sqrt(x: Self) -> Self {
        #[cfg(feature = "std")]
        return x.sqrt();
        #[cfg(not(feature = "std"))]
        return libm::sqrt(x);
    }
}

/// Any [`Vector`], or a `DVec3`.
pub trait Euclidean:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Self::Scalar, Output = Self> + Index<usize, Output = Self::Scalar>
{
    /// The type of a component.
    type Scalar: Real;

    /// The vector whose component along each axis is `component(axis)`.
    fn from_components(component: impl FnMut(usize) -> Self::Scalar) -> Self;

    /// The dot product.
    fn inner(self, other: Self) -> Self::Scalar;

    /// The vector of this direction and the given length. Zero stays zero.
    fn with_length(self, length: Self::Scalar) -> Self;
}

impl<V: Vector> Euclidean for V {
    type Scalar = f32;

    #[inline(always)]
    fn from_components(component: impl FnMut(usize) -> f32) -> Self {
        Self::from_fn(component)
    }

    #[inline(always)]
    fn inner(self, other: Self) -> f32 {
        self.dot(other)
    }

    #[inline(always)]
    fn with_length(self, length: f32) -> Self {
        self.direction_and_length().map_or(V::ZERO, |(unit, _)| unit * length)
    }
}

impl Euclidean for DVec3 {
    type Scalar = f64;

    #[inline(always)]
    fn from_components(mut component: impl FnMut(usize) -> f64) -> Self {
        Self::new(component(0), component(1), component(2))
    }

    #[inline(always)]
    fn inner(self, other: Self) -> f64 {
        self.dot(other)
    }

    #[inline(always)]
    fn with_length(self, length: f64) -> Self {
        let own = self.length();
        if own > 0.0 { self * (length / own) } else { Self::ZERO }
    }
}
