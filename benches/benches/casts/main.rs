//! `klRayCast`, `klSweep` and `klHullCreate` beside parry. Both sides start from a position and an orientation, and end
//! with a time, a point and a normal in the world.

mod flat;
mod solid;

use std::f32::consts::PI;

use fastrand::Rng;
use glam::Vec3;
use kolari::ffi::{KL_BOX, KL_CAPSULE, KL_CONE, KL_CYLINDER, KL_HULL, KL_PLANE, KL_SPHERE};
use kolari_benches::{Race, Table, figure};

const KINDS: [(i32, &str); 7] = [
    (KL_SPHERE, "sphere"),
    (KL_CAPSULE, "capsule"),
    (KL_BOX, "box"),
    (KL_HULL, "hull"),
    (KL_PLANE, "plane"),
    (KL_CYLINDER, "cylinder"),
    (KL_CONE, "cone"),
];

/// The sweeps, as indices into [`KINDS`].
const PAIRS: [[usize; 2]; 10] = [[0, 0], [0, 2], [0, 3], [1, 1], [1, 2], [2, 2], [2, 4], [3, 3], [5, 2], [6, 5]];

/// How many shapes of a kind the casts are drawn from.
const VARIETY: usize = 32;

/// A body in motion. In 2D the orientation is an angle first, and the spin is about z.
struct Body {
    shape: usize,
    position: [f32; 3],
    orientation: [f32; 4],
    velocity: [f32; 3],
    spin: [f32; 3],
}

/// The casts of one dimension, each by kolari and by parry. They return the time of a hit up to 1.
trait Casts: Default {
    const AXES: usize;

    /// Adds a shape for both sides.
    fn add(&mut self, kind: i32, size: Vec3, points: &[Vec3]);
    /// The ray is the path of `from`.
    fn our_ray(&self, from: &Body, to: &Body) -> Option<f32>;
    fn their_ray(&self, from: &Body, to: &Body) -> Option<f32>;
    fn our_sweep(&self, first: &Body, second: &Body) -> Option<f32>;
    fn their_sweep(&self, first: &Body, second: &Body) -> Option<f32>;
    fn their_turning_sweep(&self, first: &Body, second: &Body) -> Option<f32>;
}

fn point(random: &mut Rng, axes: usize, half: f32) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| if axis < axes { (random.f32() * 2.0 - 1.0) * half } else { 0.0 }))
}

/// Pairs that start 4 apart, on a course that passes within `aside` along each axis. Shapes reach 0.25 to 1.
fn courses<C: Casts>(kinds: [i32; 2], count: usize, aside: f32, spin: f32) -> (C, Vec<[Body; 2]>) {
    let (mut casts, random) = (C::default(), &mut Rng::with_seed(1));
    for index in 0..2 * VARIETY {
        let size = point(random, 3, 0.375) + 0.625;
        let points: Vec<_> = (0..8 * (C::AXES - 1)).map(|_| point(random, C::AXES, 1.0).normalize() * size).collect();
        casts.add(kinds[index / VARIETY], size, &points);
    }
    let mut pair = |_| {
        let (target, mut away) = (point(random, C::AXES, 5.0), point(random, C::AXES, 1.0).normalize() * 4.0);
        if kinds[1] == KL_PLANE {
            away.y = away.y.abs() + 2.0;
        }
        let velocity = (point(random, C::AXES, aside) - away) * 1.5;
        [(0, target + away, velocity), (1, target, Vec3::ZERO)].map(|(side, position, velocity)| {
            let turn = glam::Vec4::from([0; 4].map(|_| random.f32() - 0.5));
            let orientation = match (kinds[side], C::AXES) {
                (KL_PLANE, axes) => [axes as f32 - 2.0, 0.0, 0.0, 0.0],
                (_, 2) => [turn.x * 2.0 * PI, 0.0, 0.0, 0.0],
                _ => turn.normalize().into(),
            };
            let spin = point(random, 3, if kinds[side] == KL_PLANE { 0.0 } else { spin }).into();
            let shape = side * VARIETY + random.usize(..VARIETY);
            Body { shape, position: position.into(), orientation, velocity: velocity.into(), spin }
        })
    };
    (casts, (0..count).map(&mut pair).collect())
}

/// Times one row, and checks that the two sides do the same work.
fn row(
    table: &Table,
    label: &str,
    pairs: &[[Body; 2]],
    ours: impl Fn(&Body, &Body) -> Option<f32>,
    theirs: impl Fn(&Body, &Body) -> Option<f32>,
) {
    let agree = |[a, b]: &&[Body; 2]| (ours(a, b).unwrap_or(2.0) - theirs(a, b).unwrap_or(2.0)).abs() < 0.01;
    assert!(pairs.iter().filter(agree).count() > pairs.len() * 3 / 4, "{label}: the answers differ");
    let race = Race::new(pairs.len()).rounds(5).enter("kolari", |i| ours(&pairs[i][0], &pairs[i][1]));
    table.race(label, &race.enter("parry", |i| theirs(&pairs[i][0], &pairs[i][1])).run());
}

fn tables<C: Casts>() {
    let table = Table::versus(&format!("{}D, nanoseconds a cast", C::AXES), "cast", &["parry"]);
    let kinds = &KINDS[..1 + 2 * C::AXES];
    for &(kind, name) in kinds {
        let (casts, pairs) = courses::<C>([kind; 2], 16_384, 0.8, 0.0);
        row(&table, &format!("ray, {name}"), &pairs, |a, b| casts.our_ray(a, b), |a, b| casts.their_ray(a, b));
    }
    let rows = || PAIRS.iter().filter_map(|&[first, second]| Some((kinds.get(first)?, kinds.get(second)?)));
    for (first, second) in rows() {
        let (casts, pairs) = courses::<C>([first.0, second.0], 8192, 1.5, 0.0);
        let label = format!("sweep, {} and {}", first.1, second.1);
        row(&table, &label, &pairs, |a, b| casts.our_sweep(a, b), |a, b| casts.their_sweep(a, b));
    }
    for (first, second) in rows().filter(|(first, second)| first == second && first.0 != KL_SPHERE) {
        let (casts, pairs) = courses::<C>([first.0, second.0], 2048, 1.5, 1.0);
        let label = format!("turning sweep, {} and {}", first.1, second.1);
        row(&table, &label, &pairs, |a, b| casts.our_sweep(a, b), |a, b| casts.their_turning_sweep(a, b));
    }
}

fn hulls() {
    let table = Table::new("3D, microseconds a hull", &["cloud", "kolari", "parry"]);
    for (count, hollow) in [(32, true), (1000, true), (100_000, false)] {
        let random = &mut Rng::with_seed(1);
        let points = (0..count).map(|_| point(random, 3, 1.0)).map(|p| if hollow { p.normalize() } else { p });
        let points: Vec<_> = points.collect();
        let race = Race::new(1).rounds(5).enter("kolari", |_| solid::our_hull(&points));
        let timings = race.enter("parry", |_| solid::their_hull(&points)).run();
        let label = format!("{count} points {}", if hollow { "on a sphere" } else { "in a cube" });
        table.row(&label, timings.iter().map(|timing| figure(timing.nanoseconds / 1000.0)));
    }
}

fn main() {
    tables::<solid::Solid>();
    tables::<flat::Flat>();
    hulls();
}
