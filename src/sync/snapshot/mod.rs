//! Saving and loading a scene with its copies of the bodies. `docs/snapshot-format.md` defines the words.
//!
//! A save does not take in the engine's edits, as the next step would then see one edit as two. It records the scene as
//! the last call left it. A copy that is still one of the engine's bodies is only named, and the rest are [`edited`].

mod copies;
mod edited;
mod survey;

use copies::SavedCopies;
use survey::Survey;

use super::abi::{Abi, KL_DOUBLES};
use super::array::Array;
use super::cache::BodyCache;
use super::joint_cache::JointCache;
use crate::error::{Error, Result};
use crate::memory::Buffer;
use crate::scene::{SavedScene, Scene};
use crate::snapshot::{self, Reader, expect};

/// The working memory of saves and loads.
#[derive(Default)]
pub struct Snapshots<D: Abi> {
    bytes: Buffer<u8>,
    survey: Survey,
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
        let fingerprint = self.survey.take(array, cache, joints, scene)?;
        self.copies.find_sources(array, &self.survey, cache, scene)?;
        let has_doubles = array.layout().is_some_and(|layout| layout.has(KL_DOUBLES));
        snapshot::write(&mut self.bytes, D::AXES, &mut |out| {
            out.put(&fingerprint);
            self.copies.write(out, array, cache, scene);
            scene.save(out, &|slot| cache.orientation(slot), has_doubles)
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
        expect(input.take::<[u32; 5]>()? == self.survey.take(array, cache, joints, scene)?)?;
        let ids = self.copies.read(&mut input, array, &self.survey.ids)?;
        self.scene.read(&mut input, ids.len(), scene.joint_count())?;
        input.close()?;
        cache
            .match_saved_ids(ids, scene)
            .map_err(|error| if error == Error::DuplicateId { Error::Snapshot } else { error })
    }

    /// Gives the scene the snapshot that has just been read. After an error it must be reset.
    pub fn restore(&mut self, array: &Array<D>, cache: &mut BodyCache<D>, scene: &mut Scene<D>) -> Result<()> {
        self.copies.restore(array, &self.survey, cache, scene)?;
        scene.restore(&mut self.scene, &|slot| cache.orientation(slot))
    }
}
