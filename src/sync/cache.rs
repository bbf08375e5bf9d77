//! The scene's copy of each body, by which it sees what the engine has changed.

use super::abi::{Abi, KL_ENGINE_MOVES, same_bits};
use super::array::Array;
use super::body::checked_body;
use super::ids::Renumbering;
use super::member::*;
use super::shape::{checked_shape, serial};
use crate::error::{Error, Result};
use crate::math::Pose;
use crate::memory::Buffer;
use crate::scene::{NOBODY, Scene, Shapes};
use crate::shape::Shape;

/// A body as the last call left it.
#[derive(Clone, Copy)]
struct CachedBody<D: Abi> {
    body: D::Body,
    /// Tells geometry from other geometry that was later given its address.
    serial: u64,
    /// Why the body took no part.
    fault: Option<Error>,
    /// Whether the core must be given the body again, even if it has not changed.
    stale: bool,
}

impl<D: Abi> CachedBody<D> {
    fn unknown() -> Self {
        Self { body: D::Body::massless(D::missing_shape()), serial: 0, fault: None, stale: true }
    }

    #[inline(always)]
    fn id(&self) -> u32 {
        self.body.get(ID)
    }

    #[inline(always)]
    fn is_current(&self, array: &Array<D>, index: usize) -> bool {
        // Once the bits match, the copy's geometry pointer is the one that the engine has just passed.
        array.matches(index, &self.body) && !self.stale && self.serial == unsafe { serial::<D>(self.body.shape()) }
    }
}

/// The copies, in the order of the engine's array.
#[derive(Default)]
pub struct BodyCache<D: Abi> {
    bodies: Buffer<CachedBody<D>>,
    faults: usize,
    /// The indices whose body is not the copy.
    changed: Buffer<u32>,
    renumbering: Renumbering,
    in_transit: Buffer<CachedBody<D>>,
}

impl<D: Abi> BodyCache<D> {
    pub fn forget(&mut self) {
        self.bodies.clear();
        self.faults = 0;
    }

    /// Has every body read again, as a new layout needs.
    pub fn invalidate(&mut self) {
        self.bodies.iter_mut().for_each(|known| known.stale = true);
    }

    /// How many bodies took no part in the last call.
    pub fn fault_count(&self) -> usize {
        self.faults
    }

    /// Their indices and the reasons.
    pub fn faults(&self) -> impl Iterator<Item = (usize, Error)> {
        self.bodies.iter().enumerate().filter_map(|(index, known)| Some((index, known.fault?))).take(self.faults)
    }

    /// Brings the copies and the core up to date with the engine's array. A duplicate id leaves both as they were.
    pub fn load(&mut self, array: &Array<D>, scene: &mut Scene<D>) -> Result<()> {
        self.find_changes(array)?;
        self.find_moves(array)?;
        if !self.renumbering.is_empty() {
            self.renumbering.solve(array.len(), |index| self.bodies[index].id())?;
            scene.renumber(self.renumbering.origins())?;
            self.renumber(array.len())?;
            self.changed.retain(|&mut index| !self.bodies[index as usize].is_current(array, index as usize));
        }
        for place in 0..self.changed.len() {
            let index = self.changed[place] as usize;
            self.put(index, &array.read(index), scene);
        }
        Ok(())
    }

    /// This is all that a sleeping body costs.
    fn find_changes(&mut self, array: &Array<D>) -> Result<()> {
        self.changed.clear();
        // Room for all now, so that a later step in which the engine edits more does not allocate.
        self.changed.reserve(array.len())?;
        for (index, known) in self.bodies.iter().enumerate().take(array.len()) {
            if !known.is_current(array, index) {
                self.changed.push(index as u32)?;
            }
        }
        self.changed.extend(self.bodies.len() as u32..array.len() as u32)
    }

    fn find_moves(&mut self, array: &Array<D>) -> Result<()> {
        self.renumbering.clear();
        for index in self.changed.iter().map(|&index| index as usize) {
            let (old, new) = (self.bodies.get(index).map(CachedBody::id), array.read(index).get(ID));
            if old != Some(new) {
                self.renumbering.arrive(new, index)?;
                old.map_or(Ok(()), |old| self.renumbering.depart(old, index))?;
            }
        }
        (array.len()..self.bodies.len()).try_for_each(|index| self.renumbering.depart(self.bodies[index].id(), index))
    }

    fn renumber(&mut self, count: usize) -> Result<()> {
        let movers = || self.renumbering.moves().filter(|&(_, origin)| origin != NOBODY);
        self.in_transit.clear();
        self.in_transit.extend(movers().map(|(_, origin)| self.bodies[origin as usize]))?;
        self.bodies.resize(count, CachedBody::unknown())?;
        self.renumbering.moves().for_each(|(index, _)| self.bodies[index] = CachedBody::unknown());
        movers().zip(self.in_transit.iter()).for_each(|((index, _), mover)| self.bodies[index] = *mover);
        if self.faults > 0 {
            self.faults = self.bodies.iter().filter(|known| known.fault.is_some()).count();
        }
        Ok(())
    }

    #[inline(never)]
    fn put(&mut self, index: usize, body: &D::Body, scene: &mut Scene<D>) {
        let (checked, serial) = unsafe { (checked_body::<D>(body), serial::<D>(body.shape())) };
        let known = &mut self.bodies[index];
        let same_shape = known.serial == serial && same_bits(known.body.shape(), body.shape());
        scene.put(index, body.get(ID), checked.as_ref().ok(), !same_shape || known.fault.is_some());
        self.faults = self.faults + usize::from(checked.is_err()) - usize::from(known.fault.is_some());
        *known = CachedBody { body: *body, serial, fault: checked.err(), stale: false };
    }

    /// Writes the core's results to the copies and to the engine's array, which must be writable.
    pub unsafe fn store(&mut self, array: &Array<D>, scene: &Scene<D>, with_poses: bool) {
        for (index, state) in scene.results() {
            let known = &mut self.bodies[index];
            let Some(state) = state else {
                self.faults += usize::from(known.fault.is_none());
                (known.fault, known.stale) = (Some(Error::NotFinite), true);
                continue;
            };
            let with_pose = with_poses && known.body.get::<u32>(FLAGS) & KL_ENGINE_MOVES == 0;
            known.body.set(VELOCITY, state.velocity);
            known.body.set(ANGULAR_VELOCITY, state.spin);
            if with_pose {
                known.body.set(POSITION, state.position);
                known.body.set(ORIENTATION, state.orientation);
            }
            unsafe { array.write(index, &known.body, with_pose) }
        }
    }

    /// The shapes of the valid bodies. Use it only within the call that has just loaded them.
    pub unsafe fn shapes(&self) -> impl Shapes<D> {
        Loaded(&self.bodies)
    }
}

struct Loaded<'a, D: Abi>(&'a [CachedBody<D>]);

impl<D: Abi> Shapes<D> for Loaded<'_, D> {
    fn get(&self, index: usize) -> (Shape<'_, D>, Pose<D>) {
        unsafe { checked_shape::<D>(self.0[index].body.shape()) }.expect("the core asks only for valid bodies")
    }
}
