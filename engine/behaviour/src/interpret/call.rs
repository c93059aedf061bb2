//! Resolves calls. Every callee is the package's own code, has a model, or is unknown.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_base::limits;

use super::Interpreter;
use super::heap::{ObjectKind, Slot};
use super::ids::{ClosureId, ObjectId};
use super::invocation::Invocation;
use super::value::{Shape, Value, ValueFlags};
use crate::model::{Keeps, MatchingModels, Usage};
use crate::syntax::{Call, Expr, Function, HOLE, Member, ensure_stack};
use crate::{Language, Limit, Site};

/// The member of a promise that holds its value.
pub(super) const RESOLVED: SmolStr = SmolStr::new_static("value");
const SPREAD_KEYWORDS: &str = "**";

/// A function, the index of one of its parameters, and what the function has stored in that
/// argument.
pub(super) type ArgumentMutation = (Rc<Function>, usize, Value);

impl<'a> Interpreter<'a> {
    /// Evaluates a call. `is_a_statement` says that its result is not used.
    pub(super) fn call(&mut self, expr: &Call, is_a_statement: bool) -> Value {
        let mut call = Invocation::new(self.site(&expr.span), self.frame.point.at(expr));
        call.is_a_statement = is_a_statement;
        let callee = match &expr.callee {
            Expr::Super => {
                let (classes, object) = self.parent_classes();
                self.eval_arguments(expr, &mut call);
                for instance in object.objects() {
                    self.initialise(instance, &classes, &call);
                }
                return object;
            }
            Expr::Member(member) => self.resolve_method(member, &mut call),
            other => self.eval(other),
        };
        self.eval_arguments(expr, &mut call);
        let first_mutation = self.mutations.len();
        let models = self.models_for(&callee, &mut call);
        let result = self.invoke_with(&callee, &models, &call);
        self.apply_mutations(expr, first_mutation);
        for keeps in models.iter().filter_map(|model| model.keeps) {
            self.keep(keeps, expr, &call, &result);
        }
        result
    }

    /// Evaluates the callee of `receiver.method(…)`, and sets the receiver and the name of `call`.
    fn resolve_method(&mut self, member: &Member, call: &mut Invocation) -> Value {
        let is_of_parent = matches!(member.of, Expr::Super);
        let (classes, receiver) = if is_of_parent {
            self.parent_classes()
        } else {
            (Value::default(), self.eval(&member.of))
        };
        let key = self.eval(&member.key);
        let callee = match key.only_text().filter(|name| !name.contains(HOLE)) {
            Some(name) => {
                call.name = name.into();
                if is_of_parent {
                    self.member_of_bases(&classes, &call.name, false, &call.site)
                } else {
                    self.method_of(&receiver, &call.name, &call.site)
                }
            }
            None => self.member(&receiver, &key, &call.site),
        };
        call.receiver = receiver;
        self.coarsen_if_large(callee)
    }

    /// Stores in the call's arguments what the callees have put into their parameters, from the
    /// mutation at index `first` on.
    fn apply_mutations(&mut self, expr: &Call, first: usize) {
        for (code, index, value) in self.mutations.split_off(first) {
            let names_parameter = |keyword: &SmolStr| code.parameters[index].0.is_name(keyword);
            let by_keyword = expr
                .arguments
                .iter()
                .find(|(keyword, _)| keyword.as_ref().is_some_and(names_parameter));
            if let Some((_, argument)) = by_keyword.or(expr.arguments.get(index)) {
                self.join_into(argument, &value);
            }
        }
    }

    /// Looks up a method. A method of the environment, such as `get`, is not one of its variables.
    fn method_of(&mut self, receiver: &Value, name: &SmolStr, site: &Site) -> Value {
        let is_the_environment = |shape: &Shape| matches!(shape, Shape::Environment(_));
        if receiver.has(is_the_environment) {
            self.named_member(
                &receiver.filter_shapes(|shape| !is_the_environment(shape)),
                name,
                site,
            )
        } else {
            self.named_member(receiver, name, site)
        }
    }

