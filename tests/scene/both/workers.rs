//! Workers change how long a step takes, and nothing else.

use std::ffi::c_void;
use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ThreadId};
use std::{ptr, vec};

use super::forms::forms;
use super::rig::{FIXED, Rig, line};
use super::*;
use crate::solid::Handle;
use crate::structs::Structs;

const STEPS: usize = 40;

/// What a test's callbacks have seen.
struct Calls {
    caller: ThreadId,
    runs: AtomicUsize,
    /// The hash of the contacts that the hook was given, in their order, and how many there were.
    hooked: (DefaultHasher, usize),
}

impl Calls {
    fn new() -> Box<Self> {
        Box::new(Self { caller: thread::current().id(), runs: 0.into(), hooked: Default::default() })
    }

    /// Counts a call of a runner, and gives its workers.
    unsafe fn workers(
        user: *mut c_void,
        work: KlWork,
        context: *mut c_void,
        count: i32,
    ) -> vec::IntoIter<impl FnOnce() + Send> {
        let (calls, context) = (unsafe { &*user.cast::<Self>() }, context.expose_provenance());
        assert!(thread::current().id() == calls.caller && count > 1);
        calls.runs.fetch_add(1, Relaxed);
        let worker = |number| move || unsafe { work.unwrap()(ptr::with_exposed_provenance_mut(context), number) };
        Vec::from_iter((0..count).map(worker)).into_iter()
    }
}

unsafe extern "C" fn last_first(work: KlWork, context: *mut c_void, count: i32, user: *mut c_void) {
    unsafe { Calls::workers(user, work, context, count) }.rev().for_each(|worker| worker());
}

unsafe extern "C" fn on_new_threads(work: KlWork, context: *mut c_void, count: i32, user: *mut c_void) {
    thread::scope(|scope| {
        unsafe { Calls::workers(user, work, context, count) }.for_each(|worker| _ = scope.spawn(worker))
    });
}

unsafe extern "C" fn runs_none(work: KlWork, context: *mut c_void, count: i32, user: *mut c_void) {
    drop(unsafe { Calls::workers(user, work, context, count) });
}

unsafe extern "C" fn belt(contact: *const KlContact, rule: *mut KlContactRule, user: *mut c_void) {
    let calls = unsafe { &mut *user.cast::<Calls>() };
    assert_eq!(thread::current().id(), calls.caller);
    calls.hooked.0.write(bytes(&[unsafe { *contact }]));
    calls.hooked.1 += 1;
    unsafe { (*rule).surfaceVelocity[0] = 1.0 };
}

/// The counts of workers and the runners that are compared with the caller alone.
const TEAMS: [(i32, KlRunWorkers); 4] =
    [(2, None), (5, None), (3, Some(on_new_threads)), (KL_MAX_WORKERS, Some(last_first))];

fn hire(rig: &mut Rig, calls: &mut Calls, (workers, runner): (i32, KlRunWorkers)) {
    let (settings, user) = (&mut rig.world.settings, ptr::from_mut(calls).cast());
    (settings.workers, settings.runWorkers, settings.runWorkersUser, settings.contactHookUser) =
        (workers, runner, user, user);
    assert_eq!(unsafe { klSceneConfigure(rig.scene, &rig.settings) }, 0);
}

fn save(rig: &mut Rig) -> Vec<u8> {
    let (scene, bodies, count) = rig.parts();
    listed::<u8>(|out, capacity| unsafe { klSceneSave(scene, bodies, count, out.cast(), capacity) })
}

/// The hash of all that the engine can read of a step.
fn digest(rig: &mut Rig) -> u64 {
    let mut hash = DefaultHasher::new();
    rig.bodies.iter().for_each(|body| hash.write(&bytes(&[*body])[..std::mem::offset_of!(KlBody, inverseMass)]));
    hash.write(bytes(&rig.contacts()));
    hash.write(bytes(&rig.events()));
    hash.write(bytes(&rig.states()));
    hash.write(bytes(&rig.bad_bodies()));
    hash.write(&save(rig));
    hash.finish()
}

