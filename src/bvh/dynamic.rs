//! A tree whose leaves come and go one at a time.
//!
//! A leaf goes down the path that it enlarges least, and a full node is split in two on the way back, as in an R-tree
//! (Guttman, 1984). So the tree gets deeper only at its root, whatever the order of the leaves. When many change at
//! once, or as many have changed as there are, it is built afresh instead.

use super::node::{Child, Node, inverted_aabb};
use super::sah::SahBuilder;
use super::{Bvh, MAX_DEPTH, is_present};
use crate::error::Result;
use crate::math::{Aabb, Dimension, Vector};
use crate::memory::Buffer;

/// Changing a leaf costs about as much as this many leaves' share of a build.
const CHANGE_COST: usize = 4;

/// Passing over this many ids that are not in use costs a build as much as one leaf.
const UNUSED_IDS: usize = 32;

/// Where a child is: four times its parent's index, plus its lane.
type Slot = u32;

/// The slot of the root, and of a leaf that is not in the tree.
const NO_SLOT: Slot = Slot::MAX;

/// A child and its bounds.
type Entry<D> = (Child, Aabb<D>);

/// The tree. Changes take effect at [`Self::commit`].
#[derive(Default)]
pub struct DynamicBvh<D: Dimension> {
    tree: Bvh<D>,
    /// By id, and empty for an id that is not in use.
    leaves: Buffer<Aabb<D>>,
    leaf_slots: Buffer<Slot>,
    node_slots: Buffer<Slot>,
    free_nodes: Buffer<u32>,
    /// The ids whose bounds have been set since the last commit.
    pending: Buffer<u32>,
    /// The number of leaves, and of the changes since the last build.
    count: usize,
    changes: usize,
    /// No leaf has more nodes above it.
    depth: usize,
    builder: SahBuilder<D>,
}

impl<D: Dimension> DynamicBvh<D> {
    /// The tree as of the last commit.
    #[inline(always)]
    pub fn tree(&self) -> &Bvh<D> {
        &self.tree
    }

    /// Adds or moves a leaf. [`Aabb::empty`] removes it.
    pub fn set(&mut self, id: u32, aabb: Aabb<D>) -> Result<()> {
        let length = self.leaves.len().max(id as usize + 1);
        self.leaves.resize(length, Aabb::empty())?;
        self.leaf_slots.resize(length, NO_SLOT)?;
        let old = core::mem::replace(&mut self.leaves[id as usize], aabb);
        self.count = self.count + usize::from(is_present(&aabb)) - usize::from(is_present(&old));
        if old == aabb { Ok(()) } else { self.pending.push(id) }
    }

    /// Makes the tree agree with the leaves. After an error it must be cleared.
    pub fn commit(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let build_cost = self.count + self.leaves.len() / UNUSED_IDS;
        self.changes += self.pending.len();
        let mut rebuild = CHANGE_COST * self.pending.len() > build_cost || self.changes > build_cost;
        while let Some(id) = self.pending.pop() {
            rebuild |= self.tree.is_empty() || self.depth == MAX_DEPTH;
            if !rebuild {
                self.remove(id)?;
                self.insert(id)?;
            }
        }
        if rebuild { self.rebuild() } else { Ok(()) }
    }

    /// Removes every leaf, and keeps the memory.
    pub fn clear(&mut self) {
        self.tree.clear();
        self.leaves.clear();
        self.leaf_slots.clear();
        self.pending.clear();
        self.count = 0;
    }

    fn rebuild(&mut self) -> Result<()> {
        self.tree.rebuild_sah(&self.leaves, &mut self.builder)?;
        self.leaf_slots.fill(NO_SLOT);
        self.node_slots.refill(self.tree.nodes.len(), NO_SLOT)?;
        self.free_nodes.clear();
        for node in 0..self.tree.nodes.len() {
            for (slot, child) in (4 * node as u32..).zip(self.tree.nodes[node].children) {
                self.link(slot, child);
            }
        }
        (self.changes, self.depth) = (0, self.tree.depth);
        Ok(())
    }

    fn remove(&mut self, id: u32) -> Result<()> {
        let mut slot = core::mem::replace(&mut self.leaf_slots[id as usize], NO_SLOT);
        while slot != NO_SLOT {
            self.put(slot, (Child::EMPTY, inverted_aabb()));
            let node = slot as usize / 4;
            if node == 0 || self.tree.nodes[node].children != [Child::EMPTY; 4] {
                self.refit_above(node);
                break;
            }
            self.free_nodes.push(node as u32)?;
            slot = self.node_slots[node];
        }
        Ok(())
    }

