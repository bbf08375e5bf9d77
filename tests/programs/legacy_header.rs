//! The switches of kolari_legacy.h, as the compiler of an engine sees them.

use std::fs;

use crate::passed;
use crate::program::{Program, output_folder, root};

/// c/own_types.c in both languages and both dimensions.
fn engines(test: &str) -> Vec<Program> {
    let mut engines = Vec::new();
    for language in ["c", "cpp"] {
        let source = passed(output_folder()).join(format!("{test}.{language}"));
        fs::copy(root().join("tests/programs/c/own_types.c"), &source).unwrap();
        for dimensions in [2, 3] {
            let engine = Program::new(&format!("{test}-{language}-{dimensions}"), &source);
            engines.push(engine.flag(format!("-DKOLARI_DIM={dimensions}")));
        }
    }
    engines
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

#[test]
fn deep_switch_makes_all_six_routines_answer_for_a_shape_inside_another() {
    let answers = |program: Program| passed(passed(program.build()).run(&[]));
    assert_eq!(answers(Program::new("shallow", "tests/programs/c/deep.c")), "000000");
    assert_eq!(answers(Program::new("deep", "tests/programs/c/deep.c").flag("-DKOLARI_DEEP")), "111111");
}
