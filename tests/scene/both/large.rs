//! Large levels: pools of spare bodies, changes that are told, and results that do not depend on the trees.

use std::ptr;

use super::*;
use crate::solid::Solid;

#[test]
fn pool_of_bodies_that_are_parked_at_one_point_is_no_error() {
    for (density, speed) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0)] {
        let mut world = World::on_ground();
        let (ball, spare) = (world.ball(0.5, Y), world.add(KL_SPHERE, X * 0.3, density, Y * -500.0));
        (world[spare].category, world[spare].ignore) = (4, 4);
        world.launch(spare, X * speed);
        world.bodies.resize(12_000, world[spare]);
        world.run(0.1);
        near!(world.velocity(ball).y, -0.1 * G, 1e-4);
        world.stages_by(DT);
    }
}

fn told(world: World) -> World {
    world.with(|settings| settings.flags |= KL_TOLD_CHANGES)
}

pub fn tell(world: &World, indices: &[usize]) {
    let indices: Vec<_> = indices.iter().map(|&index| index as i32).collect();
    assert_eq!(unsafe { klSceneChanged(world.scene, indices.as_ptr(), indices.len() as i32) }, 0);
}

/// A row of tiles, with a stack or a capsule on most.
fn level(numbered: bool) -> World {
    let mut world = World::falling(1.0);
    for tile in 0..24 {
        let at = X * 2.0 * f64::from(tile);
        world.wall(DVec3::new(1.0, 0.5, 4.0), at - Y * 0.5);
        (0..tile % 3).for_each(|level| _ = world.cube(at + Y * (0.5 + f64::from(level))));
        (tile % 6 == 0).then(|| world.add(KL_CAPSULE, DVec3::splat(0.3), 1.0, at + Y));
    }
    if numbered {
        world.number();
    }
    world
}

/// Makes a random edit now and then, and gives the indices that it has changed.
fn edit(world: &mut World, new_id: u32) -> Vec<usize> {
    let [one, other] = [0; 2].map(|_| world.random.source.usize(..world.bodies.len()));
    match world.random.source.u32(..60) {
        0 if world[one].inverseMass > 0.0 => world.launch(one, X * 2.0 + Y * 3.0),
        1 => world[one].position[1] -= 0.1,
        2 => world[one].flags ^= KL_SENSOR,
        3 => world.bodies.swap(one, other),
        4 => _ = world.bodies.swap_remove(one),
        5 => {
            world.bodies.remove(one);
            return (one..world.bodies.len()).collect();
        }
        6 | 7 => {
            let new = world.ball(0.3, world.at(one).with_y(4.0));
            world[new].id = if world[0].id == 0 { 0 } else { new_id };
            return vec![];
        }
        _ => return vec![],
    }
    vec![one, other]
}

#[test]
fn telling_changes_gives_the_bits_of_comparing() {
    for numbered in [false, true] {
        let (mut compared, mut told, mut slept) = (level(numbered), told(level(numbered)), 0);
        for step in 0..600 {
            edit(&mut compared, 1000 + step);
            let changed = edit(&mut told, 1000 + step);
            tell(&told, &changed);
            compared.step();
            told.step();
            assert_eq!(bytes(&told.bodies), bytes(&compared.bodies));
            assert_eq!((told.events(), told.contacts()), (compared.events(), compared.contacts()));
            slept += (0..told.bodies.len()).filter(|&index| told.is_asleep(index)).count();
        }
        assert!(slept > 3000);
    }
}

#[test]
fn changes_that_are_not_told_are_no_error_and_write_no_other_body() {
    for numbered in [false, true] {
        let mut world = told(level(numbered));
        for step in 0..600 {
            edit(&mut world, 1000 + step);
            let fixed: Vec<_> = world.bodies.iter().copied().filter(|body| body.inverseMass == 0.0).collect();
            world.step();
            assert!(world.bodies.iter().filter(|body| body.inverseMass == 0.0).eq(&fixed));
        }
    }
}

#[test]
fn geometry_that_is_destroyed_without_a_word_is_not_used() {
    let mut world = told(World::falling(1.0));
    let corners = (0..1 << AXES).map(|k| DVec3::from_array([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 })));
    let solid = Solid::hull(AXES, corners);
    let (plinth, ball) = (world.add_shape(&shape_of(&solid), 0.0, DVec3::ZERO), world.ball(0.3, Y * 3.0));
    world.step();
    drop(solid);
    world[plinth].shape = shape(KL_SPHERE, X * 0.0);
    world.put(plinth, X * 9.0);
    world.run(1.0);
    assert!(world.at(ball).y < -1.0);
}

#[test]
fn naming_a_negative_index_is_refused_and_one_past_the_end_is_not() {
    let world = told(World::on_ground());
    assert_eq!(unsafe { klSceneChanged(world.scene, [0, -1].as_ptr(), 2) }, KL_ERROR_INDEX);
    assert_eq!(unsafe { klSceneChanged(world.scene, ptr::null(), 1) }, KL_ERROR_NULL);
    assert_eq!(unsafe { klSceneChanged(ptr::null_mut(), &0, 1) }, KL_ERROR_NULL);
    assert_eq!(unsafe { klSceneChanged(world.scene, ptr::null(), 0) }, 0);
    tell(&world, &[0, 7, 7]);
}

#[test]
fn results_do_not_depend_on_the_slots_or_on_the_history_of_the_trees() {
    let [mut plain, mut busy] = [0, 1].map(|_| World::falling(1.0));
    let mut random = crate::random::Random::new(AXES);
    let hulls: Vec<_> = (0..12).map(|_| random.shape(KL_HULL).scaled(0.6)).collect();
    for world in [&mut plain, &mut busy] {
        world.fill_room(4, 3.0);
        for (place, hull) in hulls.iter().enumerate() {
            world[place] = KlBody { position: world[place].position, friction: 0.5, ..body(&shape_of(hull), 1.0) };
        }
        world.number();
    }
    // The busy scene gives its bodies other slots, and has far-off ones come and go.
    let (bodies, count) = (busy.bodies.clone(), busy.bodies.len());
    busy.bodies.reverse();
    let (scene, start, length) = busy.parts();
    assert_eq!(unsafe { klSceneUpdate(scene, start, length) }, 0);
    busy.bodies = bodies;
    for step in 0..300 {
        busy.bodies.truncate(count + step % 7);
        let place = busy.random.point(50.0) + X * 200.0;
        busy.add(KL_BOX, DVec3::ONE, (step % 2) as f32, place);
        plain.step();
        busy.step();
        assert_eq!(bytes(&busy.bodies[..count]), bytes(&plain.bodies), "step {step}");
    }
}
