//! Box3D. A compound is several shapes on one body.
//!
//! The unsafe blocks are C calls on ids and geometry that are live until the world is dropped.

use std::f32::consts::FRAC_PI_2;
use std::{mem, ptr};

use boxddd_sys::ffi::*;
use glam::{Quat, Vec3};
use kolari_benches::joint::{Cone, Joint, JointKind};
use kolari_benches::world::{Body, Convex, DT, Engine, Motion, SUBSTEPS, Shape, World};

pub struct Box3D {
    pub id: b3WorldId,
    shape_settings: b3ShapeDef,
    shapes: Vec<Vec<Part>>,
    bodies: Vec<b3BodyId>,
}

enum Part {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Hull(*mut b3HullData),
    Mesh(*mut b3MeshData),
}

impl Box3D {
    pub fn new(world: &World) -> Self {
        let (mut settings, mut shape_settings) = unsafe { (b3DefaultWorldDef(), b3DefaultShapeDef()) };
        (settings.gravity, settings.enableSleep) = (vector(Vec3::Y * world.gravity), world.may_sleep);
        (settings.restitutionThreshold, settings.workerCount) = (0.0, world.workers.max(1) as _);
        (shape_settings.density, shape_settings.updateBodyMass) = (1.0, false);
        let material = &mut shape_settings.baseMaterial;
        (material.friction, material.restitution) = (world.friction, world.restitution);
        let (id, shapes) = (unsafe { b3CreateWorld(&settings) }, world.shapes.iter().map(parts).collect());
        let mut engine = Self { id, shape_settings, shapes, bodies: Vec::new() };
        world.bodies.iter().for_each(|body| engine.add(body));
        world.joints.iter().for_each(|joint| engine.join(world, joint));
        unsafe { b3World_RebuildStaticTree(id) };
        engine
    }

    fn join(&self, world: &World, joint: &Joint) {
        let place = |base: &mut b3JointDef, axes: Quat| {
            let transform = |(anchor, axes)| b3Transform { p: vector(anchor), q: quaternion(axes) };
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA, base.localFrameB] = joint.local_frames(world, axes).map(transform);
        };
        match joint.kind {
            JointKind::Hinge { limits, friction } => {
                let mut hinge = unsafe { b3DefaultRevoluteJointDef() };
                place(&mut hinge.base, Quat::IDENTITY);
                (hinge.enableLimit, [hinge.lowerAngle, hinge.upperAngle]) =
                    (limits.is_some(), limits.unwrap_or_default());
                (hinge.enableMotor, hinge.maxMotorTorque) = (friction > 0.0, friction);
                unsafe { b3CreateRevoluteJoint(self.id, &hinge) }
            }
            JointKind::Ball { limits, friction } => {
                let mut ball = unsafe { b3DefaultSphericalJointDef() };
                // Its cone is about its z.
                place(&mut ball.base, Quat::from_rotation_x(-FRAC_PI_2));
                if let Some(Cone { swing, twist }) = limits {
                    (ball.enableConeLimit, ball.coneAngle) = (true, swing);
                    (ball.enableTwistLimit, ball.lowerTwistAngle, ball.upperTwistAngle) = (true, -twist, twist);
                }
                (ball.enableMotor, ball.maxMotorTorque) = (friction > 0.0, friction);
                unsafe { b3CreateSphericalJoint(self.id, &ball) }
            }
            JointKind::Wheel { hertz, damping_ratio, travel, speed, torque } => {
                let mut wheel = unsafe { b3DefaultWheelJointDef() };
                // It slides along its x.
                place(&mut wheel.base, Quat::from_rotation_z(FRAC_PI_2));
                (wheel.suspensionHertz, wheel.suspensionDampingRatio) = (hertz, damping_ratio);
                wheel.enableSuspensionLimit = true;
                (wheel.lowerSuspensionLimit, wheel.upperSuspensionLimit) = (-travel, travel);
                (wheel.enableSpinMotor, wheel.spinSpeed, wheel.maxSpinTorque) = (torque > 0.0, speed, torque);
                unsafe { b3CreateWheelJoint(self.id, &wheel) }
            }
        };
    }

    fn attach(&self, body: b3BodyId, part: &Part) {
        let settings = &self.shape_settings;
        match part {
            Part::Sphere(sphere) => unsafe { b3CreateSphereShape(body, settings, sphere) },
            Part::Capsule(capsule) => unsafe { b3CreateCapsuleShape(body, settings, capsule) },
            Part::Hull(hull) => unsafe { b3CreateHullShape(body, settings, *hull) },
            Part::Mesh(mesh) => unsafe { b3CreateMeshShape(body, settings, *mesh, vector(Vec3::ONE)) },
        };
    }
}

