//! Pairs that other libraries were reported to get wrong.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::{collide, separation};
use crate::solid::Solid;

fn solid(kind: i32, size: &[f32], position: [f64; 3]) -> Solid {
    Solid::new(3, kind, size).at(position)
}

fn flat(kind: i32, size: [f32; 2], [x, y]: [f64; 2]) -> Solid {
    Solid::new(2, kind, &size).at([x, y, 0.0])
}

fn polygon(points: &[[f64; 2]]) -> Solid {
    Solid::hull(2, points.iter().map(|&[x, y]| DVec3::new(x, y, 0.0)))
}

/// In both orders, the pair has this depth and normal, and at least so many points.
#[track_caller]
fn expect(a: &Solid, b: &Solid, depth: f64, normal: [f64; 3], points: usize) {
    let slack = 2e-5 * (a.position.length() + a.height_along(DVec3::X) + a.height_along(-DVec3::X));
    for (a, b, normal) in [(a, b, DVec3::from(normal)), (b, a, -DVec3::from(normal))] {
        let manifold = collide(a, b, 0.0).expect("they touch");
        assert!(manifold.points.len() >= points, "{manifold:?}");
        for found in [manifold, separation(a, b)] {
            found.check(a, b, slack, 0.0);
            assert!((found.depth() - depth).abs() < slack && found.normal.distance(normal) < 0.01, "{found:?}");
        }
    }
}

/// <https://github.com/dimforge/parry/issues/315>
#[test]
fn cubes_exactly_face_to_face_touch_along_that_face() {
    let cube = |x| solid(KL_BOX, &[0.5; 3], [x, 0.5, 0.5]);
    expect(&cube(1.5), &cube(0.5), 0.0, [1.0, 0.0, 0.0], 4);
}

/// <https://github.com/dimforge/parry/issues/70>
#[test]
fn a_capsule_sunk_in_a_large_box_is_found_at_every_height() {
    let ground = solid(KL_BOX, &[50.0; 3], [0.0, -50.0, 0.0]);
    for height in (-8..20).map(|step| f64::from(step) / 20.0) {
        expect(&solid(KL_CAPSULE, &[0.5, 0.5], [0.0, height, 0.0]), &ground, 1.0 - height, [0.0, 1.0, 0.0], 1);
    }
}

/// <https://github.com/dimforge/parry/issues/205>
#[test]
fn a_capsule_against_a_large_triangle_has_a_depth() {
    let triangle = polygon(&[[64.0, 507.0], [440.0, 326.0], [1072.0, 507.0]]);
    expect(&flat(KL_CAPSULE, [10.0, 5.0], [381.592, 348.491]), &triangle, 9.436_296, [-0.433_744, -0.901_036, 0.0], 1);
}

/// <https://github.com/dimforge/ncollide/issues/157>
#[test]
fn a_cylinder_touches_the_edge_of_a_thin_box_far_from_the_origin() {
    let (pillar, wall) = (
        solid(KL_CYLINDER, &[0.5, 0.925], [10.97, 0.925, 61.02]),
        solid(KL_BOX, &[0.05, 0.75, 0.5], [11.5, 0.75, 60.5]),
    );
    expect(&pillar, &wall, 0.019_583_5, [-0.999_133, 0.0, 0.041_630], 2);
}

/// <https://github.com/danfis/libccd/issues/25>
#[test]
fn cubes_stacked_on_one_axis_have_a_depth_and_a_normal() {
    let cube = |z| solid(KL_BOX, &[1.0; 3], [0.0, 0.0, z]);
    expect(&cube(1.9), &cube(0.0), 0.1, [0.0, 0.0, 1.0], 4);
}

/// <https://github.com/flexible-collision-library/fcl/issues/628>
#[test]
fn a_box_inside_another_with_flush_sides_leaves_by_the_shortest_way() {
    let (lid, chest) =
        (solid(KL_BOX, &[0.5, 0.1, 1.0], [0.5, 0.9, 1.0]), solid(KL_BOX, &[0.5, 0.5, 1.0], [0.5, 0.5, 1.0]));
    expect(&lid, &chest, 0.2, [0.0, 1.0, 0.0], 4);
}

