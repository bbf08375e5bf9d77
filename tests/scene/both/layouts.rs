//! The engine's own structs give the bits of `KlBody`, and nothing in them is written but the motion.

use std::mem::offset_of;
use std::ptr;

use super::*;

/// Odd, so that bodies and their members fall at every alignment.
const STRIDE: usize = 341;

/// A member: its place in a layout, and its bytes in a `KlBody`.
struct Member(fn(&mut KlLayout) -> &mut i32, usize, usize);

macro_rules! members {
    ($($name:ident),*) => {
        vec![$(Member(|layout| &mut layout.$name, offset_of!(KlBody, $name), size_of_val(&KlBody::default().$name))),*]
    };
}

fn needed() -> Vec<Member> {
    members![position, velocity, inverseMass, shape]
}

fn turning() -> Vec<Member> {
    members![orientation, angularVelocity, inverseMomentOfInertia]
}

fn optional() -> Vec<Member> {
    members![
        id,
        force,
        torque,
        friction,
        restitution,
        category,
        ignore,
        flags,
        linearDamping,
        angularDamping,
        gravityScale,
        rollingResistance
    ]
}

fn every_member() -> Vec<Member> {
    [needed(), turning(), optional()].into_iter().flatten().collect()
}

/// A made-up struct that has these members in a random order, with gaps between them.
struct Engine {
    layout: KlLayout,
    members: Vec<Member>,
    shapes: Vec<KlShape>,
}

impl Engine {
    fn new(mut members: Vec<Member>, options: u32, world: &mut World) -> Self {
        let mut layout = KlLayout::default();
        assert_eq!(unsafe { klLayoutInit(&mut layout, size_of::<KlLayout>()) }, 0);
        (layout.stride, layout.options) = (STRIDE, options);
        world.random.source.shuffle(&mut members);
        let mut end = 0;
        for Member(place, _, size) in &members {
            let start = end + world.random.source.usize(..6);
            (*place(&mut layout), end) = (start as i32, start + size);
        }
        Self { layout, members, shapes: world.bodies.iter().map(|body| body.shape).collect() }
    }

    /// All the bytes that the engine would hold for these bodies.
    fn memory(&self, bodies: &[KlBody]) -> Vec<u8> {
        let has = |option| self.layout.options & option != 0;
        let mut memory = vec![0xa5; STRIDE * bodies.len()];
        for ((body, own), shape) in bodies.iter().zip(memory.chunks_mut(STRIDE)).zip(&self.shapes) {
            for &Member(place, offset, size) in &self.members {
                let mut value = bytes(&[*body])[offset..][..size].to_vec();
                if offset == offset_of!(KlBody, orientation) && has(KL_XYZW) {
                    value.rotate_left(4);
                } else if offset == offset_of!(KlBody, inverseMomentOfInertia) && has(KL_DIAGONAL_INERTIA) {
                    value = value.chunks(4).step_by(4).flatten().copied().collect();
                } else if offset == offset_of!(KlBody, shape) && has(KL_SHAPE_POINTER) {
                    value = ptr::from_ref(shape).expose_provenance().to_ne_bytes().to_vec();
                }
                own[*place(&mut self.layout.clone()) as usize..][..value.len()].copy_from_slice(&value);
            }
        }
        memory
    }

    fn scene(&self) -> World {
        World::falling(1.0).with(|settings| settings.layout = &self.layout)
    }

    fn step(&self, scene: &World, memory: &mut [u8]) -> i32 {
        let mut pointers: Vec<_> = memory.chunks_mut(STRIDE).map(<[u8]>::as_mut_ptr).collect();
        let by_pointer = self.layout.options & KL_BODY_POINTERS != 0;
        let array = if by_pointer { pointers.as_mut_ptr().cast() } else { memory.as_mut_ptr().cast() };
        unsafe { klStep(scene.scene, array, pointers.len() as i32, DT) }
    }

    /// Steps beside an array of `KlBody`, with an edit now and then, and compares every byte.
    fn follow(&self, world: &mut World) {
        let (scene, mut memory) = (self.scene(), self.memory(&world.bodies));
        for step in 1..=90 {
            world.step();
            assert_eq!(self.step(&scene, &mut memory), 0);
            assert!(memory == self.memory(&world.bodies), "step {step} of {:?}", self.layout);
            if step % 20 == 0 {
                world[step / 20].velocity[1] += 2.0;
                memory = self.memory(&world.bodies);
            }
        }
    }
}

