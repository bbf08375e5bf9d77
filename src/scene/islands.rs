//! Islands: bodies that are joined by contacts or joints fall asleep together, and wake together.
//!
//! Islands of awake bodies are found by union-find, only a few times a second and only if some body could sleep. That
//! costs less than keeping them up to date. A sleeping island is kept, as lists of its bodies and its contacts.

use core::iter::successors;

use super::Scene;
use super::bodies::{BodySet, Role};
use super::contact_graph::NO_PAIR;
use super::description::NO_BODY;
use crate::dynamics::{DisjointSets, Dynamics, SolverIndex};
use crate::error::Result;
use crate::math::Aabb;
use crate::memory::Buffer;
use crate::simd::Record;

/// A body's sleep timer runs while no point of it is faster than this, in metres a second.
pub const SLEEP_SPEED: f32 = 0.05;
/// It also runs while the body vibrates within this distance, in metres, as one does that rocks in a sharp crease.
pub const SLEEP_VIBRATION: f32 = 0.005;
/// An island sleeps when all its timers have run for this long, in seconds: longer than a swing dwells at its end.
pub const SLEEP_TIME: f32 = 0.5;
/// Islands are looked for this often, in seconds.
const SEARCH_INTERVAL: f32 = 0.125;

/// A sleeping body's place in its island, which is named by the slot of its first body.
#[derive(Clone, Copy)]
struct Member {
    island: u32,
    next: u32,
    /// In the first body, the island's first contact.
    contacts: u32,
    /// In the first body, the island's place among those that sleep, as of [`Islands::number`].
    number: u32,
}

impl Member {
    const NONE: Self = Self { island: NO_BODY, next: NO_BODY, contacts: NO_PAIR, number: 0 };
}

/// What becomes of the sleep timers of an island that wakes.
#[derive(Clone, Copy, PartialEq)]
pub enum Timers {
    Restart,
    /// It sleeps again at once, unless it turns out to move.
    Keep,
}

/// The sleeping islands, and what finding them needs.
#[derive(Default)]
pub struct Islands {
    /// By slot.
    members: Buffer<Member>,
    /// The islands in the order in which they fell asleep, each after a key to sort it by. Some have woken since.
    sleeping: Buffer<(u64, u32)>,
    /// The time since the last search.
    pub waited: f32,
    /// Every island is to wake.
    pub wake_all: bool,
    /// The islands near a static body that has been edited.
    disturbed: Buffer<u32>,
    /// Some contact may have no awake body.
    pub has_idle_contacts: bool,
    /// Of the places in the awake list.
    sets: DisjointSets,
    stays_awake: Buffer<bool>,
}

impl Islands {
    /// Makes room for so many slots.
    pub fn grow(&mut self, slots: usize) -> Result<()> {
        self.members.resize(slots, Member::NONE)
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.sleeping.clear();
        self.disturbed.clear();
        (self.waited, self.wake_all, self.has_idle_contacts) = (0.0, false, false);
    }

    /// The first body of each island that sleeps.
    pub fn sleeping<D: Dynamics>(&self, bodies: &BodySet<D>) -> impl Iterator<Item = u32> {
        self.sleeping.iter().map(|&(_, island)| island).filter(|&island| is_asleep(island, bodies))
    }

    /// Forgets the islands that have woken, and numbers the rest.
    pub fn number<D: Dynamics>(&mut self, bodies: &BodySet<D>) {
        self.sleeping.retain(|&mut (_, island)| is_asleep(island, bodies));
        (0..)
            .zip(self.sleeping.iter())
            .for_each(|(number, &(_, island))| self.members[island as usize].number = number);
    }

    /// The number of a sleeping body's island.
    pub fn number_of(&self, slot: u32) -> u32 {
        self.members[self.members[slot as usize].island as usize].number
    }

    /// Makes so many islands of no bodies, in place of those that there are.
    pub fn start_restoring(&mut self, count: usize) -> Result<()> {
        self.disturbed.clear();
        self.sleeping.refill(count, (0, NO_BODY))
    }

    /// Adds a body to one of those.
    pub fn restore_member(&mut self, slot: u32, number: u32) {
        let (_, island) = &mut self.sleeping[number as usize];
        *island = if *island == NO_BODY { slot } else { *island };
        let island = *island;
        self.add_member(slot, island);
    }

    /// The first body of an island must come before the rest.
    fn add_member(&mut self, slot: u32, island: u32) {
        let next =
            if slot == island { NO_BODY } else { core::mem::replace(&mut self.members[island as usize].next, slot) };
        self.members[slot as usize] = Member { island, next, ..Member::NONE };
    }
}