/// Plays a scene with each team, and with edits between its steps. Gives how many contacts the hook saw.
#[track_caller]
fn assert_same_with_any_team(build: impl Fn() -> (Rig, Vec<Handle>)) -> usize {
    let play = |team: (i32, KlRunWorkers)| {
        let ((mut rig, _geometry), mut calls) = (build(), Calls::new());
        hire(rig.commit(), &mut calls, team);
        let history = Vec::from_iter((0..STEPS).map(|step| {
            let edited = 7 * step + 9;
            rig[edited].velocity[1] += f32::from(rig[edited].inverseMass > 0.0);
            assert_eq!(unsafe { klSceneChanged(rig.scene, &(edited as i32), 1) }, 0);
            assert!(rig.try_step() >= 0);
            digest(&mut rig)
        }));
        assert!(team.1.is_none() || calls.runs.load(Relaxed) >= STEPS, "the scene is too small to be shared");
        (history, calls.hooked.0.finish(), calls.hooked.1)
    };
    let alone = play((0, None));
    TEAMS.into_iter().for_each(|team| assert_eq!(play(team), alone, "{} workers", team.0));
    alone.2
}

/// Some 400 bodies of every kind that land on a mesh, under a plank that touches too many of them for the colours.
fn heap() -> (Rig, Vec<Handle>) {
    let (mut world, across) = (World::falling(1.0), if AXES == 3 { 12 } else { 100 });
    world.restitution = 0.2;
    let mut geometry = vec![add_mesh(&mut world, &track((0..=30).map(|k| X * f64::from(120 - 5 * k))))];
    let children = [KL_BOX, KL_SPHERE]
        .map(|kind| KlShape { offset: narrow(X * 0.1 * f64::from(kind)), ..shape(kind, DVec3::splat(0.3)) });
    let create = |out: *mut *mut ()| unsafe { klCompoundCreate(out.cast(), children.as_ptr(), 2) };
    geometry.push(add_made(&mut world, KL_COMPOUND, 1.0, Y * 9.0 - X * 9.0, create));
    let compound = KlShape { kind: KL_COMPOUND, geometry: geometry[1].geometry.cast(), ..KlShape::default() };
    let layer = across * if AXES == 3 { across } else { 1 };
    for cell in 0..432 {
        let place =
            DVec3::new(f64::from(cell % across), 0.5 + f64::from(cell / layer), f64::from(cell % layer / across));
        let place = place + world.random.point(0.02);
        match cell % 5 {
            0 => world.add_shape(&compound, 1.0, place),
            1 => world.add(KL_CAPSULE, DVec3::new(0.4, 0.08, 0.0), 1.0, place),
            2 => world.ball(0.48, place),
            _ => world.block(DVec3::splat(0.48), place),
        };
    }
    let (half, top) = (0.5 * f64::from(across), 0.2 + f64::from(432_u16.div_ceil(layer as u16)));
    world.block(DVec3::new(half, 0.1, half), DVec3::new(half, top, half));
    let sensor = world.wall(DVec3::splat(2.0), DVec3::splat(2.0));
    world[sensor].flags = KL_SENSOR;
    let paddle = world.wall(DVec3::splat(0.5), Y - X);
    world.launch(paddle, X);
    let bullet = world.ball(0.1, DVec3::new(-9.0, 1.0, 3.0));
    world.launch(bullet, X * 200.0 - Y * 30.0);
    let overflowing = world.ball(0.1, Y * 9e17);
    world.launch(overflowing, Y * 9e17);
    let sleeper = world.cube(Y * 0.5 - X * 20.0);
    world[sleeper].restitution = 0.0;
    (Rig::new(world), geometry)
}

#[test]
fn heap_has_the_same_history_with_any_workers() {
    assert_same_with_any_team(heap);
}

#[test]
fn hook_is_called_on_the_callers_thread_in_the_same_order_with_any_workers() {
    let hooked = assert_same_with_any_team(|| {
        let (mut rig, geometry) = heap();
        (rig.settings.contactHook, rig.settings.linearDamping, rig.settings.flags) =
            (Some(belt as _), 0.1, KL_TOLD_CHANGES);
        rig.bodies
            .iter_mut()
            .step_by(9)
            .for_each(|body| (body.flags, body.rollingResistance) = (body.flags | KL_HOOK, 0.05));
        (rig, geometry)
    });
    assert!(hooked > 100 * STEPS / 4);
}

#[test]
fn trees_and_nets_of_joints_have_the_same_history_with_any_workers() {
    assert_same_with_any_team(|| {
        let mut rig = Rig::new(World::on_ground());
        for k in 0..36 {
            let pelvis = rig.ragdoll(X * f64::from(k - 18) + Y * 0.2);
            rig.tumble(pelvis, 5.0);
            // A chain that is too light for its load has its inertia raised, and one that starts apart is corrected.
            let last = rig.chain(KL_HINGE, FIXED, line(X * f64::from(k - 18) + Y * 9.0, X * 0.2, 3));
            rig.set_mass(last, 2.0);
            rig[last].position[1] -= 0.1;
        }
        for knot in 0..144 {
            let place = DVec3::new(30.0 + 0.5 * (knot % 12) as f64, 9.0 - 0.5 * (knot / 12) as f64, 0.0);
            let body = rig.ball(0.1, place);
            rig.join(KL_HINGE, [if knot < 12 { FIXED } else { body - 12 }, body], place + Y * 0.25).breakForce = 5.0;
            if knot % 12 > 0 {
                rig.join(KL_HINGE, [body - 1, body], place - X * 0.25);
            }
        }
        (rig, Vec::new())
    });
}

