//! The casts in 3D.

use std::hint::black_box;
use std::ptr;

use glam::Vec3;
use kolari::ffi::*;
use kolari_benches::call;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{self, NonlinearRigidMotion, Ray, ShapeCastHit, ShapeCastOptions};
use parry3d::shape::SharedShape;

use crate::{Body, Casts};

#[derive(Default)]
pub struct Solid {
    ours: Vec<KlShape3D>,
    theirs: Vec<SharedShape>,
}

#[inline(always)]
fn vector(numbers: [f32; 3]) -> Vector {
    numbers.into()
}

#[inline(always)]
fn pose(body: &Body) -> Pose {
    let [w, x, y, z] = body.orientation;
    Pose::from_parts(vector(body.position), Rotation::from_xyzw(x, y, z, w))
}

fn create_hull(points: &[Vec3]) -> *mut KlGeometry3D {
    let mut hull = ptr::null_mut();
    assert_eq!(unsafe { call!(klHullCreate3D(&mut hull, points.as_ptr().cast(), points.len() as i32)) }, 0);
    hull
}

pub fn our_hull(points: &[Vec3]) {
    unsafe { call!(klGeometryDestroy3D(create_hull(points))) }
}

pub fn their_hull(points: &[Vec3]) -> SharedShape {
    let points: Vec<_> = points.iter().map(|point| vector(point.to_array())).collect();
    SharedShape::convex_hull(&points).expect("the points have volume")
}

impl Casts for Solid {
    const AXES: usize = 3;

    fn add(&mut self, kind: i32, size: Vec3, points: &[Vec3]) {
        let geometry = if kind == KL_HULL { create_hull(points) } else { ptr::null_mut() };
        self.ours.push(KlShape3D { kind, size: size.into(), geometry, ..Default::default() });
        self.theirs.push(match kind {
            KL_SPHERE => SharedShape::ball(size.x),
            KL_CAPSULE => SharedShape::capsule_y(size.y, size.x),
            KL_BOX => SharedShape::cuboid(size.x, size.y, size.z),
            KL_CYLINDER => SharedShape::cylinder(size.y, size.x),
            KL_CONE => SharedShape::cone(size.y, size.x),
            KL_HULL => their_hull(points),
            _ => SharedShape::halfspace(Vector::Y),
        });
    }

    #[inline(always)]
    fn our_ray(&self, from: &Body, to: &Body) -> Option<f32> {
        let (shape, origin, mut hit) = (&self.ours[to.shape], from.position.as_ptr(), KlHit3D::default());
        let (p, q, direction) = (to.position.as_ptr(), to.orientation.as_ptr(), from.velocity.as_ptr());
        (unsafe { call!(klRayCast3D(shape, p, q, origin, direction, 1.0, &mut hit)) } == 1).then_some(hit.t)
    }

    #[inline(always)]
    fn their_ray(&self, from: &Body, to: &Body) -> Option<f32> {
        let ray = Ray::new(vector(from.position), vector(from.velocity));
        let hit = self.theirs[to.shape].cast_ray_and_get_normal(&pose(to), &ray, 1.0, true)?;
        black_box((ray.point_at(hit.time_of_impact), hit.normal));
        Some(hit.time_of_impact)
    }

    #[inline(always)]
    fn our_sweep(&self, a: &Body, b: &Body) -> Option<f32> {
        let side = |body: &Body| {
            (body.position.as_ptr(), body.orientation.as_ptr(), body.velocity.as_ptr(), body.spin.as_ptr())
        };
        let ((p1, q1, v1, w1), (p2, q2, v2, w2)) = (side(a), side(b));
        let (s1, s2, mut hit) = (&self.ours[a.shape], &self.ours[b.shape], KlHit3D::default());
        (unsafe { call!(klSweep3D(s1, p1, q1, v1, w1, s2, p2, q2, v2, w2, 1.0, &mut hit)) } == 1).then_some(hit.t)
    }

    #[inline(always)]
    fn their_sweep(&self, a: &Body, b: &Body) -> Option<f32> {
        let (first, second, options) = (pose(a), pose(b), ShapeCastOptions::with_max_time_of_impact(1.0));
        let (one, other) = (&*self.theirs[a.shape], &*self.theirs[b.shape]);
        let hit = query::cast_shapes(&first, vector(a.velocity), one, &second, vector(b.velocity), other, options);
        Some(in_world(&hit.expect("parry supports the pair")?, &second))
    }

    #[inline(always)]
    fn their_turning_sweep(&self, a: &Body, b: &Body) -> Option<f32> {
        let motion =
            |body: &Body| NonlinearRigidMotion::new(pose(body), Vector::ZERO, vector(body.velocity), vector(body.spin));
        let (first, second, one, other) = (motion(a), motion(b), &*self.theirs[a.shape], &*self.theirs[b.shape]);
        let hit = query::cast_shapes_nonlinear(&first, one, &second, other, 0.0, 1.0, true);
        let hit = hit.expect("parry supports the pair")?;
        Some(in_world(&hit, &second.position_at_time(hit.time_of_impact)))
    }
}

#[inline(always)]
fn in_world(hit: &ShapeCastHit, second: &Pose) -> f32 {
    black_box((second * hit.witness2, second.rotation * hit.normal2));
    hit.time_of_impact
}
