//! Filling in bodies and settings.

use std::ptr;

use super::*;
use crate::solid::Solid;

#[test]
fn turned_box_gets_the_inverse_of_its_mass_and_inertia() {
    let turn = DQuat::from_rotation_z(0.7);
    let solid = Solid::new(AXES, KL_BOX, &[1.0, 2.0, 3.0][..AXES]).mounted(X * 5.0, turn);
    let body = body(&shape_of(&solid), 0.5);
    let mass = if AXES == 3 { 24.0 } else { 4.0 };
    near!(body.inverseMass, 1.0 / mass, 1e-7);
    let axes = DMat3::from_quat(turn);
    let own = if AXES == 3 { DVec3::new(13.0, 10.0, 5.0) } else { DVec3::splat(5.0) } * mass / 3.0;
    assert!(inverse_inertia(&body).abs_diff_eq(axes * DMat3::from_diagonal(own.recip()) * axes.transpose(), 1e-7));
    assert_eq!(body.shape.offset, [0.0; AXES]);
    assert_eq!((rotation(&body), body.friction, body.restitution), (DQuat::IDENTITY, 0.5, 0.0));
}

#[test]
fn offset_puts_the_centre_of_mass_at_the_position() {
    let corners = [DVec3::ZERO, X * 12.0, Y * 12.0, DVec3::Z * 12.0];
    let solid = Solid::hull(AXES, corners.into_iter().take(AXES + 1));
    for offset in body(&shape_of(&solid), 1.0).shape.offset {
        near!(offset, -12.0 / (AXES + 1) as f64, 1e-5);
    }
}

#[test]
fn immovable_body_keeps_its_offset() {
    let shape = KlShape { offset: [3.0; AXES], ..shape(KL_PLANE, DVec3::ZERO) };
    let body = body(&shape, 0.0);
    assert_eq!((body.shape, body.inverseMass, inverse_inertia(&body)), (shape, 0.0, DMat3::ZERO));
}

#[test]
fn shape_that_cannot_have_the_density_is_refused() {
    let cases = [
        (shape(KL_PLANE, X), 1.0, KL_ERROR_UNSUPPORTED),
        (shape(KL_BOX, X), 1.0, KL_ERROR_DEGENERATE),
        (shape(KL_SPHERE, X), -1.0, KL_ERROR_RANGE),
        (shape(KL_SPHERE, X), f32::NAN, KL_ERROR_NOT_FINITE),
        (shape(KL_SPHERE, X * 1e-6), 1.0, KL_ERROR_RANGE),
        (shape(KL_SPHERE, X * 1e15), 1.0, KL_ERROR_RANGE),
        (shape(KL_HULL, X), 0.0, KL_ERROR_NULL),
        (shape(0, X), 0.0, KL_ERROR_KIND),
    ];
    for (shape, density, error) in cases {
        let mut body = KlBody::default();
        assert_eq!(unsafe { klBodyInit(&mut body, &shape, density) }, error, "{shape:?}");
        assert_eq!(body, KlBody::default());
    }
}

fn strike(body: *mut KlBody, impulse: DVec3, point: DVec3) -> i32 {
    unsafe { klApplyImpulse(body, narrow(impulse).as_ptr(), narrow(point).as_ptr()) }
}

#[test]
fn impulse_adds_its_own_momentum_and_moment() {
    let mut world = World::weightless();
    let plank = world.block(DVec3::new(0.9, 0.15, 0.4), X * 2.0);
    set_rotation(&mut world.bodies[plank], world.random.turn());
    let (impulse, point) = (world.random.direction() * 3.0, world.random.point(2.0));
    assert_eq!(strike(&mut world[plank], impulse, point), 0);
    let (momentum, moment, _) = world.totals();
    near!(momentum.distance(impulse), 0.0, 1e-5);
    near!(moment.distance(point.cross(impulse)), 0.0, 1e-4);
}

#[test]
fn impulse_wakes_a_sleeper_and_spares_a_wall() {
    let mut world = World::on_ground();
    let (cube, ground) = (world.cube(Y * 0.5), world[0]);
    world.run(2.0);
    assert!(world.is_asleep(cube));
    assert_eq!([0, cube].map(|index| strike(&mut world[index], Y * 5.0, Y)), [0; 2]);
    world.run(0.5);
    near!(world.at(cube).y, 0.5 + 5.0 * 5.0 / (2.0 * G), 0.03);
    assert_eq!(world[0], ground);
}

#[test]
fn bad_impulse_changes_nothing() {
    let before = body(&shape(KL_SPHERE, X * 0.01), 1.0);
    let mut ball = before;
    assert_eq!(strike(ptr::null_mut(), X, X), KL_ERROR_NULL);
    assert_eq!(strike(&mut ball, X, X * f64::NAN), KL_ERROR_NOT_FINITE);
    assert_eq!(strike(&mut ball, X * 1e17, X), KL_ERROR_NOT_FINITE);
    assert_eq!(ball, before);
}

#[test]
fn settings_that_cannot_be_right_are_refused() {
    type Change = fn(&mut KlSettings);
    let cases: [(Change, i32); 11] = [
        (|settings| settings.structSize = 0, KL_ERROR_LAYOUT),
        (|settings| settings.structSize = usize::MAX, KL_ERROR_LAYOUT),
        (|settings| settings.gravity[0] = f32::INFINITY, KL_ERROR_NOT_FINITE),
        (|settings| settings.unitsPerMeter = 0.0, KL_ERROR_RANGE),
        (|settings| settings.bounceThreshold = -1.0, KL_ERROR_RANGE),
        (|settings| settings.flags = 1 << 31, KL_ERROR_RESERVED),
        (|settings| settings.substeps = 0, KL_ERROR_RANGE),
        (|settings| settings.substeps = 65, KL_ERROR_RANGE),
        (|settings| settings.iterations = -1, KL_ERROR_RANGE),
        (|settings| settings.linearDamping = -1.0, KL_ERROR_RANGE),
        (|settings| settings.angularDamping = f32::NAN, KL_ERROR_NOT_FINITE),
    ];
    let world = World::weightless();
    for (change, error) in cases {
        let (mut settings, mut scene) = (world.settings, ptr::null_mut());
        change(&mut settings);
        assert_eq!((unsafe { klSceneCreate(&mut scene, &settings) }, scene), (error, ptr::null_mut()));
        assert_eq!(unsafe { klSceneConfigure(world.scene, &settings) }, error);
    }
}

#[test]
fn settings_from_a_newer_header_work_until_a_new_member_is_used() {
    #[repr(C)]
    struct Newer {
        settings: KlSettings,
        member: u64,
        beyond: u64,
    }
    let mut newer = Newer { settings: KlSettings::default(), member: 7, beyond: 7 };
    let world = World::weightless();
    assert_eq!(unsafe { klDefaultSettings((&raw mut newer).cast(), size_of::<KlSettings>() - 4) }, KL_ERROR_LAYOUT);
    assert_eq!(newer.settings, KlSettings::default());
    assert_eq!(unsafe { klDefaultSettings((&raw mut newer).cast(), size_of::<KlSettings>() + 8) }, 0);
    assert_eq!((newer.member, newer.beyond), (0, 7));
    assert_eq!(unsafe { klSceneConfigure(world.scene, (&raw const newer).cast()) }, 0);
    newer.member = 1;
    assert_eq!(unsafe { klSceneConfigure(world.scene, (&raw const newer).cast()) }, KL_ERROR_RESERVED);
}
