//! Finds names that are one typing or reading error away from a popular name. The comments on
//! `Popular` become the JSON Schema's descriptions.
//!
//! Short names lie close together by chance, as `click` and `clack` do, so the shorter a name, the
//! fewer kinds of error count:
//!
//! ```text
//! from 5 letters   two swapped, one doubled, a hyphen      reqeusts, expresss, crossenv
//! from 6           a near key, a look-alike or a vowel     djanga, 1odash
//! from 7           any letter more or less, but the first  colourama
//! ```

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Ecosystem;

/// Letters that stand side by side in one of these rows are easily confused.
const NEIGHBOURS: [&[u8]; 5] = [b"qwertyuiop", b"asdfghjkl", b"zxcvbnm", b"l1il", b"o0"];
const VOWELS: &[u8] = b"aeiouy";

/// The names of an ecosystem that are worth imitating.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Popular {
    pub ecosystem: Ecosystem,
    /// How the list was made.
    pub origin: String,
    /// In lower case, and for Python with `-` between words.
    #[serde(default)]
    pub names: BTreeSet<String>,
    /// Honest packages whose names happen to be near one of those.
    #[serde(default)]
    pub neighbours: BTreeSet<String>,
}

/// Whether `name` could be a typo of `original`. Both must be in lower case.
pub fn is_typo_of(name: &str, original: &str) -> bool {
    let scope = |name: &str| name.strip_prefix('@')?.split('/').next().map(str::to_owned);
    let (typed, meant) = (name.as_bytes(), original.as_bytes());
    if meant.len() < 5 || typed.len().abs_diff(meant.len()) > 1 {
        return false;
    }
    let start = typed.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let ends = typed[start..].iter().rev().zip(meant[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let is_a_typo = match (&typed[start..typed.len() - end], &meant[start..meant.len() - end]) {
        ([a, b], [c, d]) => (a, b) == (d, c),
        // A number tells versions apart, as in `pyqt5`.
        ([extra], []) | ([], [extra]) if extra.is_ascii_digit() => false,
        ([extra], []) | ([], [extra]) => {
            let is_doubled = start > 0 && meant[start - 1] == *extra;
            is_doubled || !extra.is_ascii_alphabetic() || meant.len() >= 7 && start > 0
        }
        ([a], [b]) if !a.is_ascii_alphanumeric() && !b.is_ascii_alphanumeric() => true,
        ([a], [b]) => meant.len() >= 6 && are_alike(*a, *b),
        _ => false,
    };
    // All the names of one scope have one owner.
    is_a_typo && (scope(name).is_none() || scope(name) != scope(original))
}

fn are_alike(a: u8, b: u8) -> bool {
    let mut pairs = NEIGHBOURS.iter().flat_map(|row| row.windows(2));
    VOWELS.contains(&a) && VOWELS.contains(&b) || pairs.any(|pair| pair == [a, b] || pair == [b, a])
}

#[cfg(test)]
mod tests {
    use super::is_typo_of;

    #[test]
    fn slips_count_by_the_length_of_the_name() {
        let slips = "reqeusts/requests expresss/express crossenv/cross-env djanga/django 1odash/lodash colourama/colorama axois/axios";
        let others = "clack/click pyqt6/pyqt5 boto/boto3 preact/react requests/requests";
        for (pairs, is_a_typo) in [(slips, true), (others, false)] {
            for (name, original) in pairs.split(' ').filter_map(|pair| pair.split_once('/')) {
                assert_eq!(is_typo_of(name, original), is_a_typo, "{name}");
            }
        }
        assert!(is_typo_of("@tpyes/node", "@types/node"));
        assert!(!is_typo_of("@types/nodes", "@types/node"));
    }
}
