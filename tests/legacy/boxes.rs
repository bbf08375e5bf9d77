//! The box tests against brute force: every corner projected on every axis.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DQuat, DVec3, dvec3};

use crate::random::{Random, rounds};
use crate::shapes::{Block, Contact, Twin};

/// A direction from the second box to the first, and how far they overlap along it.
struct Axis {
    normal: DVec3,
    depth: f64,
    /// The box whose face this is.
    owner: Option<usize>,
}

struct Pair {
    blocks: [Block; 2],
    corners: [Vec<DVec3>; 2],
}

impl Pair {
    fn new(blocks: [Block; 2]) -> Self {
        Self { blocks, corners: blocks.map(|block| block.corners()) }
    }

    /// How far each corner of one box is past the other's furthest, along a normal.
    fn corner_depths(&self, block: usize, normal: DVec3) -> impl Iterator<Item = f64> {
        let inward = if block == 0 { normal } else { -normal };
        let surface = self.corners[1 - block].iter().map(|corner| corner.dot(inward)).fold(f64::MIN, f64::max);
        self.corners[block].iter().map(move |corner| surface - corner.dot(inward))
    }

    fn overlap(&self, normal: DVec3) -> f64 {
        self.corner_depths(0, normal).fold(f64::MIN, f64::max)
    }

    /// All axes, both ways round, with the least overlap first.
    fn axes(&self) -> Vec<Axis> {
        let [first, second] = self.blocks.map(|block| block.directions());
        let mut lines: Vec<_> =
            first.iter().map(|&a| (a, Some(0))).chain(second.iter().map(|&b| (b, Some(1)))).collect();
        if self.blocks[0].axes == 3 {
            let crosses = first.iter().flat_map(|a| second.iter().map(|&b| a.cross(b)));
            lines.extend(crosses.filter(|cross| cross.length() > 1e-9).map(|cross| (cross.normalize(), None)));
        }
        let both =
            |(line, owner): (DVec3, _)| [line, -line].map(|normal| Axis { normal, depth: self.overlap(normal), owner });
        let mut axes: Vec<_> = lines.into_iter().flat_map(both).collect();
        axes.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        axes
    }

    fn depth(&self) -> f64 {
        self.axes()[0].depth
    }

    /// The error allowed in a depth: a few dozen roundings of the lengths that go into it, and the outputs' own.
    fn tolerance(&self) -> f64 {
        let [a, b] = self.blocks;
        f64::from(1e-5 * (a.half + b.half).length() + 2e-7 * a.centre.length().max(b.centre.length()))
    }

    /// The error allowed in a point, which may also have been snapped to a side.
    fn slack(&self) -> f64 {
        self.tolerance() + 1e-4 * f64::from(self.blocks[0].half.length().min(self.blocks[1].half.length()))
    }

    /// Whether the article's rule refuses the pair. `None` when rounding may decide.
    fn is_too_deep(&self) -> Option<bool> {
        let (axes, tolerance) = (self.axes(), self.tolerance());
        let faces: Vec<_> = axes.iter().filter(|axis| axis.owner.is_some()).map(|axis| axis.normal).collect();
        let mut verdicts = Vec::new();
        for axis in axes.iter().filter(|axis| axis.depth <= axes[0].depth + tolerance) {
            match axis.owner {
                Some(owner) => verdicts.extend([-tolerance, tolerance].map(|least| {
                    2 * self.corner_depths(1 - owner, axis.normal).filter(|&depth| depth > least).count()
                        > self.corners[0].len()
                })),
                None if faces.iter().any(|face| face.distance(axis.normal) < 1e-9) => {}
                None => verdicts.push(false),
            }
        }
        verdicts.iter().all(|&verdict| verdict == verdicts[0]).then_some(verdicts[0])
    }

