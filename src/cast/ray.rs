//! A ray, and where it enters a convex shape.

use crate::math::{Dimension, Pose, Rotation};

/// The points `origin + t * direction` for t from 0 to `limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<D: Dimension> {
    /// Where it starts.
    pub origin: D::Vector,
    /// Of any length, zero included.
    pub direction: D::Vector,
    /// The greatest t. It is finite, and not negative.
    pub limit: f32,
}

impl<D: Dimension> Ray<D> {
    /// The point at `t`.
    #[inline(always)]
    pub fn at(&self, t: f32) -> D::Vector {
        self.origin + self.direction * t
    }

    /// The same ray in the inner frame of `pose`.
    #[inline(always)]
    pub fn relative_to(&self, pose: &Pose<D>) -> Self {
        Self {
            origin: pose.inverse_transform_point(self.origin),
            direction: pose.rotation.inverse_rotate(self.direction),
            limit: self.limit,
        }
    }
}

/// When a ray enters a convex shape, and the normal there.
pub(super) enum Entry<V> {
    /// The origin is in the shape or on its surface.
    Within,
    At(f32, V),
}
