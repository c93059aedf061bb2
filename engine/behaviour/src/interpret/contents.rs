//! All the data that a value holds, however deep.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Interpreter;
use super::graph::{NodeId, Target};
use super::heap::{Kind, ObjectId};
use super::label::{Label, Labels, Passage};
use super::value::{Marks, Shape, Value};

fn holds_more(shape: &Shape) -> bool {
    matches!(shape, Shape::Object(_) | Shape::Environment(_))
}

impl Interpreter<'_> {
    /// A call's own objects are walked, which keeps its data apart from that of other calls. For a shared
    /// object one node stands, which gets all that is ever put into it.
    pub(super) fn data_in(&mut self, value: &Value) -> Labels {
        if !value.has(holds_more) {
            return value.labels.clone();
        }
        let mut all = value.labels.to_vec();
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<[Shape; 4]> =
            value.shapes.iter().filter(|shape| holds_more(shape)).cloned().collect();
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Environment(fact) => all.extend_from_slice(&self.data_from(fact)),
                Shape::Object(id) if self.heap.objects[id].is_shared => {
                    all.extend(self.node_of(id).map(Label::of))
                }
                Shape::Object(id) if seen.insert(id) => {
                    self.watch(id);
                    for held in self.heap.contents(id).chain([&self.heap.objects[id].bases]) {
                        all.extend_from_slice(&held.labels);
                        pending.extend(held.shapes.iter().filter(|it| holds_more(it)).cloned());
                        self.steps += held.weight() as u64;
                    }
                }
                _ => {}
            }
        }
        all.into_iter().collect()
    }

    /// `None` for a class, which its instances do not hold.
    fn node_of(&mut self, object: ObjectId) -> Option<NodeId> {
        let mut unconnected = Vec::new();
        let node = self.node_for(object, &mut unconnected);
        self.connect_contents(unconnected);
        node
    }

    fn node_for(
        &mut self,
        object: ObjectId,
        unconnected: &mut Vec<(Value, NodeId)>,
    ) -> Option<NodeId> {
        let it = &self.heap.objects[object];
        if it.kind == Kind::Class || it.node.is_some() {
            return it.node;
        }
        let node = self.graph.add_node();
        let held = self.heap.contents(object).chain([&it.bases]);
        unconnected.extend(
            held.filter(|it| !it.labels.is_empty() || it.has(holds_more))
                .map(|it| (it.clone(), node)),
        );
        self.heap.objects[object].node = Some(node);
        Some(node)
    }

    /// Lets all the data in each value reach its node.
    pub(super) fn connect_contents(&mut self, mut unconnected: Vec<(Value, NodeId)>) {
        while let Some((value, node)) = unconnected.pop() {
            self.spend(value.weight());
            self.graph.connect(&value.labels, Target::Node(node));
            for shape in value.shapes.iter() {
                let inner = match *shape {
                    Shape::Environment(fact) => self.data_from(fact),
                    Shape::Object(object) => {
                        self.node_for(object, &mut unconnected).map(Label::of).into_iter().collect()
                    }
                    _ => continue,
                };
                self.graph.connect(&inner, Target::Node(node));
            }
        }
    }

    pub(super) fn data_in_all<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Labels {
        let mut all = Labels::Empty;
        for value in values {
            all.add(&self.data_in(value));
            self.steps += all.len() as u64 / 4;
        }
        all
    }

    /// The value if it is a text, and the texts in its lists and records.
    pub(super) fn texts_in(&mut self, value: &Value) -> Vec<Value> {
        let (mut texts, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), vec![value.clone()]);
        while let Some(value) = pending.pop().filter(|_| self.spend(1)) {
            for object in value.objects().filter(|&object| seen.insert(object)) {
                if matches!(self.heap.kind(object), Kind::List | Kind::Record) {
                    self.watch(object);
                    pending.extend(
                        self.heap.contents(object).filter(|it| !it.shapes.is_empty()).cloned(),
                    );
                }
            }
            texts.extend(Some(value).filter(Value::is_text));
        }
        texts
    }

    /// Something made from these in a way that is not followed.
    pub(super) fn derived<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        let mut marks = Marks::UNKNOWN;
        let values = values.into_iter().inspect(|value| marks |= value.marks & Marks::LASTING);
        let labels = self.data_in_all(values);
        Value { labels, ..Value::marked(marks) }
    }

    /// A field, a line or a match of these.
    pub(super) fn part_of<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        self.derived(values).after(Passage::PART)
    }
}
