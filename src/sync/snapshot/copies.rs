//! The list of the scene's copies in a snapshot.

use super::edited::{SavedEdits, write_edited};
use super::survey::Survey;
use crate::error::Result;
use crate::memory::Buffer;
use crate::scene::{MAX_BODIES, NO_BODY, Scene, State};
use crate::snapshot::{MAX_LENGTH, Reader, Writer, expect, flag};
use crate::sync::abi::Abi;
use crate::sync::array::Array;
use crate::sync::cache::BodyCache;
use crate::sync::conversion::Precise;

/// The kinds of entry: some of the engine's bodies in a row, a body that was invalid, and one that was valid.
const RUN: u32 = 0;
const INVALID: u32 = 1;
const EDITED: u32 = 2;

/// Beside the index of a converted state: it is what reading the copy's numbers gives.
const AS_READ: u32 = 1 << 31;

/// Some copies in a row.
#[derive(Clone, Copy)]
struct Entry {
    kind: u32,
    length: u32,
    /// The index of the engine's body that the first is, or has become. It may have none.
    source: u32,
}

/// The list, on its way to or from a snapshot.
#[derive(Default)]
pub struct SavedCopies<D: Abi> {
    entries: Buffer<Entry>,
    /// The id of each copy.
    ids: Buffer<u32>,
    edits: SavedEdits<D>,
    /// The converted states, each after its copy's index.
    precise: Buffer<(u32, Precise<D>)>,
    /// The ids of the engine's bodies that are at another index than their copies, each with that index.
    moved: Buffer<(u64, u32)>,
}

impl<D: Abi> SavedCopies<D> {
    /// Finds what has become of each copy among the engine's bodies.
    pub fn find_sources(
        &mut self,
        array: &Array<D>,
        Survey { ids, unchanged, .. }: &Survey,
        cache: &BodyCache<D>,
        scene: &Scene<D>,
    ) -> Result<()> {
        cache.check_layout()?;
        self.moved.clear();
        for index in (0..ids.len()).filter(|&index| !unchanged[index]) {
            if ids[index] != 0 && cache.ids().get(index) != Some(&ids[index]) {
                self.moved.push((ids[index].into(), index as u32))?;
            }
        }
        self.moved.sort_unstable();

        self.entries.clear();
        let mut index = 0;
        while let Some((&slot, id)) = scene.slots().get(index).zip(cache.ids().get(index)) {
            let length = unchanged.iter().skip(index).take_while(|&&is| is).count() as u32;
            let source = if ids.get(index) == Some(id) {
                index as u32
            } else {
                self.moved
                    .binary_search_by_key(&u64::from(*id), |&(id, _)| id)
                    .map_or(NO_BODY, |place| self.moved[place].1)
            };
            let is_current = length > 0 || source != NO_BODY && cache.is_copy_of(slot, array, source as usize);
            let changed = if scene.is_absent(slot) { INVALID } else { EDITED };
            let entry = Entry { kind: if is_current { RUN } else { changed }, length: length.max(1), source };
            match self.entries.last_mut() {
                Some(run) if is_current && run.kind == RUN && run.source + run.length == source => {
                    run.length += entry.length;
                }
                _ => self.entries.push(entry)?,
            }
            index += entry.length as usize;
        }
        Ok(())
    }

