//! The engines that take part.

use kolari_benches::library::Width;
use kolari_benches::scene::{Scene2D, Scene3D};
use kolari_benches::world::{Engine, World};

use crate::box2d::Box2D;
use crate::box3d::Box3D;
use crate::rapier::{Rapier2D, Rapier3D};

pub struct Contestant {
    pub name: &'static str,
    pub start: fn(&World) -> Box<dyn Engine>,
}

/// kolari comes first.
pub fn contestants(dimensions: usize) -> [Contestant; 3] {
    match dimensions {
        2 => [
            Contestant { name: "kolari", start: |world| Box::new(Scene2D::new(Width::chosen(), world)) },
            Contestant { name: "Box2D", start: |world| Box::new(Box2D::new(world)) },
            Contestant { name: "Rapier", start: |world| Box::new(Rapier2D::new(world)) },
        ],
        _ => [
            Contestant { name: "kolari", start: |world| Box::new(Scene3D::new(Width::chosen(), world)) },
            Contestant { name: "Box3D", start: |world| Box::new(Box3D::new(world)) },
            Contestant { name: "Rapier", start: |world| Box::new(Rapier3D::new(world)) },
        ],
    }
}
