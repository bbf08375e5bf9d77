//! Snapshots in files: those of tests/scene/stored/, which every release must load, and one for another process.
//!
//! Beside each are the poses and velocities of its bodies, as little-endian doubles. The rest of the engine's state
//! comes from [`workshop`], so a change to that must leave the bodies and joints of the stored files as they are.

use std::path::Path;
use std::{env, fs};

use super::game::Assets;
use super::peer::Peer;
use super::rig::{FIXED, Rig};
use super::*;
use crate::structs::Form;

/// The ids of the bodies that are looked at. Each is its index in the last step, plus one.
const GROUND: u32 = 1;
const BOTTOM: u32 = 2;
const TOP: u32 = 3;
const TRIGGER: u32 = 4;
const LEDGE: u32 = 5;
const LANDED: u32 = 6;
const PASSING: u32 = 7;
const BASIN: u32 = 8;
const COMPOUND: u32 = 9;
const GATE: u32 = 10;
const BULLET: u32 = 11;
const LAMP: u32 = 12;
const INVALID: u32 = 14;
const PLINTH: u32 = 20;
const TAKEN: u32 = 21;

const FORMS: [(&str, Form); 2] = [
    ("floats", Form { options: 0, centre: None, has_padded_rows: false, header: 0 }),
    (
        "converted",
        Form {
            options: KL_DOUBLES | KL_MATRIX | KL_MOMENTA | KL_MASS,
            centre: Some(DVec3::new(0.0, -0.25, 0.0)),
            has_padded_rows: true,
            header: 0,
        },
    ),
];

fn index(id: u32) -> usize {
    id as usize - 1
}

fn bodies(assets: &Assets) -> World {
    let (mut world, at) = (World::on_ground(), |x, y| DVec3::new(x, y, 0.0));
    world.cube(at(-20.0, 0.5));
    world.cube(at(-20.0, 1.5));
    world.wall(DVec3::splat(0.3), at(-19.5, 1.5));
    world.wall(DVec3::new(3.0, 0.1, 3.0), at(-12.0, 3.0));
    world.ball(0.5, at(-14.0, 3.6));
    world.cube(at(-10.0, 2.9));
    world.add_shape(&assets.mesh, 0.0, at(0.0, 0.5));
    world.add_shape(&assets.compound, 1.0, at(0.0, 0.9));
    world.wall(DVec3::splat(0.1), at(2.0, 10.0));
    world.ball(0.1, at(0.0, 10.0));
    [10.0, 12.0, 14.0, 16.0].into_iter().for_each(|x| _ = world.cube(at(x, 4.0)));
    let lift = world.wall(DVec3::splat(0.5), at(18.0, 4.0));
    // A hull that floats just clear of a ball, and a capsule that falls over.
    world.add(KL_SPHERE, X * 0.5, 0.0, at(20.0, 10.0));
    let floating = world.add_shape(&assets.hull, 1.0, at(20.55, 10.65));
    let tumbling = world.add(KL_CAPSULE, DVec3::splat(0.3), 1.0, at(24.0, 0.3));
    world.add_shape(&assets.hull, 0.0, at(30.0, 1.0));
    world.cube(at(35.0, 0.5));

    world.bodies.iter_mut().zip(1..).for_each(|(body, id)| body.id = id);
    for (id, flags) in [(TRIGGER, KL_SENSOR), (GATE, KL_SENSOR), (LEDGE, KL_ONE_WAY)] {
        world[index(id)].flags = flags;
    }
    for weightless in [index(PASSING), index(BULLET), floating] {
        (world[weightless].flags, world[weightless].gravityScale) = (KL_SCALE_GRAVITY, 0.0);
        world.launch(weightless, X * 0.001);
    }
    (world[index(LANDED)].rollingResistance, world[index(INVALID)].friction) = (0.01, -1.0);
    set_rotation(&mut world[tumbling], DQuat::from_rotation_z(1.2));
    [(index(LANDED), X), (lift, Y), (tumbling, X)]
        .into_iter()
        .for_each(|(body, velocity)| world.launch(body, velocity));
    world
}

