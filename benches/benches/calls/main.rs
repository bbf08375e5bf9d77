//! The drop-in intersection routines beside their peers: one pair, from two poses to its contact points.
//! Then klCollidePairs on the same pairs, which the argument `batches` runs alone.

mod batches;
mod flat;
mod pairs;
mod solid;

use kolari_benches::{Race, Table};
use pairs::{Family, Pair, Sample};

const MOST_POINTS: usize = 8;
const FAMILIES: [(&str, Family); 6] = [
    ("boxes, shallow", Family::Shallow),
    ("boxes, resting", Family::Resting),
    ("boxes, mixed", Family::Mixed),
    ("boxes, apart", Family::Apart),
    ("ball and box", Family::BallBox),
    ("two balls", Family::BallBall),
];

/// A race in which everyone must first show that they tell touching from apart.
struct Contest<'a> {
    sample: &'a Sample,
    race: Race<'a>,
}

impl<'a> Contest<'a> {
    fn new(sample: &'a Sample) -> Self {
        Self { sample, race: Race::new(sample.pairs.len()) }
    }

    fn enter(self, name: &'static str, mut touches: impl FnMut(&Pair) -> bool + 'a) -> Self {
        let pairs = &self.sample.pairs;
        let wrong = pairs.iter().filter(|pair| touches(pair) != pair.touches).count();
        assert!(100 * wrong < pairs.len(), "{name} is wrong about {wrong} of {} pairs", pairs.len());
        Self { race: self.race.enter(name, move |index| touches(&pairs[index])), ..self }
    }
}

/// Lends one of kolari's routines its buffers: the points on each shape, and the normal.
fn with_buffers(routine: impl Fn(&Pair, [*mut f32; 3]) -> i32) -> impl FnMut(&Pair) -> bool {
    let mut buffers = [[0.0; 3 * MOST_POINTS]; 3];
    move |pair| routine(pair, buffers.each_mut().map(|buffer| buffer.as_mut_ptr())) != 0
}

fn main() {
    if !std::env::args().any(|argument| argument == "batches") {
        single_calls();
    }
    batches::run(3);
    batches::run(2);
}

fn single_calls() {
    let table = Table::versus("3D, nanoseconds a pair", "Pair", &["ODE", "Bullet", "parry", "Box3D"]);
    for (label, family) in FAMILIES {
        table.race(label, &solid::contest(family, &Sample::new(family, 3)).race.run());
    }
    let table = Table::versus("2D, nanoseconds a pair", "Pair", &["parry", "Box2D"]);
    for (label, family) in FAMILIES {
        table.race(label, &flat::contest(family, &Sample::new(family, 2)).race.run());
    }
}
