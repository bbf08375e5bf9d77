//! The usual case of the 2D impulses in [`Quiet`] arithmetic, which need not read the floating-point mode.
//!
//! Each gives the bits of the ordinary routine. Or it gives `None` and writes nothing, and leaves the call to that.
//! Its pointers must be null or valid.

use super::KlLegacyBody2D;
use crate::dynamics::InverseMass2;
use crate::math::MAX_MAGNITUDE;
use crate::simd::Quiet;

const SIGN: u32 = 1 << 31;

#[inline(always)]
pub unsafe fn compute(
    impulse: *mut f32,
    restitution: f32,
    [v1, v2, point, normal]: [*const f32; 4],
    [first, second]: [*const KlLegacyBody2D; 2],
) -> Option<()> {
    let quiet = Quiet::maker()?;
    // SAFETY: The caller vouches for the pointers.
    let (first, second) = unsafe { (response(first.as_ref()?, quiet)?, response(second.as_ref()?, quiet)?) };
    // SAFETY: Likewise.
    let [v1, v2, point, normal] =
        unsafe { [vector(v1, quiet)?, vector(v2, quiet)?, vector(point, quiet)?, vector(normal, quiet)?] };
    let closing_speed = (v2[0] - v1[0]) * normal[0] + (v2[1] - v1[1]) * normal[1];
    let mobility = first.inverse_effective_mass(point, normal) + second.inverse_effective_mass(point, normal);
    // A mobility of zero makes the impulse infinite or NaN.
    let size = (quiet(1.0) + quiet(restitution)) * closing_speed / mobility;
    let result = [checked(normal[0] * size)?, checked(normal[1] * size)?];
    checked(mobility)?;
    // SAFETY: Likewise.
    *unsafe { impulse.cast::<[f32; 2]>().as_mut() }? = result;
    Some(())
}

#[inline(always)]
pub unsafe fn apply(body: *mut KlLegacyBody2D, impulse: *const f32, point: *const f32) -> Option<()> {
    let quiet = Quiet::maker()?;
    // SAFETY: The caller vouches for the pointers. The vectors are copied before the body is borrowed.
    let (impulse, point, body) = unsafe { (vector(impulse, quiet)?, vector(point, quiet)?, body.as_mut()?) };
    let (push, twist) = response(body, quiet)?.velocity_change(point, impulse);
    let velocity = [checked(quiet(body.velocity[0]) + push[0])?, checked(quiet(body.velocity[1]) + push[1])?];
    (body.velocity, body.angularVelocity) = (velocity, checked(quiet(body.angularVelocity) + twist)?);
    Some(())
}

#[inline(always)]
unsafe fn vector(pointer: *const f32, quiet: impl Fn(f32) -> Quiet) -> Option<[Quiet; 2]> {
    // SAFETY: The caller vouches for the pointer.
    unsafe { pointer.cast::<[f32; 2]>().as_ref() }.map(|&[x, y]| [quiet(x), quiet(y)])
}

#[inline(always)]
fn response(body: &KlLegacyBody2D, quiet: impl Fn(f32) -> Quiet) -> Option<InverseMass2<Quiet>> {
    let (inverse_mass, inverse_inertia) = (quiet(body.inverseMass), quiet(body.inverseMomentOfInertia));
    let centre = [quiet(body.position[0]), quiet(body.position[1])];
    let is_negative = (inverse_mass.to_bits() | inverse_inertia.to_bits()) & SIGN != 0;
    (!is_negative).then_some(InverseMass2 { centre, inverse_mass, inverse_inertia })
}

#[inline(always)]
fn checked(number: Quiet) -> Option<f32> {
    (number.to_bits() & !SIGN <= MAX_MAGNITUDE.to_bits()).then_some(f32::from_bits(number.to_bits()))
}
