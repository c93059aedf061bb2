//! Keeps what is stored small, so that code which mixes everything with everything still settles soon.
//!
//! Nothing is lost. Further texts go into one rope and further labels into one node, which stand for
//! them from then on.

use smallvec::SmallVec;

use super::Interpreter;
use super::files::is_private;
use super::graph::Target;
use super::heap::{Kind, Place, Slot};
use super::label::{Label, Labels};
use super::value::{Shape, Value};
use crate::syntax::program_name;

/// More labels than this are gathered into one.
pub(super) const MOST_LABELS: usize = 4;

impl Interpreter<'_> {
    /// Whether a place that holds `held` must widen `value` before it takes it.
    pub(super) fn is_crowded(&self, held: &Value, value: &Value) -> bool {
        held.shapes.len() + value.shapes.len() > self.detail.texts_apart
            || held.labels.len() + value.labels.len() > MOST_LABELS
    }

    /// What `place`, which holds `held`, takes for `value`.
    pub(super) fn widened(&mut self, held: &Value, value: &Value, place: Place) -> Value {
        let mut value = match self.detail.outlines(held.shapes.len()) {
            true => self.outline(value),
            false => value.clone(),
        };
        if held.labels.len() + value.labels.len() > MOST_LABELS
            && !held.labels.covers(&value.labels)
        {
            value.labels = self.gathered(&value.labels, place);
        }
        let is_a_text = |shape: &Shape| matches!(shape, Shape::Text(_) | Shape::Rope(_));
        let news = value
            .without_labels()
            .only(|it| is_a_text(it) && held.shapes.binary_search(it).is_err());
        if !news.shapes.is_empty()
            && held.shapes.iter().filter(|it| is_a_text(it)).count() + news.shapes.len()
                > self.detail.texts_apart
        {
            let news = if self.detail.is_coarse() { self.outline(&news) } else { news };
            value.marks |= news.marks;
            let rope = self.make(Kind::Choice, place);
            self.heap.objects[rope].items.resize(1, Value::default());
            let news = news.shapes.iter().filter(|it| **it != Shape::Rope(rope)).cloned().collect();
            self.store(rope, Slot::Item(0), &news);
            value = value.only(|shape| !is_a_text(shape)).or(&Shape::Rope(rope).into());
        }
        self.spend(held.weight() + value.weight());
        value
    }

    /// The same data in fewer labels. Those of the present call's arguments stay apart, unless they are many.
    pub(super) fn gathered(&mut self, labels: &Labels, place: Place) -> Labels {
        const MOST_OPEN: usize = 16;
        let open: Labels = labels.iter().filter(|label| label.is_open).copied().collect();
        if open.is_empty() || open.len() > MOST_OPEN {
            return self.pooled(labels, place);
        } else if open.len() == labels.len() {
            return open;
        }
        let closed = labels.iter().filter(|label| !label.is_open).copied().collect();
        let mut gathered = self.pooled(&closed, place);
        gathered.add(&open);
        gathered
    }

    /// One label that stands for these, and for all that the place has pooled before.
    pub(super) fn pooled(&mut self, labels: &Labels, place: Place) -> Labels {
        let node = *self.pools.entry(place).or_insert_with(|| self.graph.add_node());
        self.graph.connect(labels, Target::Node(node));
        Labels::One(Label::of(node))
    }

    /// Whether a text could make a finding: it is an address, a private or watched path, or a command that acts.
    pub(super) fn is_telling(&self, text: &str) -> bool {
        let acts = |program: &str| {
            self.models.of_command(&program_name(program)).iter().any(|it| it.acts())
        };
        text.contains("://")
            || self.models.watches(text)
            || text.contains(['/', '.']) && is_private(text)
            || text
                .split(['|', ';'])
                .take(4)
                .any(|it| it.split_whitespace().next().is_some_and(acts))
    }

    /// Whether the first few things in these values have an address, a path, a variable or a command
    /// among them. Those are worth keeping apart, and the rows of a report are not.
    pub(super) fn holds_telling(&self, values: &[Value]) -> bool {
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
                Shape::Text(text) if self.is_telling(text) => return true,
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

    /// In a coarse analysis, the outline of a value that may be too many things.
    pub(super) fn thinned(&mut self, value: Value) -> Value {
        if self.detail.outlines(value.shapes.len()) { self.outline(&value) } else { value }
    }

    /// What a coarse analysis keeps of a value: its data, where it leads, and the texts that could make a finding.
    pub(super) fn outline(&mut self, value: &Value) -> Value {
        let is_telling = |shape: &Shape| match shape {
            Shape::Text(text) => self.is_telling(text),
            // A coarse analysis puts only telling texts into a choice.
            Shape::Rope(rope) => self.heap.kind(*rope) == Kind::Choice,
            Shape::Library(name) => {
                self.names[*name].when_called.iter().any(|model| model.does_something())
            }
            Shape::Environment(_) => true,
            other => other.is_a_handle(),
        };
        let kept = value.only(is_telling);
        self.share(value);
        self.derived([value]).or(&kept)
    }

    /// Adds to a value that only grows. Returns whether it did.
    pub(super) fn grow(
        &mut self,
        held: &mut Value,
        value: &Value,
        place: Place,
        key: usize,
    ) -> bool {
        if !self.is_crowded(held, value) || held.covers(value) {
            return held.add(value);
        }
        let place = self.heap.below(place, key);
        let value = self.widened(held, value, place);
        held.add(&value)
    }
}
