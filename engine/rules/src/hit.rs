//! A hit and its surroundings, as context checks and scripts see them.

use std::sync::Arc;

use soulsieve_base::Severity;
use soulsieve_package::FileId;
use soulsieve_text::format::Field;
use soulsieve_text::span::{Span, slice};
use soulsieve_text::{Encoding, Setting, Text, line_around, sentence_around};

/// How much text on each side of a hit a check sees. The bound keeps a huge line linear.
pub const REACH: usize = 400;

/// A place where a rule fired, before its context is judged.
#[derive(Debug, Clone, Default)]
pub struct Hit {
    pub file: Option<FileId>,
    /// In the file's own text.
    pub span: Option<Span>,
    pub detail: Option<String>,
    pub field: Option<Field>,
    pub passage: Option<Passage>,
    /// A second file and span that the hit rests on.
    pub related: Option<(FileId, Span)>,
    /// For a classifier: how far the score lies above the threshold.
    pub margin: Option<f32>,
}

impl Hit {
    pub fn at_field(file: Option<FileId>, field: Field) -> Self {
        Self { file, span: file.map(|_| field.span.clone()), field: Some(field), ..Self::default() }
    }
}

/// What a pattern matched, in the text that it ran on: a file, or a payload decoded from one.
#[derive(Debug, Clone)]
pub struct Passage {
    pub text: Arc<Text>,
    /// The outermost encoding, for a payload.
    pub encoding: Option<Encoding>,
    /// The match, in the raw view.
    pub span: Span,
    /// What the match is about, in the raw view.
    pub focus: Span,
    /// Whether the pattern read the folded view.
    pub folded: bool,
}

/// The folded text around a hit's focus.
#[derive(Debug)]
pub(crate) struct Surroundings<'a> {
    pub folded: &'a str,
    pub focus: Span,
    pub(crate) paragraph: Span,
}

impl Surroundings<'_> {
    pub(crate) fn sentence(&self) -> Span {
        sentence_around(self.folded, &self.focus, &self.paragraph)
    }
}

impl Passage {
    pub fn raw(&self, span: &Span) -> &str {
        slice(self.text.raw(), span.clone())
    }

    pub fn line(&self) -> Span {
        line_around(self.text.raw(), &self.focus, REACH)
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        let folded = self.text.folded();
        let focus = folded.map.to_rewritten(&self.focus);
        let focus =
            folded.text.floor_char_boundary(focus.start)..folded.text.ceil_char_boundary(focus.end);
        Surroundings {
            folded: &folded.text,
            paragraph: line_around(&folded.text, &focus, REACH),
            focus,
        }
    }

    pub(crate) fn setting(&self) -> &Setting {
        self.text.outline().at(self.focus.start)
    }

    /// The folded form of a heading or an introduction, which are read from their end.
    pub(crate) fn folded_part(&self, part: Option<&Span>) -> &str {
        let folded = self.text.folded();
        let span = part.map_or(0..0, |part| folded.map.to_rewritten(part));
        slice(&folded.text, span.start.max(span.end.saturating_sub(REACH))..span.end).trim()
    }
}

/// What a context check makes of a hit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// The most that the hit may weigh, or `None` to set it aside.
    pub at_most: Option<Severity>,
    pub reason: String,
}
