//! Four floats in one register, for kernels that work on a single pair of shapes.
//!
//! A *triple* is a quad that holds a vector in space as x, y, z, x. Its spare lane repeats the first, so a test of all
//! four lanes needs no mask.

use glam::{BVec4A, Vec3, Vec4, Vec4Swizzles};

use super::LARGEST;

/// The operations on a `Vec4` that glam lacks, or that differ there from target to target.
pub trait Quad: Copy {
    /// The triple that holds a vector.
    fn triple(vector: Vec3) -> Self;

    /// The triple of the unit vector along an axis. Axes 3 and 4 are 0 and 1 again.
    fn unit(axis: usize) -> Self;

    /// The lesser of each pair of lanes. Gives `other` on a tie or a NaN.
    fn lower(self, other: Self) -> Self;

    /// The greater of each pair of lanes. Gives `other` on a tie or a NaN.
    fn upper(self, other: Self) -> Self;

    /// Each lane held between `-limit` and `limit`.
    fn within(self, limit: Self) -> Self;

    /// The least lane, in every lane.
    fn least(self) -> Self;

    /// The greatest lane, in every lane.
    fn greatest(self) -> Self;

    /// 1 or -1, by the sign bit of each lane.
    fn sign(self) -> Self;

    /// Which lanes hold a number that the library accepts.
    fn sound(self) -> BVec4A;

    /// The triple y, z, x.
    fn next(self) -> Self;

    /// The triple z, x, y.
    fn previous(self) -> Self;

    /// The dot product of two triples.
    fn dot3(self, other: Self) -> f32;

    /// The cross product of two triples.
    fn cross3(self, other: Self) -> Self;
}

impl Quad for Vec4 {
    #[inline(always)]
    fn triple(vector: Vec3) -> Self {
        vector.extend(vector.x)
    }

    #[inline(always)]
    fn unit(axis: usize) -> Self {
        const X: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
        const UNITS: &[Vec4; 5] = &[X, Vec4::Y, Vec4::Z, X, Vec4::Y];
        UNITS[axis]
    }

    #[inline(always)]
    fn lower(self, other: Self) -> Self {
        Self::select(self.cmplt(other), self, other)
    }

    #[inline(always)]
    fn upper(self, other: Self) -> Self {
        Self::select(self.cmpgt(other), self, other)
    }

    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        self.upper(-limit).lower(limit)
    }

    #[inline(always)]
    fn least(self) -> Self {
        let halves = self.lower(self.zwxy());
        halves.lower(halves.yxwz())
    }

    #[inline(always)]
    fn greatest(self) -> Self {
        let halves = self.upper(self.zwxy());
        halves.upper(halves.yxwz())
    }

    #[inline(always)]
    fn sign(self) -> Self {
        Self::ONE.copysign(self)
    }

    #[inline(always)]
    fn sound(self) -> BVec4A {
        self.abs().cmple(Self::splat(LARGEST))
    }

    #[inline(always)]
    fn next(self) -> Self {
        self.yzxy()
    }

    #[inline(always)]
    fn previous(self) -> Self {
        self.zxyz()
    }

    #[inline(always)]
    fn dot3(self, other: Self) -> f32 {
        let products = self * other;
        products.x + products.y + products.z
    }

    #[inline(always)]
    fn cross3(self, other: Self) -> Self {
        (self * other.next() - self.next() * other).next()
    }
}
