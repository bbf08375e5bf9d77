//! The joints' part in a step, and what they have to tell afterwards.

use super::{Binding, WORLD};
use crate::dynamics::joint::{AXES, Attachment, DISTANCE, Joint, TWIST};
use crate::dynamics::{Dynamics, JointEdge, SolverIndex};
use crate::error::{Error, Result};
use crate::math::{Linear, Pose, Rotation, Vector};
use crate::parallel::Team;
use crate::scene::Scene;
use crate::scene::bodies::BodySet;
use crate::simd::Record;

/// What the last step made of a joint.
#[derive(Default)]
pub struct JointState<D: Dynamics> {
    /// The value of each coordinate.
    pub coordinates: [f32; AXES],
    /// The mean on the second body.
    pub force: D::Vector,
    /// About its anchor.
    pub torque: D::Angular,
    /// Whether it has broken.
    pub broken: bool,
    /// Why it took no part.
    pub error: Option<Error>,
}

impl<D: Dynamics> Scene<D> {
    /// Gives the solver the joints that have a body that is awake.
    pub(in crate::scene) fn load_joints(&mut self, team: Team) -> Result<()> {
        let Self { joints, bodies, .. } = self;
        joints.solver.edges.clear();
        for (joint, binding) in (0..).zip(joints.bindings.iter()).filter(|(_, binding)| binding.is_intact()) {
            let Binding { slots, signature, .. } = *binding;
            let indices = slots.map(|slot| *bodies.solver_indices.get(slot as usize).unwrap_or(&SolverIndex::STATIC));
            if indices[0].is_dynamic() || indices[1].is_dynamic() {
                let (frames, fixed) =
                    (&joints.mountings[joint as usize].frames, indices.map(|index| index.place().is_none()));
                joints.solver.joints[joint as usize].attachment = attachment(frames, slots, fixed, bodies);
                joints.solver.edges.push(JointEdge { joint, indices, signature })?;
            }
        }
        joints.solver.load(&mut bodies.rigids, &bodies.awake, self.time.dt / self.settings.substeps as f32, team)
    }

    /// Gives the bodies what the integrator has not, keeps running motors awake, and breaks the joints that are overloaded.
    pub(in crate::scene) fn store_joints(&mut self) -> Result<()> {
        let Self { joints, bodies, .. } = self;
        joints.solver.store_rotations(&mut bodies.rigids, &bodies.awake, self.solver.velocities());
        for place in 0..joints.solver.edges.len() {
            let JointEdge { joint: number, signature, indices } = joints.solver.edges[place];
            let (joint, binding) = (&mut joints.solver.joints[number as usize], &mut joints.bindings[number as usize]);
            if joint.is_running(signature) {
                for place in indices.into_iter().filter_map(SolverIndex::place) {
                    bodies.rigids[bodies.awake[place] as usize].motion.sleep_time = 0.0;
                }
            }
            let [force, torque] = joints.mountings[number as usize].strength;
            if force > 0.0 && joint.load.linear.length() > force || torque > 0.0 && joint.load.angular.length() > torque
            {
                joint.unload();
                (binding.broken, joints.stale) = (true, true);
                joints.disturb(joints.bindings[number as usize].slots)?;
            }
        }
        Ok(())
    }

    /// The state of the joint at a place in the list.
    pub fn joint_state(&self, place: usize) -> JointState<D> {
        let (binding, Joint { load, .. }) = (self.joints.bindings[place], &self.joints.solver.joints[place]);
        let mut state = JointState { broken: binding.broken, error: binding.error, ..JointState::default() };
        if binding.is_intact() {
            let attachment = attachment(&self.joints.mountings[place].frames, binding.slots, [true; 2], &self.bodies);
            let placement = attachment.placed([D::rotation_w(D::Rotation::IDENTITY); 2], Record::zero());
            for coordinate in (0..D::AXES).chain([DISTANCE]) {
                state.coordinates[coordinate] = placement.gap.dot(placement.direction(coordinate));
            }
            state.coordinates[TWIST..DISTANCE].copy_from_slice(&D::angles(placement.frames).map(|(angle, _)| angle));
            (state.force, state.torque) = (load.linear.into(), load.angular.into());
        }
        state
    }
}

/// The frame on a body that is `fixed` is given in the world, with no arm.
#[inline(always)]
fn attachment<D: Dynamics>(
    frames: &[Pose<D>; 2],
    slots: [u32; 2],
    fixed: [bool; 2],
    bodies: &BodySet<D>,
) -> Attachment<D> {
    let mut attachment = Attachment::zero();
    let (mut centres, mut arms) = ([D::Vector::ZERO; 2], [D::Vector::ZERO; 2]);
    for side in 0..2 {
        let (slot, Pose { position: mut anchor, mut rotation }) = (slots[side], frames[side]);
        if slot == WORLD {
            centres[side] = core::mem::take(&mut anchor);
        } else {
            let pose = bodies.rigid(slot).pose();
            (centres[side], anchor) = (pose.position, anchor - bodies.centre_of_mass(slot));
            if fixed[side] {
                (arms[side], rotation) = (pose.rotation.rotate(core::mem::take(&mut anchor)), pose.rotation * rotation);
            }
        }
        (attachment.anchors[side], attachment.frames[side]) = (anchor.into(), D::rotation_w(rotation));
    }
    attachment.offset = (centres[1] - centres[0] + (arms[1] - arms[0])).into();
    attachment
}
