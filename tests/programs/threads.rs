//! A scene's workers, in a host that limits or owns the threads.

use crate::passed;
use crate::program::Program;

#[test]
fn step_runs_on_the_threads_that_it_gets_whatever_their_rounding_and_joins_its_own() {
    let program = passed(Program::new("threads", "tests/programs/c/threads.c").flag("-pthread").build());
    // Five steps call the engine's four workers once each.
    assert_eq!(passed(program.run(&[])), "0 0 same\n1 1 same\n3 3 same\n20 20 same\n");
}
