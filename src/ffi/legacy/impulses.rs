//! The impulse routines, and the bodies that they read.
//!
//! They check their results and not each input, which costs less: a NaN or infinity that matters always comes through.

use glam::{Vec2, Vec3, Vec4};

use super::input::{check, triple, turn};
use super::{attempt, give};
use crate::dynamics::{Response2, Response3, bounce};
use crate::error::{Error, Result, require};
use crate::ffi::pointer::{raw_vector, read};
use crate::math::{D2, Dimension, Quad, Vector};

/// A body in the plane, as the impulse routines read it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlLegacyBody2D {
    /// Of the centre of mass.
    pub position: [f32; 2],
    /// Of the centre of mass.
    pub velocity: [f32; 2],
    /// Radians, anticlockwise.
    pub orientation: f32,
    /// Radians in unit time, anticlockwise.
    pub angularVelocity: f32,
    /// 0 for a body that cannot be moved.
    pub inverseMass: f32,
    /// 0 for a body that cannot be turned.
    pub inverseMomentOfInertia: f32,
}

/// A body in space, as the impulse routines read it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlLegacyBody3D {
    /// Of the centre of mass.
    pub position: [f32; 3],
    /// Of the centre of mass.
    pub velocity: [f32; 3],
    /// A quaternion w, x, y, z. It must not be zero, even in a body that cannot be turned.
    pub orientation: [f32; 4],
    /// In world axes.
    pub angularVelocity: [f32; 3],
    /// 0 for a body that cannot be moved.
    pub inverseMass: f32,
    /// A matrix in the body's own axes, row by row. All 0 for a body that cannot be turned.
    pub inverseMomentOfInertia: [f32; 9],
}

/// The impulse on b1 that makes two bodies bounce at p with restitution e; b2 takes its negative. v1 and v2 are their
/// velocities at p, and n is the unit normal. It does not ask whether they approach. Two immovable bodies give zero.
/// cbindgen:ptrs-as-arrays=[[impulse;2], [v1;2], [v2;2], [p;2], [n;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn computeImpulse2D(
    impulse: *mut f32,
    e: f32,
    v1: *const f32,
    v2: *const f32,
    p: *const f32,
    n: *const f32,
    b1: *const KlLegacyBody2D,
    b2: *const KlLegacyBody2D,
) {
    let compute = || unsafe {
        let (point, normal): (Vec2, Vec2) = (raw_vector(p)?, raw_vector(n)?);
        let closing_speed = (raw_vector::<Vec2>(v2)? - raw_vector::<Vec2>(v1)?).dot(normal);
        let mobility = read(b1)?.response()?.mobility(point, normal) + read(b2)?.response()?.mobility(point, normal);
        checked(normal * bounce(closing_speed, e, mobility)?)
    };
    unsafe { give(c"computeImpulse2D", [impulse], compute) }
}

/// The impulse on b1 that makes two bodies bounce at p with restitution e; b2 takes its negative. v1 and v2 are their
/// velocities at p, and n is the unit normal. It does not ask whether they approach. Two immovable bodies give zero.
/// cbindgen:ptrs-as-arrays=[[impulse;3], [v1;3], [v2;3], [p;3], [n;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn computeImpulse3D(
    impulse: *mut f32,
    e: f32,
    v1: *const f32,
    v2: *const f32,
    p: *const f32,
    n: *const f32,
    b1: *const KlLegacyBody3D,
    b2: *const KlLegacyBody3D,
) {
    let compute = || unsafe {
        let (first, second) =
            (b1.as_ref().ok_or(Error::Null)?.response()?, b2.as_ref().ok_or(Error::Null)?.response()?);
        let (point, normal) = (triple(p)?, triple(n)?);
        let closing_speed = (triple(v2)? - triple(v1)?).dot3(normal);
        let impulse =
            normal * bounce(closing_speed, e, first.mobility(point, normal) + second.mobility(point, normal))?;
        check([impulse], []).map(|()| [impulse.truncate()])
    };
    unsafe { give(c"computeImpulse3D", [impulse], compute) }
}

