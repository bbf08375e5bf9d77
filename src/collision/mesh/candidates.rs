//! The midphase: the triangles that a shape may touch.
//!
//! A triangle that is laid out for testing is large, and a call's stack is limited. So only a few are kept that way,
//! and more only while the search needs little stack of its own.

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::face::LocalFace;
use super::local::LocalConvex;
use crate::math::{Dimension, Vector, max};
use crate::shape::MeshFace;
use crate::simd::prefetch;

/// Up to this many candidates are kept whole.
const MAX_KEPT: usize = 16;

/// Up to this many more are listed. If there are more still, all are found again for each pass over them.
const MAX_LISTED: usize = 48;

/// [`Candidates::expanded`] keeps up to this many whole.
const MAX_EXPANDED: usize = 48;

/// Leaves are tested this many at a time, so that their triangles have arrived from memory by then.
const BATCH: usize = 64;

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

/// A candidate without its face.
#[derive(Clone, Copy)]
struct Listed<D: Dimension> {
    index: u32,
    lowest: D::Vector,
    depth: f32,
}

impl<D: Dimension> Listed<D> {
    #[inline(always)]
    fn with_face(self, face: &MeshFace<D>) -> Candidate<D> {
        Candidate { index: self.index, face: LocalFace::new(face), lowest: self.lowest, depth: self.depth }
    }

    #[inline(always)]
    fn whole(self, shape: &LocalConvex<D>) -> Option<Candidate<D>> {
        Some(self.with_face(&shape.facing(self.index)?))
    }
}

/// Room for a query's candidates.
pub struct Storage<D: Dimension> {
    kept: ArrayVec<Candidate<D>, MAX_KEPT>,
    listed: ArrayVec<Listed<D>, MAX_LISTED>,
}

impl<D: Dimension> Storage<D> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { kept: ArrayVec::new(), listed: ArrayVec::new() }
    }
}

/// The candidates of one query, in the order of the mesh's tree.
pub struct Candidates<'a, D: Dimension> {
    pub shape: &'a LocalConvex<'a, D>,
    pub margin: f32,
    /// How far the shape is about to move. Planes that it will reach count as near.
    pub travel: D::Vector,
    kept: &'a [Candidate<D>],
    /// Those that come after. `None` if there are too many, and then none is kept.
    listed: Option<&'a [Listed<D>]>,
}

impl<'a, D: Dimension> Candidates<'a, D> {
    /// Fills empty storage.
    #[inline(never)]
    pub fn gather(shape: &'a LocalConvex<'a, D>, margin: f32, travel: D::Vector, storage: &'a mut Storage<D>) -> Self {
        let (Storage { kept, listed }, mut has_overflowed) = (storage, false);
        walk(shape, margin, travel, &mut |indices| {
            for_each_near(shape, margin, travel, indices, |found, face| {
                if kept.is_full() {
                    has_overflowed |= listed.try_push(found).is_err();
                } else {
                    kept.push(found.with_face(face));
                }
            });
        });
        let (kept, listed) = if has_overflowed { (&[][..], None) } else { (&kept[..], Some(&listed[..])) };
        Self { shape, margin, travel, kept, listed }
    }

    /// Whether passes over [`Self::expanded`] would be quicker.
    #[inline(always)]
    pub fn can_expand(&self) -> bool {
        self.listed.is_some_and(|listed| !listed.is_empty())
    }

    /// Gives `work` the same candidates, with more of them kept whole. That takes several kilobytes of stack.
    #[inline(never)]
    pub fn expanded<T>(&self, work: impl FnOnce(&Candidates<D>) -> T) -> T {
        let mut kept = ArrayVec::<Candidate<D>, MAX_EXPANDED>::new();
        let _ = kept.try_extend_from_slice(self.kept);
        let listed = self.listed.map(|listed| {
            let (first, rest) = listed.split_at(listed.len().min(kept.remaining_capacity()));
            first.iter().filter_map(|listed| listed.whole(self.shape)).for_each(|candidate| kept.push(candidate));
            rest
        });
        work(&Candidates { kept: &kept, listed, ..*self })
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&Candidate<D>)) {
        self.kept.iter().for_each(&mut visit);
        if self.listed.is_none_or(|listed| !listed.is_empty()) {
            self.for_each_not_kept(&mut visit);
        }
    }

    #[cold]
    #[inline(never)]
    fn for_each_not_kept(&self, visit: &mut dyn FnMut(&Candidate<D>)) {
        let &Self { shape, margin, travel, .. } = self;
        match self.listed {
            Some(listed) => listed.iter().filter_map(|listed| listed.whole(shape)).for_each(|whole| visit(&whole)),
            None => walk(shape, margin, travel, &mut |indices| {
                for_each_near(shape, margin, travel, indices, |found, face| visit(&found.with_face(face)));
            }),
        }
    }
}

/// Visits those of the triangles that are candidates.
#[inline(always)]
fn for_each_near<D: Dimension>(
    shape: &LocalConvex<D>,
    margin: f32,
    travel: D::Vector,
    indices: &[u32],
    mut visit: impl FnMut(Listed<D>, &MeshFace<D>),
) {
    for (index, face) in indices.iter().filter_map(|&index| Some((index, shape.facing(index)?))) {
        let lowest = shape.lowest_inlined(face.normal);
        let depth = -face.height_of(lowest);
        if depth >= -max(margin, -travel.dot(face.normal)) {
            visit(Listed { index, lowest, depth }, &face);
        }
    }
}

/// Gives `test` the triangles that the mesh's tree has near the shape or in its path, a batch at a time.
#[inline(never)]
fn walk<D: Dimension>(shape: &LocalConvex<D>, margin: f32, travel: D::Vector, test: &mut dyn FnMut(&[u32])) {
    let mut batch = ArrayVec::<u32, BATCH>::new();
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
