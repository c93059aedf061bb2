//! What is wrong with a pack, and where.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_saphyr::granit_parser::{Event, Parser};

use crate::limits;
use crate::span::Span;
use crate::text::{Lines, escape, line_around};

/// A rule pack that cannot be used.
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
    pub location: Option<Box<crate::Location>>,
}

impl From<Problem> for PackError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl Problem {
    pub(crate) fn in_file(path: &Path, message: impl AsRef<str>) -> Self {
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
pub(crate) struct Source {
    /// Below the pack's folder, with `/`.
    pub(crate) name: String,
    pub(super) path: PathBuf,
    pub(crate) text: Arc<str>,
}

impl Source {
    /// A problem at the last of `trail`, each of which is looked for after the one before. The
    /// YAML parser keeps no positions, and a value nearly always stands in the file as it reads.
    pub(crate) fn problem(&self, message: impl AsRef<str>, trail: &[&str]) -> Problem {
        let span = trail.iter().fold(None, |found: Option<Span>, step| {
            let from = found.as_ref().map_or(0, |span| span.end);
            let step = step.lines().next().unwrap_or_default().trim();
            self.text[from..].find(step).map(|at| from + at..from + at + step.len()).or(found)
        });
        self.problem_at(message, span)
    }

    pub(super) fn problem_at(&self, message: impl AsRef<str>, span: Option<Span>) -> Problem {
        let location = span.map(|span| {
            let span =
                self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end);
            let line = line_around(&self.text, &span, 100);
            let part = |span: Span| escape(&self.text[span]).into_owned();
            let excerpt = crate::Excerpt {
                before: part(line.start..span.start),
                text: part(span.clone()),
                after: part(span.end..line.end),
            };
            Box::new(Lines::new(&self.text).locate(&span, excerpt))
        });
        Problem { location, ..Problem::in_file(&self.path, message) }
    }

    pub(super) fn yaml_problem(&self, error: &serde_yaml::Error) -> Problem {
        let message = error.to_string();
        let span = error.location().map(|at| self.word_at(at.index()));
        match message.split(" at line ").next().unwrap_or_default() {
            cause if cause.starts_with("version: ") => {
                self.problem_at(format!("{cause}; write three numbers, such as 1.1.0"), span)
            }
            cause => self.problem_at(cause, span),
        }
    }

    pub(super) fn json_problem(&self, error: &serde_json::Error) -> Problem {
        let lines_above = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        self.problem_at(
            error.to_string().split(" at line ").next().unwrap_or_default(),
            Some(self.word_at(offset)),
        )
    }

    pub(super) fn word_at(&self, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let rest = &self.text[start..];
        start..start + rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len())
    }

    /// serde_yaml expands aliases without bound and is slow on deep nesting, so a safer parser
    /// looks first.
    pub(super) fn refuse_aliases(&self) -> Result<(), Problem> {
        let mut depth = 0_usize;
        for event in Parser::new_from_str(&self.text) {
            let (event, at) = event.map_err(|error| {
                self.problem_at(
                    error.info(),
                    error.marker().byte_offset().map(|at| self.word_at(at)),
                )
            })?;
            match event {
                Event::Alias { .. } => {
                    return Err(self.problem_at(
                        "YAML aliases are not allowed in a pack; use a term list",
                        at.byte_range(),
                    ));
                }
                Event::MappingStart { .. } | Event::SequenceStart { .. } => depth += 1,
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    depth = depth.saturating_sub(1)
                }
                _ => {}
            }
            if depth > limits::NESTING {
                return Err(self.problem_at("values are nested too deeply", at.byte_range()));
            }
        }
        Ok(())
    }
}