    /// Holds both twins to the exact geometry, and returns the Deep one's contact.
    fn check(&self) -> Option<Contact> {
        let ([first, second], depth, tolerance, slack) = (self.blocks, self.depth(), self.tolerance(), self.slack());
        let (plain, deep) = (first.test(&second, Twin::Plain), first.test(&second, Twin::Deep));
        let case = || format!("depth {depth}\n{first:?}\n{second:?}\n{deep:?}");
        assert!(plain.is_none() || plain == deep, "the twins differ: {}", case());
        let Some(contact) = &deep else {
            assert!(depth < tolerance, "missed: {}", case());
            return None;
        };
        assert!(depth > -tolerance, "apart: {}", case());
        assert_ne!(self.is_too_deep(), Some(plain.is_some()), "too deep: {}", case());
        assert!((contact.normal.length() - 1.0).abs() < 1e-5, "normal's length: {}", case());
        assert!(self.overlap(contact.normal) <= 1.05 * depth + tolerance, "normal: {}", case());
        assert!(contact.deepest() >= 0.95 * depth - slack, "too shallow: {}", case());
        for (&[on_first, on_second], depth) in contact.points.iter().zip(contact.depths()) {
            assert!(first.distance(on_first).abs().max(second.distance(on_second).abs()) <= slack, "off: {}", case());
            assert!(depth >= -tolerance, "a point is apart: {}", case());
            assert!(on_second.distance(on_first + contact.normal * depth) <= tolerance, "skew: {}", case());
        }
        deep
    }
}

fn block(random: &mut Random, turn: DQuat) -> Block {
    let half = DVec3::from_array([0; 3].map(|_| random.between(0.25, 1.0)));
    Block::new(random.axes, random.point(1.0), half, turn)
}

fn any_pair(random: &mut Random) -> [Block; 2] {
    [random.turn(), random.turn()].map(|turn| block(random, turn))
}

/// Moves the first box along the axis of least overlap, until they overlap there by `depth`.
fn pressed([first, second]: [Block; 2], depth: f64) -> [Block; 2] {
    let least = &Pair::new([first, second]).axes()[0];
    [first.moved(least.normal * (least.depth - depth)), second]
}

/// A turn by whole steps about the axes.
fn square_turn(random: &mut Random, step: f64) -> DQuat {
    let mut about = |axis: DVec3| DQuat::from_axis_angle(axis, step * f64::from(random.source.u32(..8)));
    let (x, y, z) = (about(DVec3::X), about(DVec3::Y), about(DVec3::Z));
    if random.axes == 2 { z } else { x * y * z }
}

/// Checks pairs of one kind, in both orders.
fn check_family(count: u64, mut pair: impl FnMut(&mut Random) -> [Block; 2]) {
    for mut random in Random::both() {
        let hits = rounds(count).filter(|_| {
            let [first, second] = pair(&mut random);
            Pair::new([second, first]).check();
            Pair::new([first, second]).check().is_some()
        });
        assert!(hits.count() > rounds(count).count() / 10);
    }
}

#[test]
fn boxes_at_any_depth_touch_where_they_should() {
    check_family(3000, any_pair);
}

#[test]
fn shallow_and_grazing_boxes_touch_where_they_should() {
    check_family(3000, |random| {
        let depth = 10f64.powf(random.between(-7.0, -1.0)) * if random.one_in(4) { -1.0 } else { 1.0 };
        pressed(any_pair(random), depth)
    });
}

#[test]
fn boxes_with_nearly_parallel_faces_or_edges_touch_where_they_should() {
    check_family(4000, |random| {
        let (turn, error) = (random.turn(), 10f64.powf(random.between(-7.0, -1.0)));
        let twist = if random.axes == 3 && random.one_in(2) { random.between(-3.0, 3.0) } else { 0.0 };
        let near = turn * DQuat::from_rotation_x(twist) * DQuat::from_scaled_axis(random.spin(error));
        let near = near * square_turn(random, FRAC_PI_2);
        pressed([block(random, near), block(random, turn)], 10f64.powf(random.between(-6.0, 0.0)))
    });
}

#[test]
fn boxes_on_a_grid_touch_where_they_should_though_their_corners_and_edges_coincide() {
    check_family(4000, |random| {
        let whole = if random.one_in(2) { DQuat::IDENTITY } else { random.turn() };
        [0; 2].map(|_| {
            let step = if random.one_in(3) { FRAC_PI_4 } else { FRAC_PI_2 };
            let half = DVec3::from_array([0; 3].map(|_| f64::from(random.source.u32(1..4)) * 0.5));
            Block::new(random.axes, whole * (random.point(2.5).round() * 0.5), half, whole * square_turn(random, step))
        })
    });
}

