//! The engine changes its array between steps, and tells nobody.

use super::*;
use crate::solid::Solid;

const PLINTH: usize = 1;

/// Tries an edit, with ids and without, on the ground, a plinth 2 high, and three cubes that sleep on it. Then the
/// bodies that move must settle at `heights`, in the order of the array.
#[track_caller]
fn after(edit: impl Fn(&mut World), heights: &[f64]) {
    for numbered in [false, true] {
        let mut world = World::on_ground();
        world.wall(DVec3::new(0.6, 1.0, 0.6), Y);
        for height in [2.5, 3.5, 4.5] {
            world.cube(Y * height);
        }
        if numbered {
            world.number();
        }
        world.run(4.0);
        assert!((2..5).all(|cube| world.is_asleep(cube)));
        edit(&mut world);
        world.run(3.0);
        let found: Vec<_> =
            world.bodies.iter().filter(|body| body.inverseMass > 0.0).map(|body| body.position[1]).collect();
        assert_eq!(found.len(), heights.len());
        found.iter().zip(heights).for_each(|(&found, &height)| near!(found, height, 0.03));
    }
}

#[test]
fn stack_falls_when_its_plinth_goes() {
    after(|world| _ = world.bodies.remove(PLINTH), &[0.5, 1.5, 2.5]);
    after(|world| _ = world.bodies.swap_remove(PLINTH), &[2.5, 0.5, 1.5]);
    after(|world| world.put(PLINTH, X * 7.0), &[0.5, 1.5, 2.5]);
    after(|world| world.launch(PLINTH, Y * -2.0), &[0.5, 1.5, 2.5]);
    after(|world| world[PLINTH].flags = KL_SENSOR, &[0.5, 1.5, 2.5]);
    after(|world| (world[PLINTH].ignore, world[2].category) = (1, 1), &[0.5, 2.5, 3.5]);
}

#[test]
fn stack_follows_a_plinth_that_changes_shape() {
    after(|world| world[PLINTH].shape.size[1] = 0.25, &[1.75, 2.75, 3.75]);
    after(|world| world[PLINTH].shape.size[1] = 1.2, &[2.7, 3.7, 4.7]);
    after(|world| world[PLINTH].shape.offset[1] = -1.0, &[1.5, 2.5, 3.5]);
}

#[test]
fn stack_closes_up_when_a_cube_goes() {
    after(|world| _ = world.bodies.remove(2), &[2.5, 3.5]);
    after(|world| _ = world.bodies.swap_remove(2), &[3.5, 2.5]);
    after(|world| world.put(3, X * 5.0 + Y * 3.0), &[2.5, 0.5, 3.5]);
    after(|world| world.bodies.truncate(3), &[2.5]);
}

#[test]
fn new_cube_lands_on_the_stack_wherever_it_is_in_the_array() {
    after(|world| _ = world.cube(Y * 6.0), &[2.5, 3.5, 4.5, 5.5]);
    let in_front = |world: &mut World| {
        world.cube(Y * 6.0);
        world.bodies.rotate_right(1);
    };
    after(in_front, &[5.5, 2.5, 3.5, 4.5]);
}

#[test]
fn wall_that_gains_mass_falls_and_cube_that_loses_it_stays() {
    let freeze = |world: &mut World| {
        world[3].inverseMass = 0.0;
        set_inverse_inertia(&mut world[3], DMat3::ZERO);
        world.bodies.remove(PLINTH);
    };
    after(freeze, &[0.5, 4.5]);
    let thaw = |world: &mut World| {
        world[PLINTH].inverseMass = 0.1;
        world[0].position[1] -= 0.25;
    };
    after(thaw, &[0.75, 2.25, 3.25, 4.25]);
}

#[test]
fn sleeping_cube_answers_to_a_velocity_and_to_a_force() {
    let edits: [fn(&mut KlBody); 2] = [|cube| cube.velocity[1] = 10.0, |cube| cube.force[1] = 20.0];
    for edit in edits {
        let mut world = World::on_ground();
        let cube = world.cube(Y * 0.5);
        world.run(3.0);
        edit(&mut world[cube]);
        world.run(1.0);
        near!(world.at(cube).y, 5.5, 0.06);
    }
}

#[test]
fn wall_that_appears_in_a_sleeping_cube_pushes_it_out() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    world.run(3.0);
    world.wall(DVec3::new(2.0, 0.2, 2.0), DVec3::ZERO);
    world.run(2.0);
    near!(world.at(cube).y, 0.7, 0.02);
}

