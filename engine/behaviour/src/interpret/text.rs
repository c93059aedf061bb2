//! Builds texts.
//!
//! A text whose parts have alternatives is kept as a *rope* of those parts. So a loop that adds to a
//! text makes one rope that holds itself, and not ever longer texts, and a report that is built in
//! twenty branches costs twenty ropes and not a million texts.

use super::Interpreter;
use super::heap::{Kind, Place};
use super::value::{Marks, Shape, Value};
use crate::syntax::{HOLE, HOLE_TEXT};

/// A longer text is a rope, so that adding to it does not copy it.
const LONGEST_PLAIN: usize = 2 << 10;
/// A text that would be longer ends in a hole, and is marked as cut.
pub(super) const LONGEST_TEXT: usize = 4 << 20;
pub(super) const BYTES_PER_STEP: usize = 32;

impl Interpreter<'_> {
    /// These as texts in a row, with `separator` between them.
    pub(super) fn concatenate(&mut self, parts: &[Value], separator: &str, place: Place) -> Value {
        let Value { labels, marks, .. } = self.derived(parts);
        let marks = marks & Marks::LASTING;
        if let Some(text) = plain(parts, separator) {
            self.spend(text.len() / BYTES_PER_STEP);
            return Value { labels, marks, ..Value::text(text) };
        }
        let mut pieces = Vec::with_capacity(parts.len());
        for (index, part) in parts.iter().enumerate() {
            pieces.extend((index > 0 && !separator.is_empty()).then(|| Value::text(separator)));
            let texts = part.only(|shape| matches!(shape, Shape::Text(_) | Shape::Rope(_)));
            let is_open = texts.shapes.len() < part.shapes.len() || texts.shapes.is_empty();
            let marks = if is_open { Marks::UNKNOWN } else { part.marks & Marks::OPEN };
            pieces.push(Value { shapes: texts.shapes, ..Value::marked(marks) });
        }
        let place = self.heap.below(place, pieces.len());
        let rope = self.make(Kind::Rope, place);
        self.fill(rope, &pieces, place);
        Value { labels, marks, ..Shape::Rope(rope).into() }
    }
}

/// `None` if a part has alternatives, or the text is long.
fn plain(parts: &[Value], separator: &str) -> Option<String> {
    let mut length = 0;
    for part in parts {
        length += part.only_text()?.len() + separator.len();
    }
    let mut text = (length <= LONGEST_PLAIN).then(|| String::with_capacity(length))?;
    for (index, part) in parts.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { separator });
        append(&mut text, part.only_text()?);
    }
    Some(text)
}

/// False if there is no room for it.
pub(super) fn append(text: &mut String, ending: &str) -> bool {
    let has_room = text.len() + ending.len() <= LONGEST_TEXT;
    let ending = if has_room { ending } else { HOLE_TEXT };
    if ending != HOLE_TEXT || !text.ends_with(HOLE) {
        text.push_str(ending);
    }
    has_room
}
