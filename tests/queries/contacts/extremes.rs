//! Shapes of no size, of any size, and of very many faces.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::{Contact, collide, separation};
use crate::random::{Random, rounds};
use crate::solid::{Handle, Solid, floats, kinds, vector};

fn is_finite(found: &Contact) -> bool {
    let finite = found.points.iter().all(|point| (point.first + point.second).is_finite() && point.depth.is_finite());
    finite && (found.normal.length() - 1.0).abs() < 1e-4
}

/// Any kind but a hull, with each size drawn from `sizes`. The first is never a plane.
fn pair_of_sizes(random: &mut Random, sizes: &[f32]) -> [Solid; 2] {
    [KL_SPHERE, KL_PLANE].map(|for_a_hull| {
        let kind =
            random.source.choice(kinds(random.axes)).map(|&kind| if kind == KL_HULL { for_a_hull } else { kind });
        let size = [0; 3].map(|_| sizes[random.source.usize(..sizes.len())]);
        let solid = Solid::new(random.axes, kind.expect("there are kinds"), &size[..random.axes]);
        let reach = sizes[random.source.usize(..sizes.len())];
        let solid = solid.at(random.point(1.0) * f64::from(reach));
        if random.one_in(2) { solid } else { solid.turned(random.turn()) }
    })
}

#[test]
fn points_lines_and_sheets_have_true_distances_and_depths() {
    for mut random in Random::both() {
        for _ in rounds(10_000) {
            let [a, b] = pair_of_sizes(&mut random, &[0.0, 0.5, 1.0]);
            // The oracle has no surface for a cone that is a point.
            if [&a, &b].iter().any(|solid| solid.kind == KL_CONE && solid.size.x + solid.size.y == 0.0) {
                continue;
            }
            separation(&a, &b).check(&a, &b, 2e-5, 0.01);
            collide(&a, &b, 10.0).expect("within the margin").check(&a, &b, 6e-4, 0.05);
        }
    }
}

#[test]
fn no_size_or_distance_gives_a_number_that_is_not_finite() {
    for mut random in Random::both() {
        for _ in rounds(30_000) {
            let sizes = [0.0, 1e-44, 1e-38, 1e-30, 1e-20, 1e-8, 1.0, 1e8, 1e18];
            let some = [0; 3].map(|_| sizes[random.source.usize(..sizes.len())]);
            let [mut a, b] = pair_of_sizes(&mut random, &some);
            if random.one_in(20) {
                a = random.shape(KL_HULL).scaled([1e-20, 1.0, 1e17][random.source.usize(..3)]).turned(random.turn());
            }
            let mut found = collide(&a, &b, some[0].into()).into_iter().chain([separation(&a, &b)]);
            assert!(found.all(|found| is_finite(&found)), "{:?}\n{a:?}\n{b:?}", collide(&a, &b, some[0].into()));
        }
    }
}

#[test]
fn a_pebble_on_a_vast_floor_has_its_exact_depth() {
    for mut random in Random::both() {
        let floor = Solid::new(random.axes, KL_BOX, &[4096.0, 1.0, 4096.0][..random.axes]).at(-DVec3::Y);
        for &kind in kinds(random.axes) {
            for _ in rounds(50) {
                let pebble = random.shape(kind).scaled(1.0 / 64.0).turned(random.turn());
                let pebble = pebble.at(random.point(4000.0).with_y(pebble.height_along(-DVec3::Y) - 1e-4));
                let manifold = collide(&pebble, &floor, 0.0).unwrap_or_else(|| panic!("missed {pebble:?}"));
                for found in [manifold, separation(&pebble, &floor)] {
                    assert!((found.depth() - 1e-4).abs() < 3e-6 && found.normal.y > 0.999_999, "{found:?}\n{pebble:?}");
                }
            }
        }
    }
}

/// The contact of two copies of a hull that is too large for the oracle, the first turned and moved by `offset`.
fn collide_copies(hull: &Handle, offset: DVec3) -> (f32, Vec<DVec3>) {
    let (position, origin) = (floats(offset), [0f32; 3]);
    let (p1, p2) = (position.as_ptr(), origin.as_ptr());
    if hull.axes == 2 {
        let shape = KlShape2D { kind: KL_HULL, geometry: hull.geometry.cast(), ..Default::default() };
        let mut found = KlManifold2D::default();
        assert_eq!(unsafe { klCollide2D(&shape, p1, 1.0, &shape, p2, 0.0, 0.0, &mut found, 1) }, 1);
        return (found.points[0].depth, vec![vector(&found.points[0].p2)]);
    }
    let shape = KlShape3D { kind: KL_HULL, geometry: hull.geometry.cast(), ..Default::default() };
    let (mut found, q1, q2) = (KlManifold3D::default(), [0.8, 0.0, 0.6, 0.0], [1.0, 0.0, 0.0, 0.0]);
    assert_eq!(unsafe { klCollide3D(&shape, p1, q1.as_ptr(), &shape, p2, q2.as_ptr(), 0.0, &mut found, 1) }, 1);
    (found.points[0].depth, found.points[..found.count as usize].iter().map(|p| vector(&p.p2)).collect())
}

#[test]
fn hulls_of_thousands_of_points_collide_like_the_balls_that_they_are() {
    for mut random in Random::both() {
        let hull =
            Handle::hull(random.axes, &(0..5000).map(|_| random.direction()).collect::<Vec<_>>()).expect("a hull");
        for apart in [0.0, 0.01, 0.3, 1.0, 1.9] {
            let (depth, points) = collide_copies(&hull, random.direction() * apart);
            assert!((f64::from(depth) - (2.0 - apart)).abs() < 0.02, "{depth} at {apart}");
            assert!(points.iter().all(|point| (point.length() - 1.0).abs() < 0.01), "{points:?} at {apart}");
        }
    }
}

#[test]
fn drums_of_a_thousand_sides_stack_on_four_points() {
    let rim = |i: i32| DQuat::from_rotation_y(TAU * f64::from(i) / 1000.0) * DVec3::X;
    let points: Vec<_> = (0..1000).flat_map(|i| [rim(i) + DVec3::Y, rim(i) - DVec3::Y]).collect();
    let (depth, points) = collide_copies(&Handle::hull(3, &points).expect("a hull"), DVec3::Y * 1.99);
    assert!((depth - 0.01).abs() < 1e-6 && points.len() == 4, "{depth} {points:?}");
    assert!((points.iter().sum::<DVec3>() / 4.0).distance(DVec3::Y) < 0.2, "{points:?}");
}

/// The ends of their Minkowski difference are flat only to within rounding.
#[test]
fn cylinders_a_hair_off_parallel_part_sideways() {
    let cylinder = |radius, position: [f64; 3], turn| {
        Solid::new(3, KL_CYLINDER, &[radius, 1.0]).at(position).turned(DQuat::from_array(turn))
    };
    let wide = cylinder(
        1.0,
        [-0.5000596642494202, 0.4999718964099884, 0.4999913275241852],
        [1.3935207114888765e-5, -7.946146203976848e-6, 0.7071181058875768, -0.7070954561221804],
    );
    let narrow = cylinder(
        0.5,
        [0.9999412298202515, 8.416755008511245e-5, -0.4999295175075531],
        [4.2116317435069666e-5, 1.4825672460690999e-5, 0.7070941441839088, 0.7071194165536969],
    );
    let (found, across) = (separation(&wide, &narrow), DVec3::new(0.0, 0.5, 1.0));
    assert!((found.depth() - (1.5 - across.length())).abs() < 1e-3, "{found:?}");
    assert!(found.normal.distance(across.normalize()) < 0.02, "{found:?}");
}
