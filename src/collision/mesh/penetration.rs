//! The way out of the triangles that overlap a shape and that no contact plane hides.
//!
//! GJK and EPA give each triangle's own shortest way out. Where that is along a normal that the surface does not have,
//! the triangle takes the shortest of those that it does have. These are tried shortest first, because each may hide
//! the triangles of longer ones: a shape that is just inside a wall is far below the top of that wall.

use arrayvec::ArrayVec;

use super::candidates::{Candidate, Candidates};
use super::edge::{Axis, EdgeResult, edge_axis, vertex_axis};
use super::internal_edge::{SAME_GROUND, insert_exposed, settle, surface_contact};
use super::local::LocalConvex;
use super::planes::{ContactPlane, ContactPlanes, Extent, SAME_NORMAL};
use crate::collision::{Convex, NarrowPhase, distance_convex};
use crate::math::{Dimension, Pose, Vector};
use crate::shape::Dihedral;
use crate::simd::set_bits;

/// The most second choices that wait for their turn. Beyond it, the longest are left out.
const MAX_PENDING: usize = 16;

/// A right angle.
const SQUARE: Dihedral = Dihedral::from_half_tangent(1.0);

/// Adds planes until each triangle that overlaps the shape is hidden or has a contact.
#[inline(never)]
pub fn resolve_overlaps<D: NarrowPhase>(candidates: &Candidates<D>, planes: &mut ContactPlanes<D>) {
    let shape = candidates.shape;
    let mut pending = ArrayVec::<ContactPlane<D>, MAX_PENDING>::new();
    candidates.for_each(|candidate| {
        let face = &candidate.face;
        if candidate.depth <= 0.0 || planes.hide(face) || is_plainly_apart(shape, candidate) {
            return;
        }
        let is_coplanar =
            |plane: &ContactPlane<D>| plane.normal.dot(face.normal) > SAME_NORMAL && plane.hides(face, shape.slack);
        let coplanar = pending.iter().copied().find(is_coplanar);
        if coplanar.is_some() && face.edges_over(Dihedral::FLAT) == 0 {
            return;
        }
        let Some(axis) = shortest_way_out(shape, candidate) else { return };
        if let Some(plane) = surface_contact(shape, candidate, &axis) {
            return insert_exposed(candidates, planes, plane);
        }
        let Some(plane) = second_choice(candidates, candidate, &axis, coplanar) else { return };
        let order = |plane: &ContactPlane<D>| (plane.extent == Extent::OnePoint, plane.depth);
        let place = pending.partition_point(|other| order(other) <= order(&plane));
        if place < MAX_PENDING && coplanar.is_none_or(|coplanar| order(&plane) < order(&coplanar)) {
            pending.truncate(MAX_PENDING - 1);
            pending.insert(place, plane);
        }
    });
    for plane in pending {
        if !planes.hide(plane.triangle) {
            insert_exposed(candidates, planes, plane);
        }
    }
}

/// Whether some normal of an edge parts the shape from the triangle. It costs a fraction of the general test.
fn is_plainly_apart<D: Dimension>(shape: &LocalConvex<D>, candidate: &Candidate<D>) -> bool {
    set_bits(candidate.face.edges_before(candidate.lowest))
        .any(|k| matches!(edge_axis(shape, candidate, k, SQUARE, 0.0), EdgeResult::Separated))
}

/// The axis of least penetration of a triangle taken alone, if it touches the shape.
fn shortest_way_out<D: NarrowPhase>(shape: &LocalConvex<D>, candidate: &Candidate<D>) -> Option<Axis<D>> {
    let triangle = Convex::Triangle(&candidate.face.triangle().corners);
    let found = distance_convex(&shape.convex, &shape.pose, &triangle, &Pose::IDENTITY, 0.0)?;
    let on_mesh = settle(candidate, found.second, found.normal, shape.slack);
    Some(Axis { normal: found.normal, on_shape: found.first, on_mesh, depth: -found.distance })
}

/// The shortest way out of a triangle along a normal of the surface, when `shortest` is not along one.
fn second_choice<D: NarrowPhase>(
    candidates: &Candidates<D>,
    candidate: &Candidate<D>,
    shortest: &Axis<D>,
    coplanar: Option<ContactPlane<D>>,
) -> Option<ContactPlane<D>> {
    let (shape, face) = (candidates.shape, &candidate.face);
    let mut best = coplanar.or_else(|| ground_over_lowest(candidates, candidate));
    let mut offer = |axis: Axis<D>| {
        if axis.depth <= candidate.depth && best.is_none_or(|best| axis.depth < best.depth - shape.slack) {
            best = surface_contact(shape, candidate, &axis).or(best);
        }
    };
    for k in set_bits(face.edges_over(Dihedral::FLAT)) {
        if let EdgeResult::Found(axis) = edge_axis(shape, candidate, k, face.dihedral(k), 0.0) {
            offer(axis);
        }
        // In 2D the edge is the one corner.
        (k..k + D::AXES - 1).filter_map(|k| vertex_axis(shape, candidate, k % D::AXES, 0.0)).for_each(&mut offer);
    }
    // If the shape's lowest point is under no face, this one pushes only the part that it touches.
    let local = ContactPlane::new(candidate, face.normal, shortest.on_shape, shortest.depth);
    best.or((!face.is_sliver()).then_some(ContactPlane { extent: Extent::OnePoint, ..local }))
}

/// The contact with the face that the shape's lowest point is under, if that is the pierced one or goes on from it.
fn ground_over_lowest<D: Dimension>(candidates: &Candidates<D>, pierced: &Candidate<D>) -> Option<ContactPlane<D>> {
    let (slack, mut best) = (candidates.shape.slack, None::<ContactPlane<D>>);
    candidates.for_each(|other| {
        let (face, mismatch) = (&other.face, |depth: f32| (depth - pierced.depth).abs());
        let is_ground = !face.is_sliver() && face.normal.dot(pierced.face.normal) > SAME_GROUND && other.depth > 0.0;
        if !is_ground || best.is_some_and(|best| mismatch(best.depth) <= mismatch(other.depth)) {
            return;
        }
        // Where an edge lies level, the triangle under each end may take the other for the lowest.
        let is_under = |&point: &D::Vector| {
            other.depth + face.height_of(point) <= slack
                && face.covers_by_edge(point, face.reach_at(other.depth) + slack)
        };
        let point = [other.lowest, pierced.lowest].into_iter().find(is_under);
        best = point.map(|point| ContactPlane::new(other, face.normal, point, -face.height_of(point))).or(best);
    });
    // It stands for the pierced triangle, and is needed for as long as nothing hides that.
    best.map(|plane| ContactPlane { triangle: (&pierced.face).into(), ..plane })
}
