//! A convex shape among the triangles of a mesh.

use core::ops::ControlFlow::{Break, Continue};

use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Mesh, ROUNDING, Shape, Triangle, UP};

/// Surfaces are flush when they differ by less than this share of the shape's inner radius, plus [`FLUSH_OF_REACH`].
/// For a crate that is a millimetre: more than an exporter's noise, and less than any step that is meant.
const FLUSH_OF_RADIUS: f32 = 2e-3;

/// The share of its outer radius, which gives a thin shape some tolerance too.
const FLUSH_OF_REACH: f32 = 1e-4;

/// A surface surely rises from a point when its slope is more than this. The normals of curved shapes are no finer.
pub const RISING: f32 = 0.02;

/// A normal is a triangle's own when their cosine is above this: about a fifth of a degree.
pub const SAME_NORMAL: f32 = 0.999_995;

/// A triangle this few roundings wide has a normal that may be a degree or more out.
const SLIVER: f32 = 32.0 * ROUNDING;

/// The height within which two surfaces are one, to a shape that slides over them.
pub fn flush<D: Dimension>(shape: &Shape<D>) -> f32 {
    let inner = shape.inner_ball();
    FLUSH_OF_RADIUS * inner.radius + FLUSH_OF_REACH * max(shape.bounding_radius() - inner.centre.length(), 0.0)
}

/// The shape, in a frame that has the mesh's axes and the shape's origin. Numbers are small there, and so precise.
pub struct Probe<'a, D: Dimension> {
    pub shape: &'a Shape<'a, D>,
    /// Its position is zero.
    pub pose: Pose<D>,
    /// The shape's y axis.
    pub axis: D::Vector,
    /// Decides which side of a triangle the shape is on.
    centre: D::Vector,
    pub mesh: &'a Mesh<D>,
    /// The frame's origin, in the mesh's own frame.
    pub origin: D::Vector,
    /// [`flush`], with the rounding of the mesh hereabouts.
    pub slack: f32,
}

impl<'a, D: Dimension> Probe<'a, D> {
    #[inline(always)]
    pub fn new(shape: &'a Shape<'a, D>, pose: &Pose<D>, mesh: &'a Mesh<D>, mesh_pose: &Pose<D>) -> Self {
        let Pose { position: origin, rotation } = pose.relative_to(mesh_pose);
        let slack =
            min(flush(shape), FLUSH_OF_RADIUS * mesh.bounding_radius()) + ROUNDING * origin.abs().max_component();
        let centre = rotation.rotate(shape.inner_ball().centre);
        Self {
            shape,
            centre,
            axis: rotation.axis(UP),
            pose: Pose { position: D::Vector::ZERO, rotation },
            mesh,
            origin,
            slack,
        }
    }

    #[inline(always)]
    pub fn triangle(&self, index: u32) -> Triangle<D> {
        self.mesh.triangle(index).relative_to(self.origin)
    }

    /// The shape's bounds in the mesh's own frame.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<D> {
        self.shape.aabb(&Pose { position: self.origin, ..self.pose })
    }

    /// The point of the shape that is furthest against a unit normal.
    #[inline(always)]
    pub fn lowest(&self, normal: D::Vector) -> D::Vector {
        let rotation = self.pose.rotation;
        match *self.shape {
            Shape::Ball { radius } => normal * -radius,
            Shape::Capsule { radius, half_height } => {
                self.axis * half_height.copysign(-self.axis.dot(normal)) - normal * radius
            }
            _ => rotation.rotate(self.shape.support(rotation.inverse_rotate(-normal))),
        }
    }

    /// Whether the shape is behind a triangle, which then has no hold on it.
    #[inline(always)]
    pub fn is_behind(&self, triangle: &Triangle<D>, normal: D::Vector) -> bool {
        (triangle.corners[0] - self.centre).dot(normal) > self.slack
    }

    /// Whether the triangle is too thin for its normal to mean anything.
    pub fn is_sliver(&self, index: u32) -> bool {
        let triangle = self.mesh.triangle(index);
        let Aabb { lower, upper } = triangle.aabb();
        let length = if D::AXES == 2 { 1.0 } else { f64::from((upper - lower).max_component()) };
        triangle.area_vector().length()
            < length * f64::from(SLIVER * lower.abs().component_max(upper.abs()).max_component())
    }

    /// Whether some other triangle passes through `point` and rises from it along `normal` by more than `slope`.
    ///
    /// Then `point` is not the top of the surface in that direction, and nothing can meet the mesh there with that
    /// normal: it is on a seam or in a crease. This needs no shared vertices, so it holds at T-junctions too.
    pub fn is_sheltered(&self, index: u32, point: D::Vector, normal: D::Vector, slope: f32) -> bool {
        // Pulled along the normal, a point slides over a triangle only if that takes it higher.
        let pull = self.slack / slope;
        // A curved shape gives its point roughly, so it is first settled on the edge or corner that the normal is of.
        let own = self.triangle(index).relative_to(point);
        let point = point + own.nearest(self.mesh.triangle(index).normal(), normal * (pull / slope));
        let rises = |triangle: Triangle<D>, front: D::Vector| {
            let foot = triangle.nearest(front, D::Vector::ZERO);
            foot.length() <= self.slack
                && (triangle.relative_to(foot).nearest(front, normal * pull)).length() > self.slack
        };
        let around = Aabb::point(self.origin + point).expanded(self.slack);
        let found = self.mesh.bvh().overlapping(&around, |other| {
            let triangle = self.triangle(other).relative_to(point);
            let is_above = other != index && triangle.height_along(normal) > slope * self.slack;
            if is_above && rises(triangle, self.mesh.triangle(other).normal()) { Break(()) } else { Continue(()) }
        });
        found.is_break()
    }
}
