//! Every pair of kinds, placed at random and in the ties that trip iterative methods.

use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::{Contact, collide, separation};
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds, vector};

/// The rounding of points a few units from the origin, with room to spare.
const ROUNDING: f64 = 2e-5;

/// A manifold's points may stand this far off a round side, and its depth fall as far short.
const MANIFOLD_SLACK: f64 = 6e-4;

fn is_curved(solid: &Solid) -> bool {
    [KL_CYLINDER, KL_CONE].contains(&solid.kind)
}

/// Runs `test` on pairs of every two kinds, in both orders and dimensions, that `place` has placed.
fn for_each_pair(usual: u64, place: fn(&mut Random, [i32; 2]) -> [Solid; 2], test: fn(&mut Random, &Solid, &Solid)) {
    for mut random in Random::both() {
        let bounded = kinds(random.axes);
        for (&first, &second) in bounded.iter().flat_map(|a| bounded.iter().chain(&[KL_PLANE]).map(move |b| (a, b))) {
            for round in rounds(usual) {
                let [a, b] = place(&mut random, [first, second]);
                if round % 2 == 0 { test(&mut random, &a, &b) } else { test(&mut random, &b, &a) }
            }
        }
    }
}

/// From concentric to well apart.
fn anywhere(random: &mut Random, kinds: [i32; 2]) -> [Solid; 2] {
    let [a, b] = kinds.map(|kind| random.solid(kind));
    let offset = random.direction() * random.between(0.0, 2.5);
    [a.at(a.position - a.origin() + b.origin() + offset), b]
}

/// With round sizes, on a grid and at right angles, or a hair off that. Faces, edges and axes coincide.
fn in_line(random: &mut Random, kinds: [i32; 2]) -> [Solid; 2] {
    let hair = [0.0, 0.0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2][random.source.usize(..8)];
    let common = if random.one_in(2) { DQuat::IDENTITY } else { random.turn() };
    kinds.map(|kind| {
        let size = [0; 3].map(|_| [0.5, 1.0][random.source.usize(..2)]);
        let corner =
            |i: u32| DVec3::from_array([0, 1, 2].map(|k| f64::from(size[k]) * [1.0, -1.0][i as usize >> k & 1]));
        let solid = match kind {
            KL_HULL if random.one_in(2) => random.shape(kind),
            KL_HULL => Solid::hull(
                random.axes,
                (0..1 << random.axes).map(|i| corner(i).with_z(if random.axes == 2 { 0.0 } else { corner(i).z })),
            ),
            _ => Solid::new(random.axes, kind, &size[..random.axes]),
        };
        let axis = if random.axes == 2 { DVec3::Z } else { DVec3::AXES[random.source.usize(..3)] };
        let square = DQuat::from_axis_angle(axis, FRAC_PI_2 * f64::from(random.source.u32(..4)));
        let position = (random.point(1.4) * 2.0).round() / 2.0 + random.point(hair);
        solid.at(common * position).turned(common * DQuat::from_scaled_axis(random.spin(hair)) * square)
    })
}

/// Touching to within a hair, either way.
fn grazing(random: &mut Random, kinds: [i32; 2]) -> [Solid; 2] {
    let [a, b] = if random.one_in(2) { anywhere(random, kinds) } else { in_line(random, kinds) };
    let (found, hair) = (separation(&a, &b), 10f64.powf(random.between(-8.0, -1.0)));
    [a.at(a.position + found.normal * (found.depth() + random.between(-hair, hair))), b]
}

/// The least overlap that a search finds: a scatter of directions, then ever shorter steps from the best.
fn least_overlap(random: &mut Random, a: &Solid, b: &Solid) -> f64 {
    let (mut best, mut least) = (DVec3::Y, f64::MAX);
    for step in 0..400 {
        let stride = 0.3 * 0.97f64.powi(step - 200);
        let direction = if step < 200 { random.direction() } else { (best + random.direction() * stride).normalize() };
        let overlap = -a.gap_along(b, direction);
        if overlap < least {
            (best, least) = (direction, overlap);
        }
    }
    least
}

fn distance_is_right(random: &mut Random, a: &Solid, b: &Solid) {
    let found = separation(a, b);
    // Round shapes that are deep in each other have many ways out that are nearly as short.
    let share = if found.depth() > 0.0 && (is_curved(a) || is_curved(b)) { 0.01 } else { 0.0 };
    found.check(a, b, ROUNDING, share);
    if found.depth() > 0.0 {
        let least = least_overlap(random, a, b);
        assert!(found.depth() <= least * (1.0 + share) + ROUNDING, "{least} is less: {found:?}\n{a:?}\n{b:?}");
    }
}

