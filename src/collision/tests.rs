//! A pair that is followed with a cache, against the same pair tested afresh.

use fastrand::Rng;

use super::{Convex, Manifold, NarrowPhase, PairCache, collide_cached, distance_convex};
use crate::math::{D2, D3, Pose, Rotation, Vector};
use crate::shape::Hull;

fn vector<V: Vector>(random: &mut Rng, reach: f32) -> V {
    V::from_fn(|_| (2.0 * random.f32() - 1.0) * reach)
}

fn turn<D: NarrowPhase>(random: &mut Rng, reach: f32) -> D::Rotation {
    D::rotation_from_vector(D::angular_from_dvec3(vector::<glam::Vec3>(random, reach).as_dvec3()))
}

fn shape<'a, D: NarrowPhase>(
    random: &mut Rng,
    hulls: &'a [Hull<D>],
    triangle: &'a D::PerAxis<D::Vector>,
) -> Convex<'a, D> {
    let half = vector::<D::Vector>(random, 0.3) + D::Vector::splat(0.5);
    let (radius, half_height) = (half[0], half[1]);
    match random.usize(..3 * D::AXES) {
        0 => Convex::Ball { radius },
        1 => Convex::Box { half },
        2 => Convex::Capsule { radius, half_height },
        3 => Convex::Triangle(triangle),
        6 | 7 => Convex::Cylinder { radius, half_height },
        8 => Convex::Cone { radius, half_height },
        _ => Convex::Hull(&hulls[random.usize(..hulls.len())]),
    }
}

/// The separation of two shapes along a unit normal.
fn separation<D: NarrowPhase>(shapes: [&Convex<D>; 2], poses: [&Pose<D>; 2], normal: D::Vector) -> f32 {
    let furthest =
        |k: usize, way: D::Vector| poses[k].transform_point(shapes[k].support(poses[k].rotation.inverse_rotate(way)));
    (furthest(0, -normal) - furthest(1, normal)).dot(normal)
}

/// Rolls random shapes over each other, in and out of contact. Each pair inherits the cache of the one before.
fn follow_pairs<D: NarrowPhase>() {
    const MARGIN: f32 = 0.02;
    let (mut random, mut cache) = (Rng::with_seed(1), PairCache::<D>::default());
    let hulls: Vec<Hull<D>> = (8..30)
        .map(|count| {
            let points: Vec<D::Vector> = (0..count).map(|_| vector(&mut random, 0.7)).collect();
            Hull::new(count, &|k| points[k]).expect("a cloud has volume")
        })
        .collect();
    let (mut gaps, mut distances, mut contacts, mut other_ways_out) = (0.0, 0.0, 0, 0);
    for round in 0..1500 {
        let triangle = D::per_axis(|_| vector(&mut random, 1.0));
        let shapes = [&shape(&mut random, &hulls, &triangle), &shape(&mut random, &hulls, &triangle)];
        let fixed = Pose::<D> { position: vector(&mut random, 1.0), rotation: turn::<D>(&mut random, 3.0) };
        let mut moving = Pose::<D> { position: vector(&mut random, 2.0), rotation: fixed.rotation };
        let pace = [1e-4, 3e-3, 0.05][round % 3];
        moving.rotation = turn::<D>(&mut random, [3.0, 3.0, 0.01, 0.0][round % 4]) * moving.rotation;
        for _ in 0..20 {
            let afresh = |moving: &Pose<D>| {
                distance_convex(shapes[0], moving, shapes[1], &fixed, f32::INFINITY).expect("no limit")
            };
            moving.rotation = turn::<D>(&mut random, pace) * moving.rotation;
            let (before, wanted) = (afresh(&moving), [-1e-3, -1e-2, 0.0, 1e-3, 0.015, 0.2][random.usize(..6)]);
            moving.position += before.normal * (wanted - before.distance) + vector(&mut random, pace);

            let (poses, distance) = ([&moving, &fixed], afresh(&moving).distance);
            let mut found = Manifold::new(D::Vector::ZERO);
            let gap = collide_cached(shapes, poses, MARGIN, &mut cache, &mut found);
            let context = || format!("round {round}: {shapes:?} {poses:?} {distance} {gap} {found:?}");
            if found.count == 0 {
                assert!((MARGIN..=distance + 3e-5).contains(&gap), "{}", context());
                (gaps, distances) = (gaps + gap, distances + distance);
                continue;
            }
            let allowed = 4e-4 + 0.05 * distance.abs();
            assert!((separation(shapes, poses, found.normal) + found.depth()).abs() < allowed, "{}", context());
            contacts += 1;
            if (found.depth() + distance).abs() > allowed {
                // At a sharp edge it may keep to its way out, while that is under 2% of the inner radii.
                assert!(found.depth() > -distance && (0.0..0.02 * 1.6).contains(&found.depth()), "{}", context());
                assert!(found.normal.dot(afresh(&moving).normal) < 0.99, "{}", context());
                other_ways_out += 1;
            }
        }
    }
    assert!(contacts > 20_000 && other_ways_out < contacts / 100, "{other_ways_out} of {contacts}");
    assert!(gaps > 0.8 * distances, "{gaps} of {distances}");
}

#[test]
fn a_cached_pair_has_the_depth_of_a_fresh_one_or_a_gap_that_is_most_of_its_distance() {
    follow_pairs::<D2>();
    follow_pairs::<D3>();
}
