//! The questions that need no scene, and what their answers must satisfy.

use super::input::shown;
use super::output::{Output, assert_finite, assert_unit};
use super::*;

/// A shape on a moving body.
#[derive(Debug)]
pub struct Placed {
    pub shape: KlShape,
    pub position: [f32; AXES],
    pub turn: Turn,
    pub velocity: [f32; AXES],
    spin: Spin,
}

impl Placed {
    pub fn new(input: &mut Input, shape: KlShape) -> Self {
        let (position, turn, velocity) = (input.vector(), turn(input), input.vector());
        let spin = if input.one_in(2) { spin(input, 2.0) } else { Spin::default() };
        shown("placed", Self { shape, position, turn, velocity, spin })
    }
}

pub fn ask(input: &mut Input, shapes: [KlShape; 2]) {
    let [first, second] = shapes.map(|shape| Placed::new(input, shape));
    input.pick(&[collide, distance, sweep, collide, cast_ray, measure])(input, &first, &second);
}

#[track_caller]
pub fn check_manifold(manifold: &KlManifold) {
    assert!(shown("manifold", manifold).count > 0);
    assert_unit(&manifold.normal);
    for point in &manifold.points[..manifold.count as usize] {
        assert_finite([point.p1, point.p2, [point.depth; AXES]].as_flattened());
    }
}

/// Makes a call that may find a hit, by the time `limit`.
#[track_caller]
pub fn check_hit(limit: f32, call: impl FnOnce(*mut KlHit) -> i32) -> Option<KlHit> {
    let mut out = Output::new(1);
    let code = call(out.pointer());
    let hit = *shown("hit", out.written(code).first())?;
    assert_sound(&hit, limit);
    Some(hit)
}

#[track_caller]
pub fn assert_sound(hit: &KlHit, limit: f32) {
    assert!((0.0..=limit).contains(&hit.t), "a hit at {}", hit.t);
    assert_finite(&hit.point);
    if hit.startedInside == 0 || hit.normal != [0.0; AXES] {
        assert_unit(&hit.normal);
    }
}

fn collide(input: &mut Input, first: &Placed, second: &Placed) {
    let (margin, mut out) = (shown("collide within", input.margin()), Output::new(input.pick(&[8, 8, 1, 0])));
    let (s1, p1, q1) = (input.or_null(&first.shape), first.position.as_ptr(), argument(&first.turn));
    let (s2, p2, q2) = (&second.shape, input.or_null(second.position.as_ptr()), argument(&second.turn));
    let count = unsafe { klCollide(s1, p1, q1, s2, p2, q2, margin, out.pointer(), out.capacity()) };
    out.written(count).iter().for_each(|manifold| check_manifold(manifold));
}

fn distance(input: &mut Input, first: &Placed, second: &Placed) {
    let mut out = Output::new(1);
    let (s1, p1, q1) = (&first.shape, input.or_null(first.position.as_ptr()), argument(&first.turn));
    let (s2, p2, q2) = (input.or_null(&second.shape), second.position.as_ptr(), argument(&second.turn));
    let code = unsafe { klDistance(s1, p1, q1, s2, p2, q2, out.pointer()) };
    if let Some(found) = shown("distance", out.unless_failed(code)) {
        assert_finite([found.p1, found.p2, [found.distance; AXES]].as_flattened());
        assert_unit(&found.normal);
    }
}

fn sweep(input: &mut Input, first: &Placed, second: &Placed) {
    let limit = shown("sweep until", input.time_limit());
    let [(s1, p1, q1, v1, w1), (s2, p2, q2, v2, w2)] = [first, second].map(|body| {
        let velocity = input.or_null(body.velocity.as_ptr());
        (&body.shape, body.position.as_ptr(), argument(&body.turn), velocity, argument(&body.spin))
    });
    check_hit(limit, |hit| unsafe { klSweep(s1, p1, q1, v1, w1, s2, p2, q2, v2, w2, limit, hit) });
}

fn cast_ray(input: &mut Input, target: &Placed, ray: &Placed) {
    let limit = shown("ray until", input.time_limit());
    let (s, p, q) = (&target.shape, target.position.as_ptr(), argument(&target.turn));
    let (origin, direction) = (input.or_null(ray.position.as_ptr()), input.or_null(ray.velocity.as_ptr()));
    check_hit(limit, |hit| unsafe { klRayCast(s, p, q, origin, direction, limit, hit) });
}

/// Bounds and mass.
fn measure(input: &mut Input, placed: &Placed, _: &Placed) {
    let (s, p, q) = (input.or_null(&placed.shape), placed.position.as_ptr(), argument(&placed.turn));
    let [mut lower, mut upper] = [1, 1].map(Output::<[f32; AXES]>::new);
    let code = unsafe { klBounds(s, p, q, lower.pointer().cast(), upper.pointer().cast()) };
    if let (Some(lower), Some(upper)) = shown("bounds", (lower.unless_failed(code), upper.unless_failed(code))) {
        assert_finite([lower, upper].as_flattened());
        assert!((0..AXES).all(|k| lower[k] <= upper[k]));
    }

    let (density, mut mass, mut body) = (shown("density", input.magnitude(1.0)), Output::new(1), Output::new(1));
    let codes = unsafe { [klMass(s, density, mass.pointer()), klBodyInit(body.pointer(), s, density)] };
    if let Some(mass) = mass.unless_failed(codes[0]) {
        assert_finite(&[&[mass.mass], &mass.center[..], numbers(&mass.inertia)].concat());
    }
    if let Some(body) = body.unless_failed(codes[1]) {
        assert_finite(&[&[body.inverseMass], &body.shape.offset[..], numbers(&body.inverseMomentOfInertia)].concat());
    }
}
