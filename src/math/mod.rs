//! What 2D and 3D have in common. Everything here gives the same bits on every target.

mod aabb;
mod angle;
mod d2;
mod d3;
mod dimension;
mod euclidean;
mod packed;
mod pose;
mod quad;
mod quaternion;
mod rotation;
mod scalar;
mod segment;
mod triple;
mod vector;
pub mod wide;

pub use aabb::Aabb;
pub use angle::{cos_sin_pair, sin_cos};
pub use d2::D2;
pub use d3::D3;
pub use dimension::Dimension;
pub use euclidean::{Euclidean, Real, sqrt};
pub use glam::{Mat3, Vec2, Vec3};
pub use packed::{PackedMatrix, PackedQuaternion};
pub use pose::Pose;
pub use quad::Quad;
pub use quaternion::Quaternion;
pub use rotation::{Complex, Rotation};
pub use scalar::{MAX_MAGNITUDE, checked_number, checked_size, clamp, is_valid, max, min};
pub use segment::Segment;
pub use triple::{Triple, TripleAabb};
pub use vector::Vector;
pub use wide::{ComplexW, Linear, MAX_ANGLE, QuaternionW, SymmetricW, Vec2W, Vec3W};
