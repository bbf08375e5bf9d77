//! The scene's copy of each body, by slot, and the list of those that are awake.

use super::description::NO_BODY;
use super::proxy::Proxy;
use crate::collision::wide::PolygonW;
use crate::dynamics::{Dynamics, RigidBody, SolverIndex};
use crate::error::Result;
use crate::math::Vector;
use crate::memory::Buffer;
use crate::simd::Record;

/// How a body takes part in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// It is invalid or gone, and takes no part.
    #[default]
    Absent,
    /// It is dynamic, and asleep.
    Asleep,
    /// It is immovable and at rest.
    Static,
    /// It is immovable, and has a velocity.
    Kinematic,
    /// It is dynamic, and awake.
    Awake,
}

impl Role {
    /// Whether contacts can move it.
    #[inline(always)]
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Awake | Self::Asleep)
    }

    /// Whether it is in the awake list.
    #[inline(always)]
    pub fn moves(self) -> bool {
        matches!(self, Self::Awake | Self::Kinematic)
    }
}

/// What the narrow phase needs to know of a shape before it looks at it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ShapeClass {
    /// A ball about the centre of mass.
    Ball,
    /// A box about the centre of mass, along the body's axes.
    Box,
    /// A capsule about the centre of mass, along the body's y axis.
    Capsule,
    /// Any other convex shape.
    #[default]
    Convex,
    /// A mesh or a compound.
    Composite,
}

/// What is known of a body besides its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tag {
    pub id: u32,
    /// Changes whenever the body is teleported or remade, and is not that of any other.
    pub generation: u32,
    pub role: Role,
    pub class: ShapeClass,
    /// Whether it can rock on a curved surface.
    pub rocks: bool,
    /// Whether [`BodySet::polygons`] has its shape.
    pub has_polygon: bool,
    pub sensor: bool,
    /// It has been teleported or remade since its contacts were last checked, so their forces mean nothing.
    pub renewed: bool,
}

/// What few bodies have, or few steps need. It is apart from the rest, so that the others do not read it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub friction: f32,
    pub rolling_resistance: f32,
    /// Linear and angular.
    pub damping: [f32; 2],
    pub hook: bool,
    pub one_way: bool,
}

impl Options {
    fn is_damped(&self) -> bool {
        self.damping != [0.0; 2]
    }

    fn has_rules(&self) -> bool {
        self.hook || self.one_way || self.rolling_resistance > 0.0
    }
}

/// The bodies.
#[derive(Default)]
pub struct BodySet<D: Dynamics> {
    /// By the engine's index.
    pub slots: Buffer<u32>,
    /// By slot, the engine's index, or [`NO_BODY`] once the body has left.
    pub indices: Buffer<u32>,
    pub tags: Buffer<Tag>,
    pub rigids: Buffer<RigidBody<D>>,
    pub options: Buffer<Options>,
    pub proxies: Buffer<Proxy<D>>,
    /// In 2D, the shapes that have few vertices. It reaches to the last slot that has had one.
    pub polygons: Buffer<PolygonW>,
    /// In each body's own frame. It reaches to the last slot that has had one off the origin.
    centres_of_mass: Buffer<D::Vector>,
    pub solver_indices: Buffer<SolverIndex>,
    /// The awake and the kinematic bodies, in no order.
    pub awake: Buffer<u32>,
    /// The slots of the bodies that have left, until their pairs have been removed.
    pub removed: Buffer<u32>,
    free: Buffer<u32>,
    /// How many bodies have each role.
    counts: [usize; Role::Awake as usize + 1],
    /// How many are sensors.
    pub sensors: usize,
    /// How many have their own damping, and how many a say in their contacts.
    pub damped: usize,
    pub ruled: usize,
    last_generation: u32,
}

impl<D: Dynamics> BodySet<D> {
    #[inline(always)]
    pub fn tag(&self, slot: u32) -> &Tag {
        &self.tags[slot as usize]
    }

    #[inline(always)]
    pub fn index(&self, slot: u32) -> u32 {
        self.indices[slot as usize]
    }

    #[inline(always)]
    pub fn rigid(&self, slot: u32) -> &RigidBody<D> {
        &self.rigids[slot as usize]
    }

    #[inline(always)]
    pub fn options(&self, slot: u32) -> &Options {
        &self.options[slot as usize]
    }

    /// Gives a body new options, and returns the old.
    pub fn replace_options(&mut self, slot: u32, new: Options) -> Options {
        let old = core::mem::replace(&mut self.options[slot as usize], new);
        self.damped = self.damped + usize::from(new.is_damped()) - usize::from(old.is_damped());
        self.ruled = self.ruled + usize::from(new.has_rules()) - usize::from(old.has_rules());
        old
    }

    /// Whether any body has a role.
    pub fn any(&self, role: Role) -> bool {
        self.counts[role as usize] > 0
    }

