//! Bad input, extreme input and aliased arguments, to every routine.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use kolari::ffi::*;

use crate::random::{Random, rounds};
use crate::routines::{Answer, ROUTINES, Role, Routine, UNWRITTEN};

thread_local! {
    static HEARD: RefCell<Vec<(String, c_int)>> = const { RefCell::new(Vec::new()) };
}

static USER: u8 = 0;

unsafe extern "C" fn hear(routine: *const c_char, error: c_int, user: *mut c_void) {
    assert_eq!(user.cast_const(), (&raw const USER).cast());
    let routine = unsafe { CStr::from_ptr(routine) }.to_str().unwrap().to_owned();
    HEARD.with_borrow_mut(|heard| heard.push((routine, error)));
}

/// The answer to a call, and the error that the callback heard of, if any.
fn listen(routine: &Routine, call: impl FnOnce() -> Answer) -> (Answer, Option<c_int>) {
    unsafe { klSetErrorCallback(Some(hear), (&raw const USER).cast_mut().cast()) };
    HEARD.take();
    let (answer, heard) = (call(), HEARD.take());
    assert!(heard.len() <= 1 && heard.iter().all(|(name, _)| name == routine.name), "{} {heard:?}", routine.name);
    (answer, heard.first().map(|&(_, error)| error))
}

/// Inputs to which the routine says yes, or gives something other than zero.
fn sound_inputs(routine: &Routine) -> Vec<Vec<f32>> {
    routine.rows().into_iter().find(|row| row.returned != Some(0)).unwrap().inputs
}

/// Asserts that there is no contact, that results are zero, and that a body is as it was.
fn assert_refused(routine: &Routine, inputs: &[Vec<f32>], answer: &Answer, null_output: Option<usize>) {
    assert!(matches!(answer.returned, None | Some(0)), "{} {inputs:?}", routine.name);
    let has_count = routine.roles.contains(&Role::Count);
    for (index, (role, output)) in routine.output_roles().zip(&answer.outputs).enumerate() {
        let untouched = null_output == Some(index) || (role != Role::Count && (has_count || answer.returned.is_some()));
        let right = match role {
            Role::MovedBody => output.iter().zip(&inputs[0]).all(|(a, b)| a.to_bits() == b.to_bits()),
            _ => output.iter().all(|&x| x == if untouched { UNWRITTEN } else { 0.0 }),
        };
        assert!(right, "{} {inputs:?} {answer:?}", routine.name);
    }
}

fn assert_refused_with(routine: &Routine, inputs: &[Vec<f32>], error: c_int) {
    let (answer, heard) = listen(routine, || routine.call(inputs));
    assert_eq!(heard, Some(error), "{} {inputs:?}", routine.name);
    assert_refused(routine, inputs, &answer, None);
}

fn with(inputs: &[Vec<f32>], argument: usize, index: usize, value: f32) -> Vec<Vec<f32>> {
    let mut inputs = inputs.to_vec();
    inputs[argument][index] = value;
    inputs
}

#[test]
fn sound_input_is_never_reported() {
    for routine in ROUTINES {
        for row in routine.rows() {
            assert_eq!(listen(routine, || routine.call(&row.inputs)).1, None, "{} {row:?}", routine.name);
        }
    }
}

#[test]
fn nan_or_infinity_in_any_argument_is_refused_whether_the_shapes_meet_or_not() {
    for routine in ROUTINES {
        for row in routine.rows().iter().take(12) {
            let plain =
                routine.input_roles().enumerate().filter(|(_, role)| !matches!(role, Role::Body | Role::MovedBody));
            for (argument, _) in plain {
                for index in 0..row.inputs[argument].len() {
                    for bad in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                        assert_refused_with(routine, &with(&row.inputs, argument, index, bad), KL_ERROR_NOT_FINITE);
                    }
                }
            }
        }
    }
}

#[test]
fn nan_or_infinity_in_a_body_is_refused_unless_that_member_is_not_used() {
    for routine in ROUTINES {
        let inputs = sound_inputs(routine);
        let sound = routine.call(&inputs).outputs;
        for (argument, role) in routine.input_roles().enumerate() {
            let members = if matches!(role, Role::Body | Role::MovedBody) { inputs[argument].len() } else { 0 };
            for (index, bad) in (0..members).flat_map(|k| [f32::NAN, f32::INFINITY, f32::NEG_INFINITY].map(|x| (k, x)))
            {
                let spoiled = with(&inputs, argument, index, bad);
                let (mut answer, heard) = listen(routine, || routine.call(&spoiled));
                if heard.is_some() {
                    assert_refused(routine, &spoiled, &answer, None);
                    continue;
                }
                if role == Role::MovedBody {
                    answer.outputs[0][index] = inputs[argument][index];
                }
                assert_eq!(answer.outputs, sound, "{} {spoiled:?}", routine.name);
            }
        }
    }
}

