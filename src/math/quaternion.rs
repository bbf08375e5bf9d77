//! Rotations in space.

use core::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};

use super::vector::MIN_LENGTH_SQUARED;
use super::{Rotation, Vector, is_valid, max, sin_cos, sqrt};

/// A quaternion. As a [`Rotation`] it has unit length; as a caller's orientation it may have any.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quaternion {
    /// The scalar part.
    pub w: f32,
    /// The vector part.
    pub v: Vec3,
}

impl Quaternion {
    /// From w, x, y, z.
    #[inline(always)]
    pub const fn from_array([w, x, y, z]: [f32; 4]) -> Self {
        Self { w, v: Vec3::new(x, y, z) }
    }

    /// As w, x, y, z.
    #[inline(always)]
    pub const fn to_array(self) -> [f32; 4] {
        [self.w, self.v.x, self.v.y, self.v.z]
    }

    /// The turn about `vector` by its length in radians.
    pub fn from_scaled_axis(vector: Vec3) -> Self {
        vector.direction_and_length().map_or(Self::IDENTITY, |(axis, angle)| {
            let (sin, cos) = sin_cos(0.5 * angle);
            Self { w: cos, v: axis * sin }
        })
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> f32 {
        (self.w * self.w + self.v.x * self.v.x) + (self.v.y * self.v.y + self.v.z * self.v.z)
    }

    /// Whether every component is a number that the library accepts.
    #[inline(always)]
    pub fn is_valid(self) -> bool {
        is_valid(self.w) & self.v.is_valid()
    }

    /// Whether it is neither very short nor very long. That is a quick proof that it is valid and not zero.
    #[inline(always)]
    pub fn is_ordinary(self) -> bool {
        (MIN_LENGTH_SQUARED..=1.0 / MIN_LENGTH_SQUARED).contains(&self.length_squared())
    }

    /// The rotation that a valid quaternion means, however short it is. `None` for zero.
    #[inline(always)]
    pub fn normalized(self) -> Option<Self> {
        let squared = self.length_squared();
        if squared >= MIN_LENGTH_SQUARED {
            let scale = 1.0 / sqrt(squared);
            return Some(Self { w: self.w * scale, v: self.v * scale });
        }
        self.normalized_short()
    }

    #[cold]
    fn normalized_short(self) -> Option<Self> {
        let scale = max(self.w.abs(), self.v.abs().max_component());
        (scale > 0.0 && self.is_valid()).then(|| Self { w: self.w / scale, v: self.v / scale })?.normalized()
    }

    /// The matrix whose columns are the turned axes.
    #[inline(always)]
    pub fn matrix(self) -> Mat3 {
        let Self { w, v: Vec3 { x, y, z } } = self;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Mat3::from_cols(
            Vec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            Vec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            Vec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        )
    }
}

impl Mul for Quaternion {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            w: self.w * other.w - self.v.dot(other.v),
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
        }
    }
}

impl Rotation for Quaternion {
    type Vector = Vec3;

    const IDENTITY: Self = Self { w: 1.0, v: Vec3::ZERO };

    #[inline(always)]
    fn inverse(self) -> Self {
        Self { w: self.w, v: -self.v }
    }

    #[inline(always)]
    fn rotate(self, vector: Vec3) -> Vec3 {
        let twice = self.v.cross(vector) * 2.0;
        vector + twice * self.w + self.v.cross(twice)
    }

    #[inline(always)]
    fn axis(self, axis: usize) -> Vec3 {
        self.matrix().col(axis)
    }
}
