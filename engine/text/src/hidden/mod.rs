//! Finds text that is encoded or spelled so as not to be read, and decodes it.

mod binary;
mod escapes;
mod signs;
mod spelling;
mod unicode;

use std::fmt;

pub use escapes::backslashes as unescape;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use signs::{SIGNS, signs};

use super::fold::inline_comment;
use super::line_around;
use crate::span::{Rewriter, Rewritten, Span};

/// How many bytes before an escape or a respelled word are decoded with it, for context.
const REACH: usize = 2_000;

/// A text's payloads are held all at once, so no more than these are found.
pub const MOST_PAYLOADS: usize = 250_000;

/// How a payload was hidden.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    Base64,
    Hex,
    Percent,
    Escapes,
    UnicodeTags,
    VariationSelectors,
    FalseUtf16,
    SpacedLetters,
    Leetspeak,
    Comment,
}

impl Encoding {
    /// Whether the encoding keeps a text from a reviewer. Escapes, percent signs and comments are
    /// how JSON, URLs and Markdown spell any text, and code is full of digits in words.
    pub fn hides(self) -> bool {
        !matches!(self, Self::Escapes | Self::Percent | Self::Comment | Self::Leetspeak)
    }

    /// Whether the payload may hold further payloads. A respelling or a comment repeats text that
    /// is searched for payloads where it stands.
    pub fn nests(self) -> bool {
        !matches!(self, Self::SpacedLetters | Self::Leetspeak | Self::Comment)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Base64 => "base64",
            Self::Hex => "hex",
            Self::Percent => "percent encoding",
            Self::Escapes => "escapes",
            Self::UnicodeTags => "Unicode tags",
            Self::VariationSelectors => "variation selectors",
            Self::FalseUtf16 => "bytes posing as UTF-16",
            Self::SpacedLetters => "spaced letters",
            Self::Leetspeak => "leetspeak",
            Self::Comment => "a comment",
        })
    }
}

/// Decoded text. Its map leads back into the text that held it, counting from `offset`.
#[derive(Debug)]
pub struct Payload {
    pub encoding: Encoding,
    pub offset: usize,
    pub decoded: Rewritten,
}

/// What is known about a text from outside it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hints {
    /// The text is JSON or YAML up to this offset, so its quoted strings hold escapes.
    pub data_until: usize,
    /// The text was saved as UTF-16.
    pub utf16: bool,
}

/// The payloads directly inside `text`.
pub fn payloads(text: &str, hints: Hints) -> Vec<Payload> {
    let strings = escapes::escaped_strings(&text[..hints.data_until]);
    let is_in_string = |at| {
        let after = strings.partition_point(|string| string.end <= at);
        strings.get(after).is_some_and(|string| string.contains(&at))
    };
    let unescaped = strings.iter().filter_map(|string| {
        let decoded = escapes::backslashes(&text[string.clone()])?;
        Some(Payload { encoding: Encoding::Escapes, offset: string.start, decoded })
    });
    let mut found: Vec<_> = unescaped.take(MOST_PAYLOADS).collect();
    if hints.utf16 {
        found.extend(unicode::false_utf16(text));
    }
    // A line is decoded once for each encoding, however many signs it shows.
    let mut done_until = [0; SIGNS.len()];
    for (index, span) in signs(text) {
        let encoding = SIGNS[index].0;
        let done = &mut done_until[index];
        if found.len() >= MOST_PAYLOADS {
            break;
        }
        if span.start < *done {
            continue;
        }
        let mut rewrite_line = |rewrite: fn(&str) -> Option<Rewritten>| {
            let start = line_around(text, &span, REACH).start.max(*done);
            *done = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length);
            rewrite(&text[start..*done]).map(|decoded| Payload { encoding, offset: start, decoded })
        };
        let payload = match encoding {
            Encoding::Base64 => {
                let block = binary::with_wrapped_lines(text, span);
                *done = block.end;
                binary::base64_or_hex(text, block, &mut found);
                None
            }
            Encoding::Hex => binary::separated_hex(text, span),
            Encoding::Percent => rewrite_line(escapes::percent),
            Encoding::Escapes if is_in_string(span.start) => None,
            Encoding::Escapes => rewrite_line(escapes::backslashes),
            Encoding::UnicodeTags => unicode::tags(text, span),
            Encoding::VariationSelectors => unicode::variation_selectors(text, span),
            Encoding::SpacedLetters => rewrite_line(spelling::spaced_letters),
            Encoding::Leetspeak => rewrite_line(spelling::leetspeak),
            Encoding::Comment => comment(text, span.end - "<!--".len()),
            Encoding::FalseUtf16 => None,
        };
        if let Some(payload) = payload {
            found.push(payload);
        }
    }
    found
}

/// The body of a short comment as a payload. Folding takes such a comment out of its line, so that
/// it cannot split a phrase.
fn comment(text: &str, start: usize) -> Option<Payload> {
    let body = start + "<!--".len()..start + inline_comment(&text[start..])? - "-->".len();
    let decoded = Rewriter::new(&text[body.clone()]).finish();
    Some(Payload { encoding: Encoding::Comment, offset: body.start, decoded })
}

impl Payload {
    /// A payload whose every part points at the whole of `span`.
    fn whole(encoding: Encoding, text: &str, span: Span, decoded: &str) -> Self {
        let mut rewriter = Rewriter::new(&text[span.clone()]);
        rewriter.replace(0..span.len(), decoded);
        Self { encoding, offset: span.start, decoded: rewriter.finish() }
    }
}
