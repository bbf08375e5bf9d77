//! Shape casts: the time of impact of any two moving, turning shapes.
//!
//! A pair that holds a mesh or a compound is taken apart into convex pieces, and the earliest hit of any two is its hit.

use super::hit::{EarliestHit, Hit};
use super::motion::{Motion, TimeRange};
use super::pair::{Outcome, sphere_overlap_times};
use super::swept_aabb::{Moving, SweptAabb, max_arm};
use super::time_of_impact::time_of_impact;
use super::{linear, sweep_mesh};
use crate::collision::{Convex, NO_PART, NarrowPhase, collide, is_split_first};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, clamp, min, sqrt};
use crate::shape::{Compound, Shape};

/// Convex shapes that overlap by less than this share of the smaller's size only touch: some hundred roundings.
const SKIN: f32 = 1e-5;

/// The most that a normal is tilted to lift a shape that has sunk, in radians.
const MAX_TILT: f32 = 0.01;

/// A shape is swept through a tree in slices of time if it turns at an arm of over this many times a piece's size.
const LONG_ARM: f32 = 4.0;

/// The angle of a slice, in radians, is within these. The arm and the size choose it.
const SLICE_ANGLES: [f32; 2] = [0.02, 1.0];

/// The last slice takes all the time that is left.
const MAX_SLICES: usize = 256;

/// When `first` runs into `second`, up to time `limit`. Two planes never do, nor two meshes. The hit names the second's
/// child and triangle, or else the first's.
#[inline(always)]
pub fn sweep<D: NarrowPhase>(
    first: &Shape<D>,
    first_motion: &Motion<D>,
    second: &Shape<D>,
    second_motion: &Motion<D>,
    limit: f32,
) -> Option<Hit<D>> {
    let (first, second) = ((first, first_motion), (second, second_motion));
    let hit = first_impact(first, second, limit)?;
    Some(if hit.started_inside && hit.triangle != NO_PART {
        way_out(first, second).unwrap_or(hit)
    } else if hit.depth > 0.0 && !hit.started_inside {
        let rest_of_move = (first_motion.velocity - second_motion.velocity) * (limit - hit.t);
        Hit { normal: lifting_normal(&hit, rest_of_move), ..hit }
    } else {
        hit
    })
}

/// The time of [`sweep`]. It is much quicker for a shape that starts deep in a mesh.
pub fn sweep_time<D: NarrowPhase>(
    first: &Shape<D>,
    first_motion: &Motion<D>,
    second: &Shape<D>,
    second_motion: &Motion<D>,
    limit: f32,
) -> Option<f32> {
    first_impact((first, first_motion), (second, second_motion), limit).map(|hit| hit.t)
}

#[inline(always)]
fn first_impact<D: NarrowPhase>(first: Moving<D>, second: Moving<D>, limit: f32) -> Option<Hit<D>> {
    if let (&Shape::Ball { radius }, &Shape::Ball { radius: other }) = (first.0, second.0)
        && (first.1.pose.position == Vector::ZERO) & (second.1.pose.position == Vector::ZERO)
    {
        match linear::balls([radius, other], first.1, second.1, limit.into()) {
            Outcome::Miss => return None,
            Outcome::Hit(hit) => return Some(hit),
            Outcome::Undecided => {}
        }
    }
    match (Convex::of(first.0), Convex::of(second.0)) {
        (Some(one), Some(other)) => convex_pair((&one, first.1), (&other, second.1), TimeRange::up_to(limit)),
        _ => in_slices(first, second, limit),
    }
}

/// The way out of a mesh that a shape starts in: that of the surface, and not of whichever triangle was tried first.
#[cold]
fn way_out<D: NarrowPhase>((first, first_motion): Moving<D>, (second, second_motion): Moving<D>) -> Option<Hit<D>> {
    let position = (second_motion.position - first_motion.position) + second_motion.pose.position;
    let mut deepest: Option<Hit<D>> = None;
    collide(first, &first_motion.pose, second, &Pose { position, ..second_motion.pose }, 0.0, &mut |contact| {
        if deepest.is_none_or(|deepest| contact.depth() > deepest.depth) {
            let [child, triangle] = [contact.child, contact.triangle].map(|[a, b]| if b == NO_PART { a } else { b });
            let hit = Hit::new(0.0, first_motion.position + contact.points[0].second, contact.normal);
            deepest = Some(Hit { started_inside: true, depth: contact.depth(), child, triangle, ..hit });
        }
    });
    deepest
}

/// The hit's normal, tilted so that a slide along it for the rest of the move ends on the surface.
///
/// The caller rounds its position at each move, often the same way. Sliding along the true normal would keep all of
/// that error, and the shape would sink until it counted as inside.
#[cold]
fn lifting_normal<D: Dimension>(hit: &Hit<D>, rest_of_move: D::Vector) -> D::Vector {
    let slide = rest_of_move - hit.normal * rest_of_move.dot(hit.normal);
    // A shorter slide than this has no direction to speak of.
    let Some((direction, length)) = slide.direction_and_length().filter(|&(_, length)| length > hit.depth) else {
        return hit.normal;
    };
    let tilted = hit.normal - direction * min(hit.depth / length, MAX_TILT);
    tilted / tilted.length()
}

