//! A node: the bounds of four children side by side, so that one instruction tests them all.

use glam::Vec4;

use crate::math::{Aabb, Dimension, Vector};
use crate::simd::prefetch;

/// A leaf's id or a node's index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    /// Where every walk starts.
    pub const ROOT: Self = Self(0);
    /// Fills a node that has fewer than four children. Its bounds are [`inverted_aabb`].
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn leaf(id: u32) -> Self {
        Self(id | Self::LEAF)
    }

    #[inline(always)]
    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline(always)]
    pub fn id(self) -> u32 {
        self.0 & !Self::LEAF
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.id() as usize
    }
}

/// Bounds that no finite bounds meet.
pub fn inverted_aabb<D: Dimension>() -> Aabb<D> {
    Aabb { lower: D::Vector::splat(f32::INFINITY), upper: D::Vector::splat(f32::NEG_INFINITY) }
}

/// Up to four children and their bounds, one a lane.
#[derive(Clone, Copy, Debug)]
pub struct Node<D: Dimension> {
    pub lower: D::PerAxis<Vec4>,
    pub upper: D::PerAxis<Vec4>,
    pub children: [Child; 4],
}

impl<D: Dimension> Node<D> {
    /// A node whose bounds are yet to be set.
    #[inline(always)]
    pub fn new(children: [Child; 4]) -> Self {
        Self { lower: D::per_axis(|_| Vec4::ZERO), upper: D::per_axis(|_| Vec4::ZERO), children }
    }

    #[inline(always)]
    pub fn set_aabbs(&mut self, [a, b, c, d]: [&Aabb<D>; 4]) {
        for k in 0..D::AXES {
            self.lower[k] = Vec4::new(a.lower[k], b.lower[k], c.lower[k], d.lower[k]);
            self.upper[k] = Vec4::new(a.upper[k], b.upper[k], c.upper[k], d.upper[k]);
        }
    }

    #[inline(always)]
    pub fn set_aabb(&mut self, lane: usize, aabb: &Aabb<D>) {
        for k in 0..D::AXES {
            (self.lower[k][lane], self.upper[k][lane]) = (aabb.lower[k], aabb.upper[k]);
        }
    }

    /// The bounds of one child.
    #[inline(always)]
    pub fn aabb(&self, lane: usize) -> Aabb<D> {
        Aabb {
            lower: D::Vector::from_fn(|k| self.lower[k].as_ref()[lane]),
            upper: D::Vector::from_fn(|k| self.upper[k].as_ref()[lane]),
        }
    }

    /// The bounds of all the children.
    #[inline(always)]
    pub fn union(&self) -> Aabb<D> {
        self.aabb(0).union(&self.aabb(1)).union(&self.aabb(2).union(&self.aabb(3)))
    }

    /// Starts to fetch the node that `child` is. For a leaf it names the root, which costs nothing.
    #[inline(always)]
    pub fn prefetch(nodes: &[Self], child: Child) {
        let node = nodes.as_ptr().wrapping_add(if child.is_leaf() { 0 } else { child.index() });
        for offset in [0, size_of::<Self>() / 2, size_of::<Self>() - 1] {
            prefetch(node.cast::<u8>().wrapping_add(offset));
        }
    }

    /// One bit for each child that meets `aabb`.
    #[inline(always)]
    pub fn overlap_mask(&self, aabb: &Aabb<D>) -> u32 {
        let along =
            |k| self.lower[k].cmple(Vec4::splat(aabb.upper[k])) & Vec4::splat(aabb.lower[k]).cmple(self.upper[k]);
        (1..D::AXES).fold(along(0), |all, k| all & along(k)).bitmask()
    }
}
