//! The stages of a step, each on its own, for engines that keep some of theirs. No body sleeps in these.

mod snapshot;

pub use snapshot::SavedStages;

use super::Scene;
use super::bodies::{BodySet, Role};
use super::description::{Contact, ContactHook, Shapes};
use super::filter::{Filter, PairSearch, max_pairs};
use super::narrow_phase::PlacedPair;
use super::rules::{Contacts, Context};
use crate::bvh::Bvh;
use crate::collision::collide;
use crate::dynamics::{Dynamics, Edge, PersistentManifold, Problem, Proximity};
use crate::error::{Error, Result, require};
use crate::math::wide::is_valid;
use crate::math::{Aabb, Pose, Rotation, Vector};
use crate::memory::Buffer;
use crate::parallel::{Part, Team};
use crate::simd::Record;

/// Names a manifold from one call to the next: its bodies' generations, its children and its triangles.
type Key = [[u32; 2]; 3];

/// The manifolds of one call of [`Scene::resolve`].
#[derive(Default)]
struct Resolved<D: Dynamics> {
    /// The first has no points. The others are in the order of the edges.
    manifolds: Buffer<PersistentManifold<D>>,
    /// Each one's key and place, sorted.
    keys: Buffer<(Key, u32)>,
    /// The slots and the generations of the bodies of each but the first.
    owners: Buffer<[[u32; 2]; 2]>,
}

impl<D: Dynamics> Resolved<D> {
    fn clear(&mut self) -> Result<()> {
        self.keys.clear();
        self.owners.clear();
        self.manifolds.refill(1, PersistentManifold::zero())
    }

    /// Adds a manifold of the bodies in two slots, and gives its place. The keys are left to be sorted.
    fn push(&mut self, manifold: PersistentManifold<D>, slots: [u32; 2], bodies: &BodySet<D>) -> Result<u32> {
        let (place, generations) = (self.manifolds.len() as u32, slots.map(|slot| bodies.tag(slot).generation));
        let [children, triangles] = manifold.children_and_triangles();
        self.manifolds.push(manifold)?;
        self.owners.push([slots, generations])?;
        self.keys.push(([generations, children, triangles], place)).map(|()| place)
    }
}

/// What the stages keep.
#[derive(Default)]
pub struct Stages<D: Dynamics> {
    /// By the engine's index.
    aabbs: Buffer<Aabb<D>>,
    filters: Buffer<Filter>,
    tree: Bvh<D>,
    search: PairSearch,
    this: Resolved<D>,
    last: Resolved<D>,
    edges: Buffer<Edge>,
    /// The places among those of the ones that have an immovable body.
    grounded: Buffer<u32>,
    /// For each manifold, the engine's contact that it stands for.
    sources: Buffer<u32>,
    proximities: Buffer<Proximity>,
    /// For how long [`Scene::integrate`] has applied gravity since the last call of [`Scene::resolve`].
    accelerated: f32,
}

impl<D: Dynamics> Stages<D> {
    pub fn clear(&mut self) {
        self.this.keys.clear();
        self.this.owners.clear();
        self.accelerated = 0.0;
    }

    /// Gives each manifold the forces of the last call's with the same key. Those that share one pair off in order.
    fn inherit(&mut self) {
        self.this.keys.sort_unstable();
        let mut earlier = self.last.keys.iter().peekable();
        for (key, place) in self.this.keys.iter() {
            while earlier.next_if(|(old, _)| old < key).is_some() {}
            if let Some((_, old)) = earlier.next_if(|(old, _)| old == key) {
                self.this.manifolds[*place as usize].inherit(&self.last.manifolds[*old as usize]);
            }
        }
    }
}

impl<D: Dynamics> Scene<D> {
    /// Visits each pair of bodies that may collide and whose AABBs are within `margin`, the lower index first.
    pub fn find_pairs(&mut self, margin: f32, visit: &mut dyn FnMut([u32; 2])) -> Result<()> {
        self.search_pairs(margin)?;
        self.stages.search.pairs.iter().copied().for_each(visit);
        Ok(())
    }

    /// Visits each contact of bodies that may collide and are within `margin`.
    pub fn find_contacts(
        &mut self,
        margin: f32,
        shapes: &dyn Shapes<D>,
        visit: &mut dyn FnMut(&Contact<D>),
    ) -> Result<()> {
        self.search_pairs(margin)?;
        for &bodies in self.stages.search.pairs.iter() {
            let slots = bodies.map(|index| self.slots()[index as usize]);
            let centres = slots.map(|slot| self.bodies.rigid(slot).pose());
            let Some(PlacedPair { shapes, poses, .. }) = PlacedPair::new(slots, centres, shapes) else { continue };
            let origin = Pose { position: centres[0].position, rotation: D::Rotation::IDENTITY };
            let sensor = slots.iter().any(|&slot| self.bodies.tag(slot).sensor);
            collide(&shapes[0], &poses[0], &shapes[1], &poses[1], margin, &mut |&(mut manifold)| {
                manifold.place(&origin);
                visit(&Contact { bodies, manifold, impulses: [0.0; 4], friction: D::Vector::ZERO, sensor });
            });
        }
        Ok(())
    }

