//! Sweeps of pairs that hold a mesh or a compound: the earliest hit of any two convex pieces.

use super::time_of_impact::sweep_convex;
use super::{Hit, Motion, sweep};
use crate::bvh::Bvh;
use crate::collision::{Convex, Manifold, NO_PART, NarrowPhase, Probe, RISING, SAME_NORMAL, collide, opens_first};
use crate::math::{Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Mesh, ROUNDING, Shape};

/// A shape that crosses a seam at less than this angle to the triangle beyond is sliding along it.
const SLIDING: f32 = 1e-4;

/// A shape and its motion.
type Moving<'a, D> = (&'a Shape<'a, D>, &'a Motion<D>);

/// [`sweep`], when one shape at least is a mesh or a compound. The hit names the second's part, or else the first's.
#[inline(never)]
pub fn composite<D: NarrowPhase>(first: Moving<D>, second: Moving<D>, limit: f32) -> Option<Hit<D>> {
    if opens_first(first.0, second.0) {
        return composite(second, first, limit).map(|hit| Hit { normal: -hit.normal, ..hit });
    }
    match second.0 {
        Shape::Compound(compound) => earliest(compound.bvh(), first, second, limit, &mut |index, limit| {
            let (child, place) = compound.child(index);
            let motion = Motion { pose: second.1.pose * *place, ..*second.1 };
            Some(Hit { child: index, ..sweep(first.0, first.1, &child, &motion, limit)? })
        }),
        Shape::Mesh(mesh) => {
            let convex = Convex::of(first.0)?;
            let hit = earliest(mesh.bvh(), first, second, limit, &mut |index, limit| {
                triangle(first, &convex, mesh, second.1, index, limit)
            })?;
            Some(if hit.started_inside { deepest(first, second).unwrap_or(hit) } else { hit })
        }
        _ => None,
    }
}

/// Tries the pieces of the second shape, which `tree` holds, that the first can reach.
fn earliest<D: Dimension>(
    tree: &Bvh<D>,
    (shape, motion): Moving<D>,
    (other, other_motion): Moving<D>,
    limit: f32,
    try_piece: &mut dyn FnMut(u32, f32) -> Option<Hit<D>>,
) -> Option<Hit<D>> {
    let (apart, velocity) = (motion.position - other_motion.position, motion.velocity - other_motion.velocity);
    let local = Pose { position: apart + motion.pose.position, ..motion.pose }.relative_to(&other_motion.pose);

    // Turning moves a point by no more than the arc, nor than the diameter.
    let stray = |motion: &Motion<D>, arm: f32| arm * min(D::angular_dot(motion.spin, motion.spin).sqrt() * limit, 2.0);
    let (arm, other_arm) = (
        motion.pose.position.length() + shape.bounding_radius(),
        other_motion.pose.position.length() + other.bounding_radius(),
    );
    let other_arm = min(apart.length() + velocity.length() * limit + arm, other_arm);
    let rounding = 8.0 * ROUNDING * (min(arm, other.bounding_radius()) + apart.length() + local.position.length());
    let bounds = shape.aabb(&local).expanded(stray(motion, arm) + stray(other_motion, other_arm) + rounding);

    let mut first: Option<Hit<D>> = None;
    tree.cast(&bounds, other_motion.pose.rotation.inverse_rotate(velocity), limit, |index, limit| {
        match try_piece(index, limit) {
            Some(hit) if hit.started_inside => {
                first = Some(hit);
                -1.0
            }
            Some(hit) if first.is_none_or(|first| hit.t < first.t) => first.insert(hit).t,
            _ => limit,
        }
    });
    first
}

/// The hit on one triangle, unless it is from behind or on a seam that the shape only slides over.
fn triangle<D: NarrowPhase>(
    (shape, motion): Moving<D>,
    convex: &Convex<D>,
    mesh: &Mesh<D>,
    mesh_motion: &Motion<D>,
    index: u32,
    limit: f32,
) -> Option<Hit<D>> {
    let is_still = |motion: &Motion<D>| motion.spin == D::Angular::default();
    let (mut piece, mut piece_motion) = (*mesh.triangle(index), *mesh_motion);
    if is_still(mesh_motion) {
        // The pivot is then arbitrary. One near the shape keeps the numbers small.
        piece = piece.relative_to(mesh_motion.pose.inverse_transform_point(motion.position - mesh_motion.position));
        (piece_motion.position, piece_motion.pose.position) = (motion.position, D::Vector::ZERO);
    }
    let mut hit = sweep_convex(convex, motion, &Convex::Triangle(&piece.corners), &piece_motion, limit)?;
    hit.triangle = index;
    if matches!(shape, Shape::Plane) {
        return Some(hit);
    }

    let (pose, mesh_pose) = (pose_at(motion, hit.t), pose_at(mesh_motion, hit.t));
    let mut probe = Probe::new(shape, &pose, mesh, &mesh_pose);
    probe.slack += ROUNDING * max(motion.position.abs().max_component(), hit.point.abs().max_component());
    let (front, normal) = (mesh.triangle(index).normal(), mesh_pose.rotation.inverse_rotate(hit.normal));
    if probe.is_behind(&probe.triangle(index), front) {
        return None;
    }
    let point = mesh_pose.rotation.inverse_rotate(hit.point - pose.position);
    let is_face = normal.dot(front) > SAME_NORMAL;
    if hit.started_inside || is_face || !probe.is_sheltered(index, point, normal, RISING) {
        return Some(hit);
    }
    let (normal, velocity) = (mesh_pose.rotation.rotate(front), motion.velocity - mesh_motion.velocity);
    let slides = is_still(motion) && is_still(mesh_motion) && -velocity.dot(normal) <= SLIDING * velocity.length();
    (!slides && !probe.is_sliver(index)).then_some(Hit { normal, ..hit })
}

/// The shape's pose in the world at time `t`.
fn pose_at<D: Dimension>(motion: &Motion<D>, t: f32) -> Pose<D> {
    Pose { position: motion.position + motion.velocity * t, rotation: D::rotation_from_vector(motion.spin * t) }
        * motion.pose
}

/// The way out of a mesh that the first shape starts in: that of the surface, and not of whichever triangle was tried.
fn deepest<D: NarrowPhase>((shape, motion): Moving<D>, (mesh, mesh_motion): Moving<D>) -> Option<Hit<D>> {
    let position = (mesh_motion.position - motion.position) + mesh_motion.pose.position;
    let mut deepest: Option<Manifold<D>> = None;
    collide(shape, &motion.pose, mesh, &Pose { position, ..mesh_motion.pose }, 0.0, &mut |contact| {
        if deepest.is_none_or(|deepest| contact.depth() > deepest.depth()) {
            deepest = Some(*contact);
        }
    });
    deepest.map(|Manifold { normal, points, triangle: [_, triangle], .. }| Hit {
        t: 0.0,
        point: motion.position + points[0].second,
        normal,
        started_inside: true,
        child: NO_PART,
        triangle,
    })
}
