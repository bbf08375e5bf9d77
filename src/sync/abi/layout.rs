//! The description of the engine's own struct.

use libc::{c_int, c_uint};

/// A layout's option: the array holds pointers to bodies. A null one counts as an invalid body.
pub const KL_BODY_POINTERS: c_uint = 1;
/// A layout's option: the shape member is a pointer to a KlShape, which bodies may share. Null is an invalid body.
pub const KL_SHAPE_POINTER: c_uint = 2;
/// A layout's option, in 3D only: the orientation is stored as x, y, z, w.
pub const KL_XYZW: c_uint = 4;
/// A layout's option, in 3D only: the inverse inertia is three numbers, the diagonal of the matrix.
pub const KL_DIAGONAL_INERTIA: c_uint = 8;
/// A layout's option: every real member but the shape is a double. A step adds its displacement to the position in
/// double, and rounds nothing that it does not change. Contacts are still found in floats.
pub const KL_DOUBLES: c_uint = 16;
/// A layout's option: the orientation is the body's x, y and z axes in the world, one after another. In 2D it is the x
/// axis alone: the cosine and the sine. A matrix that is scaled, sheared or mirrored makes the body invalid.
pub const KL_MATRIX: c_uint = 32;
/// A layout's option, in 3D with KL_MATRIX only: the axes are the columns of a matrix that is stored row by row.
pub const KL_TRANSPOSED: c_uint = 64;
/// A layout's option: velocity and angularVelocity hold the momenta, in world axes and about the centre of mass. An
/// immovable body then has no velocity.
pub const KL_MOMENTA: c_uint = 128;
/// A layout's option: inverseMass and inverseMomentOfInertia hold the mass and the inertia. Zero still means immovable,
/// or locked.
pub const KL_MASS: c_uint = 256;
/// A layout's option: ignore holds the categories to collide with. A pair collides when each one's category has a bit
/// in common with the other's mask. It needs both members.
pub const KL_MASK: c_uint = 512;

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
    /// KL_BODY_POINTERS, KL_SHAPE_POINTER, KL_XYZW, KL_DIAGONAL_INERTIA, KL_DOUBLES, KL_MATRIX, KL_TRANSPOSED,
    /// KL_MOMENTA, KL_MASS, KL_MASK.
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
    /// A vector in the body's frame. With it, position and shape.offset are about the body's origin. velocity is still
    /// that of the centre of mass, and force still acts there.
    pub centerOfMass: c_int,
    /// Not an offset: the bytes from one row of a 3 by 3 matrix, orientation or inertia, to the next. 0, the default,
    /// means packed rows. Padding is never written.
    pub rowStride: c_int,
}
