//! One pass over the constraints, with one in each lane.

use super::bodies::SharedBodies;
use super::constraint::{Constraint, Motions, PointValues, flush, with_point_count};
use super::graph::Edge;
use super::parameters::Parameters;
use super::rolling::SurfaceConstraint;
use super::spring::Softness;
use crate::collision::wide::PrimitiveW;
use crate::dynamics::manifold::ContactGeometry;
use crate::dynamics::{Dynamics, PersistentManifold, Proximity, RigidBody, Surface, Velocity};
use crate::math::Linear;
use crate::simd::{Kernel, LaneIndex, Lanes, Mask, Offsets, Record, Shared, as_lanes, gather, scatter};

/// Manifolds that take no more room than this are near at hand, and prefetching them only costs time.
const CACHED_BYTES: usize = 1 << 20;

/// What a pass does.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Makes the constraints, and their warm start. Answers whether any could bounce.
    Prepare,
    /// Gives the constraints their own surfaces. Answers as the last does.
    PrepareSurfaces,
    /// Solves rolling resistance.
    Rolling,
    /// Gives the manifolds their torques against rolling.
    StoreRolling,
    /// Answers whether any bounced.
    Restitution,
    /// Solves the normal constraints, with biases from how far the bodies have `moved`.
    Normal { moved: bool },
    /// The `last` of a substep marks the constraints that carry an impact, and answers how many.
    NormalAndFriction { last: bool },
    /// Solves soft contacts: the normal constraints with new biases, or those with the old and then `friction`.
    Springs { softness: Softness, friction: bool, last: bool },
    /// Solves the normal constraints that carry a hard impact.
    Impact,
    /// Takes the impacts that are over out of the warm start.
    Restart,
    /// Gives the manifolds their impulses.
    Store { correct_positions: bool },
    /// Parts overlaps by giving the bodies speed.
    Baumgarte,
}

/// A pass over a range of the graph.
pub struct Pass<'a, D: Dynamics> {
    pub stage: Stage,
    pub parameters: &'a Parameters,
    pub edges: &'a [Edge],
    pub indices: Offsets<'a, Velocity<D>>,
    /// The memory for their constraints in lanes, and for those of their surfaces if they have any.
    pub constraints: &'a mut [f32],
    pub surface_constraints: &'a mut [f32],
    /// At each constraint's first edge, whether it carries an impact.
    pub impacts: &'a mut [bool],
    pub bodies: &'a [RigidBody<D>],
    pub manifolds: Shared<'a, PersistentManifold<D>>,
    pub proximities: Shared<'a, Proximity>,
    pub surfaces: &'a [Surface<D>],
    pub motions: SharedBodies<'a, D>,
}

/// Runs a loop in a function of its own, so that it has the registers to itself.
macro_rules! separately {
    ($work:block) => {
        F::out_of_line(
            #[inline(always)]
            || $work,
        )
    };
}

