//! An engine that saves and loads, and all that it can see of its scene.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::ptr;

use super::rig::Rig;
use super::walker::Walker;
use super::*;
use crate::structs::{Form, Structs};

thread_local!(static HOOKED: RefCell<Vec<KlContact>> = const { RefCell::new(Vec::new()) });

/// Notes the call. It disables some contacts, and makes belts of others.
pub unsafe extern "C" fn hook(contact: *const KlContact, rule: *mut KlContactRule, _: *mut c_void) {
    let (contact, rule) = unsafe { (&*contact, &mut *rule) };
    HOOKED.with_borrow_mut(|calls| calls.push(*contact));
    match (contact.bodies[0] + contact.bodies[1]) % 4 {
        0 => rule.enabled = 0,
        1 => rule.surfaceVelocity[0] = 0.01,
        _ => rule.friction *= 0.5,
    }
}

/// What an engine keeps beside a snapshot.
#[derive(Clone)]
pub struct State {
    bodies: Vec<KlBody>,
    structs: Option<Structs<KlBody>>,
    joints: Vec<KlJoint>,
    settings: KlSettings,
}

/// Answers, each with its name.
pub type Seen = Vec<(&'static str, Vec<u8>)>;

#[track_caller]
pub fn assert_same(found: &Seen, expected: &Seen, when: &str) {
    assert_eq!(found.len(), expected.len());
    for ((name, found), (_, expected)) in found.iter().zip(expected) {
        let byte = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
        assert!(found == expected, "other {name} {when}, from byte {byte} of {} or {}", found.len(), expected.len());
    }
}

pub struct Peer {
    pub rig: Rig,
    /// If there are any, the scene is given these, and the rig's bodies follow them.
    pub structs: Option<Structs<KlBody>>,
}

impl Peer {
    pub fn new(rig: Rig, form: Option<Form>) -> Self {
        let mut peer = Self { structs: form.map(|form| Structs::new(form, &rig.bodies)), rig };
        peer.configure();
        peer.commit();
        peer
    }

    /// Gives the scene the settings.
    pub fn configure(&mut self) {
        let layout = self.structs.as_ref().map_or(ptr::null(), |structs| &structs.layout);
        assert_eq!(unsafe { klSceneConfigure(self.scene, &KlSettings { layout, ..self.settings }) }, 0);
    }

    /// Drops the scene for a new one.
    pub fn renew_scene(&mut self) {
        std::mem::swap(&mut self.scene, &mut World::weightless().scene);
    }

    pub fn parts(&mut self) -> (*mut KlScene, *mut c_void, i32) {
        let (scene, bodies, count) = self.rig.parts();
        let Some(structs) = &mut self.structs else { return (scene, bodies, count) };
        structs.update(&self.rig.bodies);
        (scene, structs.argument(), count)
    }

    pub fn update(&mut self) {
        let (scene, bodies, count) = self.parts();
        assert!(unsafe { klSceneUpdate(scene, bodies, count) } >= 0);
    }

    /// Takes a step, whole or by its stages. Some bodies may be invalid.
    pub fn advance(&mut self, dt: f32, by_stages: bool) {
        let ((scene, bodies, count), margin) = (self.parts(), 0.1 * self.settings.unitsPerMeter);
        let before = Vec::from_iter((0..count as usize).map(|index| self.motion(index)));
        if by_stages {
            let mut found = listed(|out, room| unsafe { klFindContacts(scene, bodies, count, margin, out, room) });
            assert!(
                unsafe { klResolveContacts(scene, bodies, count, found.as_mut_ptr(), found.len() as i32, dt) } >= 0
            );
            assert!(unsafe { klIntegrate(scene, bodies, count, dt) } >= 0);
        } else {
            assert!(unsafe { klStep(scene, bodies, count, dt) } >= 0);
        }
        for (index, before) in before.into_iter().enumerate() {
            let has_moved = self.motion(index) != before;
            if let Some(structs) = self.structs.as_mut().filter(|_| has_moved) {
                self.rig[index] = structs.read(index);
            }
        }
    }

    /// The bytes of a body's pose and velocities.
    fn motion(&self, index: usize) -> Vec<u8> {
        match &self.structs {
            Some(structs) => bytes(&structs.motion(index)).to_vec(),
            None => bytes(&[self.bodies[index]])[..std::mem::offset_of!(KlBody, inverseMass)].to_vec(),
        }
    }

    pub fn save(&mut self) -> Vec<u8> {
        let (scene, bodies, count) = self.parts();
        listed(|out: *mut u8, capacity| unsafe { klSceneSave(scene, bodies, count, out.cast(), capacity) })
    }

    pub fn try_load(&mut self, snapshot: &[u8]) -> i32 {
        let (scene, bodies, count) = self.parts();
        unsafe { klSceneLoad(scene, bodies, count, snapshot.as_ptr().cast(), snapshot.len() as i32) }
    }

    pub fn state(&mut self) -> State {
        self.parts();
        let (bodies, joints) = (self.bodies.clone(), self.joints.clone());
        State { bodies, structs: self.structs.clone(), joints, settings: self.settings }
    }

    pub fn restore_bodies(&mut self, state: &State) {
        (self.bodies, self.structs) = (state.bodies.clone(), state.structs.clone());
    }

    /// Goes back to a save.
    #[track_caller]
    pub fn load(&mut self, state: &State, snapshot: &[u8]) {
        self.restore_bodies(state);
        (self.joints, self.settings) = (state.joints.clone(), state.settings);
        self.configure();
        self.commit();
        assert_eq!(self.try_load(snapshot), 0);
    }

    /// Whether each body of the last call sleeps.
    pub fn sleepers(&self) -> Vec<u8> {
        (0..).map_while(|index| u8::try_from(unsafe { klIsAsleep(self.scene, index) }).ok()).collect()
    }

    /// All that the scene tells, and the calls of the hook since the last look.
    pub fn look(&mut self) -> Seen {
        let (parts @ (scene, bodies, count), unit) = (self.parts(), f64::from(self.settings.unitsPerMeter));
        let [from, along] = [DVec3::new(-15.0, 0.4, 0.0), X].map(|vector| narrow(vector * unit));
        let (p, v, probe) = (from.as_ptr(), along.as_ptr(), body(&shape(KL_SPHERE, X * 14.0 * unit), 0.0));
        let hits =
            listed(|out, room| unsafe { klSceneRayCastAll(scene, bodies, count, p, v, 40.0, ptr::null(), out, room) });
        let mut overlaps = listed(|out, room| unsafe {
            klSceneOverlap(scene, bodies, count, &probe.shape, p, turn(&probe), ptr::null(), out, room)
        });
        overlaps.sort_unstable();
        let mut walker = Walker::of(&shape(KL_CAPSULE, DVec3::splat(0.4 * unit)), Y * 3.0 * unit);
        walker.move_among(parts, DVec3::new(40.0, -200.0, 0.0) * unit);
        vec![
            ("bodies", (0..count as usize).flat_map(|index| self.motion(index)).collect()),
            ("events", bytes(&self.events()).to_vec()),
            ("contacts", bytes(&self.contacts()).to_vec()),
            ("joints", bytes(&self.states()).to_vec()),
            ("sleepers", self.sleepers()),
            ("calls of the hook", bytes(&HOOKED.take()).to_vec()),
            ("hits of a ray", bytes(&hits).to_vec()),
            ("overlaps", bytes(&overlaps).to_vec()),
            ("moves of a character", [bytes(&walker.character.position), bytes(&walker.hits)].concat()),
        ]
    }
}

impl Deref for Peer {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl DerefMut for Peer {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}
