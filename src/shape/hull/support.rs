//! The vertex of a hull that is furthest in a direction.

use core::array;

use super::{Hull, WIDTH};
use crate::error::Result;
use crate::math::{Bounds, Dimension, Pose, Rotation, Vector, max, min};
use crate::memory::Buffer;

/// Up to this many vertices, scanning them all is quicker than walking from one to the next.
const MOST_SCANNED: usize = 64;

/// A few vertices side by side, so that the compiler tests them at once.
#[derive(Clone, Debug)]
#[repr(align(16))]
pub struct Block {
    coordinates: [[f32; WIDTH]; 3],
    indices: [u32; WIDTH],
}

/// The vertices in blocks, or an even sample of them if they are many. The last one fills up the last block.
pub fn blocks<V: Vector>(vertices: &[V]) -> Result<Buffer<Block>> {
    let count = min(vertices.len(), MOST_SCANNED);
    Buffer::collect((0..count).step_by(WIDTH).map(|first| {
        let indices = array::from_fn(|lane| min(first + lane, count - 1) * vertices.len() / count);
        let coordinates = array::from_fn(|k| indices.map(|i| if k < V::AXES { vertices[i][k] } else { 0.0 }));
        Block { coordinates, indices: indices.map(|i| i as u32) }
    }))
}

impl<D: Dimension> Hull<D> {
    /// A vertex that is furthest along `direction`, which may have any length.
    #[inline]
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        self.vertices[self.support_index(direction)]
    }

    /// The index of [`Self::support`].
    #[inline]
    pub fn support_index(&self, direction: D::Vector) -> usize {
        let (mut heights, mut indices) = ([f32::MIN; WIDTH], [0; WIDTH]);
        for block in self.vertex_blocks.iter() {
            let term = |k: usize, lane: usize| block.coordinates[k][lane] * direction[k];
            let new: [f32; WIDTH] = array::from_fn(|i| (1..D::AXES).fold(term(0, i), |sum, k| sum + term(k, i)));
            let higher: [u32; WIDTH] = array::from_fn(|i| if new[i] > heights[i] { u32::MAX } else { 0 });
            indices = array::from_fn(|i| (block.indices[i] & higher[i]) | (indices[i] & !higher[i]));
            heights = array::from_fn(|i| max(new[i], heights[i]));
        }
        let lane = (1..WIDTH).fold(0, |best, lane| if heights[lane] > heights[best] { lane } else { best });
        let best = indices[lane] as usize;
        if self.vertices.len() <= MOST_SCANNED { best } else { self.climb(best, direction) }
    }

    /// Walks uphill from a vertex to the top. Double precision keeps it from stalling where the surface is nearly level.
    pub fn climb(&self, start: usize, direction: D::Vector) -> usize {
        let height = |vertex: usize| self.vertices[vertex].wide_dot(direction);
        let (mut best, mut top) = (start, height(start));
        loop {
            let from = best;
            for &neighbour in self.neighbours.get(from) {
                let new = height(neighbour as usize);
                if new > top {
                    (best, top) = (neighbour as usize, new);
                }
            }
            if best == from {
                return best;
            }
        }
    }

    /// The least bounds of the hull at `pose`.
    pub fn bounds(&self, pose: &Pose<D>) -> Bounds<D> {
        let inverse = pose.rotation.inverse();
        let end = |k: usize, side: f32| pose.position[k] + self.support(inverse.axis(k) * side).dot(inverse.axis(k));
        Bounds { lower: D::Vector::from_fn(|k| end(k, -1.0)), upper: D::Vector::from_fn(|k| end(k, 1.0)) }
    }
}
