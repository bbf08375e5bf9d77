//! A ray against any shape: the choice of method for each kind.

use super::hit::Hit;
use super::ray::{Entry, Ray};
use super::{ray_mesh, ray_polytope, ray_quadric};
use crate::math::{Aabb, Dimension, Pose, Rotation};
use crate::shape::{Compound, Shape, UP};

/// The first point of `ray` that is in `shape`. The surface counts as inside.
#[inline(never)]
pub fn ray<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    ray_inlined(shape, pose, ray)
}

/// [`ray`] inlined, for a caller that does little else. The call would cost as much as a ball or a box does.
#[inline(always)]
pub fn ray_inlined<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    let hit = |entry: Entry<D::Vector>| match entry {
        Entry::Within => Hit::inside(ray.origin),
        Entry::At(t, normal) => Hit::new(t, ray.at(t), normal),
    };
    // A ball and a plane are met in the outer axes, which saves turning the ray.
    let shifted = Ray::<D> { origin: ray.origin - pose.position, ..*ray };
    match *shape {
        Shape::Ball { radius } => ray_quadric::ball(radius, &shifted).map(hit),
        Shape::Plane => ray_polytope::plane(pose.rotation.axis(UP), &shifted).map(hit),
        Shape::Box { half } => in_local_frame(pose, ray, |local| ray_polytope::cuboid(half, local)).map(hit),
        Shape::Capsule { radius, half_height } => {
            in_local_frame(pose, ray, |local| ray_quadric::capsule(radius, half_height, local)).map(hit)
        }
        Shape::Cylinder { radius, half_height } => {
            in_local_frame(pose, ray, |local| ray_quadric::cylinder(radius, half_height, local)).map(hit)
        }
        Shape::Cone { radius, half_height } => {
            in_local_frame(pose, ray, |local| ray_quadric::cone(radius, half_height, local)).map(hit)
        }
        Shape::Hull(hull) => in_local_frame(pose, ray, |local| ray_polytope::hull(hull, local)).map(hit),
        Shape::Mesh(mesh) => {
            ray_mesh::cast(mesh, &ray.relative_to(pose), 0.0).map(|hit| to_outer_frame(hit, pose, ray))
        }
        Shape::Compound(parts) => compound(parts, &ray.relative_to(pose)).map(|hit| to_outer_frame(hit, pose, ray)),
    }
}

/// Visits where `path` enters each convex piece of `shape`, and where it crosses a mesh.
#[inline(never)]
pub fn ray_all<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, path: &Ray<D>, visit: &mut dyn FnMut(&Hit<D>)) {
    let local = path.relative_to(pose);
    match *shape {
        Shape::Mesh(mesh) => {
            let mut start = 0.0;
            for _ in 0..mesh.face_count() {
                let Some(hit) = ray_mesh::cast(mesh, &local, start) else { break };
                start = ray_mesh::time_past(&local, hit.t);
                visit(&to_outer_frame(hit, pose, path));
            }
        }
        Shape::Compound(compound) => {
            compound.bvh().cast_all(&Aabb::point(local.origin), local.direction, local.limit, &mut |child| {
                ray_child(compound, child, pose, path).iter().for_each(&mut *visit);
            });
        }
        _ => ray(shape, pose, path).iter().for_each(visit),
    }
}

/// The hit on one child of a compound.
#[inline(never)]
fn ray_child<D: Dimension>(compound: &Compound<D>, child: u32, pose: &Pose<D>, path: &Ray<D>) -> Option<Hit<D>> {
    let (shape, place) = compound.child(child);
    ray(&shape, &(*pose * *place), path).map(|hit| Hit { child, ..hit })
}

/// Runs `enter` in the inner frame of `pose`, and takes its normal to the outer.
#[inline(always)]
fn in_local_frame<D: Dimension>(
    pose: &Pose<D>,
    ray: &Ray<D>,
    enter: impl FnOnce(&Ray<D>) -> Option<Entry<D::Vector>>,
) -> Option<Entry<D::Vector>> {
    Some(match enter(&ray.relative_to(pose))? {
        Entry::Within => Entry::Within,
        Entry::At(t, normal) => Entry::At(t, pose.rotation.rotate(normal)),
    })
}

/// Takes a hit of `ray` from the inner frame of `pose` to the outer.
#[inline(always)]
fn to_outer_frame<D: Dimension>(hit: Hit<D>, pose: &Pose<D>, ray: &Ray<D>) -> Hit<D> {
    Hit { point: ray.at(hit.t), normal: pose.rotation.rotate(hit.normal), ..hit }
}

/// The first child in the way.
#[inline(never)]
fn compound<D: Dimension>(compound: &Compound<D>, path: &Ray<D>) -> Option<Hit<D>> {
    let mut first = None;
    compound.bvh().cast_dyn(&Aabb::point(path.origin), path.direction, path.limit, &mut |child, limit| {
        let (shape, place) = compound.child(child);
        let Some(hit) = ray(&shape, place, &Ray { limit, ..*path }) else { return limit };
        first = Some(Hit { child, ..hit });
        if hit.started_inside { -1.0 } else { hit.t }
    });
    first
}
