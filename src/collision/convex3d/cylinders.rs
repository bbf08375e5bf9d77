//! Two cylinders, or a cylinder and a capsule, that touch at a rim: Newton's method on the normal, from the last one.
//!
//! The overlap along a normal `n` is the sum of the support functions, `f(n) = (q - p) · n`. Its gradient is `q - p`, and
//! a rim of radius `r` about the axis `a` curves it by `r / |a × n|` along `a × n`. GJK closes in on a rim only linearly.
//! This takes two or three steps, and its normal is exact, so it sets nothing rolling.

use glam::DVec3;

use super::minkowski::{ClosestPoints, MinkowskiDifference};
use crate::collision::Convex;
use crate::math::D3;

/// Each step doubles the digits. A search that needs more started in the wrong region.
const MAX_STEPS: usize = 5;

/// A side or an end is tried if the last normal is within this sine of its own. A step seldom turns a body further.
const NEAR: f64 = 0.1;

/// A cylinder, or the core of a capsule, which has no radius.
#[derive(Clone, Copy)]
pub struct Cylinder {
    centre: DVec3,
    axis: DVec3,
    pub radius: f64,
    pub half_height: f64,
}

/// The point of a rim that is furthest in a direction.
struct RimPoint {
    at: DVec3,
    /// The rim's unit tangent.
    tangent: DVec3,
    /// How fast the point moves as the direction turns along the tangent.
    curvature: f64,
}

impl Cylinder {
    /// The two cores, if both are cylinders.
    #[inline(always)]
    pub fn both(pair: &MinkowskiDifference) -> Option<[Self; 2]> {
        let new = |shape: &Convex<D3>, centre, axis| match *shape {
            Convex::Cylinder { radius, half_height } => {
                Some(Self { centre, axis, radius: radius.into(), half_height: half_height.into() })
            }
            Convex::Capsule { half_height, .. } => {
                Some(Self { centre, axis, radius: 0.0, half_height: half_height.into() })
            }
            _ => None,
        };
        Some([new(pair.first, pair.origin, pair.axes.y_axis)?, new(pair.second, DVec3::ZERO, DVec3::Y)?])
    }

    /// Along the axis it is NaN, which fails every test of convergence.
    #[inline(always)]
    fn rim(&self, direction: DVec3) -> RimPoint {
        let across = self.axis.cross(direction);
        let per_sine = 1.0 / across.length();
        let (tangent, end) = (across * per_sine, self.half_height.copysign(self.axis.dot(direction)));
        RimPoint {
            at: self.centre + self.axis * end + tangent.cross(self.axis) * self.radius,
            tangent,
            curvature: self.radius * per_sine,
        }
    }
}

/// A normal from one shape to another, their overlap along it, and the point of the other.
type Contact = (DVec3, f64, DVec3);

/// The closest points, if a rim has one of them and their normal is near `last`. In overlap they are a local minimum.
#[inline(never)]
pub fn at_rim([first, second]: &[Cylinder; 2], last: DVec3, tolerance: f64) -> Option<ClosestPoints> {
    let on = |base: &Cylinder, other: &Cylinder, normal: DVec3| {
        let cosine = base.axis.dot(normal);
        if cosine.abs() < NEAR {
            rim_on_side(base, other, normal, tolerance)
        } else if 1.0 - cosine * cosine < NEAR * NEAR {
            rim_on_end(base, other, base.axis * cosine.signum())
        } else {
            None
        }
    };
    let flipped = |(normal, overlap, point): Contact| (-normal, overlap, point + normal * overlap);
    let (normal, overlap, first) = on(second, first, last)
        .or_else(|| on(first, second, -last).map(flipped))
        .or_else(|| rim_on_rim(second, first, last, tolerance))?;
    Some(ClosestPoints { normal, distance: -overlap, first, ids: None })
}

/// The other's rim on the flat end of `base` that has this `normal`.
#[inline(always)]
fn rim_on_end(base: &Cylinder, other: &Cylinder, normal: DVec3) -> Option<Contact> {
    let point = other.rim(-normal).at;
    let height = (point - base.centre).dot(normal);
    let is_over = (point - base.centre - normal * height).length_squared() < base.radius * base.radius;
    is_over.then_some((normal, base.half_height - height, point))
}

/// The other's rim on the round side of `base`. The normal turns about that one's axis.
#[inline(always)]
fn rim_on_side(base: &Cylinder, other: &Cylinder, mut normal: DVec3, tolerance: f64) -> Option<Contact> {
    normal -= base.axis * base.axis.dot(normal);
    for _ in 0..MAX_STEPS {
        normal *= 1.0 / normal.length();
        let (rim, sideways) = (other.rim(-normal), base.axis.cross(normal));
        let offset = rim.at - base.centre;
        let (miss, height, cosine) = (offset.dot(sideways), offset.dot(normal), rim.tangent.dot(sideways));
        if miss.abs() <= tolerance {
            let is_beside = height > 0.0 && offset.dot(base.axis).abs() <= base.half_height;
            return is_beside.then_some((normal, base.radius - height, rim.at));
        }
        normal += sideways * (miss / (height + rim.curvature * cosine * cosine));
    }
    None
}

/// A rim of each.
#[inline(always)]
fn rim_on_rim(base: &Cylinder, other: &Cylinder, mut normal: DVec3, tolerance: f64) -> Option<Contact> {
    for _ in 0..MAX_STEPS {
        normal *= 1.0 / normal.length();
        let (own, far) = (base.rim(normal), other.rim(-normal));
        let (u, v, gradient) = (own.tangent, normal.cross(own.tangent), own.at - far.at);
        let (overlap, miss_u, miss_v) = (gradient.dot(normal), gradient.dot(u), gradient.dot(v));
        // The Hessian on the unit sphere, in the basis u, v.
        let (cosine, sine) = (far.tangent.dot(u), far.tangent.dot(v));
        let uu = own.curvature + far.curvature * cosine * cosine - overlap;
        let (uv, vv) = (far.curvature * cosine * sine, far.curvature * sine * sine - overlap);
        let determinant = uu * vv - uv * uv;
        if !(determinant > 0.0 && uu > 0.0) {
            return None;
        }
        if miss_u.abs() + miss_v.abs() <= tolerance {
            return Some((normal, overlap, far.at));
        }
        normal -= (u * (vv * miss_u - uv * miss_v) + v * (uu * miss_v - uv * miss_u)) * (1.0 / determinant);
    }
    None
}
