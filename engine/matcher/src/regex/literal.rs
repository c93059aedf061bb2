//! Finds thousands of short literals in one pass, at a cost that hardly grows with their number.
//!
//! A literal is a sequence of up to eight sets of bytes. The search has two stages.
//!
//! **Filtering** is a shift-or. Literals are assigned to eight buckets. For each pair of
//! neighbouring bytes, a *reject mask* says at which positions of which buckets the pair can *not*
//! stand. Say that `sudo` and `curl` share a bucket, and the text is `a surl`. Positions count from
//! 0 within a literal. These two literals allow anything at positions 4 to 7, which the table below
//! leaves out.
//!
//! | Pair | At offset | Allowed at position | So a literal may start at offset |
//! |---|---|---|---|
//! | `a␣`, `␣s` | 0, 1 | none | |
//! | `su` | 2 | 0, for `sudo` | 2 |
//! | `ur` | 3 | 1, for `curl` | 2 |
//! | `rl` | 4 | 2, for `curl` | 2 |
//! | `l` and anything | 5 | 3, for `curl` | 2 |
//!
//! Rejecting the pair at offset `n` for position `p` rules out a start at `n - p`. Shifting lines
//! up all rejections of one start, and OR joins them. Here only the start at 2 is not rejected.
//! Eight positions by eight buckets fill one `u64`, so each byte of text costs one look-up.
//!
//! **Verifying** then tests literals exactly, 64 at a time, in each [`VerifyGroup`] that has a
//! literal of that bucket. It finds that `surl` is neither `sudo` nor `curl`.
//!
//! Filtering loses nothing, because a pair is rejected only where no literal of the bucket allows
//! it. Sharing a bucket can let a mixture such as `surl` through, but can never stop a true
//! occurrence.

use std::cmp::Reverse;

use super::approximation::ByteClass;
use crate::set_bits;
use crate::stored::Table;
use serde::{Deserialize, Serialize};

pub(super) const WIDTH: usize = 8;
const BUCKETS: usize = 8;
/// The number of distinct pairs. A pair is a byte, and the five bits of the next byte that letter
/// case does not change.
const PAIRS: usize = 1 << 13;
/// At how many points the sorted literals may be cut into buckets.
const CUTS: usize = 40;

/// Up to [`WIDTH`] consecutive bytes, each given as the set of values that it may have.
pub(super) type Literal = Box<[ByteClass]>;

/// Searches for many literals at once.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct LiteralSearcher {
    /// The mask of each pair. Bit `8 × position + bucket` is set if the pair cannot stand there.
    reject_masks: Table<PAIRS>,
    groups: Vec<VerifyGroup>,
}

/// The exact test of up to 64 literals, with a bit for each. The test ANDs what every position
/// allows.
#[derive(Debug, Serialize, Deserialize)]
struct VerifyGroup {
    /// A bit for each bucket that has one of the group's literals.
    buckets: u8,
    /// For each position and byte, the literals that allow the byte there.
    allowed: Table<{ WIDTH * 256 }>,
    /// For each position, the literals that have ended before it.
    ended: [u64; WIDTH],
    /// The caller's id for each literal.
    ids: Vec<usize>,
}

impl LiteralSearcher {
    pub(super) fn new(mut literals: Vec<(&Literal, usize)>) -> Self {
        // At each position a bucket is only as selective as its loosest literal, so similar
        // literals are put together.
        literals.sort_by_cached_key(|(literal, _)| {
            let is_selective =
                |position: usize| literal.get(position).is_some_and(|class| class.frequency < 0.3);
            let selective_positions =
                (0..WIDTH).fold(0, |bits, position| bits << 1 | u8::from(is_selective(position)));
            (Reverse(selective_positions), literal[0].bytes)
        });
        let buckets = assign_buckets(&literals);
        let mut groups = Vec::new();
        for (literals, buckets) in literals.chunks(64).zip(buckets.chunks(64)) {
            let mut group = VerifyGroup {
                buckets: 0,
                allowed: Table::filled_with(0),
                ended: [0; WIDTH],
                ids: Vec::new(),
            };
            for (&(literal, id), &bucket) in literals.iter().zip(buckets) {
                group.add(literal, id, bucket);
            }
            groups.push(group);
        }
        Self { reject_masks: reject_masks(&literals, &buckets), groups }
    }

