//! The plane, for the code in both/.

use kolari::ffi::{
    KlBody2D as KlBody, KlCharacter2D as KlCharacter, KlContact2D as KlContact, KlContactRule2D as KlContactRule,
    KlGeometry2D as KlGeometry, KlHit2D as KlHit, KlJoint2D as KlJoint, KlJointState2D as KlJointState,
    KlManifold2D as KlManifold, KlScene2D as KlScene, KlSettings2D as KlSettings, KlShape2D as KlShape,
    klApplyImpulse2D as klApplyImpulse, klBadBodies2D as klBadBodies, klBadMember2D as klBadMember,
    klBodyInit2D as klBodyInit, klBounds2D as klBounds, klCharacterInit2D as klCharacterInit, klCollide2D as klCollide,
    klCollidePairs2D as klCollidePairs, klCompoundCreate2D as klCompoundCreate,
    klDefaultSettings2D as klDefaultSettings, klDistance2D as klDistance, klFindContacts2D as klFindContacts,
    klFindPairs2D as klFindPairs, klGeometryDestroy2D as klGeometryDestroy, klHullCreate2D as klHullCreate,
    klHullFaces2D as klHullFaces, klHullFromPlanes2D as klHullFromPlanes, klHullPoints2D as klHullPoints,
    klIntegrate2D as klIntegrate, klIsAsleep2D as klIsAsleep, klMass2D as klMass, klMeshCreate2D as klMeshCreate,
    klMeshCreateWithFlags2D as klMeshCreateWithFlags, klMoveCharacter2D as klMoveCharacter, klRayCast2D as klRayCast,
    klResolveContacts2D as klResolveContacts, klSceneApplyImpulse2D as klSceneApplyImpulse,
    klSceneChanged2D as klSceneChanged, klSceneConfigure2D as klSceneConfigure, klSceneContacts2D as klSceneContacts,
    klSceneCreate2D as klSceneCreate, klSceneDestroy2D as klSceneDestroy, klSceneEvents2D as klSceneEvents,
    klSceneJointStates2D as klSceneJointStates, klSceneLoad2D as klSceneLoad, klSceneOverlap2D as klSceneOverlap,
    klSceneRayCast2D as klSceneRayCast, klSceneRayCastAll2D as klSceneRayCastAll, klSceneReset2D as klSceneReset,
    klSceneSave2D as klSceneSave, klSceneSetJoints2D as klSceneSetJoints, klSceneSweep2D as klSceneSweep,
    klSceneUpdate2D as klSceneUpdate, klStep2D as klStep, klSweep2D as klSweep,
};

use super::forgery::forge;
use super::input::{self, Input};
use super::{output, structs};

#[path = "both/mod.rs"]
pub mod both;

const AXES: usize = 2;

type Turn = f32;
type Spin = f32;

fn turn(input: &mut Input) -> Turn {
    input.angle()
}

fn spin(input: &mut Input, scale: f32) -> Spin {
    input.number(scale)
}

fn inverse_inertia(input: &mut Input, scale: f32) -> f32 {
    input.magnitude(scale)
}

/// A turn or a spin, as C takes it.
fn argument(angle: &f32) -> f32 {
    *angle
}

/// The numbers of a turn, a spin or an inertia.
fn numbers(number: &f32) -> &[f32] {
    std::slice::from_ref(number)
}

/// `klJointInit`, given the scene with its bodies, and the two anchors and the x axis.
unsafe fn joint_init(
    joint: *mut KlJoint,
    kind: i32,
    (scene, bodies, count): (*mut KlScene, *mut std::ffi::c_void, i32),
    [first, second]: [i32; 2],
    [a, b, x]: [*const f32; 3],
) -> i32 {
    unsafe { kolari::ffi::klJointInit2D(joint, kind, scene, bodies, count, first, second, a, b, x) }
}
