//! A shape in the world.

use super::Shape;
use crate::math::{Dimension, Pose};

/// A shape on a body. The body's position is kept apart, so that a query can subtract large numbers first.
#[derive(Clone, Copy)]
pub struct PlacedShape<'a, D: Dimension> {
    pub shape: Shape<'a, D>,
    /// The body's position.
    pub position: D::Vector,
    /// The shape's pose in world axes, relative to `position`. A ball may be left unrotated.
    pub pose: Pose<D>,
}

impl<D: Dimension> PlacedShape<'_, D> {
    /// The shape's pose in world axes, relative to `origin`.
    #[inline(always)]
    pub fn pose_from(&self, origin: D::Vector) -> Pose<D> {
        Pose { position: (self.position - origin) + self.pose.position, rotation: self.pose.rotation }
    }
}
