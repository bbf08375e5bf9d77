//! The scene's copy of each body, by which it sees what the engine has changed.

mod resume;
mod store;

use core::ops::Range;

pub use resume::{Remembered, without_converted_state};

use super::abi::{Abi, same_bits};
use super::array::Array;
use super::body::Fault;
use super::conversion::Precise;
use super::converted::ConvertedBodies;
use super::ids::{Arrival, Renumbering};
use super::member::{BodyStruct, Member};
use super::shape::serial;
use crate::error::{Error, Result};
use crate::math::Pose;
use crate::memory::Buffer;
use crate::parallel::{Lists, Team};
use crate::scene::{Body, LocalShape, NO_BODY, Scene, Shapes};
use crate::shape::Shape;
use crate::simd::prefetch_all;

/// How many bodies ahead of a comparison they are fetched.
const PREFETCH_DISTANCE: usize = 16;
/// A worker pays for itself from this many bodies to compare.
const COMPARE_GRAIN: usize = 256;

/// A body as the last call left it.
#[derive(Clone, Copy)]
struct CachedBody<D: Abi> {
    body: D::Body,
    /// Tells geometry from other geometry that was later given its address.
    serial: u64,
    /// Why the body took no part, and the member that was wrong. As a [`Fault`], they would make this larger.
    fault: Option<Error>,
    bad_member: Option<Member>,
    /// Whether the core must be given the body again, even if it has not changed.
    stale: bool,
}

// SAFETY: Its one pointer is to geometry, which never changes.
unsafe impl<D: Abi> Send for CachedBody<D> {}
// SAFETY: Likewise.
unsafe impl<D: Abi> Sync for CachedBody<D> {}

impl<D: Abi> CachedBody<D> {
    /// Whether it is the body at an index, given its packed members.
    #[inline(always)]
    fn is_current<'p>(&self, array: &Array<D>, index: usize, packed: impl FnOnce() -> &'p [u8]) -> bool {
        array.matches(index, &self.body, packed)
            && !self.stale
            // SAFETY: Once the bits match, the copy's geometry pointer is the one that the engine has just passed.
            && self.serial == unsafe { serial::<D>(self.body.shape()) }
    }

    /// The same in a function of its own, for all but the one loop that compares every body.
    #[inline(never)]
    fn is_current_given(&self, array: &Array<D>, index: usize, packed: &[u8]) -> bool {
        self.is_current(array, index, || packed)
    }

    fn unknown() -> Self {
        Self { body: D::Body::massless(D::missing_shape()), serial: 0, fault: None, bad_member: None, stale: true }
    }
}

/// A body's checked shape. Its geometry may be used only in a call that has found the body to be current.
#[derive(Clone, Copy)]
struct CachedShape<D: Abi> {
    shape: LocalShape<'static, D>,
    /// The body's place in the engine's array.
    index: u32,
    /// The number of the last call that compared it, where a call does not compare all.
    compared: u64,
}

/// The copies, by the scene's slots.
#[derive(Default)]
pub struct BodyCache<D: Abi> {
    /// Whether the engine names the static and sleeping bodies that it changes.
    told_changes: bool,
    bodies: Buffer<CachedBody<D>>,
    shapes: Buffer<CachedShape<D>>,
    converted: ConvertedBodies<D>,
    /// By the engine's index.
    ids: Buffer<u32>,
    faults: usize,
    /// The number of this call, and whether it has compared every body.
    call: u64,
    compared_all: bool,
    /// The next call must.
    compare_all: bool,
    /// Whether the copies were read through another layout than the scene now has.
    has_old_layout: bool,
    /// The indices that the engine has named since the last call. It has capacity for one of each.
    named: Buffer<u32>,
    /// The indices whose body is not the copy.
    changed: Buffer<u32>,
    lists: Lists,
    renumbering: Renumbering,
}

impl<D: Abi> BodyCache<D> {
    pub fn forget(&mut self) {
        self.bodies.clear();
        self.shapes.clear();
        self.ids.clear();
        self.named.clear();
        (self.faults, self.has_old_layout) = (0, false);
    }

    /// Has every body read again, as a new layout needs.
    pub fn invalidate(&mut self) {
        self.bodies.iter_mut().for_each(|known| known.stale = true);
        (self.compare_all, self.has_old_layout) = (true, !self.bodies.is_empty());
    }

    /// Changes made before this are seen whether or not they were named.
    pub fn set_told_changes(&mut self, told_changes: bool) {
        self.compare_all |= core::mem::replace(&mut self.told_changes, told_changes) != told_changes;
    }

    /// Has the next call compare the body at an index.
    pub fn name(&mut self, index: u32) {
        if self.told_changes && (index as usize) < self.ids.len() {
            // With more names than bodies, comparing them all is quicker.
            self.compare_all |= self.named.len() >= self.ids.len() || self.named.push(index).is_err();
        }
    }

