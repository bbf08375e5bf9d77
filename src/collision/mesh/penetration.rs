//! The way out of the triangles that overlap a shape and that no contact plane hides.
//!
//! GJK and EPA give each triangle's own shortest way out. Where that is along a normal that the surface does not have,
//! the triangle takes the shortest of those that it does have. These are tried shortest first, because each may hide
//! the triangles of longer ones: a shape that is just inside a wall is far below the top of that wall.

use arrayvec::ArrayVec;

use super::candidates::{Candidate, Candidates};
use super::distance::triangle_distance;
use super::edge::{Axis, EdgeResult, SHARP, edge_axis, is_separated_by_edge, vertex_axis};
use super::face::LocalFace;
use super::internal_edge::{SAME_GROUND, insert_exposed, settle, surface_contact};
use super::local::LocalConvex;
use super::planes::{ContactPlane, ContactPlanes, Extent};
use crate::collision::NarrowPhase;
use crate::math::{Dimension, Vector};
use crate::shape::Dihedral;
use crate::simd::set_bits;

/// The most second choices that wait for their turn. Beyond it, the longest are left out.
const MAX_PENDING: usize = 16;

/// The most faces that are known to be over the shape's lowest points.
const MAX_GROUNDS: usize = 8;

type Grounds<D> = ArrayVec<ContactPlane<D>, MAX_GROUNDS>;

/// Whether [`resolve_overlaps`] may have anything to do.
#[inline(never)]
pub fn any_overlap<D: NarrowPhase>(candidates: &Candidates<D>, planes: &ContactPlanes<D>) -> bool {
    let mut any = false;
    candidates.for_each(|candidate| any = any || may_overlap(candidates.shape, candidate, planes));
    any
}

#[inline(always)]
fn may_overlap<D: NarrowPhase>(shape: &LocalConvex<D>, candidate: &Candidate<D>, planes: &ContactPlanes<D>) -> bool {
    !(candidate.depth <= 0.0 || planes.hide(&candidate.face) || is_separated_by_edge(shape, candidate, 0.0))
}

/// Adds planes until each triangle that overlaps the shape is hidden or has a contact.
#[inline(never)]
pub fn resolve_overlaps<D: NarrowPhase>(candidates: &Candidates<D>, planes: &mut ContactPlanes<D>) {
    let shape = candidates.shape;
    let mut pending = ArrayVec::<Pending<D>, MAX_PENDING>::new();
    let (mut grounds, mut has_grounds, mut has_passed_over) = (Grounds::new(), false, false);
    candidates.for_each(|candidate| {
        let face = &candidate.face;
        if !may_overlap(shape, candidate, planes) {
            return;
        }
        // Ground that is about to be hidden has a shorter way out only at a sharp edge.
        let hidden_by = pending.iter().map(|it| it.choice).find(|plane| is_ground_over(plane, face, shape.slack));
        if hidden_by.is_some() && face.edges_over(SHARP) == 0 {
            has_passed_over = true;
            return;
        }
        let Some(axis) = shortest_way_out(shape, candidate) else { return };
        if let Some(plane) = surface_contact(shape, candidate, &axis) {
            return insert_exposed(candidates, planes, plane);
        }
        let ground = hidden_by.or_else(|| {
            if !core::mem::replace(&mut has_grounds, true) {
                find_faces_over_lowest(candidates, candidate.lowest, &mut grounds);
            }
            ground_of(candidate, &grounds)
        });
        let Some(plane) = second_choice(shape, candidate, &axis, ground) else { return };
        let order = |plane: &ContactPlane<D>| (plane.extent == Extent::OnePoint, plane.depth);
        let place = pending.partition_point(|other| order(&other.choice) <= order(&plane));
        if place < MAX_PENDING && hidden_by.is_none_or(|other| order(&plane) < order(&other)) {
            pending.truncate(MAX_PENDING - 1);
            let Axis { normal, on_shape: point, depth, .. } = axis;
            pending.insert(place, Pending { choice: plane, index: candidate.index, normal, point, depth });
        }
    });
    insert_pending(candidates, planes, &pending, has_passed_over);
}

