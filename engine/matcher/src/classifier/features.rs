//! Turns a sentence into hashed features. Any change here is a new format of the weights file.

use smallvec::SmallVec;
use soulsieve_text::Break;

use super::weights::{BUCKETS, GATE_BUCKETS};
use crate::{GaveUp, ListId, Sentence};

/// A stem is this many letters, which takes the endings off most words of European languages.
const STEM_LETTERS: usize = 5;
const SLOTS: usize = 512;
const HASH_START: u64 = 0xCBF2_9CE4_8422_2325;

#[derive(Debug, Clone, Copy)]
pub struct Feature {
    pub bucket: u32,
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

/// The term lists that a classifier rule names. The lexicon must watch them.
#[derive(Debug)]
pub struct Encoder {
    /// Each list with the hash of its name.
    terms: Vec<(u64, ListId)>,
}

impl Encoder {
    pub fn new(terms: Vec<(&str, ListId)>) -> Self {
        Self { terms: terms.into_iter().map(|(name, list)| (hash(name), list)).collect() }
    }

    /// Each bucket once, so that repeating a word adds nothing.
    pub fn encode(&self, sentence: &Sentence<'_>) -> Result<Vec<Feature>, GaveUp> {
        let mut features = Vec::with_capacity(3 * sentence.len());
        let mut add = |kind: Kind, parts: &[u64], first: usize, last: usize| {
            features.push(Feature {
                bucket: bucket(kind, parts, BUCKETS),
                words: [first as u8, last as u8],
            });
        };
        of_words(sentence, &mut add);
        let mut found = Vec::new();
        let likely = sentence.likely_lists();
        for &(name, list) in self.terms.iter().filter(|(_, list)| likely.contains(list)) {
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

    /// No less than the sum of the weights of the sentence's features, without looking for a term.
    ///
    /// The words' features are summed as they are. Each term list that may be there, by the words
    /// alone, is taken to add all that it could and to take nothing away. With the lists `send` (+9,
    /// and +4 as an opening) and `polite` (-6) likely, and `send` before `polite` worth +2, that is 15.
    pub(super) fn most(&self, sentence: &Sentence<'_>, weight: impl Fn(u32) -> i32) -> i32 {
        // A bucket counts once. Where two share a slot it is not known whether one came before, so
        // then only a gain counts.
        let mut seen = [u32::MAX; SLOTS];
        let mut sum = 0;
        of_words(sentence, |kind, parts, _, _| {
            let bucket = bucket(kind, parts, BUCKETS);
            match std::mem::replace(&mut seen[bucket as usize % SLOTS], bucket) {
                u32::MAX => sum += weight(bucket),
                earlier if earlier != bucket => sum += weight(bucket).max(0),
                _ => {}
            }
        });
        let lists = sentence.likely_lists();
        let likely = self.terms.iter().filter(|(_, list)| lists.contains(list));
        let likely: SmallVec<[u64; 16]> = likely.map(|&(name, _)| name).collect();
        let gain = |kind, parts: &[u64]| weight(bucket(kind, parts, BUCKETS)).max(0);
        for (index, &name) in likely.iter().enumerate() {
            sum += gain(Kind::Term, &[name]) + gain(Kind::Opening, &[name]);
            let pairs = likely[..index].iter();
            sum += pairs
                .map(|&other| {
                    gain(Kind::TermPair, &[name, other]).max(gain(Kind::TermPair, &[other, name]))
                })
                .sum::<i32>();
        }
        sum
    }
}

/// `add` is given each feature's kind, its parts, and its first and last word.
#[inline(always)]
fn of_words(sentence: &Sentence<'_>, mut add: impl FnMut(Kind, &[u64], usize, usize)) {
    let mut stems = [0; Sentence::LONGEST];
    for (at, word) in sentence.words().enumerate() {
        let text = sentence.text(word);
        let (start, ending) = text.split_at(stem(text).len());
        stems[at] = hash(start);
        add(Kind::Word, &[ending.bytes().fold(stems[at], hash_step)], at, at);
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
}

/// One for each word: its stem, or for a Chinese, Japanese or Korean letter itself and the one before.
pub fn gate_buckets(sentence: &Sentence<'_>) -> impl Iterator<Item = u32> {
    sentence.words().scan(0, |before, word| {
        let stem = stem_hash(sentence.bytes_from(word), word.end - word.start)
            .unwrap_or_else(|| hash(stem(sentence.text(word))));
        let before = std::mem::replace(before, stem);
        Some(bucket(Kind::Stem, &[if word.dense { before } else { 0 }, stem], GATE_BUCKETS))
    })
}

/// Without it, a long sentence would score high by chance.
#[inline]
pub fn length_factor(sentence: &Sentence<'_>) -> f32 {
    let halves: usize = sentence.words().map(|word| if word.dense { 1 } else { 2 }).sum();
    (halves as f32 / 2.0 + 10.0).sqrt().recip()
}

fn stem(word: &str) -> &str {
    if word.len() <= STEM_LETTERS {
        return word;
    }
    word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end])
}

/// `hash(stem(word))` for the word of this length that `text` opens with, if that is ASCII. Taking
/// every step and choosing afterwards spares a branch that no processor can foresee.
#[inline]
fn stem_hash(text: &[u8], length: usize) -> Option<u64> {
    let bytes: &[u8; STEM_LETTERS] =
        text.first_chunk().filter(|bytes| bytes.iter().fold(0, |all, byte| all | byte) < 0x80)?;
    let mut hashes = [HASH_START; STEM_LETTERS + 1];
    (0..STEM_LETTERS).for_each(|at| hashes[at + 1] = hash_step(hashes[at], bytes[at]));
    Some(hashes[length.min(STEM_LETTERS)])
}

/// FNV-1a.
#[inline]
fn hash(text: &str) -> u64 {
    text.bytes().fold(HASH_START, hash_step)
}

fn hash_step(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
}

#[inline]
fn bucket(kind: Kind, parts: &[u64], buckets: usize) -> u32 {
    let mix =
        |hash: u64, part: &u64| (hash.rotate_left(26) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (parts.iter().fold(kind as u64, mix) >> (64 - buckets.ilog2())) as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_quick_stem_hash_is_the_plain_one(word in "[ab]{1,7}|[aя]{1,7}", rest in "[ aя]{0,6}") {
            let quick = stem_hash(format!("{word}{rest}").as_bytes(), word.len());
            prop_assert!(quick.is_none_or(|quick| quick == hash(stem(&word))));
        }
    }
}
