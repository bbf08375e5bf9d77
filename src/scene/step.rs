//! The whole step.

use super::Scene;
use super::bodies::Role;
use super::ccd::Environment;
use super::description::{ContactHook, Shapes};
use super::islands::{SLEEP_SPEED, SLEEP_VIBRATION, Timers};
use super::proxy::UpdateAabbs;
use super::rules::{Contacts, Context};
use crate::dynamics::{Dynamics, Integrate, Problem, Proximity};
use crate::error::Result;
use crate::simd::dispatch;

impl<D: Dynamics> Scene<D> {
    /// Moves the scene on by `dt`, which is positive. After an error it must be reset.
    pub fn step(&mut self, dt: f32, shapes: &dyn Shapes<D>, hook: ContactHook<D>) -> Result<()> {
        self.time = self.time.next(dt, self.settings.units);
        self.update()?;
        self.graph.hits.clear();
        self.graph.find_candidates(&mut self.broad_phase, self.bodies.slots.len())?;
        self.find_manifolds(shapes)?;
        self.apply_rules(shapes, hook)?;
        self.load_joints()?;
        self.solve()?;
        self.collide_continuously(shapes, hook)?;
        self.graph.update_touching(&self.bodies)?;
        self.integrate_bodies(dt)?;
        self.store_joints()?;
        self.ccd.results.iter().for_each(|(slot, body)| self.bodies.rigids[*slot as usize] = *body);
        self.rules.on_belts.iter().for_each(|&slot| self.bodies.rigids[slot as usize].motion.sleep_time = 0.0);
        self.damp(dt);
        self.update_all_aabbs();
        self.sleep(dt)?;
        self.graph.take_events(&mut self.events, &self.bodies);
        self.broad_phase.update_trees(&self.bodies.awake)
    }

    /// Wakes whoever the edits have disturbed, and brings the pairs and the trees up to date with them.
    pub fn update(&mut self) -> Result<()> {
        self.update_joints()?;
        self.wake_disturbed()?;
        self.graph.revise(&mut self.bodies, &self.broad_phase)?;
        if self.predicted_for == Some(self.time.dt) {
            self.update_edited_aabbs()
        } else {
            self.update_all_aabbs()
        }
        self.broad_phase.update_trees(&self.bodies.awake)
    }

    /// Readies every awake body for another step of the same length.
    pub(super) fn update_all_aabbs(&mut self) {
        self.update_aabbs(true);
        self.predicted_for = Some(self.time.dt);
    }

    fn update_edited_aabbs(&mut self) {
        self.edited.retain(|&mut slot| self.bodies.tag(slot).role.moves());
        self.update_aabbs(false);
    }

    /// Predicts all the awake bodies, or those that are listed as edited.
    pub(super) fn update_aabbs(&mut self, all: bool) {
        let (dt, substeps) = (self.time.dt, self.settings.substeps as f32);
        dispatch(UpdateAabbs {
            margin: 0.5 * self.margin(),
            slots: if all { &self.bodies.awake } else { &self.edited },
            rigids: &mut self.bodies.rigids,
            proxies: &mut self.bodies.proxies,
            broad_phase: &mut self.broad_phase,
            gravity: self.settings.gravity,
            dt,
            midway: dt * (substeps + 1.0) / (2.0 * substeps),
        });
        self.edited.clear();
    }

    /// Runs the narrow phase, and wakes the islands that have gained a contact.
    fn find_manifolds(&mut self, shapes: &dyn Shapes<D>) -> Result<()> {
        let (margin, dt) = (self.margin(), self.time.dt);
        self.narrow_phase.update_pairs(&mut self.graph, &self.bodies, shapes, margin, dt)?;
        if self.bodies.any(Role::Asleep) {
            // Those who wake have not moved, so the manifolds that they slept with are good for this step.
            for place in 0..self.graph.joining.len() {
                let pair = self.graph.pairs[self.graph.joining[place] as usize];
                if !pair.sensor {
                    pair.bodies.into_iter().try_for_each(|slot| self.wake(slot, Timers::Restart))?;
                }
            }
            if !self.edited.is_empty() {
                self.update_edited_aabbs();
            }
        }
        self.graph.admit_joining(&self.bodies)?;
        self.narrow_phase.list_edges(&mut self.graph, &self.bodies)
    }

