//! The overlap of two triangles or quadrilaterals, four corners at a time.
//!
//! It gives the points and ids that `clip` does. That one takes any faces, in double precision, and in a pile of rocks
//! it is twice as slow.

use glam::{DMat3, DVec3, Vec3, Vec4, Vec4Swizzles};

use super::clip_point::{ClipPoint, ClipPoints, FACE, edge_id, point_id, vertex_id};
use super::quad::QuadFace;
use super::support_face::EDGE_ON;
use crate::math::Quad;
use crate::simd::set_bits;

/// Edges are cut in floats only if no corner is further than this many slacks away, where it rounds by a tenth of one.
const MAX_RANGE: f32 = 1e6;

/// Four points of the tangent plane, in slacks.
#[derive(Clone, Copy)]
struct Points {
    x: Vec4,
    y: Vec4,
}

impl Points {
    /// The point after each.
    #[inline(always)]
    fn next(self) -> Self {
        Self { x: self.x.yzwx(), y: self.y.yzwx() }
    }

    /// The points this share of the way to the next.
    #[inline(always)]
    fn along(self, share: Vec4) -> Self {
        let next = self.next();
        Self { x: self.x + (next.x - self.x) * share, y: self.y + (next.y - self.y) * share }
    }
}

/// A face in the frame of the contact, with x and y in slacks.
pub struct ProjectedQuad<'a> {
    face: &'a QuadFace,
    corners: Points,
    /// For each edge, an outward normal whose components sum to 1 in magnitude.
    outward: Points,
    /// The plane's height at the origin, and how it rises along x and y.
    height: f32,
    gradient: [f32; 2],
}

impl<'a> ProjectedQuad<'a> {
    /// The contact's frame has these `axes` and this `origin` in the face's. `None` if the face is seen edge on.
    #[inline(always)]
    pub fn new(face: &'a QuadFace, axes: &DMat3, origin: DVec3, slack: f32) -> Option<Self> {
        let normal = axes.transpose_mul_vec3(face.normal.as_dvec3());
        if normal.z.abs() < EDGE_ON.into() {
            return None;
        }
        let ([a, b, c, d], from) = (face.corners, origin.as_vec3());
        let (x, y, z) = (
            Vec4::new(a.x, b.x, c.x, d.x) - from.x,
            Vec4::new(a.y, b.y, c.y, d.y) - from.y,
            Vec4::new(a.z, b.z, c.z, d.z) - from.z,
        );
        let project = |axis: Vec3| (x * axis.x + y * axis.y + z * axis.z) * (1.0 / slack);
        let corners = Points { x: project(axes.x_axis.as_vec3()), y: project(axes.y_axis.as_vec3()) };

        let (next, per_rise) = (corners.next(), 1.0 / normal.z);
        let (across, along) = (next.y - corners.y, corners.x - next.x);
        let scale = (Vec4::ONE / (across.abs() + along.abs()).simd_max(Vec4::splat(f32::MIN_POSITIVE)))
            * 1f32.copysign(normal.z as f32);
        Some(Self {
            face,
            corners,
            outward: Points { x: across * scale, y: along * scale },
            height: ((a.as_dvec3() - origin).dot(face.normal.as_dvec3()) * per_rise) as f32,
            gradient: [(-normal.x * per_rise) as f32 * slack, (-normal.y * per_rise) as f32 * slack],
        })
    }

    /// How far points are outside one edge. A triangle's fourth edge gives zero.
    #[inline(always)]
    fn distance(&self, edge: usize, points: Points) -> Vec4 {
        (points.x - self.corners.x[edge]) * self.outward.x[edge]
            + (points.y - self.corners.y[edge]) * self.outward.y[edge]
    }

    /// A bit for each point that is within a slack of the face.
    #[inline(always)]
    fn contains(&self, points: Points) -> u32 {
        let distance = |edge: usize| self.distance(edge, points);
        distance(0).simd_max(distance(1)).simd_max(distance(2).simd_max(distance(3))).cmple(Vec4::ONE).bitmask()
    }

    #[inline(always)]
    fn heights(&self, points: Points) -> Vec4 {
        points.x * self.gradient[0] + points.y * self.gradient[1] + self.height
    }

    /// A bit for each corner, and so for each edge.
    #[inline(always)]
    fn all(&self) -> u32 {
        (1 << self.face.count) - 1
    }

    #[inline(always)]
    fn is_in_range(&self) -> bool {
        self.corners.x.abs().simd_max(self.corners.y.abs()).cmplt(Vec4::splat(MAX_RANGE)).all()
    }

