//! One coordinate of a joint, as a row of the system that is solved.

use super::feedback::Feedback;
use crate::dynamics::joint::{Axis, AxisForces, COORDINATES, Signature, is_angle};
use crate::dynamics::{Dynamics, InverseMass, Velocity};
use crate::math::Linear;
use crate::simd::{Lanes, Record, record, set_bits};

/// Every row gives by this share of its inverse mass, so that rows which repeat each other have a solution.
const MIN_COMPLIANCE: f32 = 1e-4;
/// A turn gives as if the bodies could turn about its axis at least this easily, as a share of their easiest, squared.
const MIN_TURN_LEVER: f32 = 0.2;

/// A velocity or an impulse for each body.
pub type Pair<D, F> = [Velocity<D, F>; 2];

/// The rows of a joint: first the locked coordinates, and then the driven ones.
#[derive(Clone, Copy, Default)]
pub struct RowList {
    pub signature: Signature,
    pub coordinates: [u8; COORDINATES],
    pub locked: usize,
    pub count: usize,
}

impl RowList {
    pub fn new(signature: Signature) -> Self {
        let mut coordinates = [0; COORDINATES];
        let all = set_bits(signature.locked.into()).chain(set_bits(signature.driven().into()));
        coordinates.iter_mut().zip(all).for_each(|(place, coordinate)| *place = coordinate as u8);
        Self { signature, coordinates, locked: signature.locked.count_ones() as usize, count: signature.rows() }
    }

    #[inline(always)]
    pub fn coordinate(&self, row: usize) -> usize {
        usize::from(self.coordinates[row % COORDINATES]) % COORDINATES
    }

    /// Whether a row is among those of one of the signature's masks.
    #[inline(always)]
    pub fn is_in(&self, row: usize, mask: u8) -> bool {
        mask >> self.coordinate(row) & 1 == 1
    }

    #[inline(always)]
    pub fn is_angle(&self, row: usize) -> bool {
        is_angle(self.coordinate(row))
    }
}

record! {
    /// A coordinate's Jacobian for the second body, and the negative of that for the first.
    pub struct Jacobian<D: Dynamics, F> {
        pub linear: D::VectorW<F>,
        pub angular: [D::AngularW<F>; 2],
    }
}

impl<D: Dynamics, F: Lanes> Jacobian<D, F> {
    /// The coordinate's rate.
    #[inline(always)]
    pub fn rate(&self, [first, second]: &Pair<D, F>) -> F {
        let turning = self.angular[1].dot(second.angular) - self.angular[0].dot(first.angular);
        self.linear.dot(second.linear - first.linear) + turning
    }

    /// What a unit impulse on the coordinate is to each body.
    #[inline(always)]
    pub fn impulses(&self) -> Pair<D, F> {
        [Velocity::new(-self.linear, -self.angular[0]), Velocity::new(self.linear, self.angular[1])]
    }

    /// Adds a multiple of another.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, scale: F) {
        self.linear = self.linear + other.linear * scale;
        self.angular = [self.angular[0] + other.angular[0] * scale, self.angular[1] + other.angular[1] * scale];
    }
}

record! {
    /// A row.
    pub struct Row<D: Dynamics, F> {
        pub jacobian: Jacobian<D, F>,
        /// That of the coordinate.
        pub value: F,
        /// What is added to the diagonal of `K`.
        pub compliance: F,
        /// The change that an iteration is making to its impulse.
        pub change: F,
        /// In a substep.
        pub impulses: AxisForces<F>,
        pub axis: Axis<F>,
        /// That of the two bodies alone on this coordinate, when the step began.
        pub inverse_mass: F,
        /// Its row of `L`, with the inverse of the pivot last. Between driven rows, it is the Schur complement.
        pub factor: [F; COORDINATES],
    }
}

impl<D: Dynamics, F: Lanes> Row<D, F> {
    /// Sets what stays the same for a step, from the first Jacobian.
    #[inline(always)]
    pub fn set_compliance(
        &mut self,
        masses: &[InverseMass<D, F>; 2],
        softness: f32,
        is_angle: bool,
        feedback: &Feedback,
    ) {
        let [first, second] = self.jacobian.impulses();
        self.inverse_mass = self.jacobian.rate(&[masses[0].times(first), masses[1].times(second)]);
        // Where the bodies cannot move on this coordinate, its inverse mass is rounding, and must not be inverted.
        let lever = if is_angle { MIN_TURN_LEVER } else { feedback.min_lever };
        let floor = (masses[0].angular_trace() + masses[1].angular_trace()) * (lever * lever);
        self.compliance = self.inverse_mass * softness + (self.inverse_mass + floor) * MIN_COMPLIANCE;
    }

    /// The sum of its impulses.
    #[inline(always)]
    pub fn impulse(&self, is_locked: bool) -> F {
        let AxisForces { limit, spring, motor, .. } = self.impulses;
        if is_locked { limit } else { limit + spring + motor }
    }

    /// Forgets them.
    #[inline(always)]
    pub fn unload(&mut self) {
        self.impulses = Record::zero();
    }
}
