//! Contacts and distances between two shapes.

mod manifold;

use libc::{c_int, c_uint};

pub use self::manifold::*;
use super::boundary::{Boundary, Placed};
use super::entry::answer;
use super::pointer::{Out, OutList, size};
use super::{KlShape2D, KlShape3D};
use crate::contact::{Convex, Manifold, Point, Separation, Wanted, ball_ball, collide, distance, touch};
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, Pose, Vector};
use crate::shape::Shape;

/// How far apart two shapes are, and where. p1 - p2 is distance times normal.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlSeparation3D {
    /// In overlap it is negative: minus the length of the shortest move that parts the shapes.
    pub distance: f32,
    /// Of unit length, from the second shape to the first.
    pub normal: [f32; 3],
    /// The nearest point of the first shape, or in overlap its deepest, in the world.
    pub p1: [f32; 3],
    /// That of the second shape.
    pub p2: [f32; 3],
    /// For each shape, the child of a compound that is nearest, or -1.
    pub child: [c_int; 2],
    /// For each shape, the triangle of a mesh that is nearest, or -1.
    pub triangle: [c_int; 2],
    /// Written as zero.
    pub reserved: [c_uint; 2],
}

/// The 2D twin of KlSeparation3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlSeparation2D {
    pub distance: f32,
    pub normal: [f32; 2],
    pub p1: [f32; 2],
    pub p2: [f32; 2],
    pub child: [c_int; 2],
    pub triangle: [c_int; 2],
    pub reserved: [c_uint; 2],
}

/// Finds where two shapes touch. Each is on a body with a position p and a quaternion q. Returns how many manifolds
/// there are, and writes at most capacity of them: 0 when the shapes are further apart than margin, else 1 for convex
/// shapes, one for each child of a compound, and one for each direction in which a mesh pushes. manifolds may be null
/// when capacity is 0.
///
/// Shapes that are apart but within margin touch at their nearest points, with negative depth. Exact touching is a
/// contact of depth 0. Two planes or two meshes are KL_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCollide3D(
    s1: *const KlShape3D,
    p1: *const f32,
    q1: *const f32,
    s2: *const KlShape3D,
    p2: *const f32,
    q2: *const f32,
    margin: f32,
    manifolds: *mut KlManifold3D,
    capacity: c_int,
) -> c_int {
    answer(|| unsafe {
        let (first, second) = (Placed::<D3>::read(s1, p1, q1)?, Placed::read(s2, p2, q2)?);
        list_contacts(&first, &second, size(margin)?, OutList::new(manifolds, capacity)?)
    })
}

/// The 2D twin of klCollide3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCollide2D(
    s1: *const KlShape2D,
    p1: *const f32,
    angle1: f32,
    s2: *const KlShape2D,
    p2: *const f32,
    angle2: f32,
    margin: f32,
    manifolds: *mut KlManifold2D,
    capacity: c_int,
) -> c_int {
    answer(|| unsafe {
        let (first, second) = (Placed::<D2>::read(s1, p1, angle1)?, Placed::read(s2, p2, angle2)?);
        list_contacts(&first, &second, size(margin)?, OutList::new(manifolds, capacity)?)
    })
}

/// Finds the distance between two shapes and their nearest points, however far apart or deep in overlap they are.
/// Returns 1 when they are apart, and 0 when they touch or overlap. With a mesh or compound, the answer is that of
/// the nearest or deepest piece. Two planes or two meshes are KL_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klDistance3D(
    s1: *const KlShape3D,
    p1: *const f32,
    q1: *const f32,
    s2: *const KlShape3D,
    p2: *const f32,
    q2: *const f32,
    separation: *mut KlSeparation3D,
) -> c_int {
    answer(|| unsafe {
        let out = Out::new(separation)?;
        let Separation { distance, normal, first, second, child, triangle } =
            measure(&Placed::<D3>::read(s1, p1, q1)?, &Placed::read(s2, p2, q2)?)?;
        out.write(KlSeparation3D {
            distance,
            normal: normal.into(),
            p1: first.into(),
            p2: second.into(),
            child: child.map(u32::cast_signed),
            triangle: triangle.map(u32::cast_signed),
            reserved: [0; 2],
        });
        Ok((distance > 0.0).into())
    })
}

/// The 2D twin of klDistance3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klDistance2D(
    s1: *const KlShape2D,
    p1: *const f32,
    angle1: f32,
    s2: *const KlShape2D,
    p2: *const f32,
    angle2: f32,
    separation: *mut KlSeparation2D,
) -> c_int {
    answer(|| unsafe {
        let out = Out::new(separation)?;
        let Separation { distance, normal, first, second, child, triangle } =
            measure(&Placed::<D2>::read(s1, p1, angle1)?, &Placed::read(s2, p2, angle2)?)?;
        out.write(KlSeparation2D {
            distance,
            normal: normal.into(),
            p1: first.into(),
            p2: second.into(),
            child: child.map(u32::cast_signed),
            triangle: triangle.map(u32::cast_signed),
            reserved: [0; 2],
        });
        Ok((distance > 0.0).into())
    })
}

#[inline(always)]
fn list_contacts<D: Boundary>(
    first: &Placed<D>,
    second: &Placed<D>,
    margin: f32,
    mut out: OutList<D::Manifold>,
) -> Result<c_int> {
    require(first.shape.can_meet(&second.shape), Error::Unsupported)?;
    let origin = first.position;
    let poses = [&first.pose, &second.pose_from(origin)];
    if let (Shape::Ball { radius }, Shape::Ball { radius: other }) = (first.shape, second.shape) {
        // Here the commonest pair stays in registers from the caller's shapes to the caller's manifold.
        let Some(touch) = ball_ball(poses[0].position, radius, poses[1].position, other, margin) else { return Ok(0) };
        let point = Point { first: touch.point.first + origin, second: touch.point.second + origin, ..touch.point };
        out.push((&Manifold::single(touch.normal, point)).into());
        return Ok(1);
    }
    if let (Some(one), Some(other)) = (Convex::of(&first.shape), Convex::of(&second.shape)) {
        let mut manifold = Manifold::new(D::Vector::ZERO);
        touch([&one, &other], poses, margin, Wanted::All, &mut manifold);
        if manifold.count == 0 {
            return Ok(0);
        }
        manifold.shift(origin);
        out.push((&manifold).into());
        return Ok(1);
    }
    Ok(list_parts([first.shape, second.shape], poses, origin, margin, out))
}

/// The same for meshes and compounds, which may have many manifolds.
#[inline(never)]
fn list_parts<D: Boundary>(
    shapes: [Shape<D>; 2],
    poses: [&Pose<D>; 2],
    origin: D::Vector,
    margin: f32,
    mut out: OutList<D::Manifold>,
) -> c_int {
    collide(&shapes[0], poses[0], &shapes[1], poses[1], margin, &mut |found| {
        let mut manifold = *found;
        manifold.shift(origin);
        out.push((&manifold).into());
    });
    out.count()
}

#[inline(always)]
fn measure<D: Boundary>(first: &Placed<D>, second: &Placed<D>) -> Result<Separation<D>> {
    let origin = first.position;
    let found =
        distance(&first.shape, &first.pose, &second.shape, &second.pose_from(origin)).ok_or(Error::Unsupported)?;
    Ok(Separation { first: found.first + origin, second: found.second + origin, ..found })
}
