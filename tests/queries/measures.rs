//! klMass and klBounds on convex shapes.

use glam::{DMat3, DVec3, Mat3};
use kolari::ffi::*;

use crate::random::{Random, rounds};
use crate::solid::{Solid, floats, kinds, vector};

/// The mass, the centre and the inertia. In 2D only the inertia about z is set.
pub fn weigh(solid: &Solid, density: f32) -> Result<(f64, DVec3, DMat3), i32> {
    let (mut flat, mut mass) = (KlMass2D::default(), KlMass3D::default());
    let status = match solid.axes {
        2 => unsafe { klMass2D(&solid.shape2(), density, &mut flat) },
        _ => unsafe { klMass3D(&solid.shape3(), density, &mut mass) },
    };
    match (status, solid.axes) {
        (0, 2) => {
            Ok((flat.mass.into(), vector(&flat.center), DMat3::from_diagonal(DVec3::Z * f64::from(flat.inertia))))
        }
        (0, _) => Ok((mass.mass.into(), vector(&mass.center), Mat3::from_cols_array(&mass.inertia).as_dmat3())),
        _ => Err(status),
    }
}

fn bounds(solid: &Solid) -> [DVec3; 2] {
    let (p, q, mut corners) = (floats(solid.position), &solid.orientation, [[0.0; 3]; 2]);
    let [lower, upper] = corners.each_mut().map(|corner| corner.as_mut_ptr());
    let status = match solid.axes {
        2 => unsafe { klBounds2D(&solid.shape2(), p.as_ptr(), q[0], lower, upper) },
        _ => unsafe { klBounds3D(&solid.shape3(), p.as_ptr(), q.as_ptr(), lower, upper) },
    };
    assert_eq!(status, 0);
    corners.map(|corner| vector(&corner))
}

/// The fraction whose digits are those of `number`, backward.
fn mirrored(number: u32, base: u32) -> f64 {
    if number == 0 { 0.0 } else { (f64::from(number % base) + mirrored(number / base, base)) / f64::from(base) }
}

/// The mass of a solid at unit density, summed over Halton's evenly spread points in its bounds.
fn integrate(solid: &Solid) -> (f64, DVec3, DMat3) {
    const SAMPLES: u32 = 400_000;
    let [lower, upper] = bounds(solid);
    let samples = (0..SAMPLES).map(|i| lower + (upper - lower) * DVec3::from([2, 3, 5].map(|base| mirrored(i, base))));
    let within: Vec<DVec3> = samples.filter(|&point| solid.level(point) < 0.0).collect();
    let each = (0..solid.axes).map(|k| upper[k] - lower[k]).product::<f64>() / f64::from(SAMPLES);
    let centre = within.iter().sum::<DVec3>() / within.len() as f64;
    let about = |r: DVec3| DMat3::IDENTITY * r.dot(r) - DMat3::from_cols(r * r.x, r * r.y, r * r.z);
    let inertia = within.iter().map(|&point| about(point - centre)).sum::<DMat3>() * each;
    (each * within.len() as f64, centre, if solid.axes == 2 { DMat3::from_diagonal(inertia.z_axis) } else { inertia })
}

#[test]
fn mass_centre_and_inertia_agree_with_summing_points() {
    for mut random in Random::both() {
        for &kind in kinds(random.axes) {
            for _ in rounds(2) {
                let solid = random.shape(kind).mounted(random.point(2.0), random.turn());
                let ((mass, centre, inertia), expected) = (weigh(&solid, 4.0).unwrap(), integrate(&solid));
                assert!((mass / 4.0 / expected.0 - 1.0).abs() < 0.01, "{mass} for {solid:?}");
                assert!(centre.distance(expected.1) < 0.005, "{centre} for {solid:?}");
                let slack = 0.01 * expected.2.diagonal().max_element();
                assert!((inertia / 4.0).abs_diff_eq(expected.2, slack), "{inertia} for {solid:?}");
                assert_eq!(inertia, inertia.transpose());
            }
        }
    }
}

#[test]
fn a_hull_far_from_its_origin_weighs_what_the_same_box_does() {
    let corner =
        |i: i32| DVec3::from([(1, 1.0), (2, 2.0), (4, 3.0)].map(|(bit, half)| if i & bit == 0 { -half } else { half }));
    let (mass, centre, inertia) = weigh(&Solid::hull(3, (0..8).map(|i| corner(i) + 1e6)), 0.5).unwrap();
    assert_eq!((mass, centre), (24.0, DVec3::splat(1e6)));
    assert!(inertia.abs_diff_eq(DMat3::from_diagonal(DVec3::new(104.0, 80.0, 40.0)), 2e-5));
}

#[test]
fn a_shape_of_no_size_weighs_nothing() {
    for &kind in kinds(3).iter().filter(|&&kind| kind != KL_HULL) {
        assert_eq!(weigh(&Solid::new(3, kind, &[]), 1.0), Ok((0.0, DVec3::ZERO, DMat3::ZERO)));
    }
}

#[test]
fn a_mass_that_has_no_value_is_an_error() {
    for axes in [2, 3] {
        assert_eq!(weigh(&Solid::new(axes, KL_PLANE, &[]), 1.0), Err(KL_ERROR_UNSUPPORTED));
        assert_eq!(weigh(&Solid::new(axes, KL_SPHERE, &[1e17]), 1.0), Err(KL_ERROR_RANGE));
        assert_eq!(weigh(&Solid::new(axes, KL_SPHERE, &[1.0]), -1.0), Err(KL_ERROR_RANGE));
        assert_eq!(weigh(&Solid::new(axes, KL_SPHERE, &[1.0]), f32::NAN), Err(KL_ERROR_NOT_FINITE));
    }
}

#[test]
fn bounds_touch_the_shape_on_every_side() {
    for mut random in Random::both() {
        for &kind in kinds(random.axes) {
            for _ in rounds(100) {
                let solid = random.solid(kind);
                let [lower, upper] = bounds(&solid);
                for (k, &axis) in DVec3::AXES[..random.axes].iter().enumerate() {
                    assert!((upper[k] - solid.height_along(axis)).abs() < 3e-6, "{solid:?}");
                    assert!((lower[k] + solid.height_along(-axis)).abs() < 3e-6, "{solid:?}");
                }
            }
        }
    }
}

#[test]
fn a_plane_beyond_the_greatest_number_has_its_bounds_in_order() {
    let far = DVec3::NEG_Y * 1e18;
    let [lower, upper] = bounds(&Solid::new(3, KL_PLANE, &[]).at(far).mounted(far, glam::DQuat::IDENTITY));
    assert!(lower.y <= upper.y && upper.y == 2.0 * f64::from(-1e18f32));
}

#[test]
fn a_level_planes_bounds_end_at_its_surface() {
    let endless = f64::from(1e18f32);
    let floor = Solid::new(3, KL_PLANE, &[]).at([1.0, 2.0, 3.0]);
    assert_eq!(bounds(&floor), [DVec3::splat(-endless), DVec3::new(endless, 2.0, endless)]);
    assert_eq!(bounds(&floor.turned(glam::DQuat::from_rotation_x(1e-5)))[1], DVec3::splat(endless));
}
