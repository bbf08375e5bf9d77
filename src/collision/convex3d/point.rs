//! The signed distance from a shape's core to a point, where it has a closed form. All is in the shape's frame.

use glam::{DVec2, DVec3};

use super::simplex::weights;
use crate::collision::Convex;
use crate::math::{D3, Vector, clamp, max, min};

/// Where a point lies from the surface of a core.
#[derive(Clone, Copy)]
pub struct SurfaceDistance {
    /// The outward normal at the nearest point of the surface.
    pub normal: DVec3,
    /// Negative inside.
    pub distance: f64,
}

/// The direction and length of a vector. Zero gets the direction `fallback`.
#[inline(always)]
pub fn direction_and_length(vector: DVec3, fallback: DVec3) -> (DVec3, f64) {
    let length = vector.length();
    (if length > 0.0 { vector * (1.0 / length) } else { fallback }, length)
}

/// The direction and length of the part of a vector that is square to y.
#[inline(always)]
pub fn radial(vector: DVec3) -> (DVec3, f64) {
    direction_and_length(vector.with_y(0.0), DVec3::X)
}

impl Convex<'_, D3> {
    /// A point well inside.
    #[inline(always)]
    pub(super) fn centre(&self) -> DVec3 {
        match *self {
            Self::Hull(hull) => hull.inner_ball().centre.as_dvec3(),
            Self::Triangle(&[a, b, c]) => (a + b + c).as_dvec3() * (1.0 / 3.0),
            _ => DVec3::ZERO,
        }
    }

    /// The radius of a ball that fits in the core.
    #[inline(always)]
    pub(super) fn inner_radius(&self) -> f32 {
        match *self {
            Self::Box { half } => half.min_component(),
            Self::Cylinder { radius, half_height } => min(radius, half_height),
            Self::Cone { radius, half_height } => 0.5 * min(radius, half_height),
            Self::Hull(hull) => hull.inner_ball().radius,
            Self::Ball { .. } | Self::Capsule { .. } | Self::Plane | Self::Triangle(_) => 0.0,
        }
    }

    /// The signed distance to `point`, if there is a closed form. A hull has none, and a triangle only over its face.
    #[inline]
    pub(super) fn nearest(&self, point: DVec3) -> Option<SurfaceDistance> {
        let (normal, distance) = match *self {
            Self::Box { half } => {
                let (normal, distance) = from_corner(point.abs() - half.as_dvec3());
                (normal.copysign(point), distance)
            }
            Self::Capsule { half_height, .. } => {
                let half_height = f64::from(half_height);
                direction_and_length(point.with_y(point.y - clamp(point.y, -half_height, half_height)), DVec3::X)
            }
            Self::Cylinder { radius, half_height } => {
                let (outward, across) = radial(point);
                let beyond = DVec3::new(across - f64::from(radius), point.y.abs() - f64::from(half_height), f64::MIN);
                let (normal, distance) = from_corner(beyond);
                ((outward * normal.x).with_y(normal.y.copysign(point.y)), distance)
            }
            Self::Cone { radius, half_height } => {
                let (outward, across) = radial(point);
                let (radius, half_height) = (f64::from(radius), f64::from(half_height));
                let from_rim = DVec2::new(across - radius, point.y + half_height);
                let (normal, distance) = from_cone(from_rim, DVec2::new(-radius, 2.0 * half_height));
                ((outward * normal.x).with_y(normal.y), distance)
            }
            Self::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| corner.as_dvec3() - point);
                let front = direction_and_length((b - a).cross(c - a), DVec3::ZERO).0;
                if !weights([a, b, c], front).cmpgt(DVec3::ZERO).all() {
                    return None;
                }
                (if front.dot(a) > 0.0 { -front } else { front }, front.dot(a).abs())
            }
            Self::Hull(_) | Self::Ball { .. } | Self::Plane => return None,
        };
        Some(SurfaceDistance { normal, distance })
    }
}

/// The normal and signed distance from the octant where no coordinate is positive.
#[inline(always)]
fn from_corner(point: DVec3) -> (DVec3, f64) {
    let outside = point.map(|x| max(x, 0.0));
    let greatest = max(max(point.x, point.y), point.z);
    if outside.element_sum() > max(greatest, 0.0) {
        return direction_and_length(outside, DVec3::Y);
    }
    let axis = if greatest == point.y { 1 } else { 2 * usize::from(greatest != point.x) };
    (DVec3::AXES[axis], greatest)
}

/// The normal and signed distance from a cone's profile. Both `point` and `tip` are measured from the rim.
#[inline(always)]
fn from_cone(point: DVec2, tip: DVec2) -> (DVec2, f64) {
    if point.y <= 0.0 && point.x <= 0.0 {
        return (DVec2::NEG_Y, -point.y);
    }
    // Each end is tested from itself, so that the way from it is always one of its normals.
    let past_rim = point.dot(tip) <= 0.0;
    if past_rim || (point - tip).dot(tip) >= 0.0 {
        let corner = if past_rim { point } else { point - tip };
        let distance = corner.length();
        return (if distance > 0.0 { corner / distance } else { DVec2::Y }, distance);
    }
    let slant = -tip.perp() / tip.length();
    let distance = slant.dot(point);
    if distance > -point.y { (slant, distance) } else { (DVec2::NEG_Y, -point.y) }
}
