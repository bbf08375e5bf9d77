//! Stacks stand at any size, land dead, and are not thrown by overlap.

use super::*;

#[test]
fn stack_stands_at_any_size_and_under_any_gravity() {
    for (count, side, unit, gravity) in
        [(15, 0.05, 1.0, G), (20, 0.12, 1.0, G), (25, 1.0, 1.0, G), (14, 0.5, 32.0, 60.0)]
    {
        let world = World::falling(unit).with(|settings| settings.gravity[1] = -gravity as f32 * unit);
        let mut world = world.grounded().awake();
        world.column(count, side, 0.0);
        near!(world.wander(8.0) / (side * f64::from(count)), 0.0, 0.05);
    }
}

#[test]
fn small_stack_that_overhangs_falls() {
    let mut world = World::on_ground();
    let cubes = [0.0, 1.0, 2.0, 3.0]
        .map(|level: f64| world.block(DVec3::splat(0.04), X * 0.044 * level.min(1.0) + Y * (0.04 + 0.08 * level)));
    world.run(3.0);
    assert!(world.at(cubes[3]).y < 0.13);
}

#[test]
fn tower_of_wooden_blocks_stands_and_sleeps() {
    let mut world = World::on_ground();
    for (layer, place) in (0..16).flat_map(|layer| [-1.0, 0.0, 1.0].map(|place| (layer, place))) {
        let (middle, aside) = (world.random.point(2e-4).with_y(0.0075 + 0.015 * f64::from(layer)), 0.026 * place);
        if layer % 2 == 1 {
            world.block(DVec3::new(0.0125, 0.0075, 0.038), middle + X * aside);
        } else if AXES == 3 || place == 0.0 {
            world.block(DVec3::new(0.038, 0.0075, 0.0125), middle + DVec3::Z * aside);
        }
    }
    near!(world.wander(5.0), 0.0, 0.025);
    assert!(world.is_asleep(1));
}

#[test]
fn tall_wall_stops_swaying() {
    const COURSES: u32 = 45;
    let mut world = World::on_ground().awake();
    for (course, place) in (0..COURSES).flat_map(|course| (0..COURSES - course).map(move |place| (course, place))) {
        world.cube(X * (f64::from(place) - 0.5 * f64::from(COURSES - course)) + Y * (0.5 + f64::from(course)));
    }
    world.run(4.0);
    // The cubes have unit mass, so this is the root mean square of their speeds.
    world.watch(1.0, |world| near!((2.0 * world.energy() / world.bodies.len() as f64).sqrt(), 0.0, 0.01));
}

#[test]
fn four_times_the_substeps_make_a_stack_sink_an_eighth_as_far_or_less() {
    let sinking = [4, 16, 64].map(|substeps| {
        let mut world = World::on_ground().awake().with(|settings| settings.substeps = substeps);
        world.column(20, 1.0, 0.0);
        world.wander(2.0)
    });
    assert!(sinking[0] < 0.06 && sinking[1] < sinking[0] / 8.0 && sinking[2] < sinking[1] / 8.0, "{sinking:?}");
}

#[test]
fn small_cube_carries_a_far_heavier_one() {
    for (ratio, substeps) in [(100.0, 4), (1000.0, 16)] {
        let mut world = World::on_ground().awake().with(|settings| settings.substeps = substeps);
        world.block(DVec3::splat(0.15), Y * 0.15);
        world.add(KL_BOX, DVec3::splat(0.5), ratio * 0.3_f32.powi(AXES as i32), Y * 0.8 + X * 0.005);
        near!(world.wander(8.0), 0.0, 0.05);
    }
}

#[test]
fn dropped_column_lands_dead_and_stands() {
    for (count, drop) in (2..9).flat_map(|count| [0.6, 1.9, 4.3].map(|drop: f64| (count, drop))) {
        let mut world = World::on_ground().awake();
        let top = world.column(count, 1.0, drop);
        let start = world.at(top);
        world.watch(3.0, |world| assert!(world.velocity(top).y < 0.2 * (2.0 * G * drop).sqrt(), "{count} from {drop}"));
        near!(world.at(top).distance(start - Y * drop), 0.0, 0.1);
    }
}

#[test]
fn box_that_meets_a_wall_face_on_stops_dead() {
    for phase in 0..8 {
        let mut world = World::weightless();
        world.wall(DVec3::new(1.0, 9.0, 9.0), X);
        let body = world.block(DVec3::new(0.3, 0.5, 0.8), X * (-5.0 - 0.31 * f64::from(phase)));
        world.launch(body, X * 150.0);
        world.run(0.2);
        near!(world.velocity(body).length() + spin(&world[body]).length(), 0.0, 0.1);
        near!(world.at(body).x, -0.3, 0.002);
    }
}

#[test]
fn crowd_that_is_born_overlapping_parts_without_gaining_speed() {
    for kind in [KL_SPHERE, KL_BOX, KL_CAPSULE] {
        let mut world = World::weightless();
        for _ in 0..40 {
            let place = world.random.point(0.1);
            world.add(kind, DVec3::splat(0.4), 1.0, place);
        }
        world.watch(8.0, |world| assert_eq!(world.energy(), 0.0));
        for (a, b) in (0..40).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(gap(&world[a], &world[b]) > -0.03, "kind {kind}: {}", gap(&world[a], &world[b]));
        }
    }
}
