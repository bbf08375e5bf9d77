//! What a snapshot holds of each body: its sleep, its last move and its fat AABB. A static one has none of these.

use bytemuck::{Zeroable, bytes_of};

use crate::dynamics::{Dynamics, Velocity};
use crate::error::{Error, Result};
use crate::math::{Aabb, Dimension, Vector};
use crate::memory::Buffer;
use crate::parallel::Team;
use crate::scene::bodies::Role;
use crate::scene::proxy::AabbW;
use crate::scene::{Scene, State};
use crate::simd::Record;
use crate::snapshot::{MAX_LENGTH, Reader, Writer, expect, flag, is_within};

/// Gives the orientation that the engine has for the body in a slot.
pub type Orientations<'a, D> = &'a dyn Fn(u32) -> <D as Dimension>::Orientation;

/// It is not static.
const MOVABLE: u32 = 1;
const ASLEEP: u32 = 2;
/// Its rotation is the engine's orientation as it stands, and not that normalised.
const INTEGRATED: u32 = 4;
/// All its pairs are to be found again.
const RESET: u32 = 8;
/// Its swept AABB is saved, as it does not follow from its motion.
const SWEPT: u32 = 16;
/// Its orientation is saved, as a step has turned it and the engine was not given the result.
const TURNED: u32 = 32;

#[derive(Clone, Copy)]
struct SavedBody<D: Dynamics> {
    index: u32,
    flags: u32,
    last_position: D::VectorW<f32>,
    sleep_time: f32,
    excursion: Velocity<D>,
    fat_aabb: Aabb<D>,
    /// A sleeper's.
    island: u32,
    swept_aabb: Aabb<D>,
    orientation: D::Orientation,
}

impl<D: Dynamics> SavedBody<D> {
    /// What stands for a body that has no record.
    fn plain(index: u32) -> Self {
        let (last_position, excursion, empty) = (Record::zero(), Record::zero(), Aabb::empty());
        Self {
            index,
            flags: 0,
            last_position,
            sleep_time: 0.0,
            excursion,
            fat_aabb: empty,
            island: 0,
            swept_aabb: empty,
            orientation: Zeroable::zeroed(),
        }
    }
}

/// By rising index.
#[derive(Default)]
pub struct SavedBodies<D: Dynamics> {
    records: Buffer<SavedBody<D>>,
    islands: usize,
}

impl<D: Dynamics> SavedBodies<D> {
    pub fn read(&mut self, input: &mut Reader, bodies: usize) -> Result<()> {
        self.records.clear();
        self.islands = input.below(bodies + 1)? as usize;
        input.each(|input| {
            let mut body = SavedBody::<D>::plain(input.below(bodies)?);
            expect(self.records.last().is_none_or(|last| last.index < body.index))?;
            body.flags = input.flags(MOVABLE | ASLEEP | INTEGRATED | RESET | SWEPT | TURNED)?;
            expect(body.flags & MOVABLE != 0 || body.flags == RESET)?;
            if body.flags & MOVABLE != 0 {
                (body.last_position, body.sleep_time) = (input.within(MAX_LENGTH)?, input.finite()?);
                (body.excursion, body.fat_aabb) = (Velocity::new(input.finite()?, input.finite()?), read_aabb(input)?);
            }
            if body.flags & ASLEEP != 0 {
                expect(body.flags & SWEPT != 0)?;
                body.island = input.below(self.islands)?;
            }
            if body.flags & SWEPT != 0 {
                body.swept_aabb = read_aabb(input)?;
            }
            if body.flags & TURNED != 0 {
                body.orientation = input.take()?;
                expect(D::check_orientation(body.orientation).is_ok())?;
            }
            self.records.push(body)
        })
    }
}

