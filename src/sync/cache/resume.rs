//! What snapshots ask of the copies: to be read as they are, and to be made as they were.

use super::BodyCache;
use crate::error::{Error, Result, require};
use crate::math::{Vector, wide};
use crate::scene::Scene;
use crate::sync::abi::{Abi, KL_COMPOUND, KL_HULL, KL_MESH, KL_SPHERE, Words, same_bits};
use crate::sync::array::Array;
use crate::sync::body::{Fault, checked_body};
use crate::sync::conversion::{Conversion, Precise};
use crate::sync::member::{BodyStruct, Member};
use crate::sync::shape::serial;

/// The serial of geometry that a snapshot could not name. No other has it.
const LOST: u64 = u64::MAX;

/// A copy that is not one of the engine's bodies.
#[derive(Clone, Copy)]
pub struct Remembered<'a, D: Abi> {
    /// Under a layout that converts, its state means nothing.
    pub body: D::Body,
    /// Whether it is to be read again even if it has not changed, and whether that is since its result was not valid.
    pub stale: bool,
    pub failed: bool,
    /// Under a layout that converts, its centre of mass and its packed members.
    pub centre: D::Vector,
    pub packed: &'a [u8],
}

/// A copy's state is not kept up to date under a layout that converts. Its [`Precise`] is saved instead.
pub fn without_converted_state<D: Abi>(mut body: D::Body, array: &Array<D>) -> D::Body {
    if array.packed_size() != 0 {
        body.set_state(&D::Body::massless(D::Shape::default()).state::<D>(), true);
    }
    body
}

impl<D: Abi> BodyCache<D> {
    /// Fails if the copies have not been read through the layout that the scene has.
    pub fn check_layout(&self) -> Result<()> {
        require(!self.has_old_layout, Error::Layout)
    }

    /// The id of the copy at each index.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Whether the copy in a slot is the body at an index.
    #[inline(never)]
    pub fn is_copy_of(&self, slot: u32, array: &Array<D>, index: usize) -> bool {
        self.is_current(slot, array, index)
    }

    /// Whether the body at an index is as the last call left it there. This is most of what a static body costs.
    #[inline(always)]
    pub fn is_unchanged(&self, array: &Array<D>, index: usize, scene: &Scene<D>) -> bool {
        !self.has_old_layout && scene.slots().get(index).is_some_and(|&slot| self.is_current(slot, array, index))
    }

    /// Whether the copy in a slot has this shape, and the very same geometry.
    ///
    /// # Safety
    ///
    /// The shape's geometry must be null or valid.
    pub unsafe fn has_shape(&self, slot: u32, shape: &D::Shape) -> bool {
        let known = &self.bodies[slot as usize];
        // SAFETY: The caller vouches for the geometry.
        same_bits(known.body.shape(), shape) && known.serial == unsafe { serial::<D>(shape) }
    }

    /// The orientation that the core was given for a valid body, or last gave.
    pub fn orientation(&self, slot: u32) -> D::Orientation {
        let own = || self.bodies[slot as usize].body.get(Member::Orientation);
        self.converted.get(slot).map_or_else(own, |conversion| conversion.precise().state.orientation)
    }

    /// How a valid body's numbers are converted, if they are.
    pub fn conversion(&self, slot: u32) -> Option<&Conversion<D>> {
        self.converted.get(slot)
    }

