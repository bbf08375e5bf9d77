//! The whole step.

use super::bodies::Role;
use super::ccd::Environment;
use super::description::{ContactHook, Shapes};
use super::islands::{SLEEP_SPEED, SLEEP_VIBRATION, Timers};
use super::narrow_phase::EdgeList;
use super::proxy::UpdateAabbs;
use super::rules::{Contacts, Context};
use super::{Scene, narrow_phase};
use crate::dynamics::{BODIES_GRAIN, Dynamics, Integrate, Problem, Proximity};
use crate::error::Result;
use crate::parallel::Team;
use crate::simd::{Shared, dispatch};

/// With several workers, the awake list is put in the order of its tree after this many steps.
const REORDER_INTERVAL: u32 = 32;

impl<D: Dynamics> Scene<D> {
    /// Moves the scene on by `dt`, which is positive. After an error it must be reset. The hook is called on this thread.
    pub fn step(&mut self, dt: f32, shapes: &dyn Shapes<D>, hook: ContactHook<D>, team: Team) -> Result<()> {
        self.time = self.time.next(dt, self.settings.units);
        team.convene(|team| self.collide(shapes, team))?;
        self.apply_rules(shapes, hook)?;
        team.convene(|team| self.solve(team))?;
        self.collide_continuously(shapes, hook)?;
        team.convene(|team| self.finish_step(team))
    }

    fn collide(&mut self, shapes: &dyn Shapes<D>, team: Team) -> Result<()> {
        self.update(team)?;
        self.graph.hits.clear();
        if team.size() > 1 {
            self.reorder_awake();
        }
        self.graph.find_candidates(&mut self.broad_phase, self.bodies.slots.len(), team)?;
        self.find_manifolds(shapes, team)
    }

    fn finish_step(&mut self, team: Team) -> Result<()> {
        let dt = self.time.dt;
        self.graph.update_touching(&self.bodies, &mut self.lists, team)?;
        self.integrate_bodies(dt, team)?;
        self.store_joints()?;
        // A body whose result is not valid stays where the engine has it.
        let replayed = self.ccd.results.iter().filter(|(slot, _)| !self.failed.contains(slot));
        replayed.for_each(|(slot, body)| self.bodies.rigids[*slot as usize] = *body);
        self.rules.on_belts.iter().for_each(|&slot| self.bodies.rigids[slot as usize].motion.sleep_time = 0.0);
        self.damp(dt, team)?;
        self.update_all_aabbs(team)?;
        self.sleep(dt)?;
        self.graph.take_events(&mut self.events, &self.bodies);
        self.broad_phase.update_trees(&self.bodies.awake)
    }

    /// Wakes whoever the edits have disturbed, and brings the pairs and the trees up to date with them.
    pub fn update(&mut self, team: Team) -> Result<()> {
        self.update_joints()?;
        self.wake_disturbed()?;
        self.graph.revise(&mut self.bodies, &self.broad_phase)?;
        if self.predicted_for == Some(self.time.dt) {
            self.update_edited_aabbs()
        } else {
            self.update_all_aabbs(team)
        }?;
        self.broad_phase.update_trees(&self.bodies.awake)
    }

    /// Now and then makes neighbours of the bodies that each worker has, so that few contacts are between two workers'.
    fn reorder_awake(&mut self) {
        self.steps_to_reorder = self.steps_to_reorder.checked_sub(1).unwrap_or_else(|| {
            self.bodies.reorder_awake(self.broad_phase.awake_in_order());
            REORDER_INTERVAL
        });
    }

    /// Readies every awake body for another step of the same length.
    pub(super) fn update_all_aabbs(&mut self, team: Team) -> Result<()> {
        self.predicted_for = Some(self.time.dt);
        self.update_aabbs(true, team)
    }

    fn update_edited_aabbs(&mut self) -> Result<()> {
        self.edited.retain(|&mut slot| self.bodies.tag(slot).role.moves());
        if self.edited.is_empty() { Ok(()) } else { self.update_aabbs(false, Team::ALONE) }
    }

    /// Predicts all the awake bodies, or those that are listed as edited.
    #[allow(unsafe_code)]
    pub(super) fn update_aabbs(&mut self, all: bool, team: Team) -> Result<()> {
        let (dt, substeps, gravity) = (self.time.dt, self.settings.substeps as f32, self.settings.gravity);
        let (margin, midway) = (0.5 * self.margin(), dt * (substeps + 1.0) / (2.0 * substeps));
        let (rigids, proxies) = (Shared::new(&mut self.bodies.rigids), Shared::new(&mut self.bodies.proxies));
        let slots = if all { &self.bodies.awake[..] } else { &self.edited[..] };
        let parts = if all { team.parts(slots.len(), BODIES_GRAIN) } else { 1 };
        let enlarged = self.lists.collect(team, parts, &|part, enlarged| {
            // SAFETY: No body is twice in the awake list, and the other list has one part.
            let (rigids, proxies) = unsafe { (rigids.alias(), proxies.alias()) };
            dispatch(UpdateAabbs { slots: part.of(slots), rigids, proxies, enlarged, gravity, dt, midway, margin })
        })?;
        enlarged
            .iter()
            .for_each(|&slot| self.broad_phase.enlarge(slot, self.bodies.proxies[slot as usize].fat_aabb.aabb()));
        self.edited.clear();
        Ok(())
    }

