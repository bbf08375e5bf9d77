//! Floors of separate immovable bodies.

use super::*;
use crate::levels::{block, tile};
use crate::solid::Handle;

#[derive(Clone, Copy, Debug)]
enum Tiles {
    Boxes,
    Sheets,
    ClosedMeshes,
}

/// Tiles of a metre along x from 0 to 12, in two rows. Those from x = 8 on are `rise` higher.
fn floor(tiles: Tiles, rise: f64) -> (World, Vec<Handle>) {
    let (mut world, mut meshes) = (World::falling(1.0), Vec::new());
    for cell in 0..12 * (AXES - 1) {
        let (x, z) = ((cell % 12) as f64, (cell / 12) as f64 - 1.0);
        let top = DVec3::new(x + 1.0, if x < 8.0 { 0.0 } else { rise }, z + 1.0);
        match tiles {
            Tiles::Boxes => _ = world.wall(DVec3::splat(0.5), top - 0.5),
            Tiles::Sheets => meshes.push(add_mesh(&mut world, &tile(AXES, [x, top.x], [z, top.z], |_, _| top.y))),
            Tiles::ClosedMeshes => meshes.push(add_mesh(&mut world, &block(AXES, top - 1.0, top))),
        }
    }
    (world, meshes)
}

#[test]
fn nothing_that_slides_catches_on_a_seam() {
    let shapes =
        [(KL_BOX, DVec3::splat(0.25), 0.25), (KL_SPHERE, X * 0.3, 0.3), (KL_CAPSULE, DVec3::new(0.2, 0.4, 0.0), 0.6)];
    for tiles in [Tiles::Boxes, Tiles::Sheets, Tiles::ClosedMeshes] {
        for round in 0..24 {
            let ((mut world, _meshes), (kind, size, height)) = (floor(tiles, 0.0), shapes[round as usize % 3]);
            world.random.source.seed(round);
            world.friction = 0.0;
            let place = X + world.random.point(0.4).with_y(height - 0.001);
            let (body, speed) = (world.add(kind, size, 1.0, place), world.random.between(1.0, 15.0));
            if kind == KL_CAPSULE {
                set_inverse_inertia(&mut world[body], DMat3::ZERO);
            }
            let velocity = wide(narrow(DVec3::new(1.0, 0.0, -0.1 * place.z) * speed));
            world.launch(body, velocity);
            world.watch(9.0 / speed, |world| {
                assert!(world.velocity(body).distance(velocity) < 0.02 * speed, "{tiles:?}, round {round}");
            });
        }
    }
}

#[test]
fn step_of_five_millimetres_still_stops_an_upright_box() {
    for tiles in [Tiles::Boxes, Tiles::ClosedMeshes] {
        let (mut world, _meshes) = floor(tiles, 0.005);
        world.friction = 0.0;
        let body = world.block(DVec3::splat(0.25), X * 5.0 + Y * 0.25);
        set_inverse_inertia(&mut world[body], DMat3::ZERO);
        world.launch(body, X * 3.0);
        world.run(2.0);
        near!(world.at(body).x, 7.75, 0.005);
    }
}

#[test]
fn ball_drops_into_a_gap_between_flush_tiles_and_rests_on_both_edges() {
    let mut world = World::falling(1.0).with(|settings| settings.angularDamping = 2.0);
    [-1.3, 1.3].into_iter().for_each(|x| _ = world.wall(DVec3::ONE, X * x - Y));
    let ball = world.ball(0.5, X * -0.4 + Y * 0.5);
    world.launch(ball, X * 0.6);
    assert!(world.sleeps_within(10.0));
    near!(world.at(ball).distance(Y * 0.4), 0.0, 0.005);
}
