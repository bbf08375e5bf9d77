//! A large level, of which little is awake. It is a grid of yards: side by side in 3D, and on storeys in 2D.

use glam::{Quat, UVec3, Vec3};
use kolari_benches::world::{Convex, Shape};

use super::builder::Builder;
use super::{Kind, cells, grid};
use crate::quality::Measure;
use crate::trial::{Event, TIMED_STEPS, Trial};

/// The pitch of the yards along each axis.
const YARD: f32 = 8.0;
/// Each has four bodies, which fall asleep.
const STOCKED_YARDS: usize = 500;
const KICKED_PROPS: usize = 50;
const STEPS_BETWEEN_KICKS: usize = 25;
/// The steps that a spawned prop lasts.
const LIFETIME: usize = 80;
const SETTLING_STEPS: usize = 120;

/// The game names the bodies that it changes.
pub fn told(dimensions: usize) -> Trial {
    level(dimensions, false)
}

/// The game names nothing, so kolari compares every body.
pub fn untold(dimensions: usize) -> Trial {
    let mut trial = told(dimensions);
    trial.world.tells_changes = false;
    trial
}

/// Each step also drops a new prop into some yard, and removes the oldest.
pub fn spawning(dimensions: usize) -> Trial {
    level(dimensions, true)
}

fn level(dimensions: usize, spawns: bool) -> Trial {
    let (mut builder, grid) = (Builder::new(dimensions), grid(dimensions, [250, 20], [100, 1, 50]));
    (builder.world.may_sleep, builder.world.tells_changes) = (true, true);
    add_scenery(&mut builder, grid);

    // Nothing starts near the level's edge, where it could fall off.
    let is_inner =
        |cell: &UVec3| (2..grid.x - 2).contains(&cell.x) && (grid.z == 1 || (2..grid.z - 2).contains(&cell.z));
    let mut yards: Vec<_> = cells(grid).filter(is_inner).map(floor_centre).collect();
    builder.random.shuffle(&mut yards);
    add_stock(&mut builder, &yards[..STOCKED_YARDS]);
    let (props, first_kicked) = (builder.props(&Kind::ALL), builder.world.bodies.len());
    yards[STOCKED_YARDS..][..KICKED_PROPS].iter().for_each(|yard| builder.add_tumbled(&props, yard + Vec3::Y));

    let (first_spawned, mut births, mut script) = (builder.world.bodies.len(), Vec::new(), Vec::new());
    for step in 0..SETTLING_STEPS + TIMED_STEPS {
        let kicked = (first_kicked..first_spawned).skip(step % STEPS_BETWEEN_KICKS).step_by(STEPS_BETWEEN_KICKS);
        let kick = |body| Event::Kick { body, velocity: (2.0 * builder.signed()).with_y(1.5) };
        let mut events: Vec<_> = kicked.map(kick).collect();
        if spawns {
            if let Some(oldest) = births.iter().position(|birth| birth + LIFETIME == step) {
                births.swap_remove(oldest);
                events.push(Event::Remove { body: first_spawned + oldest });
            }
            let yard = yards[builder.random.usize(..yards.len())];
            births.push(step);
            events.push(Event::Spawn(builder.tumbled(&props, yard + 3.5 * Vec3::Y)));
        }
        script.push(events);
    }
    Trial { script, settling_steps: SETTLING_STEPS, ..Trial::new(builder.world, YARD * grid.as_vec3(), Measure::Awake) }
}

fn floor_centre(yard: UVec3) -> Vec3 {
    YARD * (yard.as_vec3() + Vec3::new(0.5, 0.0, 0.5))
}

/// Four static bodies in each yard: a floor, a wall, a post and a boulder.
fn add_scenery(builder: &mut Builder, grid: UVec3) {
    let floor = builder.cuboid(Vec3::new(YARD / 2.0, 0.4, YARD / 2.0));
    let wall = builder.cuboid(Vec3::new(0.2, 1.5, 3.0));
    let post = builder.shape(Shape::Convex(Convex::Capsule { radius: 0.15, half_height: 1.0 }));
    let boulders = [(); 16].map(|()| {
        let boulder = builder.stone(Vec3::new(0.9, 0.7, 1.2));
        builder.shape(Shape::Convex(boulder))
    });
    for yard in cells(grid).map(floor_centre) {
        let (boulder, aside) = (boulders[builder.random.usize(..boulders.len())], builder.between(-2.5, 2.5));
        builder.add_static(floor, yard + Vec3::new(0.0, -0.4, 0.0));
        builder.add_static(wall, yard + Vec3::new(-3.8, 1.5, 0.0));
        builder.add_static(post, yard + Vec3::new(-2.8, 1.0, -aside));
        builder.add_static(boulder, yard + Vec3::new(2.8, 0.2, aside));
    }
}

/// A barrel and a stack of three crates in each of these yards.
fn add_stock(builder: &mut Builder, yards: &[Vec3]) {
    let barrel = builder.shape(Shape::Convex(builder.barrel(0.4, 0.5)));
    let cube = builder.cuboid(Vec3::splat(0.35));
    for yard in yards {
        builder.add_dynamic(barrel, yard + Vec3::new(-1.0, 0.5, 0.0), Quat::IDENTITY);
        for y in [0.35, 1.05, 1.75] {
            let position = yard + (0.05 * builder.signed()).with_y(y) + 0.5 * Vec3::X;
            builder.add_dynamic(cube, position, Quat::IDENTITY);
        }
    }
}
