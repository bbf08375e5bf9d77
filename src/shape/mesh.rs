//! Triangle soups, and in 2D soups of segments.
//!
//! Each triangle is stored with its normal and the dihedral angles at its edges, in a cache line's worth of memory.

use glam::DVec3;

use super::Triangle;
use super::adjacency::{Dihedral, dihedrals};
use crate::bvh::{Bvh, MAX_LEAVES};
use crate::error::{Error, Result, require};
use crate::math::{Aabb, Dimension, Vector, max, min, sqrt};
use crate::memory::Buffer;

/// How far rounding may have moved a vertex, as a share of its greatest coordinate: the width of a crack.
pub const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// One side of a triangle, with what contacts need to know of it.
#[derive(Clone, Copy, Debug)]
pub struct MeshFace<D: Dimension> {
    /// Anticlockwise seen from this side.
    pub triangle: Triangle<D>,
    /// Of unit length, or zero if the triangle has no area.
    pub normal: D::Vector,
    /// How the surface goes on beyond each edge. In 2D the edges are the segment's ends.
    pub edges: D::PerAxis<Dihedral>,
    /// The angle by which the rounding of the corners may have turned the normal.
    pub normal_error: f32,
}

impl<D: Dimension> MeshFace<D> {
    /// A triangle is a sliver if rounding may have turned its normal by more than this: two degrees.
    pub const SLIVER_ERROR: f32 = 1.0 / 32.0;

    /// The face of a triangle that has no neighbours.
    fn isolated(triangle: Triangle<D>) -> Self {
        let Aabb { lower, upper } = triangle.aabb();
        let length = if D::AXES == 2 { 1.0 } else { f64::from((upper - lower).max_component()) };
        let rounding = ROUNDING * lower.abs().component_max(upper.abs()).max_component();
        Self {
            triangle,
            normal: if has_area(&triangle) { triangle.normal() } else { D::Vector::ZERO },
            edges: D::per_axis(|_| Dihedral::OPEN),
            normal_error: min(length * f64::from(rounding) / triangle.area_vector().length(), 1.0) as f32,
        }
    }

    /// Whether the triangle is too thin for its normal to mean anything.
    #[inline(always)]
    pub fn is_sliver(&self) -> bool {
        self.normal_error > Self::SLIVER_ERROR
    }

    /// How far a point is in front of the face's plane.
    #[inline(always)]
    pub fn height_of(&self, point: D::Vector) -> f32 {
        (point - self.triangle.corners[0]).dot(self.normal)
    }
}

/// A surface. It need not be closed, and so has no inside.
#[derive(Debug)]
pub struct Mesh<D: Dimension> {
    /// In the caller's order. Each has its own corners, so that a query follows no indices.
    faces: Buffer<MeshFace<D>>,
    /// The edges of the triangles' backs. Empty unless the mesh is two-sided.
    back_edges: Buffer<D::PerAxis<Dihedral>>,
    bvh: Bvh<D>,
    bounding_radius: f32,
}

impl<D: Dimension> Mesh<D> {
    /// Makes a mesh of `count` triangles from `corner(triangle, k)`, which must be valid. One at least must have area.
    pub fn new(count: usize, corner: impl Fn(usize, usize) -> D::Vector, is_two_sided: bool) -> Result<Self> {
        require(count <= MAX_LEAVES, Error::Limit)?;
        let triangle = |index| Triangle::<D>::from_fn(|k| corner(index, k));
        let mut faces = Buffer::collect((0..count).map(|index| MeshFace::isolated(triangle(index))))?;
        let bvh = Bvh::build_sah(&Buffer::collect(faces.iter().map(|face| leaf(&face.triangle)))?)?;
        require(!bvh.is_empty(), Error::Degenerate)?;

        // A sliver would give its neighbours an angle that is mostly rounding.
        let edges_of = |faces: &[MeshFace<D>], side: fn(Triangle<D>) -> Triangle<D>| {
            dihedrals(count, |index| (!faces[index].is_sliver()).then(|| side(faces[index].triangle)))
        };
        let back_edges = if is_two_sided { edges_of(&faces, Triangle::reversed)? } else { Buffer::new() };
        let front_edges = edges_of(&faces, |triangle| triangle)?;
        faces.iter_mut().zip(front_edges.iter()).for_each(|(face, &edges)| face.edges = edges);

        let mut mesh = Self { faces, back_edges, bvh, bounding_radius: 0.0 };
        mesh.bounding_radius = sqrt(mesh.corners().map(Vector::length_squared).fold(0.0, max));
        Ok(mesh)
    }

    /// The front of the triangle that has this index, for the caller and in the tree.
    #[inline(always)]
    pub fn face(&self, index: u32) -> &MeshFace<D> {
        &self.faces[index as usize]
    }

    /// The number of its triangles.
    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    /// The back of a triangle, if the mesh is two-sided.
    #[inline(always)]
    pub fn back_face(&self, index: u32) -> Option<MeshFace<D>> {
        let (&edges, front) = (self.back_edges.get(index as usize)?, self.face(index));
        Some(MeshFace { triangle: front.triangle.reversed(), normal: -front.normal, edges, ..*front })
    }

    /// Whether the backs of the triangles collide too.
    #[inline(always)]
    pub fn is_two_sided(&self) -> bool {
        !self.back_edges.is_empty()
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
        let with_area = self.faces.iter().filter(|face| face.normal != D::Vector::ZERO);
        with_area.flat_map(|face| (0..D::AXES).map(|k| face.triangle.corners[k]))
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
