//! A group of pairs on its way from the engine's bodies, through the lanes, to its manifolds.
//!
//! The pairs stay in their order, and each kernel that any lane needs runs on all. Sorting pairs by their kinds takes
//! longer than the idle lanes do.

use super::columns::{Column, Columns};
use crate::contact::batch::{Contacts, Touch};
use crate::math::Lookahead;
use crate::math::lanes::{Kernel, Lanes, MOST_LANES, Mask, Record, record, scatter, select};

/// The first bodies of a group's pairs, and their second bodies.
pub type Bodies<T> = [[*const T; MOST_LANES]; 2];

/// Answers as many pairs as the widest CPU takes at once.
pub struct Group<'a, D: Columns> {
    /// All must be valid.
    pub bodies: &'a Bodies<D::Body>,
    pub margin: f32,
    /// Room for the whole group.
    pub manifolds: *mut D::Manifold,
    /// The bodies and manifolds of the next group.
    pub ahead: Lookahead<'a>,
}

impl<D: Columns> Kernel for Group<'_, D> {
    /// A bit for each pair that touches, and one for each that is answered. The others need the general method.
    type Output = (u32, u32);

    #[inline(always)]
    fn run<F: Lanes>(self) -> (u32, u32) {
        const { assert!(size_of::<D::Manifold>() == size_of::<Answer<D>>()) };
        let Self { bodies, margin, manifolds, mut ahead } = self;
        let answers = unsafe { &mut *manifolds.cast::<[Answer<D>; MOST_LANES]>() };
        let (mut touching, mut answered) = (0, 0);
        for start in (0..MOST_LANES).step_by(F::LEN) {
            let first = unsafe { D::column::<F>(&bodies[0][start..][..F::LEN]) };
            ahead.advance();
            let second = unsafe { D::column::<F>(&bodies[1][start..][..F::LEN]) };
            ahead.advance();
            let contacts = collide(&first, &second, F::splat(margin), &mut ahead);
            let (answers, touch) = (&mut answers[start..][..F::LEN], contacts.count.above(F::zero()));
            ahead.advance();
            if touch.any() {
                scatter(
                    Answer::new(&contacts, first.solid.position),
                    answers,
                    #[inline(always)]
                    |answers, lane| &mut answers[lane],
                );
            } else {
                answers.fill(Answer::new(&Contacts::zero(), Record::zero()));
            }
            touching |= touch.bits() << start;
            answered |= (first.is_usual & second.is_usual).bits() << start;
        }
        ahead.finish();
        (touching & answered, answered)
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
    if balls.any() {
        contacts = select(balls, D::balls(&first.solid, &second.solid, margin), contacts);
    }
    if mixed.any() {
        let [ball, block] = select(first.is_box, [second.solid, first.solid], [first.solid, second.solid]);
        let found = D::ball_box(&ball, &block, margin);
        contacts = select(mixed, select(first.is_box, found.flipped(), found), contacts);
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
    /// The contacts of shapes of which the first is at `centre`.
    #[inline(always)]
    fn new(Contacts { count, patch, ids }: &Contacts<D, F>, centre: D::Vectors<F>) -> Self {
        let mut answer = Self::zero();
        answer.normal = select(count.above(F::zero()), patch.normal, answer.normal);
        (answer.count, answer.parts) = (count.integer_bits(), [F::splat(-1.0).integer_bits(); 4]);
        for k in 0..D::POINTS {
            let Touch { arm, gap } = patch.points[k];
            let (on_first, on_second) = (centre + arm, centre + (arm - patch.normal * gap));
            let point = Point { on_first, on_second, depth: F::zero() - gap, id: ids[k].integer_bits() };
            answer.points[k] = select(count.above(F::splat(k as f32)), point, Point::zero());
        }
        answer
    }
}
