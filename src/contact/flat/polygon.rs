//! A 2D shape as a polygon, and the searches over its sides.

use core::hint::select_unpredictable;

use crate::contact::Convex;
use crate::contact::convex::ROUNDING;
use crate::math::{D2, Pose, Rotation, Vec2, Vector, max, min};
use crate::shape::{Face, Hull};

/// Up to this many vertices, trying them all against each side is quicker than walking round.
const MOST_SCANNED: usize = 48;

/// Room for the outline of a shape that does not keep one.
pub struct Store {
    vertices: [Vec2; 4],
    faces: [Face<D2>; 4],
}

impl Store {
    pub const EMPTY: Self = Self { vertices: [Vec2::ZERO; 4], faces: [Face { normal: Vec2::ZERO, offset: 0.0 }; 4] };

    #[inline(always)]
    fn keep<const N: usize>(&mut self, vertices: [Vec2; N], faces: [(Vec2, f32); N]) -> (&[Vec2], &[Face<D2>]) {
        self.vertices[..N].copy_from_slice(&vertices);
        self.faces[..N].copy_from_slice(&faces.map(|(normal, offset)| Face { normal, offset }));
        (&self.vertices[..N], &self.faces[..N])
    }
}

/// The quickest way to learn how far a polygon extends.
#[derive(Clone, Copy)]
enum Extent<'a> {
    /// A rectangle or segment about the origin, by its half extents.
    Centred(Vec2),
    Segment(Vec2, Vec2),
    Hull(&'a Hull<D2>),
}

/// The core of a placed shape. Side `i` runs anticlockwise from vertex `i`.
pub struct Polygon<'a> {
    pub vertices: &'a [Vec2],
    pub faces: &'a [Face<D2>],
    pub radius: f32,
    pub pose: &'a Pose<D2>,
    extent: Extent<'a>,
}

/// A side of one polygon, and how far all of another is in front of it.
#[derive(Clone, Copy)]
pub struct Side {
    pub index: usize,
    pub separation: f32,
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    pub fn new(shape: &Convex<'a, D2>, pose: &'a Pose<D2>, store: &'a mut Store) -> Self {
        let mut radius = 0.0;
        let ((vertices, faces), extent) = match *shape {
            Convex::Box { half: half @ Vec2 { x, y } } => {
                let corners = [Vec2::new(x, -y), half, Vec2::new(-x, y), -half];
                let sides = [(Vec2::X, x), (Vec2::Y, y), (Vec2::NEG_X, x), (Vec2::NEG_Y, y)];
                (store.keep(corners, sides), Extent::Centred(half))
            }
            Convex::Triangle(&[from, to]) => {
                let normal = (from - to).perp().direction_and_length().map_or(Vec2::X, |(unit, _)| unit);
                let sides = [(normal, normal.dot(from)), (-normal, -normal.dot(from))];
                (store.keep([from, to], sides), Extent::Segment(from, to))
            }
            Convex::Hull(hull) => ((hull.vertices(), hull.faces()), Extent::Hull(hull)),
            _ => {
                let mut top = Vec2::ZERO;
                if let Convex::Capsule { radius: own, half_height } = *shape {
                    (radius, top.y) = (own, half_height);
                }
                (store.keep([-top, top], [(Vec2::X, 0.0), (Vec2::NEG_X, 0.0)]), Extent::Centred(top))
            }
        };
        Self { vertices, faces, radius, pose, extent }
    }

    /// The vertex at which a side ends.
    #[inline(always)]
    pub fn after(&self, side: usize) -> usize {
        if side + 1 < self.vertices.len() { side + 1 } else { 0 }
    }

    /// The first of the sides that score highest.
    #[inline(always)]
    pub fn highest(&self, mut score: impl FnMut(&Face<D2>) -> f32) -> Side {
        let mut best = Side { index: 0, separation: f32::NEG_INFINITY };
        for (index, face) in self.faces.iter().enumerate() {
            let new = score(face);
            best.index = select_unpredictable(new > best.separation, index, best.index);
            best.separation = max(new, best.separation);
        }
        best
    }

    /// The side that separates `other` most, unless it does so by more than `limit`.
    #[inline]
    pub fn best_side(&self, other: &Self, limit: f32) -> Option<Side> {
        let (turn, origin) =
            (other.pose.rotation.inverse() * self.pose.rotation, self.pose.unapply(other.pose.position));
        let to_origin = |face: &Face<D2>| face.normal.dot(origin) - face.offset;
        let down = |face: &Face<D2>| -turn.apply(face.normal);
        let best = match other.extent {
            Extent::Centred(half) => self.highest(|face| to_origin(face) - down(face).abs().dot(half)),
            Extent::Segment(a, b) => self.highest(|face| to_origin(face) - max(down(face).dot(a), down(face).dot(b))),
            Extent::Hull(hull) if other.vertices.len() <= MOST_SCANNED => {
                self.highest(|face| to_origin(face) - hull.height_along(down(face)))
            }
            Extent::Hull(hull) => {
                // As the sides go round, so does the lowest vertex: each walk starts where the last ended.
                let mut lowest = 0;
                self.highest(|face| {
                    lowest = hull.climb(lowest, down(face));
                    to_origin(face) - down(face).dot(other.vertices[lowest])
                })
            }
        };
        (best.separation <= limit).then_some(best)
    }

    /// The outward normal at the point of the core's surface that is nearest to `point`, and the signed distance.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2, size: f32) -> (Vec2, f32) {
        let Side { index, separation } = self.highest(|face| face.normal.dot(point) - face.offset);
        let normal = self.faces[index].normal;
        let (from, to) = (point - self.vertices[index], point - self.vertices[self.after(index)]);
        let (past_start, before_end) = (normal.perp_dot(from), -normal.perp_dot(to));
        if min(past_start, before_end) >= 0.0 || separation < -(ROUNDING as f32) * size {
            return (normal, separation);
        }
        if past_start < before_end { from } else { to }.direction_and_length().unwrap_or((normal, 0.0))
    }
}
