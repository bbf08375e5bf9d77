//! Lists the manifolds to solve.

use crate::dynamics::{Dynamics, Edge};
use crate::error::Result;
use crate::memory::Buffer;
use crate::parallel::Part;
use crate::scene::contact_graph::ContactGraph;
use crate::scene::manifold_pool::NO_MANIFOLD;

/// The manifolds of some contacts.
#[derive(Default)]
pub struct EdgeList {
    pub edges: Buffer<Edge>,
    /// The places among those of the ones that have an immovable body.
    pub grounded: Buffer<u32>,
    /// The places of the contacts that have no manifolds left.
    pub ended: Buffer<u32>,
}

impl EdgeList {
    /// Makes it that of a part of the contacts.
    #[inline(never)]
    pub fn fill<D: Dynamics>(&mut self, part: Part, graph: &ContactGraph<D>) -> Result<()> {
        self.edges.clear();
        self.grounded.clear();
        self.ended.clear();
        let (places, pool) = (part.range(graph.contacts.len()), &graph.pool);
        // Room for all now, so that a later step in which more contacts end does not allocate.
        self.ended.reserve(places.len())?;
        for (place, &id) in (places.start as u32..).zip(&graph.contacts[places]) {
            let pair = &graph.pairs[id as usize];
            if pair.manifolds == NO_MANIFOLD {
                self.ended.push(place)?;
            } else if !pair.sensor {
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
        }
        Ok(())
    }

    /// Adds that of the next part.
    pub fn append(&mut self, next: &Self) -> Result<()> {
        self.grounded.extend(next.grounded.iter().map(|place| place + self.edges.len() as u32))?;
        self.edges.extend_from_slice(&next.edges)?;
        self.ended.extend_from_slice(&next.ended)
    }
}
