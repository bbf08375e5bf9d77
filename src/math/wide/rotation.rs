//! Rotations and inertia tensors in lanes.

use core::ops::Mul;

use super::{Linear, Vec2W, Vec3W};
use crate::simd::{Lanes, record};

record! {
    /// A rotation of the plane in each lane.
    pub struct ComplexW<F> {
        /// The cosine of the angle.
        pub cos: F,
        /// The sine of the angle.
        pub sin: F,
    }
}

impl<F: Lanes> ComplexW<F> {
    /// Takes a vector from the local frame to the world.
    #[inline(always)]
    pub fn rotate(self, vector: Vec2W<F>) -> Vec2W<F> {
        vector * self.cos + vector.perp() * self.sin
    }

    /// The turn that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }
}

impl<F: Lanes> Mul for ComplexW<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let Vec2W { x: cos, y: sin } = self.rotate(Vec2W { x: other.cos, y: other.sin });
        Self { cos, sin }
    }
}

record! {
    /// A quaternion in each lane.
    pub struct QuaternionW<F> {
        /// The scalar part.
        pub w: F,
        /// The vector part.
        pub v: Vec3W<F>,
    }
}

impl<F: Lanes> QuaternionW<F> {
    /// The turn that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: self.w, v: -self.v }
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> F {
        (self.w * self.w + self.v.x * self.v.x) + (self.v.y * self.v.y + self.v.z * self.v.z)
    }

    /// The same rotation at unit length. The square of the length must be a normal float.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = F::splat(1.0) / self.length_squared().sqrt();
        Self { w: self.w * scale, v: self.v * scale }
    }

    /// The turned axes, seen from the outer frame.
    #[inline(always)]
    pub fn axes(self) -> [Vec3W<F>; 3] {
        let Self { w, v: Vec3W { x, y, z } } = self;
        let (one, x2, y2, z2) = (F::splat(1.0), x + x, y + y, z + z);
        [
            Vec3W { x: one - (y * y2 + z * z2), y: x * y2 + w * z2, z: x * z2 - w * y2 },
            Vec3W { x: x * y2 - w * z2, y: one - (x * x2 + z * z2), z: y * z2 + w * x2 },
            Vec3W { x: x * z2 + w * y2, y: y * z2 - w * x2, z: one - (x * x2 + y * y2) },
        ]
    }
}

impl<F: Lanes> Mul for QuaternionW<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            w: self.w * other.w - self.v.dot(other.v),
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
        }
    }
}

record! {
    /// A symmetric 3 × 3 matrix in each lane.
    pub struct SymmetricW<F> {
        /// The elements xx, yy and zz.
        pub diagonal: Vec3W<F>,
        /// The elements yz, zx and xy.
        pub off_diagonal: Vec3W<F>,
    }
}
