//! The words and stems that term lists are made of.

use rustc_hash::FxHashMap;

use crate::text::Word;

pub(super) type AtomId = u32;

/// The longest stem, in bytes.
pub(super) const LONGEST_STEM: usize = 63;
const SLOTS: usize = 1 << 13;

/// An atom is a whole word or a prefix. A run of Chinese, Japanese or Korean letters is a prefix
/// of the text from any letter on.
#[derive(Debug)]
pub(super) struct Vocabulary {
    whole: FxHashMap<Box<[u8]>, AtomId>,
    prefixes: FxHashMap<Box<[u8]>, AtomId>,
    /// By a hash of a prefix's first three bytes, a bit for each length worth looking up.
    prefix_lengths: Vec<u64>,
    /// For each atom, its length in bytes and in words.
    sizes: Vec<(u8, u8)>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let (whole, prefixes) = Default::default();
        Self { whole, prefixes, prefix_lengths: vec![0; SLOTS], sizes: Vec::new() }
    }
}

impl Vocabulary {
    /// A prefix has from three to [`LONGEST_STEM`] bytes.
    pub(super) fn add(&mut self, text: &str, is_prefix: bool, words: usize) -> AtomId {
        let table = if is_prefix { &mut self.prefixes } else { &mut self.whole };
        if let Some(&atom) = table.get(text.as_bytes()) {
            return atom;
        }
        let atom = self.sizes.len() as AtomId;
        table.insert(text.as_bytes().into(), atom);
        self.sizes.push((text.len().min(LONGEST_STEM) as u8, words as u8));
        if is_prefix && let Some(slot) = slot(text.as_bytes()) {
            self.prefix_lengths[slot] |= 1 << text.len();
        }
        atom
    }

    pub(super) fn len(&self) -> usize {
        self.sizes.len()
    }

    pub(super) fn bytes_in(&self, atom: AtomId) -> usize {
        self.sizes[atom as usize].0.into()
    }

    pub(super) fn words_in(&self, atom: AtomId) -> usize {
        self.sizes[atom as usize].1.into()
    }

    /// Calls `found` with each atom that matches at `word`.
    pub(super) fn look_up(&self, folded: &str, word: Word, mut found: impl FnMut(AtomId)) {
        let text = &folded.as_bytes()[word.start..if word.dense { folded.len() } else { word.end }];
        if !word.dense
            && let Some(&atom) = self.whole.get(text)
        {
            found(atom);
        }
        let mut lengths = slot(text).map_or(0, |slot| self.prefix_lengths[slot]);
        while let Some(prefix) =
            text.get(..lengths.trailing_zeros() as usize).filter(|_| lengths != 0)
        {
            if let Some(&atom) = self.prefixes.get(prefix) {
                found(atom);
            }
            lengths &= lengths - 1;
        }
    }
}

fn slot(text: &[u8]) -> Option<usize> {
    let &[a, b, c] = text.first_chunk()?;
    Some(
        (u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2()))
            as usize,
    )
}
