//! The manifolds of any pair, one pair at a time.

use super::edits::Edits;
use super::midstep::{self, rocks};
use super::placed::PlacedPair;
use super::recycle::{RelativePose, Support, is_face};
use super::relative_motion::RelativeMotion;
use super::{Context, SharedGraph};
use crate::collision::PairCache;
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::math::{Linear, Pose, Vector, min};
use crate::memory::Buffer;
use crate::scene::bodies::BodySet;
use crate::scene::contact_graph::NO_CACHE;
use crate::scene::manifold_pool::{NO_MANIFOLD, SharedPool};
use crate::simd::prefetch;

/// A disc that is tilted at all rolls on its rim, between its points. So to be a face, it must be this much more level.
const RIM_LEVEL: f32 = 0.1;
/// Bodies that close by more than this many times the smaller's reach are swept before anything else. Looking that far
/// around a body would bring in much that it never meets.
const FAST: f32 = 2.0;
/// Bodies that pass each other have a contact within this share of the margin at rest.
const GRAZING: f32 = 0.1;
/// A mesh or compound that has no manifold looks this many margins further, so that its gap lasts for some steps.
const LOOK_AHEAD: f32 = 2.0;
/// Four points may span only the low half of a tilted face. So that the other half cannot sink into the ground unseen,
/// they are kept for a drift of no more than this share of the margin.
const GROUNDED_DRIFT: f32 = 0.25;
/// Manifolds of the same parts whose normals have at least this cosine are the same contact.
const SAME_NORMAL: f32 = 0.95;
/// A manifold's predecessor is looked for among this many. They come in much the same order at each step.
const MAX_COMPARED: usize = 16;

/// The manifolds of one pair, before they go into the pool.
#[derive(Default)]
pub struct General<D: Dynamics> {
    fresh: Buffer<PersistentManifold<D>>,
    /// The places of the pair's old manifolds that have no successor yet. The last is the first that was found.
    predecessors: Buffer<u32>,
}

impl<D: Dynamics> General<D> {
    /// Finds the manifolds of some pairs again, and how long they will hold. Each but a sensor's must have a cache.
    pub fn collide_all(
        &mut self,
        ids: &[u32],
        graph: &mut SharedGraph<D>,
        context: Context<D>,
        edits: &mut Edits<D>,
    ) -> Result<()> {
        for (place, &id) in ids.iter().enumerate() {
            if let Some(&next) = ids.get(place + 2) {
                Self::prefetch(next, graph, context.bodies);
            }
            self.collide(id, graph, context)?;
            self.keep(id, graph, edits)?;
        }
        Ok(())
    }

    /// Starts to bring what a pair needs into the cache.
    #[inline(always)]
    fn prefetch(id: u32, graph: &SharedGraph<D>, bodies: &BodySet<D>) {
        let pair = &graph.pairs[id as usize];
        graph.pool.manifolds[pair.manifolds as usize].prefetch();
        if pair.cache != NO_CACHE {
            prefetch(&raw const graph.caches[pair.cache as usize]);
        }
        pair.bodies.iter().for_each(|&slot| prefetch(&raw const bodies.rigid(slot).transform));
    }

