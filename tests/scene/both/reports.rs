//! Contacts, events, sensors and filters.

use std::collections::BTreeSet;

use super::*;

fn sorted<T: Ord>(mut pair: [T; 2]) -> [T; 2] {
    pair.sort();
    pair
}

/// The impulse of the last step's contacts on a body.
fn impulse_on(world: &World, body: usize) -> DVec3 {
    let on_first = |contact: &KlContact| {
        wide(contact.manifold.normal) * f64::from(contact.impulses.iter().sum::<f32>()) + wide(contact.friction)
    };
    let sign = |contact: &KlContact| contact.bodies.map(|index| f64::from(index == body as i32));
    world.contacts().iter().map(|contact| on_first(contact) * (sign(contact)[0] - sign(contact)[1])).sum()
}

#[test]
fn ground_bears_the_weight_of_a_stack_awake_or_asleep() {
    let mut world = World::on_ground();
    let (lower, _) = (world.cube(Y * 0.5 + X * 7.0), world.cube(Y * 1.5 + X * 7.0));
    for asleep in [false, true] {
        world.run(if asleep { 3.0 } else { 0.4 });
        assert_eq!(world.is_asleep(lower), asleep);
        near!(impulse_on(&world, 0).distance(Y * -2.0 * G * f64::from(DT)), 0.0, 0.01);
        let contacts = world.contacts();
        assert_eq!(contacts.len(), 2);
        let contact = contacts.iter().find(|contact| contact.bodies.contains(&0)).unwrap();
        assert_eq!(contact.manifold.count, 2 * AXES as i32 - 2);
        for point in contact.manifold.points {
            near!((point.p1[0] - 7.0).abs(), 0.5, 0.01);
            near!(point.p2[1], 0.0, 0.01);
        }
    }
}

#[test]
fn impulses_account_for_every_change_of_momentum() {
    let mut world = World::on_ground().awake();
    world.restitution = 0.5;
    let cube = world.cube(Y * 2.0);
    world.launch(cube, X * 5.0);
    set_rotation(&mut world[cube], DQuat::from_rotation_z(0.4));
    let mut before = world.velocity(cube);
    world.watch(3.0, |world| {
        let change = world.velocity(cube) - before + Y * G * f64::from(DT);
        near!(impulse_on(world, cube).distance(change), 0.0, 1e-3);
        before = world.velocity(cube);
    });
}

#[test]
fn each_bounce_begins_and_ends_once() {
    let mut world = World::falling(1.0).bouncy(1.0).grounded();
    world.ball(0.5, Y * 1.75);
    world.number();
    let mut events = Vec::new();
    world.watch(3.0, |world| events.extend(world.events()));
    assert_eq!(events.iter().map(|event| event.began).collect::<Vec<_>>(), [1, 0, 1, 0, 1, 0]);
    for event in events {
        assert_eq!((sorted(event.bodies), event.flags), ([0, 1], 0));
        assert_eq!(event.ids, event.bodies.map(|index| world[index as usize].id));
    }
}

#[test]
fn near_miss_is_no_event() {
    let mut world = World::weightless();
    world.wall(DVec3::splat(0.5), DVec3::ZERO);
    let ball = world.ball(0.5, X * -3.0 + Y * 1.1);
    world.launch(ball, X * 30.0);
    world.watch(0.2, |world| assert_eq!(world.events(), []));
    assert_eq!(world.velocity(ball), X * 30.0);
}

#[test]
fn body_that_is_removed_ends_its_contacts_under_its_id() {
    let mut world = World::on_ground();
    let (lower, _) = (world.cube(Y * 0.5), world.cube(Y * 1.5));
    world.number();
    world.run(3.0);
    let gone = world.bodies.remove(lower).id;
    world.step();
    let named = |event: &KlEvent| (event.began, sorted([0, 1].map(|k| (event.bodies[k], event.ids[k]))));
    let expected = [0, 1].map(|index| (0, [(-1, gone), (index, world[index as usize].id)]));
    assert_eq!(world.events().iter().map(named).collect::<BTreeSet<_>>(), expected.into());
}

#[test]
fn events_add_up_to_the_pairs_that_touch() {
    let mut world = World::falling(1.0);
    world.restitution = 0.4;
    world.fill_room(4, 3.0);
    world.number();
    let (mut touching, mut count) = (BTreeSet::new(), 0);
    world.watch(8.0, |world| {
        for event in world.events() {
            let pair = sorted(event.ids);
            assert!(if event.began == 1 { touching.insert(pair) } else { touching.remove(&pair) }, "{event:?}");
            count += 1;
        }
        assert_eq!(touching, world.contacts().iter().map(|contact| sorted(contact.ids)).collect());
        let index = world.random.source.usize(..world.bodies.len());
        match world.random.source.u32(..60) {
            0 => world.random.source.shuffle(&mut world.bodies),
            1 if world[index].inverseMass > 0.0 => _ = world.bodies.swap_remove(index),
            2 => world[index].friction *= 0.9,
            3 => world[index].shape.size[0] *= 0.99,
            _ => {}
        }
    });
    assert!(count > 50);
}

