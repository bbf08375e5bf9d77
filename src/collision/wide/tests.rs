//! What only the kernels' own interface can show. tests/queries/pairs.rs holds them to an oracle.

use fastrand::Rng;

use super::*;
use crate::collision::{Convex, NarrowPhase, collide_convex, distance_convex, wide};
use crate::math::{D2, D3, Linear, Pose, QuaternionW, Rotation, Vec2, Vec3W, Vector};
use crate::shape::Hull;
use crate::simd::{Kernel, Lanes, Lookahead, MAX_LANES, Record, at_every_width, gather};

/// Gives the bits of each pair's contacts, by every kernel.
#[derive(Clone, Copy)]
struct Bits<'a, D: NarrowPhase>(&'a [[PrimitiveW<D>; 2]]);

impl<D: NarrowPhase> Kernel for Bits<'_, D> {
    type Output = Vec<Vec<u32>>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let (mut bits, margin) = (Vec::new(), F::splat(0.2));
        for pairs in self.0.chunks(F::LEN) {
            let [a, b]: [PrimitiveW<D, F>; 2] = gather(pairs, |lane| lane as u32, |pair| pair);
            let mut polygons: [PolygonW<F>; 2] = [0, 1].map(|side| {
                let polygon =
                    |solid: &PrimitiveW<D>| D::polygon(&Convex::Box { half: solid.half.into() }, &Pose::IDENTITY);
                let all: Vec<_> = pairs.iter().map(|pair| polygon(&pair[side]).unwrap_or(PolygonW::zero())).collect();
                gather(&all[..], |lane| lane as u32, |polygon| polygon)
            });
            let capsule = |mut solid: PrimitiveW<D, F>| {
                let half = solid.half.numbers_mut();
                half[1] = half[1] + half[0];
                solid
            };
            let all = [
                D::polygons_wide(polygons.each_mut(), [&a, &b], margin),
                wide::capsule_capsule(&capsule(a), &capsule(b), margin).0,
                wide::ball_ball(&a, &b, margin),
                wide::ball_box(&a, &b, margin),
                D::boxes_wide(&a, &b, margin, &mut Lookahead::default()),
            ];
            for lane in 0..F::LEN {
                let touching = all.iter().filter(|contacts| contacts.count.lane(lane) > 0.0);
                let numbers: Vec<f32> = touching.flat_map(Record::numbers).map(|number| number.lane(lane)).collect();
                assert!(numbers.iter().all(|number| number.is_finite()));
                bits.push(numbers.into_iter().map(f32::to_bits).collect());
            }
        }
        bits
    }
}

/// Half are on a grid and unturned, so that features coincide and sizes are zero.
fn random_solid<D: NarrowPhase>(random: &mut Rng) -> PrimitiveW<D> {
    let (mut solid, on_grid) = (PrimitiveW::<D>::zero(), random.bool());
    for number in solid.numbers_mut() {
        *number = if on_grid { f32::from(random.i8(-2..=2)) * 0.5 } else { random.f32() * 2.0 - 1.0 };
    }
    solid.half = solid.half.map(f32::abs);
    let turn = solid.rotation.numbers_mut();
    if on_grid {
        turn.fill(0.0);
        turn[0] = 1.0;
    }
    let length = turn.iter().map(|x| x * x).sum::<f32>().sqrt();
    turn.iter_mut().for_each(|x| *x /= length);
    solid
}

#[test]
fn a_pair_has_the_same_bits_at_every_width() {
    fn check<D: NarrowPhase>() {
        let mut random = Rng::with_seed(1);
        let pairs: Vec<_> = (0..400 * MAX_LANES).map(|_| [(); 2].map(|()| random_solid::<D>(&mut random))).collect();
        let widths = at_every_width(Bits(&pairs));
        assert!(widths[0].iter().filter(|bits| !bits.is_empty()).count() > pairs.len() / 2);
        assert!(widths.iter().all(|bits| *bits == widths[0]));
    }
    check::<D2>();
    check::<D3>();
}

/// A unit cube, turned by up to `tremble` about each axis.
fn cube([x, y, z]: [f32; 3], tremble: f32, random: &mut Rng) -> PrimitiveW<D3> {
    let [i, j, k] = [(); 3].map(|()| (random.f32() - 0.5) * tremble);
    let rotation = QuaternionW { w: 1.0, v: Vec3W { x: i, y: j, z: k } }.normalized();
    PrimitiveW { position: Vec3W { x, y, z }, rotation, half: Vec3W { x: 0.5, y: 0.5, z: 0.5 } }
}

