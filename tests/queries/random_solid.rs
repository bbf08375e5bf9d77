//! Seeded random solids.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use kolari::ffi::KL_HULL;

use crate::random::Random;
use crate::solid::Solid;

impl Random {
    /// A shape that reaches 0.25 to 1 along each axis and holds its origin, unturned at the world's.
    pub fn shape(&mut self, kind: i32) -> Solid {
        let size = DVec3::from_array([0; 3].map(|_| self.between(0.25, 1.0)));
        if kind != KL_HULL {
            return Solid::new(self.axes, kind, &size.as_vec3().to_array()[..self.axes]);
        }
        let mut points = Vec::new();
        if self.axes == 3 && self.one_in(3) {
            let sides = self.source.u32(3..9);
            let corner = |i: u32| DQuat::from_rotation_y(TAU * f64::from(i) / f64::from(sides)) * DVec3::X;
            points.extend((0..sides).flat_map(|i| [corner(i) + DVec3::Y, corner(i) - DVec3::Y]));
        } else {
            points.extend(&DVec3::AXES[..self.axes]);
            points.push(points.iter().sum::<DVec3>() * -0.6);
            points.extend((0..self.source.u32(..16)).map(|_| self.direction()));
        }
        Solid::hull(self.axes, points.into_iter().map(|point| point * size))
    }

    /// Such a shape on a body within 5 of the origin. Most are turned, and some are off their body's centre.
    pub fn solid(&mut self, kind: i32) -> Solid {
        let solid = self.shape(kind).at(self.point(5.0));
        let solid = if self.one_in(5) { solid } else { solid.turned(self.turn()) };
        if self.one_in(4) { solid.mounted(self.point(1.0), self.turn()) } else { solid }
    }
}
