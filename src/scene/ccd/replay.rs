//! Takes one body's step again, against the immovable bodies alone, in short steps that each have fresh contacts.
//!
//! This is the sub-stepping of Box2D 2.4's time-of-impact solver. The body loses no travel, and its velocity is changed
//! by what it meets, so it follows a curved wall and cannot hang on a ledge.

use super::path::Path;
use super::{Environment, check};
use crate::dynamics::{
    Dynamics, Edge, Integrate, PersistentManifold, Problem, Proximity, RigidBody, Solver, SolverIndex, SolverSettings,
    TimeStep, Transform, Velocity,
};
use crate::error::Result;
use crate::math::wide::is_valid;
use crate::math::{Vector, clamp, max, min, sqrt};
use crate::memory::Buffer;
use crate::parallel::Team;
use crate::scene::description::Contact;
use crate::scene::narrow_phase::PlacedPair;
use crate::scene::rules::{Contacts, Context, Rules};
use crate::simd::{Record, Shared, dispatch};

/// The most short steps. A body that turns too fast for these loses the rest of its step.
const MAX_STEPS: usize = 64;
/// In one, a body near an obstacle travels its thickness, or this share of its reach if that is more.
const TRAVEL: f32 = 0.25;
/// It turns by this times the root of its thickness over its reach, so its contacts are out by a quarter of the first.
const TURN: f32 = 0.7;
/// But by an angle between these.
const TURN_RANGE: [f32; 2] = [0.05, 0.35];
/// An obstacle turns by up to this angle.
const OBSTACLE_TURN: f32 = 0.1;
/// There is no warm start, so each half of a short step has this many iterations.
const ITERATIONS: u32 = 2;
/// A body that is less deep in a one-way obstacle than this share of its thickness has landed on it.
const LANDED: f32 = 0.4;
/// Hits on one obstacle whose normals have at least this cosine are reported as one.
const SAME_NORMAL: f32 = 0.9999;

/// A scene of one body and its obstacles.
#[derive(Default)]
pub struct Replay<D: Dynamics> {
    obstacles: Buffer<u32>,
    /// The body, and then the obstacles.
    bodies: Buffer<RigidBody<D>>,
    slots: Buffer<u32>,
    awake: Buffer<u32>,
    indices: Buffer<SolverIndex>,
    manifolds: Buffer<PersistentManifold<D>>,
    proximities: Buffer<Proximity>,
    edges: Buffer<Edge>,
    /// The place of every edge.
    grounded: Buffer<u32>,
    rules: Rules<D>,
    failed: Buffer<u32>,
    solver: Solver<D>,
}

impl<D: Dynamics> Replay<D> {
    /// Steps a body from a state and a time to the end of the step, under its `acceleration`, and appends what it
    /// strikes to `hits`. Gives `None` if the result is not valid.
    pub fn run(
        &mut self,
        scene: &Environment<D>,
        slot: u32,
        (mut body, mut time): (RigidBody<D>, f32),
        hits: &mut Buffer<Contact<D>>,
    ) -> Result<Option<RigidBody<D>>> {
        let first_hit = hits.len();
        self.edges.clear();
        self.rules.clear();
        for steps_left in (1..=MAX_STEPS).rev() {
            let path = Path::new(&body, &body.motion.velocity, 1.0, &body.motion.velocity);
            let is_clear = self.edges.is_empty() && self.rules.disabled.is_empty();
            let free = if is_clear { self.free_time(scene, slot, &path, time)? } else { 0.0 };
            let (left, near) = (scene.dt - time, self.step_near_obstacles(scene, &body, &path, time, steps_left));
            let (planned, mut h) = (max(near, free), max(near, free));
            self.start(slot, &body)?;
            if free > near {
                self.solve(scene, h)?;
            } else {
                self.find_contacts(scene, slot, &path, time, h)?;
                self.apply_rules(scene)?;
                self.solve(scene, h)?;
                self.report(slot, first_hit, hits)?;
                h = self.cut_short(scene, slot, [time, h]);
            }
            // The solver had half of the acceleration for the step that was planned, and this is the rest.
            let Some(next) = self.integrate(h, &body.acceleration, h - 0.5 * planned)? else {
                hits.truncate(first_hit);
                return Ok(None);
            };
            (body, time) = (next, time + h);
            if h >= left {
                break;
            }
        }
        (body.motion.last_position, body.motion.sleep_time) =
            (scene.bodies.rigid(slot).transform.primitive.position, 0.0);
        Ok(Some(body))
    }

