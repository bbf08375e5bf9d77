//! Where two shapes touch, and how far apart they are.
//!
//! Throughout, a normal points from the second shape to the first, and depth is positive in overlap.

pub mod batch;
mod manifold;

pub use manifold::{Manifold, NO_PART, Point};
