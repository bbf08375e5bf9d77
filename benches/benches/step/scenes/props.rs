//! The shapes of loose things. A prop is within 0.8 of its origin.

use std::f32::consts::TAU;

use glam::Vec3;
use kolari_benches::world::{Convex, Shape};

use super::builder::Builder;

/// How many different props a scene has.
const VARIETY: usize = 60;

#[derive(Clone, Copy)]
pub enum Kind {
    Ball,
    Box,
    Capsule,
    Hull,
    Compound,
}

impl Kind {
    pub const BALLS_AND_BOXES: [Self; 2] = [Self::Ball, Self::Box];
    pub const ALL: [Self; 5] = [Self::Ball, Self::Box, Self::Capsule, Self::Hull, Self::Compound];
}

impl Builder {
    /// Makes props, as many of each kind, and returns their indices.
    pub fn props(&mut self, kinds: &[Kind]) -> Vec<usize> {
        kinds.iter().cycle().take(VARIETY).map(|&kind| self.prop(kind)).collect()
    }

    fn prop(&mut self, kind: Kind) -> usize {
        let size = 0.38 + 0.08 * self.signed();
        let shape = match kind {
            Kind::Ball => Shape::Convex(Convex::Sphere { radius: size.x }),
            Kind::Box => Shape::Convex(Convex::Box { half: size }),
            Kind::Capsule => Shape::Convex(Convex::Capsule { radius: 0.7 * size.x, half_height: size.y }),
            Kind::Hull => Shape::Convex(self.stone(1.7 * size)),
            Kind::Compound => Shape::Compound(self.compound(size.x)),
        };
        self.shape(shape)
    }

    /// A hammer, a bench or a lamp.
    fn compound(&mut self, size: f32) -> Vec<(Vec3, Convex)> {
        let at = |x, y| size * Vec3::new(x, y, 0.0);
        let cuboid = |x, y, z| Convex::Box { half: size * Vec3::new(x, y, z) };
        let rod = Convex::Capsule { radius: 0.25 * size, half_height: size };
        match self.random.u8(..3) {
            0 => vec![(at(0.0, -0.3), rod), (at(0.0, 0.9), cuboid(0.9, 0.4, 0.4))],
            1 => vec![
                (at(0.0, 0.4), cuboid(1.3, 0.2, 0.7)),
                (at(-0.9, -0.3), cuboid(0.2, 0.5, 0.7)),
                (at(0.9, -0.3), cuboid(0.2, 0.5, 0.7)),
            ],
            _ => vec![
                (at(0.0, -0.9), self.stone(size * Vec3::new(0.9, 0.5, 0.9))),
                (at(0.0, 0.0), rod),
                (at(0.0, 1.0), Convex::Sphere { radius: 0.6 * size }),
            ],
        }
    }

    /// A hull of points on an ellipsoid: 7 on an ellipse in 2D, and in 3D 16, on three rings.
    pub fn stone(&mut self, half: Vec3) -> Convex {
        let rings: &[(u8, f32)] = if self.is_flat() { &[(7, 0.0)] } else { &[(4, -0.9), (7, 0.0), (5, 0.8)] };
        let mut points = Vec::new();
        for &(count, latitude) in rings {
            for corner in 0..count {
                let (y, x) = (TAU * (f32::from(corner) + self.between(0.0, 0.6)) / f32::from(count)).sin_cos();
                let (z, radius) = (latitude + 0.2 * self.signed().z).sin_cos();
                points.push(half * Vec3::new(radius * x, radius * y, z));
            }
        }
        Convex::Hull { points }
    }

    /// An upright hull with flat ends: an octagonal prism, or in 2D a hexagon that is widest at its middle.
    pub fn barrel(&self, radius: f32, half_height: f32) -> Convex {
        let points = if self.is_flat() {
            let side = [(0.8, -1.0), (1.0, 0.0), (0.8, 1.0)].map(|(x, y)| Vec3::new(radius * x, half_height * y, 0.0));
            side.into_iter().flat_map(|point| [point, -point]).collect()
        } else {
            let ring = (0..8).map(|corner| (TAU * corner as f32 / 8.0).sin_cos());
            ring.flat_map(|(z, x)| [-half_height, half_height].map(|y| Vec3::new(radius * x, y, radius * z))).collect()
        };
        Convex::Hull { points }
    }
}
