//! Skips to the next byte of some kind, sixteen at a time.

const LANES: usize = 16;

/// The first offset from `from` on at which `stops(byte, next byte)` holds, or else the length. The
/// last byte is treated as if `.` followed it.
///
/// With a `stops` that has no branch and no table, the compiler makes vector instructions of this.
#[inline(always)]
pub(super) fn skip_to(bytes: &[u8], mut from: usize, stops: impl Fn(u8, u8) -> bool) -> usize {
    while let Some(chunk) = bytes[from..].first_chunk::<{ LANES + 1 }>() {
        let flags: [u8; LANES] =
            std::array::from_fn(|lane| u8::from(stops(chunk[lane], chunk[lane + 1])));
        match u128::from_le_bytes(flags) {
            0 => from += LANES,
            flags => return from + flags.trailing_zeros() as usize / 8,
        }
    }
    (from..bytes.len())
        .find(|&at| stops(bytes[at], bytes.get(at + 1).copied().unwrap_or(b'.')))
        .unwrap_or(bytes.len())
}

/// As `RangeInclusive::contains`, without a branch.
#[inline(always)]
pub(super) fn is_within(byte: u8, first: u8, last: u8) -> bool {
    byte.wrapping_sub(first) <= last - first
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn finds_what_a_plain_search_finds(text in "a{0,40}[ab]{0,9}a{0,20}", from in 0..9_usize) {
            let from = from.min(text.len());
            let expected = text[from..].find("bb").map_or(text.len(), |at| from + at);
            prop_assert_eq!(skip_to(text.as_bytes(), from, |byte, next| is_within(byte, b'b', b'z') & (next == b'b')), expected);
        }
    }
}
