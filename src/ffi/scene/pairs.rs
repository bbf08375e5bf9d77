//! The contacts of many pairs in one call.

use core::slice;

use libc::{c_int, c_void};

use super::handle::Handle;
use super::{KlScene2D, KlScene3D};
use crate::error::{Error, contained, require};
use crate::ffi::entry::answer;
use crate::ffi::pointer::{items, length};
use crate::math::{D2, D3, checked_size};
use crate::sync::{self, Abi, KlManifold2D, KlManifold3D};

unsafe fn collide_pairs<D: Abi>(
    scene: *const Handle<D>,
    bodies: *const c_void,
    count: c_int,
    pairs: *const c_int,
    pair_count: c_int,
    margin: f32,
    manifolds: *mut D::Manifold,
) -> c_int {
    answer(|| {
        // SAFETY: The caller vouches for the scene and the bodies.
        let array = unsafe { Handle::array(scene, bodies, count) }?;
        // SAFETY: The caller vouches for two indices a pair, and any bits are a `u32`.
        let pairs = unsafe { items(pairs.cast::<[u32; 2]>(), length(pair_count)?) }?;
        let margin = checked_size(margin)?;
        require(pairs.is_empty() || !manifolds.is_null(), Error::Null)?;
        let out = if pairs.is_empty() {
            &mut []
        } else {
            // SAFETY: The caller vouches for room that overlaps no input. It is borrowed as `MaybeUninit`.
            unsafe { slice::from_raw_parts_mut(manifolds.cast(), pairs.len()) }
        };
        contained(|| sync::collide_pairs(array, pairs, margin, out).map(u32::cast_signed))
    })
}

/// Finds where each of many pairs of bodies touches; balls and boxes go several pairs at a time. pairs holds two indices
/// into bodies for each pair. manifolds, which must overlap neither, gets the deepest manifold of each pair, with a
/// count of 0 when the two are further apart than margin. Returns how many pairs touch.
///
/// It reads only the bodies' shapes, positions and orientations, and changes nothing in the scene, so threads may share
/// one for it as they may for queries. A body with one of
/// those invalid touches nothing; klFindPairs3D leaves such bodies out, and lets klBadBodies3D list them. A pair a
/// little beyond margin may be reported too. One that names no body, or one body twice, is KL_ERROR_INDEX.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCollidePairs3D(
    scene: *mut KlScene3D,
    bodies: *const c_void,
    count: c_int,
    pairs: *const c_int,
    pairCount: c_int,
    margin: f32,
    manifolds: *mut KlManifold3D,
) -> c_int {
    unsafe { collide_pairs::<D3>(scene.cast(), bodies, count, pairs, pairCount, margin, manifolds) }
}

/// The 2D twin of klCollidePairs3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klCollidePairs2D(
    scene: *mut KlScene2D,
    bodies: *const c_void,
    count: c_int,
    pairs: *const c_int,
    pairCount: c_int,
    margin: f32,
    manifolds: *mut KlManifold2D,
) -> c_int {
    unsafe { collide_pairs::<D2>(scene.cast(), bodies, count, pairs, pairCount, margin, manifolds) }
}
