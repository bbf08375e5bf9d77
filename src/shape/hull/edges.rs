//! The edges at each vertex of a polyhedron, and the face that it rests on there.

use core::array;

use glam::{Vec3, Vec4};

use super::lists::IndexLists;
use super::topology::Topology;
use super::{Hull, WIDTH};
use crate::error::Result;
use crate::math::{D3, Quad, Vector, min};
use crate::memory::Buffer;

/// A few edges that leave one vertex, side by side. The last edge fills up the vertex's last block.
#[derive(Clone, Debug)]
struct EdgeBlock {
    /// Of unit length.
    directions: [Vec4; 3],
    /// The two faces at each. They are the same face if the edge is a diagonal of it.
    faces: [[u32; 2]; WIDTH],
}

/// The edges at each vertex. A polygon has none.
#[derive(Debug, Default)]
pub struct VertexEdges {
    /// Where each vertex's blocks start, and last where they all end.
    starts: Buffer<u32>,
    blocks: Buffer<EdgeBlock>,
}

impl VertexEdges {
    /// Those of a polyhedron with these vertices.
    pub fn new<V: Vector>(vertices: &[V], topology: &Topology) -> Result<Self> {
        let numbered = Buffer::collect((0..).zip(topology.links.iter()).map(|(link, &[from, _])| [from, link]))?;
        let (links, mut edges) = (IndexLists::group(vertices.len(), &numbered)?, Self::default());
        let block_count = (0..vertices.len()).map(|vertex| links.get(vertex).len().div_ceil(WIDTH)).sum();
        edges.blocks = Buffer::with_capacity(block_count)?;
        for (vertex, from) in vertices.iter().enumerate() {
            edges.starts.push(edges.blocks.len() as u32)?;
            for chunk in links.get(vertex).chunks(WIDTH) {
                let links: [_; WIDTH] = array::from_fn(|lane| chunk[min(lane, chunk.len() - 1)] as usize);
                let direction = |link: usize| {
                    (vertices[topology.links[link][1] as usize].to_dvec3() - from.to_dvec3())
                        .normalize_or_zero()
                        .as_vec3()
                };
                let directions = links.map(direction);
                edges.blocks.push(EdgeBlock {
                    directions: array::from_fn(|k| directions.map(|direction| direction[k]).into()),
                    faces: links.map(|link| topology.link_faces[link]),
                })?;
            }
        }
        edges.starts.push(edges.blocks.len() as u32)?;
        Ok(edges)
    }

    /// A copy.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { starts: self.starts.try_clone()?, blocks: self.blocks.try_clone()? })
    }
}

impl Hull<D3> {
    /// The face to rest on, given the vertex `top` that is furthest along `toward`: of the two faces at its most level
    /// edge, the one whose normal is nearer to `toward`. The best face of all may lack that edge, and a hull that lay on
    /// it would rock.
    #[inline(always)]
    pub fn support_face(&self, top: usize, toward: Vec3) -> usize {
        let VertexEdges { starts, blocks } = &self.edges;
        let (mut faces, mut least) = ([0; 2], f32::INFINITY);
        for block in &blocks[starts[top] as usize..starts[top + 1] as usize] {
            let [x, y, z] = block.directions;
            let slopes = (x * toward.x + y * toward.y + z * toward.z).abs();
            let (lane, slope) = (slopes.min_lane(), slopes.reduce_min().x);
            faces = core::hint::select_unpredictable(slope < least, block.faces[lane % WIDTH], faces);
            least = min(slope, least);
        }
        let alignment = |k: usize| self.faces[faces[k] as usize].normal.dot(toward);
        faces[usize::from(alignment(1) > alignment(0))] as usize
    }
}
