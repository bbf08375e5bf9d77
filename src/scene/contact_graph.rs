//! The pairs of bodies that are near each other, and their manifolds.
//!
//! A pair whose fat AABBs overlap is a *candidate*, and one that has manifolds is a *contact*. The order of the
//! contacts is that of solving. New ones join it by their bodies' indices, so it does not depend on when the broad phase
//! found them. When its bodies sleep, a candidate is dropped and a contact goes to their island.

use super::bodies::{BodySet, Role, ShapeClass};
use super::broad_phase::BroadPhase;
use super::description::{Contact, Event, NO_BODY};
use super::filter::{PairSearch, key, max_pairs};
use super::manifold_pool::{ManifoldPool, NO_MANIFOLD};
use super::narrow_phase::Validity;
use super::pair_lists::PairLists;
use crate::collision::PairCache;
use crate::dynamics::Dynamics;
use crate::error::{Error, Result, require};
use crate::memory::{Buffer, Slab};
use crate::parallel::{PerPart, Team};

/// The end of a list of pairs, and the pair of a candidate that has never been near.
pub const NO_PAIR: u32 = u32::MAX;

/// The cache of a pair that has none.
pub const NO_CACHE: u32 = u32::MAX;

/// Which code finds a pair's manifolds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    BallBall,
    BallBox,
    BoxBox,
    /// A capsule with a capsule or a ball.
    Capsules,
    /// In 2D, any other two shapes of few vertices.
    Polygons,
    General,
}

impl Method {
    /// Those that have a kernel, in order.
    pub const BATCHED: [Self; 5] = [Self::BallBall, Self::BallBox, Self::BoxBox, Self::Capsules, Self::Polygons];
}

/// Two bodies that have been near enough for the narrow phase.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// A ball comes before a box. Otherwise the lower index did, when the pair was made.
    pub bodies: [u32; 2],
    /// The first of its manifolds in the pool.
    pub manifolds: u32,
    /// The next pair of its sleeping island.
    pub next: u32,
    /// Its place among the caches, if it has one.
    pub cache: u32,
    pub method: Method,
    pub sensor: bool,
    /// Whether one body is immovable.
    pub grounded: bool,
    /// Whether the engine was last told that they touch.
    pub touching: bool,
    /// Whether they met on a fast body's path in this step.
    pub hit: bool,
}

impl Pair {
    pub fn new<D: Dynamics>([a, b]: [u32; 2], bodies: &BodySet<D>) -> Self {
        Self::in_order(if bodies.index(a) < bodies.index(b) { [a, b] } else { [b, a] }, bodies)
    }

    /// One whose bodies are in this order, unless that puts a box before a ball.
    #[inline]
    pub fn in_order<D: Dynamics>([a, b]: [u32; 2], bodies: &BodySet<D>) -> Self {
        let (first, second) = (bodies.tag(a), bodies.tag(b));
        let (sensor, grounded) = (first.sensor | second.sensor, !(first.role.is_dynamic() & second.role.is_dynamic()));
        let (method, bodies) = match (first.class, second.class) {
            _ if sensor => (Method::General, [a, b]),
            (ShapeClass::Ball, ShapeClass::Ball) => (Method::BallBall, [a, b]),
            (ShapeClass::Ball, ShapeClass::Box) => (Method::BallBox, [a, b]),
            (ShapeClass::Box, ShapeClass::Ball) => (Method::BallBox, [b, a]),
            (ShapeClass::Box, ShapeClass::Box) => (Method::BoxBox, [a, b]),
            (ShapeClass::Ball | ShapeClass::Capsule, ShapeClass::Ball | ShapeClass::Capsule) => {
                (Method::Capsules, [a, b])
            }
            _ if first.has_polygon & second.has_polygon => (Method::Polygons, [a, b]),
            _ => (Method::General, [a, b]),
        };
        Self {
            bodies,
            manifolds: NO_MANIFOLD,
            next: NO_PAIR,
            cache: NO_CACHE,
            method,
            sensor,
            grounded,
            touching: false,
            hit: false,
        }
    }
}

/// Two bodies whose fat AABBs overlap, and that have no manifold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    pub bodies: [u32; 2],
    pub pair: u32,
}

/// Every pair.
#[derive(Default)]
pub struct ContactGraph<D: Dynamics> {
    pub pairs: Slab<Pair>,
    /// For each pair, how long its last result holds.
    pub validities: Buffer<Validity<D>>,
    /// Where the last convex test ended, for the pairs that have had one.
    pub caches: Slab<PairCache<D>>,
    pub pool: ManifoldPool<D>,
    pub candidates: Buffer<Candidate>,
    pub contacts: Buffer<u32>,
    /// The pairs that are about to join the contacts.
    pub joining: Buffer<u32>,
    /// The events that the next step will report, with slots for their bodies.
    pub events: Buffer<Event>,
    /// What fast bodies met on their paths in the last step, likewise.
    pub hits: Buffer<Contact<D>>,
    /// The bodies whose pairs are all to be found again, and a flag for each slot.
    pub reset: Buffer<u32>,
    is_reset: Buffer<bool>,
    /// By slot, whether a body's fat AABB may have changed between the last two searches, and the slots for which it is so.
    pub enlarged: Buffer<bool>,
    enlarged_slots: Buffer<u32>,
    searches: PerPart<PairSearch>,
    /// Whether the pairs have come from a snapshot since the last search, which may then find them again.
    pub restored: bool,
    pub known: PairLists,
    /// Pairs by their keys.
    pub sorted: Buffer<(u64, u32)>,
}

