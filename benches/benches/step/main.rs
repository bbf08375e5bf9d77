//! The whole step beside Box3D, Box2D and Rapier, with its chart; then how its cost grows with the number of bodies.
//!
//! Arguments choose less. `3d` or `2d` and the names of scenes run those for kolari alone, which suits a profiler;
//! `peers` brings the others back. `growth` gives just the last table, and `joints` stands for the scenes with joints,
//! which run only when asked for. `workers` gives another table instead: two workers against one.

mod box2d;
mod box3d;
mod chart;
mod contestant;
mod growth;
mod quality;
mod race;
mod rapier;
mod scenes;
mod trial;
mod workers;

use std::{env, fs};

use contestant::contestants;
use kolari_benches::{Table, cpu_seconds, figure};
use race::{Row, race};
use scenes::{JOINT_SCENES, SCENES, Scene};

/// Prints the table of these scenes.
fn compare(dimensions: usize, scenes: &[Scene], with_peers: bool, with_gaps: bool) -> Vec<Row> {
    let contestants = contestants(dimensions);
    let contestants = if with_peers { &contestants[..] } else { &contestants[..1] };
    let names: Vec<_> = contestants.iter().map(|contestant| contestant.name).collect();
    let (counted, and_gaps) = if with_gaps { ("Scene, joints", ", and the worst gap") } else { ("Scene, bodies", "") };
    let columns = [&[counted], &names[..], &["fastest peer / kolari", "At the end"], &names[..]].concat();
    let title = format!("{dimensions}D, microseconds a step: mean (worst){and_gaps}.");
    let table = Table::new(&title, &columns);

    let mut rows = Vec::new();
    for (name, build) in scenes {
        let trial = build(dimensions);
        let count = if with_gaps { trial.world.joints.len() } else { trial.dynamic_bodies().len() };
        let entries = Vec::from_iter(contestants.iter().map(|contestant| (contestant, &trial.world)));
        let row = Row { label: format!("{name}, {count}"), outcomes: race(&trial, &entries, |work| cpu_seconds(work)) };
        let times = row.outcomes.iter().map(|outcome| {
            let gap = if with_gaps { format!(", {} mm", figure(outcome.gap)) } else { String::new() };
            format!("{} ({}){gap}", figure(outcome.mean), figure(outcome.worst))
        });
        let middle = [row.lead().map(ratio).unwrap_or_default(), trial.measure.name().into()];
        table.row(&row.label, times.chain(middle).chain(row.outcomes.iter().map(|outcome| outcome.quality.clone())));
        rows.push(row);
    }
    if let Some(product) = rows.iter().map(Row::lead).product::<Option<f64>>() {
        let mut cells = vec![String::new(); columns.len() - 1];
        cells[names.len()] = ratio(product.powf(1.0 / rows.len() as f64));
        table.row("geometric mean", cells);
    }
    rows
}

fn ratio(value: f64) -> String {
    format!("{value:.2}")
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let names: Vec<_> = SCENES.iter().chain(&JOINT_SCENES).map(|&(name, _)| name).collect();
    let known = [&names[..], &["2d", "3d", "peers", "joints", "growth", "workers"]].concat();
    assert!(arguments.iter().all(|argument| known.contains(&argument.as_str())), "the arguments are {known:?}");
    let given = |word: &str| arguments.iter().any(|argument| argument == word);
    let dimensions: Vec<_> =
        [3, 2].into_iter().filter(|n| given(&format!("{n}d")) || given("2d") == given("3d")).collect();
    if given("workers") {
        let chosen = |name: &str| {
            if names.iter().any(|name| given(name)) { given(name) } else { workers::USUAL.contains(&name) }
        };
        let scenes = Vec::from_iter(SCENES.into_iter().chain(JOINT_SCENES).filter(|(name, _)| chosen(name)));
        return dimensions.iter().for_each(|&n| workers::run(n, &scenes));
    }
    let every_scene = !names.iter().chain(&["joints", "growth"]).any(|name| given(name));
    let with_peers = arguments.is_empty() || given("peers");
    let tables = |scenes: &[Scene], all: bool, with_gaps: bool| -> Vec<_> {
        let scenes: Vec<_> = scenes.iter().copied().filter(|(name, _)| all || given(name)).collect();
        let dimensions = dimensions.iter().filter(|_| !scenes.is_empty());
        dimensions.map(|&n| (n, compare(n, &scenes, with_peers, with_gaps))).collect()
    };

    let panels = tables(&SCENES, every_scene, false);
    if arguments.is_empty() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/step.svg");
        fs::write(path, chart::draw(&panels)).expect("the chart can be written");
    }
    tables(&JOINT_SCENES, given("joints"), true);
    if arguments.is_empty() || given("growth") {
        growth::run(&dimensions);
    }
}
