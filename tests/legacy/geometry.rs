//! The closest points and clipping, where the article's answers do not reach: degenerate and crowded cases.

use glam::{DQuat, DVec3, Vec3};

use crate::random::{Random, rounds};
use crate::routines::{Answer, ROUTINES};
use crate::shapes::Block;

fn call(name: &str, inputs: &[Vec3]) -> Answer {
    let inputs: Vec<_> = inputs.iter().map(|input| input.to_array().to_vec()).collect();
    ROUTINES.iter().find(|routine| routine.name == name).unwrap().call(&inputs)
}

fn points(name: &str, inputs: &[Vec3]) -> Vec<Vec3> {
    call(name, inputs).outputs.concat().chunks_exact(3).map(Vec3::from_slice).collect()
}

/// Clips to the cube whose half extents are 1.
fn clip_quad(quad: [Vec3; 4]) -> Vec<Vec3> {
    let outputs = call("clipQuadToBox", &[&quad[..], &[Vec3::ZERO], &Vec3::AXES, &[Vec3::ONE]].concat()).outputs;
    outputs[0].chunks(3).take(outputs[1][0] as usize).map(Vec3::from_slice).collect()
}

fn square(turn: DQuat, half: f64) -> [Vec3; 4] {
    [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| (turn * DVec3::new(x, y, 0.0) * half).as_vec3())
}

#[test]
fn segment_of_no_length_is_its_end() {
    assert_eq!(points("closestPointOnLineSegment3D", &[Vec3::ONE, Vec3::ONE, Vec3::ZERO]), [Vec3::ONE]);
}

#[test]
fn line_with_no_direction_is_a_point_and_parallel_lines_give_the_first_origin() {
    let nearest = |first, second| points("closestPointsOnLines", &[Vec3::ZERO, first, Vec3::ONE, second]);
    assert_eq!(nearest(Vec3::ZERO, Vec3::X), [Vec3::ZERO, Vec3::new(0.0, 1.0, 1.0)]);
    assert_eq!(nearest(Vec3::X, Vec3::ZERO), [Vec3::X, Vec3::ONE]);
    assert_eq!(nearest(Vec3::ZERO, Vec3::ZERO), [Vec3::ZERO, Vec3::ONE]);
    assert_eq!(nearest(Vec3::X, Vec3::X * -3.0), [Vec3::ZERO, Vec3::new(0.0, 1.0, 1.0)]);
    assert_eq!(nearest(Vec3::X * 2f32.powi(-100), Vec3::Y * 2f32.powi(59)), [Vec3::X, Vec3::new(1.0, 0.0, 1.0)]);
}

#[test]
fn quad_with_repeated_corners_is_a_triangle_a_segment_or_a_point() {
    let (a, b, c) = (Vec3::ZERO, Vec3::X, Vec3::Y);
    let nearest = |[c1, c2, c3, c4]: [Vec3; 4], point| points("closestPointOnQuad", &[c1, c2, c3, c4, point])[0];
    assert_eq!(nearest([a, a, b, c], Vec3::new(0.25, 0.25, 1.0)), Vec3::new(0.25, 0.25, 0.0));
    assert_eq!(nearest([a, b, b, a], Vec3::new(0.25, 0.25, 1.0)), b * 0.25);
    assert_eq!(nearest([b; 4], Vec3::ONE), b);
}

#[test]
fn closest_point_on_a_square_is_the_clamped_one() {
    let mut random = Random::new(3);
    for _ in rounds(1000) {
        let (turn, local) = (random.turn(), random.point(2.0));
        let found = points("closestPointOnQuad", &[&square(turn, 1.0)[..], &[(turn * local).as_vec3()]].concat());
        assert!(found[0].as_dvec3().distance(turn * local.clamp(-DVec3::ONE, DVec3::ONE).with_z(0.0)) < 1e-5);
    }
}

#[test]
fn point_on_a_plane_is_in_front_of_it_however_far_from_the_origin() {
    let in_front = |y: f32| call("isPointInFrontOfPlane", &[Vec3::new(1e9, y, 0.0), Vec3::X * 1e9, Vec3::ONE]).returned;
    assert_eq!([in_front(-1e-3), in_front(0.0)], [Some(0), Some(1)]);
}

#[test]
fn segment_wholly_beyond_a_side_is_not_cut_by_it() {
    let ends = [Vec3::new(-3.0, 2.0, 0.0), Vec3::new(3.0, 2.0, 0.0)];
    let found = points("clipLineSegmentToBox", &[&ends[..], &[Vec3::ZERO], &Vec3::AXES, &[Vec3::ONE]].concat());
    assert_eq!(found, [Vec3::new(-1.0, 2.0, 0.0), Vec3::new(1.0, 2.0, 0.0)]);
}

#[test]
fn quad_on_a_face_keeps_its_corners_and_one_outside_has_none() {
    let on_top = square(DQuat::IDENTITY, 1.0).map(|corner| corner + Vec3::Z);
    assert_eq!(clip_quad(on_top), on_top);
    assert_eq!(clip_quad(on_top.map(|corner| corner + Vec3::Z)), []);
}

#[test]
fn quad_that_all_six_sides_cut_gives_eight_corners_of_the_overlap() {
    // The plane meets the cube in a hexagon that reaches √2, whose corners this square cuts and is cut by.
    let plane = DQuat::from_rotation_arc(DVec3::Z, DVec3::ONE.normalize());
    let cube = Block::new(3, DVec3::ZERO, DVec3::ONE, DQuat::IDENTITY);
    for step in 0..100 {
        let turn = plane * DQuat::from_rotation_z(0.02 * f64::from(step));
        let sheet = Block::new(3, DVec3::ZERO, DVec3::new(1.15, 1.15, 0.0), turn);
        let corners = clip_quad(square(turn, 1.15));
        assert_eq!(corners.len(), 8);
        for corner in corners.iter().map(|corner| corner.as_dvec3()) {
            assert!(cube.distance(corner).max(sheet.distance(corner)) < 1e-5);
        }
    }
}
