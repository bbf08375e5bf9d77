//! The routines of kolari_legacy.h.

use std::array;

use kolari::ffi::*;

use super::input::{Input, shown};
use super::output::{Output, assert_finite, assert_unit, bytes_of};

pub fn call(input: &mut Input) {
    input.pick(&[intersect::<2>, intersect::<3>, intersect::<3>, flat_impulses, solid_impulses, geometry])(input);
}

/// An intersection test in `N` dimensions.
fn intersect<const N: usize>(input: &mut Input) {
    let (centres, halves) = ([input.vector::<N>(), input.vector()], [input.sizes::<N>(), input.sizes()]);
    let (angles, turns) = ([input.angle(), input.angle()], [input.quaternion(), input.quaternion()]);
    let (boxes, deep) = (input.below(3), input.below(2));
    shown("intersection", (boxes, deep, centres, halves, angles, turns));
    let [p1, p2, r1, r2] = [&centres[0], &centres[1], &halves[0], &halves[1]].map(|v| input.or_null(v.as_ptr()));
    let ([a1, a2], [q1, q2]) = (angles, turns.each_ref().map(|q| input.or_null(q.as_ptr())));
    let [radius1, radius2] = halves.map(|half| half[0]);

    let room = if boxes < 2 { 1 } else { [2, 8][N - 2] };
    let (mut outputs, mut counted) = ([room * N, room * N, N].map(Output::<f32>::new), Output::new(1));
    let ([i1, i2, n], count) = (outputs.each_mut().map(Output::pointer), counted.pointer());
    let touches = unsafe {
        match (N, boxes) {
            (2, 0) => {
                [circleCircleIntersection, circleCircleIntersectionDeep][deep](p1, radius1, p2, radius2, i1, i2, n)
            }
            (_, 0) => {
                [sphereSphereIntersection, sphereSphereIntersectionDeep][deep](p1, radius1, p2, radius2, i1, i2, n)
            }
            (2, 1) => [circleRectIntersection, circleRectIntersectionDeep][deep](p1, radius1, p2, r2, a2, i1, i2, n),
            (_, 1) => [sphereBoxIntersection, sphereBoxIntersectionDeep][deep](p1, radius1, p2, r2, q2, i1, i2, n),
            (2, _) => [rectRectIntersection, rectRectIntersectionDeep][deep](p1, r1, a1, p2, r2, a2, i1, i2, n, count),
            _ => [boxBoxIntersection, boxBoxIntersectionDeep][deep](p1, r1, q1, p2, r2, q2, i1, i2, n, count),
        }
    };
    let count = if boxes < 2 { touches } else { counted.all()[0] };
    assert!((0..=room as i32).contains(&count) && touches == count.min(1), "{touches} with {count} points");
    let [first, second, normal] = outputs.each_ref().map(|output| output.written(touches * output.capacity()));
    if touches == 1 {
        assert_finite(&first[..count as usize * N]);
        assert_finite(&second[..count as usize * N]);
        assert_unit(normal);
    }
}

/// Makes a call that always writes `length` numbers.
#[track_caller]
fn gives(length: usize, call: impl FnOnce(*mut f32)) {
    let mut result = Output::new(length);
    call(result.pointer());
    assert_finite(result.all());
}

fn flat_impulses(input: &mut Input) {
    let bodies: [_; 2] = array::from_fn(|_| KlLegacyBody2D {
        position: input.vector(),
        velocity: input.vector(),
        orientation: input.angle(),
        angularVelocity: input.number(4.0),
        inverseMass: input.magnitude(1.0),
        inverseMomentOfInertia: input.magnitude(1.0),
    });
    impulses::<_, 2>(input, bodies, computeImpulse2D, pointVelocity2D, applyImpulseToBody2D);
}