    fn insert(&mut self, id: u32) -> Result<()> {
        let aabb = self.leaves[id as usize];
        if !is_present(&aabb) {
            return Ok(());
        }
        let mut node = 0;
        while let Some(child) = self.best_child(node, &aabb).filter(|child| !child.is_leaf()) {
            node = child.index();
        }
        let mut entry = (Child::leaf(id), aabb);
        loop {
            if let Some(lane) = self.tree.nodes[node].children.iter().position(|&child| child == Child::EMPTY) {
                self.put((4 * node + lane) as u32, entry);
                self.refit_above(node);
                return Ok(());
            }
            if node == 0 {
                node = self.lower_root()?;
            }
            entry = self.split(node, entry)?;
            let slot = self.node_slots[node];
            self.put(slot, self.entry(node));
            node = slot as usize / 4;
        }
    }

    /// The child whose perimeter `aabb` enlarges least, with a little weight on the perimeter itself to break ties.
    fn best_child(&self, node: usize, aabb: &Aabb<D>) -> Option<Child> {
        let node = &self.tree.nodes[node];
        let perimeter = |aabb: Aabb<D>| (aabb.upper - aabb.lower).dot(D::Vector::splat(1.0));
        let cost = |lane: usize| perimeter(node.aabb(lane).union(aabb)) - 0.875 * perimeter(node.aabb(lane));
        let costs = (0..4).filter(|&lane| node.children[lane] != Child::EMPTY).map(|lane| (cost(lane), lane));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, lane)| node.children[lane])
    }

    /// Shares a full node's children and one more with a new node, along the axis on which they spread most.
    fn split(&mut self, node: usize, extra: Entry<D>) -> Result<Entry<D>> {
        let [a, b, c, d] = self.entries(node);
        let mut entries = [a, b, c, d, extra];
        let centres = entries.iter().fold(Aabb::<D>::empty(), |all, entry| all.union(&Aabb::point(entry.1.centre())));
        let spread = centres.upper - centres.lower;
        let axis = (1..D::AXES).fold(0, |best, axis| if spread[axis] > spread[best] { axis } else { best });
        entries.sort_unstable_by(|a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
        self.fill(node, &entries[..3]);
        let sibling = self.add_node(&entries[3..])?;
        Ok(self.entry(sibling))
    }

    /// Moves the root's children to a new node, which becomes its only child.
    fn lower_root(&mut self) -> Result<usize> {
        let node = self.add_node(&self.entries(0))?;
        self.fill(0, &[self.entry(node)]);
        self.depth += 1;
        Ok(node)
    }

    fn add_node(&mut self, entries: &[Entry<D>]) -> Result<usize> {
        let node = self.free_nodes.pop().map_or(self.tree.nodes.len(), |node| node as usize);
        if node == self.tree.nodes.len() {
            self.tree.nodes.push(Node::new([Child::EMPTY; 4]))?;
            self.node_slots.push(NO_SLOT)?;
        }
        self.fill(node, entries);
        Ok(node)
    }

    fn fill(&mut self, node: usize, entries: &[Entry<D>]) {
        for lane in 0..4 {
            self.put((4 * node + lane) as u32, entries.get(lane).copied().unwrap_or((Child::EMPTY, inverted_aabb())));
        }
    }

    fn refit_above(&mut self, mut node: usize) {
        while node != 0 {
            let (slot, aabb) = (self.node_slots[node] as usize, self.tree.nodes[node].union());
            node = slot / 4;
            self.tree.nodes[node].set_aabb(slot % 4, &aabb);
        }
    }

    fn entry(&self, node: usize) -> Entry<D> {
        (Child::node(node), self.tree.nodes[node].union())
    }

    fn entries(&self, node: usize) -> [Entry<D>; 4] {
        let node = &self.tree.nodes[node];
        core::array::from_fn(|lane| (node.children[lane], node.aabb(lane)))
    }

    fn put(&mut self, slot: Slot, (child, aabb): Entry<D>) {
        let (node, lane) = (&mut self.tree.nodes[slot as usize / 4], slot as usize % 4);
        node.children[lane] = child;
        node.set_aabb(lane, &aabb);
        self.link(slot, child);
    }

    fn link(&mut self, slot: Slot, child: Child) {
        if child.is_leaf() {
            self.leaf_slots[child.index()] = slot;
        } else if child != Child::EMPTY {
            self.node_slots[child.index()] = slot;
        }
    }
}
