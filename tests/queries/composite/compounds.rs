//! Queries on a compound, against the same queries on each of its children.

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use super::levels::hills;
use super::{Strike, Thing};
use crate::random::{Random, rounds};
use crate::solid::{Solid, kinds};

/// A compound, and its children as shapes of their own on the same body.
fn cluster(random: &mut Random, most: usize) -> (Thing, Vec<Thing>) {
    let (count, position, turn) = (random.source.usize(1..=most), random.point(2.0), random.turn());
    let mut child = |_| {
        let kind = *random.source.choice(kinds(random.axes)).unwrap();
        Thing::from(&random.shape(kind).mounted(random.point(2.5), random.turn()).at(position).turned(turn))
    };
    let children: Vec<_> = (0..count).map(&mut child).collect();
    (Thing::compound(random.axes, &children).unwrap().posed(position, turn), children)
}

/// Something of each sort for a compound to meet, and its pieces.
fn partner(random: &mut Random, round: u64) -> (Thing, Vec<Thing>) {
    let kind = *random.source.choice(kinds(random.axes)).unwrap();
    let whole = match round % 4 {
        0 => return cluster(random, 3),
        1 => Thing::mesh(random.axes, &hills(random.axes)).posed(DVec3::Y * -3.0, DQuat::IDENTITY),
        2 => Thing::from(&Solid::new(random.axes, KL_PLANE, &[]).at(DVec3::Y * -3.0)),
        _ => Thing::from(&random.solid(kind)),
    };
    (whole.clone(), vec![whole])
}

#[test]
fn contacts_and_distance_are_those_of_the_children() {
    for mut random in Random::both() {
        let (mut touching, mut flush) = (0, 0);
        for round in rounds(300) {
            let ((compound, children), (other, pieces)) = (cluster(&mut random, 20), partner(&mut random, round));
            let (contacts, gap, mut least) = (compound.collide(&other, 0.1), compound.gap(&other), f64::MAX);
            for ((i, child), (j, piece)) in (0..).zip(&children).flat_map(|a| (0..).zip(&pieces).map(move |b| (a, b))) {
                let names = |child: [i32; 2]| child == [i, if other.solid.kind == KL_COMPOUND { j } else { -1 }];
                let deepest =
                    |all: &mut dyn Iterator<Item = &super::Contact>| all.map(|it| it.depth()).reduce(f64::max);
                let found = deepest(&mut contacts.iter().filter(|contact| names(contact.child)));
                match (found, deepest(&mut child.collide(piece, 0.1).iter())) {
                    (Some(found), Some(own)) => {
                        assert!((found - own).abs() < 2e-3 + 0.01 * own.abs(), "{found} {own} {round}");
                        touching += 1;
                    }
                    (None, Some(_)) => flush += 1,
                    (found, None) => assert!(found.is_none()),
                }
                let distance = child.gap(piece).distance;
                assert!(!names(gap.child) || (gap.distance - distance).abs() < 1e-3);
                least = least.min(distance);
            }
            assert!((gap.distance - least).abs() < 1e-3 && gap.child[0] >= 0);
        }
        // By chance, a child is now and then flush with another's contact and gives way to it.
        assert!(touching > 200 && flush * 100 < touching, "{touching} {flush}");
    }
}

/// Checks that `hit` is the earliest of `each`, and that the one it names is as early.
fn check_first(hit: Option<Strike>, each: Vec<Option<Strike>>) {
    let first = each.iter().flatten().map(|hit| hit.t).reduce(f64::min);
    assert_eq!(hit.is_some(), first.is_some());
    if let Some((hit, first)) = hit.zip(first) {
        let own = each[hit.child as usize].unwrap();
        assert!((hit.t - first).abs() < 1e-3 && (own.t - first).abs() < 1e-3, "{hit:?} {first}");
        assert!(hit.inside == own.inside && (hit.inside || hit.normal.distance(own.normal) < 0.05), "{hit:?} {own:?}");
    }
}

