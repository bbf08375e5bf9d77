//! Up to four points of a Minkowski difference, and the part of their hull that is nearest the origin.

use glam::DVec3;

use crate::math::clamp;

/// A point of the second core less a point of the first.
#[derive(Clone, Copy, Default)]
pub struct SupportPoint {
    /// The difference.
    pub at: DVec3,
    /// The point of the first core.
    pub first: DVec3,
    /// The id of the point of each core.
    pub ids: [u32; 2],
}

/// A point, segment, triangle or tetrahedron.
pub struct Simplex {
    vertices: [SupportPoint; 4],
    count: usize,
}

/// The point nearest the origin, and a bit for each vertex that it is a mix of.
type Part = (DVec3, u8);

impl Simplex {
    /// A single point.
    #[inline(always)]
    pub fn new(vertex: SupportPoint) -> Self {
        Self { vertices: [vertex; 4], count: 1 }
    }

    /// The first `count` of three points.
    #[inline(always)]
    pub fn of([a, b, c]: [SupportPoint; 3], count: usize) -> Self {
        Self { vertices: [a, b, c, c], count }
    }

    /// Makes this the simplex of a first core that has moved by `shift`.
    #[inline(always)]
    pub fn translate(&mut self, shift: DVec3) {
        for vertex in &mut self.vertices[..3] {
            (vertex.at, vertex.first) = (vertex.at - shift, vertex.first + shift);
        }
    }

    /// If this is a triangle and the origin projects into it: its unit normal on the side of `outward`.
    #[inline(always)]
    pub fn face_normal(&self, outward: DVec3) -> Option<DVec3> {
        let [a, b, c] = self.vertices() else { return None };
        let normal = (b.at - a.at).cross(c.at - a.at);
        let is_inside = weights([a.at, b.at, c.at], normal).cmpgt(DVec3::ZERO).all();
        is_inside.then(|| normal * (1.0 / normal.length()).copysign(normal.dot(outward)))
    }

    /// Drops the vertices that the point nearest the origin does not need, and returns that point. Unlike
    /// [`Self::advance`], it assumes nothing of their order. There are at most three.
    #[inline(always)]
    pub fn solve(&mut self) -> DVec3 {
        let [a, b, c] = [self.vertices[0].at, self.vertices[1].at, self.vertices[2].at];
        let edge = |(from, from_bit): Part, (to, to_bit): Part| {
            let share = share(from, to - from);
            (from + (to - from) * share, if share < 1.0 { from_bit } else { 0 } | if share > 0.0 { to_bit } else { 0 })
        };
        let (nearest, kept) = match self.count {
            1 => return a,
            2 => edge((a, 1), (b, 2)),
            _ => match self.face_normal(a) {
                Some(normal) => return normal * normal.dot(a),
                None => nearer(nearer(edge((a, 1), (b, 2)), edge((b, 2), (c, 4))), edge((c, 4), (a, 1))),
            },
        };
        self.retain(kept);
        nearest
    }

    /// Keeps those of the first three vertices whose bits are set.
    #[inline(always)]
    fn retain(&mut self, kept: u8) {
        self.count = 0;
        for old in 0..3 {
            self.vertices[self.count] = self.vertices[old];
            self.count += usize::from(kept >> old & 1);
        }
    }

    /// Those that are in use.
    #[inline(always)]
    pub fn vertices(&self) -> &[SupportPoint] {
        &self.vertices[..self.count]
    }

    /// The ids of the first three vertices, in use or not.
    #[inline(always)]
    pub fn ids(&self) -> [[u32; 2]; 3] {
        [self.vertices[0].ids, self.vertices[1].ids, self.vertices[2].ids]
    }

