//! Bad input gets a clear answer, and loses nothing.

use std::ptr;

use super::*;

#[test]
fn one_nan_body_among_ten_thousand_is_skipped_and_listed() {
    let mut world = World::falling(1.0);
    for index in 0..10_000 {
        world.ball(0.4, X * f64::from(index % 100) + Y * f64::from(index / 100));
    }
    world[4321].position[1] = f32::NAN;
    let spoilt = world[4321];
    for _ in 0..3 {
        assert_eq!(world.try_step(), 1);
        assert_eq!(world.bad_bodies(), [KlBadBody { index: 4321, error: KL_ERROR_NOT_FINITE }]);
    }
    assert_eq!(bytes(&[world[4321]]), bytes(&[spoilt]));
    (0..10_000).filter(|&index| index != 4321).for_each(|index| near!(world.velocity(index).y, -0.5, 1e-5));

    world.bodies.swap_remove(0);
    world.bodies.swap(7, 4321);
    assert_eq!((world.try_step(), world.bad_bodies()[0].index), (1, 7));
    world.put(7, Y * -9.0);
    world.step();
    near!(world.velocity(7).y, -G * f64::from(DT), 1e-5);
}

#[test]
fn each_kind_of_invalid_body_takes_no_part_and_is_given_its_reason() {
    type Spoil = fn(&mut KlBody);
    let cases: [(Spoil, i32, &str); 19] = [
        (|body| body.velocity[0] = f32::INFINITY, KL_ERROR_NOT_FINITE, "velocity"),
        (|body| body.force[1] = 2e18, KL_ERROR_NOT_FINITE, "force"),
        (|body| set_torque(body, f32::NAN), KL_ERROR_NOT_FINITE, "torque"),
        (|body| set_spin(body, DVec3::NAN), KL_ERROR_NOT_FINITE, "angularVelocity"),
        (|body| set_rotation(body, DQuat::NAN), KL_ERROR_NOT_FINITE, "orientation"),
        (|body| body.inverseMass = -1.0, KL_ERROR_RANGE, "inverseMass"),
        (|body| set_inverse_inertia(body, -DMat3::IDENTITY), KL_ERROR_RANGE, "inverseMomentOfInertia"),
        (|body| body.friction = -0.1, KL_ERROR_RANGE, "friction"),
        (|body| body.restitution = 1.1, KL_ERROR_RANGE, "restitution"),
        (|body| body.shape.size[0] = -1.0, KL_ERROR_RANGE, "shape"),
        (|body| body.shape.kind = 77, KL_ERROR_KIND, "shape"),
        (|body| body.shape.kind = KL_HULL, KL_ERROR_NULL, "shape"),
        (|body| body.shape.kind = KL_PLANE, KL_ERROR_UNSUPPORTED, "shape"),
        (|body| body.flags = 64, KL_ERROR_RESERVED, "flags"),
        (|body| body.reserved[body.reserved.len() - 1] = 1, KL_ERROR_RESERVED, "reserved"),
        (|body| body.linearDamping = -1.0, KL_ERROR_RANGE, "linearDamping"),
        (|body| body.angularDamping = -1.0, KL_ERROR_RANGE, "angularDamping"),
        (|body| body.rollingResistance = -1.0, KL_ERROR_RANGE, "rollingResistance"),
        (|body| (body.gravityScale, body.flags) = (f32::NAN, KL_SCALE_GRAVITY), KL_ERROR_NOT_FINITE, "gravityScale"),
    ];
    for (spoil, error, member) in cases {
        let mut world = World::on_ground();
        let (lower, upper) = (world.cube(Y * 0.5), world.cube(Y * 1.5));
        world.run(2.0);
        spoil(&mut world[lower]);
        let spoilt = world[lower];
        (0..60).for_each(|_| assert_eq!(world.try_step(), 1));
        assert_eq!(world.bad_bodies(), [KlBadBody { index: 1, error }]);
        assert_eq!([-1, 0, 1, 2, 3].map(|index| world.bad_member(index)), ["", "", member, "", ""]);
        assert_eq!(bytes(&[world[lower]]), bytes(&[spoilt]));
        near!(world.at(upper).y, 0.5, 0.01);
    }
}

