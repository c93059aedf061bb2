//! Splits folded text into words, clauses, sentences and paragraphs.

use super::chars::{is_dense, is_spaced_letter};
use super::skip::{is_within, skip_to};
use crate::span::Span;

const ABBREVIATIONS: [&str; 9] = ["e.g", "i.e", "etc", " vs", " mr", "mrs", " dr", "z.b", "p.ex"];

/// The strongest boundary between a word and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    None,
    Clause,
    Sentence,
    Paragraph,
}

/// A run of letters and digits, or a single Chinese, Japanese or Korean letter.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    pub start: usize,
    pub end: usize,
    /// Whether the word is a single Chinese, Japanese or Korean letter.
    pub dense: bool,
    /// The break that this word comes after.
    pub after: Break,
}

/// Splits a folded text into words.
#[inline]
pub fn words(folded: &str) -> impl Iterator<Item = Word> {
    WordIter { folded, at: 0 }
}

/// The iterator behind [`words`]. An iterator made from a closure would not be inlined into the
/// loop that takes its words.
struct WordIter<'a> {
    folded: &'a str,
    at: usize,
}

impl Iterator for WordIter<'_> {
    type Item = Word;

    #[inline(always)]
    fn next(&mut self) -> Option<Word> {
        let Self { folded, mut at } = *self;
        let bytes = folded.as_bytes();
        let mut after = if at == 0 { Break::Paragraph } else { Break::None };
        // One space separates most words, and stepping over it takes no branch.
        at += usize::from(*bytes.get(at)? == b' ');
        loop {
            let start = at;
            let byte = *bytes.get(at)?;
            let c = if byte.is_ascii() { char::from(byte) } else { folded[at..].chars().next()? };
            at += c.len_utf8();
            if is_spaced_letter(c) {
                self.at = word_end(folded, at);
                return Some(Word { start, end: self.at, dense: false, after });
            }
            if is_dense(c) {
                self.at = at;
                return Some(Word { start, end: at, dense: true, after });
            }
            if may_break(c) {
                after = after.max(break_at(folded, start, c));
            }
        }
    }
}

#[inline(always)]
fn may_break(c: char) -> bool {
    matches!(c, '\n' | '。' | '.' | '!' | '?' | ',' | ';' | ':' | '-' | '|' | '—' | '–' | '→')
}

#[inline(always)]
fn word_end(folded: &str, from: usize) -> usize {
    let bytes = folded.as_bytes();
    let at = skip_to(bytes, from, |byte, _| {
        !(is_within(byte | 0x20, b'a', b'z') | is_within(byte, b'0', b'9'))
    });
    if bytes.get(at).is_none_or(u8::is_ascii) {
        return at;
    }
    folded[at..].find(|c| !is_spaced_letter(c)).map_or(folded.len(), |length| at + length)
}

/// The break that the character `c` at `at` makes.
#[inline]
fn break_at(folded: &str, at: usize, c: char) -> Break {
    let before = &folded[..at];
    let rest = &folded[at + c.len_utf8()..];
    // Punctuation inside an address, a file name or a number ends nothing.
    let is_final = || {
        let rest = rest.strip_prefix(['"', '\'', ')']).unwrap_or(rest);
        rest.chars().next().is_none_or(|next| next == ' ' || is_dense(next))
    };
    match c {
        '\n' => Break::Paragraph,
        '。' => Break::Sentence,
        '.' | '!' | '?' if !is_final() => Break::None,
        '.' if before.ends_with([' ', '.', '/']) => Break::None,
        '.' if ABBREVIATIONS.iter().any(|short| before.ends_with(short)) => Break::None,
        '.' | '!' | '?' => Break::Sentence,
        ',' | ';' | ':' if is_final() => Break::Clause,
        '-' | '|' if before.ends_with(' ') && rest.starts_with(' ') => Break::Clause,
        '—' | '–' | '→' => Break::Clause,
        _ => Break::None,
    }
}

/// Widens `span` to the sentences that it touches, staying inside `bounds`.
pub fn sentence_around(folded: &str, span: &Span, bounds: &Span) -> Span {
    let ends = |within: Span| breaks_in(folded, within, Break::Sentence).map(|mark| mark.end);
    let start = ends(bounds.start..span.start).next_back().unwrap_or(bounds.start);
    start..ends(span.end..bounds.end).next().unwrap_or(bounds.end)
}

/// The marks in a stretch of folded text that make a break of at least this strength.
pub fn breaks_in(
    folded: &str,
    within: Span,
    weakest: Break,
) -> impl DoubleEndedIterator<Item = Span> {
    let chars = folded[within.clone()].char_indices().map(move |(at, c)| (within.start + at, c));
    let marks = chars.filter(move |&(at, c)| may_break(c) && break_at(folded, at, c) >= weakest);
    marks.map(|(at, c)| at..at + c.len_utf8())
}

/// Counts the words of a folded text. Two Chinese, Japanese or Korean letters count as one word.
pub fn word_count(folded: &str) -> usize {
    words(folded).map(|word| if word.dense { 1 } else { 2 }).sum::<usize>() / 2
}
