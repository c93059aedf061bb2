//! What a modelled call gives.

use super::Interpreter;
use super::call::RESOLVED;
use super::heap::{Kind, Slot};
use super::invocation::Invocation;
use super::label::Passage;
use super::value::{Marks, Shape, Value};
use crate::model::{Model, Returns};
use crate::syntax::{ARGUMENTS, HOLE_TEXT, INPUT};
use crate::{FactKind, StopKind};

/// A temporary file's real name is random. This one tells it from others.
pub(super) const TEMPORARY: &str = "/tmp/random-name-";

impl Interpreter<'_> {
    /// `produced` is what the call's effects give.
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
        let (all, place) = (given.iter().chain(produced), call.place);
        let value = match returns {
            Returns::Nothing => {
                let data = self.data_in_all(call.arguments().chain([&call.receiver, &call.piped]));
                let name = [&model.call, &model.name, &model.command].into_iter().flatten().next();
                let name = if call.name.is_empty() { name.map_or("", |it| it) } else { &call.name };
                self.note_stop(StopKind::Ends, name, &call.site, &data);
                Value::unknown()
            }
            Returns::Same => Value::either(all),
            Returns::Whole => self.derived(all),
            Returns::Serialised if nth(0).objects().next().is_some() => {
                for record in self.objects_of(nth(0), Kind::Record) {
                    self.keep_as_text(record, call);
                }
                let text = self.make(Kind::Serialised, place);
                self.store(text, Slot::Bases, &nth(0).only(|it| matches!(it, Shape::Object(_))));
                Value::unknown()
                    .or(&text.into())
                    .or(&self.derived([&nth(0).only(|it| !matches!(it, Shape::Object(_)))]))
            }
            Returns::Serialised => self.derived(all),
            Returns::Parsed => {
                let texts = self.objects_of(nth(0), Kind::Serialised);
                let written =
                    Vec::from_iter(texts.iter().map(|&text| self.load(text, Slot::Bases)));
                let others =
                    nth(0).only(|shape| !matches!(shape, Shape::Object(it) if texts.contains(it)));
                self.derived([&others].into_iter().chain(produced)).or(&Value::either(&written))
            }
            Returns::Part => self.part_of(all),
            Returns::Quoted => Value::either(all).after(Passage::QUOTED),
            Returns::Path => {
                self.path_of(&given, place).with_labels(&produced.unwrap_or(&nothing).labels)
            }
            Returns::Folder => self.folder_of(nth(0), place),
            Returns::Words => match &given[..] {
                [only] => only.clone(),
                words => self.concatenate(words, " ", place),
            },
            Returns::Concatenation => {
                let items = Vec::from_iter(given.iter().flat_map(|value| self.spread(value)));
                match self.is_a(nth(0), Kind::List)
                    && !model.from.is_empty()
                    && call.receiver == *nth(0)
                {
                    true => self.list(&items, place),
                    false => self.concatenate(&items, "", place),
                }
            }
            Returns::Joined => self.joined(&given, place),
            Returns::Formatted => self.formatted(nth(0), given.get(1..).unwrap_or_default(), call),
            Returns::Replaced => self.replaced(nth(0), nth(1), nth(2), place),
            Returns::Split => self.split(nth(0), nth(1), place),
            Returns::Member if given.len() < 2 => self.element(nth(0)),
            Returns::Member => self.member(nth(0), nth(1), &call.site).or(nth(2)),
            Returns::Item => {
                Value::either(&Vec::from_iter(given.iter().map(|it| self.element(it))))
            }
            Returns::List if given.is_empty() => self.list(&[], place),
            Returns::List => Value::either(all),
            Returns::Collection => self.collection(&given, call),
            Returns::Keys | Returns::Values | Returns::Entries => {
                self.entries(nth(0), returns, call)
            }
            Returns::Numbered => self.zipped(&[Value::unknown(), nth(0).clone()], call),
            Returns::Zipped => self.zipped(&given, call),
            Returns::Module => {
                let paths = self.spelled(nth(0));
                if paths.texts().any(|path| path.starts_with("data:")) {
                    self.record(FactKind::Evaluates, HOLE_TEXT, &call.site, &paths.labels);
                }
                Value::either(&Vec::from_iter(
                    paths.texts_or_hole().iter().map(|it| self.import(it, &call.site)),
                ))
            }
            Returns::Client => self.client(&given, call),
            Returns::Temporary => Value::text(format!("{TEMPORARY}{}", call.site.span.start)),
            Returns::Callback => self.mapped(nth(0), call),
            Returns::Promise => {
                let promise = self.make(Kind::Record, place);
                self.share(&promise.into());
                let executor = self.callbacks_of(call);
                self.call_each(&executor, &Shape::Resolver(promise).into(), call);
                self.load_field(promise, &RESOLVED).unwrap_or_default()
            }
            Returns::Partial => {
                let partial = self.make(Kind::Partial, place);
                // The object that `bind` is given first is the function's own.
                let is_bound = call.receiver == *nth(0) && !call.receiver.is_nothing();
                let function = nth(0)
                    .clone()
                    .or(&nth(1).only(|it| is_bound && it.is_a_handle()).without_labels());
                let others = given.iter().skip(1 + usize::from(is_bound)).cloned();
                self.fill(partial, &Vec::from_iter([function].into_iter().chain(others)), place);
                call.named
                    .iter()
                    .for_each(|(name, value)| _ = self.store_field(partial, name, value));
                partial.into()
            }
            Returns::Arguments => self.handed_to_script(ARGUMENTS),
            Returns::Input => self.handed_to_script(INPUT),
        };
        self.spend(value.weight());
        Some(value)
    }

    fn collection(&mut self, given: &[Value], call: &Invocation) -> Value {
        let record = self.make(Kind::Record, call.place);
        given.iter().for_each(|other| self.merge(record, other));
        call.named.iter().for_each(|(name, value)| _ = self.store_field(record, name, value));
        record.into()
    }

    fn entries(&mut self, of: &Value, which: Returns, call: &Invocation) -> Value {
        let mut pairs = Vec::new();
        let mut rest = of.only(|shape| !matches!(shape, Shape::Object(_) | Shape::Environment(_)));
        for shape in of.shapes.iter() {
            match *shape {
                Shape::Object(object) => {
                    let fields = self.fields(object).into_iter();
                    pairs.extend(
                        fields
                            .map(|(key, value)| (Value::text(key), value.with_labels(&of.labels))),
                    );
                    rest.add(&self.unnamed(object).or(&Value::either(&self.items(object))));
                }
                Shape::Environment(fact) => _ = rest.add(&Value::data(self.data_from(fact))),
                _ => {}
            }
        }
        if !rest.shapes.is_empty() || rest.marks.intersects(Marks::OPEN) {
            pairs.push((Value::data(rest.labels.clone()), rest));
        }
        let mut items = Vec::with_capacity(pairs.len());
        for (index, (key, value)) in pairs.into_iter().enumerate() {
            let place = self.heap.below(call.place, index);
            items.push(match which {
                Returns::Keys => key,
                Returns::Values => value,
                _ => self.list(&[key, value], place),
            });
        }
        let list = self.make(Kind::List, call.place);
        self.fill(list, &items, call.place);
        // It is exact only as far as nothing is put into the record later.
        self.heap.objects[list].is_exact = false;
        list.into()
    }

    fn zipped(&mut self, lists: &[Value], call: &Invocation) -> Value {
        let columns = Vec::from_iter(lists.iter().map(|list| self.rounds_over(list)));
        let count = columns.iter().map(Vec::len).max().unwrap_or(0);
        let is_exact =
            lists.iter().all(|list| list.shapes.is_empty() || self.is_an_exact_list(list));
        // Lists of unknown lengths may not line up as they were written.
        let is_aligned = is_exact || columns.iter().filter(|column| column.len() > 1).count() < 2;
        let any = Vec::from_iter(columns.iter().map(Value::either));
        let mut rows = Vec::new();
        for index in 0..if is_aligned { count } else { 1 } {
            let item = |(column, any): (&Vec<Value>, &Value)| {
                column.get(index).filter(|_| is_aligned).unwrap_or(any).clone()
            };
            let (row, place) = (
                Vec::from_iter(columns.iter().zip(&any).map(item)),
                self.heap.below(call.place, index),
            );
            rows.push(self.list(&row, place));
        }
        let list = self.make(Kind::List, call.place);
        self.fill(list, &rows, call.place);
        self.heap.objects[list].is_exact &=
            is_exact && lists.iter().any(|list| !list.shapes.is_empty());
        list.into()
    }

    fn mapped(&mut self, over: &Value, call: &Invocation) -> Value {
        let callbacks = self.callbacks_of(call);
        if callbacks.shapes.is_empty() {
            return self.derived([over]).or(&over.only(Shape::is_a_handle));
        }
        // To a promise's `then`, a list is one value.
        if !self.is_a(over, Kind::List) || matches!(&*call.name, "then" | "catch") {
            let is_a_promise = matches!(&*call.name, "then" | "catch");
            let mut event = if is_a_promise { over.clone() } else { self.element(over) };
            if call.name == "catch" {
                event.add(&self.frame.outcome.thrown);
                for shape in over.shapes.iter() {
                    if let Shape::Connection(fact) = *shape {
                        event.labels.add(&self.data_from(fact));
                    }
                }
            }
            let returned = self.call_each(&callbacks, &event, call);
            // After `then`, a `catch` is still given the server's answer.
            return returned
                .or(&over.only(|shape| matches!(shape, Shape::Connection(_))).without_labels());
        }
        let (items, start) = (self.rounds_at(call.place, over), self.steps);
        let mut results = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let is_last = self.steps - start >= self.detail.steps_per_loop;
            let item = if is_last { Value::either(&items[index..]) } else { item.clone() };
            let round = call.beside(self.heap.below(call.place, index + 1));
            results.push(self.call_each(&callbacks, &item, &round));
            if is_last {
                break;
            }
        }
        if call.name == "flatMap" {
            results = results.iter().flat_map(|result| self.spread(result)).collect();
        }
        let list = self.make(Kind::List, call.place);
        self.fill(list, &results, call.place);
        self.heap.objects[list].is_exact &=
            self.is_an_exact_list(over) && results.len() == items.len();
        list.into()
    }

    /// What it is made with goes along with each request.
    fn client(&mut self, addresses: &[Value], call: &Invocation) -> Value {
        let addresses = Value::either(addresses);
        let mut client = match addresses.is_nothing() {
            true => Value::default(),
            false => self
                .spelled(&addresses)
                .texts_or_hole()
                .into_iter()
                .map(|it| Shape::Client(it.into()))
                .collect(),
        };
        let (bag, payload) = (self.make(Kind::Bag, call.place), self.payload(call, true));
        let data = self.derived(&payload);
        self.store(bag, Slot::Rest, &data);
        client.shapes.insert(Shape::Object(bag));
        client
    }
}
