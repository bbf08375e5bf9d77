//! A world in kolari, with default settings.
//!
//! The unsafe blocks are C calls on live buffers of the sizes that the header asks for.

use std::ptr;

use glam::{Quat, Vec3};
use kolari::ffi::*;

use crate::call;
use crate::joint::{Cone, Joint, JointKind};
use crate::library::Width;
use crate::world::{Body, Convex, DT, Engine, Motion, SUBSTEPS, Shape, World, coordinates};

/// Defines the scene of one dimension, from that dimension's names in the header.
macro_rules! scene {
    (
        $Scene:ident, $N:literal: $KlScene:ident, $KlSettings:ident, $KlBody:ident, $KlShape:ident,
        $klDefaultSettings:ident, $klSceneCreate:ident, $klSceneConfigure:ident, $klSceneDestroy:ident,
        $klSceneChanged:ident, $klStep:ident, $klIsAsleep:ident, $klBodyInit:ident, $klHullCreate:ident,
        $klMeshCreate:ident, $klCompoundCreate:ident, $klGeometryDestroy:ident, $klSceneSetJoints:ident
    ) => {
        /// A scene's handle, with the bodies and shapes that a game keeps.
        pub struct $Scene {
            pub width: &'static Width,
            pub handle: *mut $KlScene,
            pub bodies: Vec<$KlBody>,
            settings: $KlSettings,
            shapes: Vec<$KlShape>,
            friction: f32,
            restitution: f32,
            tells_changes: bool,
            last_id: u32,
        }

        impl $Scene {
            pub fn new(width: &'static Width, world: &World) -> Self {
                let &World { friction, restitution, tells_changes, .. } = world;
                let (mut settings, mut handle) = ($KlSettings::default(), ptr::null_mut());
                succeed(unsafe { call!(width => $klDefaultSettings(&mut settings, size_of::<$KlSettings>())) });
                settings.gravity = coordinates(Vec3::Y * world.gravity);
                (settings.bounceThreshold, settings.substeps, settings.workers) = (0.0, SUBSTEPS, world.workers);
                settings.flags |= if world.may_sleep { 0 } else { KL_NO_SLEEP };
                settings.flags |= if tells_changes { KL_TOLD_CHANGES } else { 0 };
                succeed(unsafe { call!(width => $klSceneCreate(&mut handle, &settings)) });

                let shapes = world.shapes.iter().map(|shape| Self::shape(width, shape)).collect();
                let bodies = Vec::new();
                let mut scene =
                    Self { width, handle, bodies, settings, shapes, friction, restitution, tells_changes, last_id: 0 };
                world.bodies.iter().for_each(|body| scene.add(body));
                let joints: Vec<_> = world.joints.iter().map(|joint| scene.joint(joint)).collect();
                succeed(unsafe { call!(width => $klSceneSetJoints(handle, joints.as_ptr(), joints.len() as i32)) });
                scene
            }

            /// From here on, the caller steps structs of its own through the handle.
            pub fn set_layout(&mut self, layout: &KlLayout) {
                let settings = $KlSettings { layout, ..self.settings };
                succeed(unsafe { call!(self.width => $klSceneConfigure(self.handle, &settings)) });
            }

            fn shape(width: &Width, shape: &Shape) -> $KlShape {
                let mut geometry = ptr::null_mut();
                let kind = match shape {
                    Shape::Convex(convex) => return Self::convex(width, Vec3::ZERO, convex),
                    Shape::Compound(children) => {
                        let children: Vec<_> =
                            children.iter().map(|(offset, child)| Self::convex(width, *offset, child)).collect();
                        let count = children.len() as i32;
                        succeed(unsafe { call!(width => $klCompoundCreate(&mut geometry, children.as_ptr(), count)) });
                        children.iter().for_each(|child| Self::release(width, child));
                        KL_COMPOUND
                    }
                    Shape::Mesh { points, indices } => {
                        let (floats, count) = (floats::<$N>(points), points.len() as i32);
                        let faces = indices.len() as i32 / $N;
                        let (floats, indices) = (floats.as_ptr(), indices.as_ptr().cast());
                        succeed(unsafe { call!(width => $klMeshCreate(&mut geometry, floats, count, indices, faces)) });
                        KL_MESH
                    }
                };
                $KlShape { kind, geometry, ..Default::default() }
            }

            fn convex(width: &Width, offset: Vec3, convex: &Convex) -> $KlShape {
                let mut geometry = ptr::null_mut();
                let (kind, size) = match *convex {
                    Convex::Sphere { radius } => (KL_SPHERE, Vec3::X * radius),
                    Convex::Box { half } => (KL_BOX, half),
                    Convex::Capsule { radius, half_height } => (KL_CAPSULE, Vec3::new(radius, half_height, 0.0)),
                    Convex::Hull { ref points } => {
                        let (floats, count) = (floats::<$N>(points), points.len() as i32);
                        succeed(unsafe { call!(width => $klHullCreate(&mut geometry, floats.as_ptr(), count)) });
                        (KL_HULL, Vec3::ZERO)
                    }
                };
                $KlShape { kind, size: coordinates(size), offset: coordinates(offset), geometry, ..Default::default() }
            }

            fn release(width: &Width, shape: &$KlShape) {
                unsafe { call!(width => $klGeometryDestroy(shape.geometry.cast_mut())) }
            }

            fn tell(&mut self, body: usize) {
                if self.tells_changes {
                    succeed(unsafe { call!(self.width => $klSceneChanged(self.handle, &(body as i32), 1)) });
                }
            }
        }

        impl Engine for $Scene {
            fn add(&mut self, &Body { shape, is_static, ref motion }: &Body) {
                let (mut body, density) = ($KlBody::default(), if is_static { 0.0 } else { 1.0 });
                succeed(unsafe { call!(self.width => $klBodyInit(&mut body, &self.shapes[shape], density)) });
                // The body's position is its centre of mass, and the shape's origin is at the offset from there.
                let mut offset = Vec3::ZERO;
                offset.as_mut()[..$N].copy_from_slice(&body.shape.offset);
                body.position = coordinates(motion.position - motion.turn * offset);
                (body.orientation, body.velocity) = (Self::orientation(motion), coordinates(motion.velocity));
                self.last_id += 1;
                (body.id, body.friction, body.restitution) = (self.last_id, self.friction, self.restitution);
                self.bodies.push(body);
                // It may have the index of a body that was removed since the last step.
                self.tell(self.bodies.len() - 1);
            }

            fn remove(&mut self, body: usize) {
                self.bodies.swap_remove(body);
                self.tell(body);
            }

            fn set_velocity(&mut self, body: usize, velocity: Vec3) {
                self.bodies[body].velocity = coordinates(velocity);
                self.tell(body);
            }

            fn step(&mut self) {
                let (bodies, count) = (self.bodies.as_mut_ptr().cast(), self.bodies.len() as i32);
                succeed(unsafe { call!(self.width => $klStep(self.handle, bodies, count, DT)) });
            }

            fn motion(&self, body: usize) -> Motion {
                Self::motion_of(&self.bodies[body])
            }

            fn is_asleep(&self, body: usize) -> bool {
                unsafe { call!(self.width => $klIsAsleep(self.handle, body as i32)) == 1 }
            }
        }

        impl Drop for $Scene {
            fn drop(&mut self) {
                unsafe { call!(self.width => $klSceneDestroy(self.handle)) };
                self.shapes.iter().for_each(|shape| Self::release(self.width, shape));
            }
        }
    };
}

