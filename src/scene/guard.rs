//! The last defence against tunnelling.
//!
//! Contacts are found for the motion that a body has when the step begins. One that is knocked onto another path may
//! meet a wall that it has no contact with, so its centre is traced along that path and stopped short of the wall.

use super::broad::BroadPhase;
use super::description::Shapes;
use super::roster::{BodySet, Role};
use crate::cast::{Ray, ray_from_outside};
use crate::dynamics::{Dynamics, Solver};
use crate::math::wide::is_valid;
use crate::math::{Aabb, Linear, Pose, Rotation, Vector, max, min};

/// A body that moves less than this share of its thickness in a step cannot get its centre into anything.
const SAFE_SHARE: f32 = 0.5;

/// Cuts short each displacement that would carry a body's centre into an immovable body.
#[inline(never)]
pub fn guard<D: Dynamics>(solver: &mut Solver<D>, roster: &BodySet<D>, broad: &BroadPhase<D>, shapes: &dyn Shapes<D>) {
    for (place, &body) in roster.movers.iter().enumerate() {
        let shift = solver.shifts()[place].linear;
        let safe = SAFE_SHARE * roster.proxies[body as usize].outline.thickness;
        if solver.holds(place) && shift.dot(shift) > safe * safe && is_valid(&shift) {
            let share = free_share(body, shift.into(), solver, roster, broad, shapes);
            solver.shifts_mut()[place].linear = shift * share;
        }
    }
}

/// The share of `shift` that a body can make.
fn free_share<D: Dynamics>(
    body: u32,
    shift: D::Vector,
    solver: &Solver<D>,
    roster: &BodySet<D>,
    broad: &BroadPhase<D>,
    shapes: &dyn Shapes<D>,
) -> f32 {
    let (pose, envelope) = (roster.pose(body), &roster.proxies[body as usize]);
    let (core, thickness) = (pose.rotation.rotate(envelope.core.into()), envelope.outline.thickness);
    let mut share = 1.0;
    let start = Aabb::point(pose.position + core);
    broad.tree().cast(&start, shift, 1.0, |other, limit| {
        let tag = &roster.tags[other as usize];
        if !matches!(tag.role, Role::Static | Role::Kinematic) || tag.sensor || !broad.admits([body, other]) {
            return limit;
        }
        let carried = roster.seats[other as usize].place().map(|place| solver.shifts()[place].linear.into());
        let direction = shift - carried.unwrap_or(D::Vector::ZERO);
        let ((shape, place), wall) = (shapes.get(other as usize), roster.pose(other));
        let wall = Pose { position: wall.position - pose.position, ..wall } * place;
        if let Some(hit) = ray_from_outside(&shape, &wall, &Ray { origin: core, direction, limit }) {
            let closing = -direction.dot(hit.normal);
            share = min(max(hit.t - thickness / closing, 0.0), share);
        }
        limit
    });
    share
}
