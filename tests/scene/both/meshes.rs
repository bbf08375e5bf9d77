//! Meshes and compounds in a scene.

use std::ptr;

use super::*;
use crate::levels::{Corners, block, terrain, tiled_floor, untidy_floor};
use crate::solid::Handle;

const ROLLERS: [i32; 3] = [KL_BOX, KL_SPHERE, KL_CAPSULE];

/// A frictionless world with a mesh, and body 1 at rest on y = 0 at x = -3. Its height is returned.
fn rink(triangles: &[Corners], kind: i32) -> (World, Handle, f64) {
    let mut world = World::falling(1.0).awake();
    world.friction = 0.0;
    let (mesh, height) = (add_mesh(&mut world, triangles), if kind == KL_CAPSULE { 0.4 } else { 0.3 });
    world.add(kind, DVec3::new(0.3, if kind == KL_CAPSULE { 0.1 } else { 0.3 }, 0.3), 1.0, Y * height - X * 3.0);
    if kind == KL_CAPSULE {
        set_inverse_inertia(&mut world[1], DMat3::ZERO);
    }
    world.run(0.25);
    (world, mesh, height)
}

#[test]
fn shapes_slide_over_any_flat_floor_without_a_bump() {
    let untidy = untidy_floor(&mut World::weightless().random);
    for floor in [terrain(AXES, 0.25, |_, _| 0.0), untidy, tiled_floor(AXES)] {
        for (kind, speed) in ROLLERS.into_iter().flat_map(|kind| [3.0, 12.0, 90.0].map(|speed| (kind, speed))) {
            let (mut world, _mesh, height) = rink(&floor, kind);
            let velocity = wide(narrow(DVec3::new(1.0, 0.0, 0.2) * speed));
            world.launch(1, velocity);
            world.watch(6.0 / speed, |world| {
                near!(world.at(1).y, height, 2e-3);
                near!(world.velocity(1).distance(velocity), 0.0, 0.01);
            });
        }
    }
}

#[test]
fn a_wall_of_the_same_mesh_stops_a_shape_at_any_speed() {
    let level = [terrain(AXES, 1.0, |_, _| 0.0), block(AXES, DVec3::new(2.0, 0.0, -4.0), DVec3::new(2.02, 3.0, 4.0))];
    for (kind, speed) in ROLLERS.into_iter().flat_map(|kind| [6.0, 30.0, 97.0, 141.0, 500.0].map(|speed| (kind, speed)))
    {
        let (mut world, _mesh, _) = rink(&level.concat(), kind);
        world.launch(1, X * speed);
        let mut furthest = f64::MIN;
        world.watch(6.0 / speed + 0.05, |world| furthest = furthest.max(world.at(1).x));
        // Any wall gives a little under a blow, and returns a little of it.
        near!(furthest, 1.7, 0.01 + 4e-4 * speed);
        near!(world.velocity(1).length(), 0.0, 0.03 * speed);
    }
}

/// It loses only the part of its velocity that is square to the ramp.
#[test]
fn a_ball_turns_up_a_ramp_without_sinking_in() {
    for (slope, speed) in [(0.1, 5.0), (0.1, 20.0), (0.6, 7.0), (0.6, 20.0)] {
        let (mut world, _mesh, _) = rink(&terrain(AXES, 0.5, |x, _| slope * x.max(0.0)), KL_SPHERE);
        let normal = DVec3::new(-slope, 1.0, 0.0).normalize();
        world.launch(1, X * speed);
        world.watch(4.5 / speed, |world| assert!(world.at(1).dot(normal) > 0.295, "{slope} {speed}: {}", world.at(1)));
        let climbed = 2.0 * G * (world.at(1).y - 0.3);
        near!((world.velocity(1).length_squared() + climbed).sqrt(), speed * normal.y, 0.02 * speed);
    }
}

#[test]
fn a_ball_jumps_up_through_a_floor_and_lands_on_it() {
    let mut world = World::falling(1.0);
    let _mesh = add_mesh(&mut world, &terrain(AXES, 1.0, |_, _| 0.0));
    let ball = world.ball(0.1, Y * -1.0);
    world.launch(ball, Y * 8.0);
    world.run(2.0);
    near!(world.at(ball).y, 0.1, 2e-3);
}