scene! {
    Scene2D, 2: KlScene2D, KlSettings2D, KlBody2D, KlShape2D,
    klDefaultSettings2D, klSceneCreate2D, klSceneConfigure2D, klSceneDestroy2D, klSceneChanged2D, klStep2D,
    klIsAsleep2D, klBodyInit2D, klHullCreate2D, klMeshCreate2D, klCompoundCreate2D, klGeometryDestroy2D,
    klSceneSetJoints2D
}

scene! {
    Scene3D, 3: KlScene3D, KlSettings3D, KlBody3D, KlShape3D,
    klDefaultSettings3D, klSceneCreate3D, klSceneConfigure3D, klSceneDestroy3D, klSceneChanged3D, klStep3D,
    klIsAsleep3D, klBodyInit3D, klHullCreate3D, klMeshCreate3D, klCompoundCreate3D, klGeometryDestroy3D,
    klSceneSetJoints3D
}

impl Scene2D {
    fn joint(&self, &Joint { kind, bodies, anchor }: &Joint) -> KlJoint2D {
        let (mut joint, [first, second]) = (KlJoint2D::default(), bodies.map(|body| body as i32));
        let (bodies, count, anchor) = (self.bodies.as_ptr().cast(), self.bodies.len() as i32, anchor.to_array());
        succeed(unsafe {
            call!(self.width => klJointInit2D(
                &mut joint, named_kind(kind), self.handle, bodies, count, first, second, anchor.as_ptr().cast(),
                ptr::null(), ptr::null()
            ))
        });
        set_axes(kind, &mut joint.slide, &mut joint.turn);
        joint
    }

