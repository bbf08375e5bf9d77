//! Boxes that lie along the axes.

use super::{Dimension, Pose, Rotation, Vector};

/// The points between two corners, the surface included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<D: Dimension> {
    /// The corner with the least coordinates.
    pub lower: D::Vector,
    /// The corner with the greatest coordinates.
    pub upper: D::Vector,
}

impl<D: Dimension> Aabb<D> {
    /// Bounds that meet nothing, and that change nothing when joined to others.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { lower: D::Vector::splat(f32::MAX), upper: D::Vector::splat(f32::MIN) }
    }

    /// The bounds of one point.
    #[inline(always)]
    pub fn point(point: D::Vector) -> Self {
        Self { lower: point, upper: point }
    }

    /// From a centre and half extents.
    #[inline(always)]
    pub fn from_centre(centre: D::Vector, half: D::Vector) -> Self {
        Self { lower: centre - half, upper: centre + half }
    }

    /// The middle.
    #[inline(always)]
    pub fn centre(&self) -> D::Vector {
        (self.lower + self.upper) * 0.5
    }

    /// The half extents.
    #[inline(always)]
    pub fn half_extents(&self) -> D::Vector {
        (self.upper - self.lower) * 0.5
    }

    /// The least bounds that hold both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self { lower: self.lower.component_min(other.lower), upper: self.upper.component_max(other.upper) }
    }

    /// These bounds, wider by `margin` on every side.
    #[inline(always)]
    pub fn expanded(&self, margin: f32) -> Self {
        Self { lower: self.lower - D::Vector::splat(margin), upper: self.upper + D::Vector::splat(margin) }
    }

    /// Bounds, in the outer frame of `pose`, that hold these bounds of its inner frame.
    #[inline(always)]
    pub fn transformed(&self, pose: &Pose<D>) -> Self {
        Self::from_centre(pose.transform_point(self.centre()), pose.rotation.rotate_extents(self.half_extents()))
    }

    /// Whether the two have a point in common.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D::AXES).fold(true, |all, k| all & (self.lower[k] <= other.upper[k]) & (other.lower[k] <= self.upper[k]))
    }
}