/// Gives each triangle that is still exposed its second choice, or else the contact that it would have alone.
#[inline(never)]
fn insert_pending<D: NarrowPhase>(
    candidates: &Candidates<D>,
    planes: &mut ContactPlanes<D>,
    pending: &[Pending<D>],
    has_passed_over: bool,
) {
    let shape = candidates.shape;
    for &Pending { choice, index, normal, point, depth } in pending {
        let Some(face) = shape.facing(index) else { continue };
        let alone = ContactPlane::of_triangle(index, &LocalFace::new(&face), normal, point, depth);
        let alone = ContactPlane { extent: Extent::OnePoint, ..alone };
        let on_mesh = alone.point + alone.normal * alone.depth;
        let cuts_off = |plane: &ContactPlane<D>| {
            let is_much_shorter =
                plane.extent == Extent::Supporting && 0.0 < plane.depth && plane.depth < 0.5 * choice.depth;
            let frees_point =
                on_mesh.dot(plane.normal) <= plane.offset + shape.slack && alone.depth <= plane.depth + shape.slack;
            is_much_shorter
                && plane.normal.dot(choice.normal) <= SAME_GROUND
                && (frees_point || plane.hides(choice.triangle, shape.slack))
        };
        if planes.hide(alone.triangle) {
            planes.has_replaced |= has_passed_over;
        } else if planes.iter().any(cuts_off) {
            // The shape is only behind that ground because it has sunk past its edge.
            planes.has_replaced |= has_passed_over;
            insert_exposed(candidates, planes, alone);
        } else {
            insert_exposed(candidates, planes, choice);
        }
    }
}

/// A triangle's second choice, and the contact that it would have if it were the whole mesh. That is not kept as a
/// plane, since these are on the deepest path of the stack.
struct Pending<D: Dimension> {
    choice: ContactPlane<D>,
    index: u32,
    normal: D::Vector,
    point: D::Vector,
    depth: f32,
}

/// Whether a plane hides a face, and slopes much as it does.
fn is_ground_over<D: Dimension>(plane: &ContactPlane<D>, face: &LocalFace<D>, slack: f32) -> bool {
    plane.normal.dot(face.normal) > SAME_GROUND && plane.hides(face, slack)
}

/// The axis of least penetration of a triangle taken alone, if it touches the shape.
fn shortest_way_out<D: NarrowPhase>(shape: &LocalConvex<D>, candidate: &Candidate<D>) -> Option<Axis<D>> {
    let found = triangle_distance(shape, candidate.index, 0.0)?;
    let on_mesh = settle(candidate, found.second, found.normal, shape.slack);
    Some(Axis { normal: found.normal, on_shape: found.first, on_mesh, depth: -found.distance })
}

/// The shortest way out of a triangle along a normal of the surface, when `shortest` is not along one.
fn second_choice<D: NarrowPhase>(
    shape: &LocalConvex<D>,
    candidate: &Candidate<D>,
    shortest: &Axis<D>,
    ground: Option<ContactPlane<D>>,
) -> Option<ContactPlane<D>> {
    let (face, mut best) = (&candidate.face, ground);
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

/// The contacts with the faces that the shape's lowest point along their normals is under. They need not touch it.
///
/// Where an edge lies level, the triangle under each end may take the other for the lowest. So `tie` is tried as well.
#[inline(never)]
fn find_faces_over_lowest<D: Dimension>(candidates: &Candidates<D>, tie: D::Vector, grounds: &mut Grounds<D>) {
    let slack = candidates.shape.slack;
    candidates.for_each(|candidate| {
        let &Candidate { ref face, lowest, depth, .. } = candidate;
        let is_under = |&point: &D::Vector| {
            depth + face.height_of(point) <= slack && face.covers_by_edge(point, face.reach_at(depth) + slack)
        };
        if depth > 0.0
            && !face.is_sliver()
            && let Some(point) = [lowest, tie].into_iter().find(is_under)
            && !grounds.iter().any(|ground| is_ground_over(ground, face, slack) && ground.depth <= depth + slack)
        {
            let _ = grounds.try_push(ContactPlane::new(candidate, face.normal, point, -face.height_of(point)));
        }
    });
}

/// Of the faces over the shape's lowest points, the one that is the pierced triangle or goes on from it.
fn ground_of<D: Dimension>(pierced: &Candidate<D>, grounds: &[ContactPlane<D>]) -> Option<ContactPlane<D>> {
    let mismatch = |ground: &ContactPlane<D>| (ground.depth - pierced.depth).abs();
    let alike = grounds.iter().filter(|ground| ground.normal.dot(pierced.face.normal) > SAME_GROUND);
    alike.copied().reduce(|best, ground| if mismatch(&ground) < mismatch(&best) { ground } else { best })
}
