//! The dihedral angles at a mesh's edges, worked out once, as Jolt does for its active edges and Box3D for its edge flags.
//!
//! Edges are matched by the positions of their ends, so vertices need not be welded. An edge with no exact match, as at
//! a T-junction, counts as open. That costs speed only: a contact with it is still checked against the triangles nearby.

use glam::DVec3;

use super::Triangle;
use crate::error::Result;
use crate::math::{Dimension, Vec2, Vector, clamp, max, min, sqrt};
use crate::memory::Buffer;

/// An edge that more triangles share counts as open, as each is compared with every other.
const MAX_SHARING: usize = 8;

/// Angles under this, in radians, are the rounding of double precision.
const RESOLUTION: f64 = 1e-12;

/// How far the normal turns outward across an edge: positive where the surface is convex, and negative where concave.
/// It is held as the tangent of half the angle.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Dihedral(f32);

impl Dihedral {
    /// That of an edge with no neighbour, and the greatest there is: 154°. Any normal further round would pull a shape
    /// through the triangle.
    pub const OPEN: Self = Self(4.36);

    /// Only an edge of a greater angle has contact normals of its own, besides those of the faces.
    pub const FLAT: Self = Self(0.0);

    /// The angle whose half has this tangent.
    pub const fn from_half_tangent(tangent: f32) -> Self {
        Self(tangent)
    }

    /// The tangent of half the angle.
    #[inline(always)]
    pub fn half_tangent(self) -> f32 {
        self.0
    }

    /// The neighbour's normal: x is out of the triangle across the edge, and y is along the triangle's own normal.
    #[inline(always)]
    pub fn far_normal(self) -> Vec2 {
        Vec2::new(2.0 * self.0, 1.0 - self.0 * self.0) * (1.0 / (1.0 + self.0 * self.0))
    }
}

/// One edge of one triangle. The high half is a hash of its ends, in either order. The low half is four times the
/// triangle's index, plus the edge's.
type HalfEdge = u64;

/// The angles at the edges of `count` triangles. Those that `triangle` does not give are nobody's neighbours.
///
/// Where more than two triangles meet, as at the inner wall of two boxes, each takes the one that rises most.
pub fn dihedrals<D: Dimension>(
    count: usize,
    triangle: impl Fn(usize) -> Option<Triangle<D>>,
) -> Result<Buffer<D::PerAxis<Dihedral>>> {
    let mut half_edges = Buffer::with_capacity(count.saturating_mul(D::AXES))?;
    for (index, triangle) in (0..count).filter_map(|index| Some((index, triangle(index)?))) {
        let half_edge = |k| u64::from(hash(triangle.edge_ends(k))) << 32 | (4 * index + k) as u64;
        half_edges.extend((0..D::AXES).map(half_edge))?;
    }
    half_edges.sort_unstable();

    let mut angles = Buffer::filled(count, D::per_axis(|_| Dihedral::OPEN))?;
    let edge = |&half_edge: &HalfEdge| {
        let (index, k) = (half_edge as u32 as usize / 4, half_edge as u32 as usize % 4);
        Some((index, triangle(index)?, k))
    };
    for group in half_edges.chunk_by(|a, b| a >> 32 == b >> 32).filter(|group| (2..=MAX_SHARING).contains(&group.len()))
    {
        for (index, own, k) in group.iter().filter_map(edge) {
            let [start, end] = own.edge_ends(k);
            for (_, other, j) in group.iter().filter_map(edge).filter(|&(other, ..)| other != index) {
                if [[start, end], [end, start]].contains(&other.edge_ends(j)) {
                    let far_corner = other.corners[(j + D::AXES - 1) % D::AXES];
                    angles[index][k] = min(dihedral(&own, k, far_corner), angles[index][k]);
                }
            }
        }
    }
    Ok(angles)
}

fn hash<V: Vector>(ends: [V; 2]) -> u32 {
    // Adding zero turns -0 into 0. The multiplier is that of Fibonacci hashing.
    let mix =
        |hash: u64, x: f32| (hash.rotate_left(29) ^ u64::from((x + 0.0).to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [start, end] = ends.map(|end| (mix((0..V::AXES).map(|k| end[k]).fold(0, mix), 0.0) >> 32) as u32);
    start.wrapping_add(end)
}

/// The angle at edge `k` with the neighbour that has `far_corner`.
fn dihedral<D: Dimension>(triangle: &Triangle<D>, k: usize, far_corner: D::Vector) -> Dihedral {
    let corner = |k: usize| triangle.corners[k % D::AXES].to_dvec3();
    let (normal, edge) = (triangle.area_vector().normalize(), (corner(k + 1) - corner(k)).normalize());
    let outward: DVec3 = if D::AXES == 2 { -edge } else { edge.cross(normal) };
    let offset = far_corner.to_dvec3() - corner(k);
    let (run, fall) = (offset.dot(outward), -offset.dot(normal));
    let length = sqrt(run * run + fall * fall);
    if fall.abs() <= RESOLUTION * length {
        // A neighbour that is folded right back is the other side of the same sheet.
        return if run > 0.0 { Dihedral::FLAT } else { Dihedral::OPEN };
    }
    let (tangent, limit) = (fall / max(length + run, f64::MIN_POSITIVE), f64::from(Dihedral::OPEN.0));
    // Whether it is folded back above or below may be a matter of rounding.
    Dihedral(if tangent < -limit { limit } else { clamp(tangent, -limit, limit) } as f32)
}
