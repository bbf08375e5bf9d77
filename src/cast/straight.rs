//! Shortcuts for pieces that do not turn. They answer clear misses, and clear hits that start well apart.

use glam::DVec3;

use super::approach::{Approach, TOUCHING, meeting};
use super::{Hit, Motion, portal};
use crate::collision::{Convex, NarrowPhase};
use crate::math::{Dimension, Rotation, Vector};
use crate::shape::UP;

/// Pieces that meet at a steeper angle than this do not merely graze, and slide little while the last of the gap closes.
const STEEP: f64 = 0.1;

/// What a shortcut finds.
pub enum Verdict<D: Dimension> {
    Miss,
    Hit(Hit<D>),
    /// The pieces start in touch or overlap, or may only graze.
    Unclear,
}

/// Two balls, each at the position of its body.
#[inline(always)]
pub fn balls<D: Dimension>(radii: [f32; 2], first: &Motion<D>, second: &Motion<D>, limit: f64) -> Verdict<D> {
    let apart = first.position.to_dvec3() - second.position.to_dvec3();
    let velocity = first.velocity.to_dvec3() - second.velocity.to_dvec3();
    let reach = (f64::from(radii[0]) + f64::from(radii[1])) * (1.0 + 0.5 * TOUCHING);
    let Some([t, _]) = meeting(apart, velocity, reach, limit) else { return Verdict::Miss };
    let normal = (apart + velocity * t) * (1.0 / reach);
    let closing = -normal.dot(velocity);
    // The length shows whether the time was fine enough for the balls' size.
    let exact = (normal.length_squared() - 1.0).abs() < 0.5 * TOUCHING;
    if t > 0.0 && exact && closing * closing > STEEP * STEEP * velocity.length_squared() {
        return Verdict::Hit(Hit::on_body(second, t, normal * f64::from(radii[1]), normal));
    }
    Verdict::Unclear
}

/// Any pair that does not turn.
#[inline(always)]
pub fn sweep<D: NarrowPhase>(approach: &Approach<D>, limit: f64) -> Verdict<D> {
    match (approach.small.piece, approach.large.piece) {
        (Convex::Plane, _) => Verdict::Miss,
        (_, Convex::Plane) => onto_plane(approach, limit),
        _ if approach.small.rounding + approach.large.rounding > 0.0 => Verdict::Unclear,
        _ if approach.window(limit).is_none() => Verdict::Miss,
        _ => portal::sweep(approach, limit),
    }
}

#[inline(always)]
fn onto_plane<D: NarrowPhase>(approach: &Approach<D>, limit: f64) -> Verdict<D> {
    let (small, plane) = (&approach.small, &approach.large.motion.pose);
    let (pose, up) = (&small.motion.pose, plane.rotation.axis(UP));
    let (lowest, normal) = (pose.transform_point(small.own_support(pose.rotation.inverse_rotate(-up))), up.to_dvec3());
    let lowest = approach.place_at(0.0) + lowest.to_dvec3() - normal * small.rounding;
    let (gap, closing) = (normal.dot(lowest - plane.position.to_dvec3()), -normal.dot(approach.velocity));
    if gap > 0.0 && closing <= 0.0 {
        return Verdict::Miss;
    }
    approach.arrival(gap, normal, lowest + approach.velocity * (gap / closing), limit)
}

impl<D: NarrowPhase> Approach<'_, D> {
    /// The verdict on pieces that will meet at `point` of the larger, once a gap along the normal there has closed.
    #[inline(always)]
    pub fn arrival(&self, gap: f64, normal: DVec3, point: DVec3, limit: f64) -> Verdict<D> {
        let (tolerance, closing) = (self.tolerance(normal, point, 0.0), -normal.dot(self.velocity));
        if !(gap > tolerance && closing * closing.abs() > STEEP * STEEP * self.velocity.length_squared()) {
            return Verdict::Unclear;
        }
        let (distance, pace) = (0.5 * tolerance, 1.0 / closing);
        let t = (gap - distance) * pace;
        if t > limit { Verdict::Miss } else { Verdict::Hit(self.hit_at(t, distance, normal, point)) }
    }
}
