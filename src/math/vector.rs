//! The vector operations that code generic over the dimension may use.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::Pod;
use glam::{DVec3, Vec2, Vec3};

use super::{is_valid, max, min, sqrt};

/// A point or direction. Products of two vectors are taken component by component.
pub trait Vector:
    Pod
    + Debug
    + Default
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign<f32>
    + Index<usize, Output = f32>
    + IndexMut<usize>
{
    /// The number of components.
    const AXES: usize;
    /// The origin.
    const ZERO: Self;

    /// The vector whose component along each axis is `component(axis)`.
    fn from_fn(component: impl FnMut(usize) -> f32) -> Self;

    /// The dot product.
    fn dot(self, other: Self) -> f32;

    /// The vector with `value` in every component.
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along an axis.
    #[inline(always)]
    fn unit(axis: usize) -> Self {
        Self::from_fn(|k| if k == axis { 1.0 } else { 0.0 })
    }

    /// The vector in double precision and in space: in 2D, z is zero.
    #[inline(always)]
    fn to_dvec3(self) -> DVec3 {
        DVec3::from_array(core::array::from_fn(|k| if k < Self::AXES { self[k].into() } else { 0.0 }))
    }

    /// Undoes [`Self::to_dvec3`].
    #[inline(always)]
    fn from_dvec3(wide: DVec3) -> Self {
        Self::from_fn(|k| wide[k] as f32)
    }

    /// The dot product in double precision, where each product is exact.
    #[inline(always)]
    fn dot_f64(self, other: Self) -> f64 {
        let product = |k: usize| f64::from(self[k]) * f64::from(other[k]);
        (1..Self::AXES).fold(product(0), |sum, k| sum + product(k))
    }

    /// The square of the length.
    #[inline(always)]
    fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    fn length(self) -> f32 {
        sqrt(self.dot(self))
    }

    /// The magnitude of each component.
    #[inline(always)]
    fn abs(self) -> Self {
        Self::from_fn(|k| self[k].abs())
    }

    /// The lesser of each pair of components.
    #[inline(always)]
    fn component_min(self, other: Self) -> Self {
        Self::from_fn(|k| min(self[k], other[k]))
    }

    /// The greater of each pair of components.
    #[inline(always)]
    fn component_max(self, other: Self) -> Self {
        Self::from_fn(|k| max(self[k], other[k]))
    }

    /// The least component.
    #[inline(always)]
    fn min_component(self) -> f32 {
        (1..Self::AXES).fold(self[0], |least, k| min(self[k], least))
    }

    /// The greatest component.
    #[inline(always)]
    fn max_component(self) -> f32 {
        (1..Self::AXES).fold(self[0], |greatest, k| max(self[k], greatest))
    }

    /// Whether every component passes `test`. It tests them all, without a branch.
    #[inline(always)]
    fn all(self, test: impl Fn(f32) -> bool) -> bool {
        (0..Self::AXES).fold(true, |all, k| all & test(self[k]))
    }

    /// Whether every component is a number that the library accepts.
    #[inline(always)]
    fn is_valid(self) -> bool {
        self.all(is_valid)
    }

    /// The unit vector and the length, however short the vector is. `None` for zero.
    #[inline(always)]
    fn direction_and_length(self) -> Option<(Self, f32)> {
        let squared = self.length_squared();
        if squared >= MIN_LENGTH_SQUARED {
            let length = sqrt(squared);
            return Some((self * (1.0 / length), length));
        }
        direction_and_length_of_tiny(self)
    }
}

#[cold]
#[inline(never)]
fn direction_and_length_of_tiny<V: Vector>(vector: V) -> Option<(V, f32)> {
    let scale = vector.abs().max_component();
    (scale > 0.0).then(|| {
        let length = (vector / scale).length();
        (vector / scale / length, length * scale)
    })
}

/// Below this, a sum of squares has lost bits to underflow.
pub(super) const MIN_LENGTH_SQUARED: f32 = 1e-30;

impl Vector for Vec2 {
    const AXES: usize = 2;
    const ZERO: Self = Vec2::ZERO;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f32) -> Self {
        Vec2::new(component(0), component(1))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        Vec2::dot(self, other)
    }
}

impl Vector for Vec3 {
    const AXES: usize = 3;
    const ZERO: Self = Vec3::ZERO;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f32) -> Self {
        Vec3::new(component(0), component(1), component(2))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        Vec3::dot(self, other)
    }
}
