//! The pairs of bodies that are near each other, their contacts, and the news of those.

use super::broad::{BroadPhase, most_pairs};
use super::description::{Event, NOBODY};
use super::pool::{NO_CONTACT, Pool};
use super::roster::{BodySet, Form, Tag};
use super::shuffle::Permutation;
use super::sleep::WakeQueue;
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::{Error, Result, require};
use crate::memory::Buffer;
use crate::simd::Record;

/// Bodies that bear no load on each other begin to touch within this share of the margin at rest...
pub const BEGINS_TOUCHING: f32 = 0.05;
/// ...and cease to beyond this share, so that events do not flicker.
pub const CEASES_TOUCHING: f32 = 0.25;

/// Which code finds a pair's contacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Balls,
    BallBox,
    Boxes,
    General,
}

/// Two bodies whose rooms meet.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// A ball comes before a box.
    pub bodies: [u32; 2],
    /// The first of its contacts in the pool.
    pub chain: u32,
    /// In the general family, how far the bodies may have moved since their contacts were found.
    pub drift: f32,
    pub family: Family,
    pub sensor: bool,
    /// Whether the engine was last told that they touch.
    pub touching: bool,
}

impl Pair {
    fn new([a, b]: [u32; 2], tags: &[Tag]) -> Self {
        let (first, second) = (&tags[a as usize], &tags[b as usize]);
        let sensor = first.sensor | second.sensor;
        let (family, bodies) = match (first.form, second.form) {
            (Form::Other, _) | (_, Form::Other) => (Family::General, [a, b]),
            _ if sensor => (Family::General, [a, b]),
            (Form::Ball, Form::Ball) => (Family::Balls, [a, b]),
            (Form::Ball, Form::Box) => (Family::BallBox, [a, b]),
            (Form::Box, Form::Ball) => (Family::BallBox, [b, a]),
            (Form::Box, Form::Box) => (Family::Boxes, [a, b]),
        };
        Self { bodies, chain: NO_CONTACT, drift: f32::INFINITY, family, sensor, touching: false }
    }
}

/// What follows from contacts coming and going.
#[derive(Default)]
pub struct ContactGraph<D: Dynamics> {
    pub pool: Pool<D>,
    pub alarm: WakeQueue,
    /// The events that the next step will report.
    pub events: Buffer<Event>,
}

impl<D: Dynamics> ContactGraph<D> {
    /// Ends a pair's contacts. Whoever rested on them wakes.
    pub fn part(&mut self, pair: &mut Pair, tags: &[Tag]) -> Result<()> {
        if pair.chain != NO_CONTACT && !pair.sensor {
            self.alarm.disturb(pair.bodies, tags)?;
        }
        self.pool.release(&mut pair.chain);
        self.set_touching(pair, false, tags)
    }

    /// Records whether a pair touches, with an event if that is a change.
    #[inline(always)]
    pub fn set_touching(&mut self, pair: &mut Pair, touching: bool, tags: &[Tag]) -> Result<()> {
        if pair.touching == touching {
            return Ok(());
        }
        pair.touching = touching;
        let Pair { bodies, sensor, .. } = *pair;
        self.events.push(Event { began: touching, sensor, bodies, ids: bodies.map(|body| tags[body as usize].id) })
    }
}

/// Every pair.
#[derive(Default)]
pub struct Pairs<D: Dynamics> {
    pub list: Buffer<Pair>,
    pub graph: ContactGraph<D>,
}

impl<D: Dynamics> Pairs<D> {
    /// Drops the pairs whose rooms have parted, and adds those whose rooms have met.
    #[inline(never)]
    pub fn update(&mut self, broad: &mut BroadPhase<D>, tags: &[Tag]) -> Result<()> {
        let most = most_pairs(tags.len());
        self.graph.pool.open(most)?;
        if !broad.has_changed() {
            return Ok(());
        }
        self.retain(tags, |pair| broad.keeps(pair.bodies))?;
        broad.search(|bodies| {
            require(self.list.len() < most, Error::Limit)?;
            self.list.push(Pair::new(bodies, tags))
        })
    }

    /// Starts afresh the pairs of bodies that have jumped. Whether they touch is found out in the step.
    pub fn renew(&mut self, roster: &BodySet<D>) -> Result<()> {
        let Self { list, graph } = self;
        for pair in list.iter_mut().filter(|pair| pair.bodies.iter().any(|&body| roster.tags[body as usize].jumped)) {
            let mut fresh = Pair::new(pair.bodies, &roster.tags);
            if fresh.sensor != pair.sensor {
                graph.part(pair, &roster.tags)?;
            } else if pair.chain != NO_CONTACT {
                graph.pool.release(&mut pair.chain);
                graph.pool.add(&mut fresh.chain, PersistentManifold::zero())?;
            }
            *pair = Pair { touching: pair.touching, ..fresh };
        }
        Ok(())
    }

    /// Follows a new order of the bodies, whose `tags` are still in the old one.
    pub fn shuffle(&mut self, shuffle: &Permutation, tags: &[Tag]) -> Result<()> {
        let follow = |body: u32| shuffle.destinations.get(body as usize).copied().unwrap_or(NOBODY);
        self.retain(tags, |pair| !pair.bodies.map(follow).contains(&NOBODY))?;
        self.list.iter_mut().for_each(|pair| pair.bodies = pair.bodies.map(follow));
        self.graph.events.iter_mut().for_each(|event| event.bodies = event.bodies.map(follow));
        Ok(())
    }

    #[inline(always)]
    fn retain(&mut self, tags: &[Tag], keep: impl Fn(&Pair) -> bool) -> Result<()> {
        let (list, mut kept) = (&mut self.list[..], 0);
        for index in 0..list.len() {
            let (mut pair, stays) = (list[index], keep(&list[index]));
            list[kept] = pair;
            kept += usize::from(stays);
            if !stays & (pair.chain != NO_CONTACT) {
                self.graph.part(&mut pair, tags)?;
            }
        }
        self.list.truncate(kept);
        Ok(())
    }

    /// Forgets every pair, and keeps the memory.
    pub fn clear(&mut self) {
        self.list.clear();
        self.graph.pool.clear();
        self.graph.alarm.clear();
        self.graph.events.clear();
    }
}
