//! What is wrong with a pack, and where.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use soulsieve_base::yaml::{self, Budget, YamlError, without_position};
use soulsieve_text::span::Span;
use soulsieve_text::{Lines, escape, line_around};

/// A rule pack or a policy that cannot be used.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct PackError {
    /// Everything that was found wrong. Never empty.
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
    /// Where in the file, if that is known.
    pub location: Option<Box<soulsieve_base::Location>>,
}

impl From<Problem> for PackError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl Problem {
    /// A problem with a whole file.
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
    /// Below the pack's folder, with `/`.
    pub name: String,
    pub(super) path: PathBuf,
    pub text: Cow<'static, str>,
}

impl Source {
    /// A file of the operator's that is in no pack, such as a lock.
    pub fn of_file(path: &Path, text: String) -> Self {
        Self { name: String::new(), path: path.to_owned(), text: text.into() }
    }

    /// Reads it as YAML that may be large.
    pub fn parse_generated<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        yaml::budgeted(&self.text, Budget::Generated).map_err(|error| {
            let span = error.location().map(|at| {
                let lines_above =
                    self.text.split_inclusive('\n').take((at.line() as usize).saturating_sub(1));
                let start: usize = lines_above.map(str::len).sum();
                let before =
                    self.text[start..].chars().take((at.column() as usize).saturating_sub(1));
                self.word_at(start + before.map(char::len_utf8).sum::<usize>())
            });
            self.problem_at(without_position(&error), span)
        })
    }

    /// A problem at the last of `trail`, each of which is looked for after the one before. The
    /// YAML parser keeps no positions, and a value nearly always stands in the file as it reads.
    pub fn problem(&self, message: impl AsRef<str>, trail: &[&str]) -> Problem {
        self.problem_at(message, self.follow(trail, None, self.text.len()))
    }

    /// As [`Self::problem`], within the last rule or extension that has this id.
    pub fn problem_in_rule(&self, id: &str, message: impl AsRef<str>, trail: &[&str]) -> Problem {
        let ids: Vec<(Span, &str)> = self.ids().collect();
        let Some(own) = ids.iter().rposition(|(_, found)| *found == id) else {
            return self.problem(message, trail);
        };
        let end = ids.get(own + 1).map_or(self.text.len(), |(next, _)| next.start);
        self.problem_at(message, self.follow(trail, Some(ids[own].0.clone()), end))
    }

    fn follow(&self, trail: &[&str], from: Option<Span>, end: usize) -> Option<Span> {
        trail.iter().fold(from, |found, step| {
            let from = found.as_ref().map_or(0, |span| span.end);
            let step = step.lines().next().unwrap_or_default().trim();
            let at = self.text[from..end].find(step).filter(|_| !step.is_empty());
            at.map(|at| from + at..from + at + step.len()).or(found)
        })
    }

    /// Each key `id` of the YAML or JSON with its value: where both stand, and the value.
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
        let lines_above = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        self.problem_at(without_position(error), Some(self.word_at(offset)))
    }

    pub(super) fn word_at(&self, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let rest = &self.text[start..];
        start..start + rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len())
    }
}
