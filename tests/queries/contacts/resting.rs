//! Shapes at rest: enough points to stand on, with ids that last.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::collide;
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds};

fn prism(sides: u32, radius: f64, half_height: f64) -> Solid {
    let corner = |i: u32| DQuat::from_rotation_y(TAU * f64::from(i) / f64::from(sides)) * DVec3::X * radius;
    Solid::hull(3, (0..sides).flat_map(|i| [-half_height, half_height].map(|y| corner(i).with_y(y))))
}

fn on_its_side(solid: Solid) -> Solid {
    solid.turned(DQuat::from_rotation_z(FRAC_PI_2))
}

/// Moved up or down until its lowest point is `depth` below y = 0.
fn sunk(solid: &Solid, depth: f64) -> Solid {
    solid.at(solid.position + DVec3::Y * (solid.height_along(-DVec3::Y) - depth))
}

/// Each kind of thing that has a wide, flat top at y = 0.
fn floors(axes: usize) -> Vec<Solid> {
    let mut floors = vec![Solid::new(axes, KL_PLANE, &[]), Solid::new(axes, KL_BOX, &[3.0, 1.0, 3.0][..axes])];
    if axes == 2 {
        floors.push(Solid::hull(2, [[-3.0, 1.0, 0.0], [3.0, 1.0, 0.0], [0.0, -1.0, 0.0]].map(DVec3::from)));
    } else {
        let cone = Solid::new(3, KL_CONE, &[3.0, 1.0]).turned(DQuat::from_rotation_z(PI));
        floors.extend([prism(7, 3.0, 1.0), Solid::new(3, KL_CYLINDER, &[3.0, 1.0]), cone]);
    }
    floors.iter().map(|floor| if floor.kind == KL_PLANE { floor.clone() } else { floor.at(-DVec3::Y) }).collect()
}

