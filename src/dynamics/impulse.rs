//! The impulse at a single contact, and what it does to a body.

use glam::{Vec2, Vec4};

use crate::error::{Error, Result, require};
use crate::math::{Frame, Quad};

/// The size of the impulse that leaves two bodies parting at `restitution` times their closing speed. `mobility` is
/// the change in that speed that a unit impulse makes.
#[inline(always)]
pub fn bounce(closing_speed: f32, restitution: f32, mobility: f32) -> Result<f32> {
    let change = (1.0 + restitution) * closing_speed;
    if mobility > 0.0 && mobility < f32::INFINITY {
        return Ok(change / mobility);
    }
    core::hint::cold_path();
    require(mobility.is_finite() && change.is_finite(), Error::NotFinite)?;
    // Both bodies are immovable, unless an inertia is one that no body can have.
    require(mobility == 0.0, Error::Range).map(|()| 0.0)
}

/// How a body in the plane answers an impulse.
#[derive(Clone, Copy, Debug)]
pub struct Response2 {
    /// The centre of mass.
    pub centre: Vec2,
    /// Zero for a body that cannot be moved.
    pub inverse_mass: f32,
    /// Zero for a body that cannot be turned.
    pub inverse_inertia: f32,
}

impl Response2 {
    /// The change in the speed of `point` along `normal` that a unit impulse there makes.
    #[inline(always)]
    pub fn mobility(&self, point: Vec2, normal: Vec2) -> f32 {
        let moment = (point - self.centre).perp_dot(normal);
        self.inverse_mass + self.inverse_inertia * moment * moment
    }

    /// The changes in velocity and in angular velocity that an impulse at `point` makes.
    #[inline(always)]
    pub fn kick(&self, point: Vec2, impulse: Vec2) -> (Vec2, f32) {
        (impulse * self.inverse_mass, self.inverse_inertia * (point - self.centre).perp_dot(impulse))
    }
}

/// How a body in space answers an impulse, in triples. Moments are turned into the body's frame, which costs far less
/// than turning its inertia out of it.
#[derive(Clone, Copy, Debug)]
pub struct Response3 {
    /// The centre of mass.
    pub centre: Vec4,
    /// The body's axes.
    pub frame: Frame,
    /// Zero for a body that cannot be moved.
    pub inverse_mass: f32,
    /// In the body's axes, by wrapped diagonals: lane `i` of entry `k` is at row `i`, column `i + k`.
    pub inverse_inertia: [Vec4; 3],
}

impl Response3 {
    /// The change in the speed of `point` along `normal` that a unit impulse there makes.
    #[inline(always)]
    pub fn mobility(&self, point: Vec4, normal: Vec4) -> f32 {
        let moment = self.moment(point, normal);
        self.inverse_mass + moment.dot3(self.spin(moment))
    }

    /// The changes in velocity and in angular velocity that an impulse at `point` makes.
    #[inline(always)]
    pub fn kick(&self, point: Vec4, impulse: Vec4) -> (Vec4, Vec4) {
        (impulse * self.inverse_mass, self.frame.apply(self.spin(self.moment(point, impulse))))
    }

    #[inline(always)]
    fn moment(&self, point: Vec4, impulse: Vec4) -> Vec4 {
        self.frame.unapply((point - self.centre).cross3(impulse))
    }

    #[inline(always)]
    fn spin(&self, moment: Vec4) -> Vec4 {
        let [own, next, previous] = self.inverse_inertia;
        own * moment + next * moment.next() + previous * moment.previous()
    }
}