    fn search_pairs(&mut self, margin: f32) -> Result<()> {
        self.update(Team::ALONE)?;
        let Self { bodies, stages: Stages { aabbs, filters, tree, search, .. }, broad_phase, .. } = self;
        aabbs.clear();
        aabbs.extend(bodies.slots.iter().map(|&slot| {
            let proxy = &bodies.proxies[slot as usize];
            match bodies.tag(slot).role {
                Role::Absent => Aabb::empty(),
                Role::Static => proxy.swept_aabb.aabb().expanded(0.5 * margin),
                _ => proxy.bounds.aabb(&bodies.rigid(slot).transform.primitive).aabb().expanded(0.5 * margin),
            }
        }))?;
        filters.clear();
        filters.extend(bodies.slots.iter().map(|&slot| broad_phase.filter(slot)))?;
        tree.rebuild(aabbs)?;
        search.start(aabbs.len());
        let is_excluded = |pair: [u32; 2]| broad_phase.excludes(pair.map(|index| bodies.slots[index as usize]));
        let select = |[a, b]: [u32; 2]| (!is_excluded([a, b])).then_some([a.min(b), a.max(b)]);
        search.find_all(Part::WHOLE, tree, filters, select)?;
        if search.gave_up { search.find_all_filtered(tree, aabbs, filters, &select) } else { Ok(()) }
    }

    /// Changes the velocities so that the bodies can move on for `dt`, and gives each contact its impulses.
    pub fn resolve(
        &mut self,
        contacts: &mut [Contact<D>],
        dt: f32,
        shapes: &dyn Shapes<D>,
        hook: ContactHook<D>,
    ) -> Result<()> {
        require(contacts.len() <= max_pairs(self.len()), Error::Limit)?;
        self.wake_all()?;
        self.load_contacts(contacts)?;
        self.list_moved()?;
        // Gravity has acted for the length of the last step, unless the engine applies it.
        let accelerated = Some(core::mem::take(&mut self.stages.accelerated)).filter(|&time| time > 0.0).unwrap_or(dt);
        (self.time, self.predicted_for) = (self.time.next(dt, self.settings.units), None);
        let (settings, bodies, stages) = (self.solver_settings(), &self.bodies, &mut self.stages);
        let loaded = Contacts {
            edges: &mut stages.edges,
            grounded: &stages.grounded,
            manifolds: &mut stages.this.manifolds,
            rigids: &bodies.rigids,
            indices: &bodies.solver_indices,
            slots: None,
        };
        self.rules.apply(&Context { bodies, shapes, settings: &self.settings, hook }, loaded)?;
        let mut problem = Problem {
            bodies: &bodies.rigids,
            awake: &bodies.awake,
            indices: &bodies.solver_indices,
            manifolds: &mut stages.this.manifolds,
            proximities: &mut stages.proximities,
            edges: &stages.edges,
            surfaces: &self.rules.surfaces,
        };
        self.solver.resolve(&mut problem, &settings, self.time, accelerated)?;

        for (&slot, velocity) in self.moved.iter().zip(self.solver.velocities()) {
            if is_valid(velocity) {
                self.bodies.rigids[slot as usize].motion.velocity = velocity.flushed();
            } else {
                self.failed.push(slot)?;
            }
        }
        contacts.iter_mut().for_each(|contact| (contact.impulses, contact.friction) = ([0.0; 4], D::Vector::ZERO));
        for (&source, solved) in self.stages.sources.iter().zip(&self.stages.this.manifolds[1..]) {
            let contact = &mut contacts[source as usize];
            (contact.impulses, contact.friction) = solved.impulses();
        }
        Ok(())
    }

    /// Makes a manifold and an edge of each of the engine's contacts that can push.
    fn load_contacts(&mut self, contacts: &[Contact<D>]) -> Result<()> {
        let Self { bodies, stages, .. } = self;
        core::mem::swap(&mut stages.this, &mut stages.last);
        stages.this.clear()?;
        stages.edges.clear();
        stages.grounded.clear();
        stages.sources.clear();
        for (source, Contact { bodies: indices, manifold, sensor, .. }) in (0..).zip(contacts) {
            let slots = indices.map(|index| bodies.slots[index as usize]);
            let (tags, poses) = (slots.map(|slot| bodies.tag(slot)), slots.map(|slot| bodies.rigid(slot).pose()));
            let solid = !sensor && tags.iter().all(|tag| tag.role != Role::Absent && !tag.sensor);
            if solid && tags.iter().any(|tag| tag.role.is_dynamic()) && slots[0] != slots[1] && manifold.count > 0 {
                let rotations = poses.map(|pose| D::rotation_w(pose.rotation));
                let persistent = PersistentManifold::new(manifold, poses.map(|pose| pose.position), rotations);
                let place = stages.this.push(persistent, slots, bodies)?;
                if !tags.iter().all(|tag| tag.role.is_dynamic()) {
                    stages.grounded.push(stages.edges.len() as u32)?;
                }
                stages.edges.push(Edge { manifold: place, bodies: slots, points: persistent.count() as u32 })?;
                stages.sources.push(source)?;
            }
        }
        stages.inherit();
        stages.proximities.resize(stages.this.manifolds.len(), Proximity::default())
    }

    /// Moves each body by its velocity for `dt`, and then applies gravity and its loads.
    pub fn integrate(&mut self, dt: f32) -> Result<()> {
        self.wake_all()?;
        self.solver.coast(&self.bodies.rigids, &self.bodies.awake, dt)?;
        self.integrate_bodies(dt, Team::ALONE)?;
        self.damp(dt, Team::ALONE)?;
        self.stages.accelerated = dt;
        self.update_all_aabbs(Team::ALONE)?;
        self.broad_phase.update_trees(&self.bodies.awake)
    }

    fn wake_all(&mut self) -> Result<()> {
        self.islands.wake_all = true;
        self.update(Team::ALONE)
    }
}
