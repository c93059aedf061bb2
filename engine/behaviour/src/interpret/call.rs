//! Finds out what is called. Every call is of the package's own code, modelled, or unknown.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_base::limits;

use super::Interpreter;
use super::heap::{Kind, ObjectId, Slot};
use super::invocation::Invocation;
use super::value::{Marks, Shape, Value};
use crate::model::{Keeps, Matching, Usage};
use crate::syntax::{Call, Expr, Function, HOLE, with_room_on_the_stack};
use crate::{Language, Limit, Site};

/// The member of a promise that holds its value.
pub(super) const RESOLVED: SmolStr = SmolStr::new_static("value");
const SPREAD_KEYWORDS: &str = "**";

/// What a function has put into the argument of one of its parameters.
pub(super) type Filled = (Rc<Function>, usize, Value);

impl<'a> Interpreter<'a> {
    /// A statement's result is not used.
    pub(super) fn call(&mut self, it: &Call, is_a_statement: bool) -> Value {
        let mut call = Invocation::new(self.site(&it.span), self.frame.place.at(it));
        call.is_a_statement = is_a_statement;
        let callee = match &it.callee {
            Expr::Super => {
                let (classes, object) = self.parent_classes();
                self.eval_arguments(it, &mut call);
                object.objects().for_each(|instance| self.initialise(instance, &classes, &call));
                return object;
            }
            Expr::Member(member) => {
                let is_of_parent = matches!(member.of, Expr::Super);
                let (classes, receiver) = match is_of_parent {
                    true => self.parent_classes(),
                    false => (Value::default(), self.eval(&member.of)),
                };
                let key = self.eval(&member.key);
                let callee = match key.only_text().filter(|name| !name.contains(HOLE)) {
                    Some(name) => {
                        call.name = name.into();
                        match is_of_parent {
                            true => self.member_of_bases(&classes, &call.name, false, &call.site),
                            false => self.method_of(&receiver, &call.name, &call.site),
                        }
                    }
                    None => self.member(&receiver, &key, &call.site),
                };
                call.receiver = receiver;
                self.thinned(callee)
            }
            other => self.eval(other),
        };
        self.eval_arguments(it, &mut call);
        let first_filled = self.filled.len();
        let models = self.models_for(&callee, &mut call);
        let result = self.invoke_with(&callee, &models, &call);
        for (code, index, value) in self.filled.split_off(first_filled) {
            let is_its_keyword = |keyword: &SmolStr| matches!(&code.parameters[index].0, Expr::Name(name, _) if name == keyword);
            let by_keyword = it
                .arguments
                .iter()
                .find(|(keyword, _)| keyword.as_ref().is_some_and(is_its_keyword));
            if let Some((_, argument)) = by_keyword.or(it.arguments.get(index)) {
                self.absorb(argument, &value);
            }
        }
        for keeps in models.iter().filter_map(|model| model.keeps) {
            self.keep(keeps, it, &call, &result);
        }
        result
    }

    /// A method of the environment, such as `get`, is not one of its variables.
    fn method_of(&mut self, receiver: &Value, name: &SmolStr, site: &Site) -> Value {
        let is_the_environment = |shape: &Shape| matches!(shape, Shape::Environment(_));
        match receiver.has(is_the_environment) {
            true => self.named_member(&receiver.only(|it| !is_the_environment(it)), name, site),
            false => self.named_member(receiver, name, site),
        }
    }

    fn eval_arguments(&mut self, it: &Call, call: &mut Invocation) {
        for (keyword, argument) in &it.arguments {
            let value = self.eval(argument);
            match (keyword, argument) {
                (Some(keyword), _) if keyword == SPREAD_KEYWORDS => {
                    for record in value.objects() {
                        call.named.extend(self.fields(record));
                        call.rest.add(&self.unnamed(record));
                    }
                    call.rest.add(&value.only(|shape| !matches!(shape, Shape::Object(_))));
                }
                (Some(keyword), _) => call.named.push((keyword.clone(), value)),
                (None, Expr::Spread(_)) => {
                    call.operands.extend(self.spread(&value));
                    if !self.is_an_exact_list(&value) {
                        call.rest.add(&self.element(&value));
                    }
                }
                (None, _) => call.operands.push(value),
            }
        }
    }

