//! The whole step beside Box3D, Box2D and Rapier, with its chart; then how its cost grows with the number of bodies.
//!
//! Arguments choose less. `3d` or `2d` and the names of scenes run those for kolari alone, which suits a profiler;
//! `peers` brings the others back. `growth` gives just the last table.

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

use std::{env, fs};

use contestant::contestants;
use kolari_benches::library::Width;
use kolari_benches::{Table, figure};
use race::{Row, race};
use scenes::{SCENES, Scene};

/// Prints the table of these scenes.
fn compare(dimensions: usize, scenes: &[Scene], with_peers: bool) -> Vec<Row> {
    let contestants = contestants(dimensions);
    let contestants = if with_peers { &contestants[..] } else { &contestants[..1] };
    let names: Vec<_> = contestants.iter().map(|contestant| contestant.name).collect();
    let columns = [&["Scene, bodies"], &names[..], &["fastest peer / kolari", "At the end"], &names[..]].concat();
    let title = format!("{dimensions}D, microseconds a step: mean (worst). kolari uses {}.", Width::chosen().name);
    let table = Table::new(&title, &columns);

    let mut rows = Vec::new();
    for (name, build) in scenes {
        let trial = build(dimensions);
        let label = format!("{name}, {}", trial.dynamic_bodies().len());
        let row = Row { label, outcomes: race(&trial, contestants) };
        let times = row.outcomes.iter().map(|outcome| format!("{} ({})", figure(outcome.mean), figure(outcome.worst)));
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
    let known = [&SCENES.map(|(name, _)| name)[..], &["2d", "3d", "peers", "growth"]].concat();
    assert!(arguments.iter().all(|argument| known.contains(&argument.as_str())), "the arguments are {known:?}");
    let given = |word: &str| arguments.iter().any(|argument| argument == word);
    let dimensions: Vec<_> =
        [3, 2].into_iter().filter(|n| given(&format!("{n}d")) || given("2d") == given("3d")).collect();
    let every_scene = !SCENES.iter().any(|(name, _)| given(name));
    let scenes: Vec<_> = SCENES.into_iter().filter(|(name, _)| every_scene || given(name)).collect();

    if !given("growth") {
        let with_peers = arguments.is_empty() || given("peers");
        let panels: Vec<_> = dimensions.iter().map(|&n| (n, compare(n, &scenes, with_peers))).collect();
        if arguments.is_empty() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/step.svg");
            fs::write(path, chart::draw(&panels)).expect("the chart can be written");
        }
    }
    if arguments.is_empty() || given("growth") {
        growth::run(&dimensions);
    }
}
