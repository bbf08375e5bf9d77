//! A ray against a hull, by clipping it to each face: Ericson, *Real-Time Collision Detection*, 5.3.8.

use core::array;

use super::{Face, Hull, WIDTH};
use crate::error::Result;
use crate::math::{Dimension, max, min};
use crate::memory::Buffer;

/// A few faces side by side, so that the compiler tests them at once.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct FaceBlock {
    normals: [[f32; WIDTH]; 3],
    offsets: [f32; WIDTH],
}

/// The faces in blocks. The last face fills up the last block.
pub fn blocks<D: Dimension>(faces: &[Face<D>]) -> Result<Buffer<FaceBlock>> {
    Buffer::collect(faces.chunks(WIDTH).map(|chunk| {
        let faces: [_; WIDTH] = array::from_fn(|lane| chunk[min(lane, chunk.len() - 1)]);
        let normals = array::from_fn(|k| faces.map(|face| if k < D::AXES { face.normal[k] } else { 0.0 }));
        FaceBlock { normals, offsets: faces.map(|face| face.offset) }
    }))
}

impl<D: Dimension> Hull<D> {
    /// The first t from 0 to `limit` at which `origin + t * direction` is in the hull, and the face that it enters by.
    /// The face means nothing when t is zero.
    pub fn clip(&self, origin: D::Vector, direction: D::Vector, limit: f32) -> Option<(f32, usize)> {
        let (mut enter, mut leave, mut blocks) = ([0.0; WIDTH], [limit; WIDTH], [0; WIDTH]);
        for (index, block) in (0u32..).zip(self.face_blocks.iter()) {
            let less_dot = |start: [f32; WIDTH], vector: D::Vector| -> [f32; WIDTH] {
                array::from_fn(|i| (0..D::AXES).fold(start[i], |rest, k| rest - block.normals[k][i] * vector[k]))
            };
            // A line along a face closes at +0, so it enters at +∞ from outside, and at -∞ or NaN from within.
            let (depth, closing) = (less_dot(block.offsets, origin), less_dot([0.0; WIDTH], direction));
            let t: [f32; WIDTH] = array::from_fn(|i| -depth[i] / closing[i]);
            let inward: [f32; WIDTH] = array::from_fn(|i| if closing[i] < 0.0 { 0.0 } else { t[i] });
            leave = array::from_fn(|i| min(if closing[i] < 0.0 { t[i] } else { limit }, leave[i]));
            blocks = array::from_fn(|i| max(if inward[i] > enter[i] { index } else { 0 }, blocks[i]));
            enter = array::from_fn(|i| max(inward[i], enter[i]));
        }
        let lane = (1..WIDTH).fold(0, |last, lane| if enter[lane] > enter[last] { lane } else { last });
        let face = blocks[lane] as usize * WIDTH + lane;
        (enter[lane] <= leave.into_iter().fold(limit, min)).then_some((enter[lane], face))
    }
}
