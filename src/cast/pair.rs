//! Two convex pieces in motion: how far apart they are at a time, and for how long after it they must stay apart.
//!
//! The gap along any direction is no more than the distance. So it is safe to advance until the gap along the present
//! normal could have closed (Mirtich's conservative advancement, 1996). Here the normal may turn meanwhile, with the
//! larger piece or as it has been turning, and each piece's height along it is bounded to second order. Steps therefore
//! stay long for shapes that turn while almost touching.

use glam::DVec3;

use super::Hit;
use super::motion::MovingConvex;
use crate::collision::{NarrowPhase, distance_convex};
use crate::math::{Dimension, MAX_MAGNITUDE, Pose, Rotation, Vector, max, min, sqrt};

/// Gaps under this share of the lengths that went into them are rounding: some eight units in the last place.
pub const TOUCHING: f64 = 1e-6;

/// [`TOUCHING`] for lengths that are held in double precision. It matters when a point meets a sheet.
const RESOLUTION: f64 = 1e-12;

/// A motion that heads inward at a smaller angle than this is along the surface, but for rounding.
pub const GLANCING: f64 = 1e-5;

/// A step that closes this share of the gap is not worth a second try.
const GOOD_STEP: f64 = 0.9;

/// How many pairs of support points are tried, to find the pair whose gap closes first.
const MAX_POINTS_TRIED: usize = 4;

/// Pieces that meet at a steeper angle than this do not merely graze, and slide little while the last of the gap closes.
pub const STEEP: f64 = 0.2;

/// The answer of a method for pieces that do not turn.
pub enum Outcome<D: Dimension> {
    Miss,
    Hit(Hit<D>),
    /// The pieces start in touch or overlap, or may only graze.
    Undecided,
}

/// The pair, with everything as seen from the position of the larger piece's body.
pub struct MovingPair<'a, D: NarrowPhase> {
    pub small: MovingConvex<'a, D>,
    pub large: MovingConvex<'a, D>,
    /// Whether the larger piece is the caller's first.
    swapped: bool,
    /// Where the smaller piece's body starts.
    start: DVec3,
    /// Of the smaller piece's body.
    pub velocity: DVec3,
}

/// The pair at one time.
#[derive(Clone, Copy)]
pub struct PairState<D: NarrowPhase> {
    pub t: f64,
    /// Negative in overlap.
    pub distance: f64,
    /// The rounding in `distance`, with room to spare.
    pub tolerance: f64,
    /// From the larger piece to the smaller.
    normal: DVec3,
    /// The nearest point of the larger piece.
    point: DVec3,
    /// Of the smaller piece and the larger, each as seen from its own body's position.
    poses: [Pose<D>; 2],
    /// The angular velocity of the normal over the step that led here, if any.
    normal_spin: DVec3,
}

impl<'a, D: NarrowPhase> MovingPair<'a, D> {
    #[inline(always)]
    pub fn new(first: MovingConvex<'a, D>, second: MovingConvex<'a, D>) -> Self {
        let swapped = first.bounding_sphere().1 > second.bounding_sphere().1;
        let (small, large) = if swapped { (second, first) } else { (first, second) };
        let start = small.motion.position.to_dvec3() - large.motion.position.to_dvec3();
        let velocity = small.motion.velocity.to_dvec3() - large.motion.velocity.to_dvec3();
        Self { small, large, swapped, start, velocity }
    }

    #[inline(always)]
    pub fn turns(&self) -> bool {
        self.small.turns() || self.large.turns()
    }

    /// Where the smaller piece's body is at time `t`.
    #[inline(always)]
    pub fn offset_at(&self, t: f64) -> DVec3 {
        self.start + self.velocity * t
    }

    /// The first and last times up to `limit` at which the bounding spheres meet.
    #[inline(always)]
    pub fn bounding_overlap_times(&self, limit: f64) -> Option<[f64; 2]> {
        let ((centre, radius), (other_centre, other_radius)) =
            (self.small.bounding_sphere(), self.large.bounding_sphere());
        let (apart, reach) = (self.start + centre - other_centre, (radius + other_radius) * (1.0 + 0.5 * TOUCHING));
        sphere_overlap_times(apart, self.velocity, reach, limit)
    }

