//! The vertex of a hull that is furthest in a direction.

use core::array;

use glam::Vec4;

use super::{Hull, WIDTH};
use crate::error::Result;
use crate::math::{Aabb, Dimension, Pose, Quad, Rotation, Vector, min};
use crate::memory::Buffer;

/// Up to this many vertices, scanning them all is quicker than walking from one to the next.
const MAX_SCANNED: usize = 64;

/// A few vertices side by side, to be tested at once.
#[derive(Clone, Debug)]
pub struct VertexBlock {
    coordinates: [Vec4; 3],
    /// As floats, which hold them exactly and can be selected along with heights.
    indices: Vec4,
}

impl VertexBlock {
    #[inline(always)]
    fn heights<V: Vector>(&self, direction: V) -> Vec4 {
        (1..V::AXES).fold(self.coordinates[0] * direction[0], |sum, k| sum + self.coordinates[k] * direction[k])
    }
}

/// The vertices in blocks, or an even sample of them if they are many. The last one fills up the last block.
pub fn blocks<V: Vector>(vertices: &[V]) -> Result<Buffer<VertexBlock>> {
    let count = min(vertices.len(), MAX_SCANNED);
    let mut blocks = Buffer::with_capacity(count.div_ceil(WIDTH))?;
    for first in (0..count).step_by(WIDTH) {
        let indices: [_; WIDTH] = array::from_fn(|lane| min(first + lane, count - 1) * vertices.len() / count);
        let coordinates = array::from_fn(|k| indices.map(|i| if k < V::AXES { vertices[i][k] } else { 0.0 }).into());
        blocks.push(VertexBlock { coordinates, indices: indices.map(|i| i as f32).into() })?;
    }
    Ok(blocks)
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
        let (mut heights, mut indices) = (Vec4::MIN, Vec4::ZERO);
        for block in self.vertex_blocks.iter() {
            let new = block.heights(direction);
            indices = Vec4::select(new.cmpgt(heights), block.indices, indices);
            heights = new.simd_max(heights);
        }
        let best =
            Vec4::select(heights.cmpeq(heights.reduce_max()), indices, Vec4::ZERO).reduce_max().x as i32 as usize;
        if self.vertices.len() <= MAX_SCANNED { best } else { self.climb(best, direction) }
    }

    /// The dot product of [`Self::support`] with `direction`, which is quicker to find than the vertex.
    #[inline(always)]
    pub fn extent_along(&self, direction: D::Vector) -> f32 {
        if self.vertices.len() > MAX_SCANNED {
            return self.support(direction).dot(direction);
        }
        self.vertex_blocks.iter().fold(Vec4::MIN, |top, block| block.heights(direction).simd_max(top)).reduce_max().x
    }

    /// Walks uphill from a vertex to the top. Double precision keeps it from stalling where the surface is nearly level.
    #[inline(never)]
    pub fn climb(&self, start: usize, direction: D::Vector) -> usize {
        let height = |vertex: usize| self.vertices[vertex].dot_f64(direction);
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
    pub fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        let (inverse, mut aabb) = (pose.rotation.inverse(), Aabb::<D>::point(pose.position));
        let axes = D::per_axis(|k| inverse.axis(k));
        if self.vertices.len() > MAX_SCANNED {
            for k in 0..D::AXES {
                aabb.lower[k] -= self.extent_along(-axes[k]);
                aabb.upper[k] += self.extent_along(axes[k]);
            }
            return aabb;
        }
        let mut ranges = [[Vec4::MAX, Vec4::MIN]; 3];
        for block in self.vertex_blocks.iter() {
            for (k, [low, high]) in ranges[..D::AXES].iter_mut().enumerate() {
                let heights = block.heights(axes[k]);
                (*low, *high) = (heights.simd_min(*low), heights.simd_max(*high));
            }
        }
        aabb.lower += D::Vector::from_fn(|k| ranges[k][0].reduce_min().x);
        aabb.upper += D::Vector::from_fn(|k| ranges[k][1].reduce_max().x);
        aabb
    }
}
