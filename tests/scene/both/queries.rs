//! Queries through the tree, against the single-shape queries tried on every body.

use std::{ptr, thread};

use super::*;
use crate::solid::{Solid, floats, kinds};

const REACH: f32 = 9.0;

fn cast(world: &mut World, origin: DVec3, direction: DVec3, ignore: *const KlIgnore) -> Option<KlHit> {
    let ((scene, bodies, count), mut hit) = (world.parts(), KlHit::default());
    let (origin, direction) = (narrow(origin), narrow(direction));
    let found =
        unsafe { klSceneRayCast(scene, bodies, count, origin.as_ptr(), direction.as_ptr(), REACH, ignore, &mut hit) };
    assert!(found >= 0);
    (found == 1).then_some(hit)
}

fn update(world: &mut World) {
    let (scene, bodies, count) = world.parts();
    assert_eq!(unsafe { klSceneUpdate(scene, bodies, count) }, 0);
}

/// Calls `check` with random probes and filters, in a room after each kind of call that leaves a tree.
fn in_a_busy_room(mut check: impl FnMut(&mut World, &KlBody, DVec3, &KlIgnore)) {
    let mut world = World::falling(1.0);
    world.restitution = 0.6;
    let half = world.fill_room(if AXES == 3 { 4 } else { 7 }, 12.0);
    world.bodies.iter_mut().enumerate().for_each(|(index, body)| body.category = 1 << (index % 4));
    world.bodies.iter_mut().filter(|body| body.inverseMass > 0.0).step_by(5).for_each(|body| body.flags = KL_SENSOR);
    for round in crate::random::rounds(120) {
        world.run(if round < 100 { 1.0 / 60.0 } else { 0.5 });
        if round % 5 == 3 {
            let (scene, bodies, count) = world.parts();
            assert_eq!(unsafe { klIntegrate(scene, bodies, count, DT) }, 0);
        } else if round % 5 == 4 {
            world.random.source.shuffle(&mut world.bodies);
            update(&mut world);
        }
        // Some that the scene has not been shown.
        let known = world.bodies.len();
        for _ in 0..round % 4 {
            let position = world.random.point(half);
            world.cube(position);
        }
        for &kind in kinds(AXES) {
            let solid = world.random.shape(kind);
            let mut probe = KlBody { position: narrow(world.random.point(half)), ..body(&shape_of(&solid), 0.0) };
            set_rotation(&mut probe, world.random.turn());
            let (direction, source) = (world.random.direction(), &mut world.random.source);
            let body = ptr::from_ref(&world.bodies[source.usize(..world.bodies.len())]).cast();
            let ignore = KlIgnore { body, category: source.u32(..15), flags: source.u32(..2), ..Default::default() };
            check(&mut world, &probe, direction, &ignore);
        }
        world.bodies.truncate(known);
    }
}

fn is_wanted(body: &KlBody, ignore: &KlIgnore) -> bool {
    let is_ignored_sensor = ignore.flags == KL_SENSOR && body.flags == KL_SENSOR;
    !ptr::eq(body, ignore.body.cast()) && body.category & ignore.category == 0 && !is_ignored_sensor
}

/// The earliest hit that `cast` finds on a body that is not ignored.
fn first_hit(world: &World, ignore: &KlIgnore, cast: impl Fn(&KlBody, &mut KlHit) -> i32) -> Option<KlHit> {
    let wanted = world.bodies.iter().zip(0..).filter(|(body, _)| is_wanted(body, ignore));
    let hits = wanted.filter_map(|(body, index)| {
        let mut hit = KlHit::default();
        (cast(body, &mut hit) == 1).then_some(KlHit { body: index, ..hit })
    });
    hits.min_by(|a, b| a.t.total_cmp(&b.t))
}

#[test]
fn ray_finds_the_first_hit_of_brute_force() {
    let mut hits = 0;
    in_a_busy_room(|world, probe, direction, ignore| {
        let (origin, along) = (probe.position, narrow(direction));
        let expected = first_hit(world, ignore, |body, hit| unsafe {
            klRayCast(&body.shape, body.position.as_ptr(), turn(body), origin.as_ptr(), along.as_ptr(), REACH, hit)
        });
        assert_eq!(cast(world, wide(origin), direction, ignore), expected);
        hits += usize::from(expected.is_some());
    });
    assert!(hits > 200);
}

