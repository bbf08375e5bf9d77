//! Any pair in 3D, in two steps: find the normal, then clip the features that face each other along it.
//!
//! The normal comes from a closed form where one can be shown to be right, and otherwise from GJK and EPA. The work is
//! in double precision, so that a pebble rests on a field as well as on a brick.

mod clip;
mod clip_point;
mod clip_quads;
mod closest;
mod contact;
mod cylinders;
mod epa;
mod feature;
mod gjk;
mod minkowski;
mod plane;
mod point;
mod quad;
mod simplex;
mod support_face;
#[cfg(test)]
mod tests;
mod vertex;

use self::contact::{Cache, collide};
use self::support_face::SupportFace;
use super::plane::PlaneContact;
use super::wide::{ManifoldW, PolygonW, PrimitiveW, boxes};
use super::{BoxBox, Convex, Manifold, NarrowPhase, Wanted, ball};
use crate::math::{D3, Pose, Quaternion, Rotation, Vec3};
use crate::simd::{Lanes, Lookahead, Record};

impl NarrowPhase for D3 {
    type Cache = Cache;

    fn is_valid_cache(cache: &Cache) -> bool {
        cache.is_valid()
    }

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

    fn polygon(_: &Convex<D3>, _: &Pose<D3>) -> Option<PolygonW> {
        None
    }

    /// No shape in space is a polygon, so no lane has a contact.
    #[inline(always)]
    fn polygons_wide<F: Lanes>(_: [&mut PolygonW<F>; 2], _: [&PrimitiveW<Self, F>; 2], _: F) -> ManifoldW<Self, F> {
        ManifoldW::zero()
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
        let gap = collide(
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
        let gap = collide(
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
