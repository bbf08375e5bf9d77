//! The scenes, in metres and seconds. Each is written once, for both dimensions.

mod builder;
mod joints;
mod level;
mod props;
pub mod rooms;
mod terrain;

use glam::UVec3;
pub use props::Kind;

use crate::trial::Trial;

/// A name, and what builds the scene in a number of dimensions.
pub type Scene = (&'static str, fn(usize) -> Trial);

pub const SCENES: [Scene; 11] = [
    ("pyramid", |n| rooms::pyramid(n, if n == 2 { 80 } else { 15 })),
    ("pile", |n| rooms::pile(n, grid(n, [80, 30], [11, 12, 11]), &Kind::BALLS_AND_BOXES)),
    ("gas", |n| rooms::gas(n, grid(n, [80, 30], [11, 12, 11]))),
    ("hulls", |n| rooms::pile(n, grid(n, [60, 25], [8, 10, 9]), &[Kind::Hull])),
    ("capsules", |n| rooms::pile(n, grid(n, [60, 25], [8, 14, 9]), &[Kind::Capsule])),
    ("compounds", |n| rooms::pile(n, grid(n, [50, 18], [6, 10, 8]), &[Kind::Compound])),
    ("terrain", |n| terrain::props(n, grid(n, [200, 4], [14, 3, 12]))),
    ("logs", |n| terrain::logs(n, grid(n, [120, 1], [10, 1, 6]))),
    ("level", level::told),
    ("level-untold", level::untold),
    ("level-spawning", level::spawning),
];

pub const JOINT_SCENES: [Scene; 4] = [
    ("net", |n| joints::net(n, 100)),
    ("ragdolls", |n| joints::ragdolls(n, grid(n, [25, 8], [5, 8, 5]))),
    ("bridge", |n| joints::bridge(n, 200)),
    ("cars", |n| joints::cars(n, grid(n, [100, 1], [10, 1, 10]))),
];

/// The cells along each axis, in whichever dimension is asked for.
fn grid(dimensions: usize, [x, y]: [u32; 2], solid: [u32; 3]) -> UVec3 {
    if dimensions == 2 { UVec3::new(x, y, 1) } else { solid.into() }
}

/// Layer by layer, from the bottom.
fn cells(grid: UVec3) -> impl Iterator<Item = UVec3> {
    (0..grid.element_product()).map(move |n| UVec3::new(n % grid.x, n / (grid.x * grid.z), n / grid.x % grid.z))
}
