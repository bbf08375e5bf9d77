//! The description of the engine's own struct.

use libc::{c_int, c_uint};

/// A layout's option: the array holds pointers to bodies. A null one counts as an invalid body.
pub const KL_BODY_POINTERS: c_uint = 1;
/// A layout's option: the shape member is a pointer to a KlShape, which bodies may share. Null is an invalid body.
pub const KL_SHAPE_POINTER: c_uint = 2;
/// A layout's option, in 3D only: the orientation is stored as x, y, z, w.
pub const KL_XYZW: c_uint = 4;
/// A layout's option, in 3D only: the inverse inertia is three floats, the diagonal of the matrix.
pub const KL_DIAGONAL_INERTIA: c_uint = 8;

/// Describes the engine's own body struct, in 2D or 3D. Start from klLayoutInit, and set each member that the struct
/// has to its offsetof. The types are those of KlBody3D or KlBody2D, at any alignment. A member left at -1 reads as
/// klBodyInit would set it for an immovable body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlLayout {
    /// The size of this struct.
    pub structSize: usize,
    /// The size of the engine's struct, even with KL_BODY_POINTERS.
    pub stride: usize,
    /// KL_BODY_POINTERS, KL_SHAPE_POINTER, KL_XYZW, KL_DIAGONAL_INERTIA.
    pub options: c_uint,
    /// Needed.
    pub position: c_int,
    /// Needed.
    pub velocity: c_int,
    /// Needed if there is an angularVelocity.
    pub orientation: c_int,
    /// Needed if there is an inverseMomentOfInertia.
    pub angularVelocity: c_int,
    /// Needed.
    pub inverseMass: c_int,
    /// Without it, contacts do not turn the body.
    pub inverseMomentOfInertia: c_int,
    /// Without it, bodies are known by their indices.
    pub id: c_int,
    /// Needed.
    pub shape: c_int,
    /// This and the rest may each be absent.
    pub force: c_int,
    pub torque: c_int,
    pub friction: c_int,
    pub restitution: c_int,
    pub category: c_int,
    pub ignore: c_int,
    pub flags: c_int,
    pub linearDamping: c_int,
    pub angularDamping: c_int,
    /// If the struct has one, it counts without KL_SCALE_GRAVITY.
    pub gravityScale: c_int,
    pub rollingResistance: c_int,
}
