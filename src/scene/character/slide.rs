//! Moves a character along the surfaces that it meets, and out of those that it overlaps.

use super::Mover;
use super::piece::Contact;
use super::probe::{Contacts, MAX_CONTACTS};
use super::projection::Constraints;
use crate::math::{Triple, max, min};

/// Each way out of an overlap may lead into another. What is left after this many waits for the next move.
const MAX_PUSHES: usize = 4;

/// A way out is at most this many times as long as the overlap is deep. A narrow wedge would throw the character.
const MAX_PUSH_RATIO: f32 = 8.0;

impl Mover<'_, '_> {
    /// The position nearest to `start + travel` that the character can slide to. With `up`, it is a level move.
    ///
    /// `contacts` holds planes that are known to be near, and is left with those that are touched at the end.
    #[inline(never)]
    pub(super) fn slide(
        &mut self,
        start: Triple,
        travel: Triple,
        up: Option<Triple>,
        contacts: &mut Contacts,
    ) -> Triple {
        let (mut position, up) = (start, up.unwrap_or_default());
        loop {
            let rest = travel - (position - start);
            let least = |contact: &Contact, _| {
                let gap = contact.distance(position) - self.collider.skin;
                if gap > self.collider.rest_distance() { -gap } else { 0.0 }
            };
            let allowed = self.project(rest - up * rest.dot(up), up, contacts, &least);
            let Some((direction, length)) = allowed.and_then(Triple::direction_and_length) else { break };
            let Some((t, contact)) = self.cast(position, direction, length, contacts) else {
                position += direction * length;
                break;
            };
            position += direction * t;
            if contacts.try_push(contact).is_err() {
                break;
            }
        }
        self.keep_touched(position, contacts);
        position
    }

    /// Forgets the planes that a character at this position has left.
    #[inline(never)]
    pub(super) fn keep_touched(&self, position: Triple, contacts: &mut Contacts) {
        contacts.retain(|contact| contact.distance(position) <= self.collider.skin + self.collider.tolerance());
    }

    /// Reports the surfaces that the character runs into, of those that it touches, and takes that part out of its velocity. Only
    /// the level part is changed after a level move.
    #[inline(never)]
    pub(super) fn meet(&mut self, touched: &[Contact], is_level: bool) {
        for contact in touched {
            if contact.normal.dot(self.velocity) < 0.0 {
                self.report(contact);
            }
        }
        if touched.iter().any(|contact| !self.is_walkable(contact.normal)) {
            let level = self.level(self.velocity);
            self.velocity += self.level(self.clip(level, self.up, touched)) - level;
        }
        if !is_level {
            self.velocity = self.clip(self.velocity, Triple::ZERO, touched);
        }
    }

    /// The nearest vector that leads into none of the contacts.
    #[inline(never)]
    pub(super) fn clip(&self, vector: Triple, up: Triple, contacts: &[Contact]) -> Triple {
        self.project(vector, up, contacts, &|_, _| 0.0).unwrap_or_default()
    }

    /// Moves the character to the nearest place at which its skin overlaps nothing, and finds its contacts there.
    pub(super) fn depenetrate(&mut self, contacts: &mut Contacts) {
        let mut tops = [0.0; MAX_CONTACTS];
        for _ in 0..MAX_PUSHES {
            self.find_contacts(contacts, &mut tops);
            if contacts.iter().all(|contact| self.overlap(contact) == 0.0) {
                return;
            }
            let Some((direction, length)) = self.way_out(contacts, &tops).direction_and_length() else { return };
            let length = self.cast(self.position, direction, length, contacts).map_or(length, |hit| hit.0);
            self.position += direction * length;
        }
        self.find_contacts(contacts, &mut tops);
    }

    /// How far a contact pushes the character. A prop that leans on it would push for ever, so it may enter the skin.
    #[inline(never)]
    fn overlap(&self, contact: &Contact) -> f32 {
        let (distance, tolerance) = (contact.distance(self.position), self.collider.tolerance());
        let is_prop = !self.is_walkable(contact.normal) && self.midphase.bodies.is_dynamic(contact.body);
        let (gap, slack) = if is_prop { (0.0, self.collider.rest_distance()) } else { (self.collider.skin, tolerance) };
        if distance < gap - slack { gap - distance } else { 0.0 }
    }

    /// The least displacement that ends the overlaps. If they push against each other, the character gets on top of
    /// those that are under its middle, and ends as many of the rest as it can without sinking into anything else.
    #[cold]
    #[inline(never)]
    fn way_out(&mut self, contacts: &mut Contacts, tops: &[f32; MAX_CONTACTS]) -> Triple {
        let (position, up, skin) = (self.position, self.up, self.collider.skin);
        let mut depths = [0.0; MAX_CONTACTS];
        for (depth, contact) in depths.iter_mut().zip(contacts.iter()) {
            *depth = self.overlap(contact);
            if *depth > 0.0 {
                self.report(contact);
            }
        }
        if let Some(push) = self.push(contacts, &depths) {
            return push;
        }
        let half_height = self.collider.centre.dot(up) - self.feet;
        for (k, contact) in contacts.iter_mut().enumerate() {
            let depth = tops[k] + skin - position.dot(up);
            if contact.distance(position) < 0.0 && depth < half_height {
                (contact.normal, contact.offset, depths[k]) = (up, tops[k], depth);
                contact.point = up * (tops[k] + self.feet);
            }
        }
        let (mut granted, mut best) = ([0.0; MAX_CONTACTS], Triple::ZERO);
        for k in 0..contacts.len() {
            for share in &[1.0, 0.5, 0.25, 0.0] {
                granted[k] = share * depths[k];
                if let Some(push) = self.push(contacts, &granted) {
                    best = push;
                    break;
                }
            }
        }
        best
    }

    /// The least displacement that takes the character out of each contact by its depth, and into none.
    #[inline(never)]
    fn push(&self, contacts: &[Contact], depths: &[f32; MAX_CONTACTS]) -> Option<Triple> {
        let least = |contact: &Contact, k: usize| {
            if depths[k] > 0.0 { depths[k] } else { min(self.collider.skin - contact.distance(self.position), 0.0) }
        };
        let push = self.project(Triple::ZERO, Triple::ZERO, contacts, &least)?;
        (push.length() <= MAX_PUSH_RATIO * depths.iter().copied().fold(0.0, max)).then_some(push)
    }

    /// [`Constraints::project`], where `least` gives the bound for each contact and its place in the list.
    #[inline(never)]
    fn project(
        &self,
        target: Triple,
        up: Triple,
        contacts: &[Contact],
        least: &dyn Fn(&Contact, usize) -> f32,
    ) -> Option<Triple> {
        if contacts.is_empty() {
            return Some(target);
        }
        let mut constraints = Constraints::new(up.to_dvec3(), self.min_cosine);
        contacts
            .iter()
            .enumerate()
            .for_each(|(k, contact)| constraints.add(contact.normal.to_dvec3(), least(contact, k)));
        constraints.project(target.to_dvec3()).map(Triple::from_dvec3).filter(|vector| vector.is_valid())
    }
}
