//! The contestants in 2D. Each starts from positions and angles, and keeps nothing from one pair to the next.
//!
//! The unsafe blocks are C calls on live buffers of the sizes that their headers ask for.

use boxdd_sys::ffi as b2;
use kolari_benches::call;
use parry2d::math::{Pose, Rotation, Vector};
use parry2d::query::{ContactManifold, details};
use parry2d::shape;

use crate::pairs::{Cuboid, Family, Pair, Sample};
use crate::{Contest, with_buffers};

pub fn contest(family: Family, sample: &Sample) -> Contest<'_> {
    let polygons: Vec<_> = sample.sizes.iter().map(|&[x, y, _]| unsafe { b2::b2MakeBox(x, y) }).collect();
    match family {
        Family::BallBall => circles(sample),
        Family::BallBox => circle_and_rect(sample, polygons),
        _ => rects(sample, polygons),
    }
}

fn rects(sample: &Sample, polygons: Vec<b2::b2Polygon>) -> Contest<'_> {
    let kolari = with_buffers(|Pair { first: a, second: b, .. }, [i1, i2, normal]| unsafe {
        let (p1, r1) = (a.position.as_ptr(), a.half_extents.as_ptr());
        let (p2, r2) = (b.position.as_ptr(), b.half_extents.as_ptr());
        call!(rectRectIntersection(p1, r1, a.angle, p2, r2, b.angle, i1, i2, normal, &mut 0))
    });
    let parry = with_manifold(|pair, manifold| {
        let pose = relative_pose(pair, Rotation::new(pair.first.angle), Rotation::new(pair.second.angle));
        details::contact_manifold_cuboid_cuboid(&pose, &cuboid(&pair.second), &cuboid(&pair.first), 0.0, manifold);
    });
    let box2d = move |pair: &Pair| {
        let transform = transform(relative_pose(pair, box2d_rotation(&pair.first), box2d_rotation(&pair.second)));
        unsafe { b2::b2CollidePolygons(&polygons[pair.sizes[1]], &polygons[pair.sizes[0]], transform).pointCount > 0 }
    };
    Contest::new(sample).enter("kolari", kolari).enter("parry", parry).enter("Box2D", box2d)
}

fn circle_and_rect(sample: &Sample, polygons: Vec<b2::b2Polygon>) -> Contest<'_> {
    let kolari = with_buffers(|Pair { first: a, second: b, .. }, [i1, i2, normal]| unsafe {
        let (p2, r2) = (b.position.as_ptr(), b.half_extents.as_ptr());
        call!(circleRectIntersection(a.position.as_ptr(), a.radius(), p2, r2, b.angle, i1, i2, normal))
    });
    let parry = with_manifold(|pair, manifold| {
        let pose = relative_pose(pair, Rotation::IDENTITY, Rotation::new(pair.second.angle));
        let (cuboid, ball) = (cuboid(&pair.second), shape::Ball::new(pair.first.radius()));
        details::contact_manifold_convex_ball(&pose, &cuboid, &ball, None, None, 0.0, manifold, false);
    });
    let box2d = move |pair: &Pair| {
        let transform = transform(relative_pose(pair, Rotation::IDENTITY, box2d_rotation(&pair.second)));
        let (polygon, circle) = (&polygons[pair.sizes[1]], circle(&pair.first));
        unsafe { b2::b2CollidePolygonAndCircle(polygon, &circle, transform).pointCount > 0 }
    };
    Contest::new(sample).enter("kolari", kolari).enter("parry", parry).enter("Box2D", box2d)
}

fn circles(sample: &Sample) -> Contest<'_> {
    let kolari = with_buffers(|Pair { first: a, second: b, .. }, [i1, i2, normal]| unsafe {
        let (p1, p2) = (a.position.as_ptr(), b.position.as_ptr());
        call!(circleCircleIntersection(p1, a.radius(), p2, b.radius(), i1, i2, normal))
    });
    let offset = |pair: &Pair| Vector::from_slice(&pair.first.position) - Vector::from_slice(&pair.second.position);
    let parry = with_manifold(move |pair, manifold| {
        let pose = Pose::from_translation(offset(pair));
        let [first, second] = [&pair.first, &pair.second].map(|ball| shape::Ball::new(ball.radius()));
        details::contact_manifold_ball_ball(&pose, &second, &first, 0.0, manifold);
    });
    let box2d = move |pair: &Pair| {
        let transform = transform(Pose::from_translation(offset(pair)));
        unsafe { b2::b2CollideCircles(&circle(&pair.second), &circle(&pair.first), transform).pointCount > 0 }
    };
    Contest::new(sample).enter("kolari", kolari).enter("parry", parry).enter("Box2D", box2d)
}

/// The first shape's pose in the frame of the second, which is what both peers start from.
fn relative_pose(pair: &Pair, first: Rotation, second: Rotation) -> Pose {
    let pose = |of: &Cuboid, rotation| Pose::from_parts(Vector::from_slice(&of.position), rotation);
    pose(&pair.second, second).inv_mul(&pose(&pair.first, first))
}

fn with_manifold(routine: impl Fn(&Pair, &mut ContactManifold<(), ()>)) -> impl FnMut(&Pair) -> bool {
    let mut manifold = ContactManifold::new();
    move |pair| {
        manifold.clear();
        routine(pair, &mut manifold);
        !manifold.points.is_empty()
    }
}

fn cuboid(of: &Cuboid) -> shape::Cuboid {
    shape::Cuboid::new(Vector::from_slice(&of.half_extents))
}

/// By Box2D's own sine and cosine, as `b2MakeRot` does it.
fn box2d_rotation(of: &Cuboid) -> Rotation {
    let b2::b2CosSin { cosine, sine } = unsafe { b2::b2ComputeCosSin(of.angle) };
    Rotation::from_cos_sin_unchecked(cosine, sine)
}

fn transform(Pose { translation: p, rotation: q }: Pose) -> b2::b2Transform {
    b2::b2Transform { p: b2::b2Vec2 { x: p.x, y: p.y }, q: b2::b2Rot { c: q.cos(), s: q.sin() } }
}

fn circle(of: &Cuboid) -> b2::b2Circle {
    b2::b2Circle { center: b2::b2Vec2 { x: 0.0, y: 0.0 }, radius: of.radius() }
}
