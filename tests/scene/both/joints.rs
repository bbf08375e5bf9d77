//! Joints hold, give as they are told to, and add no energy.

use std::f64::consts::{PI, TAU};

use super::rig::*;
use super::*;
use crate::random::rounds;

const O: DVec3 = DVec3::ZERO;

/// A ball of `ratio` times a link's mass, on twelve links that start along `direction`.
fn wrecking_ball(world: World, ratio: f64, origin: DVec3, direction: DVec3) -> Rig {
    let mut rig = Rig::new(world.awake());
    let last = rig.chain(KL_BALL_JOINT, FIXED, line(origin, direction * 0.4, 12));
    let (ball, mass) = (rig.ball(0.4, origin + direction * 5.2), ratio * rig.mass(last));
    rig.set_mass(ball, mass);
    rig.join(KL_BALL_JOINT, [last, ball], origin + direction * 4.8);
    rig
}

#[test]
fn pendulum_keeps_its_time_and_its_energy() {
    let mut rig = Rig::hanging();
    let bob = rig.ball(0.01, DVec3::new(0.1, -1.0, 0.0).normalize());
    rig.join(KL_HINGE, [FIXED, bob], O);
    let (start, energy) = (rig.at(bob), rig.total_energy());
    let period = TAU / G.sqrt() * (1.0 + start.x.asin().powi(2) / 16.0);
    rig.commit().run(10.25 * period);
    near!(rig.at(bob).x, 0.0, 0.004);
    near!((rig.total_energy() - energy) / (rig.mass(bob) * G * (1.0 + start.y)), 0.0, 0.02);
}

#[test]
fn chain_does_not_stretch_under_any_load_in_any_unit_or_place() {
    for (ratio, unit, origin) in [(1.0, 1.0, O), (100.0, 64.0, O), (100.0, 1.0, X * 1500.0), (3000.0, 1.0, O)] {
        let mut rig = wrecking_ball(World::falling(unit), ratio, origin, DVec3::new(0.8, -0.6, 0.0));
        let energy = rig.total_energy();
        near!(rig.most(4.0, Rig::widest_gap), 0.0, 0.004);
        assert!(rig.total_energy() - energy < 0.01 * rig.mass(12) * G * f64::from(unit * unit), "{ratio}");
    }
}

#[test]
fn welded_beam_does_not_sag_and_reports_its_load() {
    let mut rig = Rig::hanging();
    let tip = rig.chain(KL_WELD, FIXED, line(O, X * 0.5, 10));
    near!(rig.most(2.0, |rig| -rig.at(tip).y), 0.0, 0.01);
    let (root, weight) = (rig.states()[0], 10.0 * rig.mass(tip) * G);
    near!(wide(root.force).distance(Y * weight) / weight, 0.0, 0.002);
    near!(f64::from(*root.torque.last().unwrap()) / weight, 2.5, 0.01);
}

#[test]
fn bridge_that_is_pulled_straight_bears_a_crate_and_sleeps() {
    let mut rig = Rig::new(World::falling(1.0));
    let mut last = FIXED;
    for start in line(X * -5.0, X * 0.5, 19) {
        let plank = rig.block(DVec3::new(0.25, 0.05, 1.0), start + X * 0.25);
        rig.join(KL_HINGE, [std::mem::replace(&mut last, plank), plank], start);
    }
    rig.join(KL_HINGE, [last, FIXED], X * 5.0);
    let load = rig.cube(DVec3::new(0.3, 1.5, 0.0));
    near!(rig.most(3.0, Rig::widest_gap), 0.0, 0.003);
    assert!(rig.sleeps_within(10.0));
    near!(rig.at(load).y, 0.45, 0.11);
}

