//! Contacts and distances between two shapes.

mod plain;

use libc::{c_int, c_uint};

use self::plain::{Arguments, PlainPair};
use super::entry::answer;
use super::pointer::{Out, OutList, placed};
use super::{KlManifold2D, KlManifold3D, KlShape2D, KlShape3D};
use crate::collision::{Separation, collide, distance};
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, checked_size};
use crate::shape::PlacedShape;
use crate::sync::Abi;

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
/// shapes, one for each child of a compound, and one for each direction in which a mesh pushes.
///
/// Shapes that are apart but within margin touch at their nearest points, with negative depth (a speculative
/// contact). Exact touching is a contact of depth 0. Two planes or two meshes are KL_ERROR_UNSUPPORTED.
///
/// cbindgen:ptrs-as-arrays=[[p1;3], [q1;4], [p2;3], [q2;4]]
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
    answer(|| unsafe { list_contacts::<D3>((s1, p1, q1), (s2, p2, q2), margin, manifolds, capacity) })
}

/// The 2D twin of klCollide3D.
///
/// cbindgen:ptrs-as-arrays=[[p1;2], [p2;2]]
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
    answer(|| unsafe { list_contacts::<D2>((s1, p1, angle1), (s2, p2, angle2), margin, manifolds, capacity) })
}

/// Finds the signed distance between two shapes and their closest points; in overlap, the penetration depth.
/// Returns 1 when they are apart, and 0 when they touch or overlap. With a mesh or compound, the answer is that of
/// the nearest or deepest piece. Two planes or two meshes are KL_ERROR_UNSUPPORTED.
///
/// cbindgen:ptrs-as-arrays=[[p1;3], [q1;4], [p2;3], [q2;4]]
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
            measure::<D3>((s1, p1, q1), (s2, p2, q2))?;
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
///
/// cbindgen:ptrs-as-arrays=[[p1;2], [p2;2]]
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
            measure::<D2>((s1, p1, angle1), (s2, p2, angle2))?;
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
unsafe fn list_contacts<D: Abi>(
    first: Arguments<D>,
    second: Arguments<D>,
    margin: f32,
    manifolds: *mut D::Manifold,
    capacity: c_int,
) -> Result<c_int> {
    if capacity > 0
        && !manifolds.is_null()
        && checked_size(margin).is_ok()
        && let Some(pair) = unsafe { PlainPair::<D>::read(first, second) }
    {
        let touching = pair.collide(
            margin,
            #[inline(always)]
            |found, origin| unsafe {
                manifolds.write(D::Manifold::default());
                D::set_manifold(&mut *manifolds, found, origin);
            },
        );
        return Ok(touching.into());
    }
    unsafe { list_any_contacts::<D>(first, second, margin, manifolds, capacity) }
}

#[inline(never)]
unsafe fn list_any_contacts<D: Abi>(
    first: Arguments<D>,
    second: Arguments<D>,
    margin: f32,
    manifolds: *mut D::Manifold,
    capacity: c_int,
) -> Result<c_int> {
    let (first, second) = unsafe { read_pair::<D>(first, second) }?;
    let (margin, mut out, origin) =
        (checked_size(margin)?, unsafe { OutList::new(manifolds, capacity) }?, first.position);
    collide(&first.shape, &first.pose, &second.shape, &second.pose_from(origin), margin, &mut |found| {
        out.push(D::manifold(found, origin));
    });
    Ok(out.count())
}

#[inline(always)]
unsafe fn measure<D: Abi>(first: Arguments<D>, second: Arguments<D>) -> Result<Separation<D>> {
    let (found, origin) = match unsafe { PlainPair::<D>::read(first, second) } {
        Some(pair) => pair.distance().ok_or(Error::Unsupported)?,
        None => unsafe { measure_any::<D>(first, second) }?,
    };
    Ok(Separation { first: found.first + origin, second: found.second + origin, ..found })
}

/// The separation, and the origin that its points are measured from.
#[inline(never)]
unsafe fn measure_any<D: Abi>(first: Arguments<D>, second: Arguments<D>) -> Result<(Separation<D>, D::Vector)> {
    let (first, second) = unsafe { read_pair::<D>(first, second) }?;
    let found = distance(&first.shape, &first.pose, &second.shape, &second.pose_from(first.position));
    Ok((found.ok_or(Error::Unsupported)?, first.position))
}

#[inline(always)]
unsafe fn read_pair<'a, D: Abi>(
    (s1, p1, q1): Arguments<D>,
    (s2, p2, q2): Arguments<D>,
) -> Result<(PlacedShape<'a, D>, PlacedShape<'a, D>)> {
    let (first, second) = unsafe { (placed::<D>(s1, p1, q1)?, placed::<D>(s2, p2, q2)?) };
    require(first.shape.can_meet(&second.shape), Error::Unsupported)?;
    Ok((first, second))
}
