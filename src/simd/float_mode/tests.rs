use core::hint::black_box;

use super::*;

/// Rounding toward zero, with denormals flushed. On x86, an invalid operation and a division by zero also trap.
const UNUSUAL: Control = Control(match () {
    () if cfg!(target_arch = "x86") => 0x0c7a_fd40,
    () if cfg!(target_arch = "x86_64") => 0xfd40,
    () => 0x01c0_0000,
});

/// The nearest float to a third is above it.
fn rounds_to_nearest() -> bool {
    (black_box(1.0_f32) / black_box(3.0)).to_bits() == 0x3eaa_aaab
}

fn is_unusual() -> bool {
    Control::read().is_same_mode(UNUSUAL) && !rounds_to_nearest()
}

#[test]
fn work_is_done_in_the_default_mode_and_the_mode_is_put_back() {
    FloatMode(UNUSUAL).run(|| {
        let (half, infinite) = in_default_mode(|| (black_box(f32::MIN_POSITIVE) / 2.0, 1.0 / black_box(0.0_f32)));
        assert_eq!([half.to_bits(), infinite.to_bits()], [0x0040_0000, 0x7f80_0000]);
        assert!(in_default_mode(rounds_to_nearest));
        assert!(is_unusual());
    });
    assert!(rounds_to_nearest());
}

#[test]
fn same_division_inside_and_outside_is_done_in_each_mode() {
    let (one, three) = black_box((1.0_f32, 3.0_f32));
    let (before, inside) = FloatMode(UNUSUAL).run(|| (black_box(one / three), in_default_mode(|| one / three)));
    assert_eq!([before.to_bits(), inside.to_bits()], [0x3eaa_aaaa, 0x3eaa_aaab]);
}

#[test]
fn mode_of_the_host_is_found_from_nested_work_and_can_go_to_another_thread() {
    let host = FloatMode(UNUSUAL).run(|| in_default_mode(|| in_default_mode(FloatMode::of_host)));
    assert!(std::thread::spawn(move || host.run(is_unusual)).join().unwrap());
    assert!(FloatMode::of_host().run(rounds_to_nearest));
}

#[test]
fn each_thread_has_its_own_host() {
    let other = || std::thread::spawn(FloatMode::of_host).join().unwrap();
    assert!(FloatMode(UNUSUAL).run(|| in_default_mode(other)).run(rounds_to_nearest));
}

#[test]
fn callback_that_changes_the_mode_is_the_host_of_its_own_calls_and_of_no_others() {
    let callback = || {
        UNUSUAL.to_default().write();
        assert!(in_default_mode(|| FloatMode::of_host().run(rounds_to_nearest)));
        UNUSUAL.write();
    };
    let work = || {
        FloatMode::of_host().run(callback);
        assert!(rounds_to_nearest());
        FloatMode::of_host().run(is_unusual)
    };
    assert!(FloatMode(UNUSUAL).run(|| in_default_mode(work)));
    assert!(!in_default_mode(work));
}

#[test]
fn panic_puts_the_mode_back() {
    FloatMode(UNUSUAL).run(|| {
        assert!(std::panic::catch_unwind(|| in_default_mode(|| panic!("on purpose"))).is_err());
        assert!(is_unusual());
    });
}
