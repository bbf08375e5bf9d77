//! Characters among platforms, props and each other.

use std::{ptr, thread};

use super::forms::forms;
use super::walker::*;
use super::*;
use crate::structs::Structs;

/// Gives a walker a body of its own, which it ignores. The array then has room for eight, and stays where it is.
fn embody(walker: &mut Walker, world: &mut World) -> usize {
    world.bodies.reserve_exact(8 - world.bodies.len());
    world.bodies.push(walker.body());
    walker.character.ignore.body = ptr::from_ref(world.bodies.last().unwrap()).cast();
    world.bodies.len() - 1
}

#[test]
fn character_stands_on_a_crate_and_goes_where_it_slides() {
    for mut walker in walkers(Y) {
        let mut world = World::on_ground();
        let prop = world.block(DVec3::new(1.0, 0.5, 1.0), Y * 0.5);
        let own = embody(&mut walker, &mut world);
        let follow = |walker: &mut Walker, world: &mut World| world[own].position = walker.character.position;
        walker.watch(&mut world, 2.0, DVec3::ZERO, follow);
        assert!(world.is_asleep(prop) && walker.character.groundBody == prop as i32);
        world.launch(prop, X * 4.0);
        walker.watch(&mut world, 2.0, DVec3::ZERO, |walker, world| {
            assert!(walker.is_grounded());
            follow(walker, world);
        });
        near!(world.at(prop).x, 16.0 / (2.0 * FRICTION * G), 0.05);
        near!(walker.feet().distance(world.at(prop) + Y * 0.5), 0.0, 5e-3);
    }
}

#[test]
fn impulses_at_the_hits_push_a_crate_until_it_meets_a_wall() {
    for mut walker in walkers(-X * 2.0) {
        let mut world = World::on_ground();
        let prop = world.cube(Y * 0.5);
        span(&mut world, [3.0, 4.0], [0.0, 3.0]);
        walker.watch(&mut world, 8.0, X * 1.5, |walker, world| {
            assert!(walker.is_grounded() && gap(&walker.body(), &world[prop]) > -1e-3);
            for hit in walker.hits.iter().filter(|hit| hit.body == prop as i32) {
                let impulse = narrow(wide(hit.normal) * -0.25);
                assert_eq!(unsafe { klApplyImpulse(&mut world[prop], impulse.as_ptr(), hit.point.as_ptr()) }, 0);
            }
        });
        near!(world.at(prop).x, 2.5, 0.02);
        near!(walker.feet().x, 2.0 - RADIUS - SKIN, 0.03);
    }
}

#[test]
fn plank_that_leans_on_a_character_does_not_push_it_away() {
    for mut walker in walkers(DVec3::ZERO) {
        let mut world = World::on_ground();
        world.friction = 1.0;
        let plank = world.block(DVec3::new(0.05, 0.6, 0.3), DVec3::new(0.65, 0.62, 0.0));
        set_rotation(&mut world[plank], DQuat::from_rotation_z(0.25));
        let own = embody(&mut walker, &mut world);
        walker.watch(&mut world, 3.0, DVec3::ZERO, |walker, world| world[own].position = walker.character.position);
        assert!(gap(&world[own], &world[plank]) < 2e-3 && world.at(plank).y > 0.5);
        near!(walker.feet().length(), 0.0, 5e-3);
    }
}

#[test]
fn characters_that_walk_at_each_other_stop_a_skin_apart() {
    for pair in walkers(X * -2.0).zip(walkers(X * 2.0)) {
        let (mut world, mut pair) = (World::on_ground(), <[Walker; 2]>::from(pair));
        let own = pair.each_mut().map(|walker| embody(walker, &mut world));
        world.watch(2.0, |world| {
            for (k, walker) in pair.iter_mut().enumerate() {
                walker.move_among(world.parts(), walker.steered(X * [3.0, -3.0][k]));
                (world[own[k]].position, world[own[k]].velocity) =
                    (walker.character.position, walker.character.velocity);
                assert!(walker.is_grounded() && gap(&world[own[0]], &world[own[1]]) > 0.5 * SKIN);
            }
        });
        near!(gap(&world[own[0]], &world[own[1]]), SKIN, 2e-3);
        near!(pair[0].feet().distance(X * -RADIUS), 0.0, 0.05);
        assert!(pair[0].hits.iter().any(|hit| hit.body == own[1] as i32));
    }
}

#[test]
fn characters_that_are_born_in_one_place_part() {
    for pair in walkers(DVec3::ZERO).zip(walkers(DVec3::ZERO)) {
        let (mut world, mut pair) = (World::on_ground(), <[Walker; 2]>::from(pair));
        let own = pair.each_mut().map(|walker| embody(walker, &mut world));
        world.watch(0.5, |world| {
            for (walker, own) in pair.iter_mut().zip(own) {
                walker.move_among(world.parts(), walker.steered(DVec3::ZERO));
                world[own].position = walker.character.position;
            }
        });
        near!(gap(&world[own[0]], &world[own[1]]), SKIN, 2e-3);
        assert!(pair.iter().all(Walker::is_grounded));
    }
}

