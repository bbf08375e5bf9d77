//! The scene's copy of the engine's list of joints, by which it sees what has changed.

use bytemuck::bytes_of;

use super::abi::Abi;
use super::joint::{JointStruct, checked_joint};
use crate::error::{Error, Result, require};
use crate::memory::Buffer;
use crate::scene::{JointDefinition, MAX_JOINTS, NEW_JOINT, Scene};

/// The copy.
#[derive(Default)]
pub struct JointCache<D: Abi> {
    joints: Buffer<D::Joint>,
    /// Working memory: each new joint's old place, the new ids and their places, and the joints that differ.
    sources: Buffer<u32>,
    ids: Buffer<(u64, u32)>,
    changes: Buffer<(u32, JointDefinition<D>)>,
}

impl<D: Abi> JointCache<D> {
    /// Brings the copy and the core up to date with a list. An error leaves both as they were.
    pub fn load(&mut self, joints: &[D::Joint], scene: &mut Scene<D>) -> Result<()> {
        require(joints.len() <= MAX_JOINTS, Error::Limit)?;
        if bytemuck::cast_slice::<_, u8>(joints) == bytemuck::cast_slice::<_, u8>(&self.joints) {
            return Ok(());
        }
        let in_order = joints.iter().map(JointStruct::id).eq(self.joints.iter().map(JointStruct::id));
        if !in_order {
            self.find_sources(joints)?;
        }
        self.changes.clear();
        for (place, joint) in (0..).zip(joints) {
            let old = self.joints.get(if in_order { place } else { self.sources[place as usize] } as usize);
            if old.is_none_or(|old| bytes_of(old) != bytes_of(joint)) {
                let definition = checked_joint::<D>(joint)?;
                // An index that an id overrides may change, and that is no edit.
                if old.is_none_or(|old| checked_joint::<D>(old) != Ok(definition)) {
                    self.changes.push((place, definition))?;
                }
            }
        }
        self.joints.reserve_total(joints.len())?;
        scene.set_joints((!in_order).then_some(&self.sources), &self.changes)?;
        self.joints.resize(joints.len(), D::Joint::default())?;
        self.joints.copy_from_slice(joints);
        Ok(())
    }

    /// The id of each joint.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = u32> {
        self.joints.iter().map(JointStruct::id)
    }

    fn find_sources(&mut self, joints: &[D::Joint]) -> Result<()> {
        self.ids.clear();
        self.ids
            .extend((0..).zip(joints).map(|(place, joint)| (joint.id().into(), place)).filter(|&(id, _)| id != 0))?;
        self.ids.sort_unstable();
        require(self.ids.windows(2).all(|pair| pair[0].0 != pair[1].0), Error::DuplicateId)?;
        self.sources.refill(joints.len(), NEW_JOINT)?;
        for (source, old) in self.joints.iter().enumerate() {
            let place = match old.id() {
                0 => joints.get(source).filter(|joint| joint.id() == 0).map(|_| source),
                id => self
                    .ids
                    .binary_search_by_key(&id.into(), |&(id, _)| id)
                    .ok()
                    .map(|found| self.ids[found].1 as usize),
            };
            place.into_iter().for_each(|place| self.sources[place] = source as u32);
        }
        Ok(())
    }
}
