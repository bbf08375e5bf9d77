//! Random scenes of every shape, under random time steps, keep the laws of mechanics.

use super::*;
use crate::levels::terrain;
use crate::random::rounds;
use crate::solid::{Handle, Solid, kinds};

const HALF_WIDTH: f64 = 2.5;

/// What must outlive the bodies.
#[derive(Default)]
struct Geometry(Vec<Solid>, Vec<Handle>);

fn ground(x: f64, z: f64) -> f64 {
    0.12 * (1.7 * x).sin() * (1.3 * z).cos()
}

/// Hills between thin walls, and above them a thrown body of each convex kind and a compound.
fn scene(seed: u64) -> (World, Geometry, usize) {
    let mut world = World::falling(1.0).with(|settings| (settings.linearDamping, settings.angularDamping) = (0.1, 1.0));
    world.random.source.seed(seed);
    let mut geometry = Geometry::default();
    geometry.1.push(add_mesh(&mut world, &terrain(AXES, 0.5, ground)));
    for axis in [X, DVec3::Z].into_iter().take(AXES - 1).flat_map(|axis| [axis, -axis]) {
        world.wall(DVec3::splat(99.0) - axis.abs() * 98.99, axis * (HALF_WIDTH + 0.01));
    }
    let first = world.bodies.len();
    let bounded = kinds(AXES).iter().filter(|&&kind| kind != KL_PLANE);
    for (level, &kind) in (1..).zip(bounded.chain(&[KL_COMPOUND])) {
        (world.friction, world.restitution) =
            (world.random.between(0.3, 1.0), world.random.between(-0.5, 0.7).max(0.0));
        let (place, scale) = (world.random.point(1.0).with_y(1.8 * f64::from(level)), world.random.between(0.1, 0.5));
        if kind == KL_COMPOUND {
            let ball = KlShape { offset: narrow(X * scale), ..shape(KL_SPHERE, X * 0.4 * scale) };
            let parts = [shape(KL_BOX, DVec3::new(1.0, 0.15, 0.3) * scale), ball];
            let create = |out: *mut *mut ()| unsafe { klCompoundCreate(out.cast(), parts.as_ptr(), 2) };
            geometry.1.push(add_made(&mut world, kind, 1.0, place, create));
        } else {
            geometry.0.push(world.random.shape(kind).scaled(scale));
            world.add_shape(&shape_of(geometry.0.last().unwrap()), 1.0, place);
        }
        let (body, velocity) = (world.bodies.len() - 1, world.random.point(20.0) * DVec3::new(1.0, 0.3, 1.0));
        world.tumble(body, 15.0);
        world.launch(body, velocity);
    }
    (world, geometry, first)
}

#[test]
fn random_scenes_gain_no_energy_lose_no_body_freeze_none_and_fall_asleep() {
    for seed in rounds(12) {
        let (mut world, _geometry, first) = scene(world_seed(seed));
        let weight = G * world.bodies[first..].iter().map(|body| 1.0 / f64::from(body.inverseMass)).sum::<f64>();
        let mut least_energy = world.total_energy();
        for step in 0..900 {
            let dt = if world.random.one_in(5) {
                10_f64.powf(world.random.between(-7.0, -2.0))
            } else {
                world.random.between(0.005, 0.03)
            };
            let before = world.bodies.clone();
            world.step_by(dt as f32);
            // Undoing an overlap lifts a body, by a centimetre or two at most.
            let energy = world.total_energy();
            assert!(energy < least_energy * (1.0 + 1e-4) + 0.02 * weight, "seed {seed}, step {step}: energy");
            least_energy = least_energy.min(energy);
            for (index, before) in before.iter().enumerate().skip(first) {
                let (at, speed) = (world.at(index), wide(before.velocity).dot(world.velocity(index)).max(0.0).sqrt());
                assert!(
                    at.with_y(0.0).abs().max_element() < HALF_WIDTH && at.y > ground(at.x, at.z),
                    "seed {seed}: escaped"
                );
                let moves = at.distance(wide(before.position)) > 0.05 * speed * dt;
                assert!(moves || speed < 1.0 || dt < 1e-3, "seed {seed}, step {step}: frozen");
            }
        }
        assert!(world.sleeps_within(30.0), "seed {seed}: awake");
    }
}

/// Mixes a round's number with the run's seed.
fn world_seed(round: u64) -> u64 {
    World::weightless().random.source.u64(..) ^ round
}
