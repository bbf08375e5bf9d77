//! Writing the core's results back.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::{BodyCache, CachedBody};
use crate::error::{Error, Result};
use crate::parallel::Team;
use crate::scene::Scene;
use crate::simd::Shared;
use crate::sync::abi::{Abi, KL_ENGINE_MOVES};
use crate::sync::array::Array;
use crate::sync::member::{BodyStruct, Member};

impl<D: Abi> BodyCache<D> {
    /// Writes the core's results to the copies and to the engine's array, and notes the bodies whose result is invalid.
    ///
    /// # Safety
    ///
    /// The array must be writable, and be the one that this call has loaded.
    pub unsafe fn store(&mut self, array: &Array<D>, scene: &mut Scene<D>, with_poses: bool, team: Team) -> Result<()> {
        // Two loops, so that a body that needs no conversion costs nothing for those that do.
        // SAFETY: The caller vouches for the array.
        unsafe {
            match array.packed_size() {
                0 => self.store_all::<false>(array, scene, with_poses, team),
                _ => self.store_all::<true>(array, scene, with_poses, team),
            }
        }
    }

    /// Whether the layout converts must be as it is said to be.
    #[inline(always)]
    unsafe fn store_all<const CONVERTS: bool>(
        &mut self,
        array: &Array<D>,
        scene: &mut Scene<D>,
        with_poses: bool,
        team: Team,
    ) -> Result<()> {
        let (bodies, converted, faults) = (Shared::new(&mut self.bodies), self.converted.share(), AtomicUsize::new(0));
        let (shapes, call, compared_all) = (&self.shapes[..], self.call, self.compared_all);
        let outcome = scene.for_each_outcome(
            team,
            #[inline(always)]
            |slot, index, outcome| {
                // SAFETY: No slot comes twice.
                let (mut bodies, mut converted) = unsafe { (bodies.alias(), converted.alias()) };
                let known: &mut CachedBody<D> = &mut bodies[slot as usize];
                // One that has just been woken may have been changed without a word. It is awake, so the next call sees.
                let verified = compared_all
                    || shapes[slot as usize].compared == call
                    || known.is_current_given(array, index, converted.packed(slot));
                let Some(outcome) = outcome.filter(|_| verified) else {
                    faults.fetch_add(usize::from(verified && known.fault.is_none()), Relaxed);
                    (known.fault, known.stale) = (verified.then_some(Error::NotFinite).or(known.fault), true);
                    return;
                };
                let with_pose = with_poses && known.body.get::<u32>(Member::Flags) & KL_ENGINE_MOVES == 0;
                if !CONVERTS {
                    // SAFETY: The caller vouches for the array and its layout, and no index comes twice.
                    unsafe { array.write(index, &mut known.body, &outcome.state, with_pose) }
                } else if let Some(foreign) = array.foreign(index) {
                    let (conversion, packed) = converted.get_mut(slot);
                    // SAFETY: Likewise.
                    unsafe { conversion.write(&foreign, outcome, with_pose, packed) }
                }
            },
        );
        self.faults += faults.into_inner();
        outcome
    }
}