#[test]
fn sensor_reports_a_ball_that_passes_and_does_not_slow_it() {
    let mut world = World::weightless();
    let (gate, ball) = (world.wall(DVec3::ONE, DVec3::ZERO), world.ball(0.5, X * -3.0));
    world[gate].flags = KL_SENSOR;
    world.launch(ball, X * 3.0);
    let mut crossings = Vec::new();
    world.watch(2.0, |world| {
        crossings.extend(world.events().iter().map(|event| (event.began, event.flags, world.at(ball).x)));
        assert!(world.contacts().iter().all(|contact| contact.flags == KL_SENSOR));
        assert_eq!(impulse_on(world, ball), DVec3::ZERO);
    });
    assert_eq!(world.velocity(ball), X * 3.0);
    let [(1, KL_SENSOR, entry), (0, KL_SENSOR, exit)] = crossings[..] else { panic!("{crossings:?}") };
    near!(entry, -1.5, 0.11);
    near!(exit, 1.5, 0.11);
}

#[test]
fn cube_sleeps_in_a_sensor_and_is_still_in_it() {
    let mut world = World::on_ground();
    let (zone, cube) = (world.wall(DVec3::splat(2.0), DVec3::ZERO), world.cube(Y * 0.5));
    world[zone].flags = KL_SENSOR;
    world.step();
    world.watch(3.0, |world| assert_eq!(world.events(), []));
    assert!(world.is_asleep(cube));
    assert_eq!(world.contacts().iter().filter(|contact| contact.flags == KL_SENSOR).count(), 1);
}

#[test]
fn pair_is_skipped_when_either_ignores_the_other() {
    for (ground, ball, falls) in [([1, 0], [2, 1], true), ([1, 6], [2, 0], true), ([1, 5], [2, 6], false)] {
        let mut world = World::on_ground();
        world.ball(0.5, Y);
        [world[0].category, world[0].ignore] = ground;
        [world[1].category, world[1].ignore] = ball;
        world.run(1.0);
        near!(world.at(1).y, if falls { -4.0 } else { 0.5 }, 0.05);
    }
}

#[test]
fn list_fills_no_more_than_its_capacity() {
    let mut world = World::on_ground();
    (0..3).for_each(|place| _ = world.cube(X * f64::from(2 * place) + Y * 0.5));
    world.step();
    let (scene, bodies, count) = world.parts();
    let calls: [&dyn Fn(*mut KlContact) -> i32; 2] =
        [&|out| unsafe { klSceneContacts(scene, out, 2) }, &|out| unsafe {
            klFindContacts(scene, bodies, count, 0.1, out, 2)
        }];
    for call in calls {
        let mut contacts = [KlContact::default(); 3];
        assert_eq!(call(contacts.as_mut_ptr()), 3);
        assert_eq!(contacts.map(|contact| contact.manifold.count > 0), [true, true, false]);
    }
}

#[test]
fn thin_sensor_sees_each_fast_body_once_and_no_near_miss() {
    for (shot, kind) in (0..90).zip([KL_SPHERE, KL_BOX, KL_CAPSULE].into_iter().cycle()) {
        let mut world = World::weightless();
        let (misses, sensor_flies) = (shot % 5 == 0, shot % 2 == 1);
        let line = world.wall(DVec3::new(0.005, 1.0, 3.0), DVec3::ZERO);
        let (start, speed) = (world.random.between(-3.0, -1.0), world.random.between(20.0, 300.0));
        let body = world.add(kind, DVec3::splat(0.05), 1.0, X * start + Y * if misses { 1.15 } else { 0.9 });
        world[if sensor_flies { body } else { line }].flags = KL_SENSOR;
        world.launch(body, X * speed);
        let mut events = Vec::new();
        world.watch(0.3, |world| events.extend(world.events().iter().map(|event| (event.began, event.flags))));
        assert_eq!(events, [(1, KL_SENSOR), (0, KL_SENSOR)][..if misses { 0 } else { 2 }], "shot {shot}");
        assert_eq!(world.velocity(body), wide(narrow(X * speed)));
    }
}

#[test]
fn target_has_had_the_whole_blow_when_a_bullet_begins_to_touch_it() {
    for phase in 0..32 {
        let mut world = World::weightless();
        world.restitution = f64::from(phase % 2) * 0.4;
        let (target, bullet) = (world.cube(DVec3::ZERO), world.ball(0.15, X * (-6.0 - f64::from(phase) * 0.04)));
        world.launch(bullet, X * 80.0);
        assert!((0..10).any(|_| (world.step(), !world.events().is_empty()).1));
        let due = (1.0 + world.restitution) * 80.0 / (1.0 + f64::from(world[bullet].inverseMass));
        near!(world.velocity(target).x / due, 1.0, 1e-3);
    }
}

#[test]
fn impulses_and_events_account_for_what_a_fast_body_meets_on_its_way() {
    let mut world = World::weightless().bouncy(0.8);
    world.friction = 0.3;
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
    let _room = add_mesh(&mut world, &track(corners.map(|(x, y)| X * x + Y * y)));
    let rod = world.add(KL_CAPSULE, DVec3::new(0.03, 0.2, 0.0), 1.0, DVec3::ZERO);
    set_spin(&mut world[rod], DVec3::Z * 30.0);
    world.launch(rod, X * 90.0 + Y * 37.0);
    let (mut before, mut touching, mut impacts) = (world.velocity(rod), 0, 0);
    world.watch(1.0, |world| {
        let change = world.velocity(rod) - before;
        near!(
            (impulse_on(world, rod) * f64::from(world[rod].inverseMass)).distance(change),
            0.0,
            0.02 * change.length() + 1e-3
        );
        touching += world.events().iter().map(|event| 2 * event.began - 1).sum::<i32>();
        assert!(touching == 1 || touching == 0 && change == DVec3::ZERO);
        (before, impacts) = (world.velocity(rod), impacts + usize::from(change != DVec3::ZERO));
    });
    assert!(impacts > 5 && world.at(rod).abs().max_element() < 1.0);
}