fn room() -> World {
    let mut world = World::falling(1.0);
    world.fill_room(3, 3.0);
    world
}

#[test]
fn every_form_of_layout_gives_the_bits_of_the_ready_made_body() {
    for options in 0..if AXES == 3 { 16 } else { 4 } {
        let mut world = room();
        world.random.source.seed(options.into());
        world.number();
        for (index, body) in world.bodies.iter_mut().enumerate().filter(|(_, body)| body.inverseMass > 0.0) {
            (body.friction, body.restitution) = (index as f32 / 20.0, index as f32 / 40.0);
            (body.category, body.ignore) = (1 << (index % 4), u32::from(index % 5 == 0));
            (body.force[0], body.flags) = (0.1, [0, 0, 0, 0, 0, KL_SENSOR, KL_ENGINE_MOVES][index % 7]);
            (body.linearDamping, body.angularDamping, body.rollingResistance) = (0.1, 0.2, 0.01);
            (body.gravityScale, body.flags) = (0.5 + index as f32 / 20.0, body.flags | KL_SCALE_GRAVITY);
            set_torque(body, 0.02);
        }
        Engine::new(every_member(), options, &mut world).follow(&mut world);
    }
}

#[test]
fn batch_through_a_layout_gives_the_bits_of_the_ready_made_body() {
    let mut world = room();
    (0..60).for_each(|_| world.step());
    let engine = Engine::new(every_member(), KL_SHAPE_POINTER, &mut world);
    let count = world.bodies.len() as i32;
    let pairs: Vec<[i32; 2]> = (0..count).flat_map(|second| (0..second).map(move |first| [first, second])).collect();
    let collide = |scene, bodies: *const u8| {
        let (mut found, length) = (vec![KlManifold::default(); pairs.len()], pairs.len() as i32);
        let touching = unsafe {
            klCollidePairs(scene, bodies.cast(), count, pairs.as_ptr().cast(), length, 0.1, found.as_mut_ptr())
        };
        assert!(touching > 3);
        found
    };
    let (own, memory) = (engine.scene(), engine.memory(&world.bodies));
    assert_eq!(collide(own.scene, memory.as_ptr()), collide(world.scene, world.bodies.as_ptr().cast()));
}

#[test]
fn absent_members_read_as_those_of_a_new_body() {
    let mut world = room();
    Engine::new(needed().into_iter().chain(turning()).collect(), 0, &mut world).follow(&mut world);

    let mut world = room();
    for body in &mut world.bodies {
        set_rotation(body, DQuat::IDENTITY);
        set_inverse_inertia(body, DMat3::ZERO);
    }
    Engine::new(needed(), 0, &mut world).follow(&mut world);
}

#[test]
fn edit_to_any_word_wakes_the_body() {
    for in_our_order in [false, true] {
        let mut world = World::weightless();
        world.cube(DVec3::ZERO);
        let mut engine = Engine::new(every_member(), 0, &mut world);
        if in_our_order {
            engine.members.iter().for_each(|Member(place, offset, _)| *place(&mut engine.layout) = *offset as i32);
        }
        let (scene, memory) = (engine.scene().with(|settings| settings.gravity[1] = 0.0), engine.memory(&world.bodies));
        for Member(place, _, size) in engine.members.iter().filter(|member| member.1 != offset_of!(KlBody, shape)) {
            for byte in (*place(&mut engine.layout.clone()) as usize..).take(*size).step_by(4) {
                let mut edited = memory.clone();
                (0..60).for_each(|_| assert_eq!(engine.step(&scene, &mut edited), 0));
                assert!(scene.is_asleep(0));
                edited[byte] ^= 1;
                assert_eq!(engine.step(&scene, &mut edited), 0);
                assert!(!scene.is_asleep(0), "byte {byte} of {:?}", engine.layout);
            }
        }
    }
}

#[test]
fn edit_to_a_shape_behind_a_pointer_is_noticed() {
    let mut world = World::on_ground();
    let cube = world.cube(Y * 0.5);
    let mut engine = Engine::new(every_member(), KL_SHAPE_POINTER, &mut world);
    let (scene, mut memory) = (engine.scene(), engine.memory(&world.bodies));
    (0..180).for_each(|_| assert_eq!(engine.step(&scene, &mut memory), 0));
    assert!(scene.is_asleep(cube));
    engine.shapes[0].size[1] = 0.5;
    assert_eq!(engine.step(&scene, &mut memory), 0);
    assert!(!scene.is_asleep(cube));
}

