//! Queries on a mesh, against brute force over its triangles.

use glam::{DMat3, DQuat, DVec3};
use kolari::ffi::*;

use super::levels::{hills, normal, soup, untidy_floor};
use super::{Contact, Corners, Thing};
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds, rounded};

/// When a ray crosses a triangle's plane, and the least barycentric weight there.
fn crossing(axes: usize, [a, b, c]: Corners, origin: DVec3, direction: DVec3) -> (f64, f64) {
    let basis = DMat3::from_cols(b - a, if axes == 2 { DVec3::Z } else { c - a }, -direction);
    let [u, v, t] = (basis.inverse() * (origin - a)).to_array();
    (t, u.min(1.0 - u - v).min(if axes == 2 { 1.0 } else { v }))
}

fn any_kind(random: &mut Random) -> Solid {
    let kind = random.source.choice(kinds(random.axes)).unwrap();
    random.shape(*kind).turned(random.turn())
}

#[test]
fn a_ray_hits_the_first_triangle_from_either_side() {
    for mut random in Random::both() {
        let (axes, triangles) = (random.axes, soup(&mut random, 300));
        let mesh = Thing::mesh(axes, &triangles).posed(random.point(5.0), random.turn());
        let (position, turn, mut hits) = (mesh.solid.position, mesh.solid.turn, 0);
        for _ in rounds(1000) {
            let (origin, direction) = (rounded(position + random.point(6.0)), rounded(random.point(2.0)));
            let (from, along) = (turn.inverse() * (origin - position), turn.inverse() * direction);
            let crossings: Vec<_> = triangles.iter().map(|&corners| crossing(axes, corners, from, along)).collect();
            let clear = crossings.iter().filter(|&&(t, weight)| t > 1e-4 && weight > 1e-3);
            let first = clear.map(|&(t, _)| t).fold(3.0, f64::min);
            let Some(hit) = mesh.ray(origin, direction, 3.0) else {
                assert!(first > 2.999);
                continue;
            };
            let ((t, weight), front) =
                (crossings[hit.triangle as usize], normal(axes, triangles[hit.triangle as usize]));
            assert!(((hit.t - t) * along.dot(front)).abs() < 1e-5 && weight > -1e-3 && t < first + 1e-3, "{hit:?}");
            assert!(hit.normal.distance(turn * front * -front.dot(along).signum()) < 1e-5 && !hit.inside);
            hits += 1;
        }
        assert!(hits > 100);
    }
}

#[test]
fn no_ray_slips_through_a_seam() {
    for mut random in Random::both() {
        let (turn, shift) = (random.turn(), random.point(50.0));
        let flat = untidy_floor(&mut random);
        let tilted: Vec<_> = flat.iter().map(|corners| corners.map(|corner| turn * corner + shift)).collect();
        let mesh = Thing::mesh(random.axes, &tilted);
        for _ in rounds(5000) {
            let [a, b, _] = *random.source.choice(&flat).unwrap();
            let target = a.lerp(b, if random.one_in(2) { 0.0 } else { random.between(0.0, 1.0) });
            let from = random.point(3.0).with_y(random.between(1.0, 5.0));
            let hit = mesh.ray(turn * (target + from) + shift, turn * -from, 2.0);
            assert!(target.abs().max_element() > 3.99 || hit.is_some_and(|hit| (hit.t - 1.0).abs() < 1e-4), "{hit:?}");
        }
    }
}

