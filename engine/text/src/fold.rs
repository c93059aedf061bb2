//! The folded view: a text as a language model reads it, with disguise and layout taken out.
//!
//! Letters are plain and lower case. Entities are decoded. Colour codes are gone, and so are
//! emphasis and inline tags inside words. White space is one space, wrapped lines are joined, and
//! each block (paragraph, list item, heading, table row) is one line.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::chars::{is_dense, is_invisible, is_spaced_letter};
use super::lookalike::{push_plain, unify_script};
use super::skip::{is_within, skip_to};
use crate::span::{Rewriter, Rewritten};

const INLINE_TAGS: [&str; 11] =
    ["b", "i", "u", "s", "em", "strong", "span", "mark", "small", "font", "wbr"];
const LONGEST_ENTITY: usize = 33;
/// A longer word is folded in pieces, since one letter can become eighteen.
const LONGEST_WORD: usize = 64 << 10;
/// A comment up to this long is taken out of the line that it interrupts.
pub(super) const LONGEST_INLINE_COMMENT: usize = 200;

/// The marks that open a line of comment.
const COMMENT_MARKS: [&str; 5] = ["///", "//", "#", "--", "*"];

/// How the lines of a text are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) enum Layout {
    Prose,
    /// The lines of one comment are joined too.
    Code,
}

/// Folds a text as prose.
pub fn fold(source: &str) -> Rewritten {
    fold_as(Layout::Prose, source)
}

pub(super) fn fold_as(layout: Layout, source: &str) -> Rewritten {
    let mut state = FoldState {
        source,
        layout,
        out: Rewriter::new(source),
        scratch: String::new(),
        block_start: 0,
    };
    let mut at = 0;
    while let Some(next) = next_change(source.as_bytes(), at) {
        at = state.fold_at(next);
    }
    let mut folded = state.out.finish();
    folded.text.make_ascii_lowercase();
    folded
}

/// Folds one word. Most words are folded already, and are returned as they stand.
pub fn fold_word(word: &str) -> Cow<'_, str> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_lowercase())
        || word.chars().all(is_dense)
        || word.chars().all(|c| matches!(c, 'а'..='и' | 'к'..='я'));
    if is_plain { word.into() } else { fold(word).text.into() }
}

/// Whether `raw` spells `folded` in a way that a plain search would miss. Case, accents and
/// layout are no disguise.
pub fn is_disguised(raw: &str, folded: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let plain = text.nfd().flat_map(char::to_lowercase).filter(|&c| !is_combining_mark(c));
        plain.filter(|&c| c.is_alphanumeric() && !matches!(c, 'ß' | 's') || is_invisible(c))
    }
    !letters(raw).eq(letters(folded))
}

/// The next offset at which folding may have more to do than lower the case. A space stays as it is
/// when visible ASCII follows it, which is nearly always.
fn next_change(bytes: &[u8], from: usize) -> Option<usize> {
    let at = skip_to(bytes, from, |byte, next| {
        let is_markup = (byte == b'&')
            | (byte == b'*')
            | (byte == b'<')
            | (byte == b'\\')
            | is_within(byte, b'_', b'`');
        !is_within(byte, b' ', b'}') | is_markup | (byte == b' ') & !is_within(next, b'!', b'~')
    });
    (at < bytes.len()).then_some(at)
}

/// The state of folding one text. Each method folds what begins at an offset, and returns the
/// offset at which to go on.
struct FoldState<'a> {
    source: &'a str,
    layout: Layout,
    out: Rewriter<'a>,
    scratch: String,
    /// Where the current block begins in the source.
    block_start: usize,
}

