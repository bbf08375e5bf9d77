//! Each library's character controller, moving an upright capsule.
//!
//! kolari and Rapier step up 0.3 m and snap down as far. Box2D and Box3D have neither, and take the loop of their manuals.
//!
//! The unsafe blocks are C calls on live worlds and buffers.

use std::ffi::c_void;
use std::ptr;

use boxdd_sys::ffi::*;
use boxddd_sys::ffi::*;
use glam::Vec3;
use kolari::ffi::*;
use kolari_benches::call;
use kolari_benches::library::Width;
use kolari_benches::scene::{Scene2D, Scene3D};
use kolari_benches::world::{DT, Engine, World, coordinates};

use crate::box2d::Box2D;
use crate::box3d::Box3D;
use crate::rapier::{Rapier2D, Rapier3D};

pub const RADIUS: f32 = 0.4;
/// Of the inner segment.
pub const HALF_HEIGHT: f32 = 0.5;
const STEP_HEIGHT: f32 = 0.3;
const SKIN: f32 = 0.01;
/// The least cosine of ground with up.
const GROUND: f32 = 0.7;
/// The loop of Box2D and Box3D ends after so many rounds, or after one that moves less than the skin.
const MOVER_ROUNDS: usize = 5;
const MOVER_PLANES: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Walker {
    pub position: Vec3,
    pub velocity: Vec3,
    pub is_grounded: bool,
}

pub trait Controller {
    /// Moves a character at its velocity for one frame.
    fn advance(&mut self, walker: &mut Walker);
}

pub fn in_2d(world: &World) -> [Box<dyn Controller>; 3] {
    let (scene, rapier) = (stepped(Scene2D::new(Width::chosen(), world)), stepped(Rapier2D::new(world)));
    [Box::new(Kolari2D::new(scene)), Box::new(stepped(Box2D::new(world))), Box::new(rapier)]
}

pub fn in_3d(world: &World) -> [Box<dyn Controller>; 3] {
    let (scene, rapier) = (stepped(Scene3D::new(Width::chosen(), world)), stepped(Rapier3D::new(world)));
    [Box::new(Kolari3D::new(scene)), Box::new(stepped(Box3D::new(world))), Box::new(rapier)]
}

/// A step builds an engine's trees.
fn stepped<E: Engine>(mut engine: E) -> E {
    engine.step();
    engine
}

fn in_space<const N: usize>(numbers: [f32; N]) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0)))
}

macro_rules! kolari {
    ($Kolari:ident: $Scene:ident, $KlCharacter:ident, $KlShape:ident, $klCharacterInit:ident, $klMoveCharacter:ident) => {
        struct $Kolari($Scene, $KlCharacter);

        impl $Kolari {
            fn new(scene: $Scene) -> Self {
                let size = coordinates(Vec3::new(RADIUS, HALF_HEIGHT, 0.0));
                let (shape, mut character) =
                    ($KlShape { kind: KL_CAPSULE, size, ..Default::default() }, Default::default());
                assert_eq!(
                    unsafe { call!($klCharacterInit(&mut character, size_of::<$KlCharacter>(), &shape, 1.0)) },
                    0
                );
                Self(scene, character)
            }
        }

        impl Controller for $Kolari {
            fn advance(&mut self, walker: &mut Walker) {
                let Self(scene, character) = self;
                (character.position, character.velocity) = (coordinates(walker.position), coordinates(walker.velocity));
                character.grounded = walker.is_grounded.into();
                let (bodies, count) = (scene.bodies.as_ptr().cast(), scene.bodies.len() as i32);
                assert!(
                    unsafe { call!($klMoveCharacter(scene.handle, bodies, count, character, DT, ptr::null_mut(), 0)) }
                        >= 0
                );
                (walker.position, walker.velocity) = (in_space(character.position), in_space(character.velocity));
                walker.is_grounded = character.grounded != 0;
            }
        }
    };
}
kolari!(Kolari2D: Scene2D, KlCharacter2D, KlShape2D, klCharacterInit2D, klMoveCharacter2D);
kolari!(Kolari3D: Scene3D, KlCharacter3D, KlShape3D, klCharacterInit3D, klMoveCharacter3D);