#[test]
fn ring_and_net_hold_together_and_come_to_rest() {
    let mut ring = Rig::new(World::on_ground());
    let corner = |k: u32| Y * 3.0 + DQuat::from_rotation_z(TAU * f64::from(k) / 16.0) * X;
    let last = ring.chain(KL_HINGE, FIXED, (0..=16).map(corner));
    ring.joints.remove(0);
    ring.join(KL_HINGE, [last, 1], corner(0));
    near!(ring.most(3.0, Rig::widest_gap), 0.0, 0.03);
    assert!(ring.sleeps_within(20.0));

    const SIDE: usize = 12;
    let mut net = Rig::new(World::falling(1.0).with(|settings| settings.linearDamping = 0.5));
    for knot in 0..SIDE * SIDE {
        let place = (X * (knot % SIDE) as f64 - Y * (knot / SIDE) as f64) * 0.5;
        net.ball(0.2, place);
        net.join(KL_BALL_JOINT, [knot.checked_sub(SIDE).unwrap_or(FIXED), knot], place + Y * 0.25);
        if knot % SIDE > 0 {
            net.join(KL_BALL_JOINT, [knot - 1, knot], place - X * 0.25);
        }
    }
    net.launch(SIDE * SIDE - 1, DVec3::new(10.0, 0.0, 10.0));
    near!(net.most(2.0, Rig::widest_gap), 0.0, 0.03);
    assert!(net.sleeps_within(30.0));
    near!(net.widest_gap(), 0.0, 0.003);
}

#[test]
fn hub_holds_more_joints_than_there_are_colours() {
    for doubled in [false, true] {
        let mut rig = Rig::hanging();
        let hub = rig.cube(O);
        rig.join(KL_WELD, [FIXED, hub], O);
        for place in line(DVec3::new(-0.5, -1.0, 0.0), X * 0.01, 100) {
            let bead = rig.ball(0.004, place);
            (0..1 + usize::from(doubled)).for_each(|_| _ = rig.join(KL_BALL_JOINT, [hub, bead], place));
        }
        near!(rig.most(1.0, Rig::widest_gap), 0.0, 0.001);
    }
}

#[test]
fn copies_in_lanes_move_as_one_does_alone() {
    let [alone, many] = [1, 21].map(|copies| {
        let mut rig = Rig::hanging();
        for _ in 0..copies {
            let pelvis = rig.ragdoll(O);
            rig.join(KL_BALL_JOINT, [FIXED, pelvis + 4], Y * 0.9);
            rig.launch(pelvis, X * 3.0);
        }
        rig.commit().run(1.0);
        rig.bodies.clone()
    });
    assert!(alone[0].position[1] < 0.8);
    many.chunks(alone.len()).for_each(|copy| assert!(bytes(copy) == bytes(&alone)));
}

#[test]
fn ragdolls_keep_their_shape_and_fall_asleep() {
    for round in rounds(6) {
        let mut rig = Rig::new(World::on_ground());
        rig.random.source.seed(round);
        rig.wall(DVec3::splat(0.3), X * 0.8);
        let (pelvis, push) = (rig.ragdoll(Y * 2.0), rig.random.point(3.0));
        rig.launch(pelvis + 1, push);
        let past_limits = |rig: &Rig| {
            let past = |(joint, state): (&KlJoint, KlJointState)| {
                (joint.turn[0].lower - state.turn[0]).max(state.turn[0] - joint.turn[0].upper)
            };
            rig.joints.iter().zip(rig.states()).map(past).fold(0.0, f32::max).into()
        };
        near!(rig.most(2.0, past_limits), 0.0, 0.15);
        assert!(rig.sleeps_within(15.0), "round {round}");
        near!(rig.widest_gap(), 0.0, 0.002);
    }
}

#[test]
fn ragdoll_that_is_shot_at_a_thin_wall_stays_on_its_side() {
    let mut rig = Rig::new(World::on_ground());
    rig.wall(DVec3::new(0.02, 50.0, 50.0), X * 3.0);
    let limbs = rig.ragdoll(Y)..rig.bodies.len();
    limbs.clone().for_each(|limb| rig.launch(limb, X * 80.0));
    let energy = rig.total_energy();
    assert!(rig.most(2.0, |rig| limbs.clone().map(|limb| rig.at(limb).x).fold(0.0, f64::max)) < 3.0);
    assert!(rig.total_energy() < 0.1 * energy);
    near!(rig.widest_gap(), 0.0, 0.003);
}

#[test]
fn uneven_steps_add_no_energy_and_break_nothing() {
    let mut rig = wrecking_ball(World::falling(1.0), 50.0, O, DVec3::new(0.6, -0.8, 0.0));
    let (energy, weight) = (rig.total_energy(), rig.mass(12) * G);
    rig.joints.iter_mut().for_each(|joint| joint.breakForce = 5.0 * weight as f32);
    rig.commit();
    for step in 0..600 {
        rig.step_by([DT, 1e-7, DT, 1.7e-5, 0.004, 2.0 * DT, 1e-3][step * step % 13 % 7]);
        assert!(rig.total_energy() - energy < 0.03 * weight && rig.widest_gap() < 0.004, "step {step}");
    }
    assert!(rig.states().iter().all(|state| state.broken == 0));
}