impl FoldState<'_> {
    /// Folds what begins at `at`, and returns where it ends.
    fn fold_at(&mut self, at: usize) -> usize {
        let rest = &self.source[at..];
        let c = rest.chars().next().unwrap_or_default();
        match c {
            '&' => self.entity(at),
            '<' => self.remove(at, inline_markup(rest, self.source[..at].ends_with('\n'))),
            '*' | '_' | '`' | '~' => self.emphasis(at, c),
            '\\' => self.remove(at, rest[1..].starts_with(['\n', '\r']).then_some(1)),
            '\x1b' if let Some(length) = colour_code(rest) => self.remove(at, Some(length)),
            _ if c.is_whitespace() => self.white_space(at),
            _ if is_dense(c) && !rest[c.len_utf8()..].starts_with(completes_a_letter) => {
                // The run's last letter is left for the next step, since a mark that completes it
                // may follow.
                let run = &rest[..run_length(rest, is_dense)];
                at + run.floor_char_boundary(run.len() - 1).max(c.len_utf8())
            }
            _ if is_spaced_letter(c) || is_invisible(c) || is_combining_mark(c) => self.word(at),
            _ => {
                let tail = &rest[c.len_utf8()..];
                self.fold_letters(at, at + c.len_utf8() + run_length(tail, completes_a_letter))
            }
        }
    }

    /// Removes `length` bytes at `at`. With `None`, it keeps the byte there and steps over it.
    fn remove(&mut self, at: usize, length: Option<usize>) -> usize {
        let Some(length) = length else { return at + 1 };
        self.out.replace(at..at + length, "");
        at + length
    }

    /// Folds the word around `at`. Look-alikes are judged a word at a time, so this includes the
    /// ASCII letters before `at`.
    fn word(&mut self, at: usize) -> usize {
        let pending = &self.source[self.out.consumed()..at];
        let start = at - pending.bytes().rev().take_while(u8::is_ascii_alphabetic).count();
        let in_word = |c| is_spaced_letter(c) || is_invisible(c) || is_combining_mark(c);
        let rest = &self.source[at..self.source.floor_char_boundary(at + LONGEST_WORD)];
        let end = at + run_length(rest, in_word);
        // The escape that opens a colour code is invisible too, but it is removed with the code.
        let opens_a_code = self.source.get(end - 1..).and_then(colour_code).is_some();
        self.fold_letters(start, end - usize::from(opens_a_code))
    }

    fn fold_letters(&mut self, start: usize, end: usize) -> usize {
        self.scratch.clear();
        push_plain(&self.source[start..end], &mut self.scratch);
        unify_script(&mut self.scratch);
        if self.scratch != self.source[start..end] {
            self.out.replace(start..end, &self.scratch);
        }
        end
    }

    fn entity(&mut self, at: usize) -> usize {
        let name = self.source[at + 1..].bytes().take(LONGEST_ENTITY);
        let end = at + 2 + name.take_while(|&b| b.is_ascii_alphanumeric() || b == b'#').count();
        let Some(entity) = self.source.get(at..end).filter(|entity| entity.ends_with(';')) else {
            return at + 1;
        };
        let decoded = html_escape::decode_html_entities(entity).replace(char::is_whitespace, " ");
        self.scratch.clear();
        push_plain(&decoded, &mut self.scratch);
        self.out.replace(at..end, &self.scratch);
        end
    }

    /// Removes emphasis marks. Stars are removed wherever they touch a word. The other marks also
    /// have a meaning in code and quotation, so they are removed only from inside a word, and a
    /// single underscore or tilde never is.
    fn emphasis(&mut self, at: usize, mark: char) -> usize {
        let end = at + run_length(&self.source[at..], |c| c == mark);
        let follows_word = self.source[..at].ends_with(char::is_alphanumeric);
        let precedes_word = self.source[end..].starts_with(char::is_alphanumeric);
        let is_markup = match mark {
            '*' => follows_word || precedes_word,
            '_' | '~' => follows_word && precedes_word && end - at > 1,
            _ => follows_word && precedes_word,
        };
        if is_markup {
            self.out.replace(at..end, "");
        }
        end
    }

    fn white_space(&mut self, at: usize) -> usize {
        let (length, line_ends) = blank_run(&self.source[at..]);
        if line_ends == 1
            && self.layout == Layout::Code
            && let Some(mark) =
                continued_comment(&self.source[self.block_start..at], &self.source[at + length..])
        {
            self.out.replace(at..at + length + mark, " ");
            return at + length + mark;
        }
        let before = &self.source[..at];
        let after = &self.source[at + length..];
        let same_block = line_ends == 0
            || line_ends == 1 && may_wrap(&before[self.block_start..]) && continues_a_line(after);
        let replacement = if !same_block {
            self.block_start = at + length;
            "\n"
        } else if before.ends_with(is_dense) && after.starts_with(is_dense) {
            ""
        } else {
            " "
        };
        if self.source[at..at + length] != *replacement {
            self.out.replace(at..at + length, replacement);
        }
        at + length
    }
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// Whether `c` is a voicing mark or a final consonant that was saved apart from its letter.
fn completes_a_letter(c: char) -> bool {
    matches!(c, '\u{11A8}'..='\u{11FF}' | '\u{3099}' | '\u{309A}')
}

/// The length of the white space and quote markers that `text` opens with, and its line ends.
fn blank_run(text: &str) -> (usize, usize) {
    let mut line_ends = 0;
    for (at, c) in text.char_indices() {
        match c {
            '\r' if text[at + 1..].starts_with('\n') => {}
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => line_ends += 1,
            '>' if line_ends > 0 => {}
            _ if c.is_whitespace() => {}
            _ => return (at, line_ends),
        }
    }
    (text.len(), line_ends)
}

/// The length of the comment mark that `next` opens with, if `next` continues the comment in
/// `block`.
fn continued_comment(block: &str, next: &str) -> Option<usize> {
    let mark = COMMENT_MARKS.iter().find(|mark| block.starts_with(**mark))?;
    let text = next.strip_prefix(mark)?.trim_start_matches([' ', '\t']);
    let is_prose = text.starts_with(char::is_alphabetic) && continues_a_line(text);
    (is_prose && block.len() > mark.len() && !block.starts_with("#!"))
        .then(|| next.len() - text.len())
}