    /// Adds a vertex that lies further toward the origin than the others, and drops those that the point nearest the
    /// origin does not need. Returns that point. All four stay only if they enclose the origin.
    #[inline(always)]
    pub fn advance(&mut self, vertex: SupportPoint) -> DVec3 {
        let (new, a, b, c) = (vertex.at, self.vertices[0].at, self.vertices[1].at, self.vertices[2].at);
        let (nearest, kept) = match self.count {
            1 => toward_segment(new, (a, 1)),
            2 => toward_triangle(new, (a, 1), (b, 2)),
            _ => toward_tetrahedron(new, [(a, 1), (b, 2), (c, 4)]),
        };
        self.retain(kept);
        self.vertices[self.count] = vertex;
        self.count += 1;
        nearest
    }

    /// The point of the first core that goes with the point nearest the origin. A tetrahedron has none.
    #[inline(always)]
    pub fn witness(&self) -> Option<DVec3> {
        match *self.vertices() {
            [a] => Some(a.first),
            [a, b] => Some(a.first.lerp(b.first, share(a.at, b.at - a.at))),
            [a, b, c] => Some(witness([a, b, c], (b.at - a.at).cross(c.at - a.at))),
            _ => None,
        }
    }
}

/// The barycentric weights, not yet scaled to a sum of 1, of the point where the line along `normal` meets a triangle.
#[inline(always)]
pub fn weights([a, b, c]: [DVec3; 3], normal: DVec3) -> DVec3 {
    DVec3::new(normal.dot(b.cross(c - b)), normal.dot(c.cross(a - c)), normal.dot(a.cross(b - a)))
}

/// The point of the first core that goes with the point where the line along `normal` meets a triangle.
#[inline]
pub fn witness([a, b, c]: [SupportPoint; 3], normal: DVec3) -> DVec3 {
    let weights = weights([a.at, b.at, c.at], normal);
    let shares = (weights / weights.element_sum()).map(|share| clamp(share, 0.0, 1.0));
    a.first + (b.first - a.first) * shares.y + (c.first - a.first) * shares.z
}

/// How far along an edge the point nearest the origin is, from 0 to 1.
#[inline(always)]
fn share(from: DVec3, edge: DVec3) -> f64 {
    clamp(-from.dot(edge) / edge.length_squared(), 0.0, 1.0)
}

#[inline(always)]
fn nearer(a: Part, b: Part) -> Part {
    if b.0.length_squared() < a.0.length_squared() { b } else { a }
}

// The nearest point always needs the new vertex, so each of these tries only the parts that hold it.

#[inline(always)]
fn toward_segment(new: DVec3, (a, bit): Part) -> Part {
    let share = share(new, a - new);
    (new + (a - new) * share, if share > 0.0 { bit } else { 0 })
}

#[inline]
fn toward_triangle(new: DVec3, a: Part, b: Part) -> Part {
    let (to_a, to_b) = (a.0 - new, b.0 - new);
    let normal = to_a.cross(to_b);
    let sideways = new.cross(normal);
    // The origin's weights on `a` and `b`, times the square of the normal.
    let (on_a, on_b) = (sideways.dot(to_b), -sideways.dot(to_a));
    if on_a > 0.0 && on_b > 0.0 {
        return (normal * (normal.dot(new) / normal.length_squared()), a.1 | b.1);
    }
    nearer(toward_segment(new, a), toward_segment(new, b))
}

#[inline(always)]
fn toward_tetrahedron(new: DVec3, [a, b, c]: [Part; 3]) -> Part {
    let (to_a, to_b, to_c) = (a.0 - new, b.0 - new, c.0 - new);
    let normals = [to_b.cross(to_c), to_c.cross(to_a), to_a.cross(to_b)];
    let volume = normals[0].dot(to_a);
    let mut best: Option<Part> = None;
    for (normal, (from, to)) in normals.into_iter().zip([(b, c), (c, a), (a, b)]) {
        if normal.dot(new) * volume >= 0.0 {
            let part = toward_triangle(new, from, to);
            best = Some(best.map_or(part, |best| nearer(best, part)));
        }
    }
    best.unwrap_or((DVec3::ZERO, a.1 | b.1 | c.1))
}
