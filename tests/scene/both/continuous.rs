//! Fast, thin and spinning bodies neither pass through immovable ones nor hang on them.

use std::f64::consts::{PI, TAU};

use super::*;
use crate::levels::{block, terrain};

/// Takes a step, and asserts that a body with speed has gone somewhere or turned.
#[track_caller]
fn step_without_freezing(world: &mut World, body: usize) {
    let (from, before) = (world.at(body), world.velocity(body));
    world.step();
    let speed = before.dot(world.velocity(body)).max(0.0).sqrt();
    assert!(speed < 1.0 || world.at(body).distance(from) > 0.05 * speed * f64::from(DT), "frozen at {speed} m/s");
}

#[test]
fn ball_runs_up_a_quarter_pipe_and_loses_only_what_its_corners_take() {
    let corner = PI / 24.0;
    let pipe =
        (0..=12).map(|k| f64::from(k) * corner).map(|angle| X * 2.0 * angle.cos() + Y * 2.0 * (1.0 - angle.sin()));
    let line = track([X * 2.0 + Y * 99.0].into_iter().chain(pipe).chain([X * -9.0]));
    for speed in [8.0, 23.0, 41.0, 70.0] {
        let mut world = World::weightless();
        world.friction = 0.0;
        let (_mesh, ball) = (add_mesh(&mut world, &line), world.ball(0.2, X * -2.3 + Y * 0.2));
        world.launch(ball, X * speed);
        (0..(600.0 / speed) as usize).for_each(|_| step_without_freezing(&mut world, ball));
        near!(world.at(ball).x, 1.8, 0.1);
        near!(world.velocity(ball).y / speed, corner.cos().powi(11) * (0.5 * corner).cos().powi(2), 0.02);
    }
}

#[test]
fn small_ball_keeps_running_round_the_inside_of_a_ring() {
    let mut world = World::weightless();
    world.friction = 0.0;
    let ring = (0..=80).map(|k| f64::from(k % 80) * -TAU / 80.0).map(|angle| (X * angle.cos() + Y * angle.sin()) * 0.6);
    let (_mesh, ball) = (add_mesh(&mut world, &track(ring)), world.ball(0.02, X * 0.579));
    world.launch(ball, Y * 9.0);
    for _ in 0..120 {
        step_without_freezing(&mut world, ball);
        near!(world.at(ball).length(), 0.58, 0.012);
    }
    assert!(world.velocity(ball).length() > 3.0);
}

#[test]
fn spinning_rods_and_plates_do_not_pass_through_a_mesh_wall() {
    let shapes = [(KL_CAPSULE, [0.04, 0.3, 0.0]), (KL_BOX, [0.01, 0.4, 0.01]), (KL_BOX, [0.2, 0.008, 0.15])];
    let mut world = World::weightless();
    let _wall = add_mesh(&mut world, &track([Y * 40.0, Y * -40.0]));
    for (throw, (kind, size)) in (0..300).zip(shapes.into_iter().cycle()) {
        world.bodies.truncate(1);
        world.restitution = f64::from(throw % 2) * 0.5;
        let (start, speed) = (world.random.between(-2.0, -1.0), world.random.between(10.0, 60.0));
        let body = world.add(kind, size.into(), 1.0, X * start + DVec3::Z * 3.0);
        world.tumble(body, 60.0);
        world.launch(body, X * speed);
        world.watch(0.3, |world| {
            assert!(world.at(body).x < 0.0 && gap(&world[body], &world[0]) > -0.025, "throw {throw}")
        });
        assert!(world.velocity(body).x < 0.9 * speed);
    }
}

#[test]
fn rods_and_plates_that_fall_across_a_ridge_stay_above_it() {
    let height = |x: f64| -0.4 * x.abs();
    let mut world = World::falling(1.0);
    let _ridge = add_mesh(&mut world, &terrain(AXES, 1.0, |x, _| height(x)));
    for drop in 0..120 {
        world.bodies.truncate(1);
        let half = if drop % 2 == 0 { DVec3::new(0.5, 0.01, 0.01) } else { DVec3::new(0.3, 0.006, 0.3) };
        let (place, speed) = (world.random.point(0.3).with_y(1.2), world.random.between(0.0, 12.0));
        let body = world.block(half, place);
        world.tumble(body, 10.0);
        world.launch(body, Y * -speed);
        world.watch(0.8, |world| {
            let at = world.at(body);
            assert!(
                at.abs().max_element() > 3.4 || at.y > height(at.x) && gap(&world[body], &world[0]) > -0.015,
                "drop {drop}"
            );
        });
    }
}

#[test]
fn rod_that_lands_on_a_ledge_does_not_hang_there() {
    let mut world = World::falling(1.0);
    let _ledge = add_mesh(&mut world, &block(AXES, DVec3::new(-3.0, -9.0, -3.0), DVec3::new(0.0, 0.0, 3.0)));
    for _ in 0..60 {
        world.bodies.truncate(1);
        let place = world.random.point(0.3).with_y(1.5);
        let rod = world.add(KL_CAPSULE, DVec3::new(0.015, 0.5, 0.0), 1.0, place);
        world.tumble(rod, 5.0);
        let energy = world.total_energy();
        (0..90).for_each(|_| step_without_freezing(&mut world, rod));
        assert!(world.total_energy() < energy * 1.001);
    }
}

#[test]
fn tossed_coins_end_flat() {
    let on_edge = |toss: &u64| {
        let mut world =
            World::falling(1.0).with(|settings| (settings.unitsPerMeter, settings.angularDamping) = (0.1, 0.5));
        world.random.source.seed(*toss);
        // Lengths are in the scene's unit here, which is ten of these.
        world.wall(DVec3::new(90.0, 5.0, 90.0), Y * -5.0);
        let coin = world.add(if AXES == 3 { KL_CYLINDER } else { KL_BOX }, DVec3::new(0.12, 0.01, 0.0), 1.0, Y * 11.0);
        world.tumble(coin, 40.0);
        world.sleeps_within(10.0);
        (world.at(coin).y - 0.01).abs() > 0.005
    };
    assert!((0..60).filter(on_edge).count() <= 3);
}

#[test]
fn ball_that_is_struck_next_to_a_thin_wall_stays_on_its_side() {
    for phase in 0..20 {
        let mut world = World::weightless().bouncy(0.9);
        world.wall(DVec3::new(0.005, 30.0, 30.0), DVec3::ZERO);
        let ball = world.ball(0.03, X * -0.4);
        let cue = world.ball(0.03, X * (-3.0 - 0.1 * f64::from(phase)) + Y * 0.01);
        world.launch(cue, X * 120.0);
        world.watch(0.2, |world| assert!(world.at(ball).x < -0.02 && world.at(cue).x < -0.02));
        assert!(world.velocity(ball).x < -50.0);
    }
}

#[test]
fn flipper_strikes_a_small_ball_at_any_speed() {
    let mut random = World::weightless().random.source.fork();
    for round in 0..150 {
        let mut world = World::weightless().bouncy(0.5);
        let (speed, angle) = (10.0 + 50.0 * random.f64(), 0.6 + 1.9 * random.f64());
        let flipper = world.wall(DVec3::new(0.5, 0.01, 0.2), DVec3::ZERO);
        set_spin(&mut world[flipper], DVec3::Z * speed);
        let ball = world.ball(0.02, (X * angle.cos() + Y * angle.sin()) * 0.4);
        world.run(angle / speed + 0.02);
        assert!((1.2..2.0).contains(&(world.velocity(ball).length() / (0.4 * speed))), "round {round}");
    }
}