#[test]
fn engine_that_counts_milliseconds_gets_the_same_motion() {
    let [seconds, milliseconds] = [1.0, 1000.0].map(|second: f32| {
        let world = World::weightless().with(|settings| {
            (settings.unitsPerSecond, settings.gravity[1]) = (second, -10.0 / (second * second));
        });
        let mut rig = wrecking_ball(world, 10.0, O, DVec3::new(0.6, -0.8, 0.0));
        rig.joints[0].turn.iter_mut().for_each(|turn| (turn.hertz, turn.dampingRatio) = (5.0 / second, 0.5));
        rig.commit();
        (0..90).for_each(|_| rig.step_by(DT * second));
        rig.at(12)
    });
    assert!(seconds.x < 0.0);
    near!(seconds.distance(milliseconds), 0.0, 0.002);
}

#[test]
fn motor_runs_at_its_speed_up_to_its_limit_and_then_sleeps() {
    let mut rig = Rig::new(World::weightless());
    let door = rig.block(DVec3::new(0.5, 0.05, 1.0), X * 0.5);
    rig.join(KL_HINGE, [FIXED, door], O).turn[0] =
        KlAxis { lower: -0.1, upper: 0.04, speed: 0.02, maxMotorForce: 100.0, ..KlAxis::default() };
    rig.commit().run(1.5);
    near!(rig.states()[0].turn[0], 0.03, 1e-4);
    assert!(rig.sleeps_within(1.5));
    near!(rig.states()[0].turn[0], 0.04, 0.001);
}

#[test]
fn spring_sinks_by_its_load_and_a_cap_lets_it_go() {
    let mut rig = Rig::hanging();
    let cube = rig.cube(O);
    let slide = &mut rig.join_at(KL_SLIDER, [FIXED, cube], [O; 2], Y).slide[0];
    (slide.target, slide.hertz, slide.dampingRatio) = (0.5, 1.0, 1.0);
    rig.commit().run(3.0);
    near!(rig.at(cube).y, 0.5 - G / (TAU * TAU), 0.001);
    rig.joints[0].slide[0].maxSpringForce = 4.0;
    rig.commit().run(0.5);
    near!(rig.velocity(cube).y, -3.0, 0.01);
}

#[test]
fn limits_that_span_half_a_turn_stop_a_fast_wheel_on_either_side() {
    for (speed, end) in [(200.0, 3.1), (-200.0, -PI)] {
        let mut rig = Rig::new(World::weightless().awake());
        let wheel = rig.ball(0.3, O);
        rig.join(KL_HINGE, [FIXED, wheel], O).turn[0].upper = 3.1;
        set_spin(&mut rig[wheel], DVec3::Z * speed);
        rig.commit().run(0.5);
        near!(rotation(&rig[wheel]).angle_between(DQuat::from_rotation_z(end)), 0.0, 0.002);
    }
}

#[test]
fn fast_car_runs_straight_on_its_wheels() {
    let mut rig = Rig::new(World::falling(1.0));
    rig.friction = 1.0;
    rig.add(KL_PLANE, O, 0.0, O);
    let chassis = rig.block(DVec3::new(1.5, 0.2, 0.7), Y * 0.55);
    for corner in 0..2 * (AXES - 1) {
        let hub = DVec3::new([-1.2, 1.2][corner % 2], 0.3, if AXES == 3 { [-0.8, 0.8][corner / 2] } else { 0.0 });
        let (wheel, mass) = (rig.ball(0.3, hub), rig.mass(chassis));
        rig.set_mass(wheel, mass / 30.0);
        let joint = rig.join(KL_WHEEL, [chassis, wheel], hub);
        joint.slide[1] = KlAxis { lower: -0.2, upper: 0.2, hertz: 8.0, dampingRatio: 1.0, ..KlAxis::default() };
        (joint.turn[0].speed, joint.turn[0].maxMotorForce) = (-50.0 / 0.3, 0.4 * mass as f32);
    }
    rig.commit().run(25.0);
    near!(rig.velocity(chassis).distance(X * 50.0), 0.0, 0.5);
    near!(rig.at(chassis).y, 0.5, 0.06);
}

