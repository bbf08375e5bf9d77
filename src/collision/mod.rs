//! Where two shapes touch, and how far apart they are.
//!
//! Throughout, a normal points from the second shape to the first, and depth is positive in overlap.

mod ball;
mod ball_ball;
mod ball_box;
mod box_box;
mod capsule;
mod collide;
mod composite;
mod convex;
mod convex2d;
mod convex3d;
mod manifold;
mod mesh;
mod plane;
pub mod primitive;
mod rect_rect;
mod reduce;
mod separating_axis;
#[cfg(test)]
mod tests;
mod tolerance;
pub mod wide;

pub use ball_ball::{Touch, ball_ball};
pub use ball_box::{ball_box, ball_cuboid};
pub use box_box::{BoxBox, Cuboid, MAX_BOX_POINTS};
pub use collide::{collide, collide_speculative, distance, intersects};
pub use composite::is_split_first;
pub use convex::{
    NarrowPhase, PairCache, Separation, Wanted, collide_cached, collide_convex, distance_convex, distance_pieces, touch,
};
pub use manifold::{Manifold, NO_PART, Point};
pub use mesh::{ContactPlane, ContactPlanes, LocalConvex, LocalFace, SAME_NORMAL, find_contact_planes};
pub use rect_rect::RectRect;

pub use crate::shape::Convex;
