//! A convex shape against a mesh, as one surface and not as so many triangles.
//!
//! Taken alone, a triangle has edges to trip on where the surface has none: the internal edge problem. So a feature may
//! only push along the normals that it has in the whole surface: its part of the Gauss map, as in Gregorius, "The
//! Separating Axis Test between Convex Polyhedra" (GDC 2013). There are three stages.
//!
//! 1. `candidates` gathers the triangles that face the shape and whose planes are within the margin.
//! 2. `search` finds the contact planes: the faces, convex edges and vertices at which the separation has a local
//!    maximum. A plane hides every triangle that is behind it, since keeping out of the plane keeps the shape off those.
//!    `penetration` deals with the few triangles that overlap the shape too deeply for a local test.
//! 3. `points` clips the shape's supporting face to the triangles behind each plane, and `patch` reduces the result.

mod candidates;
mod distance;
mod edge;
mod face;
mod internal_edge;
mod local;
mod patch;
mod penetration;
mod planes;
mod points;
mod search;
mod supporting_face;

use core::ops::ControlFlow::Continue;

use self::candidates::{Candidates, Storage};
pub use self::distance::{distance, triangle_distance};
pub use self::face::LocalFace;
pub use self::local::{LocalConvex, flush_tolerance};
use self::patch::{Patch, PatchPoint, combine_ids};
pub use self::planes::{ContactPlane, ContactPlanes, SAME_NORMAL};
use self::search::Overlaps;
use super::{Convex, Manifold, NarrowPhase};
use crate::math::Vector;
use crate::shape::UP;

/// The share of the slack by which the margin is widened, so that exact touching is a contact however it is rounded.
const TOUCHING: f32 = 1e-3;

/// Gives `found` the contacts of a shape, in its local frame and with the mesh second. `travel` is as for
/// [`super::collide_speculative`].
#[inline(never)]
pub fn collide<D: NarrowPhase>(
    shape: &LocalConvex<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(Manifold<D>),
) {
    let margin = margin + TOUCHING * shape.slack;
    if matches!(shape.convex, Convex::Plane) {
        return collide_half_space(shape, margin).into_iter().for_each(found);
    }
    let (mut storage, mut planes) = (Storage::new(), ContactPlanes::new(shape.slack));
    let candidates = Candidates::gather(shape, margin, travel, &mut storage);
    let mut try_with = |candidates: &Candidates<D>, overlaps| {
        search::find_planes(candidates, &mut planes, overlaps)?;
        points::for_each_manifold(candidates, &mut planes, found);
        Some(())
    };
    // The stack has no room both for expanded candidates and for resolving overlaps, which few queries need.
    if !candidates.can_expand() || candidates.expanded(|expanded| try_with(expanded, Overlaps::GiveUp)).is_none() {
        try_with(&candidates, Overlaps::Resolve);
    }
}

/// Finds the planes along which the mesh pushes a bounded shape that is within `margin` of it.
#[inline(never)]
pub fn find_contact_planes<D: NarrowPhase>(shape: &LocalConvex<D>, margin: f32, planes: &mut ContactPlanes<D>) {
    let mut storage = Storage::new();
    search::find_planes(&Candidates::gather(shape, margin, D::Vector::ZERO, &mut storage), planes, Overlaps::Resolve);
}

/// A plane is on both sides of every triangle, and meets their corners along its own normal.
#[inline(never)]
fn collide_half_space<D: NarrowPhase>(plane: &LocalConvex<D>, margin: f32) -> Option<Manifold<D>> {
    let mut patch = Patch::new(-plane.axes[UP], plane.slack);
    let _ = plane.mesh.bvh().overlapping::<()>(&plane.aabb().expanded(margin + plane.slack), |triangle| {
        for k in 0..D::AXES {
            let corner = plane.mesh.face(triangle).triangle.corners[k] - plane.origin;
            let (depth, id) = (corner.dot(patch.normal), combine_ids(triangle, k as u32));
            if depth >= -margin {
                patch.add(PatchPoint { position: corner - patch.normal * depth, depth, id, triangle });
            }
        }
        Continue(())
    });
    patch.manifold()
}
