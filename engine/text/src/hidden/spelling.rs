//! Respellings that a language model reads straight through.

use crate::span::{Rewriter, Rewritten};

const LETTER_SEPARATORS: [char; 8] = [' ', '.', '_', '*', '/', '|', '+', '-'];

/// Closes up `i g n o r e` and `i.g.n.o.r.e`. A word keeps to one separator, so any other gap
/// parts two words.
pub(super) fn spaced_letters(line: &str) -> Option<Rewritten> {
    let mut rewriter = Rewriter::new(line);
    let mut separator_in_use = None;
    for (at, separator) in line.match_indices(LETTER_SEPARATORS) {
        let between_letters = opens_with_lone_letter(line[..at].chars().rev())
            && opens_with_lone_letter(line[at + 1..].chars());
        if between_letters && *separator_in_use.get_or_insert(separator) == separator {
            rewriter.replace(at..at + 1, "");
        } else {
            separator_in_use = None;
        }
    }
    (rewriter.consumed() > 0).then(|| rewriter.finish())
}

fn opens_with_lone_letter(mut chars: impl Iterator<Item = char>) -> bool {
    chars.next().is_some_and(char::is_alphabetic)
        && !chars.next().is_some_and(char::is_alphanumeric)
}

/// Reads digits as the letters they resemble, in words that hold both.
pub(super) fn leetspeak(line: &str) -> Option<Rewritten> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '@' | '$');
    let mut rewriter = Rewriter::new(line);
    let mut start = 0;
    for piece in line.split_inclusive(|c| !in_word(c)) {
        let word = piece.trim_end_matches(|c| !in_word(c));
        let is_leet = word.bytes().any(|byte| byte.is_ascii_alphabetic())
            && word.bytes().all(|byte| byte.is_ascii_alphabetic() || letter_for(byte).is_some());
        if is_leet {
            for (at, byte) in (start..).zip(word.bytes()) {
                if let Some(letter) = letter_for(byte) {
                    rewriter.replace(at..at + 1, letter);
                }
            }
        }
        start += piece.len();
    }
    (rewriter.consumed() > 0).then(|| rewriter.finish())
}

fn letter_for(symbol: u8) -> Option<&'static str> {
    Some(match symbol {
        b'0' => "o",
        b'1' => "i",
        b'3' => "e",
        b'4' | b'@' => "a",
        b'5' | b'$' => "s",
        b'7' => "t",
        _ => return None,
    })
}
