//! The scene's picture of each body, by the engine's index.

use super::forecast::Proxy;
use crate::dynamics::{Dynamics, RigidBody, SolverIndex};
use crate::error::Result;
use crate::math::Pose;
use crate::memory::Buffer;

/// The part that a body plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// It is invalid, and plays none.
    #[default]
    Absent,
    /// It is immovable and at rest.
    Static,
    /// It is immovable, and has a velocity.
    Kinematic,
    Awake,
    Asleep,
}

/// Whether a body's shape has kernels of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    /// A ball about the centre of mass.
    Ball,
    /// A box about the centre of mass, along the body's axes.
    Box,
    #[default]
    Other,
}

/// What is known of a body besides its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tag {
    pub id: u32,
    /// Changes whenever the body jumps, and is not that of any other.
    pub life: u32,
    /// Shared by the bodies that fell asleep together.
    pub island: u32,
    pub role: Role,
    pub form: Form,
    pub sensor: bool,
    /// The engine has changed it since the last step.
    pub edited: bool,
    /// The change was so great that the forces of its old contacts mean nothing.
    pub jumped: bool,
}

impl Tag {
    pub fn is_movable(&self) -> bool {
        matches!(self.role, Role::Awake | Role::Asleep)
    }

    pub fn moves(&self) -> bool {
        matches!(self.role, Role::Awake | Role::Kinematic)
    }
}

/// The bodies.
#[derive(Default)]
pub struct BodySet<D: Dynamics> {
    pub tags: Buffer<Tag>,
    pub rigids: Buffer<RigidBody<D>>,
    pub proxies: Buffer<Proxy<D>>,
    /// The bodies that move, in order. This and the next three are as of the last [`Self::muster`].
    pub movers: Buffer<u32>,
    pub seats: Buffer<SolverIndex>,
    /// Whether each body moves or was edited, so that its contacts must be found again.
    pub stirring: Buffer<bool>,
    pub sleepers: usize,
    /// Whether a tag has changed since.
    pub changed: bool,
}

impl<D: Dynamics> BodySet<D> {
    /// Lists the movers, if any tag has changed.
    pub fn list_awake(&mut self) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        self.seats.refill(self.tags.len(), SolverIndex::FIXED)?;
        self.stirring.resize(self.tags.len(), false)?;
        self.movers.clear();
        self.sleepers = 0;
        for (index, tag) in self.tags.iter().enumerate() {
            if tag.moves() {
                self.seats[index] = SolverIndex::mover(self.movers.len(), tag.is_movable());
                self.movers.push(index as u32)?;
            }
            self.stirring[index] = tag.moves() | tag.edited;
            self.sleepers += usize::from(tag.role == Role::Asleep);
        }
        self.changed = false;
        Ok(())
    }

    /// The pose of a body's centre of mass.
    pub fn pose(&self, index: u32) -> Pose<D> {
        let solid = &self.rigids[index as usize].transform.solid;
        Pose { position: solid.position.into(), rotation: D::rotation_from_w(solid.rotation) }
    }

    /// Whether either body is a sensor.
    pub fn senses(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().any(|&body| self.tags[body as usize].sensor)
    }

    /// Forgets every body, and keeps the memory.
    pub fn clear(&mut self) {
        self.tags.clear();
        self.rigids.clear();
        self.proxies.clear();
        self.movers.clear();
        self.changed = true;
    }
}
