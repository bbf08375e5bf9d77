//! What goes into a kernel and what comes out. Everything is in the outer frame's axes.

use crate::math::Dimension;
use crate::simd::{Lanes, Record, record, select};

/// The gap of a point that is not in use: beyond any that is, and small enough to do sums with.
pub const NO_SEPARATION: f32 = 1e25;

record! {
    /// A ball, a box or a capsule.
    pub struct PrimitiveW<D: Dimension, F> {
        /// The centre.
        pub position: D::VectorW<F>,
        /// Of unit length.
        pub rotation: D::RotationW<F>,
        /// How far it reaches along each of its axes. The first is the radius of a ball or capsule.
        pub half: D::VectorW<F>,
    }
}

record! {
    /// A point of contact.
    pub struct PointW<D: Dimension, F> {
        /// From the first shape's centre to the point on its surface. The point on the second is `separation` further on,
        /// against the normal.
        pub anchor: D::VectorW<F>,
        /// Negative in overlap.
        pub separation: F,
    }
}

record! {
    /// The contact of two convex shapes, which is as precise far from the origin as near it.
    pub struct ContactPatch<D: Dimension, F> {
        /// Of unit length, from the second shape to the first.
        pub normal: D::VectorW<F>,
        /// From the second shape's centre to the first's.
        pub offset: D::VectorW<F>,
        /// Those in use come first. The others have an anchor of zero, and [`NO_SEPARATION`].
        pub points: D::PerPoint<PointW<D, F>>,
    }
}

impl<D: Dimension, F: Lanes> ContactPatch<D, F> {
    /// The gap of the deepest point.
    #[inline(always)]
    pub fn min_separation(&self) -> F {
        let mut least = self.points[0].separation;
        for k in 1..D::MAX_POINTS {
            least = least.simd_min(self.points[k].separation);
        }
        least
    }
}

record! {
    /// A kernel's answer.
    pub struct ManifoldW<D: Dimension, F> {
        /// How many points are in use. With none, the rest means nothing, and may be NaN.
        pub count: F,
        /// The contact.
        pub patch: ContactPatch<D, F>,
        /// A whole number for each point, which names the features that meet there.
        pub ids: D::PerPoint<F>,
    }
}

impl<D: Dimension, F: Lanes> ManifoldW<D, F> {
    /// The contact of the same shapes in the other order, when it has one point at most.
    #[inline(always)]
    pub fn flipped(mut self) -> Self {
        let ContactPatch { normal, offset, points } = &mut self.patch;
        points[0].anchor = *offset + points[0].anchor - *normal * points[0].separation;
        (*normal, *offset) = (-*normal, -*offset);
        self
    }

    /// One point in the lanes that are `touching`, and none in the others.
    #[inline(always)]
    pub(super) fn single(
        touching: F::Mask,
        normal: D::VectorW<F>,
        offset: D::VectorW<F>,
        touch: PointW<D, F>,
        id: F,
    ) -> Self {
        let mut contacts = Self::zero();
        contacts.count = F::select(touching, F::splat(1.0), F::zero());
        (contacts.patch.normal, contacts.patch.offset) = (normal, offset);
        (contacts.patch.points[0], contacts.ids[0]) = (touch, id);
        for k in 1..D::MAX_POINTS {
            contacts.patch.points[k].separation = F::splat(NO_SEPARATION);
        }
        contacts
    }

    /// Makes `touch` point number `k` in the lanes that have `room` for it. Those have `k` points so far.
    #[inline(always)]
    pub(super) fn add(&mut self, k: usize, room: F::Mask, touch: PointW<D, F>, id: F) {
        self.count = F::select(room, F::splat((k + 1) as f32), self.count);
        self.patch.points[k] =
            select(room, touch, PointW { anchor: Record::zero(), separation: F::splat(NO_SEPARATION) });
        self.ids[k] = F::select(room, id, F::zero());
    }
}
