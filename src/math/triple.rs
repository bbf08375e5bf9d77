//! A vector of either dimension in one register. Code over it is compiled once for both, and is no slower in 2D.

use core::ops::{Add, AddAssign, Mul, Neg, Sub};

use glam::{DVec3, Vec3, Vec4, Vec4Swizzles};

use super::{Aabb, Dimension, Quad, Vector, sqrt};

/// A vector in space, as [`Quad`] holds one. In 2D, z is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Triple(Vec4);

impl Triple {
    /// The origin.
    pub const ZERO: Self = Self(Vec4::ZERO);

    /// From a vector of either dimension.
    #[inline(always)]
    pub fn new<V: Vector>(vector: V) -> Self {
        Self(Vec4::triple(Vec3::from_fn(|k| if k < V::AXES { vector[k] } else { 0.0 })))
    }

    /// Undoes [`Self::new`].
    #[inline(always)]
    pub fn vector<V: Vector>(self) -> V {
        V::from_fn(|k| self.0[k])
    }

    /// From double precision.
    #[inline(always)]
    pub fn from_dvec3(wide: DVec3) -> Self {
        Self::new(wide.as_vec3())
    }

    /// In double precision.
    #[inline(always)]
    pub fn to_dvec3(self) -> DVec3 {
        self.0.xyz().as_dvec3()
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.0.dot3(other.0)
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self(self.0.cross3(other.0))
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> f32 {
        sqrt(self.dot(self))
    }

    /// [`Vector::direction_and_length`], out of line.
    #[inline(never)]
    pub fn direction_and_length(self) -> Option<(Self, f32)> {
        self.0.xyz().direction_and_length().map(|(direction, length)| (Self::new(direction), length))
    }

    /// The magnitude of each component.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Each component with the sign of that of `sign`.
    #[inline(always)]
    pub fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    /// Each component held between `-limit` and `limit`.
    #[inline(always)]
    pub fn clamp_abs(self, limit: Self) -> Self {
        Self(self.0.clamp_abs(limit.0))
    }

    /// The greatest component.
    #[inline(always)]
    pub fn max_component(self) -> f32 {
        self.0.reduce_max().x
    }

    /// The axis of the greatest component, or of the first of those that tie.
    #[inline(always)]
    pub fn max_axis(self) -> usize {
        (-self.0).min_lane().min(2)
    }

    /// Whether every component is a number that the library accepts.
    #[inline(always)]
    pub fn is_valid(self) -> bool {
        self.0.valid_lanes().all()
    }

    /// The product of the matrix that has these columns, and this.
    #[inline(always)]
    pub fn transformed(self, columns: &[Self; 3]) -> Self {
        Self(columns[0].0 * self.0.xxxx() + columns[1].0 * self.0.yyyy() + columns[2].0 * self.0.zzzz())
    }

    /// The transpose of a matrix.
    #[inline(always)]
    pub fn transposed([x, y, z]: &[Self; 3]) -> [Self; 3] {
        let row = |k: usize| Self(Vec4::new(x.0[k], y.0[k], z.0[k], z.0[k]));
        [row(0), row(1), row(2)]
    }
}

impl Add for Triple {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Triple {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Triple {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Triple {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f32> for Triple {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32) -> Self {
        Self(self.0 * scale)
    }
}

/// An [`Aabb`] of either dimension.
#[derive(Clone, Copy, Debug)]
pub struct TripleAabb {
    lower: Vec4,
    upper: Vec4,
}

impl TripleAabb {
    /// Bounds that hold nothing.
    pub const EMPTY: Self = Self { lower: Vec4::MAX, upper: Vec4::MIN };

    /// From the bounds of either dimension.
    #[inline(always)]
    pub fn new<D: Dimension>(aabb: Aabb<D>) -> Self {
        Self { lower: Triple::new(aabb.lower).0, upper: Triple::new(aabb.upper).0 }
    }

    /// Undoes [`Self::new`].
    #[inline(always)]
    pub fn aabb<D: Dimension>(&self) -> Aabb<D> {
        Aabb { lower: Triple(self.lower).vector(), upper: Triple(self.upper).vector() }
    }

    /// From a centre and half extents.
    #[inline(always)]
    pub fn from_centre(centre: Triple, half: Triple) -> Self {
        Self { lower: centre.0 - half.0, upper: centre.0 + half.0 }
    }

    /// The least bounds that hold three points.
    #[inline(always)]
    pub fn of([Triple(a), Triple(b), Triple(c)]: [Triple; 3]) -> Self {
        Self { lower: a.simd_min(b).simd_min(c), upper: a.simd_max(b).simd_max(c) }
    }

    /// The middle.
    #[inline(always)]
    pub fn centre(&self) -> Triple {
        Triple((self.lower + self.upper) * 0.5)
    }

    /// The half extents.
    #[inline(always)]
    pub fn half_extents(&self) -> Triple {
        Triple((self.upper - self.lower) * 0.5)
    }

    /// These bounds, wider by `margin` on every side.
    #[inline(always)]
    pub fn expanded(&self, margin: f32) -> Self {
        Self { lower: self.lower - margin, upper: self.upper + margin }
    }

    /// These bounds, moved.
    #[inline(always)]
    pub fn translated(&self, by: Triple) -> Self {
        Self { lower: self.lower + by.0, upper: self.upper + by.0 }
    }

    /// All that these bounds cover as they move by `travel`.
    #[inline(always)]
    pub fn swept(&self, travel: Triple) -> Self {
        Self { lower: self.lower + travel.0.simd_min(Vec4::ZERO), upper: self.upper + travel.0.simd_max(Vec4::ZERO) }
    }

    /// Whether the two have a point in common.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.lower.cmple(other.upper) & other.lower.cmple(self.upper)).all()
    }

    /// Whether all of the other is within these.
    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (self.lower.cmple(other.lower) & other.upper.cmple(self.upper)).all()
    }
}
