//! Any pair in 3D, in two steps: find the normal, then clip the features that face each other along it.
//!
//! The normal comes from a closed form where one can be shown to be right, and otherwise from GJK and EPA. The work is
//! in double precision, so that a pebble rests on a field as well as on a brick.

mod clip;
mod closest;
mod epa;
mod feature;
mod gjk;
mod minkowski;
mod plane;
mod point;
mod simplex;
mod support_face;
#[cfg(test)]
mod tests;
mod vertex;

use glam::{DMat3, DVec3, Vec3Swizzles};

use self::clip::{ClipPoint, ClipPoints};
use self::closest::SimplexCache;
use self::feature::Feature;
use self::minkowski::{ClosestPoints, MinkowskiDifference, Proximity};
use self::support_face::SupportFace;
use super::manifold::NO_FEATURE;
use super::plane::PlaneContact;
use super::reduce::{self, reduce};
use super::wide::{ManifoldW, PrimitiveW, boxes};
use super::{BoxBox, Convex, Manifold, NarrowPhase, Point, Wanted, ball};
use crate::math::{D3, Pose, Quaternion, Rotation, Vec3, max};
use crate::simd::{Lanes, Lookahead};

/// A capsule whose axis rises from a contact by more than this sine touches only with its end, unless the other end is
/// within the margin too.
const MIN_END_CONTACT_SINE: f64 = 0.2;

impl NarrowPhase for D3 {
    type Cache = SimplexCache;

    #[inline(always)]
    fn boxes(halves: [Vec3; 2], poses: [&Pose<D3>; 2], margin: f32, manifold: &mut Manifold<D3>) -> Result<f32, f32> {
        let boxes = BoxBox::new(halves[0], poses[0], halves[1], poses[1], margin)?;
        manifold.fill(boxes.manifold());
        Ok(boxes.depth())
    }

    #[inline(always)]
    fn boxes_wide<F: Lanes>(
        first: &PrimitiveW<Self, F>,
        second: &PrimitiveW<Self, F>,
        margin: F,
        ahead: &mut Lookahead,
    ) -> ManifoldW<Self, F> {
        F::out_of_line(
            #[inline(always)]
            || boxes::collide(first, second, margin, ahead),
        )
    }

    #[inline(always)]
    fn face(shape: &Convex<D3>, rotation: Quaternion, toward: Vec3, mut corner: impl FnMut(Vec3, u32)) {
        let (mut face, axes) = (SupportFace::new(), rotation.matrix());
        face.find(shape, axes.transpose_mul_vec3(toward));
        face.corners.iter().for_each(|&(at, vertex)| corner(axes * at, vertex));
    }

    #[inline(always)]
    fn ball(
        centre: Vec3,
        radius: f32,
        shape: &Convex<D3>,
        pose: &Pose<D3>,
        margin: f32,
        cache: &mut Self::Cache,
        manifold: &mut Manifold<D3>,
    ) -> f32 {
        if let Some(nearest) = shape.nearest(pose.inverse_transform_point(centre).as_dvec3()) {
            let normal = || pose.rotation.rotate(nearest.normal.as_vec3());
            manifold.fill(ball::above(centre, radius, normal, nearest.distance as f32, margin));
            return nearest.distance as f32 - radius;
        }
        let own_pose = Pose { position: centre, rotation: Quaternion::IDENTITY };
        let sizes = [radius, shape.size()];
        let gap = search(
            [&Convex::Ball { radius }, shape],
            [&own_pose, pose],
            sizes,
            margin,
            Wanted::Deepest,
            cache,
            manifold,
        );
        manifold.points[0].id = 0; // As the closed forms name it.
        gap
    }

    #[inline(always)]
    fn on_plane(shape: &Convex<D3>, contact: &mut PlaneContact<D3>, wanted: Wanted) {
        plane::on_plane(shape, contact, wanted);
    }