    /// The longest step for which contacts with the present obstacles hold.
    fn step_near_obstacles(
        &self,
        scene: &Environment<D>,
        body: &RigidBody<D>,
        path: &Path<D>,
        time: f32,
        steps_left: usize,
    ) -> f32 {
        let (left, Transform { reach, thickness, .. }) = (scene.dt - time, body.transform);
        let max_turn = clamp(TURN * sqrt(thickness / reach), TURN_RANGE[0], TURN_RANGE[1]);
        let obstacle_spin = self.obstacles.iter().map(|&other| scene.path(other).angular_speed()).fold(0.0, max);
        let by_travel = min(max(thickness, TRAVEL * reach) / path.velocity.length(), OBSTACLE_TURN / obstacle_spin);
        // Contacts hold for any travel, only less exactly. So that gives way when the steps run out, and turning does not.
        min(min(max(by_travel, left / steps_left as f32), max_turn / path.angular_speed()), left)
    }

    /// For how long a body that is on a path at `time` is sure to meet nothing.
    fn free_time(&mut self, scene: &Environment<D>, slot: u32, path: &Path<D>, time: f32) -> Result<f32> {
        let left = scene.dt - time;
        self.obstacles.clear();
        scene.find_obstacles(slot, &path.aabb(&scene.bodies.proxies[slot as usize], left), &mut self.obstacles)?;
        let contact =
            |&other: &u32| path.earliest_contact(&scene.path(other).after(time), scene.shapes.get(other)?, left);
        Ok(self.obstacles.iter().filter_map(contact).fold(left, min))
    }

    /// Makes a scene of the body alone.
    fn start(&mut self, slot: u32, body: &RigidBody<D>) -> Result<()> {
        self.bodies.refill(1, *body)?;
        self.bodies[0].material.inverse_mass.angular =
            D::rotate_inertia_w(body.transform.primitive.rotation, body.mass.inverse_inertia);
        self.bodies[0].acceleration = Velocity::new(body.acceleration.linear * 0.5, body.acceleration.angular * 0.5);
        self.slots.refill(1, slot)?;
        self.awake.refill(1, 0)?;
        self.indices.refill(1, SolverIndex::awake(0, true))?;
        self.manifolds.refill(1, PersistentManifold::zero())?;
        self.edges.clear();
        self.rules.clear();
        Ok(())
    }

    /// Adds the obstacles that the body may meet in the next `h`, and its contacts with them.
    fn find_contacts(&mut self, scene: &Environment<D>, slot: u32, path: &Path<D>, time: f32, h: f32) -> Result<()> {
        // An impact may send it any way, as fast as any of its points is going.
        let reach = scene.margin + path.surface_speed() * h;
        self.obstacles.clear();
        scene.find_obstacles(
            slot,
            &path.aabb(&scene.bodies.proxies[slot as usize], 0.0).expanded(reach),
            &mut self.obstacles,
        )?;
        for &other in self.obstacles.iter() {
            let other_path = scene.path(other).after(time);
            let index = self.bodies.len() as u32;
            self.bodies.push(other_path.place(scene.bodies.rigid(other)))?;
            self.indices.push(SolverIndex::awake(self.awake.len(), false))?;
            self.slots.push(other)?;
            self.awake.push(index)?;

            let Some(placed) = PlacedPair::new([slot, other], [path.start(), other_path.start()], scene.shapes) else {
                continue;
            };
            let (first, travel) = (self.manifolds.len(), (path.velocity - other_path.velocity) * h);
            placed.collide(
                D::Vector::ZERO,
                travel,
                scene.margin + path.closing_speed(&other_path, h) * h,
                &mut self.manifolds,
            )?;
            let edge = |(manifold, found): (u32, &PersistentManifold<D>)| Edge {
                manifold,
                bodies: [0, index],
                points: found.count() as u32,
            };
            self.edges.extend((first as u32..).zip(&self.manifolds[first..]).map(edge))?;
        }
        Ok(())
    }

