//! A world with joints.

use std::ops::{Deref, DerefMut};

use super::*;

/// In place of a body's index.
pub const FIXED: usize = usize::MAX;
/// The x axis of a joint that turns in the xy plane.
pub const AXLE: DVec3 = if AXES == 3 { DVec3::Z } else { X };

pub struct Rig {
    pub world: World,
    pub joints: Vec<KlJoint>,
}

impl Rig {
    pub fn new(world: World) -> Self {
        Self { world, joints: Vec::new() }
    }

    /// With gravity, and no sleep to hide what moves.
    pub fn hanging() -> Self {
        Self::new(World::falling(1.0).awake())
    }

    pub fn join_at(&mut self, kind: i32, bodies: [usize; 2], anchors: [DVec3; 2], axis: DVec3) -> &mut KlJoint {
        let unit = f64::from(self.settings.unitsPerMeter);
        let (mut joint, vectors) = (KlJoint::default(), [anchors[0] * unit, anchors[1] * unit, axis].map(narrow));
        let pointers = [0, 1, 2].map(|k| vectors[k].as_ptr());
        assert_eq!(unsafe { joint_init(&mut joint, kind, self.parts(), bodies.map(|body| body as i32), pointers) }, 0);
        self.joints.push(joint);
        self.joints.last_mut().unwrap()
    }

    pub fn join(&mut self, kind: i32, bodies: [usize; 2], anchor: DVec3) -> &mut KlJoint {
        self.join_at(kind, bodies, [anchor; 2], AXLE)
    }

    /// A capsule between two points, of a category that passes through itself.
    pub fn link(&mut self, from: DVec3, to: DVec3, radius: f64) -> usize {
        let link = self.add(KL_CAPSULE, X * radius + Y * 0.5 * from.distance(to), 1.0, from.midpoint(to));
        set_rotation(&mut self[link], DQuat::from_rotation_arc(Y, (to - from).normalize()));
        (self[link].category, self[link].ignore) = (1, 1);
        link
    }

    /// Joins links end to end through the points, starting from a body. Returns the last.
    pub fn chain(&mut self, kind: i32, mut last: usize, points: impl IntoIterator<Item = DVec3>) -> usize {
        for pair in Vec::from_iter(points).windows(2) {
            let link = self.link(pair[0], pair[1], 0.04);
            self.join(kind, [std::mem::replace(&mut last, link), link], pair[0]);
        }
        last
    }

    pub fn mass(&self, body: usize) -> f64 {
        1.0 / f64::from(self[body].inverseMass)
    }

    pub fn set_mass(&mut self, body: usize, mass: f64) {
        let inverse = inverse_inertia(&self[body]) * (self.mass(body) / mass);
        set_inverse_inertia(&mut self[body], inverse);
        self[body].inverseMass = 1.0 / mass as f32;
    }

    /// Eleven limbs that stand on `feet`, with limits and a little friction in every joint. Returns the pelvis.
    pub fn ragdoll(&mut self, feet: DVec3) -> usize {
        let pelvis = self.link(feet + Y * 0.95, feet + Y * 1.05, 0.12);
        let limb = |rig: &mut Self, parent: usize, [from, to]: [f64; 2], side: f64, radius: f64, range: [f32; 2]| {
            let base = feet + DVec3::Z * if AXES == 3 { side } else { 0.0 };
            let (body, is_ball) =
                (rig.link(base + Y * from, base + Y * to, radius), AXES == 3 && range[0] == -range[1]);
            let friction = (0.03 * G * rig.mass(body)) as f32;
            let (kind, axis) = if is_ball { (KL_BALL_JOINT, Y) } else { (KL_HINGE, AXLE) };
            for turn in rig
                .join_at(kind, [parent, body], [base + Y * from; 2], axis)
                .turn
                .iter_mut()
                .filter(|turn| turn.upper > 0.0)
            {
                *turn = KlAxis { lower: range[0], upper: range[1], maxMotorForce: friction, ..*turn };
            }
            body
        };
        let chest = limb(self, pelvis, [1.12, 1.42], 0.0, 0.13, [-0.4, 0.4]);
        limb(self, chest, [1.55, 1.7], 0.0, 0.1, [-0.7, 0.7]);
        for side in [-1.0, 1.0] {
            let arm = limb(self, chest, [1.42, 1.14], 0.2 * side, 0.05, [-1.3, 1.3]);
            limb(self, arm, [1.14, 0.88], 0.2 * side, 0.04, [0.0, 2.3]);
            let thigh = limb(self, pelvis, [0.9, 0.5], 0.1 * side, 0.07, [-0.9, 0.9]);
            limb(self, thigh, [0.5, 0.08], 0.1 * side, 0.06, [-2.3, 0.0]);
        }
        pelvis
    }

    pub fn try_commit(&mut self) -> i32 {
        unsafe { klSceneSetJoints(self.scene, self.joints.as_ptr(), self.joints.len() as i32) }
    }

    /// Gives the scene the list.
    #[track_caller]
    pub fn commit(&mut self) -> &mut Self {
        assert_eq!(self.try_commit(), 0);
        self
    }

    pub fn states(&self) -> Vec<KlJointState> {
        listed(|out, capacity| unsafe { klSceneJointStates(self.scene, out, capacity) })
    }

    /// In metres, measured on the bodies.
    pub fn widest_gap(&self) -> f64 {
        let anchor = |joint: &KlJoint, side: usize| match self.bodies.get(joint.bodies[side] as usize) {
            Some(body) => wide(body.position) + rotation(body) * wide(joint.anchor[side]),
            None => wide(joint.anchor[side]),
        };
        let gaps = self.joints.iter().map(|joint| anchor(joint, 0).distance(anchor(joint, 1)));
        gaps.fold(0.0, f64::max) / f64::from(self.settings.unitsPerMeter)
    }

    pub fn top_speed(&self) -> f64 {
        (0..self.bodies.len()).map(|body| self.velocity(body).length()).fold(0.0, f64::max)
    }

    /// Commits and runs, and returns the greatest value that a measure has after any step.
    pub fn most(&mut self, seconds: f64, measure: impl Fn(&Self) -> f64) -> f64 {
        self.commit();
        (0..(seconds / f64::from(DT)).round() as usize).fold(f64::MIN, |most, _| {
            self.step();
            most.max(measure(self))
        })
    }
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// The ends of `count` steps along a line.
pub fn line(from: DVec3, each: DVec3, count: u32) -> impl Iterator<Item = DVec3> {
    (0..=count).map(move |k| from + each * f64::from(k))
}