impl<D: Dynamics> Kernel for Pass<'_, D> {
    /// A count that is zero if the stage answers no.
    type Output = u32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> u32 {
        let Self { parameters, edges, bodies, impacts, mut manifolds, mut proximities, mut motions, .. } = self;
        let (manifolds, proximities) = (&mut manifolds, &mut proximities);
        let SharedBodies { velocities, displacements, warm_starts } = &mut motions;
        let constraints = as_lanes::<Constraint<D, F>>(self.constraints);
        let surfaces = as_lanes::<SurfaceConstraint<D, F>>(self.surface_constraints);
        let lanes = |number: usize| LaneEdges {
            edges: &edges[number * F::LEN..][..F::LEN],
            indices: self.indices.lanes::<F>(number),
        };
        let (mut answer, mut impact_count) = (false, 0);
        match self.stage {
            Stage::Prepare => separately!({
                let ahead =
                    if manifolds.len() * size_of::<PersistentManifold<D>>() > CACHED_BYTES { F::LEN } else { 0 };
                for (number, constraint) in constraints.iter_mut().enumerate() {
                    // The next constraint's manifolds lie anywhere in the pool.
                    let next = edges.iter().skip((number + 1) * F::LEN).take(ahead);
                    next.for_each(|edge| manifolds[edge.manifold as usize].prefetch());
                    answer |= prepare(constraint, lanes(number), parameters, bodies, manifolds, warm_starts);
                }
            }),
            Stage::PrepareSurfaces => separately!({
                for (number, (constraint, own)) in constraints.iter_mut().zip(surfaces).enumerate() {
                    let (at, mut pair) = (lanes(number), lanes(number).read(warm_starts));
                    let surface: Surface<D, F> = gather(self.surfaces, at.manifolds(), |surface| surface);
                    (constraint.friction.coefficient, constraint.restitution) = (surface.friction, surface.restitution);
                    let torque = at.rolling_torques::<F>(manifolds);
                    *own = SurfaceConstraint::new(constraint, &surface, torque * F::splat(parameters.force_time));
                    constraint.apply_moment(own.rolling_impulse, &mut pair);
                    at.write(pair, warm_starts);
                    answer |= surface.restitution.simd_gt(F::zero()).any();
                }
            }),
            Stage::Rolling => separately!({
                for (number, (constraint, own)) in constraints.iter().zip(surfaces).enumerate() {
                    let mut pair = lanes(number).read(velocities);
                    own.solve_rolling(constraint, &mut pair);
                    lanes(number).write(pair, velocities);
                }
            }),
            Stage::StoreRolling => separately!({
                let (kept, gain) = parameters.blend::<F>();
                for (number, own) in surfaces.iter().enumerate() {
                    let at = lanes(number);
                    let next = (at.rolling_torques::<F>(manifolds) * kept + own.rolling_impulse * gain).map(flush);
                    for (lane, edge) in at.edges.iter().enumerate() {
                        let torque = manifolds[edge.manifold as usize].rolling_torque.numbers_mut();
                        torque.iter_mut().zip(next.numbers()).for_each(|(number, all)| *number = all.lane(lane));
                    }
                }
            }),
            Stage::Restitution => separately!({
                for (number, constraint) in constraints.iter_mut().enumerate() {
                    if constraint.restitution.simd_gt(F::zero()).any() {
                        let (at, mut pair) = (lanes(number), lanes(number).read(velocities));
                        if constraint.solve_restitution(&mut pair, &at.read(displacements), parameters) {
                            at.write(pair, velocities);
                            answer = true;
                        }
                    }
                }
            }),
            Stage::Normal { moved } => separately!({
                for (number, constraint) in constraints.iter_mut().enumerate() {
                    let (at, mut parted) = (lanes(number), PointValues::<D, F>::zero());
                    if moved {
                        let pair = at.read(displacements);
                        parted = with_point_count!(constraint, |n| constraint.normal_speeds(n, &pair));
                    }
                    let mut pair = at.read(velocities);
                    with_point_count!(constraint, |n| constraint.solve_speculative(n, &mut pair, &parted, parameters));
                    at.write(pair, velocities);
                }
            }),
            Stage::NormalAndFriction { last } => separately!({
                for (number, constraint) in constraints.iter_mut().enumerate() {
                    let (at, mut pair) = (lanes(number), lanes(number).read(velocities));
                    let belt = belt(surfaces, number);
                    let impact = with_point_count!(constraint, |n| {
                        constraint.solve_normal(n, None, &mut pair, parameters);
                        constraint.solve_friction(n, belt, &mut pair);
                        if last {
                            constraint.end_substep(n);
                        }
                        last && constraint.carries_impact(n, 0.0).any()
                    });
                    at.write(pair, velocities);
                    (impacts[number * F::LEN], impact_count) = (impact, impact_count + u32::from(impact));
                }
            }),
            Stage::Springs { softness, friction, last } => separately!({
                for (number, constraint) in constraints.iter_mut().enumerate() {
                    let (at, mut pair, n) = (lanes(number), lanes(number).read(velocities), constraint.point_count());
                    if !friction {
                        let parted = constraint.normal_speeds(n, &at.read(displacements));
                        constraint.set_spring_biases(&parted, &softness, parameters);
                    }
                    constraint.solve_springs(&mut pair, &softness);
                    if friction {
                        constraint.solve_friction(n, belt(surfaces, number), &mut pair);
                    }
                    if last {
                        constraint.end_substep(n);
                    }
                    at.write(pair, velocities);
                }
            }),
            Stage::Impact => separately!({
                for number in (0..constraints.len()).filter(|number| impacts[number * F::LEN]) {
                    let (constraint, at) = (&mut constraints[number], lanes(number));
                    solve_impact(constraint, at, velocities, parameters);
                }
            }),
            Stage::Restart => separately!({
                for number in (0..constraints.len()).filter(|number| impacts[number * F::LEN]) {
                    let (constraint, at) = (&mut constraints[number], lanes(number));
                    let spent = constraint.spent_share();
                    if spent.simd_gt(F::zero()).any() {
                        let mut pair = at.read(warm_starts);
                        constraint.restart(spent, &mut pair, parameters);
                        at.write(pair, warm_starts);
                    }
                }
            }),
            Stage::Store { correct_positions } => separately!({
                for (number, constraint) in constraints.iter().enumerate() {
                    let at = lanes(number);
                    with_point_count!(constraint, |n| store(constraint, n, at, parameters, manifolds, proximities));
                    if correct_positions {
                        let mut pair = at.read(displacements);
                        if with_point_count!(constraint, |n| constraint.correct_positions(n, &mut pair, parameters)) {
                            at.write(pair, displacements);
                        }
                    }
                }
            }),
            Stage::Baumgarte => separately!({
                for (number, constraint) in constraints.iter().enumerate() {
                    let mut pair = lanes(number).read(velocities);
                    if constraint.apply_baumgarte(&mut pair, parameters) {
                        lanes(number).write(pair, velocities);
                    }
                }
            }),
        }
        impact_count + u32::from(answer)
    }
}