    /// Fills `fresh` with a pair's manifolds, and sets its validity.
    #[inline(always)]
    fn collide(&mut self, id: u32, graph: &mut SharedGraph<D>, context: Context<D>) -> Result<()> {
        let Context { bodies, shapes, margin, dt } = context;
        let (pair, validity) = (&graph.pairs[id as usize], &mut graph.validities[id as usize]);
        let [first, second] = pair.bodies.map(|slot| &bodies.rigid(slot).transform);
        let motion = RelativeMotion::new(first, second, margin);
        self.fresh.clear();
        validity.pose = RelativePose::new(first, second);
        validity.expire();
        let poses = pair
            .bodies
            .map(|slot| if pair.sensor { bodies.rigid(slot).pose() } else { midstep_pose(slot, bodies, dt) });
        match PlacedPair::new(pair.bodies, poses, shapes) {
            None => {}
            Some(placed) if pair.sensor => placed.collide(D::Vector::ZERO, D::Vector::ZERO, 0.0, &mut self.fresh)?,
            Some(placed) => {
                let extra = if pair.manifolds == NO_MANIFOLD { LOOK_AHEAD * margin } else { 0.0 };
                let cache = &mut graph.caches[pair.cache as usize];
                let resumes_apart = pair.manifolds == NO_MANIFOLD && *cache != PairCache::<D>::default();
                let mut gap = self.collide_speculative(&placed, &motion, margin, extra, cache)?;
                if resumes_apart && !self.fresh.is_empty() {
                    // A contact starts afresh, so that it does not depend on when the broad phase found the pair.
                    *cache = PairCache::<D>::default();
                    gap = self.collide_speculative(&placed, &motion, margin, extra, cache)?;
                }
                match gap {
                    Some(gap) if self.fresh.is_empty() => validity.set_apart(gap - margin),
                    Some(_) => {
                        let rocks = pair.bodies.iter().any(|&slot| bodies.tag(slot).rocks);
                        let size = if rocks { RIM_LEVEL * motion.size } else { motion.size };
                        let face = self.fresh.iter().any(|manifold| is_face(manifold.patch(), size));
                        validity.set_in_contact(margin, Support::new(face, rocks), pair.grounded);
                        if pair.grounded {
                            validity.limit_drift(GROUNDED_DRIFT * margin / motion.size);
                        }
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// Puts the fresh manifolds in the place of a pair's old ones, with their forces.
    #[inline(always)]
    fn keep(&mut self, id: u32, graph: &mut SharedGraph<D>, edits: &mut Edits<D>) -> Result<()> {
        let pair = &graph.pairs[id as usize];
        if let ([manifold], Some(place)) = (&mut self.fresh[..], graph.pool.only(pair.manifolds)) {
            let old = &graph.pool.manifolds[place as usize];
            if manifold.children_and_triangles()[0] == old.children_and_triangles()[0] {
                manifold.inherit(old);
            }
            graph.pool.replace(place, core::slice::from_ref(manifold));
            return Ok(());
        }
        if pair.manifolds != NO_MANIFOLD && !self.fresh.is_empty() {
            self.inherit(&graph.pool, pair.manifolds)?;
        }
        if graph.pool.list(pair.manifolds).count() != self.fresh.len() {
            return edits.replace(id, &self.fresh);
        }
        graph.pool.replace(pair.manifolds, &self.fresh);
        Ok(())
    }

    /// Finds the manifolds whose gaps may close in the step. Gives a bound on the other gaps, if it has looked all round.
    ///
    /// A manifold stands for a plane. If the bodies go far along that plane before they meet, the wrong one would
    /// deflect them, or stop them though they pass. Then the manifolds are found where they do meet.
    fn collide_speculative(
        &mut self,
        placed: &PlacedPair<D>,
        motion: &RelativeMotion<D, f32>,
        margin: f32,
        extra: f32,
        cache: &mut PairCache<D>,
    ) -> Result<Option<f32>> {
        let (travel, distance, fresh) = (D::Vector::from(motion.travel), motion.travel.length(), &mut self.fresh);
        let mut gap = None;
        fresh.clear();
        if distance <= FAST * motion.size {
            let reach = motion.margin + distance;
            let reach = placed.collide_cached(travel, [reach, reach + extra], cache, fresh)?;
            if !fresh.iter().any(|manifold| motion.slides_past(manifold.patch())) {
                gap = Some(fresh.iter().map(|manifold| manifold.patch().min_separation()).fold(reach, min));
            }
        }
        if gap.is_none() {
            fresh.clear();
            let (t, reach) = match placed.time_of_impact(travel) {
                Some(t) => (Some(t), motion.margin + min(distance * (1.0 - t), FAST * motion.size)),
                None => (None, motion.swing + GRAZING * margin),
            };
            let [advance, onward] = t.map_or([D::Vector::ZERO; 2], |t| [travel * t, travel * (1.0 - t)]);
            placed.collide(advance, onward, reach, fresh)?;
        }
        fresh.retain(|manifold| motion.needs(manifold.patch()));
        Ok(gap)
    }

    /// Gives each fresh manifold the forces of its predecessor in `list`.
    fn inherit(&mut self, pool: &SharedPool<D>, list: u32) -> Result<()> {
        self.predecessors.clear();
        self.predecessors.extend(pool.list(list))?;
        for manifold in self.fresh.iter_mut() {
            let likeness = |place: usize| {
                let old = &pool.manifolds[self.predecessors[place] as usize];
                let (was, is) = (old.children_and_triangles(), manifold.children_and_triangles());
                let cosine = old.patch().normal.dot(manifold.patch().normal);
                let same = was[0] == is[0] && (was[1] == is[1] || cosine > SAME_NORMAL);
                same.then_some((place, cosine))
            };
            let compared = self.predecessors.len().saturating_sub(MAX_COMPARED)..self.predecessors.len();
            if let Some((place, _)) = compared.filter_map(likeness).max_by(|a, b| a.1.total_cmp(&b.1)) {
                manifold.inherit(&pool.manifolds[self.predecessors[place] as usize]);
                self.predecessors[place..].rotate_left(1);
                self.predecessors.pop();
            }
        }
        Ok(())
    }
}

/// The pose at which to collide a body.
#[inline(always)]
fn midstep_pose<D: Dynamics>(slot: u32, bodies: &BodySet<D>, dt: f32) -> Pose<D> {
    let body = bodies.rigid(slot);
    if !rocks(bodies.tag(slot)) {
        return body.pose();
    }
    let rotation = midstep::rotation::<D, f32>(body.transform.primitive.rotation, body.motion.velocity.angular, dt);
    Pose { rotation: D::rotation_from_w(rotation), ..body.pose() }
}