#[test]
fn plates_rods_and_boxes_of_no_thickness_touch_where_they_should() {
    check_family(3000, |random| {
        let mut pair = any_pair(random);
        for block in &mut pair {
            for axis in 0..2 {
                block.half[axis] *= [1.0, 1.0, 10.0, 0.01, 0.0][random.source.usize(..5 - axis)];
            }
        }
        if random.one_in(2) { pair } else { pressed(pair, random.between(0.0, 0.02)) }
    });
}

#[test]
fn boxes_far_from_the_origin_touch_where_they_should() {
    check_family(1000, |random| {
        let step = random.point(1e4);
        pressed(any_pair(random), random.between(0.0, 0.05)).map(|block| block.moved(step))
    });
}

#[test]
fn scaling_by_a_power_of_two_or_moving_exactly_changes_nothing_else() {
    for mut random in Random::both() {
        for _ in rounds(500) {
            let [first, second] =
                any_pair(&mut random).map(|b| Block { centre: (b.centre * 64.0).round() / 64.0, ..b });
            let contact = first.test(&second, Twin::Plain);
            for scale in [2f32.powi(-70), 2f32.powi(-10), 2f32.powi(55)] {
                let mut scaled = first.scaled(scale).test(&second.scaled(scale), Twin::Plain);
                scaled
                    .iter_mut()
                    .flat_map(|c| c.points.as_flattened_mut())
                    .for_each(|point| *point /= f64::from(scale));
                assert_eq!(scaled, contact, "{first:?} {second:?} {scale}");
            }
            let step = random.point(1e5).round();
            let moved = first.moved(step).test(&second.moved(step), Twin::Plain);
            let outline = |contact: Option<Contact>| contact.map(|contact| (contact.normal, contact.points.len()));
            assert_eq!(outline(moved), outline(contact));
        }
    }
}

#[test]
fn swapping_the_boxes_swaps_the_points() {
    for mut random in Random::both() {
        for _ in rounds(1000) {
            let [first, second] = pressed(any_pair(&mut random), random.between(0.01, 0.1));
            let axes = Pair::new([first, second]).axes();
            if axes[0].depth < 0.005 || axes[1].depth < 1.06 * axes[0].depth {
                continue;
            }
            let [forward, back] = [(first, second), (second, first)].map(|(a, b)| a.test(&b, Twin::Deep).unwrap());
            assert!(forward.normal.distance(-back.normal) < 1e-4, "{first:?} {second:?}");
            for [a, b] in forward.points {
                assert!(
                    back.points.iter().any(|[c, d]| a.distance(*d) + b.distance(*c) < 1e-3),
                    "{first:?} {second:?}\n{a} {b} is not in {back:?}"
                );
            }
        }
    }
}

#[test]
fn swapping_boxes_whose_edges_cross_almost_a_hundredth_of_a_radian_from_a_face_keeps_the_points() {
    let block = |centre, half, [w, x, y, z]: [f64; 4]| Block::new(3, centre, half, DQuat::from_xyzw(x, y, z, w));
    let first = block(
        dvec3(0.76529413, -0.39230326, 0.06886313),
        dvec3(0.96024156, 0.5689974, 0.52587223),
        [0.5125255, -0.6297865, 0.042493936, -0.5821347],
    );
    let second = block(
        dvec3(-0.1447954, 0.7669951, 0.16320655),
        dvec3(0.69694835, 0.6418381, 0.39511323),
        [-0.36445987, -0.7649116, -0.5286475, 0.051099468],
    );
    let count = |blocks| Pair::new(blocks).check().unwrap().points.len();
    assert_eq!(count([first, second]), count([second, first]));
}

#[test]
fn resting_box_is_held_all_over_the_patch() {
    for mut random in Random::both() {
        for _ in rounds(1000) {
            let yaw = if random.axes == 3 { random.between(-3.0, 3.0) } else { 0.0 };
            let tilt = if random.one_in(2) { DVec3::ZERO } else { random.spin(0.002) };
            let upper = block(&mut random, DQuat::from_scaled_axis(tilt) * DQuat::from_rotation_y(yaw));
            let lower = block(&mut random, DQuat::IDENTITY);
            let place = random.point(0.4).with_y(f64::from(upper.half.y + lower.half.y) - 0.01);
            let upper = upper.moved((lower.centre - upper.centre).as_dvec3() + place);
            let contact = Pair::new([upper, lower]).check().unwrap();
            // No point that is in both boxes lies beyond all the contacts, in any direction.
            for _ in 0..100 {
                let point = lower.centre.as_dvec3() + random.point(1.0).with_y(f64::from(lower.half.y) - 1e-4);
                if upper.distance(point).max(lower.distance(point)) < 0.0 {
                    let way = random.direction().with_y(0.0);
                    assert!(contact.points.iter().any(|[_, p]| (*p - point).dot(way) > -1e-4), "{upper:?} {lower:?}");
                }
            }
        }
    }
}

