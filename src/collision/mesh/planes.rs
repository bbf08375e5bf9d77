//! The planes along which a mesh pushes a shape.

use core::ops::Deref;

use arrayvec::ArrayVec;

use super::candidates::Candidate;
use super::face::{LocalFace, Vectors};
use crate::math::{Dimension, Vector, max, min};
use crate::shape::ROUNDING;

/// The most planes of one convex shape. Beyond it, the least deep are left out.
const MAX_PLANES: usize = 16;

/// Two normals are the same when their cosine is above this: about a fifth of a degree.
pub const SAME_NORMAL: f32 = 0.999_995;

/// What a plane says of the triangles behind it.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent<D: Dimension> {
    /// The plane's point is the shape's deepest along the normal. Keeping it out keeps the shape off them all.
    Supporting,
    /// The same, once the shape has moved by this much.
    Ahead(D::Vector),
    /// Nothing: other parts of the shape may be deeper.
    OnePoint,
}

/// What a plane needs to know of a triangle to tell whether it hides it.
#[derive(Clone, Copy)]
pub struct Occludee<D: Dimension> {
    corners: Vectors<D>,
    normal_error: f32,
}

impl<D: Dimension> From<&LocalFace<D>> for Occludee<D> {
    #[inline(always)]
    fn from(face: &LocalFace<D>) -> Self {
        Self { corners: face.corners, normal_error: face.normal_error }
    }
}

/// A contact normal, and the point that gave it.
#[derive(Clone, Copy)]
pub struct ContactPlane<D: Dimension> {
    /// Out of the mesh.
    pub normal: D::Vector,
    /// The angle by which rounding may have turned it.
    pub normal_error: f32,
    /// The height of the surface along the normal.
    pub offset: f32,
    /// On the shape.
    pub point: D::Vector,
    pub depth: f32,
    /// The triangle that is touched, and its index.
    pub triangle: Occludee<D>,
    pub index: u32,
    pub extent: Extent<D>,
}

impl<D: Dimension> ContactPlane<D> {
    /// The contact of a triangle with the shape's deepest point along `normal`.
    #[inline(always)]
    pub fn new(candidate: &Candidate<D>, normal: D::Vector, point: D::Vector, depth: f32) -> Self {
        Self::of_triangle(candidate.index, &candidate.face, normal, point, depth)
    }

    /// The same, given the triangle's index and its face.
    #[inline(always)]
    pub fn of_triangle(index: u32, face: &LocalFace<D>, normal: D::Vector, point: D::Vector, depth: f32) -> Self {
        let (offset, extent) = (face.height_along(normal), Extent::Supporting);
        let normal_error = if normal == face.normal { face.normal_error } else { 0.0 };
        Self { normal, normal_error, offset, point, depth, triangle: face.into(), index, extent }
    }

    /// The contact of a triangle's face with the shape's lowest point.
    #[inline(always)]
    pub fn of_face(candidate: &Candidate<D>) -> Self {
        Self::new(candidate, candidate.face.normal, candidate.lowest, candidate.depth)
    }

    /// How far the shape moves before it meets the plane's triangle.
    #[inline(always)]
    pub fn shift(&self) -> D::Vector {
        if let Extent::Ahead(shift) = self.extent { shift } else { D::Vector::ZERO }
    }

    /// Whether all of a triangle is behind the plane, or within `slack` of it.
    #[inline(always)]
    pub fn is_above(&self, triangle: impl Into<Occludee<D>>, slack: f32) -> bool {
        let Occludee { corners, normal_error } = triangle.into();
        // Of two narrow triangles in one plane, the one that has the surer normal must hide the other.
        let tilt = 4.0 * ROUNDING + 2.0 * min(self.normal_error, normal_error);
        let tolerance = corners.relative_to(self.point).max_abs() * tilt + slack;
        (corners.dot(self.normal) - self.offset).cmple(tolerance).all()
    }

    /// Whether the plane makes a contact with a triangle needless.
    #[inline(always)]
    pub fn hides(&self, triangle: impl Into<Occludee<D>>, slack: f32) -> bool {
        !matches!(self.extent, Extent::OnePoint) && self.is_above(triangle, slack)
    }
}

/// The planes of one query, in the order in which they were found.
pub struct ContactPlanes<D: Dimension> {
    planes: ArrayVec<ContactPlane<D>, MAX_PLANES>,
    slack: f32,
    /// Set when a plane gives way to another, which may not hide all that it did.
    pub(super) has_replaced: bool,
}

impl<D: Dimension> ContactPlanes<D> {
    /// None yet, for a shape that has this slack.
    #[inline(always)]
    pub fn new(slack: f32) -> Self {
        Self { planes: ArrayVec::new(), slack, has_replaced: false }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.planes.clear();
    }

    /// Whether any of the planes hides a triangle.
    #[inline(always)]
    pub(super) fn hide(&self, triangle: impl Into<Occludee<D>>) -> bool {
        let triangle = triangle.into();
        self.planes.iter().any(|plane| plane.hides(triangle, self.slack))
    }

    /// Where a point of the shape would be if the planes kept it out.
    #[inline(always)]
    pub(super) fn lifted(&self, point: D::Vector) -> D::Vector {
        let supporting = self.planes.iter().filter(|plane| plane.extent == Extent::Supporting);
        supporting.fold(point, |point, plane| point + plane.normal * max(plane.offset - point.dot(plane.normal), 0.0))
    }

    /// Whether a plane of this depth would be kept.
    #[inline(always)]
    pub(super) fn has_room_for(&self, depth: f32) -> bool {
        !self.planes.is_full() || self.planes.iter().any(|plane| plane.depth < depth)
    }

    /// Adds a plane, in place of those whose triangles it hides.
    pub(super) fn insert(&mut self, plane: ContactPlane<D>) {
        if plane.extent == Extent::Supporting {
            let count = self.planes.len();
            self.planes.retain(|old| !plane.is_above(old.triangle, self.slack));
            self.has_replaced |= self.planes.len() < count;
        }
        if self.planes.is_full() {
            let depth = |place: usize| self.planes[place].depth;
            let shallowest = (1..MAX_PLANES).fold(0, |a, b| if depth(b) < depth(a) { b } else { a });
            if depth(shallowest) >= plane.depth {
                return;
            }
            self.planes.remove(shallowest);
        }
        self.planes.push(plane);
    }

    /// Adds a plane at the end, if there is room.
    pub(super) fn append(&mut self, plane: ContactPlane<D>) {
        let _ = self.planes.try_push(plane);
    }
}

impl<D: Dimension> Deref for ContactPlanes<D> {
    type Target = [ContactPlane<D>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.planes
    }
}
