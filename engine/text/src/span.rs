//! Byte ranges, and the map from a rewritten text back to its original.

use soulsieve_base::limits;

/// One text's rewriting stops at this many edits, or at this length.
const MAX_EDITS: usize = 1 << 21;
const LONGEST_REWRITTEN: usize = 2 * limits::FILE_BYTES as usize;

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;

/// The slice at `span`, widened to whole characters and cut to the text.
pub fn slice(text: &str, span: Span) -> &str {
    let end = text.ceil_char_boundary(span.end);
    &text[text.floor_char_boundary(span.start).min(end)..end]
}

/// Sorts spans and joins those that touch.
pub fn merge(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    spans
}

/// Relates a rewritten text to its original. Only the edits are stored: between two of them, the
/// texts run side by side.
#[derive(Debug, Default)]
pub struct OffsetMap {
    edits: Vec<Edit>,
    /// Whether rewriting reached a limit, so that some edits were not made.
    pub is_cut_short: bool,
}

/// One replacement, as a start and an end in each text. Offsets are `u32` because no text outgrows
/// the file limit by a factor of 256.
#[derive(Debug, Clone, Copy)]
struct Edit {
    rewritten: [u32; 2],
    original: [u32; 2],
}

impl OffsetMap {
    /// The part of the original that `span` of the rewritten text came from.
    #[inline]
    pub fn to_original(&self, span: &Span) -> Span {
        // This shortcut matters for scripts, which have no edits and ask once for each of their
        // names.
        if self.edits.is_empty() {
            return span.start..span.end.max(span.start);
        }
        self.translate(span, |edit| (edit.rewritten, edit.original))
    }

    /// The part of the rewritten text that `span` of the original became.
    pub fn to_rewritten(&self, span: &Span) -> Span {
        self.translate(span, |edit| (edit.original, edit.rewritten))
    }

    /// Maps a span from one text to the other. `sides` gives an edit's range in the text that the
    /// span is in, and then in the other text.
    fn translate(&self, span: &Span, sides: impl Fn(&Edit) -> ([u32; 2], [u32; 2])) -> Span {
        let last_edit_from = |offset: usize| {
            let count = self.edits.partition_point(|edit| sides(edit).0[0] as usize <= offset);
            let (from, to) = self.edits[..count].last().map_or(([0; 2], [0; 2]), &sides);
            (from[1] as usize, to[0] as usize..to[1] as usize)
        };
        let (edit_end, target) = last_edit_from(span.start);
        let start = span.start.checked_sub(edit_end).map_or(target.start, |past| target.end + past);
        let (edit_end, target) = last_edit_from(span.end.saturating_sub(1));
        start..(target.end + span.end.saturating_sub(edit_end)).max(start)
    }
}

/// A text derived from another, with the map back to the original.
#[derive(Debug, Default)]
pub struct Rewritten {
    pub text: String,
    pub map: OffsetMap,
}

impl Rewritten {
    /// The bytes of memory that the text and its map take.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.text.capacity() + self.map.edits.capacity() * size_of::<Edit>()
    }
}

/// Builds a [`Rewritten`] from left to right. What is not replaced is copied.
pub struct Rewriter<'a> {
    original: &'a str,
    consumed: usize,
    result: Rewritten,
}

impl<'a> Rewriter<'a> {
    pub fn new(original: &'a str) -> Self {
        let text = String::with_capacity(original.len());
        Self { original, consumed: 0, result: Rewritten { text, map: OffsetMap::default() } }
    }

    /// How much of the original has been copied or replaced.
    pub fn consumed(&self) -> usize {
        self.consumed
    }

    /// The rewritten text of everything before `offset` in the original.
    pub(crate) fn written_up_to(&mut self, offset: usize) -> &str {
        self.result.text.push_str(&self.original[self.consumed..offset]);
        self.consumed = offset;
        &self.result.text
    }

    pub fn replace(&mut self, span: Span, replacement: &str) {
        let start = self.written_up_to(span.start).len();
        if self.result.map.edits.len() >= MAX_EDITS || start + replacement.len() > LONGEST_REWRITTEN
        {
            self.written_up_to(span.end);
            self.result.map.is_cut_short = true;
            return;
        }
        self.result.text.push_str(replacement);
        self.consumed = span.end;
        let one_byte_for_another = span.len() == 1 && replacement.len() == 1;
        if !one_byte_for_another {
            self.result.map.edits.push(Edit {
                rewritten: [start as u32, (start + replacement.len()) as u32],
                original: [span.start as u32, span.end as u32],
            });
        }
    }

    /// Finishes without copying the rest of the original.
    pub fn finish_here(self) -> Rewritten {
        self.result
    }

    pub fn finish(mut self) -> Rewritten {
        self.written_up_to(self.original.len());
        if self.result.text.capacity() > self.original.len() {
            self.result.text.shrink_to_fit();
        }
        self.result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_both_ways_across_replacements_and_deletions() {
        let mut rewriter = Rewriter::new("a&amp;b**c");
        rewriter.replace(1..6, "&");
        rewriter.replace(7..9, "");
        let Rewritten { text, map } = rewriter.finish();
        assert_eq!(text, "a&bc");
        assert_eq!(map.to_original(&(1..2)), 1..6);
        assert_eq!(map.to_original(&(2..3)), 6..7);
        assert_eq!(map.to_original(&(3..4)), 9..10);
        assert_eq!(map.to_rewritten(&(2..10)), 1..4);
    }
}
