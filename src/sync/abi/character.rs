//! A character as C sees it.

use libc::{c_int, c_uint};

use super::{KlIgnore, KlShape2D, KlShape3D};

/// A player or a creature that walks. It is not a body: you own it, set its velocity, and call klMoveCharacter3D.
/// Start from klCharacterInit3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlCharacter3D {
    /// sizeof(KlCharacter3D).
    pub structSize: usize,
    /// Any convex kind but a plane.
    pub shape: KlShape3D,
    /// The bodies that it passes through, such as its own. It always passes through sensors.
    pub ignore: KlIgnore,
    /// Read and written.
    pub position: [f32; 3],
    /// Read and written, and relative to the ground. Walking, jumping and gravity are yours to put in. Any part along
    /// up is a jump. A move takes out what runs into a surface, and on the ground all that is along up. Leaving the ground
    /// adds the ground's velocity, and landing subtracts the level part of it.
    pub velocity: [f32; 3],
    /// A quaternion: w, x, y, z. It is never written, and up does not turn the shape.
    pub orientation: [f32; 4],
    /// Of any length but zero. The default is +y.
    pub up: [f32; 3],
    /// The gap that it keeps from surfaces. The default is 0.01 m. It is taken to be at least a thousandth of the
    /// shape's size, and two millionths of the position's greatest coordinate.
    pub skin: f32,
    /// In radians, from 0 to a right angle. The default is 0.8. It stands still on gentler ground, and steeper faces never
    /// add to its height.
    pub maxSlope: f32,
    /// From the ground to the highest tread that it mounts. The default is 0.3 m, and 0 is off.
    pub stepHeight: f32,
    /// How far it follows the ground down. The default is 0.3 m, and 0 is off.
    pub snapDistance: f32,
    /// 1 on the ground, else 0. Written, and read by the next move.
    pub grounded: c_int,
    /// The ground's index, or -1. Written, and read by the next move. One that has gone stale is no error.
    pub groundBody: c_int,
    /// Written: of unit length on the ground, else zero. On the edge of a step it is the tread's.
    pub groundNormal: [f32; 3],
    /// Written: that of the ground under its feet, else zero.
    pub groundVelocity: [f32; 3],
    /// Must be zero.
    pub reserved: c_uint,
}

/// The 2D twin of KlCharacter3D. orientation is an angle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlCharacter2D {
    pub structSize: usize,
    pub shape: KlShape2D,
    pub ignore: KlIgnore,
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub orientation: f32,
    pub up: [f32; 2],
    pub skin: f32,
    pub maxSlope: f32,
    pub stepHeight: f32,
    pub snapDistance: f32,
    pub grounded: c_int,
    pub groundBody: c_int,
    pub groundNormal: [f32; 2],
    pub groundVelocity: [f32; 2],
    pub reserved: c_uint,
}
