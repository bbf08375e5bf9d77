//! Rapier. A body has one collider, and a mesh is one-sided, with its inner edges corrected.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use kolari_benches::joint::{Cone, Joint, JointKind};
use kolari_benches::world::{Body, Convex, DT, Engine, Motion, SUBSTEPS, Shape, World, coordinates};
use {rapier2d::prelude as r2, rapier3d::prelude as r3};

/// Rapier's motor is a damper. With this rate it is as stiff as those of the other engines, up to its greatest torque.
const MOTOR_DAMPING: f32 = 1e6;

/// Defines the engine of one dimension, from the prelude of that dimension's crate.
macro_rules! rapier {
    ($Rapier:ident, $r:ident) => {
        pub struct $Rapier {
            pub physics: $r::PhysicsWorld,
            colliders: Vec<$r::ColliderBuilder>,
            may_sleep: bool,
            bodies: Vec<$r::RigidBodyHandle>,
        }

        impl $Rapier {
            pub fn new(world: &World) -> Self {
                let mut physics = $r::PhysicsWorld::new();
                physics.gravity = $r::Vector::Y * world.gravity;
                physics.integration_parameters.dt = DT;
                physics.integration_parameters.num_solver_iterations = SUBSTEPS as usize;
                let collider = |shape| Self::collider(shape).friction(world.friction).restitution(world.restitution);
                let colliders = world.shapes.iter().map(collider).collect();
                let mut engine = Self { physics, colliders, may_sleep: world.may_sleep, bodies: Vec::new() };
                world.bodies.iter().for_each(|body| engine.add(body));
                world.joints.iter().for_each(|joint| engine.join(world, joint));
                engine
            }

            fn join(&mut self, world: &World, joint: &Joint) {
                use $r::JointAxis::{AngX, LinY};
                let revolute = $r::JointAxesMask::LOCKED_REVOLUTE_AXES;
                let (data, axes) = match joint.kind {
                    JointKind::Hinge { limits, friction } => {
                        let hinge = $r::GenericJointBuilder::new(revolute);
                        (Self::turning(hinge, AngX, limits, 0.0, friction), Self::axle())
                    }
                    JointKind::Ball { limits, friction } => Self::ball(limits, friction),
                    JointKind::Wheel { hertz, damping_ratio, travel, speed, torque } => {
                        let rate = TAU * hertz;
                        let wheel = $r::GenericJointBuilder::new(revolute - $r::JointAxesMask::LIN_Y)
                            .limits(LinY, [-travel, travel])
                            .motor_position(LinY, 0.0, rate * rate, 2.0 * damping_ratio * rate);
                        (Self::turning(wheel, AngX, None, speed, torque), Self::axle())
                    }
                };
                let [first, second] = joint.local_frames(world, axes).map(|(anchor, axes)| {
                    $r::Pose::new(Self::vector(anchor), Self::rotation(&Motion::at(anchor, axes)))
                });
                let data = data.local_frame1(first).local_frame2(second).contacts_enabled(false);
                self.physics.insert_impulse_joint(self.bodies[joint.bodies[0]], self.bodies[joint.bodies[1]], data);
            }

            /// Gives an axis its limits if it has any, and a motor if it has torque.
            fn turning(
                joint: $r::GenericJointBuilder,
                axis: $r::JointAxis,
                limits: Option<[f32; 2]>,
                speed: f32,
                torque: f32,
            ) -> $r::GenericJointBuilder {
                let joint = limits.map_or(joint, |limits| joint.limits(axis, limits));
                if torque == 0.0 {
                    return joint;
                }
                joint.motor_velocity(axis, speed, MOTOR_DAMPING).motor_max_force(axis, torque)
            }

            fn vector(vector: Vec3) -> $r::Vector {
                $r::Vector::from_array(coordinates(vector))
            }

            fn vectors(points: &[Vec3]) -> Vec<$r::Vector> {
                points.iter().copied().map(Self::vector).collect()
            }

            fn collider(shape: &Shape) -> $r::ColliderBuilder {
                let child = |(offset, convex): &(Vec3, Convex)| {
                    ($r::Pose::from_translation(Self::vector(*offset)), Self::convex(convex))
                };
                match shape {
                    Shape::Convex(convex) => $r::ColliderBuilder::new(Self::convex(convex)),
                    Shape::Compound(children) => $r::ColliderBuilder::compound(children.iter().map(child).collect()),
                    Shape::Mesh { points, indices } => Self::mesh(Self::vectors(points), indices.as_chunks().0.into()),
                }
            }

            fn convex(convex: &Convex) -> $r::SharedShape {
                match *convex {
                    Convex::Sphere { radius } => $r::SharedShape::ball(radius),
                    Convex::Box { half } => $r::SharedShape::new($r::Cuboid::new(Self::vector(half))),
                    Convex::Capsule { radius, half_height } => $r::SharedShape::capsule_y(half_height, radius),
                    Convex::Hull { ref points } => {
                        $r::SharedShape::convex_hull(&Self::vectors(points)).expect("Rapier takes the hull")
                    }
                }
            }
        }

        impl Engine for $Rapier {
            fn add(&mut self, &Body { shape, is_static, ref motion }: &Body) {
                let body = if is_static { $r::RigidBodyBuilder::fixed() } else { $r::RigidBodyBuilder::dynamic() };
                let body = body.translation(Self::vector(motion.position)).rotation(Self::rotation(motion));
                let body = body.linvel(Self::vector(motion.velocity)).can_sleep(self.may_sleep);
                self.bodies.push(self.physics.insert(body, self.colliders[shape].build()).0);
            }

            fn remove(&mut self, body: usize) {
                self.physics.remove_body(self.bodies.swap_remove(body));
            }

            fn set_velocity(&mut self, body: usize, velocity: Vec3) {
                self.physics.bodies[self.bodies[body]].set_linvel(Self::vector(velocity), true);
            }

            fn step(&mut self) {
                self.physics.step();
            }

            fn motion(&self, body: usize) -> Motion {
                Self::motion_of(&self.physics.bodies[self.bodies[body]])
            }

            fn is_asleep(&self, body: usize) -> bool {
                self.physics.bodies[self.bodies[body]].is_sleeping()
            }
        }
    };
}

