//! The stages of a step, and the step that joins them.
//!
//! A scene has no bodies of its own, only a copy of the engine's. Before each call it is told what has changed
//! (see `edit`), and afterwards it tells what to write back ([`Scene::results`]).
//!
//! A body has an *index* in the engine's array, which the engine may change, and a *slot* here, which it keeps for
//! life. A step's work is in proportion to what is awake. Its results depend on the bodies, their sleep timers, and the
//! contacts and joints in their order. They do not depend on the slots, or on the shape or history of a tree.

mod bodies;
mod broad_phase;
mod ccd;
mod character;
mod contact_graph;
mod description;
mod edit;
mod events;
mod filter;
mod islands;
mod joints;
mod manifold_pool;
mod narrow_phase;
mod outcome;
mod pair_lists;
mod proxy;
mod query;
mod rules;
mod snapshot;
mod stages;
mod step;

use bodies::{BodySet, Role};
use broad_phase::BroadPhase;
use ccd::Ccd;
pub use character::{Character, Embedded, MAX_CHARACTER_HITS, Moved, check_character_shape};
use contact_graph::ContactGraph;
pub use description::{
    Body, Contact, ContactHook, Event, LocalShape, Mix, NO_BODY, Outcome, Rule, Settings, Shapes, State,
};
use islands::Islands;
use joints::JointSet;
pub use joints::{BodyName, JointDefinition, JointState, MAX_JOINTS, Mounting, NEW_JOINT};
use narrow_phase::ContactFinder;
pub use query::Colliders;
use rules::Rules;
pub use snapshot::{SavedScene, read_aabb, write_aabb};
use stages::Stages;

use crate::dynamics::{Dynamics, Solver, SolverSettings, TimeStep};
use crate::memory::Buffer;
use crate::parallel::Lists;

/// The most bodies in a scene.
pub const MAX_BODIES: usize = 1 << 24;

/// Bodies at rest have a speculative contact within this distance, in metres, so that jitter does not lose its forces.
const MARGIN: f32 = 0.02;
/// Bodies that bear no load on each other begin to touch within the first of these, in metres, and cease to beyond the
/// second, so that events do not flicker.
const TOUCHING: [f32; 2] = [0.001, 0.005];

/// All that is kept from one call to the next.
pub struct Scene<D: Dynamics> {
    settings: Settings<D>,
    bodies: BodySet<D>,
    broad_phase: BroadPhase<D>,
    graph: ContactGraph<D>,
    islands: Islands,
    joints: JointSet<D>,
    /// The last step.
    time: TimeStep,
    stages: Stages<D>,

    narrow_phase: ContactFinder<D>,
    rules: Rules<D>,
    solver: Solver<D>,
    ccd: Ccd<D>,
    lists: Lists,
    /// How many steps with several workers are left until the awake list is next put in order.
    steps_to_reorder: u32,

    /// The bodies that the last call moved, and those of them whose result was not valid.
    moved: Buffer<u32>,
    failed: Buffer<u32>,
    /// Those of the last step.
    events: Buffer<Event>,

    /// The length of step that the awake bodies' AABBs are for, or `None` if they are all out of date.
    predicted_for: Option<f32>,
    /// The awake bodies that have been edited since, so that theirs are.
    edited: Buffer<u32>,
}

impl<D: Dynamics> Scene<D> {
    /// A scene of no bodies, which owns no memory.
    pub fn new(settings: Settings<D>) -> Self {
        Self {
            settings,
            bodies: BodySet::default(),
            broad_phase: BroadPhase::default(),
            graph: ContactGraph::default(),
            islands: Islands::default(),
            joints: JointSet::default(),
            time: TimeStep::initial(settings.units),
            stages: Stages::default(),
            narrow_phase: ContactFinder::default(),
            rules: Rules::default(),
            solver: Solver::default(),
            ccd: Ccd::default(),
            lists: Lists::default(),
            steps_to_reorder: 0,
            moved: Buffer::new(),
            failed: Buffer::new(),
            events: Buffer::new(),
            predicted_for: None,
            edited: Buffer::new(),
        }
    }

    /// Changes the settings. If they differ, every body wakes.
    pub fn configure(&mut self, settings: Settings<D>) {
        if settings.units.second != self.settings.units.second {
            self.time = TimeStep::initial(settings.units);
        }
        if core::mem::replace(&mut self.settings, settings) != settings {
            self.islands.wake_all = true;
            self.predicted_for = None;
        }
    }

    /// Forgets every body, and keeps the memory. From here on the scene behaves as a new one does.
    pub fn reset(&mut self) {
        self.bodies.clear();
        self.broad_phase.clear();
        self.graph.clear();
        self.islands.clear();
        self.joints.reset();
        self.stages.clear();
        [&mut self.moved, &mut self.failed, &mut self.edited].into_iter().for_each(Buffer::clear);
        self.events.clear();
        (self.time, self.predicted_for) = (TimeStep::initial(self.settings.units), None);
    }

    /// The number of bodies, valid or not.
    pub fn len(&self) -> usize {
        self.bodies.slots.len()
    }

    /// How many are awake or kinematic.
    pub fn awake_count(&self) -> usize {
        self.bodies.awake.len()
    }

    /// The slot of the body at each index.
    #[inline(always)]
    pub fn slots(&self) -> &[u32] {
        &self.bodies.slots
    }

    /// The id of the body at an index.
    pub fn id(&self, index: usize) -> u32 {
        self.bodies.tag(self.slots()[index]).id
    }

    /// Whether the body at an index is asleep.
    pub fn is_asleep(&self, index: usize) -> bool {
        self.bodies.tag(self.slots()[index]).role == Role::Asleep
    }

    /// Whether the body in a slot is kinematic.
    pub fn is_kinematic(&self, slot: u32) -> bool {
        self.bodies.tag(slot).role == Role::Kinematic
    }

    /// Whether the body in a slot takes no part.
    pub fn is_absent(&self, slot: u32) -> bool {
        self.bodies.tag(slot).role == Role::Absent
    }

    /// The index of each body that is awake, or was in the last call. Some come twice.
    pub fn awake_indices(&self) -> impl Iterator<Item = u32> {
        let indices = self.moved.iter().chain(self.bodies.awake.iter()).map(|&slot| self.bodies.index(slot));
        indices.filter(|&index| index != NO_BODY)
    }

    /// Visits the contacts of the bodies that touched in the last step, as they were when it began.
    pub fn contacts(&self, visit: &mut dyn FnMut(&Contact<D>)) {
        let ids = self.graph.contacts.iter().copied().chain(self.sleeping_contacts());
        self.graph.visit_touching(ids, &self.bodies, visit);
    }

    /// The pairs that began or ceased to touch in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn margin(&self) -> f32 {
        MARGIN * self.settings.units.metre
    }

    fn solver_settings(&self) -> SolverSettings {
        let Settings { substeps, iterations, units, contact_hertz, bounce_threshold, .. } = self.settings;
        let touching = TOUCHING.map(|distance| distance * units.metre);
        SolverSettings { substeps, iterations, units, contact_hertz, bounce_threshold, touching }
    }
}
