//! Contacts on their way to and from the engine.

use libc::c_int;

use super::abi::{Abi, ContactFields, KL_SENSOR};
use crate::collision::{Manifold, Point};
use crate::error::{Error, Result, require};
use crate::math::{Vector, checked_number, checked_size};
use crate::scene::{Contact, Rule, Scene};

/// The C form of a contact in a scene.
pub fn export_contact<D: Abi>(scene: &Scene<D>, contact: &Contact<D>) -> D::Contact {
    export_with_ids(contact, contact.bodies.map(|index| scene.id(index as usize)))
}

/// The C form of a contact whose bodies have these ids.
pub fn export_with_ids<D: Abi>(contact: &Contact<D>, ids: [u32; 2]) -> D::Contact {
    let mut out = D::contact(&ContactFields {
        bodies: contact.bodies.map(u32::cast_signed),
        ids,
        manifold: contact.manifold,
        flags: if contact.sensor { KL_SENSOR } else { 0 },
        reserved: [0; 4],
    });
    D::set_impulses(&mut out, contact.impulses, contact.friction);
    out
}

/// Checks one of the engine's contacts, among `count` bodies. One that has no points needs no normal.
pub fn checked_contact<D: Abi>(contact: &D::Contact, count: usize) -> Result<Contact<D>> {
    let ContactFields { bodies, manifold: given, flags, reserved, .. } = D::contact_fields(contact);
    require(given.count <= D::MAX_POINTS, Error::Range)?;
    let mut manifold = Manifold { child: given.child, triangle: given.triangle, ..Manifold::new(D::Vector::unit(0)) };
    if given.count > 0 {
        require(given.normal.is_valid(), Error::NotFinite)?;
        manifold.normal = given.normal.direction_and_length().ok_or(Error::Range)?.0;
    }
    for point in given.points() {
        require(point.first.is_valid() && point.second.is_valid(), Error::NotFinite)?;
        manifold.push(Point { depth: checked_number(point.depth)?, ..*point });
    }
    require(flags & !KL_SENSOR == 0 && reserved == [0; 4], Error::Reserved)?;
    let bodies = bodies.map(c_int::cast_unsigned);
    require(bodies.iter().all(|&body| (body as usize) < count) && bodies[0] != bodies[1], Error::Index)?;
    Ok(Contact { bodies, manifold, impulses: [0.0; 4], friction: D::Vector::ZERO, sensor: flags == KL_SENSOR })
}

/// The rule that a hook has left. Each member that is not valid stays as it was `offered`.
pub fn checked_rule<D: Abi>(answer: &D::Rule, offered: &Rule<D>) -> Rule<D> {
    let Rule { enabled, friction, restitution, surface_velocity } = D::rule_fields(answer);
    Rule {
        enabled,
        friction: checked_size(friction).unwrap_or(offered.friction),
        restitution: if (0.0..=1.0).contains(&restitution) { restitution } else { offered.restitution },
        surface_velocity: if surface_velocity.is_valid() { surface_velocity } else { offered.surface_velocity },
    }
}