    /// Calls `found` with the offset and id of every occurrence, in the order of their offsets.
    pub(super) fn search(&self, text: &[u8], mut found: impl FnMut(usize, usize)) {
        let mut carried = u64::MAX << 8;
        let mut at = 0;
        // Only the last chunks are copied for padding. Copying every chunk would halve the speed.
        while let Some(bytes) = text[at..].first_chunk() {
            self.verify(text, at, self.filter_chunk(&mut carried, bytes), &mut found);
            at += WIDTH;
        }
        for at in (at..text.len() + WIDTH).step_by(WIDTH) {
            self.verify(text, at, self.filter_chunk(&mut carried, &padded(text, at)), &mut found);
        }
    }

    /// Filters eight offsets, and returns a byte for each, with the first offset's byte highest.
    /// The byte has the buckets in which a literal may have its eighth position at that offset. A
    /// shorter literal allows anything at its last positions. `carried` holds the rejections that
    /// reach into the next eight offsets.
    #[inline(always)]
    fn filter_chunk(&self, carried: &mut u64, bytes: &[u8; WIDTH + 1]) -> u64 {
        // A rejection is moved to the step at which its literal would end, so no step waits for
        // another.
        let mut rejected = std::mem::take(carried);
        for (step, &pair) in (0..).zip(bytes.array_windows()) {
            let reject_masks = self.reject_masks.0[usize::from(u16::from_le_bytes(pair)) % PAIRS];
            rejected |= reject_masks >> (8 * step);
            *carried |= reject_masks.unbounded_shl(64 - 8 * step);
        }
        !rejected
    }

    #[inline(always)]
    fn verify(&self, text: &[u8], at: usize, passed: u64, found: &mut impl FnMut(usize, usize)) {
        if passed != 0 {
            self.verify_each(text, at, passed, found);
        }
    }

    #[inline(never)]
    fn verify_each(
        &self,
        text: &[u8],
        at: usize,
        mut passed: u64,
        found: &mut impl FnMut(usize, usize),
    ) {
        while passed != 0 {
            let step = passed.leading_zeros() as usize / 8;
            let start = at + step + 1 - WIDTH;
            let buckets = passed.to_be_bytes()[step];
            passed &= u64::MAX >> 8 >> (8 * step);
            let bytes: [u8; WIDTH] = padded(text, start);
            for group in &self.groups {
                if group.buckets & buckets == 0 || start >= text.len() {
                    continue;
                }
                let fits = |position: usize| {
                    group.allowed.0[256 * position + usize::from(bytes[position])]
                        | group.ended[position]
                };
                let matching = (0..WIDTH).fold(u64::MAX, |bits, position| bits & fits(position));
                for index in set_bits(matching) {
                    found(start, group.ids[index]);
                }
            }
        }
    }
}

impl VerifyGroup {
    fn add(&mut self, literal: &Literal, id: usize, bucket: usize) {
        let bit = 1 << self.ids.len();
        for (allowed, class) in self.allowed.0.chunks_mut(256).zip(literal) {
            for byte in class.bytes.iter() {
                allowed[usize::from(byte)] |= bit;
            }
        }
        for ended in &mut self.ended[literal.len()..] {
            *ended |= bit;
        }
        self.buckets |= 1 << bucket;
        self.ids.push(id);
    }
}

fn bit(position: usize, bucket: usize) -> u64 {
    1 << (8 * position + bucket)
}

/// The `N` bytes at `at`, padded with zeros past the end of the text. The zeros can only add
/// candidates.
#[inline(always)]
fn padded<const N: usize>(text: &[u8], at: usize) -> [u8; N] {
    let whole = text.get(at..).and_then(<[u8]>::first_chunk).copied();
    whole.unwrap_or_else(|| {
        std::array::from_fn(|offset| text.get(at + offset).copied().unwrap_or(0))
    })
}

