//! The switches of kolari_legacy.h, as the compiler of an engine sees them.

use std::fs;

use crate::passed;
use crate::program::{Program, output_folder, root};

/// A program of c/ in both languages and both dimensions.
pub fn variants(program: &str, test: &str) -> Vec<Program> {
    let mut engines = Vec::new();
    for language in ["c", "cpp"] {
        let source = passed(output_folder()).join(format!("{test}.{language}"));
        fs::copy(root().join("tests/programs/c").join(program), &source).unwrap();
        for dimensions in [2, 3] {
            let engine = Program::new(&format!("{test}-{language}-{dimensions}"), &source);
            engines.push(engine.flag(format!("-DKOLARI_DIM={dimensions}")));
        }
    }
    engines
}

fn engines(test: &str) -> Vec<Program> {
    variants("own_types.c", test)
}

/// A bar of mass 2 and inertia 2 falls at 5, and lands 2 from its centre. The impulse is 2 * 5 / (1/2 + 2 * 2 / 2).
#[test]
fn own_body_is_read_and_written_by_member_name() {
    for engine in engines("own-types") {
        assert_eq!(passed(passed(engine.build()).run(&[])), "impulse 4, velocity -3, spin 4, age 7, team B\n");
    }
}

#[test]
fn member_of_the_wrong_type_or_length_does_not_compile_even_without_warnings() {
    for engine in engines("wrong-member") {
        passed(engine.flag("-w").check());
    }
    let members = [
        "VELOCITY=double velocity[KOLARI_DIM]",
        "VELOCITY=int velocity[KOLARI_DIM]",
        "VELOCITY=float velocity[KOLARI_DIM + 1]",
        "VELOCITY=float *velocity",
        "MASS=double inverseMass",
    ];
    for member in members {
        for engine in engines("wrong-member") {
            assert!(engine.flag("-w").flag(format!("-D{member}")).check().is_err(), "{member} was accepted");
        }
    }
}

/// The same bar. Its velocity along x is no float, and the impulse does not change it.
#[test]
fn body_of_doubles_with_other_names_and_a_vector_class_gets_the_same_impulse() {
    let program = Program::new("own-names", "tests/programs/c/own_names.cpp");
    assert_eq!(passed(passed(program.build()).run(&[])), "impulse 4, velocity 0.100000000000 -3, spin 4\n");
}

#[test]
fn every_routine_gives_in_doubles_what_it_gives_in_floats() {
    let answers = |program: Program| passed(passed(program.build()).run(&[]));
    for switch in ["SHALLOW", "KOLARI_DEEP"] {
        let programs = |real: &'static str| {
            let programs = variants("every_routine.c", &format!("{real}-{switch}")).into_iter();
            programs.map(move |program| program.flag(format!("-D{switch}")))
        };
        for (floats, doubles) in programs("floats").zip(programs("doubles")) {
            let expected = answers(floats);
            assert_eq!(expected.lines().count(), 37);
            assert_eq!(answers(doubles.flag("-DKOLARI_REAL=double")), expected);
        }
    }
}

#[test]
fn member_of_floats_does_not_compile_among_doubles() {
    for engine in engines("floats-among-doubles") {
        let error = engine.flag("-w").flag("-DKOLARI_REAL=double").check().unwrap_err().to_string();
        assert!(error.contains("kolari_legacy.h"), "{error}");
    }
}

#[test]
fn deep_switch_makes_all_six_routines_answer_for_a_shape_inside_another() {
    let answers = |program: Program| passed(passed(program.build()).run(&[]));
    assert_eq!(answers(Program::new("shallow", "tests/programs/c/deep.c")), "000000");
    assert_eq!(answers(Program::new("deep", "tests/programs/c/deep.c").flag("-DKOLARI_DEEP")), "111111");
}
