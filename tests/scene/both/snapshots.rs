//! A snapshot's size, and what is refused.

use std::ptr;

use super::forms::forms;
use super::game::{Assets, Game, Script};
use super::peer::{Peer, assert_same};
use super::rig::Rig;
use super::*;

/// Gives edited bytes their size and checksum.
fn sealed(mut snapshot: Vec<u8>) -> Vec<u8> {
    crate::seal::seal(&mut snapshot);
    snapshot
}

/// Has a game in full swing refuse some loads, and then play on as one that was never asked.
fn assert_unchanged_by(refusals: impl FnOnce(&mut Peer, &[u8])) {
    let assets = Assets::new(1.0);
    let [mut game, mut twin] = [(); 2].map(|()| Game::new(Script::default(), &assets));
    (0..40).for_each(|_| [&mut game, &mut twin].into_iter().for_each(Game::play));
    let snapshot = twin.peer.save();
    refusals(&mut game.peer, &snapshot);
    assert!(game.peer.save() == snapshot);
    for _ in 0..5 {
        assert_same(&game.end_frame(), &twin.end_frame(), "after refusals");
        [&mut game, &mut twin].into_iter().for_each(Game::begin_frame);
    }
}

#[test]
fn bytes_that_are_cut_short_or_damaged_are_refused_and_change_nothing() {
    assert_unchanged_by(|peer, snapshot| {
        for place in (0..snapshot.len()).filter(|place| place % 7 == 0 || *place < 64 || place + 16 > snapshot.len()) {
            let mut damaged = snapshot.to_vec();
            damaged[place] ^= 1 << (place % 8);
            assert_eq!([peer.try_load(&snapshot[..place]), peer.try_load(&damaged)], [KL_ERROR_SNAPSHOT; 2], "{place}");
        }
    });
}

#[test]
fn bytes_with_a_sound_checksum_are_refused_if_they_end_early_or_late_or_have_another_header() {
    assert_unchanged_by(|peer, snapshot| {
        assert!(sealed(snapshot.to_vec()) == snapshot);
        for size in (24..snapshot.len()).step_by(52).chain([snapshot.len() - 4, snapshot.len() + 4]) {
            let mut resized = snapshot.to_vec();
            resized.resize(size, 0);
            assert_eq!(peer.try_load(&sealed(resized)), KL_ERROR_SNAPSHOT, "{size}");
        }
        // The magic number, a newer format, and the other dimension.
        for (place, byte) in [(0, b'K'), (4, snapshot[4] + 1), (8, 5 - AXES as u8)] {
            let mut other = snapshot.to_vec();
            other[place] = byte;
            assert_eq!(peer.try_load(&sealed(other)), KL_ERROR_SNAPSHOT, "{place}");
        }
    });
}

#[test]
fn snapshot_of_other_bodies_or_joints_is_refused_and_changes_nothing() {
    let changes: [fn(&mut Vec<KlBody>); 8] = [
        |bodies| _ = bodies.pop(),
        |bodies| bodies.push(KlBody { id: 0, ..bodies[0] }),
        |bodies| bodies.swap(0, 3),
        |bodies| bodies[3].id ^= 1,
        |bodies| bodies[0].shape.kind = KL_SPHERE,
        |bodies| bodies[0].position[1] = bodies[0].position[1].next_up(),
        |bodies| bodies[3].velocity[0] = bodies[3].velocity[0].next_up(),
        |bodies| set_rotation(&mut bodies[3], DQuat::from_rotation_z(0.123)),
    ];
    assert_unchanged_by(|peer, snapshot| {
        let state = peer.state();
        for change in changes {
            change(&mut peer.bodies);
            assert_eq!(peer.try_load(snapshot), KL_ERROR_SNAPSHOT);
            peer.restore_bodies(&state);
        }
        let mut other = Peer::new(Rig::new(World::weightless()), None);
        other.load(&state, snapshot);
        other.joints[0].id = 1000;
        assert_eq!([other.try_commit(), other.try_load(snapshot)], [0, KL_ERROR_SNAPSHOT]);
        other.joints = peer.joints[1..].to_vec();
        assert_eq!([other.try_commit(), other.try_load(snapshot)], [0, KL_ERROR_SNAPSHOT]);
    });
}

