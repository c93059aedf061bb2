//! Finds very many strings, with tables that take no longer to build than the list takes to read.
//!
//! At each offset, eight bytes of the text are hashed to a bit of a filter, which is set if some
//! string has that prefix. Only then is the text looked up, at each length that strings with the
//! prefix have.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use soulsieve_text::span::Span;

pub(super) const SHORTEST: usize = size_of::<u64>();
/// With this many bits for each string, about one offset in 64 passes the filter by chance.
const BITS_PER_STRING: usize = 64;

/// A set of strings, each at least [`SHORTEST`] bytes long, that can be searched for in one pass.
#[derive(Debug)]
pub(super) struct StringSet {
    /// The filter over prefixes. Its length is a power of two.
    filter: Vec<u64>,
    /// The lengths of the strings with each prefix, the longest first.
    lengths: FxHashMap<u64, SmallVec<[u32; 4]>>,
    strings: FxHashSet<Box<[u8]>>,
}

impl FromIterator<Box<[u8]>> for StringSet {
    fn from_iter<I: IntoIterator<Item = Box<[u8]>>>(strings: I) -> Self {
        let strings = strings.into_iter().collect::<Vec<_>>();
        let mut lengths = FxHashMap::<_, SmallVec<_>>::default();
        lengths.reserve(strings.len());
        let mut filter = vec![0; (strings.len() * BITS_PER_STRING / 64).next_power_of_two()];
        for string in &strings {
            let Some(&prefix) = string.first_chunk() else { continue };
            let prefix = u64::from_le_bytes(prefix);
            let (word, bit) = filter_bit(prefix, &filter);
            filter[word] |= bit;
            let known = lengths.entry(prefix).or_default();
            let length = string.len() as u32;
            if let Err(at) = known.binary_search_by(|other| length.cmp(other)) {
                known.insert(at, length);
            }
        }
        Self { filter, lengths, strings: strings.into_iter().collect() }
    }
}

/// The index of a prefix's word in the filter, and its bit in that word.
#[inline(always)]
fn filter_bit(prefix: u64, filter: &[u64]) -> (usize, u64) {
    let hash = (prefix ^ prefix >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash >> 32) as usize & (filter.len() - 1), 1 << (hash >> 58))
}

impl StringSet {
    /// Calls `found` with the longest listed string at each offset.
    pub(super) fn search(&self, text: &str, mut found: impl FnMut(Span)) {
        let text = text.as_bytes();
        for (at, &prefix) in text.array_windows().enumerate() {
            let prefix = u64::from_le_bytes(prefix);
            let (word, bit) = filter_bit(prefix, &self.filter);
            if self.filter[word] & bit == 0 {
                continue;
            }
            let Some(lengths) = self.lengths.get(&prefix) else { continue };
            let mut spans = lengths.iter().map(|&length| at..at + length as usize);
            let is_listed = |span: &Span| {
                text.get(span.clone()).is_some_and(|part| self.strings.contains(part))
            };
            if let Some(span) = spans.find(is_listed) {
                found(span);
            }
        }
    }
}