    #[inline(always)]
    fn edge_id(&self, edge: usize) -> u32 {
        edge_id(self.face.vertices[edge % 4], self.face.vertices[(edge + 1) % 4])
    }
}

/// Where each edge of one face enters the other, or where each leaves.
struct Crossings {
    /// How far along the edge, from 0 to 1.
    share: Vec4,
    /// The edge of the other face, as a whole number.
    edge: Vec4,
}

/// Clips each edge of `subject` to `region`, after Cyrus and Beck (1978). The mask has the edges of which some is left.
#[inline(always)]
fn clip_edges(subject: Points, region: &ProjectedQuad) -> ([Crossings; 2], u32) {
    let [mut enter, mut leave] =
        [Crossings { share: Vec4::ZERO, edge: Vec4::ZERO }, Crossings { share: Vec4::ONE, edge: Vec4::ZERO }];
    let mut misses = 0;
    for edge in 0..4 {
        let from = region.distance(edge, subject);
        let (share, number) = (from / (from - from.yzwx()), Vec4::splat(edge as f32));
        let (starts_outside, ends_outside) = (from.cmpgt(Vec4::ONE), from.yzwx().cmpgt(Vec4::ONE));
        let (is_later, is_sooner) =
            (starts_outside & share.cmpge(enter.share), ends_outside & share.cmple(leave.share));
        enter = Crossings {
            share: Vec4::select(is_later, share, enter.share),
            edge: Vec4::select(is_later, number, enter.edge),
        };
        leave = Crossings {
            share: Vec4::select(is_sooner, share, leave.share),
            edge: Vec4::select(is_sooner, number, leave.edge),
        };
        misses |= (starts_outside & ends_outside).bitmask();
    }
    (enter.share, leave.share) = (enter.share.simd_min(Vec4::ONE), leave.share.simd_max(Vec4::ZERO));
    let hits = enter.share.cmple(leave.share).bitmask() & !misses;
    ([enter, leave], hits)
}

/// Adds to `points` the corners of the overlap whose depth exceeds the contact's by `min_excess` or more. Each face's
/// frame has its origin at its own shape's deepest point. It fails, and adds none, if floats are too coarse.
#[inline(always)]
pub fn overlap(
    first: &ProjectedQuad,
    second: &ProjectedQuad,
    min_excess: f32,
    slack: f32,
    points: &mut ClipPoints,
) -> bool {
    let outside = !second.contains(first.corners) & 0b1111;
    let (mut places, mut ids, mut real) = ([first.corners; 4], [[0; 4]; 4], !outside & first.all());
    let mut crossed = [Vec4::ZERO; 2];
    if outside != 0 {
        if !(first.is_in_range() && second.is_in_range()) {
            return false;
        }
        let ([enter, leave], hits) = clip_edges(first.corners, second);
        let (enters, leaves) = (hits & outside & first.all(), hits & (outside >> 1 | outside << 3) & first.all());
        real |= enters << 4 | leaves << 8 | (first.contains(second.corners) & second.all()) << 12;
        places = [first.corners, first.corners.along(enter.share), first.corners.along(leave.share), second.corners];
        crossed = [enter.edge, leave.edge];
    }

    let (mut heights, mut excesses, mut near) = ([Vec4::ZERO; 4], [Vec4::ZERO; 4], 0);
    for k in 0..4 {
        heights[k] = first.heights(places[k]);
        excesses[k] = second.heights(places[k]) - heights[k];
        near |= excesses[k].cmpge(Vec4::splat(min_excess)).bitmask() << (4 * k);
    }
    for (lane, (own, other)) in first.face.vertices.into_iter().zip(second.face.vertices).enumerate() {
        (ids[0][lane], ids[3][lane]) = (point_id(vertex_id(own), FACE), point_id(FACE, vertex_id(other)));
    }
    let second_edges = [second.edge_id(0), second.edge_id(1), second.edge_id(2), second.edge_id(3)];
    for (ids, crossed) in ids[1..3].iter_mut().zip(crossed) {
        for (lane, id) in ids.iter_mut().enumerate() {
            *id = point_id(first.edge_id(lane), second_edges[crossed[lane] as i32 as usize % 4]);
        }
    }
    // Corners come before crossings, because the earlier of two points that coincide is kept.
    for slot in set_bits(real & near) {
        let (k, lane) = (slot / 4 % 4, slot % 4);
        let pick = |lanes: &Vec4| lanes.as_ref()[lane];
        let first = Vec3::new(pick(&places[k].x) * slack, pick(&places[k].y) * slack, pick(&heights[k]));
        points.push(ClipPoint { first, excess: pick(&excesses[k]), id: ids[k][lane] });
    }
    true
}
