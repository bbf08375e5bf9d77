//! Engines that keep their bodies in other terms than `KlBody`: doubles, matrices, momenta, masses, masks and origins.

use std::ptr;

use super::*;
use crate::structs::{Form, Structs};

const CENTRE: DVec3 = DVec3::new(0.375, -0.75, if AXES == 3 { 0.25 } else { 0.0 });
const TRANSPOSED: u32 = KL_MATRIX | if AXES == 3 { KL_TRANSPOSED } else { 0 };
const EVERY_CONVERSION: u32 = KL_DOUBLES | KL_MATRIX | KL_MOMENTA | KL_MASS;

fn form(options: u32) -> Form {
    Form { options, header: 3, ..Form::default() }
}

fn off_centre(options: u32) -> Form {
    Form { centre: Some(CENTRE), ..form(options) }
}

/// Each conversion alone, and then together.
pub fn forms() -> Vec<Form> {
    let xyzw = if AXES == 3 { KL_XYZW } else { 0 };
    vec![
        form(KL_DOUBLES | xyzw),
        form(KL_MATRIX),
        form(KL_MOMENTA),
        form(KL_MASS | KL_BODY_POINTERS),
        off_centre(0),
        Form { has_padded_rows: true, ..form(0) },
        Form { has_padded_rows: true, ..form(TRANSPOSED | KL_DOUBLES | KL_SHAPE_POINTER) },
        off_centre(KL_MOMENTA | KL_MATRIX),
        Form { has_padded_rows: true, ..off_centre(EVERY_CONVERSION | KL_BODY_POINTERS) },
    ]
}

/// A world whose bodies have moved into an engine's structs.
struct Engine {
    world: World,
    structs: Structs<KlBody>,
}

impl Engine {
    fn new(form: Form, world: World) -> Self {
        let structs = Structs::new(form, &world.bodies);
        let mut world = world.with(|settings| settings.layout = &structs.layout);
        world.settings.layout = ptr::null();
        Self { world, structs }
    }

    fn parts(&mut self) -> (*mut KlScene, *mut std::ffi::c_void, i32) {
        (self.world.scene, self.structs.argument(), self.world.bodies.len() as i32)
    }

    fn try_step(&mut self) -> i32 {
        let (scene, bodies, count) = self.parts();
        unsafe { klStep(scene, bodies, count, DT) }
    }

    #[track_caller]
    fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| assert_eq!(self.try_step(), 0));
    }

    fn strike(&mut self, index: i32, impulse: DVec3, point: DVec3) -> i32 {
        let (scene, bodies, count) = self.parts();
        unsafe { klSceneApplyImpulse(scene, bodies, count, index, narrow(impulse).as_ptr(), narrow(point).as_ptr()) }
    }

    /// In metres, radians, and each of those a second.
    #[track_caller]
    fn assert_moves_as(&mut self, plain: &World, tolerance: f64) {
        for (index, expected) in plain.bodies.iter().enumerate() {
            let found = self.structs.read(index);
            let errors = [
                wide(found.position).distance(wide(expected.position)),
                wide(found.velocity).distance(wide(expected.velocity)),
                (rotation(&found) * rotation(expected).inverse()).xyz().length() * 2.0,
                spin(&found).distance(spin(expected)),
            ];
            assert!(
                errors.iter().all(|&error| error <= tolerance),
                "{errors:?} for {index} of {:?}",
                self.structs.layout
            );
        }
    }
}

const STACKED: usize = 2;
const FLIER: usize = 4;

/// The ground, a stack of two, a box that slides, and a lopsided one that tumbles in the air for a second.
fn yard() -> World {
    let mut world = World::on_ground();
    world.column(2, 1.0, 0.0);
    let slider = world.block(DVec3::new(0.5, 0.25, 0.4), DVec3::new(3.0, 0.25, 0.0));
    world.launch(slider, X * 3.0);
    let mut askew = shape(KL_BOX, DVec3::new(0.3, 0.4, 0.6));
    let mut turned = KlBody::default();
    set_rotation(&mut turned, world.random.turn());
    askew.rotation = turned.orientation;
    world.add_shape(&askew, 2.0, DVec3::new(-6.0, 4.0, 0.0));
    world.launch(FLIER, DVec3::new(0.5, 3.0, 0.0));
    world.tumble(FLIER, 4.0);
    world
}

