//! A program finds the library, and the library is the one that the header describes.

use crate::passed;
use crate::program::Program;

#[test]
fn c_program_links_the_version_of_its_header() {
    let program = passed(Program::new("version", "tests/programs/c/version.c").build());
    assert_eq!(passed(program.run(&[])), format!("{0} {0}\n", kolari::ffi::KOLARI_VERSION));
}