#[test]
fn rope_is_slack_until_it_is_straight() {
    let mut rig = Rig::hanging();
    let ball = rig.ball(0.1, O);
    let rope = &mut rig.join(KL_ROD, [FIXED, ball], O).distance;
    rope.upper = 2.0;
    rig.commit().run(0.5);
    near!(rig.velocity(ball).y, -5.0, 1e-3);
    near!(rig.most(1.0, |rig| rig.at(ball).length()), 2.0, 1e-3);
    near!(rig.states()[0].distance, 2.0, 1e-3);
}

#[test]
fn tumbling_pair_keeps_its_momenta() {
    let mut rig = Rig::new(World::weightless());
    let bodies = [-X, X].map(|place| rig.block(DVec3::new(0.6, 0.2, 0.4), place));
    bodies.into_iter().for_each(|body| rig.tumble(body, 3.0));
    let turn = &mut rig.join(KL_HINGE, bodies, O).turn[0];
    (turn.speed, turn.maxMotorForce) = (2.0, 1.0);
    let before = rig.totals();
    rig.commit().run(5.0);
    near!(rig.totals().0.distance(before.0), 0.0, 1e-4);
    near!(rig.totals().1.distance(before.1) / before.1.length(), 0.0, 0.002);
}

#[test]
fn joints_that_contradict_each_other_do_not_explode() {
    for kind in [KL_WELD, KL_HINGE, KL_BALL_JOINT, KL_ROD] {
        // A chain that is too short for its span, a body that is wanted in two places, and two walls.
        let mut rig = Rig::hanging();
        let last = rig.chain(kind, FIXED, line(O, X * 0.5, 6));
        rig.join(kind, [last, FIXED], X * 3.0).anchor[1][0] = 4.0;
        let [a, b] = [Y * 5.0, Y * 7.0].map(|place| rig.cube(place));
        rig.join(kind, [FIXED, a], Y * 5.0);
        rig.join(kind, [a, b], Y * 6.0);
        rig.join(kind, [a, b], Y * 6.0).anchor[1][0] = 1.0;
        let walls = [Y * 20.0, Y * 22.0].map(|place| rig.wall(DVec3::ONE, place));
        rig.join(kind, walls, Y * 21.0).anchor[1][0] = 1.0;
        let fastest = rig.most(5.0, Rig::top_speed);
        assert!(fastest < 15.0, "kind {kind}: {fastest}");
        assert_eq!(rig.at(walls[1]), Y * 22.0);
    }
}

#[test]
fn random_machines_gain_no_energy() {
    for round in rounds(40) {
        let mut rig = Rig::new(World::on_ground().awake());
        rig.random.source.seed(round);
        for _ in 0..8 {
            let (half, place) = (DVec3::splat(0.25) + rig.random.point(0.15), Y * 4.0 + rig.random.point(1.5));
            let body = rig.block(half, place);
            rig.tumble(body, 2.0);
            (rig[body].category, rig[body].ignore) = (1, 1);
        }
        for _ in 0..9 {
            let first = rig.random.source.usize(0..8);
            let (bodies, kind) =
                ([first, rig.random.source.usize(first + 1..9)], rig.random.source.i32(KL_HINGE..=KL_LOOSE));
            let (anchor, axis) = (rig.at(bodies[1]) + rig.random.point(0.5), rig.random.turn() * X);
            let anchors = [if kind == KL_ROD { rig.at(bodies[0]) } else { anchor }, anchor];
            let joint = rig.join_at(kind, bodies, anchors, axis);
            for axis in joint
                .slide
                .iter_mut()
                .chain(&mut joint.turn)
                .filter(|axis| round % 2 == 0 && kind != KL_ROD && axis.upper > 0.0)
            {
                (axis.lower, axis.upper) = (-0.5, 0.8);
            }
        }
        let (energy, weight) = (rig.total_energy(), (1..9).map(|body| G * rig.mass(body)).sum::<f64>());
        let gain = (rig.most(4.0, |rig| rig.total_energy()) - energy) / weight;
        assert!(gain < 0.05, "round {round}: enough to lift it all by {gain} m");
    }
}