#[test]
fn every_form_steps_as_the_ready_made_body_does_and_has_only_its_motion_written() {
    let mut plain = yard();
    plain.run(1.0);
    for form in forms() {
        let mut engine = Engine::new(form, yard());
        engine.parts();
        let (rest, ground) = (engine.structs.all_but_motion(), engine.structs.motion(0));
        engine.steps(60);
        engine.assert_moves_as(&plain, 1e-3);
        assert!(engine.structs.all_but_motion() == rest && engine.structs.motion(0) == ground, "{form:?}");
    }
}

#[test]
fn every_form_goes_through_the_stages_as_the_ready_made_body_does() {
    let mut plain = yard();
    (0..60).for_each(|_| plain.stages_by(DT));
    for form in forms() {
        let mut engine = Engine::new(form, yard());
        let (scene, bodies, count) = engine.parts();
        for _ in 0..60 {
            let mut found = listed(|out, capacity| unsafe { klFindContacts(scene, bodies, count, 0.1, out, capacity) });
            assert_eq!(
                unsafe { klResolveContacts(scene, bodies, count, found.as_mut_ptr(), found.len() as i32, DT) },
                0
            );
            assert_eq!(unsafe { klIntegrate(scene, bodies, count, DT) }, 0);
        }
        engine.assert_moves_as(&plain, 1e-2);
    }
}

#[test]
fn batches_and_rays_find_every_form_where_it_is() {
    for form in forms() {
        let mut world = World::on_ground();
        let diamond = world.cube(Y * 0.6);
        set_rotation(&mut world[diamond], DQuat::from_rotation_z(45f64.to_radians()));
        let mut engine = Engine::new(form, world);
        let ((scene, bodies, count), mut manifold, mut hit) = (engine.parts(), KlManifold::default(), KlHit::default());
        assert_eq!(unsafe { klCollidePairs(scene, bodies, count, [1, 0].as_ptr(), 1, 0.0, &mut manifold) }, 1);
        near!(manifold.points[0].depth, 0.5f64.sqrt() - 0.6, 1e-5);
        let (from, down) = (narrow(DVec3::new(0.25, 5.0, 0.0)), narrow(-Y));
        let found =
            unsafe { klSceneRayCast(scene, bodies, count, from.as_ptr(), down.as_ptr(), 9.0, ptr::null(), &mut hit) };
        assert_eq!((found, hit.body), (1, 1));
        near!(hit.t, 5.0 - (0.6 + 0.5f64.sqrt() - 0.25), 1e-5);
    }
}

#[test]
fn every_form_sleeps_unwritten_until_any_of_its_numbers_changes() {
    for form in forms() {
        let mut engine = Engine::new(form, yard());
        engine.steps(600);
        let asleep = engine.structs.memory.clone();
        for _ in 0..30 {
            engine.steps(1);
            assert!(
                (1..=FLIER).all(|index| engine.world.is_asleep(index)) && engine.structs.memory == asleep,
                "{form:?}"
            );
        }
        for name in ["position", "orientation", "inverseMass", "friction", "gravityScale"] {
            // With doubles, this is too little to show in a float.
            let number = engine.structs.numbers(FLIER, name)[0];
            let changed =
                if form.options & KL_DOUBLES != 0 { number.next_up() } else { (number as f32).next_up().into() };
            engine.structs.set_numbers(FLIER, name, &[changed]);
            engine.steps(1);
            assert!(!engine.world.is_asleep(FLIER) && engine.world.is_asleep(STACKED), "{name} of {form:?}");
            engine.steps(90);
            assert!(engine.world.is_asleep(FLIER));
        }
    }
}

#[test]
fn every_form_falls_asleep_while_the_engine_applies_drag() {
    for form in forms() {
        let mut engine = Engine::new(form, yard());
        for _ in 0..600 {
            let drag = -0.1 * wide(engine.structs.read(FLIER).velocity);
            engine.structs.set_numbers(FLIER, "force", &drag.to_array());
            engine.steps(1);
        }
        assert!(engine.world.is_asleep(FLIER), "{form:?}");
    }
}

/// A float that far out moves by a millimetre or not at all.
#[test]
fn doubles_creep_far_from_the_origin_and_keep_the_numbers_that_do_not_change() {
    for form in [form(KL_DOUBLES), off_centre(EVERY_CONVERSION)] {
        let mut world = World::weightless().awake();
        let cube = world.cube(DVec3::ZERO);
        world.tumble(cube, 0.0);
        let mut engine = Engine::new(form, world);
        engine.structs.set_numbers(cube, "position", &[1e4 + 1.0 / 3.0; 3]);
        engine.structs.set_numbers(cube, "velocity", &[0.001]);
        let before = engine.structs.motion(cube);
        engine.steps(600);
        let after = engine.structs.motion(cube);
        near!(after[0] - before[0], 0.01, 1e-7);
        assert_eq!(after[1..], before[1..]);
    }
}