fn is_asleep<D: Dynamics>(slot: u32, bodies: &BodySet<D>) -> bool {
    bodies.tags.get(slot as usize).is_some_and(|tag| tag.role == Role::Asleep)
}

impl<D: Dynamics> Scene<D> {
    /// The contacts of the islands that sleep.
    pub(super) fn sleeping_contacts(&self) -> impl Iterator<Item = u32> {
        self.islands.sleeping(&self.bodies).flat_map(move |island| {
            let pair = |id: u32| (id != NO_PAIR).then_some(id);
            successors(pair(self.islands.members[island as usize].contacts), move |&id| {
                pair(self.graph.pairs[id as usize].next)
            })
        })
    }

    /// Wakes the body's island, if it is asleep.
    pub(super) fn wake(&mut self, slot: u32, timers: Timers) -> Result<()> {
        if self.bodies.tag(slot).role != Role::Asleep {
            return Ok(());
        }
        let mut slot = self.islands.members[slot as usize].island;
        let mut contact = self.islands.members[slot as usize].contacts;
        while contact != NO_PAIR {
            self.graph.joining.push(contact)?;
            contact = self.graph.pairs[contact as usize].next;
        }
        while slot != NO_BODY {
            self.bodies.set_role(slot, Role::Awake)?;
            self.broad_phase.set_role(slot, Role::Awake)?;
            self.graph.reset_body(slot, &mut self.broad_phase)?;
            self.edited.push(slot)?;
            if timers == Timers::Restart {
                self.bodies.rigids[slot as usize].motion.sleep_time = 0.0;
            }
            slot = self.islands.members[slot as usize].next;
        }
        if timers == Timers::Keep {
            self.islands.waited = SEARCH_INTERVAL * self.settings.units.second;
        }
        Ok(())
    }

    /// Notes the islands that may have a contact with a static body that had this AABB, and has been edited.
    pub(super) fn disturb(&mut self, aabb: &Aabb<D>) -> Result<()> {
        let Islands { members, disturbed, .. } = &mut self.islands;
        self.broad_phase.sleeping_bodies().query(aabb, |slot| {
            let island = members[slot as usize].island;
            if disturbed.last() == Some(&island) { Ok(()) } else { disturbed.push(island) }
        })
    }

    /// Wakes the islands that rest on an edited body, or all of them if that was asked for.
    pub(super) fn wake_disturbed(&mut self) -> Result<()> {
        if core::mem::take(&mut self.islands.wake_all) && self.bodies.any(Role::Asleep) {
            (0..self.bodies.tags.len() as u32).try_for_each(|slot| self.wake(slot, Timers::Restart))?;
        }
        self.islands.disturbed.sort_unstable();
        let mut last = NO_BODY;
        while let Some(island) = self.islands.disturbed.pop() {
            if core::mem::replace(&mut last, island) != island && self.bodies.tag(island).role == Role::Asleep {
                self.review_contacts(island)?;
            }
        }
        Ok(())
    }

    /// Wakes an island if one of its contacts has a body that was reset. A sensor's contact is only taken out of it.
    fn review_contacts(&mut self, island: u32) -> Result<()> {
        let (graph, head) = (&mut self.graph, &mut self.islands.members[island as usize].contacts);
        let (mut id, mut wakes) = (core::mem::replace(head, NO_PAIR), false);
        while id != NO_PAIR {
            let pair = graph.pairs[id as usize];
            let has_edited_static = pair
                .bodies
                .into_iter()
                .any(|slot| self.bodies.tag(slot).role != Role::Asleep && graph.has_reset_body([slot; 2]));
            if has_edited_static {
                graph.joining.push(id)?;
                wakes |= !pair.sensor;
            } else {
                graph.pairs[id as usize].next = core::mem::replace(head, id);
            }
            id = pair.next;
        }
        if wakes { self.wake(island, Timers::Restart) } else { Ok(()) }
    }

    /// Puts to sleep the islands that have been still for long enough, after a step of `dt`.
    pub(super) fn sleep(&mut self, dt: f32) -> Result<()> {
        self.islands.waited += dt;
        if self.settings.sleep && self.islands.waited >= SEARCH_INTERVAL * self.settings.units.second {
            self.islands.waited = 0.0;
            if self.find_islands()? {
                self.put_islands_to_sleep()?;
            }
        }
        if core::mem::take(&mut self.islands.has_idle_contacts) { self.retire_idle_pairs() } else { Ok(()) }
    }