#[test]
fn fast_crates_that_touch_each_other_pass_up_through_a_floor() {
    let mut world = World::weightless();
    let _floor = add_mesh(&mut world, &terrain(AXES, 1.0, |_, _| 0.0));
    for (depth, speed) in [(2.0, 12.0), (2.85, 16.0)] {
        let index = world.block(DVec3::splat(0.4), Y * -depth);
        world.launch(index, Y * speed);
    }
    world.run(1.0);
    near!(world.at(1).y + world.at(2).y, 12.0 + 16.0 - 2.0 - 2.85, 0.01);
}

#[test]
fn a_moving_mesh_carries_a_crate() {
    let mut world = World::falling(1.0);
    let _mesh = add_mesh(&mut world, &terrain(AXES, 0.5, |_, _| 0.0));
    let cube = world.cube(Y * 0.5);
    world.launch(0, DVec3::new(1.0, 0.5, 0.0));
    world.run(2.0);
    near!(world.velocity(cube).distance(world.velocity(0)), 0.0, 0.01);
    near!(world.at(cube).y - world.at(0).y, 0.5, 5e-3);
}

/// Its top is 0.2 thick and weighs as much as its two legs, so its centre of mass is 0.8 up.
#[test]
fn a_bench_stands_astride_a_ball_and_falls_asleep() {
    let part = |half: [f64; 3], at: DVec3| KlShape { offset: narrow(at), ..shape(KL_BOX, half.into()) };
    let parts = [
        part([1.0, 0.1, 0.5], Y * 1.1),
        part([0.1, 0.5, 0.5], Y * 0.5 + X * 0.9),
        part([0.1, 0.5, 0.5], Y * 0.5 - X * 0.9),
    ];
    let mut world = World::falling(1.0);
    let _mesh = add_mesh(&mut world, &terrain(AXES, 0.5, |_, _| 0.0));
    let _bench =
        add_made(&mut world, KL_COMPOUND, 1.0, Y, |out| unsafe { klCompoundCreate(out.cast(), parts.as_ptr(), 3) });
    let ball = world.ball(0.4, Y * 0.4);
    world.run(3.0);
    near!(world.at(1).distance(Y * 0.8), 0.0, 5e-3);
    near!(world.at(ball).distance(Y * 0.4), 0.0, 2e-3);
    assert_eq!(unsafe { klIsAsleep(world.scene, 1) }, 1);
}

#[test]
fn crates_come_to_rest_on_rough_ground() {
    let mut world = World::falling(1.0);
    let _mesh = add_mesh(&mut world, &terrain(AXES, 0.25, |x, z| 0.06 * (4.3 * x).sin() * (3.1 * z).cos()));
    let crates =
        [-2.6, -1.1, 0.3, 1.7, 3.1].map(|x| world.block(DVec3::new(0.55, 0.2, 0.55), DVec3::new(x, 0.4, 0.3 * x)));
    world.run(4.0);
    for index in crates {
        near!(world.at(index).y, 0.25, 0.03);
        assert_eq!(unsafe { klIsAsleep(world.scene, index as i32) }, 1, "crate {index}");
    }
}

#[test]
fn overlap_finds_a_mesh_from_either_side() {
    let mut world = World::weightless();
    let _mesh = add_mesh(&mut world, &terrain(AXES, 1.0, |_, _| 0.0));
    let ((scene, bodies, count), ball) = (world.parts(), body(&shape(KL_SPHERE, DVec3::splat(0.5)), 0.0));
    for (y, touches) in [(0.6, 0), (0.4, 1), (-0.1, 1), (-0.4, 1), (-0.6, 0)] {
        let (at, none) = (narrow(Y * y), ptr::null_mut());
        let found = unsafe {
            klSceneOverlap(scene, bodies, count, &ball.shape, at.as_ptr(), turn(&ball), ptr::null(), none, 0)
        };
        assert_eq!(found, touches, "at {y}");
    }
}
