//! Bad input to rays, sweeps, bounds and mass gets its error code, and no output is touched.

use std::ptr;

use kolari::ffi::*;

/// Every argument that the calls take, sound to begin with. An empty vector is passed as null.
#[derive(Clone)]
struct Arguments {
    shape: Option<KlShape3D>,
    position: Vec<f32>,
    orientation: Vec<f32>,
    velocity: Vec<f32>,
    limit: f32,
    has_output: bool,
}

/// Which of the arguments a call reads, besides the shape and the output.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reads {
    Shape,
    Pose,
    Motion,
}

const CUBE: KlShape3D = KlShape3D {
    kind: KL_BOX,
    size: [1.0; 3],
    offset: [0.0; 3],
    rotation: [0.0; 4],
    reserved: 0,
    geometry: ptr::null(),
};

fn flattened(shape: KlShape3D) -> KlShape2D {
    let KlShape3D { kind, size: [width, height, _], offset: [x, y, _], rotation: [rotation, ..], reserved, .. } = shape;
    KlShape2D { kind, size: [width, height], offset: [x, y], rotation, reserved, ..Default::default() }
}

/// Makes each call of a dimension that reads as much as `spoilt`, and checks its status.
fn expect(axes: usize, spoilt: Reads, expected: i32, spoil: impl Fn(&mut Arguments)) {
    let (position, orientation, velocity) = (vec![0.0; 3], vec![1.0, 0.0, 0.0, 0.0], vec![0.5; 3]);
    let mut given = Arguments { shape: Some(CUBE), position, orientation, velocity, limit: 1.0, has_output: true };
    spoil(&mut given);
    let pointer = |numbers: &Vec<f32>| if numbers.is_empty() { ptr::null() } else { numbers.as_ptr() };
    let ([p, q, v], limit) = ([&given.position, &given.orientation, &given.velocity].map(pointer), given.limit);
    let (flat, square, angle) =
        (given.shape.map(flattened), flattened(CUBE), given.orientation.first().map_or(0.0, |a| *a));
    let (s, s2) =
        (given.shape.as_ref().map_or(ptr::null(), ptr::from_ref), flat.as_ref().map_or(ptr::null(), ptr::from_ref));
    let sound = [0.25f32; 4].as_ptr();

    for (call, reads) in
        [Reads::Shape, Reads::Pose, Reads::Motion, Reads::Motion, Reads::Motion, Reads::Motion].into_iter().enumerate()
    {
        let mut output = [7.0f32; 16];
        let out = if given.has_output { output.as_mut_ptr() } else { ptr::null_mut() };
        let status = unsafe {
            match (axes, call) {
                (2, 0) => klMass2D(s2, 1.0, out.cast()),
                (2, 1) => klBounds2D(s2, p, angle, out, out),
                (2, 2) => klRayCast2D(s2, p, angle, v, sound, limit, out.cast()),
                (2, 3) => klRayCast2D(s2, p, angle, sound, v, limit, out.cast()),
                (2, 4) => klSweep2D(s2, p, angle, v, 0.0, &square, sound, 0.0, sound, 0.0, limit, out.cast()),
                (2, _) => klSweep2D(&square, sound, 0.0, sound, 0.0, s2, p, angle, v, 0.0, limit, out.cast()),
                (_, 0) => klMass3D(s, 1.0, out.cast()),
                (_, 1) => klBounds3D(s, p, q, out, out),
                (_, 2) => klRayCast3D(s, p, q, v, sound, limit, out.cast()),
                (_, 3) => klRayCast3D(s, p, q, sound, v, limit, out.cast()),
                (_, 4) => klSweep3D(s, p, q, v, sound, &CUBE, sound, sound, sound, sound, limit, out.cast()),
                _ => klSweep3D(&CUBE, sound, sound, sound, sound, s, p, q, sound, v, limit, out.cast()),
            }
        };
        assert_eq!(status.min(0), if reads >= spoilt { expected } else { 0 }, "call {call} in {axes}D");
        assert_eq!(output == [7.0; 16], status < 0, "call {call} in {axes}D");
    }
}

