//! Handing out what a call has made of the bodies.

use super::Scene;
use super::description::{Outcome, State};
use crate::dynamics::{BODIES_GRAIN, Dynamics, RigidBody, Velocity};
use crate::error::Result;
use crate::parallel::Team;
use crate::simd::{Record, Shared};

impl<D: Dynamics> Scene<D> {
    /// Visits the slot, index and outcome of each body that the last call moved. One whose result was not valid has none.
    /// A visitor that keeps the position more precisely may replace it by a better rounding. No slot comes twice.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub fn for_each_outcome(
        &mut self,
        team: Team,
        visit: impl Fn(u32, usize, Option<&mut Outcome<D>>) + Sync,
    ) -> Result<()> {
        self.failed.sort_unstable();
        let (rigids, indices) = (Shared::new(&mut self.bodies.rigids), &self.bodies.indices[..]);
        let (moved, failed, displacements) = (&self.moved[..], &self.failed[..], self.solver.displacements());
        team.run(team.parts(moved.len(), BODIES_GRAIN), &|part| {
            // SAFETY: No body is twice among those that moved.
            let mut rigids = unsafe { rigids.alias() };
            for place in part.range(moved.len()) {
                let (slot, body) = (moved[place], &mut rigids[moved[place] as usize]);
                let mut outcome = outcome_of(body, displacements.get(place).copied().unwrap_or(Record::zero()));
                let is_valid = failed.is_empty() || failed.binary_search(&slot).is_err();
                visit(slot, indices[slot as usize] as usize, is_valid.then_some(&mut outcome));
                body.transform.primitive.position = outcome.state.position.into();
            }
            Ok(())
        })
    }
}

/// The outcome of a body to which the solver gave this displacement.
#[inline(always)]
fn outcome_of<D: Dynamics>(body: &RigidBody<D>, solved: Velocity<D>) -> Outcome<D> {
    let (primitive, motion, solved) = (&body.transform.primitive, &body.motion, solved.flushed());
    let state = State::<D> {
        position: primitive.position.into(),
        orientation: D::orientation(primitive.rotation, motion.angle),
        velocity: motion.velocity.linear.into(),
        spin: motion.velocity.angular.into(),
    };
    let [start, travel]: [D::Vector; 2] = [motion.last_position.into(), solved.linear.into()];
    // Otherwise continuous collision has taken the body's step again.
    let is_as_solved = start + travel == state.position;
    let is_zero = |angular: D::Angular| angular == D::Angular::default();
    Outcome {
        state,
        rotation: D::rotation_from_w(primitive.rotation),
        displacement: if is_as_solved { travel } else { state.position - start },
        has_turned: !(is_as_solved && is_zero(solved.angular.into()) && is_zero(state.spin)),
    }
}
