//! A point in a text.

/// A line and a column in characters, both from 1.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
}