#[test]
fn negative_sizes_and_masses_and_zero_quaternions_are_refused() {
    for routine in ROUTINES.iter().filter(|routine| !routine.name.starts_with("pointVelocity")) {
        let inputs = sound_inputs(routine);
        for (argument, role) in routine.input_roles().enumerate() {
            let floats = inputs[argument].len();
            let (sizes, quaternion) = match (role, floats) {
                (Role::Radius | Role::Extents, _) => ((0..floats).collect(), None),
                (Role::Quaternion, _) => (vec![], Some(0..4)),
                (Role::Body | Role::MovedBody, 8) => (vec![6, 7], None),
                (Role::Body | Role::MovedBody, _) => (vec![13, 14, 18, 22], Some(6..10)),
                _ => continue,
            };
            for index in sizes {
                assert_refused_with(routine, &with(&inputs, argument, index, -1e-3), KL_ERROR_RANGE);
                let negative_zero = with(&inputs, argument, index, -0.0);
                assert_eq!(listen(routine, || routine.call(&negative_zero)).1, None, "{}", routine.name);
            }
            if let Some(quaternion) = quaternion {
                let mut inputs = inputs.clone();
                inputs[argument][quaternion].fill(0.0);
                assert_refused_with(routine, &inputs, KL_ERROR_RANGE);
            }
        }
    }
}

#[test]
fn a_null_pointer_in_any_place_is_refused() {
    for routine in ROUTINES {
        let inputs = sound_inputs(routine);
        for (place, role) in routine.roles.iter().enumerate().filter(|(_, role)| role.is_pointer()) {
            let (answer, heard) = listen(routine, || routine.call_with(&inputs, |all| all[place] = ptr::null_mut()));
            assert_eq!(heard, Some(KL_ERROR_NULL), "{} {place}", routine.name);
            let earlier_outputs = routine.roles[..place].iter().filter(|role| role.is_output()).count();
            assert_refused(routine, &inputs, &answer, role.is_output().then_some(earlier_outputs));
        }
    }
}

#[test]
fn a_quaternion_of_any_length_means_its_rotation() {
    for routine in ROUTINES {
        let inputs = sound_inputs(routine);
        let unit = routine.call(&inputs);
        for (argument, role) in routine.input_roles().enumerate() {
            let quaternion = match (role, inputs[argument].len()) {
                (Role::Quaternion, _) => 0..4,
                (Role::Body | Role::MovedBody, 23) => 6..10,
                _ => continue,
            };
            for length in [1e-36, 1e-20, 0.01, 0.07, -1.0, 1.01, 15.0, 1e4, 1e18] {
                let mut scaled = inputs.clone();
                scaled[argument][quaternion.clone()].iter_mut().for_each(|x| *x *= length);
                let mut answer = routine.call(&scaled);
                if role == Role::MovedBody {
                    answer.outputs[0][6..10].copy_from_slice(&inputs[0][6..10]);
                }
                let pairs = answer.outputs.concat().into_iter().zip(unit.outputs.concat());
                assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-5), "{} {length}", routine.name);
            }
        }
    }
}

#[test]
fn extreme_numbers_never_give_nan_or_overrun_a_buffer() {
    const EXTREMES: [f32; 10] = [0.0, -0.0, 1e-45, 1e-38, 1e-22, 1e-9, 1.0, 1e9, 9e17, 1e18];
    let mut random = Random::new(3);
    for routine in ROUTINES {
        let sound = sound_inputs(routine);
        for _ in rounds(2000) {
            let (mut inputs, rarity) = (sound.clone(), random.source.u32(1..5));
            let few = [0; 3].map(|_| EXTREMES[random.source.usize(..EXTREMES.len())]);
            for (role, input) in routine.input_roles().zip(&mut inputs) {
                for x in input {
                    if random.one_in(rarity) {
                        let negative = matches!(role, Role::Vector | Role::Quaternion) && random.one_in(2);
                        *x = few[random.source.usize(..3)] * if negative { -1.0 } else { 1.0 };
                    }
                }
            }
            let answer = routine.call(&inputs);
            assert!(answer.outputs.concat().iter().all(|x| x.is_finite()), "{} {inputs:?} {answer:?}", routine.name);
            if answer.returned == Some(1) && routine.name.contains("Intersection") {
                let length_squared: f32 = answer.outputs[2].iter().map(|x| x * x).sum();
                assert!((length_squared - 1.0).abs() < 1e-5, "{} {inputs:?} {answer:?}", routine.name);
            }
        }
    }
}

#[test]
fn an_output_may_be_the_same_array_as_any_input() {
    for routine in ROUTINES {
        let inputs = sound_inputs(routine);
        let apart = routine.call(&inputs);
        let places = |wanted: fn(Role) -> bool| (0..routine.roles.len()).filter(move |&k| wanted(routine.roles[k]));
        for (index, output) in places(|role| matches!(role, Role::Out(_))).enumerate() {
            for (input, values) in places(|role| !role.is_output()).zip(&inputs) {
                let mut shared = [UNWRITTEN; 24];
                shared[..values.len()].copy_from_slice(values);
                let place = shared.as_mut_ptr();
                routine.call_with(&inputs, |all| (all[input], all[output]) = (place, place));
                let mut pairs = apart.outputs[index].iter().zip(shared);
                assert!(pairs.all(|(&a, b)| a == b || a == UNWRITTEN), "{} {input} {output}", routine.name);
            }
        }
    }
}