fn solid_impulses(input: &mut Input) {
    let bodies: [_; 2] = array::from_fn(|_| KlLegacyBody3D {
        position: input.vector(),
        velocity: input.vector(),
        orientation: input.quaternion(),
        angularVelocity: input.numbers(4.0),
        inverseMass: input.magnitude(1.0),
        inverseMomentOfInertia: array::from_fn(|k| if k % 4 == 0 { input.magnitude(1.0) } else { input.number(0.1) }),
    });
    impulses::<_, 3>(input, bodies, computeImpulse3D, pointVelocity3D, applyImpulseToBody3D);
}

type In = *const f32;

fn impulses<B: Copy + Default + std::fmt::Debug, const N: usize>(
    input: &mut Input,
    bodies: [B; 2],
    compute: unsafe extern "C" fn(*mut f32, f32, In, In, In, In, *const B, *const B),
    velocity_at: unsafe extern "C" fn(*mut f32, In, *const B),
    apply: unsafe extern "C" fn(*mut B, In, In),
) {
    let (vectors, e) = ([input.vector::<N>(), input.vector(), input.vector(), input.numbers(0.5)], input.number(0.5));
    shown("impulses", (bodies, vectors, e));
    let [v1, v2, p, n] = vectors.each_ref().map(|v| input.or_null(v.as_ptr()));
    let [b1, b2] = bodies.each_ref().map(|body| input.or_null(body));
    gives(N, |impulse| unsafe { compute(impulse, e, v1, v2, p, n, b1, b2) });
    gives(N, |velocity| unsafe { velocity_at(velocity, p, b1) });

    let mut body = Output::holding(&bodies[..1]);
    unsafe { apply(body.pointer(), v1, p) };
    for (before, after) in bytes_of(&bodies[0]).as_chunks().0.iter().zip(bytes_of(body.all()).as_chunks().0) {
        assert!(before == after || f32::from_ne_bytes(*after).is_finite());
    }
}

/// Axes, closest points and clipping. The plane's routines read two numbers of each vector.
fn geometry(input: &mut Input) {
    let (points, half, angle, turn) =
        ([(); 5].map(|()| input.vector::<3>()), input.sizes(), input.angle(), input.quaternion());
    let mut axes: [[f32; 3]; 3] = array::from_fn(|_| input.numbers(0.5));
    if !input.one_in(4) {
        let extract = [extractXAxisFromQuaternion, extractYAxisFromQuaternion, extractZAxisFromQuaternion];
        (0..3).for_each(|k| unsafe { extract[k](axes[k].as_mut_ptr(), turn.as_ptr()) });
        assert_finite(axes.as_flattened());
    }
    shown("geometry", (points, half, angle, axes));
    let [a, b, c, d, p] = points.each_ref().map(|v| input.or_null(v.as_ptr()));
    let [x, y, z, r] = [&axes[0], &axes[1], &axes[2], &half].map(|v| input.or_null(v.as_ptr()));
    unsafe {
        gives(2, |axis| extractXAxisFromAngle(axis, angle));
        gives(2, |axis| extractYAxisFromAngle(axis, angle));
        assert!(matches!((isPointInFrontOfLine(p, a, x), isPointInFrontOfPlane(p, a, x)), (0 | 1, 0 | 1)));
        gives(2, |result| closestPointOnLineSegment2D(result, a, b, p));
        gives(3, |result| closestPointOnLineSegment3D(result, a, b, p));
        gives(3, |result| closestPointOnQuad(result, a, b, c, d, p));
        gives(3, |first| gives(3, |second| closestPointsOnLines(a, b, c, d, first, second)));
        gives(4, |result| clipLineSegmentToRect(a, b, p, x, y, r, result));
        gives(6, |result| clipLineSegmentToBox(a, b, p, x, y, z, r, result));

        let (mut corners, mut count) = (Output::new(24), Output::new(1));
        clipQuadToBox(a, b, c, d, p, x, y, z, r, corners.pointer(), count.pointer());
        assert_finite(&corners.all()[..3 * count.all()[0] as usize]);
    }
}
