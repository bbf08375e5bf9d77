//! A 2D shape as a polygon, and the searches over its sides.

use core::hint::select_unpredictable;

use glam::Vec4;

use crate::collision::Convex;
use crate::collision::tolerance::ROUNDING;
use crate::math::{Complex, D2, Pose, Quad, Rotation, Vec2, Vector, max, min};
use crate::shape::{Face, Hull};

/// Up to this many vertices, trying them all against each side is quicker than walking round.
const MAX_SCANNED: usize = 48;

/// Room for the vertices and faces of a shape that is not a hull.
pub struct PolygonStorage {
    vertices: [Vec2; 4],
    faces: [Face<D2>; 4],
}

impl PolygonStorage {
    pub const EMPTY: Self = Self { vertices: [Vec2::ZERO; 4], faces: [Face { normal: Vec2::ZERO, offset: 0.0 }; 4] };

    #[inline(always)]
    fn keep<const N: usize>(&mut self, vertices: [Vec2; N], faces: [(Vec2, f32); N]) -> (&[Vec2], &[Face<D2>]) {
        self.vertices[..N].copy_from_slice(&vertices);
        self.faces[..N].copy_from_slice(&faces.map(|(normal, offset)| Face { normal, offset }));
        (&self.vertices[..N], &self.faces[..N])
    }
}

/// The core of a placed shape. Side `i` runs anticlockwise from vertex `i`.
pub struct Polygon<'a> {
    pub vertices: &'a [Vec2],
    pub faces: &'a [Face<D2>],
    pub radius: f32,
    pub pose: &'a Pose<D2>,
    /// Set when it has too many vertices to scan.
    large: Option<&'a Hull<D2>>,
}

/// A side of one polygon, and how far all of another is in front of it.
#[derive(Clone, Copy)]
pub struct FaceQuery {
    pub index: usize,
    pub separation: f32,
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    pub fn new(shape: &Convex<'a, D2>, pose: &'a Pose<D2>, store: &'a mut PolygonStorage) -> Self {
        let (mut radius, mut large) = (0.0, None);
        let (vertices, faces) = match *shape {
            Convex::Box { half: half @ Vec2 { x, y } } => {
                let corners = [Vec2::new(x, -y), half, Vec2::new(-x, y), -half];
                let sides = [(Vec2::X, x), (Vec2::Y, y), (Vec2::NEG_X, x), (Vec2::NEG_Y, y)];
                store.keep(corners, sides)
            }
            Convex::Triangle(&[from, to]) => {
                let normal = (from - to).perp().direction_and_length().map_or(Vec2::X, |(unit, _)| unit);
                let sides = [(normal, normal.dot(from)), (-normal, -normal.dot(from))];
                store.keep([from, to], sides)
            }
            Convex::Hull(hull) => {
                large = (hull.vertices().len() > MAX_SCANNED).then_some(hull);
                (hull.vertices(), hull.faces())
            }
            Convex::Ball { .. }
            | Convex::Capsule { .. }
            | Convex::Cylinder { .. }
            | Convex::Cone { .. }
            | Convex::Plane => {
                let mut top = Vec2::ZERO;
                if let Convex::Capsule { radius: own, half_height } = *shape {
                    (radius, top.y) = (own, half_height);
                }
                store.keep([-top, top], [(Vec2::X, 0.0), (Vec2::NEG_X, 0.0)])
            }
        };
        Self { vertices, faces, radius, pose, large }
    }

    /// The vertex at which a side ends.
    #[inline(always)]
    pub fn after(&self, side: usize) -> usize {
        if side + 1 < self.vertices.len() { side + 1 } else { 0 }
    }

    /// How far the core reaches from its origin along a direction in the world.
    #[inline]
    pub fn extent_along(&self, direction: Vec2) -> f32 {
        let direction = self.pose.rotation.inverse_rotate(direction);
        self.vertices.iter().fold(f32::MIN, |height, vertex| max(vertex.dot(direction), height))
    }

    /// The first of the sides that score highest.
    #[inline(always)]
    pub fn best_face(&self, mut score: impl FnMut(&Face<D2>) -> f32) -> FaceQuery {
        let mut best = FaceQuery { index: 0, separation: f32::NEG_INFINITY };
        for (index, face) in self.faces.iter().enumerate() {
            let new = score(face);
            best.index = select_unpredictable(new > best.separation, index, best.index);
            best.separation = max(new, best.separation);
        }
        best
    }

    /// The side that separates `other` most.
    #[inline]
    pub fn max_separation(&self, other: &Self) -> FaceQuery {
        let (turn, origin) = (
            other.pose.rotation.inverse() * self.pose.rotation,
            self.pose.inverse_transform_point(other.pose.position),
        );
        match other.large {
            Some(hull) => self.walk(hull, turn, origin),
            None => self.scan(other.vertices, turn, origin),
        }
    }

    /// Tries four sides at once against every vertex of another polygon. `turn` takes a normal to that one's frame, whose
    /// origin is at `origin`.
    #[inline(always)]
    fn scan(&self, vertices: &[Vec2], turn: Complex, origin: Vec2) -> FaceQuery {
        let mut best = FaceQuery { index: 0, separation: f32::NEG_INFINITY };
        for (block, faces) in self.faces.chunks(4).enumerate() {
            let last = faces.len() - 1;
            let [a, b, c, d] = [faces[0], faces[min(1, last)], faces[min(2, last)], faces[last]];
            let (x, y) = (
                Vec4::new(a.normal.x, b.normal.x, c.normal.x, d.normal.x),
                Vec4::new(a.normal.y, b.normal.y, c.normal.y, d.normal.y),
            );
            let (up_x, up_y) = (x * turn.cos - y * turn.sin, x * turn.sin + y * turn.cos);
            let lowest = vertices.iter().fold(Vec4::MAX, |lowest, at| (up_x * at.x + up_y * at.y).simd_min(lowest));
            let separations =
                lowest + (x * origin.x + y * origin.y - Vec4::new(a.offset, b.offset, c.offset, d.offset));
            let most = separations.reduce_max();
            let index = 4 * block + separations.cmpeq(most).bitmask().trailing_zeros() as usize;
            best.index = select_unpredictable(most.x > best.separation, index, best.index);
            best.separation = max(most.x, best.separation);
        }
        best
    }

    /// The same for a large polygon. As the sides go round, so does its lowest vertex: each walk starts where the last
    /// ended.
    #[inline(never)]
    fn walk(&self, hull: &Hull<D2>, turn: Complex, origin: Vec2) -> FaceQuery {
        let mut lowest = hull.support_index(-turn.rotate(self.faces[0].normal));
        self.best_face(|face| {
            let up = turn.rotate(face.normal);
            lowest = hull.climb(lowest, -up);
            up.dot(hull.vertices()[lowest]) + (face.normal.dot(origin) - face.offset)
        })
    }

    /// The outward normal at the point of the core's surface that is nearest to `point`, and the signed distance.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2, size: f32) -> (Vec2, f32) {
        let FaceQuery { index, separation } = self.best_face(|face| face.normal.dot(point) - face.offset);
        let normal = self.faces[index].normal;
        let (from, to) = (point - self.vertices[index], point - self.vertices[self.after(index)]);
        let (past_start, before_end) = (normal.perp_dot(from), -normal.perp_dot(to));
        if min(past_start, before_end) >= 0.0 || separation < -(ROUNDING as f32) * size {
            return (normal, separation);
        }
        if past_start < before_end { from } else { to }.direction_and_length().unwrap_or((normal, 0.0))
    }
}
