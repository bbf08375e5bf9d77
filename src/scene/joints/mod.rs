//! The engine's joints: which bodies they name, what an edit wakes, and when they break.
//!
//! The list is kept in the engine's order. An edit only notes what it touches, and [`binding`] follows it up when the
//! scene is next updated.

mod binding;
mod snapshot;
mod solving;

use super::Scene;
use super::description::NO_BODY;
use crate::dynamics::joint::{AXES, Axis, Joint, Signature};
use crate::dynamics::{Dynamics, JointSolver};
use crate::error::{Error, Result};
use crate::math::Pose;
use crate::memory::Buffer;
use crate::simd::Record;
pub use snapshot::SavedJoints;
pub use solving::JointState;

/// The most joints in a scene.
pub const MAX_JOINTS: usize = 1 << 24;

/// The source of a joint that was not in the old list.
pub const NEW_JOINT: u32 = u32::MAX;

/// The slot of the world.
const WORLD: u32 = NO_BODY - 1;

/// How a joint names a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyName {
    /// It is fixed to the world.
    World,
    /// By its place in the engine's array.
    Index(u32),
    /// By its id.
    Id(u32),
}

/// A joint whose numbers have all been checked.
#[derive(Clone, Copy, PartialEq)]
pub struct JointDefinition<D: Dynamics> {
    /// All but its axes.
    pub mounting: Mounting<D>,
    /// What each coordinate may do.
    pub axes: [Axis; AXES],
}

/// Where a joint is, and how strong.
#[derive(Clone, Copy, PartialEq)]
pub struct Mounting<D: Dynamics> {
    /// The two are not the same.
    pub bodies: [BodyName; 2],
    /// In each body's own frame, whose origin may be off its centre of mass.
    pub frames: [Pose<D>; 2],
    /// Whether the two still collide.
    pub collide: bool,
    /// The force and the torque that break it. Zero never does.
    pub strength: [f32; 2],
    /// Whether it is the same joint whatever bodies it names.
    pub has_id: bool,
}

/// The little that a step reads of every joint, asleep or awake.
#[derive(Clone, Copy)]
struct Binding {
    /// [`NO_BODY`] for one that has not been found.
    slots: [u32; 2],
    signature: Signature,
    /// Why it takes no part.
    error: Option<Error>,
    broken: bool,
}

impl Binding {
    const UNBOUND: Self = Self { slots: [NO_BODY; 2], signature: Signature::NONE, error: None, broken: false };

    fn is_intact(&self) -> bool {
        self.error.is_none() && !self.broken && self.slots[0] != NO_BODY
    }
}

/// The joints.
#[derive(Default)]
pub struct JointSet<D: Dynamics> {
    mountings: Buffer<Mounting<D>>,
    bindings: Buffer<Binding>,
    pub solver: JointSolver<D>,
    /// Whether a name may now mean another body, or a pair may have to start or stop colliding.
    stale: bool,
    /// The bodies whose joints have changed.
    disturbed: Buffer<u32>,
    /// The bodies that have been edited in a way that must wake those that they are joined to.
    edited: Buffer<u32>,
    /// Working memory: ids with the joint and side that seek them, and pairs of slots.
    sought: Buffer<(u64, u32)>,
    pairs: Buffer<u64>,
}

impl<D: Dynamics> JointSet<D> {
    /// Notes that a body has come, gone or changed its index.
    #[inline]
    pub fn renumber(&mut self) {
        self.stale = true;
    }

    /// Notes a static body that has been edited, or any that has changed its role.
    #[inline]
    pub fn note_edit(&mut self, slot: u32) -> Result<()> {
        if self.bindings.is_empty() { Ok(()) } else { self.edited.push(slot) }
    }

    /// Keeps the list, and forgets the bodies, the forces and the breaks.
    pub fn reset(&mut self) {
        self.bindings
            .iter_mut()
            .for_each(|binding| *binding = Binding { signature: binding.signature, ..Binding::UNBOUND });
        self.solver.joints.iter_mut().for_each(Joint::unload);
        self.disturbed.clear();
        self.edited.clear();
        self.stale = true;
    }

