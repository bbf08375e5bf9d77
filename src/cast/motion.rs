//! A shape in steady motion.

use core::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::collision::Convex;
use crate::math::{Dimension, Pose, Rotation, Vector, max, sqrt};
use crate::shape::{Shape, UP};

/// A spin is about a shape's own axis if it strays by less than this angle, which is the rounding of a rotation.
const ALIGNED: f64 = 1e-6;

/// A body that moves and turns at a steady rate, and the place of a shape on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion<D: Dimension> {
    /// Where the point that the body turns about starts.
    pub position: D::Vector,
    /// How the shape starts: in world axes, as seen from `position`.
    pub pose: Pose<D>,
    /// Of `position`.
    pub velocity: D::Vector,
    /// The angular velocity, in world axes.
    pub spin: D::Angular,
}

impl<D: Dimension> Motion<D> {
    /// The angular speed.
    #[inline(always)]
    pub(super) fn spin_rate(&self) -> f32 {
        sqrt(D::angular_dot(self.spin, self.spin))
    }

    /// The shape's pose at time `t`, as seen from where `position` is then.
    #[inline(always)]
    pub(super) fn pose_at(&self, t: f64) -> Pose<D> {
        if t > 0.0 && self.spin != D::Angular::default() { self.turned(t) } else { self.pose }
    }

    fn turned(&self, t: f64) -> Pose<D> {
        // Whole turns come off first, so that the angle is as fine after a thousand as after one.
        let spin = D::angular_to_dvec3(self.spin);
        let rate = spin.length();
        let angle = if rate * t > PI { (rate * t + PI) % TAU - PI } else { rate * t };
        let rotation = D::rotation_from_vector(D::angular_from_dvec3(spin * (angle / rate)));
        Pose { position: D::Vector::ZERO, rotation } * self.pose
    }
}

/// The times within which a sweep looks for a hit.
#[derive(Clone, Copy)]
pub(super) struct TimeRange {
    pub start: f32,
    pub end: f32,
}

impl TimeRange {
    #[inline(always)]
    pub fn up_to(end: f32) -> Self {
        Self { start: 0.0, end }
    }

    #[inline(always)]
    pub fn duration(self) -> f32 {
        self.end - self.start
    }

    /// The first part of the range.
    #[inline(always)]
    pub fn lasting(self, duration: f32) -> Self {
        Self { end: self.start + duration, ..self }
    }
}

/// A convex piece in motion. Its core is the point of a ball, the segment of a capsule, or all of any other.
pub(super) struct MovingConvex<'a, D: Dimension> {
    pub convex: &'a Convex<'a, D>,
    pub motion: &'a Motion<D>,
    /// Zero if turning leaves the piece where it is.
    pub spin: DVec3,
    /// How far the surface stands off the core.
    pub convex_radius: f64,
    /// The distance from the piece's origin to the furthest point of its core. Infinite for a plane.
    reach: f64,
}

impl<'a, D: Dimension> MovingConvex<'a, D> {
    #[inline(always)]
    pub fn new(convex: &'a Convex<'a, D>, motion: &'a Motion<D>) -> Self {
        let reach = match *convex {
            Convex::Ball { .. } => 0.0,
            Convex::Capsule { half_height, .. } => half_height.into(),
            Convex::Box { half } => sqrt(half.dot_f64(half)),
            Convex::Cylinder { radius, half_height } | Convex::Cone { radius, half_height } => {
                DVec3::new(radius.into(), half_height.into(), 0.0).length()
            }
            Convex::Plane => f64::INFINITY,
            Convex::Hull(hull) => hull.bounding_radius().into(),
            Convex::Triangle(corners) => sqrt((0..D::AXES).map(|k| corners[k].dot_f64(corners[k])).fold(0.0, max)),
        };
        let (spin, convex_radius) = (D::angular_to_dvec3(motion.spin), convex.convex_radius().into());
        let mut piece = Self { convex, motion, spin, convex_radius, reach };
        if piece.turns() && piece.is_symmetric_about_spin() {
            piece.spin = DVec3::ZERO;
        }
        piece
    }

    #[inline(always)]
    pub fn turns(&self) -> bool {
        self.spin != DVec3::ZERO
    }

    fn is_symmetric_about_spin(&self) -> bool {
        let aligned = |vector: D::Vector| {
            let (vector, spin) = (vector.to_dvec3(), self.spin);
            vector.cross(spin).length_squared() <= ALIGNED * ALIGNED * vector.length_squared() * spin.length_squared()
        };
        let Pose { position, rotation } = self.motion.pose;
        match self.convex {
            Convex::Ball { .. } => aligned(position),
            Convex::Plane => aligned(rotation.axis(UP)),
            Convex::Capsule { .. } | Convex::Cylinder { .. } | Convex::Cone { .. } => {
                aligned(position) && aligned(rotation.axis(UP))
            }
            _ => false,
        }
    }

    /// No point of the core is further than this from the body's position.
    #[inline(always)]
    pub fn max_arm(&self) -> f64 {
        self.motion.pose.position.to_dvec3().length() + self.reach
    }

    /// A ball that holds the piece at all times: its centre as seen from the body's position, and its radius.
    #[inline(always)]
    pub fn bounding_sphere(&self) -> (DVec3, f64) {
        if self.turns() {
            (DVec3::ZERO, self.max_arm() + self.convex_radius)
        } else {
            (self.motion.pose.position.to_dvec3(), self.reach + self.convex_radius)
        }
    }

    /// The piece's pose at time `t`, as seen from where the body's position is then.
    #[inline(always)]
    pub fn pose_at(&self, t: f64) -> Pose<D> {
        if self.turns() { self.motion.pose_at(t) } else { self.motion.pose }
    }

    /// The radius of a ball that fits in the piece.
    pub fn inner_radius(&self) -> f64 {
        let shape = match *self.convex {
            Convex::Ball { .. } | Convex::Capsule { .. } | Convex::Plane | Convex::Triangle(_) => {
                return self.convex_radius;
            }
            Convex::Box { half } => Shape::Box { half },
            Convex::Cylinder { radius, half_height } => Shape::Cylinder { radius, half_height },
            Convex::Cone { radius, half_height } => Shape::Cone { radius, half_height },
            Convex::Hull(hull) => Shape::Hull(hull),
        };
        shape.inner_ball().radius.into()
    }

    /// The point of the core that is furthest along `direction`, both in the piece's frame.
    #[inline(never)]
    pub fn local_support(&self, direction: D::Vector) -> D::Vector {
        self.convex.core_support(direction)
    }

    /// The point of the core at `pose` that is furthest along `direction`.
    pub fn support(&self, pose: &Pose<D>, direction: DVec3) -> DVec3 {
        pose.transform_point(
            self.local_support(pose.rotation.inverse_rotate(Vector::from_dvec3(direction.normalize_or_zero()))),
        )
        .to_dvec3()
    }
}