#[test]
fn distance_is_that_of_the_nearest_triangle() {
    for mut random in Random::both() {
        let (axes, triangles) = (random.axes, soup(&mut random, 40));
        let (position, turn) = (random.point(2.0), random.turn());
        let place = |triangles: &[Corners]| Thing::mesh(axes, triangles).posed(position, turn);
        let (mesh, singles) = (place(&triangles), triangles.chunks(1).map(place).collect::<Vec<_>>());
        for _ in rounds(100) {
            let shape = Thing::from(&any_kind(&mut random).at(random.point(7.0)));
            let each: Vec<_> = singles.iter().map(|single| shape.gap(single).distance).collect();
            let (gap, flipped) = (shape.gap(&mesh), mesh.gap(&shape));
            assert!((gap.distance - each.iter().copied().fold(f64::MAX, f64::min)).abs() < 1e-4);
            assert!((gap.distance - each[gap.triangle[1] as usize]).abs() < 1e-4 && gap.triangle[0] == -1);
            assert!(shape.solid.level(gap.first).abs() < 1e-3);
            assert!(flipped.normal.distance(-gap.normal) < 1e-3 && flipped.triangle == [gap.triangle[1], -1]);
        }
    }
}

/// A shape that is about `gap` above a mesh whose own y axis is up.
fn lowered(random: &mut Random, mesh: &Thing, gap: f64) -> Thing {
    let (start, up) = (random.point(2.0).with_y(3.0), mesh.solid.turn * DVec3::Y);
    let shape = any_kind(random).at(mesh.solid.position + mesh.solid.turn * start);
    let fall = 5.0 * Thing::from(&shape).slide(-5.0 * up, mesh).unwrap().t;
    Thing::from(&shape.at(shape.position - up * (fall - gap)))
}

#[test]
fn contacts_on_hills_are_on_both_surfaces_and_hold_the_deepest() {
    for mut random in Random::both() {
        let mesh = Thing::mesh(random.axes, &hills(random.axes)).posed(random.point(5.0), random.turn());
        let speck = Solid::new(random.axes, KL_SPHERE, &[0.0]);
        for _ in rounds(600) {
            let gap = random.between(-0.02, 0.1);
            let shape = lowered(&mut random, &mesh, gap);
            let (contacts, depth) = (shape.collide(&mesh, 0.11), -shape.gap(&mesh).distance);
            let deepest = contacts.iter().map(Contact::depth).fold(f64::MIN, f64::max);
            // In overlap the surface holds the shape deeper than one triangle does, but no deeper than it was lowered.
            let most = if depth > 0.0 { -gap } else { depth };
            assert!(deepest > depth - 2e-3 && deepest < most + 2e-3, "{depth} {contacts:?} {shape:?}");
            for contact in &contacts {
                assert!(contact.normal.dot(mesh.solid.turn * DVec3::Y) > 0.8, "{contact:?} {shape:?}");
                assert!(contact.triangle[0] == -1 && contact.triangle[1] >= 0 && contact.child == [-1; 2]);
                for (place, point) in contact.points.iter().enumerate() {
                    assert!(shape.solid.level(point.first).abs() < 0.01, "{contact:?} {shape:?}");
                    assert!(Thing::from(&speck.at(point.second)).gap(&mesh).distance < 0.01, "{contact:?} {shape:?}");
                    let is_unique = contact.points[..place].iter().all(|other| other.id != point.id);
                    assert!(point.depth > -0.1101 && is_unique, "{contact:?} {shape:?}");
                }
            }
            assert!(depth > -1e-3 || shape.collide(&mesh, (-0.9 * depth) as f32).is_empty());
            let flipped = mesh.collide(&shape, 0.11);
            let opposes =
                |contact: &Contact| contacts.iter().any(|other| other.normal.distance(-contact.normal) < 0.02);
            assert!(
                !flipped.is_empty()
                    && flipped.iter().all(|contact| contact.triangle[0] >= 0)
                    && flipped.iter().any(opposes)
            );
        }
    }
}

