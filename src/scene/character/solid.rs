//! A convex shape of either dimension: the character's own, or a piece of a body.

use crate::cast::{self, Ray};
use crate::collision::{Convex, NarrowPhase, distance_pieces};
use crate::math::{D2, D3, Dimension, Pose, Rotation, Triple, TripleAabb, Vec3, Vector};
use crate::shape::{Shape, UP};

/// A convex shape and its pose, as the narrow phase takes them.
#[derive(Clone, Copy)]
pub enum Posed<'a> {
    In2D(Shape<'a, D2>, Pose<D2>),
    In3D(Shape<'a, D3>, Pose<D3>),
}

/// A dimension, as the code that is compiled once for both sees it.
pub trait Embedded: Dimension {
    /// The variant of this dimension.
    fn posed(shape: Shape<'_, Self>, pose: Pose<Self>) -> Posed<'_>;
}

impl Embedded for D2 {
    #[inline(always)]
    fn posed(shape: Shape<'_, Self>, pose: Pose<Self>) -> Posed<'_> {
        Posed::In2D(shape, pose)
    }
}

impl Embedded for D3 {
    #[inline(always)]
    fn posed(shape: Shape<'_, Self>, pose: Pose<Self>) -> Posed<'_> {
        Posed::In3D(shape, pose)
    }
}

/// Where a shape is nearest to the character.
pub struct Nearest {
    /// Out of the shape.
    pub normal: Triple,
    pub distance: f32,
    /// On the shape.
    pub point: Triple,
}

/// A rigid transform, as a matrix and its inverse. In 2D it drops z.
#[derive(Clone, Copy)]
pub struct Transform {
    pub origin: Triple,
    pub axes: [Triple; 3],
    pub inverse: [Triple; 3],
}

impl Transform {
    #[inline(never)]
    pub fn new<D: Dimension>(pose: &Pose<D>) -> Self {
        let axis = |k: usize| if k < D::AXES { Triple::new(pose.rotation.axis(k)) } else { Triple::ZERO };
        let axes = [axis(0), axis(1), axis(2)];
        Self { origin: Triple::new(pose.position), axes, inverse: Triple::transposed(&axes) }
    }
}

#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub transform: Transform,
    /// The half extents of the core of a ball, box or capsule. Each is a box, though it may be a point or a segment.
    pub half: Option<Triple>,
    /// How far the surface stands off the core.
    pub radius: f32,
    pub posed: Posed<'a>,
}

impl<'a> Solid<'a> {
    /// The shape must be convex. It comes with its AABB.
    #[inline(never)]
    pub fn new<D: Embedded>(shape: &Shape<'a, D>, pose: &Pose<D>) -> (Self, TripleAabb) {
        let (half, radius) = match *shape {
            Shape::Ball { radius } => (Some(Triple::ZERO), radius),
            Shape::Box { half } => (Some(Triple::new(half)), 0.0),
            Shape::Capsule { radius, half_height } => (Some(Triple::new(Vec3::Y * half_height)), radius),
            _ => (None, 0.0),
        };
        let transform @ Transform { origin, axes: [x, y, z], .. } = Transform::new(pose);
        let aabb = match half {
            Some(half) => {
                TripleAabb::from_centre(origin, half.transformed(&[x.abs(), y.abs(), z.abs()])).expanded(radius)
            }
            None => TripleAabb::new(shape.aabb(pose)),
        };
        (Self { transform, half, radius, posed: D::posed(*shape, *pose) }, aabb)
    }

    /// A point of the core that is furthest along a direction.
    #[inline(never)]
    pub fn support(&self, direction: Triple) -> Triple {
        let local = direction.transformed(&self.transform.inverse);
        let point = match (self.half, &self.posed) {
            (Some(half), _) => half.copysign(local),
            (None, Posed::In2D(shape, _)) => Triple::new(shape.support(local.vector())),
            (None, Posed::In3D(shape, _)) => Triple::new(shape.support(local.vector())),
        };
        self.transform.origin + point.transformed(&self.transform.axes)
    }

    /// The greatest dot product of a point of the shape with a unit normal.
    #[inline(always)]
    pub fn height_along(&self, normal: Triple) -> f32 {
        let is_open = self.is_plane() && normal != self.transform.axes[UP];
        if is_open { f32::INFINITY } else { self.support(normal).dot(normal) + self.radius }
    }

    #[inline(always)]
    pub fn is_plane(&self) -> bool {
        matches!(self.posed, Posed::In2D(Shape::Plane, _) | Posed::In3D(Shape::Plane, _))
    }

    /// The normal of the face that looks most nearly along `normal`, or for a round shape `normal` itself.
    pub fn face_normal(&self, normal: Triple) -> Triple {
        let Transform { axes, inverse, .. } = &self.transform;
        let local = normal.transformed(inverse);
        let better = |best: Triple, face: Triple| if (face - best).dot(local) > 0.0 { face } else { best };
        match self.posed {
            Posed::In2D(Shape::Box { .. }, _) | Posed::In3D(Shape::Box { .. }, _) => {
                let axis = axes[local.abs().max_axis()];
                if axis.dot(normal) < 0.0 { -axis } else { axis }
            }
            Posed::In2D(Shape::Hull(hull), _) => {
                hull.faces().iter().map(|face| Triple::new(face.normal)).fold(-local, better).transformed(axes)
            }
            Posed::In3D(Shape::Hull(hull), _) => {
                hull.faces().iter().map(|face| Triple::new(face.normal)).fold(-local, better).transformed(axes)
            }
            _ if self.is_plane() => axes[UP],
            _ => normal,
        }
    }

    /// When a ray enters the shape, and the normal there. That is zero if it starts inside.
    pub fn cast_ray(&self, origin: Triple, direction: Triple, limit: f32) -> Option<(f32, Triple)> {
        match &self.posed {
            Posed::In2D(shape, pose) => cast_ray(shape, pose, origin, direction, limit),
            Posed::In3D(shape, pose) => cast_ray(shape, pose, origin, direction, limit),
        }
    }

    /// Where another solid, or else a triangle, is nearest to this one when it has moved by `offset`.
    #[inline(never)]
    pub fn nearest(&self, offset: Triple, other: Option<&Solid>, corners: &[Triple; 3]) -> Option<Nearest> {
        match (&self.posed, other.map(|other| &other.posed)) {
            (Posed::In2D(shape, pose), other) => {
                let other = if let Some(Posed::In2D(shape, pose)) = other { Some((shape, pose)) } else { None };
                nearest(shape, pose, offset, other, corners)
            }
            (Posed::In3D(shape, pose), other) => {
                let other = if let Some(Posed::In3D(shape, pose)) = other { Some((shape, pose)) } else { None };
                nearest(shape, pose, offset, other, corners)
            }
        }
    }
}

#[inline(always)]
fn cast_ray<D: Dimension>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    origin: Triple,
    direction: Triple,
    limit: f32,
) -> Option<(f32, Triple)> {
    let hit = cast::ray(shape, pose, &Ray { origin: origin.vector(), direction: direction.vector(), limit })?;
    Some((hit.t, Triple::new(hit.normal)))
}

#[inline(always)]
fn nearest<D: NarrowPhase>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    offset: Triple,
    other: Option<(&Shape<D>, &Pose<D>)>,
    corners: &[Triple; 3],
) -> Option<Nearest> {
    let corners = D::per_axis(|k| corners[k].vector());
    let (other, other_pose) = match other {
        Some((shape, pose)) => (Convex::of(shape)?, pose),
        None => (Convex::Triangle(&corners), &Pose::IDENTITY),
    };
    let pose = Pose { position: pose.position + offset.vector(), ..*pose };
    let found = distance_pieces(&Convex::of(shape)?, &pose, &other, other_pose, f32::INFINITY)?;
    (found.normal.is_valid() && found.second.is_valid()).then(|| Nearest {
        normal: Triple::new(found.normal),
        distance: found.distance,
        point: Triple::new(found.second),
    })
}
