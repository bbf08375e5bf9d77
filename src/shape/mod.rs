//! The kinds of shape, and what each can say of itself: its extent, its mass, and its furthest point in a direction.

mod extent;
mod geometry;
mod hull;
mod kind;
mod mass;

pub use extent::{InnerBall, radial};
pub use geometry::{Form, Geometry};
pub use hull::{Edge, Face, Hull};
pub use kind::{Shape, UP};
pub use mass::{Bulk, Mass};
