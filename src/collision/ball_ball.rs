//! Two circles, or two spheres.

use super::{Manifold, Point};
use crate::math::{Dimension, Vector, max};

/// Widens a comparison of squares by their rounding, so that the distance itself decides a close case.
pub(super) const SQUARE_ROUNDING: f32 = 1.0 + 4.0 * f32::EPSILON;

/// The contact of a ball with another shape.
#[derive(Clone, Copy, Debug)]
pub struct Touch<D: Dimension> {
    /// From the second shape to the first.
    pub normal: D::Vector,
    /// The one point.
    pub point: Point<D>,
    /// Whether a ball's centre is inside the other shape.
    pub too_deep: bool,
}

impl<D: Dimension> Touch<D> {
    /// The contact as a manifold.
    #[inline(always)]
    pub fn manifold(&self) -> Manifold<D> {
        Manifold::single(self.normal, self.point)
    }
}

/// The contact of two balls, unless they are further apart than `margin`. Balls with one centre part along y.
#[inline(always)]
pub fn ball_ball<D: Dimension>(
    centre1: D::Vector,
    radius1: f32,
    centre2: D::Vector,
    radius2: f32,
    margin: f32,
) -> Option<Touch<D>> {
    let (offset, reach) = (centre1 - centre2, radius1 + radius2 + margin);
    if offset.length_squared() > reach * reach * SQUARE_ROUNDING {
        return None;
    }
    let (normal, distance) = offset.direction_and_length().unwrap_or((D::Vector::unit(1), 0.0));
    let (first, second) = (centre1 - normal * radius1, centre2 + normal * radius2);
    let point = Point { first, second, depth: radius1 + radius2 - distance, id: 0 };
    (distance <= reach).then_some(Touch { normal, point, too_deep: distance < max(radius1, radius2) })
}
