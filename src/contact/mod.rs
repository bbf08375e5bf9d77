//! Where two shapes touch, and how far apart they are.
//!
//! Throughout, a normal points from the second shape to the first, and depth is positive in overlap.

mod ball;
mod ball_ball;
mod ball_box;
pub mod batch;
mod box_box;
mod collide;
mod convex;
mod manifold;
mod polygon;
pub mod primitive;
mod rect_rect;
mod solid;

pub use ball_ball::{Touch, ball_ball};
pub use ball_box::ball_box;
pub use box_box::{BoxBox, Cuboid, MOST_BOX_POINTS};
pub use collide::{collide, distance};
pub use convex::{Convex, Narrowphase, Separation, Wanted, collide_convex, distance_convex};
pub use manifold::{Manifold, NO_PART, Point};
pub use rect_rect::RectRect;
