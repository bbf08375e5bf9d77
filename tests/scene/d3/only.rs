//! What only space has: twisting friction, wobbling, and an inertia that is a matrix.

use glam::{DMat3, DQuat, DVec3};
use kolari::ffi::{KL_CONE, KL_CYLINDER, KL_ERROR_RANGE, KL_PLANE};

use super::both::geometry::{add_mesh, gap};
use super::both::world::*;
use super::*;
use crate::levels::terrain;

#[test]
fn box_that_spins_on_the_ground_is_stopped_by_friction_in_about_the_time_of_theory() {
    let mut world = World::on_ground();
    let top = world.cube(Y * 0.5);
    world.run(0.5);
    set_spin(&mut world[top], Y * 10.0);
    // The mean arm of friction is 0.38 for even pressure, and 0.71 on the corners. The inertia is 1/6.
    let seconds_to_stop = |arm: f64| 10.0 / (6.0 * FRICTION * G * arm);
    world.run(0.8 * seconds_to_stop(0.71));
    assert!(spin(&world[top]).y > 1.0);
    world.run(seconds_to_stop(0.38));
    near!(spin(&world[top]).length(), 0.0, 1e-2);
    near!(world.at(top).distance(Y * 0.5), 0.0, 0.01);
}

#[test]
fn box_that_spins_about_its_middle_axis_flips_over() {
    let mut world = World::weightless();
    let handle = world.block(DVec3::new(0.1, 0.3, 0.6), DVec3::ZERO);
    set_spin(&mut world[handle], DVec3::new(0.05, 5.0, 0.0));
    let mut lowest: f64 = 1.0;
    world.watch(5.0, |world| lowest = lowest.min((rotation(&world[handle]) * Y).y));
    assert!(lowest < -0.95, "{lowest}");
}

#[test]
fn cylinders_and_cones_come_to_rest_at_their_heights() {
    for (kind, tilt, height) in [(KL_CYLINDER, 0.1, 0.6), (KL_CYLINDER, 1.5, 0.5), (KL_CONE, 0.1, 0.3)] {
        let mut world = World::on_ground().awake();
        let body = world.add(kind, DVec3::new(0.5, 0.6, 0.0), 1.0, Y);
        set_rotation(&mut world[body], DQuat::from_rotation_x(tilt));
        world.run(6.0);
        near!(world.at(body).y, height, 0.01);
        near!(world.wander(2.0), 0.0, 0.01);
    }
}

#[test]
fn inertia_that_locks_two_axes_leaves_only_the_third() {
    let mut world = World::on_ground();
    let wheel = world.cube(Y * 2.0);
    let axle = DVec3::new(2.0, 1.0, 2.0) / 3.0;
    set_inverse_inertia(&mut world[wheel], DMat3::from_cols(axle * axle.x, axle * axle.y, axle * axle.z) * 6.0);
    // Turned about its axle, it lands on a corner. Flat, the ground would keep it from turning at all.
    set_rotation(&mut world[wheel], DQuat::from_axis_angle(axle, 0.4));
    world.launch(wheel, X * 6.0);
    let mut fastest: f64 = 0.0;
    world.watch(2.0, |world| {
        near!(spin(&world[wheel]).cross(axle).length(), 0.0, 0.02);
        fastest = fastest.max(spin(&world[wheel]).length());
    });
    assert!(fastest > 0.5, "{fastest}");
}

