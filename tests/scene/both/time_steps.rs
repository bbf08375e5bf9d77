//! How time is cut up changes nothing that a player would see.

use super::*;

/// Takes a frame's number and a random share, and gives the steps that the frame is cut into.
type Clock = fn(u32, f32) -> Vec<f32>;

const CLOCKS: [Clock; 6] = [
    |_, _| vec![DT, 1.0 / 59.94 - DT],
    |_, share| vec![DT, 1e-3 * share * share * share + 1e-9],
    |frame, _| vec![if frame % 2 == 0 { 1.0 / 25.0 } else { 1.0 / 700.0 }],
    |frame, _| vec![if frame % 40 == 39 { 0.2 } else { DT }],
    |frame, _| vec![if frame % 60 < 30 { 1e-5 } else { DT }],
    |_, share| vec![0.002 + 0.03 * share],
];

#[test]
fn stack_stands_still_under_any_clock() {
    for (number, clock) in CLOCKS.into_iter().enumerate() {
        for advance in [World::step_by, World::stages_by] {
            let mut world = World::on_ground().awake();
            let top = world.column(5, 1.0, 0.0);
            let start = world.at(top);
            for frame in 0..240 {
                clock(frame, world.random.source.f32()).into_iter().for_each(|dt| advance(&mut world, dt));
                assert!(world.at(top).distance(start) < 0.04, "clock {number}, frame {frame}: {}", world.at(top));
            }
        }
    }
}

#[test]
fn landing_in_a_tiny_step_is_not_repeated_in_a_long_one() {
    let mut world = World::on_ground();
    let top = world.column(3, 1.0, 0.0);
    (1..=top).for_each(|cube| world.launch(cube, Y * -6.0));
    world.step_by(1e-6);
    world.step_by(0.1);
    world.watch(1.0, |world| assert!(world.velocity(top).y < 1.0 && world.at(top).y < 2.55));
}

#[test]
fn tiny_steps_add_up() {
    let mut world = World::falling(1.0);
    let ball = world.ball(0.5, DVec3::ZERO);
    (0..3000).for_each(|_| world.step_by(1e-4));
    near!(world.at(ball).y, -0.5 * G * 0.09, 1e-3);
}
