//! Bodies that the engine keeps in other terms than the core: doubles, a matrix, momenta, masses, or an origin off the
//! centre of mass.
//!
//! A round trip through these loses bits. So the core's state is converted on its way out, and is never read back unless
//! the engine changes it. A number that a call does not change is not written.

use core::{array, slice};

use bytemuck::{Pod, Zeroable, cast_slice};

use super::abi::{Abi, KL_DOUBLES, KL_MASS, KL_MATRIX, KL_MOMENTA};
use super::body::Fault;
use super::foreign::ForeignBody;
use super::layout::Layout;
use super::member::Member;
use crate::error::{Error, require};
use crate::math::{Rotation, Vector, is_valid, wide};
use crate::scene::{Body, Outcome, State};

/// What it takes to put a body's new state in the engine's terms.
#[derive(Clone, Copy)]
pub struct Conversion<D: Abi> {
    /// The state that the engine's numbers stand for.
    state: State<D>,
    /// The centre of mass, in the body's frame.
    centre: D::Vector,
    /// The same from the body's origin, in world axes.
    arm: D::Vector,
    /// With momenta, the mass, and the inertia in the body's axes.
    mass: f32,
    inertia: D::Inertia,
    /// Whether the inertia is the same about every axis, so that turning does not change the angular momentum.
    is_isotropic: bool,
    /// Whether the state and the arm are what reading the engine's numbers gives.
    is_as_read: bool,
}

/// The state and the arm of a [`Conversion`], which the engine's numbers hold less precisely.
#[derive(Clone, Copy)]
pub struct Precise<D: Abi> {
    pub state: State<D>,
    pub arm: D::Vector,
    pub is_as_read: bool,
}

impl<D: Abi> Default for Conversion<D> {
    fn default() -> Self {
        let (zero, orientation, spin) = (D::Vector::ZERO, Zeroable::zeroed(), Zeroable::zeroed());
        let state = State { position: zero, orientation, velocity: zero, spin };
        Self {
            state,
            centre: zero,
            arm: zero,
            mass: 0.0,
            inertia: D::ZERO_INERTIA,
            is_isotropic: true,
            is_as_read: true,
        }
    }
}

impl<D: Abi> Conversion<D> {
    /// Puts a body in the core's terms. It has been checked as the engine keeps it.
    pub fn new(layout: &Layout, centre: D::Vector, body: &mut Body<D>) -> Result<Self, Fault> {
        let rotation = D::rotation(body.state.orientation).map_err(Member::Orientation.fault())?;
        let mut conversion = Self { centre, ..Self::default() };
        if conversion.centre != D::Vector::ZERO {
            conversion.arm = rotation.rotate(conversion.centre);
            body.state.position += conversion.arm;
            body.place.position -= conversion.centre;
            body.centre_of_mass = conversion.centre;
            let is_valid =
                conversion.centre.is_valid() && body.state.position.is_valid() && body.place.position.is_valid();
            require(is_valid, Error::NotFinite).map_err(Member::CenterOfMass.fault())?;
        }
        if layout.has(KL_MASS | KL_MOMENTA) {
            let given = (body.inverse_mass, body.inverse_inertia);
            let mass = if given.0 == 0.0 { 0.0 } else { 1.0 / given.0 };
            require(is_valid(mass), Error::Range).map_err(Member::InverseMass.fault())?;
            let inverted = (mass, D::inverted_inertia(given.1).map_err(Member::InverseInertia.fault())?);
            ((conversion.mass, conversion.inertia), (body.inverse_mass, body.inverse_inertia)) =
                if layout.has(KL_MASS) { (given, inverted) } else { (inverted, given) };
            conversion.is_isotropic = D::is_isotropic(conversion.inertia);
        }
        if layout.has(KL_MOMENTA) {
            let State { velocity, spin, .. } = &mut body.state;
            (*velocity, *spin) =
                (*velocity * body.inverse_mass, D::mul_turned_inertia(rotation, body.inverse_inertia, *spin));
            require(velocity.is_valid(), Error::NotFinite).map_err(Member::Velocity.fault())?;
            require(wide::is_valid(&D::angular_w(*spin)), Error::NotFinite).map_err(Member::AngularVelocity.fault())?;
        }
        conversion.state = body.state;
        Ok(conversion)
    }

    /// The centre of mass, in the body's frame.
    pub fn centre(&self) -> D::Vector {
        self.centre
    }

    /// The state and the arm.
    pub fn precise(&self) -> Precise<D> {
        Precise { state: self.state, arm: self.arm, is_as_read: self.is_as_read }
    }

    /// Whether those are what reading the engine's numbers gives.
    pub fn is_as_read(&self) -> bool {
        self.is_as_read
    }

    /// Takes a saved state and arm in their place.
    pub fn resume(&mut self, Precise { state, arm, is_as_read }: Precise<D>) {
        (self.state, self.arm, self.is_as_read) = (state, arm, is_as_read);
    }

