//! What the article's routines cannot show: ids, margins, and the paths that only rounding leads to.

use super::*;
use crate::math::Quaternion;

fn pose(position: Vec3, turn: Vec3) -> Pose<D3> {
    Pose { position, rotation: Quaternion::from_scaled_axis(turn) }
}

fn cubes(first: Pose<D3>, margin: f32) -> Option<BoxBox> {
    BoxBox::new(Vec3::ONE, &first, Vec3::ONE, &Pose::IDENTITY, margin).ok()
}

/// Asserts that a point is on each face of a cube that the bits name, and returns how many those are.
fn faces_under(point: Vec3, pose: &Pose<D3>, bits: u32) -> u32 {
    for face in (0..6).filter(|face| bits >> face & 1 != 0) {
        assert!(
            (pose.inverse_transform_point(point)[face / 2] - [1.0, -1.0][face % 2]).abs() < 2e-4,
            "{point} {pose:?} {bits:b}"
        );
    }
    bits.count_ones()
}

#[test]
fn ids_name_the_faces_that_each_point_is_on() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = |reach: f32| Vec3::from_array([0; 3].map(|_| (2.0 * random.f32() - 1.0) * reach));
    let mut seen = 0;
    for tilt in [3.0, 0.01].repeat(2000) {
        let mut first = pose(vector(2.2), vector(tilt));
        first.rotation = first.rotation * Quaternion::from_scaled_axis(vector(3.0) * Vec3::Y);
        let (Some(pair), mut ids) = (cubes(first, 0.05), Vec::new()) else { continue };
        pair.contact(|point| {
            let on_first = faces_under(point.first, &first, point.id & 0xff);
            // A corner meets a face, or an edge an edge.
            assert_eq!(on_first + faces_under(point.second, &Pose::IDENTITY, point.id >> 8), 4);
            assert!(!ids.contains(&point.id));
            ids.push(point.id);
        });
        seen += ids.len();
    }
    assert!(seen > 4000);
}

#[test]
fn gap_within_the_margin_is_a_contact_of_negative_depth() {
    let above = pose(Vec3::new(0.5, 2.25, 0.5), Vec3::ZERO);
    assert!(cubes(above, 0.2).is_none());
    let manifold = cubes(above, 0.25).unwrap().manifold().unwrap();
    assert_eq!((manifold.normal, manifold.points.map(|point| point.depth)), (Vec3::Y, [-0.25; 4]));
}

#[test]
fn gap_between_corners_has_no_patch() {
    let pair = cubes(pose(Vec3::splat(2.25), Vec3::ZERO), 0.5).unwrap();
    assert_eq!((pair.depth(), pair.manifold()), (-0.25, None));
}

#[test]
fn octagon_is_cut_to_every_other_corner() {
    let twisted = pose(Vec3::Y * 1.99, Vec3::Y * core::f32::consts::FRAC_PI_4);
    let manifold = cubes(twisted, 0.0).unwrap().manifold().unwrap();
    assert_eq!(manifold.count, 4);
    let sum: Vec3 = manifold.points.iter().map(|point| point.second).sum();
    assert!(sum.distance(Vec3::Y * 4.0) < 1e-5, "{manifold:?}");
}

#[test]
fn lone_contact_of_a_corner_in_a_face_is_the_one_that_the_patch_finds() {
    let pair = cubes(pose(Vec3::Y * 2.5, Vec3::new(0.6, 0.0, 0.6)), 0.0).unwrap();
    let (manifold, (normal, point)) = (pair.manifold().unwrap(), pair.fallback_contact().unwrap());
    let wanted = manifold.points[0];
    assert_eq!((manifold.count, normal, point.id), (1, Vec3::Y, wanted.id));
    assert!(point.first.distance(wanted.first) + point.second.distance(wanted.second) < 1e-5);
}
