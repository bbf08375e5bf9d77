//! Bodies that touch nothing.

use super::*;

#[test]
fn thrown_ball_follows_its_parabola() {
    let mut world = World::falling(1.0);
    let ball = world.ball(0.1, DVec3::ZERO);
    world.launch(ball, X * 3.0 + Y * 12.0);
    world.run(2.0);
    near!(world.velocity(ball).distance(X * 3.0 - Y * 8.0), 0.0, 1e-3);
    near!(world.at(ball).distance(X * 6.0 + Y * 4.0), 0.0, 0.05);
}

#[test]
fn steady_loads_accelerate_and_are_not_cleared() {
    let mut world = World::weightless();
    let cube = world.cube(DVec3::ZERO);
    world[cube].force = narrow(X * 3.0);
    set_torque(&mut world[cube], 0.5);
    let before = world[cube];
    world.run(2.0);
    near!(world.velocity(cube).distance(X * 6.0), 0.0, 1e-3);
    near!(spin(&world[cube]).distance(DVec3::Z * 6.0), 0.0, 1e-3);
    assert_eq!((world[cube].force, world[cube].torque), (before.force, before.torque));
}

#[test]
fn tumbling_box_keeps_its_energy_and_angular_momentum() {
    let mut world = World::weightless();
    let plank = world.block(DVec3::new(0.9, 0.15, 0.4), DVec3::ZERO);
    set_spin(&mut world[plank], DVec3::new(3.0, -2.0, 4.0));
    let (_, angular, energy) = world.totals();
    world.run(10.0);
    near!(world.energy() / energy, 1.0, 0.01);
    near!(world.totals().1.distance(angular) / angular.length(), 0.0, 0.02);
}

#[test]
fn spinning_body_turns_by_its_rate_however_fast() {
    for (rate, density) in [(3.0, 1.0), (-40.0, 1.0), (3.0, 0.0)] {
        let mut world = World::weightless();
        let wheel = world.add(KL_BOX, DVec3::new(0.5, 0.3, 0.1), density, DVec3::ZERO);
        set_spin(&mut world[wheel], DVec3::Z * rate);
        world.run(2.0);
        near!(rotation(&world[wheel]).angle_between(DQuat::from_rotation_z(2.0 * rate)), 0.0, 0.01);
    }
}

#[test]
fn body_with_no_inverse_inertia_stands_on_its_edge() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 2.0);
    set_rotation(&mut world[cube], DQuat::from_rotation_z(0.3));
    set_inverse_inertia(&mut world[cube], DMat3::ZERO);
    world.run(3.0);
    near!(rotation(&world[cube]).angle_between(DQuat::from_rotation_z(0.3)), 0.0, 1e-3);
    near!(world.at(cube).y, 0.5 * (0.3_f64.sin() + 0.3_f64.cos()), 0.01);
}

#[test]
fn body_with_inertia_and_no_inverse_mass_turns_on_the_spot() {
    let mut world = World::falling(1.0);
    let seesaw = world.block(DVec3::new(2.0, 0.1, 1.0), DVec3::ZERO);
    world[seesaw].inverseMass = 0.0;
    world.cube(X * 1.4 + Y * 0.7);
    world.run(0.5);
    assert_eq!(world.at(seesaw), DVec3::ZERO);
    assert!(spin(&world[seesaw]).z < -0.5);
}

#[test]
fn body_that_the_engine_moves_gets_only_velocities() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 2.0);
    world[cube].flags = KL_ENGINE_MOVES;
    let mut position = Y * 2.0;
    world.watch(3.0, |world| {
        assert_eq!(world[cube].position, narrow(position));
        position += world.velocity(cube) * f64::from(DT);
        world.put(cube, position);
    });
    near!(position.y, 0.5, 0.1);
    near!(world.velocity(cube).length(), 0.0, 0.01);
}

#[test]
fn scene_that_was_reset_gives_the_bits_of_a_new_one() {
    let mut world = World::falling(1.0);
    world.fill_room(4, 2.0);
    let start = world.bodies.clone();
    world.run(2.0);
    let first = std::mem::replace(&mut world.bodies, start);
    unsafe { klSceneReset(world.scene) };
    assert!(world.contacts().is_empty() && world.events().is_empty());
    world.run(2.0);
    assert!(bytes(&world.bodies) == bytes(&first));
}

#[test]
fn damping_slows_movable_bodies_at_its_rate_and_spares_platforms() {
    let mut world = World::weightless().with(|settings| (settings.linearDamping, settings.angularDamping) = (0.5, 1.0));
    let (ball, platform) = (world.ball(0.5, DVec3::ZERO), world.wall(DVec3::ONE, Y * 9.0));
    for index in [ball, platform] {
        world.launch(index, X);
        set_spin(&mut world[index], DVec3::Z);
    }
    world.run(2.0);
    near!(world.velocity(ball).x, (-1.0_f64).exp(), 0.003);
    near!(spin(&world[ball]).z, (-2.0_f64).exp(), 0.003);
    assert_eq!((world.velocity(platform), spin(&world[platform])), (X, DVec3::Z));
}

#[test]
fn damped_fall_reaches_its_terminal_speed() {
    for rate in [2.0, 500.0] {
        let mut world = World::falling(1.0).awake().with(|settings| settings.linearDamping = rate);
        let ball = world.ball(0.5, DVec3::ZERO);
        world.run(6.0);
        near!(world.velocity(ball).y * f64::from(rate), -G, 1e-3);
    }
}

#[test]
fn damping_gives_a_bounce_no_speed() {
    let mut world = World::weightless().bouncy(1.0).grounded().with(|settings| settings.linearDamping = 6.0);
    let ball = world.ball(0.5, Y * 0.5);
    world.launch(ball, -Y);
    world.step();
    near!(world.velocity(ball).y, 1.0 / 1.1, 1e-3);
}

#[test]
fn angular_damping_lets_a_rolling_ball_sleep() {
    for (rate, sleeps) in [(0.0, false), (2.0, true)] {
        let mut world = World::on_ground().with(|settings| settings.angularDamping = rate);
        let ball = world.ball(0.5, Y * 0.5);
        world.launch(ball, X * 2.0);
        world.run(10.0);
        assert_eq!(world.is_asleep(ball), sleeps);
    }
}
