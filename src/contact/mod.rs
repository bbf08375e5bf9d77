//! Where two shapes touch, and how far apart they are.
//!
//! Throughout, a normal points from the second shape to the first, and depth is positive in overlap.

mod ball;
pub mod batch;
mod collide;
mod convex;
mod manifold;
mod polygon;
mod solid;

pub use collide::{collide, distance};
pub use convex::{Convex, Narrowphase, Separation, Wanted, collide_convex, distance_convex};
pub use manifold::{Manifold, NO_PART, Point};
