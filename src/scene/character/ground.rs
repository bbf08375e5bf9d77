//! What holds a character up: falling, snapping to the ground, and stepping.

use super::Mover;
use super::piece::Contact;
use super::probe::{Contacts, MAX_CONTACTS};
use crate::math::{Triple, max, min};
use crate::scene::NO_BODY;

/// An edge bears a character only if the contact's cosine with up is at least this. Below it, a cast takes the edge for a
/// seam.
const MIN_EDGE_COSINE: f32 = 0.1;

/// A level move is blocked when more than this share of it is left.
const BLOCKED: f32 = 0.01;

/// A step goes at least this many skins forward if a shorter one lands where it began, so that it gets over the tread.
const MIN_STEP: f32 = 2.0;

/// A step is tried as long as the move, then as long as the least step, then as long as a leaning riser needs.
const MAX_STEP_TRIES: usize = 3;

impl Mover<'_, '_> {
    #[inline(always)]
    pub(super) fn is_walkable(&self, normal: Triple) -> bool {
        normal.dot(self.up) >= self.min_cosine
    }

    /// The ground of a character that was grounded, which steps are measured from. If the contacts show none, it is a
    /// floor under the feet, of no body. The first snap replaces it.
    pub(super) fn initial_ground(&self, contacts: &[Contact]) -> Contact {
        let up = self.up;
        let point = self.position + up * (self.feet - self.collider.skin);
        self.flattest(Contact { normal: up * MIN_EDGE_COSINE, point, body: NO_BODY, ..Contact::default() }, contacts)
    }

    /// The contact whose normal is nearest to up.
    #[inline(never)]
    fn flattest(&self, first: Contact, others: &[Contact]) -> Contact {
        *others.iter().fold(&first, |best, it| if (it.normal - best.normal).dot(self.up) > 0.0 { it } else { best })
    }

    /// Puts a grounded character on ground that is within `distance` below it, or else leaves it in the air.
    pub(super) fn snap(&mut self, distance: f32) {
        let position;
        (position, self.ground) = self.descend(distance + self.collider.tolerance(), &mut Contacts::new());
        if self.ground.is_some() {
            self.position = position;
        }
    }

    /// Lets the character fall. Ground stops it, and steep faces deflect it.
    pub(super) fn fall(&mut self, distance: f32) {
        let mut contacts = Contacts::new();
        (self.position, self.ground) = self.descend(distance, &mut contacts);
        if self.ground.is_none() {
            self.meet(&contacts, false);
        }
    }

    /// Where a fall ends, and on what ground. `contacts` gets the steep faces that are touched there.
    #[inline(never)]
    fn descend(&mut self, distance: f32, contacts: &mut Contacts) -> (Triple, Option<Contact>) {
        let (up, at_rest) = (self.up, self.collider.rest_distance());
        let (mut position, mut direction, mut rest, mut sine) = (self.position, -up, distance, 1.0);
        for _ in 0..MAX_CONTACTS {
            let length = rest * sine;
            let Some((t, contact)) = self.cast(position, direction, length + at_rest, contacts) else {
                position += direction * length;
                break;
            };
            if t > at_rest {
                position += direction * t;
                rest = max(rest - t / sine, 0.0);
            }
            if let Some(ground) = self.as_ground(&contact, position) {
                return (position, Some(ground));
            }
            // Planes are conservative, and those of curves are soon out of date.
            if t > self.collider.skin {
                contacts.clear();
            }
            contacts.push(contact);
            // Steep faces hold the character up if the way down between them is no steeper than ground.
            let downhill = self.clip(-up, Triple::ZERO, contacts);
            (direction, sine) = downhill.direction_and_length().unwrap_or_default();
            if let Some((normal, _)) = (up + downhill).direction_and_length().filter(|it| self.is_walkable(it.0)) {
                let offset = normal.dot(position) - self.collider.skin;
                return (position, Some(Contact { normal, offset, ..self.flattest(contact, contacts) }));
            }
        }
        self.keep_touched(position, contacts);
        (position, None)
    }

