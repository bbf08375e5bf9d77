//! Two workers against one, by the clock on the wall. It needs two cores with nothing else to do.

use std::time::Instant;

use kolari_benches::world::World;
use kolari_benches::{Table, figure};

use crate::contestant::contestants;
use crate::race::race;
use crate::scenes::Scene;

/// The scenes that it runs unless others are named.
pub const USUAL: [&str; 5] = ["pyramid", "pile", "hulls", "terrain", "net"];

fn wall_seconds(work: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Prints the table of these scenes, for kolari and for Box2D or Box3D.
pub fn run(dimensions: usize, scenes: &[Scene]) {
    let contestants = &contestants(dimensions)[..2];
    let [own, peer] = [0, 1].map(|k| format!("{}, 2 workers", contestants[k].name));
    let columns = ["Scene, bodies", &own, "gain over 1", &peer, "gain over 1", "peer / kolari"];
    let table = Table::new(&format!("{dimensions}D, mean microseconds a step."), &columns);
    for (name, build) in scenes {
        let trial = build(dimensions);
        let label = format!("{name}, {}", trial.dynamic_bodies().len());
        let worlds = [1, 2].map(|workers| World { workers, ..trial.world.clone() });
        let entries = Vec::from_iter(
            contestants.iter().flat_map(|contestant| worlds.each_ref().map(|world| (contestant, world))),
        );
        let means = Vec::from_iter(race(&trial, &entries, wall_seconds).iter().map(|outcome| outcome.mean));
        let ratio = |over: usize, under: usize| format!("{:.2}", means[over] / means[under]);
        table.row(&label, [figure(means[1]), ratio(0, 1), figure(means[3]), ratio(2, 3), ratio(3, 1)]);
    }
}