#[test]
fn mesh_with_mass_is_an_invalid_body() {
    let (points, mut geometry) = ([X, Y, DVec3::ZERO].map(narrow), ptr::null_mut());
    assert_eq!(unsafe { klMeshCreate(&mut geometry, points.as_ptr().cast(), 3, [0, 1, 2].as_ptr(), 1) }, 0);
    let mesh = KlShape { geometry, ..shape(KL_MESH, DVec3::ZERO) };
    assert_eq!(unsafe { klBodyInit(&mut KlBody::default(), &mesh, 1.0) }, KL_ERROR_MOVING_MESH);
    let mut world = World::weightless();
    world.add_shape(&mesh, 0.0, DVec3::ZERO);
    world.step();
    world[0].inverseMass = 1.0;
    assert_eq!(world.try_step(), 1);
    assert_eq!(world.bad_bodies()[0].error, KL_ERROR_MOVING_MESH);
    unsafe { klGeometryDestroy(geometry) };
}

#[test]
fn body_whose_result_overflows_is_left_as_it_was_and_spoils_no_other() {
    let mut world = World::on_ground();
    let (lower, upper) = (world.cube(Y * 0.5), world.cube(Y * 1.5));
    world.run(0.2);
    (world[upper].inverseMass, world[upper].force[0]) = (1e18, 1e18);
    let before = world[upper];
    for _ in 0..3 {
        assert_eq!(world.try_step(), 1);
        assert_eq!(world.bad_bodies(), [KlBadBody { index: 2, error: KL_ERROR_NOT_FINITE }]);
        assert_eq!(world[upper], before);
    }
    near!(world.at(lower).distance(Y * 0.5), 0.0, 0.01);
    (world[upper].inverseMass, world[upper].force[0]) = (1.0, 0.0);
    near!(world.wander(1.0), 0.0, 0.01);
}

#[test]
fn extreme_numbers_never_yield_nan_or_an_error() {
    let extremes = [0.0, -0.0, 1e-44, 1e-30, 1e-12, 1e9, -1e9, 1e18, -1e18];
    let mut world = World::falling(1.0);
    for _ in crate::random::rounds(150) {
        world.bodies.clear();
        world.fill_room(2, 3.0);
        for _ in 0..6 {
            let source = &mut world.random.source;
            let body = source.usize(..world.bodies.len());
            let (body, value, axis) = (&mut world.bodies[body], source.choice(extremes).unwrap(), source.usize(..AXES));
            match source.u32(..8) {
                0 => body.position[axis] = value,
                1 => body.velocity[axis] = value,
                2 => body.shape.size[axis] = value.abs(),
                3 => body.inverseMass = value.abs(),
                4 => body.force[axis] = value,
                5 => body.friction = value.abs(),
                6 => set_spin(body, DVec3::splat(value.into())),
                _ => set_inverse_inertia(body, DMat3::IDENTITY * f64::from(value.abs())),
            }
        }
        for dt in [DT, DT, 1e-30, 1e-6, 1e6, DT] {
            let (scene, bodies, count) = world.parts();
            assert!(unsafe { klStep(scene, bodies, count, dt) } >= 0);
            for body in &world.bodies {
                assert!(
                    (wide(body.position) + wide(body.velocity) + spin(body)).is_finite() && rotation(body).is_finite()
                );
            }
            for contact in world.contacts() {
                assert!(!format!("{contact:?}").contains("NaN"), "{contact:?}");
            }
        }
    }
}

/// Makes calls that must fail, between the steps of a scene. Its bodies must end as those of a scene that was spared.
fn changes_nothing(abuse: impl Fn(&mut World)) {
    let [mut abused, mut spared] = [0; 2].map(|_| {
        let mut world = World::falling(1.0);
        world.fill_room(3, 2.0);
        world.number();
        world
    });
    abused.watch(2.0, abuse);
    spared.run(2.0);
    assert!(bytes(&abused.bodies) == bytes(&spared.bodies));
}