/// Builds the reject mask of every pair. Literals share most of their pairs, so the pairs are
/// gathered first, and each is written once.
fn reject_masks(literals: &[(&Literal, usize)], buckets: &[usize]) -> Table<PAIRS> {
    // Past the end of its shortest literal, a bucket allows every pair.
    let mut unconstrained = 0;
    for ((literal, _), &bucket) in literals.iter().zip(buckets) {
        for position in literal.len()..WIDTH {
            unconstrained |= bit(position, bucket);
        }
    }
    let mut reject_masks = Table::filled_with(!unconstrained);
    for bucket in 0..BUCKETS {
        for position in (0..WIDTH).filter(|&position| unconstrained & bit(position, bucket) == 0) {
            let mut second_bytes = [0_u32; 256];
            let own = buckets.partition_point(|&other| other < bucket)
                ..buckets.partition_point(|&other| other <= bucket);
            for (literal, _) in &literals[own] {
                let next = literal.get(position + 1).map_or(u32::MAX, |next| next.bytes.low_bits());
                for first in literal[position].bytes.iter() {
                    second_bytes[usize::from(first)] |= next;
                }
            }
            for (first, second_bytes) in second_bytes.into_iter().enumerate() {
                for second in set_bits(second_bytes.into()) {
                    reject_masks.0[second << 8 | first] &= !bit(position, bucket);
                }
            }
        }
    }
    reject_masks
}

/// Returns the bucket of each literal. Any assignment is correct, but a good one is faster. This
/// cuts the sorted literals into the runs that are expected to let the least text through.
fn assign_buckets(literals: &[(&Literal, usize)]) -> Vec<usize> {
    let frequency = |literal: &Literal, position: usize| {
        literal.get(position).map_or(1.0, |class| class.frequency)
    };
    let chunk_size = literals.len().div_ceil(CUTS);
    let chunks: Vec<[f32; WIDTH]> = literals
        .chunks(chunk_size.max(1))
        .map(|chunk| {
            std::array::from_fn(|position| {
                chunk
                    .iter()
                    .map(|(literal, _)| {
                        frequency(literal, position) * frequency(literal, position + 1)
                    })
                    .sum()
            })
        })
        .collect();
    // For each number of chunks: the least cost so far, and the bucket of each of those chunks.
    let mut best = vec![(f32::INFINITY, [0; CUTS]); chunks.len() + 1];
    best[0].0 = 0.0;
    for bucket in 0..BUCKETS {
        for end in (1..=chunks.len()).rev() {
            let mut sums = [0.0; WIDTH];
            for start in (0..end).rev() {
                sums = std::array::from_fn(|position| sums[position] + chunks[start][position]);
                let cost =
                    best[start].0 + sums.iter().map(|sum| sum / (1.0 + sum)).product::<f32>();
                if cost < best[end].0 {
                    best[end] = (cost, best[start].1);
                    best[end].1[start..end].fill(bucket as u8);
                }
            }
        }
    }
    let buckets = best[chunks.len()].1;

    (0..literals.len()).map(|index| buckets[index / chunk_size].into()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;
    use crate::regex::bytes::ByteSet;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn finds_what_a_plain_search_finds(
            literals in vec(vec("[abA! ]{1,2}", 1..=WIDTH), 0..150),
            text in "[abA! ]{0,40}",
        ) {
            let literal = |sets: &Vec<String>| sets.iter().map(|set| set.bytes().collect::<ByteSet>().into()).collect();
            let literals: Vec<Literal> = literals.iter().map(literal).collect();
            let mut found = Vec::new();
            LiteralSearcher::new(literals.iter().zip(0..).collect()).search(text.as_bytes(), |at, id| found.push((at, id)));
            found.sort_unstable();
            let fits = |&(at, id): &(usize, usize)| {
                (at..).zip(&literals[id]).all(|(at, class)| text.as_bytes().get(at).is_some_and(|&byte| class.bytes.contains(byte)))
            };
            let everywhere = (0..text.len()).flat_map(|at| (0..literals.len()).map(move |id| (at, id)));
            prop_assert_eq!(found, everywhere.filter(fits).collect::<Vec<_>>());
        }
    }
}
