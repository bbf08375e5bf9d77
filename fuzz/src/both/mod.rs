//! The cases that are the same in both dimensions.

mod bodies;
mod characters;
mod joints;
mod lender;
mod queries;
mod shapes;
mod world;

use self::shapes::Geometry;
use super::*;

pub fn calls(input: &mut Input) {
    let shapes = [shapes::plain(input), shapes::plain(input)];
    queries::ask(input, shapes);
}

pub fn geometry(input: &mut Input) {
    let built = Geometry::several(input);
    let Some(newest) = built.last() else { return };
    for _ in 0..=input.below(4) {
        let mut shapes = [newest.shape(input), shapes::any(input, &built)];
        shapes.rotate_left(input.below(2));
        queries::ask(input, shapes);
    }
}

pub fn scene(input: &mut Input) {
    /// Enough for any state of a scene, and few enough that a case ends soon.
    const MOST_ACTIONS: usize = 48;

    let mut world = world::World::new(input);
    for _ in 0..MOST_ACTIONS {
        world.act(input);
        if input.is_spent() {
            break;
        }
    }
}

pub fn snapshot(input: &mut Input) {
    /// Making the scene takes longer than loading, so each has several forgeries.
    const MOST_FORGERIES: usize = 12;

    let mut world = world::World::new(input);
    for _ in 0..input.below(8) {
        world.act(input);
        world.step(input);
    }
    (0..input.below(4)).for_each(|_| world.act(input));
    for _ in 0..MOST_FORGERIES {
        world.load_forgery(input);
        if input.is_spent() {
            break;
        }
    }
}