#[test]
fn a_sweep_stops_where_the_distance_first_runs_out() {
    for mut random in Random::both() {
        let mesh = Thing::mesh(random.axes, &hills(random.axes)).posed(random.point(0.3), DQuat::IDENTITY);
        for round in rounds(60) {
            let shape = Thing::from(&any_kind(&mut random).at(random.point(1.0).with_y(3.0)));
            let own = [random.point(1.0).with_y(-4.0), random.spin(4.0) * (round % 2) as f64];
            let ground = [random.point(0.3), random.spin(0.2) * (round / 2 % 2) as f64];
            let after = |thing: &Thing, [velocity, spin]: [DVec3; 2], t: f64| {
                thing.posed(thing.solid.position + velocity * t, DQuat::from_scaled_axis(spin * t) * thing.solid.turn)
            };
            let gap = |t| after(&shape, own, t).gap(&after(&mesh, ground, t));
            let hit = shape.sweep(own, &mesh, ground).unwrap();
            assert!(gap(hit.t).distance.abs() < 1e-4 && !hit.inside && hit.triangle >= 0, "{hit:?}");
            assert!((0..20).all(|k| gap(hit.t * f64::from(k) / 20.0).distance > -1e-4));
            assert!(hit.normal.dot(gap(hit.t - 1e-4).normal) > 0.95, "{hit:?}");
            // So it is earlier too, unless a far part of the shape is then the nearest.
            let earlier = gap(hit.t - 1e-3);
            assert!(hit.normal.dot(earlier.normal) > 0.95 || earlier.first.distance(gap(hit.t).first) > 0.5, "{hit:?}");
            let flipped = mesh.sweep(ground, &shape, own).unwrap();
            assert!(flipped.t == hit.t && flipped.normal == -hit.normal && flipped.triangle == hit.triangle);
        }
    }
}

#[test]
fn contacts_do_not_depend_on_the_unit_of_length() {
    for mut random in Random::both() {
        let (axes, triangles) = (random.axes, hills(random.axes));
        let mesh = Thing::mesh(axes, &triangles);
        for scale in [2f64.powi(-12), 2f64.powi(12)] {
            let scaled =
                Thing::mesh(axes, &triangles.iter().map(|t| t.map(|corner| corner * scale)).collect::<Vec<_>>());
            for _ in rounds(40) {
                let shape = lowered(&mut random, &mesh, -0.01);
                let summary = |contacts: Vec<Contact>, unit: f64| -> Vec<_> {
                    contacts.iter().map(|found| (found.normal, found.depth() / unit, found.triangle)).collect()
                };
                let contacts = Thing::from(&shape.solid.scaled(scale)).collide(&scaled, 0.125 * scale as f32);
                assert_eq!(summary(contacts, scale), summary(shape.collide(&mesh, 0.125), 1.0));
            }
        }
    }
}

#[test]
fn a_plane_meets_the_lowest_vertex_and_bounds_hold_them_all() {
    for mut random in Random::both() {
        let (axes, triangles) = (random.axes, soup(&mut random, 50));
        let mesh = Thing::mesh(axes, &triangles).posed(random.point(1.0), random.turn());
        let corners = triangles.iter().flat_map(|corners| &corners[..axes]);
        let corners: Vec<_> = corners.map(|&corner| mesh.solid.position + mesh.solid.turn * corner).collect();
        let [lower, upper] = mesh.bounds();
        assert!(corners.iter().all(|corner| corner.cmpge(lower - 1e-5).all() && corner.cmple(upper + 1e-5).all()));

        let lowest = corners.iter().map(|corner| corner.y).fold(f64::MAX, f64::min);
        let plane = |y: f64| Thing::from(&Solid::new(axes, KL_PLANE, &[]).at(DVec3::Y * y));
        let [contact] = &mesh.collide(&plane(lowest + 1.0), 0.0)[..] else { panic!("one contact") };
        assert!((contact.depth() - 1.0).abs() < 2e-3 && contact.normal.y > 0.9999);
        assert!((mesh.gap(&plane(lowest - 2.0)).distance - 2.0).abs() < 1e-4);
        assert!((mesh.slide(DVec3::Y * -4.0, &plane(lowest - 2.0)).unwrap().t - 0.5).abs() < 1e-4);
    }
}

