//! A game that does a little of everything. What happens in a frame follows from the script and the frame's number.

use super::large::tell;
use super::peer::{Peer, Seen, State, hook};
use super::rig::{FIXED, Rig, line};
use super::*;
use crate::random::Random;
use crate::solid::Handle;
use crate::structs::Form;

/// What sets one game apart from another.
#[derive(Clone, Copy, Debug)]
pub struct Script {
    pub seed: u64,
    pub form: Option<Form>,
    pub flags: u32,
    /// One body in so many has no id.
    pub unnumbered: u32,
    /// One frame in so many is taken by the stages.
    pub staged: u32,
    /// The units of length in a metre, and those of time in a second.
    pub units: [f32; 2],
    /// Where the level is, in metres.
    pub origin: DVec3,
}

impl Default for Script {
    fn default() -> Self {
        let (seed, never) = (Random::new(AXES).source.u64(..), u32::MAX);
        Self { seed, form: None, flags: 0, unnumbered: never, staged: never, units: [1.0; 2], origin: DVec3::ZERO }
    }
}

/// A hull and a compound of about half a metre, and a mesh whose basin is 8 wide.
pub struct Assets {
    pub hull: KlShape,
    pub compound: KlShape,
    pub mesh: KlShape,
    _handles: [Handle; 3],
}

impl Assets {
    pub fn new(unit: f64) -> Self {
        let mut world = World::weightless();
        let corners = [[-3, -2, -3], [3, -2, -3], [0, -2, 3], [2, 2, 0], [-1, 3, 1], [-4, 0, 0]];
        let hull = Handle::hull(AXES, &corners.map(|at| DVec3::from(at.map(f64::from)) * 0.1 * unit)).unwrap();
        let children = [(KL_BOX, -0.2), (KL_SPHERE, 0.2)]
            .map(|(kind, x)| KlShape { offset: narrow(X * x * unit), ..shape(kind, DVec3::splat(0.2 * unit)) });
        let compound = add_made(&mut world, KL_COMPOUND, 1.0, DVec3::ZERO, |out| unsafe {
            klCompoundCreate(out.cast(), children.as_ptr(), 2)
        });
        let basin = (-4..=4).rev().map(f64::from).map(|x| DVec3::new(x, 0.125 + x * x / 32.0, 0.0) * unit);
        let mesh = add_mesh(&mut world, &track(basin));
        let shape = KlShape { kind: KL_HULL, geometry: hull.geometry.cast(), ..KlShape::default() };
        Self { hull: shape, compound: world[0].shape, mesh: world[1].shape, _handles: [hull, compound, mesh] }
    }
}

/// A game at the point in its frame at which it saves.
#[derive(Clone)]
pub struct Saved {
    frame: u64,
    state: State,
    undo: Option<State>,
    pub snapshot: Vec<u8>,
}

pub struct Game<'a> {
    pub peer: Peer,
    pub script: Script,
    assets: &'a Assets,
    frame: u64,
    /// The bodies as they were before an edit that is to be undone after the save.
    undo: Option<State>,
}

impl<'a> Game<'a> {
    pub fn new(script: Script, assets: &'a Assets) -> Self {
        let [metre, second] = script.units;
        let world = World::falling(metre).with(|settings| {
            (settings.flags, settings.unitsPerSecond) = (script.flags, second);
            settings.contactHook = Some(hook);
            settings.gravity[1] /= second * second;
            settings.bounceThreshold *= metre / second;
        });
        let peer = Peer { rig: Rig::new(world), structs: None };
        let mut game = Self { peer, script, assets, frame: 0, undo: None };
        game.seed(0);
        game.build_level();
        game.build_machines();
        game.peer = Peer::new(game.peer.rig, script.form);
        game
    }

