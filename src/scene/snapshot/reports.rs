//! What a snapshot holds for the engine to read: events, and the hits of fast bodies.

use super::manifold::read_normal;
use super::read_two;
use crate::collision::{Manifold, Point};
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::memory::Buffer;
use crate::scene::description::{Contact, Event, NO_BODY};
use crate::scene::{MAX_BODIES, Scene};
use crate::snapshot::{MAX_LENGTH, Reader, Writer, expect, flag};

const SENSOR: u32 = 1;
const BEGAN: u32 = 2;

#[derive(Default)]
pub struct SavedReports<D: Dynamics> {
    /// Those of the last step, and those that the next will report.
    events: [Buffer<Event>; 2],
    hits: Buffer<Contact<D>>,
}

impl<D: Dynamics> SavedReports<D> {
    pub fn read(&mut self, input: &mut Reader, bodies: usize) -> Result<()> {
        // The array may have changed since the last step.
        for (events, count) in self.events.iter_mut().zip([MAX_BODIES, bodies]) {
            events.clear();
            input.each(|input| events.push(read_event(input, count)?))?;
        }
        self.hits.clear();
        input.each(|input| self.hits.push(read_hit(input, bodies)?))
    }
}

impl<D: Dynamics> Scene<D> {
    pub(super) fn save_reports(&self, out: &mut Writer) {
        let index = |slot: u32| if slot == NO_BODY { slot } else { self.bodies.index(slot) };
        out.each(self.events.iter(), write_event);
        out.each(self.graph.events.iter(), |out, event| {
            write_event(out, &Event { bodies: event.bodies.map(index), ..*event })
        });
        out.each(self.graph.hits.iter(), |out, hit| write_hit(out, &Contact { bodies: hit.bodies.map(index), ..*hit }));
    }

    pub(super) fn restore_reports(&mut self, saved: &SavedReports<D>) -> Result<()> {
        let slot = |index: u32| self.bodies.slots.get(index as usize).copied().unwrap_or(NO_BODY);
        let ([last, next], graph) = (&saved.events, &mut self.graph);
        [&mut self.events, &mut graph.events].into_iter().for_each(Buffer::clear);
        self.events.extend(last.iter().copied())?;
        graph.events.extend(next.iter().map(|event| Event { bodies: event.bodies.map(slot), ..*event }))?;
        graph.hits.extend(saved.hits.iter().map(|hit| Contact { bodies: hit.bodies.map(slot), ..*hit }))
    }
}

fn write_event(out: &mut Writer, event: &Event) {
    out.put(&[event.bodies, event.ids]);
    out.put(&(flag(event.sensor, SENSOR) | flag(event.began, BEGAN)));
}

fn read_event(input: &mut Reader, count: usize) -> Result<Event> {
    let ([bodies, ids], flags) = (input.take::<[[u32; 2]; 2]>()?, input.flags(SENSOR | BEGAN)?);
    expect(bodies.iter().all(|&index| index == NO_BODY || (index as usize) < count))?;
    Ok(Event { began: flags & BEGAN != 0, sensor: flags & SENSOR != 0, bodies, ids })
}

fn write_hit<D: Dynamics>(out: &mut Writer, hit: &Contact<D>) {
    out.put(&[hit.bodies, hit.manifold.child, hit.manifold.triangle]);
    out.put(&flag(hit.sensor, SENSOR));
    out.put(&[hit.manifold.normal, hit.friction]);
    out.each(hit.manifold.points().iter().zip(hit.impulses), |out, (point, impulse)| {
        out.put(&[point.first, point.second]);
        out.put(&[point.depth, impulse]);
        out.put(&point.id);
    });
}

fn read_hit<D: Dynamics>(input: &mut Reader, count: usize) -> Result<Contact<D>> {
    let (bodies, [child, triangle], sensor) = (read_two(input, count)?, input.take()?, input.flags(SENSOR)? != 0);
    let mut manifold = Manifold { child, triangle, ..Manifold::new(read_normal::<D>(input)?.into()) };
    let (friction, mut impulses) = (input.finite()?, [0.0; 4]);
    for impulse in &mut impulses[..input.below(D::MAX_POINTS + 1)? as usize] {
        let ([first, second], depth) = (input.within(MAX_LENGTH)?, input.within(MAX_LENGTH)?);
        *impulse = input.finite()?;
        manifold.push(Point { first, second, depth, id: input.take()? });
    }
    Ok(Contact { bodies, manifold, impulses, friction, sensor })
}
