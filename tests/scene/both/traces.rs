//! Hulls from planes, casts that start inside a body, and rays that pierce.

use std::{array, ptr};

use super::*;
use crate::levels::block;
use crate::random::{Random, rounds};
use crate::solid::Handle;

const OUTSIDE: KlIgnore = KlIgnore { body: ptr::null(), category: 0, flags: KL_STARTED_INSIDE, reserved: [0; 4] };

/// The vertices of the hull behind some planes, or the error.
fn brush(planes: &[(DVec3, f64)]) -> Result<Vec<DVec3>, i32> {
    let numbers: Vec<_> = planes.iter().flat_map(|&(normal, d)| [&narrow(normal)[..], &[d as f32]].concat()).collect();
    let mut hull = ptr::null_mut();
    let status = unsafe { klHullFromPlanes(&mut hull, numbers.as_ptr(), planes.len() as i32) };
    let _handle = Handle { axes: AXES, geometry: hull.cast() };
    let points = || listed(|out: *mut [f32; AXES], capacity| unsafe { klHullPoints(hull, out.cast(), capacity) });
    if status == 0 { Ok(points().into_iter().map(wide).collect()) } else { Err(status) }
}

/// The planes of a box that is 2 wide.
fn cube_planes(turn: DQuat, centre: DVec3) -> Vec<(DVec3, f64)> {
    let normals = DVec3::AXES[..AXES].iter().flat_map(|&axis| [turn * axis, turn * -axis]);
    normals.map(|normal| (normal, 1.0 + normal.dot(centre))).collect()
}

#[test]
fn planes_of_a_box_give_its_corners_whatever_is_repeated_or_misses_it() {
    let mut random = Random::new(AXES);
    for _ in rounds(200) {
        let (turn, centre) = (random.turn(), random.point(100.0));
        let mut planes = cube_planes(turn, centre);
        let (far, bevel) = (random.direction(), turn * (X + Y));
        planes.extend([planes[0], (planes[1].0 * 4.0, planes[1].1 * 4.0), (far, far.dot(centre) + 2.0)]);
        planes.push((bevel, bevel.dot(centre) + 2.001));
        random.source.shuffle(&mut planes);
        let corners = brush(&planes).unwrap();
        assert_eq!(corners.len(), 1 << AXES);
        for corner in corners {
            near!((turn.inverse() * (corner - centre)).abs().distance(wide([1.0; AXES])), 0.0, 1e-4);
        }
    }
}

#[test]
fn hull_from_planes_is_behind_them_all_and_has_a_face_on_each_that_touches_a_ball() {
    let mut random = Random::new(AXES);
    let planes: Vec<_> = (0..KL_MAX_HULL_PLANES).map(|_| (random.direction(), 1.0)).collect();
    let corners = brush(&planes).unwrap();
    for (normal, _) in planes {
        near!(corners.iter().map(|corner| corner.dot(normal)).fold(0.0, f64::max), 1.0, 1e-5);
    }
}

#[test]
fn planes_that_are_open_empty_or_flat_are_degenerate() {
    let mut random = Random::new(AXES);
    for round in rounds(100) {
        let planes = if round == 0 {
            cube_planes(DQuat::IDENTITY, DVec3::ZERO)
        } else {
            cube_planes(random.turn(), random.point(100.0))
        };
        (0..planes.len()).for_each(|count| assert_eq!(brush(&planes[..count]), Err(KL_ERROR_DEGENERATE)));
        for beyond in [0.0, 0.5] {
            let opposed = (-planes[0].0, -planes[0].1 - beyond);
            assert_eq!(brush(&[&planes[..], &[opposed]].concat()), Err(KL_ERROR_DEGENERATE));
        }
    }
}

#[test]
fn bad_planes_get_their_errors() {
    assert_eq!(brush(&[(DVec3::ZERO, 1.0)]), Err(KL_ERROR_RANGE));
    assert_eq!(brush(&[(X, f64::NAN)]), Err(KL_ERROR_NOT_FINITE));
    assert_eq!(brush(&[(X, 1.0); KL_MAX_HULL_PLANES as usize + 1]), Err(KL_ERROR_LIMIT));
    assert_eq!(unsafe { klHullFromPlanes(&mut ptr::null_mut(), ptr::null(), 4) }, KL_ERROR_NULL);
}

