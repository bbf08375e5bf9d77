//! What 2D and 3D have in common. Everything here gives the same bits on every target.

mod angle;
mod bounds;
mod dimension;
mod frame;
pub mod lanes;
mod pose;
#[allow(unsafe_code)]
mod prefetch;
mod quad;
mod quaternion;
mod rotation;
mod scalar;
mod sort;
mod vector;

pub use angle::{cos_sin_pair, sin_cos};
pub use bounds::Bounds;
pub use dimension::{D2, D3, Dimension};
pub use frame::{Frame, Turn};
pub use glam::{Mat3, Vec2, Vec3};
pub use pose::Pose;
pub use prefetch::{Lookahead, prefetch};
pub use quad::Quad;
pub use quaternion::Quaternion;
pub use rotation::{Complex, Rotation};
pub use scalar::{LARGEST, clamp, is_sound, max, min, set_bits};
pub use sort::sort_by_key;
pub use vector::Vector;