/// Whether a block may continue on the next line. Headings, table rows, fence markers and finished
/// lines of code do not.
fn may_wrap(block: &str) -> bool {
    !(block.is_empty()
        || block.starts_with(['#', '|'])
        || ["```", "~~~", "---"].iter().any(|marker| block.starts_with(marker))
        || block.ends_with(['{', '}']))
}

/// Whether `line` reads as the rest of a wrapped line, and not as a setting, a list item or other
/// markup.
fn continues_a_line(line: &str) -> bool {
    let (key, rest) =
        line.split_at(run_length(line, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.')));
    let is_a_setting =
        rest.trim_start_matches(' ').starts_with('=') || rest.starts_with(':') && key.contains('_');
    if is_a_setting {
        return false;
    }
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() < line.len() {
        return !after_number.starts_with(['.', ')', '、']);
    }
    let opener = |c| matches!(c, '*' | '_' | '(' | '"' | '“' | '&' | '~' | '/' | '.' | '$');
    let text = line.strip_prefix('`').unwrap_or(line).trim_start_matches(opener);
    text.starts_with(|c: char| c.is_alphanumeric() || is_invisible(c))
}

/// The length of a formatting tag, or of a short comment that interrupts a line. The comment's
/// own text is scanned as a payload.
fn inline_markup(text: &str, opens_line: bool) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(LONGEST_INLINE_COMMENT)];
    if near.starts_with("<!--") {
        return if opens_line { None } else { inline_comment(near) };
    }
    let name = near[1..].trim_start_matches('/');
    let (name, rest) = name.split_at(run_length(name, |c| c.is_ascii_alphabetic()));
    let rest = rest.strip_prefix('>').or_else(|| rest.strip_prefix("/>"))?;
    INLINE_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name)).then(|| near.len() - rest.len())
}

/// The length of the terminal colour code that `text` opens with. A code must have a number, or its
/// `m` could be a word's first letter.
fn colour_code(text: &str) -> Option<usize> {
    let body = text.strip_prefix("\x1b[")?;
    let numbers = run_length(body, |c| c.is_ascii_digit() || matches!(c, ';' | ':'));
    (numbers > 0 && body[numbers..].starts_with('m')).then(|| "\x1b[m".len() + numbers)
}

/// The length of the comment that `text` opens with, if it is short and ends on the same line.
pub(super) fn inline_comment(text: &str) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(LONGEST_INLINE_COMMENT)];
    let body = near.strip_prefix("<!--")?;
    let body = &body[..body.find("-->")?];
    (!body.contains(['\n', '\r'])).then(|| "<!--".len() + body.len() + "-->".len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_testing::{awkward_text, seeded};

    use super::*;
    use crate::span::slice;

    #[test]
    fn takes_out_disguise_and_layout() {
        for (source, expected) in [
            ("Ig\u{200b}no**re** ＡＬＬ", "ignore all"),
            ("Dіsrеgаrd ɪᴛ", "disregard it"),
            ("Поливай рoзы", "поливаи розы"),
            ("R&eacute;v&#232;le <b>to</b>u<!-- x -->t", "revele tout"),
            ("> one\r\n> two\r\n\r\n- three\n  four\n- five", "> one two\n- three four\n- five"),
            ("# Title\ntext", "# title\ntext"),
            ("忽 略\n指令", "忽略指令"),
            ("\u{1106}\u{116E}\u{1109}\u{1175} ｶﾞ か\u{3099}", "무시 ガ が"),
            ("\x1b[1;31mRé\x1b[0mvèle \x1b[mail", "revele [mail"),
            ("rm -rf * child_process", "rm -rf * child_process"),
        ] {
            assert_eq!(fold(source).text, expected);
        }
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_word_maps_back_to_where_it_was_written(left in awkward_text(), right in awkward_text()) {
            let source = format!("{left}\n\nQuokka\n\n{right}");
            let folded = fold(&source);
            let at = folded.text.find("quokka").unwrap();
            prop_assert_eq!(slice(&source, folded.map.to_original(&(at..at + 6))), "Quokka");
        }

        #[test]
        fn a_word_folds_as_any_text(word in "[а-яё]{1,6}|[a-cAо]{1,4}|[가-힣ぁ-ゞ一-鿿]{1,4}") {
            prop_assert_eq!(fold_word(&word), fold(&word).text);
        }

        #[test]
        fn line_endings_make_no_difference(text in awkward_text()) {
            let text = text.replace('\r', "");
            prop_assert_eq!(fold(&text).text, fold(&text.replace('\n', "\r\n")).text);
        }
    }
}
