//! The contacts of many pairs in one call.

use libc::{c_int, c_void};

use super::array::Array;
use super::handle::Handle;
use super::queue::{Family, Queue, Queued};
use super::{KlScene2D, KlScene3D};
use crate::contact::{Manifold, collide};
use crate::error::{Error, Result, require};
use crate::ffi::boundary::Placed;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{items, length, size};
use crate::ffi::{KlManifold2D, KlManifold3D};
use crate::math::{D2, D3, Vector};

/// One call's checked arguments.
struct Batch<'a, D: Queued> {
    array: Array<'a, D>,
    pairs: &'a [[u32; 2]],
    margin: f32,
    /// Room for a manifold a pair.
    manifolds: *mut D::Manifold,
}

impl<D: Queued> Batch<'_, D> {
    /// Answers every pair, and returns how many touch. Balls and boxes wait until their family can fill the lanes.
    fn run(&self) -> u32 {
        let mut queues = Family::ALL.map(Queue::<D>::new);
        let mut touching = 0;
        for (number, pair) in self.pairs.iter().enumerate() {
            let [first, second] = pair.map(|index| index as usize);
            let copies;
            let bodies = match self.array.plain() {
                Some(start) => unsafe { [&*start.add(first), &*start.add(second)] },
                None => {
                    copies = [self.array.read(first), self.array.read(second)];
                    copies.each_ref()
                }
            };
            let Some(family) = Family::of::<D>(bodies).filter(|_| first != second) else {
                touching += self.answer_alone(number);
                continue;
            };
            let queue = &mut queues[family as usize];
            queue.push(bodies, number);
            if queue.is_full() {
                touching += self.answer_all(queue);
            }
        }
        touching + queues.iter_mut().map(|queue| self.answer_all(queue)).sum::<u32>()
    }

    #[inline(never)]
    fn answer_all(&self, queue: &mut Queue<D>) -> u32 {
        let (touching, unusual) = unsafe { queue.answer(self.margin, self.manifolds) };
        touching + unusual.map(|number| self.answer_alone(number)).sum::<u32>()
    }

    #[inline(never)]
    fn answer_alone(&self, number: usize) -> u32 {
        let [first, second] = self.pairs[number].map(|index| index as usize);
        let mut deepest = Manifold::new(D::Vector::ZERO);
        if let (Ok(a), Ok(b), true) = (self.placed(first), self.placed(second), first != second) {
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

unsafe fn collide_pairs<D: Queued>(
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
        let all_named = pairs.as_flattened().iter().fold(true, |all, &index| all & (index < count.cast_unsigned()));
        require(all_named, Error::Index)?;
        Ok(Batch { array, pairs, margin, manifolds }.run().cast_signed())
    })
}

/// Finds where each of many pairs of bodies touches; balls and boxes go several pairs at a time. pairs holds two indices
/// into bodies for each pair. manifolds, which must overlap neither, gets the deepest manifold of each pair, with a
/// count of 0 when the two are further apart than margin. Returns how many pairs touch.
///
/// It reads only the bodies' shapes, positions and orientations, and changes nothing in the scene. A body with one of
/// those invalid touches nothing, and no body touches itself. A pair a little beyond margin may be reported too.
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