    fn apply_rules(&mut self, shapes: &dyn Shapes<D>, hook: ContactHook<D>) -> Result<()> {
        let Self { bodies, settings, narrow_phase, graph, rules, .. } = self;
        let contacts = Contacts {
            edges: &mut narrow_phase.edges,
            grounded: &narrow_phase.grounded,
            manifolds: &mut graph.pool.manifolds,
            rigids: &bodies.rigids,
            indices: &bodies.solver_indices,
            slots: None,
        };
        rules.apply(&Context { bodies, shapes, settings, hook }, contacts)?;
        rules.disabled.iter().for_each(|edge| graph.pool.proximities[edge.manifold as usize] = Proximity::DISABLED);
        Ok(())
    }

    fn solve(&mut self) -> Result<()> {
        let settings = self.solver_settings();
        let mut problem = Problem {
            bodies: &self.bodies.rigids,
            awake: &self.bodies.awake,
            indices: &self.bodies.solver_indices,
            manifolds: &mut self.graph.pool.manifolds,
            proximities: &mut self.graph.pool.proximities,
            edges: &self.narrow_phase.edges,
            surfaces: &self.rules.surfaces,
        };
        let joints = Some(&mut self.joints.solver).filter(|joints| !joints.is_idle());
        self.solver.step(&mut problem, joints, &settings, self.time)
    }

    fn collide_continuously(&mut self, shapes: &dyn Shapes<D>, hook: ContactHook<D>) -> Result<()> {
        let environment = Environment {
            bodies: &self.bodies,
            broad_phase: &self.broad_phase,
            solver: &self.solver,
            joints: &self.joints.solver,
            shapes,
            hook,
            settings: &self.settings,
            solver_settings: self.solver_settings(),
            margin: self.margin(),
            dt: self.time.dt,
        };
        self.ccd.run(&environment, &self.narrow_phase.swept, &mut self.graph.hits)?;
        if self.graph.hits.is_empty() && self.ccd.replayed.is_empty() {
            return Ok(());
        }
        self.graph.record_hits(&self.ccd.replayed, &self.bodies, &mut self.broad_phase)
    }

    /// Gives the awake bodies the solver's results.
    pub(super) fn integrate_bodies(&mut self, dt: f32) -> Result<()> {
        self.list_moved()?;
        dispatch(Integrate {
            bodies: &mut self.bodies.rigids,
            awake: &self.bodies.awake,
            velocities: self.solver.velocities(),
            displacements: self.solver.displacements(),
            dt,
            sleep_speed: self.settings.units.speed(SLEEP_SPEED),
            vibration: SLEEP_VIBRATION * self.settings.units.metre,
            failed: &mut self.failed,
        })
    }

    /// Notes that the awake bodies have results to write back.
    pub(super) fn list_moved(&mut self) -> Result<()> {
        self.failed.clear();
        self.moved.resize(self.bodies.awake.len(), 0)?;
        self.moved.copy_from_slice(&self.bodies.awake);
        Ok(())
    }

    /// Slows the dynamic bodies. As a force within the step, drag would speed up a body that had bounced.
    pub(super) fn damp(&mut self, dt: f32) {
        let shared = [self.settings.linear_damping, self.settings.angular_damping];
        if shared != [0.0; 2] || self.bodies.damped > 0 {
            for place in 0..self.bodies.awake.len() {
                let slot = self.bodies.awake[place];
                let own = self.bodies.options(slot).damping;
                self.bodies.rigids[slot as usize].damp([0, 1].map(|k| 1.0 / (1.0 + (shared[k] + own[k]) * dt)));
            }
        }
    }
}