#[test]
fn doubles_that_creep_meet_a_wall_and_rest_on_the_ground_far_from_the_origin() {
    let far = DVec3::new(8192.0, 8192.0, 0.0);
    let mut world = World::falling(1.0).awake();
    world.friction = 0.0;
    world.wall(DVec3::new(5.0, 1.0, 5.0), far - Y);
    world.wall(DVec3::ONE, far + X * 1.625 + Y);
    let cube = world.cube(far + Y * 0.5);
    world.launch(cube, X * 0.02);
    let mut engine = Engine::new(form(KL_DOUBLES), world);
    engine.steps(900);
    let position = engine.structs.numbers(cube, "position");
    near!(position[0] - far.x, 0.125, 0.005);
    near!(position[1] - far.y, 0.5, 0.005);
}

#[test]
fn bullet_in_doubles_is_stopped_by_a_thin_wall() {
    let mut world = World::weightless();
    world.wall(DVec3::new(0.01, 50.0, 50.0), X * 5.0);
    let bullet = world.block(DVec3::new(0.2, 0.02, 0.02), DVec3::ZERO);
    world.launch(bullet, X * 500.0);
    set_spin(&mut world[bullet], DVec3::Z * 90.0);
    let mut engine = Engine::new(off_centre(EVERY_CONVERSION), world);
    for _ in 0..5 {
        engine.steps(1);
        assert!(engine.structs.read(bullet).position[0] < 5.0);
    }
}

#[test]
fn free_body_keeps_its_momenta_while_its_origin_circles_its_centre() {
    let mut world = yard();
    world.bodies.drain(..FLIER);
    let mut engine = Engine::new(off_centre(KL_MOMENTA | KL_DOUBLES), world.with(|settings| settings.gravity[1] = 0.0));
    let (start, [linear, angular]) =
        (engine.world[0], ["velocity", "angularVelocity"].map(|name| engine.structs.numbers(0, name)));
    engine.steps(120);
    assert_eq!(engine.structs.numbers(0, "velocity"), linear);
    engine
        .structs
        .numbers(0, "angularVelocity")
        .iter()
        .zip(angular)
        .for_each(|(&found, given)| near!(found, given, 1e-3));
    near!(wide(engine.structs.read(0).position).distance(wide(start.position) + wide(start.velocity) * 2.0), 0.0, 1e-5);
}

#[test]
fn immovable_body_with_a_momentum_stays_where_it_is() {
    let mut engine = Engine::new(form(KL_MOMENTA), World::on_ground());
    engine.structs.set_numbers(0, "velocity", &[5.0]);
    let before = engine.structs.memory.clone();
    engine.steps(5);
    assert_eq!(engine.structs.memory, before);
}

/// The cube's centre of mass goes past the edge of its base.
#[test]
fn moving_the_centre_of_mass_leaves_the_shape_and_tips_the_body() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    let mut engine = Engine::new(Form { centre: Some(DVec3::ZERO), ..form(0) }, world);
    engine.steps(90);
    let place = engine.structs.layout.stride * cube + engine.structs.layout.centerOfMass as usize;
    engine.structs.memory[place..][..4].copy_from_slice(&0.75f32.to_ne_bytes());
    engine.steps(1);
    near!(engine.structs.numbers(cube, "position")[0], 0.0, 0.01);
    engine.steps(30);
    assert!(rotation(&engine.structs.read(cube)).z < -0.1);
}

#[test]
fn impulse_changes_every_form_as_it_does_the_ready_made_body() {
    let (mut plain, impulse, point) = (yard(), DVec3::new(1.0, 2.0, 0.5), DVec3::new(-5.8, 4.1, 0.3));
    assert_eq!(unsafe { klApplyImpulse(&mut plain[FLIER], narrow(impulse).as_ptr(), narrow(point).as_ptr()) }, 0);
    for form in forms() {
        let mut engine = Engine::new(form, yard());
        assert_eq!(engine.strike(FLIER as i32, impulse, point), 0);
        engine.assert_moves_as(&plain, 1e-4);

        engine.structs.set_numbers(STACKED, "friction", &[-1.0]);
        let before = engine.structs.memory.clone();
        let answers = [-1, 5, STACKED as i32, 0].map(|index| engine.strike(index, impulse, point));
        assert_eq!(answers, [KL_ERROR_INDEX, KL_ERROR_INDEX, KL_ERROR_RANGE, 0]);
        assert_eq!(engine.strike(1, impulse * 1e17, point * 1e3), KL_ERROR_NOT_FINITE);
        assert_eq!(engine.structs.memory, before);
    }
}

