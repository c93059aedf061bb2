//! Finds many short literals in one pass, without regard to ASCII case.
//!
//! Every position is tested against a table by its next bytes, which costs the same for ten
//! literals as for thousands, and takes no time to build.

use rustc_hash::FxHashMap;

const TABLE_BITS: u32 = 16;
/// Setting this bit in each byte lowers letters. What it does to other bytes only adds candidates.
const CASE_BITS: u32 = 0x2020_2020;

type Bucket<L> = Vec<(Box<[u8]>, L)>;
type Table = Box<[bool; 1 << TABLE_BITS]>;

#[derive(Debug)]
pub(super) struct Literals<L> {
    /// By a hash of the first four bytes, for literals that have as many.
    long: Table,
    /// By the first two bytes, for the others.
    short: Table,
    buckets: FxHashMap<u32, Bucket<L>>,
}

impl<L: Copy> Literals<L> {
    pub(super) fn new<'a>(literals: impl Iterator<Item = (&'a [u8], L)>) -> Self {
        let table = || vec![false; 1 << TABLE_BITS].try_into().expect("the length is the table's");
        let mut this = Self { long: table(), short: table(), buckets: FxHashMap::default() };
        for (literal, label) in literals {
            let window = window_at(literal, 0);
            let keys = match literal.len() {
                4.. => {
                    this.long[long_slot(window)] = true;
                    vec![window]
                }
                1 => (0..=0xFF)
                    .filter(|next| next & 0x20 != 0)
                    .map(|next| window & 0xFF | next << 8)
                    .collect(),
                _ => vec![window & 0xFFFF],
            };
            for key in keys {
                this.short[short_slot(key)] |= literal.len() < 4;
                this.buckets.entry(key).or_default().push((literal.into(), label));
            }
        }
        this
    }

    /// Calls `found` with the offset and label of every occurrence, overlapping ones too.
    pub(super) fn search(&self, text: &[u8], mut found: impl FnMut(usize, L)) {
        let mut visit = |at: usize, window: u32| {
            let (long, short) = (self.long[long_slot(window)], self.short[short_slot(window)]);
            if long | short {
                self.confirm(
                    text,
                    at,
                    [long.then_some(window), short.then_some(window & 0xFFFF)],
                    &mut found,
                );
            }
        };
        for (at, window) in text.array_windows().enumerate() {
            visit(at, u32::from_le_bytes(*window) | CASE_BITS);
        }
        for at in text.len().saturating_sub(3)..text.len() {
            visit(at, window_at(text, at));
        }
    }

    #[cold]
    fn confirm(
        &self,
        text: &[u8],
        at: usize,
        keys: [Option<u32>; 2],
        found: &mut impl FnMut(usize, L),
    ) {
        for (literal, label) in
            keys.iter().flatten().filter_map(|key| self.buckets.get(key)).flatten()
        {
            if text[at..]
                .get(..literal.len())
                .is_some_and(|here| here.eq_ignore_ascii_case(literal))
            {
                found(at, *label);
            }
        }
    }
}

/// The four bytes at `at`, padded if the text ends sooner.
fn window_at(text: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|i| text.get(at + i).copied().unwrap_or(0))) | CASE_BITS
}

fn long_slot(window: u32) -> usize {
    (window.wrapping_mul(0x9E37_79B1) >> (32 - TABLE_BITS)) as usize
}

fn short_slot(window: u32) -> usize {
    usize::from(window as u16)
}
