//! Calls into a library that has no model for that call. What a model says of the whole library
//! decides: it is offline, or a client of some service. Otherwise it is unknown, and what it is given
//! has escaped.

use smol_str::SmolStr;

use super::Interpreter;
use super::heap::{Kind, Slot};
use super::invocation::Invocation;
use super::label::{Labels, Passage};
use super::ledger::Need;
use super::names::NameId;
use super::value::{Marks, Shape, Value};
use crate::model::Contacts;
use crate::syntax::{HOLE_TEXT, program_name};
use crate::{FactKind, Site, StopKind, Trait};

impl Interpreter<'_> {
    /// Something of a library, or what a model says that it is.
    pub(super) fn library(&mut self, name: NameId, site: &Site) -> Value {
        if self.names[name].when_read.is_empty() {
            return Shape::Library(name).into();
        }
        let models = self.names[name].when_read.clone();
        let call = Invocation::new(site.clone(), self.place_of(site));
        self.apply(&models, &call).unwrap_or_default()
    }

    pub(super) fn member_of_library(&mut self, of: NameId, name: &SmolStr, site: &Site) -> Value {
        let it = &self.names[of];
        if it.library.is_none() && it.is_imported && !it.is_made && self.is_own_name(it.package()) {
            return self.submodule(of, name);
        }
        let member = self.names.member(of, name);
        self.library(member, site)
    }

    /// What calls of the libraries among `callee` make, with the addresses that those know.
    pub(super) fn results_of(&mut self, callee: &Value) -> Value {
        let made = callee.shapes.iter().filter_map(|shape| match *shape {
            Shape::Library(name) => Some(Shape::Library(self.names.result(name))),
            Shape::Client(_) => Some(shape.clone()),
            _ => None,
        });
        made.collect()
    }

    /// `None` if the callee is of no library, or if `is_modelled` says all that there is to say.
    pub(super) fn call_library(
        &mut self,
        callee: &Value,
        call: &Invocation,
        is_modelled: bool,
    ) -> Option<Value> {
        let mut result: Option<Value> = None;
        let mut is_passed_on = false;
        for shape in callee.shapes.iter() {
            let Shape::Library(name) = *shape else { continue };
            let it = &self.names[name];
            let has_address = callee.has(|shape| matches!(shape, Shape::Client(_)));
            let answer = match it.library {
                None if is_modelled && !it.is_imported => continue,
                None => self.escape_to(name, callee, call),
                Some(model) if model.contacts.is_some() || has_address => {
                    self.call_client(name, model, callee, call)
                }
                Some(model) if is_modelled && model.receives.is_none() => continue,
                Some(_) => None,
            };
            is_passed_on |= answer.is_none();
            let mut value = answer.unwrap_or_default();
            let it = &self.names[name];
            if let Some(input) = it.library.and_then(|model| model.receives.as_deref()) {
                self.hand_to_callbacks(input, call);
            }
            if !self.names[name].is_made && !call.is_a_statement {
                value.shapes.insert(Shape::Object(self.make(Kind::Bag, call.place)));
            }
            result.get_or_insert_default().add(&value);
        }
        let mut result = result?.or(&self.results_of(callee));
        if is_passed_on {
            result.add(&self.pass_on(callee, call));
        }
        Some(result)
    }

    /// A server calls the functions that it is given with input from outside.
    pub(super) fn hand_to_callbacks(&mut self, input: &str, call: &Invocation) {
        let callbacks = self.callbacks_of(call);
        if !callbacks.shapes.is_empty() {
            let input = Value::data(self.record_source(FactKind::Receives, input, &call.site));
            self.call_each(&callbacks, &input, call);
        }
    }

    /// A call of something that is not known at all. `escapes` is false for a method that has a model.
    pub(super) fn call_unknown(
        &mut self,
        callee: &Value,
        call: &Invocation,
        escapes: bool,
    ) -> Value {
        let is_plain_data = call.receiver.is_text()
            || self.is_a(&call.receiver, Kind::List)
            || self.is_a(&call.receiver, Kind::Record) && callee.is_nothing();
        if escapes && !is_plain_data {
            self.escape_unseen(HOLE_TEXT, call);
        }
        self.pass_on(callee, call)
    }

    /// A function that could not be told is no news, unless data reaches it.
    fn escape_unseen(&mut self, name: &str, call: &Invocation) {
        if call.arguments().all(|it| {
            it.labels.is_empty()
                && it.objects().next().is_none()
                && !it.has(|it| matches!(it, Shape::Environment(_)))
        }) {
            return;
        }
        let mut call = call.clone();
        self.find_options(&mut call);
        let payload = self.payload(&call, true);
        let given = self.data_in_all(&payload);
        if !given.is_empty() {
            self.record_if(Need::Input, FactKind::Escapes, name, &call.site, &given);
        }
    }

    /// It may call the functions that it is given, keep its arguments, and give any of its data.
    fn pass_on(&mut self, callee: &Value, call: &Invocation) -> Value {
        let given = self.derived(call.arguments());
        // An unknown library that is given one setting, such as its key, is taken to use it and not to hand it back.
        let is_of_library = callee.has(|shape| matches!(shape, Shape::Library(_)));
        let is_unknown = |shape: &Shape| matches!(shape, Shape::Library(it) if self.names[*it].library.is_none());
        let mut result = given;
        if callee.has(is_unknown) {
            self.note_stop(StopKind::Used, &self.name_of(callee, call), &call.site, &result.labels);
            result = result.after(Passage::USED);
        }
        let bags = self.objects_of(&call.receiver, Kind::Bag);
        // A call whose result is dropped is made for what it changes: its object, or as in `heappush` a list.
        if call.is_a_statement && !result.labels.is_empty() {
            let lists = call
                .operands
                .first()
                .filter(|_| bags.is_empty())
                .map(|it| self.objects_of(it, Kind::List));
            for &object in bags.iter().chain(lists.iter().flatten()) {
                self.store(object, Slot::Rest, &result);
            }
        }
        let callbacks = self.callbacks_of(call);
        if call.is_a_statement && callbacks.shapes.is_empty() {
            return Value::default();
        }
        result.add(&self.derived([&call.receiver]).with_labels(&callee.labels));
        result.add(&call.receiver.only(Shape::is_a_handle).without_labels());
        if !callbacks.shapes.is_empty() {
            // A handler may be called at any later time.
            self.share(&bags.iter().copied().map(Shape::Object).collect());
            let mut event =
                self.element(&call.receiver).only(|it| !matches!(it, Shape::Library(_)));
            for argument in
                call.arguments().filter(|it| !it.has(Shape::is_own_callable) && !it.is_text())
            {
                event.add(&self.element(argument));
            }
            let returned = self.call_each(&callbacks, &event.or(&result), call);
            result.add(&if is_of_library { returned } else { self.derived([&returned]) });
            // A wrapper gives a function that does what this one does.
            if is_of_library
                && call.operands.first().is_some_and(|first| first.has(Shape::is_own_callable))
            {
                result.add(&call.operands[0].only(Shape::is_own_callable));
            }
        }
        result.shapes.add(&bags.into_iter().map(Shape::Object).collect());
        result
    }

    fn name_of(&self, callee: &Value, call: &Invocation) -> SmolStr {
        let mut libraries = callee.shapes.iter().filter_map(|shape| match shape {
            Shape::Library(name) => Some(self.names[*name].package()),
            _ => None,
        });
        libraries.next().filter(|_| call.name.is_empty()).unwrap_or(&call.name).into()
    }

    /// Gives the answer, if it is given an address.
    fn escape_to(&mut self, name: NameId, callee: &Value, call: &Invocation) -> Option<Value> {
        let it = &self.names[name];
        let package = SmolStr::new(it.package());
        // Any other name is the package's own, or stands in a sample that leaves its imports out.
        let is_a_library = it.is_imported && !self.is_own_name(&package);
        if !is_a_library {
            self.escape_unseen(&package, call);
            return None;
        }
        let mut call = call.clone();
        self.find_options(&mut call);
        let given = self.handed_over(&call, false);
        let fact = self.record(FactKind::Escapes, &package, &call.site, &given);
        self.mark(fact, Trait::Imported);
        self.run_command_lines(&call);
        let mut addresses = self.addresses_of(callee, &call);
        let is_a_url =
            |text: &&str| crate::Address::parse(text, None).is_some() && !text.contains(' ');
        if addresses.is_empty() {
            let first = self.spelled(call.operands.first()?);
            addresses.extend(first.texts().filter(is_a_url).map(SmolStr::new));
            addresses.extend(self.addresses_named(&Contacts::default(), &call));
            addresses.retain(|address| is_a_url(&&**address));
        }
        if addresses.is_empty() {
            return None;
        }
        // Its later calls may send their data there too.
        let client: Value = addresses.iter().cloned().map(Shape::Client).collect();
        for bag in
            self.objects_of(&call.receiver, Kind::Bag).into_iter().filter(|_| call.is_a_statement)
        {
            self.store(bag, Slot::Bases, &client);
        }
        let sent = self.handed_over(&call, true);
        let answer = self.request(&addresses, &sent, &call.site);
        self.save_download(&answer, &call);
        self.call_back(&call, &answer);
        Some(answer)
    }

    /// A text that begins with a known program is read as a command, and so is a program with a list of words.
    fn run_command_lines(&mut self, call: &Invocation) {
        let acts = |this: &Self, word: &str| {
            this.models.of_command(&program_name(word)).iter().any(|it| it.acts())
        };
        let words = Vec::from_iter(call.operands.iter().flat_map(|operand| self.spread(operand)));
        if words.len() > 1
            && words[0].constants().any(|program| !program.contains(' ') && acts(self, program))
        {
            self.command(&words, &call.site, call.place);
            return;
        }
        let options = call.named.iter().chain(&call.options).map(|(_, value)| value);
        for argument in words.iter().chain(options).filter(|argument| argument.is_text()) {
            let lines = self.spelled(argument).only(|shape| {
                let Shape::Text(line) = shape else { return false };
                let has_syntax = line.contains(['|', '/', '>', '$']) || line.contains(" -");
                let programs =
                    line.split(['|', ';', '&']).filter_map(|part| part.trim().split(' ').next());
                has_syntax && line.trim().contains(' ') && !line.contains("```") && { programs }
                    .any(|it| acts(self, it))
            });
            if lines.is_text() {
                self.run_line(
                    &Value { marks: lines.marks - Marks::OPEN, ..lines },
                    &call.site,
                    call.place,
                );
            }
        }
    }

    /// The data of the arguments and of the private files that they name.
    pub(super) fn handed_over(&mut self, call: &Invocation, signs_in: bool) -> Labels {
        let mut data = Labels::Empty;
        for argument in self.payload(call, signs_in) {
            data.add(&self.data_in(&argument));
            for text in self.texts_in(&argument) {
                data.add(&self.read_private_files(&text, &call.site));
            }
        }
        data
    }
}
