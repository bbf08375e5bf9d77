//! Every query against brute force, on ordinary and awkward sets of leaves.

use core::ops::ControlFlow::{self, Break, Continue};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::math::{D2, D3, Vector, max, min};
use crate::parallel::Part;

struct Dice(TestRng);

impl Dice {
    fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    /// Whole numbers from `-reach` to `reach`, so that exact touching is common.
    fn vector<V: Vector>(&mut self, reach: u32) -> V {
        V::from_fn(|_| (self.0.next_u32() % (2 * reach + 1)) as f32 - reach as f32)
    }

    fn bounds<D: Dimension>(&mut self, reach: u32, size: u32) -> Aabb<D> {
        Aabb::from_centre(self.vector(reach), self.vector::<D::Vector>(size).abs())
    }
}

fn sets<D: Dimension>() -> Vec<Vec<Aabb<D>>> {
    let mut dice = Dice::new();
    let mut scatter = |count| (0..count).map(|_| dice.bounds::<D>(40, 3)).collect::<Vec<_>>();
    let cube = |centre: f32, half: f32| Aabb::<D>::from_centre(D::Vector::splat(centre), D::Vector::splat(half));
    let doubling = (0..180).map(|k| cube(libm::exp2f(k as f32 - 120.0), 0.0));
    let mut sets: Vec<_> = (0..20).chain([100, 1000]).map(&mut scatter).collect();
    sets.extend([
        vec![cube(1.0, 1.0); 450],
        vec![Aabb::empty(); 9],
        [scatter(500), vec![cube(0.0, 1e18), cube(-5e17, 5e17), cube(1e18, 0.0), cube(3.0, 50.0)]].concat(),
        [scatter(30), vec![Aabb::empty(); 5], scatter(30), vec![cube(0.0, f32::MAX)]].concat(),
        doubling.flat_map(|leaf| [leaf; 3]).collect(),
        (0..180).map(|k| cube(0.0, libm::exp2f(k as f32 - 120.0))).collect(),
    ]);
    sets
}

/// Calls `check` with each set and its tree, made in each of the three ways in memory that earlier sets have used.
fn each_tree<D: Dimension>(mut check: impl FnMut(&Bvh<D>, &[Aabb<D>])) {
    let mut tree = Bvh::default();
    for mut leaves in sets::<D>() {
        check(&Bvh::build_sah(&leaves).unwrap(), &leaves);
        tree.rebuild(&leaves).unwrap();
        check(&tree, &leaves);
        let mut dice = Dice::new();
        leaves.iter_mut().filter(|leaf| is_present(leaf)).step_by(3).for_each(|leaf| *leaf = dice.bounds(40, 2));
        tree.refit(&leaves).unwrap();
        check(&tree, &leaves);
    }
}

fn ids<D: Dimension>(leaves: &[Aabb<D>], accept: impl Fn(&Aabb<D>) -> bool) -> Vec<u32> {
    (0..).zip(leaves).filter(|(_, leaf)| is_present(leaf) && accept(leaf)).map(|(id, _)| id).collect()
}

fn gathered<T: Ord>(walk: impl FnOnce(&mut dyn FnMut(T) -> ControlFlow<()>) -> ControlFlow<()>) -> Vec<T> {
    let mut all = Vec::new();
    let flow = walk(&mut |item| {
        all.push(item);
        Continue(())
    });
    assert!(flow.is_continue());
    all.sort();
    all
}

fn meeting_pairs<D: Dimension>(leaves: &[Aabb<D>]) -> Vec<(u32, u32)> {
    let partners = |a: u32| ids(leaves, |leaf| leaf.overlaps(&leaves[a as usize])).into_iter().map(move |b| (a, b));
    ids(leaves, |_| true).into_iter().flat_map(partners).filter(|(a, b)| a < b).collect()
}

#[test]
fn overlapping_finds_exactly_the_leaves_that_meet() {
    fn check<D: Dimension>(tree: &Bvh<D>, leaves: &[Aabb<D>]) {
        let mut dice = Dice::new();
        let everything = Aabb::from_centre(D::Vector::ZERO, D::Vector::splat(f32::INFINITY));
        for query in (0..30).map(|_| dice.bounds(40, 12)).chain([everything]) {
            assert_eq!(gathered(|visit| tree.overlapping(&query, visit)), ids(leaves, |leaf| leaf.overlaps(&query)));
        }
        assert_eq!(tree.aabb(), leaves.iter().fold(Aabb::empty(), |all, leaf| all.union(leaf)));
    }
    each_tree(check::<D2>);
    each_tree(check::<D3>);
}

#[test]
fn each_pair_that_meets_is_found_once() {
    fn check<D: Dimension>(tree: &Bvh<D>, leaves: &[Aabb<D>]) {
        for count in [1, 3].map(Part::count_for) {
            let mut parts = (0..count).map(|number| Part { number, count });
            let found =
                gathered(|visit| parts.try_for_each(|part| tree.pairs(part, |a, b| visit((a.min(b), a.max(b))))));
            assert_eq!(found, meeting_pairs(leaves));
        }
    }
    each_tree(check::<D2>);
    each_tree(check::<D3>);
}