/// <https://github.com/coal-library/coal/issues/344>
#[test]
fn overlapping_spheres_have_a_normal() {
    let sphere = |x| solid(KL_SPHERE, &[0.5], [x, 0.0, 0.0]);
    expect(&sphere(-0.9), &sphere(0.0), 0.1, [-1.0, 0.0, 0.0], 1);
}

/// <https://github.com/google-deepmind/mujoco/issues/1800>
#[test]
fn a_slab_deep_through_a_wall_touches_it() {
    let slab = solid(KL_BOX, &[0.65, 0.48, 0.04], [1.101_645_54, -0.113_893_16, 0.74]);
    let slab = slab.turned(DQuat::from_xyzw(0.0, 0.0, 0.937_378_32, -0.348_312_9));
    expect(&slab, &solid(KL_BOX, &[0.1, 1.2, 1.4], [1.4, 0.0, 1.425]), 0.607_368, [-1.0, 0.0, 0.0], 1);
}

/// <https://github.com/google-deepmind/mujoco_warp/issues/1555>
#[test]
fn a_cylinder_on_its_side_has_two_points() {
    let battery = solid(KL_CYLINDER, &[0.009, 0.0325], [0.0, 0.0089, 0.0]).turned(DQuat::from_rotation_z(FRAC_PI_2));
    expect(&battery, &solid(KL_BOX, &[0.5, 0.02, 0.5], [0.0, -0.02, 0.0]), 1e-4, [0.0, 1.0, 0.0], 2);
}

/// <https://github.com/RobotLocomotion/drake/issues/8049>
#[test]
fn an_upside_down_cylinder_on_a_plane_is_measured_from_its_lower_cap() {
    let cylinder = solid(KL_CYLINDER, &[0.05, 0.1], [0.0, 0.0, 0.049]).turned(DQuat::from_rotation_x(FRAC_PI_2 + PI));
    let plane = solid(KL_PLANE, &[], [0.0; 3]).turned(DQuat::from_rotation_x(FRAC_PI_2));
    expect(&cylinder, &plane, 0.051, [0.0, 0.0, 1.0], 4);
}

/// <https://github.com/RandyGaul/cute_headers/issues/158>
#[test]
fn a_capsule_whose_axis_passes_through_a_triangle_leaves_sideways() {
    let triangle = polygon(&[[0.0, 1.0], [-1.0, 1.0], [1.0, -1.0]]).at([0.5, 1.5, 0.0]);
    expect(&flat(KL_CAPSULE, [0.4, 1.5], [0.0, 1.5]), &triangle, 0.9, [-1.0, 0.0, 0.0], 1);
}

/// <https://github.com/RandyGaul/cute_headers/issues/366>
#[test]
fn polygons_given_only_as_points_have_a_manifold() {
    let small = polygon(&[[-0.05, -1.04], [0.05, -1.04], [0.05, -0.94], [-0.05, -0.94]]);
    expect(&small, &polygon(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]), 0.06, [0.0, -1.0, 0.0], 2);
}

/// <https://github.com/idmillington/cyclone-physics/issues/34>
#[test]
fn a_sphere_whose_centre_is_in_a_box_leaves_by_the_nearest_face() {
    let (sphere, slab) = (solid(KL_SPHERE, &[0.5], [0.2, 0.7, -0.1]), solid(KL_BOX, &[2.0, 1.0, 2.0], [0.0; 3]));
    expect(&sphere, &slab, 0.8, [0.0, 1.0, 0.0], 1);
}

/// <https://github.com/NewKrok/nape-js/pull/101>
#[test]
fn parallel_capsules_have_two_points() {
    let capsule = |position| flat(KL_CAPSULE, [0.5, 1.0], position);
    expect(&capsule([0.95, 0.5]), &capsule([0.0, 0.0]), 0.05, [1.0, 0.0, 0.0], 2);
}

/// <https://github.com/ashoulson/VolatilePhysics/issues/7>
#[test]
fn bars_that_cross_with_no_corner_inside_the_other_touch() {
    let bar = flat(KL_BOX, [2.0, 0.2], [0.3, 0.5]).turned(DQuat::from_rotation_z(0.1));
    expect(&bar, &flat(KL_BOX, [0.2, 2.0], [0.0, 0.0]), 1.742_423, [-0.099_833, 0.995_004, 0.0], 1);
}
