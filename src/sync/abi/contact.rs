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
