//! klRayCast on convex shapes.

use glam::DVec3;
use kolari::ffi::*;

use crate::random::{Random, rounds};
use crate::solid::{Solid, floats, kinds, rounded, vector};

/// A hit of either dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub t: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub inside: bool,
}

impl Hit {
    /// The answer of a cast at a convex shape, which wrote to the one of the hits that is of its dimension.
    pub fn read(status: i32, axes: usize, flat: KlHit2D, solid: KlHit3D) -> Option<Self> {
        assert!(status == 0 || status == 1, "status {status}");
        let (t, point, normal, inside, rest) = match axes {
            2 => {
                (flat.t, &flat.point[..], &flat.normal[..], flat.startedInside, [flat.body, flat.child, flat.triangle])
            }
            _ => (
                solid.t,
                &solid.point[..],
                &solid.normal[..],
                solid.startedInside,
                [solid.body, solid.child, solid.triangle],
            ),
        };
        assert_eq!(rest, [-status; 3]);
        (status == 1).then(|| Self { t: t.into(), point: vector(point), normal: vector(normal), inside: inside == 1 })
    }
}

pub fn cast(solid: &Solid, origin: impl Into<DVec3>, direction: impl Into<DVec3>, limit: f32) -> Option<Hit> {
    let [p, o, d] = [solid.position, origin.into(), direction.into()].map(floats);
    let (p, q, o, d) = (p.as_ptr(), &solid.orientation, o.as_ptr(), d.as_ptr());
    let (mut flat, mut hit) = Default::default();
    let status = match solid.axes {
        2 => unsafe { klRayCast2D(&solid.shape2(), p, q[0], o, d, limit, &mut flat) },
        _ => unsafe { klRayCast3D(&solid.shape3(), p, q.as_ptr(), o, d, limit, &mut hit) },
    };
    Hit::read(status, solid.axes, flat, hit)
}

/// The least level of the solid along the ray up to `limit`. The level is convex, so thirds find it.
fn lowest(solid: &Solid, origin: DVec3, direction: DVec3, limit: f64) -> f64 {
    let level = |t: f64| solid.level(origin + direction * t);
    let (mut low, mut high) = (0.0, limit);
    for _ in 0..70 {
        let third = (high - low) / 3.0;
        if level(low + third) < level(high - third) { high -= third } else { low += third }
    }
    level(low)
}

/// Checks one ray, and says whether it hit.
fn judge(solid: &Solid, origin: DVec3, direction: DVec3, limit: f32) -> bool {
    let (origin, direction) = (rounded(origin), rounded(direction));
    let slack = 3e-6 + 8e-7 * origin.distance(solid.origin());
    let hit = cast(solid, origin, direction, limit);
    let case = || format!("{hit:?} from {origin} along {direction} to {limit} at {solid:?}");
    let Some(Hit { t, point, normal, inside }) = hit else {
        assert!(lowest(solid, origin, direction, limit.into()) > -slack, "missed: {}", case());
        return false;
    };
    assert!(point.distance(origin + direction * t) <= slack, "off the ray: {}", case());
    if inside {
        assert!(t == 0.0 && normal == DVec3::ZERO && solid.level(origin) <= slack, "not inside: {}", case());
        return true;
    }
    assert!((0.0..=limit.into()).contains(&t) && solid.level(point).abs() <= slack, "off the surface: {}", case());
    assert!(lowest(solid, origin, direction, t) >= -slack, "late: {}", case());
    assert!((normal.length() - 1.0).abs() < 1e-5 && normal.dot(direction) <= 1e-5, "bad normal: {}", case());
    let beyond = solid.height_along(normal) - normal.dot(point);
    assert!(beyond <= 2.0 * slack + if solid.kind == KL_PLANE { 1e-4 } else { 0.0 }, "no tangent: {}", case());
    true
}

fn every_kind(axes: usize) -> impl Iterator<Item = i32> {
    kinds(axes).iter().copied().chain([KL_PLANE])
}

