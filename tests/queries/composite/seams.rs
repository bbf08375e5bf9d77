//! Seams never trip a shape, and real edges do.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::levels::{block, cells, terrain, tile, tiled_floor, untidy_floor};
use super::{Contact, Corners, Thing};
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds};

/// Ways to make the floor y = 0.
fn floors(random: &mut Random) -> [Vec<Corners>; 5] {
    let axes = random.axes;
    let mut noisy = terrain(axes, 1.0, |_, _| 0.0);
    noisy.as_flattened_mut().iter_mut().for_each(|corner| *corner += random.point(1e-5));
    [terrain(axes, 1.0, |_, _| 0.0), terrain(axes, 0.125, |_, _| 0.0), untidy_floor(random), tiled_floor(axes), noisy]
}

/// The solid, moved up or down until it is `depth` into the floor.
fn sunk(solid: &Solid, depth: f64) -> Solid {
    solid.at(solid.position + DVec3::Y * (solid.height_along(DVec3::NEG_Y) - depth))
}

/// Any shape that stands, lies or leans over the floor, often with its origin or a side exactly over a seam.
fn visitor(random: &mut Random, depth: f64) -> Solid {
    let kind = *random.source.choice(kinds(random.axes)).unwrap();
    let lying = DQuat::from_rotation_z(FRAC_PI_2);
    let turns = [DQuat::IDENTITY, lying, DQuat::from_scaled_axis(random.spin(0.03)), random.turn()];
    let solid = random.shape(kind).turned(*random.source.choice(&turns).unwrap());
    let (anywhere, seam) = (random.point(2.0), random.point(1.4).round());
    let places = [anywhere, seam, seam + DVec3::X * (solid.height_along(DVec3::NEG_X) + random.between(-2e-3, 2e-3))];
    sunk(&solid.at(*random.source.choice(&places).unwrap()), depth)
}

fn crate_at(axes: usize, x: f64) -> Solid {
    sunk(&Solid::new(axes, KL_BOX, &[0.6, 0.4, 0.6][..axes]).at(DVec3::X * x), 1e-3)
}

#[test]
fn any_flat_floor_gives_one_contact_straight_up() {
    for mut random in Random::both() {
        for (style, floor) in floors(&mut random).iter().enumerate() {
            for (turn, shift) in [(DQuat::IDENTITY, DVec3::ZERO), (random.turn(), random.point(30.0))] {
                let moved: Vec<_> = floor.iter().map(|corners| corners.map(|corner| turn * corner + shift)).collect();
                let mesh = Thing::mesh(random.axes, &moved);
                for _ in rounds(200) {
                    let depth = *random.source.choice(&[-0.2, -1e-3, 0.0, 1e-4, 5e-3, 0.02]).unwrap();
                    let solid = visitor(&mut random, depth);
                    let shape = Thing::from(&solid).posed(turn * solid.position + shift, turn * solid.turn);
                    let contacts = shape.collide(&mesh, 0.4);
                    let is_right = |contact: &Contact| {
                        contact.normal.distance(turn * DVec3::Y) < 0.01 && (contact.depth() - depth).abs() < 1e-3
                    };
                    assert!(contacts.len() == 1 && is_right(&contacts[0]), "{style} {depth} {contacts:?} {solid:?}");
                }
            }
        }
    }
}

#[test]
fn a_tip_sunk_just_past_an_inner_wall_is_pushed_up() {
    let corners = [DVec3::new(0.85, 0.3, 0.0), DVec3::new(0.3, 0.8, 0.0), DVec3::ZERO];
    let tip = Thing::from(&Solid::hull(2, corners).at(DVec3::new(0.998, -0.02, 0.0)));
    let [contact] = &tip.collide(&Thing::mesh(2, &tiled_floor(2)), 0.4)[..] else { panic!("one contact") };
    assert!(contact.normal == DVec3::Y && (contact.depth() - 0.02).abs() < 1e-5);
}

#[test]
fn a_pole_sunk_deep_in_small_triangles_is_pushed_up() {
    for axes in [2, 3] {
        let mesh = Thing::mesh(axes, &terrain(axes, 0.125, |_, _| 0.0));
        for (kind, size) in [(KL_CAPSULE, [0.05, 1.0, 0.0]), (KL_BOX, [0.05, 1.0, 0.05])] {
            let pole = Thing::from(&sunk(&Solid::new(axes, kind, &size[..axes]).at(DVec3::X * 0.01), 0.4));
            let [contact] = &pole.collide(&mesh, 0.1)[..] else { panic!("one contact") };
            assert!(contact.normal == DVec3::Y && (contact.depth() - 0.4).abs() < 1e-5);
        }
    }
}

