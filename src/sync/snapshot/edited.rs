//! The copy of a body that the engine has edited or removed since the last call. A snapshot holds the members that
//! differ from those of the engine's body, or from a new body's if it has none.

use crate::error::Result;
use crate::math::{Aabb, MAX_MAGNITUDE};
use crate::memory::Buffer;
use crate::scene::{NO_BODY, Scene, read_aabb, write_aabb};
use crate::simd::set_bits;
use crate::snapshot::{Reader, Writer, expect, flag};
use crate::sync::abi::{Abi, Words};
use crate::sync::array::Array;
use crate::sync::cache::{BodyCache, Remembered, without_converted_state};
use crate::sync::conversion::Precise;
use crate::sync::layout::Link;
use crate::sync::member::{BodyStruct, Member};

/// The members that have a bit each, lowest first. The format fixes this order.
const SAVED: [Member; 18] = {
    use Member::*;
    [
        Velocity,
        AngularVelocity,
        Position,
        Orientation,
        InverseInertia,
        InverseMass,
        Id,
        Force,
        Torque,
        Friction,
        Restitution,
        Category,
        Ignore,
        Flags,
        LinearDamping,
        AngularDamping,
        GravityScale,
        RollingResistance,
    ]
};
const _: () = assert!(SAVED.len() == crate::sync::member::MEMBERS.len(), "a snapshot holds every member");
const MEMBER_BITS: u32 = (1 << SAVED.len()) - 1;
/// Its shape is not that of the engine's body.
const OWN_SHAPE: u32 = 1 << 29;
/// See [`Remembered`].
const STALE: u32 = 1 << 30;
const FAILED: u32 = 1 << 31;

/// Writes the copy in a slot, which has become the body at `source`.
pub fn write_edited<D: Abi>(
    out: &mut Writer,
    slot: u32,
    source: u32,
    array: &Array<D>,
    cache: &BodyCache<D>,
    scene: &Scene<D>,
) {
    let (base, Remembered { body, stale, failed, centre, packed }) = (base(source, array), cache.remembered(slot));
    let body = without_converted_state::<D>(body, array);
    let differs = |member| body.words()[D::Body::span(member)] != base.words()[D::Body::span(member)];
    let members = (0..).zip(SAVED).fold(0, |bits, (bit, member)| bits | flag(differs(member), 1 << bit));
    // SAFETY: The engine keeps its bodies' geometry for the length of the call.
    let own_shape = !unsafe { cache.has_shape(slot, base.shape()) };
    out.put(&(members | flag(own_shape, OWN_SHAPE) | flag(stale, STALE) | flag(failed, FAILED)));
    set_bits(members)
        .for_each(|bit| out.put_bytes(bytemuck::must_cast_slice(&body.words()[D::Body::span(SAVED[bit])])));
    if own_shape {
        out.put_bytes(bytemuck::must_cast_slice(&body.shape().words()[..shape_words::<D>()]));
        write_aabb(out, &scene.static_aabb(slot));
    }
    if !packed.is_empty() {
        out.put(&centre);
        links(array).for_each(|link| out.put_bytes(&packed[link.copy.into()..][..link.size.into()]));
    }
}

/// Such copies, as they were read.
#[derive(Default)]
pub struct SavedEdits<D: Abi> {
    copies: Buffer<(Remembered<'static, D>, Aabb<D>)>,
    /// The packed members of each.
    packed: Buffer<u8>,
}

impl<D: Abi> SavedEdits<D> {
    pub fn clear(&mut self) {
        self.copies.clear();
        self.packed.clear();
    }

    /// Reads one, and gives its id.
    pub fn read(&mut self, input: &mut Reader, source: u32, array: &Array<D>) -> Result<u32> {
        expect(source == NO_BODY || (source as usize) < array.len())?;
        let (mut body, flags) = (base(source, array), input.flags(MEMBER_BITS | OWN_SHAPE | STALE | FAILED)?);
        let mut fill = |words: &mut [u32]| words.iter_mut().try_for_each(|word| input.take().map(|read| *word = read));
        set_bits(flags & MEMBER_BITS).try_for_each(|bit| fill(&mut body.words_mut()[D::Body::span(SAVED[bit])]))?;
        let (mut aabb, mut centre) = (Aabb::empty(), D::Vector::default());
        if flags & OWN_SHAPE != 0 {
            *body.shape_mut() = D::Shape::default();
            fill(&mut body.shape_mut().words_mut()[..shape_words::<D>()])?;
            aabb = read_aabb(input)?;
        }
        if array.packed_size() != 0 {
            let start = self.packed.len();
            self.packed.resize(start + array.packed_size(), 0)?;
            centre = input.within(MAX_MAGNITUDE)?;
            for link in links(array) {
                self.packed[start + usize::from(link.copy)..][..link.size.into()]
                    .copy_from_slice(input.bytes(link.size.into())?);
            }
        }
        let copy = Remembered { body, stale: flags & STALE != 0, failed: flags & FAILED != 0, centre, packed: &[] };
        self.copies.push((copy, aabb)).map(|()| body.get(Member::Id))
    }

    /// Makes one of them the copy in a slot.
    pub fn restore(
        &self,
        number: usize,
        slot: u32,
        array: &Array<D>,
        precise: Option<&Precise<D>>,
        cache: &mut BodyCache<D>,
        scene: &mut Scene<D>,
    ) -> Result<()> {
        let ((copy, aabb), size) = (self.copies[number], array.packed_size());
        let copy = Remembered { packed: &self.packed[number * size..][..size], ..copy };
        // SAFETY: Its shape was read from the engine's array in this call, or else has no geometry.
        let is_lost = unsafe { cache.resume_edited(slot, &copy, array, precise, scene) }?;
        if is_lost { scene.restore_static_aabb(slot, aabb) } else { Ok(()) }
    }
}

/// The body that a copy is told apart from. It has no reserved word set, as the copy was valid.
fn base<D: Abi>(source: u32, array: &Array<D>) -> D::Body {
    if source == NO_BODY {
        return D::Body::massless(D::Shape::default());
    }
    let given = array.read(source as usize);
    let mut body = D::Body::massless(*given.shape());
    SAVED
        .map(D::Body::span)
        .into_iter()
        .for_each(|span| body.words_mut()[span.clone()].copy_from_slice(&given.words()[span]));
    without_converted_state::<D>(body, array)
}

/// The words of a shape that come before its pointer.
fn shape_words<D: Abi>() -> usize {
    (size_of::<D::Shape>() - size_of::<usize>()) / size_of::<u32>()
}

/// Every number of a layout, in the order of the members.
fn links<'a, D: Abi>(array: &Array<'a, D>) -> impl Iterator<Item = &'a Link> + use<'a, D> {
    let members = SAVED.into_iter().chain([Member::CenterOfMass]);
    array.layout().into_iter().flat_map(move |layout| members.clone().flat_map(|member| layout.links(member)))
}
