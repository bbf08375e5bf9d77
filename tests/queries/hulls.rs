//! klHullCreate, judged by what it reads back.

use std::collections::HashSet;
use std::f64::consts::TAU;
use std::ptr;

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use crate::measures::weigh;
use crate::random::{Random, rounds};
use crate::solid::{Handle, Solid, floats, rounded, vector};

#[derive(Debug, PartialEq)]
struct Polytope {
    vertices: Vec<DVec3>,
    faces: Vec<Vec<usize>>,
}

fn read_back(&Handle { axes, geometry }: &Handle) -> Polytope {
    let points = |out, capacity| match axes {
        2 => unsafe { klHullPoints2D(geometry.cast(), out, capacity) },
        _ => unsafe { klHullPoints3D(geometry.cast(), out, capacity) },
    };
    let faces = |out, capacity| match axes {
        2 => unsafe { klHullFaces2D(geometry.cast(), out, capacity) },
        _ => unsafe { klHullFaces3D(geometry.cast(), out, capacity) },
    };
    let (count, length) = (points(ptr::null_mut(), 0), faces(ptr::null_mut(), 0));
    let (mut numbers, mut list) = (vec![0.0; axes * count as usize], vec![0; length as usize]);
    assert_eq!((points(numbers.as_mut_ptr(), count), faces(list.as_mut_ptr(), length)), (count, length));
    let mut list = list.into_iter().map(|item| item as usize);
    let faces = std::iter::from_fn(|| list.next().map(|corners| list.by_ref().take(corners).collect())).collect();
    Polytope { vertices: numbers.chunks(axes).map(vector).collect(), faces }
}

/// The greatest height of the hull along each axis of a turned frame.
fn upper_bounds(&Handle { axes, geometry }: &Handle, turn: DQuat) -> (DQuat, DVec3) {
    let (body, origin, mut corners) = (Solid::new(axes, KL_HULL, &[]).turned(turn), [0.0; 3], [[0.0; 3]; 2]);
    let ([lower, upper], p, q) = (corners.each_mut().map(|c| c.as_mut_ptr()), origin.as_ptr(), &body.orientation);
    let status = match axes {
        2 => unsafe { klBounds2D(&KlShape2D { geometry: geometry.cast(), ..body.shape2() }, p, q[0], lower, upper) },
        _ => unsafe {
            klBounds3D(&KlShape3D { geometry: geometry.cast(), ..body.shape3() }, p, q.as_ptr(), lower, upper)
        },
    };
    assert_eq!(status, 0);
    (body.turn, vector(&corners[1]))
}

/// Builds a hull, and checks that it is closed, made of the cloud's points, flat in each face, and holds the cloud.
fn checked(axes: usize, cloud: &[DVec3]) -> Polytope {
    let cloud: Vec<DVec3> = cloud.iter().copied().map(rounded).collect();
    let handle = Handle::hull(axes, &cloud).unwrap();
    let hull = read_back(&handle);
    let slack = 2.5e-6 * cloud.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);

    let bits = |point: DVec3| floats(point + 0.0).map(f32::to_bits);
    let given: HashSet<_> = cloud.iter().map(|&point| bits(point)).collect();
    assert!(hull.vertices.iter().all(|&vertex| given.contains(&bits(vertex))));
    let sides = |face: &Vec<usize>| (0..face.len()).map(|i| (face[i], face[(i + 1) % face.len()])).collect::<Vec<_>>();
    let edges: HashSet<_> = hull.faces.iter().flat_map(sides).collect();
    assert_eq!(edges.len(), hull.faces.iter().map(Vec::len).sum::<usize>(), "an edge is used twice");
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "there is a hole");
    if axes == 3 {
        assert_eq!(hull.vertices.len() + hull.faces.len(), edges.len() / 2 + 2);
    }

    let middle = hull.vertices.iter().sum::<DVec3>() / hull.vertices.len() as f64;
    for face in hull.faces.iter().step_by(1 + hull.faces.len() * cloud.len() / 2_000_000) {
        let arm = |corner: usize| hull.vertices[corner] - hull.vertices[face[0]];
        let fan = || face.windows(2).map(|side| arm(side[0]).cross(arm(side[1]))).sum();
        let normal = DVec3::normalize(if axes == 2 { arm(face[1]).cross(DVec3::Z) } else { fan() });
        assert!(normal.dot(hull.vertices[face[0]] - middle) > 0.0, "a face looks inward");
        assert!(face.iter().all(|&corner| normal.dot(arm(corner)).abs() <= slack), "a face is bent");
        let top = |points: &[DVec3]| points.iter().map(|point| normal.dot(*point)).fold(f64::MIN, f64::max);
        assert!(top(&cloud) - top(&hull.vertices) <= slack, "a point is left outside");
    }

    let mut random = Random::new(axes);
    for _ in 0..10 {
        let (turn, upper) = upper_bounds(&handle, random.turn());
        let expected = cloud.iter().fold(DVec3::MIN, |most, &point| most.max(turn * point));
        assert!(upper.abs_diff_eq(expected, slack), "{upper} is not {expected}");
    }
    hull
}

