//! Bodies that are all awake, on hills of triangles, or in 2D of segments.

use glam::{Quat, UVec3, Vec3};
use kolari_benches::world::Shape;

use super::builder::Builder;
use super::{Kind, cells, grid};
use crate::quality::Measure;
use crate::trial::Trial;

const MESH_CELL: f32 = 0.8;
/// The cells by which the mesh reaches into each wall. The end segments of a Box2D chain do not collide.
const OVERHANG: u32 = 2;
const CEILING: f32 = 25.0;
const LOG_SECTIONS: u8 = 6;
const SECTION_LENGTH: f32 = 1.2;

/// Props of every kind fall from a grid.
pub fn props(dimensions: usize, grid: UVec3) -> Trial {
    let (mut builder, pitch) = (Builder::new(dimensions), 2.5);
    let props = builder.props(&Kind::ALL);
    cells(grid).for_each(|cell| builder.add_tumbled(&props, pitch * (cell.as_vec3() + 0.5) + 6.0 * Vec3::Y));
    on_hills(builder, pitch * grid.as_vec3())
}

/// Long compounds of hulls stand leaning every way, and topple across each other.
pub fn logs(dimensions: usize, grid: UVec3) -> Trial {
    let (mut builder, pitch) = (Builder::new(dimensions), 8.0);
    for cell in cells(grid) {
        let sections = (0..LOG_SECTIONS).map(|section| {
            let offset = (0.05 * builder.signed()).with_y(SECTION_LENGTH * (f32::from(section) + 0.5));
            let radius = builder.between(0.3, 0.45);
            (offset, builder.barrel(radius, SECTION_LENGTH / 2.0))
        });
        let log = Shape::Compound(sections.collect());
        let (log, foot) = (builder.shape(log), builder.flatten(pitch * (cell.as_vec3() + 0.5)));
        let heading = builder.signed().with_y(0.0).normalize();
        let lean = Quat::from_axis_angle(Vec3::Y.cross(heading), builder.between(0.15, 0.35));
        builder.add_dynamic(log, foot.with_y(height(foot) + 0.5), lean);
    }
    on_hills(builder, pitch * grid.as_vec3())
}

/// The surface on which the mesh's vertices lie.
fn height(Vec3 { x, z, .. }: Vec3) -> f32 {
    4.0 + 1.2 * (x / 4.5).sin() * (z / 5.5).cos() + 0.1 * (1.3 * x + 0.9 * z).sin()
}

/// Adds hills over this extent, and walls around them.
fn on_hills(mut builder: Builder, extent: Vec3) -> Trial {
    let UVec3 { x: row, z: rows, .. } = (extent / MESH_CELL).ceil().as_uvec3() + 2 * OVERHANG + 1;
    let vertices = grid(builder.world.dimensions, [row, 1], [row, 1, rows]);
    // The points run toward -x and -z, which puts the solid below them.
    let points = cells(vertices).map(|vertex| {
        let point = builder.flatten(MESH_CELL * ((vertices - 1 - vertex).as_vec3() - OVERHANG as f32));
        point.with_y(height(point))
    });
    let indices = if builder.is_flat() {
        (1..row).flat_map(|end| [end - 1, end]).collect()
    } else {
        let corners = cells(UVec3::new(row - 1, 1, rows - 1)).map(|cell| cell.x + row * cell.z);
        corners.flat_map(|a| [a, a + row, a + 1, a + 1, a + row, a + row + 1]).collect()
    };
    let mesh = Shape::Mesh { points: points.collect(), indices };
    let (mesh, room) = (builder.shape(mesh), extent.with_y(CEILING));
    builder.add_static(mesh, Vec3::ZERO);
    builder.add_walls(room);
    Trial { ground: height, ..Trial::new(builder.world, room, Measure::Height) }
}