impl<D: Dynamics> Scene<D> {
    pub(super) fn save_bodies(&self, out: &mut Writer, orientations: Orientations<D>, is_rounded: bool) {
        let is_movable = |slot: u32| !matches!(self.bodies.tag(slot).role, Role::Absent | Role::Static);
        let is_reset = |slot: u32| self.graph.has_reset_body([slot; 2]) && !self.is_absent(slot);
        let listed = (0_u32..).zip(self.slots()).filter(|&(_, &slot)| is_movable(slot) | is_reset(slot));
        out.put(&(self.islands.sleeping(&self.bodies).count() as u32));
        out.each(listed, |out, (index, &slot)| {
            let (body, proxy) = (self.bodies.rigid(slot), &self.bodies.proxies[slot as usize]);
            if !is_movable(slot) {
                return out.put(&[index, RESET]);
            }
            let (motion, asleep) = (&body.motion, self.bodies.tag(slot).role == Role::Asleep);
            let own = D::orientation(body.transform.primitive.rotation, motion.angle);
            let integrated = bytes_of(&own) == bytes_of(&orientations(slot));
            let turned = !integrated && !is_normalised::<D>(own, orientations(slot));
            let flags = flag(asleep, ASLEEP) | flag(integrated, INTEGRATED) | flag(is_reset(slot), RESET);
            out.put(&[index, MOVABLE | flags | flag(asleep | is_rounded, SWEPT) | flag(turned, TURNED)]);
            out.put(&motion.last_position);
            out.put(&motion.sleep_time);
            out.put(&motion.excursion.linear);
            out.put(&motion.excursion.angular);
            write_aabb(out, &proxy.fat_aabb.aabb());
            if asleep {
                out.put(&self.islands.number_of(slot));
            }
            if asleep | is_rounded {
                write_aabb(out, &proxy.swept_aabb.aabb());
            }
            if turned {
                out.put(&own);
            }
        });
    }

    /// Says whether each has kept its role.
    pub(super) fn restore_bodies(&mut self, saved: &SavedBodies<D>, orientations: Orientations<D>) -> Result<bool> {
        self.moved.clear();
        self.edited.clear();
        self.islands.start_restoring(saved.islands)?;
        let (mut records, mut has_same_roles) = (saved.records.iter().peekable(), true);
        for index in 0..self.len() as u32 {
            let slot = self.slots()[index as usize];
            let role = self.bodies.tag(slot).role;
            match records.next_if(|record| record.index == index) {
                Some(record) => self.restore_motion(slot, record, orientations)?,
                None if role.is_dynamic() => self.restore_motion(slot, &SavedBody::plain(index), orientations)?,
                None => continue,
            }
            has_same_roles &= self.bodies.tag(slot).role == role;
        }
        self.update_aabbs(false, Team::ALONE)?;
        for record in saved.records.iter().filter(|record| record.flags & MOVABLE != 0) {
            self.restore_aabbs(self.slots()[record.index as usize], record)?;
        }
        Ok(has_same_roles)
    }

    pub(super) fn restore_resets(&mut self, saved: &SavedBodies<D>) -> Result<()> {
        let mut reset = saved.records.iter().filter(|record| record.flags & RESET != 0);
        reset.try_for_each(|record| {
            self.graph.reset_body(self.bodies.slots[record.index as usize], &mut self.broad_phase)
        })
    }

    /// Gives a body its role, rotation and timer, and lists it to be predicted.
    fn restore_motion(&mut self, slot: u32, record: &SavedBody<D>, orientations: Orientations<D>) -> Result<()> {
        let old = self.bodies.tag(slot).role;
        let role = match old {
            Role::Absent => return Ok(()),
            Role::Static if record.flags & MOVABLE == 0 => return Ok(()),
            // A step may have rounded its velocity to zero.
            Role::Static | Role::Kinematic => Role::Kinematic,
            _ if record.flags & ASLEEP != 0 => Role::Asleep,
            _ => Role::Awake,
        };
        if role != old {
            self.bodies.set_role(slot, role)?;
            self.broad_phase.set_role(slot, role)?;
        }
        if role == Role::Asleep {
            self.islands.restore_member(slot, record.island);
        }
        let body = &mut self.bodies.rigids[slot as usize];
        if record.flags & TURNED != 0 {
            body.transform.primitive.rotation = D::resumed_rotation(record.orientation, true);
            body.motion.angle = D::angular_state(record.orientation, Default::default()).angle;
        } else if D::TURNS > 1 {
            body.transform.primitive.rotation = D::resumed_rotation(orientations(slot), record.flags & INTEGRATED != 0);
        }
        (body.motion.sleep_time, body.motion.excursion) = (record.sleep_time, record.excursion);
        body.motion.last_position =
            if record.flags & MOVABLE != 0 { record.last_position } else { body.transform.primitive.position };
        self.edited.push(slot)
    }

