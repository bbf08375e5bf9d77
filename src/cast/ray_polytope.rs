//! A ray against the shapes with flat faces, by clipping it to their half-spaces (Ericson, *Real-Time Collision
//! Detection*, 5.3.3 and 5.3.8).

use super::ray::{Entry, Ray};
use crate::math::{Dimension, Vector, max, min};
use crate::shape::Hull;

#[inline(always)]
pub fn plane<D: Dimension>(normal: D::Vector, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (height, falling) = (ray.origin.dot(normal), -ray.direction.dot(normal));
    if height <= 0.0 {
        return Some(Entry::Within);
    }
    let t = height / falling;
    ((falling > 0.0) & (t <= ray.limit)).then_some(Entry::At(t, normal))
}

#[inline(always)]
pub fn hull<D: Dimension>(hull: &Hull<D>, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
    let (t, face) = hull.clip(ray.origin, ray.direction, ray.limit)?;
    Some(if t > 0.0 { Entry::At(t, hull.faces()[face].normal) } else { Entry::Within })
}

/// A box, as the overlap of a slab along each axis (Kay and Kajiya, 1986).
#[inline(always)]
pub fn cuboid<D: Dimension>(half: D::Vector, ray: &Ray<D>) -> Option<Entry<D::Vector>> {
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