    /// Sets the number of indices. A level that comes all at once gets just the room that it needs.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        self.tags.reserve_total(count)?;
        self.rigids.reserve_total(count)?;
        self.options.reserve_total(count)?;
        self.proxies.reserve_total(count)?;
        self.slots.resize(count, NO_BODY)
    }

    /// Finds a slot for a new body, which is absent.
    pub fn add(&mut self) -> Result<u32> {
        self.counts[Role::Absent as usize] += 1;
        if let Some(slot) = self.free.pop() {
            return Ok(slot);
        }
        self.indices.push(NO_BODY)?;
        self.tags.push(Tag::default())?;
        self.rigids.push(RigidBody::zero())?;
        self.options.push(Options::default())?;
        self.proxies.push(Proxy::default())?;
        self.solver_indices.push(SolverIndex::STATIC)?;
        Ok(self.tags.len() as u32 - 1)
    }

    /// Lets the slots of the bodies that have left be used again.
    pub fn free_removed(&mut self) -> Result<()> {
        while let Some(slot) = self.removed.pop() {
            self.tags[slot as usize] = Tag::default();
            self.counts[Role::Absent as usize] -= 1;
            self.free.push(slot)?;
        }
        Ok(())
    }

    /// Changes a body's role, and with it the awake list.
    pub fn set_role(&mut self, slot: u32, role: Role) -> Result<()> {
        let old = core::mem::replace(&mut self.tags[slot as usize].role, role);
        self.counts[old as usize] -= 1;
        self.counts[role as usize] += 1;
        match (self.solver_indices[slot as usize].place(), role.moves()) {
            (Some(place), true) => self.set_place(place),
            (None, true) => {
                self.awake.push(slot)?;
                self.set_place(self.awake.len() - 1);
            }
            (Some(place), false) => {
                self.solver_indices[slot as usize] = SolverIndex::STATIC;
                if let Some(last) = self.awake.pop().filter(|&last| last != slot) {
                    self.awake[place] = last;
                    self.set_place(place);
                }
            }
            (None, false) => {}
        }
        Ok(())
    }

    /// Puts some of the awake bodies first in the list, in this order.
    pub fn reorder_awake(&mut self, order: impl Iterator<Item = u32>) {
        for (place, slot) in order.enumerate() {
            if let Some(old) = self.solver_indices[slot as usize].place() {
                self.awake.swap(place, old);
                [place, old].into_iter().for_each(|place| self.set_place(place));
            }
        }
    }

    fn set_place(&mut self, place: usize) {
        let slot = self.awake[place];
        self.solver_indices[slot as usize] = SolverIndex::awake(place, self.tag(slot).role.is_dynamic());
    }

    /// Keeps a body's shape as a polygon, or notes that it is none.
    pub fn set_polygon(&mut self, slot: u32, polygon: Option<PolygonW>) -> Result<()> {
        self.tags[slot as usize].has_polygon = polygon.is_some();
        if let Some(polygon) = polygon {
            self.polygons.resize(self.polygons.len().max(slot as usize + 1), PolygonW::zero())?;
            self.polygons[slot as usize] = polygon;
        }
        Ok(())
    }

    /// A body's centre of mass, in its own frame.
    #[inline(always)]
    pub fn centre_of_mass(&self, slot: u32) -> D::Vector {
        self.centres_of_mass.get(slot as usize).copied().unwrap_or(D::Vector::ZERO)
    }

    pub fn set_centre_of_mass(&mut self, slot: u32, centre: D::Vector) -> Result<()> {
        if centre != self.centre_of_mass(slot) {
            self.centres_of_mass.resize(self.centres_of_mass.len().max(slot as usize + 1), D::Vector::ZERO)?;
            self.centres_of_mass[slot as usize] = centre;
        }
        Ok(())
    }

    /// Marks a body as teleported or remade.
    pub fn renew(&mut self, slot: u32) {
        self.last_generation = self.last_generation.wrapping_add(1);
        let tag = &mut self.tags[slot as usize];
        (tag.generation, tag.renewed) = (self.last_generation, true);
    }

    /// The engine's indices of two bodies.
    #[inline(always)]
    pub fn indices(&self, slots: [u32; 2]) -> [u32; 2] {
        slots.map(|slot| self.index(slot))
    }

    /// Forgets every body, and keeps the memory.
    pub fn clear(&mut self) {
        [&mut self.slots, &mut self.awake, &mut self.removed, &mut self.free].into_iter().for_each(Buffer::clear);
        self.indices.clear();
        self.tags.clear();
        self.rigids.clear();
        self.options.clear();
        self.proxies.clear();
        self.polygons.clear();
        self.centres_of_mass.clear();
        self.solver_indices.clear();
        (self.counts, self.sensors, self.damped, self.ruled, self.last_generation) = Default::default();
    }
}
