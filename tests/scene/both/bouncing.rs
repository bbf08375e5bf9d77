//! Impacts keep momentum, and as much energy as restitution says.

use super::*;

#[test]
fn elastic_gas_keeps_its_energy_and_stays_in_its_room() {
    let mut world = World::weightless().bouncy(1.0);
    let half = world.fill_room(if AXES == 3 { 4 } else { 9 }, 5.0);
    let (start, energy) = (world.bodies.clone(), world.energy());
    world.run(8.0);
    near!(world.energy() / energy, 1.0, 0.02);
    for (body, before) in world.bodies.iter().zip(&start).filter(|(body, _)| body.inverseMass > 0.0) {
        assert!(wide(body.position).abs().max_element() < half);
        assert_ne!(body.velocity, before.velocity);
    }
}

#[test]
fn dropped_ball_rises_by_the_square_of_its_restitution() {
    for (restitution, drop) in [0.3, 0.6, 0.9, 1.0].into_iter().flat_map(|e| [3.0, 3.04, 3.09].map(|drop| (e, drop))) {
        let mut world = World::falling(1.0).bouncy(restitution).grounded();
        let ball = world.ball(0.25, Y * (drop + 0.25));
        let fall = (2.0 * drop / G).sqrt();
        world.run(fall);
        let mut apex: f64 = 0.0;
        world.watch(1.5 * restitution * fall, |world| apex = apex.max(world.at(ball).y - 0.25));
        near!(apex / drop, restitution * restitution, 0.03);
    }
}

#[test]
fn impact_bounces_only_above_the_threshold() {
    for (unit, speed, leaving) in [(1.0, 2.7, 0.0), (1.0, 3.3, 3.3), (64.0, 2.7, 0.0), (64.0, 3.3, 3.3)] {
        let mut world = World::weightless().bouncy(1.0).with(|settings| {
            (settings.unitsPerMeter, settings.bounceThreshold) = (unit, 3.0 * unit);
        });
        world.wall(DVec3::ONE, X * 2.0);
        let ball = world.ball(0.3, DVec3::ZERO);
        world.launch(ball, X * speed);
        world.run(1.0);
        near!(-world.velocity(ball).x, leaving, 0.05);
    }
}

#[test]
fn head_on_balls_part_by_the_greater_restitution() {
    let mut world = World::weightless();
    let (light, heavy) = (world.ball(0.5, X * -2.0), world.add(KL_SPHERE, X * 0.5, 3.0, DVec3::ZERO));
    (world[light].restitution, world[heavy].restitution) = (0.1, 0.5);
    world.launch(light, X * 8.0);
    world.run(0.5);
    // The centre of mass moves at 2, and they part at 4.
    near!(world.velocity(light).distance(-X), 0.0, 0.02);
    near!(world.velocity(heavy).distance(X * 3.0), 0.0, 0.02);
}

#[test]
fn cube_that_lands_flat_bounces_without_turning() {
    let mut world = World::weightless().bouncy(1.0);
    world.wall(DVec3::new(0.3, 1.0, 0.3), -Y);
    let cube = world.cube(Y * 1.37);
    world.launch(cube, Y * -8.0);
    world.run(0.5);
    near!(world.velocity(cube).distance(Y * 8.0), 0.0, 0.08);
    near!(spin(&world[cube]).length(), 0.0, 0.1);
}

#[test]
fn glancing_impacts_keep_momentum_and_never_add_energy() {
    let mut world = World::weightless();
    for round in 0..40 {
        world.bodies.clear();
        world.restitution = f64::from(round % 3) / 2.0;
        for side in [-1.0, 1.0] {
            let (size, place) = (DVec3::splat(0.5) + world.random.point(0.15), world.random.point(0.2));
            let kind = [KL_BOX, KL_SPHERE, KL_CAPSULE][world.random.source.usize(..3)];
            let body = world.add(kind, size, 1.0, place + X * side * 2.0);
            let rotation = world.random.turn();
            set_rotation(&mut world[body], rotation);
            world.launch(body, X * side * -3.0);
        }
        let (linear, angular, energy) = world.totals();
        let scale = energy / 1.5; // The sum of the magnitudes of the momenta.
        world.run(1.0);
        assert!(world.velocity(0).distance(X * 3.0) > 0.2, "they missed");
        near!(world.totals().0.distance(linear) / scale, 0.0, 1e-4);
        near!(world.totals().1.distance(angular) / scale, 0.0, 0.03);
        assert!(world.energy() < energy * (1.0 + 1e-5), "round {round}: {}", world.energy() / energy);
    }
}

#[test]
fn bodies_born_in_each_other_part_gently() {
    for (kind, unit) in [(KL_SPHERE, 1.0), (KL_BOX, 1.0), (KL_BOX, 50.0)] {
        let mut world = World::weightless().with(|settings| settings.unitsPerMeter = unit).bouncy(1.0);
        world.add(kind, DVec3::splat(0.5), 1.0, DVec3::ZERO);
        world.add(kind, DVec3::splat(0.5), 1.0, Y * 0.5);
        world.run(2.0);
        assert!(world.at(0).distance(world.at(1)) > 0.98);
        near!(world.velocity(0).distance(world.velocity(1)), 0.0, 1.0);
    }
}

#[test]
fn bullets_do_not_pass_through_a_thin_wall() {
    for unit in [1.0, 32.0] {
        let mut world = World::weightless().with(|settings| settings.unitsPerMeter = unit);
        world.wall(DVec3::new(100.0, 0.03, 100.0), DVec3::ZERO);
        for shot in 0..90 {
            world.restitution = f64::from(shot % 2);
            let (start, aim) = (world.random.point(2.0) + Y * 9.0, world.random.point(0.4) - Y);
            let bullet = world.add([KL_SPHERE, KL_BOX, KL_CAPSULE][shot as usize % 3], DVec3::splat(0.08), 1.0, start);
            let rotation = world.random.turn();
            set_rotation(&mut world[bullet], rotation);
            (world[bullet].category, world[bullet].ignore) = (1, 1);
            world.launch(bullet, aim.normalize() * 250.0);
        }
        let mut lowest = [f64::MAX; 90];
        world.watch(0.2, |world| (0..90).for_each(|shot| lowest[shot] = lowest[shot].min(world.at(shot + 1).y)));
        assert!(lowest.iter().all(|height| (0.0..4.5).contains(height)), "{lowest:?}");
    }
}