#[inline(always)]
fn convex_pair<D: NarrowPhase>(
    first: (&Convex<D>, &Motion<D>),
    second: (&Convex<D>, &Motion<D>),
    range: TimeRange,
) -> Option<Hit<D>> {
    time_of_impact(first, second, range, SKIN * min(first.0.size(), second.0.size()))
}

/// Over a long turn, the bounds of each piece would hold most of the other shape. Over a short one they are tight.
#[inline(never)]
fn in_slices<D: NarrowPhase>(first: Moving<D>, second: Moving<D>, limit: f32) -> Option<Hit<D>> {
    let (rate, whole) = (first.1.spin_rate() + second.1.spin_rate(), TimeRange::up_to(limit));
    if rate == 0.0 {
        return any_pair(first, second, whole);
    }
    let piece_size = |shape: &Shape<D>| match shape {
        Shape::Compound(compound) => compound.mean_child_radius(),
        _ => shape.bounding_radius(),
    };
    let (size, arms) = (min(piece_size(first.0), piece_size(second.0)), [max_arm(first), max_arm(second)]);
    // Only the points that come near the other shape matter, unless the larger shape is the one that turns.
    let larger = if arms[0] < arms[1] { second.1 } else { first.1 };
    let arm = min(arms[0], arms[1]) + (arms[0] - arms[1]).abs() * (larger.spin_rate() / rate);
    // A point strays from its chord by a quarter of the size in this time.
    let step = clamp(sqrt(2.0 * size / arm), SLICE_ANGLES[0], SLICE_ANGLES[1]) / rate;
    if arm <= LONG_ARM * size || step >= limit {
        return any_pair(first, second, whole);
    }
    let apart = first.1.position.to_dvec3() - second.1.position.to_dvec3();
    let velocity = first.1.velocity.to_dvec3() - second.1.velocity.to_dvec3();
    // The size more than covers the rounding of the spheres.
    let reach = f64::from(arms[0]) + f64::from(arms[1]) + f64::from(size);
    let [enter, leave] = sphere_overlap_times(apart, velocity, reach, limit.into())?.map(|t| t as f32);
    let mut start = enter;
    for slice in 1..=MAX_SLICES {
        let end = if slice < MAX_SLICES { min(start + step, leave) } else { leave };
        if let Some(hit) = any_pair(first, second, TimeRange { start, end }) {
            return Some(Hit { started_inside: hit.started_inside && start == 0.0, ..hit });
        }
        start = Some(end).filter(|&end| end < leave)?;
    }
    None
}

fn any_pair<D: NarrowPhase>(first: Moving<D>, second: Moving<D>, range: TimeRange) -> Option<Hit<D>> {
    if is_split_first(first.0, second.0) {
        return any_pair(second, first, range).map(|hit| Hit { normal: -hit.normal, ..hit });
    }
    match second.0 {
        Shape::Compound(compound) => children(first, compound, second, range),
        Shape::Mesh(mesh) => sweep_mesh::sweep(first, mesh, second, range),
        _ => convex_pair((&Convex::of(first.0)?, first.1), (&Convex::of(second.0)?, second.1), range),
    }
}

/// The earliest hit on a child of `compound`, which is the second shape.
fn children<D: NarrowPhase>(
    first: Moving<D>,
    compound: &Compound<D>,
    second: Moving<D>,
    range: TimeRange,
) -> Option<Hit<D>> {
    let motion_of = |place: Pose<D>| Motion { pose: second.1.pose * place, ..*second.1 };
    let other_tree = match first.0 {
        Shape::Mesh(mesh) => Some(mesh.bvh()),
        Shape::Compound(other) => Some(other.bvh()),
        _ => None,
    };
    // The AABB of a whole level says little, so each branch of the compound is tried against its tree.
    let may_meet = |branch: &Aabb<D>, duration: f32| {
        let Some(tree) = other_tree else { return true };
        let bounds = Shape::Box { half: branch.half_extents() };
        let motion = motion_of(Pose { position: branch.centre(), rotation: D::Rotation::IDENTITY });
        let SweptAabb { aabb, velocity } = SweptAabb::new((&bounds, &motion), first, range.lasting(duration));
        let mut meets = false;
        tree.cast_dyn(&aabb, velocity, duration, &mut |_, _| {
            meets = true;
            -1.0
        });
        meets
    };
    let SweptAabb { aabb, velocity } = SweptAabb::new(first, second, range);
    let mut earliest = EarliestHit::new(first.1.velocity - second.1.velocity, range);
    compound.bvh().cast_where(&aabb, velocity, range.duration(), may_meet, |child, _| {
        let (shape, &place) = compound.child(child);
        let hit = any_pair(first, (&shape, &motion_of(place)), earliest.range());
        earliest.offer(hit.map(|hit| Hit { child, ..hit }))
    });
    earliest.hit
}
