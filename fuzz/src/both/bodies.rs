//! Making and editing bodies, and lending them to a call in the form that a layout describes.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr;

use kolari::ffi::*;

use super::input::shown;
use super::output::{Output, assert_finite, bytes_of, status};
use super::*;

pub fn new(input: &mut Input, built: &[Geometry]) -> KlBody {
    let (shape, mut body) = (shapes::any(input, built), KlBody::default());
    let density = if input.one_in(5) { 0.0 } else { input.magnitude(1.0) };
    if status(unsafe { klBodyInit(&mut body, &shape, density) }) < 0 {
        // Too small or too great to weigh, or immovable, or wrong.
        assert_eq!(unsafe { klBodyInit(&mut body, &KlShape { kind: KL_BOX, ..Default::default() }, 0.0) }, 0);
        (body.shape, body.inverseMass) = (shape, f32::from(!matches!(shape.kind, KL_PLANE | KL_MESH)));
    }
    (body.position, body.orientation) = (input.vector(), turn(input));
    (0..input.below(3)).for_each(|_| edit(input, built, &mut body));
    shown("body", body)
}

pub fn edit(input: &mut Input, built: &[Geometry], body: &mut KlBody) {
    let pace = input.pick(&[1.0, 1.0, 10.0, 1000.0]);
    match input.below(14) {
        0 | 1 => body.velocity = input.numbers(pace * input.unit),
        2 => body.angularVelocity = spin(input, pace),
        3 => body.position = input.vector(),
        4 => body.orientation = turn(input),
        5 => body.shape = shapes::any(input, built),
        6 => body.inverseMass = input.magnitude(pace),
        7 => body.inverseMomentOfInertia = inverse_inertia(input, pace),
        8 => (body.inverseMass, body.inverseMomentOfInertia) = Default::default(),
        9 => (body.force, body.torque) = (input.numbers(pace * input.unit), spin(input, pace)),
        10 => (body.friction, body.restitution) = (input.magnitude(1.0), input.magnitude(0.5)),
        11 => (body.category, body.ignore) = (input.below(4) as u32, input.below(4) as u32),
        12 => (body.flags, body.reserved[0]) = (input.below(5) as u32, input.errs().into()),
        _ => body.id = input.pick(&[0, 0, 1, 2, 200, u32::MAX]),
    }
}

/// A layout of `KlBody` itself, which lacks some members and may be wrong.
pub fn layout(input: &mut Input) -> KlLayout {
    let mut layout = KlLayout::default();
    assert_eq!(unsafe { klLayoutInit(&mut layout, size_of::<KlLayout>()) }, 0);
    (layout.stride, layout.options) = (size_of::<KlBody>(), input.below(4 << (2 * (AXES - 2))) as u32);
    let shape = if layout.options & KL_SHAPE_POINTER == 0 { offset_of!(KlBody, shape) } else { SHAPE_POINTER };
    layout.shape = shape as i32;
    let wrong = [layout.shape + 1, layout.stride as i32 - 3, -2, i32::MAX];
    macro_rules! place {
        ($($member:ident)*) => {$(
            if !input.one_in(16) {
                layout.$member = if input.errs() { input.pick(&wrong) } else { offset_of!(KlBody, $member) as i32 };
            }
        )*};
    }
    place!(position velocity orientation angularVelocity inverseMass inverseMomentOfInertia id);
    place!(force torque friction restitution category ignore flags);
    shown("layout", layout)
}

/// Where a body keeps a pointer to its shape: words that no layout reads, at an odd address.
const SHAPE_POINTER: usize = offset_of!(KlBody, linearDamping) + 1;

/// A guarded copy of the bodies, for one call.
pub struct Loan {
    before: Vec<KlBody>,
    copy: Output<KlBody>,
    pointers: Option<Vec<*const KlBody>>,
}

impl Loan {
    pub fn new(input: &mut Input, bodies: &[KlBody], options: u32) -> Self {
        let mut copy = Output::holding(bodies);
        let start = copy.pointer();
        let places = (0..bodies.len()).map(|index| start.wrapping_add(index));
        if options & KL_SHAPE_POINTER != 0 {
            for body in places.clone() {
                let shape = unsafe { input.or_null(&raw const (*body).shape) };
                unsafe { body.byte_add(SHAPE_POINTER).cast::<*const KlShape>().write_unaligned(shape) };
            }
        }
        let pointers = (options & KL_BODY_POINTERS != 0).then(|| places.map(|body| input.or_null(body)).collect());
        Self { before: copy.all().to_vec(), copy, pointers }
    }

    pub fn argument(&mut self) -> *mut c_void {
        self.pointers.as_mut().map_or(self.copy.pointer().cast(), |pointers| ptr::from_mut(&mut pointers[..]).cast())
    }

    /// Ends the loan. Only the motion of a body that `may_move` can have changed.
    pub fn repay(self, bodies: &mut [KlBody], may_move: impl Fn(usize) -> bool) {
        const MOTION: usize = offset_of!(KlBody, inverseMass);
        for (index, (before, after)) in self.before.iter().zip(self.copy.all()).enumerate() {
            if bytes_of(before) == bytes_of(after) {
                continue;
            }
            assert!(may_move(index) && bytes_of(before)[MOTION..] == bytes_of(after)[MOTION..], "body {index} changed");
            let [old, new] = [before, after].map(|body| bytes_of(body)[..MOTION].as_chunks().0);
            for (_, &word) in old.iter().zip(new).filter(|(old, new)| old != new) {
                assert_finite(&[f32::from_ne_bytes(word)]);
            }
            let KlBody { position, velocity, orientation, angularVelocity, .. } = *after;
            bodies[index] = KlBody { position, velocity, orientation, angularVelocity, ..bodies[index] };
        }
    }
}
