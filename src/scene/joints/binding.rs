//! Finds the bodies that the joints name, and passes on what has changed to the islands and the pairs.

use super::{Binding, BodyName, JointSet, WORLD};
use crate::dynamics::Dynamics;
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::scene::bodies::{BodySet, Role};
use crate::scene::description::NO_BODY;
use crate::scene::filter::{key, unkey};
use crate::scene::islands::Timers;

impl<D: Dynamics> Scene<D> {
    /// Follows up the edits to the joints and to their bodies.
    pub(in crate::scene) fn update_joints(&mut self) -> Result<()> {
        let stale = core::mem::take(&mut self.joints.stale);
        if stale {
            self.joints.find_bodies(&self.bodies)?;
        }
        if stale || !self.joints.edited.is_empty() {
            self.joints.check_bodies(&self.bodies)?;
        }
        while let Some(slot) = self.joints.disturbed.pop() {
            self.wake(slot, Timers::Restart)?;
            self.bodies.rigids[slot as usize].motion.sleep_time = 0.0;
        }
        if stale { self.exclude_joined_pairs() } else { Ok(()) }
    }

    /// Tells the broad phase which pairs do not collide, and has the pairs of those that have changed found again.
    fn exclude_joined_pairs(&mut self) -> Result<()> {
        self.joints.list_joined_pairs()?;
        let Self { joints: JointSet { pairs, .. }, broad_phase, bodies, graph, .. } = self;
        core::mem::swap(pairs, &mut broad_phase.excluded);
        let (mut old, mut new) = (0, 0);
        loop {
            let [before, now] = [pairs.get(old), broad_phase.excluded.get(new)].map(|pair| *pair.unwrap_or(&u64::MAX));
            let pair = before.min(now);
            if pair == u64::MAX {
                return Ok(());
            }
            (old, new) = (old + usize::from(before == pair), new + usize::from(now == pair));
            for slot in unkey(pair) {
                if before != now && bodies.tag(slot).role.moves() {
                    graph.reset_body(slot, broad_phase)?;
                }
            }
        }
    }
}

impl<D: Dynamics> JointSet<D> {
    /// Fills `pairs` with the keys of those that the joints keep from colliding, sorted.
    pub(super) fn list_joined_pairs(&mut self) -> Result<()> {
        self.pairs.clear();
        for (binding, mounting) in self.bindings.iter().zip(self.mountings.iter()) {
            let [first, second] = binding.slots;
            if !binding.broken && !mounting.collide && first != second && first.max(second) < WORLD {
                self.pairs.push(key(binding.slots))?;
            }
        }
        self.pairs.sort_unstable();
        Ok(())
    }

    fn find_bodies(&mut self, bodies: &BodySet<D>) -> Result<()> {
        self.sought.clear();
        for place in 0..self.bindings.len() {
            for side in 0..2 {
                let known = self.bindings[place].slots[side];
                let slot = match self.mountings[place].bodies[side] {
                    BodyName::World => WORLD,
                    BodyName::Index(index) => bodies.slots.get(index as usize).copied().unwrap_or(NO_BODY),
                    BodyName::Id(id)
                        if known < WORLD && bodies.index(known) != NO_BODY && bodies.tag(known).id == id =>
                    {
                        known
                    }
                    BodyName::Id(id) => self.sought.push((id.into(), (2 * place + side) as u32)).map(|()| NO_BODY)?,
                };
                self.bind(place, side, slot)?;
            }
        }
        self.sought.sort_unstable();
        for &slot in bodies.slots.iter().take(if self.sought.is_empty() { 0 } else { usize::MAX }) {
            let id = u64::from(bodies.tag(slot).id);
            let mut next = self.sought.partition_point(|&(sought, _)| sought < id);
            while let Some(&(_, seeker)) = self.sought.get(next).filter(|&&(sought, _)| sought == id) {
                self.bind(seeker as usize / 2, seeker as usize % 2, slot)?;
                next += 1;
            }
        }
        Ok(())
    }

    fn bind(&mut self, place: usize, side: usize, slot: u32) -> Result<()> {
        let old = self.bindings[place].slots;
        if old[side] == slot {
            return Ok(());
        }
        self.bindings[place].slots[side] = slot;
        self.solver.joints[place].unload();
        self.disturb(old)?;
        self.disturb([slot, WORLD])
    }

    /// Finds the joints that can take no part, and disturbs those that have a body that was edited.
    fn check_bodies(&mut self, bodies: &BodySet<D>) -> Result<()> {
        self.edited.sort_unstable();
        for place in 0..self.bindings.len() {
            let Binding { slots, broken, .. } = self.bindings[place];
            let is_gone = |slot: u32| slot == NO_BODY || slot != WORLD && bodies.tag(slot).role == Role::Absent;
            let error = if slots.into_iter().any(is_gone) {
                Some(Error::Index)
            } else {
                (slots[0] == slots[1]).then_some(Error::Range)
            };
            if core::mem::replace(&mut self.bindings[place].error, error) != error {
                self.solver.joints[place].unload();
            }
            if !broken && slots.iter().any(|slot| self.edited.binary_search(slot).is_ok()) {
                self.disturb(slots)?;
            }
        }
        self.edited.clear();
        Ok(())
    }
}
