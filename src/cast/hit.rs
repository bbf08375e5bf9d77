//! The answer to a cast.

use glam::DVec3;

use super::motion::{Motion, TimeRange};
use crate::collision::NO_PART;
use crate::math::{D3, Dimension, Vector, clamp, max};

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
    /// How far a swept shape is in the other along the normal, if that is more than rounding.
    pub depth: f32,
    /// The child of a compound that is met, or [`NO_PART`].
    pub child: u32,
    /// The triangle or segment of a mesh that is met, or [`NO_PART`].
    pub triangle: u32,
}

impl<D: Dimension> Hit<D> {
    /// A hit on the surface of a convex shape.
    #[inline(always)]
    pub fn new(t: f32, point: D::Vector, normal: D::Vector) -> Self {
        Self { t, point, normal, started_inside: false, depth: 0.0, child: NO_PART, triangle: NO_PART }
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

impl Hit<D3> {
    /// The same hit in a dimension. In 2D, z is dropped.
    #[inline(always)]
    pub fn projected<D: Dimension>(&self) -> Hit<D> {
        let &Self { t, point, normal, started_inside, depth, child, triangle } = self;
        let [point, normal] = [D::Vector::from_fn(|k| point[k]), D::Vector::from_fn(|k| normal[k])];
        Hit { t, point, normal, started_inside, depth, child, triangle }
    }
}

/// The earliest of the hits on the pieces of a mesh or compound.
pub(super) struct EarliestHit<D: Dimension> {
    pub hit: Option<Hit<D>>,
    velocity: D::Vector,
    range: TimeRange,
}

impl<D: Dimension> EarliestHit<D> {
    /// For a shape that moves at `velocity`, relative to the pieces.
    pub fn new(velocity: D::Vector, range: TimeRange) -> Self {
        Self { hit: None, velocity, range }
    }

    /// The times that are still of interest.
    pub fn range(&self) -> TimeRange {
        TimeRange { end: self.hit.map_or(self.range.end, |hit| max(hit.t, self.range.start)), ..self.range }
    }

    /// Keeps a hit if it is earlier, or is as early and more squarely in the way. Returns the limit for the tree's cast.
    pub fn offer(&mut self, hit: Option<Hit<D>>) -> f32 {
        let order = |hit: &Hit<D>| (!hit.started_inside, hit.t, hit.normal.dot(self.velocity));
        if hit.is_some_and(|new| self.hit.is_none_or(|old| order(&new) < order(&old))) {
            self.hit = hit;
        }
        if self.hit.is_some_and(|hit| hit.started_inside) { -1.0 } else { self.range().duration() }
    }
}