    /// Keeps the parts of an earlier state whose numbers the engine has left as they are in `packed`, and gives the
    /// state. An edit to a body's force or friction then does not move it by a rounding, which would keep it awake.
    pub fn keep_unedited(&mut self, earlier: &Self, foreign: &ForeignBody<D>, packed: &[u8]) -> State<D> {
        let read = self.precise();
        let is_unedited = |members| foreign.members_match(members, packed);
        if is_unedited(&[Member::Position, Member::Orientation, Member::CenterOfMass]) {
            (self.state.position, self.state.orientation) = (earlier.state.position, earlier.state.orientation);
            self.arm = earlier.arm;
        }
        if is_unedited(&[Member::Velocity, Member::InverseMass]) {
            self.state.velocity = earlier.state.velocity;
        }
        if is_unedited(&[Member::AngularVelocity, Member::InverseInertia, Member::Orientation]) {
            self.state.spin = earlier.state.spin;
        }
        self.is_as_read = self.state == read.state && self.arm == read.arm;
        self.state
    }

    /// Writes a body's velocities, and its pose if that is wanted, to the engine's struct and to the packed copy of that.
    /// With doubles, the outcome's position becomes the rounding of the engine's.
    ///
    /// # Safety
    ///
    /// The struct must be writable.
    #[inline(always)]
    pub unsafe fn write(
        &mut self,
        foreign: &ForeignBody<D>,
        outcome: &mut Outcome<D>,
        with_pose: bool,
        packed: &mut [u8],
    ) {
        let has_turned = with_pose && outcome.has_turned;
        // SAFETY: The caller vouches for writing.
        unsafe {
            self.write_velocities(foreign, outcome, has_turned, packed);
            if has_turned {
                self.write_orientation(foreign, outcome, packed);
            }
            if with_pose {
                self.write_position(foreign, outcome, packed);
            }
        }
        (self.state, self.is_as_read) = (outcome.state, false);
    }

    /// The struct must be writable.
    #[inline(always)]
    unsafe fn write_velocities(
        &self,
        foreign: &ForeignBody<D>,
        outcome: &Outcome<D>,
        has_turned: bool,
        packed: &mut [u8],
    ) {
        let (old, new) = (&self.state, &outcome.state);
        let (mut linear, mut angular, mut has_inertia_turned) = (new.velocity, new.spin, false);
        if foreign.layout.has(KL_MOMENTA) {
            linear *= self.mass;
            if self.is_isotropic {
                angular = self.inertia * angular;
            } else {
                angular = D::mul_turned_inertia(outcome.rotation, self.inertia, angular);
                has_inertia_turned = has_turned || new.spin != old.spin;
            }
        }
        let spin_has_changed = |k: usize| has_inertia_turned || numbers(&new.spin)[k] != numbers(&old.spin)[k];
        // SAFETY: The caller vouches for writing.
        unsafe {
            foreign.write_reals(Member::Velocity, numbers(&linear), |k| new.velocity[k] != old.velocity[k], packed);
            foreign.write_reals(Member::AngularVelocity, numbers(&angular), spin_has_changed, packed);
        }
    }

    /// The struct must be writable.
    #[inline(always)]
    unsafe fn write_orientation(&self, foreign: &ForeignBody<D>, outcome: &Outcome<D>, packed: &mut [u8]) {
        if foreign.layout.has(KL_MATRIX) {
            let axes: [D::Vector; 3] = array::from_fn(|axis| outcome.rotation.axis(axis % D::AXES));
            // SAFETY: The caller vouches for writing.
            unsafe { foreign.write_reals(Member::Orientation, &numbers(&axes)[..D::MATRIX_NUMBERS], |_| true, packed) }
        } else {
            // SAFETY: Likewise.
            unsafe { foreign.write_reals(Member::Orientation, numbers(&outcome.state.orientation), |_| true, packed) }
        }
    }

    /// The struct must be writable.
    #[inline(always)]
    unsafe fn write_position(&mut self, foreign: &ForeignBody<D>, outcome: &mut Outcome<D>, packed: &mut [u8]) {
        let (old_position, old_arm, position) = (self.state.position, self.arm, &mut outcome.state.position);
        if outcome.has_turned && self.centre != D::Vector::ZERO {
            self.arm = outcome.rotation.rotate(self.centre);
        }
        if foreign.layout.has(KL_DOUBLES) {
            let displacement = outcome.displacement.to_dvec3() + (old_arm.to_dvec3() - self.arm.to_dvec3());
            // SAFETY: The caller vouches for writing, and the layout has doubles.
            *position = unsafe { foreign.translate(displacement, packed) } + self.arm;
        } else {
            let has_changed = |k: usize| position[k] != old_position[k] || self.arm[k] != old_arm[k];
            // SAFETY: The caller vouches for writing.
            unsafe { foreign.write_reals(Member::Position, numbers(&(*position - self.arm)), has_changed, packed) }
        }
    }
}

/// The floats that a value is made of.
#[inline(always)]
fn numbers<T: Pod>(value: &T) -> &[f32] {
    cast_slice(slice::from_ref(value))
}