#[test]
fn bad_time_step_count_or_pointer_changes_nothing() {
    changes_nothing(|world| unsafe {
        let (scene, bodies, count) = world.parts();
        for call in [klStep, klIntegrate] {
            assert_eq!(call(scene, bodies, count - 1, 0.0), KL_ERROR_RANGE);
            assert_eq!(call(scene, bodies, count, -DT), KL_ERROR_RANGE);
            assert_eq!(call(scene, bodies, count, f32::NAN), KL_ERROR_NOT_FINITE);
            assert_eq!(call(scene, bodies, -1, DT), KL_ERROR_RANGE);
            assert_eq!(call(scene, bodies, i32::MAX, DT), KL_ERROR_LIMIT);
            assert_eq!(call(scene, ptr::null_mut(), count, DT), KL_ERROR_NULL);
            assert_eq!(call(ptr::null_mut(), bodies, count, DT), KL_ERROR_NULL);
        }
        assert_eq!(klFindPairs(scene, bodies, 1, -1.0, ptr::null_mut(), 0), KL_ERROR_RANGE);
        assert_eq!(klFindContacts(scene, bodies, 1, 0.0, ptr::null_mut(), 1), KL_ERROR_NULL);
        assert_eq!([-1, count].map(|index| klIsAsleep(scene, index)), [KL_ERROR_INDEX; 2]);
    });
}

#[test]
fn bad_contact_changes_nothing() {
    type Spoil = fn(&mut KlContact);
    let cases: [(Spoil, i32); 8] = [
        (|contact| contact.bodies[0] = -1, KL_ERROR_INDEX),
        (|contact| contact.bodies[1] = 1000, KL_ERROR_INDEX),
        (|contact| contact.bodies[1] = 0, KL_ERROR_INDEX),
        (|contact| contact.manifold.count = 2 * AXES as i32 - 1, KL_ERROR_RANGE),
        (|contact| contact.manifold.normal[0] = 0.0, KL_ERROR_RANGE),
        (|contact| contact.manifold.points[0].p2[0] = f32::NAN, KL_ERROR_NOT_FINITE),
        (|contact| contact.manifold.points[0].depth = f32::INFINITY, KL_ERROR_NOT_FINITE),
        (|contact| contact.reserved[0] = 1, KL_ERROR_RESERVED),
    ];
    let manifold = KlManifold { normal: narrow(X), count: 1, ..KlManifold::default() };
    changes_nothing(|world| {
        let (scene, bodies, count) = world.parts();
        for (spoil, error) in cases {
            let mut contacts = [KlContact { bodies: [0, 1], manifold, ..KlContact::default() }; 2];
            spoil(&mut contacts[1]);
            assert_eq!(unsafe { klResolveContacts(scene, bodies, count, contacts.as_mut_ptr(), 2, DT) }, error);
        }
    });
}

#[test]
fn duplicate_id_changes_nothing() {
    changes_nothing(|world| {
        let kept = world.bodies.clone();
        for case in 0..4 {
            match case {
                0 => world[2].id = world[5].id,
                1 => (world[2].id, world[5].id) = (7, 7),
                2 => world.bodies.push(kept[3]),
                _ => (world[2].id, world[3].id, world[5].id) = (kept[5].id, kept[5].id, 0),
            }
            let passed = world.bodies.clone();
            assert_eq!(world.try_step(), KL_ERROR_DUPLICATE_ID);
            assert!(bytes(&world.bodies) == bytes(&passed));
            world.bodies.clone_from(&kept);
        }
    });
}

#[test]
fn empty_scene_steps() {
    let mut world = World::on_ground();
    world.cube(Y * 0.5);
    world.step();
    assert_eq!(unsafe { klStep(world.scene, ptr::null_mut(), 0, DT) }, 0);
    assert!(world.contacts().is_empty());
}

#[test]
fn crowd_born_at_one_point_spreads_out_or_meets_the_limit() {
    let mut world = World::weightless();
    (0..8000).for_each(|_| _ = world.cube(DVec3::ZERO));
    let before = world.bodies.clone();
    assert_eq!(world.try_step(), KL_ERROR_LIMIT);
    assert!(bytes(&world.bodies) == bytes(&before));

    world.bodies.truncate(40);
    world.run(2.0);
    // An overlap that bears no load parts at 0.5 m/s, and at worst the crowd parts as one row, from its middle.
    assert!((0..40).all(|index| world.velocity(index).length() < 0.5 * 20.0));
    assert!((0..40).any(|index| world.at(index).length() > 0.9));
}
