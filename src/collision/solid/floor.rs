//! A solid on a plane.

use glam::DVec3;

use super::outline::Outline;
use super::reduce::{Spot, Spots, reduce};
use crate::collision::convex::{LONE, SLACK};
use crate::collision::plane::Floor;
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
    let lowest = || shape.support(down.as_dvec3()).as_vec3() + down * shape.rounding() as f32;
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

    let (across, along) = floor.down.any_orthonormal_pair();
    let spot = |corner: Vec3, id: u32| {
        let offset = corner - vertices[top];
        let first = DVec3::new(offset.dot(across).into(), offset.dot(along).into(), 0.0);
        Spot { first, depth: floor.depth(corner).into(), id }
    };
    let (mut spots, slack) = (Spots::new(), SLACK * f64::from(size));
    for &(corner, vertex) in outline.corners.iter().filter(|(corner, _)| floor.is_near(*corner)) {
        spots.push(spot(corner, vertex));
    }
    // A face that was thinned out may have lost the lowest vertex.
    let lowest = spot(vertices[top], top as u32);
    if spots.iter().all(|spot| spot.depth + slack < lowest.depth) {
        spots.insert(0, lowest);
    }
    reduce(&spots, spots[0], slack, |spot| floor.offer(vertices[spot.id as usize], spot.id));
}