    fn orientation(motion: &Motion) -> f32 {
        motion.angle()
    }

    fn motion_of(body: &KlBody2D) -> Motion {
        Motion::flat(body.position, body.orientation, body.velocity, body.angularVelocity)
    }
}

impl Scene3D {
    fn joint(&self, &Joint { kind, bodies, anchor }: &Joint) -> KlJoint3D {
        let (mut joint, [first, second]) = (KlJoint3D::default(), bodies.map(|body| body as i32));
        let (bodies, count, anchor) = (self.bodies.as_ptr().cast(), self.bodies.len() as i32, anchor.to_array());
        let x_axis = if matches!(kind, JointKind::Ball { .. }) { Vec3::Y } else { Vec3::Z }.to_array();
        succeed(unsafe {
            call!(self.width => klJointInit3D(
                &mut joint, named_kind(kind), self.handle, bodies, count, first, second, anchor.as_ptr().cast(),
                ptr::null(), x_axis.as_ptr().cast(), ptr::null()
            ))
        });
        set_axes(kind, &mut joint.slide, &mut joint.turn);
        joint
    }

    fn orientation(motion: &Motion) -> [f32; 4] {
        let [x, y, z, w] = motion.turn.to_array();
        [w, x, y, z]
    }

    fn motion_of(body: &KlBody3D) -> Motion {
        let KlBody3D { position, orientation: [w, x, y, z], velocity, angularVelocity: spin, .. } = *body;
        let turn = Quat::from_xyzw(x, y, z, w);
        Motion { position: position.into(), turn, velocity: velocity.into(), spin: spin.into() }
    }
}

fn named_kind(kind: JointKind) -> i32 {
    match kind {
        JointKind::Hinge { .. } => KL_HINGE,
        JointKind::Ball { .. } => KL_BALL_JOINT,
        JointKind::Wheel { .. } => KL_WHEEL,
    }
}

/// Gives a joint of the named kind its limits, springs and motors.
fn set_axes(kind: JointKind, slide: &mut [KlAxis], turn: &mut [KlAxis]) {
    match kind {
        JointKind::Hinge { limits, friction } => {
            [turn[0].lower, turn[0].upper] = limits.unwrap_or([-KL_UNLIMITED, KL_UNLIMITED]);
            turn[0].maxMotorForce = friction;
        }
        JointKind::Ball { limits, friction } => {
            let limits = limits.map_or([KL_UNLIMITED; 3], |Cone { swing, twist }| [twist, swing, swing]);
            for (axis, limit) in turn.iter_mut().zip(limits) {
                (axis.lower, axis.upper, axis.maxMotorForce) = (-limit, limit, friction);
            }
        }
        JointKind::Wheel { hertz, damping_ratio, travel, speed, torque } => {
            slide[1] = KlAxis { lower: -travel, upper: travel, hertz, dampingRatio: damping_ratio, ..slide[1] };
            (turn[0].speed, turn[0].maxMotorForce) = (speed, torque);
        }
    }
}

fn floats<const N: usize>(points: &[Vec3]) -> Vec<f32> {
    points.iter().copied().flat_map(coordinates::<N>).collect()
}

/// No error, and from a step, no body skipped.
#[track_caller]
fn succeed(status: i32) {
    assert_eq!(status, 0);
}
