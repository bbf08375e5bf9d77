//! A joint as every engine is given it.

use glam::{Quat, Vec3};

use crate::world::{Engine, World};

/// The axes are the world's, as the bodies start. Angles are in radians from that pose.
#[derive(Clone, Copy)]
pub enum JointKind {
    /// About z. The friction is a torque.
    Hinge { limits: Option<[f32; 2]>, friction: f32 },
    /// Only in 3D.
    Ball { limits: Option<Cone>, friction: f32 },
    /// The second body turns about z, driven by a motor if it has torque, and slides along y on a spring.
    Wheel { hertz: f32, damping_ratio: f32, travel: f32, speed: f32, torque: f32 },
}

/// How far a ball joint may swing from y, and twist about it either way.
#[derive(Clone, Copy)]
pub struct Cone {
    pub swing: f32,
    pub twist: f32,
}

/// Its two bodies do not collide, and each has its centre of mass at its shape's origin.
#[derive(Clone, Copy)]
pub struct Joint {
    pub kind: JointKind,
    pub bodies: [usize; 2],
    /// In the world, as the bodies start.
    pub anchor: Vec3,
}

impl Joint {
    /// Its anchor, and axes that are given in the world, in each body's own frame.
    pub fn local_frames(&self, world: &World, axes: Quat) -> [(Vec3, Quat); 2] {
        self.bodies.map(|body| {
            let start = world.bodies[body].motion;
            (start.turn.inverse() * (self.anchor - start.position), start.turn.inverse() * axes)
        })
    }

    /// How far apart its anchors now are, leaving out the travel of a suspension.
    pub fn gap(&self, world: &World, engine: &dyn Engine) -> f32 {
        let (frames, motions) = (self.local_frames(world, Quat::IDENTITY), self.bodies.map(|body| engine.motion(body)));
        let [first, second] = [0, 1].map(|side| motions[side].position + motions[side].turn * frames[side].0);
        let mut gap = (motions[0].turn * frames[0].1).inverse() * (second - first);
        if let JointKind::Wheel { travel, .. } = self.kind {
            gap.y -= gap.y.clamp(-travel, travel);
        }
        gap.length()
    }
}
