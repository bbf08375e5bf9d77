//! A game that rolls back gets the bits, the answers and the snapshots of one that never did.

use std::mem::swap;

use super::forms::forms;
use super::game::{Assets, Game, Script};
use super::peer::{Peer, Seen, assert_same};
use super::rig::Rig;
use super::*;
use crate::random::rounds;
use crate::structs::Form;

/// How many frames are played after each load.
const DEPTH: usize = 3;

/// What a game sees where it saves.
fn look_and_save(peer: &mut Peer) -> Seen {
    [peer.look(), vec![("bytes of a snapshot", peer.save())]].concat()
}

/// Plays straight through. Then it loads each frame's save into a scene that has gone astray from there, a new scene or
/// that of another game, and plays on.
fn assert_rolls_back(script: Script, frames: usize) {
    let assets = Assets::new(script.units[0].into());
    for round in rounds(1) {
        let script = Script { seed: script.seed + round, ..script };
        let [mut straight, mut unsaved, mut game] = [(); 3].map(|()| Game::new(script, &assets));
        let mut stranger = Game::new(Script { seed: !script.seed, form: Some(forms()[0]), ..script }, &assets);
        let mut history = Vec::new();
        for frame in 0..frames {
            [&mut straight, &mut unsaved].into_iter().for_each(Game::begin_frame);
            history.push((straight.save(), look_and_save(&mut straight.peer), straight.end_frame()));
            assert_same(
                &unsaved.end_frame(),
                &history[frame].2,
                &format!("without saves in frame {frame} of {script:?}"),
            );
        }
        for (start, next) in history.windows(DEPTH).enumerate() {
            match start % 5 {
                0 => game.peer.renew_scene(),
                1 => {
                    (0..2).for_each(|_| stranger.play());
                    let saved = stranger.save();
                    swap(&mut game.peer.scene, &mut stranger.peer.scene);
                    stranger.load(&saved);
                }
                _ => {
                    game.script.seed ^= 1 << 40;
                    game.play();
                    game.script = script;
                }
            }
            game.load(&next[0].0);
            for (frame, (_, at_save, at_end)) in (start..).zip(next) {
                let when = format!("in frame {frame} after a load in {start} of {script:?}");
                assert_same(&look_and_save(&mut game.peer), at_save, &format!("at the save {when}"));
                assert_same(&game.end_frame(), at_end, &when);
                game.begin_frame();
            }
        }
    }
}

#[test]
fn script_has_sleepers_sensors_breaks_hooks_removals_and_bad_bodies() {
    let (assets, mut found) = (Assets::new(1.0), [false; 7]);
    for seed in 0..3 {
        let mut game = Game::new(Script { seed, ..Script::default() }, &assets);
        for _ in 0..120 {
            game.begin_frame();
            let hooked = game.end_frame().iter().any(|(name, calls)| name.ends_with("hook") && !calls.is_empty());
            let (peer, events) = (&game.peer, game.peer.events());
            let now = [
                peer.sleepers().contains(&1),
                events.iter().any(|event| event.flags == KL_SENSOR),
                peer.states().iter().any(|state| state.broken == 1),
                hooked,
                events.iter().any(|event| event.bodies.contains(&-1)),
                peer.bad_bodies().iter().any(|bad| bad.error == KL_ERROR_RANGE),
                peer.bad_bodies().iter().any(|bad| bad.error == KL_ERROR_NOT_FINITE),
            ];
            found = std::array::from_fn(|k| found[k] | now[k]);
        }
    }
    assert_eq!(found, [true; 7]);
}

#[test]
fn game_rolls_back() {
    assert_rolls_back(Script::default(), 120);
}

#[test]
fn game_rolls_back_when_some_or_all_bodies_go_by_their_indices() {
    [1, 3].into_iter().for_each(|unnumbered| assert_rolls_back(Script { unnumbered, ..Script::default() }, 60));
}

#[test]
fn game_rolls_back_when_it_tells_its_changes() {
    assert_rolls_back(Script { flags: KL_TOLD_CHANGES, unnumbered: 8, ..Script::default() }, 120);
}

#[test]
fn game_rolls_back_when_some_or_all_frames_take_the_stages() {
    [1, 4].into_iter().for_each(|staged| assert_rolls_back(Script { staged, ..Script::default() }, 40));
}

#[test]
fn game_rolls_back_in_pixels_and_ticks() {
    assert_rolls_back(Script { units: [64.0, 60.0], ..Script::default() }, 60);
}

#[test]
fn game_rolls_back_in_every_form() {
    let pointers = Form { options: KL_BODY_POINTERS | KL_SHAPE_POINTER, ..Form::default() };
    for (form, seed) in forms().into_iter().chain([pointers]).zip(Script::default().seed..) {
        assert_rolls_back(Script { seed, form: Some(form), staged: 30, ..Script::default() }, 40);
    }
}

