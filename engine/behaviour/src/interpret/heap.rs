//! Objects: lists, records, instances, scopes, and all else that code can change through another
//! name.
//!
//! An object stands for everything that one program point allocates, and only ever gains values. It
//! remembers which summaries have read it, and those are analysed again when it gains a value.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Interpreter;
use super::ids::{NodeId, ObjectId, SummaryId};
use super::set::Set;
use super::value::{Shape, Value};

/// An object with more fields than this has them indexed by name.
const FEW_FIELDS: usize = 8;

index_vec::define_index_type! {
    pub(super) struct FieldId = u32;
}

/// An expression in a context, which is one summary and one iteration of each unrolled loop.
/// Objects are keyed by the point that allocates them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct ProgramPoint {
    context: u32,
    key: usize,
}

/// The contexts of the points that belong to no code.
#[derive(Debug, Clone, Copy)]
pub(super) enum Namespace {
    Summaries,
    Slots,
    Disk,
    Environments,
    Functions,
    Classes,
}

impl ProgramPoint {
    /// A point that belongs to no code.
    pub(super) fn synthetic(namespace: Namespace, key: usize) -> Self {
        Self { context: u32::MAX - namespace as u32, key }
    }

    /// The point of another IR node in the same context.
    pub(super) fn at<T>(self, node: &T) -> Self {
        Self { context: self.context, key: std::ptr::from_ref(node).addr() }
    }
}

/// What an object stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ObjectKind {
    List,
    Record,
    Instance,
    /// What was stored in a library's object, or in a value of unknown shape.
    Opaque,
    /// A partially applied function: the function is the first item, and its first arguments
    /// follow.
    Partial,
    /// The text that a value was serialised to, from which parsing recovers the value.
    Serialised,
    /// A text whose parts are the items.
    Rope,
    /// A rope of one part, which takes the texts that widening removes from a slot.
    Choice,
    Module,
    Class,
    /// A function's variables, as the functions within it see them.
    Locals,
    /// Files by name, or variables of the environment.
    Store,
}

impl ObjectKind {
    pub(super) fn is_a_scope(self) -> bool {
        matches!(self, Self::Module | Self::Class | Self::Locals)
    }
}

/// An abstract object, which stands for all that one program point allocates.
#[derive(Debug, Clone)]
pub(super) struct Object {
    pub(super) kind: ObjectKind,
    /// The summary that made the object.
    pub(super) owner: SummaryId,
    /// Whether calls other than the one that made the object can reach it.
    pub(super) is_shared: bool,
    /// How many copies away from its original the object is.
    pub(super) generation: u8,
    /// Whether the object has exactly these items, once each.
    pub(super) is_exact: bool,
    pub(super) items: Vec<Value>,
    pub(super) fields: Vec<FieldId>,
    /// What the object holds under keys, or at positions, that are not known.
    pub(super) rest: Value,
    /// The object's class, its base classes, or anything else whose members it inherits.
    pub(super) bases: Value,
    /// The node for all the taint in a shared object, once something has asked for that.
    pub(super) node: Option<NodeId>,
    /// The scope around a scope.
    pub(super) parent: Option<ObjectId>,
    /// The summaries that have read the whole object.
    readers: Set<SummaryId>,
    /// The summaries that have read one item, the rest or the bases.
    slot_readers: Set<SummaryId>,
}

/// A named member of an object.
#[derive(Debug)]
pub(super) struct Field {
    pub(super) name: SmolStr,
    pub(super) value: Value,
    /// False while the field has only been looked up, and never stored to.
    pub(super) exists: bool,
    /// For a variable, whether a function within its scope assigns to it.
    pub(super) is_set_elsewhere: bool,
    readers: Set<SummaryId>,
}

/// A part of an object.
#[derive(Debug, Clone, Copy)]
pub(super) enum Slot {
    Field(FieldId),
    Item(usize),
    Rest,
    Bases,
}

/// All objects and their fields.
#[derive(Debug, Default)]
pub(super) struct Heap {
    pub(super) objects: IndexVec<ObjectId, Object>,
    pub(super) fields: IndexVec<FieldId, Field>,
    by_point: FxHashMap<(ProgramPoint, ObjectKind), ObjectId>,
    /// The fields of the objects that have more than a few.
    by_name: FxHashMap<(ObjectId, SmolStr), FieldId>,
    /// The index of the item that each point has appended to a list.
    appended: FxHashMap<(ObjectId, ProgramPoint), usize>,
    /// The number of the context that each point opens.
    contexts: FxHashMap<ProgramPoint, u32>,
    visits: FxHashMap<ProgramPoint, usize>,
    first_counts: FxHashMap<ProgramPoint, usize>,
}

impl Heap {
    /// How many entries the heap holds. An object counts as several.
    pub(super) fn size(&self) -> usize {
        6 * self.objects.len() + 2 * self.fields.len() + self.contexts.len()
    }

    /// The point with this key in the context that `point` opens.
    pub(super) fn child_point(&mut self, point: ProgramPoint, key: usize) -> ProgramPoint {
        let next = self.contexts.len() as u32 + 1;
        ProgramPoint { context: *self.contexts.entry(point).or_insert(next), key }
    }

