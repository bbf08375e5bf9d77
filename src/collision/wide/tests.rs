//! What only the kernels' own interface can show. tests/queries/pairs.rs holds them to an oracle.

use fastrand::Rng;

use super::*;
use crate::collision::{NarrowPhase, wide};
use crate::math::{D2, D3, Linear, QuaternionW, Vec3W};
use crate::simd::{Kernel, Lanes, Lookahead, MAX_LANES, Record, at_every_width, gather};

/// Gives the bits of each pair's contacts, by all three kernels.
#[derive(Clone, Copy)]
struct Bits<'a, D: NarrowPhase>(&'a [[PrimitiveW<D>; 2]]);

impl<D: NarrowPhase> Kernel for Bits<'_, D> {
    type Output = Vec<Vec<u32>>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let (mut bits, margin) = (Vec::new(), F::splat(0.2));
        for pairs in self.0.chunks(F::LEN) {
            let [a, b]: [PrimitiveW<D, F>; 2] = gather(&pairs[..], |lane| lane as u32, |pair| pair);
            let all = [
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
