//! The whole step beside Box3D, Box2D and Rapier, with its chart; then how its cost grows with the number of bodies.
//!
//! Arguments choose less. `3d` or `2d` and the names of scenes run those for kolari alone, at the width that
//! `KOLARI_SIMD` allows, which suits a profiler; `peers` brings the others back. `growth` gives just the last table.

mod box2d;
mod box3d;
mod chart;
mod growth;
mod rapier;
mod scenes;

use std::{env, fs};

use kolari_benches::library::Width;
use kolari_benches::scene::{Motion, Scene, State, World};
use kolari_benches::{Table, call, cpu_seconds, figure};
use scenes::Trial;

const DT: f32 = 1.0 / 60.0;
/// What Box2D's manual advises, and the default of Rapier and kolari.
const SUBSTEPS: i32 = 4;
const STEPS_A_TURN: usize = 10;
const ROUNDS: usize = 2;

trait Engine {
    fn step(&mut self);
    fn motion(&self, body: usize) -> Motion;
}

impl Engine for Scene {
    fn step(&mut self) {
        // SAFETY: the scene is live, and the count is that of its bodies.
        let skipped = match &mut self.state {
            State::Flat(scene, all) => unsafe {
                call!(self.width => klStep2D(*scene, all.as_mut_ptr().cast(), all.len() as i32, DT))
            },
            State::Solid(scene, all) => unsafe {
                call!(self.width => klStep3D(*scene, all.as_mut_ptr().cast(), all.len() as i32, DT))
            },
        };
        assert_eq!(skipped, 0);
    }

    fn motion(&self, body: usize) -> Motion {
        Scene::motion(self, body)
    }
}

#[derive(Clone, Copy)]
enum Contestant {
    Kolari(&'static Width),
    Box2D,
    Box3D,
    Rapier,
}

impl Contestant {
    /// kolari comes first, at its widest.
    fn all(dimensions: usize, with_peers: bool) -> Vec<Self> {
        if !with_peers {
            return vec![Self::Kolari(Width::chosen())];
        }
        let peers = [if dimensions == 2 { Self::Box2D } else { Self::Box3D }, Self::Rapier];
        Width::all().iter().map(Self::Kolari).chain(peers).collect()
    }

    fn is_kolari(self) -> bool {
        matches!(self, Self::Kolari(_))
    }

    fn name(self) -> String {
        match self {
            Self::Kolari(width) => format!("kolari {}", width.name),
            Self::Box2D => "Box2D".into(),
            Self::Box3D => "Box3D".into(),
            Self::Rapier => "Rapier".into(),
        }
    }