impl<D: Dynamics> ContactGraph<D> {
    /// Makes room for so many slots.
    pub fn grow(&mut self, slots: usize) -> Result<()> {
        self.enlarged.resize(slots, false)?;
        self.enlarged_slots.reserve_total(slots)?;
        self.is_reset.resize(slots, false)
    }

    /// Has a body's candidates dropped and found again, and its contacts checked.
    pub fn reset_body(&mut self, slot: u32, broad_phase: &mut BroadPhase<D>) -> Result<()> {
        broad_phase.forget_pairs(slot);
        if core::mem::replace(&mut self.is_reset[slot as usize], true) { Ok(()) } else { self.reset.push(slot) }
    }

    /// Whether either body has been reset since the last search.
    #[inline(always)]
    pub fn has_reset_body(&self, [a, b]: [u32; 2]) -> bool {
        self.is_reset[a as usize] | self.is_reset[b as usize]
    }

    /// Makes a pair, which is in no list yet.
    pub fn add_pair(&mut self, slots: [u32; 2], bodies: &BodySet<D>) -> Result<u32> {
        let id = self.pairs.insert(Pair::new(slots, bodies))?;
        self.validities.resize(self.pairs.len(), Validity::expired())?;
        self.validities[id as usize].expire();
        Ok(id)
    }

    /// Frees a pair that has left its list and has no manifolds.
    #[inline(always)]
    pub fn free_pair(&mut self, id: u32) -> Result<()> {
        if id == NO_PAIR {
            return Ok(());
        }
        match self.pairs[id as usize].cache {
            NO_CACHE => {}
            cache => self.caches.remove(cache)?,
        }
        self.pairs.remove(id)
    }

    /// Ends a contact that has left its list. It is a candidate again if it may be wanted.
    pub fn end_contact(&mut self, id: u32, bodies: &BodySet<D>, keep: bool) -> Result<()> {
        self.pool.release(&mut self.pairs[id as usize].manifolds);
        self.set_touching(id, false, bodies)?;
        let slots = self.pairs[id as usize].bodies;
        let [a, b] = slots.map(|slot| &bodies.proxies[slot as usize].fat_aabb);
        if keep && a.overlaps(b) && slots.iter().any(|&slot| bodies.tag(slot).role.moves()) {
            self.candidates.push(Candidate { bodies: slots, pair: id })
        } else {
            self.free_pair(id)
        }
    }

    /// Keeps the contacts that `keep` accepts, in order.
    #[inline(always)]
    pub fn retain_contacts(&mut self, mut keep: impl FnMut(&mut Self, u32) -> Result<bool>) -> Result<()> {
        let mut kept = 0;
        for place in 0..self.contacts.len() {
            let id = self.contacts[place];
            self.contacts[kept] = id;
            kept += usize::from(keep(self, id)?);
        }
        self.contacts.truncate(kept);
        Ok(())
    }

    /// Keeps the candidates whose bodies `keep` accepts.
    #[inline(always)]
    pub fn retain_candidates(&mut self, keep: impl Fn(&Self, [u32; 2]) -> bool) -> Result<()> {
        let mut place = 0;
        while let Some(&candidate) = self.candidates.get(place) {
            if keep(self, candidate.bodies) {
                place += 1;
            } else {
                self.candidates.swap_remove(place);
                self.free_pair(candidate.pair)?;
            }
        }
        Ok(())
    }

    /// Appends the pairs that are joining to the contacts.
    pub fn admit_joining(&mut self, bodies: &BodySet<D>) -> Result<()> {
        self.sorted.clear();
        self.sorted.extend(self.joining.iter().map(|&id| (key(bodies.indices(self.pairs[id as usize].bodies)), id)))?;
        self.sorted.sort_unstable();
        self.joining.clear();
        self.contacts.extend(self.sorted.iter().map(|&(_, id)| id))
    }

    /// Brings the pairs of the bodies that have been reset into line with what those now are.
    pub fn revise(&mut self, bodies: &mut BodySet<D>, broad_phase: &BroadPhase<D>) -> Result<()> {
        if self.reset.is_empty() {
            return Ok(());
        }
        self.admit_joining(bodies)?;
        self.retain_candidates(|graph, slots| !graph.has_reset_body(slots))?;
        self.retain_contacts(|graph, id| {
            if graph.has_reset_body(graph.pairs[id as usize].bodies) {
                graph.revise_contact(id, bodies, broad_phase)
            } else {
                Ok(true)
            }
        })?;
        self.reset.iter().for_each(|&slot| bodies.tags[slot as usize].renewed = false);

        if !bodies.removed.is_empty() {
            let is_gone = |slot: u32| slot == NO_BODY || bodies.index(slot) == NO_BODY;
            self.events
                .iter_mut()
                .flat_map(|event| &mut event.bodies)
                .filter(|slot| is_gone(**slot))
                .for_each(|slot| *slot = NO_BODY);
            self.hits.retain(|hit| !hit.bodies.into_iter().any(is_gone));
        }
        bodies.free_removed()
    }

