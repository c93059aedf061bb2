//! Keeps what is stored small, so that code which mixes everything with everything still settles soon.
//!
//! Nothing is lost. Further texts go into one rope and further labels into one node, which stand for
//! them from then on. Too many objects of a kind become one that holds all that they did.

use super::Interpreter;
use super::files::is_private;
use super::graph::Target;
use super::heap::{Kind, ObjectId, Place, Slot};
use super::label::{Label, Labels};
use super::value::{Shape, Value};
use crate::syntax::program_name;

impl Interpreter<'_> {
    /// Whether a place that holds `held` must widen `value` before it takes it.
    pub(super) fn is_crowded(&self, held: &Value, value: &Value) -> bool {
        held.shapes.len() + value.shapes.len() > self.detail.objects_apart
            || held.labels.len() + value.labels.len() > self.detail.values_apart
    }

    /// What `place`, which holds `held`, takes for `value`.
    pub(super) fn widened(&mut self, held: &Value, value: &Value, place: Place) -> Value {
        let mut value = self.heap.settled(value);
        let news: Labels = value
            .labels
            .iter()
            .filter(|it| held.labels.binary_search(it).is_err())
            .copied()
            .collect();
        if !news.is_empty() && held.labels.len() + news.len() > self.detail.values_apart {
            value.labels = self.pooled(&news, place);
        }
        let is_a_text = |shape: &Shape| matches!(shape, Shape::Text(_) | Shape::Rope(_));
        let news = value
            .without_labels()
            .only(|it| is_a_text(it) && held.shapes.binary_search(it).is_err());
        if !news.shapes.is_empty()
            && held.shapes.iter().filter(|it| is_a_text(it)).count() + news.shapes.len()
                > self.detail.values_apart
        {
            let news = if self.detail.is_coarse { self.outline(&news) } else { news };
            value.marks |= news.marks;
            let rope = self.make(Kind::Choice, place);
            self.heap.objects[rope].items.resize(1, Value::default());
            let news = news.shapes.iter().filter(|it| **it != Shape::Rope(rope)).cloned().collect();
            self.store(rope, Slot::Item(0), &news);
            value = value.only(|shape| !is_a_text(shape)).or(&Shape::Rope(rope).into());
        }
        if value.objects().any(|object| held.shapes.binary_search(&Shape::Object(object)).is_err())
        {
            let all = self.heap.settled(&held.without_labels().or(&value));
            for kind in [Kind::List, Kind::Record, Kind::Bag, Kind::Instance] {
                let alike = self.objects_of(&all, kind);
                self.crowds
                    .extend((alike.len() > self.detail.objects_apart).then(|| alike.to_vec()));
            }
        }
        self.spend(held.weight() + value.weight());
        value
    }

    /// One label that stands for these, and for all that the place has pooled before.
    pub(super) fn pooled(&mut self, labels: &Labels, place: Place) -> Labels {
        let node = *self.pools.entry(place).or_insert_with(|| self.graph.add_node());
        self.graph.connect(labels, Target::Node(node));
        Labels::One(Label::of(node))
    }

    /// Whether a text could make a finding: it is an address, a private path or a command that acts.
    pub(super) fn is_telling(&self, text: &str) -> bool {
        let acts = |program: &str| {
            self.models.of_command(&program_name(program)).iter().any(|it| it.acts())
        };
        text.contains("://")
            || text.contains(['/', '.']) && is_private(text)
            || text
                .split(['|', ';'])
                .take(4)
                .any(|it| it.split_whitespace().next().is_some_and(acts))
    }

    /// In a coarse analysis, the outline of a value that may be too many things.
    pub(super) fn thinned(&mut self, value: Value) -> Value {
        const MOST_SHAPES: usize = 8;
        if self.detail.is_coarse && value.shapes.len() > MOST_SHAPES {
            self.outline(&value)
        } else {
            value
        }
    }

    /// What a coarse analysis keeps of a value: its data, where it leads, and the texts that could make a finding.
    pub(super) fn outline(&mut self, value: &Value) -> Value {
        let is_telling = |shape: &Shape| match shape {
            Shape::Text(text) => self.is_telling(text),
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

    /// Makes one object of each crowd. No summary is being worked out meanwhile.
    pub(super) fn merge_crowds(&mut self) {
        while let Some(crowd) = self.crowds.pop().filter(|_| self.has_steps()) {
            crowd[1..].iter().for_each(|&other| self.merge_objects(crowd[0], other));
        }
    }

    fn merge_objects(&mut self, one: ObjectId, other: ObjectId) {
        let (one, other) = (self.heap.objects.settled(one), self.heap.objects.settled(other));
        let (kept, gone) = (one.min(other), one.max(other));
        if kept == gone {
            return;
        }
        self.share(&Value::from(kept).or(&gone.into()));
        let (old, readers) = self.heap.redirect(gone, kept);
        readers.into_iter().for_each(|reader| self.summaries.queue(reader));
        if let Some(node) = old.node {
            self.connect_contents(vec![(kept.into(), node)]);
        }
        let it = &mut self.heap.objects[kept];
        it.is_exact &= old.is_exact && old.items.len() == it.items.len();
        it.items.resize(it.items.len().max(old.items.len()), Value::default());
        for (index, item) in old.items.iter().enumerate() {
            self.store(kept, Slot::Item(index), item);
        }
        for field in old.fields {
            if self.heap.fields[field].exists {
                let (name, value) =
                    (self.heap.fields[field].name.clone(), self.heap.fields[field].value.clone());
                self.store_field(kept, &name, &value);
            }
        }
        self.store(kept, Slot::Rest, &old.rest);
        self.store(kept, Slot::Bases, &old.bases);
    }
}
