//! The volume and inertia of each kind of shape.

use core::f64::consts::PI;

use super::{MassProperties, Shape, UP, UnitMass};
use crate::error::{Error, Result};
use crate::math::{Dimension, Mat3, Pose, Vector};

impl<D: Dimension> Shape<'_, D> {
    /// The volume, centre and inertia in the shape's frame. A plane or mesh has none.
    pub fn unit_mass(&self) -> Result<UnitMass<D>> {
        Ok(match *self {
            Self::Ball { radius } => UnitMass::capsule(radius.into(), 0.0),
            Self::Box { half } => UnitMass {
                volume: (0..D::AXES).map(|k| 2.0 * f64::from(half[k])).product(),
                centre: D::Vector::ZERO,
                unit_inertia: D::inertia(Mat3::from_diagonal((half * half / 3.0).to_dvec3().as_vec3())),
            },
            Self::Capsule { radius, half_height } => UnitMass::capsule(radius.into(), half_height.into()),
            Self::Cylinder { radius, half_height } => {
                let (r, h) = (f64::from(radius), f64::from(half_height));
                UnitMass::upright(2.0 * PI * r * r * h, r * r / 4.0, h * h / 3.0)
            }
            Self::Cone { radius, half_height } => {
                let (r, h) = (f64::from(radius), f64::from(half_height));
                let centred = UnitMass::upright(2.0 / 3.0 * PI * r * r * h, 0.15 * r * r, 0.15 * h * h);
                UnitMass { centre: D::Vector::unit(UP) * (-0.5 * half_height), ..centred }
            }
            Self::Plane => return Err(Error::Unsupported),
            Self::Hull(hull) => hull.unit_mass(),
            Self::Mesh(_) => return Err(Error::MovingMesh),
            Self::Compound(compound) => compound.bulk(),
        })
    }

    /// The mass at a density that is not negative, with the shape at `place` in a body's frame.
    pub fn mass(&self, place: &Pose<D>, density: f32) -> Result<MassProperties<D>> {
        self.unit_mass()?.transformed(place).mass(density)
    }
}
