//! Hashes a classifier's features into buckets. Any change here is a new format of the weights
//! file.
//!
//! The lexicon uses this too, since it caches each word's gate bucket with the word.

/// How many buckets the full model has.
pub const BUCKETS: usize = 1 << 18;
/// How many buckets the gate has.
pub const GATE_BUCKETS: usize = 1 << 17;

/// A stem is this many letters, which takes the endings off most words of European languages.
const STEM_LETTERS: usize = 5;
const FNV_OFFSET_BASIS: u64 = 0xCBF2_9CE4_8422_2325;

/// What a feature is made of. The kind seeds the hash, which keeps different kinds apart.
#[derive(Clone, Copy)]
pub(crate) enum FeatureKind {
    Word = 1,
    Stem,
    Pair,
    Triple,
    Opening,
    Term,
    TermPair,
}

/// The gate bucket of a word that is not a Chinese, Japanese or Korean letter.
#[inline(never)]
pub(crate) fn gate_bucket_of(word: &str) -> u32 {
    bucket(FeatureKind::Stem, &[0, hash(stem(word))], GATE_BUCKETS)
}

pub(crate) fn stem(word: &str) -> &str {
    if word.len() <= STEM_LETTERS {
        return word;
    }
    word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end])
}

/// The FNV-1a hash of a text.
#[inline]
pub(crate) fn hash(text: &str) -> u64 {
    text.bytes().fold(FNV_OFFSET_BASIS, hash_step)
}

pub(crate) fn hash_step(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
}

/// Mixes the hashes of a feature's parts into one of `buckets`, which is a power of two.
#[inline]
pub(crate) fn bucket(kind: FeatureKind, parts: &[u64], buckets: usize) -> u32 {
    let mix =
        |hash: u64, part: &u64| (hash.rotate_left(26) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (parts.iter().fold(kind as u64, mix) >> (64 - buckets.ilog2())) as u32
}
