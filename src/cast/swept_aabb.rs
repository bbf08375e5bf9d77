//! Bounds on where a moving, turning shape goes, for casting through the tree of a mesh or compound.

use super::motion::{Motion, TimeRange};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{ROUNDING, Shape};

/// A shape and its motion.
pub type Moving<'a, D> = (&'a Shape<'a, D>, &'a Motion<D>);

/// An AABB that moves in a straight line, in the frame of another shape. Its clock starts with its time range.
pub struct SweptAabb<D: Dimension> {
    pub aabb: Aabb<D>,
    pub velocity: D::Vector,
}

/// The distance from the point that a shape turns about to its furthest point.
#[inline]
pub fn max_arm<D: Dimension>((shape, motion): Moving<D>) -> f32 {
    motion.pose.position.length() + shape.bounding_radius()
}

impl<D: Dimension> SweptAabb<D> {
    /// Holds `first` throughout `range`, as `second` sees it.
    pub fn new(first: Moving<D>, second: Moving<D>, range: TimeRange) -> Self {
        let ((shape, motion), (other, frame)) = (first, second);
        let (apart, velocity) = (motion.position - frame.position, motion.velocity - frame.velocity);
        let relative_pose = |t: f32| {
            let (own, frame) = (motion.pose_at(t.into()), frame.pose_at(t.into()));
            (Pose { position: apart + velocity * t + own.position, ..own }.relative_to(&frame), frame.rotation)
        };
        let ((pose, frame_rotation), duration) = (relative_pose(range.start), range.duration());
        let (start, arm) = (shape.aabb(&pose), max_arm(first));
        let lengths = min(arm, other.bounding_radius()) + apart.length() + pose.position.length();
        let (angle, frame_angle) = (motion.spin_rate() * duration, frame.spin_rate() * duration);

        // Turning moves a point by no more than its arc, nor than the diameter.
        let (path, distance) = (velocity.length() * duration, apart.length() + velocity.length() * range.end);
        let stray = arm * min(angle, 2.0) + min(max_arm(second), distance + arm) * min(frame_angle, 2.0);
        // It strays from its chord by no more than an eighth of its acceleration, times the square of the time.
        let both = angle + frame_angle;
        let sagitta = 0.125 * (arm * both * both + frame_angle * (distance * frame_angle + 2.0 * path));
        if sagitta < stray && both < 2.0 {
            let end = shape.aabb(&relative_pose(range.end).0);
            let chord = end.centre() - start.centre();
            let (half, velocity) = (start.half_extents().component_max(end.half_extents()), chord / duration);
            let rounding = 8.0 * ROUNDING * (lengths + arm + chord.length());
            if velocity.is_valid() {
                return Self { aabb: Aabb::from_centre(start.centre(), half).expanded(sagitta + rounding), velocity };
            }
        }
        let aabb = start.expanded(max(stray, 0.0) + 8.0 * ROUNDING * lengths);
        Self { aabb, velocity: frame_rotation.inverse_rotate(velocity) }
    }
}
