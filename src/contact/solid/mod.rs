//! Any pair in 3D, in two steps: find the normal, then clip the features that face each other along it.
//!
//! The normal comes from a closed form where one can be shown to be right, and otherwise from GJK and EPA. The work is
//! in double precision, so that a pebble rests on a field as well as on a brick.

mod epa;
mod feature;
mod gjk;
mod pair;
mod patch;
pub(super) mod reduce;
mod simplex;
mod support;

use glam::{DMat3, DVec3};

use self::feature::{Feature, View};
use self::pair::{Closest, Pair};
use self::reduce::{Spot, Spots, reduce};
use super::{BoxBox, Convex, Manifold, Narrowphase, Point, Wanted, ball};
use crate::math::{D3, Pose, Quaternion, Rotation, Vec3, max};

/// The id of a point that is on no flat feature, and so is alone in its manifold.
const LONE: u32 = u32::MAX;

impl Narrowphase for D3 {
    #[inline(always)]
    fn boxes(
        first: Vec3,
        first_pose: &Pose<D3>,
        second: Vec3,
        second_pose: &Pose<D3>,
        margin: f32,
    ) -> Option<(f32, Option<Manifold<D3>>)> {
        let boxes = BoxBox::new(first, first_pose, second, second_pose, margin)?;
        Some((boxes.depth(), boxes.manifold()))
    }

    #[inline(always)]
    fn face(shape: &Convex<D3>, rotation: Quaternion, toward: Vec3, mut corner: impl FnMut(Vec3, u32)) {
        let (across, along) = toward.as_dvec3().any_orthonormal_pair();
        let from_contact = DMat3::from_cols(across, along, toward.as_dvec3());
        let view = View { axes: from_contact.transpose() * rotation.matrix().as_dmat3(), origin: DVec3::ZERO };
        let mut face = Feature::new();
        face.find(shape, &view, 1.0);
        face.corners.iter().for_each(|found| corner((from_contact * found.at).as_vec3(), found.vertex));
    }

    fn contact(
        first: &Convex<D3>,
        first_pose: &Pose<D3>,
        second: &Convex<D3>,
        second_pose: &Pose<D3>,
        margin: f32,
        mut wanted: Wanted,
    ) -> Option<Manifold<D3>> {
        let sizes = [first.size(), second.size()];
        if let Convex::Ball { radius } = *first {
            let centre = first_pose.position;
            if let Some(nearest) = second.nearest(second_pose.unapply(centre).as_dvec3()) {
                let normal = || second_pose.rotation.apply(nearest.normal.as_vec3());
                return ball::above(centre, radius, normal, (nearest.distance - second.rounding()) as f32, margin);
            }
            wanted = Wanted::Deepest;
        } else if sizes[0] > sizes[1] {
            // The smaller shape is the likelier to lie wholly over a face of the other.
            let mut manifold =
                general([second, first], [second_pose, first_pose], [sizes[1], sizes[0]], margin, wanted);
            manifold.iter_mut().for_each(Manifold::flip);
            return manifold;
        }
        general([first, second], [first_pose, second_pose], sizes, margin, wanted)
    }
}

fn general(
    shapes: [&Convex<D3>; 2],
    poses: [&Pose<D3>; 2],
    sizes: [f32; 2],
    margin: f32,
    wanted: Wanted,
) -> Option<Manifold<D3>> {
    let to_world = poses[1].rotation.matrix().as_dmat3();
    let pair = Pair::new(shapes, poses, &to_world, sizes, wanted);
    let (margin, radii) = (f64::from(margin), shapes[0].rounding() + shapes[1].rounding());
    let Closest { normal, distance, first } = pair.closest(margin + radii + pair.rounding)?;

    // The contact's frame has the normal for z, and the second shape's origin.
    let (across, along) = normal.any_orthonormal_pair();
    let from_contact = DMat3::from_cols(across, along, normal);
    let to_contact = from_contact.transpose();
    let origin = to_contact * pair.origin;
    let deepest =
        Spot { first: to_contact * first - DVec3::Z * shapes[0].rounding(), depth: radii - distance, id: LONE };

    let mut spots = Spots::new();
    if wanted == Wanted::All {
        let (mut first, mut second) = (Feature::new(), Feature::new());
        first.find(shapes[0], &View { axes: to_contact * pair.axes, origin }, -1.0);
        second.find(shapes[1], &View { axes: to_contact, origin: DVec3::ZERO }, 1.0);
        patch::overlap(&mut first, &mut second, -margin - pair.tolerance, pair.slack, &mut spots);
    }

    let to_world = to_world * from_contact;
    let mut manifold = Manifold::new(to_world.z_axis.as_vec3());
    reduce(&spots, deepest, pair.slack, |spot| {
        let first = poses[0].position.as_dvec3() + to_world * (spot.first - origin);
        let depth = max(spot.depth, 0.0 - margin);
        let second = first + to_world.z_axis * depth;
        let mut id = spot.id;
        while manifold.points().iter().any(|point| point.id == id) {
            id = id.wrapping_add(1); // The names of a large hull's features can clash.
        }
        manifold.push(Point { first: first.as_vec3(), second: second.as_vec3(), depth: depth as f32, id });
    });
    Some(manifold)
}
