//! The ball that a shape holds.

use crate::math::Dimension;

/// A ball that lies within a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InnerBall<D: Dimension> {
    /// In the shape's frame.
    pub centre: D::Vector,
    /// Zero for a shape that has no thickness to speak of.
    pub radius: f32,
}
