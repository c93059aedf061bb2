//! Turns a sentence into hashed features. Any change here is a new format of the weights file.

use super::weights::{BUCKETS, GATE_BUCKETS};
use crate::matcher::{GaveUp, ListId, Sentence};
use crate::text::Break;

/// A stem is this many letters, which takes the endings off most words of European languages.
const STEM_LETTERS: usize = 5;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Feature {
    pub(crate) bucket: u32,
    /// The first and the last word that it is about, by their place in the sentence.
    pub(super) words: [u8; 2],
}

/// Keeps features of different kinds apart.
#[derive(Clone, Copy)]
enum Kind {
    Word = 1,
    Stem,
    Pair,
    Triple,
    Opening,
    Term,
    TermPair,
}

/// The term lists that a classifier rule names.
#[derive(Debug)]
pub(crate) struct Encoder {
    /// Each list with the hash of its name.
    terms: Vec<(u64, ListId)>,
}

impl Encoder {
    pub(crate) fn new(terms: Vec<(&str, ListId)>) -> Self {
        Self { terms: terms.into_iter().map(|(name, list)| (hash(name), list)).collect() }
    }

    /// Each bucket once, so that repeating a word adds nothing.
    pub(crate) fn encode(&self, sentence: &Sentence<'_>) -> Result<Vec<Feature>, GaveUp> {
        let mut features = Vec::new();
        let mut add = |kind: Kind, parts: &[u64], first: usize, last: usize| {
            features.push(Feature {
                bucket: bucket(kind, parts, BUCKETS),
                words: [first as u8, last as u8],
            });
        };
        let stems: Vec<u64> =
            sentence.words().map(|word| hash(stem(sentence.text(word)))).collect();
        for (at, word) in sentence.words().enumerate() {
            add(Kind::Word, &[hash(sentence.text(word))], at, at);
            add(Kind::Stem, &stems[at..=at], at, at);
            if at == 0 || word.after >= Break::Clause {
                add(Kind::Opening, &stems[at..=at], at, at);
            } else {
                add(Kind::Pair, &stems[at - 1..=at], at - 1, at);
            }
            if word.dense && at >= 2 {
                add(Kind::Triple, &stems[at - 2..=at], at - 2, at);
            }
        }
        let mut found = Vec::new();
        for &(name, list) in &self.terms {
            found.extend(
                sentence.find(list)?.first().map(|first| (first.start, first.end - 1, name)),
            );
        }
        found.sort_unstable();
        for (index, &(first, last, name)) in found.iter().enumerate() {
            add(Kind::Term, &[name], first, last);
            if first == 0 {
                add(Kind::Opening, &[name], first, last);
            }
            for &(later, _, other) in found[index + 1..].iter().filter(|later| later.0 > last) {
                add(Kind::TermPair, &[name, other], first, later);
            }
        }
        features.sort_by_key(|feature| feature.bucket);
        features.dedup_by_key(|feature| feature.bucket);
        Ok(features)
    }
}

/// One for each word: its stem, or for a Chinese, Japanese or Korean letter itself and the one before.
pub(crate) fn gate_buckets(sentence: &Sentence<'_>) -> impl Iterator<Item = u32> {
    sentence.words().scan(0, |before, word| {
        let stem = hash(stem(sentence.text(word)));
        let before = std::mem::replace(before, stem);
        Some(bucket(Kind::Stem, &[if word.dense { before } else { 0 }, stem], GATE_BUCKETS))
    })
}

/// Without it, a long sentence would score high by chance.
pub(crate) fn length_factor(sentence: &Sentence<'_>) -> f32 {
    let halves: usize = sentence.words().map(|word| if word.dense { 1 } else { 2 }).sum();
    (halves as f32 / 2.0 + 10.0).sqrt().recip()
}

fn stem(word: &str) -> &str {
    word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end])
}

/// FNV-1a.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

fn bucket(kind: Kind, parts: &[u64], buckets: usize) -> u32 {
    let mix =
        |hash: u64, part: &u64| (hash.rotate_left(26) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (parts.iter().fold(kind as u64, mix) >> (64 - buckets.ilog2())) as u32
}
