//! Finds the pairs of leaves that meet.
//!
//! Which children meet is hard to predict, so the walk does not branch on it. It takes a batch of node pairs, tests
//! them all, and sorts what they yield into batches for the level below.

use core::ops::ControlFlow;

use glam::{Vec4, Vec4Swizzles};

use super::Bvh;
use super::node::{Child, Node};
use crate::math::Dimension;
use crate::parallel::Part;
use crate::simd::set_bits;

/// Enough to hide the cost of starting a batch, and few enough that the deepest walk needs little stack.
const BATCH: usize = 64;

/// The bits of [`overlap_mask`] that name each two children of one node once.
const DISTINCT: u32 = 0b0011_1111_0000;

impl<D: Dimension> Bvh<D> {
    /// Visits each pair of leaves that meet, once and in either order, until `visit` breaks. A pair belongs to the part
    /// that has the lowest node above both.
    pub fn pairs<B>(&self, part: Part, mut visit: impl FnMut(u32, u32) -> ControlFlow<B>) -> ControlFlow<B> {
        let nodes = &self.nodes[..];
        let mut walk = Traversal { nodes, visit: &mut visit };
        let own = part.range(nodes.len());
        walk.descend(
            nodes[own.clone()]
                .iter()
                .zip(own.start as u32..)
                .map(|(node, index)| ([index, index], overlap_mask(node, node) & DISTINCT)),
        )
    }
}

/// Bit `4 * turn + i` tells whether child `i` of `first` meets child `(i + turn) % 4` of `second`.
#[inline(always)]
fn overlap_mask<D: Dimension>(first: &Node<D>, second: &Node<D>) -> u32 {
    #[inline(always)]
    fn turned<D: Dimension>(first: &Node<D>, second: &Node<D>, turn: impl Fn(Vec4) -> Vec4) -> u32 {
        let along =
            |k: usize| turn(second.lower[k]).cmple(first.upper[k]) & first.lower[k].cmple(turn(second.upper[k]));
        (1..D::AXES).fold(along(0), |all, k| all & along(k)).bitmask()
    }
    turned(first, second, Vec4::xyzw)
        | turned(first, second, Vec4::yzwx) << 4
        | turned(first, second, Vec4::zwxy) << 8
        | turned(first, second, Vec4::wxyz) << 12
}

/// A child's place in the tree: four times its parent's index, plus its lane.
type Slot = u32;

/// Pairs of children that meet.
struct Batch {
    slots: [[Slot; 2]; BATCH],
    count: usize,
}

impl Batch {
    const EMPTY: Self = Self { slots: [[0; 2]; BATCH], count: 0 };

    #[inline(always)]
    fn push(&mut self, slots: [Slot; 2]) {
        self.slots[self.count % BATCH] = slots;
        self.count += 1;
    }

    #[inline(always)]
    fn take(&mut self) -> &[[Slot; 2]] {
        &self.slots[..core::mem::take(&mut self.count)]
    }
}

struct Traversal<'a, D: Dimension, V> {
    nodes: &'a [Node<D>],
    visit: &'a mut V,
}

impl<'a, D: Dimension, B, V: FnMut(u32, u32) -> ControlFlow<B>> Traversal<'a, D, V> {
    /// Follows up pairs of nodes, each with the mask of its children that meet.
    #[inline(always)]
    fn descend(&mut self, tested: impl Iterator<Item = ([u32; 2], u32)>) -> ControlFlow<B> {
        // Bit 0 of a batch's index says that the first child is a leaf, and bit 1 the second.
        let mut batches = [Batch::EMPTY; 4];
        for ([a, b], mask) in tested {
            let (first, second) = (&self.nodes[a as usize], &self.nodes[b as usize]);
            for bit in set_bits(mask) {
                let (i, j) = (bit % 4, (bit + bit / 4) % 4);
                let kind = usize::from(first.children[i].is_leaf()) + 2 * usize::from(second.children[j].is_leaf());
                batches[kind].push([4 * a + i as u32, 4 * b + j as u32]);
                if batches[kind].count == BATCH {
                    self.follow(kind, batches[kind].take())?;
                }
            }
        }
        let mut unfinished = batches.iter_mut().enumerate().filter(|(_, batch)| batch.count > 0);
        unfinished.try_for_each(|(kind, batch)| self.follow(kind, batch.take()))
    }

    fn follow(&mut self, kind: usize, pairs: &[[Slot; 2]]) -> ControlFlow<B> {
        match kind {
            0 => self.branches(pairs),
            1 => self.leaves_and_nodes(0, pairs),
            2 => self.leaves_and_nodes(1, pairs),
            _ => self.leaves(pairs),
        }
    }

    #[inline(always)]
    fn child(&self, slot: Slot) -> Child {
        self.nodes[slot as usize / 4].children[slot as usize % 4]
    }

    #[inline(never)]
    fn branches(&mut self, pairs: &[[Slot; 2]]) -> ControlFlow<B> {
        let (mut tested, mut count) = ([([0; 2], 0); BATCH], 0);
        for &[a, b] in pairs {
            let (a, b) = (self.child(a), self.child(b));
            let mask = overlap_mask(&self.nodes[a.index()], &self.nodes[b.index()]);
            tested[count % BATCH] = ([a.id(), b.id()], mask);
            count += usize::from(mask != 0);
        }
        self.descend(tested[..count].iter().copied())
    }

    /// Follows up pairs that have a leaf on the given side and a node on the other.
    #[inline(never)]
    fn leaves_and_nodes(&mut self, side: usize, pairs: &[[Slot; 2]]) -> ControlFlow<B> {
        let (side, other) = (side % 2, 1 - side % 2);
        let (mut deeper, mut found) = (Batch::EMPTY, Batch::EMPTY);
        for &(mut pair) in pairs {
            let leaf = self.nodes[pair[side] as usize / 4].aabb(pair[side] as usize % 4);
            let child = self.child(pair[other]);
            let node = &self.nodes[child.index()];
            let mask = node.overlap_mask(&leaf);
            for lane in 0..4 {
                let slot = 4 * child.id() + lane as u32;
                pair = if side == 0 { [pair[0], slot] } else { [slot, pair[1]] };
                let (meets, is_leaf) = (mask >> lane & 1 != 0, node.children[lane].is_leaf());
                for (batch, belongs) in [(&mut deeper, meets & !is_leaf), (&mut found, meets & is_leaf)] {
                    batch.slots[batch.count % BATCH] = pair;
                    batch.count += usize::from(belongs);
                }
            }
            if deeper.count > BATCH - 4 {
                self.leaves_and_nodes(side, deeper.take())?;
            }
            if found.count > BATCH - 4 {
                self.leaves(found.take())?;
            }
        }
        if deeper.count > 0 {
            self.leaves_and_nodes(side, deeper.take())?;
        }
        self.leaves(found.take())
    }

    #[inline(never)]
    fn leaves(&mut self, pairs: &[[Slot; 2]]) -> ControlFlow<B> {
        pairs.iter().try_for_each(|&[a, b]| {
            let (first, second) = (self.child(a), self.child(b));
            (self.visit)(first.id(), second.id())
        })
    }
}