#[test]
fn rays_from_inside_near_and_far_agree_with_the_oracle() {
    for mut random in Random::both() {
        for kind in every_kind(random.axes) {
            let mut outcomes = [0; 2];
            for round in rounds(600) {
                let solid = random.solid(kind);
                let axis = solid.frame() * DVec3::AXES[random.source.usize(..random.axes)];
                let along =
                    if random.one_in(4) { axis * random.between(-1.0, 1.0).signum() } else { random.direction() };
                let away = random.between(-0.2, 1.0) * [1.0, 6.0, 2000.0][round as usize % 3];
                let aside = if random.one_in(6) { DVec3::ZERO } else { random.point(1.0) };
                let speed = random.between(0.1, 10.0);
                let limit = (away.abs() + random.between(0.0, 2.0)) * random.between(0.9, 1.5) / speed;
                outcomes
                    [usize::from(judge(&solid, solid.origin() + aside - along * away, along * speed, limit as f32))] +=
                    1;
            }
            assert!(outcomes.iter().all(|&count| count > 40), "kind {kind}: {outcomes:?}");
        }
    }
}

/// These run along faces and edges, and through corners, rims and tips.
#[test]
fn rays_between_lattice_points_agree_with_the_oracle() {
    for mut random in Random::both() {
        let axes = random.axes;
        let cube = (0..1 << axes).map(|i| vector(&[1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })[..axes]));
        let cube = Solid::hull(axes, cube);
        for kind in every_kind(axes) {
            let solid = if kind == KL_HULL { cube.clone() } else { Solid::new(axes, kind, &[1.0; 3][..axes]) };
            for _ in rounds(2000) {
                judge(&solid, random.point(3.4).round(), random.point(2.4).round(), 4.0);
            }
        }
    }
}

#[test]
fn the_unit_of_length_changes_no_bit() {
    for mut random in Random::both() {
        for kind in every_kind(random.axes) {
            for _ in rounds(20) {
                let solid = random.solid(kind);
                let (direction, aside) = (rounded(random.direction()), random.point(0.5));
                let origin = rounded(solid.origin() + aside - direction * 3.0);
                let plain = cast(&solid, origin, direction, 9.0);
                for scale in [2f64.powi(-55), 2f64.powi(55)] {
                    let hit = cast(&solid.scaled(scale), origin * scale, direction * scale, 9.0);
                    assert_eq!(hit.map(|hit| Hit { point: hit.point / scale, ..hit }), plain, "{solid:?}");
                }
            }
        }
    }
}

#[test]
fn shapes_of_no_size_and_extreme_rays_give_finite_answers() {
    let numbers = [0.0, 1e-45, 1e-25, 1.0, 1e18];
    for mut random in Random::both() {
        let axes = random.axes;
        for kind in every_kind(axes).filter(|&kind| kind != KL_HULL) {
            for _ in rounds(3000) {
                let mut pick = || [0; 3].map(|_| numbers[random.source.usize(..numbers.len())]);
                let (solid, [limit, ..]) = (Solid::new(axes, kind, &pick()[..axes]), pick());
                if let Some(hit) = cast(&solid, vector(&pick()), -vector(&pick()), limit) {
                    let length = f64::from(!hit.inside);
                    assert!(hit.point.is_finite() && (hit.normal.length() - length).abs() < 1e-5, "{hit:?} {solid:?}");
                }
            }
        }
    }
}

#[test]
fn a_ray_from_afar_meets_a_small_sphere_to_the_last_bit() {
    let hit = cast(&Solid::new(3, KL_SPHERE, &[0.1]), [-400.0, 0.095, 0.0], DVec3::X, 1000.0).unwrap();
    assert_eq!(hit.t as f32, 399.968_775_f64 as f32);
    assert!(hit.normal.abs_diff_eq(DVec3::new(-0.312_25, 0.95, 0.0), 1e-5));
}

#[test]
fn a_ray_that_leaves_from_the_corner_of_a_capsules_bounds_misses() {
    assert_eq!(cast(&Solid::new(3, KL_CAPSULE, &[1.0, 1.0]), [0.9, 0.0, 0.9], [1.0, 0.0, 1.0], 100.0), None);
}

#[test]
fn a_ray_down_a_cones_axis_meets_its_tip() {
    let hit = cast(&Solid::new(3, KL_CONE, &[1.0, 2.0]), [0.0, 5.0, 0.0], -DVec3::Y, 3.0).unwrap();
    assert_eq!((hit.t, hit.normal), (3.0, DVec3::Y));
}

#[test]
fn a_ray_of_no_length_tells_whether_a_shape_holds_a_point() {
    for mut random in Random::both() {
        for kind in every_kind(random.axes) {
            let solid = random.solid(kind);
            for _ in rounds(200) {
                let point = rounded(solid.origin() + random.point(1.0));
                let holds = cast(&solid, point, DVec3::ZERO, 1.0).is_some_and(|hit| hit.inside);
                assert!(holds == (solid.level(point) < 0.0) || solid.level(point).abs() < 1e-6);
            }
        }
    }
}
