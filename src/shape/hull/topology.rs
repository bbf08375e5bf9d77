//! The vertices, faces and edges that a hull builder finds.

use glam::DVec3;

use super::grid::GridPoint;
use crate::memory::Buffer;

/// A hull on the grid, as the builder of either dimension leaves it.
#[derive(Default)]
pub struct Topology {
    pub vertices: Buffer<GridPoint>,
    /// For each face, of any length.
    pub normals: Buffer<DVec3>,
    /// Pairs of a face and a vertex, in order round each face.
    pub corners: Buffer<[u32; 2]>,
    /// Pairs of joined vertices, each way round.
    pub links: Buffer<[u32; 2]>,
    /// In 3D, the two faces at each link.
    pub link_faces: Buffer<[u32; 2]>,
}