/// Changes a body's velocity and angular velocity by an impulse at the point p.
/// cbindgen:ptrs-as-arrays=[[impulse;2], [p;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn applyImpulseToBody2D(b: *mut KlLegacyBody2D, impulse: *const f32, p: *const f32) {
    attempt(c"applyImpulseToBody2D", || {
        let (impulse, point) = unsafe { (raw_vector(impulse)?, raw_vector(p)?) };
        let body = unsafe { b.as_mut() }.ok_or(Error::Null)?;
        let (push, twist) = body.response()?.kick(point, impulse);
        let (velocity, spin) = (Vec2::from(body.velocity) + push, body.angularVelocity + twist);
        check([(velocity, spin, spin).into()], [])?;
        (body.velocity, body.angularVelocity) = (velocity.into(), spin);
        Ok(())
    });
}

/// Changes a body's velocity and angular velocity by an impulse at the point p.
/// cbindgen:ptrs-as-arrays=[[impulse;3], [p;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn applyImpulseToBody3D(b: *mut KlLegacyBody3D, impulse: *const f32, p: *const f32) {
    attempt(c"applyImpulseToBody3D", || {
        let (impulse, point) = unsafe { (triple(impulse)?, triple(p)?) };
        let body = unsafe { b.as_mut() }.ok_or(Error::Null)?;
        let (push, twist) = body.response()?.kick(point, impulse);
        let (velocity, spin) =
            (Vec4::triple(body.velocity.into()) + push, Vec4::triple(body.angularVelocity.into()) + twist);
        check([velocity, spin], [])?;
        (body.velocity, body.angularVelocity) = (velocity.truncate().into(), spin.truncate().into());
        Ok(())
    });
}

/// The velocity of the point of a body that is at p.
/// cbindgen:ptrs-as-arrays=[[result;2], [p;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointVelocity2D(result: *mut f32, p: *const f32, b: *const KlLegacyBody2D) {
    let compute = || {
        let (point, body) = unsafe { (raw_vector::<Vec2>(p)?, read(b)?) };
        checked(Vec2::from(body.velocity) + D2::swing(body.angularVelocity, point - Vec2::from(body.position)))
    };
    unsafe { give(c"pointVelocity2D", [result], compute) }
}

/// The velocity of the point of a body that is at p.
/// cbindgen:ptrs-as-arrays=[[result;3], [p;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointVelocity3D(result: *mut f32, p: *const f32, b: *const KlLegacyBody3D) {
    let compute = || {
        let (point, body) = unsafe { (raw_vector::<Vec3>(p)?, read(b)?) };
        checked(Vec3::from(body.velocity) + Vec3::from(body.angularVelocity).cross(point - Vec3::from(body.position)))
    };
    unsafe { give(c"pointVelocity3D", [result], compute) }
}

#[inline(always)]
fn checked<V: Vector>(result: V) -> Result<[V; 1]> {
    require(result.is_sound(), Error::NotFinite).map(|()| [result])
}

impl KlLegacyBody2D {
    #[inline(always)]
    fn response(&self) -> Result<Response2> {
        let (inverse_mass, inverse_inertia) = (self.inverseMass, self.inverseMomentOfInertia);
        if inverse_mass < 0.0 || inverse_inertia < 0.0 {
            return Err(Error::Range);
        }
        Ok(Response2 { centre: self.position.into(), inverse_mass, inverse_inertia })
    }
}

impl KlLegacyBody3D {
    #[inline(always)]
    fn response(&self) -> Result<Response3> {
        let frame = unsafe { turn(self.orientation.as_ptr()) }?.frame();
        let diagonal = |[x, y, z]: [usize; 3]| Vec4::from([x, y, z, x].map(|k| self.inverseMomentOfInertia[k]));
        let inverse_inertia = [diagonal([0, 4, 8]), diagonal([1, 5, 6]), diagonal([2, 3, 7])];
        if self.inverseMass < 0.0 || inverse_inertia[0].cmplt(Vec4::ZERO).any() {
            return Err(Error::Range);
        }
        Ok(Response3 {
            centre: Vec4::triple(self.position.into()),
            frame,
            inverse_mass: self.inverseMass,
            inverse_inertia,
        })
    }
}