    fn apply_rules(&mut self, scene: &Environment<D>) -> Result<()> {
        // These manifolds have no predecessors to tell how the body came to overlap.
        let landed = -LANDED * self.bodies[0].transform.thickness;
        self.manifolds.iter_mut().for_each(|manifold| manifold.set_landed(manifold.patch().min_separation() > landed));
        self.grounded.clear();
        self.grounded.extend(0..self.edges.len() as u32)?;
        let contacts = Contacts {
            edges: &mut self.edges,
            grounded: &self.grounded,
            manifolds: &mut self.manifolds,
            rigids: &self.bodies,
            indices: &self.indices,
            slots: Some(&self.slots),
        };
        let &Environment { bodies, shapes, settings, hook, .. } = scene;
        self.rules.apply(&Context { bodies, shapes, settings, hook }, contacts)
    }

    fn solve(&mut self, scene: &Environment<D>, h: f32) -> Result<()> {
        self.proximities.resize(self.manifolds.len(), Proximity::default())?;
        let mut problem = Problem {
            bodies: &self.bodies,
            awake: &self.awake,
            indices: &self.indices,
            manifolds: &mut self.manifolds,
            proximities: &mut self.proximities,
            edges: &self.edges,
            surfaces: &self.rules.surfaces,
        };
        let settings =
            SolverSettings { substeps: 1, iterations: ITERATIONS, contact_hertz: 0.0, ..scene.solver_settings };
        self.solver.step(&mut problem, None, &settings, TimeStep { dt: h, usual: h }, Team::ALONE)
    }

    /// Ends a step early if its contacts have missed something, and gives its length.
    fn cut_short(&mut self, scene: &Environment<D>, slot: u32, [time, h]: [f32; 2]) -> f32 {
        let path = Path::new(&self.bodies[0], &self.solver.displacements()[0], 1.0 / h, &self.solver.velocities()[0]);
        if !is_valid(&self.solver.displacements()[0]) || h == 0.0 {
            return h;
        }
        let is_solid =
            |&other: &u32| self.rules.disabled.iter().all(|edge| self.slots[edge.bodies[1] as usize] != other);
        let Some(safe) =
            check::safe_time(scene, slot, &path, self.obstacles.iter().copied().filter(is_solid), [time, h])
        else {
            return h;
        };
        let displacement = &mut self.solver.displacements_mut()[0];
        *displacement = Velocity::new(displacement.linear * (safe / h), displacement.angular * (safe / h));
        safe
    }

    /// Adds the manifolds that bore a load to the body's hits, which start at `first`.
    fn report(&self, slot: u32, first: usize, hits: &mut Buffer<Contact<D>>) -> Result<()> {
        for edge in self.edges.iter() {
            let manifold = &self.manifolds[edge.manifold as usize];
            if manifold.normal_impulse() > 0.0 {
                let (bodies, (impulses, friction)) = ([slot, self.slots[edge.bodies[1] as usize]], manifold.impulses());
                let manifold = manifold.manifold(self.bodies[0].pose().position);
                let same = |hit: &&mut Contact<D>| {
                    hit.bodies == bodies && hit.manifold.normal.dot(manifold.normal) > SAME_NORMAL
                };
                match hits[first..].iter_mut().find(same) {
                    Some(hit) => {
                        (0..manifold.count).for_each(|k| hit.impulses[k.min(hit.manifold.count - 1)] += impulses[k]);
                        hit.friction += friction;
                    }
                    None => hits.push(Contact { bodies, manifold, impulses, friction, sensor: false })?,
                }
            }
        }
        Ok(())
    }

    /// The body after a step of `dt`, and after its acceleration for `kick`, if that is valid.
    fn integrate(&mut self, dt: f32, acceleration: &Velocity<D>, kick: f32) -> Result<Option<RigidBody<D>>> {
        self.failed.clear();
        let (velocities, displacements) = (self.solver.velocities(), self.solver.displacements());
        let (bodies, failed) = (Shared::new(&mut self.bodies), &mut self.failed);
        let (sleep_speed, vibration) = (0.0, 0.0);
        dispatch(Integrate { bodies, awake: &[0], velocities, displacements, dt, sleep_speed, vibration, failed })?;
        let (mut body, Velocity { linear, angular, .. }) = (self.bodies[0], self.bodies[0].motion.velocity);
        body.motion.velocity =
            Velocity::new(linear + acceleration.linear * kick, angular + acceleration.angular * kick);
        body.acceleration = *acceleration;
        Ok((self.failed.is_empty() && is_valid(&body.motion.velocity)).then_some(body))
    }
}
