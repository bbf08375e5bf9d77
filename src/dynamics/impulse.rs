//! The impulse at a single contact, and what it does to a body.

use core::ops::{Add, Mul, Sub};

use glam::{Vec4, Vec4Swizzles};

use crate::math::{PackedQuaternion, Quad};

/// The size of the impulse that leaves two bodies parting at `restitution` times their closing speed. The inverse
/// effective mass is the change in that speed that a unit impulse makes.
#[inline(always)]
pub fn restitution_impulse(closing_speed: f32, restitution: f32, inverse_effective_mass: f32) -> f32 {
    let change = (1.0 + restitution) * closing_speed;
    if inverse_effective_mass > 0.0 {
        return change / inverse_effective_mass;
    }
    crate::error::cold_path();
    change * inverse_effective_mass * 0.0 // Both bodies are immovable. A NaN is passed on.
}

/// How a body in the plane responds to an impulse, in any kind of number.
#[derive(Clone, Copy, Debug)]
pub struct InverseMass2<T = f32> {
    /// The centre of mass.
    pub centre: [T; 2],
    /// Zero for a body that cannot be moved.
    pub inverse_mass: T,
    /// Zero for a body that cannot be turned.
    pub inverse_inertia: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> InverseMass2<T> {
    /// The change in the speed of `point` along `normal` that a unit impulse there makes.
    #[inline(always)]
    pub fn inverse_effective_mass(&self, point: [T; 2], normal: [T; 2]) -> T {
        let moment = self.moment(point, normal);
        self.inverse_mass + self.inverse_inertia * moment * moment
    }

    /// The changes in velocity and in angular velocity that an impulse at `point` makes.
    #[inline(always)]
    pub fn velocity_change(&self, point: [T; 2], impulse @ [x, y]: [T; 2]) -> ([T; 2], T) {
        ([x * self.inverse_mass, y * self.inverse_mass], self.inverse_inertia * self.moment(point, impulse))
    }

    #[inline(always)]
    fn moment(&self, point: [T; 2], impulse: [T; 2]) -> T {
        (point[0] - self.centre[0]) * impulse[1] - (point[1] - self.centre[1]) * impulse[0]
    }
}

/// How a body in space responds to an impulse, in triples. Moments are turned into the body's frame, which costs far less
/// than turning its inertia out of it.
#[derive(Clone, Copy, Debug)]
pub struct InverseMass3<'a> {
    /// The centre of mass.
    pub centre: Vec4,
    /// The orientation.
    pub turn: PackedQuaternion,
    /// Zero for a body that cannot be moved.
    pub inverse_mass: f32,
    /// In the body's axes, row by row.
    pub inverse_inertia: &'a [f32; 9],
}

impl InverseMass3<'_> {
    /// The change in the speed of `point` along `normal` that a unit impulse there makes.
    #[inline(always)]
    pub fn inverse_effective_mass(&self, point: Vec4, normal: Vec4) -> f32 {
        let moment = self.moment(point, normal);
        // This multiplies by the transpose, which gives the same sum and lets each row be loaded as it lies.
        let from =
            |start: usize| self.inverse_inertia[start..].first_chunk::<4>().map_or(Vec4::ZERO, |&row| row.into());
        let spin = from(0) * moment.xxxx() + from(3) * moment.yyyy() + from(5).yzww() * moment.zzzz();
        self.inverse_mass + moment.dot3(spin)
    }

    /// The changes in velocity and in angular velocity that an impulse at `point` makes.
    #[inline(always)]
    pub fn velocity_change(&self, point: Vec4, impulse: Vec4) -> (Vec4, Vec4) {
        let (moment, matrix) = (self.moment(point, impulse), self.inverse_inertia);
        let column = |k: usize| Vec4::new(matrix[k], matrix[k + 3], matrix[k + 6], matrix[k + 6]);
        let spin = column(0) * moment.xxxx() + column(1) * moment.yyyy() + column(2) * moment.zzzz();
        (impulse * self.inverse_mass, self.turn.rotate(spin))
    }

    #[inline(always)]
    fn moment(&self, point: Vec4, impulse: Vec4) -> Vec4 {
        self.turn.inverse_rotate((point - self.centre).cross3(impulse))
    }
}
