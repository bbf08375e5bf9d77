//! A ray against a mesh or a compound, in that shape's frame.

use super::triangle::Sight;
use super::{Hit, Ray, ray};
use crate::math::{Aabb, Dimension, Vector};
use crate::shape::{Compound, Mesh};

/// The first triangle in the way, or with `fronts_only` the first that faces the ray. The normal is that of the side that is hit.
#[inline(never)]
pub fn mesh<D: Dimension>(mesh: &Mesh<D>, ray: &Ray<D>, fronts_only: bool) -> Option<Hit<D>> {
    let (sight, mut first) = (Sight::new(ray)?, None);
    mesh.bvh().cast(&Aabb::point(ray.origin), ray.direction, ray.limit, |index, limit| {
        let Some(t) = sight.crossing(mesh.triangle(index)).filter(|t| (0.0..=limit).contains(t)) else { return limit };
        if fronts_only && mesh.triangle(index).normal().dot(ray.direction) >= 0.0 {
            return limit;
        }
        first = Some((t.abs(), index));
        t
    });
    let (t, triangle) = first?;
    let front = mesh.triangle(triangle).normal();
    let normal = if front.dot(ray.direction) > 0.0 { -front } else { front };
    Some(Hit { triangle, ..Hit::new(t, ray.at(t), normal) })
}

/// The first child in the way.
#[inline(never)]
pub fn compound<D: Dimension>(compound: &Compound<D>, path: &Ray<D>) -> Option<Hit<D>> {
    let mut first = None;
    compound.bvh().cast(&Aabb::point(path.origin), path.direction, path.limit, |child, limit| {
        let (shape, place) = compound.child(child);
        let Some(hit) = ray(&shape, place, &Ray { limit, ..*path }) else { return limit };
        first = Some(Hit { child, ..hit });
        if hit.started_inside { -1.0 } else { hit.t }
    });
    first
}
