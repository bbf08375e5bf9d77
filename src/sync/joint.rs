//! Checks a joint and puts it in the core's terms, and fills in the named kinds.

use core::array;
use core::f32::consts::PI;

use bytemuck::{Pod, must_cast};
use glam::DVec3;
use libc::c_int;

use super::abi::*;
use super::array::Array;
use super::member::{BodyStruct, Member};
use crate::dynamics::joint::{AXES, Axis, DISTANCE, TWIST, is_angle};
use crate::error::{Error, Result, require};
use crate::math::{D2, D3, Dimension, Pose, Rotation, Vector, checked_number, checked_size, is_valid};
use crate::scene::{BodyName, JointDefinition, JointState, Mounting};

/// An axis whose part across the x axis is less than this share of it is parallel to that.
const MIN_SINE: f64 = 1e-3;

const FREE: KlAxis = KlAxis { lower: -KL_UNLIMITED, upper: KL_UNLIMITED, ..bytemuck::zeroed() };

/// What a `KlJoint2D` or `KlJoint3D` says, unchecked. In 2D, the axes that it lacks are free.
pub struct JointFields<D: Dimension> {
    bodies: [c_int; 2],
    ids: [u32; 2],
    id: u32,
    flags: u32,
    anchors: [D::Vector; 2],
    frames: [D::Orientation; 2],
    axes: [KlAxis; AXES],
    strength: [f32; 2],
    reserved: [u32; 6],
}

/// `KlJoint2D` or `KlJoint3D`.
pub trait JointStruct<D: Abi>: Pod + Default {
    /// `KlJointState2D` or `KlJointState3D`.
    type State;

    fn id(&self) -> u32;

    fn fields(&self) -> JointFields<D>;

    fn from_fields(fields: &JointFields<D>) -> Self;

    /// The C form of a state, whose error has this code.
    fn state(state: &JointState<D>, error: c_int) -> Self::State;
}

macro_rules! joint_struct {
    ($dimension:ty, $joint:ident, $state:ident) => {
        impl JointStruct<$dimension> for $joint {
            type State = $state;

            fn id(&self) -> u32 {
                self.id
            }

            fn fields(&self) -> JointFields<$dimension> {
                let Self { bodies, ids, id, flags, reserved, .. } = *self;
                let mut axes = [FREE; AXES];
                axes[..self.slide.len()].copy_from_slice(&self.slide);
                axes[TWIST..][..self.turn.len()].copy_from_slice(&self.turn);
                axes[DISTANCE] = self.distance;
                let (anchors, frames) = (must_cast(self.anchor), must_cast(self.frame));
                let strength = [self.breakForce, self.breakTorque];
                JointFields { bodies, ids, id, flags, anchors, frames, axes, strength, reserved }
            }

            fn from_fields(fields: &JointFields<$dimension>) -> Self {
                Self {
                    bodies: fields.bodies,
                    ids: fields.ids,
                    id: fields.id,
                    flags: fields.flags,
                    anchor: must_cast(fields.anchors),
                    frame: must_cast(fields.frames),
                    slide: array::from_fn(|k| fields.axes[k]),
                    turn: array::from_fn(|k| fields.axes[TWIST + k]),
                    distance: fields.axes[DISTANCE],
                    breakForce: fields.strength[0],
                    breakTorque: fields.strength[1],
                    reserved: fields.reserved,
                }
            }

            fn state(state: &JointState<$dimension>, error: c_int) -> $state {
                $state {
                    slide: array::from_fn(|k| state.coordinates[k]),
                    turn: array::from_fn(|k| state.coordinates[TWIST + k]),
                    distance: state.coordinates[DISTANCE],
                    force: state.force.into(),
                    torque: must_cast(state.torque),
                    broken: state.broken.into(),
                    error,
                    reserved: [0; 3],
                }
            }
        }
    };
}
joint_struct!(D2, KlJoint2D, KlJointState2D);
joint_struct!(D3, KlJoint3D, KlJointState3D);

/// Checks every member of a joint.
pub fn checked_joint<D: Abi>(joint: &D::Joint) -> Result<JointDefinition<D>> {
    let fields = joint.fields();
    require(fields.flags & !KL_JOINT_COLLIDE == 0 && fields.reserved == [0; 6], Error::Reserved)?;
    let name = |side: usize| match (fields.ids[side], fields.bodies[side]) {
        (0, -1) => Ok(BodyName::World),
        (0, index) => u32::try_from(index).map(BodyName::Index).or(Err(Error::Index)),
        (id, _) => Ok(BodyName::Id(id)),
    };
    let frame = |side: usize| {
        require(fields.anchors[side].is_valid(), Error::NotFinite)?;
        Ok(Pose { position: fields.anchors[side], rotation: D::rotation(fields.frames[side])? })
    };
    let mounting = Mounting {
        bodies: [name(0)?, name(1)?],
        frames: [frame(0)?, frame(1)?],
        collide: fields.flags & KL_JOINT_COLLIDE != 0,
        strength: [checked_size(fields.strength[0])?, checked_size(fields.strength[1])?],
        has_id: fields.id != 0,
    };
    require(mounting.bodies[0] != mounting.bodies[1], Error::Range)?;
    let mut axes = [Axis::free(); AXES];
    for (coordinate, (axis, given)) in axes.iter_mut().zip(&fields.axes).enumerate() {
        *axis = checked_axis(given, coordinate)?;
    }
    Ok(JointDefinition { mounting, axes })
}