#[test]
fn triangles_without_area_keep_their_numbers_and_bad_meshes_are_refused() {
    for (axes, points, good) in [
        (2, &[1.0, 0.0, -1.0, 0.0][..], &[0, 1][..]),
        (3, &[-1.0, 0.0, -1.0, 0.0, 0.0, 1.0, 1.0, 0.0, -1.0], &[0, 1, 2]),
    ] {
        let create = |points: &[f32], indices: &[&[i32]]| Thing::indexed(axes, points, &indices.concat());
        let mesh = create(points, &[&[0; 3][..axes], &[1; 3][..axes], good]).unwrap();
        assert_eq!(mesh.ray(DVec3::Y, DVec3::NEG_Y, 2.0).map(|hit| (hit.t, hit.triangle)), Some((1.0, 2)));
        assert!(mesh.ray(DVec3::Y, DVec3::ZERO, 2.0).is_none());
        assert_eq!(mesh.mass().err(), Some(KL_ERROR_MOVING_MESH));
        assert_eq!(mesh.try_collide(&mesh, 0.0).err(), Some(KL_ERROR_UNSUPPORTED));

        assert_eq!(create(points, &[]).err(), Some(KL_ERROR_DEGENERATE));
        assert_eq!(create(points, &[&[1; 3][..axes]]).err(), Some(KL_ERROR_DEGENERATE));
        for index in [-1, axes as i32, i32::MAX] {
            assert_eq!(create(points, &[good, &good[1..], &[index]]).err(), Some(KL_ERROR_INDEX));
        }
        for number in [f32::NAN, f32::INFINITY, 2e18] {
            assert_eq!(create(&[&points[1..], &[number]].concat(), &[good]).err(), Some(KL_ERROR_NOT_FINITE));
        }
    }
    let create = |points: *const f32, count, triangles| {
        Thing::create(3, KL_MESH, |out| unsafe {
            klMeshCreate3D(out.cast(), points, count, [0; 3].as_ptr(), triangles)
        })
    };
    assert_eq!(create(std::ptr::null(), 1, 1).err(), Some(KL_ERROR_NULL));
    assert_eq!(create([0.0; 3].as_ptr(), -1, 1).err(), Some(KL_ERROR_RANGE));
    assert_eq!(create([0.0; 3].as_ptr(), 1, (1 << 28) + 1).err(), Some(KL_ERROR_LIMIT));
}

#[test]
fn sizes_from_zero_to_the_largest_give_finite_answers() {
    for mut random in Random::both() {
        let (axes, sizes) = (random.axes, [0f64, 1e-30, 1e-12, 1.0, 1e9, 1e17]);
        for _ in rounds(1500) {
            let [wide, large, far, fast] = [0; 4].map(|_| *random.source.choice(&sizes).unwrap());
            let triangles: Vec<_> =
                soup(&mut random, 6).iter().map(|t| t.map(|corner| corner * wide.max(1e-30))).collect();
            let mesh = Thing::mesh(axes, &triangles);
            let kind = *random.source.choice(kinds(axes)).unwrap();
            let shape = random.shape(kind).turned(random.turn());
            let shape = if kind == KL_HULL { shape } else { shape.scaled(large) };
            let (shape, velocity) = (Thing::from(&shape.at(random.point(far))), random.point(fast));
            for contact in shape.collide(&mesh, fast as f32) {
                let finite = |point: &super::Point| (point.first + point.second + point.depth).is_finite();
                assert!(contact.normal.is_normalized() && contact.points.iter().all(finite), "{contact:?} {shape:?}");
                assert!(!contact.points.is_empty(), "{contact:?} {shape:?}");
            }
            assert!(shape.gap(&mesh).distance.is_finite());
            for hit in [shape.slide(velocity, &mesh), mesh.ray(shape.solid.position, velocity, 1e18)].iter().flatten() {
                assert!(hit.t >= 0.0 && hit.normal.is_normalized(), "{hit:?} {shape:?}");
            }
        }
    }
}