    /// Has a joint's bodies woken at the next update.
    fn disturb(&mut self, slots: [u32; 2]) -> Result<()> {
        self.disturbed.extend(slots.into_iter().filter(|&slot| slot < WORLD))
    }
}

impl<D: Dynamics> Scene<D> {
    /// The number of joints, whether or not they take part.
    pub fn joint_count(&self) -> usize {
        self.joints.bindings.len()
    }

    /// Changes the list. `sources` gives each joint's old place, or is `None` if all stay where they are. `changes` are
    /// the definitions that are new or differ, with their places. An error leaves the list as it was.
    pub fn set_joints(&mut self, sources: Option<&[u32]>, changes: &[(u32, JointDefinition<D>)]) -> Result<()> {
        let joints = &mut self.joints;
        // A scene that is never stepped must not pile these up.
        if joints.disturbed.len() > 2 * self.bodies.tags.len() {
            joints.disturbed.sort_unstable();
            let mut last = NO_BODY;
            joints.disturbed.retain(|&mut slot| core::mem::replace(&mut last, slot) != slot);
        }
        joints.disturbed.reserve(2 * (joints.bindings.len() + changes.len()))?;
        if let Some(sources) = sources {
            joints.reorder(sources)?;
        }
        for &(place, JointDefinition { mounting, ref axes }) in changes {
            let (place, old) = (place as usize, core::mem::replace(&mut joints.mountings[place as usize], mounting));
            let (binding, joint) = (&mut joints.bindings[place], &mut joints.solver.joints[place]);
            let signature = joint.set_axes(axes);
            if core::mem::replace(&mut binding.signature, signature) != signature {
                joint.unload();
            }
            binding.broken &= mounting.has_id || old.bodies == mounting.bodies;
            joints.stale |= old.bodies != mounting.bodies || old.collide != mounting.collide;
            joints.disturb(joints.bindings[place].slots)?;
        }
        Ok(())
    }
}

impl<D: Dynamics> JointSet<D> {
    /// Moves each joint to its new place, and drops those that have none. Only getting memory can fail, and comes first.
    fn reorder(&mut self, sources: &[u32]) -> Result<()> {
        let (old_count, count) = (self.bindings.len(), sources.len());
        let total = old_count + sources.iter().filter(|&&source| source == NEW_JOINT).count();
        self.mountings.reserve_total(total)?;
        self.bindings.reserve_total(total)?;
        self.solver.joints.reserve_total(total)?;
        let destinations = &mut self.pairs;
        destinations.refill(total, u64::MAX)?;

        let (bodies, frames) = ([BodyName::World; 2], [Pose::IDENTITY; 2]);
        self.mountings.resize(total, Mounting { bodies, frames, collide: false, strength: [0.0; 2], has_id: false })?;
        self.bindings.resize(total, Binding::UNBOUND)?;
        self.solver.joints.resize(total, Record::zero())?;
        let mut fresh = old_count..total;
        for (place, &source) in (0..).zip(sources) {
            destinations[if source == NEW_JOINT { fresh.next().unwrap_or(0) } else { source as usize }] = place;
        }
        // Each swap puts one joint where it belongs, which leaves those that were dropped at the end.
        for place in 0..total {
            while let Some(to) = usize::try_from(destinations[place]).ok().filter(|&to| to != place && to < count) {
                destinations.swap(place, to);
                self.mountings.swap(place, to);
                self.bindings.swap(place, to);
                self.solver.joints.swap(place, to);
            }
        }
        (count..total).try_for_each(|place| self.disturb(self.bindings[place].slots))?;
        self.mountings.truncate(count);
        self.bindings.truncate(count);
        self.solver.joints.truncate(count);
        self.stale = true;
        Ok(())
    }
}
