//! The SIMD width. It is chosen once in a process, so each is tried in a process of its own.

#![cfg(target_arch = "x86_64")]

use std::env;
use std::process::Command;

use kolari::ffi::klSimdWidth;

const WIDTHS: [(&str, i32); 3] = [("sse2", 4), ("avx2", 8), ("avx512", 16)];

#[test]
fn width_is_the_widest_that_the_cpu_and_the_environment_allow() {
    let cap = env::var("KOLARI_SIMD").unwrap_or_default();
    let cap = WIDTHS.iter().find(|(name, _)| *name == cap).map_or(16, |&(_, width)| width);
    let widest = match (is_x86_feature_detected!("avx2"), is_x86_feature_detected!("avx512dq")) {
        (true, true) => 16,
        (true, false) => 8,
        _ => 4,
    };
    assert_eq!(klSimdWidth(), cap.min(widest));
}

#[test]
fn each_value_of_the_environment_variable_is_obeyed() {
    for (name, _) in WIDTHS {
        let mut command = Command::new(env::current_exe().unwrap());
        let output = command.arg("width_is_the_widest").env("KOLARI_SIMD", name).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("ok. 1 passed"), "{name}: {printed}");
    }
}
