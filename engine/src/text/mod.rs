//! A text and the views that rules read, each with a way back to the original.

mod chars;
mod escape;
mod fold;
mod hidden;
mod lines;
mod lookalike;
mod outline;
mod skip;
mod words;

use std::sync::OnceLock;

pub(crate) use chars::is_invisible;
pub use escape::escape;
pub(crate) use escape::escape_within_lines;
pub(crate) use fold::{fold, fold_word, is_disguised};
pub(crate) use hidden::{Encoding, Hints, Payload, payloads};
pub(crate) use lines::{Lines, line_around};
pub(crate) use outline::{Outline, Setting};
pub(crate) use words::{Break, Word, sentence_around, words};

use crate::span::Rewritten;

/// A text whose views are computed on first use, since most files need few of them.
#[derive(Debug)]
pub(crate) struct Text {
    raw: String,
    folded: OnceLock<Rewritten>,
    outline: OnceLock<Outline>,
}

impl Text {
    pub(crate) fn new(raw: String) -> Self {
        Self { raw, folded: OnceLock::new(), outline: OnceLock::new() }
    }

    pub(crate) fn raw(&self) -> &str {
        &self.raw
    }

    pub(crate) fn folded(&self) -> &Rewritten {
        self.folded.get_or_init(|| fold(&self.raw))
    }

    pub(crate) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::parse(&self.raw))
    }
}