    pub(super) fn invoke(&mut self, callee: &Value, mut call: Invocation) -> Value {
        if self.invocations_deep >= limits::CODE_NESTING {
            self.note_gap(Limit::Nesting);
        }
        if self.invocations_deep >= limits::CODE_NESTING || !self.spend(4 + call.operands.len()) {
            return Value::default();
        }
        self.invocations_deep += 1;
        let first_filled = self.filled.len();
        let models = self.models_for(callee, &mut call);
        let result = with_room_on_the_stack(|| self.invoke_with(callee, &models, &call));
        self.filled.truncate(first_filled);
        self.invocations_deep -= 1;
        result
    }

    /// A library's own models come before those of any value's method.
    fn models_for(&mut self, callee: &Value, call: &mut Invocation) -> Matching<'a> {
        let mut models = Matching::new();
        for shape in callee.shapes.iter() {
            if let Shape::Library(name) = *shape {
                for &model in &self.names[name].when_called {
                    if !models.iter().any(|&known| std::ptr::eq(known, model)) {
                        models.push(model);
                    }
                }
            }
        }
        if !models.is_empty() {
            self.find_options(call);
            models.retain(|model| call.meets(model));
        }
        // The receiver may be the package's own object on one path, and a list or a text on another.
        let is_own = callee.has(Shape::is_own_callable)
            && call.receiver.shapes.iter().all(|shape| match shape {
                Shape::Object(object) => self.heap.kind(*object) != Kind::List,
                other => matches!(other, Shape::Function(_) | Shape::Library(_)),
            });
        if models.is_empty() && !is_own && !call.name.is_empty() {
            // The URL in `settings.get("BASE", "https://…")` is a default, and not a request.
            let is_a_key = |text: &str| !text.contains(['/', HOLE]) && call.name != "request";
            let looks_up = call.receiver.has(|shape| matches!(shape, Shape::Environment(_)))
                || self.is_a(&call.receiver, Kind::Record)
                || call.operands.first().is_some_and(|first| first.constants().any(is_a_key));
            models = self.models.of_member(Usage::Called, self.language(), &call.name);
            models.retain(|model| !(looks_up && model.contacts.is_some()));
            if models.iter().any(|model| model.acts() || !model.when.is_empty()) {
                self.find_options(call);
            }
            models.retain(|model| call.meets(model));
        }
        models
    }

    /// The keys of an object of options count as keywords.
    pub(super) fn find_options(&mut self, call: &mut Invocation) {
        call.options.clear();
        for operand in &call.operands {
            for record in self.objects_of(operand, Kind::Record) {
                call.options.extend(self.fields(record));
            }
        }
    }

    fn invoke_with(&mut self, callee: &Value, models: &Matching<'_>, call: &Invocation) -> Value {
        let own = self.call_own(callee, call);
        let modelled = self.apply(models, call);
        // A client's `send` or `set` is a request, whatever such a method does elsewhere.
        let is_told = modelled.as_ref().is_some_and(|result| {
            let was_sent = result.has(|shape| matches!(shape, Shape::Connection(_)))
                && !call.receiver.has(Shape::is_a_handle);
            was_sent
                || models
                    .iter()
                    .any(|model| !model.is_of_any_value() || model.leaves_nothing_to_send())
        });
        let of_library = match own.is_some() || is_told {
            true => None,
            false => self.call_library(callee, call, modelled.is_some() || !models.is_empty()),
        };
        match (own, modelled, of_library) {
            (None, None, None) => self.call_unknown(callee, call, models.is_empty()),
            (own, modelled, of_library) => {
                let mut result = Value::either(own.iter().chain(&modelled).chain(&of_library));
                if models.iter().any(|model| model.gives_its_own_object()) {
                    result.add(&self.results_of(callee));
                }
                result
            }
        }
    }

    /// `None` if the callee is nothing of the package's own.
    pub(super) fn call_own(&mut self, callee: &Value, call: &Invocation) -> Option<Value> {
        let mut result: Option<Value> = None;
        for shape in callee.shapes.iter() {
            let value = match *shape {
                Shape::Function(closure) => self.call_plain(closure, call),
                Shape::Method(closure, object) => self.call_function(closure, &object.into(), call),
                Shape::Resolver(promise) => {
                    self.store_field(promise, &RESOLVED, &Value::either(&call.operands));
                    Value::default()
                }
                Shape::Object(object) => match self.heap.kind(object) {
                    Kind::Class => self.construct(object, call),
                    Kind::Partial => self.call_partial(object, call),
                    Kind::Instance | Kind::Module => {
                        let name = if self.language() == Language::Python {
                            "__call__"
                        } else {
                            "default"
                        };
                        let Some(method) = self.inherited(&object.into(), &name.into()) else {
                            continue;
                        };
                        let method = method.only(|shape| !matches!(shape, Shape::Object(it) if self.heap.kind(*it) != Kind::Class));
                        self.invoke(&method, Invocation { receiver: object.into(), ..call.clone() })
                    }
                    _ => continue,
                },
                _ => continue,
            };
            result.get_or_insert_default().add(&value);
        }
        result
    }

    fn call_plain(&mut self, closure: super::summary::ClosureId, call: &Invocation) -> Value {
        let is_a_method = self.summaries.code_of(closure).receiver.is_some();
        let is_on_a_class = self.is_a(&call.receiver, Kind::Class);
        match (self.language(), call.operands.split_first()) {
            _ if !is_a_method => self.call_function(closure, &Value::default(), call),
            // As in `Base.__init__(self, key)`.
            (Language::Python, Some((object, others)))
                if is_on_a_class && self.is_a(object, Kind::Instance) =>
            {
                self.call_function(
                    closure,
                    object,
                    &Invocation { operands: others.to_vec(), ..call.clone() },
                )
            }
            // A function that sets members of `this` is a constructor.
            (Language::JavaScript | Language::TypeScript | Language::Tsx, _)
                if call.receiver.is_nothing() =>
            {
                let instance = self.instance_of(Shape::Function(closure).into(), call.place).into();
                self.call_function(closure, &instance, call).or(&instance)
            }
            _ => self.call_function(closure, &call.receiver, call),
        }
    }

    fn call_partial(&mut self, partial: ObjectId, call: &Invocation) -> Value {
        if self.partials.contains(&partial) {
            return Value::default();
        }
        let mut operands = self.items(partial).into_iter();
        let function = operands.next().unwrap_or_default();
        let operands = operands.chain(call.operands.iter().cloned()).collect();
        let mut named = call.named.clone();
        named.extend(self.fields(partial));
        self.partials.push(partial);
        let result = self.invoke(
            &function,
            Invocation { operands, named, rest: call.rest.clone(), ..call.beside(call.place) },
        );
        self.partials.pop();
        result
    }

    /// The arguments that can be called, also in an object of handlers.
    pub(super) fn callbacks_of(&mut self, call: &Invocation) -> Value {
        if call.is_a_callback {
            return Value::default();
        }
        let mut candidates = Vec::from_iter(call.arguments().cloned());
        for operand in &call.operands {
            for record in self.objects_of(operand, Kind::Record) {
                self.watch(record);
                let handlers =
                    self.heap.contents(record).filter(|it| it.has(Shape::is_own_callable));
                candidates.extend(handlers.map(|it| it.only(Shape::is_own_callable)));
            }
        }
        let mut callbacks = Value::default();
        for candidate in &candidates {
            let callable = candidate.only(|shape| self.is_worth_calling(shape));
            if !callable.shapes.is_empty() {
                callbacks.add(&callable.or(&candidate.only(|it| matches!(it, Shape::Client(_)))));
            }
        }
        callbacks
    }

    fn is_worth_calling(&self, shape: &Shape) -> bool {
        match *shape {
            // As in `.then(eval)`.
            Shape::Library(name) => {
                self.names[name].when_called.iter().any(|model| model.does_something())
            }
            Shape::Object(object) => self.heap.kind(object) == Kind::Partial,
            _ => shape.is_own_callable(),
        }
    }

    /// Calls each function among the arguments with `value` for every parameter.
    pub(super) fn call_back(&mut self, call: &Invocation, value: &Value) -> Value {
        let callbacks = self.callbacks_of(call);
        self.call_each(&callbacks, value, call)
    }

    pub(super) fn call_each(
        &mut self,
        callbacks: &Value,
        value: &Value,
        call: &Invocation,
    ) -> Value {
        if callbacks.shapes.is_empty() {
            return Value::default();
        }
        let value = value.only(|shape| !callbacks.shapes.contains(shape));
        let place = self.heap.below(call.place, 0);
        self.invoke(
            callbacks,
            Invocation {
                operands: vec![value.clone()],
                rest: value,
                is_a_callback: true,
                ..call.beside(place)
            },
        )
    }

    /// Carries out what a method changes.
    fn keep(&mut self, keeps: Keeps, it: &Call, call: &Invocation, result: &Value) {
        let Expr::Member(method) = &it.callee else { return };
        match (keeps, it.arguments.first()) {
            (Keeps::Result, _) => {
                let handles = result.only(Shape::is_a_handle);
                self.absorb(&method.of, &handles);
                let mut bags = Vec::from_iter(self.objects_of(&call.receiver, Kind::Bag));
                // As with an archive that a modelled call has made.
                if call.receiver.objects().next().is_none() && handles.shapes.is_empty() {
                    bags = self.holders(&call.receiver, &method.of);
                }
                for bag in bags {
                    self.store(bag, Slot::Rest, result);
                }
            }
            (Keeps::Buffer, Some((_, buffer))) => {
                let data = self.derived([&call.receiver]);
                for object in self.holders(call.operands.first().unwrap_or(&data), buffer) {
                    self.store(object, Slot::Rest, &data);
                }
            }
            (Keeps::Buffer, None) => {}
            _ if call.receiver.has(|shape| matches!(shape, Shape::Environment(_))) => {
                let exported = self.exported();
                self.keep_arguments(keeps, exported, call);
            }
            _ => {
                for object in self.holders(&call.receiver, &method.of) {
                    self.keep_arguments(keeps, object, call);
                }
            }
        }
    }

    fn keep_arguments(&mut self, keeps: Keeps, object: ObjectId, call: &Invocation) {
        match (keeps, self.heap.kind(object), &call.operands[..]) {
            (_, kind, _) if kind.is_a_scope() => {}
            (Keeps::Option, ..) => self.declare_option(object, call),
            (_, Kind::List, operands) => {
                let items = match keeps {
                    Keeps::Contents => {
                        operands.iter().flat_map(|operand| self.spread(operand)).collect()
                    }
                    _ => operands.to_vec(),
                };
                // A list that is extended by itself gets no longer than the code is.
                let last = self.heap.first_count(call.place, items.len());
                for (index, item) in items.iter().enumerate() {
                    let place = self.heap.below(call.place, index.min(last));
                    self.append(object, place, item);
                }
            }
            (Keeps::Entry, _, [key, value, ..]) => self.put(object, key, value),
            (Keeps::Contents, _, operands) => {
                operands.iter().for_each(|operand| self.merge(object, operand));
                call.named
                    .iter()
                    .for_each(|(name, value)| _ = self.store_field(object, name, value));
                let texts = Value::either(operands.iter().filter(|operand| operand.is_text()));
                self.store(object, Slot::Rest, &texts);
            }
            _ => _ = self.store(object, Slot::Rest, &Value::either(call.arguments())),
        }
    }

    /// An option of the command line is a member of the parsed arguments, which the user may set.
    fn declare_option(&mut self, parser: ObjectId, call: &Invocation) {
        let spellings = call.values_named("dest").chain(&call.operands).flat_map(Value::constants);
        let Some(name) = { spellings }.find(|it| !it.starts_with('-') || it.starts_with("--"))
        else {
            return;
        };
        let value = Value::either(call.values_named("default")).or(&Value::marked(Marks::SETTING));
        self.store_field(parser, &name.trim_start_matches('-').replace('-', "_").into(), &value);
    }
}
