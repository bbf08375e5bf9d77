//! klSweep on convex shapes.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use crate::contacts::separation;
use crate::random::{Random, rounds};
use crate::rays::Hit;
use crate::solid::{Solid, floats, kinds, rounded};

/// A solid in steady motion.
#[derive(Clone, Debug)]
pub struct Moving {
    pub solid: Solid,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Solid {
    pub fn moving(&self, velocity: impl Into<DVec3>, spin: impl Into<DVec3>) -> Moving {
        Moving { solid: self.clone(), velocity: rounded(velocity.into()), spin: rounded(spin.into()) }
    }

    pub fn sliding(&self, velocity: impl Into<DVec3>) -> Moving {
        self.moving(velocity, DVec3::ZERO)
    }

    pub fn still(&self) -> Moving {
        self.sliding(DVec3::ZERO)
    }
}

impl Moving {
    pub fn after(&self, t: f64) -> Solid {
        let solid = self.solid.at(self.solid.position + self.velocity * t);
        if self.spin == DVec3::ZERO { solid } else { solid.turned(DQuat::from_scaled_axis(self.spin * t) * solid.turn) }
    }

    fn scaled(&self, scale: f64) -> Self {
        self.solid.scaled(scale).moving(self.velocity * scale, self.spin)
    }
}

pub fn sweep(first: &Moving, second: &Moving, limit: f32) -> Option<Hit> {
    let (a, b) = (&first.solid, &second.solid);
    let vectors = [a.position, first.velocity, first.spin, b.position, second.velocity, second.spin].map(floats);
    let [p1, v1, w1, p2, v2, w2] = vectors.each_ref().map(|vector| vector.as_ptr());
    let (q1, q2, (mut flat, mut hit)) = (&a.orientation, &b.orientation, Default::default());
    let status = if a.axes == 2 {
        let (w1, w2) = (vectors[2][2], vectors[5][2]);
        unsafe { klSweep2D(&a.shape2(), p1, q1[0], v1, w1, &b.shape2(), p2, q2[0], v2, w2, limit, &mut flat) }
    } else {
        let (q1, q2) = (q1.as_ptr(), q2.as_ptr());
        unsafe { klSweep3D(&a.shape3(), p1, q1, v1, w1, &b.shape3(), p2, q2, v2, w2, limit, &mut hit) }
    };
    Hit::read(status, a.axes, flat, hit)
}

/// The signed distance, which has tests of its own against the oracle.
fn distance(a: &Solid, b: &Solid) -> f64 {
    -separation(a, b).depth()
}

/// Checks that a sweep up to t = 1 is neither late nor early.
fn judge(first: &Moving, second: &Moving) -> Option<Hit> {
    const SLACK: f64 = 4e-5;
    let hit = sweep(first, second, 1.0);
    let case = || format!("{hit:?} for {first:?} and {second:?}");
    let distance_at = |t: f64| distance(&first.after(t), &second.after(t));
    if let Some(Hit { t, inside: true, .. }) = hit {
        assert!(t == 0.0 && distance_at(0.0) < 0.0, "not inside: {}", case());
        return hit;
    }
    for t in (0..=40).map(|i| hit.map_or(1.0, |hit| hit.t) * f64::from(i) / 40.0) {
        assert!(distance_at(t) >= -SLACK, "late, {} at {t}: {}", distance_at(t), case());
    }
    let Hit { t, point, normal, .. } = hit?;
    let (a, b) = (first.after(t), second.after(t));
    let levels = [a.level(point), b.level(point), distance_at(t)];
    assert!(levels.iter().all(|level| level.abs() <= SLACK), "not touching, {levels:?}: {}", case());
    assert!((normal.length() - 1.0).abs() < 1e-5 && a.gap_along(&b, normal) >= -2e-3, "bad normal: {}", case());
    hit
}

/// Each kind against each, planes included, in both dimensions.
fn for_each_pair(count: u64, mut test: impl FnMut(&mut Random, Solid, Solid)) {
    for mut random in Random::both() {
        let kinds = kinds(random.axes);
        for (&first, &second) in kinds.iter().flat_map(|a| kinds.iter().chain(&[KL_PLANE]).map(move |b| (a, b))) {
            for _ in rounds(count) {
                let (first, second) = (random.solid(first), random.solid(second));
                test(&mut random, first, second);
            }
        }
    }
}

/// Sets two solids on a course that often meets, with a spin of up to `most`.
fn on_course(random: &mut Random, first: Solid, second: Solid, most: f64) -> [Moving; 2] {
    let drift = random.point(2.0);
    let course = (second.origin() - first.origin() + random.point(1.3)) * random.between(0.7, 2.0);
    let mut spin = || if random.one_in(4) { DVec3::ZERO } else { random.spin(most) };
    let mut pair = [first.moving(drift + course, spin()), second.moving(drift, spin())];
    random.source.shuffle(&mut pair);
    pair
}

#[test]
fn sweeps_stop_where_the_shapes_first_touch() {
    for most in [0.0, 3.0, 30.0] {
        let mut outcomes = [0; 3];
        for_each_pair(20, |random, first, second| {
            let [first, second] = on_course(random, first, second, most);
            outcomes[judge(&first, &second).map_or(0, |hit| 1 + usize::from(hit.inside))] += 1;
        });
        assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
    }
}

/// These meet face to face and corner to corner, and pass flush.
#[test]
fn sweeps_between_lattice_points_stop_where_the_shapes_first_touch() {
    for_each_pair(40, |random, first, second| {
        let [first, second] = [first, second].map(|solid| match solid.kind {
            KL_HULL => solid.at(DVec3::ZERO),
            kind => Solid::new(solid.axes, kind, &[1.0; 3][..solid.axes]),
        });
        let start = random.point(4.4).round();
        judge(&first.at(start).sliding((random.point(1.4).round() - start) * 2.0), &second.still());
    });
}

#[test]
fn a_shape_that_was_stopped_can_slide_and_back_off_but_not_go_on() {
    for_each_pair(20, |random, first, second| {
        let (first, second) = (first.sliding(second.origin() - first.origin()), second.still());
        let Some(Hit { t, normal, inside: false, .. }) = judge(&first, &second) else { return };
        let stopped = first.after(t);
        let onward = sweep(&stopped.sliding(-normal), &second, 1.0).unwrap();
        assert!(!onward.inside && onward.t < 2e-5, "{onward:?} for {first:?} and {second:?}");
        let along = random.direction().reject_from(normal).normalize();
        assert_eq!(sweep(&stopped.sliding(normal), &second, 1.0), None);
        assert_eq!(sweep(&stopped.sliding(along + normal * 0.01), &second, 1.0), None);
        judge(&stopped.moving(along, random.spin(2.0)), &second);
    });
}

#[test]
fn the_unit_of_length_changes_no_time() {
    for_each_pair(4, |random, first, second| {
        let most = if random.one_in(2) { 0.0 } else { 2.0 };
        let [first, second] = on_course(random, first, second, most);
        let plain = sweep(&first, &second, 1.0).map(|hit| hit.t);
        for scale in [2f64.powi(-20), 2f64.powi(40)] {
            assert_eq!(sweep(&first.scaled(scale), &second.scaled(scale), 1.0).map(|hit| hit.t), plain);
        }
    });
}

#[test]
fn a_circle_meets_the_corner_of_a_box() {
    let circle = Solid::new(2, KL_SPHERE, &[50.0]).at([535.0, 0.0, 0.0]).sliding([0.0, 500.0, 0.0]);
    let hit = sweep(&circle, &Solid::new(2, KL_BOX, &[25.0, 25.0]).at([500.0, 225.0, 0.0]).still(), 1.0).unwrap();
    let exact = (200.0 - 2400f64.sqrt()) / 500.0;
    assert!((exact - 5e-7..=exact).contains(&hit.t), "{hit:?}");
    assert!(hit.normal.abs_diff_eq(DVec3::new(0.2, -0.9798, 0.0), 1e-5));
    assert!(hit.point.abs_diff_eq(DVec3::new(525.0, 200.0, 0.0), 1e-4));
}

/// Floors whose top is y = 0.
fn floors(axes: usize) -> [Solid; 2] {
    [Solid::new(axes, KL_PLANE, &[]), Solid::new(axes, KL_BOX, &[50.0, 1.0, 50.0][..axes]).at(-DVec3::Y)]
}

/// Shapes that rest exactly on y = 0.
fn standing(axes: usize) -> impl Iterator<Item = Solid> {
    let primitives = kinds(axes).iter().filter(|&&kind| kind != KL_HULL);
    let height = |kind| if kind == KL_CAPSULE { 1.0 } else { 0.5 };
    primitives.map(move |&kind| Solid::new(axes, kind, &[0.5; 3][..axes]).at(DVec3::Y * height(kind)))
}

#[test]
fn a_shape_at_rest_slides_freely_along_a_floor_and_is_stopped_at_once_going_down() {
    for axes in [2, 3] {
        for (floor, solid) in floors(axes).iter().flat_map(|floor| standing(axes).map(|solid| (floor.still(), solid))) {
            assert_eq!(sweep(&solid.sliding([100.0, 0.0, 0.0]), &floor, 1.0), None);
            assert_eq!(sweep(&solid.sliding(DVec3::Y), &floor, 1.0), None);
            assert_eq!(sweep(&solid.still(), &floor, 1.0), None);
            for velocity in [[0.0, -1.0, 0.0], [0.0, -1e-9, 0.0], [1.0, -1e-3, 0.0]] {
                let hit = sweep(&solid.sliding(velocity), &floor, 1.0).unwrap();
                assert!(hit.t == 0.0 && !hit.inside && hit.normal.abs_diff_eq(DVec3::Y, 1e-6), "{hit:?} for {solid:?}");
            }
        }
    }
}

#[test]
fn a_shape_slides_onto_a_flush_tile_and_stops_at_a_raised_one() {
    for axes in [2, 3] {
        let tile = |top: f64| Solid::new(axes, KL_BOX, &[1.0; 3][..axes]).at([4.0, top - 1.0, 0.0]).still();
        for solid in standing(axes).map(|solid| solid.sliding([9.0, 0.0, 0.0])) {
            assert_eq!(sweep(&solid, &tile(0.0), 1.0), None, "{solid:?}");
            assert_eq!(sweep(&solid.solid.sliding([2.5, 0.0, 0.0]), &tile(0.0), 1.0), None, "{solid:?}");
            assert!(judge(&solid, &tile(1e-4)).is_some(), "{solid:?}");
        }
    }
}

#[test]
fn a_glancing_landing_is_reported_under_the_shape() {
    for (floor, solid) in floors(3).iter().flat_map(|floor| standing(3).map(|solid| (floor.still(), solid))) {
        assert!(judge(&solid.at(solid.position + DVec3::Y * 0.01).sliding([20.0, -0.02, 0.0]), &floor).is_some());
    }
}

#[test]
fn a_landing_at_the_very_end_is_a_hit() {
    for (floor, solid) in floors(3).iter().flat_map(|floor| standing(3).map(|solid| (floor.still(), solid))) {
        let hit = sweep(&solid.at(solid.position + DVec3::Y).sliding(-DVec3::Y), &floor, 1.0).unwrap();
        assert!((1.0 - 1e-5..=1.0).contains(&hit.t));
    }
}

#[test]
fn wheels_roll_and_crates_twirl_on_a_floor() {
    for floor in floors(3).map(|floor| floor.still()) {
        let wheel =
            Solid::new(3, KL_CYLINDER, &[0.5, 0.2]).at([0.0, 0.5, 0.0]).turned(DQuat::from_rotation_x(FRAC_PI_2));
        assert_eq!(sweep(&wheel.moving([20.0, 0.0, 0.0], [0.0, 0.0, -40.0]), &floor, 1.0), None);
        for solid in standing(3).chain([wheel]) {
            assert_eq!(sweep(&solid.moving(DVec3::X, [0.0, 40.0, 0.0]), &floor, 1.0), None);
        }
    }
}

#[test]
fn a_crate_rides_on_a_tilting_deck() {
    for axes in [2, 3] {
        let cargo = Solid::new(axes, KL_BOX, &[0.5; 3][..axes]).mounted(DVec3::new(3.0, 0.5, 0.0), DQuat::IDENTITY);
        let [deck, _] = floors(axes);
        assert_eq!(sweep(&cargo.moving(DVec3::ZERO, DVec3::Z), &deck.moving(DVec3::ZERO, DVec3::Z), 10.0), None);
    }
}

#[test]
fn a_turning_square_strikes_the_floor_with_its_corner() {
    for axes in [2, 3] {
        let square = Solid::new(axes, KL_BOX, &[1.0; 3][..axes]);
        for floor in floors(axes).map(|floor| floor.still()) {
            let turning =
                |height: f64| sweep(&square.at(DVec3::Y * height).moving(DVec3::ZERO, DVec3::Z), &floor, 100.0);
            let exact = (1.25 / SQRT_2).asin() - FRAC_PI_4;
            assert!((exact - 1e-5..=exact).contains(&turning(1.25).unwrap().t));
            assert_eq!(turning(1.0).unwrap().t, 0.0);
            assert_eq!(turning(1.415), None);
        }
    }
}

#[test]
fn a_fast_speck_from_afar_is_stopped_by_a_sheet() {
    for axes in [2, 3] {
        let sheet = Solid::new(axes, KL_BOX, &[0.0, 1.0, 1.0][..axes]).still();
        for size in [0.0, 0.001] {
            for &kind in kinds(axes).iter().filter(|&&kind| kind != KL_HULL) {
                let speck = Solid::new(axes, kind, &[size; 3][..axes]).at([-4096.0, 0.3, 0.0]);
                let hit = sweep(&speck.sliding([8192.0, 0.0, 0.0]), &sheet, 1.0).unwrap_or_else(|| panic!("{speck:?}"));
                let exact = (4096.0 - f64::from(size)) / 8192.0;
                assert!((exact - 1e-7..=exact).contains(&hit.t) && hit.normal.x < -0.999, "{hit:?} for {speck:?}");
            }
        }
    }
}

#[test]
fn overlap_at_the_start_gives_the_way_out() {
    for solid in standing(3) {
        let sunk = solid.at(solid.position - DVec3::Y * 0.1).sliding(DVec3::Y);
        let hit = sweep(&sunk, &floors(3)[1].still(), 1.0).unwrap();
        assert!(hit.inside && hit.t == 0.0 && hit.normal.abs_diff_eq(DVec3::Y, 1e-6));
    }
}

#[test]
fn extreme_sweeps_give_finite_answers() {
    let numbers = [0.0, 0.0, 1e-45, 1e-25, 1.0, 1.0, 1e18];
    for_each_pair(10, |random, first, second| {
        let axes = random.axes;
        let mut pick = || DVec3::from_array([0; 3].map(|_| numbers[random.source.usize(..numbers.len())]));
        let mut spoil = |mut solid: Solid| {
            solid.size = rounded(pick());
            solid.at(pick()).moving(-pick(), pick() * pick().x.min(1.0))
        };
        let (first, second) = (spoil(first), spoil(second));
        if let Some(hit) = sweep(&first, &second, pick().x as f32) {
            let sound = hit.t >= 0.0 && hit.point.is_finite() && (hit.normal.length() - 1.0).abs() < 1e-5;
            assert!(sound, "{hit:?} in {axes}D for {first:?} and {second:?}");
        }
    });
}
