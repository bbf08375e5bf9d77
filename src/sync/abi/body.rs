//! The ready-made body.

use libc::c_uint;

use super::{KlShape2D, KlShape3D};

/// A body's flag: its contacts are reported, but it neither pushes nor is pushed.
pub const KL_SENSOR: c_uint = 1;
/// A body's flag: the engine writes its position and orientation, and the library only its velocities.
pub const KL_ENGINE_MOVES: c_uint = 2;
/// A body's flag: its gravityScale counts.
pub const KL_SCALE_GRAVITY: c_uint = 4;
/// A body's flag: the scene's contactHook is called for its contacts.
pub const KL_HOOK: c_uint = 8;
/// A body's flag: it stops only what comes down on it from its own +y side. What began to overlap it from elsewhere
/// passes until it is clear. Queries do not heed this.
pub const KL_ONE_WAY: c_uint = 16;
/// A body's flag: immovable sensors see it even if it is immovable too, as a character's body is.
pub const KL_SENSED: c_uint = 32;

/// A ready-made body. Any other struct works through a KlLayout. The library writes only the first four members.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlBody3D {
    /// Of the centre of mass.
    pub position: [f32; 3],
    /// Of the centre of mass.
    pub velocity: [f32; 3],
    /// A quaternion: w, x, y, z.
    pub orientation: [f32; 4],
    /// In world axes.
    pub angularVelocity: [f32; 3],
    /// With this and the inverse inertia all zero, the body is immovable. It is static, or with a velocity kinematic.
    pub inverseMass: f32,
    /// A symmetric matrix, in the body's axes. A zero on its diagonal locks that axis, and voids its row and column.
    pub inverseMomentOfInertia: [f32; 9],
    /// Unique in the array, so that the scene can follow the body to another index; or 0 to go by the index.
    pub id: c_uint,
    /// A plane or a mesh needs an immovable body.
    pub shape: KlShape3D,
    /// A steady load at the centre of mass, in world axes. It is never cleared.
    pub force: [f32; 3],
    /// A steady load, in world axes. It is never cleared.
    pub torque: [f32; 3],
    /// Zero or more. A pair takes the geometric mean.
    pub friction: f32,
    /// From 0 to 1. A pair takes the greater.
    pub restitution: f32,
    /// Bits of your choosing.
    pub category: c_uint,
    /// A pair is skipped when either's category has a bit in common with the other's ignore.
    pub ignore: c_uint,
    /// KL_SENSOR, KL_ENGINE_MOVES, KL_SCALE_GRAVITY, KL_HOOK, KL_ONE_WAY, KL_SENSED.
    pub flags: c_uint,
    /// Zero or more. It is added to the scene's.
    pub linearDamping: f32,
    /// Zero or more. It is added to the scene's.
    pub angularDamping: f32,
    /// Multiplies gravity, if the flags have KL_SCALE_GRAVITY.
    pub gravityScale: f32,
    /// A length, zero or more. The torque against rolling is at most this times the normal force. A pair takes the
    /// greater.
    pub rollingResistance: f32,
    /// Must be zero.
    pub reserved: [c_uint; 3],
}

/// The 2D twin of KlBody3D. orientation is an angle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlBody2D {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub orientation: f32,
    pub angularVelocity: f32,
    pub inverseMass: f32,
    pub inverseMomentOfInertia: f32,
    pub shape: KlShape2D,
    pub id: c_uint,
    pub force: [f32; 2],
    pub torque: f32,
    pub friction: f32,
    pub restitution: f32,
    pub category: c_uint,
    pub ignore: c_uint,
    pub flags: c_uint,
    pub linearDamping: f32,
    pub angularDamping: f32,
    pub gravityScale: f32,
    pub rollingResistance: f32,
    pub reserved: [c_uint; 1],
}
