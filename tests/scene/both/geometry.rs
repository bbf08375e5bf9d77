//! Adding bodies that have geometry.

use std::ptr;

use super::*;
use crate::levels::Corners;
use crate::solid::Handle;

/// Adds a body whose geometry `create` makes. It must not be stepped once the handle is dropped.
pub fn add_made(
    world: &mut World,
    kind: i32,
    density: f32,
    at: DVec3,
    create: impl FnOnce(*mut *mut ()) -> i32,
) -> Handle {
    let mut geometry = ptr::null_mut();
    assert_eq!(create(&raw mut geometry), 0);
    world.add_shape(&KlShape { kind, geometry: geometry.cast(), ..KlShape::default() }, density, at);
    Handle { axes: AXES, geometry }
}

pub fn add_mesh(world: &mut World, triangles: &[Corners]) -> Handle {
    let points: Vec<_> = triangles.iter().flat_map(|corners| &corners[..AXES]).map(|&corner| narrow(corner)).collect();
    let (count, indices) = (points.len() as i32, (0..points.len() as i32).collect::<Vec<_>>());
    add_made(world, KL_MESH, 0.0, DVec3::ZERO, |out| unsafe {
        klMeshCreate(out.cast(), points.as_ptr().cast(), count, indices.as_ptr(), triangles.len() as i32)
    })
}

/// A line in the x-y plane with the solid on its left. In 3D it is drawn out to 20 each way along z.
pub fn track(line: impl IntoIterator<Item = DVec3>) -> Vec<Corners> {
    let (line, side) = (line.into_iter().collect::<Vec<_>>(), DVec3::Z * 20.0);
    let faces = line.windows(2).flat_map(|ends| match AXES {
        2 => vec![[ends[0], ends[1], DVec3::ZERO]],
        _ => vec![[ends[0] - side, ends[1] - side, ends[0] + side], [ends[0] + side, ends[1] - side, ends[1] + side]],
    });
    faces.collect()
}

/// The signed distance between two bodies.
pub fn gap(first: &KlBody, second: &KlBody) -> f64 {
    let (mut separation, [p, q]) = (KlSeparation::default(), [first, second].map(|body| body.position.as_ptr()));
    assert!(unsafe { klDistance(&first.shape, p, turn(first), &second.shape, q, turn(second), &mut separation) } >= 0);
    separation.distance.into()
}
