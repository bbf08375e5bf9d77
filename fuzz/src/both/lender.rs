//! Lending the bodies to a call, in the form that the scene's layout describes.

use std::ffi::c_void;
use std::mem::offset_of;

use glam::DVec3;
use kolari::ffi::*;

use super::input::shown;
use super::output::{Output, assert_finite, bytes_of};
use super::structs::{Body, Form, Structs};
use super::*;

/// The engine's structs, which keep their bytes from call to call, or `None` for an array of `KlBody`.
#[derive(Clone, Default)]
pub struct Lender(Option<Structs<KlBody>>);

impl Lender {
    /// One of any form, with a layout that lacks some of its members and may be wrong.
    pub fn with_layout(input: &mut Input) -> (Self, KlLayout) {
        let mut known = vec![KL_BODY_POINTERS, KL_SHAPE_POINTER, KL_DOUBLES, KL_MATRIX, KL_MOMENTA, KL_MASS, KL_MASK];
        known.extend([KL_XYZW, KL_DIAGONAL_INERTIA, KL_TRANSPOSED].into_iter().filter(|_| AXES == 3));
        let mut options = known.into_iter().filter(|_| input.one_in(3)).fold(0, |options, option| options | option);
        let conflicting = if options & KL_MATRIX != 0 { KL_XYZW } else { KL_TRANSPOSED };
        options &= !conflicting;
        let centre = input.one_in(3).then(|| DVec3::from_array(input.vector().map(f64::from)));
        let centre = centre.map(|centre| if AXES == 2 { centre.with_z(0.0) } else { centre });
        let form = Form { options, centre, has_padded_rows: input.one_in(2), header: input.below(4) };
        let structs = Structs::new(shown("form", form), &[]);

        let mut layout = structs.layout;
        let wrong = [layout.shape + 1, layout.stride as i32 - 3, -2, i32::MAX];
        for member in KlBody::MEMBERS {
            if input.one_in(24) {
                *(member.place)(&mut layout) = if input.errs() { input.pick(&wrong) } else { -1 };
            }
        }
        if input.errs() {
            layout.options |= input.pick(&[conflicting, 1 << 31]);
        }
        if input.errs() {
            layout.rowStride = input.pick(&[-1, 8, i32::MAX]);
        }
        (Self(Some(structs)), shown("layout", layout))
    }

    /// Makes a call, and takes back the motion of the bodies. Nothing else may have changed. Gives what the call did, and
    /// the indices of the bodies that moved.
    pub fn lend(
        &mut self,
        input: &mut Input,
        bodies: &mut [KlBody],
        call: impl FnOnce(*mut c_void, i32) -> i32,
    ) -> (i32, Vec<i32>) {
        let count = input.count(bodies.len());
        let Some(structs) = &mut self.0 else { return lend_plain(bodies, |array| call(array, count)) };
        structs.update(bodies);
        let array = structs.argument_with(|pointer| input.or_null(pointer));
        let (rest, before) = (structs.all_but_motion(), Vec::from_iter((0..bodies.len()).map(|k| structs.motion(k))));
        let code = call(array, count);
        assert!(structs.all_but_motion() == rest, "a stray write");

        let mut moved = Vec::new();
        for (index, before) in before.into_iter().enumerate() {
            let mut changes = structs.motion(index);
            let mut before = before.into_iter();
            changes.retain(|new| before.next().map(f64::to_bits) != Some(new.to_bits()));
            assert!(changes.iter().all(|number| number.is_finite()), "not finite: {changes:?}");
            if !changes.is_empty() {
                bodies[index] = structs.read(index);
                moved.push(index as i32);
            }
        }
        (code, moved)
    }
}

fn lend_plain(bodies: &mut [KlBody], call: impl FnOnce(*mut c_void) -> i32) -> (i32, Vec<i32>) {
    const MOTION: usize = offset_of!(KlBody, inverseMass);
    let (mut copy, mut moved) = (Output::holding(bodies), Vec::new());
    let code = call(copy.pointer().cast());
    for (index, (before, after)) in bodies.iter_mut().zip(copy.all()).enumerate() {
        if bytes_of(before) == bytes_of(after) {
            continue;
        }
        assert!(bytes_of(before)[MOTION..] == bytes_of(after)[MOTION..], "a stray write to body {index}");
        let [old, new] = [&*before, after].map(|body| bytes_of(body)[..MOTION].as_chunks().0);
        for (_, &word) in old.iter().zip(new).filter(|(old, new)| old != new) {
            assert_finite(&[f32::from_ne_bytes(word)]);
        }
        *before = *after;
        moved.push(index as i32);
    }
    (code, moved)
}
