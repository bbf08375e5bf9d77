//! The convex pieces that the narrow phase and the casts work on, and their support maps.

use super::{Hull, Shape, UP};
use crate::math::{Dimension, Euclidean, Real, Vector, max};

/// A convex [`Shape`], or one triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub enum Convex<'a, D: Dimension> {
    Ball {
        radius: f32,
    },
    Box {
        half: D::Vector,
    },
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Cone {
        radius: f32,
        half_height: f32,
    },
    Plane,
    Hull(&'a Hull<D>),
    /// A segment in 2D. It has two sides and no thickness.
    Triangle(&'a D::PerAxis<D::Vector>),
}

impl<'a, D: Dimension> Convex<'a, D> {
    /// The shape, if it is convex.
    #[inline(always)]
    pub fn of(shape: &Shape<'a, D>) -> Option<Self> {
        Some(match *shape {
            Shape::Ball { radius } => Self::Ball { radius },
            Shape::Box { half } => Self::Box { half },
            Shape::Capsule { radius, half_height } => Self::Capsule { radius, half_height },
            Shape::Cylinder { radius, half_height } => Self::Cylinder { radius, half_height },
            Shape::Cone { radius, half_height } => Self::Cone { radius, half_height },
            Shape::Plane => Self::Plane,
            Shape::Hull(hull) => Self::Hull(hull),
            Shape::Mesh(_) | Shape::Compound(_) => return None,
        })
    }

    /// Roughly the greatest half extent. Tolerances scale with it.
    #[inline(always)]
    pub fn size(&self) -> f32 {
        match *self {
            Self::Ball { radius } => radius,
            Self::Box { half } => half.max_component(),
            Self::Capsule { radius, half_height } => radius + half_height,
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => max(radius, half_height),
            Self::Plane => f32::INFINITY,
            Self::Hull(hull) => hull.size(),
            Self::Triangle(corners) => {
                0.5 * (corners[1] - corners[0])
                    .abs()
                    .component_max((corners[D::AXES - 1] - corners[0]).abs())
                    .max_component()
            }
        }
    }

    /// How far the surface stands off the core. A ball's core is a point, a capsule's a segment, any other's itself.
    #[inline(always)]
    pub fn convex_radius(&self) -> f32 {
        match *self {
            Self::Ball { radius } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// The support map of the core: a point that is furthest along `direction`, which may have any length. It is worked
    /// out in the precision of `direction`. A plane gives its origin.
    #[inline(always)]
    pub fn core_support<V: Euclidean>(&self, direction: V) -> V {
        let zero = V::Scalar::from(0.0);
        let widen = |point: D::Vector| V::from_components(|k| point[k].into());
        let on_axis = |height: V::Scalar| V::from_components(|k| if k == UP { height } else { zero });
        let end = |half_height: f32| on_axis(V::Scalar::from(half_height).copysign(direction[UP]));
        let rim =
            |radius: f32| V::from_components(|k| if k == UP { zero } else { direction[k] }).with_length(radius.into());
        match *self {
            Self::Ball { .. } | Self::Plane => on_axis(zero),
            Self::Box { half } => V::from_components(|k| V::Scalar::from(half[k]).copysign(direction[k])),
            Self::Capsule { half_height, .. } => end(half_height),
            Self::Cylinder { radius, half_height } => rim(radius) + end(half_height),
            Self::Cone { radius, half_height } => {
                let tip = on_axis(half_height.into());
                further(rim(radius) - tip, tip, direction)
            }
            Self::Hull(hull) => widen(hull.support(D::Vector::from_fn(|k| direction[k].to_f32()))),
            Self::Triangle(corners) => {
                (1..D::AXES).fold(widen(corners[0]), |best, k| further(best, widen(corners[k]), direction))
            }
        }
    }

    /// How far the shape reaches along a unit direction.
    #[inline(always)]
    pub fn extent_along(&self, direction: D::Vector) -> f32 {
        match *self {
            Self::Hull(hull) => hull.extent_along(direction),
            _ => self.core_support(direction).dot(direction) + self.convex_radius(),
        }
    }

    /// The support map of the whole shape: [`Self::core_support`], moved out by the convex radius.
    #[inline(always)]
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        let core = self.core_support(direction);
        match *self {
            Self::Ball { radius } | Self::Capsule { radius, .. } => core + direction.with_length(radius),
            _ => core,
        }
    }
}

/// The point that is further along `direction`, or `a` on a tie.
#[inline(always)]
fn further<V: Euclidean>(a: V, b: V, direction: V) -> V {
    if (b - a).inner(direction) > 0.0.into() { b } else { a }
}
