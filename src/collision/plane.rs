//! The contact of a convex shape with a plane: what 2D and 3D share.

use super::tolerance::ROUNDING;
use super::{Manifold, Point};
use crate::math::{Dimension, Pose, Rotation, Vector, max};
use crate::shape::UP;

/// A plane in the frame of a shape, and their manifold, in which the shape is first.
pub struct PlaneContact<'a, D: Dimension> {
    /// Against the plane's normal, in the shape's frame.
    pub down: D::Vector,
    /// The depth of the shape's origin.
    origin_depth: f32,
    /// The least depth that is within the margin, allowing for rounding.
    min_depth: f32,
    margin: f32,
    pose: &'a Pose<D>,
    pub manifold: &'a mut Manifold<D>,
}

impl<'a, D: Dimension> PlaneContact<'a, D> {
    /// `pose` and `size` are the shape's.
    #[inline(always)]
    pub fn new(pose: &'a Pose<D>, size: f32, plane: &Pose<D>, margin: f32, manifold: &'a mut Manifold<D>) -> Self {
        let normal = plane.rotation.axis(UP);
        manifold.normal = normal;
        let (down, origin_depth) = (-pose.rotation.inverse_rotate(normal), normal.dot(plane.position - pose.position));
        Self { down, origin_depth, min_depth: -margin - ROUNDING as f32 * size, margin, pose, manifold }
    }

    /// How far a point of the shape's frame is below the plane.
    #[inline(always)]
    pub fn depth(&self, point: D::Vector) -> f32 {
        self.origin_depth + self.down.dot(point)
    }

    /// Whether a point of the shape's frame is within the margin.
    #[inline(always)]
    pub fn is_near(&self, point: D::Vector) -> bool {
        self.depth(point) >= self.min_depth
    }

    /// Adds the contact at a point of the shape's frame, if it is within the margin.
    #[inline(always)]
    pub fn offer(&mut self, point: D::Vector, id: u32) {
        if self.is_near(point) {
            let (first, depth) = (self.pose.transform_point(point), max(self.depth(point), 0.0 - self.margin));
            self.manifold.push(Point { first, second: first + self.manifold.normal * depth, depth, id });
        }
    }
}