    fn restore_aabbs(&mut self, slot: u32, record: &SavedBody<D>) -> Result<()> {
        let (role, proxy) = (self.bodies.tag(slot).role, &mut self.bodies.proxies[slot as usize]);
        if role == Role::Absent {
            return Ok(());
        }
        proxy.fat_aabb = AabbW::new(record.fat_aabb);
        self.broad_phase.enlarge(slot, record.fat_aabb);
        if record.flags & SWEPT != 0 {
            proxy.swept_aabb = AabbW::new(record.swept_aabb);
        }
        if role == Role::Asleep {
            let transform = &mut self.bodies.rigids[slot as usize].transform;
            (transform.travel, transform.swing) = (Record::zero(), 0.0);
            self.broad_phase.set_role(slot, role)?;
        }
        Ok(())
    }

    /// Gives a body a valid pose and velocity if it is dynamic, and says whether it is. Unlike [`Self::put`] it follows
    /// up nothing, so the scene must then be restored.
    #[inline(always)]
    pub fn restore_state(&mut self, slot: u32, state: &State<D>) -> bool {
        let is_dynamic = self.bodies.tag(slot).role.is_dynamic();
        if is_dynamic {
            let (body, angular) =
                (&mut self.bodies.rigids[slot as usize], D::angular_state(state.orientation, state.spin));
            let primitive = &mut body.transform.primitive;
            (primitive.position, primitive.rotation) = (state.position.into(), angular.rotation);
            (body.motion.velocity, body.motion.angle) =
                (Velocity::new(state.velocity.into(), angular.spin), angular.angle);
        }
        is_dynamic
    }

    /// The AABB of a static body, or an empty one for any other.
    pub fn static_aabb(&self, slot: u32) -> Aabb<D> {
        let is_static = self.bodies.tag(slot).role == Role::Static;
        if is_static { self.bodies.proxies[slot as usize].fat_aabb.aabb() } else { Aabb::empty() }
    }

    /// Gives it back to a static body whose geometry is gone.
    pub fn restore_static_aabb(&mut self, slot: u32, aabb: Aabb<D>) -> Result<()> {
        match self.bodies.tag(slot).role {
            Role::Static => self.reinsert(slot, Role::Static, self.broad_phase.filter(slot), aabb),
            _ => Ok(()),
        }
    }
}

/// Whether the scene's orientation is what it makes of the engine's.
#[inline(never)]
fn is_normalised<D: Dynamics>(own: D::Orientation, given: D::Orientation) -> bool {
    let read = D::angular_state(given, Default::default());
    bytes_of(&own) == bytes_of(&D::orientation(read.rotation, read.angle))
}

/// Writes its lower corner and its upper.
#[inline(always)]
pub fn write_aabb<D: Dynamics>(out: &mut Writer, aabb: &Aabb<D>) {
    out.put(&[aabb.lower, aabb.upper]);
}

/// Reads one that a tree can hold, or an empty one.
#[inline(always)]
pub fn read_aabb<D: Dynamics>(input: &mut Reader) -> Result<Aabb<D>> {
    let [lower, upper]: [D::Vector; 2] = input.take()?;
    let is_sound = is_within(&[lower, upper], MAX_LENGTH) & (upper - lower).all(|width| width >= 0.0);
    Some(Aabb { lower, upper }).filter(|aabb| is_sound || *aabb == Aabb::empty()).ok_or(Error::Snapshot)
}
