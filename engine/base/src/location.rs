//! Places in a file, as findings and the problems of a pack point at them.

use serde::{Deserialize, Serialize};

use crate::{Severity, Step};

/// One occurrence, in the file as it was saved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Location {
    /// The first line, from 1.
    pub line: usize,
    /// The first column, in characters from 1.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column after the last character.
    pub end_column: usize,
    /// The text at and around the occurrence.
    pub excerpt: Excerpt,
    /// How much this occurrence weighs. Absent if it was set aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// Stays the same while the rule and the flagged lines do, wherever those move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// Stays the same while what else it rests on does, such as the source of its flow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<String>,
    /// What the rule says about this occurrence in particular.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// For a policy's finding: the host, path or name that is not allowed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// What disguised or encoded text reads as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decoded: Option<String>,
    /// Why this occurrence was set aside, or is milder than its rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The other side of a contradiction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub related: Option<Box<Related>>,
    /// For a flow that ends here, its way from the source.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// For an error or warning about harm: the public hosts that it points at, and their URLs up to two parts of the path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<String>,
    /// For the first few errors and warnings about harm, the lines next to the excerpt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub around: Option<Box<Around>>,
}

/// The lines next to an excerpt, masked and cut short.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Around {
    /// Up to two lines before its first.
    pub above: Vec<String>,
    /// Up to two lines after its last.
    pub below: Vec<String>,
}

/// A second place that a finding rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Related {
    /// The file, relative to the package.
    pub file: String,
    /// The place in it.
    #[serde(flatten)]
    pub location: Location,
}

/// Flagged text with its neighbourhood on the same lines.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// What precedes the flagged text on its first line.
    pub before: String,
    /// The flagged text.
    pub text: String,
    /// What follows the flagged text on its last line.
    pub after: String,
}

/// A line and a column in characters, both from 1.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Location {
    /// The text from `start` to `end`.
    pub fn new(start: Position, end: Position, excerpt: Excerpt) -> Self {
        Self {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            excerpt,
            severity: None,
            fingerprint: None,
            basis: None,
            detail: None,
            value: None,
            decoded: None,
            reason: None,
            related: None,
            steps: Vec::new(),
            addresses: Vec::new(),
            around: None,
        }
    }
}

impl Related {
    /// A second place, in the file of this name.
    pub fn new(file: String, location: Location) -> Self {
        Self { file, location }
    }
}

impl Excerpt {
    /// A quoted `text`, with what stands before and after it on its line.
    pub fn new(before: String, text: String, after: String) -> Self {
        Self { before, text, after }
    }
}