#[test]
fn parked_bodies_that_ignore_each_other_find_the_same_pairs_with_any_workers() {
    assert_same_with_any_team(|| {
        let mut rig = Rig::new(World::on_ground());
        for _ in 0..300 {
            let ball = rig.ball(0.5, Y);
            (rig[ball].category, rig[ball].ignore) = (1, 1);
        }
        rig.cube(Y * 2.2);
        (rig, Vec::new())
    });
}

#[test]
fn every_form_of_body_is_written_the_same_by_any_workers() {
    for form in forms() {
        let [alone, shared] = [0, 3].map(|workers| {
            let mut world = World::weightless();
            world.fill_room(if AXES == 3 { 7 } else { 18 }, 3.0);
            let mut structs = Structs::new(form, &world.bodies);
            let world = world.with(|settings| (settings.layout, settings.workers) = (&structs.layout, workers));
            let count = world.bodies.len();
            (0..5).for_each(|_| assert_eq!(unsafe { klStep(world.scene, structs.argument(), count as i32, DT) }, 0));
            Vec::from_iter((0..count).map(|index| structs.motion(index)))
        });
        assert!(alone == shared, "{form:?}");
    }
}

#[test]
fn workers_may_change_at_every_step_and_a_runner_may_run_none() {
    let ((mut alone, _geometry), (mut changing, _same), mut calls) = (heap(), heap(), Calls::new());
    for team in TEAMS.into_iter().chain([(2, Some(runs_none as _)), (1, None)]).cycle().take(STEPS) {
        hire(&mut changing, &mut calls, team);
        assert_eq!((changing.try_step(), digest(&mut changing)), (alone.try_step(), digest(&mut alone)));
    }
}

#[test]
fn scene_with_workers_rolls_back_to_the_history_of_one_without() {
    let ((mut alone, _geometry), (mut shared, _same), mut calls) = (heap(), heap(), Calls::new());
    for team in TEAMS.into_iter().cycle().take(STEPS / 2) {
        hire(&mut shared, &mut calls, team);
        let (kept, snapshot) = (shared.bodies.clone(), save(&mut shared));
        (0..2).for_each(|_| assert!(shared.try_step() >= 0));
        shared.bodies.copy_from_slice(&kept);
        let (scene, bodies, count) = shared.parts();
        assert_eq!(unsafe { klSceneLoad(scene, bodies, count, snapshot.as_ptr().cast(), snapshot.len() as i32) }, 0);
        assert_eq!((shared.try_step(), digest(&mut shared)), (alone.try_step(), digest(&mut alone)));
    }
}

#[test]
fn small_scene_does_not_call_its_workers() {
    let (mut rig, mut calls) = (Rig::new(World::on_ground()), Calls::new());
    rig.column(20, 1.0, 0.0);
    hire(&mut rig, &mut calls, (8, Some(last_first)));
    rig.run(0.1);
    assert_eq!(calls.runs.load(Relaxed), 0);
}

#[test]
fn count_of_workers_outside_its_range_is_refused() {
    let world = World::weightless();
    for workers in [-1, KL_MAX_WORKERS + 1] {
        assert_eq!(unsafe { klSceneConfigure(world.scene, &KlSettings { workers, ..world.settings }) }, KL_ERROR_RANGE);
    }
}

#[test]
fn threads_that_share_a_scene_collide_pairs_as_one_does() {
    let (mut rig, _geometry) = heap();
    rig.step_by(DT);
    let (pairs, (scene, bodies, count)) = (Vec::from_iter((0..400).map(|first| [first, first + 1])), rig.parts());
    let [scene, bodies] = [scene.expose_provenance(), bodies.expose_provenance()];
    let collide = || {
        let (scene, bodies) = (ptr::with_exposed_provenance_mut(scene), ptr::with_exposed_provenance(bodies));
        let mut found = vec![KlManifold::default(); pairs.len()];
        assert!(
            unsafe { klCollidePairs(scene, bodies, count, pairs.as_ptr().cast(), 400, 0.5, found.as_mut_ptr()) } > 300
        );
        found
    };
    let alone = collide();
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert!(collide() == alone))));
}
