//! What should come to rest sleeps, whatever the engine does to it in passing.

use super::*;
use crate::levels::terrain;

#[test]
fn lone_crate_sleeps_on_gentle_hills() {
    let hills = terrain(AXES, 0.5, |x, z| 0.1 * (1.2 * x).sin() * (1.4 * z).cos());
    for round in 0..40 {
        let mut world = World::falling(1.0);
        world.random.source.seed(round);
        let (_mesh, place) = (add_mesh(&mut world, &hills), world.random.point(2.0).with_y(1.0));
        let body = world.block(DVec3::new(0.3, 0.25, 0.35), place);
        world.tumble(body, 0.0);
        assert!(world.sleeps_within(8.0), "round {round}");
    }
}

#[test]
fn stack_sleeps_and_stays_asleep_under_the_engines_own_damping() {
    let dampers: [fn(&mut KlBody); 2] = [
        |body| {
            body.velocity = body.velocity.map(|speed| speed * 0.995);
            set_spin(body, spin(body) * 0.995);
        },
        |body| body.force = body.velocity.map(|speed| -0.4 * speed),
    ];
    for damp in dampers {
        let mut world = World::on_ground();
        let top = world.column(3, 1.0, 0.02);
        world.watch(1.5, |world| world.bodies[1..].iter_mut().for_each(damp));
        world.watch(2.0, |world| {
            assert!(world.is_asleep(top));
            world.bodies[1..].iter_mut().for_each(damp);
        });
    }
}

#[test]
fn tiny_nudges_add_up_on_a_sleeping_crate() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    world[cube].friction = 0.0;
    assert!(world.sleeps_within(2.0));
    for _ in 0..300 {
        world[cube].velocity[0] += 2e-4;
        world.step();
    }
    near!(world.velocity(cube).x, 0.06, 1e-5);
}

#[test]
fn trigger_that_is_moved_over_a_sleeping_crate_sees_it_and_does_not_wake_it() {
    let mut world = World::on_ground();
    let (cube, trigger) = (world.cube(Y * 0.5), world.wall(DVec3::splat(0.4), X * -3.0 + Y * 0.5));
    world[trigger].flags = KL_SENSOR;
    assert!(world.sleeps_within(2.0));
    let mut crossings = Vec::new();
    world.watch(2.0, |world| {
        assert!(world.is_asleep(cube));
        crossings.extend(world.events().iter().map(|event| (event.began, world.at(trigger).x)));
        world[trigger].position[0] += 0.05;
    });
    let [(1, entry), (0, exit)] = crossings[..] else { panic!("{crossings:?}") };
    near!(entry, -0.9, 0.06);
    near!(exit, 0.9, 0.06);
}