    /// Says whether the contact goes on.
    fn revise_contact(&mut self, id: u32, bodies: &BodySet<D>, broad_phase: &BroadPhase<D>) -> Result<bool> {
        let pair = &mut self.pairs[id as usize];
        let fresh = Pair::new(pair.bodies, bodies);
        let tags = pair.bodies.map(|slot| bodies.tag(slot));
        if tags.iter().any(|tag| tag.role == Role::Absent)
            || !broad_phase.admits(pair.bodies)
            || fresh.sensor != pair.sensor
        {
            return self.end_contact(id, bodies, false).map(|()| false);
        }
        pair.grounded = fresh.grounded;
        if tags.iter().any(|tag| tag.renewed) {
            self.pool.release(&mut pair.manifolds);
            *pair = Pair { touching: pair.touching, cache: pair.cache, ..fresh };
            self.validities[id as usize].expire();
        }
        Ok(true)
    }

    /// Adds a candidate for each pair that the broad phase has newly found.
    #[inline(never)]
    pub fn find_candidates(&mut self, broad_phase: &mut BroadPhase<D>, body_count: usize, team: Team) -> Result<()> {
        self.pool.open(max_pairs(body_count))?;
        // The broad phase finds all the pairs of a body that was reset, its contacts too.
        self.sort_contacts_of_reset_bodies()?;
        self.note_enlarged(broad_phase.moved())?;
        let found = broad_phase.find_new_pairs(&mut self.searches, team)?;
        if core::mem::take(&mut self.restored) {
            let contacts = self.contacts.iter().map(|&id| self.pairs[id as usize].bodies);
            let known = contacts.chain(self.candidates.iter().map(|candidate| candidate.bodies));
            self.known.subtract(found, known, self.is_reset.len())?;
            found.retain(|&mut pair| broad_phase.admits(pair));
        }
        for place in 0..found.len() {
            let bodies = self.searches.first().pairs[place];
            if !(self.has_reset_body(bodies) && self.find_sorted(bodies).is_some()) {
                self.candidates.push(Candidate { bodies, pair: NO_PAIR })?;
            }
        }
        while let Some(slot) = self.reset.pop() {
            self.is_reset[slot as usize] = false;
        }
        require(self.candidates.len() + self.contacts.len() <= max_pairs(body_count), Error::Limit)
    }

    /// After a load, any body's may have.
    fn note_enlarged(&mut self, moved: &[u32]) -> Result<()> {
        self.enlarged_slots.iter().for_each(|&slot| self.enlarged[slot as usize] = false);
        self.enlarged_slots.clear();
        match self.restored {
            true => self.enlarged_slots.extend(0..self.enlarged.len() as u32),
            false => self.enlarged_slots.extend_from_slice(moved),
        }?;
        self.enlarged_slots.iter().for_each(|&slot| self.enlarged[slot as usize] = true);
        Ok(())
    }

    /// Fills `sorted` with the contacts that have a body that was reset.
    pub fn sort_contacts_of_reset_bodies(&mut self) -> Result<()> {
        self.sorted.clear();
        for place in 0..if self.reset.is_empty() { 0 } else { self.contacts.len() } {
            let id = self.contacts[place];
            let slots = self.pairs[id as usize].bodies;
            if self.has_reset_body(slots) {
                self.sorted.push((key(slots), id))?;
            }
        }
        self.sorted.sort_unstable();
        Ok(())
    }

    /// The pair of two bodies, if it is among those.
    pub fn find_sorted(&self, slots: [u32; 2]) -> Option<u32> {
        self.sorted.binary_search_by_key(&key(slots), |&(key, _)| key).ok().map(|place| self.sorted[place].1)
    }

    /// Forgets every pair and what was to be done about them, and keeps the bodies.
    pub fn forget_pairs(&mut self, bodies: &mut BodySet<D>) -> Result<()> {
        self.reset.iter().for_each(|&slot| bodies.tags[slot as usize].renewed = false);
        self.clear();
        self.grow(bodies.tags.len())?;
        bodies.free_removed()
    }

    /// Forgets every pair, and keeps the memory.
    pub fn clear(&mut self) {
        self.restored = false;
        [&mut self.contacts, &mut self.joining, &mut self.reset, &mut self.enlarged_slots]
            .into_iter()
            .for_each(Buffer::clear);
        self.pairs.clear();
        self.validities.clear();
        self.caches.clear();
        self.pool.clear();
        self.candidates.clear();
        self.events.clear();
        self.hits.clear();
        self.is_reset.clear();
        self.enlarged.clear();
    }
}
