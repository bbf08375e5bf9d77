//! The depth and normal of a shape that has sunk into a mesh's edges, corners and inner walls.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::levels::{block, terrain, tile, tiled_floor};
use super::{Contact, Thing};
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds, rounded};

fn deepest(contacts: &[Contact]) -> f64 {
    contacts.iter().map(Contact::depth).fold(0.0, f64::max)
}

#[test]
fn a_crate_just_inside_a_wall_is_not_lifted_to_its_top() {
    for axes in [2, 3] {
        let mesh = Thing::mesh(axes, &block(axes, DVec3::NEG_ONE, DVec3::ONE));
        for (step, side) in (0..=20).flat_map(|step| [(step, 1.0), (step, -1.0)]) {
            let z = if axes == 3 { 0.11 * f64::from(step) - 1.1 } else { 0.0 };
            let shape = Solid::new(axes, KL_BOX, &[0.2, 0.4, 0.4][..axes]).at([1.19 * side, 1.135, z]);
            let [contact] = &Thing::from(&shape).collide(&mesh, 0.0)[..] else { panic!("one contact at {z}") };
            assert!(contact.normal == DVec3::X * side && (contact.depth() - 0.01).abs() < 1e-5, "{contact:?}");
        }
    }
}

/// The solid block has tests of its own against the oracle.
#[test]
fn the_corner_of_a_closed_mesh_is_as_deep_as_that_of_the_solid() {
    for mut random in Random::both() {
        let axes = random.axes;
        for half in [DVec3::ONE, DVec3::new(0.04, 1.0, 0.04)] {
            let mesh = Thing::mesh(axes, &block(axes, -half, half));
            let solid = Thing::from(&Solid::new(axes, KL_BOX, &half.as_vec3().to_array()[..axes]));
            for _ in rounds(400) {
                let kind = *random.source.choice(kinds(axes)).unwrap();
                let outward = (random.point(1.0).abs() + random.point(0.05).abs()).normalize();
                let signs = random.point(1.0).signum() * DVec3::new(1.0, 1.0, (axes - 2) as f64);
                let shape = random.shape(kind).turned(random.turn()).at((half + outward * 3.0) * signs);
                let way = outward * signs * -3.0;
                let Some(hit) = Thing::from(&shape).slide(way, &solid) else { continue };
                let shape = Thing::from(&shape.at(shape.position + way * hit.t - hit.normal * 0.01));
                let (depth, contacts) = (-shape.gap(&solid).distance, shape.collide(&mesh, 0.0));
                assert!((deepest(&contacts) - depth).abs() < 2.5e-3, "{depth} {contacts:?} {shape:?}");
            }
        }
    }
}

#[test]
fn a_prism_sunk_where_inner_walls_meet_is_pushed_up() {
    let rim = |k: u32| DQuat::from_rotation_x(TAU * f64::from(k) / 6.0) * DVec3::NEG_Y * 0.3;
    let prism = Solid::hull(3, (0..6).flat_map(|k| [-0.7, 0.7].map(|x| rim(k) + DVec3::X * x)));
    let mesh = Thing::mesh(3, &tiled_floor(3));
    for past_wall in [-2e-3, -5e-4, 0.0, 5e-4, 1e-3, 2e-3] {
        let contacts = Thing::from(&prism.at([0.7 - past_wall, 0.28, 1.0])).collide(&mesh, 0.4);
        let [contact] = &contacts[..] else { panic!("{past_wall}: {contacts:?}") };
        assert!(contact.normal == DVec3::Y && (contact.depth() - 0.02).abs() < 1e-5, "{contact:?}");
    }
}

#[test]
fn a_tip_sunk_under_a_crease_is_pushed_by_both_sides() {
    for axes in [2, 3] {
        let valley = Thing::mesh(axes, &terrain(axes, 1.0, |x, _| 0.5 * x.abs()));
        let base = [[-0.2, 1.0, -0.2], [0.2, 1.0, -0.2], [0.0, 1.0, 0.2]].map(DVec3::from);
        let corners = base[..axes].iter().map(|corner| corner.with_z(corner.z * (axes - 2) as f64));
        let spike = Solid::hull(axes, corners.chain([DVec3::ZERO])).at([0.0, -0.02, 0.3 * (axes - 2) as f64]);
        let contacts = Thing::from(&spike).collide(&valley, 0.0);
        for side in [-0.5, 0.5] {
            let normal = DVec3::new(side, 1.0, 0.0).normalize();
            let pushes =
                |it: &Contact| it.normal.distance(normal) < 1e-5 && (it.depth() - 0.02 * normal.y).abs() < 1e-5;
            assert!(contacts.len() == 2 && contacts.iter().any(pushes), "{contacts:?}");
        }
    }
}

