//! The contacts of any pair, one pair at a time.

use super::approach::Approach;
use crate::cast::{Motion, sweep};
use crate::collision::collide_speculative;
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::math::{Linear, Pose, Vector, min};
use crate::memory::Buffer;
use crate::scene::description::Shapes;
use crate::scene::pairs::{ContactGraph, Family, Pair};
use crate::scene::pool::{NO_CONTACT, Pool};
use crate::scene::roster::BodySet;
use crate::shape::Shape;

/// Bodies that close by more than this many times the smaller's reach are swept before anything else. Looking that far
/// around a body would bring in much that it never meets.
const FAST: f32 = 2.0;
/// Bodies that pass each other are in contact within this share of the margin at rest.
const GRAZING: f32 = 0.1;
/// Contacts are kept until their bodies have moved by this share of the margin at rest, or of the smaller's reach.
const MOST_DRIFT: [f32; 2] = [0.125, 0.01];
/// Or for this many steps, as the rounding of their gaps adds up.
const MOST_REUSES: f32 = 32.0;
/// Contacts of the same parts whose normals have at least this cosine are the same contact.
const SAME_NORMAL: f32 = 0.95;
/// A contact's forerunner is looked for among this many. They come in much the same order at each step.
const CANDIDATES: usize = 16;

/// Two shapes in axes of the world, about the first body's centre of mass.
pub struct Placed<'a, D: Dynamics> {
    pub shapes: [Shape<'a, D>; 2],
    pub poses: [Pose<D>; 2],
    /// The second body's centre of mass.
    pub centre: D::Vector,
}

impl<'a, D: Dynamics> Placed<'a, D> {
    pub fn new(bodies: [u32; 2], roster: &BodySet<D>, shapes: &'a dyn Shapes<D>) -> Self {
        let [(first, first_place), (second, second_place)] = bodies.map(|body| shapes.get(body as usize));
        let [a, b] = bodies.map(|body| roster.pose(body));
        let centre = b.position - a.position;
        let poses =
            [Pose { position: D::Vector::ZERO, ..a } * first_place, Pose { position: centre, ..b } * second_place];
        Self { shapes: [first, second], poses, centre }
    }

    /// The share of `travel` that the first shape can make before it meets the second.
    fn time_of_impact(&self, travel: D::Vector) -> Option<f32> {
        let motion = |side: usize, velocity| Motion {
            position: D::Vector::ZERO,
            pose: self.poses[side],
            velocity,
            spin: Default::default(),
        };
        sweep(&self.shapes[0], &motion(0, travel), &self.shapes[1], &motion(1, D::Vector::ZERO), 1.0).map(|hit| hit.t)
    }
}

/// The contacts of one pair, before they go into the pool.
#[derive(Default)]
pub struct General<D: Dynamics> {
    fresh: Buffer<PersistentManifold<D>>,
    /// The places of the pair's old contacts that have no heir yet. The last is the first that was found.
    forerunners: Buffer<u32>,
}

impl<D: Dynamics> General<D> {
    /// Renews a pair's contacts.
    pub fn find(
        &mut self,
        pair: &mut Pair,
        graph: &mut ContactGraph<D>,
        roster: &BodySet<D>,
        shapes: &dyn Shapes<D>,
        margin: f32,
    ) -> Result<()> {
        if reuse(pair, &mut graph.pool, roster, margin) {
            return Ok(());
        }
        let placed = Placed::new(pair.bodies, roster, shapes);
        if pair.sensor {
            self.collide(&placed, D::Vector::ZERO, D::Vector::ZERO, 0.0)?;
        } else {
            let [first, second] = pair.bodies.map(|body| &roster.rigids[body as usize].transform);
            self.look_ahead(&placed, &Approach::new(first, second, margin), margin)?;
        }
        if self.fresh.is_empty() {
            return graph.part(pair, &roster.tags);
        }
        self.inherit(&graph.pool, pair.chain)?;
        graph.pool.release(&mut pair.chain);
        self.fresh.iter().try_for_each(|contact| graph.pool.add(&mut pair.chain, *contact))
    }

