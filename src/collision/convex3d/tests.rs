//! A lone triangle, which the C interface offers only within a mesh.

use glam::{DQuat, DVec3, Vec3Swizzles};

use crate::collision::{Convex, collide_convex};
use crate::math::{D3, Pose, Quaternion, Vec3, max};

/// How far a shape reaches along `direction`, and a measure of how far `point` is outside it, both in its own frame.
fn height_and_level(shape: &Convex<D3>, direction: DVec3, point: DVec3) -> (f64, f64) {
    let (lean, aside) = (direction.xz().length(), point.xz().length());
    match *shape {
        Convex::Ball { radius } => (radius.into(), point.length() - f64::from(radius)),
        Convex::Box { half } => (half.as_dvec3().dot(direction.abs()), (point.abs() - half.as_dvec3()).max_element()),
        Convex::Capsule { radius, half_height } => {
            let (r, h) = (f64::from(radius), f64::from(half_height));
            (r + h * direction.y.abs(), point.with_y(max(point.y.abs() - h, 0.0)).length() - r)
        }
        Convex::Cylinder { radius, half_height } => {
            let (r, h) = (f64::from(radius), f64::from(half_height));
            (r * lean + h * direction.y.abs(), max(aside - r, point.y.abs() - h))
        }
        Convex::Cone { radius, half_height } => {
            let (r, h) = (f64::from(radius), f64::from(half_height));
            let off_side = (2.0 * h * aside + r * (point.y - h)) / (4.0 * h * h + r * r).sqrt();
            (max(h * direction.y, r * lean - h * direction.y), max(off_side, -h - point.y))
        }
        _ => unreachable!(),
    }
}

#[test]
fn a_triangle_meets_each_kind_along_a_normal_that_parts_them_by_the_depth() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = |reach: f32| Vec3::from_array([0; 3].map(|_| (2.0 * random.f32() - 1.0) * reach));
    for round in 0..3000 {
        let half @ Vec3 { x: radius, y: half_height, .. } = vector(0.375) + 0.625;
        let shape = [
            Convex::Ball { radius },
            Convex::Box { half },
            Convex::Capsule { radius, half_height },
            Convex::Cylinder { radius, half_height },
            Convex::Cone { radius, half_height },
        ][round % 5];
        let (centre, size, turn) = (vector(1.0), vector(1.45).x + 1.55, vector(3.0));
        let triangle = [0; 3].map(|_| centre + vector(size));
        let pose = Pose::<D3> { rotation: Quaternion::from_scaled_axis(turn), ..Pose::IDENTITY };
        let found = collide_convex(&shape, &pose, &Convex::Triangle(&triangle), &Pose::IDENTITY, 10.0).expect("near");

        let (normal, corners) = (found.normal.as_dvec3(), triangle.map(Vec3::as_dvec3));
        let unturn = |vector: DVec3| DQuat::from_scaled_axis(-turn.as_dvec3()).mul_vec3(vector);
        for point in found.points() {
            let (height, level) = height_and_level(&shape, unturn(-normal), unturn(point.first.as_dvec3()));
            let overlap = height + corners.map(|corner| corner.dot(normal)).into_iter().fold(f64::MIN, max);
            let allowed = 6e-4 + 0.01 * max(overlap, 0.0);
            assert!((overlap - f64::from(found.depth())).abs() < allowed && level.abs() < allowed, "round {round}");
            // The triangles that a point makes with the edges fill this one only if it lies within.
            let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
            let parts: f64 = (0..3).map(|k| area([point.second.as_dvec3(), corners[k], corners[(k + 1) % 3]])).sum();
            assert!(parts < area(corners) + 10.0 * f64::from(size) * allowed, "round {round}");
        }
    }
}
