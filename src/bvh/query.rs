//! Finds the leaves that meet a box, lie in its path, or lie near it.

use core::hint::select_unpredictable;
use core::mem::MaybeUninit;
use core::ops::ControlFlow;

use glam::Vec4;

use super::node::{Child, Node};
use super::{Bvh, MAX_DEPTH};
use crate::math::{Aabb, Dimension, Quad, Vector, min, sqrt};
use crate::simd::{Stack, set_bits};

/// Each level leaves at most three children waiting, and the last four.
const MAX_STACK: usize = 3 * MAX_DEPTH + 1;

/// Covers the rounding of a time or a distance, so that no leaf is missed (Ize, "Robust BVH Ray Traversal", 2013).
const ROUNDED_DOWN: f32 = 1.0 - 4.0 * f32::EPSILON;

impl<D: Dimension> Bvh<D> {
    /// Visits each leaf that meets `aabb`, until `visit` breaks.
    #[inline]
    pub fn overlapping<B>(&self, aabb: &Aabb<D>, visit: impl FnMut(u32) -> ControlFlow<B>) -> ControlFlow<B> {
        self.overlapping_within(aabb, |_| true, visit)
    }

    /// Whether `test` accepts any leaf that meets `aabb`. It is out of line, like [`Self::cast_dyn`].
    #[inline(never)]
    pub fn any_overlapping(&self, aabb: &Aabb<D>, test: &mut dyn FnMut(u32) -> bool) -> bool {
        self.overlapping(aabb, |leaf| if test(leaf) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            .is_break()
    }

    /// [`Self::overlapping`], within the nodes whose index `enters` accepts. See [`Self::summarise`].
    #[inline]
    pub fn overlapping_within<B>(
        &self,
        aabb: &Aabb<D>,
        enters: impl Fn(usize) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let aabb = Aabb {
            lower: aabb.lower.component_max(D::Vector::splat(f32::MIN)),
            upper: aabb.upper.component_min(D::Vector::splat(f32::MAX)),
        };
        let mut storage = [const { MaybeUninit::uninit() }; MAX_STACK];
        let mut stack = Stack::new(&mut storage);
        stack.push_if(!self.is_empty(), Child::ROOT);
        while let Some(child) = stack.pop() {
            if child.is_leaf() {
                visit(child.id())?;
                continue;
            }
            let node = &self.nodes[child.index()];
            let meeting = if enters(child.index()) { node.overlap_mask(&aabb) } else { 0 };
            for lane in (0..4).rev() {
                let meets = meeting >> lane & 1 != 0;
                Node::prefetch(&self.nodes, select_unpredictable(meets, node.children[lane], Child::ROOT));
                stack.push_if(meets, node.children[lane]);
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the leaves that `aabb` meets when moved by `t * direction`, for `t` from 0 to `limit`, roughly in
    /// that order. A ray starts from [`Aabb::point`].
    ///
    /// `visit` takes a leaf and the limit, and returns the limit from then on. One below zero ends the walk.
    #[inline]
    pub fn cast(&self, aabb: &Aabb<D>, direction: D::Vector, limit: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.cast_where(aabb, direction, limit, |_, _| true, visit);
    }

    /// [`Self::cast`] out of line, for a visitor that costs much more than its call.
    #[inline(never)]
    pub fn cast_dyn(&self, aabb: &Aabb<D>, direction: D::Vector, limit: f32, visit: &mut dyn FnMut(u32, f32) -> f32) {
        self.cast(aabb, direction, limit, visit);
    }

    /// [`Self::cast_dyn`] that visits every leaf in the path.
    #[inline(never)]
    pub fn cast_all(&self, aabb: &Aabb<D>, direction: D::Vector, limit: f32, visit: &mut dyn FnMut(u32)) {
        self.cast_dyn(aabb, direction, limit, &mut |leaf, limit| {
            visit(leaf);
            limit
        });
    }

    /// [`Self::cast`] that enters only the branches whose bounds `enters` accepts, given the limit so far.
    #[inline(always)]
    pub fn cast_where(
        &self,
        aabb: &Aabb<D>,
        direction: D::Vector,
        limit: f32,
        enters: impl Fn(&Aabb<D>, f32) -> bool,
        visit: impl FnMut(u32, f32) -> f32,
    ) {
        let inverse_direction = D::Vector::from_fn(|k| 1.0 / direction[k]);
        let backward = D::per_axis(|k| inverse_direction[k] < 0.0);
        let front = D::Vector::from_fn(|k| if backward[k] { aabb.lower[k] } else { aabb.upper[k] });
        let back = D::Vector::from_fn(|k| if backward[k] { aabb.upper[k] } else { aabb.lower[k] });
        let arrival = |node: &Node<D>, limit: f32| {
            let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(limit));
            for k in 0..D::AXES {
                let sides = [&node.lower, &node.upper];
                let (near, far) = (sides[usize::from(backward[k])][k], sides[usize::from(!backward[k])][k]);
                // Sliding along a side gives NaN, which these pass over.
                enter = ((near - front[k]) * inverse_direction[k]).simd_max(enter);
                leave = ((far - back[k]) * inverse_direction[k]).simd_min(leave);
            }
            enter *= ROUNDED_DOWN;
            let within = enter.cmple(leave).bitmask();
            let is_refused = |lane: usize| {
                within >> lane & 1 != 0 && !node.children[lane].is_leaf() && !enters(&node.aabb(lane), limit)
            };
            (enter, (0..4).fold(within, |within, lane| within & !(u32::from(is_refused(lane)) << lane)))
        };
        self.best_first(limit, arrival, visit);
    }

    /// Visits the leaves within `limit` of `aabb`, roughly nearest first. `visit` is as for [`Self::cast`].
    #[inline]
    pub fn nearest(&self, aabb: &Aabb<D>, limit: f32, visit: impl FnMut(u32, f32) -> f32) {
        let distance = |node: &Node<D>, limit: f32| {
            let gap =
                |k: usize| (node.lower[k] - aabb.upper[k]).simd_max(aabb.lower[k] - node.upper[k]).simd_max(Vec4::ZERO);
            let squared = (0..D::AXES).fold(Vec4::ZERO, |sum, k| sum + gap(k) * gap(k));
            let distance = squared.map(sqrt) * ROUNDED_DOWN;
            (distance, distance.cmple(Vec4::splat(limit)).bitmask())
        };
        self.best_first(limit, distance, visit);
    }

    /// Goes depth first, by rising score. `score` gives each child's, and a bit for each that is within the limit.
    #[inline(always)]
    fn best_first(
        &self,
        mut limit: f32,
        score: impl Fn(&Node<D>, f32) -> (Vec4, u32),
        mut visit: impl FnMut(u32, f32) -> f32,
    ) {
        let mut storage = [const { MaybeUninit::uninit() }; MAX_STACK];
        let mut stack = Stack::new(&mut storage);
        stack.push_if(!self.is_empty(), (0.0, Child::ROOT));
        limit = min(limit, f32::MAX);
        'waiting: while let Some((least, mut child)) = stack.pop() {
            if least > limit {
                continue;
            }
            while !child.is_leaf() {
                let node = &self.nodes[child.index()];
                let (scores, within) = score(node, limit);
                // NaN is within every limit, and an empty lane leads back to the root.
                let within = within & node.lower[0].cmple(node.upper[0]).bitmask();
                let mut found = set_bits(within).map(|lane| (scores.as_ref()[lane % 4], node.children[lane % 4]));
                let Some(mut best) = found.next() else { continue 'waiting };
                let floor = stack.height();
                for other in found {
                    let worse;
                    (best, worse) = select_unpredictable(other.0 < best.0, (other, best), (best, other));
                    Node::prefetch(&self.nodes, worse.1);
                    stack.push_sorted(worse, floor, |waiting| waiting.0 < worse.0);
                }
                child = best.1;
            }
            limit = min(visit(child.id(), limit), limit);
        }
    }
}
