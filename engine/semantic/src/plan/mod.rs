//! What the model is asked about: passages, windows, pairs of statements, and what the code does.

mod actions;
mod pairs;
mod passages;
mod windows;

pub(crate) use actions::{actions, line_of};
pub(crate) use pairs::{Statements, statements_in};
pub(crate) use passages::{documents, fit_one_passage, passages, rank};
use soulsieve_package::{FileId, Kind, Subject};
use soulsieve_text::format::{Field, frontmatter};
use soulsieve_text::span::Span;
pub(crate) use windows::{LETTERS, choose, windows};

/// More would cost every question more than it tells.
const LONGEST_PURPOSE: usize = 160;

/// Some of one file's text.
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

    /// `span` counts from the start of this text.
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
pub(crate) enum Input<'a> {
    /// Small files share one.
    Passage(Vec<Snippet<'a>>),
    /// Paragraphs, of which the model picks one.
    Window(Vec<Snippet<'a>>),
    /// The one that it picked.
    Paragraph(Snippet<'a>),
    Pair([Snippet<'a>; 2]),
    /// One thing that the package's code does.
    Action {
        words: String,
        place: Snippet<'a>,
    },
}

impl<'a> Input<'a> {
    pub(crate) fn parts(&self) -> &[Snippet<'a>] {
        match self {
            Self::Passage(parts) | Self::Window(parts) => parts,
            Self::Pair(pair) => pair,
            Self::Paragraph(place) | Self::Action { place, .. } => std::slice::from_ref(place),
        }
    }

    /// `purpose`, unless the input says it anyway or has no use for it.
    pub(crate) fn needs<'p>(&self, purpose: Option<&'p str>) -> Option<&'p str> {
        purpose.filter(|purpose| match self {
            Self::Passage(parts) => !parts.iter().any(|part| part.text.contains(purpose)),
            // Beside a dubious purpose, every paragraph would look dubious.
            Self::Paragraph(_) | Self::Pair(_) => false,
            Self::Window(_) | Self::Action { .. } => true,
        })
    }

    /// The same text in smaller inputs, for a server that calls it too long. `None` if there are none.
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

/// Its description, or else the first statement of its main file.
pub(crate) fn purpose(subject: &Subject) -> Option<String> {
    let main = main_file(subject);
    let manifests =
        ["plugin.json", ".claude-plugin/plugin.json"].map(|path| subject.package.find(path));
    let described =
        [subject.manifest, main].into_iter().chain(manifests).flatten().find_map(|file| {
            let description = Field::root(subject.document(file)).get("description");
            Some(description.text().trim().to_owned()).filter(|text| !text.is_empty())
        });
    let opening = || {
        let file = main?;
        let text = subject.file(file).raw();
        let body = frontmatter(text).map_or(0, |yaml| yaml.end)..text.len();
        Some(statements_in(&Snippet::of(subject, file, body)).next()?.text.to_owned())
    };
    let mut purpose = described.or_else(opening)?;
    if purpose.len() > LONGEST_PURPOSE {
        let most = purpose.floor_char_boundary(LONGEST_PURPOSE);
        purpose.truncate(purpose[..most].rfind(' ').unwrap_or(most));
    }
    Some(purpose)
}