    /// A point in a context of its own below `point`, for code that is analysed there.
    pub(super) fn new_context(&mut self, point: ProgramPoint, key: usize) -> ProgramPoint {
        let child_point = self.child_point(point, key);
        self.child_point(child_point, 0)
    }

    /// Counts a visit to the point, and returns the number of visits so far.
    pub(super) fn visit(&mut self, point: ProgramPoint) -> usize {
        *self.visits.entry(point).and_modify(|count| *count += 1).or_insert(1)
    }

    /// The `count` that was given the first time that this was called for the point.
    pub(super) fn first_count(&mut self, point: ProgramPoint, count: usize) -> usize {
        *self.first_counts.entry(point).or_insert(count)
    }

    /// Finds or allocates the object of this kind at the point.
    pub(super) fn object(
        &mut self,
        kind: ObjectKind,
        point: ProgramPoint,
        owner: SummaryId,
    ) -> ObjectId {
        let next = self.objects.next_idx();
        let id = *self.by_point.entry((point, kind)).or_insert(next);
        if id == next {
            self.objects.push(Object {
                kind,
                owner,
                is_shared: kind.is_a_scope() || kind == ObjectKind::Store,
                generation: 0,
                is_exact: true,
                items: Vec::new(),
                fields: Vec::new(),
                rest: Value::default(),
                bases: Value::default(),
                node: None,
                parent: None,
                readers: Set::Empty,
                slot_readers: Set::Empty,
            });
        }
        id
    }

    /// Finds or adds a field. A new field does not exist until something is stored to it.
    pub(super) fn field(&mut self, object: ObjectId, name: &SmolStr) -> FieldId {
        // Most objects have a few fields, which lie closer together than the entries of a large
        // map.
        let own = &self.objects[object].fields;
        let known = match own.len() {
            ..=FEW_FIELDS => own.iter().copied().find(|&field| self.fields[field].name == *name),
            _ => self.by_name.get(&(object, name.clone())).copied(),
        };
        if let Some(field) = known {
            return field;
        }
        let field = self.fields.push(Field {
            name: name.clone(),
            value: Value::default(),
            exists: false,
            is_set_elsewhere: false,
            readers: Set::Empty,
        });
        let own = &mut self.objects[object].fields;
        own.push(field);
        if own.len() > FEW_FIELDS {
            let new = if own.len() == FEW_FIELDS + 1 { &own[..] } else { &own[own.len() - 1..] };
            self.by_name.extend(
                new.iter().map(|&field| ((object, self.fields[field].name.clone()), field)),
            );
        }
        field
    }

    pub(super) fn kind(&self, object: ObjectId) -> ObjectKind {
        self.objects[object].kind
    }

    fn point_of_slot(&mut self, object: ObjectId, slot: Slot) -> ProgramPoint {
        let (sort, number) = match slot {
            Slot::Field(field) => (0, field.index()),
            Slot::Item(index) => (1, index),
            Slot::Rest => (2, 0),
            Slot::Bases => (3, 0),
        };
        self.child_point(
            ProgramPoint::synthetic(Namespace::Slots, object.index()),
            4 * number + sort,
        )
    }

    fn held(&self, object: ObjectId, slot: Slot) -> &Value {
        match slot {
            Slot::Field(field) => &self.fields[field].value,
            Slot::Item(index) => &self.objects[object].items[index],
            Slot::Rest => &self.objects[object].rest,
            Slot::Bases => &self.objects[object].bases,
        }
    }

    fn held_mut(&mut self, object: ObjectId, slot: Slot) -> &mut Value {
        match slot {
            Slot::Field(field) => &mut self.fields[field].value,
            Slot::Item(index) => &mut self.objects[object].items[index],
            Slot::Rest => &mut self.objects[object].rest,
            Slot::Bases => &mut self.objects[object].bases,
        }
    }

    /// All that the object holds, without its bases.
    pub(super) fn contents(&self, object: ObjectId) -> impl Iterator<Item = &Value> {
        let Object { items, fields, rest, .. } = &self.objects[object];
        items.iter().chain(fields.iter().map(|&field| &self.fields[field].value)).chain([rest])
    }
}

