//! Seeded random solids. `KOLARI_SEED` picks another sample, and `KOLARI_ROUNDS` multiplies its size.

use std::env;
use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use kolari::ffi::KL_HULL;

use crate::solid::Solid;

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

/// The rounds of a property test.
pub fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * setting("KOLARI_ROUNDS").unwrap_or(1)
}

/// A source of test input for one dimension.
pub struct Random {
    pub axes: usize,
    pub source: fastrand::Rng,
}

impl Random {
    /// A source for 2D and one for 3D.
    pub fn both() -> [Self; 2] {
        [2, 3].map(Self::new)
    }

    pub fn new(axes: usize) -> Self {
        Self { axes, source: fastrand::Rng::with_seed(setting("KOLARI_SEED").unwrap_or(1)) }
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.source.f64()
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.source.u32(..count) == 0
    }

    /// Each coordinate is within `half` of zero.
    pub fn point(&mut self, half: f64) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|k| if k < self.axes { self.between(-half, half) } else { 0.0 }))
    }

    /// A unit vector.
    pub fn direction(&mut self) -> DVec3 {
        loop {
            let point = self.point(1.0);
            if (0.1..1.0).contains(&point.length()) {
                return point.normalize();
            }
        }
    }

    /// An angular velocity of up to `most`.
    pub fn spin(&mut self, most: f64) -> DVec3 {
        (if self.axes == 2 { DVec3::Z } else { self.direction() }) * self.between(-most, most)
    }

    pub fn turn(&mut self) -> DQuat {
        DQuat::from_scaled_axis(self.spin(TAU))
    }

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
