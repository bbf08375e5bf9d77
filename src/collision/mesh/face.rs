//! A triangle near the shape, laid out so that one instruction tests all its corners or all its edges.

use glam::{Vec4, Vec4Swizzles};

use crate::math::{Dimension, Quad, Vector, sqrt};
use crate::shape::{Dihedral, MeshFace, Triangle};

/// A vector in each lane. Lane `k` is for corner or edge `k`, and the spare lanes repeat the last.
#[derive(Clone, Copy)]
pub struct Vectors<D: Dimension>(D::PerAxis<Vec4>);

/// The lanes of `item(k)`.
#[inline(always)]
fn lanes<D: Dimension>(item: impl Fn(usize) -> f32) -> Vec4 {
    Vec4::new(item(0), item(1), item(D::AXES - 1), item(D::AXES - 1))
}

/// For each edge, the value at its far end, from the values at the corners. In 2D an edge is one corner.
#[inline(always)]
pub fn at_edge_ends<D: Dimension>(values: Vec4) -> Vec4 {
    if D::AXES == 2 { values } else { values.yzxx() }
}

impl<D: Dimension> Vectors<D> {
    #[inline(always)]
    pub fn get(&self, k: usize) -> D::Vector {
        D::Vector::from_fn(|axis| self.0[axis].as_ref()[k])
    }

    #[inline(always)]
    pub fn dot(&self, vector: D::Vector) -> Vec4 {
        (1..D::AXES).fold(self.0[0] * vector[0], |sum, axis| sum + self.0[axis] * vector[axis])
    }

    #[inline(always)]
    fn dot_lanes(&self, other: &Self) -> Vec4 {
        (1..D::AXES).fold(self.0[0] * other.0[0], |sum, axis| sum + self.0[axis] * other.0[axis])
    }

    /// The greatest magnitude of each one's components.
    #[inline(always)]
    pub fn max_abs(&self) -> Vec4 {
        (1..D::AXES).fold(self.0[0].abs(), |most, axis| most.simd_max(self.0[axis].abs()))
    }

    #[inline(always)]
    pub fn relative_to(&self, origin: D::Vector) -> Self {
        Self(D::per_axis(|axis| self.0[axis] - origin[axis]))
    }
}

/// The side of a triangle that faces the shape, in the shape's local frame.
#[derive(Clone, Copy)]
pub struct LocalFace<D: Dimension> {
    pub corners: Vectors<D>,
    /// The unit normals of the edges, within the plane. They are NaN where rounding has left an edge no length.
    pub outward: Vectors<D>,
    /// The [`Dihedral::half_tangent`] of each edge.
    half_tangents: Vec4,
    pub normal: D::Vector,
    /// As in [`MeshFace`].
    pub normal_error: f32,
}

impl<D: Dimension> LocalFace<D> {
    #[inline(always)]
    pub fn new(&MeshFace { ref triangle, normal, edges, normal_error }: &MeshFace<D>) -> Self {
        let corners = Vectors::<D>(D::per_axis(|axis| lanes::<D>(|k| triangle.corners[k][axis])));
        let outward = if D::AXES == 2 {
            D::per_axis(|axis| lanes::<D>(|k| triangle.outward(k, normal)[axis]))
        } else {
            let edge = |axis: usize| at_edge_ends::<D>(corners.0[axis % 3]) - corners.0[axis % 3];
            let cross = |axis: usize| edge(axis + 1) * normal[(axis + 2) % 3] - edge(axis + 2) * normal[(axis + 1) % 3];
            let across = Vectors::<D>(D::per_axis(cross));
            let scale = 1.0 / across.dot_lanes(&across).map(sqrt);
            D::per_axis(|axis| across.0[axis] * scale)
        };
        let half_tangents = lanes::<D>(|k| edges[k].half_tangent());
        Self { corners, outward: Vectors(outward), half_tangents, normal, normal_error }
    }

    #[inline(always)]
    pub fn triangle(&self) -> Triangle<D> {
        Triangle::from_fn(|k| self.corners.get(k))
    }

    #[inline(always)]
    pub fn is_sliver(&self) -> bool {
        self.normal_error > MeshFace::<D>::SLIVER_ERROR
    }

    #[inline(always)]
    pub fn dihedral(&self, k: usize) -> Dihedral {
        Dihedral::from_half_tangent(self.half_tangents.as_ref()[k])
    }

    /// A bit for each edge that is more convex than `angle`.
    #[inline(always)]
    pub fn edges_over(&self, angle: Dihedral) -> u32 {
        self.half_tangents.cmpgt(Vec4::splat(angle.half_tangent())).bitmask() & ((1 << D::AXES) - 1)
    }

    /// For each edge, `over` if it is more convex than `angle`, and otherwise `under`.
    #[inline(always)]
    pub fn select_by_angle(&self, angle: Dihedral, over: f32, under: f32) -> Vec4 {
        Vec4::select(self.half_tangents.cmpgt(Vec4::splat(angle.half_tangent())), Vec4::splat(over), Vec4::splat(under))
    }

    /// How far the face reaches past each edge at this depth. Under a concave edge, it reaches to the bisecting plane,
    /// but no further than it is deep.
    #[inline(always)]
    pub fn reach_at(&self, depth: f32) -> Vec4 {
        (-self.half_tangents).simd_max(Vec4::ZERO).simd_min(Vec4::ONE) * depth
    }

    /// How far a point is in front of the plane.
    #[inline(always)]
    pub fn height_of(&self, point: D::Vector) -> f32 {
        (point - self.corners.get(0)).dot(self.normal)
    }

    /// The greatest dot product of a corner with `direction`.
    #[inline(always)]
    pub fn height_along(&self, direction: D::Vector) -> f32 {
        self.corners.dot(direction).reduce_max().x
    }

    /// The greatest magnitude of a corner's coordinates.
    #[inline(always)]
    pub fn extent(&self) -> f32 {
        self.corners.max_abs().reduce_max().x
    }

    /// How far a point is inside each edge, seen along the normal.
    #[inline(always)]
    fn insets(&self, point: D::Vector) -> Vec4 {
        self.corners.relative_to(point).dot_lanes(&self.outward)
    }

    /// A bit for each edge that a point is beyond.
    #[inline(always)]
    pub fn edges_before(&self, point: D::Vector) -> u32 {
        self.insets(point).cmplt(Vec4::ZERO).bitmask() & ((1 << D::AXES) - 1)
    }

    /// Whether a point is over the triangle, or within `outset` of that. A negative outset moves the edges in.
    #[inline(always)]
    pub fn covers(&self, point: D::Vector, outset: f32) -> bool {
        self.covers_by_edge(point, Vec4::splat(outset))
    }

    /// [`Self::covers`] with an outset for each edge.
    #[inline(always)]
    pub fn covers_by_edge(&self, point: D::Vector, outsets: Vec4) -> bool {
        let insets = self.insets(point);
        // Moving the edges out moves a sharp corner much further.
        insets.cmpge(-outsets).all()
            && (insets.cmpge(Vec4::ZERO).all() || self.distance_aside(point) <= outsets.reduce_max().x)
    }

    #[cold]
    fn distance_aside(&self, point: D::Vector) -> f32 {
        let foot = point - self.normal * self.height_of(point);
        (self.triangle().closest_point(self.normal, foot) - foot).length()
    }
}
