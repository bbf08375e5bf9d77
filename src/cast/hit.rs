//! The answer to a cast.

use crate::contact::NO_PART;
use crate::math::{Dimension, Vector};

/// Where a ray or a moving shape first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<D: Dimension> {
    /// The time, from zero to the cast's limit.
    pub t: f32,
    /// On the shape that is met, at that time.
    pub point: D::Vector,
    /// Of unit length, out of the shape that is met. Zero for a ray that starts inside.
    pub normal: D::Vector,
    /// Whether the two overlapped from the start. Then `t` is zero.
    pub started_inside: bool,
    /// The child of a compound that is met, or [`NO_PART`].
    pub child: u32,
    /// The triangle or segment of a mesh that is met, or [`NO_PART`].
    pub triangle: u32,
}

impl<D: Dimension> Hit<D> {
    /// A hit on the surface of a convex shape.
    #[inline(always)]
    pub fn new(t: f32, point: D::Vector, normal: D::Vector) -> Self {
        Self { t, point, normal, started_inside: false, child: NO_PART, triangle: NO_PART }
    }

    /// The hit of a ray whose origin is in a convex shape.
    #[inline(always)]
    pub fn inside(origin: D::Vector) -> Self {
        Self { started_inside: true, ..Self::new(0.0, origin, D::Vector::ZERO) }
    }
}
