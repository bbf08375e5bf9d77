//! The engine makes, edits and reads back its list of joints.

use std::ptr;

use super::rig::*;
use super::*;
use crate::structs::{Form, Structs};

const O: DVec3 = DVec3::ZERO;

/// Two strings of two cubes, asleep. Bodies and joints have ids.
fn strings() -> Rig {
    let mut rig = Rig::new(World::falling(1.0));
    for body in 0..4 {
        let top = X * 3.0 * (body / 2) as f64 - Y * (body % 2) as f64;
        rig.cube(top - Y * 0.5);
        rig[body].id = 10 + body as u32;
        rig.join(KL_HINGE, [if body % 2 == 0 { FIXED } else { body - 1 }, body], top).id = 20 + body as u32;
    }
    assert!(rig.commit().sleeps_within(1.0));
    rig
}

fn sleepers(rig: &mut Rig) -> Vec<usize> {
    rig.commit().step();
    (0..rig.bodies.len()).filter(|&body| rig.is_asleep(body)).collect()
}

fn errors(rig: &Rig) -> Vec<i32> {
    rig.states().iter().map(|state| state.error).collect()
}

#[test]
fn only_a_real_change_wakes_and_only_its_own_island() {
    let mut rig = strings();
    rig.joints.rotate_left(1);
    rig.joints[0].bodies = [3, 3];
    rig.bodies.swap(0, 3);
    assert_eq!(sleepers(&mut rig), [0, 1, 2, 3]);
    near!(rig.states()[3].force[1], 2.0 * G, 0.01);
    rig.bodies.swap(0, 3);
    rig.joints[0].turn[0].hertz = 1.0;
    assert_eq!(sleepers(&mut rig), [2, 3]);
}

#[test]
fn what_hung_from_a_joint_or_body_that_has_gone_falls() {
    let mut rig = strings();
    rig.joints.remove(1);
    assert_eq!(sleepers(&mut rig), [2, 3]);
    near!(rig.velocity(1).y, -G * f64::from(DT), 1e-4);

    let mut rig = strings();
    let gone = rig.bodies.remove(0);
    assert_eq!(sleepers(&mut rig), [1, 2]);
    assert_eq!(errors(&rig), [KL_ERROR_INDEX, KL_ERROR_INDEX, 0, 0]);
    near!(rig.velocity(0).y, -G * f64::from(DT), 1e-4);
    rig.bodies.push(gone);
    assert!(rig.sleeps_within(2.0));
    assert_eq!(errors(&rig), [0; 4]);
    near!(rig.at(0).y, -1.5, 0.001);
}

#[test]
fn invalid_body_suspends_its_joints_and_one_body_named_twice_is_reported() {
    let mut rig = strings();
    rig[0].friction = f32::NAN;
    (rig.joints[3].ids[0], rig.joints[3].bodies[0]) = (0, 3);
    assert_eq!(rig.commit().try_step(), 1);
    assert_eq!(errors(&rig), [KL_ERROR_INDEX, KL_ERROR_INDEX, 0, KL_ERROR_RANGE]);
    assert!(rig.velocity(1).y < 0.0 && rig.velocity(3).y < 0.0);
}

#[test]
fn sleeper_follows_an_immovable_body_that_is_moved_or_starts_moving() {
    for told in [0, KL_TOLD_CHANGES] {
        let mut rig = Rig::new(World::falling(1.0).with(|settings| settings.flags |= told));
        let (hook, lamp) = (rig.wall(DVec3::splat(0.1), O), rig.ball(0.2, -Y * 3.0));
        rig.join(KL_HINGE, [hook, lamp], O);
        for is_lifted in [false, true] {
            assert!(rig.commit().sleeps_within(2.0));
            if is_lifted {
                rig.launch(hook, Y)
            } else {
                rig.put(hook, Y * 0.5)
            }
            assert_eq!(unsafe { klSceneChanged(rig.scene, &(hook as i32), 1) }, 0);
            rig.run(1.0);
            near!(rig.at(hook).distance(rig.at(lamp)), 3.0, 0.001);
        }
    }
}

#[test]
fn joined_bodies_pair_only_with_the_flag_or_once_broken() {
    let mut rig = Rig::new(World::weightless());
    let bodies = [O, X * 0.99].map(|place| rig.cube(place));
    rig.join(KL_WELD, bodies, X * 0.5).breakForce = 10.0;
    let pairs = |rig: &mut Rig| {
        rig.commit().step();
        let (scene, bodies, count) = rig.parts();
        (rig.contacts().len(), unsafe { klFindPairs(scene, bodies, count, 0.1, ptr::null_mut(), 0) })
    };
    assert_eq!(pairs(&mut rig), (0, 0));
    rig.joints[0].flags = KL_JOINT_COLLIDE;
    assert_eq!(pairs(&mut rig), (1, 1));
    rig.joints[0].flags = 0;
    rig[0].force[0] = 19.0;
    assert_eq!((pairs(&mut rig), rig.states()[0].broken), ((0, 0), 0));
    rig[0].force[0] = 21.0;
    rig.run(0.05);
    assert_eq!(pairs(&mut rig), (1, 1));

    rig.joints[0].breakForce = 0.0;
    rig.commit().step();
    assert_eq!(rig.states()[0], KlJointState { broken: 1, ..KlJointState::default() });
    unsafe { klSceneReset(rig.scene) };
    assert_eq!((pairs(&mut rig), rig.states()[0].broken), ((0, 0), 0));
}

