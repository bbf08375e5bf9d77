//! The engine's say in each contact.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use super::*;

/// A world on the ground, which is flagged for a hook that calls `decide`. That must outlive the world.
fn hooked<F: Fn(&KlContact, &mut KlContactRule)>(decide: &F) -> World {
    unsafe extern "C" fn call<F: Fn(&KlContact, &mut KlContactRule)>(
        contact: *const KlContact,
        rule: *mut KlContactRule,
        user: *mut c_void,
    ) {
        unsafe { (*user.cast::<F>())(&*contact, &mut *rule) }
    }
    let mut world = World::on_ground().with(|settings| {
        settings.contactHook = Some(call::<F>);
        settings.contactHookUser = ptr::from_ref(decide).cast_mut().cast();
    });
    world[0].flags = KL_HOOK;
    world
}

#[test]
fn body_whose_contacts_are_disabled_passes_at_any_speed_with_no_event() {
    let veto = |contact: &KlContact, rule: &mut KlContactRule| rule.enabled = i32::from(!contact.ids.contains(&7));
    for (speed, spin) in [(0.0, 0.0), (30.0, 60.0), (200.0, 0.0)] {
        let mut world = hooked(&veto);
        let (ghost, solid) = (world.block(DVec3::new(0.4, 0.05, 0.2), Y * 2.0), world.cube(X * 9.0 + Y * 0.6));
        world[ghost].id = 7;
        world.launch(ghost, Y * -speed);
        set_spin(&mut world[ghost], DVec3::Z * spin);
        world.watch(1.5, |world| {
            assert!(world.events().iter().all(|event| !event.ids.contains(&7)));
            assert!(world.contacts().iter().all(|contact| !contact.ids.contains(&7)));
        });
        near!(world.velocity(ghost).y, -speed - 1.5 * G, 0.01);
        near!(world.at(solid).y, 0.5, 0.005);
    }
}

#[test]
fn contact_that_is_disabled_ends_and_then_begins_again() {
    let enabled = Cell::new(1);
    let decide = |_: &KlContact, rule: &mut KlContactRule| rule.enabled = enabled.get();
    let mut world = hooked(&decide).awake();
    world.cube(Y * 0.5);
    for began in [1, 0, 1] {
        enabled.set(began);
        world.step();
        assert_eq!(world.events().iter().map(|event| event.began).collect::<Vec<_>>(), [began]);
    }
}

#[test]
fn belt_carries_a_crate_however_slowly_in_the_step_and_in_the_stages() {
    for speed in [0.02, 1.5] {
        let belt = |contact: &KlContact, rule: &mut KlContactRule| {
            rule.surfaceVelocity[0] = if contact.bodies[1] == 0 { speed } else { -speed };
        };
        for advance in [World::step_by, World::stages_by] {
            let mut world = hooked(&belt);
            let cube = world.cube(Y * 0.5);
            (0..180).for_each(|_| advance(&mut world, DT));
            near!(world.velocity(cube).x, speed, 1e-3);
        }
    }
}

#[test]
fn hook_sets_friction_and_bounce_and_sees_only_flagged_bodies_that_are_awake() {
    let calls = Cell::new(0);
    let decide = |contact: &KlContact, rule: &mut KlContactRule| {
        assert!(contact.bodies.contains(&0) && contact.manifold.count > 0);
        near!(rule.friction, FRICTION, 1e-6);
        (rule.friction, rule.restitution) = (0.2, if contact.bodies.contains(&2) { 0.5 } else { 0.0 });
        calls.set(calls.get() + 1);
    };
    let mut world = hooked(&decide);
    let (slider, bouncer) = (world.cube(Y * 0.5), world.cube(X * -3.0 + Y * 0.5));
    world.column(2, 0.5, 0.0);
    (3..5).for_each(|index| world[index].position[0] -= 6.0);
    world.launch(slider, X * 2.0);
    world.launch(bouncer, Y * -4.0);
    world.step();
    near!(world.velocity(bouncer).y, 2.0 - G * f64::from(DT), 0.05);
    assert!(world.sleeps_within(4.0));
    near!(world.at(slider).x, 4.0 / (2.0 * 0.2 * G), 0.02);
    assert!(calls.take() > 0);
    world.run(0.5);
    assert_eq!(calls.get(), 0);
}

#[test]
fn invalid_numbers_from_a_hook_leave_the_rule_as_it_was() {
    let slide = |mut world: World| {
        let cube = world.cube(Y * 0.7);
        world.launch(cube, X * 3.0);
        world.run(1.0);
        bytes(&world.bodies).to_vec()
    };
    let known = slide(hooked(&|_: &KlContact, _: &mut KlContactRule| {}));
    for bad in [f32::NAN, f32::NEG_INFINITY, -1e30] {
        let spoil = |_: &KlContact, rule: &mut KlContactRule| {
            (rule.friction, rule.restitution, rule.surfaceVelocity) = (bad, bad, [bad; AXES]);
        };
        assert!(slide(hooked(&spoil)) == known);
    }
}

/// The ball is thrown at the post and does not move, so their speculative contact is recycled while its fat AABB shrinks.
#[test]
fn pair_whose_fat_aabbs_part_and_meet_again_has_one_contact() {
    for is_held_by_a_wall in [true, false] {
        let calls = Cell::new(0);
        let count = |_: &KlContact, _: &mut KlContactRule| calls.set(calls.get() + 1);
        let mut world = hooked(&count).awake().with(|settings| settings.gravity[1] = 0.0);
        let (ball, post) = (world.ball(0.1, Y * 5.0), world.add(KL_SPHERE, X * 0.1, 0.0, Y * 5.0 + X * 0.35));
        world[post].flags = KL_HOOK;
        if is_held_by_a_wall {
            world.wall(DVec3::new(0.01, 1.0, 1.0), Y * 5.0 + X * 0.11);
        } else {
            world[ball].flags = KL_ENGINE_MOVES;
        }
        for speed in [11.0, 0.0] {
            world.launch(ball, X * speed);
            world.step();
        }
        world.bodies.truncate(post + 1);
        world.launch(ball, X * 11.0);
        calls.set(0);
        world.step();
        assert_eq!(calls.get(), 1, "{is_held_by_a_wall}");
    }
}
