//! A group of pairs on its way from the engine's bodies, through the lanes, to its manifolds.
//!
//! The pairs stay in their order, and each kernel that any lane needs runs on all. Sorting pairs by their kinds takes
//! longer than the idle lanes do.

use core::hint::black_box;
use core::slice;

use super::columns::{Column, Columns};
use crate::contact::batch::{Contacts, Touch};
use crate::math::Lookahead;
use crate::math::lanes::{Lanes, Mask, Record, record, scatter, select};

/// A pair of bodies for each lane.
pub struct Group<'a, D: Columns> {
    pub bodies: *const D::Body,
    /// Each index must name one of `bodies`.
    pub pairs: &'a [[u32; 2]],
    /// Room for a manifold a lane.
    pub manifolds: *mut D::Manifold,
    pub ahead: Lookahead<'a>,
}

impl<D: Columns> Group<'_, D> {
    /// Gives a bit for each pair that touches, and one for each that is answered. The others need the general method.
    #[inline(always)]
    pub unsafe fn answer<F: Lanes>(self, margin: f32) -> (u32, u32) {
        const { assert!(size_of::<D::Manifold>() == size_of::<Answer<D>>()) };
        let (pairs, mut ahead) = (&self.pairs[..F::LEN], self.ahead);
        let first = unsafe { D::column::<F>(|lane| self.bodies.add(pairs[lane][0] as usize)) };
        ahead.advance::<F>();
        let second = unsafe { D::column::<F>(|lane| self.bodies.add(pairs[lane][1] as usize)) };
        ahead.advance::<F>();
        let contacts = collide(&first, &second, F::splat(margin), &mut ahead);
        ahead.advance::<F>();
        let answers = unsafe { slice::from_raw_parts_mut(self.manifolds.cast::<Answer<D>>(), F::LEN) };
        let (touching, answered) = (contacts.count.above(F::zero()), first.is_usual & second.is_usual);
        if touching.any() {
            scatter(
                Answer::new(&contacts, first.solid.position),
                answers,
                #[inline(always)]
                |answers, lane| &mut answers[lane],
            );
        } else {
            for answer in answers {
                *answer = Answer::none();
            }
        }
        ahead.finish::<F>();
        ((touching & answered).bits(), answered.bits())
    }
}

#[inline(always)]
fn collide<D: Columns, F: Lanes>(
    first: &Column<D, F>,
    second: &Column<D, F>,
    margin: F,
    ahead: &mut Lookahead,
) -> Contacts<D, F> {
    let usual = first.is_usual & second.is_usual;
    let (boxes, balls) = (usual & first.is_box & second.is_box, usual & !first.is_box & !second.is_box);
    let mixed = usual & !boxes & !balls;
    // No lane of another family is near, so none keeps the kernel from its short cuts.
    let box_margin = F::select(boxes, margin, F::splat(f32::MIN));
    let mut contacts =
        if boxes.any() { D::boxes_fetching(&first.solid, &second.solid, box_margin, ahead) } else { Contacts::zero() };
    // If it sees that lanes are stored where they came from, the compiler uses masked stores. AMD's are very slow.
    if balls.any() {
        contacts = select(balls, D::balls(&first.solid, &second.solid, margin), *black_box(&contacts));
    }
    if mixed.any() {
        let [ball, block] = select(first.is_box, [second.solid, first.solid], [first.solid, second.solid]);
        let found = D::ball_box(&ball, &block, margin);
        contacts = select(mixed, select(first.is_box, found.flipped(), found), *black_box(&contacts));
    }
    contacts
}

record! {
    /// A `KlPoint2D` or `KlPoint3D`.
    struct Point<D: Columns, F> {
        on_first: D::Vectors<F>,
        on_second: D::Vectors<F>,
        depth: F,
        id: F,
    }
}

record! {
    /// A `KlManifold2D` or `KlManifold3D`.
    struct Answer<D: Columns, F> {
        normal: D::Vectors<F>,
        count: F,
        parts: [F; 4],
        points: D::PerPoint<Point<D, F>>,
    }
}

impl<D: Columns, F: Lanes> Answer<D, F> {
    #[inline(always)]
    fn none() -> Self {
        Self { parts: [F::splat(-1.0).integer_bits(); 4], ..Self::zero() }
    }

    /// The contacts of shapes of which the first is at `centre`.
    #[inline(always)]
    fn new(Contacts { count, patch, ids }: &Contacts<D, F>, centre: D::Vectors<F>) -> Self {
        let mut answer = Self::none();
        answer.normal = select(count.above(F::zero()), patch.normal, answer.normal);
        answer.count = count.integer_bits();
        for k in 0..D::POINTS {
            let Touch { arm, gap } = patch.points[k];
            let (on_first, on_second) = (centre + arm, centre + (arm - patch.normal * gap));
            let point = Point { on_first, on_second, depth: F::zero() - gap, id: ids[k].integer_bits() };
            answer.points[k] = select(count.above(F::splat(k as f32)), point, Point::zero());
        }
        answer
    }
}
