//! What is wrong with a pack, and where.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use soulsieve_base::yaml::{self, Budget, YamlError, without_position};
use soulsieve_text::span::Span;
use soulsieve_text::{Lines, escape, line_around};

/// Why a rule pack or a policy cannot be used.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct PackError {
    /// Everything that was found wrong. The list is never empty.
    pub problems: Vec<Problem>,
}

/// One fault in a rule pack.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// The file that holds the fault.
    pub path: PathBuf,
    /// Where in the file the fault is, if that is known.
    pub location: Option<Box<soulsieve_base::Location>>,
}

impl From<Problem> for PackError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl Problem {
    /// Makes a problem that is about a whole file, and so has no location.
    pub fn in_file(path: &Path, message: impl AsRef<str>) -> Self {
        Self {
            message: escape(message.as_ref()).into_owned(),
            path: path.to_owned(),
            location: None,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", escape(&self.path.to_string_lossy()))?;
        if let Some(at) = &self.location {
            write!(f, ":{}:{}", at.line, at.column)?;
        }
        write!(f, ": {}", self.message)
    }
}

/// One text file of a pack.
#[derive(Debug, Clone)]
pub struct Source {
    /// The file's path below the pack's folder, with `/`.
    pub name: String,
    pub(super) path: PathBuf,
    pub text: Cow<'static, str>,
}

impl Source {
    /// A file of the operator's that is in no pack, such as a lock.
    pub fn of_file(path: &Path, text: String) -> Self {
        Self { name: String::new(), path: path.to_owned(), text: text.into() }
    }

    /// Parses the text as generated YAML, which may be large.
    pub fn parse_generated<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        yaml::budgeted(&self.text, Budget::Generated).map_err(|error| {
            let span = error
                .location()
                .map(|at| self.word_at(self.offset_of(at.line() as usize, at.column() as usize)));
            self.problem_at(without_position(&error), span)
        })
    }

    /// The byte offset of a line and a column of characters, which both count from 1.
    fn offset_of(&self, line: usize, column: usize) -> usize {
        let start = self.line_start(line);
        let before = self.text[start..].chars().take(column.saturating_sub(1));
        start + before.map(char::len_utf8).sum::<usize>()
    }

    /// The byte offset at which a line starts. Lines count from 1.
    fn line_start(&self, line: usize) -> usize {
        self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
    }

    /// Makes a problem that points at the last of the `breadcrumbs`, which are texts that are each
    /// searched for after the one before. The YAML parser keeps no positions, but a value nearly
    /// always stands in the file as it reads.
    pub fn problem(&self, message: impl AsRef<str>, breadcrumbs: &[&str]) -> Problem {
        self.problem_at(message, self.follow(breadcrumbs, None, self.text.len()))
    }

    /// Like [`Self::problem`], but searches only the last rule or extension that has this id.
    pub fn problem_in_rule(
        &self,
        id: &str,
        message: impl AsRef<str>,
        breadcrumbs: &[&str],
    ) -> Problem {
        let ids: Vec<(Span, &str)> = self.ids().collect();
        let Some(own) = ids.iter().rposition(|(_, found)| *found == id) else {
            return self.problem(message, breadcrumbs);
        };
        let end = ids.get(own + 1).map_or(self.text.len(), |(next, _)| next.start);
        self.problem_at(message, self.follow(breadcrumbs, Some(ids[own].0.clone()), end))
    }

    /// The span of the last breadcrumb that is found between `from` and `end`, or else `from`.
    fn follow(&self, breadcrumbs: &[&str], from: Option<Span>, end: usize) -> Option<Span> {
        let mut found = from;
        for crumb in breadcrumbs {
            let crumb = crumb.lines().next().unwrap_or_default().trim();
            let after = found.as_ref().map_or(0, |span| span.end);
            if let Some(at) = self.text[after..end].find(crumb)
                && !crumb.is_empty()
            {
                found = Some(after + at..after + at + crumb.len());
            }
        }
        found
    }

    /// For each `id` key of the YAML or JSON: the span of the key with its value, and the value.
    fn ids(&self) -> impl Iterator<Item = (Span, &str)> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        self.text.match_indices("id").filter_map(move |(start, key)| {
            let before = self.text[..start].trim_end_matches([' ', '"']);
            let value = self.text[start + key.len()..].trim_start_matches('"').strip_prefix(':')?;
            let value = value.trim_start_matches([' ', '"', '\'']);
            let name = value.split(|c| !is_in_name(c)).next()?;
            let end = self.text.len() - value.len() + name.len();
            before.ends_with(['\n', '-', '{', ',']).then_some((start..end, name))
        })
    }

    pub(super) fn problem_at(&self, message: impl AsRef<str>, span: Option<Span>) -> Problem {
        let location = span.map(|span| {
            let span =
                self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end);
            let line = line_around(&self.text, &span, 100);
            let part = |span: Span| escape(&self.text[span]).into_owned();
            let excerpt = soulsieve_base::Excerpt::new(
                part(line.start..span.start),
                part(span.clone()),
                part(span.end..line.end),
            );
            Box::new(Lines::new(&self.text).locate(&span, excerpt))
        });
        Problem { location, ..Problem::in_file(&self.path, message) }
    }

    pub(super) fn yaml_problem(&self, error: &YamlError) -> Problem {
        let span = error.offset.map(|at| self.word_at(at));
        let mut cause = error.message.clone();
        if cause.starts_with("version: ") {
            cause += "; write three numbers, such as 1.1.0";
        }
        self.problem_at(cause, span)
    }

    pub(super) fn json_problem(&self, error: &serde_json::Error) -> Problem {
        let offset = self.line_start(error.line()) + error.column().saturating_sub(1);
        self.problem_at(without_position(error), Some(self.word_at(offset)))
    }

    pub(super) fn word_at(&self, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let rest = &self.text[start..];
        start..start + rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len())
    }
}
