//! A group of pairs on its way from the engine's bodies, through the lanes, to its manifolds.
//!
//! The pairs stay in their order, and each kernel that any lane needs runs on all. Sorting pairs by their kinds takes
//! longer than the idle lanes do.

use core::hint::black_box;
use core::mem::MaybeUninit;

use super::abi::Abi;
use super::wide::Column;
use crate::collision::wide;
use crate::collision::wide::{ManifoldW, PointW};
use crate::simd::{Lanes, Lookahead, Mask, Record, Row, record, scatter_rows, select};

/// A pair of bodies for each lane.
pub struct Group<'a, D: Abi> {
    pub bodies: *const D::Body,
    pub pairs: &'a [[u32; 2]],
    /// Room for a manifold a lane.
    pub manifolds: &'a mut [MaybeUninit<D::Manifold>],
    pub ahead: Lookahead<'a>,
}

impl<D: Abi> Group<'_, D> {
    /// Gives a bit for each pair that touches, and one for each that is answered. The others need the general method.
    ///
    /// # Safety
    ///
    /// Each index must name one of the bodies.
    #[inline(always)]
    pub unsafe fn answer<F: Lanes>(self, margin: f32) -> (u32, u32) {
        const { assert!(size_of::<D::Manifold>() == size_of::<Answer<D>>()) };
        let (pairs, mut ahead) = (&self.pairs[..F::LEN], self.ahead);
        // SAFETY: The caller vouches for the indices.
        let first = unsafe { D::column::<F>(|lane| self.bodies.add(pairs[lane][0] as usize)) };
        ahead.advance::<F>();
        // SAFETY: Likewise.
        let second = unsafe { D::column::<F>(|lane| self.bodies.add(pairs[lane][1] as usize)) };
        ahead.advance::<F>();
        let contacts = collide(&first, &second, F::splat(margin), &mut ahead);
        ahead.advance::<F>();
        let answers = self.manifolds[..F::LEN].as_mut_ptr().cast::<Answer<D>>();
        let (touching, answered) = (contacts.count.simd_gt(F::zero()), first.is_usual & second.is_usual);
        if touching.any() {
            scatter_rows(
                Answer::new(&contacts, first.solid.position),
                // SAFETY: There is an answer for each lane, and the row is within it. Nothing is read.
                #[inline(always)]
                |lane, start, row| unsafe { answers.add(lane).cast::<f32>().add(start).cast::<Row>().write(row) },
            );
        } else {
            // SAFETY: Likewise.
            (0..F::LEN).for_each(|lane| unsafe { answers.add(lane).write(Answer::none()) });
        }
        ahead.finish::<F>();
        ((touching & answered).bits(), answered.bits())
    }
}

#[inline(always)]
fn collide<D: Abi, F: Lanes>(
    first: &Column<D, F>,
    second: &Column<D, F>,
    margin: F,
    ahead: &mut Lookahead,
) -> ManifoldW<D, F> {
    let usual = first.is_usual & second.is_usual;
    let (boxes, balls) = (usual & first.is_box & second.is_box, usual & !first.is_box & !second.is_box);
    let mixed = usual & !boxes & !balls;
    // No lane of another family is near, so none keeps the kernel from its short cuts.
    let box_margin = F::select(boxes, margin, F::splat(f32::MIN));
    let mut contacts =
        if boxes.any() { D::boxes_wide(&first.solid, &second.solid, box_margin, ahead) } else { ManifoldW::zero() };
    // If it sees that lanes are stored where they came from, the compiler uses masked stores. AMD's are very slow.
    if balls.any() {
        contacts = select(balls, wide::ball_ball(&first.solid, &second.solid, margin), *black_box(&contacts));
    }
    if mixed.any() {
        let [ball, block] = select(first.is_box, [second.solid, first.solid], [first.solid, second.solid]);
        let found = wide::ball_box(&ball, &block, margin);
        contacts = select(mixed, select(first.is_box, found.flipped(), found), *black_box(&contacts));
    }
    contacts
}

record! {
    /// A `KlPoint2D` or `KlPoint3D`.
    struct ManifoldPointW<D: Abi, F> {
        on_first: D::VectorW<F>,
        on_second: D::VectorW<F>,
        depth: F,
        id: F,
    }
}

record! {
    /// A `KlManifold2D` or `KlManifold3D`.
    struct Answer<D: Abi, F> {
        normal: D::VectorW<F>,
        count: F,
        parts: [F; 4],
        points: D::PerPoint<ManifoldPointW<D, F>>,
    }
}

impl<D: Abi, F: Lanes> Answer<D, F> {
    #[inline(always)]
    fn none() -> Self {
        Self { parts: [F::splat(-1.0).integer_bits(); 4], ..Self::zero() }
    }

    /// The contacts of shapes of which the first is at `centre`.
    #[inline(always)]
    fn new(ManifoldW { count, patch, ids }: &ManifoldW<D, F>, centre: D::VectorW<F>) -> Self {
        let mut answer = Self::none();
        answer.normal = select(count.simd_gt(F::zero()), patch.normal, answer.normal);
        answer.count = count.integer_bits();
        for k in 0..D::MAX_POINTS {
            let PointW { anchor: arm, separation: gap } = patch.points[k];
            let (on_first, on_second) = (centre + arm, centre + (arm - patch.normal * gap));
            let point = ManifoldPointW { on_first, on_second, depth: F::zero() - gap, id: ids[k].integer_bits() };
            answer.points[k] = select(count.simd_gt(F::splat(k as f32)), point, ManifoldPointW::zero());
        }
        answer
    }
}
