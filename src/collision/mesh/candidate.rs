//! A triangle that a shape may touch, and what it can say without regard to its neighbours.

use arrayvec::ArrayVec;

use super::patch::Spot;
use super::probe::Probe;
use crate::collision::{Convex, Manifold, NarrowPhase, ball, collide_convex};
use crate::math::{Dimension, Pose, Vector, clamp, max};
use crate::shape::Triangle;

/// A capsule lies along an edge when the sine of their angle is less than this.
const ALONGSIDE: f32 = 0.1;

/// Triangles are taken this many at a time, so that any number fit on the stack.
pub const BATCH: usize = 48;

pub type Candidates<D> = ArrayVec<Candidate<D>, BATCH>;

/// A triangle that the shape is in front of, and whose plane it is near. It is in the probe's frame.
#[derive(Clone, Copy)]
pub struct Candidate<D: Dimension> {
    pub index: u32,
    pub triangle: Triangle<D>,
    pub normal: D::Vector,
    /// How far the shape reaches behind the plane.
    pub depth: f32,
    /// Whether the shape's lowest point is so well over the triangle that the contact must be with its face.
    pub is_under: bool,
}

impl<D: NarrowPhase> Candidate<D> {
    #[inline(always)]
    pub fn new(probe: &Probe<D>, index: u32, margin: f32) -> Option<Self> {
        let (triangle, normal) = (probe.triangle(index), probe.mesh.triangle(index).normal());
        let lowest = probe.lowest(normal);
        let depth = (triangle.corners[0] - lowest).dot(normal);
        if depth < -margin || probe.is_behind(&triangle, normal) {
            return None;
        }
        let mut candidate = Self { index, triangle, normal, depth, is_under: false };
        candidate.is_under = candidate.covers(normal, lowest, max(depth, 0.0)) && !probe.is_sliver(index);
        Some(candidate)
    }

    /// The height of the triangle's plane along its normal.
    #[inline(always)]
    pub fn height(&self) -> f32 {
        self.triangle.corners[0].dot(self.normal)
    }

    /// The contact of a point of the shape with the triangle's plane, along `normal`.
    #[inline(always)]
    pub fn spot(&self, at: D::Vector, id: u32, normal: D::Vector) -> Spot<D> {
        let depth = (self.triangle.corners[0] - at).dot(self.normal) / normal.dot(self.normal);
        Spot { at, depth, id, triangle: self.index }
    }

    /// Whether a point is in the triangle's shadow along `normal`, and at least `inset` from its border.
    #[inline(always)]
    pub fn covers(&self, normal: D::Vector, point: D::Vector, inset: f32) -> bool {
        (0..D::AXES).fold(true, |all, k| {
            let outward = self.triangle.outward(k, normal);
            // The sum of the components is no less than the length, and needs no root.
            all & ((self.triangle.corners[k] - point).dot(outward) >= inset * outward.abs().dot(D::Vector::splat(1.0)))
        })
    }

    /// Whether the shape's lowest point is in the triangle's shadow.
    pub fn is_over_lowest(&self, probe: &Probe<D>) -> bool {
        self.covers(self.normal, probe.lowest(self.normal), 0.0)
    }

    /// The contact that the triangle would have if it were the whole mesh.
    pub fn alone(&self, probe: &Probe<D>, convex: &Convex<D>, margin: f32) -> Option<Manifold<D>> {
        let round = match *convex {
            Convex::Ball { radius } => {
                Some((radius, D::Vector::ZERO, self.triangle.nearest(self.normal, D::Vector::ZERO)))
            }
            Convex::Capsule { radius, half_height } => {
                let end = probe.axis * half_height;
                if self.is_aside(end, radius + margin) {
                    return None;
                }
                self.nearest_to_segment(end, radius + margin).map(|(core, nearest)| (radius, core, nearest))
            }
            _ => None,
        };
        let Some((radius, core, nearest)) = round else {
            let triangle = Convex::Triangle(&self.triangle.corners);
            return collide_convex(convex, &probe.pose, &triangle, &Pose::IDENTITY, margin);
        };
        // So close to the triangle, the way from it is lost in rounding.
        let way = (core - nearest).direction_and_length().unwrap_or_default();
        let (normal, distance) = if way.1 > probe.slack { way } else { (self.normal, way.1) };
        ball::above(core, radius, || normal, distance, margin)
    }

    /// A quick test of whether the segment from `-end` to `end` is plainly more than `reach` beyond a border.
    #[inline(always)]
    fn is_aside(&self, end: D::Vector, reach: f32) -> bool {
        (0..D::AXES).fold(false, |any, k| {
            let outward = self.triangle.outward(k, self.normal);
            any | (-self.triangle.corners[k].dot(outward) - end.dot(outward).abs() > reach * outward.length())
        })
    }

    /// The nearest points of the segment from `-end` to `end` and of the triangle. `None` when one pair does not tell
    /// the whole: if it pierces the triangle, or lies along an edge that is within `reach`.
    fn nearest_to_segment(&self, end: D::Vector, reach: f32) -> Option<(D::Vector, D::Vector)> {
        let (rise, height, squared) = (end.dot(self.normal), self.height(), end.length_squared());
        let low = if rise > 0.0 { -end } else { end };
        if height.abs() < rise.abs() {
            if self.covers(self.normal, end * (height / rise), 0.0) {
                return None;
            }
        } else if self.covers(self.normal, low, 0.0) {
            return Some((low, low + self.normal * (height - low.dot(self.normal))));
        }
        let (mut best, mut least) = (None, f32::INFINITY);
        let mut offer = |core: D::Vector, nearest: D::Vector| {
            let distance = (core - nearest).length_squared();
            (best, least) = if distance < least { (Some((core, nearest)), distance) } else { (best, least) };
            distance
        };
        if height.abs() < rise.abs() {
            for core in [low, -low].into_iter().filter(|&core| self.covers(self.normal, core, 0.0)) {
                offer(core, core + self.normal * (height - core.dot(self.normal)));
            }
        }
        for k in 0..if D::AXES == 2 { 1 } else { 3 } {
            let (start, edge) = (self.triangle.corners[k], self.triangle.edge(k));
            let (per_edge, per_end) = (1.0 / edge.length_squared(), 1.0 / squared);
            let on_edge = |point: D::Vector| start + edge * clamp((point - start).dot(edge) * per_edge, 0.0, 1.0);
            let on_core = |point: D::Vector| end * clamp(point.dot(end) * per_end, -1.0, 1.0);
            let across = end - edge * (end.dot(edge) * per_edge);
            let nearest = on_edge(end * clamp(start.dot(across) / across.length_squared(), -1.0, 1.0));
            if offer(on_core(nearest), nearest) <= reach * reach
                && across.length_squared() < ALONGSIDE * ALONGSIDE * squared
            {
                return None;
            }
        }
        best
    }
}
