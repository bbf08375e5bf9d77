//! A scene with its bodies, and all that an engine may do to them.

mod snapshots;

use std::ffi::{CStr, c_void};
use std::{array, ptr};

use kolari::ffi::{KL_ERROR_NOT_FINITE, KL_ERROR_NULL, KL_SENSOR, KL_STARTED_INSIDE, KlIgnore};

use super::input::shown;
use super::joints::{Joints, Request};
use super::lender::Lender;
use super::output::{Output, assert_finite, bytes_of, status};
use super::queries::{Placed, assert_sound, check_hit, check_manifold};
use super::*;

/// More than the widest batch of lanes.
const MOST_BODIES: usize = 40;

pub struct World {
    scene: *mut KlScene,
    lender: Lender,
    bodies: Vec<KlBody>,
    built: Vec<Geometry>,
    joints: Joints,
    /// What klFindContacts last found, however stale.
    contacts: Vec<KlContact>,
    /// The last id that was given, or `None` if bodies go by their index.
    last_id: Option<u32>,
    /// The last save, unless the settings, the joints or the geometry have changed since.
    saved: Option<snapshots::Saved>,
}

impl World {
    pub fn new(input: &mut Input) -> Self {
        let (mut scene, built) = (ptr::null_mut(), if input.one_in(2) { Geometry::several(input) } else { Vec::new() });
        assert_eq!(unsafe { klSceneCreate(&mut scene, &default_settings(input)) }, 0);
        let last_id = input.one_in(2).then_some(0);
        let mut world = Self {
            scene,
            lender: Lender::default(),
            bodies: Vec::new(),
            built,
            joints: Joints::default(),
            contacts: Vec::new(),
            last_id,
            saved: None,
        };
        if input.one_in(3) {
            world.configure(input);
        }
        (0..2 + input.below(5)).for_each(|_| world.add(input));
        (0..input.pick(&[0, 0, 2, 5])).for_each(|_| world.edit_joints(input));
        world
    }

    pub fn act(&mut self, input: &mut Input) {
        match shown("action", input.below(37)) {
            32 | 33 => self.save(),
            34.. => self.roll_back(),
            28..31 => self.walk(input),
            31 => self.pierce(input),
            24..28 => self.edit_joints(input),
            0..5 => self.step(input),
            5 | 6 => self.add(input),
            7..12 => self.edit(input),
            12 => self.configure(input),
            13 => self.replace_geometry(input),
            14 => self.find_pairs(input),
            15 => self.find_contacts(input),
            16 => self.resolve(input),
            17 => {
                self.find_contacts(input);
                self.resolve(input);
                self.integrate(input);
            }
            18 => self.integrate(input),
            19 => self.collide_pairs(input),
            20 => _ = self.read(input, |scene, bodies, count| unsafe { klSceneUpdate(scene, bodies, count) }),
            22 if input.one_in(2) => self.name_changes(input),
            21 if input.one_in(4) => unsafe { klSceneReset(self.scene) },
            23 if input.one_in(2) => self.strike(input),
            _ => self.query(input),
        }
    }

    fn add(&mut self, input: &mut Input) {
        let body = bodies::new(input, &self.built);
        self.push(body);
    }

    fn push(&mut self, body: KlBody) {
        if self.bodies.len() < MOST_BODIES {
            self.last_id = self.last_id.map(|id| id + 1);
            self.bodies.push(KlBody { id: self.last_id.unwrap_or(0), ..body });
        }
    }

