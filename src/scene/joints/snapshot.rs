//! What a snapshot holds of the joints: their forces and breaks, and the edits that are yet to be followed up.

use super::{Binding, WORLD};
use crate::dynamics::joint::{AxisForces, COORDINATES};
use crate::dynamics::{Dynamics, Velocity};
use crate::error::{Error, Result};
use crate::memory::Buffer;
use crate::scene::Scene;
use crate::scene::description::NO_BODY;
use crate::scene::filter::{key, unkey};
use crate::scene::snapshot::read_two;
use crate::simd::{Record, set_bits};
use crate::snapshot::{Reader, Writer, expect, flag};

/// A bit for each coordinate that bears a force.
const LOADED: u32 = (1 << COORDINATES) - 1;
const BROKEN: u32 = 1 << 8;
/// It takes no part, as a body is missing or both are the same.
const MISSING_BODY: u32 = 1 << 9;
const SAME_BODY: u32 = 1 << 10;

#[derive(Clone, Copy)]
struct SavedJoint<D: Dynamics> {
    bodies: [u32; 2],
    flags: u32,
    load: Velocity<D>,
    forces: [AxisForces; COORDINATES],
}

/// The joints, in the order of the engine's list.
#[derive(Default)]
pub struct SavedJoints<D: Dynamics> {
    joints: Buffer<SavedJoint<D>>,
    disturbed: Buffer<u32>,
    /// Whether the pairs that do not collide may no longer be those that the joints name. They are then listed.
    stale: bool,
    excluded: Buffer<[u32; 2]>,
}

impl<D: Dynamics> SavedJoints<D> {
    pub fn read(&mut self, input: &mut Reader, bodies: usize, count: usize) -> Result<()> {
        self.joints.clear();
        self.disturbed.clear();
        self.excluded.clear();
        for _ in 0..count {
            let (indices, flags) =
                (input.take::<[u32; 2]>()?, input.flags(LOADED | BROKEN | MISSING_BODY | SAME_BODY)?);
            let is_intact = flags & (BROKEN | MISSING_BODY | SAME_BODY) == 0 && indices[0] != NO_BODY;
            expect(indices.iter().all(|&index| index >= WORLD || (index as usize) < bodies))?;
            expect(!is_intact || indices[1] != NO_BODY && indices[0] != indices[1])?;
            let (load, mut forces) =
                (Velocity::new(input.finite()?, input.finite()?), [AxisForces::zero(); COORDINATES]);
            for coordinate in set_bits(flags & LOADED) {
                let [limit, spring, motor] = input.finite()?;
                forces[coordinate] = AxisForces { limit, spring, motor, rate: 0.0 };
            }
            self.joints.push(SavedJoint { bodies: indices, flags, load, forces })?;
        }
        input.each(|input| self.disturbed.push(input.below(bodies)?))?;
        self.stale = input.flags(1)? != 0;
        if self.stale { input.each(|input| self.excluded.push(read_two(input, bodies)?)) } else { Ok(()) }
    }
}

impl<D: Dynamics> Scene<D> {
    pub(in crate::scene) fn save_joints(&mut self, out: &mut Writer) -> Result<()> {
        let Self { joints, bodies, broad_phase, .. } = self;
        for (binding, joint) in joints.bindings.iter().zip(joints.solver.joints.iter()) {
            let forces = joint.forces.map(|AxisForces { limit, spring, motor, .. }| [limit, spring, motor]);
            let loaded = (0..).zip(&forces).fold(0, |bits, (k, forces)| bits | flag(*forces != [0.0; 3], 1 << k));
            let error = flag(binding.error == Some(Error::Index), MISSING_BODY)
                | flag(binding.error == Some(Error::Range), SAME_BODY);
            out.put(&binding.slots.map(|slot| if slot < WORLD { bodies.index(slot) } else { slot }));
            out.put(&(loaded | flag(binding.broken, BROKEN) | error));
            out.put(&joint.load.linear);
            out.put(&joint.load.angular);
            set_bits(loaded).for_each(|coordinate| out.put(&forces[coordinate]));
        }
        let sorted = &mut joints.pairs;
        sorted.clear();
        sorted.extend(joints.disturbed.iter().map(|&slot| bodies.index(slot).into()))?;
        sorted.sort_unstable();
        out.each(sorted.chunk_by(u64::eq), |out, same| out.put(&(same[0] as u32)));
        out.put(&u32::from(joints.stale));
        if joints.stale {
            sorted.clear();
            sorted.extend(broad_phase.excluded.iter().map(|&pair| key(bodies.indices(unkey(pair)))))?;
            sorted.sort_unstable();
            out.each(sorted.iter(), |out, &pair| out.put(&unkey(pair)));
        }
        Ok(())
    }

    /// Says whether the pairs that do not collide are still the same.
    pub(in crate::scene) fn restore_joints(&mut self, saved: &SavedJoints<D>) -> Result<bool> {
        let Self { joints, bodies, broad_phase, .. } = self;
        let slot = |index: u32| bodies.slots.get(index as usize).copied().unwrap_or(index);
        let own = joints.bindings.iter_mut().zip(joints.solver.joints.iter_mut());
        for ((binding, joint), &SavedJoint { bodies, flags, load, forces }) in own.zip(saved.joints.iter()) {
            let error = (flags & MISSING_BODY != 0)
                .then_some(Error::Index)
                .or((flags & SAME_BODY != 0).then_some(Error::Range));
            *binding = Binding { slots: bodies.map(slot), error, broken: flags & BROKEN != 0, ..*binding };
            (joint.load, joint.forces) = (load, forces);
        }
        joints.edited.clear();
        joints.disturbed.clear();
        joints.disturbed.extend(saved.disturbed.iter().copied().map(slot))?;
        joints.stale = saved.stale;
        if saved.stale {
            joints.pairs.clear();
            joints.pairs.extend(saved.excluded.iter().map(|pair| key(pair.map(slot))))?;
            joints.pairs.sort_unstable();
        } else {
            joints.list_joined_pairs()?;
        }
        core::mem::swap(&mut joints.pairs, &mut broad_phase.excluded);
        Ok(*joints.pairs == *broad_phase.excluded)
    }
}