#[test]
fn stacked_cubes_stand_on_their_four_corners_however_they_tremble() {
    let mut random = Rng::with_seed(1);
    for tremble in [0.0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3] {
        let mut at_corners = 0;
        for _ in 0..1000 {
            let [x, y, z] = [(); 3].map(|()| (random.f32() - 0.5) * tremble);
            let (upper, lower) = (cube([x, 1.0 + y, z], tremble, &mut random), cube([0.0; 3], tremble, &mut random));
            let ManifoldW { count, patch, .. } = D3::boxes_wide(&upper, &lower, 0.02, &mut Lookahead::default());
            assert!(count == 4.0 && patch.normal.y > 0.9999, "{tremble}: {count}");
            let is_corner = |x: f32, z: f32| {
                patch.points.iter().any(|point| (point.anchor - Vec3W { x, y: -0.5, z }).length() < 0.02)
            };
            at_corners += u32::from([-0.5, 0.5].iter().all(|&x| is_corner(x, -0.5) && is_corner(x, 0.5)));
        }
        // A tilt that is square to a side can leave the middle of that side deepest.
        assert!(at_corners >= if tremble == 0.0 { 1000 } else { 990 }, "{tremble}: {at_corners}");
    }
}

#[test]
fn cubes_that_meet_along_an_edge_or_at_a_corner_are_not_pushed_apart() {
    let mut random = Rng::with_seed(1);
    for tremble in [0.0, 1e-7, 1e-5, 1e-3] {
        for z in [0.0, 0.5, 1.0] {
            for _ in 0..300 {
                // The upper has sunk, as it would into the cube beside the lower.
                let (upper, lower) = (cube([1.0, 0.99, z], tremble, &mut random), cube([0.0; 3], tremble, &mut random));
                let ManifoldW { count, patch, .. } = D3::boxes_wide(&upper, &lower, 0.02, &mut Lookahead::default());
                assert!(count >= 1.0 && patch.points[0].separation.abs() <= 3.0 * tremble + 1e-6);
                assert!(patch.normal.y.abs() < 0.01, "{tremble}, {z}: {}", patch.normal.y);
            }
        }
    }
}

/// Two poses whose shapes are from a little sunk to a little apart. Many are parallel, or all but.
fn near_poses<D: NarrowPhase>(shapes: [&Convex<D>; 2], random: &mut Rng) -> [Pose<D>; 2] {
    let reach = [3.0, 3.0, 0.1, 1e-3, 1e-6, 0.0][random.usize(..6)];
    let gap = [-0.05, -1e-3, 0.0, 1e-3, 0.05, 0.15][random.usize(..6)] * random.f32();
    let mut number = || 2.0 * random.f32() - 1.0;
    let mut turn = |reach: f32| {
        D::rotation_from_vector(D::angular_from_dvec3((glam::Vec3::from_fn(|_| number()) * reach).as_dvec3()))
    };
    let second = Pose::<D> { position: D::Vector::ZERO, rotation: turn(3.0) };
    let mut first = Pose::<D> { rotation: turn(reach) * second.rotation, ..second };
    first.position = D::Vector::from_fn(|_| 1.5 * number());
    let apart = distance_convex(shapes[0], &first, shapes[1], &second, f32::INFINITY).expect("there is no limit");
    first.position += apart.normal * (gap - apart.distance);
    [first, second]
}

fn primitive<D: NarrowPhase>(pose: &Pose<D>, half: D::Vector) -> PrimitiveW<D> {
    PrimitiveW { position: pose.position.into(), rotation: D::rotation_w(pose.rotation), half: half.into() }
}

