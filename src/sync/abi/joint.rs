//! Joints as C sees them.

use bytemuck::{Pod, Zeroable};
use libc::{c_int, c_uint};

/// cbindgen:ignore
pub const KL_UNLIMITED: f32 = 1e18;

/// The most joints in a scene.
pub const KL_MAX_JOINTS: c_int = 16777216;

/// A kind of joint, also called revolute: only turn[0] is free.
pub const KL_HINGE: c_int = 1;
/// A kind of joint, also called prismatic: only slide[0] is free.
pub const KL_SLIDER: c_int = 2;
/// A kind of joint, also called spherical: every turn is free. In 2D it is a hinge.
pub const KL_BALL_JOINT: c_int = 3;
/// A kind of joint: nothing is free.
pub const KL_WELD: c_int = 4;
/// A kind of joint: only the distance is locked, at what it is now. Set its lower to 0 for a rope.
pub const KL_ROD: c_int = 5;
/// A kind of joint: turn[0], the axle, and slide[1], the suspension, are free. Open turn[1] to steer.
pub const KL_WHEEL: c_int = 6;
/// A kind of joint: all is free. Give it springs to drag a body, or nothing to stop a pair colliding.
pub const KL_LOOSE: c_int = 7;

/// A joint's flag: its two bodies still collide.
pub const KL_JOINT_COLLIDE: c_uint = 1;

/// What one degree of freedom of a joint may do, in lengths or in radians. All zero locks it at zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct KlAxis {
    /// Its limits. If they are equal it is locked there, and has no spring or motor. -KL_UNLIMITED and KL_UNLIMITED leave
    /// it free. A turn's lie within -pi to pi: with one beyond that, it stops at half a turn, and with both it is free.
    pub lower: f32,
    /// See lower.
    pub upper: f32,
    /// Where its spring is at rest. A turn goes there the short way.
    pub target: f32,
    /// The spring's frequency for the two bodies on this axis alone, in cycles for each unit of time. 0 is no spring.
    pub hertz: f32,
    /// 1 is critical damping.
    pub dampingRatio: f32,
    /// The greatest force or torque of the spring. 0 is no cap.
    pub maxSpringForce: f32,
    /// That of its motor. At speed 0 a motor is dry friction.
    pub speed: f32,
    /// The greatest force or torque of the motor. 0 is no motor.
    pub maxMotorForce: f32,
}

/// A joint: a frame on each of two bodies, and what the second may do in the first. klJointInit3D fills one in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct KlJoint3D {
    /// The indices of the bodies, or -1 for the world. One is read only if its id is 0.
    pub bodies: [c_int; 2],
    /// The ids of the bodies. With these the joint follows them through the array.
    pub ids: [c_uint; 2],
    /// Unique in the list, so that it may be reordered. With 0, the joint goes by its index.
    pub id: c_uint,
    /// KL_JOINT_COLLIDE.
    pub flags: c_uint,
    /// The origin of the joint's frame, in each body's own.
    pub anchor: [[f32; 3]; 2],
    /// Its orientation there, as w, x, y, z.
    pub frame: [[f32; 4]; 2],
    /// The second anchor along each axis of the first frame.
    pub slide: [KlAxis; 3],
    /// The rotation is a twist about x, turn[0], and then a swing, whose rotation vector is turn[1] and turn[2]. Limits on
    /// both of those make an elliptic cone.
    pub turn: [KlAxis; 3],
    /// Between the anchors.
    pub distance: KlAxis,
    /// It breaks when the length of its force passes this. 0 never breaks.
    pub breakForce: f32,
    /// Likewise for its torque.
    pub breakTorque: f32,
    /// Must be zero.
    pub reserved: [c_uint; 6],
}

/// The 2D twin of KlJoint3D. Its frames and its turn are angles.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct KlJoint2D {
    pub bodies: [c_int; 2],
    pub ids: [c_uint; 2],
    pub id: c_uint,
    pub flags: c_uint,
    pub anchor: [[f32; 2]; 2],
    pub frame: [f32; 2],
    pub slide: [KlAxis; 2],
    pub turn: [KlAxis; 1],
    pub distance: KlAxis,
    pub breakForce: f32,
    pub breakTorque: f32,
    pub reserved: [c_uint; 6],
}

/// What the last step made of a joint. The numbers of one that is broken, or took no part, are zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlJointState3D {
    /// After the step.
    pub slide: [f32; 3],
    /// From -pi to pi.
    pub turn: [f32; 3],
    /// Between the anchors.
    pub distance: f32,
    /// The step's mean on the second body, in world axes, with limits, springs and motors. A step that is shorter than
    /// the recent ones changes it only in proportion.
    pub force: [f32; 3],
    /// Likewise, about its anchor.
    pub torque: [f32; 3],
    /// 1 once it has broken. Its bodies then collide, and it stays broken while it stays in the list.
    pub broken: c_int,
    /// Why it took no part: KL_ERROR_INDEX if a body is gone or invalid, KL_ERROR_RANGE if both names mean one body.
    pub error: c_int,
    /// Set to zero.
    pub reserved: [c_uint; 3],
}

/// The 2D twin of KlJointState3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlJointState2D {
    pub slide: [f32; 2],
    pub turn: [f32; 1],
    pub distance: f32,
    pub force: [f32; 2],
    pub torque: [f32; 1],
    pub broken: c_int,
    pub error: c_int,
    pub reserved: [c_uint; 3],
}