/// Each kind of thing that lies on a face or a line, with how many points it needs and how far they spread along x.
fn loads(axes: usize) -> Vec<(Solid, usize, f64)> {
    let rod = on_its_side(Solid::new(axes, KL_CAPSULE, &[0.25, 0.5]));
    let mut loads = vec![(Solid::new(axes, KL_BOX, &[0.5; 3][..axes]), 2 * axes - 2, 1.0), (rod, 2, 1.0)];
    if axes == 2 {
        loads.push((Solid::hull(2, [[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [0.2, 0.5, 0.0]].map(DVec3::from)), 2, 1.0));
    } else {
        let cone = Solid::new(3, KL_CONE, &[0.6, 0.4]);
        loads.extend([
            (Solid::new(3, KL_CYLINDER, &[0.5, 0.5]), 4, 0.7),
            (on_its_side(Solid::new(3, KL_CYLINDER, &[0.25, 0.5])), 2, 1.0),
            (cone.turned(DQuat::from_rotation_z(FRAC_PI_2 + 0.75f64.atan())), 2, 1.0),
            (cone, 4, 0.84),
            (prism(6, 0.5, 0.5), 4, 0.5),
            (prism(12, 0.5, 0.5), 4, 0.7),
        ]);
    }
    loads
}

#[test]
fn a_resting_shape_keeps_its_points_and_their_ids_while_it_trembles() {
    for mut random in Random::both() {
        for floor in floors(random.axes) {
            for (load, count, span) in loads(random.axes) {
                let mut ids = None;
                for _ in rounds(20) {
                    let turned = load.turned(DQuat::from_scaled_axis(random.spin(2e-5)) * load.turn);
                    let load = sunk(&turned.at(DVec3::X * 0.3 + random.point(1e-4)), random.between(-0.002, 0.002));
                    let found = collide(&load, &floor, 0.02).expect("they touch");
                    found.check(&load, &floor, 2e-4, 0.0);
                    assert!(found.normal.distance(DVec3::Y) < 1e-4, "{found:?}\n{load:?}\n{floor:?}");
                    assert!(found.points.len() == count && found.span(DVec3::X) > span - 1e-3, "{found:?}\n{load:?}");
                    assert_eq!(*ids.get_or_insert(found.ids()), found.ids(), "{load:?}\n{floor:?}");
                }
            }
        }
    }
}

#[test]
fn a_stack_of_like_shapes_keeps_its_ids_though_their_edges_are_flush() {
    let mut random = Random::new(3);
    for solid in [prism(4, 0.5, 0.5), prism(6, 0.5, 0.5), prism(8, 0.5, 0.5), Solid::new(3, KL_CYLINDER, &[0.5, 0.5])] {
        let mut ids = None;
        for _ in rounds(50) {
            let upper =
                solid.at(DVec3::Y * 0.999 + random.point(5e-6)).turned(DQuat::from_scaled_axis(random.spin(5e-6)));
            let found = collide(&upper, &solid, 0.02).expect("they touch");
            assert!(found.points.len() == 4 && found.span(DVec3::X) > 0.49 && found.span(DVec3::Z) > 0.49, "{found:?}");
            assert_eq!(*ids.get_or_insert(found.ids()), found.ids(), "{solid:?}");
        }
    }
}

#[test]
fn a_prism_keeps_its_four_points_while_it_sways() {
    let mut random = Random::new(3);
    for floor in floors(3) {
        let mut ids = None;
        for _ in rounds(50) {
            let load = sunk(&prism(6, 0.5, 0.5).turned(DQuat::from_scaled_axis(random.spin(1e-3))), 0.003);
            let found = collide(&load, &floor, 0.02).expect("they touch");
            assert_eq!(*ids.get_or_insert(found.ids()), found.ids(), "{load:?}");
        }
    }
}

#[test]
fn exact_touching_is_a_contact_of_depth_zero() {
    for axes in [2, 3] {
        for floor in floors(axes).into_iter().filter(|floor| floor.kind != KL_CONE) {
            for &kind in kinds(axes).iter().filter(|&&kind| kind != KL_HULL) {
                let load = sunk(&Solid::new(axes, kind, &[0.5; 3][..axes]), 0.0);
                for (a, b) in [(&load, &floor), (&floor, &load)] {
                    let found = collide(a, b, 0.0).unwrap_or_else(|| panic!("{a:?}\n{b:?}"));
                    assert!(found.points.iter().all(|point| (0.0..1e-7).contains(&point.depth)), "{found:?}");
                }
                assert_eq!(collide(&sunk(&load, -1e-5), &floor, 0.0), None);
            }
        }
    }
}

#[test]
fn a_crate_at_the_rim_of_a_round_platform_stands_on_four_corners() {
    let platform = Solid::new(3, KL_CYLINDER, &[20.0, 1.0]).at(-DVec3::Y);
    for step in 0..16 {
        let place = DQuat::from_rotation_y(0.1 * f64::from(step)) * DVec3::X * 19.8;
        let load = sunk(&Solid::new(3, KL_BOX, &[0.1; 3]).at(place), 0.001);
        assert_eq!(collide(&load, &platform, 0.0).expect("they touch").points.len(), 4);
    }
}

#[test]
fn a_coin_that_overhangs_another_stands_on_the_whole_of_their_overlap() {
    let coin = Solid::new(3, KL_CYLINDER, &[1.0, 0.1]);
    for step in 0..16 {
        let along = DQuat::from_rotation_y(0.1 * f64::from(step)) * DVec3::X;
        let upper = coin.at(along * 0.9 + DVec3::Y * 0.199);
        let found = collide(&upper, &coin, 0.0).expect("they touch");
        found.check(&upper, &coin, 2e-4, 0.0);
        assert!((found.span(along) - 1.1).abs() < 1e-3, "{found:?}");
        assert!((found.span(along.cross(DVec3::Y)) - 2.0 * (1.0 - 0.45f64 * 0.45).sqrt()).abs() < 1e-3, "{found:?}");
    }
}

#[test]
fn logs_that_lie_along_each_other_touch_at_both_ends_and_crossed_ones_at_one_point() {
    for kinds in [[KL_CYLINDER; 2], [KL_CAPSULE; 2], [KL_CAPSULE, KL_CYLINDER]] {
        let [upper, lower] = kinds.map(|kind| on_its_side(Solid::new(3, kind, &[0.25, 1.0])));
        let (normal, turned) =
            (DVec3::new(0.0, 0.8, 0.6), |angle| DQuat::from_axis_angle(DVec3::new(0.0, 0.8, 0.6), angle));
        for (angle, count, span) in [(0.0, 2, 1.5), (0.002, 2, 1.5), (0.5, 1, 0.0)] {
            let upper = upper.at(normal * 0.498 + DVec3::X * 0.5).turned(turned(angle) * upper.turn);
            let found = collide(&upper, &lower, 0.0).expect("they touch");
            found.check(&upper, &lower, 2e-4, 0.0);
            assert!(found.normal.distance(normal) < 5e-3, "{found:?}");
            assert!(found.points.len() == count && (found.span(DVec3::X) - span).abs() < 1e-3, "{kinds:?} {found:?}");
        }
    }
}

#[test]
fn a_log_against_a_step_touches_it_at_both_ends() {
    let step = Solid::new(3, KL_BOX, &[2.0, 1.0, 1.0]);
    for kind in [KL_CYLINDER, KL_CAPSULE] {
        for angle in [0.2, FRAC_PI_4, 1.1] {
            let normal = DQuat::from_rotation_x(angle) * DVec3::Y;
            let log = on_its_side(Solid::new(3, kind, &[0.25, 1.0])).at(DVec3::new(0.0, 1.0, 1.0) + normal * 0.249);
            let found = collide(&log, &step, 0.01).expect("they touch");
            assert!(found.normal.distance(normal) < 0.02 && found.span(DVec3::X) > 1.99, "{found:?}");
        }
    }
}

#[test]
fn a_keel_touches_at_both_ends_though_the_bow_beside_it_is_flatter() {
    let points =
        [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-3.0, 0.2, 0.1], [-3.0, 0.2, -0.1], [3.0, 0.2, 0.1], [3.0, 0.2, -0.1]];
    let deck = [[0.0, 1.0, 0.9], [0.0, 1.0, -0.9]];
    let boat = sunk(&Solid::hull(3, points.into_iter().chain(deck).map(DVec3::from)), 0.001);
    for floor in floors(3) {
        assert!(collide(&boat, &floor, 0.01).expect("they touch").span(DVec3::X) > 1.99, "{floor:?}");
    }
}

