//! Makes lists and records, and takes them apart.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Interpreter;
use super::heap::{FieldId, ObjectKind, ProgramPoint, Slot};
use super::ids::ObjectId;
use super::value::{Shape, Value, ValueFlags};
use crate::Language;

/// A list that has grown more often than this, as in a loop, joins its further items into one.
const MOST_GROWTHS: usize = 3;
/// A list joins the items beyond this number into one.
const MOST_ITEMS: usize = 4_096;

impl Interpreter<'_> {
    pub(super) fn list(&mut self, items: &[Value], point: ProgramPoint) -> Value {
        let list = self.allocate(ObjectKind::List, point);
        self.fill(list, items, point);
        list.into()
    }

    /// Stores `items` in the object by their positions.
    pub(super) fn fill(&mut self, object: ObjectId, items: &[Value], point: ProgramPoint) {
        let known = self.heap.objects[object].items.len();
        if items.len().min(MOST_ITEMS) > known
            && (known == 0 || self.heap.visit(point) <= MOST_GROWTHS)
        {
            self.heap.objects[object].items.resize(items.len().min(MOST_ITEMS), Value::default());
        }
        let room = self.heap.objects[object].items.len();
        for (index, item) in items.iter().enumerate() {
            self.store(object, if index < room { Slot::Item(index) } else { Slot::Rest }, item);
        }
    }

    pub(super) fn objects_of(&self, value: &Value, kind: ObjectKind) -> SmallVec<[ObjectId; 2]> {
        value.objects().filter(|&object| self.heap.kind(object) == kind).collect()
    }

    pub(super) fn is_a(&self, value: &Value, kind: ObjectKind) -> bool {
        value.objects().any(|object| self.heap.kind(object) == kind)
    }

    pub(super) fn items(&mut self, object: ObjectId) -> Vec<Value> {
        let count = self.heap.objects[object].items.len();
        if !self.spend(4 * count) {
            return Vec::new();
        }
        let mut items: Vec<_> = (0..count).map(|at| self.load(object, Slot::Item(at))).collect();
        let rest = self.load(object, Slot::Rest);
        if !rest.is_nothing() {
            items.push(rest);
        }
        items
    }

    /// The fields that the object has, in the order in which they were first named.
    pub(super) fn fields(&mut self, object: ObjectId) -> Vec<(SmolStr, Value)> {
        self.depend_on(object);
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
        list.kind == ObjectKind::List
            && list.is_exact
            && list.rest.is_nothing()
            && !value.flags.intersects(ValueFlags::OPEN)
    }

    /// The value's items if it is a list, or else the value itself. If it may be several lists,
    /// their items are joined by position.
    pub(super) fn spread(&mut self, value: &Value) -> Vec<Value> {
        let lists = self.objects_of(value, ObjectKind::List);
        if lists.is_empty() {
            return vec![value.clone()];
        }
        let mut items: Vec<Value> = Vec::new();
        for &list in &lists {
            for (index, item) in self.items(list).into_iter().enumerate() {
                match items.get_mut(index) {
                    Some(known) => {
                        known.join(&item);
                    }
                    None => items.push(item.with_taint(&value.taint)),
                }
            }
        }
        let other = value.without_objects(&lists);
        if !other.shapes.is_empty() || other.flags.intersects(ValueFlags::OPEN) {
            items.push(other);
        }
        items
    }

    /// Any item of the value. A text stands for its own lines, and a folder's path for the paths in
    /// it.
    pub(super) fn element(&mut self, value: &Value) -> Value {
        let mut element =
            value.filter_shapes(|shape| !matches!(shape, Shape::Object(_) | Shape::Environment(_)));
        for shape in value.shapes.iter() {
            let held = match *shape {
                Shape::Object(list) if self.heap.kind(list) == ObjectKind::List => {
                    Value::join_all(&self.items(list))
                }
                Shape::Object(record)
                    if self.heap.kind(record) == ObjectKind::Record
                        && self.language() == Language::Python =>
                {
                    self.keys(record)
                }
                Shape::Object(text) if self.heap.kind(text) == ObjectKind::Serialised => {
                    self.derived([&text.into()])
                }
                Shape::Object(other) => self.values(other),
                Shape::Environment(fact) => Value::tainted(self.source_taint(fact)),
                _ => continue,
            };
            element.join(&held);
        }
        element
    }

    /// Any key of a record.
    pub(super) fn keys(&mut self, record: ObjectId) -> Value {
        let keys: Value =
            self.fields(record).into_iter().map(|(key, _)| Shape::Text(key)).collect();
        let unnamed = self.unnamed(record);
        if unnamed.is_nothing() { keys } else { keys.or(&Value::tainted(unnamed.taint)) }
    }

    /// Anything that an object holds.
    pub(super) fn values(&mut self, object: ObjectId) -> Value {
        let named = Value::join_all(self.fields(object).iter().map(|(_, value)| value));
        named.or(&Value::join_all(&self.items(object))).or(&self.unnamed(object))
    }

    /// What an object holds under keys that are not known.
    pub(super) fn unnamed(&mut self, object: ObjectId) -> Value {
        let mut rest = self.load(object, Slot::Rest);
        for shape in self.load(object, Slot::Bases).shapes.iter() {
            if let Shape::Environment(fact) = *shape {
                rest.join(&Value::tainted(self.source_taint(fact)));
            }
        }
        rest
    }

    /// Carries out `object[key] = value`.
    pub(super) fn put(&mut self, object: ObjectId, key: &Value, value: &Value) {
        let is_computed = self.heap.kind(object) == ObjectKind::List
            || key.flags.intersects(ValueFlags::OPEN)
            || key.constants().count() < key.shapes.len().max(1);
        if is_computed {
            let value =
                if self.precision.is_coarse() { self.coarsen(value) } else { value.clone() };
            let value = value.with_taint(&key.taint);
            self.store(object, Slot::Rest, &value);
        }
        if self.heap.kind(object) != ObjectKind::List {
            for name in key.constants() {
                self.store_field(object, &name.into(), value);
            }
        }
    }

    /// Gives `object` all that `other` holds, as `update` and `...other` do.
    pub(super) fn merge(&mut self, object: ObjectId, other: &Value) {
        for source in other.objects().filter(|&source| source != object) {
            for (name, value) in self.fields(source) {
                self.store_field(object, &name, &value.with_taint(&other.taint));
            }
            for item in self.items(source) {
                self.merge_item(object, &item);
            }
            let bases = self.load(source, Slot::Bases);
            self.store(
                object,
                Slot::Bases,
                &bases.filter_shapes(|shape| matches!(shape, Shape::Environment(_))),
            );
        }
        let environment = other.filter_shapes(|shape| matches!(shape, Shape::Environment(_)));
        if !environment.shapes.is_empty() {
            self.store(object, Slot::Bases, &environment.without_taint());
        }
        if other.flags.intersects(ValueFlags::OPEN) || !other.taint.is_empty() {
            self.store(object, Slot::Rest, &Value::tainted(other.taint.clone()));
        }
    }

    /// Merges one item into the object. An item that is a pair gives a key and its value.
    fn merge_item(&mut self, object: ObjectId, item: &Value) {
        match &self.spread(item)[..] {
            [key, value] if self.is_an_exact_list(item) => self.put(object, key, value),
            _ => {
                self.store(object, Slot::Rest, item);
            }
        }
    }
}
