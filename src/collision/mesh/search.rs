//! The search for contact planes: faces first, as they are cheapest and hide most, then convex edges and vertices.

use super::candidates::{Candidate, Candidates};
use super::edge::{Axis, EdgeResult, SHARP, edge_axis, vertex_axis};
use super::face::LocalFace;
use super::internal_edge::{insert_exposed, surface_contact};
use super::local::LocalConvex;
use super::penetration::{any_overlap, resolve_overlaps};
use super::planes::{ContactPlane, ContactPlanes, Extent};
use super::supporting_face::{ProjectedFace, SupportingFace, find_supporting_face};
use crate::collision::NarrowPhase;
use crate::math::{Dimension, Vector};
use crate::shape::Dihedral;
use crate::simd::set_bits;

/// An overlap of up to this many slacks is that of a body at rest. Away from sharp edges, a local test of it will do.
const SHALLOW: f32 = 8.0;

/// A point is over a face within this share of the slack beyond even a sharp edge, which may be one side of a crack.
const CRACK: f32 = 1.0 / 32.0;

/// The search is made again if a plane was replaced. A third time would add only contacts that are yet to close.
const MAX_ROUNDS: usize = 2;

/// What a search does about triangles that overlap the shape too deeply for a local test.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlaps {
    Resolve,
    GiveUp,
}

/// Makes `planes` those of all the candidates. `None` if it gives up.
#[inline(never)]
pub fn find_planes<D: NarrowPhase>(
    candidates: &Candidates<D>,
    planes: &mut ContactPlanes<D>,
    overlaps: Overlaps,
) -> Option<()> {
    planes.clear();
    let mut leftovers = Leftovers::default();
    for _ in 0..MAX_ROUNDS {
        find_faces(candidates, planes);
        planes.has_replaced = false;
        leftovers = find_borders(candidates, planes);
        if leftovers.may_overlap {
            match overlaps {
                Overlaps::Resolve => resolve_overlaps(candidates, planes),
                Overlaps::GiveUp if any_overlap(candidates, planes) => return None,
                Overlaps::GiveUp => {}
            }
        }
        if !planes.has_replaced {
            break;
        }
    }
    // The nearest point of the whole mesh is a contact, even where tolerances let two features each defer to the other.
    if let Some(nearest) = leftovers.nearest_internal
        && planes.iter().all(|plane| plane.depth < nearest.depth - candidates.shape.slack)
    {
        planes.insert(nearest);
    }
    if leftovers.may_land {
        candidates
            .for_each(|candidate| landing(candidates, candidate, planes).into_iter().for_each(|it| planes.insert(it)));
    }
    Some(())
}

/// What is known of the candidates that gave no contact and that no plane hides.
#[derive(Default)]
struct Leftovers<D: Dimension> {
    /// Whether the shape reaches behind the plane of one.
    may_overlap: bool,
    /// Whether its travel would take it there.
    may_land: bool,
    /// The nearest of their contacts that were found to be with internal edges.
    nearest_internal: Option<ContactPlane<D>>,
}

fn find_faces<D: Dimension>(candidates: &Candidates<D>, planes: &mut ContactPlanes<D>) {
    candidates.for_each(|candidate| {
        let is_near = candidate.depth >= -candidates.margin;
        if is_near && touches_face(candidates.shape, candidate) && !planes.hide(&candidate.face) {
            insert_exposed(candidates, planes, ContactPlane::of_face(candidate));
        }
    });
}

fn find_borders<D: NarrowPhase>(candidates: &Candidates<D>, planes: &mut ContactPlanes<D>) -> Leftovers<D> {
    let (shape, mut leftovers) = (candidates.shape, Leftovers::<D>::default());
    candidates.for_each(|candidate| {
        if planes.hide(&candidate.face) {
            return;
        }
        let axis = border_axis(shape, candidate, candidates.margin);
        let contact = axis.and_then(|axis| surface_contact(shape, candidate, &axis));
        if let Some(plane) = contact.or_else(|| face_past_seam(candidates, candidate, planes, axis.is_some())) {
            return insert_exposed(candidates, planes, plane);
        }
        leftovers.may_overlap |= candidate.depth > 0.0;
        leftovers.may_land |= (candidates.travel.dot(candidate.face.normal)..0.0).contains(&candidate.depth);
        if let Some(Axis { normal, on_shape, depth, .. }) = axis
            && leftovers.nearest_internal.is_none_or(|nearest| depth > nearest.depth)
        {
            leftovers.nearest_internal = Some(ContactPlane::new(candidate, normal, on_shape, depth));
        }
    });
    leftovers
}

