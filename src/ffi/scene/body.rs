//! The ready-made body.

use core::mem::offset_of;

use glam::Vec4;
use libc::{c_int, c_uint};

use super::records::Records;
use crate::error::{Error, Result, require};
use crate::ffi::entry::answer;
use crate::ffi::pointer::{Out, read, size, vector};
use crate::ffi::{KL_MESH, KL_PLANE, KlLegacyBody2D, KlLegacyBody3D, KlShape2D, KlShape3D};
use crate::math::{D2, D3, Pose, Quad, Vector, is_sound};

/// A body's flag: its contacts are reported, but it neither pushes nor is pushed.
pub const KL_SENSOR: c_uint = 1;
/// A body's flag: the engine writes its position and orientation, and the library only its velocities.
pub const KL_ENGINE_MOVES: c_uint = 2;

/// A ready-made body. Any other struct works through a KlLayout. The library writes only the first four members.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlBody3D {
    /// Of the centre of mass.
    pub position: [f32; 3],
    /// Of the centre of mass.
    pub velocity: [f32; 3],
    /// A quaternion: w, x, y, z.
    pub orientation: [f32; 4],
    /// In world axes.
    pub angularVelocity: [f32; 3],
    /// With this and the inverse inertia all zero, the body is immovable. Given a velocity, it is a moving platform.
    pub inverseMass: f32,
    /// A symmetric matrix, in the body's axes. All zero locks the body's turning.
    pub inverseMomentOfInertia: [f32; 9],
    /// Unique in the array, so that the scene can follow the body to another index; or 0 to go by the index.
    pub id: c_uint,
    /// A plane or a mesh needs an immovable body.
    pub shape: KlShape3D,
    /// A steady load at the centre of mass, in world axes. It is never cleared.
    pub force: [f32; 3],
    /// A steady load, in world axes. It is never cleared.
    pub torque: [f32; 3],
    /// Zero or more. A pair takes the geometric mean.
    pub friction: f32,
    /// From 0 to 1. A pair takes the greater.
    pub restitution: f32,
    /// Bits of your choosing.
    pub category: c_uint,
    /// A pair is skipped when either's category has a bit in common with the other's ignore.
    pub ignore: c_uint,
    /// KL_SENSOR, KL_ENGINE_MOVES.
    pub flags: c_uint,
    /// Must be zero.
    pub reserved: [c_uint; 7],
}

/// The 2D twin of KlBody3D. orientation is an angle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlBody2D {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub orientation: f32,
    pub angularVelocity: f32,
    pub inverseMass: f32,
    pub inverseMomentOfInertia: f32,
    pub shape: KlShape2D,
    pub id: c_uint,
    pub force: [f32; 2],
    pub torque: f32,
    pub friction: f32,
    pub restitution: f32,
    pub category: c_uint,
    pub ignore: c_uint,
    pub flags: c_uint,
    pub reserved: [c_uint; 5],
}

/// Refuses the kinds of shape that only an immovable body can have.
pub(super) fn check_movable(kind: c_int) -> Result<()> {
    require(kind != KL_MESH, Error::MovingMesh)?;
    require(kind != KL_PLANE, Error::Unsupported)
}

unsafe fn init<D: Records>(body: *mut D::Body, record: *const D::Shape, density: f32) -> c_int {
    answer(|| {
        let (out, record) = unsafe { (Out::new(body)?, read(record)?) };
        let (shape, place) = unsafe { D::shape(&record) }?;
        let mut body = D::massless(record);
        if size(density)? > 0.0 {
            check_movable(D::fields(&record).kind)?;
            let bulk = shape.bulk()?.placed(&Pose { position: D::Vector::ZERO, ..place });
            require(bulk.volume > 0.0, Error::Degenerate)?;
            let inverse_mass = 1.0 / bulk.mass(density)?.mass;
            require(is_sound(inverse_mass), Error::Range)?;
            let inverse_inertia = D::checked_inertia(D::inverted(bulk.gyration, inverse_mass));
            let offset = D::Vector::ZERO - bulk.centre;
            D::set_mass(&mut body, inverse_mass, inverse_inertia.or(Err(Error::Range))?, offset);
        }
        out.write(body);
        Ok(0)
    })
}

/// Fills in a body that is at rest at the origin, unturned, with friction 0.5 and all else zero. Its mass comes from
/// density, and shape.offset is replaced by the one that puts the centre of mass at the body's position. A density
/// of 0 makes it immovable and keeps the offset.
///
/// Returns 0. With a density, a mesh is KL_ERROR_MOVING_MESH, a plane KL_ERROR_UNSUPPORTED, a flat shape
/// KL_ERROR_DEGENERATE, and an inverse mass or inertia beyond 1e18 KL_ERROR_RANGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBodyInit3D(body: *mut KlBody3D, shape: *const KlShape3D, density: f32) -> c_int {
    unsafe { init::<D3>(body, shape, density) }
}

/// The 2D twin of klBodyInit3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klBodyInit2D(body: *mut KlBody2D, shape: *const KlShape2D, density: f32) -> c_int {
    unsafe { init::<D2>(body, shape, density) }
}

// A body begins with the drop-in's.
const _: () = assert!(offset_of!(KlBody3D, id) == size_of::<KlLegacyBody3D>());
const _: () = assert!(offset_of!(KlBody2D, shape) == size_of::<KlLegacyBody2D>());

/// Changes a body's velocity and angular velocity at once, as a blow would. The impulse and the point where it acts
/// are in the world. A sleeping body wakes at the next step, and an immovable one is left as it is. Returns 0.
///
/// cbindgen:ptrs-as-arrays=[[impulse;3], [point;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klApplyImpulse3D(body: *mut KlBody3D, impulse: *const f32, point: *const f32) -> c_int {
    answer(|| {
        let (impulse, point) = unsafe { (Vec4::triple(vector(impulse)?), Vec4::triple(vector(point)?)) };
        unsafe { body.cast::<KlLegacyBody3D>().as_mut() }.ok_or(Error::Null)?.kick(impulse, point).map(|()| 0)
    })
}

/// The 2D twin of klApplyImpulse3D.
///
/// cbindgen:ptrs-as-arrays=[[impulse;2], [point;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klApplyImpulse2D(body: *mut KlBody2D, impulse: *const f32, point: *const f32) -> c_int {
    answer(|| {
        let (impulse, point) = unsafe { (vector(impulse)?, vector(point)?) };
        unsafe { body.cast::<KlLegacyBody2D>().as_mut() }.ok_or(Error::Null)?.kick(impulse, point).map(|()| 0)
    })
}
