//! Seeded random input. `KOLARI_SEED` picks another sample, and `KOLARI_ROUNDS` multiplies its size.

use std::env;
use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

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
}
