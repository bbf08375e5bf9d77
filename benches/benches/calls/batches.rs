//! klCollidePairs at each SIMD width, beside a loop over klCollide.
//!
//! The unsafe blocks are C calls on live buffers of the sizes that the header asks for.

use glam::{Quat, Vec3};
use kolari::ffi::{KlManifold2D, KlManifold3D};
use kolari_benches::library::Width;
use kolari_benches::scene::{Scene2D, Scene3D};
use kolari_benches::world::{Body, Convex, Motion, Shape, World};
use kolari_benches::{Race, Table, call, figure};

use crate::FAMILIES;
use crate::pairs::{Cuboid, Family, Sample};

const PAIRS_A_CALL: usize = 1024;

enum Scene {
    Flat(Scene2D),
    Solid(Scene3D),
}

impl Scene {
    fn new(width: &'static Width, world: &World) -> Self {
        match world.dimensions {
            2 => Self::Flat(Scene2D::new(width, world)),
            _ => Self::Solid(Scene3D::new(width, world)),
        }
    }
}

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
        for (own, width) in scenes.iter().zip(widths) {
            let mut job = batch(own, &scene);
            assert_eq!((0..sample.pairs.len()).map(&mut job).sum::<i32>(), touching as i32);
            race = race.enter(width.name, job);
        }
        table.row(label, race.run().iter().map(|timing| figure(timing.nanoseconds)));
    }
}

/// Two bodies for each pair.
fn world(sample: &Sample, family: Family, dimensions: usize) -> World {
    let mut world = World { dimensions, ..World::default() };
    let mut add = |cuboid: &Cuboid, is_ball| {
        let half = Vec3::from(cuboid.half_extents);
        let motion = Motion::at(cuboid.position.into(), Quat::from_array(cuboid.quaternion()));
        world.bodies.push(Body { shape: world.shapes.len(), is_static: false, motion });
        world.shapes.push(Shape::Convex(if is_ball {
            Convex::Sphere { radius: half.x }
        } else {
            Convex::Box { half }
        }));
    };
    for pair in &sample.pairs {
        add(&pair.first, matches!(family, Family::BallBall | Family::BallBox));
        add(&pair.second, family == Family::BallBall);
    }
    world
}

fn single(scene: &Scene) -> impl FnMut(usize) -> i32 {
    let (mut flat, mut solid) = (KlManifold2D::default(), KlManifold3D::default());
    move |pair| match scene {
        Scene::Flat(Scene2D { bodies, .. }) => unsafe {
            let (a, b) = (&bodies[2 * pair], &bodies[2 * pair + 1]);
            let (p1, p2) = (a.position.as_ptr(), b.position.as_ptr());
            call!(klCollide2D(&a.shape, p1, a.orientation, &b.shape, p2, b.orientation, 0.0, &mut flat, 1))
        },
        Scene::Solid(Scene3D { bodies, .. }) => unsafe {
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
    move |pair| match (own, shared) {
        _ if pair % PAIRS_A_CALL != 0 => 0,
        (Scene::Flat(own), Scene::Flat(Scene2D { bodies, .. })) => unsafe {
            let (bodies, out) = (bodies[2 * pair..].as_ptr().cast(), flat.as_mut_ptr());
            call!(own.width => klCollidePairs2D(own.handle, bodies, 2 * count, indices.as_ptr(), count, 0.0, out))
        },
        (Scene::Solid(own), Scene::Solid(Scene3D { bodies, .. })) => unsafe {
            let (bodies, out) = (bodies[2 * pair..].as_ptr().cast(), solid.as_mut_ptr());
            call!(own.width => klCollidePairs3D(own.handle, bodies, 2 * count, indices.as_ptr(), count, 0.0, out))
        },
        _ => unreachable!("both scenes have one dimension"),
    }
}