/// Holds a kernel's contact to the tests of a single pair, which the tests of the C interface hold to an oracle.
/// Returns whether it has as many points as theirs.
fn check_against_single<D: NarrowPhase>(
    shapes: [&Convex<D>; 2],
    poses: &[Pose<D>; 2],
    margin: f32,
    found: &ManifoldW<D>,
) -> bool {
    let distance = |a: &Convex<D>, at: &Pose<D>, side: usize| {
        distance_convex(a, at, shapes[side], &poses[side], f32::INFINITY).expect("there is no limit").distance
    };
    let (truth, context) =
        (distance(shapes[0], &poses[0], 1), || format!("{shapes:?} {poses:?} {:?}", found.numbers()));
    if found.count == 0.0 {
        assert!(truth > margin - 1e-5, "{}", context());
        return true;
    }
    let (normal, allowed) = (D::Vector::from(found.patch.normal), 6e-4 + 0.021 * truth.abs());
    let extent = |side: usize, way: D::Vector| shapes[side].extent_along(poses[side].rotation.inverse_rotate(way));
    let along_normal = normal.dot(poses[0].position - poses[1].position) - extent(0, -normal) - extent(1, normal);
    assert!(
        (found.patch.points[0].separation - truth).abs() < allowed && (along_normal - truth).abs() < allowed,
        "{truth} {along_normal} {}",
        context()
    );
    for k in 0..found.count as usize {
        let PointW { anchor, separation } = found.patch.points[k];
        let on_first = poses[0].position + D::Vector::from(anchor);
        for (side, position) in [on_first, on_first - normal * separation].into_iter().enumerate() {
            let off = distance(&Convex::Ball { radius: 0.0 }, &Pose { position, ..Pose::IDENTITY }, side);
            assert!(off.abs() < allowed, "{k} {side} {off} {}", context());
        }
    }
    collide_convex(shapes[0], &poses[0], shapes[1], &poses[1], margin)
        .is_some_and(|single| single.count as f32 == found.count)
}

#[test]
fn capsules_in_lanes_touch_where_a_single_pair_does() {
    fn check<D: NarrowPhase>() {
        let (mut random, mut alike, mut lines) = (Rng::with_seed(1), 0, 0);
        for round in 0..20_000 {
            let halves = [0, 1].map(|side| {
                D::Vector::from_fn(|k| if k == 1 && round % 16 == side { 0.0 } else { 0.1 + 0.5 * random.f32() })
            });
            let shapes: [Convex<D>; 2] = halves.map(|half| Convex::Capsule { radius: half[0], half_height: half[1] });
            let poses = near_poses(shapes.each_ref(), &mut random);
            let halves = halves.map(|half| half + D::Vector::unit(1) * half[0]);
            let (found, is_undecided) =
                wide::capsule_capsule(&primitive(&poses[0], halves[0]), &primitive(&poses[1], halves[1]), 0.1);
            alike += u32::from(!is_undecided && check_against_single(shapes.each_ref(), &poses, 0.1, &found));
            lines += u32::from(found.count == 2.0);
        }
        assert!(alike > 19_000 && lines > 3000, "{alike} {lines}");
    }
    check::<D2>();
    check::<D3>();
}

#[test]
fn polygons_in_lanes_touch_where_a_single_pair_does() {
    let (mut random, mut alike) = (Rng::with_seed(1), 0);
    let hulls: Vec<Hull<D2>> = (0..60)
        .map(|k| {
            let points: Vec<_> = (0..3 + k % 6).map(|_| Vec2::new(random.f32(), random.f32()) - 0.5).collect();
            Hull::new(points.len(), &|k| points[k]).expect("a cloud has area")
        })
        .collect();
    for round in 0..40_000 {
        let mut shapes = [3, 5].map(|kinds| {
            let half = Vec2::new(random.f32(), random.f32()) * 0.5 + 0.1;
            match random.usize(..kinds) {
                0 => Convex::Box { half },
                3 => Convex::Capsule { radius: half.x, half_height: half.y },
                4 => Convex::Ball { radius: half.x },
                _ => Convex::Hull(&hulls[random.usize(..hulls.len())]),
            }
        });
        shapes.rotate_left(round % 2);
        let poses = near_poses(shapes.each_ref(), &mut random);
        let mut polygons = shapes.map(|shape| D2::polygon(&shape, &Pose::IDENTITY).expect("it has few vertices"));
        let bodies = poses.map(|pose| primitive(&pose, Vec2::ZERO));
        let found = D2::polygons_wide(polygons.each_mut(), bodies.each_ref(), 0.1);
        alike += u32::from(check_against_single(shapes.each_ref(), &poses, 0.1, &found));
    }
    assert!(alike > 38_000, "{alike}");
}
