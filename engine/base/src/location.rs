//! Places in a file, as findings and the problems of a pack point at them.

use serde::{Deserialize, Serialize};

use crate::{Position, Severity, Step};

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
    /// The severity of this occurrence. It is absent if the occurrence was set aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// An id that stays the same while the rule and the flagged lines do, wherever the lines move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// An id that stays the same while the rest of the evidence does, such as the source of a flow.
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
    /// For a flow that ends here, its path from the source.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// For an error or warning about harm: the public hosts that it points at, and their URLs up to
    /// two parts of the path.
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
    /// Up to two lines before the excerpt's first line.
    pub above: Vec<String>,
    /// Up to two lines after the excerpt's last line.
    pub below: Vec<String>,
}

/// A second place that a finding rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Related {
    /// The file, relative to the package.
    pub file: String,
    /// The place in that file.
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

impl Location {
    /// Makes the location of the text from `start` to `end`, with no optional field set.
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
    /// Makes a second place, in the file of this name.
    pub fn new(file: String, location: Location) -> Self {
        Self { file, location }
    }
}

impl Excerpt {
    /// Makes an excerpt from the flagged `text` and what stands before and after it on its line.
    pub fn new(before: String, text: String, after: String) -> Self {
        Self { before, text, after }
    }
}