/// There the rounding of a position is a good share of a contact's margin.
#[test]
fn game_of_doubles_rolls_back_far_from_the_origin() {
    let form = Some(Form { options: KL_DOUBLES, ..Form::default() });
    assert_rolls_back(Script { form, origin: DVec3::new(60_000.0, 60_000.0, 0.0), ..Script::default() }, 120);
}

/// In 3D this script has a joint on a body whose step overflows, and which continuous collision then moves.
#[test]
fn game_rolls_back_when_a_body_that_overflowed_takes_its_step_again() {
    assert_rolls_back(Script { seed: 3_199_580_926_914_791_666, unnumbered: 1, ..Script::default() }, 45);
}

/// With no edit between the save and the load, the scene keeps the pairs that its broad phase has found.
#[test]
fn bodies_that_fly_about_a_room_roll_back_by_few_frames_or_many() {
    let [mut straight, mut peer] = [(); 2].map(|()| {
        let mut world = World::weightless().bouncy(1.0);
        world.fill_room(if AXES == 2 { 7 } else { 4 }, 4.0);
        Peer::new(Rig::new(world), None)
    });
    for depth in (0..60).map(|frame| [1, 2, 8, 3, 20][frame % 5]) {
        let (state, snapshot) = (peer.state(), peer.save());
        (0..depth).for_each(|_| peer.step());
        peer.load(&state, &snapshot);
        [&mut straight, &mut peer].into_iter().for_each(|peer| peer.step());
        assert_same(&look_and_save(&mut peer), &look_and_save(&mut straight), "in the room");
    }
}

/// Saves, and gives a new scene that has loaded that.
fn twin_of(peer: &mut Peer) -> Peer {
    let mut twin = Peer::new(Rig::new(World::weightless()), None);
    twin.load(&peer.state(), &peer.save());
    twin
}

#[test]
fn hull_that_left_before_the_save_keeps_its_side_of_its_contact_with_a_box() {
    let (assets, mut world) = (Assets::new(1.0), World::on_ground());
    world.add_shape(&assets.hull, 1.0, Y * 0.3);
    world.number();
    world.run(0.3);
    world.bodies.pop();
    let mut peer = Peer::new(Rig::new(world), None);
    let mut twin = twin_of(&mut peer);
    assert_eq!(twin.contacts()[0].ids, [101, 100]);
    twin.step();
    assert_eq!(twin.events().iter().map(|event| (event.began, event.ids)).collect::<Vec<_>>(), [(0, [101, 100])]);
}

#[test]
fn static_body_in_doubles_whose_edit_is_undone_after_the_save_leaves_no_trace_in_later_snapshots() {
    let mut peer = Peer::new(Rig::new(World::on_ground()), Some(forms()[0]));
    peer.advance(DT, false);
    let unedited = peer.state();
    peer[0].friction = 0.9;
    let [later, twins] = [twin_of(&mut peer), peer].map(|mut peer| {
        peer.restore_bodies(&unedited);
        peer.advance(DT, false);
        peer.save()
    });
    assert_eq!(later, twins);
}

/// Its manifold gains points that the solver never sees.
#[test]
fn box_that_flies_up_through_a_one_way_ledge_can_be_loaded_in_every_frame() {
    let mut world = World::weightless();
    let (ledge, cube) = (world.wall(DVec3::new(30.0, 0.5, 30.0), DVec3::ZERO), world.cube(Y * -1.5));
    world[ledge].flags = KL_ONE_WAY;
    set_rotation(&mut world[cube], DQuat::from_rotation_z(0.6));
    world.launch(cube, DVec3::new(20.0, 10.0, 0.0));
    let mut peer = Peer::new(Rig::new(world), None);
    for _ in 0..10 {
        peer.step();
        assert!(twin_of(&mut peer).save() == peer.save());
    }
}

#[test]
fn joint_whose_names_mean_one_body_is_saved_while_the_list_is_edited() {
    let mut rig = Rig::hanging();
    let cubes = [0.0, 2.0].map(|x| rig.cube(X * x));
    rig.join(KL_WELD, cubes, X).ids[1] = 7;
    rig[cubes[0]].id = 7;
    rig.commit().step();
    rig.join(KL_WELD, cubes, X);
    let mut peer = Peer::new(rig, None);
    assert_eq!(twin_of(&mut peer).states()[0].error, KL_ERROR_RANGE);
}

#[test]
fn contact_of_the_stages_is_forgotten_when_its_body_is_invalid_at_a_load_and_then_leaves() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    world.stages_by(DT);
    world[cube].friction = -1.0;
    let mut peer = Peer::new(Rig::new(world), None);
    peer.update();
    let [later, twins] = [twin_of(&mut peer), peer].map(|mut peer| {
        peer.bodies.pop();
        peer.update();
        peer.save()
    });
    assert_eq!(later, twins);
}
