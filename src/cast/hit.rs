//! The answer to a cast.

use glam::DVec3;

use super::Motion;
use crate::collision::NO_PART;
use crate::math::{Dimension, Vector, clamp};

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

    /// A hit at `arm` from where a moving body is at time `t`. The time is rounded down, so that it is never late.
    #[inline(always)]
    pub(super) fn on_body(body: &Motion<D>, t: f64, arm: DVec3, normal: DVec3) -> Self {
        let point = body.position.to_dvec3() + body.velocity.to_dvec3() * t + arm;
        let point = point.map(|x| clamp(x, f32::MIN.into(), f32::MAX.into()));
        let nearest = t as f32;
        let t = f32::from_bits(nearest.to_bits() - u32::from(f64::from(nearest) > t));
        Self::new(t, Vector::from_dvec3(point), Vector::from_dvec3(normal))
    }

    /// The hit of a ray whose origin is in a convex shape.
    #[inline(always)]
    pub fn inside(origin: D::Vector) -> Self {
        Self { started_inside: true, ..Self::new(0.0, origin, D::Vector::ZERO) }
    }
}
