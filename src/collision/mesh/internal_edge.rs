//! Tells the edges and vertices that a shape can touch from those that other triangles cover.
//!
//! The baked angles know only of neighbours that share a whole edge. This test looks at the geometry alone, so it also
//! holds at T-junctions, at saddle vertices, and where one part of a level is stuck into another.

use core::ops::ControlFlow::{Break, Continue};

use super::candidates::Candidate;
use super::edge::Axis;
use super::local::LocalConvex;
use super::planes::{ContactPlane, SAME_NORMAL};
use crate::math::{Aabb, Dimension, Vector};
use crate::shape::Dihedral;

/// A surface surely rises from a point when its slope is more than this. The normals of curved shapes are no finer.
const MIN_SLOPE: f32 = 0.02;

/// Where a normal is all but the face's, taking the face's does no harm, so this slighter slope is enough.
const MIN_SLOPE_BY_FACE: f32 = 0.1 * MIN_SLOPE;

/// The contact along an axis of one triangle, unless the whole surface has no such normal there.
pub fn surface_contact<D: Dimension>(
    shape: &LocalConvex<D>,
    candidate: &Candidate<D>,
    axis: &Axis<D>,
) -> Option<ContactPlane<D>> {
    let (face, cosine) = (&candidate.face, axis.normal.dot(candidate.face.normal));
    let is_internal = |slope| is_internal_edge(shape, candidate.index, axis.on_mesh, axis.normal, slope);
    let is_by_face = cosine > 1.0 - MIN_SLOPE * MIN_SLOPE;
    let normal = if !face.is_sliver && (cosine > SAME_NORMAL || is_by_face && is_internal(MIN_SLOPE_BY_FACE)) {
        face.normal
    } else if cosine >= Dihedral::OPEN.far_normal().y && !is_internal(MIN_SLOPE) {
        axis.normal
    } else {
        return None;
    };
    Some(ContactPlane::new(candidate, normal, axis.on_shape, axis.depth))
}

/// The point of a triangle's edge or vertex that has this normal, from the rough one that GJK gives for a curved shape.
pub fn settle<D: Dimension>(candidate: &Candidate<D>, point: D::Vector, normal: D::Vector, slack: f32) -> D::Vector {
    let pulled = normal * (slack / (MIN_SLOPE * MIN_SLOPE));
    point + candidate.face.triangle.relative_to(point).closest_point(candidate.face.normal, pulled)
}

/// Whether a triangle other than `own` passes through `point` and rises from it along `normal` by more than `slope`.
/// Then nothing can meet the mesh there with that normal.
fn is_internal_edge<D: Dimension>(
    shape: &LocalConvex<D>,
    own: u32,
    point: D::Vector,
    normal: D::Vector,
    slope: f32,
) -> bool {
    let slack = shape.slack;
    // Pulled along the normal, a point slides over a triangle only if that takes it higher.
    let pulled = normal * (slack / slope);
    let rises = |index: u32| {
        let face = shape.mesh.face(index);
        let triangle = face.triangle.relative_to(shape.origin).relative_to(point);
        if triangle.height_along(normal) <= slope * slack {
            return false;
        }
        let foot = triangle.closest_point(face.normal, D::Vector::ZERO);
        foot.length() <= slack && triangle.relative_to(foot).closest_point(face.normal, pulled).length() > slack
    };
    let around = Aabb::point(shape.origin + point).expanded(slack);
    let search = |index| if index != own && rises(index) { Break(()) } else { Continue(()) };
    shape.mesh.bvh().overlapping(&around, search).is_break()
}
