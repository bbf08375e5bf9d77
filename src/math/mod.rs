//! What 2D and 3D have in common. Everything here gives the same bits on every target.

mod bounds;
mod dimension;
pub mod lanes;
mod pose;
mod quaternion;
mod rotation;
mod scalar;
mod vector;

pub use bounds::Bounds;
pub use dimension::{D2, D3, Dimension};
pub use glam::{Mat3, Vec2, Vec3};
pub use pose::Pose;
pub use quaternion::Quaternion;
pub use rotation::{Complex, Rotation};
pub use scalar::{LARGEST, clamp, is_sound, max, min, sin_cos};
pub use vector::Vector;
