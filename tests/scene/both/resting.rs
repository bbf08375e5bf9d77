//! Friction, stacks, platforms and sleep.

use super::*;

const SLAB: DVec3 = DVec3::new(0.6, 0.2, 0.6);

#[test]
fn box_slides_as_far_as_the_geometric_mean_of_friction_lets_it_on_any_heading() {
    let headings = [X, -X, DVec3::new(0.6, 0.0, 0.8), DVec3::new(-0.28, 0.0, 0.96)];
    for (unit, heading) in [1.0, 40.0].into_iter().flat_map(|unit| headings.map(|heading| (unit, heading))) {
        let heading = wide(narrow(heading)).normalize();
        let mut world = World::falling(unit).grounded();
        let slab = world.block(SLAB, Y * SLAB.y);
        (world[0].friction, world[slab].friction) = (0.8, 0.2);
        world.run(0.2);
        world.launch(slab, heading * 6.0);
        world.run(2.0);
        near!(world.at(slab).distance(Y * SLAB.y + heading * 36.0 / (2.0 * 0.4 * G)), 0.0, 0.1);
    }
}

/// Level ground, with gravity leaning toward +x.
fn slope(angle: f64) -> World {
    World::on_ground().awake().with(|settings| settings.gravity = narrow((X * angle.sin() - Y * angle.cos()) * G))
}

fn acceleration(world: &mut World, body: usize) -> f64 {
    world.run(0.5);
    let before = world.velocity(body).x;
    world.run(1.0);
    world.velocity(body).x - before
}

#[test]
fn box_holds_below_the_angle_of_friction_and_slides_above_it() {
    let mut gentle = slope(FRICTION.atan() - 0.02);
    gentle.block(SLAB, Y * SLAB.y);
    near!(gentle.wander(10.0), 0.0, 0.01);

    let angle = FRICTION.atan() + 0.02;
    let mut steep = slope(angle);
    let slab = steep.block(SLAB, Y * SLAB.y);
    near!(acceleration(&mut steep, slab) / (G * (angle.sin() - FRICTION * angle.cos())), 1.0, 0.03);
}

#[test]
fn ball_rolls_downhill_without_slipping() {
    let mut world = slope(0.3);
    let ball = world.ball(0.4, Y * 0.4);
    let share = if AXES == 3 { 5.0 / 7.0 } else { 2.0 / 3.0 };
    near!(acceleration(&mut world, ball) / (G * 0.3_f64.sin()), share, 0.01);
    near!(-0.4 * spin(&world[ball]).z / world.velocity(ball).x, 1.0, 0.02);
}

#[test]
fn crooked_stack_of_ten_stands_still() {
    for unit in [1.0, 100.0] {
        let mut world = World::falling(unit).grounded().awake();
        for level in 0..10 {
            let shift = world.random.point(0.02).with_y(0.5 + f64::from(level));
            world.cube(shift);
        }
        near!(world.wander(15.0), 0.0, 0.1);
        near!(world.wander(2.0), 0.0, 0.005);
    }
}

#[test]
fn pyramid_stands() {
    let mut world = World::on_ground().awake();
    for (level, place) in (0..10).flat_map(|level| (level..10).map(move |place| (f64::from(level), f64::from(place)))) {
        world.cube(X * 1.05 * (place - level / 2.0) + Y * (0.5 + level));
    }
    near!(world.wander(10.0), 0.0, 0.05);
}

#[test]
fn light_cube_carries_a_hundred_times_its_mass() {
    let mut world = World::on_ground().awake();
    world.cube(Y * 0.5);
    world.add(KL_BOX, DVec3::splat(0.5), 100.0, Y * 1.5 + X * 0.04);
    near!(world.wander(10.0), 0.0, 0.1);
    near!(world.wander(2.0), 0.0, 0.005);
}

#[test]
fn every_convex_kind_comes_to_rest_on_a_plane() {
    for kind in [KL_SPHERE, KL_BOX, KL_CAPSULE, KL_HULL] {
        let mut world = World::falling(1.0);
        world.add(KL_PLANE, DVec3::ZERO, 0.0, DVec3::ZERO);
        let solid = world.random.shape(kind);
        let body = world.add_shape(&shape_of(&solid), 1.0, Y * 2.0);
        set_rotation(&mut world[body], DQuat::from_rotation_z(1.4));
        world.run(8.0);
        let (scene, bodies, count) = world.parts();
        let touching = listed(|out, capacity| unsafe { klFindContacts(scene, bodies, count, 0.01, out, capacity) });
        assert_eq!(touching.len(), 1, "kind {kind}");
        assert!(touching[0].manifold.points.iter().all(|point| point.depth < 0.01), "kind {kind}");
        near!(world.velocity(body).y, 0.0, 0.01);
    }
}

