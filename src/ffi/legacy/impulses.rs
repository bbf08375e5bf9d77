//! The impulse routines, and the bodies that they read.
//!
//! They check their results and not each input, which costs less: a NaN or infinity that matters always comes through.
//! An infinite mobility would only make the impulse zero, so it is checked too, as the NaN that it gives times zero.

use glam::{Vec2, Vec3, Vec4};

use super::input::{check, triple, turn};
use super::{attempt, give};
use crate::dynamics::{InverseMass2, InverseMass3, restitution_impulse};
use crate::error::{Error, Result, require};
use crate::ffi::pointer::{raw_vector, read};
use crate::math::{D2, Dimension, Quad, Vector, min};
use crate::simd::fenced_float;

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
    #[cfg(target_arch = "x86_64")]
    if unsafe { super::quiet_impulses::compute(impulse, e, [v1, v2, p, n], [b1, b2]) }.is_some() {
        return;
    }
    unsafe { compute_in_plane(impulse, e, v1, v2, p, n, b1, b2) }
}

/// As a C function with the same parameters, it can be jumped to. The export then needs no stack frame.
#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
unsafe extern "C" fn compute_in_plane(
    impulse: *mut f32,
    e: f32,
    v1: *const f32,
    v2: *const f32,
    p: *const f32,
    n: *const f32,
    b1: *const KlLegacyBody2D,
    b2: *const KlLegacyBody2D,
) {
    #[cfg(target_arch = "x86_64")]
    crate::simd::Quiet::detect();
    let compute = || unsafe {
        let (point, normal): (Vec2, Vec2) = (raw_vector(p)?, raw_vector(n)?);
        let closing_speed = (raw_vector::<Vec2>(v2)? - raw_vector::<Vec2>(v1)?).dot(normal);
        let mobility = read(b1)?.response()?.inverse_effective_mass(point.into(), normal.into())
            + read(b2)?.response()?.inverse_effective_mass(point.into(), normal.into());
        let impulse = normal * restitution_impulse(closing_speed, fenced_float(e), mobility);
        check([(impulse, mobility * 0.0, 0.0).into()], []).map(|()| [impulse])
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
        let (point, normal) = (triple(p)?, triple(n)?);
        let closing_speed = (triple(v2)? - triple(v1)?).dot3(normal);
        let mobility = borrow(b1)?.response()?.inverse_effective_mass(point, normal)
            + borrow(b2)?.response()?.inverse_effective_mass(point, normal);
        let impulse = normal * restitution_impulse(closing_speed, fenced_float(e), mobility);
        check([impulse + mobility * 0.0], []).map(|()| [impulse.truncate()])
    };
    unsafe { give(c"computeImpulse3D", [impulse], compute) }
}

/// Changes a body's velocity and angular velocity by an impulse at the point p.
/// cbindgen:ptrs-as-arrays=[[impulse;2], [p;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn applyImpulseToBody2D(b: *mut KlLegacyBody2D, impulse: *const f32, p: *const f32) {
    #[cfg(target_arch = "x86_64")]
    if unsafe { super::quiet_impulses::apply(b, impulse, p) }.is_some() {
        return;
    }
    unsafe { apply_in_plane(b, impulse, p) }
}

/// See [`compute_in_plane`].
#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
unsafe extern "C" fn apply_in_plane(b: *mut KlLegacyBody2D, impulse: *const f32, p: *const f32) {
    #[cfg(target_arch = "x86_64")]
    crate::simd::Quiet::detect();
    attempt(c"applyImpulseToBody2D", || {
        let (impulse, point) = unsafe { (raw_vector(impulse)?, raw_vector(p)?) };
        unsafe { b.as_mut() }.ok_or(Error::Null)?.kick(impulse, point)
    });
}

/// Changes a body's velocity and angular velocity by an impulse at the point p.
/// cbindgen:ptrs-as-arrays=[[impulse;3], [p;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn applyImpulseToBody3D(b: *mut KlLegacyBody3D, impulse: *const f32, p: *const f32) {
    attempt(c"applyImpulseToBody3D", || {
        let (impulse, point) = unsafe { (triple(impulse)?, triple(p)?) };
        unsafe { b.as_mut() }.ok_or(Error::Null)?.kick(impulse, point)
    });
}

/// The velocity of the point of a body that is at p.
/// cbindgen:ptrs-as-arrays=[[result;2], [p;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointVelocity2D(result: *mut f32, p: *const f32, b: *const KlLegacyBody2D) {
    let compute = || {
        let (point, body) = unsafe { (raw_vector::<Vec2>(p)?, read(b)?) };
        checked(Vec2::from(body.velocity) + D2::cross_angular(body.angularVelocity, point - Vec2::from(body.position)))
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
unsafe fn borrow<'a>(body: *const KlLegacyBody3D) -> Result<&'a KlLegacyBody3D> {
    unsafe { body.as_ref() }.ok_or(Error::Null)
}

#[inline(always)]
fn checked<V: Vector>(result: V) -> Result<[V; 1]> {
    require(result.is_valid(), Error::NotFinite).map(|()| [result])
}

impl KlLegacyBody2D {
    #[inline(always)]
    fn kick(&mut self, impulse: Vec2, point: Vec2) -> Result<()> {
        let (push, twist) = self.response()?.velocity_change(point.into(), impulse.into());
        let (velocity, spin) = (Vec2::from(self.velocity) + Vec2::from(push), self.angularVelocity + twist);
        check([(velocity, spin, spin).into()], [])?;
        (self.velocity, self.angularVelocity) = (velocity.into(), spin);
        Ok(())
    }

    #[inline(always)]
    fn response(&self) -> Result<InverseMass2> {
        let (inverse_mass, inverse_inertia) = (self.inverseMass, self.inverseMomentOfInertia);
        // One test of both sign bits clears every body but those with a negative zero.
        if Vec4::new(inverse_mass, inverse_inertia, 0.0, 0.0).is_negative_bitmask() != 0 {
            crate::error::cold_path();
            let negative = inverse_mass < 0.0 || inverse_inertia < 0.0;
            require(!negative, Error::Range)?;
        }
        Ok(InverseMass2 { centre: self.position, inverse_mass, inverse_inertia })
    }
}

impl KlLegacyBody3D {
    #[inline(always)]
    fn kick(&mut self, impulse: Vec4, point: Vec4) -> Result<()> {
        let (push, twist) = self.response()?.velocity_change(point, impulse);
        let (velocity, spin) =
            (Vec4::triple(self.velocity.into()) + push, Vec4::triple(self.angularVelocity.into()) + twist);
        check([velocity, spin], [])?;
        (self.velocity, self.angularVelocity) = (velocity.truncate().into(), spin.truncate().into());
        Ok(())
    }

    #[inline(always)]
    fn response(&self) -> Result<InverseMass3<'_>> {
        let (centre, turn) = unsafe { (triple(self.position.as_ptr())?, turn(self.orientation.as_ptr())?) };
        let (inverse_mass, inverse_inertia) = (self.inverseMass, &self.inverseMomentOfInertia);
        let negative = min(min(min(inverse_mass, inverse_inertia[0]), inverse_inertia[4]), inverse_inertia[8]) < 0.0;
        require(!negative, Error::Range).map(|()| InverseMass3 { centre, turn, inverse_mass, inverse_inertia })
    }
}
