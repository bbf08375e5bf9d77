//! Convex polyhedra and polygons.

mod build;
mod clip;
mod edges;
mod grid;
mod half_spaces;
mod lists;
mod merge;
mod polygon;
mod quickhull;
mod support;
mod surface;
mod topology;

pub use build::MAX_HULL_POINTS;
use edges::VertexEdges;
pub use half_spaces::{MAX_HULL_PLANES, corners_behind};
use lists::IndexLists;

use super::{InnerBall, UnitMass};
use crate::error::Result;
use crate::math::Dimension;
use crate::memory::Buffer;

/// As many floats as every target's vector registers hold.
const WIDTH: usize = 4;

/// The plane of a face: the hull lies where `normal · x <= offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face<D: Dimension> {
    /// Outward, and of unit length.
    pub normal: D::Vector,
    /// The plane's height above the origin, along the normal.
    pub offset: f32,
}

/// A convex polyhedron, or in 2D a polygon, whose faces are then its sides. It has volume.
#[derive(Debug)]
pub struct Hull<D: Dimension> {
    vertices: Buffer<D::Vector>,
    faces: Buffer<Face<D>>,
    /// For each face, its vertices.
    corners: IndexLists,
    edges: VertexEdges,
    /// For each vertex, those joined to it before faces were merged. Only that surface is exactly convex.
    neighbours: IndexLists,
    /// The vertices that a search for a support point starts by scanning.
    vertex_blocks: Buffer<support::VertexBlock>,
    /// The faces again, for rays.
    face_blocks: Buffer<clip::FaceBlock>,
    unit_mass: UnitMass<D>,
    bounding_radius: f32,
    inner_radius: f32,
    size: f32,
}

impl<D: Dimension> Hull<D> {
    /// A copy.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            vertices: self.vertices.try_clone()?,
            faces: self.faces.try_clone()?,
            corners: self.corners.try_clone()?,
            edges: self.edges.try_clone()?,
            neighbours: self.neighbours.try_clone()?,
            vertex_blocks: self.vertex_blocks.try_clone()?,
            face_blocks: self.face_blocks.try_clone()?,
            ..*self
        })
    }

    /// Each is one of the points that the hull was made from. In 2D they run anticlockwise.
    #[inline(always)]
    pub fn vertices(&self) -> &[D::Vector] {
        &self.vertices
    }

    /// In 2D, face `i` runs from vertex `i` to the next.
    #[inline(always)]
    pub fn faces(&self) -> &[Face<D>] {
        &self.faces
    }

    /// The vertices of a face, anticlockwise seen from outside. There may be any number from three; in 2D, two.
    #[inline(always)]
    pub fn corners(&self, face: usize) -> &[u32] {
        self.corners.get(face)
    }

    /// The vertices that are joined to a vertex, by an edge or across a face.
    #[inline(always)]
    pub fn neighbours(&self, vertex: usize) -> &[u32] {
        self.neighbours.get(vertex)
    }

    /// The volume and how it is spread.
    #[inline(always)]
    pub fn unit_mass(&self) -> UnitMass<D> {
        self.unit_mass
    }

    /// The distance from the origin to the furthest vertex.
    #[inline(always)]
    pub fn bounding_radius(&self) -> f32 {
        self.bounding_radius
    }

    /// Roughly the greatest half extent, wherever the origin is.
    #[inline(always)]
    pub fn size(&self) -> f32 {
        self.size
    }

    /// The largest ball within the hull about its centre of mass.
    #[inline(always)]
    pub fn inner_ball(&self) -> InnerBall<D> {
        InnerBall { centre: self.unit_mass.centre, radius: self.inner_radius }
    }
}
