//! The manifolds of balls, boxes, capsules and small polygons, with a pair in each lane.

use super::edits::Edits;
use super::recycle::{RelativePose, Support, is_face};
use super::relative_motion::RelativeMotion;
use super::{Context, SharedGraph, midstep};
use crate::collision::wide;
use crate::collision::wide::{ManifoldW, PrimitiveW};
use crate::dynamics::{ContactGeometry, Dynamics, PersistentManifold, Transform, Velocity, WarmStart};
use crate::error::Result;
use crate::math::Linear;
use crate::memory::Buffer;
use crate::scene::contact_graph::Method;
use crate::scene::manifold_pool::NO_MANIFOLD;
use crate::simd::{
    ItemsMut, Kernel, LaneIndex, Lanes, Lookahead, MAX_LANES, Mask, floats, gather, padded, scatter, select, set_bits,
};

/// Collides a queue of pairs that have one method.
pub struct Batch<'a, 'g, D: Dynamics> {
    pub method: Method,
    pub queue: &'a [u32],
    pub graph: &'a mut SharedGraph<'g, D>,
    pub context: Context<'a, D>,
    pub edits: &'a mut Edits<D>,
    /// Receives the pairs that are left for the general method.
    pub passed: &'a mut Buffer<u32>,
}

/// A bit for each lane.
struct Outcome {
    had_manifold: u32,
    needs_manifold: u32,
    passed: u32,
    face: u32,
}

impl<D: Dynamics> Kernel for Batch<'_, '_, D> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Result<()> {
        for ids in self.queue.chunks(F::LEN) {
            let (at, mut slots, mut had_manifold) = (padded::<F>(ids), [[0; MAX_LANES]; 2], 0);
            let [firsts, seconds] = &mut slots;
            for (lane, (first, second)) in firsts.iter_mut().zip(seconds).enumerate().take(F::LEN) {
                let pair = &self.graph.pairs[at(lane) as usize];
                [*first, *second] = pair.bodies;
                had_manifold |= u32::from(pair.manifolds != NO_MANIFOLD) << lane;
                self.graph.pool.manifolds[pair.manifolds as usize].prefetch();
            }
            let first: Transform<D, F> =
                gather(&self.context.bodies.rigids, |lane| slots[0][lane], |body| &body.transform);
            let second: Transform<D, F> =
                gather(&self.context.bodies.rigids, |lane| slots[1][lane], |body| &body.transform);
            let motion = RelativeMotion::new(&first, &second, self.context.margin);
            let (mut a, mut b, margin) = (first.primitive, second.primitive, motion.margin + motion.travel.length());
            if matches!(self.method, Method::Capsules | Method::Polygons) {
                self.turn_to_midstep(&mut a, &slots[0]);
                self.turn_to_midstep(&mut b, &slots[1]);
            }
            let mut undecided = 0;
            let manifold = match self.method {
                Method::BallBall => wide::ball_ball(&a, &b, margin),
                Method::BallBox => wide::ball_box(&a, &b, margin),
                Method::BoxBox | Method::General => D::boxes_wide(&a, &b, margin, &mut Lookahead::default()),
                Method::Capsules => {
                    let (manifold, is_undecided) = wide::capsule_capsule(&a, &b, margin);
                    undecided = is_undecided.bits();
                    manifold
                }
                Method::Polygons => {
                    let mut own = gather(&self.context.bodies.polygons, |lane| slots[0][lane], |polygon| polygon);
                    let mut other = gather(&self.context.bodies.polygons, |lane| slots[1][lane], |polygon| polygon);
                    let manifold = D::polygons_wide([&mut own, &mut other], [&a, &b], margin);
                    // A polygon is a copy, and the engine may have destroyed its geometry since.
                    for lane in manifold.count.simd_gt(F::zero()).lanes() {
                        undecided |=
                            u32::from(slots.iter().any(|slots| self.context.shapes.get(slots[lane]).is_none())) << lane;
                    }
                    manifold
                }
            };

            let present = (1 << ids.len()) - 1;
            let found = manifold.count.simd_gt(F::zero()).bits() & present;
            let passed = found & (motion.slides_past(&manifold.patch).bits() | undecided);
            let needs_manifold = found & motion.needs(&manifold.patch).bits() & !passed;
            let face = is_face(&manifold.patch, motion.size).bits();
            let outcome = Outcome { had_manifold: had_manifold & present, needs_manifold, passed, face };
            let places = self.allocate(ids, &outcome, floats(core::slice::from_ref(&manifold.count)))?;
            let places = |lane: usize| places[lane];
            if needs_manifold != 0 {
                let manifolds = &mut self.graph.pool.manifolds.chain(&mut self.edits.manifolds);
                // A ball has only one point.
                if !matches!(self.method, Method::BallBall | Method::BallBox) {
                    match_points(&manifold, manifolds, places);
                }
                let geometry = ContactGeometry { manifold, rotations: [a.rotation, b.rotation] };
                scatter(geometry, manifolds, places, |new| &mut new.geometry);
                scatter(RelativePose::new(&first, &second), &mut self.graph.validities, at, |validity| {
                    &mut validity.pose
                });
            }
        }
        Ok(())
    }
}