#[test]
fn inertia_that_could_add_energy_and_a_zero_quaternion_are_invalid() {
    let matrices = [
        [1.0, 2.0, 0.0, 2.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        [1.0, -0.9, -0.9, -0.9, 1.0, -0.9, -0.9, -0.9, 1.0],
        [1.0, 0.5, 0.0, -0.5, 1.0, 0.0, 0.0, 0.0, 1.0],
        [1e-6, 1.0, 0.0, 1.0, 1e-6, 0.0, 0.0, 0.0, 0.0],
    ];
    let mut world = World::weightless();
    for matrix in matrices {
        let body = world.cube(DVec3::ZERO);
        world[body].inverseMomentOfInertia = matrix;
    }
    let body = world.cube(DVec3::ZERO);
    world[body].orientation = [0.0; 4];
    assert_eq!(world.try_step(), 5);
    assert!(world.bad_bodies().iter().all(|bad| bad.error == KL_ERROR_RANGE));
}

#[test]
fn quaternion_of_any_length_means_its_rotation() {
    for length in [1e-25, 1e-3, 40.0, 1e15] {
        let mut world = World::on_ground();
        let post = world.block(DVec3::new(1.0, 0.5, 0.5), Y * 1.2);
        world[post].orientation = [length, 0.0, 0.0, length];
        world.run(1.0);
        near!(world.at(post).y, 1.0, 0.01);
    }
}

#[test]
fn ball_that_spins_on_the_spot_slows_and_sleeps() {
    let mut world = World::on_ground();
    let ball = world.ball(0.5, Y * 0.5);
    set_spin(&mut world[ball], Y);
    world.run(2.0);
    // Friction acts at a hundredth of the radius, and the inertia is 2/5 of its square.
    near!(spin(&world[ball]).y, 1.0 - 2.0 * FRICTION * G * 0.005 / 0.1, 0.02);
    world.run(3.0);
    assert!(world.is_asleep(ball));
}

#[test]
fn cylinder_rolls_down_the_faintest_slope_though_its_contacts_are_reused() {
    let mut world = World::on_ground().awake().with(|settings| settings.gravity[0] = 0.01);
    let roller = world.add(KL_CYLINDER, DVec3::splat(0.5), 1.0, Y * 0.5);
    set_rotation(&mut world[roller], DQuat::from_rotation_x(core::f64::consts::FRAC_PI_2));
    world.run(6.0);
    near!(world.velocity(roller).x, 6.0 * 0.01 / 1.5, 0.001);
    near!(world.at(roller).y, 0.5, 0.001);
}

#[test]
fn stack_of_cylinders_stands_still_on_reused_contacts() {
    let mut world = World::on_ground().awake();
    (0..8).for_each(|level| _ = world.add(KL_CYLINDER, DVec3::splat(0.5), 1.0, Y * (0.5 + f64::from(level))));
    near!(world.wander(5.0), 0.0, 0.05);
    near!(world.wander(2.0), 0.0, 0.002);
}

#[test]
fn round_bodies_stop_rocking_in_a_shallow_valley() {
    let bodies = [(KL_CYLINDER, 0.4, 0.03), (KL_CYLINDER, 0.3, 0.45), (KL_CONE, 0.35, 0.3)];
    for (round, (kind, radius, half_height)) in (0..18).zip(bodies.into_iter().cycle()) {
        let mut world = World::falling(1.0).with(|settings| settings.angularDamping = 0.3);
        world.random.source.seed(round);
        let slope = world.random.between(0.05, 0.2);
        let _mesh = (round % 2 == 0).then(|| add_mesh(&mut world, &terrain(3, 1.0, |x, _| slope * x.abs())));
        for side in [-1.0, 1.0].into_iter().filter(|_| round % 2 == 1) {
            let plane = world.add(KL_PLANE, DVec3::ZERO, 0.0, DVec3::ZERO);
            set_rotation(&mut world[plane], DQuat::from_rotation_z(side * slope));
        }
        let body = world.add(kind, DVec3::new(radius, half_height, 0.0), 1.0, Y * 0.7);
        let tilt = DQuat::from_scaled_axis(world.random.spin(0.3));
        set_rotation(&mut world[body], tilt);
        assert!(world.sleeps_within(40.0), "round {round}: {}", spin(&world[body]));
    }
}

#[test]
fn thin_rod_that_rolls_at_a_crawl_sleeps_however_long_it_is() {
    let mut world = World::on_ground();
    let rod = world.add(KL_CYLINDER, DVec3::new(0.03, 1.5, 0.0), 1.0, Y * 0.03);
    set_rotation(&mut world[rod], DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2));
    world.launch(rod, X * -0.009);
    set_spin(&mut world[rod], DVec3::Z * 0.3);
    assert!(world.sleeps_within(1.0));
}

#[test]
fn discs_and_cones_fall_asleep_on_the_surface_of_rough_ground() {
    let ground = terrain(3, 0.5, |x, z| 0.03 * (5.0 * x).sin() * (4.0 * z).cos());
    for round in 0..40 {
        let mut world = World::falling(1.0).with(|settings| settings.angularDamping = 1.0);
        world.random.source.seed(round);
        let (kind, size) = [(KL_CYLINDER, X * 0.35 + Y * 0.02), (KL_CONE, X * 0.2 + Y * 0.1)][round as usize % 2];
        let (_mesh, place) = (add_mesh(&mut world, &ground), world.random.point(1.0).with_y(0.6));
        let body = world.add(kind, size, 1.0, place);
        world.tumble(body, 2.0);
        assert!(world.sleeps_within(20.0), "round {round}");
        assert!(gap(&world[0], &world[body]) > -0.007, "round {round}");
    }
}

/// One end is down and the other is in the air, so the ridge under its middle is not yet the nearest point of anything.
#[test]
fn plate_that_slaps_down_across_a_low_ridge_stays_above_it() {
    let rim =
        [[3.04, -0.26, -0.37], [2.67, -1.12, -3.41], [-0.37, -0.83, -3.04], [-3.04, -0.26, 0.37]].map(DVec3::from);
    let mut world = World::falling(1.0).with(|settings| settings.angularDamping = 1.0);
    let faces: Vec<_> = rim.windows(2).map(|pair| [DVec3::ZERO, pair[0], pair[1]]).collect();
    let _hill = add_mesh(&mut world, &faces);
    let plate = world.block(DVec3::new(0.2, 0.02, 0.49), DVec3::new(0.0905, -0.052, -0.269));
    world[plate].orientation = [-0.7399, 0.1239, 0.6576, -0.0684];
    set_spin(&mut world[plate], DVec3::new(-4.22, -0.19, 4.59));
    world.launch(plate, DVec3::new(0.38, -2.71, 0.34));
    world.watch(0.5, |world| assert!(world.at(plate).y > -0.12 && gap(&world[plate], &world[0]) > -0.015));
}
