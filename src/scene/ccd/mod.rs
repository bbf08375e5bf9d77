//! Continuous collision detection, for what speculative contacts miss.
//!
//! Contacts are found for the motion that a body has when the step begins, and are planes. They do not hold a body that
//! is knocked onto another path, that turns far, or that runs along a curved mesh. So after the solver, the path of
//! each such body is [checked](check) against the immovable bodies. If it goes into one, the body takes its step
//! [again](replay), in parts that are short enough. A fast body's path is also swept for [`sensors`].

mod check;
mod path;
mod replay;
mod sensors;

use path::Path;
use replay::Replay;

use super::bodies::{BodySet, Role, ShapeClass};
use super::broad_phase::BroadPhase;
use super::description::{Contact, Shapes};
use crate::dynamics::{Dynamics, RigidBody, Solver, SolverSettings, Velocity};
use crate::error::Result;
use crate::math::wide::is_valid;
use crate::math::{Aabb, Linear, clamp, min};
use crate::memory::Buffer;
use crate::simd::{Lanes, Record};

/// A body whose surface moves by less than this share of its thickness cannot get through anything.
const SAFE_MOTION: f32 = 0.5;

/// The scene, after the solver and before the bodies have moved.
pub struct Environment<'a, D: Dynamics> {
    pub bodies: &'a BodySet<D>,
    pub broad_phase: &'a BroadPhase<D>,
    pub solver: &'a Solver<D>,
    pub shapes: &'a dyn Shapes<D>,
    pub settings: SolverSettings,
    pub margin: f32,
    pub dt: f32,
}

impl<D: Dynamics> Environment<'_, D> {
    /// The path that the solver has given a body.
    fn path(&self, slot: u32) -> Path<D> {
        let (body, place) = (self.bodies.rigid(slot), self.bodies.solver_indices[slot as usize].place());
        match place.filter(|_| body.mass.integrated > 0.0) {
            Some(place) => {
                Path::new(body, &self.solver.displacements()[place], 1.0 / self.dt, &self.solver.velocities()[place])
            }
            None => Path::new(body, &body.motion.velocity, 0.0, &body.motion.velocity),
        }
    }

    /// Lists, by index, the immovable bodies in an AABB that can stop a body.
    fn find_obstacles(&self, slot: u32, aabb: &Aabb<D>, obstacles: &mut Buffer<u32>) -> Result<()> {
        let mut visit = |other: u32| {
            let tag = self.bodies.tag(other);
            let stops = !tag.role.is_dynamic() && !tag.sensor && self.broad_phase.admits([slot, other]);
            if stops { obstacles.push(other) } else { Ok(()) }
        };
        self.broad_phase.static_bodies().query(aabb, &mut visit)?;
        if self.bodies.any(Role::Kinematic) {
            self.broad_phase.awake_bodies().query(aabb, &mut visit)?;
        }
        obstacles.sort_unstable_by_key(|&other| self.bodies.tag(other).index);
        Ok(())
    }
}

/// The working memory of continuous collision, and its results.
#[derive(Default)]
pub struct Ccd<D: Dynamics> {
    /// The bodies that have been stepped again, as they are at the end.
    pub results: Buffer<(u32, RigidBody<D>)>,
    /// Those of them that were stepped again from the start, sorted. The solver's impulses on them are void.
    pub replayed: Buffer<u32>,
    obstacles: Buffer<u32>,
    replay: Replay<D>,
}

impl<D: Dynamics> Ccd<D> {
    /// Follows each fast body, and adds what it meets to `hits`. `near_composite` is by place in the awake list.
    #[inline(never)]
    pub fn run(
        &mut self,
        scene: &Environment<D>,
        near_composite: &[bool],
        hits: &mut Buffer<Contact<D>>,
    ) -> Result<()> {
        self.results.clear();
        self.replayed.clear();
        for (place, (&slot, displacement)) in scene.bodies.awake.iter().zip(scene.solver.displacements()).enumerate() {
            let body = scene.bodies.rigid(slot);
            let (safe, reach) = (SAFE_MOTION * body.transform.thickness, body.transform.reach);
            let squared = displacement.linear.dot(displacement.linear)
                + displacement.angular.dot(displacement.angular) * reach * reach;
            // The square of a sum of two is at most twice the sum of their squares.
            if 2.0 * squared > safe * safe && is_valid(displacement) && body.mass.integrated > 0.0 {
                self.follow(scene, place, near_composite.get(place).is_none_or(|&near| near), hits)?;
            }
        }
        self.replayed.sort_unstable();
        Ok(())
    }

    #[inline(never)]
    fn follow(
        &mut self,
        scene: &Environment<D>,
        place: usize,
        near_composite: bool,
        hits: &mut Buffer<Contact<D>>,
    ) -> Result<()> {
        let (slot, displacement) = (scene.bodies.awake[place], &scene.solver.displacements()[place]);
        let (body, tag) = (scene.bodies.rigid(slot), scene.bodies.tag(slot));
        let (safe, mut travel) = (SAFE_MOTION * body.transform.thickness, displacement.linear);
        let strays = unforeseen_motion(body, displacement) > safe;
        if tag.role == Role::Awake && !tag.sensor && (strays || near_composite && travel.length() > safe) {
            let path = scene.path(slot);
            self.obstacles.clear();
            scene.find_obstacles(
                slot,
                &path.aabb(&scene.bodies.proxies[slot as usize], scene.dt),
                &mut self.obstacles,
            )?;
            // On the path that was foreseen, its contacts hold it against a convex obstacle.
            let doubtful = |&other: &u32| strays || scene.bodies.tag(other).class == ShapeClass::Composite;
            let obstacles = self.obstacles.iter().copied().filter(doubtful);
            if let Some(time) = check::safe_time(scene, slot, &path, obstacles, [0.0, scene.dt]) {
                let from_start = !scene.solver.has_dynamic_contact(place);
                let mut start = (*body, 0.0);
                if !from_start {
                    // It goes on from there with the velocity that it ended with, which has all its forces in it.
                    start = (path.after(time).place(body), time);
                    (start.0.motion.velocity, start.0.acceleration) =
                        (scene.solver.velocities()[place], Record::zero());
                }
                let before = hits.len();
                let result = self.replay.run(scene, slot, start, hits)?;
                if let Some(result) = result.filter(|_| from_start || hits.len() > before) {
                    travel = result.transform.primitive.position - body.transform.primitive.position;
                    self.results.push((slot, result))?;
                    self.replayed.extend(from_start.then_some(slot))?;
                }
            }
        }
        if scene.bodies.sensors > 0 && travel.length() > safe {
            sensors::sweep(scene, slot, travel.into(), hits)?;
        }
        Ok(())
    }
}

/// How far a displacement takes a body's surface from the straight path that its contacts were found for.
fn unforeseen_motion<D: Dynamics>(body: &RigidBody<D>, displacement: &Velocity<D>) -> f32 {
    let (actual, planned) = (displacement.linear, body.transform.travel);
    let nearest = planned * clamp(actual.dot(planned).div_or_zero(planned.dot(planned)), 0.0, 1.0);
    (actual - nearest).length() + min(displacement.angular.length() * body.transform.reach, 2.0 * body.mass.max_swing)
}