/// When `moving` first meets `leaf`.
fn arrival<D: Dimension>(moving: &Aabb<D>, direction: D::Vector, leaf: &Aabb<D>) -> f32 {
    let (mut enter, mut leave) = (0.0, f32::INFINITY);
    for k in 0..D::AXES {
        let (low, high) = (leaf.lower[k] - moving.upper[k], leaf.upper[k] - moving.lower[k]);
        if direction[k] != 0.0 {
            enter = max(enter, min(low / direction[k], high / direction[k]));
            leave = min(leave, max(low / direction[k], high / direction[k]));
        } else if low > 0.0 || high < 0.0 {
            return f32::INFINITY;
        }
    }
    if enter <= leave { enter } else { f32::INFINITY }
}

/// Checks that a walk misses nothing within a fixed limit, and finds the least score under a shrinking one.
fn check_ordered<D: Dimension>(
    leaves: &[Aabb<D>],
    score: impl Fn(&Aabb<D>) -> f32,
    walk: impl Fn(f32, &mut dyn FnMut(u32, f32) -> f32),
) {
    let mut seen = Vec::new();
    walk(20.0, &mut |id, limit| {
        seen.push(id);
        limit
    });
    seen.sort();
    assert_eq!(seen, ids(leaves, |leaf| score(leaf) <= 20.0));

    let mut least = f32::INFINITY;
    walk(least, &mut |id, _| {
        least = min(least, score(&leaves[id as usize]));
        least
    });
    assert_eq!(least, leaves.iter().filter(|leaf| is_present(leaf)).map(score).fold(f32::INFINITY, min));
}

#[test]
fn ordered_walks_miss_nothing_and_find_the_first() {
    fn check<D: Dimension>(tree: &Bvh<D>, leaves: &[Aabb<D>]) {
        let mut dice = Dice::new();
        for round in 0..40 {
            let (query, direction) = (dice.bounds::<D>(40, round % 3), -dice.vector::<D::Vector>(3));
            let gap = |leaf: &Aabb<D>| (leaf.lower - query.upper).component_max(query.lower - leaf.upper);
            let distance = |leaf: &Aabb<D>| gap(leaf).component_max(D::Vector::ZERO).length();
            check_ordered(leaves, distance, |limit, visit| tree.nearest(&query, limit, visit));
            let time = |leaf: &Aabb<D>| arrival(&query, direction, leaf);
            check_ordered(leaves, time, |limit, visit| tree.cast(&query, direction, limit, visit));
        }
    }
    each_tree(check::<D2>);
    each_tree(check::<D3>);
}

#[test]
fn dynamic_tree_holds_exactly_its_leaves_through_any_edits() {
    fn check<D: Dimension>() {
        let (mut dice, mut tree, mut leaves) = (Dice::new(), DynamicBvh::<D>::default(), vec![Aabb::empty(); 600]);
        for round in 0..3000 {
            for _ in 0..if round % 500 == 0 { 300 } else { 1 + round % 3 } {
                // Leaves that come in a row make the deepest tree.
                let (id, row) = (dice.0.next_u32() % 600, Aabb::point(D::Vector::splat(round as f32 / 64.0)));
                leaves[id as usize] = [dice.bounds(40, 3), row, Aabb::empty()][(round / 400 + id as usize / 400) % 3];
                tree.set(id, leaves[id as usize]).unwrap();
            }
            tree.commit().unwrap();
            let (tree, query) = (tree.tree(), dice.bounds(40, 20));
            assert_eq!(gathered(|visit| tree.overlapping(&query, visit)), ids(&leaves, |leaf| leaf.overlaps(&query)));
            assert!(tree.is_empty() || levels(tree, 0) <= 12);
        }
    }
    check::<D2>();
    check::<D3>();
}

#[test]
fn a_visitor_can_end_any_walk() {
    let leaf = Aabb::<D3>::from_centre(Vector::ZERO, Vector::splat(1.0));
    let tree = Bvh::build_sah(&[leaf; 100]).unwrap();
    let visits = core::cell::Cell::new(0);
    let stop = || Break(visits.replace(visits.get() + 1));
    assert_eq!(tree.overlapping(&leaf, |_| stop()), Break(0));
    assert_eq!(tree.pairs(Part::WHOLE, |_, _| stop()), Break(1));
    tree.nearest(&leaf, 1.0, |_, _| if stop().is_break() { -1.0 } else { 1.0 });
    assert_eq!(visits.get(), 3);
}

#[test]
fn a_walk_from_nan_visits_no_leaf_twice() {
    let leaf = Aabb::<D3>::from_centre(Vector::ZERO, Vector::splat(1.0));
    let (tree, nan) = (Bvh::build_sah(&[leaf; 9]).unwrap(), Aabb::point(Vector::splat(f32::NAN)));
    let mut visits = [[0; 2]; 9];
    let mut count = |id: u32, walk: usize| {
        visits[id as usize][walk] += 1;
        1.0
    };
    tree.nearest(&nan, 1.0, |id, _| count(id, 0));
    tree.cast(&nan, nan.lower, 1.0, |id, _| count(id, 1));
    assert!(visits.as_flattened().iter().all(|&visits| visits <= 1));
}

fn levels<D: Dimension>(tree: &Bvh<D>, index: usize) -> usize {
    let below = tree.nodes[index].children.into_iter().filter(|&child| !child.is_leaf() && child != Child::EMPTY);
    1 + below.map(|child| levels(tree, child.index())).max().unwrap_or(0)
}

#[test]
fn no_input_makes_a_deep_tree() {
    each_tree::<D2>(|tree, _| assert!(tree.is_empty() || levels(tree, 0) <= MAX_DEPTH));
    each_tree::<D3>(|tree, _| assert!(tree.is_empty() || levels(tree, 0) <= MAX_DEPTH));
}