    /// How many bodies each call compares, whether or not they are awake.
    pub fn compared_count(&self) -> usize {
        if self.told_changes { 0 } else { self.ids.len() }
    }

    /// How many bodies took no part in the last call.
    pub fn fault_count(&self) -> usize {
        self.faults
    }

    /// Their indices and the reasons.
    pub fn faults(&self, scene: &Scene<D>) -> impl Iterator<Item = (usize, Error)> {
        let fault = |(index, &slot): (usize, &u32)| Some((index, self.bodies[slot as usize].fault?));
        scene.slots().iter().enumerate().filter_map(fault).take(self.faults)
    }

    /// The member for which the body at an index took no part, if there is one.
    pub fn bad_member(&self, scene: &Scene<D>, index: usize) -> Option<Member> {
        self.bodies[scene.slots()[index] as usize].bad_member
    }

    /// Brings the copies and the core up to date with the engine's array. A duplicate id leaves both as they were.
    pub fn load(&mut self, array: &Array<D>, scene: &mut Scene<D>, team: Team) -> Result<()> {
        self.converted.resize(self.bodies.len(), array.packed_size())?;
        let outcome = self.find_changes(array, scene, self.compare_all || !self.told_changes, team);
        if outcome == Err(Error::DuplicateId) && !self.compared_all {
            // The id may have left an index that was not named.
            self.find_changes(array, scene, true, team)?;
        } else {
            outcome?;
        }
        (self.compare_all, self.has_old_layout) = (false, false);
        self.named.clear();
        self.named.reserve(if self.told_changes { array.len() } else { 0 })?;

        self.renumber(array.len(), scene)?;
        self.converted.resize(self.bodies.len(), array.packed_size())?;
        for place in 0..self.changed.len() {
            let index = self.changed[place] as usize;
            let slot = scene.slots()[index];
            self.shapes[slot as usize].compared = self.call;
            if !self.is_current(slot, array, index) {
                self.put(slot, array, index, None, scene)?;
            }
        }
        Ok(())
    }

    /// Whether the copy in a slot is the body at an index.
    #[inline(always)]
    fn is_current(&self, slot: u32, array: &Array<D>, index: usize) -> bool {
        self.bodies[slot as usize].is_current_given(array, index, self.converted.packed(slot))
    }

    /// Lists the indices whose body has changed, and works out which bodies have moved between them.
    fn find_changes(&mut self, array: &Array<D>, scene: &Scene<D>, all: bool, team: Team) -> Result<()> {
        (self.call, self.compared_all) = (self.call + 1, all);
        self.changed.clear();
        // Room for all now, so that a later step in which the engine edits more does not allocate.
        self.changed.reserve(array.len())?;
        let slots = &scene.slots()[..scene.len().min(array.len())];
        if !all {
            for index in scene.awake_indices().chain(self.named.iter().copied()) {
                if let Some(&slot) = slots.get(index as usize)
                    && core::mem::replace(&mut self.shapes[slot as usize].compared, self.call) != self.call
                {
                    self.changed.push(index)?;
                }
            }
        }
        let (mut lists, count) = (core::mem::take(&mut self.lists), if all { slots.len() } else { self.changed.len() });
        let found = lists.collect(team, team.parts(count, COMPARE_GRAIN), &|part, found| {
            found.reserve(part.range(count).len())?;
            if all {
                return self.compare(part.range(count), slots, array, found);
            }
            let differs = |&index: &u32| !self.is_current(slots[index as usize], array, index as usize);
            found.extend(part.of(&self.changed).iter().copied().filter(differs))
        })?;
        if !all {
            found.sort_unstable();
        }
        self.changed.clear();
        self.changed.extend_from_slice(found)?;
        self.lists = lists;
        self.changed.extend(slots.len() as u32..array.len() as u32)?;
        self.match_ids(array.len(), scene, |index| array.read_collider(index).get(Member::Id))
    }

    /// Lists those of some indices whose body has changed. This is all that a static or sleeping body costs.
    #[inline(always)]
    fn compare(&self, indices: Range<usize>, slots: &[u32], array: &Array<D>, found: &mut Buffer<u32>) -> Result<()> {
        let slots = &slots[..indices.end];
        for index in indices {
            if let Some(&later) = slots.get(index + PREFETCH_DISTANCE) {
                prefetch_all(self.bodies.as_ptr().wrapping_add(later as usize));
                array.plain().into_iter().for_each(|start| prefetch_all(start.wrapping_add(index + PREFETCH_DISTANCE)));
            }
            let slot = slots[index];
            if !self.bodies[slot as usize].is_current(array, index, || self.converted.packed(slot)) {
                found.push(index as u32)?;
            }
        }
        Ok(())
    }