/// Points in and on the box from -1 to 1, `steps` apart along each edge.
fn lattice(axes: usize, steps: u32) -> Vec<DVec3> {
    let coordinate = |i: u32, k: u32| (i / (steps + 1).pow(k) % (steps + 1)) as f32 * 2.0 / steps as f32 - 1.0;
    (0..(steps + 1).pow(axes as u32)).map(|i| vector(&[0, 1, 2].map(|k| coordinate(i, k))[..axes])).collect()
}

fn ring(sides: u32, height: f64) -> impl Iterator<Item = DVec3> {
    (0..sides)
        .map(move |i| DQuat::from_rotation_z(TAU * f64::from(i) / f64::from(sides)) * DVec3::new(1.0, 0.0, height))
}

#[test]
fn a_turned_lattice_has_the_corners_and_faces_of_a_box_at_any_scale() {
    for mut random in Random::both() {
        for round in rounds(150) {
            let (axes, turn, scale) = (random.axes, random.turn(), 10f64.powf(random.between(-25.0, 15.0)));
            let turn = if round % 10 == 0 { DQuat::IDENTITY } else { turn };
            let (shift, stretch) = (random.point(3.0), random.point(1.0).abs() + 0.05);
            let lattice = lattice(axes, random.source.u32(1..9));
            let cloud: Vec<_> = lattice.iter().map(|&point| (turn * (point * stretch) + shift) * scale).collect();
            let hull = checked(axes, &cloud);
            assert_eq!((hull.vertices.len(), hull.faces.len()), (1 << axes, 2 * axes), "round {round}");
        }
    }
}

#[test]
fn corners_that_are_repeated_with_rounding_count_once() {
    for mut random in Random::both() {
        for _ in rounds(50) {
            let (axes, turn) = (random.axes, random.turn());
            let cloud: Vec<_> = lattice(axes, 2).repeat(5).iter().map(|&p| turn * p + random.point(6e-8)).collect();
            let hull = checked(axes, &cloud);
            assert_eq!((hull.vertices.len(), hull.faces.len()), (1 << axes, 2 * axes));
        }
    }
}

#[test]
fn a_turned_prism_has_two_ends_and_a_face_for_each_side() {
    let mut random = Random::new(3);
    for sides in [3, 5, 32, 100, 500] {
        for _ in rounds(4) {
            let turn = random.turn();
            let rings = [-1.0, 0.0, 1.0].into_iter().flat_map(|height| ring(sides, height));
            let hull = checked(3, &rings.chain([DVec3::Z, -DVec3::Z]).map(|point| turn * point).collect::<Vec<_>>());
            assert_eq!((hull.vertices.len(), hull.faces.len()), (2 * sides as usize, sides as usize + 2));
        }
    }
}

#[test]
fn awkward_clouds_give_sound_hulls_that_do_not_depend_on_order() {
    for mut random in Random::both() {
        for round in rounds(240) {
            let (axes, turn) = (random.axes, random.turn());
            let (noise, thinness) = (10f64.powf(random.between(-8.0, -4.0)), 10f64.powf(random.between(-5.0, -1.0)));
            let mut point = |_| match round % 6 {
                0 => random.point(1.0),
                1 => random.direction(),
                2 => random.point(2.5).round() + random.point(noise),
                3 => random.point(2.0).clamp(DVec3::NEG_ONE, DVec3::ONE) + random.point(noise),
                4 => random.direction() * DVec3::new(1.0, thinness, 1.0),
                _ => random.direction() * DVec3::new(1.0, thinness, thinness),
            };
            let mut cloud: Vec<_> = (0..20 + round % 240).map(|i| turn * point(i)).collect();
            let hull = checked(axes, &cloud);
            random.source.shuffle(&mut cloud);
            assert_eq!(read_back(&Handle::hull(axes, &cloud).unwrap()), hull);
        }
    }
}

