//! A joint: two frames, and what each coordinate of the second in the first may do.

use core::f32::consts::PI;

use super::{Dynamics, Velocity};
use crate::math::{Linear, MAX_MAGNITUDE, Vector, max, min};
use crate::simd::{Lanes, Record, record};

/// The coordinates are three slides and three turns, of which 2D has two and one, and the distance. This is the first
/// turn...
pub const TWIST: usize = 3;
/// ...these are the others...
pub const SWINGS: [usize; 2] = [4, 5];
/// ...and this is the distance.
pub const DISTANCE: usize = 6;
/// The number of those that the engine describes.
pub const AXES: usize = 7;
/// When both swings have limits, this coordinate has them instead: the angle by which the swing is outside its ellipse.
pub const CONE: usize = 7;
/// The number of them all.
pub const COORDINATES: usize = 8;

/// Whether a coordinate is an angle.
#[inline(always)]
pub fn is_angle(coordinate: usize) -> bool {
    coordinate >= TWIST && coordinate != DISTANCE
}

record! {
    /// What one coordinate may do.
    #[derive(PartialEq)]
    pub struct Axis<F> {
        /// With `upper` the same, it is locked.
        pub lower: F,
        /// It is no less.
        pub upper: F,
        /// Where the spring is at rest.
        pub target: F,
        /// Zero if there is no spring.
        pub hertz: F,
        /// That of the spring.
        pub damping_ratio: F,
        /// It is positive.
        pub max_spring_force: F,
        /// That of the motor.
        pub speed: F,
        /// Zero if there is no motor.
        pub max_motor_force: F,
    }
}

impl Axis {
    /// One that does nothing.
    pub fn free() -> Self {
        Self { lower: -MAX_MAGNITUDE, upper: MAX_MAGNITUDE, ..Record::zero() }
    }
}

record! {
    /// What a coordinate carries from one step to the next as forces, and through a step as impulses.
    pub struct AxisForces<F> {
        /// That of its lock, or of its limits.
        pub limit: F,
        /// That of its spring.
        pub spring: F,
        /// That of its motor.
        pub motor: F,
        /// If it has a motor, the coordinate's rate.
        pub rate: F,
    }
}

/// A bit for each coordinate that has a constraint of each kind. One that is locked has no other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signature {
    /// Those that are held at one value.
    pub locked: u8,
    /// Those that are held within a range.
    pub limited: u8,
    /// Those that have a spring.
    pub sprung: u8,
    /// Those that have a motor.
    pub motored: u8,
}

impl Signature {
    /// That of a joint that does nothing.
    pub const NONE: Self = Self { locked: 0, limited: 0, sprung: 0, motored: 0 };

    /// Those that have constraints, and are not locked.
    #[inline(always)]
    pub fn driven(self) -> u8 {
        self.limited | self.sprung | self.motored
    }

    /// How many have constraints.
    #[inline(always)]
    pub fn rows(self) -> usize {
        (self.locked | self.driven()).count_ones() as usize
    }

    /// A number that no other has.
    pub fn key(self) -> u32 {
        u32::from_le_bytes([self.locked, self.limited, self.sprung, self.motored])
    }
}

record! {
    /// Where a joint's frames are when a step begins.
    pub struct Attachment<D: Dynamics, F> {
        /// From the first body's centre of mass to the second's.
        pub offset: D::VectorW<F>,
        /// From each centre, in its body's axes.
        pub anchors: [D::VectorW<F>; 2],
        /// In each body's axes.
        pub frames: [D::RotationW<F>; 2],
    }
}

/// Where a joint's frames are, in world axes.
pub struct Placement<D: Dynamics, F: Lanes> {
    /// From each centre of mass to its anchor.
    pub arms: [D::VectorW<F>; 2],
    /// From the first anchor to the second.
    pub gap: D::VectorW<F>,
    /// The frames' rotations.
    pub frames: [D::RotationW<F>; 2],
}

impl<D: Dynamics, F: Lanes> Attachment<D, F> {
    /// The frames when the bodies have these rotations, and the second has travelled this much further than the first.
    #[inline(always)]
    pub fn placed(&self, rotations: [D::RotationW<F>; 2], travel: D::VectorW<F>) -> Placement<D, F> {
        let arms = [D::rotate_w(rotations[0], self.anchors[0]), D::rotate_w(rotations[1], self.anchors[1])];
        let frames = [rotations[0] * self.frames[0], rotations[1] * self.frames[1]];
        Placement { arms, gap: self.offset + (arms[1] - arms[0]) + travel, frames }
    }
}

impl<D: Dynamics, F: Lanes> Placement<D, F> {
    /// The direction in which a slide or the distance is measured.
    #[inline(always)]
    pub fn direction(&self, coordinate: usize) -> D::VectorW<F> {
        match coordinate {
            DISTANCE => self.gap * F::splat(1.0).div_or_zero(self.gap.length()),
            axis => D::rotate_w(self.frames[0], D::Vector::unit(axis).into()),
        }
    }
}

record! {
    /// A joint as the solver sees it.
    pub struct Joint<D: Dynamics, F> {
        /// It is set for each step that solves the joint.
        pub attachment: Attachment<D, F>,
        /// The mean force on the second body in the last step, and the torque about its anchor.
        pub load: Velocity<D, F>,
        /// What the next step starts from.
        pub forces: [AxisForces<F>; COORDINATES],
        /// The limits of an angle are within half a turn of zero.
        pub axes: [Axis<F>; COORDINATES],
    }
}

impl<D: Dynamics> Joint<D> {
    /// Sets the axes, and says what constraints they make.
    pub fn set_axes(&mut self, axes: &[Axis; AXES]) -> Signature {
        let mut signature = Signature::default();
        for (coordinate, axis) in axes.iter().enumerate() {
            let (bit, range) = (1 << coordinate, if is_angle(coordinate) { PI } else { MAX_MAGNITUDE });
            let (lower, upper) = (max(axis.lower, -range), min(axis.upper, range));
            self.axes[coordinate] = Axis { lower, upper, ..*axis };
            if lower == upper {
                signature.locked |= bit;
            } else {
                signature.limited |= if lower > -range || upper < range { bit } else { 0 };
                signature.sprung |= if axis.hertz > 0.0 { bit } else { 0 };
                signature.motored |= if axis.max_motor_force > 0.0 { bit } else { 0 };
            }
        }
        let swings = 1 << SWINGS[0] | 1 << SWINGS[1];
        if signature.limited & swings == swings {
            signature.limited ^= swings | 1 << CONE;
            self.axes[CONE] = Axis { upper: 0.0, ..Axis::free() };
        }
        signature
    }

    /// Forgets its forces.
    pub fn unload(&mut self) {
        (self.load, self.forces) = (Record::zero(), Record::zero());
    }

    /// Whether a motor is getting anywhere.
    pub fn is_running(&self, signature: Signature) -> bool {
        crate::simd::set_bits(signature.motored.into()).any(|coordinate| {
            let speed = self.axes[coordinate].speed;
            self.forces[coordinate].rate * speed > STALLED * speed * speed
        })
    }
}

/// A motor that makes less than this share of its speed has stalled.
const STALLED: f32 = 0.1;
