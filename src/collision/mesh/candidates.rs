//! The midphase: the triangles that a shape may touch.

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::face::LocalFace;
use super::local::LocalConvex;
use crate::math::{Dimension, Vector, max};
use crate::simd::prefetch;

/// Up to this many candidates are kept on the stack. Any more are found again for each pass over them.
const MAX_KEPT: usize = 64;

/// A triangle that faces the shape, and whose plane is near it. It is in the shape's local frame.
#[derive(Clone, Copy)]
pub struct Candidate<D: Dimension> {
    pub index: u32,
    pub face: LocalFace<D>,
    /// The shape's support point against the face's normal.
    pub lowest: D::Vector,
    /// How far that is behind the face's plane.
    pub depth: f32,
}

/// The candidates of one query, in the order of the mesh's tree.
pub struct Candidates<'a, D: Dimension> {
    pub shape: &'a LocalConvex<'a, D>,
    pub margin: f32,
    /// How far the shape is about to move. Planes that it will reach count as near.
    pub travel: D::Vector,
    kept: ArrayVec<Candidate<D>, MAX_KEPT>,
    has_overflowed: bool,
}

impl<'a, D: Dimension> Candidates<'a, D> {
    /// A list that is yet to be gathered. It is filled in place, because it is large.
    #[inline(always)]
    pub fn new(shape: &'a LocalConvex<'a, D>, margin: f32, travel: D::Vector) -> Self {
        Self { shape, margin, travel, kept: ArrayVec::new(), has_overflowed: false }
    }

    pub fn gather(&mut self) {
        let Self { shape, margin, travel, kept, has_overflowed } = self;
        walk(shape, *margin, *travel, |candidate| *has_overflowed |= kept.try_push(candidate).is_err());
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&Candidate<D>)) {
        if self.has_overflowed {
            return self.find_again(&mut visit);
        }
        self.kept.iter().for_each(visit);
    }

    #[cold]
    #[inline(never)]
    fn find_again(&self, visit: &mut dyn FnMut(&Candidate<D>)) {
        walk(self.shape, self.margin, self.travel, |candidate| visit(&candidate));
    }
}

fn walk<D: Dimension>(shape: &LocalConvex<D>, margin: f32, travel: D::Vector, mut visit: impl FnMut(Candidate<D>)) {
    let mut test = |indices: &[u32]| {
        for (index, face) in indices.iter().filter_map(|&index| Some((index, shape.facing(index)?))) {
            let lowest = shape.lowest(face.normal);
            let depth = -face.height_of(lowest);
            if depth >= -max(margin, -travel.dot(face.normal)) {
                visit(Candidate { index, face: LocalFace::new(&face), lowest, depth });
            }
        }
    };
    // Leaves are tested a batch at a time, so that their triangles have arrived from memory by then.
    let mut batch = ArrayVec::<u32, MAX_KEPT>::new();
    let mut add = |index| {
        prefetch(&shape.mesh.face(index).triangle);
        prefetch(&shape.mesh.face(index).normal_error);
        batch.push(index);
        if batch.is_full() {
            test(&batch);
            batch.clear();
        }
    };
    let aabb = shape.aabb().expanded(margin + shape.slack);
    if travel.length_squared() > margin * margin {
        shape.mesh.bvh().cast_all(&aabb, travel, 1.0, &mut add);
    } else {
        let _ = shape.mesh.bvh().overlapping::<()>(&aabb, |index| {
            add(index);
            Continue(())
        });
    }
    test(&batch);
}