impl Interpreter<'_> {
    pub(super) fn allocate(&mut self, kind: ObjectKind, point: ProgramPoint) -> ObjectId {
        self.heap.object(kind, point, self.frame.summary)
    }

    /// Notes that the current summary depends on the whole object.
    pub(super) fn depend_on(&mut self, object: ObjectId) {
        let object = &mut self.heap.objects[object];
        object.readers.insert(self.frame.summary);
        self.steps += (1 + object.items.len() + object.fields.len()) as u64;
    }

    /// Reads a slot, and notes that the current summary depends on it.
    pub(super) fn load(&mut self, object: ObjectId, slot: Slot) -> Value {
        match slot {
            Slot::Field(field) => self.heap.fields[field].readers.insert(self.frame.summary),
            _ => self.heap.objects[object].slot_readers.insert(self.frame.summary),
        };
        let mut value = self.heap.held(object, slot).clone();
        let Object { kind, is_shared, .. } = self.heap.objects[object];
        if is_shared {
            value.taint.make_concrete();
        }
        if kind.is_a_scope() {
            self.share(&value);
        }
        self.spend(value.weight());
        value
    }

    /// Returns `None` if nothing was stored in the field.
    pub(super) fn load_field(&mut self, object: ObjectId, name: &SmolStr) -> Option<Value> {
        let field = self.heap.field(object, name);
        let value = self.load(object, Slot::Field(field));
        self.heap.fields[field].exists.then_some(value)
    }

    pub(super) fn store_field(&mut self, object: ObjectId, name: &SmolStr, value: &Value) -> bool {
        let field = self.heap.field(object, name);
        self.store(object, Slot::Field(field), value)
    }

    /// Stores each value under its name.
    pub(super) fn store_fields(&mut self, object: ObjectId, fields: &[(SmolStr, Value)]) {
        for (name, value) in fields {
            self.store_field(object, name, value);
        }
    }

    /// Joins the value into a slot. Returns whether the object gained anything.
    pub(super) fn store(&mut self, object: ObjectId, slot: Slot, value: &Value) -> bool {
        // One assignment can reach thousands of objects, each of which keeps a copy of a large
        // value.
        if value.weight() > self.precision.most_texts && !self.spend(0) {
            return false;
        }
        let Object { kind, owner, is_shared, .. } = self.heap.objects[object];
        let is_own = owner == self.frame.summary;
        let mut value = value.clone();
        if is_shared || !is_own {
            value.taint.make_concrete();
        }
        // A variable's objects are shared only once another function reads it.
        if !is_own || is_shared && !kind.is_a_scope() {
            self.share(&value);
        }
        if is_shared && !value.taint.is_empty() {
            // One node stands for all taint of a shared slot, so more taint does not invalidate its
            // readers.
            let point = self.heap.point_of_slot(object, slot);
            value.taint = self.pool_taint(&value.taint, point);
        }
        if kind != ObjectKind::Choice
            && !self.heap.held(object, slot).covers(&value)
            && self.needs_widening(self.heap.held(object, slot), &value)
        {
            let held = self.heap.held(object, slot).clone();
            let point = self.heap.point_of_slot(object, slot);
            value = self.widen(&held, &value, point);
        }
        let held = self.heap.held_mut(object, slot);
        let mut has_gained = held.join(&value);
        self.steps += (value.weight() + held.weight() / 16) as u64;
        if let Slot::Field(field) = slot {
            has_gained |= !std::mem::replace(&mut self.heap.fields[field].exists, true);
        }
        if has_gained {
            self.invalidate_readers(object, Some(slot));
            if let Some(node) = self.heap.objects[object].node {
                self.connect_contents(vec![(value, node)]);
            }
        }
        has_gained
    }

    /// Appends to a list. Each point appends one item, however often it is analysed.
    pub(super) fn append(&mut self, list: ObjectId, point: ProgramPoint, value: &Value) {
        let Object { items, is_exact, .. } = &mut self.heap.objects[list];
        let index = *self.heap.appended.entry((list, point)).or_insert(items.len());
        if index == items.len() {
            items.push(Value::default());
            *is_exact = false;
        }
        self.store(list, Slot::Item(index), value);
    }

    /// Notes that other calls can reach the value's objects from now on.
    pub(super) fn share(&mut self, value: &Value) {
        let is_private = |heap: &Heap, object: &ObjectId| !heap.objects[*object].is_shared;
        let mut pending: Vec<_> =
            value.objects().filter(|object| is_private(&self.heap, object)).collect();
        while let Some(object) = pending.pop() {
            if std::mem::replace(&mut self.heap.objects[object].is_shared, true) {
                continue;
            }
            let held = self.heap.contents(object).chain([&self.heap.objects[object].bases]);
            pending.extend(
                held.flat_map(Value::objects).filter(|object| is_private(&self.heap, object)),
            );
            // A caller that has copied the object must now use the object itself.
            if self.summaries.was_copied(object) {
                self.invalidate_readers(object, None);
            }
        }
    }

    /// Puts the summaries that have read the object, or this slot of it, on the worklist.
    fn invalidate_readers(&mut self, object: ObjectId, slot: Option<Slot>) {
        let Object { owner, is_shared, readers, slot_readers, .. } = &self.heap.objects[object];
        let of_slot = match slot {
            Some(Slot::Field(field)) => &self.heap.fields[field].readers,
            _ => slot_readers,
        };
        // A function's own code is analysed in order, so outside loops its reads have missed
        // nothing.
        let is_in_order = *owner == self.frame.summary && !is_shared && !self.frame.is_in_a_loop();
        for &reader in readers.iter().chain(of_slot.iter()) {
            if !(is_in_order && reader == *owner) {
                self.summaries.invalidate(reader);
            }
        }
        self.steps += (readers.len() + of_slot.len()) as u64 / 8;
    }
}

impl From<ObjectId> for Value {
    fn from(object: ObjectId) -> Self {
        Shape::Object(object).into()
    }
}
