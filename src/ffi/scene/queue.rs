//! Pairs of balls and boxes on their way from the engine's bodies, through the lanes, to its manifolds.

use super::records::Records;
use crate::contact::batch::{Batched, Contacts, Solid, Touch};
use crate::ffi::{KL_BOX, KL_SPHERE, KlShape2D, KlShape3D};
use crate::math::lanes::{
    Complexes, Kernel, Lanes, MOST_LANES, Mask, Quaternions, Record, WIDEST_ANGLE, dispatch, gather, record, scatter,
    select, sin_cos,
};
use crate::math::{D2, D3, LARGEST, Quaternion, set_bits};

/// A quaternion whose squared length is within this factor of 1 can be scaled to unit length without care.
const USUAL_SQUARE: f32 = 1e20;

/// How a dimension's bodies go into lanes.
pub trait Queued: Records + Batched {
    /// An orientation in each lane, as the engine holds it.
    type Orientations<F: Lanes>: Record<Number = F>;

    /// An orientation as one lane.
    fn orientations(orientation: Self::Orientation) -> Self::Orientations<f32>;

    /// The rotations, and in which lanes they are right.
    fn rotations_of<F: Lanes>(orientations: Self::Orientations<F>) -> (Self::Rotations<F>, F::Mask);

    /// Whether a shape has its body's own frame, and no reserved bit.
    fn is_centred(shape: &Self::Shape) -> bool;
}

impl Queued for D2 {
    type Orientations<F: Lanes> = F;

    #[inline(always)]
    fn orientations(angle: f32) -> f32 {
        angle
    }

    #[inline(always)]
    fn rotations_of<F: Lanes>(angle: F) -> (Complexes<F>, F::Mask) {
        let (sin, cos) = sin_cos(angle);
        (Complexes { cos, sin }, angle.abs().at_most(F::splat(WIDEST_ANGLE)))
    }

    #[inline(always)]
    fn is_centred(shape: &KlShape2D) -> bool {
        let [x, y] = shape.offset;
        magnitude_bits([x, y, shape.rotation]) | shape.reserved | shape.reserved2 == 0
    }
}

impl Queued for D3 {
    type Orientations<F: Lanes> = Quaternions<F>;

    #[inline(always)]
    fn orientations(Quaternion { w, v }: Quaternion) -> Quaternions {
        Quaternions { w, v: v.into() }
    }

    #[inline(always)]
    fn rotations_of<F: Lanes>(quaternion: Quaternions<F>) -> (Quaternions<F>, F::Mask) {
        let squared = quaternion.length_squared();
        (quaternion.normalized(), squared.above(F::splat(1.0 / USUAL_SQUARE)) & squared.below(F::splat(USUAL_SQUARE)))
    }

    #[inline(always)]
    fn is_centred(shape: &KlShape3D) -> bool {
        let [w, turn @ ..] = shape.rotation;
        (magnitude_bits(shape.offset) | magnitude_bits(turn) | shape.reserved == 0) & (w.abs() <= LARGEST)
    }
}

/// Zero when all three are.
#[inline(always)]
fn magnitude_bits([x, y, z]: [f32; 3]) -> u32 {
    (x.to_bits() | y.to_bits() | z.to_bits()) << 1
}

/// The kinds of a pair that has a kernel.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Balls,
    BallBox,
    BoxBall,
    Boxes,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Balls, Self::BallBox, Self::BoxBall, Self::Boxes];

    /// `None` unless each body is a ball or a box about its own centre.
    #[inline(always)]
    pub fn of<D: Queued>([first, second]: [&D::Body; 2]) -> Option<Self> {
        let (first, second) = (D::body_fields(first).shape, D::body_fields(second).shape);
        // A table, since a branch on kinds that come in any order is seldom foreseen.
        const { assert!(KL_BOX == KL_SPHERE + 1) };
        let is_box = |shape| D::fields(shape).kind.wrapping_sub(KL_SPHERE).cast_unsigned() as usize;
        let (a, b) = (is_box(first), is_box(second));
        ((a | b < 2) && D::is_centred(first) & D::is_centred(second)).then(|| Self::ALL[2 * a + b])
    }
}

record! {
    /// The numbers of a ball or a box, unchecked.
    struct Raw<D: Queued, F> {
        position: D::Vectors<F>,
        orientation: D::Orientations<F>,
        size: D::Vectors<F>,
    }
}

impl<D: Queued> Raw<D> {
    #[inline(always)]
    fn of(body: &D::Body) -> Self {
        let fields = D::body_fields(body);
        let size = D::fields(fields.shape).size.into();
        Self { position: fields.position.into(), orientation: D::orientations(fields.orientation), size }
    }
}

