//! Contacts between bodies as C sees them.

use libc::{c_int, c_uint};

use super::{KlManifold2D, KlManifold3D};

/// Where two bodies touch, and how hard. A pair with a mesh or compound may have several.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlContact3D {
    /// The indices of the manifold's first and second body.
    pub bodies: [c_int; 2],
    /// Their ids.
    pub ids: [c_uint; 2],
    /// In the world.
    pub manifold: KlManifold3D,
    /// For each point, the impulse along the normal on the first body. The second gets the opposite.
    pub impulses: [f32; 4],
    /// The impulse of friction on the first body.
    pub friction: [f32; 3],
    /// KL_SENSOR if either body is one.
    pub flags: c_uint,
    /// Must be zero.
    pub reserved: [c_uint; 4],
}

/// The 2D twin of KlContact3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlContact2D {
    pub bodies: [c_int; 2],
    pub ids: [c_uint; 2],
    pub manifold: KlManifold2D,
    pub impulses: [f32; 2],
    pub friction: [f32; 2],
    pub flags: c_uint,
    pub reserved: [c_uint; 4],
}

/// What a contact hook decides. A number that it leaves negative, not finite or out of range stays as it was.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlContactRule3D {
    /// With 0, the contact pushes nothing in this step, and counts as not touching. It comes as 1, or as 0 where a
    /// one-way body lets the other pass.
    pub enabled: c_int,
    /// It comes as the scene has mixed it.
    pub friction: f32,
    /// Likewise. From 0 to 1.
    pub restitution: f32,
    /// The velocity of the second body's surface, in world axes, besides the body's own: a belt. Only its part across
    /// the normal counts. It comes as zero, and any other keeps the bodies awake.
    pub surfaceVelocity: [f32; 3],
    /// Leave as it is.
    pub reserved: [c_uint; 4],
}

/// The 2D twin of KlContactRule3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlContactRule2D {
    pub enabled: c_int,
    pub friction: f32,
    pub restitution: f32,
    pub surfaceVelocity: [f32; 2],
    pub reserved: [c_uint; 4],
}