    fn start(self, world: &World) -> Box<dyn Engine> {
        match self {
            Self::Kolari(width) => Box::new(Scene::new(width, world)),
            Self::Box2D => Box::new(box2d::Box2D::new(world)),
            Self::Box3D => Box::new(box3d::Box3D::new(world)),
            Self::Rapier if world.dimensions == 2 => Box::new(rapier::Flat::new(world)),
            Self::Rapier => Box::new(rapier::Solid::new(world)),
        }
    }
}

/// How one contestant did in one scene.
struct Outcome {
    contestant: Contestant,
    milliseconds: f64,
    quality: String,
}

/// A line of the table, and a group of bars in the chart.
struct Row {
    label: String,
    outcomes: Vec<Outcome>,
}

impl Row {
    /// The time of the fastest peer over that of kolari at its widest.
    fn lead(&self) -> Option<f64> {
        let peers = self.outcomes.iter().filter(|outcome| !outcome.contestant.is_kolari());
        Some(peers.map(|peer| peer.milliseconds).reduce(f64::min)? / self.outcomes[0].milliseconds)
    }
}

/// The contestants take short turns at the same stretch of the scene, and each stretch counts at its best round.
fn race(trial: &Trial, contestants: &[Contestant]) -> Row {
    let mut best = vec![vec![f64::INFINITY; trial.timed_steps / STEPS_A_TURN]; contestants.len()];
    let mut ends: Vec<Vec<Motion>> = Vec::new();
    for _ in 0..ROUNDS {
        let mut engines: Vec<_> = contestants.iter().map(|contestant| contestant.start(&trial.world)).collect();
        engines.iter_mut().for_each(|engine| (0..trial.settling_steps).for_each(|_| engine.step()));
        for turn in 0..trial.timed_steps / STEPS_A_TURN {
            for (engine, best) in engines.iter_mut().zip(&mut best) {
                best[turn] = best[turn].min(cpu_seconds(|| (0..STEPS_A_TURN).for_each(|_| engine.step())));
            }
        }
        let bodies = 0..trial.world.bodies.len();
        ends = engines.iter().map(|engine| bodies.clone().map(|body| engine.motion(body)).collect()).collect();
    }
    let outcomes = contestants.iter().zip(best).zip(&ends).map(|((&contestant, turns), end)| {
        assert!(!contestant.is_kolari() || *end == ends[0], "the widths of kolari disagree");
        let milliseconds = 1e3 * turns.iter().sum::<f64>() / trial.timed_steps as f64;
        Outcome { contestant, milliseconds, quality: trial.quality(end) }
    });
    Row { label: format!("{}, {}", trial.name, trial.movable().count()), outcomes: outcomes.collect() }
}

/// Prints the tables of time and of quality for these scenes.
fn compare(dimensions: usize, names: &[&'static str], with_peers: bool) -> Vec<Row> {
    let contestants = Contestant::all(dimensions, with_peers);
    let heads: Vec<_> = contestants.iter().map(|contestant| contestant.name()).collect();
    let heads: Vec<_> = heads.iter().map(String::as_str).collect();
    let title = format!("{dimensions}D, milliseconds a step");
    let table = Table::new(&title, &[&["Scene, bodies"], &heads[..], &["fastest peer / kolari"]].concat());
    let (mut rows, mut measures) = (Vec::new(), Vec::new());
    for name in names {
        let trial = Trial::new(name, dimensions);
        let row = race(&trial, &contestants);
        let lead = row.lead().map(figure).unwrap_or_default();
        table.row(&row.label, row.outcomes.iter().map(|outcome| figure(outcome.milliseconds)).chain([lead]));
        measures.push(format!("{name}: {}", trial.measure()));
        rows.push(row);
    }

    // Every width of kolari has the same quality, so only the last of them gets a column.
    let first = contestants.iter().filter(|contestant| contestant.is_kolari()).count() - 1;
    let table =
        Table::new(&format!("{dimensions}D, at the end"), &[&["Scene", "kolari"], &heads[first + 1..]].concat());
    for (row, measure) in rows.iter().zip(measures) {
        table.row(&measure, row.outcomes[first..].iter().map(|outcome| outcome.quality.clone()));
    }
    rows
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let known = [&scenes::NAMES[..], &["2d", "3d", "peers", "growth"]].concat();
    assert!(arguments.iter().all(|argument| known.contains(&argument.as_str())), "the arguments are {known:?}");
    let given = |word: &str| arguments.iter().any(|argument| argument == word);
    let dimensions: Vec<_> =
        [3, 2].into_iter().filter(|n| given(&format!("{n}d")) || given("2d") == given("3d")).collect();
    let every_scene = !scenes::NAMES.iter().any(|name| given(name));
    let names: Vec<_> = scenes::NAMES.into_iter().filter(|name| every_scene || given(name)).collect();

    if !given("growth") {
        let with_peers = arguments.is_empty() || given("peers");
        let panels: Vec<_> = dimensions.iter().map(|&n| (n, compare(n, &names, with_peers))).collect();
        if arguments.is_empty() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/step.svg");
            fs::write(path, chart::draw(&panels)).expect("the chart can be written");
        }
    }
    if arguments.is_empty() || given("growth") {
        growth::run(&dimensions);
    }
}
