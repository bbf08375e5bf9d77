//! An impulse on one of the engine's bodies.

use super::abi::{Abi, Words};
use super::array::Array;
use super::conversion::Conversion;
use super::layout::MAX_PACKED_SIZE;
use super::member::{BodyStruct, Member};
use crate::error::{Error, Result, require};
use crate::math::{Vector, checked_size, wide};
use crate::scene::{Body, Outcome, State};

/// The state after an impulse at a point, both in the world.
fn struck<D: Abi>(
    state: State<D>,
    (inverse_mass, inverse_inertia): (f32, D::Inertia),
    impulse: D::Vector,
    point: D::Vector,
) -> Result<Outcome<D>> {
    let rotation = D::rotation(state.orientation)?;
    let moment: D::Angular = D::cross_w::<f32>((point - state.position).into(), impulse.into()).into();
    let velocity = state.velocity + impulse * inverse_mass;
    let spin = state.spin + D::rotate_inertia(rotation, inverse_inertia) * moment;
    require(velocity.is_valid() && wide::is_valid(&D::angular_w(spin)), Error::NotFinite)?;
    Ok(Outcome { state: State { velocity, spin, ..state }, rotation, displacement: D::Vector::ZERO, has_turned: false })
}

/// Changes a `KlBody`'s velocities. It reads only the members that this takes. An error leaves the body as it was.
pub fn apply_impulse<D: Abi>(body: &mut D::Body, impulse: D::Vector, point: D::Vector) -> Result<()> {
    let inverse_mass = checked_size(body.get(Member::InverseMass))?;
    let mut diagonal = body.words()[D::Body::span(Member::InverseInertia)].iter().step_by(D::AXES + 1);
    require(!diagonal.any(|&word| f32::from_bits(word) < 0.0), Error::Range)?;
    let inverse_inertia = D::voided_inertia(body.get(Member::InverseInertia));
    body.set_state(&struck::<D>(body.state(), (inverse_mass, inverse_inertia), impulse, point)?.state, false);
    Ok(())
}

/// The same for a body in any layout, which must be valid in all its members.
///
/// # Safety
///
/// The array must be writable.
pub unsafe fn apply_impulse_at<D: Abi>(
    array: &Array<D>,
    index: usize,
    impulse: D::Vector,
    point: D::Vector,
) -> Result<()> {
    let mut copy = array.read(index);
    // SAFETY: The engine keeps its bodies' geometry for the length of the call.
    let mut body = unsafe { array.checked(index, &copy) }.map_err(|fault| fault.error)?;
    let outcome_of = |body: &Body<D>| struck(body.state, (body.inverse_mass, body.inverse_inertia), impulse, point);
    if let Some(foreign) = array.foreign(index).filter(|foreign| foreign.layout.converts()) {
        let mut conversion =
            Conversion::new(foreign.layout, foreign.centre_of_mass(), &mut body).map_err(|fault| fault.error)?;
        let mut outcome = outcome_of(&body)?;
        // SAFETY: The caller vouches for writing.
        unsafe { conversion.write(&foreign, &mut outcome, false, &mut [0; MAX_PACKED_SIZE]) }
    } else {
        let outcome = outcome_of(&body)?;
        // SAFETY: Likewise, and a valid body is not missing, so the layout does not convert.
        unsafe { array.write(index, &mut copy, &outcome.state, false) }
    }
    Ok(())
}
