//! Bad input to a character gets its error, and changes nothing.

use std::{ptr, slice};

use super::walker::*;
use super::*;

fn try_move(world: &mut World, character: &mut KlCharacter, dt: f32) -> i32 {
    let (scene, bodies, count) = world.parts();
    unsafe { klMoveCharacter(scene, bodies, count, character, dt, ptr::null_mut(), 0) }
}

#[test]
fn bad_member_gets_its_error_and_the_struct_stays_as_it_was() {
    type Spoil = fn(&mut KlCharacter);
    let cases: [(Spoil, i32); 15] = [
        (|it| it.position[1] = f32::NAN, KL_ERROR_NOT_FINITE),
        (|it| it.velocity[0] = 2e18, KL_ERROR_NOT_FINITE),
        (|it| it.up[0] = f32::INFINITY, KL_ERROR_NOT_FINITE),
        (|it| it.skin = f32::NAN, KL_ERROR_NOT_FINITE),
        (|it| it.up = [0.0; AXES], KL_ERROR_RANGE),
        (|it| it.maxSlope = 45.0, KL_ERROR_RANGE),
        (|it| it.maxSlope = -0.1, KL_ERROR_RANGE),
        (|it| it.stepHeight = -1.0, KL_ERROR_RANGE),
        (|it| it.snapDistance = -1.0, KL_ERROR_RANGE),
        (|it| (it.position[0], it.velocity[0]) = (1e18, 1e18), KL_ERROR_RANGE),
        (|it| it.shape.kind = KL_PLANE, KL_ERROR_UNSUPPORTED),
        (|it| it.shape.kind = KL_HULL, KL_ERROR_NULL),
        (|it| it.reserved = 1, KL_ERROR_RESERVED),
        (|it| it.ignore.flags = 2, KL_ERROR_RESERVED),
        (|it| it.structSize -= 4, KL_ERROR_LAYOUT),
    ];
    let mut world = World::on_ground();
    for (spoil, error) in cases {
        let mut character = Walker::new(KL_CAPSULE, Y).character;
        spoil(&mut character);
        let before = character;
        assert_eq!(try_move(&mut world, &mut character, DT), error, "{before:?}");
        assert_eq!(bytes(slice::from_ref(&character)), bytes(slice::from_ref(&before)));
    }
}

#[test]
fn bad_argument_gets_its_error() {
    let (mut world, mut character) = (World::on_ground(), Walker::new(KL_BOX, Y).character);
    assert_eq!(
        [-1.0, f32::NAN].map(|dt| try_move(&mut world, &mut character, dt)),
        [KL_ERROR_RANGE, KL_ERROR_NOT_FINITE]
    );
    let ((scene, bodies, count), size, ball) = (world.parts(), size_of::<KlCharacter>(), shape(KL_SPHERE, X));
    let (character, no_hits) = (&raw mut character, ptr::null_mut());
    unsafe {
        assert_eq!(klMoveCharacter(ptr::null(), bodies, count, character, DT, no_hits, 0), KL_ERROR_NULL);
        assert_eq!(klMoveCharacter(scene, ptr::null(), count, character, DT, no_hits, 0), KL_ERROR_NULL);
        assert_eq!(klMoveCharacter(scene, bodies, count, ptr::null_mut(), DT, no_hits, 0), KL_ERROR_NULL);
        assert_eq!(klMoveCharacter(scene, bodies, count, character, DT, no_hits, 1), KL_ERROR_NULL);
        assert_eq!(klMoveCharacter(scene, bodies, count, character, DT, no_hits, -1), KL_ERROR_RANGE);
        assert_eq!(klCharacterInit(ptr::null_mut(), size, &ball, 1.0), KL_ERROR_NULL);
        assert_eq!(klCharacterInit(character, size, ptr::null(), 1.0), KL_ERROR_NULL);
        assert_eq!(klCharacterInit(character, 8, &ball, 1.0), KL_ERROR_LAYOUT);
        assert_eq!(klCharacterInit(character, size, &ball, 0.0), KL_ERROR_RANGE);
        assert_eq!(klCharacterInit(character, size, &shape(KL_PLANE, X), 1.0), KL_ERROR_UNSUPPORTED);
        assert_eq!(*character, Walker::new(KL_BOX, Y).character);
    }
}

#[test]
fn move_of_no_time_only_gets_out_of_overlap() {
    let (mut world, mut walker) = (World::on_ground(), Walker::new(KL_CAPSULE, Y * -0.2));
    walker.character.velocity[0] = 5.0;
    assert_eq!(try_move(&mut world, &mut walker.character, 0.0), 1);
    near!(walker.feet().length(), 0.0, 1e-5);
    assert!(walker.is_grounded() && walker.velocity() == X * 5.0);
}
