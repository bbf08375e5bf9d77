//! Characters, and what a move must satisfy.

use std::ffi::c_void;

use kolari::ffi::KL_MAX_CHARACTER_HITS;

use super::input::shown;
use super::output::{Output, assert_finite, assert_unit, bytes_of};
use super::queries::assert_sound;
use super::*;

/// `None` when the library refuses the shape.
pub fn new(input: &mut Input, built: &[Geometry]) -> Option<KlCharacter> {
    let (shape, mut out) = (shapes::any(input, built), Output::new(1));
    let code = unsafe { klCharacterInit(out.pointer(), size_of::<KlCharacter>(), &shape, input.unit.clamp(1e-9, 1e9)) };
    let mut character = KlCharacter { position: input.vector(), ..out.unless_failed(code)? };
    if input.one_in(2) {
        (character.orientation, character.up) = (turn(input), input.numbers(1.0));
    }
    if input.one_in(2) {
        (character.skin, character.maxSlope) = (input.margin(), input.magnitude(0.75));
        [character.stepHeight, character.snapDistance] = input.sizes();
    }
    let ground = input.below(4) as i32;
    (character.grounded, character.groundBody) = (input.below(2) as i32, input.integer(ground));
    character.reserved = input.errs().into();
    Some(character)
}

/// One call, and its buffers.
pub struct Move {
    before: KlCharacter,
    character: Output<KlCharacter>,
    hits: Output<KlHit>,
    dt: f32,
}

impl Move {
    /// It may give the character a new velocity.
    pub fn new(input: &mut Input, mut before: KlCharacter) -> Self {
        if !input.one_in(3) {
            let speed = input.unit * input.pick(&[2.0, 2.0, 50.0]);
            before.velocity = input.numbers(speed);
        }
        let hits = Output::new(input.pick(&[KL_MAX_CHARACTER_HITS as usize, 1, 0]));
        Self { before: shown("character", before), character: Output::holding(&[before]), hits, dt: 0.0 }
    }

    pub fn call(&mut self, scene: *const KlScene, bodies: *const c_void, count: i32, dt: f32) -> i32 {
        self.dt = dt;
        let Self { character, hits, .. } = self;
        unsafe { klMoveCharacter(scene, bodies, count, character.pointer(), dt, hits.pointer(), hits.capacity()) }
    }

    /// The character after a call that returned `code`. `is_body` says whether an index is in the array.
    pub fn checked(&self, code: i32, is_body: impl Fn(i32) -> bool) -> KlCharacter {
        let (after, hits) = (shown("moved", self.character.all()[0]), self.hits.written(code));
        if code < 0 {
            assert!(bytes_of(&after) == bytes_of(&self.before), "the character changed");
            return after;
        }
        let KlCharacter { position, velocity, grounded, groundBody, groundNormal, groundVelocity, .. } = after;
        let written =
            KlCharacter { position, velocity, grounded, groundBody, groundNormal, groundVelocity, ..self.before };
        assert!(bytes_of(&after) == bytes_of(&written), "a stray write");
        assert_finite([position, velocity, groundNormal, groundVelocity].as_flattened());
        assert!(code <= KL_MAX_CHARACTER_HITS && hits.iter().all(|hit| is_body(hit.body)));
        hits.iter().for_each(|hit| assert_sound(hit, self.dt));
        if grounded == 1 {
            assert!(is_body(groundBody) && code > 0);
            assert_unit(&groundNormal);
        } else {
            assert_eq!((grounded, groundBody), (0, -1));
        }
        after
    }
}