#[test]
fn a_rod_that_passes_under_a_ledge_does_not_touch_it() {
    for axes in [2, 3] {
        let ledge = Thing::mesh(axes, &tile(axes, [0.0, 4.0], [-4.0, 4.0], |_, _| 0.0));
        let rod = Solid::new(axes, KL_CAPSULE, &[0.01, 1.0]).turned(DQuat::from_rotation_z(FRAC_PI_2 - 0.1));
        assert_eq!(Thing::from(&rod.at([-0.5, 0.01, 0.0])).collide(&ledge, 0.0), []);
    }
}

#[test]
fn a_ball_at_the_hub_of_ten_thousand_triangles_has_one_contact() {
    const COUNT: u32 = 10_000;
    for fall in [0.0, 3.0] {
        let rim = |k: u32| {
            rounded(
                DQuat::from_rotation_y(TAU * f64::from(k % COUNT) / f64::from(COUNT)) * DVec3::new(10.0, -fall, 0.0),
            )
        };
        let fan: Vec<_> = (0..COUNT).map(|k| [DVec3::ZERO, rim(k), rim(k + 1)]).collect();
        let centre = DVec3::new(0.01, 0.495, 0.02);
        let contacts = Thing::from(&Solid::new(3, KL_SPHERE, &[0.5]).at(centre)).collide(&Thing::mesh(3, &fan), 0.0);
        let way_out = if fall == 0.0 { DVec3::Y * centre.y } else { centre };
        let [contact] = &contacts[..] else { panic!("{contacts:?}") };
        assert!(contact.normal.distance(way_out.normalize()) < 1e-4, "{contact:?}");
        assert!((contact.depth() + way_out.length() - 0.5).abs() < 1e-5, "{contact:?}");
    }
}

#[test]
fn a_disc_bridges_two_ledges_with_its_rim() {
    let ledges = [[-4.0, -0.45], [0.45, 4.0]].map(|x| tile(3, x, [-4.0, 4.0], |_, _| 0.0));
    let disc = Solid::new(3, KL_CYLINDER, &[0.5, 0.05]).turned(DQuat::from_rotation_y(0.7)).at(DVec3::Y * 0.0499);
    let [contact] = &Thing::from(&disc).collide(&Thing::mesh(3, &ledges.concat()), 0.01)[..] else { panic!("one") };
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        assert!(contact.points.iter().any(|it| it.first.x * x > 0.44 && it.first.z * z > 0.1), "{contact:?}");
    }
}

#[test]
fn a_drum_just_onto_a_ledge_is_not_pushed_off_it_by_the_pillar_that_it_grazes() {
    let ledge = block(3, DVec3::new(0.0, -2.0, -2.0), DVec3::new(4.0, 0.0, 0.2));
    let pillar = block(3, DVec3::new(0.0, -0.2, 0.0), DVec3::new(4.0, 2.0, 2.0));
    let drum = Thing::from(&Solid::new(3, KL_CYLINDER, &[0.2, 0.25]).at([-0.108, 0.235, -0.167]));
    for parts in [[&ledge[..], &pillar], [&pillar[..], &ledge]] {
        let contacts = drum.collide(&Thing::mesh(3, &parts.concat()), 0.0);
        assert!((deepest(&contacts) - 0.015).abs() < 1e-4, "{contacts:?}");
    }
}

#[test]
fn a_tread_under_a_ramp_does_not_reach_out_past_its_nose() {
    let (ramp, tread) = (|_: f64, z: f64| -0.5 * z, |_: f64, _: f64| 0.0);
    let parts = [
        tile(3, [-4.0, 4.0], [-2.0, 0.0], ramp),
        tile(3, [-4.0, 4.0], [0.0, 2.0], ramp),
        tile(3, [-4.0, 4.0], [-0.4, 0.0], tread),
    ];
    let (mesh, up) = (Thing::mesh(3, &parts.concat()), DVec3::new(0.0, 1.0, 0.5).normalize());
    for step in 0..40 {
        let turn = DQuat::from_rotation_x(0.5f64.atan() + 0.01);
        let shape = Solid::new(3, KL_BOX, &[0.3; 3]).turned(turn);
        let along = DVec3::new(0.0, -0.5, 1.0) * (0.01 * f64::from(step) - 0.4);
        let shape = shape.at(along + up * (shape.height_along(-up) - 0.01));
        let contacts = Thing::from(&shape).collide(&mesh, 0.0);
        assert!((0.009..0.03).contains(&deepest(&contacts)), "{step} {contacts:?}");
    }
}