    /// The copy in a slot.
    pub fn remembered(&self, slot: u32) -> Remembered<'_, D> {
        let (known, centre) = (&self.bodies[slot as usize], self.converted.get(slot).map(Conversion::centre));
        let (centre, packed) = (centre.unwrap_or_default(), self.converted.packed(slot));
        Remembered { body: known.body, stale: known.stale, failed: known.fault.is_some(), centre, packed }
    }

    /// Works out which slots can go to a snapshot's ids. Only working memory changes.
    pub fn match_saved_ids(&mut self, ids: &[u32], scene: &Scene<D>) -> Result<()> {
        self.changed.clear();
        self.changed
            .extend((0..ids.len() as u32).filter(|&index| self.ids.get(index as usize) != ids.get(index as usize)))?;
        self.match_ids(ids.len(), scene, |index| ids[index])
    }

    /// Gives each of those ids its slot. Each must then be resumed. If the engine `has_edited` any before the save, it
    /// will not name them again.
    pub fn take_saved_ids(
        &mut self,
        count: usize,
        has_edited: bool,
        array: &Array<D>,
        scene: &mut Scene<D>,
    ) -> Result<()> {
        (self.compare_all, self.has_old_layout) = (has_edited, false);
        self.named.clear();
        self.renumber(count, scene)?;
        self.converted.resize(self.bodies.len(), array.packed_size())
    }

    /// Makes the copy in a slot that of the body at an index, whatever it was before. It may be known to be `unchanged`.
    #[inline(always)]
    pub fn resume_current(
        &mut self,
        slot: u32,
        array: &Array<D>,
        index: usize,
        unchanged: bool,
        precise: Option<&Precise<D>>,
        scene: &mut Scene<D>,
    ) -> Result<()> {
        let is_as_read = precise.is_none() && self.converted.get(slot).is_none_or(Conversion::is_as_read);
        if is_as_read
            && !scene.is_kinematic(slot)
            && (unchanged || self.resume_state(slot, array, index, scene) || self.is_copy_of(slot, array, index))
        {
            return Ok(());
        }
        self.bodies[slot as usize].stale = true;
        self.put(slot, array, index, precise, scene)
    }

    /// The quick way, for a dynamic body that has only moved, as most have in a rollback. Says whether it is one.
    #[inline(never)]
    fn resume_state(&mut self, slot: u32, array: &Array<D>, index: usize, scene: &mut Scene<D>) -> bool {
        let (known, mut body) = (&mut self.bodies[slot as usize], array.read(index));
        let state = body.state::<D>();
        body.set_state(&known.body.state::<D>(), true);
        let has_only_moved = array.packed_size() == 0
            && !known.stale
            && same_bits(&body, &known.body)
            // SAFETY: The engine keeps its bodies' geometry for the length of the call.
            && known.serial == unsafe { serial::<D>(body.shape()) };
        let is_valid =
            state.position.is_valid() & state.velocity.is_valid() & wide::is_valid(&D::angular_w(state.spin));
        let is_resumed = has_only_moved
            && is_valid
            && D::check_orientation(state.orientation).is_ok()
            && scene.restore_state(slot, &state);
        if is_resumed {
            known.body.set_state(&state, true);
        }
        is_resumed
    }

    /// Makes it a body that was invalid, and that the engine has since changed.
    pub fn resume_invalid(&mut self, slot: u32, id: u32, scene: &mut Scene<D>) -> Result<()> {
        let known = core::mem::replace(&mut self.bodies[slot as usize], super::CachedBody::unknown());
        self.faults -= usize::from(known.fault.is_some());
        scene.put(slot, id, None, true)
    }

    /// Makes it a body that the engine has since edited or removed. Says whether it has lost its geometry.
    ///
    /// # Safety
    ///
    /// Its geometry must be null, or that of one of the engine's bodies.
    pub unsafe fn resume_edited(
        &mut self,
        slot: u32,
        saved: &Remembered<D>,
        array: &Array<D>,
        precise: Option<&Precise<D>>,
        scene: &mut Scene<D>,
    ) -> Result<bool> {
        // Such a body is sure to be given another shape before the next step. Until then it is a point, and off centre
        // so that no kernel takes its pairs or swaps their bodies.
        let (mut stand_in, fields) = (saved.body, D::shape_fields(saved.body.shape()));
        let is_lost = matches!(fields.kind, KL_HULL | KL_MESH | KL_COMPOUND) && fields.geometry.is_null();
        if is_lost {
            *stand_in.shape_mut() = D::Shape::default();
            stand_in.shape_mut().words_mut()[0] = KL_SPHERE.cast_unsigned();
            D::set_offset(stand_in.shape_mut(), D::Vector::splat(f32::MIN_POSITIVE));
        }
        // SAFETY: The caller vouches for the geometry.
        let mut checked = unsafe { checked_body::<D>(&stand_in, array.layout()) };
        if let (Some(layout), Some((kept, packed))) = (array.layout(), self.converted.get_mut(slot)) {
            packed.copy_from_slice(saved.packed);
            checked = checked.and_then(|mut body| -> Result<_, Fault> {
                *kept = Conversion::new(layout, saved.centre, &mut body)?;
                Ok(body)
            });
            self.converted.resume(slot, &mut checked, precise);
        }
        // SAFETY: Likewise.
        unsafe { self.replace(slot, &stand_in, &checked, scene) }?;
        let known = &mut self.bodies[slot as usize];
        self.faults += usize::from(saved.failed && known.fault.is_none());
        known.fault = known.fault.or(saved.failed.then_some(Error::NotFinite));
        (known.body, known.stale) = (saved.body, saved.stale | saved.failed | checked.is_err());
        known.serial = if is_lost { LOST } else { known.serial };
        Ok(is_lost)
    }
}
