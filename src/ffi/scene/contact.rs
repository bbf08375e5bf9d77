//! Contacts between bodies as C sees them.

use libc::{c_int, c_uint};

use super::handle::{Handle, contained};
use super::records::Records;
use super::{KL_SENSOR, KlScene2D, KlScene3D};
use crate::contact::{Manifold, Point};
use crate::error::{Error, Result, require};
use crate::ffi::entry::answer;
use crate::ffi::pointer::{OutList, number};
use crate::ffi::{KlManifold2D, KlManifold3D};
use crate::math::{D2, D3, Vector};
use crate::scene::{Contact, Scene};

/// Where two bodies touch, and how hard. A pair with a mesh or compound may have several.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlContact3D {
    /// The indices of the manifold's first and second body.
    pub bodies: [c_int; 2],
    /// Their ids.
    pub ids: [c_uint; 2],
    /// In the world.
    pub manifold: KlManifold3D,
    /// For each point, the impulse along the normal on the first body. The second gets the opposite.
    pub impulses: [f32; 4],
    /// The impulse of friction on the first body.
    pub friction: [f32; 3],
    /// KL_SENSOR if either body is one.
    pub flags: c_uint,
    /// Must be zero.
    pub reserved: [c_uint; 4],
}

/// The 2D twin of KlContact3D.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KlContact2D {
    pub bodies: [c_int; 2],
    pub ids: [c_uint; 2],
    pub manifold: KlManifold2D,
    pub impulses: [f32; 2],
    pub friction: [f32; 2],
    pub flags: c_uint,
    pub reserved: [c_uint; 4],
}

/// A dimension's `KlContact`.
pub(super) trait Contacts: Records {
    type Contact: Copy;

    /// The C form of a contact between bodies with these ids.
    fn contact_record(contact: &Contact<Self>, ids: [u32; 2]) -> Self::Contact;

    /// Checks all but the indices of one of the engine's contacts.
    fn checked_contact(contact: &Self::Contact) -> Result<Contact<Self>>;

    fn set_impulses(contact: &mut Self::Contact, solved: &Contact<Self>);

    /// The C form of a contact in a scene.
    fn contact_in(scene: &Scene<Self>, contact: &Contact<Self>) -> Self::Contact {
        Self::contact_record(contact, contact.bodies.map(|index| scene.id(index as usize)))
    }
}

impl Contacts for D3 {
    type Contact = KlContact3D;

    fn contact_record(contact: &Contact<D3>, ids: [u32; 2]) -> KlContact3D {
        let (bodies, manifold) = (contact.bodies.map(u32::cast_signed), (&contact.manifold).into());
        let mut record = KlContact3D { bodies, ids, manifold, flags: flags(contact), ..KlContact3D::default() };
        Self::set_impulses(&mut record, contact);
        record
    }

    fn checked_contact(contact: &KlContact3D) -> Result<Contact<D3>> {
        let KlManifold3D { normal, count, child, triangle, points } = contact.manifold;
        let points = points.map(|at| Point { first: at.p1.into(), second: at.p2.into(), depth: at.depth, id: at.id });
        let manifold = checked_manifold(normal.into(), count, &points, child, triangle)?;
        unsolved(contact.bodies, manifold, contact.flags, contact.reserved)
    }

    fn set_impulses(contact: &mut KlContact3D, solved: &Contact<D3>) {
        (contact.impulses, contact.friction) = (solved.impulses, solved.friction.into());
    }
}

impl Contacts for D2 {
    type Contact = KlContact2D;

    fn contact_record(contact: &Contact<D2>, ids: [u32; 2]) -> KlContact2D {
        let (bodies, manifold) = (contact.bodies.map(u32::cast_signed), (&contact.manifold).into());
        let mut record = KlContact2D { bodies, ids, manifold, flags: flags(contact), ..KlContact2D::default() };
        Self::set_impulses(&mut record, contact);
        record
    }

    fn checked_contact(contact: &KlContact2D) -> Result<Contact<D2>> {
        let KlManifold2D { normal, count, child, triangle, points } = contact.manifold;
        let points = points.map(|at| Point { first: at.p1.into(), second: at.p2.into(), depth: at.depth, id: at.id });
        let manifold = checked_manifold(normal.into(), count, &points, child, triangle)?;
        unsolved(contact.bodies, manifold, contact.flags, contact.reserved)
    }

    fn set_impulses(contact: &mut KlContact2D, solved: &Contact<D2>) {
        (contact.impulses, contact.friction) = ([solved.impulses[0], solved.impulses[1]], solved.friction.into());
    }
}

fn flags<D: Records>(contact: &Contact<D>) -> c_uint {
    if contact.sensor { KL_SENSOR } else { 0 }
}

/// One that has no points needs no normal.
fn checked_manifold<D: Records>(
    normal: D::Vector,
    count: c_int,
    points: &[Point<D>],
    child: [c_int; 2],
    triangle: [c_int; 2],
) -> Result<Manifold<D>> {
    let points = usize::try_from(count).ok().and_then(|count| points.get(..count)).ok_or(Error::Range)?;
    let (child, triangle) = (child.map(c_int::cast_unsigned), triangle.map(c_int::cast_unsigned));
    let mut manifold = Manifold { child, triangle, ..Manifold::new(D::Vector::unit(0)) };
    if !points.is_empty() {
        require(normal.is_sound(), Error::NotFinite)?;
        manifold.normal = normal.direction_and_length().ok_or(Error::Range)?.0;
    }
    for point in points {
        require(point.first.is_sound() && point.second.is_sound(), Error::NotFinite)?;
        manifold.push(Point { depth: number(point.depth)?, ..*point });
    }
    Ok(manifold)
}

fn unsolved<D: Records>(
    bodies: [c_int; 2],
    manifold: Manifold<D>,
    flags: c_uint,
    reserved: [c_uint; 4],
) -> Result<Contact<D>> {
    require(flags & !KL_SENSOR == 0 && reserved == [0; 4], Error::Reserved)?;
    let bodies = bodies.map(c_int::cast_unsigned);
    Ok(Contact { bodies, manifold, impulses: [0.0; 4], friction: D::Vector::ZERO, sensor: flags == KL_SENSOR })
}

unsafe fn list<D: Contacts>(scene: *const Handle<D>, out: *mut D::Contact, capacity: c_int) -> c_int {
    answer(|| {
        let (handle, mut out) = unsafe { (Handle::borrow(scene)?, OutList::new(out, capacity)?) };
        let scene = &handle.memory.scene;
        contained(|| {
            scene.contacts(&mut |contact| out.push(D::contact_in(scene, contact)));
            Ok(out.count())
        })
    })
}

/// The contacts of the last step, those of sleeping bodies and sensors included, with the impulses of the whole step.
/// The manifolds are those from its start. Read them before the next stage or update.
///
/// Returns how many there are, and writes at most capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneContacts3D(
    scene: *const KlScene3D,
    contacts: *mut KlContact3D,
    capacity: c_int,
) -> c_int {
    unsafe { list::<D3>(scene.cast(), contacts, capacity) }
}

/// The 2D twin of klSceneContacts3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn klSceneContacts2D(
    scene: *const KlScene2D,
    contacts: *mut KlContact2D,
    capacity: c_int,
) -> c_int {
    unsafe { list::<D2>(scene.cast(), contacts, capacity) }
}
