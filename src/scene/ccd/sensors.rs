//! Sweeps a fast body for the sensors that it crosses within a step, or a fast sensor for the bodies.

use super::Environment;
use crate::cast::{self, Motion};
use crate::collision::{Manifold, NO_PART, Point};
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::math::{Pose, Vector};
use crate::memory::Buffer;
use crate::scene::description::Contact;

/// Appends a hit for each sensor's pair that the body enters on its way.
pub fn sweep<D: Dynamics>(
    scene: &Environment<D>,
    slot: u32,
    travel: D::Vector,
    hits: &mut Buffer<Contact<D>>,
) -> Result<()> {
    let mut path = scene.path(slot);
    path.velocity = travel * (1.0 / scene.dt);
    let (aabb, tag) = (path.aabb(&scene.bodies.proxies[slot as usize], scene.dt), scene.bodies.tag(slot));
    for tree in scene.broad_phase.trees() {
        tree.query(&aabb, |other| {
            let senses = other != slot && (tag.sensor || scene.bodies.tag(other).sensor);
            let hit =
                (senses && scene.broad_phase.admits([slot, other])).then(|| entry(scene, [slot, other], path.velocity));
            hits.extend(hit.flatten())
        })?;
    }
    Ok(())
}

/// Where the first body enters the second, if they start apart.
fn entry<D: Dynamics>(scene: &Environment<D>, bodies: [u32; 2], velocity: D::Vector) -> Option<Contact<D>> {
    let (shapes, paths) =
        ([scene.shapes.get(bodies[0])?, scene.shapes.get(bodies[1])?], bodies.map(|slot| scene.path(slot)));
    let origin = paths[0].position;
    let motion = |side: usize, velocity| Motion {
        position: paths[side].position - origin,
        pose: shapes[side].placed(Pose { position: D::Vector::ZERO, ..paths[side].start() }),
        velocity,
        spin: D::Angular::default(),
    };
    let hit =
        cast::sweep(&shapes[0].shape, &motion(0, velocity), &shapes[1].shape, &motion(1, paths[1].velocity), scene.dt)?;
    let point = Point { first: origin + hit.point, second: origin + hit.point, depth: 0.0, id: 0 };
    let manifold = Manifold {
        child: [NO_PART, hit.child],
        triangle: [NO_PART, hit.triangle],
        ..Manifold::single(hit.normal, point)
    };
    (!hit.started_inside).then_some(Contact {
        bodies,
        manifold,
        impulses: [0.0; 4],
        friction: D::Vector::ZERO,
        sensor: true,
    })
}
