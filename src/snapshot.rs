//! The container of a snapshot: a header, little-endian words, and a checksum. `docs/snapshot-format.md` defines it.

use bytemuck::{Pod, bytes_of, bytes_of_mut};
use twox_hash::XxHash3_64;

use crate::error::{Error, Result, require};
use crate::memory::Buffer;

const _: () = assert!(cfg!(target_endian = "little"), "words are written as they lie in memory");

const MAGIC: u32 = u32::from_le_bytes(*b"klSS");
/// The version of the format. Every earlier one must still be read.
const VERSION: u32 = 1;
/// The magic number, the version, the dimension and the size.
type Header = [u32; 4];

/// No length in a scene whose inputs are valid is greater.
pub const MAX_LENGTH: f32 = 1e20;

/// The hash of checksums and fingerprints.
#[inline(never)]
pub fn hash(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// Refuses a snapshot unless a condition holds.
#[inline(always)]
pub fn expect(condition: bool) -> Result<()> {
    require(condition, Error::Snapshot)
}

/// `bit` if a condition holds.
#[inline(always)]
pub fn flag(condition: bool, bit: u32) -> u32 {
    u32::from(condition) * bit
}

/// Makes a snapshot in `memory`, of the words that `body` writes. If they do not fit, it is called again.
pub fn write<'a>(
    memory: &'a mut Buffer<u8>,
    dimension: usize,
    body: &mut dyn FnMut(&mut Writer) -> Result<()>,
) -> Result<&'a [u8]> {
    loop {
        let mut writer = Writer { bytes: memory, size: size_of::<Header>() };
        body(&mut writer)?;
        let (checked, size) = (writer.size, writer.size + size_of::<u64>());
        require(i32::try_from(size).is_ok(), Error::Limit)?;
        if size <= memory.len() {
            Writer { bytes: memory, size: 0 }.put(&[MAGIC, VERSION, dimension as u32, size as u32]);
            let checksum = hash(&memory[..checked]);
            Writer { bytes: memory, size: checked }.put(&checksum);
            return Ok(&memory[..size]);
        }
        memory.refill(size + size / 8, 0)?;
    }
}

/// Appends words. It goes on counting those that do not fit.
pub struct Writer<'a> {
    bytes: &'a mut [u8],
    size: usize,
}

impl Writer<'_> {
    /// Appends some whole words.
    #[inline(always)]
    pub fn put_bytes(&mut self, bytes: &[u8]) {
        let end = self.size + bytes.len();
        if let Some(room) = self.bytes.get_mut(self.size..end) {
            room.copy_from_slice(bytes);
        }
        self.size = end;
    }

    /// Appends a value that is made of words.
    #[inline(always)]
    pub fn put(&mut self, value: &impl Pod) {
        self.put_bytes(bytes_of(value));
    }

    /// Appends a list: its count, which `items` returns, and then what that writes.
    #[inline(always)]
    pub fn list(&mut self, items: impl FnOnce(&mut Self) -> usize) {
        let start = self.size;
        self.size += size_of::<u32>();
        let count = items(self) as u32;
        Writer { bytes: self.bytes, size: start }.put(&count);
    }

    /// Appends a list of items.
    #[inline(always)]
    pub fn each<T>(&mut self, items: impl Iterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.list(|out| items.map(|item| write(out, item)).count());
    }
}

/// Takes words from the front of a snapshot. Nothing that it reads is trusted.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Checks the header and the checksum.
    pub fn open(bytes: &'a [u8], dimension: usize) -> Result<Self> {
        let (checked, &checksum) = bytes.split_last_chunk().ok_or(Error::Snapshot)?;
        let mut reader = Self(checked);
        expect(reader.take::<Header>()? == [MAGIC, VERSION, dimension as u32, bytes.len() as u32])?;
        expect(hash(checked) == u64::from_le_bytes(checksum)).map(|()| reader)
    }

    /// Checks that nothing is left.
    pub fn close(self) -> Result<()> {
        expect(self.0.is_empty())
    }

    /// So many bytes.
    #[inline(always)]
    pub fn bytes(&mut self, size: usize) -> Result<&'a [u8]> {
        self.0.split_off(..size).ok_or(Error::Snapshot)
    }

    /// A value of any bits.
    #[inline(always)]
    pub fn take<T: Pod>(&mut self) -> Result<T> {
        let mut value = T::zeroed();
        bytes_of_mut(&mut value).copy_from_slice(self.bytes(size_of::<T>())?);
        Ok(value)
    }

    /// A value of floats, none of which is NaN or greater in magnitude than `limit`.
    #[inline(always)]
    pub fn within<T: Pod>(&mut self, limit: f32) -> Result<T> {
        let value = self.take()?;
        expect(is_within(&value, limit)).map(|()| value)
    }

    /// A value of finite floats.
    #[inline(always)]
    pub fn finite<T: Pod>(&mut self) -> Result<T> {
        self.within(f32::MAX)
    }

    /// A number that is less than `count`.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> Result<u32> {
        self.take().and_then(|number: u32| expect((number as usize) < count).map(|()| number))
    }

    /// A word that has no bits but those that are `known`.
    #[inline(always)]
    pub fn flags(&mut self, known: u32) -> Result<u32> {
        self.take().and_then(|flags: u32| expect(flags & !known == 0).map(|()| flags))
    }

    /// Reads a list. Each item must take at least a word, so a false count soon runs out of them.
    #[inline(always)]
    pub fn each(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        (0..self.take::<u32>()?).try_for_each(|_| read(self))
    }
}

/// Whether none of the floats of a value is NaN, or greater in magnitude than `limit`.
#[inline(always)]
pub fn is_within(value: &impl Pod, limit: f32) -> bool {
    bytes_of(value).as_chunks().0.iter().fold(true, |all, &word| all & (f32::from_le_bytes(word).abs() <= limit))
}
