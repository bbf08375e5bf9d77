//! The one pass over the engine's bodies that a save or a load makes.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use crate::error::Result;
use crate::memory::Buffer;
use crate::scene::Scene;
use crate::snapshot::hash;
use crate::sync::abi::{Abi, Words};
use crate::sync::array::Array;
use crate::sync::cache::BodyCache;
use crate::sync::joint_cache::JointCache;
use crate::sync::member::{BodyStruct, Member};

/// The members of a body that are in the fingerprint, before its kind of shape. The format fixes this order.
const IDENTITY: [Member; 5] =
    [Member::Velocity, Member::AngularVelocity, Member::Position, Member::Orientation, Member::Id];

/// What was found, by the engine's index.
#[derive(Default)]
pub struct Survey {
    pub ids: Buffer<u32>,
    /// Whether the body is as the last call left it there.
    pub unchanged: Buffer<bool>,
    /// What the fingerprint is the hash of.
    identities: Buffer<u32>,
}

impl Survey {
    /// Gives what a snapshot must agree with: the counts of bodies and joints, the size of a converted body, and the
    /// fingerprint.
    #[inline(never)]
    pub fn take<D: Abi>(
        &mut self,
        array: &Array<D>,
        cache: &BodyCache<D>,
        joints: &JointCache<D>,
        scene: &Scene<D>,
    ) -> Result<[u32; 5]> {
        // Converted numbers are taken as the engine has them, so that no release's arithmetic is part of the format.
        let raw =
            array.layout().filter(|layout| layout.converts()).map(|layout| layout.links_through(Member::Orientation));
        let spans = || IDENTITY[..4].iter().map(|&member| D::Body::span(member));
        let state = match raw {
            Some(links) => links.iter().map(|link| usize::from(link.size)).sum::<usize>() / size_of::<u32>(),
            None => spans().map(|span| span.len()).sum(),
        };
        self.identities.resize(array.len() * (state + 2), 0)?;
        self.ids.resize(array.len(), 0)?;
        self.unchanged.resize(array.len(), false)?;
        let found = self.ids.iter_mut().zip(self.unchanged.iter_mut());
        for (index, (words, (id, unchanged))) in self.identities.chunks_exact_mut(state + 2).zip(found).enumerate() {
            let copy;
            let body = if let Some(start) = array.plain() {
                // SAFETY: The array has a `KlBody` there, and nothing writes to it during this borrow.
                unsafe { &*start.add(index) }
            } else {
                copy = array.read_members(index, if raw.is_some() { &[Member::Id] } else { &IDENTITY });
                &copy
            };
            if raw.is_some() {
                words.fill(0);
                array.foreign(index).into_iter().for_each(|body| body.copy_state(must_cast_slice_mut(words)));
            } else {
                spans().fold(0, |start, span| {
                    words[start..][..span.len()].copy_from_slice(&body.words()[span.clone()]);
                    start + span.len()
                });
            }
            *id = body.words()[D::Body::span(Member::Id).start];
            words[state..].copy_from_slice(&[*id, D::shape_fields(body.shape()).kind.cast_unsigned()]);
            *unchanged = cache.is_unchanged(array, index, scene);
        }
        self.identities.extend(joints.ids())?;
        let hash = hash(must_cast_slice(&self.identities));
        let [bodies, joints, packed_size] = [array.len(), joints.ids().len(), array.packed_size()].map(|n| n as u32);
        Ok([bodies, joints, packed_size, hash as u32, (hash >> u32::BITS) as u32])
    }
}
