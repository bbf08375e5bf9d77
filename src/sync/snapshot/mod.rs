//! Saving and loading a scene with its copies of the bodies. `docs/snapshot-format.md` defines the words.
//!
//! A save does not take in the engine's edits, as the next step would then see one edit as two. It records the scene as
//! the last call left it. A copy that is still one of the engine's bodies is only named, and the rest are [`edited`].

mod copies;
mod edited;

use copies::SavedCopies;

use super::abi::{Abi, Words};
use super::array::Array;
use super::cache::BodyCache;
use super::joint_cache::JointCache;
use super::member::{BodyStruct, Member};
use crate::error::{Error, Result};
use crate::memory::Buffer;
use crate::scene::{SavedScene, Scene};
use crate::snapshot::{self, Reader, expect, hash};

/// The members of a body that are in the fingerprint, besides its kind of shape.
const IDENTITY: &[Member] =
    &[Member::Velocity, Member::AngularVelocity, Member::Position, Member::Orientation, Member::Id];

/// The working memory of saves and loads.
#[derive(Default)]
pub struct Snapshots<D: Abi> {
    bytes: Buffer<u8>,
    /// What the fingerprint is the hash of, and the ids of the engine's bodies.
    identities: Buffer<u32>,
    ids: Buffer<u32>,
    copies: SavedCopies<D>,
    scene: SavedScene<D>,
}

impl<D: Abi> Snapshots<D> {
    /// Makes a snapshot, and changes nothing but working memory.
    pub fn save(
        &mut self,
        array: &Array<D>,
        cache: &BodyCache<D>,
        joints: &JointCache<D>,
        scene: &mut Scene<D>,
    ) -> Result<&[u8]> {
        let fingerprint = self.fingerprint(array, joints)?;
        self.copies.find_sources(array, &self.ids, cache, scene)?;
        snapshot::write(&mut self.bytes, D::AXES, &mut |out| {
            out.put(&fingerprint);
            self.copies.write(out, array, cache, scene);
            scene.save(out, &|slot| cache.orientation(slot))
        })
    }

    /// Reads and checks a snapshot, and changes nothing but working memory.
    pub fn read(
        &mut self,
        bytes: &[u8],
        array: &Array<D>,
        cache: &mut BodyCache<D>,
        joints: &JointCache<D>,
        scene: &Scene<D>,
    ) -> Result<()> {
        let mut input = Reader::open(bytes, D::AXES)?;
        expect(input.take::<[u32; 5]>()? == self.fingerprint(array, joints)?)?;
        let ids = self.copies.read(&mut input, array, &self.ids)?;
        self.scene.read(&mut input, ids.len(), scene.joint_count())?;
        input.close()?;
        cache
            .match_saved_ids(ids, scene)
            .map_err(|error| if error == Error::DuplicateId { Error::Snapshot } else { error })
    }

    /// Gives the scene the snapshot that has just been read. After an error it must be reset.
    pub fn restore(&mut self, array: &Array<D>, cache: &mut BodyCache<D>, scene: &mut Scene<D>) -> Result<()> {
        self.copies.restore(array, cache, scene)?;
        scene.restore(&mut self.scene, &|slot| cache.orientation(slot))
    }

    /// What a snapshot must agree with: the counts of bodies and joints, the size of a converted body, and a hash.
    fn fingerprint(&mut self, array: &Array<D>, joints: &JointCache<D>) -> Result<[u32; 5]> {
        let length = IDENTITY.iter().map(|&member| D::Body::span(member).len()).sum::<usize>() + 1;
        self.identities.resize(array.len() * length, 0)?;
        self.ids.resize(array.len(), 0)?;
        for (index, (words, id)) in self.identities.chunks_exact_mut(length).zip(self.ids.iter_mut()).enumerate() {
            let (body, mut start) = (array.read_members(index, IDENTITY), 0);
            for span in IDENTITY.iter().map(|&member| D::Body::span(member)) {
                words[start..][..span.len()].copy_from_slice(&body.words()[span.clone()]);
                start += span.len();
            }
            (words[start], *id) = (D::shape_fields(body.shape()).kind.cast_unsigned(), body.get(Member::Id));
        }
        self.identities.extend(joints.ids())?;
        let hash = hash(bytemuck::must_cast_slice(&self.identities));
        let [bodies, joints, packed_size] = [array.len(), joints.ids().len(), array.packed_size()].map(|n| n as u32);
        Ok([bodies, joints, packed_size, hash as u32, (hash >> u32::BITS) as u32])
    }
}
