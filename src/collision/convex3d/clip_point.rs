//! The points that clipping gives, and their ids.

use arrayvec::ArrayVec;

use super::support_face::MAX_CORNERS;
use crate::math::{Vec3, max, min};

/// A point of contact, measured from the deepest so that floats resolve it anywhere on a shape and across any gap.
#[derive(Clone, Copy)]
pub struct ClipPoint {
    /// On the first shape, in the frame whose z axis is the normal.
    pub first: Vec3,
    /// Its depth less that of the contact.
    pub excess: f32,
    pub id: u32,
}

/// Each edge of one feature gives at most two, and each corner of the other one.
pub type ClipPoints = ArrayVec<ClipPoint, { 3 * MAX_CORNERS }>;

/// Set in the id of an edge.
pub const EDGE: u32 = 0x8000;

/// The id of the supporting face as a whole.
pub const FACE: u32 = 0x7fff;

/// The id of a vertex.
#[inline(always)]
pub fn vertex_id(vertex: u32) -> u32 {
    vertex & FACE
}

/// The id of the edge between two vertices, in either order. It is unique among the first 181 vertices.
#[inline(always)]
pub fn edge_id(a: u32, b: u32) -> u32 {
    EDGE | min(a, b).wrapping_mul(181).wrapping_add(max(a, b)) & FACE
}

/// The id of the point where a feature of the first shape meets one of the second.
#[inline(always)]
pub fn point_id(first: u32, second: u32) -> u32 {
    first << 16 | second
}
