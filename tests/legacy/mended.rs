//! The box pairs that the article's C gets wrong. Its other faults are with their routines, and in misuse.rs.

use glam::{DQuat, DVec3, dvec3};

use crate::shapes::{Block, Contact, Twin};

fn turn(w: f64, x: f64, y: f64, z: f64) -> DQuat {
    DQuat::from_xyzw(x, y, z, w).normalize()
}

fn at_origin(axes: usize, half: DVec3) -> Block {
    Block::new(axes, DVec3::ZERO, half, DQuat::IDENTITY)
}

/// The contact, whose points must be on both surfaces.
fn contact(first: Block, second: Block) -> Contact {
    let contact = first.test(&second, Twin::Plain).unwrap();
    for &[a, b] in &contact.points {
        assert!(first.distance(a).abs().max(second.distance(b).abs()) < 1e-3, "{contact:?}");
    }
    contact
}

fn assert_depths(contact: &Contact, count: usize, depth: f64) {
    assert_eq!(contact.points.len(), count, "{contact:?}");
    assert!(contact.depths().iter().all(|found| (found - depth).abs() < 1e-5), "{contact:?}");
}

#[test]
fn three_corners_behind_a_face_give_the_whole_clipped_patch() {
    let tilted = Block::new(3, dvec3(0.0, -2.0, 0.0), DVec3::ONE, turn(1.0, 7.0, 7.0, 0.0));
    assert_eq!(contact(tilted, at_origin(3, dvec3(1.0, 1.0, 0.1))).points.len(), 4);
}

#[test]
fn crate_on_a_turned_crate_touches_at_four_corners() {
    let upper = Block::new(3, dvec3(0.0, 1.49, 0.0), DVec3::splat(0.5), turn(2.0, 0.0, 3.0, 0.0));
    assert_depths(&contact(upper, Block::new(3, DVec3::ZERO, DVec3::ONE, turn(3.0, 0.0, 2.0, 0.0))), 4, 0.01);
}

#[test]
fn cube_twisted_on_a_plate_touches_at_eight_crossings() {
    let cube = Block::new(3, DVec3::Z, DVec3::ONE, turn(5.0, 0.0, 0.0, 4.0));
    assert_depths(&contact(cube, at_origin(3, dvec3(1.0, 1.0, 0.1))), 8, 0.1);
}

#[test]
fn plate_sunk_past_its_thickness_still_touches() {
    let plate = Block::new(3, dvec3(0.0, -0.8, 0.0), dvec3(1.0, 0.1, 1.0), DQuat::IDENTITY);
    assert_depths(&contact(plate, at_origin(3, DVec3::ONE)), 4, 0.3);
}

#[test]
fn square_through_a_thin_bar_has_its_full_depth() {
    let square = Block::new(2, dvec3(0.0, -0.9, 0.0), DVec3::ONE, DQuat::from_rotation_z(0.1));
    let depth = 0.1f64.cos() + 0.1f64.sin() - 0.8;
    assert!((contact(square, at_origin(2, dvec3(1.0, 0.1, 0.0))).deepest() - depth).abs() < 1e-5);
}

#[test]
fn nearly_parallel_beams_are_parted_by_their_edges() {
    let beam = Block::new(3, dvec3(0.0, -1.55, -2.0), dvec3(10.0, 1.0, 1.0), turn(1000.0, 0.0, 3.0, 3.0));
    assert_eq!(beam.test(&at_origin(3, dvec3(10.0, 0.5, 1.0)), Twin::Deep), None);
}

#[test]
fn face_that_six_sides_cut_gives_at_most_eight_points() {
    let first = Block::new(3, dvec3(0.4, -0.1, 0.4), dvec3(0.9, 1.0, 1.0), turn(5.0, 2.0, 4.0, 1.0));
    let contact = first.test(&at_origin(3, dvec3(0.7, 0.9, 0.4)), Twin::Deep).unwrap();
    assert!((1..=8).contains(&contact.points.len()));
}

#[test]
fn long_quaternion_does_not_grow_its_box() {
    let cube = Block::new(3, dvec3(0.0, 2.01, 0.0), DVec3::ONE, DQuat::IDENTITY * 1.01);
    assert_eq!(cube.test(&at_origin(3, DVec3::ONE), Twin::Deep), None);
}

#[test]
fn shallow_contact_is_found_far_from_the_origin() {
    let first = Block::new(2, dvec3(9997.8, 1e4, 0.0), DVec3::ONE, DQuat::from_rotation_z(0.3));
    let second = at_origin(2, dvec3(1.0, 0.5, 0.0)).moved(dvec3(1e4, 1e4, 0.0));
    // Floats are 0.001 apart here.
    assert!((contact(first, second).deepest() - 0.0012).abs() < 1e-3);
}
