//! Makes lists and records, and takes them apart.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Interpreter;
use super::heap::{FieldId, Kind, ObjectId, Place, Slot};
use super::value::{Marks, Shape, Value};
use crate::Language;

/// A list that is made longer than before more often than this, as in a loop, keeps its further items as one.
const MOST_GROWTHS: usize = 3;
/// So does a longer list.
const MOST_ITEMS: usize = 4_096;

impl Interpreter<'_> {
    pub(super) fn list(&mut self, items: &[Value], place: Place) -> Value {
        let list = self.make(Kind::List, place);
        self.fill(list, items, place);
        list.into()
    }

    pub(super) fn fill(&mut self, object: ObjectId, items: &[Value], place: Place) {
        let known = self.heap.objects[object].items.len();
        if items.len().min(MOST_ITEMS) > known
            && (known == 0 || self.heap.visit(place) <= MOST_GROWTHS)
        {
            self.heap.objects[object].items.resize(items.len().min(MOST_ITEMS), Value::default());
        }
        let room = self.heap.objects[object].items.len();
        for (index, item) in items.iter().enumerate() {
            self.store(object, if index < room { Slot::Item(index) } else { Slot::Rest }, item);
        }
    }

    pub(super) fn objects_of(&self, value: &Value, kind: Kind) -> SmallVec<[ObjectId; 2]> {
        value.objects().filter(|&object| self.heap.kind(object) == kind).collect()
    }

    pub(super) fn is_a(&self, value: &Value, kind: Kind) -> bool {
        value.objects().any(|object| self.heap.kind(object) == kind)
    }

    pub(super) fn items(&mut self, object: ObjectId) -> Vec<Value> {
        let count = self.heap.objects[object].items.len();
        if !self.spend(4 * count) {
            return Vec::new();
        }
        let mut items = Vec::from_iter((0..count).map(|at| self.load(object, Slot::Item(at))));
        items.extend(Some(self.load(object, Slot::Rest)).filter(|rest| !rest.is_nothing()));
        items
    }

    /// Those that exist, in the order in which they were first named.
    pub(super) fn fields(&mut self, object: ObjectId) -> Vec<(SmolStr, Value)> {
        self.watch(object);
        let mut fields = self.heap.objects[object].fields.clone();
        fields.retain(|&field| self.heap.fields[field].exists);
        let load =
            |id: FieldId| (self.heap.fields[id].name.clone(), self.load(object, Slot::Field(id)));
        fields.into_iter().map(load).collect()
    }

    /// Whether the value is surely one list, with nothing appended to it.
    pub(super) fn is_an_exact_list(&self, value: &Value) -> bool {
        let [Shape::Object(list)] = value.shapes[..] else { return false };
        let list = &self.heap.objects[list];
        list.kind == Kind::List
            && list.is_exact
            && list.rest.is_nothing()
            && !value.marks.intersects(Marks::OPEN)
    }

    /// Its items if it is a list, or else itself. Of several lists, each item may be any of theirs.
    pub(super) fn spread(&mut self, value: &Value) -> Vec<Value> {
        let lists = self.objects_of(value, Kind::List);
        if lists.is_empty() {
            return vec![value.clone()];
        }
        let mut all: Vec<Value> = Vec::new();
        for &list in &lists {
            for (index, item) in self.items(list).into_iter().enumerate() {
                match all.get_mut(index) {
                    Some(known) => _ = known.add(&item),
                    None => all.push(item.with_labels(&value.labels)),
                }
            }
        }
        let other = value.only(|shape| !matches!(shape, Shape::Object(it) if lists.contains(it)));
        if !other.shapes.is_empty() || other.marks.intersects(Marks::OPEN) {
            all.push(other);
        }
        all
    }

    /// Any of its items. A text's are its lines or a folder's paths, which it stands for itself.
    pub(super) fn element(&mut self, value: &Value) -> Value {
        let mut element =
            value.only(|shape| !matches!(shape, Shape::Object(_) | Shape::Environment(_)));
        for shape in value.shapes.iter() {
            let held = match *shape {
                Shape::Object(list) if self.heap.kind(list) == Kind::List => {
                    Value::either(&self.items(list))
                }
                Shape::Object(record)
                    if self.heap.kind(record) == Kind::Record
                        && self.language() == Language::Python =>
                {
                    self.keys(record)
                }
                Shape::Object(text) if self.heap.kind(text) == Kind::Serialised => {
                    self.derived([&text.into()])
                }
                Shape::Object(other) => self.values(other),
                Shape::Environment(fact) => Value::data(self.data_from(fact)),
                _ => continue,
            };
            element.add(&held);
        }
        element
    }

    /// Any key of a record.
    pub(super) fn keys(&mut self, record: ObjectId) -> Value {
        let keys: Value =
            self.fields(record).into_iter().map(|(key, _)| Shape::Text(key)).collect();
        let unnamed = self.unnamed(record);
        if unnamed.is_nothing() { keys } else { keys.or(&Value::data(unnamed.labels)) }
    }

    /// Anything that an object holds.
    pub(super) fn values(&mut self, object: ObjectId) -> Value {
        let named = Value::either(self.fields(object).iter().map(|(_, value)| value));
        named.or(&Value::either(&self.items(object))).or(&self.unnamed(object))
    }

    /// What an object holds under keys that are not known.
    pub(super) fn unnamed(&mut self, object: ObjectId) -> Value {
        let mut rest = self.load(object, Slot::Rest);
        for shape in self.load(object, Slot::Bases).shapes.iter() {
            if let Shape::Environment(fact) = *shape {
                rest.add(&Value::data(self.data_from(fact)));
            }
        }
        rest
    }

    /// `object[key] = value`.
    pub(super) fn put(&mut self, object: ObjectId, key: &Value, value: &Value) {
        let is_computed = self.heap.kind(object) == Kind::List
            || key.marks.intersects(Marks::OPEN)
            || key.constants().count() < key.shapes.len().max(1);
        if is_computed {
            let value = if self.detail.is_coarse() { self.outline(value) } else { value.clone() };
            let value = value.with_labels(&key.labels);
            self.store(object, Slot::Rest, &value);
        }
        for name in
            key.constants().filter(|_| self.heap.kind(object) != Kind::List).collect::<Vec<_>>()
        {
            self.store_field(object, &name.into(), value);
        }
    }

    /// Gives `object` all that `other` holds, as `update` and `...other` do.
    pub(super) fn merge(&mut self, object: ObjectId, other: &Value) {
        for source in other.objects().filter(|&source| source != object) {
            for (name, value) in self.fields(source) {
                self.store_field(object, &name, &value.with_labels(&other.labels));
            }
            for item in self.items(source) {
                self.merge_item(object, &item);
            }
            let bases = self.load(source, Slot::Bases);
            self.store(object, Slot::Bases, &bases.only(|it| matches!(it, Shape::Environment(_))));
        }
        let environment = other.only(|shape| matches!(shape, Shape::Environment(_)));
        if !environment.shapes.is_empty() {
            self.store(object, Slot::Bases, &environment.without_labels());
        }
        if other.marks.intersects(Marks::OPEN) || !other.labels.is_empty() {
            self.store(object, Slot::Rest, &Value::data(other.labels.clone()));
        }
    }

    /// A pair is a key and its value.
    fn merge_item(&mut self, object: ObjectId, item: &Value) {
        match &self.spread(item)[..] {
            [key, value] if self.is_an_exact_list(item) => self.put(object, key, value),
            _ => _ = self.store(object, Slot::Rest, item),
        }
    }
}
