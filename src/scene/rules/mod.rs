//! What is decided about each contact between the narrow phase and the solver.
//!
//! A contact's friction and restitution are mixed, a [`one_way`] body may let the other pass, and the engine's hook has
//! the last word on both. Then the ghost contacts at [`seams`] are left out. A scene in which no body has a rule of
//! its own pays only for the last.

mod one_way;
mod seams;

pub use self::one_way::ON_TOP;
use seams::Seams;

use super::bodies::BodySet;
use super::description::{Contact, ContactHook, Mix, Rule, Settings, Shapes};
use crate::dynamics::{Dynamics, Edge, PersistentManifold, RigidBody, SolverIndex, Surface};
use crate::error::Result;
use crate::math::{Vector, max};
use crate::memory::Buffer;
use crate::simd::Record;

/// The scene, and what the engine lends it for a call.
pub struct Context<'a, D: Dynamics> {
    pub bodies: &'a BodySet<D>,
    pub shapes: &'a dyn Shapes<D>,
    pub settings: &'a Settings<D>,
    pub hook: ContactHook<'a, D>,
}

/// The contacts that are about to be solved.
pub struct Contacts<'a, D: Dynamics> {
    pub edges: &'a mut Buffer<Edge>,
    /// The places of the edges that have an immovable body.
    pub grounded: &'a [u32],
    pub manifolds: &'a mut [PersistentManifold<D>],
    /// The bodies that the edges name, their indices in the solver, and their slots unless those are the same.
    pub rigids: &'a [RigidBody<D>],
    pub indices: &'a [SolverIndex],
    pub slots: Option<&'a [u32]>,
}

impl<D: Dynamics> Contacts<'_, D> {
    fn slot(&self, body: u32) -> u32 {
        self.slots.map_or(body, |slots| slots[body as usize])
    }
}

/// What was decided.
#[derive(Default)]
pub struct Rules<D: Dynamics> {
    /// See [`crate::dynamics::Problem::surfaces`].
    pub surfaces: Buffer<Surface<D>>,
    /// The edges that were left out.
    pub disabled: Buffer<Edge>,
    /// The slots of the bodies that a moving surface touches. They may not sleep.
    pub on_belts: Buffer<u32>,
    seams: Seams<D>,
}

impl<D: Dynamics> Rules<D> {
    /// Forgets what was decided.
    pub fn clear(&mut self) {
        self.surfaces.clear();
        self.disabled.clear();
        self.on_belts.clear();
    }

    /// Gives the contacts their surfaces, and takes out the edges that are not to be solved.
    #[inline(never)]
    pub fn apply(&mut self, context: &Context<D>, mut contacts: Contacts<D>) -> Result<()> {
        let Settings { friction_mix, restitution_mix, .. } = *context.settings;
        let mut any_disabled = false;
        self.clear();
        if context.bodies.ruled > 0 || (friction_mix, restitution_mix) != (Mix::Geometric, Mix::Max) {
            self.surfaces.resize(contacts.manifolds.len(), Surface::zero())?;
            for place in 0..contacts.edges.len() {
                any_disabled |= !self.decide(context, &mut contacts, place)?;
            }
        }
        if any_disabled | self.seams.disable_ghosts(context, &mut contacts)? {
            self.disabled.extend(contacts.edges.iter().copied().filter(|edge| edge.points == 0))?;
            self.disabled.iter().for_each(|edge| contacts.manifolds[edge.manifold as usize].unload());
            contacts.edges.retain(|edge| edge.points > 0);
        }
        Ok(())
    }

    /// Sets one contact's surface, and says whether it is enabled. If not, its edge is left with no points.
    fn decide(&mut self, context: &Context<D>, contacts: &mut Contacts<D>, place: usize) -> Result<bool> {
        let (edge, Context { bodies, settings, .. }) = (contacts.edges[place], context);
        let (slots, rigids) =
            (edge.bodies.map(|body| contacts.slot(body)), edge.bodies.map(|body| &contacts.rigids[body as usize]));
        let (options, manifold) =
            (slots.map(|slot| bodies.options(slot)), &mut contacts.manifolds[edge.manifold as usize]);
        let stops = |side: usize| !options[side].one_way || one_way::stops(manifold, rigids, side, settings.units);
        let mut rule = Rule::<D> {
            enabled: stops(0) && stops(1),
            friction: settings.friction_mix.of(options[0].friction, options[1].friction),
            restitution: settings.restitution_mix.of(rigids[0].material.restitution, rigids[1].material.restitution),
            surface_velocity: D::Vector::ZERO,
        };
        if settings.has_hook && (options[0].hook || options[1].hook) {
            let [first, second] = rigids.map(|body| &body.transform.primitive);
            manifold.report.separations = manifold.geometry.update(first, second).1;
            let contact = Contact {
                bodies: bodies.indices(slots),
                manifold: manifold.manifold(first.position.into()),
                impulses: [0.0; 4],
                friction: D::Vector::ZERO,
                sensor: false,
            };
            rule = (context.hook)(&contact, slots.map(|slot| bodies.tag(slot).id), rule);
        }

        if options[0].one_way || options[1].one_way {
            manifold.set_landed(rule.enabled);
        }
        if !rule.enabled {
            contacts.edges[place].points = 0;
            return Ok(false);
        }
        self.surfaces[edge.manifold as usize] = Surface {
            friction: rule.friction,
            restitution: rule.restitution,
            rolling_resistance: max(options[0].rolling_resistance, options[1].rolling_resistance),
            velocity: rule.surface_velocity.into(),
        };
        if rule.surface_velocity != D::Vector::ZERO {
            self.on_belts.extend(slots)?;
        }
        Ok(true)
    }
}
