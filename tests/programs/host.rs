//! The library in a host with unusual settings. tests/targets/hash does more of this on each target, with the stack.

use std::fs;
use std::process::Command;

use crate::passed;
use crate::program::{Program, output_folder, output_of, root};

#[test]
fn calls_give_the_same_bits_in_any_floating_point_mode_and_call_back_in_it() {
    let program = Program::new("float-modes", "tests/programs/c/float_modes.c").source("tests/targets/hash/host.c");
    passed(passed(program.build()).run(&[]));
}

/// The record declares each function and callback again. With `__cdecl` added there, Clang refuses a header that has
/// left one to the default convention.
#[test]
fn functions_and_callbacks_are_cdecl_whatever_the_compilers_default() {
    let record = fs::read_to_string(root().join("tests/abi/record.h")).unwrap();
    let mut source = String::from("#include \"kolari.h\"\n#include \"kolari_legacy.h\"\n");
    for line in record.lines().filter(|line| line.starts_with(char::is_lowercase)) {
        let Some(bracket) = line.find('(') else { continue };
        let place = if line.starts_with("typedef") { bracket } else { line[..bracket].rfind([' ', '*']).unwrap() };
        source += &format!("{}__cdecl {}\n", &line[..=place], &line[place + 1..]);
    }
    let file = passed(output_folder()).join("conventions.c");
    fs::write(&file, source).unwrap();
    for default in ["/Gz", "/Gr"] {
        let mut clang = Command::new("clang");
        clang.args(["--driver-mode=cl", "--target=i686-pc-windows-msvc", "/arch:SSE2", "/Zs", "/WX", default]);
        passed(output_of(clang.arg("-I").arg(root().join("include")).arg("--").arg(&file)));
    }
}
