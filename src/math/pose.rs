//! Where a frame is and how it is turned.

use core::ops::Mul;

use super::{Dimension, Rotation, Vector};

/// The place of an inner frame in an outer one. In `a * b`, `b` is a place within `a`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<D: Dimension> {
    /// The inner frame's origin.
    pub position: D::Vector,
    /// The inner frame's turn.
    pub rotation: D::Rotation,
}

impl<D: Dimension> Pose<D> {
    /// The outer frame itself.
    pub const IDENTITY: Self = Self { position: D::Vector::ZERO, rotation: D::Rotation::IDENTITY };

    /// Takes a point from the inner frame to the outer.
    #[inline(always)]
    pub fn transform_point(&self, point: D::Vector) -> D::Vector {
        self.position + self.rotation.rotate(point)
    }

    /// Takes a point from the outer frame to the inner.
    #[inline(always)]
    pub fn inverse_transform_point(&self, point: D::Vector) -> D::Vector {
        self.rotation.inverse_rotate(point - self.position)
    }

    /// This pose as seen from `frame`. Positions are subtracted first, so distance from the origin costs no precision.
    #[inline(always)]
    pub fn relative_to(&self, frame: &Self) -> Self {
        Self {
            position: frame.inverse_transform_point(self.position),
            rotation: frame.rotation.inverse() * self.rotation,
        }
    }
}

impl<D: Dimension> Mul for Pose<D> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self { position: self.transform_point(inner.position), rotation: self.rotation * inner.rotation }
    }
}
