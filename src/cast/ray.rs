//! A ray against any shape, and against those with flat faces in particular.

use super::{Hit, composite_ray, round};
use crate::math::{Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Hull, Shape, UP};

/// The points `origin + t * direction` for t from 0 to `limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<D: Dimension> {
    /// Where it starts.
    pub origin: D::Vector,
    /// Of any length, zero included.
    pub direction: D::Vector,
    /// The greatest t. It is finite, and not negative.
    pub limit: f32,
}

impl<D: Dimension> Ray<D> {
    /// The point at `t`.
    #[inline(always)]
    pub fn at(&self, t: f32) -> D::Vector {
        self.origin + self.direction * t
    }

    /// The same ray in the inner frame of `pose`.
    #[inline(always)]
    pub fn seen_from(&self, pose: &Pose<D>) -> Self {
        Self {
            origin: pose.inverse_transform_point(self.origin),
            direction: pose.rotation.inverse_rotate(self.direction),
            limit: self.limit,
        }
    }
}

/// When a ray enters a convex shape, and the normal there.
pub(super) enum Entry<V> {
    /// The origin is in the shape or on its surface.
    Within,
    At(f32, V),
}

/// As [`ray`], but only where a solid would be stopped: not from inside a shape, nor from behind a triangle.
pub fn ray_from_outside<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, path: &Ray<D>) -> Option<Hit<D>> {
    let Shape::Mesh(mesh) = shape else { return ray(shape, pose, path).filter(|hit| !hit.started_inside) };
    composite_ray::mesh(mesh, &path.seen_from(pose), true).map(|hit| placed(hit, pose, path))
}

/// The first point of `ray` that is in `shape`. The surface counts as inside.
#[inline(never)]
pub fn ray<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    ray_here(shape, pose, ray)
}

/// [`ray`] in place, for a caller that does little else. The call would cost as much as a ball or a box does.
#[inline(always)]
pub fn ray_here<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    let hit = |entry: Entry<D::Vector>| match entry {
        Entry::Within => Hit::inside(ray.origin),
        Entry::At(t, normal) => Hit::new(t, ray.at(t), normal),
    };
    // A ball and a plane are met in the outer axes, which saves turning the ray.
    let shifted = Ray::<D> { origin: ray.origin - pose.position, ..*ray };
    match *shape {
        Shape::Ball { radius } => round::ball(radius, &shifted).map(hit),
        Shape::Plane => plane(pose.rotation.axis(UP), &shifted).map(hit),
        Shape::Box { half } => turned(pose, ray, |local| slabs(half, local)).map(hit),
        Shape::Capsule { radius, half_height } => {
            turned(pose, ray, |local| round::capsule(radius, half_height, local)).map(hit)
        }
        Shape::Cylinder { radius, half_height } => {
            turned(pose, ray, |local| round::cylinder(radius, half_height, local)).map(hit)
        }
        Shape::Cone { radius, half_height } => {
            turned(pose, ray, |local| round::cone(radius, half_height, local)).map(hit)
        }
        Shape::Hull(hull) => turned(pose, ray, |local| faces(hull, local)).map(hit),
        Shape::Mesh(mesh) => composite_ray::mesh(mesh, &ray.seen_from(pose), false).map(|hit| placed(hit, pose, ray)),
        Shape::Compound(parts) => {
            composite_ray::compound(parts, &ray.seen_from(pose)).map(|hit| placed(hit, pose, ray))
        }
    }
}

/// Runs `enter` in the inner frame of `pose`, and takes its normal to the outer.
#[inline(always)]
fn turned<D: Dimension>(
    pose: &Pose<D>,
    ray: &Ray<D>,
    enter: impl FnOnce(&Ray<D>) -> Option<Entry<D::Vector>>,
) -> Option<Entry<D::Vector>> {
    Some(match enter(&ray.seen_from(pose))? {
        Entry::Within => Entry::Within,
        Entry::At(t, normal) => Entry::At(t, pose.rotation.rotate(normal)),
    })
}

/// Takes a hit of `ray` from the inner frame of `pose` to the outer.
#[inline(always)]
fn placed<D: Dimension>(hit: Hit<D>, pose: &Pose<D>, ray: &Ray<D>) -> Hit<D> {
    Hit { point: ray.at(hit.t), normal: pose.rotation.rotate(hit.normal), ..hit }
}

#[inline(always)]
fn plane<D: Dimension>(normal: D::Vector, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (height, falling) = (ray.origin.dot(normal), -ray.direction.dot(normal));
    if height <= 0.0 {
        return Some(Entry::Within);
    }
    let t = height / falling;
    ((falling > 0.0) & (t <= ray.limit)).then_some(Entry::At(t, normal))
}

#[inline(always)]
fn faces<D: Dimension>(hull: &Hull<D>, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (t, face) = hull.clip(ray.origin, ray.direction, ray.limit)?;
    Some(if t > 0.0 { Entry::At(t, hull.faces()[face].normal) } else { Entry::Within })
}

/// A box, as the overlap of a slab along each axis (Kay and Kajiya, 1986).
#[inline(always)]
fn slabs<D: Dimension>(half: D::Vector, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    // A ray along a slab has infinite times. One in the very plane of a face has NaN, which `min` and `max` pass over.
    let ahead = D::Vector::from_fn(|k| half[k].copysign(ray.direction[k]));
    let time = |k: usize, face: f32| (face - ray.origin[k]) / ray.direction[k];
    let entries = D::Vector::from_fn(|k| time(k, -ahead[k]));
    let enter = (0..D::AXES).fold(0.0, |latest, k| max(entries[k], latest));
    let leave = (0..D::AXES).fold(ray.limit, |earliest, k| min(time(k, ahead[k]), earliest));
    if enter > leave {
        return None;
    }
    let axis = (1..D::AXES).fold(0, |axis, k| if entries[k] == enter { k } else { axis });
    let normal = D::Vector::from_fn(|k| f32::from(k == axis).copysign(-ray.direction[k]));
    Some(if enter > 0.0 { Entry::At(enter, normal) } else { Entry::Within })
}
