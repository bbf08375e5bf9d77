//! Checks a body, and puts it in the core's terms.

use bytemuck::must_cast_slice;

use super::abi::*;
use super::layout::Layout;
use super::member::{BodyStruct, Member};
use super::shape::checked_shape;
use crate::error::{Error, Result, require};
use crate::math::{Pose, Vector, checked_number, checked_size, is_valid};
use crate::scene::Body;
use crate::shape::Shape;

const BODY_FLAGS: u32 = KL_SENSOR | KL_ENGINE_MOVES | KL_SCALE_GRAVITY | KL_HOOK | KL_ONE_WAY | KL_SENSED;

/// Why a body is invalid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub error: Error,
    /// `None` if the body is missing, or if it is its result that is invalid.
    pub member: Option<Member>,
}

impl Member {
    /// Makes an error a fault of this member.
    #[inline(always)]
    pub fn fault(self) -> impl Fn(Error) -> Fault {
        move |error| Fault { error, member: Some(self) }
    }
}

/// Checks every member of a body that was read through this layout, or through none.
///
/// # Safety
///
/// The body's geometry must be null, or outlive `'a`.
#[inline]
pub unsafe fn checked_body<'a, D: Abi>(body: &D::Body, layout: Option<&Layout>) -> Result<Body<'a, D>, Fault> {
    // SAFETY: The caller vouches for the geometry.
    let (shape, place) = unsafe { checked_shape::<D>(body.shape()) }.map_err(Member::Shape.fault())?;
    check_numbers(body, Member::Position)?;
    check_numbers(body, Member::Velocity)?;
    check_numbers(body, Member::AngularVelocity)?;
    check_numbers(body, Member::Force)?;
    check_numbers(body, Member::Torque)?;
    D::check_orientation(body.get(Member::Orientation)).map_err(Member::Orientation.fault())?;
    let flags: u32 = body.get(Member::Flags);
    require(flags & !BODY_FLAGS == 0, Error::Reserved).map_err(Member::Flags.fault())?;
    require(body.reserved().iter().all(|&word| word == 0), Error::Reserved).map_err(Member::Reserved.fault())?;
    let restitution = non_negative(body, Member::Restitution)?;
    require(restitution <= 1.0, Error::Range).map_err(Member::Restitution.fault())?;
    let inverse_mass = non_negative(body, Member::InverseMass)?;
    let inverse_inertia =
        D::checked_inertia(body.get(Member::InverseInertia)).map_err(Member::InverseInertia.fault())?;
    if inverse_mass > 0.0 || inverse_inertia != D::ZERO_INERTIA {
        check_dynamic(&shape).map_err(Member::Shape.fault())?;
    }
    let scales_gravity =
        flags & KL_SCALE_GRAVITY != 0 || layout.is_some_and(|layout| !layout.links(Member::GravityScale).is_empty());
    let gravity_scale = if scales_gravity { body.get(Member::GravityScale) } else { 1.0 };
    Ok(Body {
        state: body.state(),
        inverse_mass,
        inverse_inertia,
        shape,
        place,
        centre_of_mass: D::Vector::ZERO,
        force: body.get(Member::Force),
        torque: body.get(Member::Torque),
        friction: non_negative(body, Member::Friction)?,
        restitution,
        linear_damping: non_negative(body, Member::LinearDamping)?,
        angular_damping: non_negative(body, Member::AngularDamping)?,
        gravity_scale: checked_number(gravity_scale).map_err(Member::GravityScale.fault())?,
        rolling_resistance: non_negative(body, Member::RollingResistance)?,
        category: body.get(Member::Category),
        ignore: body.get(Member::Ignore),
        masked: layout.is_some_and(|layout| layout.has(KL_MASK)),
        sensor: flags & KL_SENSOR != 0,
        engine_moves: flags & KL_ENGINE_MOVES != 0,
        hook: flags & KL_HOOK != 0,
        one_way: flags & KL_ONE_WAY != 0,
        sensed: flags & KL_SENSED != 0,
    })
}

#[inline(always)]
fn check_numbers<B: BodyStruct>(body: &B, member: Member) -> Result<(), Fault> {
    let numbers = must_cast_slice(&body.words()[B::span(member)]);
    require(numbers.iter().fold(true, |all, &x| all & is_valid(x)), Error::NotFinite).map_err(member.fault())
}

#[inline(always)]
fn non_negative<B: BodyStruct>(body: &B, member: Member) -> Result<f32, Fault> {
    checked_size(body.get(member)).map_err(member.fault())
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
        body.set(Member::InverseMass, inverse_mass);
        body.set(Member::InverseInertia, inverse_inertia.or(Err(Error::Range))?);
        D::set_offset(body.shape_mut(), D::Vector::ZERO - bulk.centre);
    }
    Ok(body)
}

/// Refuses the kinds of shape that a dynamic body cannot have.
fn check_dynamic<D: Abi>(shape: &Shape<D>) -> Result<()> {
    require(!matches!(shape, Shape::Mesh(_)), Error::MovingMesh)?;
    require(!matches!(shape, Shape::Plane), Error::Unsupported)
}