#[test]
fn corners_within_the_margin_touch_at_their_true_distance() {
    for axes in [2, 3] {
        let (cube, diagonal) = (Solid::new(axes, KL_BOX, &[1.0; 3][..axes]), DVec3::new(1.0, 1.0, 0.0));
        let other = cube.at(diagonal * 2.1);
        let found = collide(&other, &cube, 0.15).expect("within the margin");
        assert!((found.depth() + 0.1 * SQRT_2).abs() < 1e-6 && found.normal.distance(diagonal / SQRT_2) < 1e-5);
        assert_eq!(collide(&other, &cube, 0.14), None);
    }
}

#[test]
fn rectangles_that_meet_corner_to_corner_touch_at_that_corner() {
    for step in 0..2000 {
        let turn = DQuat::from_rotation_z(0.01 * f64::from(step));
        let square = Solid::new(2, KL_BOX, &[0.5, 0.5]).at(turn * DVec3::new(-1.0, 1.0, 0.0)).turned(turn);
        let door = Solid::new(2, KL_BOX, &[0.5, 1.0]).at(turn * DVec3::new(0.0, -0.5, 0.0)).turned(turn);
        let found = collide(&square, &door, 0.001).expect("they touch");
        let corner = turn * DVec3::new(-0.5, 0.5, 0.0);
        assert!(found.points.iter().all(|point| point.first.distance(corner) < 1e-5), "{found:?}");
    }
}

#[test]
fn a_lying_capsule_whose_low_end_is_just_past_a_corner_touches_at_both_ends() {
    for axes in [2, 3] {
        let slab = Solid::new(axes, KL_BOX, &[0.7, 0.5, 0.7][..axes]).at(DVec3::NEG_Y * 0.5);
        for overhang in [2e-4, 1e-3, 1.7e-3] {
            let tilted = DQuat::from_rotation_z(FRAC_PI_2 - 0.002);
            let capsule = Solid::new(axes, KL_CAPSULE, &[0.9, 0.6]).turned(tilted).at([0.1 + overhang, 0.88, 0.0]);
            let found = collide(&capsule, &slab, 0.0).unwrap();
            found.check(&capsule, &slab, 2e-5, 0.0);
            assert!((found.span(DVec3::X) - 1.2).abs() < 0.01, "{found:?}");
        }
    }
}
