//! The bodies of the fuzz targets, on seeded bytes and on the inputs that once found a fault.

use std::path::Path;
use std::{fs, iter};

#[path = "support/random.rs"]
pub mod random;
#[path = "../fuzz/src/lib.rs"]
pub mod targets;

fn run(name: &str, target: fn(&[u8]), cases: u64, length: usize) {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/kept").join(name);
    // A target that has found nothing has no folder.
    for file in fs::read_dir(kept).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        println!("{}", file.display());
        target(&fs::read(file).unwrap());
    }
    let mut source = random::Random::new(3).source;
    for _ in random::rounds(cases) {
        target(&iter::repeat_with(|| source.u8(..)).take(length).collect::<Vec<_>>());
    }
}

#[test]
fn calls_give_sound_answers() {
    run("calls", targets::calls, 20_000, 400);
}

#[test]
fn geometry_gives_sound_answers() {
    run("geometry", targets::geometry, 2000, 2000);
}

#[test]
fn scenes_give_sound_answers() {
    run("scene", targets::scene, 300, 2000);
}

#[test]
fn forged_snapshots_are_refused_or_give_sound_answers() {
    run("snapshot", targets::snapshot, 300, 2000);
}