#[test]
fn a_slanting_spike_is_as_deep_as_its_tip_under_the_next_triangle() {
    let mesh = Thing::mesh(3, &terrain(3, 0.125, |_, _| 0.0));
    let spike = Solid::hull(3, [DVec3::X * 0.72, DVec3::Y * 0.6, DVec3::Z * 0.48, DVec3::new(-0.432, -0.359, -0.288)]);
    let [contact] = &Thing::from(&spike.at([-0.1385, 0.339, 0.3515])).collide(&mesh, 0.4)[..] else {
        panic!("one contact")
    };
    assert!(contact.normal == DVec3::Y && (contact.depth() - 0.02).abs() < 1e-5, "{contact:?}");
}

#[test]
fn a_sliding_crate_keeps_its_own_corners_and_their_ids() {
    for mut random in Random::both() {
        for floor in floors(&mut random) {
            let (axes, mesh) = (random.axes, Thing::mesh(random.axes, &floor));
            let corners = |x: f64| {
                let [contact] = &Thing::from(&crate_at(axes, x)).collide(&mesh, 0.2)[..] else { panic!("one contact") };
                let corner = |at: DVec3| ((at - DVec3::X * x) * 100.0).round().to_array().map(|k| k as i32);
                let mut corners: Vec<_> = contact.points.iter().map(|point| (corner(point.first), point.id)).collect();
                corners.sort();
                corners
            };
            let first = corners(-1.01);
            assert!(first.len() == 2 * axes - 2 && first.iter().all(|([x, ..], _)| x.abs() == 60));
            (0..60).for_each(|step| assert_eq!(corners(f64::from(step) * 0.037 - 1.0), first));
        }
    }
}

#[test]
fn a_sweep_slides_over_seams_and_is_stopped_by_a_step() {
    for mut random in Random::both() {
        let axes = random.axes;
        for (style, mut floor) in floors(&mut random).into_iter().take(4).enumerate() {
            let (count, open) = (floor.len() as i32, Thing::mesh(axes, &floor));
            floor.extend(block(axes, DVec3::new(3.0, -0.2, -4.0), DVec3::new(4.0, 0.05, 4.0)));
            let stepped = Thing::mesh(axes, &floor);
            for kind in [KL_BOX, KL_SPHERE, KL_CAPSULE] {
                let shape = Thing::from(&sunk(&Solid::new(axes, kind, &[0.5; 3][..axes]).at(DVec3::X * -3.0), 0.0));
                assert!(shape.slide(DVec3::X * 6.4, &open).is_none(), "{style} {kind}");
                let (hit, ahead) = (shape.slide(DVec3::X * 6.4, &stepped).unwrap(), (0.25f64 - 0.45 * 0.45).sqrt());
                let ahead = if kind == KL_BOX { 0.5 } else { ahead };
                assert!((6.4 * hit.t + ahead - 6.0).abs() < 1e-4 && hit.triangle >= count, "{style} {hit:?}");
                assert!((hit.normal.x + 2.0 * ahead).abs() < 1e-3, "{style} {hit:?}");
                let buried = Thing::from(&sunk(&shape.solid, 0.1)).slide(DVec3::X, &open).unwrap();
                assert!(buried.inside && buried.normal.distance(DVec3::Y) < 1e-4, "{style} {kind} {buried:?}");
            }
        }
    }
}

#[test]
fn a_low_step_and_a_pillars_corner_push_a_crate_back() {
    for axes in [2, 3] {
        let step = block(axes, DVec3::new(1.0, 0.0, -4.0), DVec3::new(4.0, 0.02, 4.0));
        let mut pillar = block(axes, DVec3::new(0.0, 0.0, 0.0), DVec3::new(1.0, 3.0, 1.0));
        let turn = DQuat::from_rotation_y(if axes == 3 { 0.7 } else { 0.0 });
        pillar.as_flattened_mut().iter_mut().for_each(|corner| *corner = turn * *corner + DVec3::X);
        for obstacle in [step, pillar] {
            let mesh = Thing::mesh(axes, &[terrain(axes, 1.0, |_, _| 0.0), obstacle].concat());
            for depth in [-0.1, 0.0, 0.004] {
                let contacts = Thing::from(&crate_at(axes, 0.4 + depth)).collide(&mesh, 0.2);
                let pushes = |normal: DVec3, depth: f64| {
                    contacts.iter().any(|it| it.normal.distance(normal) < 1e-3 && (it.depth() - depth).abs() < 1e-4)
                };
                assert!(contacts.len() == 2 && pushes(DVec3::Y, 1e-3) && pushes(DVec3::NEG_X, depth), "{contacts:?}");
            }
        }
    }
}