#[test]
fn impulse_wakes_a_body_in_a_scene_that_must_be_told() {
    let mut engine = Engine::new(form(KL_DOUBLES), yard().with(|settings| settings.flags = KL_TOLD_CHANGES));
    engine.steps(120);
    assert!(engine.world.is_asleep(STACKED));
    let centre = wide(engine.structs.read(STACKED).position);
    assert_eq!(engine.strike(STACKED as i32, Y * 6.0, centre), 0);
    engine.steps(1);
    near!(engine.structs.read(STACKED).velocity[1], 6.0 - G * f64::from(DT), 1e-3);
}

/// Two hundred bodies at one point make the search ask the filters of the tree's nodes.
#[test]
fn masks_pair_bodies_when_each_category_meets_the_others_mask() {
    for (count, bits) in [(24, 8), (200, 3)] {
        let mut world = World::weightless();
        for _ in 0..count {
            let ball = world.ball(0.5, DVec3::ZERO);
            let [category, mask] = [(); 2].map(|()| world.random.source.u32(..bits) << 29);
            (world[ball].category, world[ball].ignore) = (category, mask);
        }
        let meets = |a: usize, b: usize| world[a].category & world[b].ignore != 0;
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let expected: Vec<_> =
            all.filter(|&[a, b]| meets(a, b) && meets(b, a)).map(|pair| pair.map(|i| i as i32)).collect();
        let mut engine = Engine::new(form(KL_MASK), world);
        let (scene, bodies, count) = engine.parts();
        let mut pairs =
            listed(|out: *mut [i32; 2], room| unsafe { klFindPairs(scene, bodies, count, 0.0, out.cast(), room) });
        pairs.iter_mut().for_each(|pair| pair.sort());
        pairs.sort();
        assert!(pairs == expected && !pairs.is_empty());
    }
}

/// Only the diagonal's entry is zeroed, and the rest of its row and column is left.
#[test]
fn zero_on_the_diagonal_locks_that_axis_of_a_lopsided_body() {
    for options in [0, KL_MASS, KL_MOMENTA, KL_MASS | KL_MOMENTA] {
        let mut world = yard();
        set_spin(&mut world[FLIER], DVec3::ZERO);
        let mut engine = Engine::new(form(options), world);
        let mut inertia = engine.structs.numbers(FLIER, "inverseMomentOfInertia");
        *inertia.last_mut().unwrap() = 0.0;
        engine.structs.set_numbers(FLIER, "inverseMomentOfInertia", &inertia);
        assert_eq!(engine.strike(FLIER as i32, DVec3::ONE, DVec3::new(-5.0, 4.5, -0.5)), 0);
        engine.steps(10);
        let turn = rotation(&engine.structs.read(FLIER));
        let turning = engine.structs.numbers(FLIER, "angularVelocity");
        let own = if AXES == 3 { turn.inverse() * DVec3::from_slice(&turning) } else { DVec3::Z * turning[0] };
        near!(own.z, 0.0, 1e-4);
        assert_eq!(own.length() > 0.1, AXES == 3);
    }
}

#[test]
fn ready_made_body_takes_no_impulse_about_a_locked_axis() {
    let mut lopsided = yard()[FLIER];
    let mut inverse = inverse_inertia(&lopsided);
    inverse.z_axis.z = 0.0;
    set_inverse_inertia(&mut lopsided, inverse);
    set_spin(&mut lopsided, DVec3::ZERO);
    assert_eq!(unsafe { klApplyImpulse(&mut lopsided, narrow(DVec3::ONE).as_ptr(), narrow(X).as_ptr()) }, 0);
    near!((rotation(&lopsided).inverse() * spin(&lopsided)).z, 0.0, 1e-5);
}

