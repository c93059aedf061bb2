//! Turns a sentence into hashed features. Any change here is a new format of the weights file.

use smallvec::SmallVec;
use soulsieve_text::Break;

use crate::feature_hash::{BUCKETS, FeatureKind, GATE_BUCKETS, bucket, hash, hash_step, stem};
use crate::{GaveUp, ListId, Sentence};

/// The size of the table in which [`Encoder::upper_bound`] remembers the buckets that it has seen.
const SEEN_SLOTS: usize = 512;
/// One hashed feature of a sentence.
#[derive(Debug, Clone, Copy)]
pub struct Feature {
    pub bucket: u32,
    /// The first and the last word that the feature covers, by their positions in the sentence.
    pub(super) words: [u8; 2],
}

/// Turns sentences into features, with the term lists that a classifier rule names. The lexicon
/// must watch those lists.
#[derive(Debug)]
pub struct Encoder {
    /// Each list with the hash of its name, sorted.
    terms: Vec<(ListId, u64)>,
}

impl Encoder {
    pub fn new(terms: Vec<(&str, ListId)>) -> Self {
        let mut terms: Vec<_> = terms.into_iter().map(|(name, list)| (list, hash(name))).collect();
        terms.sort_unstable();
        Self { terms }
    }

    /// The encoder's lists that pass the prefilter for this sentence.
    fn candidate_terms(&self, sentence: &Sentence<'_>) -> impl Iterator<Item = (ListId, u64)> {
        sentence.candidate_lists().iter().flat_map(|&list| {
            let first = self.terms.partition_point(|&(other, _)| other < list);
            self.terms[first..].iter().copied().take_while(move |&(other, _)| other == list)
        })
    }

    /// The sentence's features. Each bucket appears once, so that repeating a word adds nothing.
    pub fn encode(&self, sentence: &Sentence<'_>) -> Result<Vec<Feature>, GaveUp> {
        let mut features = Vec::with_capacity(3 * sentence.len());
        let mut add = |kind: FeatureKind, parts: &[u64], first: usize, last: usize| {
            features.push(Feature {
                bucket: bucket(kind, parts, BUCKETS),
                words: [first as u8, last as u8],
            });
        };
        for_each_word_feature(sentence, &mut add);
        let mut found = Vec::new();
        for (list, name) in self.candidate_terms(sentence) {
            if let Some(words) = sentence.find_first(list)? {
                found.push((words.start, words.end - 1, name));
            }
        }
        found.sort_unstable();
        for (index, &(first, last, name)) in found.iter().enumerate() {
            add(FeatureKind::Term, &[name], first, last);
            if first == 0 {
                add(FeatureKind::Opening, &[name], first, last);
            }
            for &(later, _, other) in found[index + 1..].iter().filter(|later| later.0 > last) {
                add(FeatureKind::TermPair, &[name, other], first, later);
            }
        }
        features.sort_by_key(|feature| feature.bucket);
        features.dedup_by_key(|feature| feature.bucket);
        Ok(features)
    }

    /// An upper bound on the sum of the sentence's feature weights, found without matching any
    /// term.
    ///
    /// The words' features are summed exactly. Each term list that passes the prefilter is assumed
    /// to add all that it could, and to take nothing away. Suppose that the candidates are `send`
    /// (+9, and +4 as an opening) and `polite` (-6), and that `send` before `polite` is worth +2.
    /// Then the lists add 15.
    pub(super) fn upper_bound(&self, sentence: &Sentence<'_>, weight: impl Fn(u32) -> i32) -> i32 {
        // A bucket counts once. When a slot holds another bucket, this bucket may or may not have
        // come before, so only a positive weight counts.
        let mut seen = [u32::MAX; SEEN_SLOTS];
        let mut sum = 0;
        for_each_word_feature(sentence, |kind, parts, _, _| {
            let bucket = bucket(kind, parts, BUCKETS);
            match std::mem::replace(&mut seen[bucket as usize % SEEN_SLOTS], bucket) {
                u32::MAX => sum += weight(bucket),
                earlier if earlier != bucket => sum += weight(bucket).max(0),
                _ => {}
            }
        });
        let candidates: SmallVec<[u64; 32]> =
            self.candidate_terms(sentence).map(|(_, name)| name).collect();
        let gain = |kind, parts: &[u64]| weight(bucket(kind, parts, BUCKETS)).max(0);
        for (index, &name) in candidates.iter().enumerate() {
            sum += gain(FeatureKind::Term, &[name]) + gain(FeatureKind::Opening, &[name]);
            for &other in &candidates[..index] {
                sum += gain(FeatureKind::TermPair, &[name, other])
                    .max(gain(FeatureKind::TermPair, &[other, name]));
            }
        }
        sum
    }
}

/// Calls `add` for each feature of the sentence's words, with its kind, the hashes of its parts,
/// and its first and last word.
#[inline(always)]
fn for_each_word_feature(
    sentence: &Sentence<'_>,
    mut add: impl FnMut(FeatureKind, &[u64], usize, usize),
) {
    let mut stems = [0; Sentence::LONGEST];
    for (at, word) in sentence.words().enumerate() {
        let text = sentence.text(word);
        let (start, ending) = text.split_at(stem(text).len());
        stems[at] = hash(start);
        add(FeatureKind::Word, &[ending.bytes().fold(stems[at], hash_step)], at, at);
        add(FeatureKind::Stem, &stems[at..=at], at, at);
        if at == 0 || word.after >= Break::Clause {
            add(FeatureKind::Opening, &stems[at..=at], at, at);
        } else {
            add(FeatureKind::Pair, &stems[at - 1..=at], at - 1, at);
        }
        if word.dense && at >= 2 {
            add(FeatureKind::Triple, &stems[at - 2..=at], at - 2, at);
        }
    }
}

/// The gate's bucket for each word. It comes from the word's stem, or for a Chinese, Japanese or
/// Korean letter from that letter and the word before it.
#[inline]
pub fn gate_buckets(sentence: &Sentence<'_>) -> impl Iterator<Item = u32> {
    sentence.words_with_buckets().scan(None, |previous, (word, cached_bucket)| {
        let previous = previous.replace(word);
        let stem_hash = |word| hash(stem(sentence.text(word)));
        let pair_bucket = || {
            bucket(
                FeatureKind::Stem,
                &[previous.map_or(0, stem_hash), stem_hash(word)],
                GATE_BUCKETS,
            )
        };
        Some(if word.dense { pair_bucket() } else { cached_bucket })
    })
}

/// The factor that scales a sum of weights by the sentence's length. Without it, a long sentence
/// would score high by chance.
#[inline]
pub fn length_factor(sentence: &Sentence<'_>) -> f32 {
    let half_words: usize = sentence.words().map(|word| if word.dense { 1 } else { 2 }).sum();
    (half_words as f32 / 2.0 + 10.0).sqrt().recip()
}
