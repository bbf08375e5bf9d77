//! A convex shape in the frame in which it meets a mesh.

use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Convex, Mesh, MeshFace, ROUNDING, Shape, UP};

/// Surfaces are flush when they differ by less than this share of the shape's inner radius, plus [`FLUSH_OF_REACH`].
/// For a crate that is a millimetre: more than an exporter's noise, and less than any step that is meant.
const FLUSH_OF_RADIUS: f32 = 2e-3;

/// The share of its bounding radius, which gives a thin shape some tolerance too.
const FLUSH_OF_REACH: f32 = 1e-4;

/// Support directions are tilted by this, some hundred roundings. A face that lies flat on a floor then has the same
/// lowest corner for every triangle, however their normals are rounded.
const TIE_BREAK: [f32; 3] = [0.83e-5, 0.47e-5, 0.29e-5];

/// The share of its size by which that tilt, and rounding, may raise a shape's lowest point.
pub const SUPPORT_ERROR: f32 = 5e-5;

/// The height within which two surfaces are one, to a shape that slides over them.
pub fn flush_tolerance<D: Dimension>(shape: &Shape<D>) -> f32 {
    let inner = shape.inner_ball();
    FLUSH_OF_RADIUS * inner.radius + FLUSH_OF_REACH * max(shape.bounding_radius() - inner.centre.length(), 0.0)
}

/// The shape, in a frame that has the mesh's axes and the shape's origin. Numbers are small there, and so precise.
pub struct LocalConvex<'a, D: Dimension> {
    shape: &'a Shape<'a, D>,
    pub convex: Convex<'a, D>,
    /// Its position is zero.
    pub pose: Pose<D>,
    /// The pose's rotation as a matrix.
    pub axes: D::PerAxis<D::Vector>,
    /// The convex radius.
    pub radius: f32,
    /// Decides which side of a triangle the shape is on.
    pub centre: D::Vector,
    pub mesh: &'a Mesh<D>,
    /// The frame's origin, in the mesh's own frame.
    pub origin: D::Vector,
    /// [`flush_tolerance`], with the rounding of the mesh hereabouts.
    pub slack: f32,
}

impl<'a, D: Dimension> LocalConvex<'a, D> {
    /// `pose` is the shape's in the mesh's own frame. `None` unless the shape is convex.
    #[inline(always)]
    pub fn new(shape: &'a Shape<'a, D>, pose: &Pose<D>, mesh: &'a Mesh<D>) -> Option<Self> {
        let (convex, &Pose { position: origin, rotation }) = (Convex::of(shape)?, pose);
        let flush = min(flush_tolerance(shape), FLUSH_OF_RADIUS * mesh.bounding_radius());
        Some(Self {
            shape,
            convex,
            pose: Pose { position: D::Vector::ZERO, rotation },
            axes: D::per_axis(|k| rotation.axis(k)),
            radius: convex.convex_radius(),
            centre: rotation.rotate(shape.inner_ball().centre),
            mesh,
            origin,
            slack: flush + ROUNDING * origin.abs().max_component(),
        })
    }

    /// The side of a triangle that the shape is on, in this frame. `None` if that side does not collide.
    #[inline(always)]
    pub fn facing(&self, index: u32) -> Option<MeshFace<D>> {
        let localise = |face: MeshFace<D>| MeshFace { triangle: face.triangle.relative_to(self.origin), ..face };
        let front = localise(*self.mesh.face(index));
        let height = front.height_of(self.centre);
        if height >= 0.0 {
            return Some(front);
        }
        self.mesh.back_face(index).map(localise).or((height >= -self.slack).then_some(front))
    }

    /// The shape's AABB in the mesh's own frame.
    #[inline(always)]
    pub fn aabb(&self) -> Aabb<D> {
        self.shape.aabb(&Pose { position: self.origin, ..self.pose })
    }

    /// The point of the core that is furthest against a unit normal.
    #[inline(never)]
    pub fn lowest_of_core(&self, normal: D::Vector) -> D::Vector {
        self.lowest_of_core_inlined(normal)
    }

    #[inline(always)]
    fn lowest_of_core_inlined(&self, normal: D::Vector) -> D::Vector {
        let direction = D::Vector::from_fn(|k| TIE_BREAK[k]) - normal;
        match self.convex {
            Convex::Ball { .. } => D::Vector::ZERO,
            Convex::Capsule { half_height, .. } => self.axes[UP] * half_height.copysign(self.axes[UP].dot(direction)),
            _ => {
                let point = self.convex.core_support(D::Vector::from_fn(|k| self.axes[k].dot(direction)));
                (1..D::AXES).fold(self.axes[0] * point[0], |sum, k| sum + self.axes[k] * point[k])
            }
        }
    }

    /// The point of the shape that is furthest against a unit normal.
    #[inline(always)]
    pub fn lowest(&self, normal: D::Vector) -> D::Vector {
        self.lowest_of_core(normal) - normal * self.radius
    }

    /// [`Self::lowest`], for a loop that does little else.
    #[inline(always)]
    pub fn lowest_inlined(&self, normal: D::Vector) -> D::Vector {
        self.lowest_of_core_inlined(normal) - normal * self.radius
    }
}