    #[inline(always)]
    fn general(
        shapes: [&Convex<D3>; 2],
        poses: [&Pose<D3>; 2],
        margin: f32,
        wanted: Wanted,
        cache: &mut Self::Cache,
        manifold: &mut Manifold<D3>,
    ) -> f32 {
        // The smaller shape goes first, as the likelier to lie wholly over a face of the other.
        let sizes = [shapes[0].size(), shapes[1].size()];
        let first = usize::from(sizes[0] > sizes[1]);
        let second = 1 - first;
        let sizes = [sizes[first], sizes[second]];
        let gap = search(
            [shapes[first], shapes[second]],
            [poses[first], poses[second]],
            sizes,
            margin,
            wanted,
            cache,
            manifold,
        );
        if first == 1 {
            manifold.flip();
        }
        gap
    }
}

fn search(
    shapes: [&Convex<D3>; 2],
    poses: [&Pose<D3>; 2],
    sizes: [f32; 2],
    margin: f32,
    wanted: Wanted,
    cache: &mut SimplexCache,
    manifold: &mut Manifold<D3>,
) -> f32 {
    let to_world = poses[1].rotation.matrix().as_dmat3();
    let pair = MinkowskiDifference::new(shapes, poses, &to_world, sizes, wanted);
    let (margin, radius) = (f64::from(margin), f64::from(shapes[0].convex_radius()));
    let radii = radius + f64::from(shapes[1].convex_radius());
    let ClosestPoints { normal, distance, first } = match pair.closest(margin + radii + pair.rounding, cache) {
        Proximity::Near(closest) => closest,
        Proximity::Apart { gap, .. } => return (gap - radii) as f32,
    };
    let (deepest, depth) = (first - normal * radius, radii - distance);

    let world_normal = to_world * normal;
    manifold.normal = world_normal.as_vec3();
    let mut add = |first: DVec3, depth: f64, mut id: u32| {
        let (first, depth) =
            (poses[0].position.as_dvec3() + to_world * (first - pair.origin), max(depth, 0.0 - margin));
        while manifold.points().iter().any(|point| point.id == id) {
            id = id.wrapping_add(1); // The names of a large hull's features can clash.
        }
        let second = (first + world_normal * depth).as_vec3();
        manifold.push(Point { first: first.as_vec3(), second, depth: depth as f32, id });
    };
    let touches_with_end = |shape: &Convex<D3>, lean: f64| {
        matches!(*shape, Convex::Capsule { half_height, .. }
            if lean.abs() > MIN_END_CONTACT_SINE && 2.0 * f64::from(half_height) * lean.abs() > depth + margin)
    };
    if wanted == Wanted::Deepest
        || touches_with_end(shapes[0], normal.dot(pair.axes.y_axis))
        || touches_with_end(shapes[1], normal.y)
    {
        add(deepest, depth, NO_FEATURE);
        return 0.0;
    }

    let (across, along) = normal.any_orthonormal_pair();
    let from_contact = DMat3::from_cols(across, along, normal);
    let to_contact = from_contact.transpose();
    let (mut first, mut second, mut points) = (Feature::new(), Feature::new(), ClipPoints::new());
    first.find(shapes[0], &(to_contact * pair.axes), to_contact * (pair.origin - deepest), -1.0);
    second.find(shapes[1], &to_contact, to_contact * -deepest, 1.0);
    clip::overlap(&mut first, &mut second, -margin - pair.tolerance, pair.slack, &mut points);
    if points.is_empty() {
        add(deepest, depth, NO_FEATURE);
        return 0.0;
    }
    // Depths are taken from the true one, so that floats resolve them across any gap.
    let slack = pair.slack as f32;
    let lowest = reduce::deepest(points.len(), |k| (points[k].depth - depth) as f32, slack);
    if depth > points[lowest].depth + pair.slack {
        // The features fall short of the true deepest point, as at the round end of a capsule. It takes that one's place.
        points[lowest] = ClipPoint { first: DVec3::ZERO, depth, id: points[lowest].id };
    }
    for k in reduce(points.len(), |k| (points[k].first.xy().as_vec2(), (points[k].depth - depth) as f32), slack) {
        add(deepest + from_contact * points[k].first, points[k].depth, points[k].id);
    }
    0.0
}
