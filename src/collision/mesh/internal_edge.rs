//! Tells the edges and vertices that a shape can touch from those that other triangles cover.
//!
//! The baked angles know only of neighbours that share a whole edge. This test looks at the geometry alone, so it also
//! holds at T-junctions, at saddle vertices, and where one part of a level is stuck into another.

use core::ops::ControlFlow::{Break, Continue};

use super::candidates::{Candidate, Candidates};
use super::edge::Axis;
use super::local::LocalConvex;
use super::planes::{ContactPlane, ContactPlanes, SAME_NORMAL};
use crate::math::{Aabb, Dimension, Vector, max};
use crate::shape::Dihedral;

/// A surface surely rises from a point when its slope is more than this. The normals of curved shapes are no finer.
const MIN_SLOPE: f32 = 0.02;

/// Where a normal is all but that of a face, taking the face's does no harm, so this slighter slope is enough.
const MIN_SLOPE_BY_FACE: f32 = 0.1 * MIN_SLOPE;

/// The cosine above which a normal is all but that of a face: 1.6°.
const BY_FACE: f32 = 1.0 - MIN_SLOPE * MIN_SLOPE;

/// A face's normal is taken for such a one if the shape is deeper along it by no more than this share of the slack.
const SNAP_TOLERANCE: f32 = 0.25;

/// A face is part of the same ground as another when the cosine of their normals is above this: 18°.
pub const SAME_GROUND: f32 = 0.95;

/// The contact along an axis of one triangle, unless the whole surface has no such normal there.
///
/// It has none if a triangle passes through the point and rises from it along the normal.
pub fn surface_contact<D: Dimension>(
    shape: &LocalConvex<D>,
    candidate: &Candidate<D>,
    axis: &Axis<D>,
) -> Option<ContactPlane<D>> {
    let contact = |normal| Some(ContactPlane::new(candidate, normal, axis.on_shape, axis.depth));
    let (face, cosine) = (&candidate.face, candidate.face.normal.dot(axis.normal));
    let own = NearestFace { normal: face.normal, cosine: if face.is_sliver() { 0.0 } else { cosine } };
    if own.cosine > SAME_NORMAL {
        return contact(own.normal);
    }
    if cosine < Dihedral::OPEN.far_normal().y {
        return None;
    }
    let (rise, nearest) = survey(shape, axis, own);
    if nearest.cosine > SAME_NORMAL {
        contact(nearest.normal)
    } else if nearest.cosine > BY_FACE && rise != Rise::None {
        // If the face's normal makes the shape deeper, some other point of it touches first.
        let depth = |plane: &ContactPlane<D>| plane.offset - shape.lowest(plane.normal).dot(plane.normal);
        contact(nearest.normal).filter(|plane| depth(plane) <= axis.depth + SNAP_TOLERANCE * shape.slack)
    } else {
        contact(axis.normal).filter(|_| rise != Rise::Steep)
    }
}

/// How the surface rises from a point along a normal.
#[derive(Clone, Copy, PartialEq)]
enum Rise {
    None,
    /// By more than [`MIN_SLOPE_BY_FACE`].
    Slight,
    /// By more than [`MIN_SLOPE`].
    Steep,
}

/// The normal of a face, and its cosine with an axis.
#[derive(Clone, Copy)]
struct NearestFace<D: Dimension> {
    normal: D::Vector,
    cosine: f32,
}

/// Looks at the triangles that pass through an axis's point. Unless one rises steeply, it also gives the face whose
/// normal is nearest to the axis, and otherwise `own`.
fn survey<D: Dimension>(shape: &LocalConvex<D>, axis: &Axis<D>, own: NearestFace<D>) -> (Rise, NearestFace<D>) {
    let (slack, mut rise, mut nearest) = (shape.slack, Rise::None, own);
    let around = Aabb::point(shape.origin + axis.on_mesh).expanded(slack);
    let search = shape.mesh.bvh().overlapping(&around, |index| {
        let face = shape.mesh.face(index);
        let triangle = face.triangle.relative_to(shape.origin).relative_to(axis.on_mesh);
        let is_back = shape.mesh.is_two_sided() && face.normal.dot(axis.normal) < 0.0;
        let normal = if is_back { -face.normal } else { face.normal };
        let cosine = if face.is_sliver() { 0.0 } else { normal.dot(axis.normal) };
        let top = triangle.height_along(axis.normal);
        if top <= MIN_SLOPE_BY_FACE * slack && cosine <= SAME_NORMAL {
            return Continue(());
        }
        let foot = triangle.closest_point(face.normal, D::Vector::ZERO);
        if foot.length() > slack {
            return Continue(());
        }
        // Pulled along the normal, a point slides over a triangle only if that takes it higher.
        let slide = |slope: f32| triangle.relative_to(foot).closest_point(face.normal, axis.normal * (slack / slope));
        let rises = |slope: f32| top > slope * slack && slide(slope).length() > slack;
        if rises(MIN_SLOPE) {
            return Break(());
        }
        if rise == Rise::None && rises(MIN_SLOPE_BY_FACE) {
            rise = Rise::Slight;
        }
        if cosine > nearest.cosine {
            nearest = NearestFace { normal, cosine };
        }
        Continue(())
    });
    if search.is_break() { (Rise::Steep, own) } else { (rise, nearest) }
}

/// Adds a plane to the list, unless the shape has only got to it through a floor, as to the inner wall of two boxes.
#[inline]
pub fn insert_exposed<D: Dimension>(candidates: &Candidates<D>, planes: &mut ContactPlanes<D>, plane: ContactPlane<D>) {
    if plane.depth <= 0.0 || planes.has_room_for(plane.depth) && !is_buried(candidates, &plane) {
        planes.insert(plane);
    }
}

/// Whether some face lies between the shape's centre and a contact, over all of its triangle and in front of its plane.
#[inline(never)]
fn is_buried<D: Dimension>(candidates: &Candidates<D>, plane: &ContactPlane<D>) -> bool {
    let (shape, on_mesh) = (candidates.shape, plane.point + plane.normal * plane.depth);
    let mut is_buried = false;
    candidates.for_each(|cover| {
        let (face, slack) = (&cover.face, shape.slack);
        let is_steep = cover.depth > slack && face.normal.dot(plane.normal) <= SAME_GROUND;
        if is_steep && !face.is_sliver() && ContactPlane::of_face(cover).is_above(plane.triangle, slack) {
            let (below, above) = (max(-face.height_of(on_mesh), 0.0), face.height_of(shape.centre));
            let crossing = on_mesh + (shape.centre - on_mesh) * (below / (below + above));
            is_buried |= !plane.is_above(face, slack) && face.covers(crossing, slack);
        }
    });
    is_buried
}

/// The point of a triangle's edge or vertex that has this normal, from the rough one that GJK gives for a curved shape.
pub fn settle<D: Dimension>(candidate: &Candidate<D>, point: D::Vector, normal: D::Vector, slack: f32) -> D::Vector {
    let pulled = normal * (slack / (MIN_SLOPE * MIN_SLOPE));
    point + candidate.face.triangle().relative_to(point).closest_point(candidate.face.normal, pulled)
}