    /// The pair at time `t`. `None` for two planes, and once they are further apart than a float can say.
    pub fn at(&self, t: f64) -> Option<PairState<D>> {
        let (place, pose, large_pose) = (self.offset_at(t), self.small.pose_at(t), self.large.pose_at(t));
        if !place.abs().cmple(DVec3::splat(8.0 * f64::from(MAX_MAGNITUDE))).all() {
            return None;
        }
        let small_pose = Pose { position: D::Vector::from_dvec3(place + pose.position.to_dvec3()), ..pose };
        let found = distance_convex(self.small.convex, &small_pose, self.large.convex, &large_pose, f32::INFINITY)?;
        let (distance, normal, point) = (f64::from(found.distance), found.normal.to_dvec3(), found.second.to_dvec3());
        let tolerance = self.tolerance(normal, point, distance);
        Some(PairState { t, distance, tolerance, normal, point, poses: [pose, large_pose], normal_spin: DVec3::ZERO })
    }

    /// The rounding in a distance from `point` of the larger piece along `normal`, with room to spare.
    #[inline(always)]
    pub fn tolerance(&self, normal: DVec3, point: DVec3, distance: f64) -> f64 {
        // Along an axis of an unrotated piece, the other coordinates add no rounding, however large they are.
        let Pose { position, rotation } = self.large.motion.pose;
        let unturned = rotation == D::Rotation::IDENTITY && !self.large.turns();
        let arm = if unturned { point.abs().dot(normal.abs()) } else { point.length() };
        let lengths = self.small.bounding_sphere().1 + arm + position.to_dvec3().abs().element_sum() + distance.abs();
        TOUCHING * lengths + RESOLUTION * (self.start.abs() + point.abs()).element_sum()
    }

    /// The pair a step after `now`.
    #[inline(always)]
    pub fn after(&self, now: &PairState<D>, step: f64) -> Option<PairState<D>> {
        let mut next = self.at(now.t + step)?;
        if self.turns() && step > 0.0 {
            next.normal_spin = now.normal.cross(next.normal) / step;
        }
        Some(next)
    }

    /// How much deeper than it seems a state may be, from the rounding of the positions that the caller gave.
    #[inline(always)]
    pub fn input_rounding(&self, now: &PairState<D>) -> f64 {
        let positions = self.small.motion.position.abs().component_max(self.large.motion.position.abs());
        f64::from(f32::EPSILON) * positions.to_dvec3().dot(now.normal.abs())
    }

    /// How fast the nearest points close along the normal, and a bound on the speeds that went into that.
    #[inline(always)]
    pub fn closing_speed(&self, now: &PairState<D>) -> (f64, f64) {
        if !self.turns() {
            return (-self.velocity.dot(now.normal), self.velocity.length());
        }
        let arm = now.point + now.normal * now.distance - self.offset_at(now.t);
        let parts = [self.velocity, self.small.spin.cross(arm), -self.large.spin.cross(now.point)];
        (-parts.iter().sum::<DVec3>().dot(now.normal), parts.iter().map(|part| part.length()).sum())
    }

    /// A time from `now`, up to `longest`, within which the distance falls by `slack` at most, give or take a quarter
    /// of the tolerance.
    #[inline(always)]
    pub fn safe_step(&self, now: &PairState<D>, slack: f64, longest: f64) -> f64 {
        if self.turns() {
            return self.safe_turning_step(now, slack, longest);
        }
        let closing = -self.velocity.dot(now.normal);
        if closing * longest > slack { slack / closing } else { longest }
    }

    fn safe_turning_step(&self, now: &PairState<D>, slack: f64, longest: f64) -> f64 {
        let step = self.safe_step_with(self.large.spin, now, slack, longest);
        // A plane has a height along its own normal only.
        let is_only_frame = now.normal_spin == DVec3::ZERO || self.large.max_arm().is_infinite();
        if is_only_frame || step >= longest || step * self.closing_speed(now).0 > GOOD_STEP * slack {
            return step;
        }
        max(self.safe_step_with(now.normal_spin, now, slack, longest), step)
    }

