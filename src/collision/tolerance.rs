//! The tolerances that all tests of a single convex pair share.

/// A gap of less than this share of the smaller shape's size is rounding, and counts as touching.
pub const ROUNDING: f64 = 1e-6;

/// Points and depths closer than this share of the smaller shape's size are alike when a manifold's points are chosen.
/// It is well above the jitter of a body at rest, so that the choice does not flicker.
pub const SLACK: f64 = 1e-4;
