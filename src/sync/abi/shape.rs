//! Shapes as C sees them.

use libc::{c_int, c_uint};

use super::{KlGeometry2D, KlGeometry3D};

/// A sphere, or in 2D a circle. size: the radius.
pub const KL_SPHERE: c_int = 1;
/// size: the half extents.
pub const KL_BOX: c_int = 2;
/// Along y. size: the radius, and half the length of the inner segment.
pub const KL_CAPSULE: c_int = 3;
/// Along y; 3D only. size: the radius and half the height.
pub const KL_CYLINDER: c_int = 4;
/// Along y, with its tip at +y and its origin at half height; 3D only. size: the radius and half the height.
pub const KL_CONE: c_int = 5;
/// Solid below y = 0, without end.
pub const KL_PLANE: c_int = 6;
/// A convex polyhedron or polygon. geometry: from klHullCreate.
pub const KL_HULL: c_int = 7;
/// Triangles, or in 2D segments. geometry: from klMeshCreate.
pub const KL_MESH: c_int = 8;
/// Several convex shapes as one. geometry: from klCompoundCreate.
pub const KL_COMPOUND: c_int = 9;

/// A solid, and its place on a body. Zero the struct, then set what the kind needs.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlShape3D {
    /// KL_SPHERE, KL_BOX and so on.
    pub kind: c_int,
    /// As the kind says. None may be negative, used or not.
    pub size: [f32; 3],
    /// The shape's origin, in the body's frame.
    pub offset: [f32; 3],
    /// The shape's turn about that origin, in the body's frame. All zero is unturned.
    pub rotation: [f32; 4],
    /// Must be zero.
    pub reserved: c_uint,
    /// For a hull, mesh or compound. Other kinds ignore it.
    pub geometry: *const KlGeometry3D,
}

/// The 2D twin of KlShape3D. rotation is an angle, and both reserved words must be zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlShape2D {
    pub kind: c_int,
    pub size: [f32; 2],
    pub offset: [f32; 2],
    pub rotation: f32,
    pub reserved: c_uint,
    pub reserved2: c_uint,
    pub geometry: *const KlGeometry2D,
}
