//! Lines and columns.

use soulsieve_base::{Excerpt, Location, Position};

use crate::span::Span;

/// The position at the start of each block of this many bytes is stored, and any other position is
/// counted from there.
const BLOCK: usize = 1_024;

/// Turns byte offsets into lines and columns. It costs the same however long or many the lines are.
pub struct Lines<'a> {
    text: &'a str,
    block_starts: Vec<Position>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut block_starts = vec![Position { line: 1, column: 1 }];
        for block in 0..text.len() / BLOCK {
            let span = block * BLOCK..(block + 1) * BLOCK;
            block_starts.push(advance(block_starts[block], text.as_bytes(), span));
        }
        Self { text, block_starts }
    }

    pub fn locate(&self, span: &Span, excerpt: Excerpt) -> Location {
        Location::new(self.position(span.start), self.position(span.end), excerpt)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let block = offset / BLOCK;
        advance(self.block_starts[block], self.text.as_bytes(), block * BLOCK..offset)
    }
}

/// The position at the end of `span`, given the position at its start.
fn advance(mut position: Position, text: &[u8], span: Span) -> Position {
    let mut line_start = span.start;
    for at in memchr::memchr2_iter(b'\n', b'\r', &text[span.clone()]).map(|at| span.start + at) {
        if !text[at..].starts_with(b"\r\n") {
            position = Position { line: position.line + 1, column: 1 };
            line_start = at + 1;
        }
    }
    let starts_a_character = |byte: &&u8| **byte & 0xC0 != 0x80;
    position.column += text[line_start..span.end].iter().filter(starts_a_character).count();
    position
}

/// Each line of `text[within]`, with its line end, and its span in `text`.
pub fn lines_in(text: &str, within: Span) -> impl Iterator<Item = (Span, &str)> {
    let mut next = within.start;
    text[within].split_inclusive('\n').map(move |line| {
        let start = next;
        next += line.len();
        (start..next, line)
    })
}

/// Splits `text[within]` into entries, each of which starts at a line that `begins_entry`. They can
/// then be parsed one by one, as in a lock file that has a great many.
pub fn entries(text: &str, within: Span, begins_entry: impl Fn(&str) -> bool) -> Vec<Span> {
    let mut entries: Vec<Span> = Vec::new();
    for (span, line) in lines_in(text, within) {
        if begins_entry(line) {
            entries.push(span);
        } else if let Some(entry) = entries.last_mut() {
            entry.end = span.end;
        }
    }
    entries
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn blocks_change_no_position(text in "(a{1,700}|字|é|\n|\r\n){0,30}") {
            let lines = Lines::new(&text);
            let mut expected = (1, 1);
            for (at, c) in text.char_indices() {
                let Position { line, column } = lines.position(at);
                prop_assert_eq!((line, column), expected);
                expected = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
        }
    }
}
