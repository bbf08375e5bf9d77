//! The contacts of many pairs in one call.

use core::{array, ptr};

use arrayvec::ArrayVec;
use libc::{c_int, c_void};

use super::array::Array;
use super::columns::Columns;
use super::group::{Bodies, Group};
use super::handle::{Handle, contained};
use super::{KlScene2D, KlScene3D};
use crate::contact::{Manifold, collide};
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Placed;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{items, length, size};
use crate::ffi::{KlManifold2D, KlManifold3D};
use crate::math::lanes::{MOST_LANES, dispatch};
use crate::math::{D2, D3, Lookahead, Vector, set_bits};

/// One call's checked arguments.
struct Batch<'a, D: Columns> {
    array: Array<'a, D>,
    pairs: &'a [[u32; 2]],
    margin: f32,
    /// Room for a manifold a pair.
    manifolds: *mut D::Manifold,
}

impl<D: Columns> Batch<'_, D> {
    /// Answers every pair, and returns how many touch.
    fn run(&self) -> u32 {
        let Some(start) = self.array.plain() else { return self.run_on_copies() };
        let (mut touching, mut bodies) = (0, [[[start; MOST_LANES]; 2]; 2]);
        let [mut now, mut next] = bodies.each_mut();
        self.locate(start, 0, now);
        for number in (0..self.pairs.len()).step_by(MOST_LANES) {
            self.locate(start, number + MOST_LANES, next);
            let output = self.manifolds.wrapping_add(number + MOST_LANES).cast::<[D::Manifold; MOST_LANES]>();
            touching += self.answer_group(number, now, Lookahead::new(next, D::SPAN, output));
            (now, next) = (next, now);
        }
        touching
    }

    /// Finds the bodies of the group that begins at pair `number`. Places past the last pair stay as they are.
    #[inline(always)]
    fn locate(&self, start: *const D::Body, number: usize, [firsts, seconds]: &mut Bodies<D::Body>) {
        let pairs = self.pairs.get(number..).unwrap_or_default();
        for ((first, second), pair) in firsts.iter_mut().zip(seconds).zip(pairs) {
            [*first, *second] = pair.map(|index| start.wrapping_add(index as usize));
        }
    }

    /// The same, for the engine's own structs.
    #[inline(never)]
    fn run_on_copies(&self) -> u32 {
        let (mut touching, mut copies) = (0, ArrayVec::<D::Body, { 2 * MOST_LANES }>::new());
        for (group, pairs) in self.pairs.chunks(MOST_LANES).enumerate() {
            copies.clear();
            copies.extend(pairs.as_flattened().iter().map(|&index| self.array.read(index as usize)));
            // Spare lanes repeat the last pair.
            let place = |lane: usize, side: usize| ptr::from_ref(&copies[2 * lane.min(pairs.len() - 1) + side]);
            let bodies = [0, 1].map(|side| array::from_fn(|lane| place(lane, side)));
            touching += self.answer_group(group * MOST_LANES, &bodies, Lookahead::default());
        }
        touching
    }

    #[inline(never)]
    fn answer_group(&self, number: usize, bodies: &Bodies<D::Body>, ahead: Lookahead) -> u32 {
        let (length, manifolds) = (MOST_LANES.min(self.pairs.len() - number), unsafe { self.manifolds.add(number) });
        let group = Group::<D> { bodies, margin: self.margin, manifolds, ahead };
        let (touching, answered) = if length == MOST_LANES {
            dispatch(group)
        } else {
            let mut spare = [D::Manifold::default(); MOST_LANES];
            let bits = dispatch(Group { manifolds: spare.as_mut_ptr(), ..group });
            unsafe { manifolds.copy_from_nonoverlapping(spare.as_ptr(), length) };
            bits
        };
        let present = (1 << length) - 1;
        let others = set_bits(present & !answered).map(|lane| self.answer_alone(number + lane));
        (touching & present).count_ones() + others.sum::<u32>()
    }

    #[inline(never)]
    fn answer_alone(&self, number: usize) -> u32 {
        let [first, second] = self.pairs[number].map(|index| index as usize);
        let mut deepest = Manifold::new(D::Vector::ZERO);
        if let (Ok(a), Ok(b)) = (self.placed(first), self.placed(second)) {
            let origin = a.position;
            collide(&a.shape, &a.pose_from(origin), &b.shape, &b.pose_from(origin), self.margin, &mut |found| {
                if deepest.count == 0 || found.depth() > deepest.depth() {
                    deepest = *found;
                }
            });
            for point in &mut deepest.points[..deepest.count] {
                point.first += origin;
                point.second += origin;
            }
        }
        unsafe { self.manifolds.add(number).write((&deepest).into()) };
        (deepest.count > 0).into()
    }

    fn placed(&self, index: usize) -> Result<Placed<'_, D>> {
        let body = self.array.read(index);
        let fields = D::body_fields(&body);
        unsafe { Placed::new(fields.shape, fields.position, fields.orientation) }
    }
}

unsafe fn collide_pairs<D: Columns>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    pairs: *const c_int,
    pair_count: c_int,
    margin: f32,
    manifolds: *mut D::Manifold,
) -> c_int {
    answer(|| {
        let array = unsafe { Handle::array(scene, bodies, count) }?;
        // A negative index reads as one that is too great.
        let pairs = unsafe { items(pairs.cast::<[u32; 2]>(), length(pair_count)?) }?;
        let margin = size(margin)?;
        require(pairs.is_empty() || !manifolds.is_null(), Error::Null)?;
        let all_named = pairs.iter().fold(true, |all, &[a, b]| all & (a.max(b) < count.cast_unsigned()) & (a != b));
        require(all_named, Error::Index)?;
        contained(|| Ok(Batch { array, pairs, margin, manifolds }.run().cast_signed()))
    })
}

/// Finds where each of many pairs of bodies touches; balls and boxes go several pairs at a time. pairs holds two indices
/// into bodies for each pair. manifolds, which must overlap neither, gets the deepest manifold of each pair, with a
/// count of 0 when the two are further apart than margin. Returns how many pairs touch.
///
/// It reads only the bodies' shapes, positions and orientations, and changes nothing in the scene. A body with one of
/// those invalid touches nothing; klFindPairs3D leaves such bodies out, and lets klBadBodies3D list them. A pair a
/// little beyond margin may be reported too. One that names no body, or one body twice, is KL_ERROR_INDEX.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCollidePairs3D(
    scene: *mut KlScene3D,
    bodies: *const c_void,
    count: c_int,
    pairs: *const c_int,
    pairCount: c_int,
    margin: f32,
    manifolds: *mut KlManifold3D,
) -> c_int {
    unsafe { collide_pairs::<D3>(scene.cast(), bodies, count, pairs, pairCount, margin, manifolds) }
}

/// The 2D twin of klCollidePairs3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCollidePairs2D(
    scene: *mut KlScene2D,
    bodies: *const c_void,
    count: c_int,
    pairs: *const c_int,
    pairCount: c_int,
    margin: f32,
    manifolds: *mut KlManifold2D,
) -> c_int {
    unsafe { collide_pairs::<D2>(scene.cast(), bodies, count, pairs, pairCount, margin, manifolds) }
}
