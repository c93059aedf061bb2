//! The value that a modelled call returns.

use super::Interpreter;
use super::call::RESOLVED;
use super::heap::{ObjectKind, Slot};
use super::invocation::Invocation;
use super::taint::Features;
use super::value::{Shape, Value, ValueFlags};
use crate::model::{Model, Returns};
use crate::syntax::{ARGUMENTS, HOLE_TEXT, INPUT};
use crate::{BarrierKind, FactKind};

/// The prefix of a temporary file's made-up name. The real name is random, so a number tells such
/// files apart.
pub(super) const TEMPORARY: &str = "/tmp/random-name-";

impl Interpreter<'_> {
    /// The value that a model says the call returns. `produced` is the value of the call's effects.
    pub(super) fn returned_by(
        &mut self,
        model: &Model,
        call: &Invocation,
        produced: Option<&Value>,
    ) -> Option<Value> {
        if let Some(text) = &model.text {
            return Some(Value::text(text));
        }
        if model.signs {
            let clients = self.addresses_of(&Value::default(), call).into_iter().map(Shape::Client);
            return Some(Value::unknown().or(&clients.collect()));
        }
        let returns = model.returns?;
        if returns == Returns::Nothing && !self.notes_stops() {
            return Some(Value::unknown());
        }
        let given: Vec<Value> = match &model.from[..] {
            [] => call.operands.clone(),
            from => call.select(from).into_iter().cloned().collect(),
        };
        let nothing = Value::default();
        let nth = |index: usize| given.get(index).unwrap_or(&nothing);
        let inputs = given.iter().chain(produced);
        let point = call.point;
        let value = match returns {
            Returns::Nothing => {
                self.note_sanitiser(model, call);
                Value::unknown()
            }
            Returns::Same => Value::join_all(inputs),
            Returns::Whole => self.derived(inputs),
            Returns::Serialised if nth(0).objects().next().is_some() => {
                self.serialise(nth(0), call)
            }
            Returns::Serialised => self.derived(inputs),
            Returns::Parsed => self.deserialise(nth(0), produced),
            Returns::Part => self.part_of(inputs),
            Returns::Quoted => Value::join_all(inputs).with_features(Features::QUOTED),
            Returns::Path => {
                self.path_of(&given, point).with_taint(&produced.unwrap_or(&nothing).taint)
            }
            Returns::Folder => self.folder_of(nth(0), point),
            Returns::Words => match &given[..] {
                [only] => only.clone(),
                words => self.concatenate(words, " ", point),
            },
            Returns::Concatenation => {
                let items: Vec<_> = given.iter().flat_map(|value| self.spread(value)).collect();
                if self.is_a(nth(0), ObjectKind::List)
                    && !model.from.is_empty()
                    && call.receiver == *nth(0)
                {
                    self.list(&items, point)
                } else {
                    self.concatenate(&items, "", point)
                }
            }
            Returns::Joined => self.joined(&given, point),
            Returns::Formatted => self.formatted(nth(0), given.get(1..).unwrap_or_default(), call),
            Returns::Replaced => self.replaced(nth(0), nth(1), nth(2), point),
            Returns::Split => self.split(nth(0), nth(1), point),
            Returns::Member if given.len() < 2 => self.element(nth(0)),
            Returns::Member => self.member(nth(0), nth(1), &call.site).or(nth(2)),
            Returns::Item => {
                Value::join_all(&Vec::from_iter(given.iter().map(|value| self.element(value))))
            }
            Returns::List if given.is_empty() => self.list(&[], point),
            Returns::List => Value::join_all(inputs),
            Returns::Collection => self.collection(&given, call),
            Returns::Keys | Returns::Values | Returns::Entries => {
                self.entries(nth(0), returns, call)
            }
            Returns::Numbered => self.zipped(&[Value::unknown(), nth(0).clone()], call),
            Returns::Zipped => self.zipped(&given, call),
            Returns::Module => self.import_computed(nth(0), call),
            Returns::Client => self.client(&given, call),
            Returns::Object => produced.cloned().unwrap_or_default(),
            Returns::Temporary => Value::text(format!("{TEMPORARY}{}", call.site.span.start)),
            Returns::Callback => self.mapped(nth(0), call),
            Returns::Promise => self.promise(call),
            Returns::Partial => self.partial(&given, call),
            Returns::Arguments => self.passed_to_script(ARGUMENTS),
            Returns::Input => self.passed_to_script(INPUT),
        };
        self.spend(value.weight());
        Some(value)
    }

    /// Notes a stop for a call whose result holds nothing of its arguments.
    fn note_sanitiser(&mut self, model: &Model, call: &Invocation) {
        let taint = self.taint_of_all(call.arguments().chain([&call.receiver, &call.piped]));
        let modelled_name = [&model.call, &model.name, &model.command].into_iter().flatten().next();
        let name = if call.name.is_empty() {
            modelled_name.map_or("", String::as_str)
        } else {
            &call.name
        };
        self.note_stop(BarrierKind::Ends, name, &call.site, &taint);
    }

    /// Serialises a value to a text that remembers its objects, so that parsing can recover them.
    fn serialise(&mut self, value: &Value, call: &Invocation) -> Value {
        for record in self.objects_of(value, ObjectKind::Record) {
            self.run_conversions(record, call);
        }
        let is_an_object = |shape: &Shape| matches!(shape, Shape::Object(_));
        let text = self.allocate(ObjectKind::Serialised, call.point);
        self.store(text, Slot::Bases, &value.filter_shapes(is_an_object));
        let others = self.derived([&value.filter_shapes(|shape| !is_an_object(shape))]);
        Value::unknown().or(&text.into()).or(&others)
    }

    /// Parses a value. A text that the package has serialised gives its original objects back.
    fn deserialise(&mut self, value: &Value, produced: Option<&Value>) -> Value {
        let texts = self.objects_of(value, ObjectKind::Serialised);
        let written: Vec<_> = texts.iter().map(|&text| self.load(text, Slot::Bases)).collect();
        let others = value.without_objects(&texts);
        self.derived([&others].into_iter().chain(produced)).or(&Value::join_all(&written))
    }

    /// Imports each module that `path` may name.
    fn import_computed(&mut self, path: &Value, call: &Invocation) -> Value {
        let paths = self.expanded(path);
        if paths.texts().any(|path| path.starts_with("data:")) {
            self.record_fact(FactKind::Evaluates, HOLE_TEXT, &call.site, &paths.taint);
        }
        let modules: Vec<_> =
            paths.texts_or_hole().iter().map(|path| self.import(path, &call.site)).collect();
        Value::join_all(&modules)
    }

    /// Runs a promise's executor, and returns what the executor resolves the promise with.
    fn promise(&mut self, call: &Invocation) -> Value {
        let promise = self.allocate(ObjectKind::Record, call.point);
        self.share(&promise.into());
        let executor = self.callbacks_of(call);
        self.call_each(&executor, &Shape::Resolver(promise).into(), call);
        self.load_field(promise, &RESOLVED).unwrap_or_default()
    }

    /// Applies the first of the `given` values partially to the others.
    fn partial(&mut self, given: &[Value], call: &Invocation) -> Value {
        let nothing = Value::default();
        let nth = |index: usize| given.get(index).unwrap_or(&nothing);
        let partial = self.allocate(ObjectKind::Partial, call.point);
        // The first argument of `bind` is the function's receiver, and not one of its arguments.
        let is_bound = call.receiver == *nth(0) && !call.receiver.is_nothing();
        let handles = nth(1).filter_shapes(|shape| is_bound && shape.is_a_handle()).without_taint();
        let function = nth(0).clone().or(&handles);
        let others = given.iter().skip(1 + usize::from(is_bound)).cloned();
        let items: Vec<_> = [function].into_iter().chain(others).collect();
        self.fill(partial, &items, call.point);
        self.store_fields(partial, &call.named);
        partial.into()
    }

    fn collection(&mut self, given: &[Value], call: &Invocation) -> Value {
        let record = self.allocate(ObjectKind::Record, call.point);
        for other in given {
            self.merge(record, other);
        }
        self.store_fields(record, &call.named);
        record.into()
    }

    fn entries(&mut self, of: &Value, which: Returns, call: &Invocation) -> Value {
        let mut pairs = Vec::new();
        let mut rest =
            of.filter_shapes(|shape| !matches!(shape, Shape::Object(_) | Shape::Environment(_)));
        for shape in of.shapes.iter() {
            match *shape {
                Shape::Object(object) => {
                    let fields = self.fields(object).into_iter();
                    pairs.extend(
                        fields.map(|(key, value)| (Value::text(key), value.with_taint(&of.taint))),
                    );
                    rest.join(&self.unnamed(object).or(&Value::join_all(&self.items(object))));
                }
                Shape::Environment(fact) => {
                    rest.join(&Value::tainted(self.source_taint(fact)));
                }
                _ => {}
            }
        }
        if !rest.shapes.is_empty() || rest.flags.intersects(ValueFlags::OPEN) {
            pairs.push((Value::tainted(rest.taint.clone()), rest));
        }
        let mut items = Vec::with_capacity(pairs.len());
        for (index, (key, value)) in pairs.into_iter().enumerate() {
            let point = self.heap.child_point(call.point, index);
            items.push(match which {
                Returns::Keys => key,
                Returns::Values => value,
                _ => self.list(&[key, value], point),
            });
        }
        let list = self.allocate(ObjectKind::List, call.point);
        self.fill(list, &items, call.point);
        // The list is not exact, since more may be put into the record later.
        self.heap.objects[list].is_exact = false;
        list.into()
    }

    fn zipped(&mut self, lists: &[Value], call: &Invocation) -> Value {
        let columns: Vec<_> = lists.iter().map(|list| self.iteration_values(list)).collect();
        let count = columns.iter().map(Vec::len).max().unwrap_or(0);
        let is_exact =
            lists.iter().all(|list| list.shapes.is_empty() || self.is_an_exact_list(list));
        // Lists of unknown lengths may not line up as they were written.
        let is_aligned = is_exact || columns.iter().filter(|column| column.len() > 1).count() < 2;
        let joined_columns: Vec<_> = columns.iter().map(Value::join_all).collect();
        let row_count = if is_aligned { count } else { 1 };
        let mut rows = Vec::new();
        for index in 0..row_count {
            let item = |(column, joined): (&Vec<Value>, &Value)| match column.get(index) {
                Some(item) if is_aligned => item.clone(),
                _ => joined.clone(),
            };
            let row: Vec<_> = columns.iter().zip(&joined_columns).map(item).collect();
            let point = self.heap.child_point(call.point, index);
            rows.push(self.list(&row, point));
        }
        let list = self.allocate(ObjectKind::List, call.point);
        self.fill(list, &rows, call.point);
        self.heap.objects[list].is_exact &=
            is_exact && lists.iter().any(|list| !list.shapes.is_empty());
        list.into()
    }

    /// Calls the callbacks of a method such as `map` or `then`, and returns their results.
    fn mapped(&mut self, over: &Value, call: &Invocation) -> Value {
        let callbacks = self.callbacks_of(call);
        if callbacks.shapes.is_empty() {
            return self.derived([over]).or(&over.filter_shapes(Shape::is_a_handle));
        }
        // To a promise's `then`, a list is one value.
        let is_a_promise = matches!(&*call.name, "then" | "catch");
        if !self.is_a(over, ObjectKind::List) || is_a_promise {
            let mut event = if is_a_promise { over.clone() } else { self.element(over) };
            if call.name == "catch" {
                event.join(&self.frame.outcome.thrown);
                for shape in over.shapes.iter() {
                    if let Shape::Connection(fact) = *shape {
                        event.taint.join(&self.source_taint(fact));
                    }
                }
            }
            let returned = self.call_each(&callbacks, &event, call);
            // After `then`, a `catch` is still given the server's response.
            return returned.or(&over
                .filter_shapes(|shape| matches!(shape, Shape::Connection(_)))
                .without_taint());
        }
        let items = self.unrolled_items(call.point, over);
        let start = self.steps;
        let mut results = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let is_last = self.steps - start >= self.precision.steps_per_loop;
            let item = if is_last { Value::join_all(&items[index..]) } else { item.clone() };
            let iteration = call.at_same_site(self.heap.child_point(call.point, index + 1));
            results.push(self.call_each(&callbacks, &item, &iteration));
            if is_last {
                break;
            }
        }
        if call.name == "flatMap" {
            results = results.iter().flat_map(|result| self.spread(result)).collect();
        }
        let list = self.allocate(ObjectKind::List, call.point);
        self.fill(list, &results, call.point);
        self.heap.objects[list].is_exact &=
            self.is_an_exact_list(over) && results.len() == items.len();
        list.into()
    }

    /// Makes a client for the addresses. The arguments that it is made with are sent with each
    /// request.
    fn client(&mut self, addresses: &[Value], call: &Invocation) -> Value {
        let addresses = Value::join_all(addresses);
        let mut client = if addresses.is_nothing() {
            Value::default()
        } else {
            self.expanded(&addresses)
                .texts_or_hole()
                .into_iter()
                .map(|address| Shape::Client(address.into()))
                .collect()
        };
        let opaque = self.allocate(ObjectKind::Opaque, call.point);
        let payload = self.payload(call, true);
        let data = self.derived(&payload);
        self.store(opaque, Slot::Rest, &data);
        client.shapes.insert(Shape::Object(opaque));
        client
    }
}