#[test]
fn sweep_finds_the_first_hit_of_brute_force() {
    let mut hits = 0;
    in_a_busy_room(|world, probe, direction, ignore| {
        let (p, velocity, rest) = (probe.position.as_ptr(), floats(direction), [0.0; AXES]);
        let expected = first_hit(world, ignore, |body, hit| unsafe {
            let (v, other, still) = (velocity.as_ptr(), body.position.as_ptr(), rest.as_ptr());
            klSweep(
                &probe.shape,
                p,
                turn(probe),
                v,
                NO_SPIN,
                &body.shape,
                other,
                turn(body),
                still,
                NO_SPIN,
                REACH,
                hit,
            )
        });
        let ((scene, bodies, count), mut hit) = (world.parts(), KlHit::default());
        let found = unsafe {
            klSceneSweep(scene, bodies, count, &probe.shape, p, turn(probe), velocity.as_ptr(), REACH, ignore, &mut hit)
        };
        assert_eq!(found, expected.is_some().into());
        if let Some(expected) = expected {
            assert_eq!((hit.body, hit.startedInside), (expected.body, expected.startedInside));
            near!(hit.t, expected.t, 1e-4);
            near!(wide(hit.point).distance(wide(expected.point)), 0.0, 1e-2);
            hits += usize::from(hit.t > 0.0);
        }
    });
    assert!(hits > 50);
}

#[test]
fn overlap_finds_the_bodies_of_brute_force() {
    let mut hits = 0;
    in_a_busy_room(|world, probe, _, ignore| {
        let ((scene, bodies, count), p) = (world.parts(), probe.position.as_ptr());
        let mut found = listed(|out, capacity| unsafe {
            klSceneOverlap(scene, bodies, count, &probe.shape, p, turn(probe), ignore, out, capacity)
        });
        found.sort();
        let touches = |body: &KlBody| unsafe {
            let (shape, at) = (&body.shape, body.position.as_ptr());
            is_wanted(body, ignore)
                && klCollide(&probe.shape, p, turn(probe), shape, at, turn(body), 0.0, ptr::null_mut(), 0) > 0
        };
        assert_eq!(found, (0..count).filter(|&index| touches(&world[index as usize])).collect::<Vec<_>>());
        hits += found.len();
    });
    assert!(hits > 100);
}

#[test]
fn overlap_finds_each_of_a_crowd_once() {
    let mut world = World::weightless();
    for count in 1..=50 {
        world.ball(0.25, X * f64::from(count));
        update(&mut world);
        let ((scene, bodies, _), probe) = (world.parts(), body(&shape(KL_SPHERE, X * 60.0), 0.0));
        let p = probe.position.as_ptr();
        let mut found = listed(|out, capacity| unsafe {
            klSceneOverlap(scene, bodies, count, &probe.shape, p, turn(&probe), ptr::null(), out, capacity)
        });
        found.sort();
        assert_eq!(found, (0..count).collect::<Vec<_>>());
    }
}

#[test]
fn queries_do_not_show_in_later_steps() {
    let [mut asked, mut spared] = [0; 2].map(|_| {
        let mut world = World::falling(1.0);
        world.fill_room(4, 3.0);
        world
    });
    asked.watch(3.0, |world| assert!(cast(world, DVec3::ZERO, -Y, ptr::null()).is_some()));
    spared.run(3.0);
    assert!(bytes(&asked.bodies) == bytes(&spared.bodies));
}

#[test]
fn update_between_steps_loses_no_event_and_no_waking() {
    let mut world = World::on_ground();
    let (lower, _) = (world.cube(Y * 0.5), world.cube(Y * 1.5));
    world.number();
    world.run(3.0);
    world.bodies.remove(lower);
    update(&mut world);
    world.bodies.swap(0, 1);
    update(&mut world);
    world.step();
    assert_eq!(world.events().iter().map(|event| event.bodies.iter().sum::<i32>()).sum::<i32>(), -1);
    assert_eq!(world.events().len(), 2);
    world.run(1.0);
    near!(world.at(0).y, 0.5, 0.01);
}

