//! `of[key]`, for each thing that `of` may be.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Interpreter;
use super::heap::{Kind, ObjectId, Place, Realm, Slot};
use super::invocation::Invocation;
use super::label::{Labels, Passage};
use super::ledger::{Need, WHOLE_ENVIRONMENT};
use super::returns::TEMPORARY;
use super::value::{Marks, Shape, Value};
use crate::model::Usage;
use crate::syntax::HOLE;
use crate::{FactKind, Site, Trait};

impl Interpreter<'_> {
    pub(super) fn member(&mut self, of: &Value, key: &Value, site: &Site) -> Value {
        let mut value = Value::default();
        let is_of_environment = of.has(|shape| matches!(shape, Shape::Environment(_)));
        let names = if is_of_environment {
            self.spelled(key)
        } else {
            self.spelled_if_few(key).unwrap_or_default()
        };
        for name in names.texts_or_hole() {
            let one = match name.contains(HOLE) {
                true => self.members_like(of, name, &key.labels, site),
                false => self.data_member(of, &name.into(), site),
            };
            self.spend(value.weight());
            value.add(&one);
        }
        value
    }

    /// The members whose names fit a text with holes.
    fn members_like(&mut self, of: &Value, pattern: &str, key: &Labels, site: &Site) -> Value {
        let start = pattern.split(HOLE).next().unwrap_or_default();
        let end = pattern.rsplit(HOLE).next().unwrap_or_default();
        let mut value = of.only(|shape| matches!(shape, Shape::Library(_)) || shape.is_a_handle());
        if of.is_text() {
            value.marks |= Marks::UNKNOWN;
        }
        if of.has(|shape| matches!(shape, Shape::Environment(_))) {
            // The key has the environment's data if it comes from walking through all of it.
            value.add(&self.environment_variable(pattern, site).with_labels(key));
        }
        for object in of.objects() {
            if self.heap.kind(object) == Kind::Serialised {
                value.add(&self.derived([&object.into()]));
                continue;
            }
            let classes = self.load(object, Slot::Bases);
            for holder in [object].into_iter().chain(classes.objects()) {
                let mut fields = self.fields(holder);
                fields.retain(|(name, _)| name.starts_with(start) && name.ends_with(end));
                let found = Value::either(fields.iter().map(|(_, field)| field));
                value.add(&self.bound(found, object));
            }
            value.add(&Value::either(&self.items(object)));
        }
        value
    }

    pub(super) fn data_member(&mut self, of: &Value, name: &SmolStr, site: &Site) -> Value {
        let found = self.named_member(of, name, site);
        let models = self.models.of_member(Usage::Read, self.language(), name);
        let is_a_field =
            found.is_text() || self.is_a(of, Kind::Instance) || self.is_a(of, Kind::Record);
        if !models.is_empty() && !is_a_field {
            let call = Invocation::new(site.clone(), self.place_of(site));
            let call = Invocation { receiver: of.clone(), name: name.clone(), ..call };
            return self.apply(&models, &call).unwrap_or_default();
        }
        let mut value = match of.shapes[..] {
            [Shape::Object(object)] => self.bound(found, object),
            _ if found.has(Shape::is_own_callable) => {
                Value::either(&Vec::from_iter(of.objects().map(|it| self.bound(found.clone(), it))))
                    .or(&found)
            }
            _ => found,
        };
        if value.has(|shape| matches!(shape, Shape::Method(..))) {
            value = self.through_getters(value, site);
        }
        value.marks |= of.marks & (Marks::UNKNOWN | Marks::LASTING);
        if of.marks.contains(Marks::SETTING) || of.is_text() && value.shapes.is_empty() {
            value.marks |= Marks::UNKNOWN;
        }
        let part = self.picked(&of.labels, name, site);
        value.with_labels(&part)
    }

    /// The part of some data that has this name. Of a copy of the environment, that is one variable.
    fn picked(&mut self, data: &Labels, name: &str, site: &Site) -> Labels {
        let is_a_variable =
            name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
        if data.is_empty() || !is_a_variable {
            return data.after(Passage::PART);
        }
        let variable = self.record_if(Need::Environment, FactKind::Environment, name, site, data);
        let mut part = data.after(Passage::PART | Passage::NAMED);
        part.add(&self.data_from(variable));
        part
    }

    /// What the value's shapes have under this name, without the value's own labels.
    pub(super) fn named_member(&mut self, of: &Value, name: &SmolStr, site: &Site) -> Value {
        let mut value = Value::default();
        for shape in of.shapes.iter() {
            let one = match *shape {
                Shape::Object(object) => self.member_of_object(object, name, site),
                Shape::Library(library) => self.member_of_library(library, name, site),
                Shape::Function(_) if name == "prototype" => shape.clone().into(),
                Shape::Function(closure) => {
                    let properties = self.properties_of(closure);
                    self.load_field(properties, name).unwrap_or_default()
                }
                Shape::Environment(_) => self.environment_variable(name, site),
                // The first of what a walk through a folder gives is a path in it.
                Shape::Text(ref path) if name == "0" && path.contains(['/', '.']) => {
                    shape.clone().into()
                }
                Shape::Text(ref path) if name == "1" && path.starts_with(TEMPORARY) => {
                    shape.clone().into()
                }
                Shape::File(ref path) if name == "path" || name == "name" => Value::text(path),
                // A process's `stdin` is as good as the process.
                _ if shape.is_a_handle() => shape.clone().into(),
                _ => continue,
            };
            self.spend(1 + value.weight() / 8);
            value.add(&one);
        }
        value
    }

    fn member_of_object(&mut self, object: ObjectId, name: &SmolStr, site: &Site) -> Value {
        let kind = self.heap.kind(object);
        if kind == Kind::List {
            let Ok(index) = name.parse::<usize>() else { return Value::default() };
            let list = &self.heap.objects[object];
            if !list.is_exact || index >= list.items.len() {
                return Value::either(&self.items(object));
            }
            return self.load(object, Slot::Item(index)).or(&self.load(object, Slot::Rest));
        }
        if kind == Kind::Serialised {
            return self.part_of([&object.into()]);
        }
        let own = self.load_field(object, name);
        let is_own = own.is_some();
        let mut rest = self.load(object, Slot::Rest);
        rest.labels = self.picked(&rest.labels, name, site);
        let mut value = own.unwrap_or_default().or(&rest);
        if !is_own || kind == Kind::Instance {
            let bases = self.load(object, Slot::Bases);
            value.add(&self.member_of_bases(&bases, name, is_own, site));
        }
        // What a library's object has under a name is a part of it.
        if kind == Kind::Bag && !is_own {
            value.shapes.insert(Shape::Object(object));
        }
        value
    }

    pub(super) fn member_of_bases(
        &mut self,
        bases: &Value,
        name: &SmolStr,
        is_known: bool,
        site: &Site,
    ) -> Value {
        if bases.shapes.is_empty() {
            return Value::default();
        }
        let (found, others) = self.search_bases(bases, name);
        match found {
            None if !is_known => self.named_member(&others, name, site),
            _ => found.unwrap_or_default(),
        }
    }

    /// The member that the nearest of these classes or modules has.
    pub(super) fn inherited(&mut self, bases: &Value, name: &SmolStr) -> Option<Value> {
        bases.objects().next()?;
        self.search_bases(bases, name).0
    }

    /// Also gives the bases that are not the package's own.
    fn search_bases(&mut self, bases: &Value, name: &SmolStr) -> (Option<Value>, Value) {
        let (mut found, mut others) = (None::<Value>, Value::default());
        let mut seen = FxHashSet::default();
        let mut pending = bases.shapes.to_vec();
        while let Some(base) = pending.pop() {
            match base {
                Shape::Object(scope) if seen.insert(scope) => match self.load_field(scope, name) {
                    Some(member) => _ = found.get_or_insert_default().add(&member),
                    None => pending.extend_from_slice(&self.load(scope, Slot::Bases).shapes),
                },
                Shape::Function(closure) => {
                    pending.push(Shape::Object(self.properties_of(closure)))
                }
                Shape::Object(_) => {}
                other => _ = others.shapes.insert(other),
            }
            self.spend(1);
        }
        (found, others)
    }

    /// With each method among the shapes tied to the object.
    fn bound(&mut self, member: Value, object: ObjectId) -> Value {
        let needs_it = |shape: &Shape| match shape {
            Shape::Function(closure) => self.summaries.code_of(*closure).receiver.is_some(),
            _ => false,
        };
        if self.heap.kind(object).is_a_scope() || !member.has(needs_it) {
            return member;
        }
        let tie = |shape: &Shape| match shape {
            Shape::Function(closure) if needs_it(shape) => Shape::Method(*closure, object),
            _ => shape.clone(),
        };
        let shapes = member.shapes.iter().map(tie).collect();
        self.share(&object.into());
        Value { shapes, ..member }
    }

    fn through_getters(&mut self, member: Value, site: &Site) -> Value {
        let is_a_getter = |this: &Self, shape: &Shape| match shape {
            Shape::Method(closure, _) => this.summaries.code_of(*closure).is_a_getter,
            _ => false,
        };
        let getters = member.only(|shape| is_a_getter(self, shape));
        let others = member.only(|shape| !is_a_getter(self, shape));
        let call = Invocation::new(site.clone(), self.place_of(site));
        others.or(&self.call_own(&getters, &call).unwrap_or_default())
    }

    /// A list without its first items.
    pub(super) fn tail(&mut self, value: &Value, skipped: usize, place: Place) -> Value {
        if !self.is_a(value, Kind::List) {
            return if skipped > 0 { self.part_of([value]) } else { self.derived([value]) };
        }
        let items = self.spread(value);
        // The last may stand for several.
        let is_exact = self.is_an_exact_list(value);
        let skipped = skipped.min(items.len().saturating_sub(usize::from(!is_exact)));
        let list = self.make(Kind::List, place);
        self.fill(list, &items[skipped..], place);
        self.heap.objects[list].is_exact &= is_exact;
        list.into()
    }

    pub(super) fn place_of(&mut self, site: &Site) -> Place {
        let start = self.heap.below(self.frame.place, site.span.start);
        self.heap.below(start, site.span.end)
    }

    pub(super) fn environment_variable(&mut self, name: &str, site: &Site) -> Value {
        if let Some(known) = self.models.value_of_variable(name) {
            return Value::text(known);
        } else if name == WHOLE_ENVIRONMENT {
            let fact =
                self.record_if(Need::Output, FactKind::Environment, name, site, &Labels::Empty);
            return Shape::Environment(fact).into();
        }
        let labels = self.record_source(FactKind::Environment, name, site);
        let exported = self.exported();
        let set = self.load_field(exported, &name.into()).unwrap_or_default();
        let unnamed = self.load(exported, Slot::Rest).labels.after(Passage::PART | Passage::NAMED);
        Value { labels, ..Value::marked(Marks::SETTING) }.or(&set).with_labels(&unnamed)
    }

    /// Sets a variable of the environment.
    pub(super) fn export(&mut self, name: &Value, value: &Value) {
        let exported = self.exported();
        let labels = self.data_in(value);
        self.put(
            exported,
            name,
            &Value { labels, ..value.only(|it| matches!(it, Shape::Text(_) | Shape::Rope(_))) },
        );
    }

    /// What a document's sample sets says nothing of what the scripts, or other samples, get.
    pub(super) fn exported(&mut self) -> ObjectId {
        let origin = &self.frame.origin;
        let key = if origin.traits.has(Trait::Documented) { origin.snippet.index() + 1 } else { 0 };
        self.make(Kind::Store, Place::of(Realm::Environments, key))
    }
}