macro_rules! rapier {
    ($Rapier:ident, $rapier:ident) => {
        impl Controller for $Rapier {
            fn advance(&mut self, walker: &mut Walker) {
                use $rapier::control::CharacterLength::Absolute;
                use $rapier::control::{CharacterAutostep, KinematicCharacterController};
                use $rapier::prelude::{Capsule, Pose, Vector};

                let (max_height, min_width) = (Absolute(STEP_HEIGHT), Absolute(0.1));
                let controller = KinematicCharacterController {
                    offset: Absolute(SKIN),
                    autostep: Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: false }),
                    snap_to_ground: Some(max_height),
                    ..Default::default()
                };
                let [position, travel] =
                    [walker.position, walker.velocity * DT].map(|it| Vector::from_array(coordinates(it)));
                let (queries, capsule) = (self.physics.query_pipeline(), Capsule::new_y(HALF_HEIGHT, RADIUS));
                let moved =
                    controller.move_shape(DT, &queries, &capsule, &Pose::from_translation(position), travel, |_| {});
                walker.position += in_space(moved.translation.to_array());
                walker.is_grounded = moved.grounded && walker.velocity.y <= 0.0;
            }
        }
    };
}
rapier!(Rapier2D, rapier2d);
rapier!(Rapier3D, rapier3d);

/// The planes that a mover touches.
struct Planes<P> {
    list: [P; MOVER_PLANES],
    count: usize,
}

impl<P> Planes<P> {
    /// Adds one to the `Planes` that `context` points to.
    unsafe fn add(context: *mut c_void, plane: P) {
        let planes = unsafe { &mut *context.cast::<Self>() };
        if planes.count < MOVER_PLANES {
            planes.list[planes.count] = plane;
            planes.count += 1;
        }
    }
}

/// Box2D's and Box3D's loop: collide, solve the planes, cast. The arguments are the names and forms that differ.
macro_rules! mover {
    (
        $Engine:ident: $vector:expr, $from_vector:expr, $Capsule:ident, $Plane:ident, $filter:ident, $collide:ident, $found:ident,
        $solve:ident.$solved:ident, $cast:ident($($more:expr),*), $clip:ident
    ) => {
        impl Controller for $Engine {
            fn advance(&mut self, walker: &mut Walker) {
                let [center1, center2] = [-HALF_HEIGHT, HALF_HEIGHT].map(|y| $vector(Vec3::Y * y));
                let (capsule, filter) = ($Capsule { center1, center2, radius: RADIUS }, unsafe { $filter() });
                let mut planes: Planes<$Plane> = unsafe { std::mem::zeroed() };
                let target = walker.position + walker.velocity * DT;
                for _ in 0..MOVER_ROUNDS {
                    let (origin, rest) = ($vector(walker.position), $vector(target - walker.position));
                    planes.count = 0;
                    unsafe { $collide(self.id, origin, &capsule, filter, Some($found), (&raw mut planes).cast()) };
                    let travel = unsafe { $solve(rest, planes.list.as_mut_ptr(), planes.count as i32) }.$solved;
                    let step = $from_vector(travel) * unsafe { $cast(self.id, origin, &capsule, travel, filter, $($more),*) };
                    walker.position += step;
                    if step.length_squared() < SKIN * SKIN {
                        break;
                    }
                }
                let planes = &planes.list[..planes.count];
                walker.is_grounded = walker.velocity.y <= 0.0 && planes.iter().any(|it| it.plane.normal.y > GROUND);
                walker.velocity = $from_vector(unsafe { $clip($vector(walker.velocity), planes.as_ptr(), planes.len() as i32) });
            }
        }
    };
}
mover! {
    Box2D: crate::box2d::vector, |b2Vec2 { x, y }| in_space([x, y]), b2Capsule, b2CollisionPlane, b2DefaultQueryFilter,
    b2World_CollideMover, found_2d, b2SolvePlanes.translation, b2World_CastMover(), b2ClipVector
}
mover! {
    Box3D: crate::box3d::vector, crate::box3d::from_vector, b3Capsule, b3CollisionPlane, b3DefaultQueryFilter,
    b3World_CollideMover, found_3d, b3SolvePlanes.delta, b3World_CastMover(None, ptr::null_mut()), b3ClipVector
}

unsafe extern "C" fn found_2d(_: b2ShapeId, result: *const b2PlaneResult, context: *mut c_void) -> bool {
    let plane = unsafe { *result }.plane;
    unsafe { Planes::add(context, b2CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true }) };
    true
}

unsafe extern "C" fn found_3d(_: b3ShapeId, results: *const b3PlaneResult, count: i32, context: *mut c_void) -> bool {
    for &b3PlaneResult { plane, .. } in unsafe { std::slice::from_raw_parts(results, count as usize) } {
        unsafe { Planes::add(context, b3CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true }) };
    }
    true
}