#[test]
fn the_foot_of_a_ramp_is_not_a_step() {
    for mut random in Random::both() {
        for slope in [0.02, 0.2, 1.0] {
            let mesh = Thing::mesh(random.axes, &terrain(random.axes, 1.0, |x, _| slope * x.max(0.0)));
            let ramp = DVec3::new(-slope, 1.0, 0.0).normalize();
            for _ in rounds(200) {
                let solid = visitor(&mut random, 1e-3);
                let behind = solid.height_along(-ramp) / -ramp.x + random.between(-1e-3, 0.3);
                let solid = solid.at(solid.position - DVec3::X * behind);
                if solid.position.x.abs() < 2.0 {
                    let contacts = Thing::from(&solid).collide(&mesh, 0.3);
                    // A long shape may also bridge the crease, or lean on it, with a normal between the two.
                    let is_between =
                        |contact: &Contact| contact.normal.dot(DVec3::Y.midpoint(ramp)) > ramp.y.midpoint(1.0) - 3e-4;
                    assert!(!contacts.is_empty() && contacts.iter().all(is_between), "{slope} {contacts:?} {solid:?}");
                }
            }
        }
    }
}

#[test]
fn a_plank_rests_on_two_ridges_and_on_a_ledge() {
    for axes in [2, 3] {
        let ridges = Thing::mesh(axes, &terrain(axes, 0.5, |x, _| if x.abs() == 1.0 { 0.0 } else { -3.0 }));
        let ledge = Thing::mesh(axes, &tile(axes, [-1.0, 1.0], [-4.0, 4.0], |_, _| 0.0));
        let lying =
            |kind| Solid::new(axes, kind, &[0.2, 2.0, 0.3][..axes]).turned(DQuat::from_rotation_z(FRAC_PI_2 + 5e-4));
        for (mesh, kind) in [&ridges, &ledge].into_iter().flat_map(|mesh| [(mesh, KL_BOX), (mesh, KL_CAPSULE)]) {
            let contacts = Thing::from(&sunk(&lying(kind), 3e-3)).collide(mesh, 0.02);
            let bears =
                |x: f64| contacts.iter().flat_map(|it| &it.points).any(|point| (point.second.x - x).abs() < 0.01);
            assert!(bears(-1.0) && bears(1.0) && contacts.iter().all(|it| it.normal.y > 0.9999), "{contacts:?}");
        }
    }
}

#[test]
fn a_shape_behind_a_triangle_passes_through() {
    for axes in [2, 3] {
        let mesh = Thing::mesh(axes, &terrain(axes, 1.0, |_, _| 0.0));
        let ball = |y: f64| Thing::from(&Solid::new(axes, KL_SPHERE, &[0.5]).at(DVec3::Y * y));
        assert!(ball(-0.3).collide(&mesh, 0.1).is_empty() && ball(-2.0).slide(DVec3::Y * 4.0, &mesh).is_none());
        assert_eq!(ball(0.5).collide(&mesh, 0.0)[0].depth(), 0.0);
    }
}

#[test]
fn a_floor_of_boxes_in_a_compound_pushes_straight_up() {
    for mut random in Random::both() {
        let axes = random.axes;
        let centre =
            |[x, _]: [f64; 2], [z, _]: [f64; 2]| DVec3::new(x + 0.5, -0.5, if axes == 3 { z + 0.5 } else { 0.0 });
        let cube = Solid::new(axes, KL_BOX, &[0.5; 3][..axes]);
        let tiles: Vec<_> =
            cells(axes, 1.0).map(|(x, z)| Thing::from(&cube.mounted(centre(x, z), DQuat::IDENTITY))).collect();
        let floor = Thing::compound(axes, &tiles).unwrap();
        for _ in rounds(1000) {
            let depth = *random.source.choice(&[-0.1, -1e-3, 1e-4, 5e-3]).unwrap();
            let solid = visitor(&mut random, depth);
            // A sharp corner that is sunk right at a seam is the case that only a mesh gets right.
            let lies_flat = solid.kind == KL_BOX && solid.turn == DQuat::IDENTITY;
            if depth > 0.0 && !lies_flat && ![KL_SPHERE, KL_CAPSULE].contains(&solid.kind) {
                continue;
            }
            let contacts = Thing::from(&solid).collide(&floor, 0.3);
            let deepest = contacts.iter().map(Contact::depth).fold(f64::MIN, f64::max);
            assert!((deepest - depth).abs() < 1e-3, "{depth} {contacts:?} {solid:?}");
            assert!(contacts.iter().all(|it| it.normal.y > 0.9999), "{depth} {contacts:?} {solid:?}");
        }
    }
}
