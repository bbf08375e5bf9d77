//! What goes into a kernel and what comes out. Everything is in the outer frame's axes.

use crate::math::lanes::{Space, record};

/// The gap of a point that is not in use: beyond any that is, and small enough to do sums with.
pub const NO_GAP: f32 = 1e25;

record! {
    /// A ball or a box.
    pub struct Solid<D: Space, F> {
        /// The centre.
        pub position: D::Vectors<F>,
        /// A box's turn, of unit length. A ball's is not read.
        pub rotation: D::Rotations<F>,
        /// A box's half extents. A ball has its radius in each.
        pub half: D::Vectors<F>,
    }
}

record! {
    /// A point of contact.
    pub struct Touch<D: Space, F> {
        /// From the first shape's centre to the point on its surface. The point on the second is `gap` further on,
        /// against the normal.
        pub arm: D::Vectors<F>,
        /// Negative in overlap.
        pub gap: F,
    }
}

record! {
    /// The contact of two convex shapes, which is as precise far from the origin as near it.
    pub struct Patch<D: Space, F> {
        /// Of unit length, from the second shape to the first.
        pub normal: D::Vectors<F>,
        /// From the second shape's centre to the first's.
        pub offset: D::Vectors<F>,
        /// Those in use come first. The others have a finite arm, and a gap of [`NO_GAP`].
        pub points: D::PerPoint<Touch<D, F>>,
    }
}

record! {
    /// A kernel's answer.
    pub struct Contacts<D: Space, F> {
        /// How many points are in use. With none, the rest means nothing.
        pub count: F,
        /// The contact.
        pub patch: Patch<D, F>,
        /// A whole number for each point, which names the features that meet there.
        pub ids: D::PerPoint<F>,
    }
}
