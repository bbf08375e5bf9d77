//! A ray against a mesh, from either side, with no leak between its triangles.
//!
//! Corners are sheared so that the ray runs along an axis, as in Woop, Benthin and Wald, "Watertight Ray/Triangle
//! Intersection" (2013). That seals edges whose ends are shared. A tolerance of a few roundings seals T-junctions.

use glam::DVec2;

use super::hit::Hit;
use super::ray::Ray;
use crate::math::{Aabb, Dimension, Vector, clamp, max, min};
use crate::shape::{Mesh, ROUNDING, Triangle};

/// Crossings that are within this many cracks of each other are one, on an edge that triangles share.
const SAME_CROSSING: f32 = 8.0;

/// The first triangle in the way from time `start` on. The normal is that of the side that is hit.
#[inline(never)]
pub fn cast<D: Dimension>(mesh: &Mesh<D>, ray: &Ray<D>, start: f32) -> Option<Hit<D>> {
    let (sheared, mut first) = (ShearedRay::new(ray)?, None);
    mesh.bvh().cast(&Aabb::point(ray.origin), ray.direction, ray.limit, |index, limit| {
        let Some(t) = sheared.crossing(&mesh.face(index).triangle).filter(|t| (start..=limit).contains(t)) else {
            return limit;
        };
        first = Some((t.abs(), index));
        t
    });
    let (t, triangle) = first?;
    let front = mesh.face(triangle).normal;
    let normal = if front.dot(ray.direction) > 0.0 { -front } else { front };
    Some(Hit { triangle, ..Hit::new(t, ray.at(t), normal) })
}

/// A time at which the ray is past a crossing at `t`, with whichever triangle it is rounded.
pub fn time_past<D: Dimension>(ray: &Ray<D>, t: f32) -> f32 {
    let lengths = t + ray.origin.abs().max_component() / ray.direction.abs().max_component();
    t + max(SAME_CROSSING * ROUNDING * lengths, f32::MIN_POSITIVE)
}

/// The shear that takes a ray onto an axis.
struct ShearedRay<D: Dimension> {
    origin: D::Vector,
    /// The ray's main axis, and then the others.
    axes: D::PerAxis<usize>,
    /// How far the ray moves along each of `axes`: the first in unit time, the others for each unit of the first.
    slopes: D::Vector,
}

/// A corner, as seen along the ray.
#[derive(Clone, Copy, Debug)]
struct ShearedCorner {
    /// From the ray to the corner. Products of these are exact.
    aside: DVec2,
    /// From the origin, along the main axis.
    ahead: f64,
}

impl<D: Dimension> ShearedRay<D> {
    /// `None` for a ray that goes nowhere.
    #[inline(always)]
    fn new(ray: &Ray<D>) -> Option<Self> {
        let speeds = ray.direction.abs();
        let main = (1..D::AXES).fold(0, |main, k| if speeds[k] > speeds[main] { k } else { main });
        let (axes, speed) = (D::per_axis(|k| (main + k) % D::AXES), ray.direction[main]);
        let slopes = D::Vector::from_fn(|k| if k == 0 { speed } else { ray.direction[axes[k]] / speed });
        (speed != 0.0).then_some(Self { origin: ray.origin, axes, slopes })
    }

    /// When the ray's line crosses the triangle, which may be before it starts.
    #[inline(always)]
    fn crossing(&self, triangle: &Triangle<D>) -> Option<f32> {
        let corners = D::per_axis(|k| self.shear(triangle.corners[k]));
        let opposite = |k: usize| (corners[(k + 1) % D::AXES].aside, corners[(k + 2) % D::AXES].aside);
        let weights = D::per_axis(|k| match (D::AXES, opposite(k)) {
            (2, (other, _)) => [other.x, -other.x][k],
            (_, (from, to)) => from.perp_dot(to),
        });
        let (least, greatest) =
            (1..D::AXES).fold((weights[0], weights[0]), |(a, b), k| (min(a, weights[k]), max(b, weights[k])));
        let total = (1..D::AXES).fold(weights[0], |sum, k| sum + weights[k]);
        let ahead = if ((least >= 0.0) | (greatest <= 0.0)) & (total != 0.0) {
            (1..D::AXES).fold(weights[0] * corners[0].ahead, |sum, k| sum + weights[k] * corners[k].ahead) / total
        } else {
            let span = (0..D::AXES).fold(0.0, |span, k| max(span, corners[k].aside.abs().element_sum()));
            let crack =
                f64::from(ROUNDING) * (f64::from(self.origin.abs().max_component()) + corners[0].ahead.abs() + span);
            // A weight is the ray's distance from an edge, times that edge's length.
            if min(-least, greatest) > if D::AXES == 2 { crack } else { 2.0 * span * crack } {
                return None;
            }
            graze::<D>(&corners, crack)?
        };
        Some(ahead as f32 / self.slopes[0])
    }

    #[inline(always)]
    fn shear(&self, corner: D::Vector) -> ShearedCorner {
        let offset = corner - self.origin;
        let offset = D::per_axis(|k| offset[k]);
        let ahead = offset[self.axes[0]];
        let aside = |k: usize| if k < D::AXES { f64::from(offset[self.axes[k]] - self.slopes[k] * ahead) } else { 0.0 };
        ShearedCorner { aside: DVec2::new(aside(1), aside(2)), ahead: ahead.into() }
    }
}

/// How far ahead the ray passes within `crack` of the border. It slips by a triangle that it sees edge on.
#[cold]
fn graze<D: Dimension>(corners: &D::PerAxis<ShearedCorner>, crack: f64) -> Option<f64> {
    let (first, second) = (corners[1].aside - corners[0].aside, corners[D::AXES - 1].aside - corners[0].aside);
    let width = if D::AXES == 2 { first.x } else { first.perp_dot(second) / (first.length() + second.length()) };
    let passing = |k: usize| {
        let (from, to) = (corners[k], corners[(k + 1) % D::AXES]);
        let edge = to.aside - from.aside;
        let share = clamp(-from.aside.dot(edge) / edge.length_squared(), 0.0, 1.0);
        ((from.aside + edge * share).length() <= crack).then_some(from.ahead + (to.ahead - from.ahead) * share)
    };
    (0..D::AXES).find_map(passing).filter(|_| width.abs() > crack)
}