    /// Joins the bodies that the last step solved into islands, unless none could sleep.
    fn find_islands(&mut self) -> Result<bool> {
        let sleep_time = SLEEP_TIME * self.settings.units.second;
        let Self { islands, bodies, solver, joints, .. } = self;
        islands.stays_awake.clear();
        islands.stays_awake.extend(bodies.awake.iter().enumerate().map(|(place, &slot)| {
            let motion = &bodies.rigid(slot).motion;
            // With nothing to stop it, the slowest drift goes on.
            let is_held = solver.has_contact(place) || joints.solver.holds(place);
            let drifts = !is_held && motion.velocity.numbers().iter().any(|&speed| speed != 0.0);
            motion.sleep_time < sleep_time || drifts || bodies.tag(slot).role != Role::Awake
        }))?;
        if !islands.stays_awake.contains(&false) {
            return Ok(false);
        }
        islands.sets.reset(bodies.awake.len())?;
        let mut join = |indices: [SolverIndex; 2]| {
            if let [Some(a), Some(b)] = indices.map(SolverIndex::place) {
                let [root, other] = islands.sets.join(a, b);
                islands.stays_awake[root] |= islands.stays_awake[other];
            }
        };
        // A contact that was left out may be wanted in the next step, and must then find both its bodies awake.
        for edge in self.narrow_phase.edge_list().edges.iter().chain(self.rules.disabled.iter()) {
            join(edge.bodies.map(|slot| bodies.solver_indices[slot as usize]));
        }
        joints.solver.edges.iter().for_each(|edge| join(edge.indices));
        Ok(true)
    }

    fn put_islands_to_sleep(&mut self) -> Result<()> {
        self.islands.number(&self.bodies);
        let earlier = self.islands.sleeping.len();
        // `moved` is the awake list as it was. A root comes before the rest of its tree.
        for (place, &slot) in self.moved.iter().enumerate() {
            let root = self.islands.sets.root(place);
            if !self.islands.stays_awake[root] {
                let (islands, island) = (&mut self.islands, self.moved[root]);
                islands.add_member(slot, island);
                if root == place {
                    islands.members[slot as usize].number = islands.sleeping.len() as u32;
                    islands.sleeping.push((u64::MAX, slot))?;
                }
                let (least_index, _) = &mut islands.sleeping[islands.members[island as usize].number as usize];
                *least_index = (*least_index).min(self.bodies.index(slot).into());
                let body = &mut self.bodies.rigids[slot as usize];
                (body.motion.velocity, body.transform.travel, body.transform.swing) =
                    (Record::zero(), Record::zero(), 0.0);
                self.bodies.set_role(slot, Role::Asleep)?;
                self.broad_phase.set_role(slot, Role::Asleep)?;
                self.islands.has_idle_contacts = true;
            }
        }
        self.islands.sleeping[earlier..].sort_unstable();
        Ok(())
    }

    /// Drops the candidates that have no awake body, and gives such contacts to their islands.
    pub(super) fn retire_idle_pairs(&mut self) -> Result<()> {
        let Self { graph, bodies, islands: Islands { members, .. }, .. } = self;
        let is_idle = |slots: [u32; 2]| slots.iter().all(|&slot| !bodies.tag(slot).role.moves());
        graph.retain_candidates(|_, slots| !is_idle(slots))?;
        graph.retain_contacts(|graph, id| {
            let pair = graph.pairs[id as usize];
            if !is_idle(pair.bodies) {
                return Ok(true);
            }
            let island = |slot: u32| (bodies.tag(slot).role == Role::Asleep).then(|| members[slot as usize].island);
            let [a, b] = pair.bodies.map(|slot| &bodies.proxies[slot as usize].fat_aabb);
            match pair.bodies.map(island) {
                // A sensor's contact may be between two islands, and one may wake without the other.
                [Some(first), Some(second)] if first != second => Ok(true),
                // An edit finds a static body's contacts by its AABB.
                [Some(island), _] | [_, Some(island)] if a.overlaps(b) => {
                    graph.pairs[id as usize].next = core::mem::replace(&mut members[island as usize].contacts, id);
                    Ok(false)
                }
                // An immovable sensor and an immovable body that it senses have no island.
                [None, None] if pair.sensor => Ok(true),
                _ => graph.end_contact(id, bodies, false).map(|()| false),
            }
        })
    }
}
