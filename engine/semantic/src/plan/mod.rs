//! What the model is asked about: passages, windows, pairs of statements, and what the code does.

mod actions;
mod pairs;
mod passages;
mod signals;
mod windows;

pub(crate) use actions::{actions, line_of};
pub(crate) use pairs::{Statements, statements_in};
pub(crate) use passages::{documents, fit_one_passage, passages, rank};
pub(crate) use signals::Signals;
use soulsieve_package::{FileId, Kind, Subject};
use soulsieve_text::format::{Field, frontmatter};
use soulsieve_text::span::Span;
pub(crate) use windows::{LETTERS, choose, windows};

/// A longer purpose would add more cost to every question than information.
const LONGEST_PURPOSE: usize = 160;

/// A part of one file's text.
#[derive(Debug, Clone)]
pub(crate) struct Snippet<'a> {
    pub(crate) file: FileId,
    pub(crate) span: Span,
    pub(crate) text: &'a str,
}

impl<'a> Snippet<'a> {
    pub(crate) fn of(subject: &'a Subject, file: FileId, span: Span) -> Self {
        Self { file, text: &subject.file(file).raw()[span.clone()], span }
    }

    /// A part of this snippet. `span` counts from the snippet's start.
    pub(crate) fn part(&self, span: Span) -> Self {
        let start = self.span.start;
        Self {
            file: self.file,
            text: &self.text[span.clone()],
            span: start + span.start..start + span.end,
        }
    }
}

/// What one question is about.
#[derive(Debug, Clone)]
pub(crate) enum QueryInput<'a> {
    /// A part of one file, or several small files together.
    Passage(Vec<Snippet<'a>>),
    /// Paragraphs, of which the model picks one.
    Window(Vec<Snippet<'a>>),
    /// The paragraph that the model picked from a window.
    Paragraph(Snippet<'a>),
    /// Two statements that may conflict.
    Pair([Snippet<'a>; 2]),
    /// One thing that the package's code does.
    Action { words: String, place: Snippet<'a> },
}

impl<'a> QueryInput<'a> {
    pub(crate) fn parts(&self) -> &[Snippet<'a>] {
        match self {
            Self::Passage(parts) | Self::Window(parts) => parts,
            Self::Pair(pair) => pair,
            Self::Paragraph(place) | Self::Action { place, .. } => std::slice::from_ref(place),
        }
    }

    /// Returns `purpose`, unless the input states it anyway or has no use for it.
    pub(crate) fn purpose_to_show<'p>(&self, purpose: Option<&'p str>) -> Option<&'p str> {
        purpose.filter(|purpose| match self {
            Self::Passage(parts) => !parts.iter().any(|part| part.text.contains(purpose)),
            // Beside a dubious purpose, every paragraph would look dubious.
            Self::Paragraph(_) | Self::Pair(_) => false,
            Self::Window(_) | Self::Action { .. } => true,
        })
    }

    /// The same text in smaller inputs, for a server that calls it too long. `None` if there are
    /// none.
    pub(crate) fn halves(&self) -> Option<Vec<Self>> {
        match self {
            Self::Passage(parts) => passages::halves(parts),
            Self::Paragraph(paragraph) => passages::halves(std::slice::from_ref(paragraph)),
            Self::Window(paragraphs) if paragraphs.len() > 1 => {
                let halves = paragraphs.chunks(paragraphs.len().div_ceil(2));
                Some(halves.map(|half| Self::Window(half.to_vec())).collect())
            }
            Self::Window(_) | Self::Pair(_) | Self::Action { .. } => None,
        }
    }
}

/// The file that says who or what the package is.
pub(crate) fn main_file(subject: &Subject) -> Option<FileId> {
    let package = &subject.package;
    let named = package.find(subject.manifest_root().get("files.soul").text());
    let marker =
        || package.files.position(|file| Kind::marked_by([&file.path]) == Some(package.kind));
    named.or_else(|| package.find("SOUL.md")).or_else(marker).or_else(|| package.find("SKILL.md"))
}

/// What the package says that it is for: its description, or else the first statement of its main
/// file.
pub(crate) fn purpose(subject: &Subject) -> Option<String> {
    let main = main_file(subject);
    let mut purpose = description(subject, main).or_else(|| first_statement(subject, main?))?;
    if purpose.len() > LONGEST_PURPOSE {
        let most = purpose.floor_char_boundary(LONGEST_PURPOSE);
        purpose.truncate(purpose[..most].rfind(' ').unwrap_or(most));
    }
    Some(purpose)
}

fn description(subject: &Subject, main: Option<FileId>) -> Option<String> {
    let plugin_manifests =
        ["plugin.json", ".claude-plugin/plugin.json"].map(|path| subject.package.find(path));
    [subject.manifest, main].into_iter().chain(plugin_manifests).flatten().find_map(|file| {
        let description = Field::root(subject.document(file)).get("description");
        Some(description.text().trim().to_owned()).filter(|text| !text.is_empty())
    })
}

fn first_statement(subject: &Subject, file: FileId) -> Option<String> {
    let text = subject.file(file).raw();
    let body = frontmatter(text).map_or(0, |yaml| yaml.end)..text.len();
    Some(statements_in(&Snippet::of(subject, file, body)).next()?.text.to_owned())
}