/// Whether the shape's lowest point is so well over a triangle that their contact must be along its normal.
#[inline(always)]
fn touches_face<D: Dimension>(shape: &LocalConvex<D>, candidate: &Candidate<D>) -> bool {
    let (&Candidate { ref face, lowest, depth, .. }, slack) = (candidate, shape.slack);
    if face.is_sliver() {
        return false;
    }
    if depth <= slack {
        return face.covers_by_edge(lowest, face.select_by_angle(SHARP, CRACK * slack, slack));
    }
    // A shape that is nearer an edge than it is deep may have a shorter way out past that edge.
    let outsets = face.select_by_angle(SHARP, -depth, if depth > SHALLOW * slack { -depth } else { slack });
    // It must also pass through this triangle to get so deep, and not under its edge.
    let crossing = || lowest + (shape.centre - lowest) * (depth / (depth + face.height_of(shape.centre)));
    face.covers_by_edge(lowest, outsets) && face.covers(crossing(), 0.0)
}

/// The contact with a face that the shape's lowest point is just beside: at an edge that has proved to be internal, or
/// at the foot of a wall, because the point has sunk into the floor.
#[inline(always)]
fn face_past_seam<D: Dimension>(
    candidates: &Candidates<D>,
    candidate: &Candidate<D>,
    planes: &ContactPlanes<D>,
    has_internal_edge: bool,
) -> Option<ContactPlane<D>> {
    let (&Candidate { ref face, lowest, depth, .. }, slack) = (candidate, candidates.shape.slack);
    let is_beside = |lifted: D::Vector| (has_internal_edge || lifted != lowest) && face.covers(lifted, slack);
    ((-candidates.margin..=slack).contains(&depth) && !face.is_sliver() && is_beside(planes.lifted(lowest)))
        .then(|| ContactPlane::of_face(candidate))
}

/// The axis of a convex edge or a vertex of a triangle, if it is apart or shallow.
#[inline(always)]
fn border_axis<D: NarrowPhase>(shape: &LocalConvex<D>, candidate: &Candidate<D>, margin: f32) -> Option<Axis<D>> {
    if candidate.depth < -margin {
        return None;
    }
    // A vertex is the nearest feature only if the search at one of its convex edges points to it.
    let face = &candidate.face;
    for k in set_bits(face.edges_over(Dihedral::FLAT) & face.edges_before(candidate.lowest)) {
        let edge = face.dihedral(k);
        let axis = match edge_axis(shape, candidate, k, edge, margin) {
            EdgeResult::Separated => return None,
            EdgeResult::OutsideArc => None,
            EdgeResult::PastCorner(corner) => vertex_axis(shape, candidate, corner, margin),
            EdgeResult::Found(axis) => Some(axis),
        };
        if let Some(axis) = axis.filter(|axis| axis.depth <= if edge > SHARP { 1.0 } else { SHALLOW } * shape.slack) {
            return Some(axis);
        }
    }
    None
}

/// The speculative contact with a face that the shape is not over yet, but that its travel will bring it down on.
#[inline(never)]
fn landing<D: NarrowPhase>(
    candidates: &Candidates<D>,
    candidate: &Candidate<D>,
    planes: &ContactPlanes<D>,
) -> Option<ContactPlane<D>> {
    let (travel, face) = (candidates.travel, &candidate.face);
    let (gap, closing) = (-candidate.depth, -travel.dot(face.normal));
    if !(0.0 < gap && gap < closing) || face.is_sliver() || planes.hide(face) {
        return None;
    }
    let (shape, arrival) = (candidates.shape, travel * (gap / closing));
    let ahead = |shift| ContactPlane { extent: Extent::Ahead(shift), ..ContactPlane::of_face(candidate) };
    // A shape that has sunk into a floor reaches the plane of a ramp before it reaches the ramp.
    let lands = |&shift: &D::Vector| face.covers(planes.lifted(candidate.lowest + shift), shape.slack);
    if let Some(shift) = [arrival, travel].into_iter().find(lands) {
        return Some(ahead(shift));
    }
    let (point, depth) = deepest_across_edges(shape, face, arrival)?;
    (depth - gap > -closing).then(|| ContactPlane { point, depth: depth - gap, ..ahead(arrival) })
}

/// The deepest point at which the shape, once moved by `shift`, lies across a sharp edge of a face such as a pillar's.
fn deepest_across_edges<D: NarrowPhase>(
    shape: &LocalConvex<D>,
    face: &LocalFace<D>,
    shift: D::Vector,
) -> Option<(D::Vector, f32)> {
    let sharp_edges = Some(face.edges_over(SHARP)).filter(|&edges| edges != 0)?;
    let (mut vertices, mut deepest) = (SupportingFace::new(), None);
    find_supporting_face(shape, face.normal, &mut vertices);
    let projected = ProjectedFace::new(shape, &vertices, face.normal);
    projected.clip(&face.corners.relative_to(shift), sharp_edges, f32::NEG_INFINITY, 0, |vertex, depth| {
        if deepest.is_none_or(|(_, deepest)| depth > deepest) {
            deepest = Some((vertex.position, depth));
        }
    });
    deepest
}