/// A scene that puts something in every part of a snapshot, just before its save.
fn workshop(assets: &Assets, form: Form) -> Peer {
    let mut rig = Rig::new(bodies(assets));
    let (lamp, above) = (index(LAMP), |x| DVec3::new(x, 5.0, 0.0));
    rig.join(KL_BALL_JOINT, [FIXED, lamp], above(10.0));
    rig.join(KL_BALL_JOINT, [FIXED, lamp + 1], above(12.0)).breakForce = 1.0;
    rig.join(KL_LOOSE, [FIXED, lamp], above(10.0)).ids[1] = 1000;
    let twice = rig.join(KL_LOOSE, [lamp + 1, lamp], above(10.0));
    (twice.bodies[0], twice.ids[0]) = (lamp as i32, 0);
    rig.join(KL_LOOSE, [index(PASSING), index(BULLET)], above(0.0));
    let (overflowing, turn) = (index(INVALID) + 1, KlAxis { speed: 1.0, maxMotorForce: 1.0, ..KlAxis::default() });
    let motor = &mut rig.join(KL_LOOSE, [FIXED, overflowing], above(16.0)).turn[0];
    *motor = KlAxis { lower: motor.lower, upper: motor.upper, ..turn };
    let mut peer = Peer::new(rig, Some(form));

    peer.advance(DT, true);
    (0..80).for_each(|_| peer.advance(DT, false));
    peer.launch(index(BULLET), X * 300.0);
    (peer[overflowing].position[0], peer[overflowing].velocity[0]) = (1e18, 9e17);
    peer.advance(DT, false);
    peer.bodies.remove(index(TAKEN));
    peer[index(PLINTH)].friction = 0.75;
    // An update leaves events for the next step. Without one, the body that overflowed is still to be read again.
    if form.options == 0 {
        peer.update();
    }

    peer.bodies.remove(index(PLINTH));
    peer[index(INVALID)].friction = 0.5;
    peer[index(LANDED)].restitution = 0.25;
    peer.joints[4].flags = KL_JOINT_COLLIDE;
    peer.commit();
    if form.options != 0 {
        peer.settings.substeps = 5;
        peer.configure();
    }
    peer
}

fn write(peer: &mut Peer, stem: &Path) {
    fs::write(stem.with_extension("snapshot"), peer.save()).unwrap();
    let numbers = (0..peer.bodies.len()).flat_map(|index| peer.structs.as_ref().unwrap().motion(index));
    fs::write(stem.with_extension("motion"), Vec::from_iter(numbers.flat_map(f64::to_le_bytes))).unwrap();
}

/// Loads into a new scene. Gives the snapshot.
fn read(peer: &mut Peer, stem: &Path) -> Vec<u8> {
    let [snapshot, motion] = ["snapshot", "motion"].map(|extension| fs::read(stem.with_extension(extension)).unwrap());
    let numbers = Vec::from_iter(motion.as_chunks().0.iter().copied().map(f64::from_le_bytes));
    let count = peer.parts().2 as usize;
    for (index, numbers) in numbers.chunks(numbers.len() / count).enumerate() {
        peer.structs.as_mut().unwrap().set_motion(index, numbers);
    }
    let state = peer.state();
    peer.renew_scene();
    peer.load(&state, &snapshot);
    snapshot
}

