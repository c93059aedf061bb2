//! The path that data takes through code.

use serde::{Deserialize, Serialize};

use crate::Position;

/// One place on a flow's path from its source to its sink.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// What happens here, such as `reads ~/.ssh/id_rsa`.
    pub message: String,
    /// The file, relative to the package.
    pub file: String,
    /// The first line, from 1.
    pub line: usize,
    /// The first column, in characters from 1.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column after the last character.
    pub end_column: usize,
}

impl Step {
    /// Makes a step that spans from `start` to `end` of the file.
    pub fn new(message: String, file: String, start: Position, end: Position) -> Self {
        Self {
            message,
            file,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}
