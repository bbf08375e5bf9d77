//! Each kind of bad input gets its own error code, and nothing is written.

use std::ptr::{null, null_mut};

use kolari::ffi::*;

/// A shape and its body, as arguments.
#[derive(Clone, Copy)]
struct Body {
    shape: Option<KlShape3D>,
    position: Option<[f32; 3]>,
    orientation: [f32; 4],
}

const CUBE: KlShape3D =
    KlShape3D { kind: KL_BOX, size: [1.0; 3], offset: [0.0; 3], rotation: [0.0; 4], reserved: 0, geometry: null() };
const SOUND: Body = Body { shape: Some(CUBE), position: Some([0.0; 3]), orientation: [1.0, 0.0, 0.0, 0.0] };

fn with(shape: KlShape3D) -> Body {
    Body { shape: Some(shape), ..SOUND }
}

fn pointer<T>(value: &Option<T>) -> *const T {
    value.as_ref().map_or(null(), |value| value)
}

/// What klCollide3D, klDistance3D and their 2D twins return. An error must leave the output as it was.
fn answers(a: Body, b: Body, margin: f32) -> [i32; 4] {
    let flatten = |KlShape3D { kind, size: [w, h, _], offset: [x, y, _], rotation, reserved, .. }| KlShape2D {
        kind,
        size: [w, h],
        offset: [x, y],
        rotation: rotation[0],
        reserved,
        ..Default::default()
    };
    let (flat1, flat2) = (a.shape.map(flatten), b.shape.map(flatten));
    let (s1, s2, t1, t2) = (pointer(&a.shape), pointer(&b.shape), pointer(&flat1), pointer(&flat2));
    let (p1, p2) = (pointer(&a.position).cast(), pointer(&b.position).cast());
    let (q1, q2, angle1, angle2) = (a.orientation.as_ptr(), b.orientation.as_ptr(), a.orientation[0], b.orientation[0]);
    let mut outputs = [[7u32; size_of::<KlManifold3D>() / 4]; 4];
    let answers = unsafe {
        [
            klCollide3D(s1, p1, q1, s2, p2, q2, margin, outputs[0].as_mut_ptr().cast(), 1),
            klDistance3D(s1, p1, q1, s2, p2, q2, outputs[1].as_mut_ptr().cast()),
            klCollide2D(t1, p1, angle1, t2, p2, angle2, margin, outputs[2].as_mut_ptr().cast(), 1),
            klDistance2D(t1, p1, angle1, t2, p2, angle2, outputs[3].as_mut_ptr().cast()),
        ]
    };
    for (answer, output) in answers.iter().zip(outputs) {
        assert_eq!(*answer < 0, output.iter().all(|&word| word == 7));
    }
    answers
}

#[test]
fn a_bad_shape_or_pose_is_refused_on_either_side() {
    let ball = KlShape3D { kind: KL_SPHERE, ..CUBE };
    let cases = [
        (Body { shape: None, ..SOUND }, KL_ERROR_NULL),
        (Body { position: None, ..SOUND }, KL_ERROR_NULL),
        (with(KlShape3D { kind: KL_HULL, ..CUBE }), KL_ERROR_NULL),
        (Body { position: Some([0.0, f32::INFINITY, 0.0]), ..SOUND }, KL_ERROR_NOT_FINITE),
        (Body { orientation: [f32::NAN; 4], ..SOUND }, KL_ERROR_NOT_FINITE),
        (Body { orientation: [2e18, 0.0, 0.0, 0.0], ..with(ball) }, KL_ERROR_NOT_FINITE),
        (with(KlShape3D { size: [1.0, f32::NAN, 1.0], ..CUBE }), KL_ERROR_NOT_FINITE),
        (with(KlShape3D { size: [2e18; 3], ..CUBE }), KL_ERROR_NOT_FINITE),
        (with(KlShape3D { offset: [f32::NAN; 3], ..ball }), KL_ERROR_NOT_FINITE),
        (with(KlShape3D { rotation: [f32::NAN; 4], ..ball }), KL_ERROR_NOT_FINITE),
        (with(KlShape3D { size: [1.0, -1.0, 1.0], ..CUBE }), KL_ERROR_RANGE),
        (with(KlShape3D { kind: 0, ..CUBE }), KL_ERROR_KIND),
        (with(KlShape3D { reserved: 1, ..CUBE }), KL_ERROR_RESERVED),
    ];
    for (index, (bad, error)) in cases.into_iter().enumerate() {
        assert_eq!([answers(bad, SOUND, 0.0), answers(SOUND, bad, 0.0)], [[error; 4]; 2], "case {index}");
    }
}

#[test]
fn each_dimension_refuses_what_it_cannot_mean() {
    for kind in [KL_SPHERE, KL_BOX] {
        let unturnable = Body { orientation: [0.0; 4], ..with(KlShape3D { kind, ..CUBE }) };
        assert_eq!(answers(unturnable, SOUND, 0.0), [KL_ERROR_RANGE, KL_ERROR_RANGE, 1, 0]);
    }
    for kind in [KL_CYLINDER, KL_CONE] {
        assert_eq!(answers(with(KlShape3D { kind, ..CUBE }), SOUND, 0.0), [1, 0, KL_ERROR_KIND, KL_ERROR_KIND]);
    }
}

#[test]
fn minus_zero_is_zero() {
    let shape = KlShape3D { size: [-0.0, 1.0, 1.0], offset: [-0.0; 3], rotation: [-0.0; 4], ..CUBE };
    assert_eq!(answers(with(shape), SOUND, -0.0), [1, 0, 1, 0]);
}

#[test]
fn two_planes_are_unsupported() {
    let plane = with(KlShape3D { kind: KL_PLANE, ..CUBE });
    assert_eq!(answers(plane, plane, 0.0), [KL_ERROR_UNSUPPORTED; 4]);
}

#[test]
fn a_bad_margin_is_refused() {
    assert_eq!(answers(SOUND, SOUND, -1.0), [KL_ERROR_RANGE, 0, KL_ERROR_RANGE, 0]);
    assert_eq!(answers(SOUND, SOUND, f32::NAN), [KL_ERROR_NOT_FINITE, 0, KL_ERROR_NOT_FINITE, 0]);
}

#[test]
fn manifolds_are_counted_without_room_for_them_but_room_must_be_real() {
    let (p, q) = ([0.0; 3], SOUND.orientation);
    for shape in [CUBE, KlShape3D { kind: KL_SPHERE, ..CUBE }] {
        let (p, q) = (p.as_ptr(), q.as_ptr());
        let count = |capacity| unsafe { klCollide3D(&shape, p, q, &shape, p, q, 0.0, null_mut(), capacity) };
        assert_eq!([0, 1, -1].map(count), [1, KL_ERROR_NULL, KL_ERROR_RANGE]);
        assert_eq!(unsafe { klDistance3D(&shape, p, q, &shape, p, q, null_mut()) }, KL_ERROR_NULL);
    }
}