#[test]
fn reset_scene_moves_as_a_new_one_does() {
    let mut rig = Rig::new(World::on_ground());
    let pelvis = rig.ragdoll(Y);
    rig.launch(pelvis, X);
    let start = rig.bodies.clone();
    rig.commit().run(1.5);
    let end = std::mem::replace(&mut rig.bodies, start);
    unsafe { klSceneReset(rig.scene) };
    rig.run(1.5);
    assert!(bytes(&rig.bodies) == bytes(&end));
}

#[test]
fn bad_list_is_refused_and_the_old_one_stays() {
    type Fault = (fn(&mut KlJoint), i32);
    let faults: [Fault; 12] = [
        (|joint| joint.anchor[0][1] = f32::INFINITY, KL_ERROR_NOT_FINITE),
        (|joint| joint.slide[1].target = f32::NAN, KL_ERROR_NOT_FINITE),
        (|joint| joint.slide[0].lower = 1.0, KL_ERROR_RANGE),
        (|joint| joint.turn[0].lower = 3.5, KL_ERROR_RANGE),
        (|joint| joint.distance.upper = -1.0, KL_ERROR_RANGE),
        (|joint| joint.turn[0].maxMotorForce = -1.0, KL_ERROR_RANGE),
        (|joint| joint.breakTorque = -1.0, KL_ERROR_RANGE),
        (|joint| joint.ids = [7, 7], KL_ERROR_RANGE),
        (|joint| (joint.ids[0], joint.bodies[0]) = (0, -2), KL_ERROR_INDEX),
        (|joint| joint.flags = 2, KL_ERROR_RESERVED),
        (|joint| joint.reserved[0] = 1, KL_ERROR_RESERVED),
        (|joint| joint.id = 22, KL_ERROR_DUPLICATE_ID),
    ];
    let mut rig = strings();
    let good = rig.joints.clone();
    for (spoil, error) in faults {
        rig.joints = good[1..].to_vec();
        spoil(&mut rig.joints[2]);
        assert_eq!(rig.try_commit(), error);
        assert_eq!((rig.wander(0.1), errors(&rig)), (0.0, vec![0; 4]));
    }
    assert_eq!(unsafe { klSceneSetJoints(rig.scene, ptr::null(), 1) }, KL_ERROR_NULL);
    assert_eq!(unsafe { klSceneSetJoints(rig.scene, good.as_ptr(), -1) }, KL_ERROR_RANGE);
    assert_eq!(unsafe { klSceneSetJoints(rig.scene, ptr::null(), 0) }, 0);
    assert!(rig.states().is_empty() && rig.wander(0.1) > 0.04);
}

#[test]
fn bad_arguments_leave_a_joint_unwritten() {
    let mut rig = strings();
    let (parts, [zero, nan]) = (rig.parts(), [0.0, f32::NAN].map(|number| [number; AXES]));
    let (zero, nan, null) = (zero.as_ptr(), nan.as_ptr(), ptr::null());
    for (kind, bodies, vectors, error) in [
        (0, [0, 1], [zero, null, null], KL_ERROR_KIND),
        (KL_WELD, [0, 4], [zero, null, null], KL_ERROR_INDEX),
        (KL_WELD, [-2, 1], [zero, null, null], KL_ERROR_INDEX),
        (KL_WELD, [-1, -1], [zero, null, null], KL_ERROR_RANGE),
        (KL_WELD, [0, 1], [null, zero, null], KL_ERROR_NULL),
        (KL_WELD, [0, 1], [zero, nan, null], KL_ERROR_NOT_FINITE),
        (KL_WELD, [0, 1], [zero, null, zero], KL_ERROR_DEGENERATE),
    ] {
        let mut joint = rig.joints[0];
        assert_eq!((unsafe { joint_init(&mut joint, kind, parts, bodies, vectors) }, joint), (error, rig.joints[0]));
    }
}

#[test]
fn anchors_are_in_the_frame_that_the_engine_has_for_a_body() {
    let build = || {
        let mut rig = Rig::hanging();
        rig.chain(KL_HINGE, FIXED, line(O, X * 0.5, 3));
        rig
    };
    let mut plain = build();
    plain.commit().run(0.7);

    let (mut rig, options) = (build(), KL_DOUBLES | KL_MATRIX | KL_MOMENTA);
    let mut structs = Structs::new(Form { options, centre: Some(X * 0.3 - Y), ..Form::default() }, &rig.bodies);
    rig.world = rig.world.with(|settings| settings.layout = &structs.layout);
    let parts = (rig.scene, structs.argument(), 3);
    for (joint, link) in rig.joints.iter_mut().zip(0..) {
        let (anchor, axle) = (narrow(X * 0.5 * f64::from(link)), narrow(AXLE));
        assert_eq!(
            unsafe {
                joint_init(joint, KL_HINGE, parts, [link - 1, link], [anchor.as_ptr(), ptr::null(), axle.as_ptr()])
            },
            0
        );
    }
    rig.commit();
    (0..42).for_each(|_| assert_eq!(unsafe { klStep(parts.0, parts.1, 3, DT) }, 0));
    near!(wide(structs.read(2).position).distance(plain.at(2)), 0.0, 0.001);
}
