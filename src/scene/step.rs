//! The whole step.

use super::Scene;
use super::description::Shapes;
use super::forecast::UpdateAabbs;
use super::guard::guard;
use super::pairs::{BEGINS_TOUCHING, CEASES_TOUCHING};
use super::pool::NO_CONTACT;
use super::sleep::CALM_SPEED;
use crate::dynamics::{Dynamics, Integrate, Problem};
use crate::error::Result;
use crate::simd::dispatch;

/// Bodies at rest are in contact within this distance, in metres, so that a little jitter does not lose their forces.
const MARGIN: f32 = 0.02;

impl<D: Dynamics> Scene<D> {
    /// Moves the scene on by `dt`, which is positive. After an error it must be reset.
    pub fn step(&mut self, dt: f32, shapes: &dyn Shapes<D>) -> Result<()> {
        self.failed.clear();
        self.ready(dt)?;
        if self.edited || !self.roster.movers.is_empty() {
            self.find(shapes)?;
            let (roster, effort) = (&self.roster, self.effort());
            let contacts = &mut self.pairs.graph.pool.contacts;
            let mut problem = Problem {
                bodies: &roster.rigids,
                movers: &roster.movers,
                contacts,
                seats: &roster.seats,
                links: &self.narrow.found.links,
            };
            self.solver.step(&mut problem, &effort, dt)?;
            guard(&mut self.solver, roster, &self.broad, shapes);
            self.note_touches()?;
            self.advance(dt)?;
            if self.settings.sleep {
                self.patrol.look(&mut self.roster, &self.narrow.found.links, &self.solver, dt)?;
            }
            self.forecast_movers(dt)?;
        }
        core::mem::swap(&mut self.events, &mut self.pairs.graph.events);
        self.pairs.graph.events.clear();
        Ok(())
    }

    /// Brings the tree up to date with the bodies that have been put.
    pub fn update(&mut self) -> Result<()> {
        self.ready(self.forecast_dt)
    }

    /// Wakes whoever has been disturbed, and readies every moving body for a step of `dt`.
    pub(super) fn ready(&mut self, dt: f32) -> Result<()> {
        self.pairs.graph.alarm.wake(&mut self.roster);
        self.roster.list_awake()?;
        if self.outdated || dt != self.forecast_dt {
            return self.forecast_movers(dt);
        }
        if self.unplaced {
            let Self { roster, scratch, .. } = self;
            scratch.clear();
            scratch.extend(roster.movers.iter().copied().filter(|&body| roster.tags[body as usize].edited))?;
            self.update_aabbs(false, dt);
        }
        self.broad.update_tree()
    }

    /// Readies the movers for a step of `dt`, and has the tree hold them where they are now.
    pub(super) fn forecast_movers(&mut self, dt: f32) -> Result<()> {
        self.update_aabbs(true, dt);
        (self.forecast_dt, self.outdated) = (dt, false);
        self.broad.update_tree()
    }

    /// Forecasts for every mover, or else for the bodies in `scratch`.
    fn update_aabbs(&mut self, all: bool, dt: f32) {
        let substeps = self.settings.substeps as f32;
        self.unplaced = false;
        dispatch(UpdateAabbs {
            margin: 0.5 * self.margin(),
            bodies: if all { &self.roster.movers } else { &self.scratch },
            rigids: &mut self.roster.rigids,
            proxies: &mut self.roster.proxies,
            broad: &mut self.broad,
            gravity: self.settings.gravity,
            dt,
            midway: dt * (substeps + 1.0) / (2.0 * substeps),
        });
    }

    fn margin(&self) -> f32 {
        MARGIN * self.settings.units_per_meter
    }

    /// Finds the pairs and their contacts, and wakes whoever those disturb.
    fn find(&mut self, shapes: &dyn Shapes<D>) -> Result<()> {
        let margin = self.margin();
        let Self { pairs, roster, narrow, .. } = self;
        pairs.update(&mut self.broad, &roster.tags)?;
        if core::mem::take(&mut self.jumped) {
            pairs.renew(roster)?;
        }
        narrow.find(pairs, roster, shapes, margin)?;

        if roster.sleepers > 0 {
            narrow.found.links.iter().try_for_each(|link| pairs.graph.alarm.disturb(link.bodies, &roster.tags))?;
        }
        if pairs.graph.alarm.wake(roster) {
            // Those who wake have not moved, so the contacts that they slept with are good for this step.
            let stirred = |body: u32| roster.stirring[body as usize];
            let moves = |body: u32| roster.tags[body as usize].moves();
            for (index, pair) in (0..).zip(pairs.list.iter()) {
                if pair.chain != NO_CONTACT
                    && !pair.bodies.into_iter().any(stirred)
                    && pair.bodies.into_iter().any(moves)
                {
                    narrow.found.add(index, pair, &pairs.graph.pool)?;
                }
            }
        }
        if core::mem::take(&mut self.edited) {
            roster.tags.iter_mut().for_each(|tag| (tag.edited, tag.jumped) = (false, false));
            roster.changed = true;
        }
        roster.list_awake()
    }

    /// Notes which pairs have begun or ceased to touch.
    fn note_touches(&mut self) -> Result<()> {
        let within = [BEGINS_TOUCHING, CEASES_TOUCHING].map(|share| share * self.margin());
        for &index in self.narrow.found.unsure.iter() {
            let (pair, pool) = (&mut self.pairs.list[index as usize], &self.pairs.graph.pool);
            let within = within[usize::from(pair.touching)];
            let touching = pool.chain(pair.chain).any(|contact| pool.contacts[contact as usize].touches(within));
            self.pairs.graph.set_touching(pair, touching, &self.roster.tags)?;
        }
        Ok(())
    }

    /// Gives the movers the solver's results.
    pub(super) fn advance(&mut self, dt: f32) -> Result<()> {
        dispatch(Integrate {
            bodies: &mut self.roster.rigids,
            movers: &self.roster.movers,
            velocities: self.solver.velocities(),
            shifts: self.solver.shifts(),
            dt,
            calm_speed: CALM_SPEED * self.settings.units_per_meter,
            failed: &mut self.failed,
        })?;
        self.damp(dt);
        Ok(())
    }

    /// Slows the movable bodies. As a force within the step, drag would speed up a body that had bounced.
    fn damp(&mut self, dt: f32) {
        let kept = [self.settings.linear_damping, self.settings.angular_damping].map(|rate| 1.0 / (1.0 + rate * dt));
        if kept != [1.0; 2] {
            self.roster.movers.iter().for_each(|&body| self.roster.rigids[body as usize].slow(kept));
        }
    }
}
