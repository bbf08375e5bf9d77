//! One piece of a mesh: a triangle, or in 2D a segment.

use glam::DVec3;

use crate::math::{Aabb, Dimension, Segment, Vector, max};

/// As many corners as there are axes. They run anticlockwise seen from the front; in 2D, the front is on the right.
#[derive(Clone, Copy, Debug)]
pub struct Triangle<D: Dimension> {
    /// Indexed from 0 to `D::AXES - 1`.
    pub corners: D::PerAxis<D::Vector>,
}

impl<D: Dimension> Triangle<D> {
    /// The triangle whose corners are `corner(k)`.
    #[inline(always)]
    pub fn from_fn(corner: impl FnMut(usize) -> D::Vector) -> Self {
        Self { corners: D::per_axis(corner) }
    }

    /// The same triangle, as seen from `origin`.
    #[inline(always)]
    pub fn relative_to(&self, origin: D::Vector) -> Self {
        Self::from_fn(|k| self.corners[k] - origin)
    }

    /// The same triangle with its back for a front.
    #[inline(always)]
    pub fn reversed(mut self) -> Self {
        (self.corners[0], self.corners[1]) = (self.corners[1], self.corners[0]);
        self
    }

    /// The tight AABB.
    #[inline(always)]
    pub fn aabb(&self) -> Aabb<D> {
        (1..D::AXES).fold(Aabb::point(self.corners[0]), |aabb, k| aabb.union(&Aabb::point(self.corners[k])))
    }

    /// The greatest dot product of a corner with `direction`.
    #[inline(always)]
    pub fn height_along(&self, direction: D::Vector) -> f32 {
        (1..D::AXES).fold(self.corners[0].dot(direction), |top, k| max(top, self.corners[k].dot(direction)))
    }

    /// The way from corner `k` to the next.
    #[inline(always)]
    pub fn edge(&self, k: usize) -> D::Vector {
        self.corners[(k + 1) % D::AXES] - self.corners[k]
    }

    /// The ends of edge `k`. In 2D, where the border of a segment is its two corners, both are corner `k`.
    #[inline(always)]
    pub fn edge_ends(&self, k: usize) -> [D::Vector; 2] {
        [self.corners[k], self.corners[(k + D::AXES - 2) % D::AXES]]
    }

    /// The front normal, as long as twice the area; in 2D, as the segment. Doubles keep a sliver's from cancelling.
    #[inline(always)]
    pub fn area_vector(&self) -> DVec3 {
        let corner = |k: usize| self.corners[k].to_dvec3();
        let across = if D::AXES == 2 { DVec3::Z } else { corner(2) - corner(0) };
        (corner(1) - corner(0)).cross(across)
    }

    /// The unit normal of the front. There must be some area.
    #[inline(always)]
    pub fn normal(&self) -> D::Vector {
        let area = self.area_vector();
        D::Vector::from_dvec3(area * (1.0 / area.length()))
    }

    /// The outward normal of edge `k` within the triangle's plane, given the triangle's unit `normal`. It is as long as
    /// that edge, or in 2D of unit length.
    #[inline(always)]
    pub fn outward(&self, k: usize, normal: D::Vector) -> D::Vector {
        if D::AXES == 2 {
            let before_start = D::Vector::from_fn(|i| if i == 0 { normal[1] } else { -normal[0] });
            return if k == 0 { before_start } else { -before_start };
        }
        let edge = self.edge(k);
        D::Vector::from_fn(|i| edge[(i + 1) % 3] * normal[(i + 2) % 3] - edge[(i + 2) % 3] * normal[(i + 1) % 3])
    }

    /// The point of the triangle that is closest to `point`, given the triangle's normal.
    pub fn closest_point(&self, normal: D::Vector, point: D::Vector) -> D::Vector {
        let mut best = (f32::INFINITY, point - normal * (point - self.corners[0]).dot(normal));
        for k in (0..D::AXES).filter(|&k| (point - self.corners[k]).dot(self.outward(k, normal)) > 0.0) {
            let [start, end] = self.edge_ends(k);
            let edge = Segment::between(start, end);
            let on_edge = edge.at(edge.closest_to_point(point));
            let squared = (point - on_edge).length_squared();
            if squared < best.0 {
                best = (squared, on_edge);
            }
        }
        best.1
    }
}
