//! The version number and the error codes.

use libc::c_int;

use crate::error::Error;

/// The version of this header: major * 10000 + minor * 100 + patch.
pub const KOLARI_VERSION: c_int = 200;

/// A pointer that is needed is null.
pub const KL_ERROR_NULL: c_int = -1;
/// A number is NaN, infinite, or greater in magnitude than 1e18.
pub const KL_ERROR_NOT_FINITE: c_int = -2;
/// A number is outside its range: a negative size, count or mass, a zero quaternion, a time step of zero.
pub const KL_ERROR_RANGE: c_int = -3;
/// A joint's or a shape's kind is unknown, absent from this dimension, or not that of its geometry.
pub const KL_ERROR_KIND: c_int = -4;
/// A reserved word or an unknown flag is set.
pub const KL_ERROR_RESERVED: c_int = -5;
/// An index names nothing.
pub const KL_ERROR_INDEX: c_int = -6;
/// The geometry has no volume, or no area in 2D.
pub const KL_ERROR_DEGENERATE: c_int = -7;
/// The question has no answer for these kinds of shape, such as two planes.
pub const KL_ERROR_UNSUPPORTED: c_int = -8;
/// A body that has mass has a mesh for its shape. Give it a compound.
pub const KL_ERROR_MOVING_MESH: c_int = -9;
/// A body layout or a structSize cannot be right.
pub const KL_ERROR_LAYOUT: c_int = -10;
/// Two bodies, or two joints, have the same id.
pub const KL_ERROR_DUPLICATE_ID: c_int = -11;
/// There are more points, triangles, bodies, joints or contacts than the stated limit.
pub const KL_ERROR_LIMIT: c_int = -12;
/// The allocator gave no memory.
pub const KL_ERROR_MEMORY: c_int = -13;
/// The allocator cannot change while a scene or geometry exists.
pub const KL_ERROR_IN_USE: c_int = -14;
/// The library caught a fault of its own. The scene has forgotten its caches, and can be used again.
pub const KL_ERROR_INTERNAL: c_int = -15;
/// A snapshot is cut short, damaged, of a newer format, or for other bodies or joints.
pub const KL_ERROR_SNAPSHOT: c_int = -16;

/// The C code of an error.
#[cold]
pub(super) fn code(error: Error) -> c_int {
    match error {
        Error::Null => KL_ERROR_NULL,
        Error::NotFinite => KL_ERROR_NOT_FINITE,
        Error::Range => KL_ERROR_RANGE,
        Error::Kind => KL_ERROR_KIND,
        Error::Reserved => KL_ERROR_RESERVED,
        Error::Index => KL_ERROR_INDEX,
        Error::Degenerate => KL_ERROR_DEGENERATE,
        Error::Unsupported => KL_ERROR_UNSUPPORTED,
        Error::MovingMesh => KL_ERROR_MOVING_MESH,
        Error::Layout => KL_ERROR_LAYOUT,
        Error::DuplicateId => KL_ERROR_DUPLICATE_ID,
        Error::Limit => KL_ERROR_LIMIT,
        Error::Memory => KL_ERROR_MEMORY,
        Error::InUse => KL_ERROR_IN_USE,
        Error::Internal => KL_ERROR_INTERNAL,
        Error::Snapshot => KL_ERROR_SNAPSHOT,
    }
}
