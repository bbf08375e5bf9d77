//! Edits a snapshot, and mends its size and checksum so that the parser is reached.

use super::input::{Input, shown};
use super::seal::seal;

/// The words before these are only compared: the header and the fingerprint.
const FIRST_WORD: usize = 9;

pub fn forge(input: &mut Input, snapshot: &[u8]) -> Vec<u8> {
    let mut words: Vec<_> = snapshot.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (head, checksum) = (Vec::from_iter(words.drain(..FIRST_WORD)), words.split_off(words.len() - 2));
    for _ in 0..input.pick(&[1, 1, 1, 2, 3, 8]) {
        edit(input, &mut words);
    }
    let mut forged: Vec<_> = [head, words, checksum].concat().into_iter().flat_map(u32::to_le_bytes).collect();
    seal(&mut forged);
    forged
}

/// There is always a word left.
fn edit(input: &mut Input, words: &mut Vec<u32>) {
    // Most words are floats. The small ones are the counts, indices and flags, which matter more.
    let is_any = input.one_in(2);
    let mut places: Vec<_> = (0..words.len()).filter(|&place| is_any || words[place] < 1 << 12).collect();
    places.push(0);
    let [place, other] = [(); 2].map(|()| places[(256 * input.below(256) + input.below(256)) % places.len()]);
    let (old, end) = (words[place], words.len().min(place + 1 + input.below(80)));
    match input.below(12) {
        0 | 1 => words[place] ^= 1 << input.below(32),
        2 => words[place] ^= 1 << input.below(8),
        3 | 4 => words[place] = input.below(12) as u32,
        5 => words[place] = old.wrapping_add_signed(input.pick(&[1, -1, 256, -256])),
        6 => words[place] = input.number(input.unit).to_bits(),
        7 => words[place] = input.pick(&[3e38, -3e38, 9e19, -9e19, 1e-44, -1.0, 0.0f32]).to_bits(),
        8 => words[place] = input.pick(&[u32::MAX, u32::MAX - 1, 1 << 24, (1 << 24) - 1]),
        9 => words.swap(place, other),
        10 => _ = words.drain(place + 1..end),
        _ => _ = words.splice(other..other, words[place..end].to_vec()),
    }
    shown("forged", (FIRST_WORD + place, old, words[place]));
}
