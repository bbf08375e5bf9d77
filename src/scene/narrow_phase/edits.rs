//! The changes to pairs' lists of manifolds that a part of the narrow phase leaves for the leader to make.

use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::memory::Buffer;
use crate::scene::contact_graph::ContactGraph;
use crate::simd::Record;

/// New lists for some pairs. A list that keeps its length is written in place instead.
#[derive(Default)]
pub struct Edits<D: Dynamics> {
    /// Those of all the lists. Before them is one that takes what idle lanes write.
    pub manifolds: Buffer<PersistentManifold<D>>,
    /// Each pair, and the length of its list.
    lists: Buffer<[u32; 2]>,
}

impl<D: Dynamics> Edits<D> {
    /// The place of the manifold for idle lanes.
    pub const SPARE: usize = 0;

    #[inline]
    pub fn clear(&mut self) -> Result<()> {
        self.lists.clear();
        self.lists.reserve(1)?;
        self.manifolds.resize(Self::SPARE + 1, PersistentManifold::zero())
    }

    /// Replaces a pair's list.
    #[inline]
    pub fn replace(&mut self, id: u32, manifolds: &[PersistentManifold<D>]) -> Result<()> {
        self.manifolds.extend_from_slice(manifolds)?;
        self.lists.push([id, manifolds.len() as u32])
    }

    /// Gives a pair one manifold, which is yet to be filled in at the place that this gives.
    #[inline]
    pub fn add(&mut self, id: u32) -> Result<usize> {
        self.manifolds.push(PersistentManifold::zero())?;
        self.lists.push([id, 1]).map(|()| self.manifolds.len() - 1)
    }

    /// Makes the changes.
    pub fn commit(&self, graph: &mut ContactGraph<D>) -> Result<()> {
        let mut manifolds = self.manifolds[Self::SPARE + 1..].iter();
        for &[id, count] in self.lists.iter() {
            let list = &mut graph.pairs[id as usize].manifolds;
            graph.pool.release(list);
            manifolds.by_ref().take(count as usize).try_for_each(|manifold| graph.pool.add(list, manifold))?;
        }
        Ok(())
    }
}
