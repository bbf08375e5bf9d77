//! The narrow phase: finds the speculative contacts that a step will need, ahead of the bodies' motion.
//!
//! A pair is looked at again only when its last result has run out: see [`recycle`]. Balls, boxes, capsules and small
//! polygons then go through the kernels of [`batch`], and all else through [`general`].

mod batch;
mod general;
mod midstep;
mod placed;
mod recycle;
mod relative_motion;

use batch::Batch;
use general::General;
pub use placed::PlacedPair;
use recycle::FindExpired;
pub use recycle::{RelativePose, Validity};

use super::bodies::{BodySet, ShapeClass};
use super::contact_graph::{Candidate, ContactGraph, Method, NO_PAIR};
use super::description::Shapes;
use super::manifold_pool::NO_MANIFOLD;
use crate::dynamics::{Dynamics, Edge};
use crate::error::Result;
use crate::memory::Buffer;
use crate::simd::dispatch;

/// The narrow phase's working memory, and what it leaves for the rest of the step.
#[derive(Default)]
pub struct ContactFinder<D: Dynamics> {
    /// The manifolds to solve.
    pub edges: Buffer<Edge>,
    /// The places among those of the ones that have an immovable body.
    pub grounded: Buffer<u32>,
    /// By place in the awake list, whether a body may meet parts of a mesh or compound that it has no contact with.
    pub swept: Buffer<bool>,
    /// The candidates whose swept AABBs overlap, and those whose fat AABBs do not.
    near: Buffer<Candidate>,
    apart: Buffer<u32>,
    /// The candidates that have a result to check, and the pairs whose result has run out.
    remembered: Buffer<u32>,
    expired: Buffer<u32>,
    /// The pairs to collide, by method.
    queues: [Buffer<u32>; Method::General as usize + 1],
    general: General<D>,
}

impl<D: Dynamics> ContactFinder<D> {
    /// Brings the manifolds of every pair up to date. The candidates that gain some are left in `graph.joining`.
    /// `margin` is how near counts as a contact at rest.
    pub fn update_pairs(
        &mut self,
        graph: &mut ContactGraph<D>,
        bodies: &BodySet<D>,
        shapes: &dyn Shapes<D>,
        margin: f32,
        dt: f32,
    ) -> Result<()> {
        self.queues.iter_mut().for_each(Buffer::clear);
        self.swept.refill(bodies.awake.len(), false)?;
        self.take_near_candidates(graph, bodies)?;
        self.queue_pairs(graph, bodies)?;

        let [batches @ .., general] = &mut self.queues;
        for (queue, method) in batches.iter().zip(Method::BATCHED) {
            if !queue.is_empty() {
                dispatch(Batch { method, queue, graph, bodies, shapes, margin, dt, passed: general })?;
            }
        }
        for (place, &id) in general.iter().enumerate() {
            if let Some(&next) = general.get(place + 2) {
                General::prefetch(next, graph, bodies);
            }
            self.general.collide(id, graph, bodies, shapes, margin, dt)?;
            let pair = &graph.pairs[id as usize];
            if pair.grounded && !pair.sensor && graph.validities[id as usize].is_unknown() {
                Self::note_swept(&mut self.swept, pair.bodies, bodies);
            }
        }

        for candidate in self.near.iter() {
            match graph.pairs[candidate.pair as usize].manifolds {
                NO_MANIFOLD => graph.candidates.push(*candidate)?,
                _ => graph.joining.push(candidate.pair)?,
            }
        }
        Ok(())
    }

    /// Notes a dynamic body that has contacts with a mesh or compound only where its path first meets it.
    fn note_swept(swept: &mut [bool], [a, b]: [u32; 2], bodies: &BodySet<D>) {
        let [body, obstacle] = if bodies.tag(a).role.is_dynamic() { [a, b] } else { [b, a] };
        if let Some(place) = bodies.solver_indices[body as usize].place() {
            swept[place] |= bodies.tag(obstacle).class == ShapeClass::Composite;
        }
    }

    /// Moves to `near` the candidates whose swept AABBs overlap, and drops those whose fat AABBs do not.
    #[inline(never)]
    fn take_near_candidates(&mut self, graph: &mut ContactGraph<D>, bodies: &BodySet<D>) -> Result<()> {
        let count = graph.candidates.len();
        self.near.resize(count, Candidate::default())?;
        self.apart.resize(count.max(self.apart.len()), NO_PAIR)?;
        let (candidates, near, apart) = (&mut graph.candidates[..], &mut self.near[..], &mut self.apart[..]);
        // Which way each goes is hard to predict, so it is written to all three and counted in one.
        let (mut kept, mut near_count, mut apart_count) = (0, 0, 0);
        for place in 0..count {
            let candidate = candidates[place];
            let [a, b] = candidate.bodies.map(|slot| &bodies.proxies[slot as usize]);
            let (is_near, stays) = (a.swept_aabb.overlaps(&b.swept_aabb), a.fat_aabb.overlaps(&b.fat_aabb));
            (candidates[kept], near[near_count], apart[apart_count]) = (candidate, candidate, candidate.pair);
            kept += usize::from(stays & !is_near);
            near_count += usize::from(is_near);
            apart_count += usize::from(!stays & (candidate.pair != NO_PAIR));
        }
        graph.candidates.truncate(kept);
        self.near.truncate(near_count);
        self.apart[..apart_count].iter().try_for_each(|&id| graph.free_pair(id))
    }

    /// Puts each pair that needs colliding in the queue for its method.
    #[inline(never)]
    fn queue_pairs(&mut self, graph: &mut ContactGraph<D>, bodies: &BodySet<D>) -> Result<()> {
        self.remembered.clear();
        for candidate in self.near.iter_mut() {
            let is_new = candidate.pair == NO_PAIR;
            if is_new {
                candidate.pair = graph.add_pair(candidate.bodies, bodies)?;
            }
            match graph.pairs[candidate.pair as usize].method {
                Method::General if !is_new => self.remembered.push(candidate.pair)?,
                method => self.queues[method as usize].push(candidate.pair)?,
            }
        }
        self.expired.clear();
        for ids in [&graph.contacts, &self.remembered].into_iter().filter(|ids| !ids.is_empty()) {
            dispatch(FindExpired { ids, graph, bodies, expired: &mut self.expired })?;
        }
        for &id in self.expired.iter() {
            let pair = &mut graph.pairs[id as usize];
            let [a, b] = pair.bodies.map(|slot| &bodies.proxies[slot as usize].swept_aabb);
            if a.overlaps(b) {
                self.queues[pair.method as usize].push(id)?;
            } else {
                graph.pool.release(&mut pair.manifolds);
                graph.validities[id as usize].expire();
            }
        }
        Ok(())
    }

    /// Lists the manifolds to solve, and ends the contacts that have none left.
    #[inline(never)]
    pub fn list_edges(&mut self, graph: &mut ContactGraph<D>, bodies: &BodySet<D>) -> Result<()> {
        self.edges.clear();
        self.grounded.clear();
        graph.retain_contacts(|graph, id| {
            let (pair, pool) = (&graph.pairs[id as usize], &graph.pool);
            if pair.manifolds == NO_MANIFOLD {
                return graph.end_contact(id, bodies, true).map(|()| false);
            }
            if !pair.sensor {
                for manifold in pool.list(pair.manifolds) {
                    if pair.grounded {
                        self.grounded.push(self.edges.len() as u32)?;
                    }
                    self.edges.push(Edge {
                        manifold,
                        bodies: pair.bodies,
                        points: pool.links[manifold as usize].points,
                    })?;
                }
            }
            Ok(true)
        })
    }
}
