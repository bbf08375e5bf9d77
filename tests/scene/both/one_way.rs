//! Platforms that stop only what comes down on them.

use super::*;

const TOP: f64 = 2.0;

/// A shelf over the ground, and an upright player whose centre is half a metre over its feet.
fn shelf_and_player(kind: i32, feet: DVec3) -> (World, usize) {
    let mut world = World::on_ground();
    let shelf = world.wall(DVec3::new(1.5, 0.05, 1.5), Y * (TOP - 0.05));
    world[shelf].flags = KL_ONE_WAY;
    let size = if kind == KL_BOX { DVec3::new(0.2, 0.5, 0.2) } else { DVec3::new(0.2, 0.3, 0.0) };
    let player = world.add(kind, size, 1.0, feet + Y * 0.5);
    set_inverse_inertia(&mut world[player], DMat3::ZERO);
    (world, player)
}

#[test]
fn jump_passes_up_through_a_shelf_and_lands_on_it_only_if_it_cleared_it() {
    for kind in [KL_BOX, KL_CAPSULE] {
        for (apex, rest) in [(1.3, 0.0), (1.96, 0.0), (2.04, TOP), (30.0, TOP)] {
            let (mut world, player) = shelf_and_player(kind, DVec3::ZERO);
            world.launch(player, Y * (2.0 * G * apex).sqrt());
            let mut highest: f64 = 0.0;
            world.watch(6.5, |world| highest = highest.max(world.at(player).y - 0.5));
            // Substeps lose half of one's travel at the start.
            near!(highest, apex - (2.0 * G * apex).sqrt() * f64::from(DT) / 8.0, 0.002);
            near!(world.at(player).y - 0.5, rest, 0.005);
            assert!(world.is_asleep(player));
        }
    }
}

#[test]
fn shelf_lets_a_jump_through_and_then_holds_it_in_the_stages_too() {
    let (mut world, player) = shelf_and_player(KL_BOX, DVec3::ZERO);
    world.launch(player, Y * 7.5);
    (0..180).for_each(|_| world.stages_by(DT));
    near!(world.at(player).y - 0.5, TOP, 0.01);
}

#[test]
fn shelf_stops_a_plate_that_is_thrown_down_spinning() {
    for round in 0..20 {
        let (mut world, _) = shelf_and_player(KL_BOX, X * 9.0);
        world.random.source.seed(round);
        world[1].shape.size = narrow(DVec3::new(40.0, 0.05, 40.0));
        let plate = world.block(DVec3::new(0.3, 0.03, 0.2), Y * 5.0);
        world.tumble(plate, 30.0);
        world.launch(plate, Y * -40.0);
        world.watch(2.0, |world| assert!(world.at(plate).y > TOP, "round {round}"));
    }
}

#[test]
fn body_that_comes_from_the_side_passes_with_no_event() {
    let (mut world, player) = shelf_and_player(KL_CAPSULE, X * -2.5 + Y * (TOP - 0.3));
    (world[player].flags, world[player].gravityScale) = (KL_SCALE_GRAVITY, 0.0);
    world.launch(player, X * 2.5);
    world.watch(2.0, |world| assert!(world.events().is_empty()));
    near!(world.at(player).distance(X * 2.5 + Y * (TOP + 0.2)), 0.0, 1e-4);
}