    /// The contact, if it is on walkable ground. A round shape on the edge of a tread has a steep normal, so a short ray
    /// just inside the edge judges that, and gives the normal.
    #[inline(never)]
    fn as_ground(&mut self, contact: &Contact, position: Triple) -> Option<Contact> {
        let (up, skin) = (self.up, self.collider.skin);
        if self.is_walkable(contact.normal) {
            return Some(*contact);
        }
        if contact.normal.dot(up) < MIN_EDGE_COSINE || contact.point.dot(up) > self.highest_tread(position) {
            return None;
        }
        let (outward, _) =
            self.level(contact.normal).direction_and_length().filter(|_| self.character.step_height > 0.0)?;
        // It starts outside the edge, passes over it, and would meet a level tread one skin inside.
        let (origin, direction) = (contact.point + (outward + up * 3.0) * skin, (outward * 2.0 + up * 3.0) * -skin);
        let normal = self.cast_ray(origin, direction, 3.0, contact.body)?;
        self.is_walkable(normal).then(|| Contact { normal, offset: normal.dot(position) - skin, ..*contact })
    }

    /// The height of the highest tread that the character can mount: from its ground, or in the air from its feet.
    #[inline(never)]
    fn highest_tread(&self, position: Triple) -> f32 {
        let up = self.up;
        let base = self.ground.map_or(position.dot(up) + self.feet - self.collider.skin, |ground| ground.point.dot(up));
        base + self.character.step_height + self.collider.tolerance()
    }

    /// Goes up, forward and down, if `contacts` have kept a grounded character from the `rest` of its level `travel` and
    /// that leads onto a tread. They are then replaced by those of the way forward.
    #[inline(never)]
    pub(super) fn step_up(&mut self, travel: Triple, rest: Triple, contacts: &mut Contacts) {
        let (start, up, skin) = (self.position, self.up, self.collider.skin);
        let (highest, tolerance) = (self.highest_tread(start), self.collider.tolerance());
        let is_riser = |it: &Contact| !self.is_walkable(it.normal) && it.point.dot(up) <= highest;
        if self.ground.is_none() || self.character.step_height == 0.0 || !contacts.iter().any(is_riser) {
            return;
        }
        let Some((forward, mut length)) = rest.direction_and_length().filter(|it| it.1 > BLOCKED * travel.length())
        else {
            return;
        };
        let room = max(highest + skin - (start.dot(up) + self.feet), 0.0);
        let lift = self.cast(start, up, room, &[]).map_or(room, |hit| hit.0);
        let (raised, longest) = (start + up * lift, length + self.character.step_height);
        for _ in 0..MAX_STEP_TRIES {
            let mut ahead = Contacts::new();
            let over = self.slide(raised, forward * length, Some(up), &mut ahead);
            let progress = (over - raised).dot(forward);
            if progress <= min(0.1 * length, tolerance) {
                return;
            }
            let reach = (over - start).dot(up) + max(self.character.snap_distance, skin);
            let Some((drop, contact)) = self.cast(over, -up, reach, &[]) else {
                // It has cleared something thin, and there is no ground beyond.
                if length >= MIN_STEP * skin {
                    (self.position, self.ground, *contacts) =
                        (over + up * min((start - over).dot(up), 0.0), None, ahead);
                }
                return;
            };
            let (end, headroom) = (over - up * drop, highest - contact.point.dot(up));
            let ground = self.as_ground(&contact, end).filter(|_| headroom >= 0.0);
            if ground.is_some() && (length >= MIN_STEP * skin || (end - start).dot(up) > 0.1 * length) {
                (self.position, self.ground, *contacts) = (end, ground, ahead);
                return;
            }
            // A riser that leans back has its tread further on.
            let cosine = contact.normal.dot(up);
            let run = if ground.is_some() { 0.0 } else { headroom * cosine / self.level(contact.normal).length() };
            let longer = if run > 0.0 { min(length + run + skin, longest) } else { MIN_STEP * skin };
            if !(headroom >= 0.0 && longer > length) {
                return;
            }
            length = longer;
        }
    }
}
