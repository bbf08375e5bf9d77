//! The stages of a step, and the step that joins them.
//!
//! A scene has no bodies of its own, only a picture of the engine's. Before each call it is told what has changed
//! ([`Scene::renumber`], [`Scene::put`]), and afterwards it tells what to write back ([`Scene::results`]).

mod broad;
mod description;
mod edit;
mod forecast;
mod guard;
mod narrow;
mod pairs;
mod pool;
mod query;
mod roster;
mod shuffle;
mod sleep;
mod stages;
mod step;

use broad::BroadPhase;
pub use description::{Body, Contact, Event, NOBODY, Settings, Shapes, State};
use narrow::Narrow;
use pairs::Pairs;
pub use query::Colliders;
use roster::{BodySet, Role};
use shuffle::Permutation;
use sleep::Islands;
use stages::Stages;

use crate::dynamics::{Dynamics, Effort, Solver};
use crate::memory::Buffer;

/// The most bodies in a scene.
pub const MAX_BODIES: usize = 1 << 24;

/// The step that bodies are placed in the tree for, until one has been taken.
const FIRST_DT: f32 = 1.0 / 60.0;

/// All that is kept from one call to the next.
pub struct Scene<D: Dynamics> {
    settings: Settings<D>,
    roster: BodySet<D>,
    broad: BroadPhase<D>,
    pairs: Pairs<D>,
    narrow: Narrow<D>,
    solver: Solver<D>,
    patrol: Islands,
    stages: Stages<D>,
    shuffle: Permutation,
    scratch: Buffer<u32>,
    /// The movers whose last result was not sound.
    failed: Buffer<u32>,
    /// Those of the last step.
    events: Buffer<Event>,
    /// The last life that was given to a body.
    lives: u32,
    /// The step that the bodies' forecasts are for.
    forecast_dt: f32,
    /// Every mover needs a new forecast.
    outdated: bool,
    /// Some edited body does.
    unplaced: bool,
    /// Some body has been edited since the last step.
    edited: bool,
    /// Some body has jumped since the last step.
    jumped: bool,
}

impl<D: Dynamics> Scene<D> {
    /// A scene of no bodies, which owns no memory.
    pub fn new(settings: Settings<D>) -> Self {
        Self {
            settings,
            roster: BodySet::default(),
            broad: BroadPhase::default(),
            pairs: Pairs::default(),
            narrow: Narrow::default(),
            solver: Solver::default(),
            patrol: Islands::default(),
            stages: Stages::default(),
            shuffle: Permutation::default(),
            scratch: Buffer::new(),
            failed: Buffer::new(),
            events: Buffer::new(),
            lives: 0,
            forecast_dt: FIRST_DT,
            outdated: false,
            unplaced: false,
            edited: false,
            jumped: false,
        }
    }

    /// Changes the settings. If they differ, every body wakes.
    pub fn configure(&mut self, settings: Settings<D>) {
        if core::mem::replace(&mut self.settings, settings) != settings {
            (self.pairs.graph.alarm.general, self.outdated) = (true, true);
        }
    }

    /// Forgets every body, and keeps the memory. From here on the scene behaves as a new one does.
    pub fn reset(&mut self) {
        self.roster.clear();
        self.broad.clear();
        self.pairs.clear();
        self.patrol.clear();
        self.stages.clear();
        self.failed.clear();
        self.events.clear();
        (self.lives, self.forecast_dt) = (0, FIRST_DT);
    }

    /// The number of bodies, valid or not.
    pub fn len(&self) -> usize {
        self.roster.tags.len()
    }

    /// A body's id.
    pub fn id(&self, index: usize) -> u32 {
        self.roster.tags[index].id
    }

    /// Whether a body is asleep.
    pub fn is_asleep(&self, index: usize) -> bool {
        self.roster.tags[index].role == Role::Asleep
    }

    /// The new state of each body that the last call moved, or `None` if it was not sound and the body has kept its old.
    pub fn results(&self) -> impl Iterator<Item = (usize, Option<State<D>>)> {
        let mut failed = self.failed.iter().peekable();
        self.roster.movers.iter().map(move |body| {
            let rigid = &self.roster.rigids[*body as usize];
            let (solid, progress) = (&rigid.transform.solid, &rigid.motion);
            let state = State {
                position: solid.position.into(),
                orientation: D::orientation(solid.rotation, progress.angle),
                velocity: progress.velocity.linear.into(),
                spin: progress.velocity.angular.into(),
            };
            (*body as usize, failed.next_if_eq(&body).is_none().then_some(state))
        })
    }

    /// Visits the contacts of the bodies that touched in the last step, as they were when it began.
    pub fn contacts(&self, visit: &mut dyn FnMut(&Contact<D>)) {
        let pool = &self.pairs.graph.pool;
        for pair in self.pairs.list.iter().filter(|pair| pair.touching) {
            let centres = pair.bodies.map(|body| self.roster.rigids[body as usize].motion.before.into());
            // A contact that was found ahead lies where the bodies meet, which is clearest from one that stays put.
            let side = usize::from(self.roster.tags[pair.bodies[0] as usize].is_movable());
            for contact in pool.chain(pair.chain).map(|place| &pool.contacts[place as usize]) {
                let centre =
                    if side == 0 { centres[0] } else { centres[1] + D::Vector::from(contact.found.patch.offset) };
                let (impulses, friction) = contact.impulses();
                visit(&Contact {
                    bodies: pair.bodies,
                    manifold: contact.manifold(centre),
                    impulses,
                    friction,
                    sensor: pair.sensor,
                });
            }
        }
    }

    /// The pairs that began or ceased to touch in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn effort(&self) -> Effort {
        let Settings { substeps, iterations, units_per_meter, bounce_threshold, .. } = self.settings;
        Effort { substeps, iterations, units_per_meter, bounce_threshold }
    }
}
