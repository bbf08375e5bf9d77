//! The stages of a step, each on its own, for engines that keep some of theirs. No body sleeps in these.

use core::ops::ControlFlow;

use super::Scene;
use super::broad::{Meetings, flow, most_pairs};
use super::description::{Contact, Shapes};
use super::narrow::Placed;
use super::roster::Role;
use crate::bvh::Bvh;
use crate::collision::collide;
use crate::dynamics::{Dynamics, Link, PersistentManifold, Problem};
use crate::error::{Error, Result, require};
use crate::math::wide::is_valid;
use crate::math::{Aabb, Pose, Rotation, Vector};
use crate::memory::Buffer;
use crate::simd::Record;

/// Names a contact from one call to the next: its bodies' lives, its children and its triangles.
type Name = [[u32; 2]; 3];

/// The contacts of one call of [`Scene::resolve`].
#[derive(Default)]
struct Round<D: Dynamics> {
    /// The first has no points. The others are in the order of the scene's links.
    contacts: Buffer<PersistentManifold<D>>,
    /// Each one's name and index, sorted.
    names: Buffer<(Name, u32)>,
}

/// What the stages keep.
#[derive(Default)]
pub struct Stages<D: Dynamics> {
    bounds: Buffer<Aabb<D>>,
    tree: Bvh<D>,
    pairs: Buffer<[u32; 2]>,
    this: Round<D>,
    last: Round<D>,
}

impl<D: Dynamics> Stages<D> {
    pub fn clear(&mut self) {
        self.this.names.clear();
    }

    /// Gives each contact the force of its namesake in the last round. Those that share a name pair off in order.
    fn inherit(&mut self) {
        self.this.names.sort_unstable();
        let mut earlier = self.last.names.iter().peekable();
        for (name, index) in self.this.names.iter() {
            while earlier.next_if(|(old, _)| old < name).is_some() {}
            if let Some((_, old)) = earlier.next_if(|(old, _)| old == name) {
                self.this.contacts[*index as usize].inherit(&self.last.contacts[*old as usize]);
            }
        }
    }
}

impl<D: Dynamics> Scene<D> {
    /// Visits each pair of bodies that may collide and whose bounds are within `margin`, the lower index first.
    pub fn find_pairs(&mut self, margin: f32, visit: &mut dyn FnMut([u32; 2])) -> Result<()> {
        self.survey(margin)?;
        self.stages.pairs.iter().copied().for_each(visit);
        Ok(())
    }

    /// Visits each contact of bodies that may collide and are within `margin`.
    pub fn find_contacts(
        &mut self,
        margin: f32,
        shapes: &dyn Shapes<D>,
        visit: &mut dyn FnMut(&Contact<D>),
    ) -> Result<()> {
        self.survey(margin)?;
        for &bodies in self.stages.pairs.iter() {
            let Placed { shapes, poses, .. } = Placed::new(bodies, &self.roster, shapes);
            let origin = Pose { position: self.roster.pose(bodies[0]).position, rotation: D::Rotation::IDENTITY };
            collide(&shapes[0], &poses[0], &shapes[1], &poses[1], margin, &mut |manifold| {
                let (mut manifold, sensor) = (*manifold, self.roster.senses(bodies));
                manifold.place(&origin);
                visit(&Contact { bodies, manifold, impulses: [0.0; 4], friction: D::Vector::ZERO, sensor });
            });
        }
        Ok(())
    }

    fn survey(&mut self, margin: f32) -> Result<()> {
        let Self { roster, stages: Stages { bounds, tree, pairs, .. }, broad, .. } = self;
        bounds.clear();
        bounds.extend(roster.tags.iter().zip(roster.rigids.iter().zip(roster.proxies.iter())).map(
            |(tag, (rigid, envelope))| match tag.role {
                Role::Absent => Aabb::empty(),
                Role::Static => envelope.swept.bounds().expanded(0.5 * margin),
                _ => envelope.outline.span(&rigid.transform.solid).bounds().expanded(0.5 * margin),
            },
        ))?;
        tree.rebuild(bounds)?;
        pairs.clear();
        let (mut meetings, most) = (Meetings::among(bounds.len()), most_pairs(bounds.len()));
        let outcome = tree.pairs(|a, b| {
            meetings.count()?;
            if !broad.admits([a, b]) {
                return ControlFlow::Continue(());
            }
            flow(require(pairs.len() < most, Error::Limit).and_then(|()| pairs.push([a.min(b), a.max(b)])))
        });
        outcome.break_value().map_or(Ok(()), Err)
    }

    /// Changes the velocities so that the bodies can move on for `dt`, and gives each contact its impulses.
    pub fn resolve(&mut self, contacts: &mut [Contact<D>], dt: f32) -> Result<()> {
        require(contacts.len() <= most_pairs(self.len()), Error::Limit)?;
        self.wake_all()?;
        let effort = self.effort();
        let Self { roster, stages, narrow, scratch, .. } = self;
        let links = &mut narrow.found.links;
        core::mem::swap(&mut stages.this, &mut stages.last);
        stages.this.contacts.refill(1, PersistentManifold::zero())?;
        stages.this.names.clear();
        links.clear();
        scratch.clear();
        for (index, contact) in (0..).zip(contacts.iter()) {
            let Contact { bodies, manifold, .. } = contact;
            let tags = bodies.map(|body| roster.tags[body as usize]);
            let solid = !contact.sensor && tags.iter().all(|tag| tag.role != Role::Absent && !tag.sensor);
            if solid && tags.iter().any(|tag| tag.is_movable()) && bodies[0] != bodies[1] && manifold.count > 0 {
                let (place, points) = (stages.this.contacts.len() as u32, manifold.count.min(D::MAX_POINTS) as u32);
                stages
                    .this
                    .contacts
                    .push(PersistentManifold::new(manifold, bodies.map(|body| roster.pose(body).position)))?;
                stages.this.names.push(([tags.map(|tag| tag.life), manifold.child, manifold.triangle], place))?;
                links.push(Link { contact: place, bodies: *bodies, points })?;
                scratch.push(index)?;
            }
        }
        stages.inherit();
        let solved = &mut stages.this.contacts;
        self.solver.resolve(
            &mut Problem {
                bodies: &roster.rigids,
                movers: &roster.movers,
                seats: &roster.seats,
                contacts: solved,
                links,
            },
            &effort,
            dt,
        )?;

        self.outdated = true;
        for (&body, velocity) in roster.movers.iter().zip(self.solver.velocities()) {
            if is_valid(velocity) {
                roster.rigids[body as usize].motion.velocity = velocity.flushed();
            } else {
                self.failed.push(body)?;
            }
        }
        contacts.iter_mut().for_each(|contact| (contact.impulses, contact.friction) = ([0.0; 4], D::Vector::ZERO));
        for (&index, solved) in scratch.iter().zip(&solved[1..]) {
            let contact = &mut contacts[index as usize];
            (contact.impulses, contact.friction) = solved.impulses();
        }
        Ok(())
    }

    /// Moves each body by its velocity for `dt`, and then applies gravity and its loads.
    pub fn integrate(&mut self, dt: f32) -> Result<()> {
        self.wake_all()?;
        self.solver.coast(&self.roster.rigids, &self.roster.movers, dt)?;
        self.advance(dt)?;
        self.forecast_movers(dt)
    }

    fn wake_all(&mut self) -> Result<()> {
        self.failed.clear();
        self.pairs.graph.alarm.general = true;
        self.update()
    }
}
