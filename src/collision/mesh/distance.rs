//! The distance from a convex shape to a mesh, by branch and bound: GJK is kept for the few triangles that may be nearest.
//!
//! The shape's lowest point over a triangle's plane bounds their distance both ways. Its height is a lower bound, and its
//! own distance from the triangle an upper one.

use arrayvec::ArrayVec;

use super::candidates::Candidate;
use super::edge::is_separated_by_edge;
use super::face::LocalFace;
use super::local::{LocalConvex, SUPPORT_ERROR};
use crate::collision::{Convex, NO_PART, NarrowPhase, Separation, distance_pieces};
use crate::math::{Dimension, Pose, Vector, max, min};
use crate::shape::{MeshFace, ROUNDING};

/// This many triangles are bounded before any is measured, so that the likeliest can go first.
const BATCH: usize = 16;

/// The least separation from either side of any triangle, in the shape's local frame, unless it is more than `limit`.
/// A negative limit asks only for overlaps that are deeper than that.
pub fn distance<D: NarrowPhase>(shape: &LocalConvex<D>, limit: f32) -> Option<Separation<D>> {
    let mut search = Search { shape, limit, upper_bound: limit, waiting: ArrayVec::new(), nearest: None };
    // Triangles that overlap the shape are all at no distance in the tree.
    shape.mesh.bvh().nearest(&shape.aabb(), max(limit, 0.0), |index, _| {
        search.bound(index);
        max(search.upper_bound, 0.0)
    });
    search.measure_waiting();
    search.nearest
}

/// The separation from either side of one triangle, in the shape's local frame.
pub fn triangle_distance<D: NarrowPhase>(shape: &LocalConvex<D>, index: u32, limit: f32) -> Option<Separation<D>> {
    let triangle = shape.mesh.face(index).triangle.relative_to(shape.origin);
    let found =
        distance_pieces(&shape.convex, &shape.pose, &Convex::Triangle(&triangle.corners), &Pose::IDENTITY, limit)?;
    Some(Separation { triangle: [NO_PART, index], ..found })
}

/// A triangle that is yet to be measured.
struct Bounded<D: Dimension> {
    candidate: Candidate<D>,
    /// The rounding in its bounds.
    tolerance: f32,
    upper_bound: f32,
}

struct Search<'a, D: Dimension> {
    shape: &'a LocalConvex<'a, D>,
    /// The least distance that has been measured, or else the caller's limit.
    limit: f32,
    /// No triangle that is further than this can be the answer.
    upper_bound: f32,
    waiting: ArrayVec<Bounded<D>, BATCH>,
    nearest: Option<Separation<D>>,
}

impl<D: NarrowPhase> Search<'_, D> {
    fn bound(&mut self, index: u32) {
        let (shape, front) = (self.shape, self.shape.mesh.face(index));
        if matches!(shape.convex, Convex::Plane) {
            return self.measure(index);
        }
        let mut face = MeshFace { triangle: front.triangle.relative_to(shape.origin), ..*front };
        if face.height_of(shape.centre) < 0.0 {
            (face.triangle, face.normal) = (face.triangle.reversed(), -face.normal);
        }
        let (lowest, face) = (shape.lowest(face.normal), LocalFace::new(&face));
        let tolerance = SUPPORT_ERROR * shape.convex.size() + 8.0 * ROUNDING * face.extent();
        let height = face.height_of(lowest);
        if height > self.upper_bound + tolerance {
            return;
        }
        let upper_bound =
            (face.triangle().closest_point(face.normal, lowest) - lowest).direction_and_length().unwrap_or_default().1;
        self.upper_bound = min(upper_bound + tolerance, self.upper_bound);
        let candidate = Candidate { index, face, lowest, depth: -height };
        self.waiting.push(Bounded { candidate, tolerance, upper_bound });
        if self.waiting.is_full() {
            self.measure_waiting();
        }
    }

    fn measure_waiting(&mut self) {
        let likelier = |waiting: &[Bounded<D>], a: usize, b: usize| {
            if waiting[b].upper_bound < waiting[a].upper_bound { b } else { a }
        };
        while let Some(next) = (0..self.waiting.len()).reduce(|a, b| likelier(&self.waiting, a, b)) {
            let Bounded { candidate, tolerance, .. } = self.waiting.swap_remove(next);
            let limit = self.limit + tolerance;
            if !(-candidate.depth > limit || is_separated_by_edge(self.shape, &candidate, limit)) {
                self.measure(candidate.index);
            }
        }
    }

    fn measure(&mut self, index: u32) {
        let found = triangle_distance(self.shape, index, max(self.limit, 0.0));
        if let Some(found) = found.filter(|found| self.nearest.is_none_or(|nearest| found.distance < nearest.distance))
        {
            (self.nearest, self.limit) = (Some(found), min(found.distance, self.limit));
            self.upper_bound = min(self.limit, self.upper_bound);
        }
    }
}
