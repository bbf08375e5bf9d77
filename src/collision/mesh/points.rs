//! The points of each manifold: where the shape's supporting face meets the triangles behind a contact plane.
//!
//! They are the corners of the overlap, seen along the normal: the face's vertices that are over a triangle, and the
//! points at which convex edges pass under the face. Flat and concave edges add nothing to what those span.

use arrayvec::ArrayVec;

use super::candidates::{Candidate, Candidates};
use super::patch::{Patch, PatchPoint, combine_ids};
use super::planes::{ContactPlane, ContactPlanes, Extent, SAME_NORMAL};
use super::supporting_face::{FaceVertex, MAX_VERTICES, ProjectedFace, SupportingFace, find_supporting_face};
use crate::collision::{Manifold, NarrowPhase};
use crate::math::{Dimension, Vector, max};
use crate::shape::Dihedral;

/// A triangle whose normal has less than this cosine with the contact's is too steep for a vertex to stand on.
const STEEP: f32 = 0.3;

/// Gives `found` a manifold for each of the planes' normals.
#[inline(never)]
pub fn for_each_manifold<D: NarrowPhase>(
    candidates: &Candidates<D>,
    planes: &mut ContactPlanes<D>,
    found: &mut dyn FnMut(Manifold<D>),
) {
    // A bit for each plane that is in a manifold. The list may grow meanwhile.
    let (mut merged, mut next) = (0u32, 0);
    while let Some(&plane) = planes.get(next) {
        next += 1;
        if merged >> (next - 1) & 1 != 0 {
            continue;
        }
        let mut patch = Patch::new(plane.normal, candidates.shape.slack);
        if plane.extent != Extent::OnePoint {
            add_supporting_face(candidates, &plane, planes, &mut patch);
        }
        if !patch.reaches(plane.depth) {
            patch.add(deepest_point(&plane));
        }
        for (place, other) in planes.iter().enumerate().skip(next) {
            if merged >> place & 1 == 0 && other.normal.dot(plane.normal) > SAME_NORMAL {
                merged |= 1 << place;
                patch.add(deepest_point(other));
            }
        }
        patch.manifold().into_iter().for_each(&mut *found);
    }
}

fn deepest_point<D: Dimension>(plane: &ContactPlane<D>) -> PatchPoint<D> {
    PatchPoint {
        position: plane.point,
        depth: plane.depth,
        id: combine_ids(plane.index, u32::MAX),
        triangle: plane.index,
    }
}

fn add_supporting_face<D: NarrowPhase>(
    candidates: &Candidates<D>,
    plane: &ContactPlane<D>,
    planes: &mut ContactPlanes<D>,
    patch: &mut Patch<D>,
) {
    let (shape, mut face) = (candidates.shape, SupportingFace::new());
    find_supporting_face(shape, plane.normal, &mut face);
    let margin = match plane.extent {
        Extent::Ahead(_) => max(candidates.margin, -candidates.travel.dot(plane.normal)),
        _ => candidates.margin,
    };
    let is_near = |vertex: &FaceVertex<D>| plane.offset - vertex.position.dot(plane.normal) >= -margin - shape.slack;
    let near: SupportingFace<D> = face.iter().copied().filter(is_near).collect();
    if let [FaceVertex { position, id }] = near[..]
        && (position - plane.point).length_squared() <= shape.slack * shape.slack
    {
        return patch.add(PatchPoint { id, ..deepest_point(plane) });
    }
    let stands_whole = add_vertices(candidates, plane, &near, margin, planes, patch);
    if !stands_whole && face.len() > 1 {
        add_edge_crossings(candidates, plane, &face, margin, patch);
    }
}

/// Adds the vertices that are over triangles, and says whether they all stand on the plane. They are then the whole
/// patch, however many triangles lie between them.
fn add_vertices<D: Dimension>(
    candidates: &Candidates<D>,
    plane: &ContactPlane<D>,
    vertices: &[FaceVertex<D>],
    margin: f32,
    planes: &mut ContactPlanes<D>,
    patch: &mut Patch<D>,
) -> bool {
    let (normal, slack) = (plane.normal, candidates.shape.slack);
    // The corner of a crate that has sunk into the floor still meets the wall.
    let sideways = |vertex: &FaceVertex<D>| {
        let shift = planes.lifted(vertex.position + plane.shift()) - vertex.position;
        shift - normal * shift.dot(normal)
    };
    let shifts: ArrayVec<_, MAX_VERTICES> = vertices.iter().map(sideways).collect();
    // For each vertex, its greatest depth and the triangle of that.
    let mut deepest: ArrayVec<_, MAX_VERTICES> = vertices.iter().map(|_| (f32::NEG_INFINITY, 0)).collect();
    candidates.for_each(|candidate| {
        let (face, cosine) = (&candidate.face, candidate.face.normal.dot(normal));
        if cosine < STEEP || face.is_sliver() {
            return;
        }
        let secant = 1.0 / cosine;
        for ((vertex, &shift), deepest) in vertices.iter().zip(&shifts).zip(&mut deepest) {
            let height = face.height_of(vertex.position);
            let depth = -height * secant;
            if !(face.covers(vertex.position + shift + normal * depth, slack) && depth >= -margin && depth > deepest.0)
            {
                continue;
            }
            if plane.is_above(face, slack) || cosine > SAME_NORMAL && depth <= plane.depth + slack {
                *deepest = (depth, candidate.index);
            } else if plane.extent == Extent::Supporting && height >= -slack {
                add_lone_vertex(candidate, vertex.position, planes);
            }
        }
    });
    let mut all_stand = !vertices.is_empty();
    for (&FaceVertex { position, id }, &(depth, triangle)) in vertices.iter().zip(&deepest) {
        if depth >= -margin {
            patch.add(PatchPoint { position, depth, id, triangle });
        }
        all_stand &= max(depth, -margin) >= plane.offset - position.dot(normal) - slack;
    }
    all_stand
}

/// A vertex that is over a face of another slope is not yet the lowest there, but a turn may make it so.
fn add_lone_vertex<D: Dimension>(candidate: &Candidate<D>, position: D::Vector, planes: &mut ContactPlanes<D>) {
    let face = &candidate.face;
    let has_own_face = |plane: &ContactPlane<D>| {
        plane.normal.dot(face.normal) > SAME_NORMAL && (plane.extent != Extent::OnePoint || plane.point == position)
    };
    if !planes.hide(face) && !planes.iter().any(has_own_face) {
        let plane = ContactPlane::new(candidate, face.normal, position, -face.height_of(position));
        planes.append(ContactPlane { extent: Extent::OnePoint, ..plane });
    }
}

/// Adds the points at which the convex edges behind the plane pass under the face.
#[inline(never)]
fn add_edge_crossings<D: Dimension>(
    candidates: &Candidates<D>,
    plane: &ContactPlane<D>,
    face: &[FaceVertex<D>],
    margin: f32,
    patch: &mut Patch<D>,
) {
    let (shape, normal) = (candidates.shape, plane.normal);
    let sideways = plane.shift() - normal * plane.shift().dot(normal);
    let (projected, min_height) = (ProjectedFace::new(shape, face, normal), plane.offset - plane.depth - margin);
    candidates.for_each(|&Candidate { index, ref face, .. }| {
        let edges = face.edges_over(Dihedral::FLAT);
        if edges != 0 && face.height_along(normal) >= min_height && plane.is_above(face, shape.slack) {
            let add =
                |FaceVertex { position, id }, depth| patch.add(PatchPoint { position, depth, id, triangle: index });
            projected.clip(&face.corners.relative_to(sideways), edges, -margin, index, add);
        }
    });
}