    fn edit(&mut self, input: &mut Input) {
        if self.bodies.is_empty() {
            return;
        }
        let [index, other] = [(); 2].map(|()| input.below(self.bodies.len()));
        match shown("edit", (input.below(11), index, other)).0 {
            0 => _ = self.bodies.swap_remove(index),
            1 => _ = self.bodies.remove(index),
            2 => self.bodies.swap(index, other),
            3 => self.bodies.rotate_left(index),
            4 => {
                // A row of copies: coincident, touching or apart.
                let (mut body, axis) = (self.bodies[index], input.below(AXES));
                let pitch = body.shape.size[axis] * input.pick(&[2.0, 1.9, 0.0, 3.0]);
                for _ in 0..input.pick(&[1, 2, 4, 18]) {
                    body.position[axis] += pitch;
                    self.push(body);
                }
            }
            10 => {
                let [impulse, point] = shown("blow", [(); 2].map(|()| input.numbers::<AXES>(input.unit)));
                let (before, body) = (format!("{:?}", self.bodies[index]), &mut self.bodies[index]);
                match status(unsafe { klApplyImpulse(body, impulse.as_ptr(), point.as_ptr()) }) {
                    0 => assert!(body.velocity.iter().all(|speed| speed.is_finite())),
                    _ => assert_eq!(format!("{body:?}"), before),
                }
            }
            _ => {
                bodies::edit(input, &self.built, &mut self.bodies[index]);
                shown("edited", self.bodies[index]);
            }
        }
    }

    fn edit_joints(&mut self, input: &mut Input) {
        if !input.one_in(3) {
            let (pair, mut joints) = (self.pair(input), std::mem::take(&mut self.joints));
            let request = Request::new(input, pair);
            self.read(input, |scene, bodies, count| joints.add(&request, (scene, bodies, count)));
            self.joints = joints;
        }
        if input.one_in(2) {
            self.joints.edit(input);
        }
        self.joints.commit(self.scene);
        self.saved = None;
        self.joints.check_states(self.scene);
    }

    /// Names some bodies, which need not be those that have changed.
    fn name_changes(&mut self, input: &mut Input) {
        let indices: Vec<_> = (0..input.below(2 * MOST_BODIES)).map(|index| index as i32 / 2).collect();
        let indices = shown("named", [indices, vec![input.integer(1)]].concat());
        let code = status(unsafe { klSceneChanged(self.scene, indices.as_ptr(), indices.len() as i32) });
        assert_eq!(code < 0, indices.iter().any(|&index| index < 0));
    }

    /// Frees geometry that the scene has seen, and gives its bodies another, perhaps at the same address.
    fn replace_geometry(&mut self, input: &mut Input) {
        self.saved = None;
        let old = self.built.pop().map(|geometry| geometry.pointer.cast_const());
        self.built.extend(Geometry::new(input, &self.built));
        for body in self.bodies.iter_mut().filter(|body| Some(body.shape.geometry) == old) {
            body.shape = shapes::any(input, &self.built);
        }
    }

    fn configure(&mut self, input: &mut Input) {
        let (lender, layout) = (!input.one_in(3)).then(|| Lender::with_layout(input)).unzip();
        let counts = [4, 1, 2, 8].map(|n| input.integer(n));
        let mixes = [0, 0, 0, 1, 2, 3, 4, input.integer(5)];
        let settings = KlSettings {
            layout: layout.as_ref().map_or(ptr::null(), ptr::from_ref),
            gravity: input.numbers(5.0 * input.unit),
            unitsPerMeter: input.size(),
            bounceThreshold: input.size(),
            linearDamping: input.pick(&[0.0, 1.0]) * input.size(),
            angularDamping: input.pick(&[0.0, 1.0]) * input.size(),
            unitsPerSecond: input.pick(&[0.0, 0.0, 60.0]) * input.magnitude(1.0),
            contactHertz: input.pick(&[0.0, 10.0]) * input.magnitude(1.0),
            frictionMix: input.pick(&mixes),
            restitutionMix: input.pick(&mixes),
            contactHook: input.one_in(2).then_some(hook),
            contactHookUser: ptr::without_provenance_mut(input.number(1.0).to_bits() as usize),
            flags: input.below(4) as u32,
            substeps: input.pick(&counts),
            iterations: input.pick(&counts[1..3]),
            workers: input.integer(2),
            ..default_settings(input)
        };
        if status(unsafe { klSceneConfigure(self.scene, &shown("settings", settings)) }) == 0 {
            (self.lender, self.saved) = (lender.unwrap_or_default(), None);
        }
    }

