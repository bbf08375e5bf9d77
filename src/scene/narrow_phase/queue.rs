//! Finds the pairs that need colliding: the candidates that are near, and the pairs whose last result has run out.

use super::recycle::FindExpired;
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::memory::Buffer;
use crate::parallel::Part;
use crate::scene::bodies::BodySet;
use crate::scene::contact_graph::{ContactGraph, Method, NO_PAIR};
use crate::scene::manifold_pool::NO_MANIFOLD;
use crate::simd::dispatch;

/// The pairs to collide, by method.
pub type Queues = [Buffer<u32>; Method::General as usize + 1];

/// What a part finds among its share of the pairs.
#[derive(Default)]
pub struct Sorting {
    pub queues: Queues,
    /// The places of the candidates whose swept AABBs overlap, and of those that are to leave the list.
    near: Buffer<u32>,
    pub leaving: Buffer<u32>,
    /// How many of the near ones have no pair yet. They come first.
    new: usize,
    /// The near candidates that have a result to check, and the pairs whose result has run out.
    remembered: Buffer<u32>,
    expired: Buffer<u32>,
}

impl Sorting {
    /// Sorts a part of the candidates and of the contacts. The expired pairs that are too far apart to collide remain.
    #[inline(never)]
    pub fn sort<D: Dynamics>(&mut self, part: Part, graph: &ContactGraph<D>, bodies: &BodySet<D>) -> Result<()> {
        self.queues.iter_mut().chain([&mut self.remembered, &mut self.expired]).for_each(Buffer::clear);
        self.new = 0;
        self.find_near(part, graph, bodies)?;
        for k in 0..self.near.len() {
            let id = graph.candidates[self.near[k] as usize].pair;
            match graph.pairs.get(id as usize).map(|pair| pair.method) {
                None => {
                    self.near.swap(self.new, k);
                    self.new += 1;
                }
                Some(Method::General) => self.remembered.push(id)?,
                Some(method) => self.queues[method as usize].push(id)?,
            }
        }
        for ids in [part.of(&graph.contacts), &self.remembered].into_iter().filter(|ids| !ids.is_empty()) {
            dispatch(FindExpired { ids, graph, bodies, expired: &mut self.expired })?;
        }
        let mut apart = 0;
        for place in 0..self.expired.len() {
            let (id, pair) = (self.expired[place], &graph.pairs[self.expired[place] as usize]);
            let [a, b] = pair.bodies.map(|slot| &bodies.proxies[slot as usize].swept_aabb);
            if a.overlaps(b) {
                self.queues[pair.method as usize].push(id)?;
            } else {
                (self.expired[apart], apart) = (id, apart + 1);
            }
        }
        self.expired.truncate(apart);
        Ok(())
    }

    /// Lists the candidates whose swept AABBs overlap, and those whose fat AABBs do not.
    #[inline(always)]
    fn find_near<D: Dynamics>(&mut self, part: Part, graph: &ContactGraph<D>, bodies: &BodySet<D>) -> Result<()> {
        let places = part.range(graph.candidates.len());
        self.near.resize(places.len(), 0)?;
        self.leaving.resize(places.len(), 0)?;
        let (near, leaving, mut near_count, mut leaving_count) = (&mut self.near[..], &mut self.leaving[..], 0, 0);
        // Which way each goes is hard to predict, so it is written to both and counted in one at most.
        for (place, candidate) in (places.start as u32..).zip(&graph.candidates[places]) {
            let [a, b] = candidate.bodies.map(|slot| &bodies.proxies[slot as usize]);
            let (is_near, stays) = (a.swept_aabb.overlaps(&b.swept_aabb), a.fat_aabb.overlaps(&b.fat_aabb));
            (near[near_count], leaving[leaving_count]) = (place, place);
            near_count += usize::from(stays & is_near);
            leaving_count += usize::from(!stays);
        }
        self.near.truncate(near_count);
        self.leaving.truncate(leaving_count);
        Ok(())
    }

    /// Makes and queues the new pairs, takes the manifolds from those that are apart, and frees those that are to leave.
    pub fn commit<D: Dynamics>(&mut self, graph: &mut ContactGraph<D>, bodies: &BodySet<D>) -> Result<()> {
        for &place in self.leaving.iter() {
            let id = core::mem::replace(&mut graph.candidates[place as usize].pair, NO_PAIR);
            graph.free_pair(id)?;
        }
        for &place in &self.near[..self.new] {
            let id = graph.add_pair(graph.candidates[place as usize].bodies, bodies)?;
            graph.candidates[place as usize].pair = id;
            self.queues[graph.pairs[id as usize].method as usize].push(id)?;
        }
        for &id in self.expired.iter() {
            graph.pool.release(&mut graph.pairs[id as usize].manifolds);
            graph.validities[id as usize].expire();
        }
        Ok(())
    }

    /// Adds the near candidates that have gained manifolds to those that are to leave.
    pub fn find_joining<D: Dynamics>(&mut self, graph: &ContactGraph<D>) -> Result<()> {
        let joins = |&place: &u32| graph.pairs[graph.candidates[place as usize].pair as usize].manifolds != NO_MANIFOLD;
        self.leaving.extend(self.near.iter().copied().filter(joins))
    }
}