fn manifold_is_right(random: &mut Random, a: &Solid, b: &Solid) {
    let margin = if random.one_in(2) { 0.0 } else { random.between(0.0, 0.5) };
    let depth = separation(a, b).depth();
    let Some(found) = collide(a, b, margin) else {
        return assert!(depth < ROUNDING - margin, "missed at {depth}\n{a:?}\n{b:?}");
    };
    // Two boxes take a face's normal when an edge's is within a few percent.
    let boxes = a.kind == KL_BOX && b.kind == KL_BOX;
    let share = if boxes {
        0.05
    } else if is_curved(a) || is_curved(b) {
        0.01
    } else {
        0.0
    };
    found.check(a, b, MANIFOLD_SLACK, share);
    assert!(
        depth > -margin - ROUNDING && found.points.iter().all(|point| point.depth > -margin - ROUNDING),
        "{found:?}"
    );
    assert!((found.depth() - depth).abs() < MANIFOLD_SLACK + share * depth.abs(), "{depth} {found:?}\n{a:?}\n{b:?}");
}

#[test]
fn distance_is_the_shortest_way_apart_or_together() {
    for_each_pair(60, anywhere, distance_is_right);
}

#[test]
fn distance_is_right_when_features_coincide() {
    for_each_pair(100, in_line, distance_is_right);
}

#[test]
fn distance_is_right_when_shapes_graze() {
    for_each_pair(100, grazing, distance_is_right);
}

#[test]
fn a_manifold_lies_on_both_surfaces_at_the_true_depth() {
    for_each_pair(150, anywhere, manifold_is_right);
}

#[test]
fn a_manifold_is_right_when_features_coincide() {
    for_each_pair(300, in_line, manifold_is_right);
}

#[test]
fn a_manifold_is_right_when_shapes_graze() {
    for_each_pair(300, grazing, manifold_is_right);
}

/// Each of these ties once gave a wrong normal or point.
#[test]
fn distance_is_right_where_a_tip_or_an_axis_meets_another_shapes() {
    let solid = |kind, size: &[f32], position: [f32; 3], [w, x, y, z]: [f32; 4]| {
        Solid::new(3, kind, size).at(vector(&position)).turned(DQuat::from_array([x, y, z, w].map(f64::from)))
    };
    let (level, flipped, root) = ([1.0, 0.0, 0.0, 0.0], [6.123234e-17, 1.0, 0.0, 0.0], FRAC_1_SQRT_2);
    let pairs = [
        // Capsules whose axes all but meet.
        [
            solid(
                KL_CAPSULE,
                &[1.0, 0.5],
                [0.6253848, 0.53138137, 0.90900916],
                [0.77504426, -0.4092373, 0.45926377, 0.1445959],
            ),
            solid(
                KL_CAPSULE,
                &[0.5, 1.0],
                [0.3317516, -0.547418, 0.9165748],
                [0.83743244, 0.25865093, 0.426967, -0.222499],
            ),
        ],
        // A corner beside a cone's axis, which has a ring of ways out.
        [
            solid(KL_BOX, &[1.0, 0.5, 1.0], [1.5, 1.5, -0.5], level),
            solid(KL_CONE, &[0.5, 1.0], [0.5, 0.00743118, -1.5], [-root, 0.0, root, 0.0]),
        ],
        // A tip on the middle of a face.
        [
            solid(KL_BOX, &[0.5, 1.0, 1.0], [-0.5, 1.5, -1.0], flipped),
            solid(KL_CONE, &[1.0, 0.5], [-0.5, 0.0, -1.0], level),
        ],
        // A tip at the centre of a ball.
        [solid(KL_CONE, &[1.0, 1.0], [0.5, 1.0, -1.0], flipped), solid(KL_SPHERE, &[1.0], [0.5, 0.0, -1.0], level)],
    ];
    for [a, b] in &pairs {
        distance_is_right(&mut Random::new(3), a, b);
        distance_is_right(&mut Random::new(3), b, a);
    }
}

#[test]
fn a_power_of_two_in_the_unit_of_length_changes_no_bit() {
    for_each_pair(10, anywhere, |_, a, b| {
        for scale in [2f64.powi(-24), 2f64.powi(24)] {
            let mut found: Option<Contact> = collide(&a.scaled(scale), &b.scaled(scale), 0.25 * scale);
            for point in found.iter_mut().flat_map(|found| &mut found.points) {
                (point.first, point.second, point.depth) =
                    (point.first / scale, point.second / scale, point.depth / scale);
            }
            assert_eq!(found, collide(a, b, 0.25), "{scale}\n{a:?}\n{b:?}");
        }
    });
}

#[test]
fn distance_from_the_origin_changes_no_normal_depth_or_id() {
    for_each_pair(10, anywhere, |random, a, b| {
        // On this grid the far positions are exact too.
        let [a, b] = [a, b].map(|solid| solid.at((solid.position * 64.0).round() / 64.0));
        let shift = random.point(1e5).round();
        let summary = |found: Contact| (found.normal, found.depth(), found.ids());
        let far = collide(&a.at(a.position + shift), &b.at(b.position + shift), 0.25);
        assert_eq!(far.map(summary), collide(&a, &b, 0.25).map(summary));
    });
}
