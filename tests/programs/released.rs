//! Programs that were compiled against the headers of an earlier release run against this library.
//!
//! released/ has those headers as they were. Never edit them.

use crate::legacy_header::variants;
use crate::passed;
use crate::program::Program;

const HEADERS: &str = "tests/programs/released/0.1.0";

fn output(program: Program) -> String {
    passed(passed(program.build()).run(&[]))
}

/// A ball that slides at 3 m/s rolls on at 5/7 of that, and a disc at 2/3.
#[test]
fn settings_and_layouts_of_the_released_sizes_work_and_nothing_behind_them_is_touched() {
    for (program, speed) in variants("released_sizes.c", "released-sizes").into_iter().zip([2.0, 15.0 / 7.0].repeat(2))
    {
        assert_eq!(
            output(program.headers(HEADERS)),
            format!("KlBody {speed:.2}, own struct {speed:.2}, 0 stray bytes\n")
        );
    }
}

#[test]
fn programs_print_the_same_with_the_released_headers_as_with_these() {
    let programs = |name: &str| {
        let examples = ["shapes.c", "own_body.cpp", "old_engine.cpp"].into_iter().enumerate();
        let examples = examples.map(|(k, file)| Program::new(&format!("{name}-{k}"), format!("c_examples/{file}")));
        examples.chain(variants("every_routine.c", name)).collect::<Vec<_>>()
    };
    for (then, now) in programs("released").into_iter().zip(programs("current")) {
        assert_eq!(output(then.headers(HEADERS)), output(now));
    }
}
