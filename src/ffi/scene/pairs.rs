//! The contacts of many pairs in one call.

use core::array;

use arrayvec::ArrayVec;
use libc::{c_int, c_void};

use super::array::Array;
use super::columns::Columns;
use super::group::Group;
use super::handle::{Handle, contained};
use super::{KlScene2D, KlScene3D};
use crate::contact::{Manifold, collide};
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Placed;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{items, length, size};
use crate::ffi::{KlManifold2D, KlManifold3D};
use crate::math::lanes::{Kernel, Lanes, MOST_LANES, dispatch};
use crate::math::{D2, D3, Lookahead, Vector, set_bits};

/// Prefetching runs this many pairs ahead, which is more time than memory takes to answer.
const AHEAD: usize = 16;

/// One call's checked arguments.
struct Batch<'a, D: Columns> {
    array: Array<'a, D>,
    pairs: &'a [[u32; 2]],
    margin: f32,
    /// Room for a manifold a pair.
    manifolds: *mut D::Manifold,
}

/// Copies of a group's bodies, for an engine's own structs or a group that is not full.
struct Copies<D: Columns> {
    bodies: ArrayVec<D::Body, { 2 * MOST_LANES }>,
    /// Spare lanes repeat the last pair.
    pairs: [[u32; 2]; MOST_LANES],
    manifolds: [D::Manifold; MOST_LANES],
}

impl<D: Columns> Copies<D> {
    #[inline(never)]
    fn fill<'a>(place: &'a mut Option<Self>, array: &Array<D>, pairs: &[[u32; 2]]) -> &'a mut Self {
        let copies = place.get_or_insert_with(|| Self {
            bodies: ArrayVec::new(),
            pairs: Default::default(),
            manifolds: Default::default(),
        });
        copies.bodies.clear();
        copies.bodies.extend(pairs.as_flattened().iter().map(|&index| array.read(index as usize)));
        copies.pairs = array::from_fn(|lane| [0, 1].map(|side| 2 * lane.min(pairs.len() - 1) as u32 + side));
        copies
    }
}

impl<D: Columns> Kernel for &Batch<'_, D> {
    /// How many pairs touch.
    type Output = u32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> u32 {
        let (mut total, mut copies) = (0, None);
        for (number, pairs) in (0..).step_by(F::LEN).zip(self.pairs.chunks(F::LEN)) {
            let manifolds = unsafe { self.manifolds.add(number) };
            let group: Group<D> = match self.array.plain() {
                Some(bodies) if pairs.len() == F::LEN => {
                    let later = self.pairs.get(number + AHEAD..number + AHEAD + F::LEN).unwrap_or_default();
                    let ahead = Lookahead::new(later, bodies, D::SPAN, manifolds.wrapping_add(AHEAD));
                    Group { bodies, pairs, manifolds, ahead }
                }
                _ => {
                    let Copies { bodies, pairs, manifolds } = Copies::fill(&mut copies, &self.array, pairs);
                    Group {
                        bodies: bodies.as_ptr(),
                        pairs,
                        manifolds: manifolds.as_mut_ptr(),
                        ahead: Lookahead::default(),
                    }
                }
            };
            let (written, present) = (group.manifolds, (1 << pairs.len()) - 1);
            let (touching, answered) = unsafe { group.answer::<F>(self.margin) };
            if written != manifolds {
                unsafe { manifolds.copy_from_nonoverlapping(written, pairs.len()) };
            }
            total += (touching & present).count_ones();
            for lane in set_bits(present & !answered) {
                total += self.answer_alone(number + lane);
            }
        }
        total
    }
}

impl<D: Columns> Batch<'_, D> {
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

/// Whether each pair has two different indices below `count`. Each fault sets the top bit, in a form that SSE2 can test
/// for several pairs at once.
fn all_named(pairs: &[[u32; 2]], count: u32) -> bool {
    let outside = |index: u32| index | count.wrapping_sub(1).wrapping_sub(index);
    pairs.iter().fold(0, |faults, &[a, b]| faults | outside(a) | outside(b) | (a ^ b).wrapping_sub(1)) >> 31 == 0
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
        let pairs = unsafe { items(pairs.cast::<[u32; 2]>(), length(pair_count)?) }?;
        let margin = size(margin)?;
        require(pairs.is_empty() || !manifolds.is_null(), Error::Null)?;
        require(all_named(pairs, count.cast_unsigned()), Error::Index)?;
        contained(|| Ok(dispatch(&Batch { array, pairs, margin, manifolds }).cast_signed()))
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
