//! Hits as C sees them.

use libc::{c_int, c_uint};

/// Where a ray or a moving shape first meets a shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlHit3D {
    /// The time of the hit, from 0 to maxT.
    pub t: f32,
    /// On the shape that is met, in the world, at that time.
    pub point: [f32; 3],
    /// Of unit length, out of the shape that is met. Zero for a ray that starts inside.
    pub normal: [f32; 3],
    /// 1 when the two overlap from the start, and then t is 0. Else 0.
    pub startedInside: c_int,
    /// In a scene, the index of the body that is met, else -1.
    pub body: c_int,
    /// The child that is met if the shape is a compound, else -1.
    pub child: c_int,
    /// The triangle that is met if the shape is a mesh, else -1.
    pub triangle: c_int,
    /// Set to zero.
    pub reserved: c_uint,
}

/// The 2D twin of KlHit3D. triangle names a mesh's segment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlHit2D {
    pub t: f32,
    pub point: [f32; 2],
    pub normal: [f32; 2],
    pub startedInside: c_int,
    pub body: c_int,
    pub child: c_int,
    pub triangle: c_int,
    pub reserved: c_uint,
}
