//! Widening keeps stored values small, so that code which mixes everything with everything still
//! reaches a fixpoint soon.
//!
//! Nothing is lost. Further texts go into one rope and further taint labels into one node, which
//! stand for them from then on.

use smallvec::SmallVec;

use super::Interpreter;
use super::files::is_private;
use super::graph::EdgeTarget;
use super::heap::{ObjectKind, ProgramPoint, Slot};
use super::taint::{Taint, TaintLabel};
use super::value::{Shape, Value};

/// More labels than this are collapsed into one.
pub(super) const MOST_LABELS: usize = 4;

impl Interpreter<'_> {
    /// Whether a slot that holds `held` must widen `value` before it joins it.
    pub(super) fn needs_widening(&self, held: &Value, value: &Value) -> bool {
        held.shapes.len() + value.shapes.len() > self.precision.most_texts
            || held.taint.len() + value.taint.len() > MOST_LABELS
    }

    /// The value that the slot at `point`, which holds `held`, joins in place of `value`.
    pub(super) fn widen(&mut self, held: &Value, value: &Value, point: ProgramPoint) -> Value {
        let mut value = if self.precision.must_coarsen(held.shapes.len()) {
            self.coarsen(value)
        } else {
            value.clone()
        };
        if held.taint.len() + value.taint.len() > MOST_LABELS && !held.taint.covers(&value.taint) {
            value.taint = self.collapse_taint(&value.taint, point);
        }
        let is_a_text = |shape: &Shape| matches!(shape, Shape::Text(_) | Shape::Rope(_));
        let new_texts = value
            .without_taint()
            .filter_shapes(|shape| is_a_text(shape) && held.shapes.binary_search(shape).is_err());
        if !new_texts.shapes.is_empty()
            && held.shapes.iter().filter(|shape| is_a_text(shape)).count() + new_texts.shapes.len()
                > self.precision.most_texts
        {
            let new_texts =
                if self.precision.is_coarse() { self.coarsen(&new_texts) } else { new_texts };
            value.flags |= new_texts.flags;
            let rope = self.allocate(ObjectKind::Choice, point);
            self.heap.objects[rope].items.resize(1, Value::default());
            let new_texts = new_texts
                .shapes
                .iter()
                .filter(|shape| **shape != Shape::Rope(rope))
                .cloned()
                .collect();
            self.store(rope, Slot::Item(0), &new_texts);
            value = value.filter_shapes(|shape| !is_a_text(shape)).or(&Shape::Rope(rope).into());
        }
        self.spend(held.weight() + value.weight());
        value
    }

    /// The same taint in fewer labels. Symbolic labels stay apart, unless there are many.
    pub(super) fn collapse_taint(&mut self, taint: &Taint, point: ProgramPoint) -> Taint {
        const MOST_SYMBOLIC: usize = 16;
        let symbolic: Taint = taint.iter().filter(|label| label.is_symbolic).copied().collect();
        if symbolic.is_empty() || symbolic.len() > MOST_SYMBOLIC {
            return self.pool_taint(taint, point);
        }
        if symbolic.len() == taint.len() {
            return symbolic;
        }
        let concrete = taint.iter().filter(|label| !label.is_symbolic).copied().collect();
        let mut collapsed = self.pool_taint(&concrete, point);
        collapsed.join(&symbolic);
        collapsed
    }

    /// One label that stands for this taint, and for all that the point has pooled before.
    pub(super) fn pool_taint(&mut self, taint: &Taint, point: ProgramPoint) -> Taint {
        let node = *self.pools.entry(point).or_insert_with(|| self.graph.add_node());
        self.graph.connect(taint, EdgeTarget::Node(node));
        Taint::One(TaintLabel::of(node))
    }

    /// Whether a text could make a finding: it is an address, a private or watched path, or a
    /// command that acts.
    pub(super) fn is_relevant(&self, text: &str) -> bool {
        text.contains("://")
            || self.models.watches(text)
            || text.contains(['/', '.']) && is_private(text)
            || text.split(['|', ';']).take(4).any(|command| {
                command.split_whitespace().next().is_some_and(|program| self.program_acts(program))
            })
    }

    /// Whether the first few shapes in these values include an address, a path, a variable or a
    /// command. Such values are worth keeping apart, and the rows of a report are not.
    pub(super) fn holds_relevant(&self, values: &[Value]) -> bool {
        const MOST_LOOKS: usize = 48;
        let mut seen = SmallVec::<[&Shape; MOST_LOOKS]>::new();
        seen.extend(values.iter().flat_map(|value| value.shapes.iter()).take(MOST_LOOKS / 2));
        let mut next = 0;
        while let Some(&shape) = seen.get(next) {
            next += 1;
            match shape {
                Shape::Text(text) if text.contains('_') && !text.contains(char::is_lowercase) => {
                    return true;
                }
                Shape::Text(text) if self.is_relevant(text) => return true,
                Shape::Object(object) => {
                    let room = MOST_LOOKS - seen.len();
                    let contents = self.heap.contents(*object).take(room);
                    seen.extend(contents.flat_map(|held| held.shapes.iter()).take(room));
                }
                _ if shape.is_a_handle() => return true,
                _ => {}
            }
        }
        false
    }

    /// Coarsens a value that has too many shapes. A precise analysis leaves every value as it is.
    pub(super) fn coarsen_if_large(&mut self, value: Value) -> Value {
        if self.precision.must_coarsen(value.shapes.len()) { self.coarsen(&value) } else { value }
    }

    /// What a coarse analysis keeps of a value: its taint, its handles, and the texts that could
    /// make a finding.
    pub(super) fn coarsen(&mut self, value: &Value) -> Value {
        let is_relevant = |shape: &Shape| match shape {
            Shape::Text(text) => self.is_relevant(text),
            // A coarse analysis puts only relevant texts into a choice.
            Shape::Rope(rope) => self.heap.kind(*rope) == ObjectKind::Choice,
            Shape::Library(name) => {
                self.names[*name].when_called.iter().any(|model| model.makes_facts())
            }
            Shape::Environment(_) => true,
            other => other.is_a_handle(),
        };
        let kept = value.filter_shapes(is_relevant);
        self.share(value);
        self.derived([value]).or(&kept)
    }

    /// Joins `value` into `held`, with widening if that is needed. Returns whether `held` has
    /// grown.
    pub(super) fn join_widening(
        &mut self,
        held: &mut Value,
        value: &Value,
        point: ProgramPoint,
        key: usize,
    ) -> bool {
        if !self.needs_widening(held, value) || held.covers(value) {
            return held.join(value);
        }
        let point = self.heap.child_point(point, key);
        let value = self.widen(held, value, point);
        held.join(&value)
    }
}
