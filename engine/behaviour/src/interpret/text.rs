//! Builds texts.
//!
//! A text whose parts have alternatives is kept as a *rope* of those parts. So a loop that adds to
//! a text makes one rope that holds itself, and not ever longer texts, and a report that is built
//! in twenty branches costs twenty ropes and not a million texts.

use super::Interpreter;
use super::heap::{ObjectKind, ProgramPoint};
use super::value::{Shape, Value, ValueFlags};
use crate::syntax::{HOLE, HOLE_TEXT};

/// A longer text is a rope, so that adding to it does not copy it.
const LONGEST_PLAIN: usize = 2 << 10;
/// A text that would be longer ends in a hole, and is flagged as truncated.
pub(super) const LONGEST_TEXT: usize = 4 << 20;
pub(super) const BYTES_PER_STEP: usize = 32;

impl Interpreter<'_> {
    /// Concatenates the parts as texts, with `separator` between them.
    pub(super) fn concatenate(
        &mut self,
        parts: &[Value],
        separator: &str,
        point: ProgramPoint,
    ) -> Value {
        let Value { taint, flags, .. } = self.derived(parts);
        let flags = flags & ValueFlags::INHERITED;
        if let Some(text) = plain_text(parts, separator) {
            self.spend(text.len() / BYTES_PER_STEP);
            return Value { taint, flags, ..Value::text(text) };
        }
        let mut pieces = Vec::with_capacity(parts.len());
        for (index, part) in parts.iter().enumerate() {
            if index > 0 && !separator.is_empty() {
                pieces.push(Value::text(separator));
            }
            let texts =
                part.filter_shapes(|shape| matches!(shape, Shape::Text(_) | Shape::Rope(_)));
            let may_be_anything = texts.shapes.len() < part.shapes.len() || texts.shapes.is_empty();
            let flags =
                if may_be_anything { ValueFlags::UNKNOWN } else { part.flags & ValueFlags::OPEN };
            pieces.push(Value { shapes: texts.shapes, ..Value::from_flags(flags) });
        }
        let point = self.heap.child_point(point, pieces.len());
        let rope = self.allocate(ObjectKind::Rope, point);
        self.fill(rope, &pieces, point);
        Value { taint, flags, ..Shape::Rope(rope).into() }
    }
}

/// Concatenates constant parts. Returns `None` if a part has alternatives, or if the text is long.
fn plain_text(parts: &[Value], separator: &str) -> Option<String> {
    let mut length = 0;
    for part in parts {
        length += part.only_text()?.len() + separator.len();
    }
    if length > LONGEST_PLAIN {
        return None;
    }
    let mut text = String::with_capacity(length);
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            text.push_str(separator);
        }
        append(&mut text, part.only_text()?);
    }
    Some(text)
}

/// Appends `ending`. If there is no room for it, this appends a hole and returns false.
pub(super) fn append(text: &mut String, ending: &str) -> bool {
    let has_room = text.len() + ending.len() <= LONGEST_TEXT;
    let ending = if has_room { ending } else { HOLE_TEXT };
    if ending != HOLE_TEXT || !text.ends_with(HOLE) {
        text.push_str(ending);
    }
    has_room
}
