//! Evaluates `of[key]`, for each shape that `of` may have.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Interpreter;
use super::fact_table::{Precondition, WHOLE_ENVIRONMENT};
use super::heap::{Namespace, ObjectKind, ProgramPoint, Slot};
use super::ids::ObjectId;
use super::invocation::Invocation;
use super::returns::TEMPORARY;
use super::taint::{Features, Taint};
use super::value::{Shape, Value, ValueFlags};
use crate::model::Usage;
use crate::syntax::HOLE;
use crate::{FactKind, Site, Trait};

impl Interpreter<'_> {
    pub(super) fn member(&mut self, of: &Value, key: &Value, site: &Site) -> Value {
        let mut value = Value::default();
        let is_of_environment = of.has(|shape| matches!(shape, Shape::Environment(_)));
        let names = if is_of_environment {
            self.expanded(key)
        } else {
            self.expanded_if_few(key).unwrap_or_default()
        };
        for name in names.texts_or_hole() {
            let member = if name.contains(HOLE) {
                self.members_like(of, name, &key.taint, site)
            } else {
                self.read_member(of, &name.into(), site)
            };
            self.spend(value.weight());
            value.join(&member);
        }
        value
    }

    /// The members whose names fit a text with holes.
    fn members_like(&mut self, of: &Value, pattern: &str, key: &Taint, site: &Site) -> Value {
        let start = pattern.split(HOLE).next().unwrap_or_default();
        let end = pattern.rsplit(HOLE).next().unwrap_or_default();
        let mut value =
            of.filter_shapes(|shape| matches!(shape, Shape::Library(_)) || shape.is_a_handle());
        if of.is_text() {
            value.flags |= ValueFlags::UNKNOWN;
        }
        if of.has(|shape| matches!(shape, Shape::Environment(_))) {
            // The key has the environment's data if it comes from walking through all of it.
            value.join(&self.environment_variable(pattern, site).with_taint(key));
        }
        for object in of.objects() {
            if self.heap.kind(object) == ObjectKind::Serialised {
                value.join(&self.derived([&object.into()]));
                continue;
            }
            let classes = self.load(object, Slot::Bases);
            for holder in [object].into_iter().chain(classes.objects()) {
                let mut fields = self.fields(holder);
                fields.retain(|(name, _)| name.starts_with(start) && name.ends_with(end));
                let found = Value::join_all(fields.iter().map(|(_, field)| field));
                value.join(&self.bound(found, object));
            }
            value.join(&Value::join_all(&self.items(object)));
        }
        value
    }

    /// Reads the member with a constant name. This applies models and getters, and propagates the
    /// taint of `of`.
    pub(super) fn read_member(&mut self, of: &Value, name: &SmolStr, site: &Site) -> Value {
        let found = self.named_member(of, name, site);
        let models = self.models.of_member(Usage::Read, self.language(), name);
        let is_a_field = found.is_text()
            || self.is_a(of, ObjectKind::Instance)
            || self.is_a(of, ObjectKind::Record);
        if !models.is_empty() && !is_a_field {
            let call = Invocation::new(site.clone(), self.point_of(site));
            let call = Invocation { receiver: of.clone(), name: name.clone(), ..call };
            return self.apply_models(&models, &call).unwrap_or_default();
        }
        let mut value = match of.shapes[..] {
            [Shape::Object(object)] => self.bound(found, object),
            _ if found.has(Shape::is_own_callable) => {
                let bound: Vec<_> =
                    of.objects().map(|object| self.bound(found.clone(), object)).collect();
                Value::join_all(&bound).or(&found)
            }
            _ => found,
        };
        if value.has(|shape| matches!(shape, Shape::Method(..))) {
            value = self.through_getters(value, site);
        }
        value.flags |= of.flags & (ValueFlags::UNKNOWN | ValueFlags::INHERITED);
        if of.flags.contains(ValueFlags::CONFIGURABLE) || of.is_text() && value.shapes.is_empty() {
            value.flags |= ValueFlags::UNKNOWN;
        }
        let part = self.taint_of_part(&of.taint, name, site);
        value.with_taint(&part)
    }

    /// The taint of the part with this name. In a copy of the environment, such a part is one
    /// variable.
    fn taint_of_part(&mut self, taint: &Taint, name: &str, site: &Site) -> Taint {
        let is_a_variable =
            name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
        if taint.is_empty() || !is_a_variable {
            return taint.with_features(Features::PART);
        }
        let variable = self.record_fact_if(
            Precondition::IsReachedByEnvironment,
            FactKind::Environment,
            name,
            site,
            taint,
        );
        let mut part = taint.with_features(Features::PART | Features::NAMED);
        part.join(&self.source_taint(variable));
        part
    }

    /// What the value's shapes have under this name, without the value's own taint.
    pub(super) fn named_member(&mut self, of: &Value, name: &SmolStr, site: &Site) -> Value {
        let mut value = Value::default();
        for shape in of.shapes.iter() {
            let member = match *shape {
                Shape::Object(object) => self.member_of_object(object, name, site),
                Shape::Library(library) => self.member_of_library(library, name, site),
                Shape::Function(_) if name == "prototype" => shape.clone().into(),
                Shape::Function(closure) => {
                    let properties = self.properties_of(closure);
                    self.load_field(properties, name).unwrap_or_default()
                }
                Shape::Environment(_) => self.environment_variable(name, site),
                // The first item that a walk through a folder gives is a path in that folder.
                Shape::Text(ref path) if name == "0" && path.contains(['/', '.']) => {
                    shape.clone().into()
                }
                Shape::Text(ref path) if name == "1" && path.starts_with(TEMPORARY) => {
                    shape.clone().into()
                }
                Shape::File(ref path) if name == "path" || name == "name" => Value::text(path),
                // A member of a handle, such as a process's `stdin`, stands for the handle.
                _ if shape.is_a_handle() => shape.clone().into(),
                _ => continue,
            };
            self.spend(1 + value.weight() / 8);
            value.join(&member);
        }
        value
    }

    fn member_of_object(&mut self, object: ObjectId, name: &SmolStr, site: &Site) -> Value {
        let kind = self.heap.kind(object);
        if kind == ObjectKind::List {
            let Ok(index) = name.parse::<usize>() else { return Value::default() };
            let list = &self.heap.objects[object];
            if !list.is_exact || index >= list.items.len() {
                return Value::join_all(&self.items(object));
            }
            return self.load(object, Slot::Item(index)).or(&self.load(object, Slot::Rest));
        }
        if kind == ObjectKind::Serialised {
            return self.part_of([&object.into()]);
        }
        let own = self.load_field(object, name);
        let is_own = own.is_some();
        let mut rest = self.load(object, Slot::Rest);
        rest.taint = self.taint_of_part(&rest.taint, name, site);
        let mut value = own.unwrap_or_default().or(&rest);
        if !is_own || kind == ObjectKind::Instance {
            let bases = self.load(object, Slot::Bases);
            value.join(&self.member_of_bases(&bases, name, is_own, site));
        }
        // A member of a library's object stands for that object.
        if kind == ObjectKind::Opaque && !is_own {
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

    /// Searches the bases for a member. Also returns the bases that are not the package's own.
    fn search_bases(&mut self, bases: &Value, name: &SmolStr) -> (Option<Value>, Value) {
        let (mut found, mut others) = (None::<Value>, Value::default());
        let mut seen = FxHashSet::default();
        let mut pending = bases.shapes.to_vec();
        while let Some(base) = pending.pop() {
            match base {
                Shape::Object(scope) if seen.insert(scope) => match self.load_field(scope, name) {
                    Some(member) => {
                        found.get_or_insert_default().join(&member);
                    }
                    None => pending.extend_from_slice(&self.load(scope, Slot::Bases).shapes),
                },
                Shape::Function(closure) => {
                    pending.push(Shape::Object(self.properties_of(closure)))
                }
                Shape::Object(_) => {}
                other => {
                    others.shapes.insert(other);
                }
            }
            self.spend(1);
        }
        (found, others)
    }

    /// Binds each method among the member's shapes to the object.
    fn bound(&mut self, member: Value, object: ObjectId) -> Value {
        let is_a_method = |shape: &Shape| match shape {
            Shape::Function(closure) => self.summaries.code_of(*closure).receiver.is_some(),
            _ => false,
        };
        if self.heap.kind(object).is_a_scope() || !member.has(is_a_method) {
            return member;
        }
        let bind = |shape: &Shape| match shape {
            Shape::Function(closure) if is_a_method(shape) => Shape::Method(*closure, object),
            _ => shape.clone(),
        };
        let shapes = member.shapes.iter().map(bind).collect();
        self.share(&object.into());
        Value { shapes, ..member }
    }

    /// Replaces each getter among the member's shapes by its result.
    fn through_getters(&mut self, member: Value, site: &Site) -> Value {
        let is_a_getter = |shape: &Shape| match shape {
            Shape::Method(closure, _) => self.summaries.code_of(*closure).is_a_getter,
            _ => false,
        };
        let getters = member.filter_shapes(is_a_getter);
        let others = member.filter_shapes(|shape| !is_a_getter(shape));
        let call = Invocation::new(site.clone(), self.point_of(site));
        others.or(&self.call_own(&getters, &call).unwrap_or_default())
    }

    /// A list without its first items.
    pub(super) fn tail(&mut self, value: &Value, skipped: usize, point: ProgramPoint) -> Value {
        if !self.is_a(value, ObjectKind::List) {
            return if skipped > 0 { self.part_of([value]) } else { self.derived([value]) };
        }
        let items = self.spread(value);
        // The last item of an inexact list may stand for several, so it is never skipped.
        let is_exact = self.is_an_exact_list(value);
        let skipped = skipped.min(items.len().saturating_sub(usize::from(!is_exact)));
        let list = self.allocate(ObjectKind::List, point);
        self.fill(list, &items[skipped..], point);
        self.heap.objects[list].is_exact &= is_exact;
        list.into()
    }

    /// The point of a site in the current context, for use where there is no IR node.
    pub(super) fn point_of(&mut self, site: &Site) -> ProgramPoint {
        let start = self.heap.child_point(self.frame.point, site.span.start);
        self.heap.child_point(start, site.span.end)
    }

    pub(super) fn environment_variable(&mut self, name: &str, site: &Site) -> Value {
        if let Some(known) = self.models.value_of_variable(name) {
            return Value::text(known);
        }
        if name == WHOLE_ENVIRONMENT {
            let fact = self.record_fact_if(
                Precondition::ReachesSink,
                FactKind::Environment,
                name,
                site,
                &Taint::Empty,
            );
            return Shape::Environment(fact).into();
        }
        let taint = self.record_source(FactKind::Environment, name, site);
        let exported = self.exported();
        let set = self.load_field(exported, &name.into()).unwrap_or_default();
        let unnamed =
            self.load(exported, Slot::Rest).taint.with_features(Features::PART | Features::NAMED);
        Value { taint, ..Value::from_flags(ValueFlags::CONFIGURABLE) }.or(&set).with_taint(&unnamed)
    }

    /// Sets a variable of the environment.
    pub(super) fn export(&mut self, name: &Value, value: &Value) {
        let exported = self.exported();
        let taint = self.taint_of(value);
        let texts = value.filter_shapes(|shape| matches!(shape, Shape::Text(_) | Shape::Rope(_)));
        self.put(exported, name, &Value { taint, ..texts });
    }

    /// The object that holds exported variables. Each sample in a document has its own, since what
    /// it sets reaches neither the scripts nor other samples.
    pub(super) fn exported(&mut self) -> ObjectId {
        let origin = &self.frame.origin;
        let key = if origin.traits.has(Trait::Documented) { origin.snippet.index() + 1 } else { 0 };
        self.allocate(ObjectKind::Store, ProgramPoint::synthetic(Namespace::Environments, key))
    }
}
