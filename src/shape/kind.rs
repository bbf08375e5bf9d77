//! A shape in its own frame.

use super::{Compound, Hull, Mesh};
use crate::math::Dimension;

/// The index of y, the axis of a capsule, cylinder or cone, and the normal of a plane.
pub const UP: usize = 1;

/// A solid in its own frame. Sizes are never negative, and may be zero.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a, D: Dimension> {
    /// A sphere or circle about the origin.
    Ball { radius: f32 },
    /// A box about the origin, by its half extents.
    Box { half: D::Vector },
    /// All within `radius` of the y axis from `-half_height` to `half_height`.
    Capsule { radius: f32, half_height: f32 },
    /// Along y. 3D only.
    Cylinder { radius: f32, half_height: f32 },
    /// With its tip at y = `half_height` and its base at y = `-half_height`. 3D only.
    Cone { radius: f32, half_height: f32 },
    /// All at or below y = 0.
    Plane,
    /// A convex polyhedron or polygon, which need not hold the origin.
    Hull(&'a Hull<D>),
    /// A surface of triangles, or in 2D of segments.
    Mesh(&'a Mesh<D>),
    /// Convex shapes that move as one.
    Compound(&'a Compound<D>),
}

impl<D: Dimension> Shape<'_, D> {
    /// Whether contacts, distances and sweeps of the two have an answer. Two planes have none, nor two meshes.
    #[inline(always)]
    pub fn can_meet(&self, other: &Self) -> bool {
        !matches!((self, other), (Self::Plane, Self::Plane) | (Self::Mesh(_), Self::Mesh(_)))
    }
}
