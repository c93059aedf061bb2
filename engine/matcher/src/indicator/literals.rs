//! Finds very many strings, with tables that take no longer to build than the list takes to read.
//!
//! Every eight bytes of the text are hashed to a bit, which is set if some string opens so. Only
//! then is the text looked up, at each length that strings of that opening have.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use soulsieve_text::span::Span;

pub(super) const SHORTEST: usize = size_of::<u64>();
/// So about one place in 64 gets past the bits by chance.
const BITS_FOR_EACH: usize = 64;

#[derive(Debug)]
pub(super) struct Literals {
    /// Their number is a power of two.
    bits: Vec<u64>,
    /// By opening, the longest first.
    lengths: FxHashMap<u64, SmallVec<[u32; 4]>>,
    strings: FxHashSet<Box<[u8]>>,
}

impl FromIterator<Box<[u8]>> for Literals {
    fn from_iter<I: IntoIterator<Item = Box<[u8]>>>(strings: I) -> Self {
        let strings = Vec::from_iter(strings);
        let mut lengths = FxHashMap::<_, SmallVec<_>>::default();
        lengths.reserve(strings.len());
        let mut bits = vec![0; (strings.len() * BITS_FOR_EACH / 64).next_power_of_two()];
        for string in &strings {
            let Some(&opening) = string.first_chunk() else { continue };
            let opening = u64::from_le_bytes(opening);
            let (word, bit) = place(opening, &bits);
            bits[word] |= bit;
            let known = lengths.entry(opening).or_default();
            let length = string.len() as u32;
            if let Err(at) = known.binary_search_by(|other| length.cmp(other)) {
                known.insert(at, length);
            }
        }
        Self { bits, lengths, strings: strings.into_iter().collect() }
    }
}

#[inline(always)]
fn place(opening: u64, bits: &[u64]) -> (usize, u64) {
    let hash = (opening ^ opening >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash >> 32) as usize & (bits.len() - 1), 1 << (hash >> 58))
}

impl Literals {
    /// The longest string at each place.
    pub(super) fn search(&self, text: &str, mut found: impl FnMut(Span)) {
        let text = text.as_bytes();
        for (at, &opening) in text.array_windows().enumerate() {
            let opening = u64::from_le_bytes(opening);
            let (word, bit) = place(opening, &self.bits);
            if self.bits[word] & bit == 0 {
                continue;
            }
            let Some(lengths) = self.lengths.get(&opening) else { continue };
            let mut spans = lengths.iter().map(|&length| at..at + length as usize);
            let is_listed = |span: &Span| {
                text.get(span.clone()).is_some_and(|part| self.strings.contains(part))
            };
            spans.find(is_listed).into_iter().for_each(&mut found);
        }
    }
}
