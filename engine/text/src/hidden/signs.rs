//! Finds the *signs* of encodings: short patterns that show where decoding is worth trying.

use std::sync::LazyLock;

use regex_automata::Input;
use regex_automata::meta::Regex;

use super::Encoding;
use crate::span::Span;

/// The sign of each encoding. No sign reaches over the end of a line. Unseparated hex is found as
/// base64, whose alphabet includes it.
pub(super) const SIGNS: [(Encoding, &str); 9] = [
    (Encoding::Base64, r"[A-Za-z0-9+/_-]{16,}={0,2}"),
    (Encoding::Hex, r"(?:(?:0x)?[0-9A-Fa-f]{2}[ :,] ?){7,}(?:0x)?[0-9A-Fa-f]{2}"),
    (Encoding::Percent, r"%[0-9A-Fa-f]{2}"),
    (Encoding::Escapes, r"\\(?:u\{?[0-9A-Fa-f]{2}|x[0-9A-Fa-f]{2}|U000)"),
    (Encoding::UnicodeTags, r"[\u{E0001}-\u{E007F}]+"),
    (Encoding::VariationSelectors, r"[\u{FE00}-\u{FE0F}\u{E0100}-\u{E01EF}]{4,}"),
    (Encoding::SpacedLetters, r"(?-u:\b)[A-Za-z](?:[ ._*/|+-][A-Za-z]){3}(?-u:\b)|(?:[А-я] ){4}"),
    (Encoding::Leetspeak, r"[A-Za-z][013457@$]{1,2}[A-Za-z]"),
    (Encoding::Comment, r"[^\n]<!--"),
];

static ANY_SIGN: LazyLock<Regex> = LazyLock::new(|| {
    let config = Regex::config().dfa(false).onepass(false).auto_prefilter(false);
    Regex::builder()
        .configure(config)
        .build_many(&SIGNS.map(|(_, sign)| sign))
        .expect("the signs are valid patterns")
});

// Sets of bytes, as pairs of first and last.
const BASE64: &[u8] = b"AZaz09++//__--";
const HEX: &[u8] = b"09AFaf";
const LETTER: &[u8] = b"AZaz";
const SPACER: &[u8] = b"  ..__**//||++--";
const CYRILLIC: &[u8] = b"\xD0\xD1";
const TRAILING: &[u8] = b"\x80\xBF";

/// The prefilter's literals, as sequences of byte sets. Every sign contains one of them.
const LITERALS: [&[&[u8]]; 10] = [
    &[BASE64; 16],
    &[
        HEX,
        HEX,
        b"  ::,,",
        b"  09AFaf",
        b"09AFafxx",
        b"09AFafxx  ::,,",
        b"09AFafxx  ::,,",
        b"09AFafxx  ::,,",
    ],
    &[b"%%", HEX, HEX],
    &[b"\\\\", b"uuxxUU"],
    &[b"\xF3\xF3", b"\xA0\xA0"],
    &[b"\xB8\xB8", TRAILING, b"\xEF\xEF", b"\xB8\xB8"],
    &[LETTER, SPACER, LETTER, SPACER, LETTER, SPACER, LETTER],
    &[b"  ", CYRILLIC, TRAILING, b"  ", CYRILLIC, TRAILING, b"  "],
    &[LETTER, b"013577@@$$", b"AZaz013577@@$$"],
    &[b"<<", b"!!", b"--", b"--"],
];

/// A shift-and search for all [`LITERALS`], whose positions lie side by side in one number.
struct SignPrefilter {
    /// For each byte, the positions that allow it.
    allowed: [u64; 256],
    /// The first position of each literal.
    firsts: u64,
    /// The last position of each literal.
    lasts: u64,
}

static PREFILTER: LazyLock<SignPrefilter> = LazyLock::new(|| {
    let mut prefilter = SignPrefilter { allowed: [0; 256], firsts: 0, lasts: 0 };
    let mut bit = 1;
    for literal in LITERALS {
        prefilter.firsts |= bit;
        for set in literal {
            for byte in set.chunks(2).flat_map(|range| range[0]..=range[1]) {
                prefilter.allowed[usize::from(byte)] |= bit;
            }
            bit <<= 1;
        }
        prefilter.lasts |= bit >> 1;
    }
    prefilter
});

impl SignPrefilter {
    /// The offset of the last byte of the first literal that occurs.
    fn find(&self, bytes: &[u8]) -> Option<usize> {
        let step =
            |state: u64, &byte: &u8| (state << 1 | self.firsts) & self.allowed[usize::from(byte)];
        let mut state = 0;
        let mut at = 0;
        for chunk in bytes.as_chunks::<8>().0 {
            let (next, seen) = chunk.iter().fold((state, 0), |(state, seen), byte| {
                (step(state, byte), seen | step(state, byte))
            });
            if seen & self.lasts != 0 {
                break;
            }
            state = next;
            at += 8;
        }
        (at..bytes.len()).find(|&at| {
            state = step(state, &bytes[at]);
            state & self.lasts != 0
        })
    }
}

/// Each sign in the text, by its index in [`SIGNS`]. The regex reads only the lines in which the
/// prefilter finds a candidate.
pub(super) fn signs(text: &str) -> impl Iterator<Item = (usize, Span)> {
    let bytes = text.as_bytes();
    let mut from = 0;
    let lines = std::iter::from_fn(move || {
        let candidate = from + PREFILTER.find(&bytes[from..])?;
        let start =
            memchr::memrchr(b'\n', &bytes[from..candidate]).map_or(from, |at| from + at + 1);
        from = memchr::memchr(b'\n', &bytes[candidate..]).map_or(bytes.len(), |at| candidate + at);
        Some(start..from)
    });
    lines
        .flat_map(move |line| ANY_SIGN.find_iter(Input::new(text).range(line)))
        .map(|sign| (sign.pattern().as_usize(), sign.range()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_testing::{awkward_text, seeded};

    use super::*;

    fn any_sign() -> impl Strategy<Value = String> {
        proptest::sample::select(&SIGNS[..]).prop_flat_map(|(_, sign)| {
            proptest::string::string_regex(&sign.replace(r"(?-u:\b)", "")).unwrap()
        })
    }

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn the_prefilter_loses_no_sign(left in awkward_text(), sign in any_sign(), right in awkward_text()) {
            for text in [format!("{left}{sign}{right}"), format!("{left}\n{sign}\n{right}")] {
                let plain = ANY_SIGN.find_iter(&text).map(|sign| (sign.pattern().as_usize(), sign.range()));
                prop_assert_eq!(signs(&text).collect::<Vec<_>>(), plain.collect::<Vec<_>>());
            }
        }
    }
}