    fn build_level(&mut self) {
        let (world, at) = (&mut self.peer.rig.world, |x, y| self.script.origin + DVec3::new(x, y, 0.0));
        world.wall(DVec3::new(30.0, 1.0, 30.0), at(0.0, -1.0));
        world.add_shape(&self.assets.mesh, 0.0, at(0.0, 0.0));
        world.wall(DVec3::new(0.02, 4.0, 4.0), at(6.0, 4.0));
        for x in [-12.0, -10.0, -8.0] {
            (0..2).for_each(|level| _ = world.cube(at(x, 0.5 + f64::from(level))));
        }
        let fixtures = [(KL_SENSOR, at(-9.0, 1.0)), (KL_SENSOR, at(3.0, 2.0)), (KL_ONE_WAY, at(-2.0, 1.5))];
        for (flags, place) in fixtures.into_iter().chain([(KL_HOOK, at(1.0, 0.8)), (KL_SENSED, at(-9.0, 1.05))]) {
            let fixture = world.wall(DVec3::new(if flags == KL_SENSED { 0.2 } else { 1.2 }, 0.1, 1.0), place);
            world[fixture].flags = flags;
        }
        let lift = world.wall(DVec3::new(1.0, 0.1, 1.0), at(-6.0, 0.5));
        world.cube(at(-6.0, 1.1));
        self.launch(lift, Y * 0.3);
        (0..self.peer.bodies.len()).for_each(|index| self.number(index));
        (0..12).for_each(|_| self.spawn());
    }

    /// A chain that breaks from its hook, and a pendulum that hangs still.
    fn build_machines(&mut self) {
        let (rig, first) = (&mut self.peer.rig, self.script.origin + DVec3::new(10.0, 3.0, 0.0));
        let start = rig.bodies.len();
        let last = rig.chain(KL_HINGE, FIXED, line(first, X * 0.6, 4));
        rig.joints[0].breakForce = -rig.mass(last) as f32 * rig.settings.gravity[1];
        rig.chain(KL_BALL_JOINT, FIXED, line(first + X * 8.0, -Y * 0.5, 2));
        (start..self.peer.bodies.len()).for_each(|index| self.number(index));
        let Rig { world, joints } = &mut self.peer.rig;
        for (joint, id) in joints.iter_mut().zip(1..).filter(|(_, id)| id % 3 != 0) {
            joint.ids = joint.bodies.map(|index| world.bodies.get(index as usize).map_or(0, |body| body.id));
            joint.id = id;
        }
    }