#[test]
fn cast_that_ignores_what_it_starts_inside_finds_the_wall_beyond() {
    let mut world = World::weightless();
    let [fog, wall] = [0.0, 5.0].map(|x| world.wall(DVec3::ONE, X * x) as i32);
    world.step();
    let ((scene, bodies, count), ball) = (world.parts(), body(&shape(KL_SPHERE, X * 0.5), 0.0));
    let (along, mut ray, mut sweep) = (narrow(X), KlHit::default(), KlHit::default());
    for (ignore, expected) in [(KlIgnore::default(), (fog, 0.0, 0.0)), (OUTSIDE, (wall, 4.0, 3.5))] {
        let (p, v) = (ball.position.as_ptr(), along.as_ptr());
        assert_eq!(unsafe { klSceneRayCast(scene, bodies, count, p, v, 9.0, &ignore, &mut ray) }, 1);
        assert_eq!(
            unsafe { klSceneSweep(scene, bodies, count, &ball.shape, p, turn(&ball), v, 9.0, &ignore, &mut sweep) },
            1
        );
        assert_eq!([ray.body, sweep.body], [expected.0; 2]);
        near!(ray.t, expected.1, 1e-4);
        near!(sweep.t, expected.2, 1e-4);
    }
}

fn pierce(
    world: &mut World,
    origin: DVec3,
    direction: DVec3,
    ignore: &KlIgnore,
    hits: *mut KlHit,
    capacity: i32,
) -> i32 {
    let ((scene, bodies, count), [p, v]) = (world.parts(), [origin, direction].map(narrow));
    unsafe { klSceneRayCastAll(scene, bodies, count, p.as_ptr(), v.as_ptr(), 20.0, ignore, hits, capacity) }
}

#[test]
fn piercing_ray_gives_the_hits_of_every_body_in_order_and_keeps_the_nearest() {
    let mut world = World::weightless();
    let half = world.fill_room(5, 0.0);
    world.step();
    world.cube(DVec3::ZERO);
    for round in rounds(300) {
        let (origin, direction) = (world.random.point(half), world.random.direction());
        let (ignore, [p, v]) =
            (if round % 2 == 0 { OUTSIDE } else { KlIgnore::default() }, [origin, direction].map(narrow));
        let alone = |(body, index): (&KlBody, i32)| {
            let (at, mut hit) = (body.position.as_ptr(), KlHit::default());
            let found = unsafe { klRayCast(&body.shape, at, turn(body), p.as_ptr(), v.as_ptr(), 20.0, &mut hit) };
            (found == 1 && (hit.startedInside == 0 || ignore.flags == 0)).then_some((hit.t, index))
        };
        let mut expected: Vec<_> = world.bodies.iter().zip(0..).filter_map(alone).collect();
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        for capacity in [0, 2, 30] {
            let mut hits = [KlHit { body: -7, ..KlHit::default() }; 31];
            assert_eq!(
                pierce(&mut world, origin, direction, &ignore, hits.as_mut_ptr(), capacity as i32),
                expected.len() as i32
            );
            assert_eq!(hits[capacity.min(expected.len())].body, -7);
            for (hit, &(t, index)) in hits[..capacity].iter().zip(&expected) {
                assert_eq!(hit.body, index);
                near!(wide(hit.point).distance(origin + direction * f64::from(t)), 0.0, 1e-4);
            }
        }
    }
}

#[test]
fn piercing_ray_enters_each_child_and_crosses_each_wall_of_a_mesh_once() {
    let mut world = World::weightless();
    // In 3D the ray runs through the edge that the two triangles of each side share.
    let walls = [1.0, 5.0].map(|x| block(AXES, DVec3::new(x, -1.0, -1.0), DVec3::new(x + 1.0, 1.0, 1.0)));
    let _mesh = add_mesh(&mut world, &walls.concat());
    let children = [9.0, 4.0].map(|x| KlShape { offset: narrow(X * x), ..shape(KL_SPHERE, X) });
    let _balls = add_made(&mut world, KL_COMPOUND, 0.0, DVec3::ZERO, |out| unsafe {
        klCompoundCreate(out.cast(), children.as_ptr(), 2)
    });
    world.step();
    let mut hits: [KlHit; 6] = array::from_fn(|_| KlHit::default());
    assert_eq!(pierce(&mut world, DVec3::ZERO, X, &OUTSIDE, hits.as_mut_ptr(), 6), 6);
    let expected = [(1.0, 0, -1), (2.0, 0, -1), (3.0, 1, 1), (5.0, 0, -1), (6.0, 0, -1), (8.0, 1, 0)];
    for (hit, (t, body, child)) in hits.iter().zip(expected) {
        assert_eq!((hit.body, hit.child), (body, child));
        near!(hit.t, t, 1e-5);
        near!(wide(hit.normal).distance(-X), 0.0, 1e-5);
    }
}