pub fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn quaternion(turn: Quat) -> b3Quat {
    b3Quat { v: vector(turn.xyz()), s: turn.w }
}

pub fn from_vector(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn parts(shape: &Shape) -> Vec<Part> {
    if let Shape::Mesh { points, indices } = shape {
        return vec![mesh(points, indices)];
    }
    let part = |(offset, convex): (Vec3, &Convex)| match *convex {
        Convex::Sphere { radius } => Part::Sphere(b3Sphere { center: vector(offset), radius }),
        Convex::Box { half } => {
            let hull = unsafe { b3MakeOffsetBoxHull(half.x, half.y, half.z, vector(offset)) };
            Part::Hull(unsafe { b3CloneHull((&raw const hull).cast()) })
        }
        Convex::Capsule { radius, half_height } => {
            let [center1, center2] = [-half_height, half_height].map(|y| vector(offset + Vec3::Y * y));
            Part::Capsule(b3Capsule { center1, center2, radius })
        }
        Convex::Hull { ref points } => {
            let points: Vec<_> = points.iter().map(|point| vector(offset + point)).collect();
            let hull = unsafe { b3CreateHull(points.as_ptr(), points.len() as i32, points.len() as i32) };
            assert!(!hull.is_null(), "Box3D takes the hull");
            Part::Hull(hull)
        }
    };
    shape.parts().into_iter().map(part).collect()
}

fn mesh(points: &[Vec3], indices: &[u32]) -> Part {
    let mut points: Vec<_> = points.iter().copied().map(vector).collect();
    let mut indices: Vec<_> = indices.iter().map(|&index| index as i32).collect();
    let mut settings: b3MeshDef = unsafe { mem::zeroed() };
    (settings.vertices, settings.vertexCount) = (points.as_mut_ptr(), points.len() as i32);
    (settings.indices, settings.triangleCount) = (indices.as_mut_ptr(), indices.len() as i32 / 3);
    settings.identifyEdges = true;
    let mesh = unsafe { b3CreateMesh(&settings, ptr::null_mut(), 0) };
    assert!(!mesh.is_null(), "Box3D takes the mesh");
    Part::Mesh(mesh)
}

impl Engine for Box3D {
    fn add(&mut self, &Body { shape, is_static, motion }: &Body) {
        let mut body = unsafe { b3DefaultBodyDef() };
        body.type_ = if is_static { b3BodyType_b3_staticBody } else { b3BodyType_b3_dynamicBody };
        (body.position, body.linearVelocity) = (vector(motion.position), vector(motion.velocity));
        body.rotation = quaternion(motion.turn);
        let id = unsafe { b3CreateBody(self.id, &body) };
        self.shapes[shape].iter().for_each(|part| self.attach(id, part));
        unsafe { b3Body_ApplyMassFromShapes(id) };
        self.bodies.push(id);
    }

    fn remove(&mut self, body: usize) {
        unsafe { b3DestroyBody(self.bodies.swap_remove(body)) }
    }

    fn set_velocity(&mut self, body: usize, velocity: Vec3) {
        unsafe { b3Body_SetLinearVelocity(self.bodies[body], vector(velocity)) }
    }

    fn step(&mut self) {
        unsafe { b3World_Step(self.id, DT, SUBSTEPS) }
    }

    fn motion(&self, body: usize) -> Motion {
        let id = self.bodies[body];
        let b3Quat { v, s } = unsafe { b3Body_GetRotation(id) };
        Motion {
            position: from_vector(unsafe { b3Body_GetWorldCenter(id) }),
            turn: Quat::from_xyzw(v.x, v.y, v.z, s),
            velocity: from_vector(unsafe { b3Body_GetLinearVelocity(id) }),
            spin: from_vector(unsafe { b3Body_GetAngularVelocity(id) }),
        }
    }

    fn is_asleep(&self, body: usize) -> bool {
        !unsafe { b3Body_IsAwake(self.bodies[body]) }
    }
}

impl Drop for Box3D {
    fn drop(&mut self) {
        unsafe { b3DestroyWorld(self.id) };
        for part in self.shapes.iter().flatten() {
            match *part {
                Part::Hull(hull) => unsafe { b3DestroyHull(hull) },
                Part::Mesh(mesh) => unsafe { b3DestroyMesh(mesh) },
                Part::Sphere(_) | Part::Capsule(_) => {}
            }
        }
    }
}