#[test]
fn edge_that_just_cuts_a_corner_off_an_octagon_costs_it_no_other_corner() {
    let upper = DQuat::from_xyzw(0.000257090112, 0.953703642, -0.000815263193, 0.300746769);
    let lower = DQuat::from_xyzw(0.0, 0.101395547, 0.0, 0.994846165);
    let pair = Pair::new([
        Block::new(3, dvec3(-1.50184786, -3.74301338, 2.08640289), dvec3(0.797205269, 0.262655586, 0.323823959), upper),
        Block::new(3, dvec3(-1.54665303, -4.71524, 2.07450056), dvec3(0.575172305, 0.722113013, 0.613233089), lower),
    ]);
    // Two of the eight corners are 0.00005 apart, so there are seven places.
    let points = pair.check().unwrap().points;
    let is_new = |&k: &usize| points[..k].iter().all(|earlier| earlier[1].distance(points[k][1]) > 0.01);
    assert_eq!((0..points.len()).filter(is_new).count(), 7);
}

#[test]
fn equal_crates_in_a_stack_touch_at_their_corners_only() {
    for mut random in Random::both() {
        for _ in rounds(1000) {
            let turn = random.turn();
            let lower = block(&mut random, turn).moved(random.point(10.0));
            let upper = lower.moved(lower.directions()[1] * (2.0 * f64::from(lower.half.y) - 0.01));
            assert_eq!(Pair::new([upper, lower]).check().unwrap().points.len(), 2 * random.axes - 2, "{lower:?}");
        }
    }
}

#[test]
fn box_that_exactly_touches_a_floor_has_all_its_corners_on_it() {
    for mut random in Random::both() {
        for _ in rounds(500) {
            let yaw = DQuat::from_rotation_y(if random.axes == 3 { random.between(-3.0, 3.0) } else { 0.0 });
            let cube = Block::new(random.axes, random.point(400.0).with_y(0.5), DVec3::splat(0.5), yaw);
            let floor = Block::new(random.axes, DVec3::NEG_Y, DVec3::new(1000.0, 1.0, 1000.0), DQuat::IDENTITY);
            for (first, second) in [(cube, floor), (floor, cube)] {
                assert_eq!(first.test(&second, Twin::Plain).unwrap().depths(), vec![0.0; 2 * random.axes - 2]);
            }
        }
    }
}

#[test]
fn pebble_on_a_wide_floor_has_its_true_depth() {
    for mut random in Random::both() {
        for _ in rounds(500) {
            let pebble = Block::new(random.axes, random.point(400.0).with_y(0.0), DVec3::splat(0.05), random.turn());
            let floor = Block::new(random.axes, DVec3::NEG_Y, DVec3::new(1000.0, 1.0, 1000.0), DQuat::IDENTITY);
            let [pebble, floor] = pressed([pebble, floor], 0.002);
            for (first, second) in [(pebble, floor), (floor, pebble)] {
                let contact = Pair::new([first, second]).check().unwrap();
                assert!(
                    (contact.deepest() - 0.002).abs() < 1e-6 && contact.normal.y.abs() > 0.999999,
                    "{pebble:?} {contact:?}"
                );
            }
        }
    }
}

#[test]
fn exact_tie_is_judged_on_the_first_boxs_face() {
    for axes in [2, 3] {
        let thick = Block::new(axes, DVec3::ZERO, DVec3::ONE, DQuat::IDENTITY);
        let plate = Block::new(axes, DVec3::Y * 0.75, DVec3::new(2.0, 0.125, 2.0), DQuat::IDENTITY);
        // All of the plate is behind the thick box's face, but only half of the thick box is behind the plate's.
        assert_eq!(thick.test(&plate, Twin::Plain), None);
        assert_eq!(plate.test(&thick, Twin::Plain).unwrap().deepest(), 0.375);
    }
}
