//! The time of impact of pieces that do not turn, in closed form for two spheres and for a plane (Ericson, *Real-Time
//! Collision Detection*, 5.5.3 and 5.5.5). These answer clear misses, and clear hits that start well apart.

use super::pair::{MovingPair, Outcome, STEEP, TOUCHING, sphere_overlap_times};
use super::{Hit, Motion, portal};
use crate::collision::{Convex, NarrowPhase};
use crate::math::{Dimension, Rotation, Vector};
use crate::shape::UP;

/// Two balls, each at the position of its body.
#[inline(always)]
pub fn balls<D: Dimension>(radii: [f32; 2], first: &Motion<D>, second: &Motion<D>, limit: f64) -> Outcome<D> {
    let apart = first.position.to_dvec3() - second.position.to_dvec3();
    let velocity = first.velocity.to_dvec3() - second.velocity.to_dvec3();
    let reach = (f64::from(radii[0]) + f64::from(radii[1])) * (1.0 + 0.5 * TOUCHING);
    let Some([t, _]) = sphere_overlap_times(apart, velocity, reach, limit) else { return Outcome::Miss };
    let normal = (apart + velocity * t) * (1.0 / reach);
    let closing = -normal.dot(velocity);
    // The length shows whether the time was fine enough for the balls' size.
    let exact = (normal.length_squared() - 1.0).abs() < 0.5 * TOUCHING;
    if t > 0.0 && exact && closing * closing > STEEP * STEEP * velocity.length_squared() {
        return Outcome::Hit(Hit::on_body(second, t, normal * f64::from(radii[1]), normal));
    }
    Outcome::Undecided
}

/// Any pair that does not turn.
#[inline(always)]
pub fn sweep<D: NarrowPhase>(pair: &MovingPair<D>, limit: f64) -> Outcome<D> {
    match (pair.small.convex, pair.large.convex) {
        (Convex::Plane, _) => Outcome::Miss,
        (_, Convex::Plane) => onto_plane(pair, limit),
        _ if pair.small.convex_radius + pair.large.convex_radius > 0.0 => Outcome::Undecided,
        _ if pair.bounding_overlap_times(limit).is_none() => Outcome::Miss,
        _ => portal::sweep(pair, limit),
    }
}

#[inline(always)]
fn onto_plane<D: NarrowPhase>(pair: &MovingPair<D>, limit: f64) -> Outcome<D> {
    let (small, plane) = (&pair.small, &pair.large.motion.pose);
    let (pose, up) = (&small.motion.pose, plane.rotation.axis(UP));
    let (lowest, normal) =
        (pose.transform_point(small.local_support(pose.rotation.inverse_rotate(-up))), up.to_dvec3());
    let lowest = pair.offset_at(0.0) + lowest.to_dvec3() - normal * small.convex_radius;
    let (gap, closing) = (normal.dot(lowest - plane.position.to_dvec3()), -normal.dot(pair.velocity));
    if gap > 0.0 && closing <= 0.0 {
        return Outcome::Miss;
    }
    pair.linear_impact(gap, normal, lowest + pair.velocity * (gap / closing), limit)
}