    /// A safe step, judged along a normal that turns at the angular velocity `frame`.
    fn safe_step_with(&self, frame: DVec3, now: &PairState<D>, slack: f64, longest: f64) -> f64 {
        let (normal, place, speed) = (now.normal, self.offset_at(now.t), self.velocity.length());
        let swing = frame.cross(normal);
        let (frame_rate, swing_rate) = (frame.length(), swing.length());
        let horizon = if swing_rate > 0.0 { min(longest, 1.0 / frame_rate) } else { longest };
        let sides = [(&self.small, &now.poses[0], 1.0), (&self.large, &now.poses[1], -1.0)];
        let turning = || sides.iter().filter(|(piece, ..)| piece.spin != frame);

        // The gap between two points, one of each piece, grows at a rate that changes no faster than `acceleration`.
        let mut acceleration = swing_rate * (frame_rate * (place.length() + speed * horizon) + 2.0 * speed);
        for (piece, ..) in turning() {
            let (rate, tilt) = ((frame - piece.spin).length(), (frame - piece.spin).cross(normal).length());
            let max_tilt = min(tilt + rate * swing_rate * horizon, rate);
            acceleration += (rate * swing_rate + piece.spin.length() * max_tilt) * piece.max_arm();
        }
        // The gap, but for a constant, and the rate of the two points that are nearest after `step` to first order.
        let nearest = |step: f64| {
            turning().fold((0.0, swing.dot(place) + normal.dot(self.velocity)), |(gap, rate), (piece, pose, side)| {
                let tilt = (frame - piece.spin).cross(normal);
                let arm = piece.support(pose, (normal + tilt * step) * -side);
                (gap + side * normal.dot(arm), rate + side * tilt.dot(arm))
            })
        };

        let (min_gap, rate) = nearest(0.0);
        let mut step = min(time_to_fall(slack, rate, acceleration), horizon);
        for tried in 1..=MAX_POINTS_TRIED {
            let (gap, rate) = nearest(step);
            let room = slack + max(gap - min_gap, 0.0);
            let left = room + step * (rate - 0.5 * acceleration * step);
            if left >= -0.25 * now.tolerance {
                break;
            }
            // The least over all points is concave in time, so its chord is safe.
            step = if tried < MAX_POINTS_TRIED {
                time_to_fall(room, rate, acceleration)
            } else {
                step * slack / (slack - left)
            };
        }
        step
    }

    /// The outcome for pieces that will meet at `point` of the larger, once a gap along the normal there has closed.
    #[inline(always)]
    pub fn linear_impact(&self, gap: f64, normal: DVec3, point: DVec3, limit: f64) -> Outcome<D> {
        let (tolerance, closing) = (self.tolerance(normal, point, 0.0), -normal.dot(self.velocity));
        if !(gap > tolerance && closing * closing.abs() > STEEP * STEEP * self.velocity.length_squared()) {
            return Outcome::Undecided;
        }
        let (distance, pace) = (0.5 * tolerance, 1.0 / closing);
        let t = (gap - distance) * pace;
        if t > limit { Outcome::Miss } else { Outcome::Hit(self.hit_at(t, distance, normal, point)) }
    }

    /// A state as a hit on the caller's second piece, in the world.
    #[inline(always)]
    pub fn hit(&self, now: &PairState<D>) -> Hit<D> {
        let depth = if now.distance < -now.tolerance { -now.distance as f32 } else { 0.0 };
        Hit { depth, ..self.hit_at(now.t, now.distance, now.normal, now.point) }
    }

    /// The same from the parts of a state.
    #[inline(always)]
    pub fn hit_at(&self, t: f64, distance: f64, normal: DVec3, point: DVec3) -> Hit<D> {
        let (point, normal) = if self.swapped { (point + normal * distance, -normal) } else { (point, normal) };
        Hit::on_body(self.large.motion, t, point, normal)
    }
}

/// The first and last times from 0 to `limit` at which `apart + t * velocity` is no longer than `reach`.
#[inline(always)]
pub fn sphere_overlap_times(apart: DVec3, velocity: DVec3, reach: f64, limit: f64) -> Option<[f64; 2]> {
    let speed_squared = velocity.length_squared();
    if speed_squared == 0.0 {
        return (apart.length_squared() <= reach * reach).then_some([0.0, limit]);
    }
    let discriminant = speed_squared * (reach * reach) - apart.cross(velocity).length_squared();
    if discriminant < 0.0 {
        return None;
    }
    let (closing, root, scale) = (-apart.dot(velocity), sqrt(discriminant), 1.0 / speed_squared);
    let [first, last] = [max((closing - root) * scale, 0.0), min((closing + root) * scale, limit)];
    (first <= last).then_some([first, last])
}

/// When `height + rising * t - acceleration * t² / 2` first falls to zero. Infinite if it never does.
fn time_to_fall(height: f64, rising: f64, acceleration: f64) -> f64 {
    let root = sqrt(rising * rising + 2.0 * acceleration * height);
    if rising < 0.0 {
        2.0 * height / (root - rising)
    } else if acceleration > 0.0 {
        (root + rising) / acceleration
    } else {
        f64::INFINITY
    }
}
