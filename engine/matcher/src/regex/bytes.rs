//! Sets of bytes, and a guess at how common they are.

use crate::set_bits;
use serde::{Deserialize, Serialize};

/// How often each of `a` to `z` occurs in a thousand bytes of English prose.
const LETTER_FREQUENCIES: [u8; 26] = [
    60, 12, 30, 30, 95, 16, 17, 28, 60, 2, 6, 34, 22, 58, 58, 22, 2, 54, 55, 72, 26, 10, 12, 4, 13,
    2,
];

/// A set of bytes, with one bit for each value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub(super) fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    pub(super) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// Splits the set into its ASCII members and the others.
    pub(super) fn split_ascii(&self) -> [Self; 2] {
        [Self([self.0[0], self.0[1], 0, 0]), Self([0, 0, self.0[2], self.0[3]])]
    }

    /// A bit for each value that the low five bits of its members have.
    pub(super) fn low_bits(&self) -> u32 {
        self.0.iter().fold(0, |bits, word| bits | *word as u32 | (word >> 32) as u32)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u8> {
        (0..4).flat_map(|word| set_bits(self.0[word]).map(move |bit| (word * 64 + bit) as u8))
    }

    /// Estimates how often a byte of a persona is in the set. The estimate errs on the high side,
    /// since letters come in clumps. It need only tell a rare point of a pattern from a common
    /// point.
    pub(super) fn frequency(&self) -> f32 {
        let per_thousand = |byte: u8| match byte {
            b'a'..=b'z' => 2 * u32::from(LETTER_FREQUENCIES[usize::from(byte - b'a')]),
            b' ' => 250,
            b'\n' | b'-' | b'.' | b',' | b'*' | 0xD0 | 0xD1 | 0xE3..=0xED => 25,
            b'0'..=b'9' | 0x80..=0xBF | 0xE2 | 0xEF => 12,
            b'!'..=b'~' => 5,
            _ => 1,
        };
        (self.iter().map(per_thousand).sum::<u32>() as f32 / 1e3).min(1.0)
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut set = Self::default();
        for byte in bytes {
            set.insert(byte);
        }
        set
    }
}
