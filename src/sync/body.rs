//! Checks a body, and puts it in the core's terms.

use bytemuck::must_cast_slice;

use super::abi::*;
use super::member::*;
use super::shape::checked_shape;
use crate::error::{Error, Result, require};
use crate::math::{Pose, Vector, checked_number, checked_size, is_valid, wide};
use crate::scene::{Body, State};
use crate::shape::Shape;

const BODY_FLAGS: u32 = KL_SENSOR | KL_ENGINE_MOVES | KL_SCALE_GRAVITY | KL_HOOK | KL_ONE_WAY | KL_SENSED;

/// Checks every member.
///
/// # Safety
///
/// The body's geometry must be null, or outlive `'a`.
#[inline]
pub unsafe fn checked_body<'a, D: Abi>(body: &D::Body, scales_gravity: bool) -> Result<Body<'a, D>> {
    // SAFETY: The caller vouches for the geometry.
    let (shape, place) = unsafe { checked_shape::<D>(body.shape()) }?;
    let is_valid =
        |member| must_cast_slice(&body.words()[D::Body::span(member)]).iter().fold(true, |all, &x| all & is_valid(x));
    require(
        is_valid(POSITION) & is_valid(VELOCITY) & is_valid(ANGULAR_VELOCITY) & is_valid(FORCE) & is_valid(TORQUE),
        Error::NotFinite,
    )?;
    D::check_orientation(body.get(ORIENTATION))?;
    let flags: u32 = body.get(FLAGS);
    let unknown_flags = flags & !BODY_FLAGS;
    require(body.reserved().iter().fold(unknown_flags, |any, word| any | word) == 0, Error::Reserved)?;
    require(checked_size(body.get(RESTITUTION))? <= 1.0, Error::Range)?;
    let (inverse_mass, inverse_inertia) =
        (checked_size(body.get(INVERSE_MASS))?, D::checked_inertia(body.get(INVERSE_INERTIA))?);
    if inverse_mass > 0.0 || inverse_inertia != D::ZERO_INERTIA {
        check_dynamic(&shape)?;
    }
    Ok(Body {
        state: State {
            position: body.get(POSITION),
            orientation: body.get(ORIENTATION),
            velocity: body.get(VELOCITY),
            spin: body.get(ANGULAR_VELOCITY),
        },
        inverse_mass,
        inverse_inertia,
        shape,
        place,
        force: body.get(FORCE),
        torque: body.get(TORQUE),
        friction: checked_size(body.get(FRICTION))?,
        restitution: body.get(RESTITUTION),
        linear_damping: checked_size(body.get(LINEAR_DAMPING))?,
        angular_damping: checked_size(body.get(ANGULAR_DAMPING))?,
        gravity_scale: if scales_gravity || flags & KL_SCALE_GRAVITY != 0 {
            checked_number(body.get(GRAVITY_SCALE))?
        } else {
            1.0
        },
        rolling_resistance: checked_size(body.get(ROLLING_RESISTANCE))?,
        category: body.get(CATEGORY),
        ignore: body.get(IGNORE),
        sensor: flags & KL_SENSOR != 0,
        engine_moves: flags & KL_ENGINE_MOVES != 0,
        hook: flags & KL_HOOK != 0,
        one_way: flags & KL_ONE_WAY != 0,
        sensed: flags & KL_SENSED != 0,
    })
}

/// A body at rest at the origin, with the mass of `density` about its position.
///
/// # Safety
///
/// The shape's geometry must be null or valid.
pub unsafe fn new_body<D: Abi>(given: D::Shape, density: f32) -> Result<D::Body> {
    // SAFETY: The caller vouches for the geometry.
    let (shape, local) = unsafe { checked_shape::<D>(&given) }?;
    let mut body = D::Body::massless(given);
    if checked_size(density)? > 0.0 {
        check_dynamic(&shape)?;
        let bulk = shape.unit_mass()?.transformed(&Pose { position: D::Vector::ZERO, ..local });
        require(bulk.volume > 0.0, Error::Degenerate)?;
        let inverse_mass = 1.0 / bulk.mass(density)?.mass;
        require(is_valid(inverse_mass), Error::Range)?;
        let inverse_inertia = D::checked_inertia(D::inverse_inertia(bulk.unit_inertia, inverse_mass));
        body.set(INVERSE_MASS, inverse_mass);
        body.set(INVERSE_INERTIA, inverse_inertia.or(Err(Error::Range))?);
        D::set_offset(body.shape_mut(), D::Vector::ZERO - bulk.centre);
    }
    Ok(body)
}

/// Changes a body's velocities by an impulse at a point, both in the world. An error leaves it as it was.
pub fn apply_impulse<D: Abi>(body: &mut D::Body, impulse: D::Vector, point: D::Vector) -> Result<()> {
    let rotation = D::rotation(body.get(ORIENTATION))?;
    let (inverse_mass, inverse_inertia) = (checked_size(body.get(INVERSE_MASS))?, body.get(INVERSE_INERTIA));
    let mut diagonal = body.words()[D::Body::span(INVERSE_INERTIA)].iter().step_by(D::AXES + 1);
    require(!diagonal.any(|&word| f32::from_bits(word) < 0.0), Error::Range)?;
    let moment: D::Angular = D::cross_w::<f32>((point - body.get(POSITION)).into(), impulse.into()).into();
    let velocity = body.get::<D::Vector>(VELOCITY) + impulse * inverse_mass;
    let spin = body.get::<D::Angular>(ANGULAR_VELOCITY) + D::rotate_inertia(rotation, inverse_inertia) * moment;
    require(velocity.is_valid() && wide::is_valid(&D::angular_w(spin)), Error::NotFinite)?;
    body.set(VELOCITY, velocity);
    body.set(ANGULAR_VELOCITY, spin);
    Ok(())
}

/// Refuses the kinds of shape that a dynamic body cannot have.
fn check_dynamic<D: Abi>(shape: &Shape<D>) -> Result<()> {
    require(!matches!(shape, Shape::Mesh(_)), Error::MovingMesh)?;
    require(!matches!(shape, Shape::Plane), Error::Unsupported)
}