#[test]
fn rays_and_sweeps_meet_the_first_child() {
    for mut random in Random::both() {
        for round in rounds(120) {
            let (compound, children) = cluster(&mut random, 20);
            let origin = random.point(7.0);
            let direction = random.point(2.0) - origin;
            let rays = children.iter().map(|child| child.ray(origin, direction, 1.0));
            check_first(compound.ray(origin, direction, 1.0), rays.collect());

            let other = partner(&mut random, 1 + round % 3).0;
            let other = other.posed(other.solid.position - DVec3::Y * 4.0, other.solid.turn);
            let spin = |random: &mut Random, most| if random.one_in(2) { random.spin(most) } else { DVec3::ZERO };
            let (own, its) = ([DVec3::Y * -6.0, spin(&mut random, 3.0)], [random.point(0.5), spin(&mut random, 0.3)]);
            let sweeps = children.iter().map(|child| child.sweep(own, &other, its));
            check_first(compound.sweep(own, &other, its), sweeps.collect());
        }
    }
}

#[test]
fn bounds_hold_every_child() {
    for mut random in Random::both() {
        for _ in rounds(30) {
            let (compound, children) = cluster(&mut random, 30);
            let [lower, upper] = compound.bounds();
            let holds = |[low, high]: [DVec3; 2]| low.cmpge(lower - 1e-5).all() && high.cmple(upper + 1e-5).all();
            assert!(children.iter().map(Thing::bounds).all(holds));
        }
    }
}

#[test]
fn a_box_cut_in_three_weighs_as_the_box() {
    for mut random in Random::both() {
        let (axes, shift, turn) = (random.axes, random.point(3.0), random.turn());
        let slab = |x: f64, half: f32| {
            Thing::from(&Solid::new(axes, KL_BOX, &[half, 1.0, 0.5][..axes]).mounted(shift + turn * DVec3::X * x, turn))
        };
        let (mass, centre, inertia) = slab(0.0, 3.0).mass().unwrap();
        let parts = Thing::compound(axes, &[slab(-2.5, 0.5), slab(-1.0, 1.0), slab(1.5, 1.5)]).unwrap().mass().unwrap();
        assert!((parts.0 - mass).abs() < 1e-5 && parts.1.distance(centre) < 1e-5);
        assert!((0..3).all(|k| parts.2[k].distance(inertia[k]) < 1e-4));
    }
}

#[test]
fn a_compound_outlives_its_hulls_and_takes_only_convex_children() {
    for mut random in Random::both() {
        let (axes, hulls) = (random.axes, [random.shape(KL_HULL), random.shape(KL_HULL)]);
        let child = |k: usize| Thing::from(&hulls[k % 2].mounted(DVec3::X * (3 * k) as f64, DQuat::IDENTITY));
        let time =
            |thing: &Thing, k: usize| thing.ray(DVec3::new((3 * k) as f64, 5.0, 0.0), DVec3::NEG_Y, 9.0).unwrap().t;
        let compound = Thing::compound(axes, &[0, 1, 2, 3].map(child)).unwrap();
        let expected = [0, 1, 2, 3].map(|k| time(&child(k), k));
        drop(hulls);
        assert_eq!([0, 1, 2, 3].map(|k| time(&compound, k)), expected);

        let [plane, bad] =
            [Solid::new(axes, KL_PLANE, &[]), Solid::new(axes, KL_SPHERE, &[-1.0])].each_ref().map(Thing::from);
        for child in [plane, compound, Thing::mesh(axes, &hills(axes))] {
            assert_eq!(Thing::compound(axes, &[child]).err(), Some(KL_ERROR_UNSUPPORTED));
        }
        assert_eq!(Thing::compound(axes, &[bad]).err(), Some(KL_ERROR_RANGE));
        assert_eq!(Thing::compound(axes, &[]).err(), Some(KL_ERROR_DEGENERATE));
    }
}
