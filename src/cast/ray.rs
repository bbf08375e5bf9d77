//! A ray against any shape, and against those with flat faces in particular.

use super::{Hit, composite_ray, round};
use crate::math::{Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Shape, UP};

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
        Self { origin: pose.unapply(self.origin), direction: pose.rotation.unapply(self.direction), limit: self.limit }
    }
}

/// When a ray enters a convex shape, and the normal there in the shape's frame.
pub(super) enum Entry<V> {
    /// The origin is in the shape or on its surface.
    Within,
    At(f32, V),
}

/// The first point of `ray` that is in `shape`. The surface counts as inside.
#[inline(always)]
pub fn ray<D: Dimension>(shape: &Shape<D>, pose: &Pose<D>, ray: &Ray<D>) -> Option<Hit<D>> {
    let hit = |entry, rotation: Option<D::Rotation>| match entry {
        Entry::Within => Hit::inside(ray.origin),
        Entry::At(t, normal) => Hit::new(t, ray.at(t), rotation.map_or(normal, |rotation| rotation.apply(normal))),
    };
    if let Shape::Ball { radius } = *shape {
        return Some(hit(round::ball(radius, &Ray::<D> { origin: ray.origin - pose.position, ..*ray })?, None));
    }
    let local = ray.seen_from(pose);
    let placed = |hit: Hit<D>| Hit { point: ray.at(hit.t), normal: pose.rotation.apply(hit.normal), ..hit };
    let entry = match *shape {
        Shape::Ball { radius } => round::ball(radius, &local),
        Shape::Box { half } => slabs(half, &local),
        Shape::Capsule { radius, half_height } => round::capsule(radius, half_height, &local),
        Shape::Cylinder { radius, half_height } => round::cylinder(radius, half_height, &local),
        Shape::Cone { radius, half_height } => round::cone(radius, half_height, &local),
        Shape::Plane => plane(&local),
        Shape::Mesh(mesh) => return composite_ray::mesh(mesh, &local).map(placed),
        Shape::Compound(compound) => return composite_ray::compound(compound, &local).map(placed),
        Shape::Hull(hull) => {
            let (t, face) = hull.clip(local.origin, local.direction, local.limit)?;
            Some(if t > 0.0 { Entry::At(t, hull.faces()[face].normal) } else { Entry::Within })
        }
    };
    Some(hit(entry?, Some(pose.rotation)))
}

#[inline(always)]
fn plane<D: Dimension>(ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (height, falling) = (ray.origin[UP], -ray.direction[UP]);
    if height <= 0.0 {
        return Some(Entry::Within);
    }
    let t = height / falling;
    ((falling > 0.0) & (t <= ray.limit)).then_some(Entry::At(t, D::Vector::unit(UP)))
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
