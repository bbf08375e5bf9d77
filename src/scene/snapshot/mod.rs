//! Saving and restoring the scene's state. `docs/snapshot-format.md` defines the words.
//!
//! Bodies are named by their indices, and every list is in an order that the calls so far decide. So two scenes that
//! would go on alike have the same bytes, whatever their slots and trees are.
//!
//! A load has two halves. [`SavedScene::read`] checks every word and changes nothing. [`Scene::restore`] refuses
//! nothing, and leaves out whatever does not fit the bodies as they turn out to be.

mod bodies;
mod manifold;
mod pairs;
mod reports;

use bodies::SavedBodies;
use pairs::SavedPairs;
use reports::SavedReports;

use super::Scene;
use super::joints::SavedJoints;
use super::stages::SavedStages;
use crate::dynamics::{Dynamics, TimeStep};
use crate::error::Result;
use crate::math::MAX_MAGNITUDE;
use crate::snapshot::{Reader, Writer, expect, flag};

use bodies::Orientations;
pub use bodies::{read_aabb, write_aabb};
pub(super) use manifold::{read_manifold, write_manifold};

/// The settings have changed, so every island is to wake.
const WAKE_ALL: u32 = 1;
/// Some pair may have no body that moves.
const IDLE_PAIRS: u32 = 2;
/// The fat AABBs allow for another step as long as the last.
const PREDICTED: u32 = 4;

/// The checked contents of a snapshot, with indices for their bodies.
#[derive(Default)]
pub struct SavedScene<D: Dynamics> {
    flags: u32,
    /// The last step's length, the usual one, and the time since islands were looked for.
    times: [f32; 3],
    bodies: SavedBodies<D>,
    pairs: SavedPairs<D>,
    joints: SavedJoints<D>,
    stages: SavedStages<D>,
    reports: SavedReports<D>,
}

impl<D: Dynamics> SavedScene<D> {
    /// Reads the state of a scene of so many bodies and joints.
    pub fn read(&mut self, input: &mut Reader, bodies: usize, joints: usize) -> Result<()> {
        self.flags = input.flags(WAKE_ALL | IDLE_PAIRS | PREDICTED)?;
        let [dt, usual]: [f32; 2] = input.within(2.0 * MAX_MAGNITUDE)?;
        self.times = [dt, usual, input.finite()?];
        expect(dt > 0.0 && usual > 0.0 && self.times[2] >= 0.0)?;
        self.bodies.read(input, bodies)?;
        self.pairs.read(input, bodies)?;
        self.joints.read(input, bodies, joints)?;
        self.stages.read(input, bodies)?;
        self.reports.read(input, bodies)
    }
}

impl<D: Dynamics> Scene<D> {
    /// Writes the state. Only working memory changes. `is_rounded` says that positions are replaced by those of the
    /// engine after a step has predicted the next: see [`Self::for_each_outcome`].
    pub fn save(&mut self, out: &mut Writer, orientations: Orientations<D>, is_rounded: bool) -> Result<()> {
        let (islands, predicted) = (&self.islands, self.predicted_for.is_some());
        out.put(
            &(flag(islands.wake_all, WAKE_ALL)
                | flag(islands.has_idle_contacts, IDLE_PAIRS)
                | flag(predicted, PREDICTED)),
        );
        out.put(&[self.time.dt, self.time.usual, islands.waited]);
        self.islands.number(&self.bodies);
        self.save_bodies(out, orientations, is_rounded);
        self.save_pairs(out)?;
        self.save_joints(out)?;
        self.stages.save(out, &self.bodies);
        self.save_reports(out);
        Ok(())
    }

    /// Takes on a state. Each body must have been put as it was at the save. After an error the scene must be reset.
    pub fn restore(&mut self, saved: &mut SavedScene<D>, orientations: Orientations<D>) -> Result<()> {
        let [dt, usual, waited] = saved.times;
        self.time = TimeStep { dt, usual };
        let has_all_pairs = self.list_earlier_pairs()?;
        self.graph.forget_pairs(&mut self.bodies)?;
        let has_same_roles = self.restore_bodies(&saved.bodies, orientations)?;
        self.restore_pairs(&mut saved.pairs)?;
        let has_same_exclusions = self.restore_joints(&saved.joints)?;
        if !(has_all_pairs && has_same_roles && has_same_exclusions) {
            self.search_afresh();
        }
        self.restore_resets(&saved.bodies)?;
        self.stages.restore(&saved.stages, &self.bodies)?;
        self.restore_reports(&saved.reports)?;
        self.islands.waited = waited;
        (self.islands.wake_all, self.islands.has_idle_contacts) =
            (saved.flags & WAKE_ALL != 0, saved.flags & IDLE_PAIRS != 0);
        self.predicted_for = (saved.flags & PREDICTED != 0).then_some(dt);
        self.broad_phase.update_trees(&self.bodies.awake)
    }
}

/// Two different bodies among so many.
#[inline(always)]
pub(super) fn read_two(input: &mut Reader, bodies: usize) -> Result<[u32; 2]> {
    let [a, b] = [input.below(bodies)?, input.below(bodies)?];
    expect(a != b).map(|()| [a, b])
}
