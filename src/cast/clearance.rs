//! Bounds on how near a moving, turning shape comes to a plane. Most triangles in its path need no other test.

use super::pair::GLANCING;
use crate::collision::LocalConvex;
use crate::math::{Dimension, Vector, max, min};

/// A shape's motion past a mesh that does not turn, in its local frame at the start.
pub struct Path<'a, D: Dimension> {
    pub start: LocalConvex<'a, D>,
    pub velocity: D::Vector,
    pub duration: f32,
    pub turn: Option<Turn<'a, D>>,
}

/// The turning part of a [`Path`].
pub struct Turn<'a, D: Dimension> {
    /// The shape at the end.
    pub end: LocalConvex<'a, D>,
    /// How far turning has moved its origin by then.
    pub shift: D::Vector,
    /// Of unit length. In 2D it is zero.
    pub axis: D::Vector,
    pub angle: f32,
    /// From the pivot to the furthest point of the core.
    pub arm: f32,
}

impl<D: Dimension> Path<'_, D> {
    /// Whether the shape stays in front of a triangle's plane, slides along it, or stays behind a one-sided one.
    #[inline]
    pub fn clears_triangle(&self, index: u32) -> bool {
        let Some(face) = self.start.facing(index) else {
            return self.turn.is_none() && self.velocity.dot(self.start.mesh.face(index).normal) <= 0.0;
        };
        self.clears_plane(face.normal, face.height_of(self.start.lowest(face.normal)), self.start.slack)
    }

    /// Whether the shape, which starts `gap` above a plane, stays above it. Or else whether it starts in touch, ends no
    /// deeper, and is never deeper than `max_depth`.
    #[inline]
    pub fn clears_plane(&self, normal: D::Vector, gap: f32, max_depth: f32) -> bool {
        let (mut closing, mut speed, mut sagitta) = (-self.velocity.dot(normal), self.velocity.length(), 0.0);
        if let Some(Turn { end, shift, axis, angle, arm }) = &self.turn {
            let fall = (self.start.lowest_of_core(normal) - end.lowest_of_core(normal) - *shift).dot(normal);
            closing += fall / self.duration;
            speed += arm * min(*angle, 1.0) / self.duration;
            // No point's height strays further from its chord. Turning about the normal leaves every height as it is.
            let sine = if D::AXES == 2 { 1.0 } else { (*axis - normal * axis.dot(normal)).length() };
            sagitta = arm * sine * min(0.125 * angle * angle, 2.0);
        }
        if gap > self.start.slack {
            gap - max(closing, 0.0) * self.duration - sagitta > self.start.slack
        } else {
            closing <= GLANCING as f32 * speed && gap - sagitta >= -max_depth
        }
    }
}
