//! Compiles C and C++ against the shared library that Cargo has just built. The examples and the tests share this.
//!
//! `CC` and `CXX` choose the compilers. `KOLARI_RUNNER` is a command to run the programs under, such as valgrind.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// target/debug or target/release, whichever holds the running example or test.
fn profile_folder() -> PathBuf {
    let executable = env::current_exe().expect("a running program has a path");
    executable.ancestors().nth(2).expect("Cargo puts examples and tests two levels down").to_owned()
}

fn library_folder() -> PathBuf {
    profile_folder().join("deps")
}

/// The shared library that the programs link.
pub fn shared_library() -> PathBuf {
    library_folder().join(format!("{DLL_PREFIX}kolari{DLL_SUFFIX}"))
}

/// Where the programs are built and run, and so where they leave their files.
pub fn output_folder() -> Result<PathBuf> {
    let folder = profile_folder().join("programs");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The files in a folder of the repository that have this extension, in order.
pub fn files_in(folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root().join(folder))? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|ending| ending == extension));
    files.sort();
    Ok(files)
}

/// Runs a command to its end and returns what it printed. Failure is an error that holds all of its output.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot start {command:?}: {error}"))?;
    let printed = String::from_utf8_lossy(&output.stdout).replace("\r\n", "\n");
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} ended with {}\n{printed}{complaint}", output.status).into());
    }
    Ok(printed)
}

/// A program to build: strict C89, or C++98 when its first source ends in `.cpp`. Every warning is an error.
pub struct Program {
    name: String,
    sources: Vec<PathBuf>,
    flags: Vec<OsString>,
    headers: PathBuf,
}

impl Program {
    /// `name` must be unique among programs that are built at the same time. `source` is relative to the root.
    pub fn new(name: &str, source: impl AsRef<Path>) -> Self {
        Self { name: name.to_owned(), sources: Vec::new(), flags: Vec::new(), headers: root().join("include") }
            .source(source)
    }

    /// c_examples/room, in 2 or 3 dimensions.
    pub fn room(dimensions: u8) -> Result<Self> {
        Self::new(&format!("room{dimensions}d"), format!("c_examples/room/room{dimensions}d.c"))
            .source("c_examples/room/main.c")
            .source("c_examples/room/step.c")
            .flag(format!("-DKOLARI_DIM={dimensions}"))
            .with_common()
    }

    /// c_examples/pile.c, in 2 or 3 dimensions.
    pub fn pile(dimensions: u8) -> Result<Self> {
        Self::new(&format!("pile{dimensions}d"), "c_examples/pile.c")
            .flag(format!("-DKOLARI_DIM={dimensions}"))
            .with_common()
    }

    /// Adds the options, random numbers and pictures in c_examples/common.
    pub fn with_common(self) -> Result<Self> {
        Ok(files_in("c_examples/common", "c")?.into_iter().fold(self, Self::source))
    }

    pub fn source(mut self, source: impl AsRef<Path>) -> Self {
        self.sources.push(root().join(source));
        self
    }

    /// Takes kolari's headers from another folder than include/.
    pub fn headers(self, folder: &str) -> Self {
        Self { headers: root().join(folder), ..self }
    }

    /// One more argument for the compiler. It comes after the usual ones, so `-std=c11` overrides them.
    pub fn flag(mut self, flag: impl Into<OsString>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Compiles the sources without linking them.
    pub fn check(&self) -> Result<()> {
        let (mut command, is_msvc) = self.compiler()?;
        output_of(command.arg(if is_msvc { "-Zs" } else { "-fsyntax-only" })).map(drop)
    }

    pub fn build(&self) -> Result<Executable> {
        let folder = output_folder()?;
        let path = folder.join(format!("{}{EXE_SUFFIX}", self.name));
        let (mut command, is_msvc) = self.compiler()?;
        if is_msvc {
            let objects = folder.join(format!("{}-objects", self.name));
            fs::create_dir_all(&objects)?;
            command.current_dir(objects).arg(library_folder().join("kolari.dll.lib")).arg("-Fe:");
        } else {
            command.arg("-L").arg(library_folder()).args(["-lkolari", "-lm", "-o"]);
        }
        output_of(command.arg(&path))?;
        Ok(Executable { path, folder })
    }

    /// The compiler with its flags and sources, and whether it takes MSVC's arguments.
    fn compiler(&self) -> Result<(Command, bool)> {
        let is_cpp = self.sources[0].extension().is_some_and(|ending| ending == "cpp");
        let target = env!("KOLARI_TARGET");
        let compiler = cc::Build::new()
            .cargo_metadata(false)
            .host(target)
            .target(target)
            .cpp(is_cpp)
            .opt_level(2)
            .debug(false)
            .warnings(true)
            .warnings_into_errors(true)
            .include(&self.headers)
            .try_get_compiler()?;

        let mut command = compiler.to_command();
        if compiler.is_like_msvc() {
            command.args(["-EHsc", "-D_CRT_SECURE_NO_WARNINGS"]);
        } else {
            command.arg(if is_cpp { "-std=c++98" } else { "-std=c89" });
            command.args(["-pedantic", "-Wall", "-Wextra", "-ffp-contract=off"]);
        }
        command.current_dir(output_folder()?).args(&self.flags).args(&self.sources);
        Ok((command, compiler.is_like_msvc()))
    }
}

/// A program that has been built.
pub struct Executable {
    pub path: PathBuf,
    folder: PathBuf,
}

impl Executable {
    /// A command that starts it in the output folder, where it finds this build of the library before any other.
    pub fn command(&self) -> Command {
        let runner = env::var("KOLARI_RUNNER").unwrap_or_default();
        let mut words = runner.split_whitespace().map(Path::new).chain([self.path.as_path()]);
        let mut command = Command::new(words.next().unwrap_or(&self.path));
        command.args(words).current_dir(&self.folder);

        let search_path = match env::consts::OS {
            "windows" => "PATH",
            "macos" => "DYLD_LIBRARY_PATH",
            _ => "LD_LIBRARY_PATH",
        };
        let inherited = env::var_os(search_path);
        let folders = [library_folder()].into_iter().chain(inherited.iter().flat_map(env::split_paths));
        command.env(search_path, env::join_paths(folders).expect("the target folder's name can be in a search path"));
        command
    }

    /// Runs it, and returns what it printed. Any exit status but 0 is an error.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        output_of(self.command().args(arguments))
    }
}
