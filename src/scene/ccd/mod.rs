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
use super::description::{Contact, ContactHook, Settings, Shapes};
use crate::dynamics::{BODIES_GRAIN, Dynamics, JointSolver, RigidBody, Solver, SolverSettings, Transform, Velocity};
use crate::error::Result;
use crate::math::wide::is_valid;
use crate::math::{Aabb, Linear, clamp, max, min};
use crate::memory::Buffer;
use crate::parallel::{Lists, Team};
use crate::simd::{Lanes, Record};
use crate::sort::ShellSort;

/// A body whose surface moves by less than this share of its thickness cannot get through anything.
const SAFE_MOTION: f32 = 0.5;
/// At this turn, in radians, a contact's points say nothing of where a body's surface goes.
const NONLINEAR_TURN: f32 = 0.5;
/// A kinematic body that turns by less than this in a step is held to by its contacts.
const FAST_TURN: f32 = 0.1;
/// A body that is turned aside while it travels this many times its reach may have met several faces in a row.
const CURVE_TRAVEL: f32 = 2.0;

/// The scene, after the solver and before the bodies have moved.
pub struct Environment<'a, D: Dynamics> {
    pub bodies: &'a BodySet<D>,
    pub broad_phase: &'a BroadPhase<D>,
    pub solver: &'a Solver<D>,
    pub joints: &'a JointSolver<D>,
    pub shapes: &'a dyn Shapes<D>,
    pub hook: ContactHook<'a, D>,
    pub settings: &'a Settings<D>,
    pub solver_settings: SolverSettings,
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

    /// Whether anything but immovable obstacles has acted on the body at a place in the awake list.
    fn is_coupled(&self, place: usize) -> bool {
        self.solver.has_dynamic_contact(place) || self.joints.holds(place)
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
        obstacles.shell_sort_by_key(|&other| self.bodies.index(other));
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
    /// By place in the awake list, whether a kinematic body sweeps past it in a way that contacts cannot follow.
    struck: Buffer<bool>,
    /// The places of the bodies to follow.
    fast: Buffer<u32>,
    obstacles: Buffer<u32>,
    replay: Replay<D>,
}

impl<D: Dynamics> Ccd<D> {
    /// Finds the bodies to follow.
    #[inline(never)]
    pub fn find_fast(
        &mut self,
        bodies: &BodySet<D>,
        broad_phase: &BroadPhase<D>,
        solver: &Solver<D>,
        lists: &mut Lists,
        team: Team,
    ) -> Result<()> {
        self.find_struck(bodies, broad_phase, solver)?;
        let (struck, displacements) = (&self.struck[..], solver.displacements());
        let fast = lists.collect(team, team.parts(bodies.awake.len(), BODIES_GRAIN), &|part, fast| {
            let is_fast = |&place: &usize| {
                let (body, displacement) = (bodies.rigid(bodies.awake[place]), &displacements[place]);
                let (Velocity { linear, angular, .. }, reach) = (*displacement, body.transform.reach);
                let safe = SAFE_MOTION * body.transform.thickness;
                // The square of a sum of two is at most twice the sum of their squares.
                let is_fast = 2.0 * (linear.dot(linear) + angular.dot(angular) * reach * reach) > safe * safe;
                (is_fast || struck[place]) && is_valid(displacement) && body.mass.integrated > 0.0
            };
            fast.extend(part.range(bodies.awake.len()).filter(is_fast).map(|place| place as u32))
        })?;
        self.fast.clear();
        // Room for all now, so that a later step with more fast bodies does not allocate.
        self.fast.reserve(bodies.awake.len())?;
        self.fast.extend_from_slice(fast)
    }

    /// Follows each of those, and adds what it meets to `hits`. `swept` is the narrow phase's.
    #[inline(never)]
    pub fn run(&mut self, scene: &Environment<D>, swept: &[bool], hits: &mut Buffer<Contact<D>>) -> Result<()> {
        self.results.clear();
        self.replayed.clear();
        if scene.settings.has_hook {
            // The order of the awake list must not show in that of its calls.
            self.fast.shell_sort_by_key(|&place| scene.bodies.index(scene.bodies.awake[place as usize]));
        }
        for number in 0..self.fast.len() {
            let place = self.fast[number] as usize;
            let (slot, linear) = (scene.bodies.awake[place], scene.solver.displacements()[place].linear);
            // One that has just woken has not been through the narrow phase.
            let result = self.follow(scene, place, swept.get(place).is_none_or(|&swept| swept), hits)?;
            let Transform { primitive, thickness, .. } = &scene.bodies.rigid(slot).transform;
            let travel = result.map_or(linear, |end| end - primitive.position);
            if scene.bodies.sensors > 0 && travel.length() > SAFE_MOTION * thickness {
                sensors::sweep(scene, slot, travel.into(), hits)?;
            }
        }
        self.replayed.sort_unstable();
        Ok(())
    }

