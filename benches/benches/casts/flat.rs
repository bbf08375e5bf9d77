//! The casts in 2D.

use std::hint::black_box;
use std::ptr;

use glam::Vec3;
use kolari::ffi::*;
use kolari_benches::call;
use parry2d::math::{Pose, Vector};
use parry2d::query::{self, NonlinearRigidMotion, Ray, ShapeCastHit, ShapeCastOptions};
use parry2d::shape::SharedShape;

use crate::{Body, Casts};

#[derive(Default)]
pub struct Flat {
    ours: Vec<KlShape2D>,
    theirs: Vec<SharedShape>,
}

#[inline(always)]
fn vector([x, y, _]: [f32; 3]) -> Vector {
    Vector::new(x, y)
}

impl Flat {
    /// Like kolari, parry is spared the sine and cosine of a circle's angle.
    #[inline(always)]
    fn pose(&self, body: &Body) -> Pose {
        let position = vector(body.position);
        let is_ball = self.ours[body.shape].kind == KL_SPHERE;
        if is_ball { Pose::from_translation(position) } else { Pose::new(position, body.orientation[0]) }
    }
}

impl Casts for Flat {
    const AXES: usize = 2;

    fn add(&mut self, kind: i32, size: Vec3, points: &[Vec3]) {
        let points: Vec<_> = points.iter().map(|point| vector(point.to_array())).collect();
        let mut geometry = ptr::null_mut();
        if kind == KL_HULL {
            assert_eq!(unsafe { call!(klHullCreate2D(&mut geometry, points.as_ptr().cast(), points.len() as i32)) }, 0);
        }
        self.ours.push(KlShape2D { kind, size: size.truncate().into(), geometry, ..Default::default() });
        self.theirs.push(match kind {
            KL_SPHERE => SharedShape::ball(size.x),
            KL_CAPSULE => SharedShape::capsule_y(size.y, size.x),
            KL_BOX => SharedShape::cuboid(size.x, size.y),
            KL_HULL => SharedShape::convex_hull(&points).expect("the points have area"),
            _ => SharedShape::halfspace(Vector::Y),
        });
    }

    #[inline(always)]
    fn our_ray(&self, from: &Body, to: &Body) -> Option<f32> {
        let (shape, origin, mut hit) = (&self.ours[to.shape], from.position.as_ptr(), KlHit2D::default());
        let (p, q, direction) = (to.position.as_ptr(), to.orientation[0], from.velocity.as_ptr());
        (unsafe { call!(klRayCast2D(shape, p, q, origin, direction, 1.0, &mut hit)) } == 1).then_some(hit.t)
    }

    #[inline(always)]
    fn their_ray(&self, from: &Body, to: &Body) -> Option<f32> {
        let ray = Ray::new(vector(from.position), vector(from.velocity));
        let hit = self.theirs[to.shape].cast_ray_and_get_normal(&self.pose(to), &ray, 1.0, true)?;
        black_box((ray.point_at(hit.time_of_impact), hit.normal));
        Some(hit.time_of_impact)
    }

    #[inline(always)]
    fn our_sweep(&self, a: &Body, b: &Body) -> Option<f32> {
        let side = |body: &Body| (body.position.as_ptr(), body.orientation[0], body.velocity.as_ptr(), body.spin[2]);
        let ((p1, q1, v1, w1), (p2, q2, v2, w2)) = (side(a), side(b));
        let (s1, s2, mut hit) = (&self.ours[a.shape], &self.ours[b.shape], KlHit2D::default());
        (unsafe { call!(klSweep2D(s1, p1, q1, v1, w1, s2, p2, q2, v2, w2, 1.0, &mut hit)) } == 1).then_some(hit.t)
    }

    #[inline(always)]
    fn their_sweep(&self, a: &Body, b: &Body) -> Option<f32> {
        let (first, second, options) = (self.pose(a), self.pose(b), ShapeCastOptions::with_max_time_of_impact(1.0));
        let (one, other) = (&*self.theirs[a.shape], &*self.theirs[b.shape]);
        let hit = query::cast_shapes(&first, vector(a.velocity), one, &second, vector(b.velocity), other, options);
        Some(in_world(&hit.expect("parry supports the pair")?, &second))
    }

    #[inline(always)]
    fn their_turning_sweep(&self, a: &Body, b: &Body) -> Option<f32> {
        let motion =
            |body: &Body| NonlinearRigidMotion::new(self.pose(body), Vector::ZERO, vector(body.velocity), body.spin[2]);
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
