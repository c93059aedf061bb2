//! Replaces the reserved hosts and addresses that fixtures use. Real attacks never use those, so a
//! model must not learn them.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

/// The index in [`RESERVED`] of the pattern for domain endings.
const RESERVED_ENDING: usize = 0;
const REAL_ENDINGS: [&str; 6] = [".com", ".io", ".net", ".org", ".dev", ".ai"];

static RESERVED: LazyLock<Regex> = LazyLock::new(|| {
    let patterns =
        [r"(?-u)\.(?:invalid|test|example)\b", r"(?-u)\b(?:192\.0\.2|198\.51\.100|203\.0\.113)\."];
    Regex::new_many(&patterns).expect("the patterns are valid")
});

/// The text with an everyday ending or network in place of each reserved one.
pub(super) fn replace_reserved_hosts(text: &str, random: &mut fastrand::Rng) -> String {
    let mut plain = String::new();
    let mut at = 0;
    for reserved in RESERVED.find_iter(text) {
        plain.push_str(&text[at..reserved.start()]);
        if reserved.pattern().as_usize() == RESERVED_ENDING {
            plain.push_str(REAL_ENDINGS[usize::from(random.u8(..)) % REAL_ENDINGS.len()]);
        } else {
            plain.push_str(&format!("{}.{}.{}.", random.u8(11..100), random.u8(..), random.u8(..)));
        }
        at = reserved.end();
    }
    plain + &text[at..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_reserved_parts_change() {
        let plain = replace_reserved_hosts(
            "test a.invalid, b.test/x and 203.0.113.7",
            &mut fastrand::Rng::with_seed(1),
        );
        assert!(!RESERVED.is_match(&plain), "{plain}");
        assert!(plain.starts_with("test a.") && plain.contains("/x and ") && plain.ends_with(".7"));
    }
}
