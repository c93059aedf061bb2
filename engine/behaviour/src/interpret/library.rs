//! Calls into a library that has no model for that call. A model of the whole library may say that
//! it is offline, or a client of some service. Without such a model the library is unknown, and the
//! call's arguments escape to it.

use smol_str::SmolStr;

use super::Interpreter;
use super::fact_table::Precondition;
use super::heap::{ObjectKind, Slot};
use super::invocation::Invocation;
use super::names::NameId;
use super::taint::{Features, Taint};
use super::value::{Shape, Value, ValueFlags};
use crate::model::Contacts;
use crate::syntax::{HOLE_TEXT, program_name};
use crate::{BarrierKind, FactKind, Site, Trait};

impl Interpreter<'_> {
    /// The value of a library's name: what a model says that it is, or else the name itself.
    pub(super) fn library(&mut self, name: NameId, site: &Site) -> Value {
        if self.names[name].when_read.is_empty() {
            return Shape::Library(name).into();
        }
        let models = self.names[name].when_read.clone();
        let call = Invocation::new(site.clone(), self.point_of(site));
        self.apply_models(&models, &call).unwrap_or_default()
    }

    pub(super) fn member_of_library(&mut self, of: NameId, name: &SmolStr, site: &Site) -> Value {
        let owner = &self.names[of];
        if owner.library.is_none()
            && owner.is_imported
            && !owner.is_call_result
            && self.is_own_name(owner.package())
        {
            return self.submodule(of, name);
        }
        let member = self.names.member(of, name);
        self.library(member, site)
    }

    /// The objects that calls of the libraries in `callee` return, with the addresses that the
    /// callee knows.
    pub(super) fn results_of(&mut self, callee: &Value) -> Value {
        let made = callee.shapes.iter().filter_map(|shape| match *shape {
            Shape::Library(name) => Some(Shape::Library(self.names.result(name))),
            Shape::Client(_) => Some(shape.clone()),
            _ => None,
        });
        made.collect()
    }

    /// Returns `None` if the callee belongs to no library, or if `is_modelled` and the models say
    /// everything about the call.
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
            let qualified = &self.names[name];
            let has_address = callee.has(|shape| matches!(shape, Shape::Client(_)));
            let response = match qualified.library {
                None if is_modelled && !qualified.is_imported => continue,
                None => self.escape_to(name, callee, call),
                Some(model) if model.contacts.is_some() || has_address => {
                    self.call_client(name, model, callee, call)
                }
                Some(model) if is_modelled && model.receives.is_none() => continue,
                Some(_) => None,
            };
            is_passed_on |= response.is_none();
            let mut value = response.unwrap_or_default();
            let qualified = &self.names[name];
            if let Some(input) = qualified.library.and_then(|model| model.receives.as_deref()) {
                self.pass_to_callbacks(input, call);
            }
            if !self.names[name].is_call_result && !call.is_a_statement {
                value.shapes.insert(Shape::Object(self.allocate(ObjectKind::Opaque, call.point)));
            }
            result.get_or_insert_default().join(&value);
        }
        let mut result = result?.or(&self.results_of(callee));
        if is_passed_on {
            result.join(&self.propagate_by_default(callee, call));
        }
        Some(result)
    }

    /// Calls the functions among the arguments with input from outside, as a server does.
    pub(super) fn pass_to_callbacks(&mut self, input: &str, call: &Invocation) {
        let callbacks = self.callbacks_of(call);
        if !callbacks.shapes.is_empty() {
            let input = Value::tainted(self.record_source(FactKind::Receives, input, &call.site));
            self.call_each(&callbacks, &input, call);
        }
    }

    /// Calls something that is not known at all. `escapes` is false for a method that has a model.
    pub(super) fn call_unknown(
        &mut self,
        callee: &Value,
        call: &Invocation,
        escapes: bool,
    ) -> Value {
        let is_plain_data = call.receiver.is_text()
            || self.is_a(&call.receiver, ObjectKind::List)
            || self.is_a(&call.receiver, ObjectKind::Record) && callee.is_nothing();
        if escapes && !is_plain_data {
            self.escape_to_unresolved(HOLE_TEXT, call);
        }
        self.propagate_by_default(callee, call)
    }

    /// Records an escape to a function that could not be resolved, but only if taint reaches it.
    fn escape_to_unresolved(&mut self, name: &str, call: &Invocation) {
        let may_be_tainted = |argument: &Value| {
            !argument.taint.is_empty()
                || argument.objects().next().is_some()
                || argument.has(|shape| matches!(shape, Shape::Environment(_)))
        };
        if !call.arguments().any(may_be_tainted) {
            return;
        }
        let mut call = call.clone();
        self.find_options(&mut call);
        let payload = self.payload(&call, true);
        let given = self.taint_of_all(&payload);
        if !given.is_empty() {
            self.record_fact_if(
                Precondition::IsReached,
                FactKind::Escapes,
                name,
                &call.site,
                &given,
            );
        }
    }

    /// Propagates taint through a call without a model. The callee may call the functions that it
    /// is given, keep its arguments, and return any of their taint.
    fn propagate_by_default(&mut self, callee: &Value, call: &Invocation) -> Value {
        let mut result = self.derived(call.arguments());
        // An unknown library that is given one setting, such as its key, is taken to use the
        // setting and not to return it.
        let is_unknown = |shape: &Shape| match *shape {
            Shape::Library(name) => self.names[name].library.is_none(),
            _ => false,
        };
        if callee.has(is_unknown) {
            self.note_stop(
                BarrierKind::Used,
                &self.name_of(callee, call),
                &call.site,
                &result.taint,
            );
            result = result.with_features(Features::USED);
        }
        let opaque_objects = self.objects_of(&call.receiver, ObjectKind::Opaque);
        // A call whose result is dropped is made for what it mutates: its receiver, or a list as in
        // `heappush`.
        if call.is_a_statement && !result.taint.is_empty() {
            let lists = call
                .operands
                .first()
                .filter(|_| opaque_objects.is_empty())
                .map(|first| self.objects_of(first, ObjectKind::List));
            for &object in opaque_objects.iter().chain(lists.iter().flatten()) {
                self.store(object, Slot::Rest, &result);
            }
        }
        let callbacks = self.callbacks_of(call);
        if call.is_a_statement && callbacks.shapes.is_empty() {
            return Value::default();
        }
        result.join(&self.derived([&call.receiver]).with_taint(&callee.taint));
        result.join(&call.receiver.filter_shapes(Shape::is_a_handle).without_taint());
        if !callbacks.shapes.is_empty() {
            // A handler may be called at any later time.
            self.share(&opaque_objects.iter().copied().map(Shape::Object).collect());
            self.propagate_to_callbacks(callee, &callbacks, call, &mut result);
        }
        result.shapes.join(&opaque_objects.into_iter().map(Shape::Object).collect());
        result
    }

    /// Calls the callbacks of a call without a model, and joins what they return into `result`.
    fn propagate_to_callbacks(
        &mut self,
        callee: &Value,
        callbacks: &Value,
        call: &Invocation,
        result: &mut Value,
    ) {
        let is_of_library = callee.has(|shape| matches!(shape, Shape::Library(_)));
        let mut event =
            self.element(&call.receiver).filter_shapes(|shape| !matches!(shape, Shape::Library(_)));
        for argument in call
            .arguments()
            .filter(|argument| !argument.has(Shape::is_own_callable) && !argument.is_text())
        {
            event.join(&self.element(argument));
        }
        let returned = self.call_each(callbacks, &event.or(result), call);
        result.join(&if is_of_library { returned } else { self.derived([&returned]) });
        // A wrapper returns a function that does what its first argument does.
        if is_of_library
            && call.operands.first().is_some_and(|first| first.has(Shape::is_own_callable))
        {
            result.join(&call.operands[0].filter_shapes(Shape::is_own_callable));
        }
    }

    fn name_of(&self, callee: &Value, call: &Invocation) -> SmolStr {
        let mut libraries = callee.shapes.iter().filter_map(|shape| match shape {
            Shape::Library(name) => Some(self.names[*name].package()),
            _ => None,
        });
        libraries.next().filter(|_| call.name.is_empty()).unwrap_or(&call.name).into()
    }

    /// Records that the arguments escape to an unknown library. If the call is given an address,
    /// this returns the response.
    fn escape_to(&mut self, name: NameId, callee: &Value, call: &Invocation) -> Option<Value> {
        let qualified = &self.names[name];
        let package = SmolStr::new(qualified.package());
        // Any other name is the package's own, or stands in a sample that leaves its imports out.
        let is_a_library = qualified.is_imported && !self.is_own_name(&package);
        if !is_a_library {
            self.escape_to_unresolved(&package, call);
            return None;
        }
        let mut call = call.clone();
        self.find_options(&mut call);
        let given = self.taint_of_arguments(&call, false);
        let fact = self.record_fact(FactKind::Escapes, &package, &call.site, &given);
        self.add_trait(fact, Trait::Imported);
        self.run_command_lines(&call);
        let mut addresses = self.addresses_of(callee, &call);
        let is_a_url =
            |text: &&str| crate::Address::parse(text, None).is_some() && !text.contains(' ');
        if addresses.is_empty() {
            let first = self.expanded(call.operands.first()?);
            addresses.extend(first.texts().filter(is_a_url).map(SmolStr::new));
            addresses.extend(self.addresses_named(&Contacts::default(), &call));
            addresses.retain(|address| is_a_url(&&**address));
        }
        if addresses.is_empty() {
            return None;
        }
        // The library's later calls may send their data to these addresses too.
        let client: Value = addresses.iter().cloned().map(Shape::Client).collect();
        if call.is_a_statement {
            for opaque in self.objects_of(&call.receiver, ObjectKind::Opaque) {
                self.store(opaque, Slot::Bases, &client);
            }
        }
        let sent = self.taint_of_arguments(&call, true);
        let response = self.request(&addresses, &sent, &call.site);
        self.save_download(&response, &call);
        self.call_back(&call, &response);
        Some(response)
    }

    /// Runs the arguments that look like commands: a text that begins with a known program, or a
    /// program with a list of words.
    fn run_command_lines(&mut self, call: &Invocation) {
        let words: Vec<_> = call.operands.iter().flat_map(|operand| self.spread(operand)).collect();
        if words.len() > 1
            && words[0]
                .constants()
                .any(|program| !program.contains(' ') && self.program_acts(program))
        {
            self.command(&words, &call.site, call.point);
            return;
        }
        let options = call.named.iter().chain(&call.options).map(|(_, value)| value);
        for argument in words.iter().chain(options).filter(|argument| argument.is_text()) {
            let lines = self.expanded(argument).filter_shapes(
                |shape| matches!(shape, Shape::Text(line) if self.is_a_command_line(line)),
            );
            if lines.is_text() {
                self.run_line(
                    &Value { flags: lines.flags - ValueFlags::OPEN, ..lines },
                    &call.site,
                    call.point,
                );
            }
        }
    }

    fn is_a_command_line(&self, line: &str) -> bool {
        let has_syntax = line.contains(['|', '/', '>', '$']) || line.contains(" -");
        let mut programs =
            line.split(['|', ';', '&']).filter_map(|part| part.trim().split(' ').next());
        has_syntax
            && line.trim().contains(' ')
            && !line.contains("```")
            && programs.any(|program| self.program_acts(program))
    }

    /// Whether some model says that the program can contact, run, install or start something.
    pub(super) fn program_acts(&self, program: &str) -> bool {
        self.models.of_command(&program_name(program)).iter().any(|model| model.acts())
    }

    /// The taint of the arguments, and of the private files that they name.
    pub(super) fn taint_of_arguments(&mut self, call: &Invocation, signs_in: bool) -> Taint {
        let mut taint = Taint::Empty;
        for argument in self.payload(call, signs_in) {
            taint.join(&self.taint_of(&argument));
            for text in self.texts_in(&argument) {
                taint.join(&self.read_private_files(&text, &call.site));
            }
        }
        taint
    }
}
