//! What a game may ask of its bodies and its scene: damping, gravity, rolling, its clock, soft contacts and mixing.

use std::f64::consts::TAU;

use super::*;

#[test]
fn bodys_damping_adds_to_the_scenes() {
    let mut world = World::weightless().with(|settings| settings.linearDamping = 0.25);
    let (plain, damped) = (world.ball(0.5, X * -5.0), world.ball(0.5, X * 5.0));
    (world[damped].linearDamping, world[damped].angularDamping) = (1.0, 2.0);
    for body in [plain, damped] {
        world.launch(body, Y * 8.0);
        set_spin(&mut world[body], DVec3::Z * 8.0);
    }
    world.run(1.0);
    let left = |rate: f64| 8.0 / (1.0 + rate * f64::from(DT)).powi(60);
    near!(world.velocity(plain).y, left(0.25), 1e-3);
    near!(world.velocity(damped).y, left(1.25), 1e-3);
    near!(spin(&world[plain]).z, 8.0, 1e-3);
    near!(spin(&world[damped]).z, left(2.0), 1e-3);
}

#[test]
fn gravity_scale_lifts_a_sleeping_crate_once_it_is_flagged() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    world[cube].gravityScale = -0.5;
    assert!(world.sleeps_within(2.0));
    world[cube].flags = KL_SCALE_GRAVITY;
    world.run(1.0);
    near!(world.velocity(cube).y, 0.5 * G, 0.01);
}

#[test]
fn rolling_resistance_stops_a_ball_where_theory_says_in_the_step_and_in_the_stages() {
    let (radius, resistance, speed, inertia) = (0.3, 0.02, 2.0, if AXES == 3 { 1.4 } else { 1.5 });
    let distance = speed * speed * radius * inertia / (2.0 * resistance * G);
    for (owner, advance) in [(0, World::step_by as fn(&mut World, f32)), (1, World::stages_by)] {
        let mut world = World::on_ground();
        let ball = world.ball(radius, Y * radius);
        world[owner].rollingResistance = resistance as f32;
        world.launch(ball, X * speed);
        set_spin(&mut world[ball], DVec3::Z * -speed / radius);
        (0..400).for_each(|_| advance(&mut world, DT));
        near!(world.at(ball).x, distance, 0.03 * distance);
        assert!(world.sleeps_within(1.0));
    }
}

#[test]
fn rolling_resistance_holds_a_ball_on_a_slope_only_if_it_is_enough() {
    for (resistance, holds) in [(0.03, true), (0.02, false)] {
        // The radius times the slope is 0.025.
        let mut world = World::on_ground().awake().with(|settings| settings.gravity[0] = 0.05 * G as f32);
        let ball = world.ball(0.5, Y * 0.5);
        world[ball].rollingResistance = resistance;
        let moved = world.wander(5.0);
        assert!(if holds { moved < 0.005 } else { moved > 0.5 }, "{moved}");
    }
}

/// A crate that slides to rest, one that jumps and one that is born in the ground. Gives their places, and for how many
/// steps the jumper was awake.
fn play_with_clock(second: f32) -> (Vec<DVec3>, usize) {
    let mut world = World::on_ground().with(|settings| {
        settings.unitsPerSecond = second;
        settings.gravity[1] /= second * second;
        settings.bounceThreshold /= second;
    });
    let (slider, jumper) = (world.cube(Y * 0.5), world.cube(X * -3.0 + Y * 0.5));
    world.cube(X * -6.0 + Y * 0.1);
    world.launch(slider, X * 3.0 / f64::from(second));
    world.launch(jumper, Y * 4.0 / f64::from(second));
    let (mut places, mut awake_steps) = (Vec::new(), 0);
    for _ in 0..150 {
        world.step_by(DT * second);
        places.extend((1..4).map(|index| world.at(index)));
        awake_steps += usize::from(!world.is_asleep(jumper));
    }
    (places, awake_steps)
}

#[test]
fn scene_in_milliseconds_or_ticks_moves_and_sleeps_as_one_in_seconds() {
    let (known, awake_steps) = play_with_clock(1.0);
    assert!((70..110).contains(&awake_steps));
    for second in [1000.0, 60.0, 1e-3] {
        let (places, steps) = play_with_clock(second);
        places.iter().zip(&known).for_each(|(place, known)| near!(place.distance(*known), 0.0, 2e-3));
        assert!(steps.abs_diff(awake_steps) <= 8);
    }
}

