//! Makes edited bytes pass for a snapshot, as far as its parser.

/// Sets the size in the header, and the checksum at the end. There must be room for both.
pub fn seal(snapshot: &mut [u8]) {
    let size = snapshot.len() as u32;
    let (checked, checksum) = snapshot.split_last_chunk_mut().unwrap();
    checked[12..16].copy_from_slice(&size.to_le_bytes());
    *checksum = twox_hash::XxHash3_64::oneshot(checked).to_le_bytes();
}
