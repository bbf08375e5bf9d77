//! The levels that the characters run about. Each reaches from the origin to its extent, and has walls around it.

use fastrand::Rng;
use glam::{Quat, Vec3};
use kolari_benches::world::{Body, Convex, Motion, Shape, World};

/// The width of a floor tile, and of a cell of the mesh.
const TILE: f32 = 4.0;
const MESH_CELL: f32 = 1.0;

pub struct Level {
    pub world: World,
    pub extent: Vec3,
    /// Nothing inside the walls is higher.
    pub top: f32,
}

pub fn all(dimensions: usize) -> [(&'static str, Level); 3] {
    let level = |top| Level::walled(dimensions, top);
    [
        ("tiles", level(0.0).tiled()),
        ("stairs, ramps and crates", level(1.5).tiled().furnished()),
        ("hills", level(1.5).hilly()),
    ]
}

impl Level {
    fn walled(dimensions: usize, top: f32) -> Self {
        let extent = if dimensions == 2 { Vec3::new(2000.0, 0.0, 0.0) } else { Vec3::new(120.0, 0.0, 120.0) };
        let mut level = Self { world: World { dimensions, ..World::default() }, extent, top };
        for axis in &[Vec3::X, Vec3::Z][..dimensions - 1] {
            for end in [Vec3::ZERO, extent * axis] {
                let middle = 0.5 * extent * (1.0 - axis);
                level.add_box((middle + axis).with_y(10.0), middle + end, 0.0);
            }
        }
        level
    }

    fn add(&mut self, shape: Shape, motion: Motion) {
        self.world.bodies.push(Body { shape: self.world.shapes.len(), is_static: true, motion });
        self.world.shapes.push(shape);
    }

    fn add_box(&mut self, half: Vec3, centre: Vec3, tilt: f32) {
        self.add(Shape::Convex(Convex::Box { half }), Motion::at(centre, Quat::from_rotation_z(tilt)));
    }

    /// The corners of square cells that cover the level, row by row, and how many are in a row.
    fn grid(&self, width: f32) -> (Vec<Vec3>, u32) {
        let [row, rows] = [self.extent.x, self.extent.z].map(|length| (length / width) as u32 + 1);
        ((0..row * rows).map(|k| width * Vec3::new((k % row) as f32, 0.0, (k / row) as f32)).collect(), row)
    }

    fn tiled(mut self) -> Self {
        for corner in self.grid(TILE).0 {
            self.add_box(Vec3::new(0.5 * TILE, 0.5, 0.5 * TILE), corner.with_y(-0.5), 0.0);
        }
        self
    }

    /// On every other tile each way: four steps up and down, a ramp, or a crate.
    fn furnished(mut self) -> Self {
        let mut random = Rng::with_seed(1);
        for centre in self.grid(2.0 * TILE).0 {
            match random.u8(..3) {
                0 => (0..4u8).map(f32::from).for_each(|step| {
                    self.add_box(Vec3::new(2.0 - 0.35 * step, 0.09, 2.0), centre.with_y(0.09 + 0.18 * step), 0.0);
                }),
                1 => self.add_box(Vec3::new(2.0, 0.25, 2.0), centre.with_y(0.2), 0.35),
                _ => self.add_box(Vec3::splat(0.5), centre.with_y(0.5), 0.0),
            }
        }
        self
    }

    /// One mesh, whose slopes are up to 25 degrees.
    fn hilly(mut self) -> Self {
        let height = |Vec3 { x, z, .. }| 1.2 * (x / 4.5).sin() * (z / 5.5).cos() + 0.1 * (1.3 * x + 0.9 * z).sin();
        let (corners, row) = self.grid(MESH_CELL);
        // The points run toward -x and -z, which puts the solid below them.
        let points: Vec<_> = corners.into_iter().rev().map(|point| point.with_y(height(point))).collect();
        let indices = if self.world.dimensions == 2 {
            (1..row).flat_map(|end| [end - 1, end]).collect()
        } else {
            let cells = (0..points.len() as u32 - row).filter(|corner| corner % row < row - 1);
            cells.flat_map(|a| [a, a + row, a + 1, a + 1, a + row, a + row + 1]).collect()
        };
        self.add(Shape::Mesh { points, indices }, Motion::default());
        self
    }
}