#[test]
fn query_reads_the_bodies_as_they_are_now() {
    let mut world = World::weightless();
    assert_eq!(cast(&mut world, DVec3::ZERO, X, ptr::null()), None);
    let solid: Solid = world.random.shape(KL_HULL);
    let (hull, ball) = (world.add_shape(&shape_of(&solid), 0.0, X * 3.0), world.ball(1.0, X * 6.0));
    update(&mut world);
    assert_eq!(cast(&mut world, DVec3::ZERO, X, ptr::null()).unwrap().body, hull as i32);

    drop(solid);
    world[hull].shape = shape(KL_SPHERE, X * 0.125);
    near!(cast(&mut world, DVec3::ZERO, X, ptr::null()).unwrap().t, 2.875, 1e-6);
    world[hull].position[0] = f32::NAN;
    assert_eq!(cast(&mut world, DVec3::ZERO, X, ptr::null()).unwrap().body, ball as i32);
    world.bodies.pop();
    assert_eq!(cast(&mut world, DVec3::ZERO, X, ptr::null()), None);
}

#[test]
fn plane_is_no_probe() {
    let mut world = World::on_ground();
    let ((scene, bodies, count), plane) = (world.parts(), body(&shape(KL_PLANE, X), 0.0));
    let p = plane.position.as_ptr();
    let found =
        unsafe { klSceneOverlap(scene, bodies, count, &plane.shape, p, turn(&plane), ptr::null(), ptr::null_mut(), 0) };
    assert_eq!(found, KL_ERROR_UNSUPPORTED);
}

#[test]
fn ray_from_inside_an_ignored_body_finds_the_ground_before_any_step() {
    let mut world = World::on_ground();
    let (player, pickup) = (world.cube(Y * 3.0), world.cube(Y));
    world[pickup].flags = KL_SENSOR;
    let mut ignore = KlIgnore::default();
    assert_eq!(cast(&mut world, Y * 3.0, -Y, &ignore).unwrap().body, player as i32);
    ignore.body = ptr::from_ref(&world[player]).cast();
    assert_eq!(cast(&mut world, Y * 3.0, -Y, &ignore).unwrap().body, pickup as i32);
    ignore.flags = KL_SENSOR;
    near!(cast(&mut world, Y * 3.0, -Y, &ignore).unwrap().t, 3.0, 1e-6);
}

#[test]
fn unknown_flag_or_reserved_word_of_a_filter_is_refused() {
    let mut world = World::on_ground();
    let ((scene, bodies, count), p, mut hit) = (world.parts(), narrow(Y), KlHit::default());
    for ignore in
        [KlIgnore { flags: 2, ..Default::default() }, KlIgnore { reserved: [0, 0, 0, 1], ..Default::default() }]
    {
        let found = unsafe { klSceneRayCast(scene, bodies, count, p.as_ptr(), p.as_ptr(), REACH, &ignore, &mut hit) };
        assert_eq!(found, KL_ERROR_RESERVED);
    }
}

#[test]
fn threads_that_share_a_scene_get_the_answers_of_one() {
    let mut world = World::falling(1.0);
    world.fill_room(4, 3.0);
    world.run(1.0);
    let directions: Vec<_> = (0..2000).map(|_| narrow(world.random.direction())).collect();
    let (scene, _, count) = world.parts();
    let (scene, bodies) = (unsafe { &*scene }, world.bodies.as_ptr().expose_provenance());
    let cast_all = || -> Vec<_> {
        let (bodies, origin) = (ptr::with_exposed_provenance(bodies), narrow(Y));
        let cast = |direction: &[f32; AXES]| {
            let (from, along, mut hit) = (origin.as_ptr(), direction.as_ptr(), KlHit::default());
            assert_eq!(unsafe { klSceneRayCast(scene, bodies, count, from, along, 99.0, ptr::null(), &mut hit) }, 1);
            hit
        };
        directions.iter().map(cast).collect()
    };
    let alone = cast_all();
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert!(cast_all() == alone))));
}
