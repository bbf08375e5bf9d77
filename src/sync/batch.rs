//! The manifolds of many pairs of the engine's bodies in one call.

use core::array;
use core::mem::MaybeUninit;

use arrayvec::ArrayVec;

use super::abi::Abi;
use super::array::Array;
use super::group::Group;
use super::member::BodyStruct;
use crate::collision::{Manifold, collide};
use crate::error::{Error, Result, require};
use crate::math::Vector;
use crate::simd::{Kernel, Lanes, Lookahead, MAX_LANES, dispatch_widest, set_bits};

/// Prefetching runs this many pairs ahead, which is more time than memory takes to answer.
const AHEAD: usize = 16;

/// The kernel returns once this many groups have pairs that it could not answer, which are then taken one by one. That
/// way its large frame is not on the stack under theirs.
const GROUPS: usize = 16;

/// One call's checked arguments.
struct Batch<'a, D: Abi> {
    array: Array<'a, D>,
    pairs: &'a [[u32; 2]],
    margin: f32,
    /// One for each pair.
    manifolds: &'a mut [MaybeUninit<D::Manifold>],
    /// The number of the first pair that the kernel has not seen.
    next: usize,
    /// Groups that it has seen: the number of the first pair of each, and a bit for each pair that has no answer yet.
    unanswered: ArrayVec<(usize, u32), GROUPS>,
}

/// Copies of a group's bodies, for an engine's own structs or a group that is not full.
struct Copies<D: Abi> {
    bodies: ArrayVec<D::Body, { 2 * MAX_LANES }>,
    /// Spare lanes repeat the last pair.
    pairs: [[u32; 2]; MAX_LANES],
    manifolds: [MaybeUninit<D::Manifold>; MAX_LANES],
}

impl<D: Abi> Copies<D> {
    #[inline(never)]
    fn fill<'a>(place: &'a mut Option<Self>, array: &Array<D>, pairs: &[[u32; 2]]) -> &'a mut Self {
        let copies = place.get_or_insert_with(|| Self {
            bodies: ArrayVec::new(),
            pairs: Default::default(),
            manifolds: [MaybeUninit::uninit(); MAX_LANES],
        });
        copies.bodies.clear();
        copies.bodies.extend(pairs.as_flattened().iter().map(|&index| array.read_collider(index as usize)));
        copies.pairs = array::from_fn(|lane| [0, 1].map(|side| 2 * lane.min(pairs.len() - 1) as u32 + side));
        copies
    }
}

impl<D: Abi> Kernel for &mut Batch<'_, D> {
    /// How many of the pairs that it answered touch.
    type Output = u32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> u32 {
        let (mut total, mut copies) = (0, None);
        for (number, pairs) in (self.next..).step_by(F::LEN).zip(self.pairs[self.next..].chunks(F::LEN)) {
            let manifolds = &mut self.manifolds[number..number + pairs.len()];
            let direct = self.array.plain().filter(|_| pairs.len() == F::LEN);
            let group: Group<D> = if let Some(bodies) = direct {
                let later = self.pairs.get(number + AHEAD..number + AHEAD + F::LEN).unwrap_or_default();
                let ahead =
                    Lookahead::new(later, bodies, D::Body::POSE_AND_SHAPE, manifolds.as_ptr().wrapping_add(AHEAD));
                Group { bodies, pairs, manifolds, ahead }
            } else {
                let Copies { bodies, pairs, manifolds } = Copies::fill(&mut copies, &self.array, pairs);
                Group { bodies: bodies.as_ptr(), pairs, manifolds, ahead: Lookahead::default() }
            };
            // SAFETY: `all_named` has checked the engine's indices, and those of the copies are in range as made.
            let ((touching, answered), present) = (unsafe { group.answer::<F>(self.margin) }, (1 << pairs.len()) - 1);
            if let (None, Some(copies)) = (direct, &copies) {
                manifolds.copy_from_slice(&copies.manifolds[..pairs.len()]);
            }
            total += (touching & present).count_ones();
            self.next = number + pairs.len();
            if present & !answered != 0 {
                self.unanswered.push((number, present & !answered));
                if self.unanswered.is_full() {
                    break;
                }
            }
        }
        total
    }
}

impl<D: Abi> Batch<'_, D> {
    #[inline(never)]
    fn answer_alone(&mut self, number: usize) -> u32 {
        let [first, second] = self.pairs[number].map(|index| index as usize);
        let (mut deepest, mut origin) = (Manifold::new(D::Vector::ZERO), D::Vector::ZERO);
        if let (Ok(a), Ok(b)) = (self.array.placed_shape(first), self.array.placed_shape(second)) {
            origin = a.position;
            collide(&a.shape, &a.pose_from(origin), &b.shape, &b.pose_from(origin), self.margin, &mut |found| {
                if deepest.count == 0 || found.depth() > deepest.depth() {
                    deepest = *found;
                }
            });
        }
        self.manifolds[number].write(D::manifold(&deepest, origin));
        (deepest.count > 0).into()
    }
}

/// Whether each pair has two different indices below `count`. Each fault sets the top bit, in a form that SSE2 can test
/// for several pairs at once.
fn all_named(pairs: &[[u32; 2]], count: u32) -> bool {
    let outside = |index: u32| index | count.wrapping_sub(1).wrapping_sub(index);
    pairs.iter().fold(0, |faults, &[a, b]| faults | outside(a) | outside(b) | (a ^ b).wrapping_sub(1)) >> 31 == 0
}

/// Writes the deepest manifold of each pair, and returns how many touch. `manifolds` has a place for each pair.
pub fn collide_pairs<D: Abi>(
    array: Array<D>,
    pairs: &[[u32; 2]],
    margin: f32,
    manifolds: &mut [MaybeUninit<D::Manifold>],
) -> Result<u32> {
    require(all_named(pairs, array.len() as u32), Error::Index)?;
    let (mut batch, mut total) = (Batch { array, pairs, margin, manifolds, next: 0, unanswered: ArrayVec::new() }, 0);
    while batch.next < pairs.len() {
        total += dispatch_widest(&mut batch);
        for (number, lanes) in batch.unanswered.take() {
            total += set_bits(lanes).map(|lane| batch.answer_alone(number + lane)).sum::<u32>();
        }
    }
    Ok(total)
}