#[test]
fn body_that_cannot_be_converted_is_left_as_it_was_and_its_member_is_named() {
    let mut cases: Vec<(u32, &str, &[f64], i32)> = vec![
        (KL_DOUBLES, "position", &[1e300], KL_ERROR_NOT_FINITE),
        (KL_MATRIX, "orientation", &[0.0; 9], KL_ERROR_RANGE),
        (KL_MATRIX, "orientation", &[2.0], KL_ERROR_RANGE),
        (KL_MATRIX, "orientation", &[f64::NAN], KL_ERROR_NOT_FINITE),
        (KL_MASS, "inverseMass", &[-1.0], KL_ERROR_RANGE),
        (KL_MASS, "inverseMass", &[1e-30], KL_ERROR_RANGE),
        (KL_MASS, "inverseMomentOfInertia", &[1e-30], KL_ERROR_RANGE),
        (KL_MOMENTA, "angularVelocity", &[9e17], KL_ERROR_NOT_FINITE),
    ];
    if AXES == 3 {
        cases.push((KL_MATRIX, "orientation", &[-1.0], KL_ERROR_RANGE));
        cases.push((KL_MOMENTA, "inverseMomentOfInertia", &[6.0, 6.0, 0.0, 6.0, 6.0], KL_ERROR_RANGE));
    }
    for (options, name, numbers, error) in cases {
        let mut engine = Engine::new(form(options), yard());
        engine.steps(1);
        engine.structs.set_numbers(STACKED, name, numbers);
        let before = engine.structs.motion(STACKED);
        assert_eq!([engine.try_step(), engine.try_step()], [1, 1], "{name} {numbers:?}");
        assert_eq!((engine.world.bad_bodies()[0].error, engine.world.bad_member(STACKED as i32)), (error, name));
        assert_eq!(bytes(&engine.structs.motion(STACKED)), bytes(&before));
    }
    let mut engine = Engine::new(off_centre(0), yard());
    let place = engine.structs.layout.centerOfMass as usize;
    engine.structs.memory[place..][..4].copy_from_slice(&f32::NAN.to_ne_bytes());
    assert_eq!((engine.try_step(), engine.world.bad_member(0)), (1, "centerOfMass"));
}

#[test]
fn impossible_layout_is_refused_and_leaves_the_scene_as_it_was() {
    type Spoil = fn(&mut KlLayout);
    let only_in_3d = if AXES == 3 { KL_ERROR_LAYOUT } else { KL_ERROR_RESERVED };
    let mut cases: Vec<(Spoil, i32)> = vec![
        (|layout| layout.options ^= KL_MATRIX | KL_TRANSPOSED, only_in_3d),
        (|layout| layout.options |= KL_XYZW, only_in_3d),
        (|layout| layout.options |= KL_DOUBLES, KL_ERROR_LAYOUT),
        (|layout| (layout.options, layout.category) = (KL_MASK, -1), KL_ERROR_LAYOUT),
        (|layout| layout.centerOfMass = layout.position, KL_ERROR_LAYOUT),
        (|layout| layout.centerOfMass = layout.stride as i32 - 4, KL_ERROR_LAYOUT),
        (|layout| layout.rowStride = -16, KL_ERROR_LAYOUT),
    ];
    if AXES == 3 {
        cases.push((|layout| layout.rowStride = 8, KL_ERROR_LAYOUT));
        cases.push((|layout| layout.rowStride = 16, KL_ERROR_LAYOUT));
        cases.push((|layout| layout.rowStride = i32::MAX, KL_ERROR_LAYOUT));
    }
    let [mut engine, mut twin] = [(); 2].map(|()| Engine::new(off_centre(KL_MATRIX), yard()));
    for (spoil, error) in cases {
        let mut layout = engine.structs.layout;
        spoil(&mut layout);
        let settings = KlSettings { layout: &layout, gravity: [0.0; AXES], ..engine.world.settings };
        assert_eq!(unsafe { klSceneConfigure(engine.world.scene, &settings) }, error, "{layout:?}");
        engine.steps(5);
        twin.steps(5);
    }
    assert_eq!(engine.structs.memory, twin.structs.memory);
}

#[test]
fn scene_goes_on_from_one_form_to_another() {
    let (mut plain, mut world) = (yard(), yard());
    for form in forms() {
        let mut engine = Engine::new(form, world);
        engine.steps(6);
        (0..6).for_each(|_| plain.step());
        engine.assert_moves_as(&plain, 0.02);
        engine.world.bodies = (0..=FLIER).map(|index| engine.structs.read(index)).collect();
        world = engine.world;
    }
}
