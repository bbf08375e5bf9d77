//! A triangle that a shape may touch, and what it can say without regard to its neighbours.

use arrayvec::ArrayVec;

use super::patch::Spot;
use super::probe::Probe;
use crate::contact::{Convex, Manifold, Narrowphase, ball, collide_convex};
use crate::math::{Dimension, Pose, Vector, max};
use crate::shape::Triangle;

/// Triangles are taken this many at a time, so that any number fit on the stack.
pub type Candidates<D> = ArrayVec<Candidate<D>, 48>;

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

impl<D: Narrowphase> Candidate<D> {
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

    /// The contact that the triangle would have if it were the whole mesh.
    pub fn alone(&self, probe: &Probe<D>, convex: &Convex<D>, margin: f32) -> Option<Manifold<D>> {
        let Convex::Ball { radius } = *convex else {
            return collide_convex(
                convex,
                &probe.pose,
                &Convex::Triangle(&self.triangle.corners),
                &Pose::IDENTITY,
                margin,
            );
        };
        let nearest = self.triangle.nearest(self.normal, D::Vector::ZERO);
        let (normal, distance) = (-nearest).direction_and_length().unwrap_or((self.normal, 0.0));
        ball::above(D::Vector::ZERO, radius, || normal, distance, margin)
    }
}
