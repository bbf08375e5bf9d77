//! What goes into a kernel and what comes out. Everything is in the outer frame's axes.

use crate::math::Dimension;
use crate::simd::{Lanes, Record, record, select};

/// The gap of a point that is not in use: beyond any that is, and small enough to do sums with.
pub const NO_GAP: f32 = 1e25;

record! {
    /// A ball or a box.
    pub struct Solid<D: Dimension, F> {
        /// The centre.
        pub position: D::Vectors<F>,
        /// A box's turn, of unit length. A ball's is not read.
        pub rotation: D::Rotations<F>,
        /// A box's half extents. A ball's radius is the first, and the others are not read.
        pub half: D::Vectors<F>,
    }
}

record! {
    /// A point of contact.
    pub struct Touch<D: Dimension, F> {
        /// From the first shape's centre to the point on its surface. The point on the second is `gap` further on,
        /// against the normal.
        pub arm: D::Vectors<F>,
        /// Negative in overlap.
        pub gap: F,
    }
}

record! {
    /// The contact of two convex shapes, which is as precise far from the origin as near it.
    pub struct Patch<D: Dimension, F> {
        /// Of unit length, from the second shape to the first.
        pub normal: D::Vectors<F>,
        /// From the second shape's centre to the first's.
        pub offset: D::Vectors<F>,
        /// Those in use come first. The others have an arm of zero, and a gap of [`NO_GAP`].
        pub points: D::PerPoint<Touch<D, F>>,
    }
}

impl<D: Dimension, F: Lanes> Patch<D, F> {
    /// The gap of the deepest point.
    #[inline(always)]
    pub fn least_gap(&self) -> F {
        let mut least = self.points[0].gap;
        for k in 1..D::POINTS {
            least = least.lesser(self.points[k].gap);
        }
        least
    }
}

record! {
    /// A kernel's answer.
    pub struct Contacts<D: Dimension, F> {
        /// How many points are in use. With none, the rest means nothing, and may be NaN.
        pub count: F,
        /// The contact.
        pub patch: Patch<D, F>,
        /// A whole number for each point, which names the features that meet there.
        pub ids: D::PerPoint<F>,
    }
}

impl<D: Dimension, F: Lanes> Contacts<D, F> {
    /// The contact of the same shapes in the other order, when it has one point at most.
    #[inline(always)]
    pub fn flipped(mut self) -> Self {
        let Patch { normal, offset, points } = &mut self.patch;
        points[0].arm = *offset + points[0].arm - *normal * points[0].gap;
        (*normal, *offset) = (-*normal, -*offset);
        self
    }

    /// One point in the lanes that are `touching`, and none in the others.
    #[inline(always)]
    pub(super) fn single(
        touching: F::Mask,
        normal: D::Vectors<F>,
        offset: D::Vectors<F>,
        touch: Touch<D, F>,
        id: F,
    ) -> Self {
        let mut contacts = Self::zero();
        contacts.count = F::select(touching, F::splat(1.0), F::zero());
        (contacts.patch.normal, contacts.patch.offset) = (normal, offset);
        (contacts.patch.points[0], contacts.ids[0]) = (touch, id);
        for k in 1..D::POINTS {
            contacts.patch.points[k].gap = F::splat(NO_GAP);
        }
        contacts
    }

    /// Makes `touch` point number `k` in the lanes that have `room` for it. Those have `k` points so far.
    #[inline(always)]
    pub(super) fn add(&mut self, k: usize, room: F::Mask, touch: Touch<D, F>, id: F) {
        self.count = F::select(room, F::splat((k + 1) as f32), self.count);
        self.patch.points[k] = select(room, touch, Touch { arm: Record::zero(), gap: F::splat(NO_GAP) });
        self.ids[k] = F::select(room, id, F::zero());
    }
}