#[test]
fn a_bad_shape_is_refused() {
    for axes in [2, 3] {
        let refused = |expected, shape| expect(axes, Reads::Shape, expected, |given| given.shape = shape);
        refused(0, Some(CUBE));
        refused(KL_ERROR_NULL, None);
        refused(KL_ERROR_NULL, Some(KlShape3D { kind: KL_HULL, ..CUBE }));
        refused(KL_ERROR_RANGE, Some(KlShape3D { size: [1.0, -1.0, 1.0], ..CUBE }));
        refused(KL_ERROR_RESERVED, Some(KlShape3D { reserved: 1, ..CUBE }));
        for kind in [0, -1, KL_COMPOUND + 1] {
            refused(KL_ERROR_KIND, Some(KlShape3D { kind, ..CUBE }));
        }
        for bad in [f32::NAN, f32::INFINITY, 2e18] {
            refused(KL_ERROR_NOT_FINITE, Some(KlShape3D { size: [bad; 3], ..CUBE }));
            refused(KL_ERROR_NOT_FINITE, Some(KlShape3D { offset: [0.0, bad, 0.0], ..CUBE }));
            refused(KL_ERROR_NOT_FINITE, Some(KlShape3D { rotation: [bad, 0.0, 0.0, 0.0], ..CUBE }));
        }
    }
    for kind in [KL_CYLINDER, KL_CONE] {
        expect(2, Reads::Shape, KL_ERROR_KIND, |given| given.shape = Some(KlShape3D { kind, ..CUBE }));
    }
}

#[test]
fn a_bad_pose_is_refused_even_for_a_sphere() {
    for kind in [KL_BOX, KL_SPHERE] {
        let refused = |axes, expected, position: &[f32], orientation: &[f32]| {
            expect(axes, Reads::Pose, expected, |given| {
                (given.position, given.orientation) = (position.to_vec(), orientation.to_vec());
                given.shape = Some(KlShape3D { kind, ..CUBE });
            });
        };
        for axes in [2, 3] {
            refused(axes, KL_ERROR_NULL, &[], &[1.0; 4]);
            refused(axes, KL_ERROR_NOT_FINITE, &[0.0, f32::NAN, 0.0], &[1.0; 4]);
            refused(axes, KL_ERROR_NOT_FINITE, &[0.0; 3], &[f32::NAN; 4]);
        }
        refused(3, KL_ERROR_NULL, &[0.0; 3], &[]);
        refused(3, KL_ERROR_RANGE, &[0.0; 3], &[0.0; 4]);
    }
}

#[test]
fn a_bad_motion_or_output_is_refused() {
    for axes in [2, 3] {
        expect(axes, Reads::Motion, KL_ERROR_NULL, |given| given.velocity.clear());
        expect(axes, Reads::Motion, KL_ERROR_NOT_FINITE, |given| given.velocity[1] = f32::NAN);
        expect(axes, Reads::Motion, KL_ERROR_NOT_FINITE, |given| given.limit = f32::NAN);
        expect(axes, Reads::Motion, KL_ERROR_RANGE, |given| given.limit = -1.0);
        expect(axes, Reads::Shape, KL_ERROR_NULL, |given| given.has_output = false);
    }
}

#[test]
fn two_planes_cannot_be_swept() {
    let (plane, v, mut hit) = (flattened(KlShape3D { kind: KL_PLANE, ..CUBE }), [0.0; 2].as_ptr(), KlHit2D::default());
    assert_eq!(
        unsafe { klSweep2D(&plane, v, 0.0, v, 0.0, &plane, v, 1.0, v, 0.0, 1.0, &mut hit) },
        KL_ERROR_UNSUPPORTED
    );
}