    fn seed(&mut self, part: u64) {
        self.peer.random.source.seed(self.script.seed ^ (4 * self.frame + part).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.peer.random.one_in(count)
    }

    fn number(&mut self, index: usize) {
        let id = self.peer.random.source.u32(1..);
        self.peer[index].id = if self.one_in(self.script.unnumbered) { 0 } else { id };
    }

    /// In metres a second.
    fn launch(&mut self, index: usize, velocity: DVec3) {
        self.peer.launch(index, velocity / f64::from(self.script.units[1]));
    }

    fn draw_shape(&mut self) -> KlShape {
        let size = (DVec3::splat(0.3) + self.peer.random.point(0.1)) * f64::from(self.script.units[0]);
        match self.peer.random.source.usize(..2 * AXES + 1) {
            0 => self.assets.hull,
            1 => self.assets.compound,
            kind => shape([KL_SPHERE, KL_BOX, KL_CAPSULE, KL_CYLINDER, KL_CONE][kind - 2], size),
        }
    }

    fn spawn(&mut self) {
        let (shape, place) = (self.draw_shape(), self.peer.random.point(1.0) * DVec3::new(3.0, 1.0, 0.5) + Y * 2.0);
        let index = self.peer.add_shape(&shape, 1.0, self.script.origin + place);
        self.peer.tumble(index, 2.0 / f64::from(self.script.units[1]));
        self.peer[index].rollingResistance = 0.03 * self.script.units[0] * f32::from(self.one_in(2));
        self.number(index);
    }

    /// Any body but the ground, while that is the first.
    fn draw_index(&mut self) -> usize {
        let count = self.peer.bodies.len();
        self.peer.random.source.usize(1..count)
    }

    fn edit_body(&mut self) {
        let (index, drift, [metre, second]) = (self.draw_index(), self.peer.random.point(1.0), self.script.units);
        let (place, choice) = (self.peer.at(index), self.peer.random.source.u32(..14));
        let body = &mut self.peer[index];
        match choice {
            0 => body.friction = 0.3 + drift.x.abs() as f32,
            1 => body.restitution = 0.5,
            2 => body.flags ^= [KL_SENSOR, KL_HOOK, KL_ENGINE_MOVES][index % 3],
            3 => (body.category, body.ignore) = (2, body.ignore ^ 2),
            4 => body.friction = -body.friction,
            5 => body.velocity = body.velocity.map(|speed| 0.5 * speed),
            6 => body.linearDamping = 0.1 / second,
            7 if body.inverseMass > 0.0 => body.force[0] = metre / (body.inverseMass * second * second),
            // Its step overflows.
            8 if body.inverseMass > 0.0 => (body.position[0], body.velocity[0]) = (9.999e17, 9e17),
            9 => self.peer.put(index, place + drift * 0.01),
            10 => self.peer.put(index, place + drift.abs()),
            11 if body.inverseMass > 0.0 => {
                set_spin(body, DVec3::Z * 80.0 / f64::from(second));
                self.launch(index, (X + drift * 0.2) * 150.0);
            }
            _ => self.launch(index, drift * f64::from(choice % 2)),
        }
    }

    fn edit_array(&mut self) {
        let [index, other] = [(); 2].map(|()| self.draw_index());
        match self.peer.random.source.u32(..8) {
            0 => _ = self.peer.bodies.remove(index),
            1 => _ = self.peer.bodies.swap_remove(index),
            2 => self.peer.bodies.swap(index, other),
            3 => self.peer.bodies[index..].rotate_left(1),
            4 => self.peer[index].shape = self.draw_shape(),
            _ => self.spawn(),
        }
    }

    fn edit_joints(&mut self) {
        let Rig { world, joints } = &mut self.peer.rig;
        let (index, count) = (world.random.source.usize(..joints.len()), joints.len());
        match world.random.source.u32(..5) {
            0 => joints.rotate_left(index),
            1 => joints[index].flags ^= KL_JOINT_COLLIDE,
            2 if count > 4 => _ = joints.remove(index),
            3 => joints.push(KlJoint { id: 0, ..joints[index] }),
            _ => (joints[index].turn[0].speed, joints[index].turn[0].maxMotorForce) = (0.01, 0.01),
        }
        self.peer.commit();
    }

    /// Makes a change, and names the bodies that it has changed.
    fn telling(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.peer.bodies.clone();
        change(self);
        let pairs = before.iter().zip(&self.peer.bodies).enumerate();
        let changed = pairs.filter(|(_, (old, new))| bytes(&[**old]) != bytes(&[**new])).map(|(index, _)| index);
        tell(&self.peer, &Vec::from_iter(changed));
    }

    /// The array changes on one side of a save or the other, so no geometry leaves before it and comes back after.
    fn edit(&mut self, side: u64) {
        self.telling(|game| {
            while game.one_in(5) {
                game.edit_body();
            }
            while game.frame % 2 == side && game.one_in(3) {
                game.edit_array();
            }
        });
        if self.one_in(16) {
            self.edit_joints();
        }
        if self.one_in(120) {
            self.peer.settings.substeps ^= 1;
            self.peer.configure();
        }
        if self.one_in(8) {
            self.peer.update();
        }
    }

    /// Plays up to the save.
    pub fn begin_frame(&mut self) {
        self.seed(1);
        self.edit(0);
        self.edit(0);
        self.undo = self.one_in(3).then(|| self.peer.state());
        if self.undo.is_some() {
            self.telling(|game| {
                (0..3).for_each(|_| game.edit_body());
                game.peer.bodies.pop_if(|last| last.shape.geometry.is_null());
            });
        }
    }

    /// Plays on from the save.
    pub fn end_frame(&mut self) -> Seen {
        self.seed(2);
        if let Some(state) = self.undo.take() {
            self.telling(|game| game.peer.restore_bodies(&state));
        }
        self.edit(1);
        let dt = self.script.units[1] * DT * [1.0, 1.0, 1.0, 2.0, 2.0, 0.1][(self.frame / 2 % 6) as usize];
        let by_stages = self.one_in(self.script.staged);
        self.peer.advance(dt, by_stages);
        self.frame += 1;
        [self.peer.look(), vec![("bad bodies", bytes(&self.peer.bad_bodies()).to_vec())]].concat()
    }

    /// Plays from one save to the next.
    pub fn play(&mut self) {
        self.end_frame();
        self.begin_frame();
    }

    pub fn save(&mut self) -> Saved {
        Saved { frame: self.frame, state: self.peer.state(), undo: self.undo.clone(), snapshot: self.peer.save() }
    }

    #[track_caller]
    pub fn load(&mut self, saved: &Saved) {
        (self.frame, self.undo) = (saved.frame, saved.undo.clone());
        self.peer.load(&saved.state, &saved.snapshot);
    }
}
