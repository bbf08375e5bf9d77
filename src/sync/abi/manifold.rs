//! Manifolds as C sees them.

use libc::{c_int, c_uint};

/// One point of a contact. p2 - p1 is depth times the manifold's normal.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlPoint3D {
    /// On the surface of the first shape, in the world.
    pub p1: [f32; 3],
    /// On the surface of the second shape, in the world.
    pub p2: [f32; 3],
    /// Positive in overlap, negative across a gap.
    pub depth: f32,
    /// Unique in its manifold, and the same from call to call while the same features touch.
    pub id: c_uint,
}

/// The contact of two convex shapes, or of a convex part of each: one normal, and enough points to rest on.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlManifold3D {
    /// Of unit length, from the second shape to the first.
    pub normal: [f32; 3],
    /// How many of the points are in use. The others are zero.
    pub count: c_int,
    /// For each shape, the child that touches if it is a compound, else -1.
    pub child: [c_int; 2],
    /// For each shape, the triangle that touches if it is a mesh, else -1.
    pub triangle: [c_int; 2],
    /// In no particular order.
    pub points: [KlPoint3D; 4],
}

/// The 2D twin of KlPoint3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlPoint2D {
    pub p1: [f32; 2],
    pub p2: [f32; 2],
    pub depth: f32,
    pub id: c_uint,
}

/// The 2D twin of KlManifold3D. triangle names a mesh's segment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlManifold2D {
    pub normal: [f32; 2],
    pub count: c_int,
    pub child: [c_int; 2],
    pub triangle: [c_int; 2],
    pub points: [KlPoint2D; 2],
}
