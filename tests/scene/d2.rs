//! The plane, for the tests in both/. It lies in space at z = 0.

use glam::{DMat3, DQuat, DVec3};
pub use kolari::ffi::{
    KlBody2D as KlBody, KlCharacter2D as KlCharacter, KlContact2D as KlContact, KlContactRule2D as KlContactRule,
    KlHit2D as KlHit, KlJoint2D as KlJoint, KlJointState2D as KlJointState, KlManifold2D as KlManifold,
    KlScene2D as KlScene, KlSeparation2D as KlSeparation, KlSettings2D as KlSettings, KlShape2D as KlShape,
    klApplyImpulse2D as klApplyImpulse, klBadBodies2D as klBadBodies, klBadMember2D as klBadMember,
    klBodyInit2D as klBodyInit, klCharacterInit2D as klCharacterInit, klCollide2D as klCollide,
    klCollidePairs2D as klCollidePairs, klCompoundCreate2D as klCompoundCreate,
    klDefaultSettings2D as klDefaultSettings, klDistance2D as klDistance, klFindContacts2D as klFindContacts,
    klFindPairs2D as klFindPairs, klGeometryDestroy2D as klGeometryDestroy, klHullFromPlanes2D as klHullFromPlanes,
    klHullPoints2D as klHullPoints, klIntegrate2D as klIntegrate, klIsAsleep2D as klIsAsleep,
    klMeshCreate2D as klMeshCreate, klMoveCharacter2D as klMoveCharacter, klRayCast2D as klRayCast,
    klResolveContacts2D as klResolveContacts, klSceneApplyImpulse2D as klSceneApplyImpulse,
    klSceneChanged2D as klSceneChanged, klSceneConfigure2D as klSceneConfigure, klSceneContacts2D as klSceneContacts,
    klSceneCreate2D as klSceneCreate, klSceneDestroy2D as klSceneDestroy, klSceneEvents2D as klSceneEvents,
    klSceneJointStates2D as klSceneJointStates, klSceneLoad2D as klSceneLoad, klSceneOverlap2D as klSceneOverlap,
    klSceneRayCast2D as klSceneRayCast, klSceneRayCastAll2D as klSceneRayCastAll, klSceneReset2D as klSceneReset,
    klSceneSave2D as klSceneSave, klSceneSetJoints2D as klSceneSetJoints, klSceneSweep2D as klSceneSweep,
    klSceneUpdate2D as klSceneUpdate, klStep2D as klStep, klSweep2D as klSweep,
};

use crate::solid::Solid;

#[path = "both/mod.rs"]
mod both;

pub const AXES: usize = 2;

/// An angular velocity, as an argument.
pub const NO_SPIN: f32 = 0.0;

pub fn shape_of(solid: &Solid) -> KlShape {
    solid.shape2()
}

/// A body's orientation, as an argument.
pub fn turn(body: &KlBody) -> f32 {
    body.orientation
}

pub fn rotation(body: &KlBody) -> DQuat {
    DQuat::from_rotation_z(body.orientation.into())
}

pub fn set_rotation(body: &mut KlBody, rotation: DQuat) {
    body.orientation = 2.0 * rotation.z.atan2(rotation.w) as f32;
}

pub fn spin(body: &KlBody) -> DVec3 {
    DVec3::Z * f64::from(body.angularVelocity)
}

pub fn set_spin(body: &mut KlBody, spin: DVec3) {
    body.angularVelocity = spin.z as f32;
}

pub fn set_torque(body: &mut KlBody, about_z: f32) {
    body.torque = about_z;
}

pub fn inverse_inertia(body: &KlBody) -> DMat3 {
    DMat3::IDENTITY * f64::from(body.inverseMomentOfInertia)
}

pub fn set_inverse_inertia(body: &mut KlBody, inverse: DMat3) {
    body.inverseMomentOfInertia = inverse.z_axis.z as f32;
}

/// `klJointInit`, given the scene with its bodies, and the two anchors and the x axis.
pub unsafe fn joint_init(
    joint: *mut KlJoint,
    kind: i32,
    (scene, bodies, count): (*mut KlScene, *mut std::ffi::c_void, i32),
    [first, second]: [i32; 2],
    [a, b, x]: [*const f32; 3],
) -> i32 {
    unsafe { kolari::ffi::klJointInit2D(joint, kind, scene, bodies, count, first, second, a, b, x) }
}