#[test]
fn query_ignores_a_body_by_the_address_of_the_engines_struct() {
    for options in [0, KL_BODY_POINTERS] {
        let mut world = World::weightless();
        let (_, far) = (world.cube(X * 2.0), world.cube(X * 4.0));
        let engine = Engine::new(every_member(), options, &mut world);
        let (scene, memory) = (engine.scene(), engine.memory(&world.bodies));
        let pointers: Vec<_> = memory.chunks(STRIDE).map(<[u8]>::as_ptr).collect();
        let array = if options == 0 { memory.as_ptr().cast() } else { pointers.as_ptr().cast() };
        let (ignore, mut hit) = (KlIgnore { body: pointers[0].cast(), ..Default::default() }, KlHit::default());
        let (origin, along) = ([0.0; AXES], narrow(X));
        let found =
            unsafe { klSceneRayCast(scene.scene, array, 2, origin.as_ptr(), along.as_ptr(), 9.0, &ignore, &mut hit) };
        assert_eq!((found, hit.body, hit.t), (1, far as i32, 3.5));
    }
}

#[test]
fn null_body_and_null_shape_are_invalid_bodies() {
    let mut world = room();
    let engine = Engine::new(every_member(), KL_BODY_POINTERS | KL_SHAPE_POINTER, &mut world);
    let (scene, mut memory) = (engine.scene(), engine.memory(&world.bodies));
    assert_eq!(engine.step(&scene, &mut memory), 0);
    memory[engine.layout.shape as usize..][..size_of::<usize>()].fill(0);
    let mut pointers: Vec<_> = memory.chunks_mut(STRIDE).map(<[u8]>::as_mut_ptr).collect();
    pointers[2] = ptr::null_mut();
    for _ in 0..2 {
        assert_eq!(unsafe { klStep(scene.scene, pointers.as_mut_ptr().cast(), pointers.len() as i32, DT) }, 2);
        assert_eq!(scene.bad_bodies(), [0, 2].map(|index| KlBadBody { index, error: KL_ERROR_NULL }));
        assert_eq!([0, 2].map(|index| scene.bad_member(index)), ["shape", ""]);
    }
}

#[test]
fn member_that_a_new_layout_lacks_is_forgotten() {
    let mut world = World::weightless();
    let cube = world.cube(DVec3::ZERO);
    world[cube].force[0] = 60.0;
    let mut layout = Engine::new(Vec::new(), 0, &mut world).layout;
    layout.stride = size_of::<KlBody>();
    needed().into_iter().for_each(|Member(place, offset, _)| *place(&mut layout) = offset as i32);
    world.step();
    let mut world = world.with(|settings| settings.layout = &layout);
    world.step();
    near!(world.velocity(cube).x, 1.0, 1e-5);
}

#[test]
fn layout_that_cannot_be_right_is_refused() {
    let mut world = World::weightless();
    let right = Engine::new(every_member(), 0, &mut world).layout;
    let answer = |change: &dyn Fn(&mut KlLayout)| {
        let mut layout = right;
        change(&mut layout);
        unsafe { klSceneConfigure(world.scene, &KlSettings { layout: &layout, ..world.settings }) }
    };
    for (index, Member(place, _, size)) in every_member().into_iter().enumerate() {
        assert_eq!(answer(&|layout| *place(layout) = (STRIDE - size) as i32), 0);
        assert_eq!(answer(&|layout| *place(layout) = (STRIDE - size + 1) as i32), KL_ERROR_LAYOUT);
        assert_eq!(answer(&|layout| *place(layout) = -2), KL_ERROR_LAYOUT);
        assert_eq!(answer(&|layout| *place(layout) = i32::MAX), KL_ERROR_LAYOUT);
        assert_eq!(answer(&|layout| *place(layout) = -1), if index < 6 { KL_ERROR_LAYOUT } else { 0 });
        for Member(other, _, size) in &every_member()[..index] {
            assert_eq!(answer(&|layout| *place(layout) = *other(layout) + *size as i32 - 1), KL_ERROR_LAYOUT);
        }
    }
    assert_eq!(answer(&|layout| layout.stride = 0), KL_ERROR_LAYOUT);
    assert_eq!(answer(&|layout| layout.structSize = 8), KL_ERROR_LAYOUT);
    assert_eq!(answer(&|layout| layout.options = if AXES == 3 { 2 * KL_MASK } else { KL_XYZW }), KL_ERROR_RESERVED);
}