rapier!(Rapier2D, r2);
rapier!(Rapier3D, r3);

impl Rapier2D {
    fn axle() -> Quat {
        Quat::IDENTITY
    }

    fn ball(_: Option<Cone>, _: f32) -> (r2::GenericJointBuilder, Quat) {
        unreachable!("a ball joint is only in 3D")
    }

    fn mesh(points: Vec<r2::Vector>, segments: Vec<[u32; 2]>) -> r2::ColliderBuilder {
        r2::ColliderBuilder::oriented_polyline(points, Some(segments))
    }

    fn rotation(motion: &Motion) -> f32 {
        motion.angle()
    }

    fn motion_of(body: &r2::RigidBody) -> Motion {
        let (position, velocity) = (body.center_of_mass().to_array(), body.linvel().to_array());
        Motion::flat(position, body.rotation().angle(), velocity, body.angvel())
    }
}

impl Rapier3D {
    /// The axes of a joint that turns about the world's z.
    fn axle() -> Quat {
        Quat::from_rotation_y(-FRAC_PI_2)
    }

    /// The joint and its axes. As in Rapier's own spherical joint, each axis has its own limits.
    fn ball(limits: Option<Cone>, friction: f32) -> (r3::GenericJointBuilder, Quat) {
        let mut ball = r3::GenericJointBuilder::new(r3::JointAxesMask::LOCKED_SPHERICAL_AXES);
        for axis in [r3::JointAxis::AngX, r3::JointAxis::AngY, r3::JointAxis::AngZ] {
            let limit = limits.map(|cone| if axis == r3::JointAxis::AngX { cone.twist } else { cone.swing });
            ball = Self::turning(ball, axis, limit.map(|limit| [-limit, limit]), 0.0, friction);
        }
        (ball, Quat::from_rotation_z(FRAC_PI_2))
    }

    fn mesh(points: Vec<r3::Vector>, triangles: Vec<[u32; 3]>) -> r3::ColliderBuilder {
        r3::ColliderBuilder::trimesh_with_flags(points, triangles, r3::TriMeshFlags::FIX_INTERNAL_EDGES)
            .expect("Rapier takes the mesh")
    }

    fn rotation(motion: &Motion) -> r3::Vector {
        Self::vector(motion.turn.to_scaled_axis())
    }

    fn motion_of(body: &r3::RigidBody) -> Motion {
        Motion {
            position: body.center_of_mass().to_array().into(),
            turn: Quat::from_array(body.rotation().to_array()),
            velocity: body.linvel().to_array().into(),
            spin: body.angvel().to_array().into(),
        }
    }
}
