//! The programs in c_examples/ do what they say.

use std::fs;
use std::sync::LazyLock;

use crate::passed;
use crate::program::{Executable, Program, output_folder};

static ROOMS: LazyLock<[Executable; 2]> =
    LazyLock::new(|| [2, 3].map(|room| passed(passed(Program::room(room)).build())));

/// What an example printed, as lines of `label: value`.
struct Report(String);

impl Report {
    /// Runs an example with a folder for its picture that no other test uses.
    fn of(example: &Executable, folder: &str, options: &str) -> Self {
        fs::create_dir_all(passed(output_folder()).join(folder)).unwrap();
        let arguments: Vec<_> = ["--output", folder].into_iter().chain(options.split_whitespace()).collect();
        Self(passed(example.run(&arguments)))
    }

    fn text(&self, label: &str) -> &str {
        let value = self.0.lines().find_map(|line| line.trim().strip_prefix(label)?.strip_prefix(':'));
        value.unwrap_or_else(|| panic!("no {label} in {}", self.0)).trim()
    }

    fn number(&self, label: &str) -> f64 {
        self.text(label).split(' ').next().unwrap().parse().unwrap()
    }

    fn picture(&self) -> String {
        fs::read_to_string(passed(output_folder()).join(self.text("picture"))).unwrap()
    }
}

#[test]
fn first_program_bounces_a_crate_at_half_its_speed() {
    let printed = passed(passed(Program::new("first", "c_examples/first.c").build()).run(&[]));
    assert_eq!(printed, "The circles overlap by 0.5.\nThe crate lands on 4 corners and leaves at 2 m/s.\n");
}