    /// Makes a call that must leave the bodies alone.
    fn read(&mut self, input: &mut Input, call: impl FnOnce(*mut KlScene, *mut c_void, i32) -> i32) -> i32 {
        let (code, moved) = self.lender.lend(input, &mut self.bodies, |bodies, count| call(self.scene, bodies, count));
        assert!(moved.is_empty(), "{moved:?} changed");
        status(code)
    }

    /// Makes a call that moves bodies, and returns how many it skipped.
    fn write(&mut self, input: &mut Input, call: impl FnOnce(*mut KlScene, *mut c_void, i32) -> i32) -> i32 {
        let (code, moved) = self.lender.lend(input, &mut self.bodies, |bodies, count| call(self.scene, bodies, count));
        let (code, mut bad) = (shown("skipped", status(code)), Output::new(self.bodies.len()));
        let listed = unsafe { klBadBodies(self.scene, bad.pointer(), bad.capacity()) };
        let bad = bad.written(listed);
        assert!(code < 0 || code == listed);
        assert!(bad.iter().all(|bad| status(bad.error) < 0));
        assert!(moved.iter().all(|&index| code >= 0 && bad.iter().all(|bad| bad.index != index)), "{moved:?} changed");
        for bad in bad {
            let member = unsafe { CStr::from_ptr(klBadMember(self.scene, bad.index)) };
            assert!(!member.is_empty() || matches!(bad.error, KL_ERROR_NULL | KL_ERROR_NOT_FINITE));
        }
        code
    }

    fn strike(&mut self, input: &mut Input) {
        let [impulse, point] = shown("blow", [(); 2].map(|()| input.numbers::<AXES>(input.unit)));
        let [index, _] = self.pair(input);
        let (code, moved) = self.lender.lend(input, &mut self.bodies, |bodies, count| unsafe {
            klSceneApplyImpulse(self.scene, bodies, count, index, impulse.as_ptr(), point.as_ptr())
        });
        assert!(status(code) <= 0 && moved.iter().all(|&moved| code == 0 && moved == index), "{moved:?} changed");
    }

    pub fn step(&mut self, input: &mut Input) {
        let dt = time_step(input);
        for _ in 0..input.pick(&[1, 1, 2, 8]) {
            shown("bodies", &self.bodies);
            self.write(input, |scene, bodies, count| unsafe { klStep(scene, bodies, count, dt) });
        }
        self.check_lists(input);
    }

    fn check_lists(&self, input: &mut Input) {
        self.joints.check_states(self.scene);
        let (mut contacts, mut events) = (Output::new(input.pick(&[32, 2])), Output::new(input.below(8)));
        let count = unsafe { klSceneContacts(self.scene, contacts.pointer(), contacts.capacity()) };
        contacts.written(count).iter().for_each(check_contact);
        let count = unsafe { klSceneEvents(self.scene, events.pointer(), events.capacity()) };
        assert!(events.written(count).iter().all(|event| matches!(event.began, 0 | 1)));
        assert!(status(unsafe { klIsAsleep(self.scene, input.below(MOST_BODIES) as i32 - 1) }) <= 1);
    }

    fn integrate(&mut self, input: &mut Input) {
        let dt = time_step(input);
        self.write(input, |scene, bodies, count| unsafe { klIntegrate(scene, bodies, count, dt) });
    }

    fn find_pairs(&mut self, input: &mut Input) {
        let (margin, mut out) = (shown("margin", input.margin()), Output::<[i32; 2]>::new(input.below(32)));
        let found = self.read(input, |scene, bodies, count| unsafe {
            klFindPairs(scene, bodies, count, margin, out.pointer().cast(), out.capacity())
        });
        assert!(out.written(found).iter().all(|&[a, b]| a != b && self.has(a) && self.has(b)));
    }