/// Says whether any lane could bounce.
#[inline(always)]
fn prepare<D: Dynamics, F: Lanes>(
    constraint: &mut Constraint<D, F>,
    at: LaneEdges<D>,
    parameters: &Parameters,
    bodies: &[RigidBody<D>],
    manifolds: &Shared<PersistentManifold<D>>,
    warm_starts: &mut Shared<Velocity<D>>,
) -> bool {
    let (places, slots) = (at.manifolds(), [at.bodies(0), at.bodies(1)]);
    let mut geometry: ContactGeometry<D, F> = gather(manifolds, places, |manifold| &manifold.geometry);
    let first: PrimitiveW<D, F> = gather(bodies, slots[0], |body| &body.transform.primitive);
    let second: PrimitiveW<D, F> = gather(bodies, slots[1], |body| &body.transform.primitive);
    let separations;
    (geometry.manifold.patch.normal, separations) = geometry.update(&first, &second);
    constraint.load(
        &geometry.manifold,
        [gather(bodies, slots[0], |body| &body.material), gather(bodies, slots[1], |body| &body.material)],
    );
    let start = gather(manifolds, places, |manifold| &manifold.warm_start);
    let mut pair = at.read(warm_starts);
    with_point_count!(constraint, |n| {
        constraint.prepare(n, &geometry.manifold, &separations, &start, parameters);
        constraint.warm_start(n, &mut pair);
    });
    at.write(pair, warm_starts);
    (constraint.restitution * geometry.manifold.count).simd_gt(F::zero()).any()
}

/// The velocity of a constraint's second surface.
#[inline(always)]
fn belt<D: Dynamics, F: Lanes>(surfaces: &[SurfaceConstraint<D, F>], number: usize) -> D::VectorW<F> {
    if let Some(surface) = surfaces.get(number) { surface.velocity } else { Record::zero() }
}

#[inline(always)]
fn solve_impact<D: Dynamics, F: Lanes>(
    constraint: &mut Constraint<D, F>,
    at: LaneEdges<D>,
    velocities: &mut Shared<Velocity<D>>,
    parameters: &Parameters,
) {
    let (n, growth) = (constraint.point_count(), constraint.growth);
    let lanes = constraint.carries_impact(n, parameters.hard_impact_speed);
    if lanes.any() {
        let mut pair = at.read(velocities);
        let (changes, _) = constraint.solve_normal(n, Some(lanes), &mut pair, parameters);
        constraint.add_to_totals(n, changes);
        constraint.growth = F::select(lanes, constraint.growth, growth);
        at.write(pair, velocities);
    }
}

#[inline(always)]
fn store<D: Dynamics, F: Lanes>(
    constraint: &Constraint<D, F>,
    n: usize,
    at: LaneEdges<D>,
    parameters: &Parameters,
    manifolds: &mut Shared<PersistentManifold<D>>,
    proximities: &mut Shared<Proximity>,
) {
    let (places, (report, nearest)) = (at.manifolds(), constraint.report(n));
    let start = gather(manifolds, places, |manifold| &manifold.warm_start);
    scatter(constraint.next_warm_start(n, &start, parameters), manifolds, places, |manifold| &mut manifold.warm_start);
    scatter(report, manifolds, places, |manifold| &mut manifold.report);
    let touching = nearest.simd_le(F::splat(parameters.touching[0])).bits();
    let near = nearest.simd_le(F::splat(parameters.touching[1])).bits();
    for lane in 0..F::LEN {
        let proximity = Proximity::new(touching >> lane & 1 == 1, near >> lane & 1 == 1);
        // Other workers have manifolds on the same cache line, so only a change is written.
        if proximities[places(lane) as usize] != proximity {
            proximities[places(lane) as usize] = proximity;
        }
    }
}

/// The edges in one constraint's lanes.
#[derive(Clone, Copy)]
struct LaneEdges<'a, D: Dynamics> {
    edges: &'a [Edge],
    indices: Offsets<'a, Velocity<D>>,
}

impl<D: Dynamics> LaneEdges<'_, D> {
    #[inline(always)]
    fn manifolds(self) -> impl LaneIndex {
        #[inline(always)]
        move |lane: usize| self.edges[lane].manifold
    }

    #[inline(always)]
    fn bodies(self, side: usize) -> impl LaneIndex {
        #[inline(always)]
        move |lane: usize| self.edges[lane].bodies[side]
    }

    /// A torque is too short a record to gather.
    #[inline(always)]
    fn rolling_torques<F: Lanes>(self, manifolds: &Shared<PersistentManifold<D>>) -> D::AngularW<F> {
        let mut torque = D::AngularW::<F>::zero();
        for (k, all) in torque.numbers_mut().iter_mut().enumerate() {
            *all = F::from_fn(|lane| manifolds[self.edges[lane].manifold as usize].rolling_torque.numbers()[k]);
        }
        torque
    }

    #[inline(always)]
    fn read<F: Lanes>(self, motions: &Shared<Velocity<D>>) -> Motions<D, F> {
        [self.indices.gather(0, motions), self.indices.gather(2, motions)]
    }

    #[inline(always)]
    fn write<F: Lanes>(self, [first, second]: Motions<D, F>, motions: &mut Shared<Velocity<D>>) {
        self.indices.scatter(first, 1, motions);
        self.indices.scatter(second, 3, motions);
    }
}