/// A pyramid of base 4 and height 1.5 has volume 2, and is half as wide at half height. It falls 3 at speed 2.
#[test]
fn shapes_program_weighs_sees_and_drops_a_rock() {
    let printed = passed(passed(Program::new("shapes", "c_examples/shapes.c").build()).run(&[]));
    let expected = [
        "The rock has 5 corners and weighs 5000 kg.",
        "It is 9.50 m from the eye.",
        "It lands on the barrel after 1.50 s.",
        "The barrel stands on 4 points.",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}

/// The door turns at 0.6 rad/s until its stop at 1.5. The lamp weighs 98.1 N, and its rope bears up to 500.
#[test]
fn joints_program_opens_a_door_to_its_stop_and_snaps_a_rope() {
    let printed = passed(passed(Program::new("joints", "c_examples/joints.c").build()).run(&[]));
    let expected = [
        "After 1 s the door is open by 0.60 radians.",
        "After 2 s the door is open by 1.20 radians.",
        "After 3 s the door is open by 1.50 radians.",
        "With a pull of 0 N the rope bears 98 N.",
        "With a pull of 300 N the rope bears 398 N.",
        "With a pull of 600 N the rope snaps.",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}

/// The other player's input changes 7 times for the first peer, counting its start, and 5 times for the second.
#[test]
fn peers_with_late_inputs_end_on_the_hash_of_a_game_with_no_delay() {
    let printed = passed(passed(Program::new("rollback", "c_examples/rollback.c").build()).run(&[]));
    let (games, hashes): (Vec<_>, Vec<_>) = printed.lines().map(|line| line.split_once(": ").unwrap()).unzip();
    let expected = [(3, 7), (6, 5), (0, 0)];
    assert_eq!(games, expected.map(|(delay, count)| format!("With a delay of {delay} frames and {count} rollbacks")));
    assert!(hashes[0].len() == 16 && hashes == [hashes[0]; 3], "{printed}");
}

/// A mass of 1 at speed 4 strikes a mass of 3 at rest: (1 - 3) / 4 and 2 / 4 of that speed.
#[test]
fn cpp_engine_with_its_own_body_gets_the_elastic_speeds() {
    let printed = passed(passed(Program::new("own_body", "c_examples/own_body.cpp").build()).run(&[]));
    assert_eq!(printed, "puck: 1 hit, now at -2 m/s\nstone: 1 hit, now at 2 m/s\n");
}

#[test]
fn elastic_room_keeps_its_energy_and_its_bodies_for_ten_thousand_steps() {
    for room in &*ROOMS {
        let report = Report::of(room, "elastic", "");
        assert!(report.0.contains(" 10000 steps"), "{}", report.0);
        assert!(report.number("energy drift").abs() < 1e-4, "{}", report.0);
        assert_eq!(report.number("escapes"), 0.0);
    }
}

#[test]
fn bodies_under_gravity_lose_energy_and_stay_on_the_floor() {
    for room in &*ROOMS {
        let report = Report::of(room, "gravity", "--gravity 9.8 --restitution 0.3 --bodies 12 --steps 1500");
        assert!(report.number("energy drift") < -0.5, "{}", report.0);
        assert_eq!(report.number("escapes"), 0.0);
        assert!(report.number("and at the end") < 20.0, "{}", report.0);
    }
}

#[test]
fn picture_has_a_frame_for_every_fourth_step_and_depends_on_the_seed_alone() {
    for room in &*ROOMS {
        let picture = |seed| Report::of(room, "picture", &format!("--steps 41 --seed {seed}")).picture();
        let first = picture(7);
        assert!(first.starts_with("<svg ") && first.ends_with("</svg>\n") && !first.contains("nan"));
        assert_eq!(first.matches("<animate ").count(), 11);
        assert!(first == picture(7) && first != picture(8));
    }
}

#[test]
fn pile_settles_in_its_room_without_sinking_in() {
    for dimensions in [2, 3] {
        let pile = passed(passed(Program::pile(dimensions)).build());
        let report = Report::of(&pile, "pile", "--bodies 30 --steps 300");
        assert_eq!(report.number("escapes"), 0.0);
        assert!(report.number("deepest overlap") < 5.0, "{}", report.0);
        assert!(report.picture().ends_with("</svg>\n") && !report.picture().contains("nan"));
    }
}

/// A ball that slides at 3.5 m/s keeps that speed without friction, and with it rolls at 5/7 of that.
#[test]
fn old_engine_gets_the_same_motion_from_each_stage_until_it_gains_friction() {
    let printed = passed(passed(Program::new("old_engine", "c_examples/old_engine.cpp").build()).run(&[]));
    let outcomes: Vec<_> = printed.lines().map(|line| line.split_once("bowled: ").unwrap().1).collect();
    assert_eq!(outcomes, [3.5, 3.5, 3.5, 2.5, 2.5].map(|speed| format!("{speed:.2} m/s, dropped: 0.50 m up")));
}

/// A blow of 100 on a mass of 50 gives 2 m/s, and friction of 0.5 stops that in 2 * 2 / (2 * 0.5 * 10) metres.
#[test]
fn engine_of_doubles_slides_creeps_sleeps_and_hears_of_its_mistake() {
    let printed = passed(passed(Program::new("double_engine", "c_examples/double_engine.c").build()).run(&[]));
    let expected = [
        "The crate slid 0.4 m, and sleeps.",
        "The puck crept 1.00 mm.",
        "puck, orientation: a number is out of range, such as a negative size or a zero quaternion",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn bad_option_is_refused_by_name() {
    let cases = [
        ("--bodies 0", "--bodies takes a whole number from 1 to 1000"),
        ("--bodies 2.5", "--bodies takes a whole number"),
        ("--steps", "--steps takes a whole number"),
        ("--seed -1", "--seed takes a whole number"),
        ("--gravity nan", "--gravity takes a number"),
        ("--restitution 1.1", "--restitution takes a number from 0 to 1"),
        ("--restitution 0.5x", "--restitution takes a number"),
        ("--friction 1", "there is no option --friction"),
        ("--output no/such/folder", "cannot create no/such/folder/room2d.svg"),
    ];
    for (options, complaint) in cases {
        let error = ROOMS[0].run(&options.split(' ').collect::<Vec<_>>()).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn level_keeps_its_stools_above_the_ground() {
    let level = passed(passed(Program::new("level", "c_examples/level.c").with_common()).build());
    let report = Report::of(&level, "stools", "--bodies 4 --steps 90");
    assert_eq!(report.text("stools above the ground"), "4 of 4");
    assert!(report.picture().ends_with("</svg>\n"));
}