    fn find_contacts(&mut self, input: &mut Input) {
        let (margin, mut out) = (shown("margin", input.margin()), Output::new(input.pick(&[32, 32, 3, 0])));
        let found = self.read(input, |scene, bodies, count| unsafe {
            klFindContacts(scene, bodies, count, margin, out.pointer(), out.capacity())
        });
        self.contacts = out.written(found).to_vec();
        self.contacts.iter().for_each(check_contact);
        assert!(self.contacts.iter().flat_map(|contact| contact.bodies).all(|index| self.has(index)));
    }

    fn resolve(&mut self, input: &mut Input) {
        if input.one_in(3) {
            let contact = shown("own contact", self.own_contact(input));
            self.contacts.push(contact);
        }
        let (dt, mut contacts) = (time_step(input), Output::holding(&self.contacts));
        let code = self.write(input, |scene, bodies, count| unsafe {
            klResolveContacts(scene, bodies, count, contacts.pointer(), contacts.capacity(), dt)
        });
        for (before, after) in self.contacts.iter().zip(contacts.all()) {
            let rest = KlContact { impulses: before.impulses, friction: before.friction, ..*after };
            assert!(bytes_of(before) == bytes_of(if code < 0 { after } else { &rest }), "a contact changed");
            assert_finite(&[&after.impulses[..], &after.friction].concat());
        }
    }

    fn own_contact(&self, input: &mut Input) -> KlContact {
        let mut contact = KlContact { bodies: self.pair(input), ..Default::default() };
        let (manifold, up) = (&mut contact.manifold, array::from_fn(|axis| f32::from(axis == 1)));
        let count = input.below(manifold.points.len() + 1);
        manifold.normal = if input.one_in(2) { input.numbers(1.0) } else { up };
        manifold.count = input.integer(count as i32);
        for point in &mut manifold.points[..count] {
            (point.p1, point.p2) = (input.vector(), input.vector());
            (point.depth, point.id) = (input.number(input.unit), input.below(4) as u32);
        }
        contact
    }

    fn collide_pairs(&mut self, input: &mut Input) {
        let pairs: Vec<_> = shown("pairs", (0..input.below(24)).map(|_| self.pair(input)).collect());
        let (margin, mut out) = (shown("margin", input.margin()), Output::new(pairs.len()));
        let touching = self.read(input, |scene, bodies, count| unsafe {
            klCollidePairs(scene, bodies, count, pairs.as_ptr().cast(), out.capacity(), margin, out.pointer())
        });
        let manifolds = out.written(if touching < 0 { 0 } else { out.capacity() });
        let found = manifolds.iter().filter(|manifold| manifold.count != 0).inspect(|found| check_manifold(found));
        assert_eq!(found.count() as i32, touching.max(0));
    }

    fn query(&mut self, input: &mut Input) {
        let shape = shapes::any(input, &self.built);
        let (placed, limit) = (Placed::new(input, shape), input.time_limit());
        let (category, flags) = (input.below(2) as u32, input.pick(&[0, 0, KL_SENSOR, KL_STARTED_INSIDE, 2]));
        let (s, p, q, v) = (&placed.shape, placed.position.as_ptr(), argument(&placed.turn), placed.velocity.as_ptr());
        let (kind, mut out) = (shown("query", (input.below(3), limit)).0, Output::new(input.below(8)));
        let hit = check_hit(limit, |hit| {
            let code = self.read(input, |scene, bodies, count| unsafe {
                let ignore = &KlIgnore { body: bodies, category, flags, ..Default::default() };
                let ignore = if flags == 0 && category == 0 { ptr::null() } else { ptr::from_ref(ignore) };
                match kind {
                    0 => klSceneRayCast(scene, bodies, count, p, v, limit, ignore, hit),
                    1 => klSceneSweep(scene, bodies, count, s, p, q, v, limit, ignore, hit),
                    _ => klSceneOverlap(scene, bodies, count, s, p, q, ignore, out.pointer(), out.capacity()),
                }
            });
            let (hits, overlaps) = if kind < 2 { (code, 0) } else { (0, code) };
            assert!(out.written(overlaps).iter().all(|&index| self.has(index)));
            hits
        });
        assert!(hit.is_none_or(|hit| self.has(hit.body)));
    }

