//! The words and stems that term lists are made of.

use regex_automata::util::pool::Pool;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use soulsieve_text::Word;

use crate::feature_hash::{GATE_BUCKETS, gate_bucket_of};
use crate::stored::Table;

index_vec::define_index_type! {
    /// An atom's index in the vocabulary.
    pub(super) struct AtomId = u32;
    // A pack's size limit keeps the number of atoms far below the maximum, and look-ups are the
    // hottest loop of a scan.
    DISABLE_MAX_INDEX_CHECK = true;
}

/// The atom of a word that is in no list.
pub(super) const NO_ATOM: AtomId = AtomId::from_raw_unchecked(0);
/// The atom of a word at which a list's regex may start.
pub(super) const REGEX_ATOM: AtomId = AtomId::from_raw_unchecked(1);
/// The longest stem, in bytes.
pub(super) const LONGEST_STEM: usize = 63;
const SLOTS: usize = 1 << 13;
/// The longest word that a [`WordCache`] holds, in bytes.
const CACHED_WORD_BYTES: usize = 11;
const BUCKET_BITS: u32 = GATE_BUCKETS.ilog2();

/// For each length, the mask that keeps that many low bytes.
static LOW_BYTES: [u128; 16] = {
    let mut masks = [0; 16];
    let mut length = 1;
    while length < 16 {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// All atoms of a lexicon. An atom is a whole word or a prefix. A run of Chinese, Japanese or
/// Korean letters counts as a prefix, which may match from any letter of the text on.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Vocabulary {
    /// Nearly all atoms fit into a number, which is hashed and compared in a few instructions.
    short: FxHashMap<u128, AtomId>,
    /// The atoms that are too long for `short`: whole words at index 0, and prefixes at index 1.
    long: [FxHashMap<Box<[u8]>, AtomId>; 2],
    /// By a hash of a prefix's first three bytes, a bit for each length worth looking up.
    prefix_lengths: Table<SLOTS>,
    atoms: index_vec::IndexVec<AtomId, Atom>,
    /// How many words each atom spans. Every match reads this, so it is kept in a compact table of
    /// its own.
    words: index_vec::IndexVec<AtomId, u8>,
    #[serde(with = "serde_bytes")]
    spellings: Vec<u8>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Atom {
    spelling: std::ops::Range<u32>,
    /// How many phrases name the atom.
    uses: u16,
}

/// A thread's cache of look-ups of short words. An entry has the word in its low
/// [`CACHED_WORD_BYTES`] bytes, then the gate bucket, and then the atom. A text repeats its words,
/// and a cached word costs one memory access where the tables cost four.
#[derive(Debug)]
pub(super) struct WordCache(Box<[u128]>);

impl WordCache {
    pub(super) fn for_each_thread() -> Pool<Self> {
        Pool::new(Self::default)
    }
}

impl Default for WordCache {
    fn default() -> Self {
        Self(vec![0; SLOTS].into())
    }
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            // The built-in term lists, which every scanner has, need this capacity.
            short: FxHashMap::with_capacity_and_hasher(SLOTS, Default::default()),
            long: Default::default(),
            prefix_lengths: Table::filled_with(0),
            atoms: index_vec::index_vec![Atom::default(); 2],
            words: index_vec::index_vec![0; 2],
            spellings: Vec::new(),
        }
    }
}

impl Vocabulary {
    /// Adds an atom, or counts another use of it. A prefix has from three to [`LONGEST_STEM`]
    /// bytes.
    pub(super) fn add(&mut self, text: &str, is_prefix: bool, words: usize) -> AtomId {
        let text = text.as_bytes();
        let new = self.atoms.next_idx();
        let atom = match key(text, text.len(), is_prefix) {
            Some(key) => *self.short.entry(key).or_insert(new),
            None => *self.long[usize::from(is_prefix)].entry(text.into()).or_insert(new),
        };
        if atom == new {
            let start = self.spellings.len() as u32;
            self.spellings.extend_from_slice(text);
            self.atoms.push(Atom { spelling: start..start + text.len() as u32, uses: 0 });
            self.words.push(words as u8);
            if is_prefix && let Some(slot) = slot(text) {
                self.prefix_lengths.0[slot] |= 1 << text.len();
            }
        }
        let uses = &mut self.atoms[atom].uses;
        *uses = uses.saturating_add(1);
        atom
    }

    /// A guess at how common an atom is in texts. Short words are common, and so are words that
    /// many phrases name.
    pub(super) fn frequency(&self, atom: AtomId) -> f32 {
        let Atom { spelling, uses, .. } = &self.atoms[atom];
        (f32::from(*uses) / spelling.len() as f32).powi(2)
    }

    pub(super) fn len(&self) -> usize {
        self.atoms.len()
    }

    pub(super) fn spelling(&self, atom: AtomId) -> &[u8] {
        let range = &self.atoms[atom].spelling;
        &self.spellings[range.start as usize..range.end as usize]
    }

    pub(super) fn words_in(&self, atom: AtomId) -> usize {
        self.words[atom].into()
    }

