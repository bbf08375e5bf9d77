//! Space, for the tests in both/, and the tests that have no 2D twin.

use glam::{DMat3, DQuat, DVec3, Mat3, Vec3};
pub use kolari::ffi::{
    KlBody3D as KlBody, KlCharacter3D as KlCharacter, KlContact3D as KlContact, KlContactRule3D as KlContactRule,
    KlHit3D as KlHit, KlJoint3D as KlJoint, KlJointState3D as KlJointState, KlManifold3D as KlManifold,
    KlScene3D as KlScene, KlSeparation3D as KlSeparation, KlSettings3D as KlSettings, KlShape3D as KlShape,
    klApplyImpulse3D as klApplyImpulse, klBadBodies3D as klBadBodies, klBadMember3D as klBadMember,
    klBodyInit3D as klBodyInit, klCharacterInit3D as klCharacterInit, klCollide3D as klCollide,
    klCollidePairs3D as klCollidePairs, klCompoundCreate3D as klCompoundCreate,
    klDefaultSettings3D as klDefaultSettings, klDistance3D as klDistance, klFindContacts3D as klFindContacts,
    klFindPairs3D as klFindPairs, klGeometryDestroy3D as klGeometryDestroy, klHullFromPlanes3D as klHullFromPlanes,
    klHullPoints3D as klHullPoints, klIntegrate3D as klIntegrate, klIsAsleep3D as klIsAsleep,
    klMeshCreate3D as klMeshCreate, klMoveCharacter3D as klMoveCharacter, klRayCast3D as klRayCast,
    klResolveContacts3D as klResolveContacts, klSceneApplyImpulse3D as klSceneApplyImpulse,
    klSceneChanged3D as klSceneChanged, klSceneConfigure3D as klSceneConfigure, klSceneContacts3D as klSceneContacts,
    klSceneCreate3D as klSceneCreate, klSceneDestroy3D as klSceneDestroy, klSceneEvents3D as klSceneEvents,
    klSceneJointStates3D as klSceneJointStates, klSceneLoad3D as klSceneLoad, klSceneOverlap3D as klSceneOverlap,
    klSceneRayCast3D as klSceneRayCast, klSceneRayCastAll3D as klSceneRayCastAll, klSceneReset3D as klSceneReset,
    klSceneSave3D as klSceneSave, klSceneSetJoints3D as klSceneSetJoints, klSceneSweep3D as klSceneSweep,
    klSceneUpdate3D as klSceneUpdate, klStep3D as klStep, klSweep3D as klSweep,
};

use crate::solid::Solid;

#[path = "both/mod.rs"]
mod both;
mod only;

pub const AXES: usize = 3;

/// An angular velocity, as an argument.
pub const NO_SPIN: *const f32 = [0.0; 3].as_ptr();

pub fn shape_of(solid: &Solid) -> KlShape {
    solid.shape3()
}

/// A body's orientation, as an argument.
pub fn turn(body: &KlBody) -> *const f32 {
    body.orientation.as_ptr()
}

pub fn rotation(body: &KlBody) -> DQuat {
    let [w, x, y, z] = body.orientation.map(f64::from);
    DQuat::from_xyzw(x, y, z, w).normalize()
}

pub fn set_rotation(body: &mut KlBody, rotation: DQuat) {
    body.orientation = [rotation.w, rotation.x, rotation.y, rotation.z].map(|x| x as f32);
}

pub fn spin(body: &KlBody) -> DVec3 {
    Vec3::from(body.angularVelocity).into()
}

pub fn set_spin(body: &mut KlBody, spin: DVec3) {
    body.angularVelocity = spin.as_vec3().into();
}

pub fn set_torque(body: &mut KlBody, about_z: f32) {
    body.torque = [0.0, 0.0, about_z];
}

pub fn inverse_inertia(body: &KlBody) -> DMat3 {
    Mat3::from_cols_array(&body.inverseMomentOfInertia).as_dmat3()
}

pub fn set_inverse_inertia(body: &mut KlBody, inverse: DMat3) {
    body.inverseMomentOfInertia = inverse.as_mat3().to_cols_array();
}

/// `klJointInit`, given the scene with its bodies, and the two anchors and the x axis.
pub unsafe fn joint_init(
    joint: *mut KlJoint,
    kind: i32,
    (scene, bodies, count): (*mut KlScene, *mut std::ffi::c_void, i32),
    [first, second]: [i32; 2],
    [a, b, x]: [*const f32; 3],
) -> i32 {
    unsafe { kolari::ffi::klJointInit3D(joint, kind, scene, bodies, count, first, second, a, b, x, std::ptr::null()) }
}