    /// Works out which bodies have moved, given the new count and the id at each index that has changed.
    #[inline(always)]
    fn match_ids(&mut self, count: usize, scene: &Scene<D>, id: impl Fn(usize) -> u32) -> Result<()> {
        self.renumbering.clear();
        for &index in self.changed.iter() {
            let (old, new) = (self.ids.get(index as usize), id(index as usize));
            if old != Some(&new) {
                self.renumbering.arrive(new, index)?;
                old.map_or(Ok(()), |&old| self.renumbering.depart(old, scene.slots()[index as usize]))?;
            }
        }
        (count..scene.len()).try_for_each(|index| self.renumbering.depart(self.ids[index], scene.slots()[index]))?;
        self.renumbering.solve(&self.ids)
    }

    fn renumber(&mut self, count: usize, scene: &mut Scene<D>) -> Result<()> {
        for slot in self.renumbering.removed() {
            self.faults -= usize::from(self.bodies[slot as usize].fault.is_some());
            self.bodies[slot as usize] = CachedBody::unknown();
            scene.remove(slot)?;
        }
        scene.resize(count)?;
        self.ids.resize(count, 0)?;
        self.bodies.reserve_total(count)?;
        self.shapes.reserve_total(count)?;
        for &Arrival { id, index, mut slot } in self.renumbering.arrivals() {
            if slot == NO_BODY {
                slot = scene.insert(index)?;
                let (length, shape) =
                    (self.bodies.len().max(slot as usize + 1), LocalShape::new(Shape::Plane, Pose::IDENTITY));
                self.bodies.resize(length, CachedBody::unknown())?;
                self.shapes.resize(length, CachedShape { shape, index, compared: 0 })?;
            }
            scene.relocate(slot, index);
            (self.ids[index as usize], self.shapes[slot as usize].index) = (id, index);
        }
        Ok(())
    }

    /// Reads a body that is new or has changed. A snapshot may know its state more `precise`ly.
    #[inline(never)]
    fn put(
        &mut self,
        slot: u32,
        array: &Array<D>,
        index: usize,
        precise: Option<&Precise<D>>,
        scene: &mut Scene<D>,
    ) -> Result<()> {
        // The numbers that a step has written need not be valid when they are read back.
        let body = array.read(index);
        let body = &if precise.is_some() { without_converted_state(body, array) } else { body };
        // SAFETY: The engine keeps its bodies' geometry for the length of the call. `CachedShape` says when it is used
        // after that.
        let mut checked = unsafe { array.checked(index, body) };
        if array.packed_size() != 0 {
            let known = &self.bodies[slot as usize];
            self.converted.put(slot, array.foreign(index), &mut checked, !known.stale && known.fault.is_none());
            self.converted.resume(slot, &mut checked, precise);
        }
        // SAFETY: Likewise.
        unsafe { self.replace(slot, body, &checked, scene) }
    }

    /// Takes a body as the copy in a slot, and gives the core what checking it gave. Its geometry must be null or valid.
    #[inline(always)]
    unsafe fn replace(
        &mut self,
        slot: u32,
        body: &D::Body,
        checked: &Result<Body<'static, D>, Fault>,
        scene: &mut Scene<D>,
    ) -> Result<()> {
        // SAFETY: The caller vouches for the geometry.
        let (known, serial) = (&mut self.bodies[slot as usize], unsafe { serial::<D>(body.shape()) });
        let mut reshaped =
            known.serial != serial || !same_bits(known.body.shape(), body.shape()) || known.fault.is_some();
        let (fault, bad_member) =
            checked.as_ref().err().map_or((None, None), |&Fault { error, member }| (Some(error), member));
        self.faults = self.faults + usize::from(fault.is_some()) - usize::from(known.fault.is_some());
        *known = CachedBody { body: *body, serial, fault, bad_member, stale: false };
        let checked = checked.as_ref().ok();
        if let Some(checked) = checked {
            let shape = LocalShape::new(checked.shape, checked.place);
            // The same shape is at another place if the centre of mass has moved.
            reshaped |= shape.offset() != core::mem::replace(&mut self.shapes[slot as usize].shape, shape).offset();
        }
        scene.put(slot, body.get(Member::Id), checked, reshaped)
    }

    /// Whether the copy in a slot is the engine's body as it is in this call.
    #[inline(always)]
    fn is_verified(&self, slot: u32, array: &Array<D>) -> bool {
        let CachedShape { compared, index, .. } = self.shapes[slot as usize];
        self.compared_all || compared == self.call || self.is_current(slot, array, index as usize)
    }

    /// The shapes of the valid bodies.
    ///
    /// # Safety
    ///
    /// The array must be the one that this call has loaded.
    pub unsafe fn shapes<'a>(&'a self, array: &'a Array<D>) -> impl Shapes<D> {
        Loaded(self, array)
    }
}

struct Loaded<'a, D: Abi>(&'a BodyCache<D>, &'a Array<'a, D>);

impl<D: Abi> Shapes<D> for Loaded<'_, D> {
    fn get(&self, slot: u32) -> Option<&LocalShape<'_, D>> {
        self.0.is_verified(slot, self.1).then(|| &self.0.shapes[slot as usize].shape)
    }
}
