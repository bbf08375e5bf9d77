//! The points that many triangles give along one normal, and the few that stand for them all.

use arrayvec::ArrayVec;

use crate::collision::reduce::{TangentPlane, deepest, span_points};
use crate::collision::{Manifold, Point};
use crate::math::{Dimension, max};

/// When a patch has this many points it is reduced to four, and goes on.
const MAX_POINTS: usize = 24;

/// Depths tie within this share of the slack.
const TIE: f32 = 0.125;

/// A point that is this many slacks less deep than the deepest counts for half in the reduction: one that touches
/// carries more than one that is further out but in the air.
const HALF_WEIGHT: f32 = 4.0;

/// One id from two, by Knuth's multiplicative hash.
#[inline(always)]
pub fn combine_ids(a: u32, b: u32) -> u32 {
    (a.rotate_left(13) ^ b).wrapping_add(1).wrapping_mul(0x9e37_79b1)
}

/// A contact point, before the reduction.
#[derive(Clone, Copy)]
pub struct PatchPoint<D: Dimension> {
    /// On the convex shape.
    pub position: D::Vector,
    pub depth: f32,
    pub id: u32,
    pub triangle: u32,
}

/// A manifold before its reduction.
pub struct Patch<D: Dimension> {
    /// Out of the mesh.
    pub normal: D::Vector,
    slack: f32,
    points: ArrayVec<PatchPoint<D>, MAX_POINTS>,
}

impl<D: Dimension> Patch<D> {
    #[inline(always)]
    pub fn new(normal: D::Vector, slack: f32) -> Self {
        Self { normal, slack, points: ArrayVec::new() }
    }

    /// Whether some point is as good as this deep.
    #[inline(always)]
    pub fn reaches(&self, depth: f32) -> bool {
        self.points.iter().any(|point| point.depth >= depth - TIE * self.slack)
    }

    /// Adds a point. Of two that have one id, the deeper stays.
    pub fn add(&mut self, point: PatchPoint<D>) {
        if let Some(same) = self.points.iter_mut().find(|other| other.id == point.id) {
            if point.depth > same.depth {
                *same = point;
            }
            return;
        }
        if self.points.is_full() {
            self.points = self.reduced().into_iter().map(|k| self.points[k]).collect();
        }
        self.points.push(point);
    }

    /// The indices of the points to keep. There must be some.
    #[inline(never)]
    fn reduced(&self) -> ArrayVec<usize, 4> {
        let (points, mut kept) = (&self.points[..], ArrayVec::new());
        let first = deepest(points.len(), |k| points[k].depth, TIE * self.slack);
        kept.push(first);
        if points.len() > 1 {
            let (plane, soft) = (TangentPlane::new(self.normal), max(HALF_WEIGHT * self.slack, f32::MIN_POSITIVE));
            let flatten = |point: &PatchPoint<D>| {
                let weight = soft / (soft + max(points[first].depth - point.depth, 0.0));
                (plane.project(point.position - points[first].position), weight)
            };
            let flat: ArrayVec<_, MAX_POINTS> = points.iter().map(flatten).collect();
            kept.extend(span_points(flat.len(), |k| flat[k].0, |k| flat[k].1, self.slack));
        }
        kept
    }

    /// The contact, with the mesh second. Of the triangles that are touched most deeply it names the lowest.
    pub fn manifold(&self) -> Option<Manifold<D>> {
        self.points.first()?;
        // One corner may touch a floor and a wall, so its id tells roughly which way it is pushed.
        let direction = (0..D::AXES).fold(0, |bits, k| bits << 3 | (self.normal[k] * 2.3 + 3.5) as u32);
        let (mut manifold, kept) = (Manifold::new(self.normal), self.reduced());
        for &PatchPoint { position, depth, id, triangle } in kept.iter().map(|&k| &self.points[k]) {
            let second = position + self.normal * depth;
            manifold.push(Point { first: position, second, depth, id: combine_ids(direction, id) });
            if depth >= self.points[kept[0]].depth - self.slack {
                manifold.triangle[1] = manifold.triangle[1].min(triangle);
            }
        }
        Some(manifold)
    }
}
