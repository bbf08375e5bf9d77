//! Mends the trees' large errors by moving the bodies, which gives them no speed.
//!
//! This is the Gauss-Newton method, with a backtracking line search for each component. So joints that cannot all be met
//! come to rest at a compromise.

use super::super::bodies::SolverBodies;
use super::batch::Goal;
use super::pass::Stage;
use super::{Context, JointSolver};
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::math::{Linear, max, min};
use crate::simd::Record;

/// The most moves that are tried in a step.
const ITERATIONS: usize = 3;
/// One of them turns a body by no more than this, in radians.
const MAX_TURN: f32 = 0.3;
/// One that has made things worse is cut to this share.
const BACKTRACK: f32 = 0.25;

/// A component's search.
#[derive(Clone, Copy)]
pub struct LineSearch {
    /// The sum of the squares of its errors before its last move, and now.
    before: f32,
    now: f32,
    /// The greatest turn of its next move.
    turn: f32,
}

impl LineSearch {
    fn has_failed(&self) -> bool {
        self.now >= self.before
    }
}

impl<D: Dynamics> JointSolver<D> {
    pub(super) fn correct_positions(&mut self, context: &Context<D>, motions: &mut SolverBodies<D>) -> Result<()> {
        for iteration in 0..=ITERATIONS {
            self.pass(Stage::Linearise { first: false, goal: Goal::Correct }, context, motions)?;
            if self.listed.is_empty() {
                break;
            }
            if iteration == 0 {
                self.searches.refill(self.links.len(), LineSearch { before: f32::INFINITY, now: 0.0, turn: 0.0 })?;
                self.corrections.refill(self.schedule.links.len(), Record::zero())?;
            }
            for (edge, error) in self.listed.iter() {
                self.searches[self.schedule.component_of(edge)].now += error;
            }
            let is_last = iteration == ITERATIONS;
            if !is_last {
                self.solve(Goal::Correct, false, context, motions)?;
            }
            self.move_links(is_last, motions);
            self.advance(0.0, context, motions)?;
        }
        Ok(())
    }

    /// Takes back each move that has failed, or part of it, and makes the next of those that have not.
    fn move_links(&mut self, is_last: bool, motions: &mut SolverBodies<D>) {
        let Self { schedule, links, impulses, searches, corrections, .. } = self;
        let indices = || schedule.links.iter().map(|&index| index as usize);
        let next = |index: usize| links[index].inverse_mass.times(impulses[index]);
        for index in indices() {
            let search = &mut searches[schedule.component(index)];
            search.turn = max(search.turn, next(index).angular.length());
        }
        for (index, correction) in indices().zip(corrections.iter_mut()) {
            let search = &searches[schedule.component(index)];
            let change = if search.has_failed() {
                let undone = correction.times(if is_last { -1.0 } else { BACKTRACK - 1.0 });
                *correction = correction.plus(undone);
                undone
            } else {
                *correction =
                    if is_last { Record::zero() } else { next(index).times(min(MAX_TURN / search.turn, 1.0)) };
                *correction
            };
            motions.displacements[index] = motions.displacements[index].plus(change);
        }
        for root in indices().filter(|&index| schedule.component(index) == index) {
            let search = &mut searches[root];
            *search = LineSearch { before: min(search.now, search.before), now: 0.0, turn: 0.0 };
        }
    }
}