#[test]
fn a_hundred_thousand_points_on_a_sphere_stay_vertices() {
    const COUNT: u32 = 100_000;
    let spiral = (0..COUNT).map(|i| {
        let height = (2.0 * f64::from(i) + 1.0) / f64::from(COUNT) - 1.0;
        DQuat::from_rotation_z(2.399_963 * f64::from(i)) * DVec3::new((1.0 - height * height).sqrt(), 0.0, height)
    });
    assert_eq!(checked(3, &spiral.collect::<Vec<_>>()).vertices.len(), COUNT as usize);
}

#[test]
fn rims_finer_than_rounding_give_sound_hulls() {
    let turn = Random::new(3).turn();
    checked(2, &ring(100_000, 0.0).collect::<Vec<_>>());
    checked(3, &ring(50_000, 0.0).chain([DVec3::Z]).collect::<Vec<_>>());
    checked(3, &ring(20_000, 1.0).chain(ring(20_000, -1.0)).map(|point| turn * point).collect::<Vec<_>>());
}

#[test]
fn a_foil_along_the_axes_keeps_its_thickness() {
    let foil: Vec<_> = lattice(3, 2).iter().map(|&point| point * DVec3::new(1e3, 1e-9, 1e3)).collect();
    assert_eq!(checked(3, &foil).faces.len(), 6);
}

#[test]
fn a_triangle_with_a_point_on_one_side_has_its_area_in_every_order() {
    let points = [[0.0, 0.0], [5939.0, 5939.0], [0.0, 12000.0], [0.0, 6000.0]].map(|point| vector(&point));
    let orders = (0..256).map(|i| [0, 2, 4, 6].map(|shift| i >> shift & 3));
    for order in orders.filter(|order| (0..4).all(|i| order.contains(&i))) {
        assert_eq!(weigh(&Solid::hull(2, order.map(|i: usize| points[i])), 1.0).unwrap().0, 35_634_000.0);
    }
}

#[test]
fn a_cloud_without_volume_is_degenerate() {
    for mut random in Random::both() {
        for round in rounds(300) {
            let (axes, turn, shift) = (random.axes, random.turn(), random.point(4.0));
            let span: DVec3 = DVec3::AXES[..round as usize % axes].iter().sum();
            let cloud: Vec<_> = (0..round % 50).map(|_| turn * (random.point(1.0) * span) + shift).collect();
            assert_eq!(Handle::hull(axes, &cloud).err(), Some(KL_ERROR_DEGENERATE));
        }
    }
}

#[test]
fn bad_clouds_are_refused() {
    let (mut hull, point) = (ptr::null_mut(), [0.0; 3]);
    unsafe {
        assert_eq!(klHullCreate3D(&mut hull, point.as_ptr(), KL_MAX_HULL_POINTS + 1), KL_ERROR_LIMIT);
        assert_eq!(klHullCreate3D(&mut hull, point.as_ptr(), -1), KL_ERROR_RANGE);
        assert_eq!(klHullCreate3D(&mut hull, ptr::null(), 4), KL_ERROR_NULL);
        assert_eq!(klHullCreate3D(ptr::null_mut(), point.as_ptr(), 1), KL_ERROR_NULL);
        assert_eq!(klHullPoints3D(hull, ptr::null_mut(), 0), KL_ERROR_NULL);
        klGeometryDestroy3D(hull);
    }
    for axes in [2, 3] {
        let cloud = [lattice(axes, 1), vec![DVec3::NAN]].concat();
        assert_eq!(Handle::hull(axes, &cloud).err(), Some(KL_ERROR_NOT_FINITE));
    }
}

#[test]
fn reading_back_writes_no_more_than_the_capacity() {
    let (cube, mut points, mut list) = (Handle::hull(3, &lattice(3, 1)).unwrap(), [7.0; 7], [7; 3]);
    assert_eq!(unsafe { klHullPoints3D(cube.geometry.cast(), points.as_mut_ptr(), 2) }, 8);
    assert_eq!(unsafe { klHullFaces3D(cube.geometry.cast(), list.as_mut_ptr(), 1) }, 30);
    assert_eq!((points.map(f32::abs), list), ([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 7.0], [4, 7, 7]));
}