    /// Finds the contacts that may close in the step.
    ///
    /// A contact stands for a plane. If the bodies go far along that plane before they meet, the wrong one would
    /// deflect them, or stop them though they pass. Then the contacts are found where they do meet.
    fn look_ahead(&mut self, placed: &Placed<D>, approach: &Approach<D, f32>, margin: f32) -> Result<()> {
        let (travel, distance) = (D::Vector::from(approach.travel), approach.travel.length());
        let mut follow = distance > FAST * approach.size;
        if !follow {
            self.collide(placed, D::Vector::ZERO, travel, approach.slack + distance)?;
            follow = self.fresh.iter().any(|contact| approach.judge(&contact.found.patch).1);
        }
        if follow {
            match placed.time_of_impact(travel) {
                Some(t) => self.collide(
                    placed,
                    travel * t,
                    travel * (1.0 - t),
                    approach.slack + min(distance * (1.0 - t), FAST * approach.size),
                )?,
                None => self.collide(placed, D::Vector::ZERO, D::Vector::ZERO, approach.swing + GRAZING * margin)?,
            }
        }
        self.fresh.retain(|contact| approach.judge(&contact.found.patch).0);
        Ok(())
    }

    /// Finds the contacts with the first body moved by `advance`, and gives them the gaps that they have now.
    /// `onward` is the travel that is left from there.
    fn collide(&mut self, placed: &Placed<D>, advance: D::Vector, onward: D::Vector, margin: f32) -> Result<()> {
        self.fresh.clear();
        let moved = Pose { position: placed.poses[0].position + advance, ..placed.poses[0] };
        let mut outcome = Ok(());
        collide_speculative(
            &placed.shapes[0],
            &moved,
            &placed.shapes[1],
            &placed.poses[1],
            margin,
            onward,
            &mut |manifold| {
                let mut contact = PersistentManifold::new(manifold, [advance, placed.centre]);
                let (patch, closed) = (&mut contact.found.patch, -advance.dot(manifold.normal));
                patch.offset = patch.offset + patch.normal * closed;
                (0..manifold.count.min(D::MAX_POINTS)).for_each(|k| patch.points[k].separation += closed);
                outcome = outcome.and_then(|()| self.fresh.push(contact));
            },
        );
        outcome
    }

    /// Gives each fresh contact the force of its forerunner in `chain`.
    fn inherit(&mut self, pool: &Pool<D>, chain: u32) -> Result<()> {
        self.forerunners.clear();
        self.forerunners.extend(pool.chain(chain))?;
        let alone = self.fresh.len() == 1 && self.forerunners.len() == 1;
        for contact in self.fresh.iter_mut() {
            let first = self.forerunners.len().saturating_sub(CANDIDATES);
            let likeness = |place: usize| {
                let old = &pool.contacts[self.forerunners[place] as usize];
                let (was, is) = (old.children_and_triangles(), contact.children_and_triangles());
                let cosine = old.found.patch.normal.dot(contact.found.patch.normal);
                let same = was[0] == is[0] && (alone || was[1] == is[1] || cosine > SAME_NORMAL);
                same.then_some((place, cosine))
            };
            if let Some((place, _)) =
                (first..self.forerunners.len()).filter_map(likeness).max_by(|a, b| a.1.total_cmp(&b.1))
            {
                contact.inherit(&pool.contacts[self.forerunners[place] as usize]);
                self.forerunners[place..].rotate_left(1);
                self.forerunners.pop();
            }
        }
        Ok(())
    }
}

/// Keeps a pair's contacts if its bodies have hardly moved, and says whether it did. Box3D showed how much this saves.
fn reuse<D: Dynamics>(pair: &mut Pair, pool: &mut Pool<D>, roster: &BodySet<D>, margin: f32) -> bool {
    let drift = core::mem::replace(&mut pair.drift, 0.0);
    let edited = pair.bodies.iter().any(|&body| roster.tags[body as usize].edited);
    if pair.family != Family::General || pair.chain == NO_CONTACT || pair.sensor || edited {
        return false;
    }
    let [first, second] = pair.bodies.map(|body| &roster.rigids[body as usize]);
    let (shifts, approach) =
        ([first.last_shift(), second.last_shift()], Approach::new(&first.transform, &second.transform, margin));
    let most = min(MOST_DRIFT[0] * margin, MOST_DRIFT[1] * approach.size);
    let moved = shifts[0].most_within(first.transform.reach) + shifts[1].most_within(second.transform.reach);
    let drift = drift + moved + most / MOST_REUSES;
    // The contacts were found within the margin, so they hold for a step that travels well under that.
    if !(drift < most && approach.swing + approach.travel.length() < 0.5 * margin) {
        return false;
    }
    pair.drift = drift;
    pool.change_chain(pair.chain, |contact| contact.follow(&shifts));
    true
}
