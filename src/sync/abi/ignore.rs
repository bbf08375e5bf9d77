//! The filter of a scene query.

use libc::{c_uint, c_void};

/// A KlIgnore's flag: a ray or a sweep passes over each body that it starts inside, and so finds what lies beyond.
pub const KL_STARTED_INSIDE: c_uint = 65536;

/// The bodies that a query passes over. Zero the struct, then set what you need.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlIgnore {
    /// The address of one body, such as that of the player who asks, or null.
    pub body: *const c_void,
    /// Every body whose category has a bit in common with this.
    pub category: c_uint,
    /// With KL_SENSOR, every sensor. With KL_STARTED_INSIDE, every body that a ray or a sweep starts inside.
    pub flags: c_uint,
    /// Must be zero.
    pub reserved: [c_uint; 4],
}
