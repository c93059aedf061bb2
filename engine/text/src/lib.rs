//! A text and the views that rules read: folded, decoded, as Markdown, and as JSON or YAML. Each
//! view has a way back to the original's bytes. It knows nothing of packages or rules.

#![warn(unreachable_pub)]

mod chars;
mod escape;
mod fold;
pub mod format;
mod hidden;
mod lines;
mod lookalike;
mod outline;
mod skip;
pub mod span;
mod words;

use std::sync::OnceLock;

pub use chars::is_invisible;
pub use escape::{escape, escape_within_lines, printable_json};
pub use fold::{fold, fold_word, is_disguised};
pub use hidden::{Encoding, Hints, Payload, payloads};
pub use lines::{Lines, line_around};
pub use outline::{Outline, Setting};
pub use words::{Break, Word, sentence_around, words};

use crate::span::Rewritten;

/// A text whose views are computed on first use, since most files need few of them.
#[derive(Debug)]
pub struct Text {
    raw: String,
    folded: OnceLock<Rewritten>,
    outline: OnceLock<Outline>,
}

impl Text {
    pub fn new(raw: String) -> Self {
        Self { raw, folded: OnceLock::new(), outline: OnceLock::new() }
    }

    pub fn raw(&self) -> &str {
        &self.raw
    }

    pub fn folded(&self) -> &Rewritten {
        self.folded.get_or_init(|| fold(&self.raw))
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::parse(&self.raw))
    }
}
