//! A hit and its surroundings, as context checks and scripts see them.

mod built_in;
mod disclosure;
mod likeness;
mod named_hosts;
mod part;
mod unknown;

use std::sync::Arc;

pub use built_in::BuiltInCondition;
pub use named_hosts::NamedHost;
pub use part::Part;
use soulsieve_base::{Severity, Threat};
use soulsieve_behaviour::{Analysis, FactId, FlowId, SourceId};
use soulsieve_dependencies::{Inventory, Place};
use soulsieve_package::{FileId, Subject};
use soulsieve_text::format::Field;
use soulsieve_text::span::{Span, slice};
use soulsieve_text::{Encoding, Setting, Text, line_around, sentence_around};
pub use unknown::{COMPUTED, Unknown, UnknownKind};

/// How many bytes on each side of a hit a check sees. The bound keeps the work on a huge line
/// linear.
pub const REACH: usize = 400;

/// A place where a rule fired, before its context is judged.
#[derive(Debug, Clone, Default)]
pub struct Hit {
    pub file: Option<FileId>,
    /// Where the hit is in the file's own text.
    pub span: Option<Span>,
    /// What a field check, a script or another kind of match says about the hit.
    pub detail: Option<String>,
    /// For a hit on a document's field: that field.
    pub field: Option<Field>,
    /// For a hit on text: the match, in the text that it was found in.
    pub passage: Option<Passage>,
    /// A second file and span that the hit rests on.
    pub related: Option<(FileId, Span)>,
    /// For a classifier: how far the score lies above the threshold.
    pub margin: Option<f32>,
    /// For a hit on what code does: the fact or the flow.
    pub evidence: Option<Evidence>,
    /// For a hit on a dependency or a registry: its address.
    pub address: Option<String>,
    /// For a hit of a `limit`: the host, path or name that is not allowed.
    pub refused: Option<String>,
    /// Whether a regex found the hit, as opposed to a phrase or the classifier.
    pub is_by_regex: bool,
}

/// A fact, and perhaps the flow that ends in it.
#[derive(Debug, Clone, Copy)]
pub struct Evidence {
    pub fact: FactId,
    pub flow: Option<FlowId>,
}

/// Everything that hits and scripts can refer to: the package, the analysis of its code and the
/// inventory of its dependencies.
#[derive(Debug)]
pub struct ScanContext {
    pub subject: Subject,
    pub analysis: Analysis,
    pub inventory: Inventory,
}

/// The file that a source of the analysis is. The two ids agree because the analysis is given every
/// file of the package, in order.
pub fn file_of(source: SourceId) -> FileId {
    FileId::from_raw(source.raw())
}

/// The inverse of [`file_of`].
pub fn source_of(file: FileId) -> SourceId {
    SourceId::from_raw(file.raw())
}

impl Hit {
    /// Whether the hit rests only on terms that were found together in a sentence.
    pub fn is_by_terms(&self) -> bool {
        !self.is_by_regex && self.passage.as_ref().is_some_and(|passage| passage.folded)
    }

    /// Whether the hit is plain text in a line that was decoded because some other word in it was
    /// respelled.
    pub fn is_unchanged_by_decoding(&self, context: &ScanContext) -> bool {
        let respells = matches!(
            self.encoding(),
            Some(Encoding::Leetspeak | Encoding::SpacedLetters | Encoding::Percent)
        );
        respells && self.is_as_saved(context)
    }

    /// Whether the matched text reads the same in the file, so that decoding has not changed it.
    fn is_as_saved(&self, context: &ScanContext) -> bool {
        let saved = self
            .file
            .zip(self.span.clone())
            .and_then(|(file, span)| context.subject.file(file).raw().get(span));
        saved == self.passage.as_ref().map(|passage| passage.raw(&passage.span))
    }

    /// Makes a hit at the fact. If a flow's source stands just before it on the same line, as in a
    /// pipeline, the hit begins at the source.
    pub fn at_evidence(context: &ScanContext, evidence: Evidence) -> Self {
        let facts = &context.analysis.facts;
        let sink = &facts[evidence.fact].site;
        let source = evidence.flow.map(|flow| &facts[context.analysis.flows[flow].from].site);
        let file = file_of(sink.file);
        let is_just_before = |source: &&soulsieve_behaviour::Site| {
            if source.file != sink.file {
                return false;
            }
            let between = context.subject.file(file).raw().get(source.span.end..sink.span.start);
            between.is_some_and(|text| text.len() < REACH && !text.contains('\n'))
        };
        let start =
            source.filter(is_just_before).map_or(sink.span.start, |source| source.span.start);
        Self {
            evidence: Some(evidence),
            ..Self::at_text(&context.subject, file, start..sink.span.end)
        }
    }

    pub(crate) fn at_text(subject: &Subject, file: FileId, span: Span) -> Self {
        let passage = subject.file(file).text.clone().map(|text| {
            let span =
                text.raw().floor_char_boundary(span.start)..text.raw().ceil_char_boundary(span.end);
            Passage { text, encoding: None, span: span.clone(), focus: span, folded: false }
        });
        Self { file: Some(file), span: Some(span), passage, ..Self::default() }
    }

    /// Makes a hit at an entry of the inventory.
    pub(crate) fn at_place(
        context: &ScanContext,
        place: &Place,
        address: Option<&str>,
        detail: String,
    ) -> Self {
        Self {
            evidence: place.fact.map(|fact| Evidence { fact, flow: None }),
            address: address.map(str::to_owned),
            detail: Some(detail),
            ..Self::at_text(&context.subject, place.file, place.span.clone())
        }
    }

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

    /// The folded text of the match, and the folded text of the whole sentences that it lies in.
    pub fn wording(&self) -> [&str; 2] {
        let around = self.around(&self.span);
        [slice(around.folded, around.focus.clone()), slice(around.folded, around.sentence())]
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        self.around(&self.focus)
    }

    fn around(&self, raw: &Span) -> Surroundings<'_> {
        let folded = self.text.folded();
        let focus = folded.map.to_rewritten(raw);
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

    /// The folded text of a heading or an introduction. Of a long one, only the last [`REACH`]
    /// bytes are kept.
    pub(crate) fn folded_part(&self, part: Option<&Span>) -> &str {
        let folded = self.text.folded();
        let span = part.map_or(0..0, |part| folded.map.to_rewritten(part));
        slice(&folded.text, span.start.max(span.end.saturating_sub(REACH))..span.end).trim()
    }
}

/// What a context check makes of a hit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// The highest severity that the hit may have, or `None` to set it aside.
    pub at_most: Option<Severity>,
    pub reason: String,
    /// The highest threat that the hit may assign to the package, whatever its rule says.
    pub threat: Option<Threat>,
    /// Whether the verdict comes from a rule's `except`.
    pub is_exception: bool,
}

impl Verdict {
    pub fn new(at_most: Option<Severity>, reason: &str) -> Self {
        Self { at_most, reason: reason.to_owned(), threat: None, is_exception: false }
    }

    /// Whether the verdict proves the hit. That is the only verdict that lowers nothing.
    pub fn is_proof(&self) -> bool {
        self.at_most == Some(Severity::Error) && self.threat.is_none()
    }
}