    /// Finds the bodies that are in the way of a kinematic one that turns fast, such as a flipper.
    fn find_struck(&mut self, bodies: &BodySet<D>, broad_phase: &BroadPhase<D>, solver: &Solver<D>) -> Result<()> {
        self.struck.refill(bodies.awake.len(), false)?;
        let awake = bodies.awake.iter().zip(solver.displacements()).take_while(|_| bodies.any(Role::Kinematic));
        for (&slot, displacement) in awake.filter(|&(&slot, _)| bodies.tag(slot).role == Role::Kinematic) {
            if displacement.angular.length() > FAST_TURN {
                let error = contact_error(bodies.rigid(slot), displacement);
                let aabb = bodies.proxies[slot as usize].swept_aabb.aabb();
                for tree in [broad_phase.awake_bodies(), broad_phase.sleeping_bodies()] {
                    tree.query(&aabb, |other| {
                        if let Some(place) = bodies.solver_indices[other as usize].place() {
                            let is_near = bodies.proxies[other as usize].swept_aabb.aabb().overlaps(&aabb);
                            self.struck[place] |=
                                is_near && error > SAFE_MOTION * bodies.rigid(other).transform.thickness;
                        }
                        Ok(())
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Steps a body again if its path calls for that, and then gives where it ends.
    #[inline(never)]
    fn follow(
        &mut self,
        scene: &Environment<D>,
        place: usize,
        swept: bool,
        hits: &mut Buffer<Contact<D>>,
    ) -> Result<Option<D::VectorW<f32>>> {
        let Some(time) = self.last_safe_time(scene, place, swept)? else { return Ok(None) };
        let (slot, from_start) = (scene.bodies.awake[place], !scene.is_coupled(place));
        let mut start = (*scene.bodies.rigid(slot), 0.0);
        if !from_start {
            // It goes on from there with the velocity that it ended with, which has all its forces in it.
            start = (scene.path(slot).after(time).place(&start.0), time);
            (start.0.motion.velocity, start.0.acceleration) = (scene.solver.velocities()[place], Record::zero());
        }
        let earlier_hits = hits.len();
        let result = self.replay.run(scene, slot, start, hits)?;
        let Some(body) = result.filter(|_| from_start || hits.len() > earlier_hits) else { return Ok(None) };
        self.results.push((slot, body))?;
        self.replayed.extend(from_start.then_some(slot))?;
        Ok(Some(body.transform.primitive.position))
    }

    /// For how long a body's path can be trusted, or `None` if that is to its end.
    #[inline(always)]
    fn last_safe_time(&mut self, scene: &Environment<D>, place: usize, swept: bool) -> Result<Option<f32>> {
        let (slot, displacement) = (scene.bodies.awake[place], &scene.solver.displacements()[place]);
        let (body, tag) = (scene.bodies.rigid(slot), scene.bodies.tag(slot));
        let (error, thickness) = (contact_error(body, displacement), body.transform.thickness);
        let strays = error > SAFE_MOTION * thickness || self.struck[place];
        // A mesh's contacts leave out a ridge that only a turn brings near.
        let tips = min(swing(body, displacement), displacement.linear.length()) > SAFE_MOTION * thickness
            && scene.solver.has_contact(place);
        if tag.role != Role::Awake || tag.sensor || !(strays || swept || tips) {
            return Ok(None);
        }
        // One that runs along a curve would cut its corners, and one that a flipper strikes would leave too early.
        let follows_curve = swept && strays && displacement.linear.length() > CURVE_TRAVEL * body.transform.reach;
        let is_struck = self.struck[place] && scene.solver.has_contact(place);
        if (follows_curve || is_struck) && !scene.is_coupled(place) {
            return Ok(Some(0.0));
        }
        let path = scene.path(slot);
        self.obstacles.clear();
        scene.find_obstacles(slot, &path.aabb(&scene.bodies.proxies[slot as usize], scene.dt), &mut self.obstacles)?;
        // On the path that was foreseen, its contacts hold it against a convex obstacle.
        let doubtful = |&other: &u32| strays || scene.bodies.tag(other).class == ShapeClass::Composite;
        Ok(check::safe_time(scene, slot, &path, self.obstacles.iter().copied().filter(doubtful), [0.0, scene.dt]))
    }
}

/// An estimate of how far a displacement takes a body's surface from where its contacts allow for.
fn contact_error<D: Dynamics>(body: &RigidBody<D>, displacement: &Velocity<D>) -> f32 {
    let Transform { travel, swing: foreseen_swing, .. } = &body.transform;
    let nearest = *travel * clamp(displacement.linear.dot(*travel).div_or_zero(travel.dot(*travel)), 0.0, 1.0);
    let swing = swing(body, displacement);
    let nonlinear = swing * min(displacement.angular.length() / NONLINEAR_TURN, 1.0);
    (displacement.linear - nearest).length() + max(swing - foreseen_swing, nonlinear)
}

/// How far the turn of a displacement moves a body's surface.
fn swing<D: Dynamics>(body: &RigidBody<D>, displacement: &Velocity<D>) -> f32 {
    min(D::swing(displacement.angular, &body.transform.primitive, body.transform.reach), 2.0 * body.mass.max_swing)
}