#[test]
fn ball_on_soft_contacts_sinks_as_on_a_spring_of_that_frequency() {
    for hertz in [2.0, 5.0, 12.0] {
        for advance in [World::step_by, World::stages_by] {
            let mut world = World::on_ground().awake().with(|settings| settings.contactHertz = hertz as f32);
            let ball = world.ball(0.5, Y * 0.5);
            (0..300).for_each(|_| advance(&mut world, DT));
            let depth = G / (TAU * hertz).powi(2);
            near!(0.5 - world.at(ball).y, depth, 0.02 * depth);
        }
    }
}

#[test]
fn stack_on_soft_contacts_stands_and_sleeps_under_uneven_steps() {
    let mut world = World::on_ground().with(|settings| settings.contactHertz = 20.0);
    let top = world.column(4, 1.0, 0.0);
    for step in 0..600 {
        world.step_by(if step % 2 == 0 { DT } else { 1e-5 });
        assert!(world.velocity(top).length() < 0.3);
    }
    assert!(world.is_asleep(top));
    // On one spring for each contact, with the reduced mass of its two cubes, the loads would be 4, 6, 4 and 2.
    let depth = 16.0 * G / (TAU * 20.0).powi(2);
    near!(3.5 - world.at(top).y, depth, 0.3 * depth);
}

#[test]
fn each_way_of_mixing_gives_its_friction_and_its_bounce() {
    let (a, b) = (0.25, 0.81);
    let modes =
        [(KL_MIX_GEOMETRIC, 0.45), (KL_MIX_AVERAGE, 0.53), (KL_MIX_MIN, a), (KL_MIX_MAX, b), (KL_MIX_PRODUCT, a * b)];
    for (mode, mixed) in modes {
        let mut world =
            World::falling(1.0).with(|settings| (settings.frictionMix, settings.restitutionMix) = (mode, mode));
        (world.friction, world.restitution) = (a, a);
        let mut world = world.grounded();
        (world.friction, world.restitution) = (b, b);
        let (slider, ball) = (world.block(DVec3::new(0.5, 0.1, 0.5), Y * 0.1), world.ball(0.5, X * -3.0 + Y));
        world.launch(slider, X * 6.0);
        world.launch(ball, Y * -5.0);
        (world[ball].flags, world[ball].gravityScale) = (KL_SCALE_GRAVITY, 0.0);
        world.run(0.5);
        near!(world.velocity(slider).x, 6.0 - mixed * G * 0.5, 0.03);
        near!(world.velocity(ball).y, 5.0 * mixed, 0.01);
    }
}

#[test]
fn impossible_rules_are_refused() {
    type Edit = fn(&mut KlSettings);
    let edits: [(Edit, i32); 6] = [
        (|settings| settings.unitsPerSecond = -1.0, KL_ERROR_RANGE),
        (|settings| settings.unitsPerSecond = 1e7, KL_ERROR_RANGE),
        (|settings| settings.unitsPerSecond = f32::NAN, KL_ERROR_NOT_FINITE),
        (|settings| settings.contactHertz = -1.0, KL_ERROR_RANGE),
        (|settings| settings.frictionMix = 6, KL_ERROR_RANGE),
        (|settings| settings.restitutionMix = -1, KL_ERROR_RANGE),
    ];
    let world = World::on_ground();
    for (edit, error) in edits {
        let mut settings = world.settings;
        edit(&mut settings);
        assert_eq!(unsafe { klSceneConfigure(world.scene, &settings) }, error);
    }
}

#[test]
fn fixed_sensor_sees_an_immovable_body_once_for_as_long_as_it_stays_if_that_is_sensed() {
    for (flags, by_hand) in [(KL_SENSED, true), (KL_SENSED, false), (0, true), (0, false)] {
        let mut world = World::on_ground();
        let (door, walker) =
            (world.wall(DVec3::splat(0.5), Y * 0.4), world.wall(DVec3::splat(0.3), X * -2.0 + Y * 0.3));
        (world[door].flags, world[walker].flags) = (KL_SENSOR, flags);
        let mut events = Vec::new();
        // It stops in the door for a second.
        for speed in [2.0, 0.0, 2.0] {
            world.launch(walker, X * if by_hand { 0.0 } else { speed });
            world.watch(1.0, |world| {
                events.extend(world.events().iter().map(|event| (event.began, event.bodies)));
                world[walker].position[0] += if by_hand { speed as f32 * DT } else { 0.0 };
            });
        }
        assert_eq!(events, if flags == 0 { vec![] } else { vec![(1, [1, 2]), (0, [1, 2])] });
    }
}