/// A light stack beside a heavy one, where a warm start on the wrong pair would be a blow.
fn two_stacks(mut world: World) -> World {
    for level in 0..3 {
        world.add(KL_BOX, DVec3::splat(0.5), 1.0, Y * (0.5 + f64::from(level)));
        world.add(KL_BOX, DVec3::splat(0.5), 500.0, Y * (0.5 + f64::from(level)) + X * 2.0);
    }
    world.run(3.0);
    world
}

#[test]
fn shuffled_bodies_stay_put() {
    for (numbered, tolerance) in [(true, 1e-3), (false, 0.02)] {
        let mut world = two_stacks(World::on_ground().awake());
        if numbered {
            world.number();
            world.run(3.0);
        }
        for _ in 0..12 {
            world.random.source.shuffle(&mut world.bodies);
            near!(world.wander(0.5), 0.0, tolerance);
        }
    }
}

#[test]
fn shuffled_bodies_with_ids_sleep_on_and_raise_no_events() {
    let mut world = two_stacks(World::on_ground());
    world.number();
    world.run(3.0);
    for _ in 0..12 {
        world.random.source.shuffle(&mut world.bodies);
        world.step();
        assert_eq!(world.events(), []);
        assert!((0..7).all(|index| world.is_asleep(index) || world[index].inverseMass == 0.0));
        for contact in world.contacts() {
            assert_eq!(contact.bodies.map(|index| world[index as usize].id), contact.ids);
            let [first, second] = contact.bodies.map(|index| world.at(index as usize));
            assert!(wide(contact.manifold.normal).dot(first - second) > 0.9);
        }
    }
}

#[test]
fn new_geometry_at_the_same_place_in_the_body_is_noticed() {
    let block = |half: f64| {
        let corner = move |k: usize| DVec3::from_array([1, 2, 4].map(|bit| if k & bit == 0 { -half } else { half }));
        Solid::hull(AXES, (0..1 << AXES).map(corner))
    };
    let (mut world, mut solid) = (World::falling(1.0), block(2.0));
    let (plinth, cube) = (world.add_shape(&shape_of(&solid), 0.0, DVec3::ZERO), world.cube(Y * 2.5));
    for half in [1.75, 1.5, 1.25, 1.0] {
        world.run(3.0);
        // Freed first, so that the allocator may give the same address again.
        drop(solid);
        solid = block(half);
        world[plinth].shape = shape_of(&solid);
        world.run(1.0);
        near!(world.at(cube).y, half + 0.5, 0.01);
    }
}

#[test]
fn random_edits_never_let_a_body_out_of_its_room() {
    for round in crate::random::rounds(3) {
        let mut world = World::falling(1.0);
        world.random.source.seed(round + 1);
        let half = world.fill_room(if AXES == 3 { 3 } else { 5 }, 1.0);
        world.bodies.iter_mut().step_by(round as usize % 3 + 1).zip(1..).for_each(|(body, id)| body.id = id);
        let mut removed = Vec::new();
        world.watch(15.0, |world| {
            let moving = |body: &&KlBody| body.inverseMass > 0.0;
            assert!(world.bodies.iter().filter(moving).all(|body| wide(body.position).abs().max_element() < half));
            let [one, other] = [0; 2].map(|_| world.random.source.usize(..world.bodies.len()));
            let (place, can_move) = (world.random.point(half - 1.0), world[one].inverseMass > 0.0);
            match world.random.source.u32(..40) {
                0 => world.bodies.swap(one, other),
                1 if can_move => removed.push(world.bodies.remove(one)),
                2 if can_move => removed.push(world.bodies.swap_remove(one)),
                3 | 4 => _ = world.bodies.splice(one..one, removed.pop()),
                5 if can_move => world.put(one, place),
                6 if can_move => world.launch(one, place * 3.0),
                7 => world.random.source.shuffle(&mut world.bodies),
                _ => {}
            }
        });
    }
}

#[test]
fn resting_body_that_turns_by_next_to_nothing_stays_valid() {
    let mut world = World::on_ground().awake();
    let cube = world.cube(Y * 0.5);
    world.step();
    set_rotation(&mut world[cube], DQuat::from_rotation_z(2e-20));
    world.run(0.1);
    near!(world.at(cube).y, 0.5, 0.005);
}
