//! A convex shape on a plane, in 3D.

use arrayvec::ArrayVec;

use super::support_face::{MAX_CORNERS, SupportFace};
use crate::collision::manifold::NO_FEATURE;
use crate::collision::plane::PlaneContact;
use crate::collision::reduce::{TangentPlane, reduce};
use crate::collision::tolerance::SLACK;
use crate::collision::{Convex, Wanted};
use crate::math::{D3, Vec3};
use crate::shape::Hull;

/// Adds the points of the shape's supporting face that are within the margin.
#[inline(always)]
pub fn on_plane(shape: &Convex<D3>, contact: &mut PlaneContact<D3>, wanted: Wanted) {
    let down = contact.down;
    if let Convex::Hull(hull) = *shape {
        return hull_on_plane(hull, shape.size(), contact, wanted);
    }
    let lowest = || shape.core_support(down) + down * shape.convex_radius();
    if wanted == Wanted::All {
        let mut face = SupportFace::new();
        face.find(shape, down);
        if let Convex::Capsule { .. } = shape {
            face.corners[usize::from(down.y.is_sign_positive())].0 = lowest();
        }
        face.corners.iter().for_each(|&(corner, vertex)| contact.offer(corner, vertex));
    }
    if contact.manifold.count == 0 {
        contact.offer(lowest(), NO_FEATURE); // It may lie between a level disc's spokes.
    }
}

#[inline(always)]
fn hull_on_plane(hull: &Hull<D3>, size: f32, contact: &mut PlaneContact<D3>, wanted: Wanted) {
    let (top, vertices) = (hull.support_index(contact.down), hull.vertices());
    if wanted == Wanted::Deepest || !hull.neighbours(top).iter().any(|&next| contact.is_near(vertices[next as usize])) {
        return contact.offer(vertices[top], top as u32);
    }
    let mut face = SupportFace::new();
    face.hull_face(hull, top, contact.down);
    if face.corners.len() <= contact.manifold.points.len() {
        return face.corners.iter().for_each(|&(corner, vertex)| contact.offer(corner, vertex));
    }

    let (plane, down, slack) = (TangentPlane::new(contact.down), contact.down, SLACK as f32 * size);
    let point = |corner: Vec3| (plane.project(corner - vertices[top]), down.dot(corner - vertices[top]));
    let mut near: ArrayVec<_, { MAX_CORNERS + 1 }> =
        face.corners.iter().copied().filter(|&(corner, _)| contact.is_near(corner)).collect();
    // A face that was thinned out may have lost the lowest vertex.
    if near.iter().all(|&(corner, _)| point(corner).1 < -slack) {
        near.insert(0, (vertices[top], top as u32));
    }
    for k in reduce(near.len(), |k| point(near[k].0), slack) {
        contact.offer(near[k].0, near[k].1);
    }
}
