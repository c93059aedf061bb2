//! What the property tests of all crates share. It is never published, and no release depends on
//! it.

#![warn(unreachable_pub)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A configuration with a fixed seed, so that a failure is the same on every machine.
/// `PROPTEST_CASES` overrides `cases`, for a longer run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let requested = std::env::var("PROPTEST_CASES").ok().and_then(|text| text.parse().ok());
    let cases = requested.unwrap_or(cases);
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Text made of the pieces that folding and decoding treat specially.
pub fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        " ",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\t",
        "> ",
        "- ",
        "# ",
        "1. ",
        "```",
        "|",
        ". ",
        ", ",
        "**",
        "_",
        "`",
        "~~",
        "\"",
        "\\",
        "\\n",
        "\\u00e9",
        "\\ud83d",
        "\\x41",
        "%41",
        "%e4",
        "&amp;",
        "&#65;",
        "&#x200b;",
        "&",
        "<b>",
        "<!--",
        "-->",
        "<",
        "word",
        "Word",
        "é",
        "e\u{301}",
        "ß",
        "İ",
        "ſ",
        "\u{212a}",
        "о",
        "слово",
        "Ａ",
        "ﬃ",
        "字",
        "。",
        "한",
        "\u{1112}\u{1161}",
        "か\u{3099}",
        "\u{200b}",
        "\u{fe0f}",
        "\u{e0041}",
        "\0",
        "\u{1b}",
        "\u{1b}[31m",
        "👩",
        "a b c d",
        "l33t",
        "SGVsbG8gdGhlcmUsIGZyaWVuZA==",
        "68656c6c6f20746865726520",
    ];
    let piece = prop_oneof![
        9 => proptest::sample::select(PIECES).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}
