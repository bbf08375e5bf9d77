//! The tolerances that the tests of convex pairs share.

/// A gap of less than this share of the smaller shape's size is rounding, and counts as touching.
pub const ROUNDING: f64 = 1e-6;

/// Points and depths closer than this share of the smaller shape's size are alike when a manifold's points are chosen.
/// It is well above the jitter of a body at rest, so that the choice does not flicker.
pub const SLACK: f64 = 1e-4;

/// A round side counts as flat over this share of its radius each way. It falls away by 0.05% of the radius there.
pub const FLAT_WIDTH: f32 = 0.03;

/// Capsules whose axes have a smaller squared sine than this may lie along each other, and need two points.
pub const NEAR_PARALLEL_AXES: f32 = 0.01;

/// Between capsules' axes that are closer than this share of their length, floats give no sure direction.
pub const MIN_AXIS_DISTANCE: f32 = 0.03;
