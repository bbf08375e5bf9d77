//! A solid on a plane.

use arrayvec::ArrayVec;

use super::outline::{MOST_CORNERS, Outline};
use crate::collision::convex::{LONE, SLACK};
use crate::collision::plane::Floor;
use crate::collision::reduce::{TangentPlane, reduce};
use crate::collision::{Convex, Wanted};
use crate::math::{D3, Vec3};
use crate::shape::Hull;

/// Adds the points of the shape's lowest outline that are within the margin.
#[inline(always)]
pub fn rest(shape: &Convex<D3>, floor: &mut Floor<D3>, wanted: Wanted) {
    let down = floor.down;
    if let Convex::Hull(hull) = *shape {
        return rest_hull(hull, shape.size(), floor, wanted);
    }
    let lowest = || shape.core_support(down) + down * shape.convex_radius();
    if wanted == Wanted::All {
        let mut outline = Outline::new();
        outline.find(shape, down);
        if let Convex::Capsule { .. } = shape {
            outline.corners[usize::from(down.y.is_sign_positive())].0 = lowest();
        }
        outline.corners.iter().for_each(|&(corner, vertex)| floor.offer(corner, vertex));
    }
    if floor.manifold.count == 0 {
        floor.offer(lowest(), LONE); // It may lie between a level disc's spokes.
    }
}

#[inline(always)]
fn rest_hull(hull: &Hull<D3>, size: f32, floor: &mut Floor<D3>, wanted: Wanted) {
    let (top, vertices) = (hull.support_index(floor.down), hull.vertices());
    if wanted == Wanted::Deepest || !hull.neighbours(top).iter().any(|&next| floor.is_near(vertices[next as usize])) {
        return floor.offer(vertices[top], top as u32);
    }
    let mut outline = Outline::new();
    outline.hull_face(hull, top, floor.down);
    if outline.corners.len() <= floor.manifold.points.len() {
        return outline.corners.iter().for_each(|&(corner, vertex)| floor.offer(corner, vertex));
    }

    let (plane, down, slack) = (TangentPlane::new(floor.down), floor.down, SLACK as f32 * size);
    let point = |corner: Vec3| (plane.project(corner - vertices[top]), down.dot(corner - vertices[top]));
    let mut near: ArrayVec<_, { MOST_CORNERS + 1 }> =
        outline.corners.iter().copied().filter(|&(corner, _)| floor.is_near(corner)).collect();
    // A face that was thinned out may have lost the lowest vertex.
    if near.iter().all(|&(corner, _)| point(corner).1 < -slack) {
        near.insert(0, (vertices[top], top as u32));
    }
    for k in reduce(near.len(), |k| point(near[k].0), slack) {
        floor.offer(near[k].0, near[k].1);
    }
}
