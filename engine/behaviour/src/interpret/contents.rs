//! Finds all the taint that a value holds, however deep in its objects.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Interpreter;
use super::graph::EdgeTarget;
use super::heap::ObjectKind;
use super::ids::{NodeId, ObjectId};
use super::taint::{Features, Taint, TaintLabel};
use super::value::{Shape, Value, ValueFlags};

/// Whether the shape can hold taint besides that of the value itself.
fn has_contents(shape: &Shape) -> bool {
    matches!(shape, Shape::Object(_) | Shape::Environment(_))
}

impl Interpreter<'_> {
    /// The taint of the value and of all that it contains. A call's own objects are walked, which
    /// keeps its taint apart from that of other calls. A shared object is represented by one node,
    /// which receives all the taint that is ever stored in it.
    pub(super) fn taint_of(&mut self, value: &Value) -> Taint {
        if !value.has(has_contents) {
            return value.taint.clone();
        }
        let mut taint = value.taint.to_vec();
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<[Shape; 4]> =
            value.shapes.iter().filter(|shape| has_contents(shape)).cloned().collect();
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Environment(fact) => taint.extend_from_slice(&self.source_taint(fact)),
                Shape::Object(id) if self.heap.objects[id].is_shared => {
                    taint.extend(self.node_of(id).map(TaintLabel::of))
                }
                Shape::Object(id) if seen.insert(id) => {
                    self.depend_on(id);
                    for held in self.heap.contents(id).chain([&self.heap.objects[id].bases]) {
                        taint.extend_from_slice(&held.taint);
                        pending.extend(
                            held.shapes.iter().filter(|shape| has_contents(shape)).cloned(),
                        );
                        self.steps += held.weight() as u64;
                    }
                }
                _ => {}
            }
        }
        taint.into_iter().collect()
    }

    /// The node that stands for a shared object's contents. A class has none, since its instances
    /// do not contain it.
    fn node_of(&mut self, object: ObjectId) -> Option<NodeId> {
        let mut unconnected = Vec::new();
        let node = self.node_for(object, &mut unconnected);
        self.connect_contents(unconnected);
        node
    }

    /// Finds or adds the object's node. The contents of a new node are added to `unconnected`.
    fn node_for(
        &mut self,
        object: ObjectId,
        unconnected: &mut Vec<(Value, NodeId)>,
    ) -> Option<NodeId> {
        let data = &self.heap.objects[object];
        if data.kind == ObjectKind::Class || data.node.is_some() {
            return data.node;
        }
        let node = self.graph.add_node();
        let held = self.heap.contents(object).chain([&data.bases]);
        unconnected.extend(
            held.filter(|value| !value.taint.is_empty() || value.has(has_contents))
                .map(|value| (value.clone(), node)),
        );
        self.heap.objects[object].node = Some(node);
        Some(node)
    }

    /// Adds edges from all the taint in each value to the node that is paired with the value.
    pub(super) fn connect_contents(&mut self, mut unconnected: Vec<(Value, NodeId)>) {
        while let Some((value, node)) = unconnected.pop() {
            self.spend(value.weight());
            self.graph.connect(&value.taint, EdgeTarget::Node(node));
            for shape in value.shapes.iter() {
                let inner = match *shape {
                    Shape::Environment(fact) => self.source_taint(fact),
                    Shape::Object(object) => self
                        .node_for(object, &mut unconnected)
                        .map(TaintLabel::of)
                        .into_iter()
                        .collect(),
                    _ => continue,
                };
                self.graph.connect(&inner, EdgeTarget::Node(node));
            }
        }
    }

    pub(super) fn taint_of_all<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Taint {
        let mut taint = Taint::Empty;
        for value in values {
            taint.join(&self.taint_of(value));
            self.steps += taint.len() as u64 / 4;
        }
        taint
    }

    /// The value if it is a text, and the texts in its lists and records.
    pub(super) fn texts_in(&mut self, value: &Value) -> Vec<Value> {
        let mut texts = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![value.clone()];
        while let Some(value) = pending.pop()
            && self.spend(1)
        {
            for object in value.objects().filter(|&object| seen.insert(object)) {
                if matches!(self.heap.kind(object), ObjectKind::List | ObjectKind::Record) {
                    self.depend_on(object);
                    pending.extend(
                        self.heap.contents(object).filter(|held| !held.shapes.is_empty()).cloned(),
                    );
                }
            }
            if value.is_text() {
                texts.push(value);
            }
        }
        texts
    }

    /// An unknown value that is made from `values`, and so carries their taint.
    pub(super) fn derived<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        let mut flags = ValueFlags::UNKNOWN;
        let values =
            values.into_iter().inspect(|value| flags |= value.flags & ValueFlags::INHERITED);
        let taint = self.taint_of_all(values);
        Value { taint, ..Value::from_flags(flags) }
    }

    /// An unknown value that is a field, a line or a match of `values`.
    pub(super) fn part_of<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        self.derived(values).with_features(Features::PART)
    }
}