#[test]
fn platform_does_not_carry_a_character_through_a_wall() {
    for mut walker in walkers(DVec3::ZERO) {
        let mut world = World::falling(1.0);
        let belt = span(&mut world, [-40.0, 2.0], [-1.0, 0.0]);
        span(&mut world, [2.0, 2.02], [0.0, 3.0]);
        walker.walk(&mut world, 0.1, DVec3::ZERO);
        world.launch(belt, X * 60.0);
        walker.walk_grounded(&mut world, 0.5, DVec3::ZERO);
        near!(walker.feet().distance(X * (2.0 - RADIUS - SKIN)), 0.0, 1e-3);
    }
}

#[test]
fn ceiling_that_comes_down_does_not_press_a_character_through_the_floor() {
    for mut walker in walkers(DVec3::ZERO) {
        let mut world = World::falling(1.0);
        span(&mut world, [-9.0, 9.0], [-0.02, 0.0]);
        let press = span(&mut world, [-5.0, 5.0], [2.0, 5.0]);
        world.launch(press, -Y);
        walker.walk_grounded(&mut world, 1.0, DVec3::ZERO);
        near!(walker.feet().length(), 0.0, 2e-3);
        assert!(walker.hits.iter().any(|hit| hit.body == press as i32 && hit.startedInside == 1));
    }
}

#[test]
fn jump_on_a_moving_platform_lands_where_it_began() {
    for mut walker in walkers(DVec3::ZERO) {
        let mut world = World::falling(1.0);
        let deck = span(&mut world, [-1.0, 1.0], [-1.0, 0.0]);
        walker.walk(&mut world, 0.1, DVec3::ZERO);
        world.launch(deck, X * 5.0);
        walker.character.velocity[1] = 4.0;
        world.watch(2.0, |world| walker.move_among(world.parts(), walker.velocity() - Y * (G * f64::from(DT))));
        near!(walker.feet().distance(world.at(deck) + Y * 0.5) + walker.velocity().length(), 0.0, 2e-3);
    }
}

#[test]
fn stale_ground_that_names_a_moving_body_far_away_carries_nothing() {
    let (mut world, mut walker) = (World::on_ground(), Walker::new(KL_CAPSULE, DVec3::ZERO));
    let other = world.wall(DVec3::ONE, X * 9.0);
    world.launch(other, X * 5.0);
    (walker.character.grounded, walker.character.groundBody) = (1, other as i32);
    walker.walk_grounded(&mut world, 0.1, DVec3::ZERO);
    near!(walker.feet().length(), 0.0, 1e-5);
}

#[test]
fn character_rides_a_turning_deck_alike_in_every_layout() {
    let deck = || {
        let mut world = World::weightless();
        let deck = world.add(KL_BOX, DVec3::new(3.0, 0.5, 3.0), 1.0, Y * -0.5);
        world.launch(deck, X + Y);
        set_spin(&mut world[deck], DVec3::Z * 0.3);
        world
    };
    let (mut world, mut plain) = (deck(), Walker::new(KL_CAPSULE, X));
    plain.walk_grounded(&mut world, 1.0, DVec3::ZERO);
    let seat = world.at(0) + rotation(&world[0]) * (X + Y * 0.5);
    near!(plain.feet().distance(seat), 0.0, 0.03);
    for form in forms() {
        let (world, mut walker) = (deck(), Walker::new(KL_CAPSULE, X));
        let mut structs = Structs::new(form, &world.bodies);
        let world = world.with(|settings| settings.layout = &structs.layout);
        for _ in 0..60 {
            assert_eq!(unsafe { klStep(world.scene, structs.argument(), 1, DT) }, 0);
            walker.move_among((world.scene, structs.argument(), 1), walker.steered(DVec3::ZERO));
        }
        near!(walker.feet().distance(plain.feet()), 0.0, 2e-3);
        near!(wide(walker.character.groundVelocity).distance(wide(plain.character.groundVelocity)), 0.0, 2e-3);
    }
}

#[test]
fn moves_have_the_same_bits_on_any_thread_and_whatever_the_trees_hold() {
    let mut world = World::falling(1.0);
    let half = world.fill_room(4, 3.0);
    // The bodies are frozen one by one, so the trees have a history.
    for index in 0..world.bodies.len() {
        world.run(0.05);
        let KlBody { position, orientation, shape, .. } = world[index];
        world[index] = KlBody { position, orientation, ..body(&shape, 0.0) };
    }
    world.step();
    let starts: Vec<_> = (0..40).map(|_| (world.random.point(half - 1.0), world.random.point(5.0))).collect();
    let (scene, bodies, count) = world.parts();
    let run = |scene: usize, bodies: usize| {
        let parts = (ptr::with_exposed_provenance_mut(scene), ptr::with_exposed_provenance_mut(bodies), count);
        let end = |&(start, wish)| {
            let mut walker = Walker::new(KL_CAPSULE, start - Y * HALF_HEIGHT);
            (0..90).for_each(|_| walker.move_among(parts, walker.steered(wish)));
            walker.character.position
        };
        starts.iter().map(end).collect::<Vec<_>>()
    };
    let (scene, bodies) = (scene.expose_provenance(), bodies.expose_provenance());
    let alone = run(scene, bodies);
    thread::scope(|threads| (0..3).for_each(|_| _ = threads.spawn(|| assert_eq!(run(scene, bodies), alone))));
    // A new scene has seen none of the bodies.
    let unseen = World::weightless();
    assert_eq!(run(unseen.scene.expose_provenance(), bodies), alone);
}
