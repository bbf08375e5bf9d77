//! The binary interface only ever grows. record.h lists all of it, and the headers and the library must agree.
//!
//! `KOLARI_REFRESH=1 cargo test --test abi` appends what is new to the record. It never removes or changes a line.

#[path = "../../c_examples/runner/program.rs"]
pub mod program;

mod header;
mod record;

use std::{env, fs};

use header::Declaration;
use program::{Program, files_in, root};
use record::{Difference, compare};

fn declarations() -> Vec<Declaration> {
    let headers = files_in("include", "h").unwrap();
    headers.iter().flat_map(|path| header::parse(&fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn headers_declare_all_that_is_recorded_and_nothing_else() {
    let path = root().join("tests/abi/record.h");
    let recorded = fs::read_to_string(&path).unwrap();
    let Difference { broken, added } = compare(&recorded, &declarations());
    assert!(broken.is_empty(), "programs that are already built rely on these:\n{}", broken.join("\n"));

    let added: String = added.iter().map(|line| format!("{line}\n")).collect();
    if env::var_os("KOLARI_REFRESH").is_some() {
        fs::write(&path, recorded + &added).unwrap();
    } else {
        assert!(added.is_empty(), "to keep these for good, run `KOLARI_REFRESH=1 cargo test --test abi`:\n{added}");
    }

    // The record's sizes and offsets are computed here, so a real compiler has to confirm them.
    if !cfg!(target_env = "msvc") {
        let confirmation = Program::new("abi", "tests/abi/confirm.c").flag("-std=c11").build();
        confirmation.unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn library_exports_exactly_the_functions_of_the_headers() {
    use std::collections::BTreeSet;
    use std::process::Command;

    let declared: BTreeSet<_> = declarations().iter().filter_map(Declaration::function_name).collect();
    let symbols = program::output_of(Command::new("nm").args(["-DP", "--defined-only"]).arg(program::shared_library()));
    let exported: BTreeSet<_> = symbols.unwrap().lines().map(|line| line.split(' ').next().unwrap().into()).collect();
    assert!(declared.contains("klVersion") && declared.contains("boxBoxIntersection"));
    let odd: Vec<_> = declared.symmetric_difference(&exported).collect();
    assert!(odd.is_empty(), "in the headers or in the library, but not in both: {odd:?}");
}

/// A small header that has one of everything, for testing the guard itself.
const RELEASED: &str = "
#define KL_BOX 2
typedef struct KlScene KlScene;
typedef void (*KlFree)(void *block, size_t size);
typedef struct { int kind; const KlScene *scene; } KlShape;
typedef struct { float mass; KlShape shapes[2]; unsigned int reserved[2]; } KlBody;
typedef struct { size_t structSize; int flags; } KlSettings;
int klStep(KlScene *scene, float dt);
";

/// What the guard says when `from` becomes `to` after a release.
fn after_edit(from: &str, to: &str) -> Difference {
    assert!(RELEASED.contains(from));
    let recorded = compare("", &header::parse(RELEASED)).added.join("\n");
    compare(&recorded, &header::parse(&RELEASED.replace(from, to)))
}

#[test]
fn record_has_the_layout_of_both_word_sizes() {
    let lines = compare("", &header::parse(RELEASED)).added;
    for line in ["STRUCT(KlShape, 8, 16)", "MEMBER(KlBody, shapes, KlShape[2], 4, 8)", "STRUCT(KlBody, 28, 48)"] {
        assert!(lines.iter().any(|recorded| recorded == line), "{line} is not in {lines:#?}");
    }
}

#[test]
fn removal_or_change_is_refused() {
    for (from, to) in [
        ("int klStep(KlScene *scene, float dt);", ""),
        ("float dt", "double dt"),
        ("int klStep", "void klStep"),
        ("KL_BOX 2", "KL_BOX 3"),
        ("void *block, size_t size", "void *block"),
        ("int kind;", "float kind;"),
        ("int kind;", "int kind; int spare;"), // Fills padding on 64 bits, but moves `scene` on 32.
        ("reserved[2]", "reserved[4]"),
        ("int flags;", ""),
        ("int flags;", "int flags; int more;"), // On 64 bits, an old caller's padding would be read as `more`.
    ] {
        assert!(!after_edit(from, to).broken.is_empty(), "{from:?} became {to:?} unnoticed");
    }
}

#[test]
fn addition_is_offered_for_the_record() {
    for (from, to, line) in [
        ("int klStep", "void klReset(KlScene *scene);\nint klStep", "void klReset(KlScene *scene);"),
        ("#define KL_BOX", "#define KL_CONE 5\n#define KL_BOX", "CONSTANT(KL_CONE, 5)"),
        ("unsigned int reserved[2]", "float drag; unsigned int reserved", "MEMBER(KlBody, drag, float, 20, 40)"),
        ("int flags;", "int flags; void *user;", "GROWING_STRUCT(KlSettings, 12, 24)"),
    ] {
        let Difference { broken, added } = after_edit(from, to);
        assert!(broken.is_empty() && added.iter().any(|new| new == line), "{to:?} gave {broken:?} and {added:?}");
    }
}