impl<D: Queued, F: Lanes> Raw<D, F> {
    /// The solids, and in which lanes the numbers are usual enough for them to be right.
    #[inline(always)]
    fn solids(self) -> (Solid<D, F>, F::Mask) {
        let (rotation, mut usual) = D::rotations_of(self.orientation);
        let largest = F::splat(LARGEST);
        for k in 0..D::AXES {
            let (coordinate, size) = (self.position.numbers()[k], self.size.numbers()[k]);
            usual = usual & coordinate.abs().at_most(largest) & F::zero().at_most(size) & size.at_most(largest);
        }
        (Solid { position: self.position, rotation, half: self.size }, usual)
    }
}

record! {
    /// A `KlPoint2D` or `KlPoint3D`.
    struct Point<D: Queued, F> {
        on_first: D::Vectors<F>,
        on_second: D::Vectors<F>,
        depth: F,
        id: F,
    }
}

record! {
    /// A `KlManifold2D` or `KlManifold3D`.
    struct Answer<D: Queued, F> {
        normal: D::Vectors<F>,
        count: F,
        parts: [F; 4],
        points: D::PerPoint<Point<D, F>>,
    }
}

impl<D: Queued, F: Lanes> Answer<D, F> {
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

/// Pairs of one family, up to as many as the widest CPU takes at once.
pub struct Queue<D: Queued> {
    family: Family,
    length: usize,
    pairs: [[Raw<D>; 2]; MOST_LANES],
    /// Each pair's place in the call.
    numbers: [usize; MOST_LANES],
}

impl<D: Queued> Queue<D> {
    pub fn new(family: Family) -> Self {
        Self { family, length: 0, pairs: Record::zero(), numbers: [0; MOST_LANES] }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length == MOST_LANES
    }

    #[inline(always)]
    pub fn push(&mut self, [first, second]: [&D::Body; 2], number: usize) {
        (self.pairs[self.length], self.numbers[self.length]) = ([Raw::of(first), Raw::of(second)], number);
        self.length += 1;
    }

    /// Empties the queue into `manifolds`, which has a place for each pair's number. Returns how many pairs touch, and
    /// the numbers of those that must be answered again with care.
    #[inline(always)]
    pub unsafe fn answer(&mut self, margin: f32, manifolds: *mut D::Manifold) -> (u32, impl Iterator<Item = usize>) {
        const { assert!(size_of::<D::Manifold>() == size_of::<Answer<D>>()) };
        // Spare lanes repeat the first pair.
        for spare in self.length..MOST_LANES {
            (self.pairs[spare], self.numbers[spare]) = (self.pairs[0], self.numbers[0]);
        }
        let (touching, usual) = dispatch(Collide { queue: self, margin, answers: manifolds.cast() });
        let queued = (1 << self.length) - 1;
        self.length = 0;
        let numbers = set_bits(queued & !usual).map(|lane| self.numbers[lane]);
        ((touching & usual & queued).count_ones(), numbers)
    }
}

struct Collide<'a, D: Queued> {
    queue: &'a Queue<D>,
    margin: f32,
    answers: *mut Answer<D>,
}

impl<D: Queued> Kernel for Collide<'_, D> {
    /// A bit for each pair that touches, and one for each whose numbers are usual.
    type Output = (u32, u32);

    #[inline(always)]
    fn run<F: Lanes>(self) -> (u32, u32) {
        let Self { queue, margin, mut answers } = self;
        let (mut touching, mut usual) = (0, 0);
        for start in (0..queue.length.min(MOST_LANES)).step_by(F::LEN) {
            let (pairs, numbers) = (&queue.pairs[start..][..F::LEN], &queue.numbers[start..][..F::LEN]);
            let [first, second]: [Raw<D, F>; 2] = gather(
                #[inline(always)]
                |lane| &pairs[lane],
            );
            let ((first, first_is_usual), (second, second_is_usual)) = (first.solids(), second.solids());
            let contacts = collide(queue.family, &first, &second, F::splat(margin));
            scatter(
                Answer::new(&contacts, first.position),
                &mut answers,
                #[inline(always)]
                |answers, lane| unsafe { &mut *answers.add(numbers[lane]) },
            );
            touching |= contacts.count.above(F::zero()).bits() << start;
            usual |= (first_is_usual & second_is_usual).bits() << start;
        }
        (touching, usual)
    }
}

#[inline(always)]
fn collide<D: Queued, F: Lanes>(
    family: Family,
    first: &Solid<D, F>,
    second: &Solid<D, F>,
    margin: F,
) -> Contacts<D, F> {
    match family {
        Family::Balls => D::balls(first, second, margin),
        Family::BallBox => D::ball_box(first, second, margin),
        Family::BoxBall => D::ball_box(second, first, margin).flipped(),
        Family::Boxes => <D as Batched>::boxes(first, second, margin),
    }
}