    /// Returns the longest atom that matches at a word, and the word's bucket in a classifier's
    /// gate. Every other atom that matches there is a prefix of the longest.
    #[inline(always)]
    pub(super) fn look_up(
        &self,
        folded: &str,
        word: Word,
        word_cache: &mut WordCache,
    ) -> (AtomId, u32) {
        let text = &folded.as_bytes()[word.start..];
        let length = word.end - word.start;
        if word.dense {
            return (self.longest_prefix(text, text.len()).unwrap_or(NO_ATOM), 0);
        }
        let look_up_uncached =
            || (self.longest_in_word(text, length), gate_bucket_of(&folded[word.start..word.end]));
        let Some(key) = key(text, length, false).filter(|_| length <= CACHED_WORD_BYTES) else {
            return look_up_uncached();
        };
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &mut word_cache.0[(hash >> (64 - SLOTS.ilog2())) as usize];
        if *entry & LOW_BYTES[CACHED_WORD_BYTES] != key {
            let (atom, bucket) = look_up_uncached();
            let value = u128::from(atom.raw()) << BUCKET_BITS | u128::from(bucket);
            *entry = key | value << (8 * CACHED_WORD_BYTES);
        }
        let value = (*entry >> (8 * CACHED_WORD_BYTES)) as u64;
        let atom = AtomId::from_raw_unchecked((value >> BUCKET_BITS) as u32);
        (atom, (value % GATE_BUCKETS as u64) as u32)
    }

    #[inline(never)]
    fn longest_in_word(&self, text: &[u8], length: usize) -> AtomId {
        self.get(text, length, false)
            .or_else(|| self.longest_prefix(text, length))
            .unwrap_or(NO_ATOM)
    }

    /// Every atom that matches where this one is the longest.
    pub(super) fn implied_by(&self, atom: AtomId) -> impl Iterator<Item = AtomId> {
        let spelling = self.spelling(atom);
        let next =
            |longer: &AtomId| self.longest_prefix(spelling, self.spelling(*longer).len() - 1);
        let shorter = std::iter::successors(self.longest_prefix(spelling, spelling.len()), next)
            .filter(move |&other| other != atom);
        (atom != NO_ATOM).then_some(atom).into_iter().chain(shorter)
    }

    /// The longest prefix atom within the first `max_length` bytes of `text`.
    #[inline(always)]
    fn longest_prefix(&self, text: &[u8], max_length: usize) -> Option<AtomId> {
        let within = u64::MAX >> (LONGEST_STEM - max_length.min(LONGEST_STEM));
        let mut lengths = self.prefix_lengths.0[slot(text)?] & within;
        loop {
            let length = lengths.checked_ilog2()?;
            if let Some(atom) = self.get(text, length as usize, true) {
                return Some(atom);
            }
            lengths ^= 1 << length;
        }
    }

    #[inline(always)]
    fn get(&self, text: &[u8], length: usize, is_prefix: bool) -> Option<AtomId> {
        match key(text, length, is_prefix) {
            Some(key) => self.short.get(&key),
            None => self.long[usize::from(is_prefix)].get(&text[..length]),
        }
        .copied()
    }
}

/// Packs the first `length` bytes into a number, if they leave room for the prefix flag. No letter
/// has a zero byte, so two spellings never share a key.
#[inline(always)]
fn key(text: &[u8], length: usize, is_prefix: bool) -> Option<u128> {
    let sixteen = text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..text.len()].copy_from_slice(text);
        padded
    });
    Some(u128::from_le_bytes(sixteen) & LOW_BYTES.get(length)? | u128::from(is_prefix) << 120)
}

/// The index in `prefix_lengths` for the first three bytes of `text`.
fn slot(text: &[u8]) -> Option<usize> {
    let &[a, b, c] = text.first_chunk()?;
    let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9E37_79B1);
    Some((hash >> (32 - SLOTS.ilog2())) as usize)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use soulsieve_testing::seeded;
    use soulsieve_text::words;

    use super::*;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_longest_atom_implies_all_that_match(
            atoms in vec(("(aaa|aab|aaaaaaaaaaa|aaaaaaaaaaaaaa)[ab]{0,3}", any::<bool>()), 0..20),
            text in "((aaa|aaaaaaaaaaa|aaaaaaaaaaaaaa)[ab]{0,3} ){1,12}",
        ) {
            let mut vocabulary = Vocabulary::default();
            let ids: Vec<_> = atoms.iter().map(|(atom, is_prefix)| vocabulary.add(atom, *is_prefix, 1)).collect();
            let mut word_cache = WordCache::default();
            for word in words(&text) {
                let written = &text[word.start..word.end];
                let matching = atoms.iter().zip(&ids).filter(|((atom, is_prefix), _)| written == atom || *is_prefix && written.starts_with(atom));
                let found = vocabulary.implied_by(vocabulary.look_up(&text, word, &mut word_cache).0);
                prop_assert_eq!(found.collect::<std::collections::BTreeSet<_>>(), matching.map(|(_, id)| *id).collect());
            }
        }
    }
}
