//! Contacts of balls, boxes, capsules and small polygons, one pair in each lane.
//!
//! A kernel has no branch but those that skip work which no lane needs, so a pair's bits depend neither on the width
//! nor on its neighbours. Each reports every pair that is within `margin`, and may report one that is a little further
//! apart. The first point is the deepest.

mod balls;
pub(super) mod boxes;
mod capsules;
mod manifold;
pub(super) mod polygons;
pub(super) mod rectangles;
#[cfg(test)]
mod tests;
mod tolerance;

pub use balls::{ball_ball, ball_box};
pub use capsules::capsule_capsule;
pub use manifold::{ContactPatch, ManifoldW, NO_SEPARATION, PointW, PrimitiveW};
pub use polygons::{MAX_VERTICES, PolygonW};