    fn eval_arguments(&mut self, expr: &Call, call: &mut Invocation) {
        for (keyword, argument) in &expr.arguments {
            let value = self.eval(argument);
            match (keyword, argument) {
                (Some(keyword), _) if keyword == SPREAD_KEYWORDS => {
                    for record in value.objects() {
                        call.named.extend(self.fields(record));
                        call.rest.join(&self.unnamed(record));
                    }
                    call.rest
                        .join(&value.filter_shapes(|shape| !matches!(shape, Shape::Object(_))));
                }
                (Some(keyword), _) => call.named.push((keyword.clone(), value)),
                (None, Expr::Spread(_)) => {
                    call.operands.extend(self.spread(&value));
                    if !self.is_an_exact_list(&value) {
                        call.rest.join(&self.element(&value));
                    }
                }
                (None, _) => call.operands.push(value),
            }
        }
    }

    /// Calls a value where the code has no call expression, as for a callback.
    pub(super) fn invoke(&mut self, callee: &Value, mut call: Invocation) -> Value {
        if self.invocation_depth >= limits::CODE_NESTING {
            self.note_gap(Limit::Nesting);
        }
        if self.invocation_depth >= limits::CODE_NESTING || !self.spend(4 + call.operands.len()) {
            return Value::default();
        }
        self.invocation_depth += 1;
        let first_mutation = self.mutations.len();
        let models = self.models_for(callee, &mut call);
        let result = ensure_stack(|| self.invoke_with(callee, &models, &call));
        self.mutations.truncate(first_mutation);
        self.invocation_depth -= 1;
        result
    }

