//! Box2D. A compound is several shapes on one body, and a mesh is a chain.
//!
//! The unsafe blocks are C calls on ids that are live until the world is dropped.

use std::f32::consts::FRAC_PI_2;

use boxdd_sys::ffi::*;
use glam::{Quat, Vec3};
use kolari_benches::joint::{Joint, JointKind};
use kolari_benches::world::{Body, Convex, DT, Engine, Motion, SUBSTEPS, Shape, World};

pub struct Box2D {
    pub id: b2WorldId,
    shape_settings: b2ShapeDef,
    shapes: Vec<Vec<Part>>,
    bodies: Vec<b2BodyId>,
}

enum Part {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Polygon(b2Polygon),
    Chain(Vec<b2Vec2>),
}

impl Box2D {
    pub fn new(world: &World) -> Self {
        let (mut settings, mut shape_settings) = unsafe { (b2DefaultWorldDef(), b2DefaultShapeDef()) };
        (settings.gravity, settings.enableSleep) = (vector(Vec3::Y * world.gravity), world.may_sleep);
        (settings.restitutionThreshold, settings.workerCount) = (0.0, world.workers.max(1) as _);
        (shape_settings.density, shape_settings.updateBodyMass) = (1.0, false);
        (shape_settings.material.friction, shape_settings.material.restitution) = (world.friction, world.restitution);
        let (id, shapes) = (unsafe { b2CreateWorld(&settings) }, world.shapes.iter().map(parts).collect());
        let mut engine = Self { id, shape_settings, shapes, bodies: Vec::new() };
        world.bodies.iter().for_each(|body| engine.add(body));
        world.joints.iter().for_each(|joint| engine.join(world, joint));
        unsafe { b2World_RebuildStaticTree(id) };
        engine
    }

    fn join(&self, world: &World, joint: &Joint) {
        let place = |base: &mut b2JointDef, axes: Quat| {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA, base.localFrameB] = joint.local_frames(world, axes).map(|(anchor, axes)| {
                let x_axis = axes * Vec3::X;
                b2Transform { p: vector(anchor), q: b2Rot { c: x_axis.x, s: x_axis.y } }
            });
        };
        match joint.kind {
            JointKind::Hinge { limits, friction } => {
                let mut hinge = unsafe { b2DefaultRevoluteJointDef() };
                place(&mut hinge.base, Quat::IDENTITY);
                (hinge.enableLimit, [hinge.lowerAngle, hinge.upperAngle]) =
                    (limits.is_some(), limits.unwrap_or_default());
                (hinge.enableMotor, hinge.maxMotorTorque) = (friction > 0.0, friction);
                unsafe { b2CreateRevoluteJoint(self.id, &hinge) }
            }
            JointKind::Ball { .. } => unreachable!("a ball joint is only in 3D"),
            JointKind::Wheel { hertz, damping_ratio, travel, speed, torque } => {
                let mut wheel = unsafe { b2DefaultWheelJointDef() };
                // It slides along its x.
                place(&mut wheel.base, Quat::from_rotation_z(FRAC_PI_2));
                (wheel.enableSpring, wheel.hertz, wheel.dampingRatio) = (true, hertz, damping_ratio);
                (wheel.enableLimit, wheel.lowerTranslation, wheel.upperTranslation) = (true, -travel, travel);
                (wheel.enableMotor, wheel.motorSpeed, wheel.maxMotorTorque) = (torque > 0.0, speed, torque);
                unsafe { b2CreateWheelJoint(self.id, &wheel) }
            }
        };
    }

    fn attach(&self, body: b2BodyId, part: &Part) {
        let settings = &self.shape_settings;
        match part {
            Part::Circle(circle) => _ = unsafe { b2CreateCircleShape(body, settings, circle) },
            Part::Capsule(capsule) => _ = unsafe { b2CreateCapsuleShape(body, settings, capsule) },
            Part::Polygon(polygon) => _ = unsafe { b2CreatePolygonShape(body, settings, polygon) },
            Part::Chain(points) => {
                let mut chain = unsafe { b2DefaultChainDef() };
                (chain.points, chain.count) = (points.as_ptr(), points.len() as i32);
                (chain.materials, chain.materialCount) = (&settings.material, 1);
                unsafe { b2CreateChain(body, &chain) };
            }
        }
    }
}

pub fn vector(Vec3 { x, y, .. }: Vec3) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn parts(shape: &Shape) -> Vec<Part> {
    if let Shape::Mesh { points, .. } = shape {
        return vec![Part::Chain(points.iter().copied().map(vector).collect())];
    }
    let part = |(offset, convex): (Vec3, &Convex)| match *convex {
        Convex::Sphere { radius } => Part::Circle(b2Circle { center: vector(offset), radius }),
        Convex::Box { half } => {
            Part::Polygon(unsafe { b2MakeOffsetBox(half.x, half.y, vector(offset), b2Rot { c: 1.0, s: 0.0 }) })
        }
        Convex::Capsule { radius, half_height } => {
            let [center1, center2] = [-half_height, half_height].map(|y| vector(offset + Vec3::Y * y));
            Part::Capsule(b2Capsule { center1, center2, radius })
        }
        Convex::Hull { ref points } => {
            let points: Vec<_> = points.iter().map(|point| vector(offset + point)).collect();
            let hull = unsafe { b2ComputeHull(points.as_ptr(), points.len() as i32) };
            assert!(hull.count >= 3, "Box2D takes the hull");
            Part::Polygon(unsafe { b2MakePolygon(&hull, 0.0) })
        }
    };
    shape.parts().into_iter().map(part).collect()
}

impl Engine for Box2D {
    fn add(&mut self, &Body { shape, is_static, motion }: &Body) {
        let mut body = unsafe { b2DefaultBodyDef() };
        body.type_ = if is_static { b2BodyType_b2_staticBody } else { b2BodyType_b2_dynamicBody };
        (body.position, body.linearVelocity) = (vector(motion.position), vector(motion.velocity));
        (body.rotation.s, body.rotation.c) = motion.angle().sin_cos();
        let id = unsafe { b2CreateBody(self.id, &body) };
        self.shapes[shape].iter().for_each(|part| self.attach(id, part));
        unsafe { b2Body_ApplyMassFromShapes(id) };
        self.bodies.push(id);
    }

    fn remove(&mut self, body: usize) {
        unsafe { b2DestroyBody(self.bodies.swap_remove(body)) }
    }

    fn set_velocity(&mut self, body: usize, velocity: Vec3) {
        unsafe { b2Body_SetLinearVelocity(self.bodies[body], vector(velocity)) }
    }

    fn step(&mut self) {
        unsafe { b2World_Step(self.id, DT, SUBSTEPS) }
    }

    fn motion(&self, body: usize) -> Motion {
        let id = self.bodies[body];
        let (at, turn) = unsafe { (b2Body_GetWorldCenter(id), b2Body_GetRotation(id)) };
        let (velocity, spin) = unsafe { (b2Body_GetLinearVelocity(id), b2Body_GetAngularVelocity(id)) };
        Motion::flat([at.x, at.y], turn.s.atan2(turn.c), [velocity.x, velocity.y], spin)
    }

    fn is_asleep(&self, body: usize) -> bool {
        !unsafe { b2Body_IsAwake(self.bodies[body]) }
    }
}

impl Drop for Box2D {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.id) }
    }
}
