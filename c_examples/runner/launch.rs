//! The body of every `cargo run --example`: build the C programs, then run each with the user's arguments.

use std::env;
use std::process::ExitCode;

use crate::program::{Program, Result, output_folder};

/// Stops at the first program that fails, with its exit status.
pub fn launch(programs: impl IntoIterator<Item = Result<Program>>) -> ExitCode {
    for program in programs {
        match build_and_run(program) {
            Ok(0) => {}
            Ok(status) => return ExitCode::from(status),
            Err(error) => {
                eprintln!("{error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

fn build_and_run(program: Result<Program>) -> Result<u8> {
    let executable = program?.build()?;
    let mut command = executable.command();
    // The last --output wins, so the user can give another, relative to their own folder.
    command.current_dir(env::current_dir()?).arg("--output").arg(output_folder()?).args(env::args_os().skip(1));
    let status = command.status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.ok_or_else(|| format!("{} ended with {status}", executable.path.display()))?)
}
