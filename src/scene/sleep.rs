//! Bodies that touch fall asleep together, as an island, and wake together.

use super::roster::{BodySet, Role, Tag};
use crate::dynamics::{Dynamics, Link, Solver};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::Record;

/// A body is calm while no point of it is faster than this, in metres a second.
pub const CALM_SPEED: f32 = 0.05;
/// An island sleeps when all of it has been calm for this long, in seconds: longer than a swing dwells at its end.
const CALM_TIME: f32 = 0.5;
/// Islands are looked for this often, in seconds.
const PATROL_TIME: f32 = 0.125;

/// The islands that are to wake.
#[derive(Default)]
pub struct WakeQueue {
    /// As wide as the tree's keys, so that both share one copy of the sort.
    islands: Buffer<u64>,
    /// Every island is to wake.
    pub general: bool,
}

impl WakeQueue {
    /// Calls a body's island, if it is asleep.
    #[inline]
    pub fn call(&mut self, tag: &Tag) -> Result<()> {
        let known = tag.role != Role::Asleep || self.islands.last() == Some(&tag.island.into());
        if known { Ok(()) } else { self.islands.push(tag.island.into()) }
    }

    /// Calls the islands of two bodies.
    #[inline]
    pub fn disturb(&mut self, bodies: [u32; 2], tags: &[Tag]) -> Result<()> {
        bodies.iter().try_for_each(|&body| self.call(&tags[body as usize]))
    }

    /// Wakes the islands that have been called, and says whether there were any.
    pub fn wake<D: Dynamics>(&mut self, roster: &mut BodySet<D>) -> bool {
        if self.islands.is_empty() && !self.general {
            return false;
        }
        self.islands.sort_unstable();
        for (tag, rigid) in roster.tags.iter_mut().zip(roster.rigids.iter_mut()) {
            if tag.role == Role::Asleep && (self.general || self.islands.binary_search(&tag.island.into()).is_ok()) {
                (tag.role, rigid.motion.sleep_time, roster.changed) = (Role::Awake, 0.0, true);
            }
        }
        self.clear();
        true
    }

    pub fn clear(&mut self) {
        self.islands.clear();
        self.general = false;
    }
}

/// Finds the islands that can sleep.
#[derive(Default)]
pub struct Islands {
    /// The time since the last look.
    waited: f32,
    /// The number for the next island.
    islands: u32,
    /// A forest over the movers' places, with a tree for each island.
    parents: Buffer<u32>,
    restless: Buffer<bool>,
}

impl Islands {
    /// Puts to sleep the islands that have been calm for long enough, after a step of `dt` that solved `links`.
    pub fn look<D: Dynamics>(
        &mut self,
        roster: &mut BodySet<D>,
        links: &[Link],
        solver: &Solver<D>,
        dt: f32,
    ) -> Result<()> {
        self.waited += dt;
        if self.waited < PATROL_TIME {
            return Ok(());
        }
        self.waited = 0.0;
        self.restless.clear();
        self.restless.extend(roster.movers.iter().enumerate().map(|(place, &body)| {
            let progress = &roster.rigids[body as usize].motion;
            // With nothing to stop it, the slowest drift goes on.
            let drifts = !solver.holds(place) && progress.velocity.numbers().iter().any(|&speed| speed != 0.0);
            roster.tags[body as usize].role != Role::Awake || progress.sleep_time < CALM_TIME || drifts
        }))?;
        if !self.restless.contains(&false) {
            return Ok(());
        }

        self.parents.clear();
        self.parents.extend(0..roster.movers.len() as u32)?;
        for link in links {
            if let [Some(a), Some(b)] = link.bodies.map(|body| roster.seats[body as usize].place()) {
                let (a, b) = (self.root(a), self.root(b));
                self.parents[a.max(b)] = a.min(b) as u32;
                self.restless[a.min(b)] |= self.restless[a.max(b)];
            }
        }
        for (place, &body) in roster.movers.iter().enumerate() {
            let root = self.root(place);
            if !self.restless[root] {
                let tag = &mut roster.tags[body as usize];
                (tag.role, tag.island) = (Role::Asleep, self.islands.wrapping_add(root as u32));
                roster.rigids[body as usize].motion.velocity = Record::zero();
                roster.changed = true;
            }
        }
        // Two islands that come to share a number merely wake together.
        self.islands = self.islands.wrapping_add(roster.movers.len() as u32);
        Ok(())
    }

    /// The root of a place's tree. It halves the path as it goes.
    fn root(&mut self, mut place: usize) -> usize {
        while self.parents[place] as usize != place {
            self.parents[place] = self.parents[self.parents[place] as usize];
            place = self.parents[place] as usize;
        }
        place
    }

    pub fn clear(&mut self) {
        (self.waited, self.islands) = (0.0, 0);
    }
}