impl<D: Dynamics> Batch<'_, '_, D> {
    /// Turns those of the bodies in `slots` that may rock.
    #[inline(always)]
    fn turn_to_midstep<F: Lanes>(&self, primitive: &mut PrimitiveW<D, F>, slots: &[u32; MAX_LANES]) {
        let dt =
            F::from_fn(|lane| if midstep::rocks(self.context.bodies.tag(slots[lane])) { self.context.dt } else { 0.0 });
        let rocks = dt.simd_gt(F::zero());
        if rocks.any() {
            let velocity: Velocity<D, F> =
                gather(&self.context.bodies.rigids, |lane| slots[lane], |body| &body.motion.velocity);
            let turned = midstep::rotation::<D, F>(primitive.rotation, velocity.angular, dt);
            primitive.rotation = select(rocks, turned, primitive.rotation);
        }
    }

    /// Gives each lane a place for its manifold, in the pool or after that among the edits, and frees those not needed.
    #[inline(never)]
    fn allocate(&mut self, ids: &[u32], outcome: &Outcome, counts: &[f32]) -> Result<[u32; MAX_LANES]> {
        let SharedGraph { pairs, pool, validities, .. } = self.graph;
        for lane in set_bits(outcome.passed) {
            validities[ids[lane] as usize].expire();
            self.passed.push(ids[lane])?;
        }
        for lane in set_bits(outcome.had_manifold & !outcome.needs_manifold & !outcome.passed) {
            self.edits.replace(ids[lane], &[])?;
        }
        let mut places = [(pool.manifolds.len() + Edits::<D>::SPARE) as u32; MAX_LANES];
        for lane in set_bits(outcome.needs_manifold) {
            let pair = &pairs[ids[lane] as usize];
            if pair.manifolds == NO_MANIFOLD {
                places[lane] = (pool.manifolds.len() + self.edits.add(ids[lane])?) as u32;
            } else {
                places[lane] = pair.manifolds;
                pool.set_points(pair.manifolds, counts[lane] as u32);
            }
            let rocks = matches!(self.method, Method::Capsules | Method::Polygons)
                && pair.bodies.iter().any(|&slot| self.context.bodies.tag(slot).rocks);
            let support = Support::new(outcome.face >> lane & 1 == 1, rocks);
            validities[ids[lane] as usize].set_in_contact(self.context.margin, support, pair.grounded);
        }
        Ok(places)
    }
}

/// Hands the forces of the manifolds at `places` to the points of the new ones.
#[inline(always)]
fn match_points<D: Dynamics, F: Lanes>(
    new: &ManifoldW<D, F>,
    manifolds: &mut impl ItemsMut<Item = PersistentManifold<D>>,
    places: impl LaneIndex,
) {
    let old: ManifoldW<D, F> = gather(manifolds, places, |old| &old.geometry.manifold);
    let warm_start: WarmStart<D, F> = gather(manifolds, places, |old| &old.warm_start);
    scatter(warm_start.matched(&old.patch.points, &new.patch.points), manifolds, places, |new| &mut new.warm_start);
}
