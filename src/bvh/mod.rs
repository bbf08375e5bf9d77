//! A bounding volume hierarchy of AABBs, with four children a node, in one flat array.
//!
//! A leaf's id is its index in the slice of bounds that the tree was made from. Bounds must be finite; those that are
//! [`Aabb::empty`] are left out. Queries allocate nothing, and their order depends on the bounds alone.

mod build;
mod dynamic;
mod morton;
mod node;
mod pairs;
mod query;
mod sah;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result, require};
use crate::math::{Aabb, Dimension};
use crate::memory::Buffer;
pub use dynamic::DynamicBvh;
use node::{Child, Node};
use sah::SahBuilder;

/// The most leaves that a tree can hold.
pub const MAX_LEAVES: usize = 1 << 28;

/// The most nodes on the way from the root to a leaf, whatever the input.
const MAX_DEPTH: usize = 32;

/// The tree, and the working memory that lets it be made again without allocating.
#[derive(Debug, Default)]
pub struct Bvh<D: Dimension> {
    /// The root comes first, and every node before its children.
    nodes: Buffer<Node<D>>,
    /// The bounds of each node as a whole. No child is the root, so vacant children find their bounds in its place.
    node_aabbs: Buffer<Aabb<D>>,
    curve: morton::Curve,
    /// The most nodes above a leaf.
    depth: usize,
}

impl<D: Dimension> Bvh<D> {
    /// The tree that is quickest to query, for leaves that stay put, in no more memory than its nodes need.
    pub fn build_sah(leaves: &[Aabb<D>]) -> Result<Self> {
        let mut tree = Self::default();
        tree.rebuild_sah(leaves, &mut SahBuilder::default())?;
        Ok(Self { nodes: tree.nodes.try_clone()?, depth: tree.depth, ..Self::default() })
    }

    fn rebuild_sah(&mut self, leaves: &[Aabb<D>], builder: &mut SahBuilder<D>) -> Result<()> {
        self.make(leaves, |tree| build::lay_out(&mut tree.nodes, builder.load(leaves)?))
    }

    /// Makes the tree several times faster than [`Self::build_sah`], for leaves that move. An error leaves it empty.
    pub fn rebuild(&mut self, leaves: &[Aabb<D>]) -> Result<()> {
        self.make(leaves, |tree| build::lay_out(&mut tree.nodes, &mut tree.curve.load(leaves)?))
    }

    fn make(&mut self, leaves: &[Aabb<D>], lay_out: impl FnOnce(&mut Self) -> Result<usize>) -> Result<()> {
        self.clear();
        require(leaves.len() <= MAX_LEAVES, Error::Limit)?;
        let built = lay_out(self).map(|depth| self.depth = depth);
        built.and_then(|()| self.refit(leaves)).inspect_err(|_| self.clear())
    }

    /// Gives the leaves new bounds and keeps the branching, so queries stay right but slow down as the leaves mingle.
    ///
    /// There must be as many as the tree was made from, and one that was left out stays out. Only the first refit of a
    /// [`Self::build_sah`] tree can fail.
    pub fn refit(&mut self, leaves: &[Aabb<D>]) -> Result<()> {
        self.node_aabbs.resize(self.nodes.len(), node::inverted_aabb())?;
        let node_aabbs = &mut self.node_aabbs[..];
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            let source = |child: Child| if child.is_leaf() { leaves } else { &*node_aabbs };
            node.set_aabbs(node.children.map(|child| &source(child)[child.index()]));
            if index > 0 {
                node_aabbs[index] = node.union();
            }
        }
        Ok(())
    }

    /// Sets `summaries` to one for each node: those of its leaves, joined.
    pub fn summarise<T: Copy>(
        &self,
        summaries: &mut Buffer<T>,
        identity: T,
        leaf: impl Fn(u32) -> T,
        join: impl Fn(T, T) -> T,
    ) -> Result<()> {
        summaries.refill(self.nodes.len(), identity)?;
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let of = |child: Child| if child.is_leaf() { leaf(child.id()) } else { summaries[child.index()] };
            summaries[index] = node.children.map(of).into_iter().fold(identity, &join);
        }
        Ok(())
    }

    /// The leaves of a tree that was built whole, node by node, so that those which are close are mostly together.
    pub fn leaves(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().flat_map(|node| node.children).filter(|child| child.is_leaf()).map(Child::id)
    }

    /// Removes every leaf, and keeps the memory.
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Whether there are no leaves.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The bounds of all the leaves.
    pub fn aabb(&self) -> Aabb<D> {
        self.nodes.first().map_or(Aabb::empty(), Node::union)
    }
}

/// Whether a leaf belongs in the tree.
#[inline(always)]
fn is_present<D: Dimension>(leaf: &Aabb<D>) -> bool {
    leaf.lower[0] <= leaf.upper[0]
}