fn checked_axis(axis: &KlAxis, coordinate: usize) -> Result<Axis> {
    let (lower, upper) = (checked_number(axis.lower)?, checked_number(axis.upper)?);
    let is_reachable =
        if is_angle(coordinate) { lower <= PI && upper >= -PI } else { coordinate != DISTANCE || upper >= 0.0 };
    require(lower <= upper && is_reachable, Error::Range)?;
    Ok(Axis {
        lower,
        upper,
        target: checked_number(axis.target)?,
        hertz: checked_size(axis.hertz)?,
        damping_ratio: checked_size(axis.dampingRatio)?,
        max_spring_force: if checked_size(axis.maxSpringForce)? > 0.0 { axis.maxSpringForce } else { KL_UNLIMITED },
        speed: checked_number(axis.speed)?,
        max_motor_force: checked_size(axis.maxMotorForce)?,
    })
}

/// A joint of a named kind between two bodies as they now stand, or the world for `None`. The anchors and the x and y
/// axes are in the world.
pub fn new_joint<D: Abi>(
    kind: c_int,
    array: &Array<D>,
    indices: [Option<usize>; 2],
    anchors: [D::Vector; 2],
    axes: [Option<D::Vector>; 2],
) -> Result<D::Joint> {
    require(indices[0] != indices[1], Error::Range)?;
    let mut fields = JointFields::<D> {
        bodies: indices.map(|index| index.map_or(-1, |index| index as c_int)),
        ids: [0; 2],
        id: 0,
        flags: 0,
        anchors,
        frames: bytemuck::zeroed(),
        axes: axes_of(kind, (anchors[1] - anchors[0]).length())?,
        strength: [0.0; 2],
        reserved: [0; 6],
    };
    let [x, y] = square_axes::<D>(axes)?;
    for (side, index) in indices.into_iter().enumerate() {
        let mut pose = Pose::<D>::IDENTITY;
        if let Some(index) = index {
            require(!array.address(index).is_null(), Error::Null)?;
            let body = array.read_collider(index);
            pose = Pose { position: body.get(Member::Position), rotation: D::rotation(body.get(Member::Orientation))? };
            fields.ids[side] = body.get(Member::Id);
        }
        fields.anchors[side] = pose.inverse_transform_point(anchors[side]);
        require(fields.anchors[side].is_valid(), Error::NotFinite)?;
        let [x, y] = [x, y].map(|axis| pose.rotation.inverse_rotate(D::Vector::from_dvec3(axis)).to_dvec3().as_vec3());
        fields.frames[side] = D::orientation_from_axes(must_cast([x, y, x.cross(y)]))?;
    }
    Ok(D::Joint::from_fields(&fields))
}

fn axes_of(kind: c_int, distance: f32) -> Result<[KlAxis; AXES]> {
    let locked: &[usize] = match kind {
        KL_HINGE => &[0, 1, 2, 4, 5],
        KL_SLIDER => &[1, 2, 3, 4, 5],
        KL_BALL_JOINT => &[0, 1, 2],
        KL_WELD => &[0, 1, 2, 3, 4, 5],
        KL_WHEEL => &[0, 2, 4, 5],
        KL_ROD | KL_LOOSE => &[],
        _ => return Err(Error::Kind),
    };
    let mut axes = array::from_fn(|coordinate| if locked.contains(&coordinate) { KlAxis::default() } else { FREE });
    if kind == KL_ROD {
        require(is_valid(distance), Error::NotFinite)?;
        (axes[DISTANCE].lower, axes[DISTANCE].upper) = (distance, distance);
    }
    Ok(axes)
}

/// Unit x and y axes that are square to each other.
fn square_axes<D: Abi>([x, y]: [Option<D::Vector>; 2]) -> Result<[DVec3; 2]> {
    let x = x.map_or(DVec3::X, Vector::to_dvec3).try_normalize().ok_or(Error::Degenerate)?;
    let across = |axis: DVec3| Some(axis - x * axis.dot(x)).filter(|rest| rest.length() > MIN_SINE * axis.length());
    let y = y.map_or_else(|| across(DVec3::Y).or(across(DVec3::Z)), |y| across(y.to_dvec3()));
    Ok([x, y.ok_or(Error::Degenerate)?.normalize()])
}
