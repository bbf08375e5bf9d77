//! What the engine is told of the contacts: which touch, and which have begun or ceased to.

use super::bodies::BodySet;
use super::broad_phase::BroadPhase;
use super::contact_graph::{ContactGraph, Pair};
use super::description::{Contact, Event, NO_BODY};
use super::filter::key;
use super::manifold_pool::NO_MANIFOLD;
use super::narrow_phase::PAIRS_GRAIN;
use crate::dynamics::{Dynamics, Proximity, RigidBody};
use crate::error::Result;
use crate::memory::Buffer;
use crate::parallel::{Lists, Team};
use crate::sort::ShellSort;

impl<D: Dynamics> ContactGraph<D> {
    /// Records whether a pair touches, with an event if that is a change.
    #[inline(always)]
    pub fn set_touching(&mut self, id: u32, touching: bool, bodies: &BodySet<D>) -> Result<()> {
        let pair = &mut self.pairs[id as usize];
        if core::mem::replace(&mut pair.touching, touching) == touching {
            return Ok(());
        }
        let ids = pair.bodies.map(|slot| bodies.tag(slot).id);
        self.events.push(Event { began: touching, sensor: pair.sensor, bodies: pair.bodies, ids })
    }

    /// Makes a contact of each pair in `hits`. The `replayed` bodies, which are sorted, have taken their step again, so
    /// the solver's impulses on them count for nothing.
    pub fn record_hits(
        &mut self,
        replayed: &[u32],
        bodies: &BodySet<D>,
        broad_phase: &mut BroadPhase<D>,
    ) -> Result<()> {
        // They come in the order of the awake list and of the trees, which must not show.
        self.hits.shell_sort_by_key(|hit| {
            let (indices, normal) = (bodies.indices(hit.bodies), hit.manifold.normal);
            (key(indices), indices[0], [0, 1, D::AXES - 1].map(|axis| (normal[axis] + 0.0).to_bits()))
        });
        for place in 0..self.hits.len() {
            self.reset_body(self.hits[place].bodies[0], broad_phase)?;
        }
        replayed.iter().try_for_each(|&slot| self.reset_body(slot, broad_phase))?;
        self.sort_contacts_of_reset_bodies()?;
        for &(_, id) in self.sorted.iter() {
            let pair = &mut self.pairs[id as usize];
            if !pair.sensor && pair.bodies.iter().any(|slot| replayed.binary_search(slot).is_ok()) {
                self.pool.release(&mut pair.manifolds);
                self.validities[id as usize].expire();
            }
        }
        for place in 0..self.hits.len() {
            let slots = self.hits[place].bodies;
            if place == 0 || key(self.hits[place - 1].bodies) != key(slots) {
                let id = match self.find_sorted(slots) {
                    Some(id) => id,
                    None => self.add_pair(slots, bodies).and_then(|id| self.contacts.push(id).map(|()| id))?,
                };
                self.pairs[id as usize].hit = true;
            }
        }
        Ok(())
    }

    /// Notes which contacts have begun or ceased to touch in the step that was just solved.
    #[inline(never)]
    pub fn update_touching(&mut self, bodies: &BodySet<D>, lists: &mut Lists, team: Team) -> Result<()> {
        let changed = lists.collect(team, team.parts(self.contacts.len(), PAIRS_GRAIN), &|part, changed| {
            let changes = |&id: &u32| {
                let pair = &self.pairs[id as usize];
                pair.hit | (self.is_touching(pair) != pair.touching)
            };
            changed.extend(part.of(&self.contacts).iter().copied().filter(changes))
        })?;
        for &id in changed.iter() {
            let touching =
                self.is_touching(&self.pairs[id as usize]) | core::mem::take(&mut self.pairs[id as usize].hit);
            self.set_touching(id, touching, bodies)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn is_touching(&self, pair: &Pair) -> bool {
        let needed = if pair.touching { Proximity::NEAR } else { Proximity::TOUCHING };
        match pair.sensor {
            true => pair.manifolds != NO_MANIFOLD,
            false => self.pool.list(pair.manifolds).any(|manifold| self.pool.proximities[manifold as usize] >= needed),
        }
    }

    /// Moves the events to `out`, with the engine's indices for their bodies.
    pub fn take_events(&mut self, out: &mut Buffer<Event>, bodies: &BodySet<D>) {
        core::mem::swap(out, &mut self.events);
        self.events.clear();
        for slot in out.iter_mut().flat_map(|event| &mut event.bodies).filter(|slot| **slot != NO_BODY) {
            *slot = bodies.index(*slot);
        }
    }

    /// Visits each manifold of those of some pairs that touch, and then the hits.
    pub fn visit_touching(
        &self,
        ids: impl Iterator<Item = u32>,
        bodies: &BodySet<D>,
        visit: &mut dyn FnMut(&Contact<D>),
    ) {
        for pair in ids.map(|id| &self.pairs[id as usize]).filter(|pair| pair.touching) {
            let [first, second] = pair.bodies.map(|slot| bodies.rigid(slot));
            let start = |body: &RigidBody<D>| body.motion.last_position;
            let is_enabled = |&place: &u32| pair.sensor || self.pool.proximities[place as usize] != Proximity::DISABLED;
            let places = self.pool.list(pair.manifolds).filter(is_enabled);
            for manifold in places.map(|place| &self.pool.manifolds[place as usize]) {
                // A speculative contact lies where the bodies meet, which is clearest from one that stays put.
                let from_second = bodies.tag(pair.bodies[0]).role.is_dynamic();
                let centre = if from_second { start(second) + manifold.patch().offset } else { start(first) };
                let (impulses, friction) = manifold.impulses();
                let (bodies, manifold) = (bodies.indices(pair.bodies), manifold.manifold(centre.into()));
                visit(&Contact { bodies, manifold, impulses, friction, sensor: pair.sensor });
            }
        }
        self.hits.iter().for_each(|hit| visit(&Contact { bodies: bodies.indices(hit.bodies), ..*hit }));
    }
}
