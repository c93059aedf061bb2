//! Lines and columns.

use soulsieve_base::{Excerpt, Location, Position};

use crate::span::Span;

/// Turns byte offsets into lines and columns.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The last offset asked for and its column. Counting on from it keeps many findings on one
    /// huge line linear.
    last: (usize, usize),
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect(), last: (0, 1) }
    }

    pub fn locate(&mut self, span: &Span, excerpt: Excerpt) -> Location {
        Location::new(self.position(span.start), self.position(span.end), excerpt)
    }

    pub fn position(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        let start = self.starts[line - 1];
        let count = |from: usize, to: usize| self.text[from..to].chars().count();
        let column = match self.last {
            (last, column) if (start..=offset).contains(&last) => column + count(last, offset),
            (last, column)
                if last > offset && self.starts.get(line).is_none_or(|&next| last < next) =>
            {
                column - count(offset, last)
            }
            _ => 1 + count(start, offset),
        };
        self.last = (offset, column);
        Position { line, column }
    }
}

/// Widens `span` to its lines, by at most `reach` bytes each way.
pub fn line_around(text: &str, span: &Span, reach: usize) -> Span {
    let bytes = text.as_bytes();
    let from = text.floor_char_boundary(span.start.saturating_sub(reach));
    let to = text.ceil_char_boundary(span.end + reach);
    let start = memchr::memrchr2(b'\n', b'\r', &bytes[from..span.start]);
    let end = memchr::memchr2(b'\n', b'\r', &bytes[span.end..to]);
    start.map_or(from, |at| from + at + 1)..end.map_or(to, |at| span.end + at)
}