fn assert_holds_the_workshop(peer: &mut Peer) {
    let contacts = peer.contacts();
    let between = |ids: [u32; 2]| contacts.iter().filter(move |contact| ids.iter().all(|id| contact.ids.contains(id)));
    let load = |ids| between(ids).flat_map(|contact| contact.impulses).sum::<f32>() / (G as f32 * DT);
    let mass = |id: u32| 1.0 / peer[index(id)].inverseMass;
    near!(load([GROUND, BOTTOM]), 2.0, 0.02);
    near!(load([BOTTOM, TOP]), 1.0, 0.01);
    near!(load([LEDGE, LANDED]) / mass(LANDED), 1.0, 0.01);
    assert!(
        between([BASIN, COMPOUND]).any(|contact| contact.manifold.child[1] >= 0 && contact.manifold.triangle[0] >= 0)
    );
    assert_eq!(between([LEDGE, PASSING]).count(), 0);
    for sensed in [[TRIGGER, TOP], [GATE, BULLET]] {
        assert_eq!(Vec::from_iter(between(sensed).map(|contact| contact.flags)), [KL_SENSOR]);
    }
    let has_event = |peer: &Peer, began: i32, ids: [u32; 2]| {
        peer.events().iter().any(|event| event.began == began && ids.iter().all(|id| event.ids.contains(id)))
    };
    assert!(has_event(peer, 1, [GATE, BULLET]));
    assert_eq!([BOTTOM, TOP, LAMP, LANDED].map(|id| peer.is_asleep(index(id))), [true, true, true, false]);

    let states = peer.states();
    near!(states[0].force[1], G, 0.05);
    let expected = [(0, 0), (1, 0), (0, KL_ERROR_INDEX), (0, KL_ERROR_RANGE), (0, 0), (0, 0)];
    assert_eq!(Vec::from_iter(states.iter().map(|state| (state.broken, state.error))), expected);

    peer.advance(DT, false);
    assert!(has_event(peer, 0, [GROUND, TAKEN]) && has_event(peer, 0, [GATE, BULLET]));
    assert!(!has_event(peer, 1, [GROUND, BOTTOM]) && !has_event(peer, 1, [LEDGE, PASSING]));
    (0..30).for_each(|_| peer.advance(DT, false));
    let heights = [TOP, LANDED, PASSING].map(|id| peer.structs.as_mut().unwrap().read(index(id)).position[1]);
    heights.into_iter().zip([1.5, 3.6, 2.9]).for_each(|(found, expected)| near!(found, expected, 0.01));
}

/// With `KOLARI_REFRESH` it first stores one of the present format, if there is none. It never replaces one.
#[test]
fn stored_snapshot_of_each_format_loads_with_its_contacts_forces_events_and_sleepers() {
    let assets = Assets::new(1.0);
    for (name, form) in FORMS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scene/stored");
        let (mut peer, stem) = (workshop(&assets, form), |version| folder.join(format!("{version}-{AXES}d-{name}")));
        let present = peer.save()[4];
        if env::var_os("KOLARI_REFRESH").is_some() && !stem(present).with_extension("snapshot").exists() {
            assert_holds_the_workshop(&mut workshop(&assets, form));
            write(&mut peer, &stem(present));
        }
        for version in 1..=present {
            let mut peer = workshop(&assets, form);
            let snapshot = read(&mut peer, &stem(version));
            assert!(version < present || peer.save() == snapshot, "{name} is written in other words");
            assert_holds_the_workshop(&mut peer);
        }
    }
}

/// The test runs itself, at another SIMD width. Emulated targets cannot start a process.
#[test]
#[cfg(target_arch = "x86_64")]
fn another_process_loads_a_snapshot_and_goes_on_to_the_same_bytes() {
    const STEM: &str = "KOLARI_SNAPSHOT";
    let assets = Assets::new(1.0);
    let go_on = |mut peer: Peer| {
        (0..20).for_each(|_| peer.advance(DT, false));
        peer.save()
    };
    let mut peer = workshop(&assets, FORMS[0].1);
    if let Some(stem) = env::var_os(STEM) {
        read(&mut peer, stem.as_ref());
        return fs::write(Path::new(&stem).with_extension("later"), go_on(peer)).unwrap();
    }
    let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("workshop-{AXES}d-{}", std::process::id()));
    write(&mut peer, &stem);
    let mut command = std::process::Command::new(env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(STEM, &stem).env("KOLARI_SIMD", "sse2");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    let later = fs::read(stem.with_extension("later")).unwrap();
    ["snapshot", "motion", "later"].into_iter().for_each(|name| fs::remove_file(stem.with_extension(name)).unwrap());
    assert!(later == go_on(peer));
}
