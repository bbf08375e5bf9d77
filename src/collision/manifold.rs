//! The answer to a contact query.

use crate::math::{Dimension, Pose, Rotation, max};

/// The `child` of a shape that is not a compound, and the `triangle` of one that is not a mesh. C sees it as -1.
pub const NO_PART: u32 = u32::MAX;

/// The id of a point that is on no flat feature, and so is alone in its manifold.
pub const NO_FEATURE: u32 = u32::MAX;

/// A point on each of two surfaces. `second - first` is `depth` times the manifold's normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point<D: Dimension> {
    /// On the first shape.
    pub first: D::Vector,
    /// On the second shape.
    pub second: D::Vector,
    /// Positive in overlap, negative across a gap.
    pub depth: f32,
    /// Names the features that meet here. It is unique in its manifold, and stays the same while they touch.
    pub id: u32,
}

/// The contact of two convex parts: one normal, and enough points to rest on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manifold<D: Dimension> {
    /// Of unit length, from the second shape to the first.
    pub normal: D::Vector,
    /// How many of `points` are in use: at most 2 in 2D.
    pub count: usize,
    /// Those past `count` are zero.
    pub points: [Point<D>; 4],
    /// For each shape, the child of a compound that touches, or [`NO_PART`].
    pub child: [u32; 2],
    /// For each shape, the triangle or segment of a mesh that touches, or [`NO_PART`].
    pub triangle: [u32; 2],
}

impl<D: Dimension> Manifold<D> {
    /// A manifold that has no points yet.
    #[inline(always)]
    pub fn new(normal: D::Vector) -> Self {
        Self { normal, count: 0, points: [Point::default(); 4], child: [NO_PART; 2], triangle: [NO_PART; 2] }
    }

    /// A manifold of one point.
    #[inline(always)]
    pub fn single(normal: D::Vector, point: Point<D>) -> Self {
        let mut manifold = Self::new(normal);
        manifold.push(point);
        manifold
    }

    /// Gives an empty manifold the normal and points of another, if there is one.
    #[inline(always)]
    pub(super) fn fill(&mut self, other: Option<Self>) {
        if let Some(other) = other {
            (self.normal, self.count) = (other.normal, other.count);
            if other.count == 1 {
                self.points[0] = other.points[0];
            } else {
                self.points = other.points;
            }
        }
    }

    /// Adds a point. There must be room.
    #[inline(always)]
    pub fn push(&mut self, point: Point<D>) {
        self.points[self.count] = point;
        self.count += 1;
    }

    /// The points that are in use.
    #[inline(always)]
    pub fn points(&self) -> &[Point<D>] {
        &self.points[..self.count]
    }

    /// The depth of the deepest point.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.points().iter().fold(f32::MIN, |deepest, point| max(point.depth, deepest))
    }

    /// Makes this the contact of the same shapes in the other order.
    #[inline(always)]
    pub fn flip(&mut self) {
        self.normal = -self.normal;
        self.child.reverse();
        self.triangle.reverse();
        for point in &mut self.points[..self.count] {
            (point.first, point.second) = (point.second, point.first);
        }
    }

    /// Takes the manifold from the inner frame of `pose` to the outer.
    #[inline(always)]
    pub fn place(&mut self, pose: &Pose<D>) {
        self.normal = pose.rotation.rotate(self.normal);
        for point in &mut self.points[..self.count] {
            point.first = pose.transform_point(point.first);
            point.second = point.first + self.normal * point.depth;
        }
    }
}
