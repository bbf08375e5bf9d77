//! Mass, centre of mass and inertia of solids of even density.

use core::f64::consts::PI;

use glam::DVec3;

use crate::error::{Error, Result, require};
use crate::math::{Dimension, Mat3, Pose, Vector};

/// How a shape's volume is spread, whatever its density. No size that the library accepts overflows this form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitMass<D: Dimension> {
    /// The area, in 2D.
    pub volume: f64,
    /// The centre of mass.
    pub centre: D::Vector,
    /// The inertia of unit mass, about the centre.
    pub unit_inertia: D::Inertia,
}

/// What a solid weighs, and how it resists turning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties<D: Dimension> {
    /// The whole mass.
    pub mass: f32,
    /// The centre of mass.
    pub centre: D::Vector,
    /// About the centre.
    pub inertia: D::Inertia,
}

impl<D: Dimension> UnitMass<D> {
    /// Takes this from the inner frame of `pose` to the outer.
    pub fn transformed(&self, pose: &Pose<D>) -> Self {
        let unit_inertia = D::rotate_inertia(pose.rotation, self.unit_inertia);
        Self { volume: self.volume, centre: pose.transform_point(self.centre), unit_inertia }
    }

    /// The mass at a density that is not negative. It is out of range if a float cannot hold the answer.
    pub fn mass(&self, density: f32) -> Result<MassProperties<D>> {
        let mass = (self.volume * f64::from(density)) as f32;
        let inertia = self.unit_inertia * mass;
        require(mass.is_finite() && D::inertia_is_finite(inertia), Error::Range)?;
        Ok(MassProperties { mass, centre: self.centre, inertia })
    }

    /// A solid that is symmetric about y, from the mean squares of a coordinate across that axis and along it.
    pub(super) fn upright(volume: f64, across: f64, along: f64) -> Self {
        let squares = DVec3::new(across, along, across).as_vec3();
        Self { volume, centre: D::Vector::ZERO, unit_inertia: D::inertia(Mat3::from_diagonal(squares)) }
    }

    /// A ball cut in two, with a cylinder (in 2D, a rectangle) between the halves.
    pub(super) fn capsule(radius: f64, half_height: f64) -> Self {
        let squared = radius * radius;
        // `lift` is the height of a half ball's centroid above its flat side.
        let (ball, section, lift) = match D::AXES {
            2 => (PI * squared, 2.0 * radius, 4.0 / (3.0 * PI) * radius),
            _ => (4.0 / 3.0 * PI * squared * radius, PI * squared, 3.0 / 8.0 * radius),
        };
        let (in_ball, in_section) = (squared / (D::AXES + 2) as f64, squared / (D::AXES + 1) as f64);
        let volume = ball + 2.0 * half_height * section;
        let ends = if volume > 0.0 { ball / volume } else { 0.0 };
        let mix = |of_ends: f64, of_middle: f64| ends * of_ends + (1.0 - ends) * of_middle;
        let along = mix(in_ball + half_height * (half_height + 2.0 * lift), half_height * half_height / 3.0);
        Self::upright(volume, mix(in_ball, in_section), along)
    }
}