    /// Writes what was found.
    pub fn write(&self, out: &mut Writer, array: &Array<D>, cache: &BodyCache<D>, scene: &Scene<D>) {
        let slots = scene.slots();
        let mut next = 0;
        out.each(self.entries.iter(), |out, &Entry { kind, length, source }| {
            match kind {
                RUN => out.put(&[RUN, source, length]),
                INVALID => out.put(&[INVALID, cache.ids()[next]]),
                _ => {
                    out.put(&[EDITED, source]);
                    write_edited(out, slots[next], source, array, cache, scene);
                }
            }
            next += length as usize;
        });

        let kinds = self.entries.iter().flat_map(|entry| core::iter::repeat_n(entry.kind, entry.length as usize));
        let converted = (0_u32..).zip(slots).zip(kinds).map_while(|((index, &slot), kind)| {
            let conversion = cache.conversion(slot)?;
            Some(
                (!scene.is_absent(slot) && (kind == EDITED || !conversion.is_as_read()))
                    .then(|| (index, conversion.precise())),
            )
        });
        out.each(converted.flatten(), |out, (index, Precise { state, arm, is_as_read })| {
            out.put(&(index | flag(is_as_read, AS_READ)));
            out.put(&[state.position, state.velocity, arm]);
            out.put(&state.orientation);
            out.put(&state.spin);
        });
    }

    /// Reads the list, given the ids of the engine's bodies. Gives those of the copies.
    pub fn read(&mut self, input: &mut Reader, array: &Array<D>, ids: &[u32]) -> Result<&[u32]> {
        self.entries.clear();
        self.ids.clear();
        self.edits.clear();
        self.precise.clear();
        let mut unused = ids.len();
        input.each(|input| {
            let (kind, source, mut length) = (input.below(EDITED as usize + 1)?, input.take::<u32>()?, 1);
            match kind {
                RUN => {
                    // No body has two copies, so a few words cannot ask for much memory.
                    length = input.below(unused + 1)?;
                    expect((source as usize).checked_add(length as usize).is_some_and(|end| end <= ids.len()))?;
                    unused -= length as usize;
                    let start = self.ids.len();
                    self.ids.resize(start + length as usize, 0)?;
                    self.ids[start..].copy_from_slice(&ids[source as usize..][..length as usize]);
                }
                INVALID => self.ids.push(source)?,
                _ => self.ids.push(self.edits.read(input, source, array)?)?,
            }
            self.entries.push(Entry { kind, length, source })
        })?;
        expect(self.ids.len() <= MAX_BODIES)?;

        input.each(|input| {
            let (word, [position, velocity]) = (input.take::<u32>()?, input.within::<[D::Vector; 2]>(MAX_LENGTH)?);
            let (index, is_as_read) = (word & !AS_READ, word & AS_READ != 0);
            let (arm, orientation, spin) = (input.within(MAX_LENGTH)?, input.take()?, input.within(MAX_LENGTH)?);
            expect(array.packed_size() != 0 && D::check_orientation(orientation).is_ok())?;
            expect((index as usize) < self.ids.len() && self.precise.last().is_none_or(|&(last, _)| last < index))?;
            self.precise
                .push((index, Precise { state: State { position, orientation, velocity, spin }, arm, is_as_read }))
        })?;
        Ok(&self.ids)
    }

    /// Makes the scene's copies those that were read. Their ids must have been matched.
    pub fn restore(
        &self,
        array: &Array<D>,
        survey: &Survey,
        cache: &mut BodyCache<D>,
        scene: &mut Scene<D>,
    ) -> Result<()> {
        let has_edited = !matches!(*self.entries, [] | [Entry { kind: RUN, source: 0, .. }]);
        cache.take_saved_ids(self.ids.len(), has_edited, array, scene)?;
        let (mut indices, mut precise, mut edits) = (0_u32.., self.precise.iter().peekable(), 0);
        for &Entry { kind, length, source } in self.entries.iter() {
            for (offset, index) in (0..length).zip(&mut indices) {
                let slot = scene.slots()[index as usize];
                let precise = precise.next_if(|(own, _)| *own == index).map(|(_, precise)| precise);
                match kind {
                    RUN => {
                        let unchanged = source + offset == index && survey.unchanged[index as usize];
                        cache.resume_current(slot, array, (source + offset) as usize, unchanged, precise, scene)?;
                    }
                    INVALID => cache.resume_invalid(slot, source, scene)?,
                    _ => self.edits.restore(edits, slot, array, precise, cache, scene)?,
                }
            }
            edits += usize::from(kind == EDITED);
        }
        Ok(())
    }
}
