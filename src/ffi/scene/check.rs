//! Checks a body, and puts it in the core's terms.

use super::body::check_movable;
use super::records::Records;
use super::{KL_ENGINE_MOVES, KL_SENSOR};
use crate::error::{Error, Result, require};
use crate::ffi::pointer::size;
use crate::ffi::{KL_COMPOUND, KL_HULL, KL_MESH};
use crate::math::Vector;
use crate::scene::{Body, State};

/// Checks every member. The body's geometry must outlive `'a`.
#[inline]
pub unsafe fn checked<'a, D: Records>(body: &D::Body) -> Result<Body<'a, D>> {
    let given = D::body_fields(body);
    let (shape, place) = unsafe { D::shape(given.shape) }?;
    let vectors_are_sound = given.position.is_sound() & given.velocity.is_sound() & given.force.is_sound();
    require(vectors_are_sound & D::spin_is_sound(given.spin) & D::spin_is_sound(given.torque), Error::NotFinite)?;
    D::check_orientation(given.orientation)?;
    let unknown_flags = given.flags & !(KL_SENSOR | KL_ENGINE_MOVES);
    require(given.reserved.iter().fold(unknown_flags, |any, word| any | word) == 0, Error::Reserved)?;
    require(size(given.restitution)? <= 1.0, Error::Range)?;
    let (inverse_mass, inverse_inertia) = (size(given.inverse_mass)?, D::checked_inertia(given.inverse_inertia)?);
    if inverse_mass > 0.0 || inverse_inertia != D::NO_INERTIA {
        check_movable(D::fields(given.shape).kind)?;
    }
    Ok(Body {
        state: State {
            position: given.position,
            orientation: given.orientation,
            velocity: given.velocity,
            spin: given.spin,
        },
        inverse_mass,
        inverse_inertia,
        shape,
        place,
        force: given.force,
        torque: given.torque,
        friction: size(given.friction)?,
        restitution: given.restitution,
        category: given.category,
        ignore: given.ignore,
        sensor: given.flags & KL_SENSOR != 0,
        engine_moves: given.flags & KL_ENGINE_MOVES != 0,
    })
}

/// The serial of a body's geometry, or zero if it has none. The engine must have passed this body in the present call.
#[inline(always)]
pub unsafe fn serial<D: Records>(body: &D::Body) -> u64 {
    let shape = D::fields(D::body_fields(body).shape);
    match shape.kind {
        KL_HULL | KL_MESH | KL_COMPOUND => unsafe { shape.geometry.as_ref() }.map_or(0, |geometry| geometry.serial()),
        _ => 0,
    }
}
