//! Rotations in either dimension, and the one for the plane.

use core::fmt::Debug;
use core::ops::Mul;

use glam::Vec2;

use super::{Vector, sin_cos};

/// A rotation, always of unit length. `a * b` turns by `b`, then by `a`.
pub trait Rotation: Copy + Debug + PartialEq + Mul<Output = Self> {
    /// What it turns.
    type Vector: Vector;

    /// No turn.
    const IDENTITY: Self;

    /// The turn that undoes this one.
    fn inverse(self) -> Self;

    /// Takes a vector from the turned frame to the outer one.
    fn rotate(self, vector: Self::Vector) -> Self::Vector;

    /// An axis of the turned frame, seen from the outer one.
    fn axis(self, axis: usize) -> Self::Vector;

    /// Takes a vector from the outer frame to the turned one.
    #[inline(always)]
    fn inverse_rotate(self, vector: Self::Vector) -> Self::Vector {
        self.inverse().rotate(vector)
    }

    /// How far a turned box with these half extents reaches along each outer axis.
    #[inline(always)]
    fn rotate_extents(self, half: Self::Vector) -> Self::Vector {
        (1..Self::Vector::AXES).fold(self.axis(0).abs() * half[0], |sum, k| sum + self.axis(k).abs() * half[k])
    }
}

/// A rotation in the plane, as a complex number of unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Complex {
    /// The cosine of the angle.
    pub cos: f32,
    /// The sine of the angle.
    pub sin: f32,
}

impl Complex {
    /// The anticlockwise turn by `angle` radians.
    #[inline]
    pub fn from_angle(angle: f32) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self { cos, sin }
    }
}

impl Mul for Complex {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let turned = self.rotate(other.axis(0));
        Self { cos: turned.x, sin: turned.y }
    }
}

impl Rotation for Complex {
    type Vector = Vec2;

    const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    #[inline(always)]
    fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    #[inline(always)]
    fn rotate(self, vector: Vec2) -> Vec2 {
        self.axis(0) * vector.x + self.axis(1) * vector.y
    }

    #[inline(always)]
    fn axis(self, axis: usize) -> Vec2 {
        if axis == 0 { Vec2::new(self.cos, self.sin) } else { Vec2::new(-self.sin, self.cos) }
    }
}
