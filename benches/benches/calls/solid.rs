//! The contestants in 3D. Each starts from positions and quaternions, and keeps nothing from one pair to the next.
//!
//! The unsafe blocks are C calls on live buffers of the sizes that their headers ask for.

use std::mem::zeroed;

use boxddd_sys::ffi as b3;
use kolari_benches::call;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{ContactManifold, details};
use parry3d::shape;

use crate::pairs::{Cuboid, Family, Pair, Sample};
use crate::{Contest, MOST_POINTS, with_buffers};

unsafe extern "C" {
    safe fn ode_box_box(first: &Cuboid, second: &Cuboid) -> i32;
    safe fn bullet_box_box(first: &Cuboid, second: &Cuboid) -> i32;
}

pub fn contest(family: Family, sample: &Sample) -> Contest<'_> {
    let hulls = sample.sizes.iter().map(|&[x, y, z]| unsafe { b3::b3MakeBoxHull(x, y, z) }).collect();
    match family {
        Family::BallBall => balls(sample),
        Family::BallBox => ball_and_box(sample, hulls),
        _ => boxes(sample, hulls),
    }
}

fn boxes(sample: &Sample, hulls: Vec<b3::b3BoxHull>) -> Contest<'_> {
    let kolari = with_buffers(|Pair { first: a, second: b, .. }, [i1, i2, normal]| unsafe {
        let (p1, r1, q1) = (a.position.as_ptr(), a.half_extents.as_ptr(), a.orientation.as_ptr());
        let (p2, r2, q2) = (b.position.as_ptr(), b.half_extents.as_ptr(), b.orientation.as_ptr());
        call!(boxBoxIntersection(p1, r1, q1, p2, r2, q2, i1, i2, normal, &mut 0))
    });
    let parry = with_parry_manifold(|pair, manifold| {
        let pose = relative_pose(pair, rotation(&pair.first), rotation(&pair.second));
        details::contact_manifold_cuboid_cuboid(&pose, &cuboid(&pair.second), &cuboid(&pair.first), 0.0, manifold);
    });
    let box3d = with_box3d_manifold(move |pair, manifold| unsafe {
        let transform = transform(relative_pose(pair, rotation(&pair.first), rotation(&pair.second)));
        let [first, second] = pair.sizes.map(|size| (&raw const hulls[size]).cast());
        b3::b3CollideHulls(manifold, MOST_POINTS as i32, second, first, transform, &mut zeroed());
    });
    Contest::new(sample)
        .enter("kolari", kolari)
        .enter("ODE", |pair| ode_box_box(&pair.first, &pair.second) > 0)
        .enter("Bullet", |pair| bullet_box_box(&pair.first, &pair.second) > 0)
        .enter("parry", parry)
        .enter("Box3D", box3d)
}

fn ball_and_box(sample: &Sample, hulls: Vec<b3::b3BoxHull>) -> Contest<'_> {
    let kolari = with_buffers(|Pair { first: a, second: b, .. }, [i1, i2, normal]| unsafe {
        let (p2, r2, q2) = (b.position.as_ptr(), b.half_extents.as_ptr(), b.orientation.as_ptr());
        call!(sphereBoxIntersection(a.position.as_ptr(), a.radius(), p2, r2, q2, i1, i2, normal))
    });
    let parry = with_parry_manifold(|pair, manifold| {
        let pose = relative_pose(pair, Rotation::IDENTITY, rotation(&pair.second));
        let (cuboid, ball) = (cuboid(&pair.second), shape::Ball::new(pair.first.radius()));
        details::contact_manifold_convex_ball(&pose, &cuboid, &ball, None, None, 0.0, manifold, false);
    });
    let box3d = with_box3d_manifold(move |pair, manifold| unsafe {
        let transform = transform(relative_pose(pair, Rotation::IDENTITY, rotation(&pair.second)));
        let (hull, sphere) = ((&raw const hulls[pair.sizes[1]]).cast(), sphere(&pair.first));
        b3::b3CollideHullAndSphere(manifold, MOST_POINTS as i32, hull, &sphere, transform, &mut zeroed());
    });
    Contest::new(sample).enter("kolari", kolari).enter("parry", parry).enter("Box3D", box3d)
}

fn balls(sample: &Sample) -> Contest<'_> {
    let kolari = with_buffers(|Pair { first: a, second: b, .. }, [i1, i2, normal]| unsafe {
        let (p1, p2) = (a.position.as_ptr(), b.position.as_ptr());
        call!(sphereSphereIntersection(p1, a.radius(), p2, b.radius(), i1, i2, normal))
    });
    let offset = |pair: &Pair| Vector::from(pair.first.position) - Vector::from(pair.second.position);
    let parry = with_parry_manifold(move |pair, manifold| {
        let [first, second] = [&pair.first, &pair.second].map(|ball| shape::Ball::new(ball.radius()));
        details::contact_manifold_ball_ball(&Pose::from_translation(offset(pair)), &second, &first, 0.0, manifold);
    });
    let box3d = with_box3d_manifold(move |pair, manifold| unsafe {
        let transform = transform(Pose::from_translation(offset(pair)));
        b3::b3CollideSpheres(manifold, MOST_POINTS as i32, &sphere(&pair.second), &sphere(&pair.first), transform);
    });
    Contest::new(sample).enter("kolari", kolari).enter("parry", parry).enter("Box3D", box3d)
}

fn rotation(of: &Cuboid) -> Rotation {
    Rotation::from_array(of.quaternion())
}

/// The first shape's pose in the frame of the second, which is what parry and Box3D start from.
fn relative_pose(pair: &Pair, first: Rotation, second: Rotation) -> Pose {
    let pose = |of: &Cuboid, rotation| Pose::from_parts(Vector::from(of.position), rotation);
    pose(&pair.second, second).inv_mul(&pose(&pair.first, first))
}

fn with_parry_manifold(routine: impl Fn(&Pair, &mut ContactManifold<(), ()>)) -> impl FnMut(&Pair) -> bool {
    let mut manifold = ContactManifold::new();
    move |pair| {
        manifold.clear();
        routine(pair, &mut manifold);
        !manifold.points.is_empty()
    }
}

fn cuboid(of: &Cuboid) -> shape::Cuboid {
    shape::Cuboid::new(Vector::from(of.half_extents))
}

fn with_box3d_manifold(routine: impl Fn(&Pair, &mut b3::b3LocalManifold)) -> impl FnMut(&Pair) -> bool {
    let mut points: [b3::b3LocalManifoldPoint; MOST_POINTS] = unsafe { zeroed() };
    let mut manifold: b3::b3LocalManifold = unsafe { zeroed() };
    move |pair| {
        (manifold.points, manifold.pointCount) = (points.as_mut_ptr(), 0);
        routine(pair, &mut manifold);
        manifold.pointCount > 0
    }
}

fn transform(Pose { translation: p, rotation: q, .. }: Pose) -> b3::b3Transform {
    let turn = b3::b3Quat { v: b3::b3Vec3 { x: q.x, y: q.y, z: q.z }, s: q.w };
    b3::b3Transform { p: b3::b3Vec3 { x: p.x, y: p.y, z: p.z }, q: turn }
}

fn sphere(of: &Cuboid) -> b3::b3Sphere {
    b3::b3Sphere { center: b3::b3Vec3 { x: 0.0, y: 0.0, z: 0.0 }, radius: of.radius() }
}