    /// Moves a character for a few frames, with steps between them.
    fn walk(&mut self, input: &mut Input) {
        let Some(mut character) = characters::new(input, &self.built) else { return };
        for _ in 0..input.pick(&[1, 2, 4, 8]) {
            let (dt, mut walk) = (time_step(input), characters::Move::new(input, character));
            if input.one_in(4) {
                self.write(input, |scene, bodies, count| unsafe { klStep(scene, bodies, count, dt) });
            }
            let code = self.read(input, |scene, bodies, count| walk.call(scene, bodies, count, dt));
            character = walk.checked(code, |index| self.has(index));
        }
    }

    fn pierce(&mut self, input: &mut Input) {
        let ([origin, direction], limit) = shown("ray", ([(); 2].map(|()| input.vector::<AXES>()), input.time_limit()));
        let ignore = KlIgnore { flags: input.pick(&[0, KL_STARTED_INSIDE]), ..Default::default() };
        let (p, v, mut out) = (origin.as_ptr(), direction.as_ptr(), Output::new(input.below(8)));
        let found = self.read(input, |scene, bodies, count| unsafe {
            klSceneRayCastAll(scene, bodies, count, p, v, limit, &ignore, out.pointer(), out.capacity())
        });
        let hits = out.written(found);
        hits.iter().for_each(|hit| assert_sound(hit, limit));
        assert!(hits.is_sorted_by_key(|hit| hit.t) && hits.iter().all(|hit| self.has(hit.body)));
    }

    fn has(&self, index: i32) -> bool {
        (0..self.bodies.len() as i32).contains(&index)
    }

    /// Two bodies, as a rule.
    fn pair(&self, input: &mut Input) -> [i32; 2] {
        let count = self.bodies.len().max(2);
        let first = input.below(count);
        [first, (first + 1 + input.below(count - 1)) % count].map(|index| input.integer(index as i32))
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { klSceneDestroy(self.scene) }
    }
}

fn default_settings(input: &Input) -> KlSettings {
    let mut out = Output::new(1);
    let code = unsafe { klDefaultSettings(out.pointer(), size_of::<KlSettings>()) };
    let settings = out.unless_failed(code).expect("the size is right");
    let unit = input.unit.clamp(1e-9, 1e9);
    KlSettings { gravity: settings.gravity.map(|pull| pull * unit), unitsPerMeter: unit, ..settings }
}

/// Some are long enough for bodies to fall asleep within a few steps.
fn time_step(input: &mut Input) -> f32 {
    let scale = input.pick(&[1.0 / 60.0, 1.0 / 60.0, 0.1]);
    shown("dt", input.magnitude(scale))
}

fn check_contact(contact: &KlContact) {
    check_manifold(&shown("contact", contact).manifold);
    assert_finite(&[&contact.impulses[..], &contact.friction].concat());
}

/// Writes the number whose bits are `user` into a member of the rule that the contact's bodies choose.
unsafe extern "C" fn hook(contact: *const KlContact, rule: *mut KlContactRule, user: *mut c_void) {
    let (contact, rule, number) = (unsafe { &*contact }, unsafe { &mut *rule }, f32::from_bits(user.addr() as u32));
    check_contact(contact);
    match (contact.bodies[0] + contact.bodies[1]) % 4 {
        0 => rule.enabled = 1 - rule.enabled,
        1 => rule.friction = number,
        2 => rule.restitution = number,
        _ => rule.surfaceVelocity[0] = number,
    }
}