#[test]
fn stack_far_from_the_origin_stands_as_well() {
    let mut world = World::on_ground().awake();
    let far = DVec3::new(8192.0, 0.0, -8192.0);
    world.put(0, far - Y);
    for level in 0..6 {
        world.cube(far + Y * (0.5 + f64::from(level)));
    }
    near!(world.wander(10.0), 0.0, 0.03);
}

#[test]
fn platform_carries_a_box_that_was_asleep_on_it() {
    let mut world = World::falling(1.0);
    world.friction = 1.0;
    let (lift, load) = (world.wall(DVec3::new(3.0, 0.5, 3.0), Y * -0.5), world.block(SLAB, Y * SLAB.y));
    world.run(3.0);
    assert!(world.is_asleep(load));
    let velocity = DVec3::new(-0.4, 0.8, 0.0);
    world.launch(lift, velocity);
    world.run(5.0);
    assert_eq!(world[lift].velocity, narrow(velocity));
    near!(world.at(lift).distance(velocity * 5.0 - Y * 0.5), 0.0, 1e-3);
    near!(world.at(load).distance(velocity * 5.0 + Y * SLAB.y), 0.0, 0.03);
}

#[test]
fn platform_that_arrives_wakes_and_pushes_a_box_and_passes_through_walls() {
    let mut world = World::on_ground();
    let (cube, plough) = (world.cube(Y * 0.5), world.wall(DVec3::splat(0.5), X * -5.0 + Y * 0.4));
    world.launch(plough, X);
    world.run(3.0);
    assert!(world.is_asleep(cube));
    world.run(3.0);
    near!(world.at(plough).distance(X + Y * 0.4), 0.0, 1e-3);
    near!(world.at(cube).x, 2.0, 0.03);
}

#[test]
fn belt_that_the_engine_holds_still_carries_a_box_along() {
    let mut world = World::on_ground();
    world[0].flags = KL_ENGINE_MOVES;
    world.launch(0, X * 2.0);
    let (belt, parcel) = (world[0], world.block(SLAB, Y * SLAB.y));
    world.run(40.0 / 2.0);
    assert_eq!(world[0], belt);
    near!(world.velocity(parcel).distance(X * 2.0), 0.0, 0.01);
    near!(world.at(parcel).x, 40.0 - 4.0 / (2.0 * FRICTION * G), 0.05);
}

#[test]
fn island_sleeps_as_one_and_is_not_written_to() {
    let mut world = World::on_ground();
    let (lower, upper, apart) = (world.cube(Y * 0.5), world.cube(Y * 1.6), world.ball(0.5, X * 5.0 + Y * 0.5));
    world.launch(apart, X);
    world.watch(3.0, |world| assert_eq!(world.is_asleep(lower), world.is_asleep(upper)));
    assert!(world.is_asleep(lower) && !world.is_asleep(apart));
    assert_eq!(world.velocity(upper), DVec3::ZERO);
    let before = world.bodies.clone();
    world.run(1.0);
    assert_eq!(bytes(&world.bodies[..apart]), bytes(&before[..apart]));
}

#[test]
fn impact_wakes_the_island_that_it_strikes_and_no_other() {
    let mut world = World::on_ground();
    let (struck, above, spared) = (world.cube(Y * 0.5), world.cube(Y * 1.5), world.cube(X * 9.0 + Y * 0.5));
    world.run(3.0);
    let ball = world.add(KL_SPHERE, X * 0.4, 5.0, X * -3.0 + Y * 0.5);
    world.launch(ball, X * 10.0);
    world.run(0.3);
    assert!(world.at(struck).x > 0.1 && !world.is_asleep(above) && world.is_asleep(spared));
}

#[test]
fn new_settings_wake_what_they_bear_on() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    world.run(3.0);
    let mut world = world.awake();
    world.watch(3.0, |world| assert!(!world.is_asleep(cube)));

    let mut world = world.with(|settings| settings.flags = 0);
    world.run(3.0);
    assert!(world.is_asleep(cube));
    let mut world = world.with(|settings| settings.gravity[1] = 2.0);
    world.run(1.0);
    near!(world.at(cube).y, 1.5, 0.03);
}
