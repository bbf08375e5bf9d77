//! Space, for the code in both/.

use kolari::ffi::{
    KlBody3D as KlBody, KlCharacter3D as KlCharacter, KlContact3D as KlContact, KlContactRule3D as KlContactRule,
    KlGeometry3D as KlGeometry, KlHit3D as KlHit, KlJoint3D as KlJoint, KlJointState3D as KlJointState,
    KlManifold3D as KlManifold, KlScene3D as KlScene, KlSettings3D as KlSettings, KlShape3D as KlShape,
    klApplyImpulse3D as klApplyImpulse, klBadBodies3D as klBadBodies, klBadMember3D as klBadMember,
    klBodyInit3D as klBodyInit, klBounds3D as klBounds, klCharacterInit3D as klCharacterInit, klCollide3D as klCollide,
    klCollidePairs3D as klCollidePairs, klCompoundCreate3D as klCompoundCreate,
    klDefaultSettings3D as klDefaultSettings, klDistance3D as klDistance, klFindContacts3D as klFindContacts,
    klFindPairs3D as klFindPairs, klGeometryDestroy3D as klGeometryDestroy, klHullCreate3D as klHullCreate,
    klHullFaces3D as klHullFaces, klHullFromPlanes3D as klHullFromPlanes, klHullPoints3D as klHullPoints,
    klIntegrate3D as klIntegrate, klIsAsleep3D as klIsAsleep, klMass3D as klMass, klMeshCreate3D as klMeshCreate,
    klMeshCreateWithFlags3D as klMeshCreateWithFlags, klMoveCharacter3D as klMoveCharacter, klRayCast3D as klRayCast,
    klResolveContacts3D as klResolveContacts, klSceneApplyImpulse3D as klSceneApplyImpulse,
    klSceneChanged3D as klSceneChanged, klSceneConfigure3D as klSceneConfigure, klSceneContacts3D as klSceneContacts,
    klSceneCreate3D as klSceneCreate, klSceneDestroy3D as klSceneDestroy, klSceneEvents3D as klSceneEvents,
    klSceneJointStates3D as klSceneJointStates, klSceneLoad3D as klSceneLoad, klSceneOverlap3D as klSceneOverlap,
    klSceneRayCast3D as klSceneRayCast, klSceneRayCastAll3D as klSceneRayCastAll, klSceneReset3D as klSceneReset,
    klSceneSave3D as klSceneSave, klSceneSetJoints3D as klSceneSetJoints, klSceneSweep3D as klSceneSweep,
    klSceneUpdate3D as klSceneUpdate, klStep3D as klStep, klSweep3D as klSweep,
};

use super::forgery::forge;
use super::input::{self, Input};
use super::{output, structs};

#[path = "both/mod.rs"]
pub mod both;

const AXES: usize = 3;

type Turn = [f32; 4];
type Spin = [f32; 3];

fn turn(input: &mut Input) -> Turn {
    input.quaternion()
}

fn spin(input: &mut Input, scale: f32) -> Spin {
    input.numbers(scale)
}

fn inverse_inertia(input: &mut Input, scale: f32) -> [f32; 9] {
    let [xx, yy, zz] = [(); 3].map(|()| input.magnitude(scale));
    let [xy, xz, yz] = if input.one_in(2) { input.numbers(scale / 4.0) } else { [0.0; 3] };
    [xx, xy, xz, xy, yy, yz, xz, yz, zz]
}

/// A turn or a spin, as C takes it.
fn argument(numbers: &[f32]) -> *const f32 {
    numbers.as_ptr()
}

/// The numbers of a turn, a spin or an inertia.
fn numbers(numbers: &[f32]) -> &[f32] {
    numbers
}

/// `klJointInit`, given the scene with its bodies, and the two anchors and the x axis.
unsafe fn joint_init(
    joint: *mut KlJoint,
    kind: i32,
    (scene, bodies, count): (*mut KlScene, *mut std::ffi::c_void, i32),
    [first, second]: [i32; 2],
    [a, b, x]: [*const f32; 3],
) -> i32 {
    unsafe { kolari::ffi::klJointInit3D(joint, kind, scene, bodies, count, first, second, a, b, x, std::ptr::null()) }
}
