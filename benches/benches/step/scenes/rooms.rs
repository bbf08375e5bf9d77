//! Bodies that are all awake, in a closed room.

use glam::{Quat, UVec3, Vec3};

use super::builder::Builder;
use super::{Kind, cells, grid};
use crate::quality::Measure;
use crate::trial::Trial;

/// Of a room's grid. No two props touch at the start, however they are turned.
const CELL: f32 = 1.8;

/// Square courses of unit cubes, each one cube narrower than the course below.
pub fn pyramid(dimensions: usize, courses: u32) -> Trial {
    let (mut builder, pitch) = (Builder::new(dimensions), if dimensions == 2 { 1.0 } else { 1.1 });
    let (cube, room) = (builder.cuboid(Vec3::splat(0.5)), Vec3::splat(2.0 * courses as f32));
    builder.add_walls(room);
    for course in 0..courses {
        let side = courses - course;
        let grid = grid(dimensions, [side, 1], [side, 1, side]);
        for cell in cells(grid) {
            let position = room / 2.0 + pitch * (cell.as_vec3() - (grid - 1).as_vec3() / 2.0);
            builder.add_dynamic(cube, position.with_y(course as f32 + 0.5), Quat::IDENTITY);
        }
    }
    Trial::new(builder.world, room, Measure::Drift)
}

/// Props that fall from a grid to the floor.
pub fn pile(dimensions: usize, grid: UVec3, kinds: &[Kind]) -> Trial {
    let (builder, room) = filled_room(dimensions, grid, kinds);
    Trial::new(builder.world, room, Measure::Height)
}

/// Balls and boxes that fly about, with no gravity, no friction and no loss.
pub fn gas(dimensions: usize, grid: UVec3) -> Trial {
    let (mut builder, room) = filled_room(dimensions, grid, &Kind::BALLS_AND_BOXES);
    for body in 0..builder.world.bodies.len() {
        if !builder.world.bodies[body].is_static {
            builder.world.bodies[body].motion.velocity = 5.0 * builder.signed();
        }
    }
    (builder.world.gravity, builder.world.friction, builder.world.restitution) = (0.0, 0.0, 1.0);
    Trial::new(builder.world, room, Measure::Energy)
}

fn filled_room(dimensions: usize, grid: UVec3, kinds: &[Kind]) -> (Builder, Vec3) {
    let (mut builder, room) = (Builder::new(dimensions), CELL * grid.as_vec3());
    let props = builder.props(kinds);
    builder.add_walls(room);
    cells(grid).for_each(|cell| builder.add_tumbled(&props, CELL * (cell.as_vec3() + 0.5)));
    (builder, room)
}
