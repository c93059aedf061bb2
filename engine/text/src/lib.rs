//! A text and the views that rules read: folded, decoded, as Markdown, and as JSON or YAML. Each
//! view maps back to the original's bytes. This crate knows nothing of packages or rules.

#![warn(unreachable_pub)]

mod chars;
mod escape;
mod fold;
pub mod format;
mod hidden;
mod lines;
mod lookalike;
mod outline;
mod quotation;
mod skip;
pub mod span;
mod words;

use std::sync::OnceLock;

pub use chars::{is_invisible, key_like_runs};
pub use escape::{escape, escape_within_lines, printable_json};
pub use fold::{fold, fold_word, is_disguised};
pub use hidden::{Encoding, Hints, MOST_PAYLOADS, Payload, payloads, unescape};
pub use lines::{Lines, entries, line_around, lines_in};
pub use outline::{Outline, Setting};
pub use quotation::{Quotation, quotations, quotations_in_strings};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
pub use words::{Break, Word, breaks_in, sentence_around, word_count, words};

use crate::span::Rewritten;

/// A text whose views are computed on first use, since most files need few of them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Text {
    #[serde(deserialize_with = "validated")]
    raw: String,
    layout: fold::Layout,
    #[serde(skip)]
    folded: OnceLock<Rewritten>,
    #[serde(skip)]
    outline: OnceLock<Outline>,
}

/// Deserialises a string with a SIMD check of its UTF-8. Every text comes to a worker as bytes, and
/// the standard library takes ten times as long to check text that is not ASCII.
fn validated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = simdutf8::basic::from_utf8(<&[u8]>::deserialize(deserializer)?);
    text.map(str::to_owned).map_err(D::Error::custom)
}

impl Text {
    pub fn new(raw: String) -> Self {
        Self { raw, layout: fold::Layout::Prose, folded: OnceLock::new(), outline: OnceLock::new() }
    }

    /// Makes a text of source code, in which a sentence may run on over several lines of comment.
    pub fn of_code(raw: String) -> Self {
        Self { layout: fold::Layout::Code, ..Self::new(raw) }
    }

    pub fn raw(&self) -> &str {
        &self.raw
    }

    pub fn folded(&self) -> &Rewritten {
        self.folded.get_or_init(|| fold::fold_as(self.layout, &self.raw))
    }

    /// The bytes of memory that the folded view takes, or 0 if that view has not been made.
    pub fn folded_heap_bytes(&self) -> usize {
        self.folded.get().map_or(0, Rewritten::heap_bytes)
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::parse(&self.raw))
    }
}