    /// Runs the narrow phase, and wakes the islands that have gained a contact.
    fn find_manifolds(&mut self, shapes: &dyn Shapes<D>, team: Team) -> Result<()> {
        let context = narrow_phase::Context { bodies: &self.bodies, shapes, margin: self.margin(), dt: self.time.dt };
        self.narrow_phase.update_pairs(&mut self.graph, context, team)?;
        if self.bodies.any(Role::Asleep) {
            // Those who wake have not moved, so the manifolds that they slept with are good for this step.
            for place in 0..self.graph.joining.len() {
                let pair = self.graph.pairs[self.graph.joining[place] as usize];
                if !pair.sensor {
                    pair.bodies.into_iter().try_for_each(|slot| self.wake(slot, Timers::Restart))?;
                }
            }
            self.update_edited_aabbs()?;
        }
        self.graph.admit_joining(&self.bodies)?;
        self.narrow_phase.list_edges(&mut self.graph, &self.bodies, team)
    }

    fn apply_rules(&mut self, shapes: &dyn Shapes<D>, hook: ContactHook<D>) -> Result<()> {
        let Self { bodies, settings, narrow_phase, graph, rules, .. } = self;
        let EdgeList { edges, grounded, .. } = narrow_phase.edge_list();
        let contacts = Contacts {
            edges,
            grounded,
            manifolds: &mut graph.pool.manifolds,
            rigids: &bodies.rigids,
            indices: &bodies.solver_indices,
            slots: None,
        };
        rules.apply(&Context { bodies, shapes, settings, hook }, contacts)?;
        rules.disabled.iter().for_each(|edge| graph.pool.proximities[edge.manifold as usize] = Proximity::DISABLED);
        Ok(())
    }

    fn solve(&mut self, team: Team) -> Result<()> {
        self.load_joints(team)?;
        let settings = self.solver_settings();
        let mut problem = Problem {
            bodies: &self.bodies.rigids,
            awake: &self.bodies.awake,
            indices: &self.bodies.solver_indices,
            manifolds: &mut self.graph.pool.manifolds,
            proximities: &mut self.graph.pool.proximities,
            edges: &self.narrow_phase.edge_list().edges,
            surfaces: &self.rules.surfaces,
        };
        let joints = Some(&mut self.joints.solver).filter(|joints| !joints.is_idle());
        self.solver.step(&mut problem, joints, &settings, self.time, team)?;
        self.ccd.find_fast(&self.bodies, &self.broad_phase, &self.solver, &mut self.lists, team)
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
    #[allow(unsafe_code)]
    pub(super) fn integrate_bodies(&mut self, dt: f32, team: Team) -> Result<()> {
        self.list_moved()?;
        let (rigids, awake, units) =
            (Shared::new(&mut self.bodies.rigids), &self.bodies.awake[..], self.settings.units);
        let (velocities, displacements) = (self.solver.velocities(), self.solver.displacements());
        let failed = self.lists.collect(team, team.parts(awake.len(), BODIES_GRAIN), &|part, failed| {
            dispatch(Integrate {
                // SAFETY: No body is twice in the awake list.
                bodies: unsafe { rigids.alias() },
                awake: part.of(awake),
                velocities: part.of(velocities),
                displacements: part.of(displacements),
                dt,
                sleep_speed: units.speed(SLEEP_SPEED),
                vibration: SLEEP_VIBRATION * units.metre,
                failed,
            })
        })?;
        self.failed.extend_from_slice(failed)
    }

    /// Notes that the awake bodies have results to write back.
    pub(super) fn list_moved(&mut self) -> Result<()> {
        self.failed.clear();
        self.moved.resize(self.bodies.awake.len(), 0)?;
        self.moved.copy_from_slice(&self.bodies.awake);
        Ok(())
    }

    /// Slows the dynamic bodies. As a force within the step, drag would speed up a body that had bounced.
    #[allow(unsafe_code)]
    pub(super) fn damp(&mut self, dt: f32, team: Team) -> Result<()> {
        let common = [self.settings.linear_damping, self.settings.angular_damping];
        if common == [0.0; 2] && self.bodies.damped == 0 {
            return Ok(());
        }
        let (rigids, awake, options) = (Shared::new(&mut self.bodies.rigids), &self.bodies.awake, &self.bodies.options);
        team.run(team.parts(awake.len(), BODIES_GRAIN), &|part| {
            // SAFETY: No body is twice in the awake list.
            let mut rigids = unsafe { rigids.alias() };
            for slot in part.of(awake).iter().map(|&slot| slot as usize) {
                rigids[slot].damp([0, 1].map(|k| 1.0 / (1.0 + (common[k] + options[slot].damping[k]) * dt)));
            }
            Ok(())
        })
    }
}
