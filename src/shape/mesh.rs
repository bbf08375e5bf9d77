//! Triangle soups, and in 2D soups of segments.
//!
//! A mesh does not know which triangles are neighbours: exported levels are too untidy for that to be read from the
//! indices. Queries find it out from the geometry, where and when it matters.

use glam::DVec3;

use super::Triangle;
use crate::bvh::{Bvh, MAX_LEAVES};
use crate::error::{Error, Result, require};
use crate::math::{Aabb, Dimension, Vector, max};
use crate::memory::Buffer;

/// How far rounding may have moved a vertex, as a share of its greatest coordinate: the width of a crack.
pub const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// A surface. It need not be closed, and so has no inside.
#[derive(Debug)]
pub struct Mesh<D: Dimension> {
    /// In the caller's order. Each has its own corners, so that a query follows no indices.
    triangles: Buffer<Triangle<D>>,
    bvh: Bvh<D>,
    bounding_radius: f32,
}

impl<D: Dimension> Mesh<D> {
    /// Makes a mesh of `count` triangles from `corner(triangle, k)`, which must be sound. One at least must have area.
    pub fn new(count: usize, corner: impl Fn(usize, usize) -> D::Vector) -> Result<Self> {
        require(count <= MAX_LEAVES, Error::Limit)?;
        let triangles = Buffer::collect((0..count).map(|index| Triangle::<D>::from_fn(|k| corner(index, k))))?;
        let bvh = Bvh::build_sah(&Buffer::collect(triangles.iter().map(leaf))?)?;
        require(!bvh.is_empty(), Error::Degenerate)?;
        let mut mesh = Self { triangles, bvh, bounding_radius: 0.0 };
        mesh.bounding_radius = mesh.corners().map(Vector::length_squared).fold(0.0, max).sqrt();
        Ok(mesh)
    }

    /// The triangle that has this index, for the caller and in the tree.
    #[inline(always)]
    pub fn triangle(&self, index: u32) -> &Triangle<D> {
        &self.triangles[index as usize]
    }

    /// Holds the triangles that have area.
    #[inline(always)]
    pub fn bvh(&self) -> &Bvh<D> {
        &self.bvh
    }

    /// The distance from the origin to the furthest corner.
    #[inline(always)]
    pub fn bounding_radius(&self) -> f32 {
        self.bounding_radius
    }

    /// A corner that is furthest along `direction`. It looks at them all.
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        let furthest =
            self.corners().reduce(|best, corner| if (corner - best).dot(direction) > 0.0 { corner } else { best });
        furthest.unwrap_or_default()
    }

    fn corners(&self) -> impl Iterator<Item = D::Vector> {
        self.triangles.iter().filter(|triangle| has_area(triangle)).flat_map(|t| (0..D::AXES).map(|k| t.corners[k]))
    }
}

fn has_area<D: Dimension>(triangle: &Triangle<D>) -> bool {
    triangle.area_vector() != DVec3::ZERO
}

/// A triangle's bounds in the tree, wide enough to close any crack beside it.
fn leaf<D: Dimension>(triangle: &Triangle<D>) -> Aabb<D> {
    let Aabb { lower, upper } = triangle.aabb();
    let crack = lower.abs().component_max(upper.abs()) * ROUNDING;
    if has_area(triangle) { Aabb { lower: lower - crack, upper: upper + crack } } else { Aabb::empty() }
}