#[test]
fn snapshot_of_doubles_is_refused_for_a_position_that_differs_by_less_than_a_float_shows() {
    let mut peer = Peer::new(Rig::new(World::on_ground()), Some(forms()[0]));
    peer.advance(DT, false);
    let snapshot = peer.save();
    peer.structs.as_mut().unwrap().set_numbers(0, "position", &[0.0, (-1.0f64).next_up()]);
    assert_eq!(peer.try_load(&snapshot), KL_ERROR_SNAPSHOT);
}

#[test]
fn save_gives_its_size_and_writes_only_if_it_fits() {
    let mut peer = Peer::new(Rig::new(World::on_ground()), None);
    peer.column(2, 1.0, 0.0);
    peer.step();
    let (snapshot, (scene, bodies, count)) = (peer.save(), peer.parts());
    let (size, mut room) = (snapshot.len() as i32, vec![0xa5_u8; snapshot.len() + 2]);
    let odd = room[1..].as_mut_ptr().cast();
    assert_eq!(unsafe { klSceneSave(scene, bodies, count, odd, size - 1) }, size);
    assert!(room.iter().all(|&byte| byte == 0xa5));
    assert_eq!(unsafe { klSceneSave(scene, bodies, count, room[1..].as_mut_ptr().cast(), size + 1) }, size);
    assert!(room == [&[0xa5], &snapshot[..], &[0xa5]].concat());
    assert_eq!(peer.try_load(&room[1..=snapshot.len()]), 0);
}

#[test]
fn bad_arguments_get_their_errors() {
    let (mut world, mut room) = (World::on_ground(), [0_u8; 256]);
    let ((scene, bodies, count), room) = (world.parts(), room.as_mut_ptr().cast());
    let cases = [
        (ptr::null_mut(), bodies, count, room, 256, KL_ERROR_NULL),
        (scene, ptr::null_mut(), count, room, 256, KL_ERROR_NULL),
        (scene, bodies, count, ptr::null_mut(), 256, KL_ERROR_NULL),
        (scene, bodies, -1, room, 256, KL_ERROR_RANGE),
        (scene, bodies, count, room, -1, KL_ERROR_RANGE),
    ];
    for (scene, bodies, count, room, size, error) in cases {
        assert_eq!(unsafe { klSceneSave(scene, bodies, count, room, size) }, error);
        assert_eq!(unsafe { klSceneLoad(scene, bodies, count, room, size) }, error);
    }
}

#[test]
fn save_after_a_change_of_layout_waits_for_an_update_and_a_load_does_not() {
    let mut world = World::on_ground();
    world.cube(Y * 0.5);
    let mut peer = Peer::new(Rig::new(world), Some(forms()[1]));
    peer.advance(DT, false);
    let (state, snapshot) = (peer.state(), peer.save());
    let mut peer = Peer::new(peer.rig, Some(forms()[0]));
    let (scene, bodies, count) = peer.parts();
    assert_eq!(unsafe { klSceneSave(scene, bodies, count, ptr::null_mut(), 0) }, KL_ERROR_LAYOUT);
    peer.update();
    assert!(peer.save() != snapshot);
    peer.load(&state, &snapshot);
    assert!(peer.save() == snapshot);
}

#[test]
fn snapshot_of_no_bodies_empties_a_scene() {
    let mut peer = Peer::new(Rig::new(World::falling(1.0)), None);
    let (state, snapshot) = (peer.state(), peer.save());
    peer.column(2, 1.0, 0.0);
    peer.run(0.1);
    peer.load(&state, &snapshot);
    assert!(peer.sleepers().is_empty() && peer.contacts().is_empty() && peer.save() == snapshot);
}

/// The sizes are those of the manual's format: a cube that rests squarely on another has a full manifold.
#[test]
fn static_bodies_take_no_bytes_and_a_stacked_cube_takes_a_record_and_a_contact() {
    let size = |walls: u32, cubes: u32| {
        let mut world = World::on_ground().awake();
        (0..walls).for_each(|k| _ = world.wall(DVec3::ONE, DVec3::new(f64::from(k), -5.0, 0.0)));
        world.column(cubes, 1.0, 0.0);
        world.run(0.5);
        Peer::new(Rig::new(world), None).save().len()
    };
    assert_eq!(size(1000, 2), size(0, 2));
    assert_eq!(size(0, 3) - size(0, 2), 4 * if AXES == 2 { 12 + 37 } else { 18 + 67 });
}
