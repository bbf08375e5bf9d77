//! The character controller.

use libc::{c_int, c_void};

use super::handle::Handle;
use super::query::read_scene;
use super::settings::checked_metre;
use super::sized::{Growing, read_sized, write_sized};
use super::{KlScene2D, KlScene3D};
use crate::error::contained;
use crate::ffi::entry::answer;
use crate::ffi::pointer::{OutList, read};
use crate::math::{D2, D3, checked_size};
use crate::scene::{MAX_CHARACTER_HITS, Moved, check_character_shape};
use crate::sync::{
    Abi, CharacterStruct, KlCharacter2D, KlCharacter3D, KlHit2D, KlHit3D, KlShape2D, KlShape3D, checked_shape,
};

/// The most surfaces that klMoveCharacter reports.
pub const KL_MAX_CHARACTER_HITS: c_int = 16;
const _: () = assert!(KL_MAX_CHARACTER_HITS as usize == MAX_CHARACTER_HITS);

unsafe fn init<D: Abi, C: CharacterStruct<D> + Growing>(
    out: *mut C,
    size: usize,
    shape: *const D::Shape,
    metre: f32,
) -> c_int {
    answer(|| {
        let shape = unsafe { read(shape) }?;
        check_character_shape(&unsafe { checked_shape::<D>(&shape) }?.0)?;
        unsafe { write_sized(out, size, C::new(size, shape, checked_metre(metre)?)) }.map(|()| 0)
    })
}

/// Fills in a character of this shape, in the air at the origin, with the defaults. Those that are lengths are multiplied
/// by unitsPerMeter. structSize is sizeof(KlCharacter3D).
///
/// Returns 0, or KL_ERROR_UNSUPPORTED for a plane, a mesh or a compound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCharacterInit3D(
    character: *mut KlCharacter3D,
    structSize: usize,
    shape: *const KlShape3D,
    unitsPerMeter: f32,
) -> c_int {
    unsafe { init::<D3, _>(character, structSize, shape, unitsPerMeter) }
}

/// The 2D twin of klCharacterInit3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCharacterInit2D(
    character: *mut KlCharacter2D,
    structSize: usize,
    shape: *const KlShape2D,
    unitsPerMeter: f32,
) -> c_int {
    unsafe { init::<D2, _>(character, structSize, shape, unitsPerMeter) }
}

unsafe fn move_character<D: Abi, C: CharacterStruct<D> + Growing>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    character: *mut C,
    dt: f32,
    hits: *mut D::Hit,
    capacity: c_int,
) -> c_int {
    answer(|| {
        let (mut copy, hits) = unsafe { (read_sized(character)?, OutList::new(hits, capacity)?) };
        let (scene, bodies) = unsafe { read_scene(scene, bodies, count, &copy.ignore()) }?;
        let ((shape, checked), dt, mut moved) = (unsafe { copy.checked() }?, checked_size(dt)?, Moved::default());
        contained(|| scene.move_character(&bodies, &shape, &checked, dt, &mut moved))?;
        copy.set_moved(&moved);
        unsafe { write_sized(character, copy.size(), copy) }?;
        Ok(hits.fill(moved.hits.iter().map(|(hit, body)| D::hit(&hit.projected(), body.cast_signed()))))
    })
}

/// Moves a character for a time dt. Call it once a frame, after klStep3D and with its dt. The character rides its ground,
/// gets out of any overlap, and then moves and slides among the bodies that klSceneRayCast3D would meet. It heeds
/// KL_ONE_WAY. It allocates nothing and changes neither the scene nor a body, so many threads may move characters at once.
/// To push a prop, apply an impulse at its hit.
///
/// Returns how many surfaces the character met, the ground among them, and writes at most capacity hits. There are never
/// more than KL_MAX_CHARACTER_HITS. A hit's t is the start of the part of the move in which it came. A zero up, a
/// negative length or dt, or a move that would end beyond 1e18 is KL_ERROR_RANGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMoveCharacter3D(
    scene: *const KlScene3D,
    bodies: *const c_void,
    count: c_int,
    character: *mut KlCharacter3D,
    dt: f32,
    hits: *mut KlHit3D,
    capacity: c_int,
) -> c_int {
    unsafe { move_character::<D3, _>(scene.cast(), bodies, count, character, dt, hits, capacity) }
}

/// The 2D twin of klMoveCharacter3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klMoveCharacter2D(
    scene: *const KlScene2D,
    bodies: *const c_void,
    count: c_int,
    character: *mut KlCharacter2D,
    dt: f32,
    hits: *mut KlHit2D,
    capacity: c_int,
) -> c_int {
    unsafe { move_character::<D2, _>(scene.cast(), bodies, count, character, dt, hits, capacity) }
}
