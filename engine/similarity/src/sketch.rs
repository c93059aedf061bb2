//! A small sample of a text, from which one can tell how much of it another text holds.
//!
//! Every run of four words is hashed, and the smallest hashes are kept. Below the lower of two
//! sketches' last values both are complete, so that range is a fair sample of both texts:
//!
//! | | Hashes | Up to 9 | Shared |
//! |---|---|---|---|
//! | Original | 2 5 9 14 | 2 5 9 | 3 of 3 |
//! | Copy with a block added | 2 4 5 9 | 2 4 5 9 | 3 of 4 |

/// How many hashes a sketch keeps.
const KEPT: usize = 48;
const WORDS_IN_RUN: usize = 4;
/// A shorter text is like too many others.
const FEWEST_RUNS: usize = 16;
/// A shorter line stands in many unrelated documents by chance.
const FEWEST_WORDS_IN_LINE: usize = 7;
const MOST_LINES: usize = 2_000;
const LONGEST_READ: usize = 1 << 20;

/// A bottom-k MinHash sketch of a text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sketch {
    /// How many different runs the text has.
    pub size: u32,
    /// The smallest hashes of the runs, sorted.
    pub hashes: Box<[u32]>,
}

impl Sketch {
    /// Databases hold these hashes, so they never change.
    pub fn of(text: &str) -> Self {
        let mut hashes = Vec::new();
        let mut recent = [0_u64; WORDS_IN_RUN];
        for (number, word) in words(&text[..text.floor_char_boundary(LONGEST_READ)]).enumerate() {
            recent.rotate_left(1);
            recent[WORDS_IN_RUN - 1] = hash_of(word);
            if number + 1 >= WORDS_IN_RUN {
                hashes.push((recent.into_iter().fold(0, mix) >> 32) as u32);
            }
        }
        hashes.sort_unstable();
        hashes.dedup();
        if hashes.len() < FEWEST_RUNS {
            return Self::default();
        }
        Self { size: hashes.len() as u32, hashes: hashes[..hashes.len().min(KEPT)].into() }
    }

    /// The share of this text that `other` holds, and the share of `other` that this one holds.
    pub fn overlap(&self, other: &Self) -> (f32, f32) {
        let complete_up_to =
            |sketch: &Self| sketch.hashes.get(KEPT - 1).copied().unwrap_or(u32::MAX);
        let end = complete_up_to(self).min(complete_up_to(other));
        let [own, others] = [self, other]
            .map(|sketch| &sketch.hashes[..sketch.hashes.partition_point(|&hash| hash <= end)]);
        let shared = own.iter().filter(|hash| others.binary_search(hash).is_ok()).count() as f32;
        (shared / own.len().max(1) as f32, shared / others.len().max(1) as f32)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [self.size].iter().chain(&self.hashes).flat_map(|number| number.to_le_bytes()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut numbers = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        Self { size: numbers.next().unwrap_or(0), hashes: numbers.collect() }
    }
}

/// The sorted hashes of the words of each longer line. They identify a block of text that copies
/// have gained.
pub(crate) fn hashes_of_lines(text: &str) -> Vec<u32> {
    let lines = text[..text.floor_char_boundary(LONGEST_READ)].lines();
    let hashes = lines.filter_map(|line| {
        let (count, hash) =
            words(line).fold((0, 0), |(count, hash), word| (count + 1, mix(hash, hash_of(word))));
        (count >= FEWEST_WORDS_IN_LINE).then_some((hash >> 32) as u32)
    });
    let mut hashes: Vec<u32> = hashes.collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.truncate(MOST_LINES);
    hashes
}

fn hash_of(word: &str) -> u64 {
    word.bytes().map(|byte| u64::from(byte | 0x20)).fold(0, mix)
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(29) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Some scripts have no spaces, so a letter beyond ASCII ends a word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let spaced = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    spaced.flat_map(|word| word.split_inclusive(|c: char| !c.is_ascii()))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn a_text_is_held_whole_by_a_longer_one_however_that_is_wrapped(
            words in vec("[a-z]{3,8}", 30..400),
            more in vec("[a-z]{3,8}", 0..100),
        ) {
            let original = Sketch::of(&words.join(" "));
            let copy = Sketch::of(&[words, more].concat().join("\r\n").to_uppercase());
            prop_assert_eq!(original.overlap(&copy).0, 1.0);
            prop_assert_eq!(Sketch::from_bytes(&copy.to_bytes()), copy);
        }
    }
}