    /// The models that apply to a call. A library's own models take precedence over those for a
    /// method of any value.
    fn models_for(&mut self, callee: &Value, call: &mut Invocation) -> MatchingModels<'a> {
        let mut models = MatchingModels::new();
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
        // The receiver may be the package's own object on one path, and a list or a text on
        // another.
        let is_own = callee.has(Shape::is_own_callable)
            && call.receiver.shapes.iter().all(|shape| match shape {
                Shape::Object(object) => self.heap.kind(*object) != ObjectKind::List,
                other => matches!(other, Shape::Function(_) | Shape::Library(_)),
            });
        if models.is_empty() && !is_own && !call.name.is_empty() {
            // The URL in `settings.get("BASE", "https://…")` is a default, and not a request.
            let is_a_key = |text: &str| !text.contains(['/', HOLE]) && call.name != "request";
            let looks_up = call.receiver.has(|shape| matches!(shape, Shape::Environment(_)))
                || self.is_a(&call.receiver, ObjectKind::Record)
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

    /// Collects the keys of the records among the operands, which count as keywords.
    pub(super) fn find_options(&mut self, call: &mut Invocation) {
        call.options.clear();
        for operand in &call.operands {
            for record in self.objects_of(operand, ObjectKind::Record) {
                call.options.extend(self.fields(record));
            }
        }
    }

    /// Calls the package's own code, applies the models, and treats what is left as a call of a
    /// library or of something unknown.
    fn invoke_with(
        &mut self,
        callee: &Value,
        models: &MatchingModels<'_>,
        call: &Invocation,
    ) -> Value {
        let own = self.call_own(callee, call);
        let modelled = self.apply_models(models, call);
        // A client's `send` or `set` is a request, whatever such a method does elsewhere.
        let is_fully_modelled = modelled.as_ref().is_some_and(|result| {
            let was_sent = result.has(|shape| matches!(shape, Shape::Connection(_)))
                && !call.receiver.has(Shape::is_a_handle);
            was_sent
                || models
                    .iter()
                    .any(|model| !model.is_of_any_value() || model.leaves_nothing_to_send())
        });
        let of_library = if own.is_some() || is_fully_modelled {
            None
        } else {
            self.call_library(callee, call, modelled.is_some() || !models.is_empty())
        };
        match (own, modelled, of_library) {
            (None, None, None) => self.call_unknown(callee, call, models.is_empty()),
            (own, modelled, of_library) => {
                let mut result = Value::join_all(own.iter().chain(&modelled).chain(&of_library));
                if models.iter().any(|model| model.gives_its_own_object()) {
                    result.join(&self.results_of(callee));
                }
                result
            }
        }
    }

    /// Calls the package's own functions and classes. Returns `None` if the callee is none of
    /// those.
    pub(super) fn call_own(&mut self, callee: &Value, call: &Invocation) -> Option<Value> {
        let mut result: Option<Value> = None;
        for shape in callee.shapes.iter() {
            let value = match *shape {
                Shape::Function(closure) => self.call_unbound(closure, call),
                Shape::Method(closure, object) => self.call_function(closure, &object.into(), call),
                Shape::Resolver(promise) => {
                    self.store_field(promise, &RESOLVED, &Value::join_all(&call.operands));
                    Value::default()
                }
                Shape::Object(object) => match self.heap.kind(object) {
                    ObjectKind::Class => self.construct(object, call),
                    ObjectKind::Partial => self.call_partial(object, call),
                    ObjectKind::Instance | ObjectKind::Module => {
                        let Some(value) = self.call_object(object, call) else { continue };
                        value
                    }
                    _ => continue,
                },
                _ => continue,
            };
            result.get_or_insert_default().join(&value);
        }
        result
    }

    /// Calls an instance through `__call__`, or a module through its default export.
    fn call_object(&mut self, object: ObjectId, call: &Invocation) -> Option<Value> {
        let name = if self.language() == Language::Python { "__call__" } else { "default" };
        let method = self.inherited(&object.into(), &name.into())?;
        let method = method.filter_shapes(|shape| match *shape {
            Shape::Object(inner) => self.heap.kind(inner) == ObjectKind::Class,
            _ => true,
        });
        Some(self.invoke(&method, Invocation { receiver: object.into(), ..call.clone() }))
    }

    /// Calls a function that is not bound to an object.
    fn call_unbound(&mut self, closure: ClosureId, call: &Invocation) -> Value {
        let is_a_method = self.summaries.code_of(closure).receiver.is_some();
        let is_on_a_class = self.is_a(&call.receiver, ObjectKind::Class);
        match (self.language(), call.operands.split_first()) {
            _ if !is_a_method => self.call_function(closure, &Value::default(), call),
            // The object may be the first argument, as in `Base.__init__(self, key)`.
            (Language::Python, Some((object, others)))
                if is_on_a_class && self.is_a(object, ObjectKind::Instance) =>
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
                let instance = self.instance_of(Shape::Function(closure).into(), call.point).into();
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
            Invocation {
                operands,
                named,
                rest: call.rest.clone(),
                ..call.at_same_site(call.point)
            },
        );
        self.partials.pop();
        result
    }

    /// The arguments that can be called, including those in a record of handlers.
    pub(super) fn callbacks_of(&mut self, call: &Invocation) -> Value {
        if call.is_a_callback {
            return Value::default();
        }
        let mut candidates: Vec<_> = call.arguments().cloned().collect();
        for operand in &call.operands {
            for record in self.objects_of(operand, ObjectKind::Record) {
                self.depend_on(record);
                let handlers =
                    self.heap.contents(record).filter(|field| field.has(Shape::is_own_callable));
                candidates
                    .extend(handlers.map(|field| field.filter_shapes(Shape::is_own_callable)));
            }
        }
        let mut callbacks = Value::default();
        for candidate in &candidates {
            let callable = candidate.filter_shapes(|shape| self.is_worth_calling(shape));
            if !callable.shapes.is_empty() {
                callbacks.join(
                    &callable
                        .or(&candidate.filter_shapes(|shape| matches!(shape, Shape::Client(_)))),
                );
            }
        }
        callbacks
    }

    fn is_worth_calling(&self, shape: &Shape) -> bool {
        match *shape {
            // A library's function may be passed as a callback, as in `.then(eval)`.
            Shape::Library(name) => {
                self.names[name].when_called.iter().any(|model| model.makes_facts())
            }
            Shape::Object(object) => self.heap.kind(object) == ObjectKind::Partial,
            _ => shape.is_own_callable(),
        }
    }

    /// Calls each function among the arguments with `value` for every parameter.
    pub(super) fn call_back(&mut self, call: &Invocation, value: &Value) -> Value {
        let callbacks = self.callbacks_of(call);
        self.call_each(&callbacks, value, call)
    }

    /// Calls each of the `callbacks` with `value` for every parameter.
    pub(super) fn call_each(
        &mut self,
        callbacks: &Value,
        value: &Value,
        call: &Invocation,
    ) -> Value {
        if callbacks.shapes.is_empty() {
            return Value::default();
        }
        let value = value.filter_shapes(|shape| !callbacks.shapes.contains(shape));
        let point = self.heap.child_point(call.point, 0);
        self.invoke(
            callbacks,
            Invocation {
                operands: vec![value.clone()],
                rest: value,
                is_a_callback: true,
                ..call.at_same_site(point)
            },
        )
    }

    /// Applies a model's `keeps`, which says what a method mutates.
    fn keep(&mut self, keeps: Keeps, expr: &Call, call: &Invocation, result: &Value) {
        let Expr::Member(method) = &expr.callee else { return };
        match (keeps, expr.arguments.first()) {
            (Keeps::Result, _) => {
                let handles = result.filter_shapes(Shape::is_a_handle);
                self.join_into(&method.of, &handles);
                let mut opaque_objects =
                    Vec::from_iter(self.objects_of(&call.receiver, ObjectKind::Opaque));
                // The receiver may have no object yet, like an archive that a modelled call has
                // made.
                if call.receiver.objects().next().is_none() && handles.shapes.is_empty() {
                    opaque_objects = self.holders(&call.receiver, &method.of);
                }
                for opaque in opaque_objects {
                    self.store(opaque, Slot::Rest, result);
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
            (_, ObjectKind::List, operands) => {
                let items = match keeps {
                    Keeps::Contents => {
                        operands.iter().flat_map(|operand| self.spread(operand)).collect()
                    }
                    _ => operands.to_vec(),
                };
                // A list that is extended by itself must not grow with every run of this call.
                let last = self.heap.first_count(call.point, items.len());
                for (index, item) in items.iter().enumerate() {
                    let point = self.heap.child_point(call.point, index.min(last));
                    self.append(object, point, item);
                }
            }
            (Keeps::Entry, _, [key, value, ..]) => self.put(object, key, value),
            (Keeps::Contents, _, operands) => {
                for operand in operands {
                    self.merge(object, operand);
                }
                self.store_fields(object, &call.named);
                let texts = Value::join_all(operands.iter().filter(|operand| operand.is_text()));
                self.store(object, Slot::Rest, &texts);
            }
            _ => {
                self.store(object, Slot::Rest, &Value::join_all(call.arguments()));
            }
        }
    }

    /// Declares an option of the command line as a member of the parsed arguments, which the user
    /// may set.
    fn declare_option(&mut self, parser: ObjectId, call: &Invocation) {
        let mut names = call.values_named("dest").chain(&call.operands).flat_map(Value::constants);
        let Some(name) = names.find(|name| !name.starts_with('-') || name.starts_with("--")) else {
            return;
        };
        let value = Value::join_all(call.values_named("default"))
            .or(&Value::from_flags(ValueFlags::CONFIGURABLE));
        self.store_field(parser, &name.trim_start_matches('-').replace('-', "_").into(), &value);
    }
}
