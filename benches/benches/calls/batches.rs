//! klCollidePairs at each SIMD width, beside a loop over klCollide.
//!
//! The unsafe blocks are C calls on live buffers of the sizes that the header asks for.

use glam::Quat;
use kolari::ffi::{KlManifold2D, KlManifold3D};
use kolari_benches::library::Width;
use kolari_benches::scene::{Body, Motion, Scene, State, World};
use kolari_benches::{Race, Table, call, figure};

use crate::FAMILIES;
use crate::pairs::{Cuboid, Family, Sample};

const PAIRS_A_CALL: usize = 1024;

pub fn run(dimensions: usize) {
    let widths = Width::all();
    let columns: Vec<_> = ["Pair", "klCollide"].into_iter().chain(widths.iter().map(|width| width.name)).collect();
    let table = Table::new(&format!("klCollidePairs{dimensions}D, nanoseconds a pair"), &columns);
    for (label, family) in FAMILIES {
        let sample = Sample::new(family, dimensions);
        let touching = sample.pairs.iter().filter(|pair| pair.touches).count();
        let scene = Scene::new(Width::chosen(), &world(&sample, family, dimensions));
        let scenes: Vec<_> =
            widths.iter().map(|width| Scene::new(width, &World { dimensions, ..World::default() })).collect();
        let mut race = Race::new(sample.pairs.len()).enter("klCollide", single(&scene));
        for own in &scenes {
            let mut job = batch(own, &scene);
            assert_eq!((0..sample.pairs.len()).map(&mut job).sum::<i32>(), touching as i32);
            race = race.enter(own.width.name, job);
        }
        table.row(label, race.run().iter().map(|timing| figure(timing.nanoseconds)));
    }
}

/// Two bodies for each pair.
fn world(sample: &Sample, family: Family, dimensions: usize) -> World {
    let body = |cuboid: &Cuboid, is_ball| {
        let motion = Motion {
            position: cuboid.position.into(),
            turn: Quat::from_array(cuboid.quaternion()),
            ..Motion::default()
        };
        Body { is_ball, is_fixed: false, half: cuboid.half_extents.into(), motion }
    };
    let balls = [matches!(family, Family::BallBall | Family::BallBox), family == Family::BallBall];
    let bodies = sample.pairs.iter().flat_map(|pair| [body(&pair.first, balls[0]), body(&pair.second, balls[1])]);
    World { dimensions, bodies: bodies.collect(), ..World::default() }
}

fn single(scene: &Scene) -> impl FnMut(usize) -> i32 {
    let (mut flat, mut solid) = (KlManifold2D::default(), KlManifold3D::default());
    move |pair| match &scene.state {
        State::Flat(_, bodies) => unsafe {
            let (a, b) = (&bodies[2 * pair], &bodies[2 * pair + 1]);
            let (p1, p2) = (a.position.as_ptr(), b.position.as_ptr());
            call!(klCollide2D(&a.shape, p1, a.orientation, &b.shape, p2, b.orientation, 0.0, &mut flat, 1))
        },
        State::Solid(_, bodies) => unsafe {
            let (a, b) = (&bodies[2 * pair], &bodies[2 * pair + 1]);
            let (p1, q1, p2, q2) =
                (a.position.as_ptr(), a.orientation.as_ptr(), b.position.as_ptr(), b.orientation.as_ptr());
            call!(klCollide3D(&a.shape, p1, q1, &b.shape, p2, q2, 0.0, &mut solid, 1))
        },
    }
}

/// A job that answers a whole batch when it is given the batch's first pair. Every width reads the same bodies.
fn batch<'a>(own: &'a Scene, shared: &'a Scene) -> impl FnMut(usize) -> i32 + 'a {
    let (count, indices) = (PAIRS_A_CALL as i32, Vec::from_iter(0..2 * PAIRS_A_CALL as i32));
    let mut flat = vec![KlManifold2D::default(); PAIRS_A_CALL];
    let mut solid = vec![KlManifold3D::default(); PAIRS_A_CALL];
    move |pair| match (&own.state, &shared.state) {
        _ if pair % PAIRS_A_CALL != 0 => 0,
        (State::Flat(scene, _), State::Flat(_, bodies)) => unsafe {
            let (bodies, out) = (bodies[2 * pair..].as_ptr().cast(), flat.as_mut_ptr());
            call!(own.width => klCollidePairs2D(*scene, bodies, 2 * count, indices.as_ptr(), count, 0.0, out))
        },
        (State::Solid(scene, _), State::Solid(_, bodies)) => unsafe {
            let (bodies, out) = (bodies[2 * pair..].as_ptr().cast(), solid.as_mut_ptr());
            call!(own.width => klCollidePairs3D(*scene, bodies, 2 * count, indices.as_ptr(), count, 0.0, out))
        },
        _ => unreachable!("both scenes have one dimension"),
    }
}
