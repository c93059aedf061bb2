//! Calls: of the package's own functions, of modelled ones, and of any other.

use std::hash::{Hash, Hasher};

use smol_str::{SmolStr, format_smolstr};
use soulsieve_base::limits;

use super::invocation::Invocation;
use super::scope::ScopeId;
use super::value::{Shape, Taints, Value};
use super::{Frame, Interpreter};
use crate::model::{Keeps, Matching, Usage};
use crate::syntax::{Binding, Call, Expr};
use crate::{FactKind, Hop, HopKind, Limit};

/// The name under which a promise's scope holds its value.
pub(super) const RESOLVED: &str = "value";
/// Once a function has taken this many steps, it is followed again only for data that is new to it.
const STEPS_PER_FUNCTION: u64 = 20_000;
const CONSTRUCTORS: [&str; 2] = ["__init__", "constructor"];

impl<'a> Interpreter<'a> {
    pub(super) fn call(&mut self, call: &Call) -> Value {
        let mut invocation = Invocation::new(self.site(&call.span));
        let mut method = Value::default();
        let callee = match &call.callee {
            Expr::Member(member) => {
                invocation.receiver = self.eval(&member.of);
                method = self.eval(&member.key);
                let mut callee = Value::default();
                for name in method.constants() {
                    callee.add(&self.named_member(&invocation.receiver, name, &invocation.site));
                }
                callee
            }
            other => self.eval(other),
        };
        for (keyword, argument) in &call.arguments {
            match keyword {
                Some(keyword) => invocation.named.push((keyword.clone(), self.eval(argument))),
                None => invocation.operands.extend(self.eval_all(std::slice::from_ref(argument))),
            }
        }
        let models = self.models_for(&callee, method.constants().next(), &invocation);
        let result = self.invoke(&callee, &models, &invocation);
        if let Expr::Member(member) = &call.callee {
            match models.iter().find_map(|model| model.keeps) {
                Some(Keeps::Result) => self.absorb(&member.of, &result),
                Some(Keeps::Arguments) => self.absorb(&member.of, &appended(&invocation)),
                Some(Keeps::Buffer) => {
                    let data = Value::tainted(invocation.receiver.all_taints());
                    call.arguments
                        .iter()
                        .take(1)
                        .for_each(|(_, buffer)| self.absorb(buffer, &data));
                }
                None => {}
            }
        }
        result
    }

    /// A library's own models come before those of any value's method.
    fn models_for(
        &self,
        callee: &Value,
        method: Option<&str>,
        invocation: &Invocation,
    ) -> Matching<'a> {
        let mut models = Matching::new();
        for shape in &callee.shapes {
            if let Shape::Library(path) = shape {
                models.extend(self.models.of_library(Usage::Called, self.language(), path));
            }
        }
        models.retain(|model| invocation.meets(model));
        let is_own = callee.shapes.iter().any(|shape| matches!(shape, Shape::Function(_)));
        if let Some(method) = method.filter(|_| models.is_empty() && !is_own) {
            // The URL in `settings.get("BASE", "https://…")` is a default, and not a request.
            let is_a_table = |shape: &Shape| matches!(shape, Shape::Environment | Shape::Record(_));
            let is_a_key =
                |text: &str| !text.contains(['/', crate::syntax::HOLE]) && method != "request";
            let looks_up = invocation.receiver.shapes.iter().any(is_a_table)
                || invocation.operands.first().is_some_and(|first| first.constants().any(is_a_key));
            models = self.models.of_member(Usage::Called, self.language(), method);
            models
                .retain(|model| invocation.meets(model) && !(looks_up && model.contacts.is_some()));
        }
        models
    }

    fn invoke(&mut self, callee: &Value, models: &Matching<'_>, invocation: &Invocation) -> Value {
        let own = self.call_own(callee, invocation);
        match (own, self.apply(models, invocation)) {
            (None, None) => self.call_unknown(callee, invocation),
            (own, modelled) => Value::either(own.iter().chain(&modelled)),
        }
    }

    /// `None` if the callee is nothing of the package's own.
    pub(super) fn call_own(&mut self, callee: &Value, invocation: &Invocation) -> Option<Value> {
        let mut result: Option<Value> = None;
        for shape in &callee.shapes {
            let value = match *shape {
                Shape::Function(function) => self.call_function(function, invocation),
                Shape::Scope(class) => self.construct(class, invocation),
                Shape::Resolver(promise) => {
                    self.scopes.add_to(promise, RESOLVED, &Value::either(&invocation.operands));
                    Value::default()
                }
                _ => continue,
            };
            result.get_or_insert_default().add(&value);
        }
        result
    }

    fn construct(&mut self, class: ScopeId, invocation: &Invocation) -> Value {
        let object = Value::of(Shape::Scope(class));
        let constructor = CONSTRUCTORS.iter().find_map(|name| self.scope_member(class, name, 2));
        match constructor.as_ref().and_then(|constructor| constructor.shapes.first()) {
            Some(&Shape::Function(function)) => {
                self.call_function(
                    function,
                    &Invocation { receiver: object.clone(), ..invocation.clone() },
                );
                object
            }
            // A class of plain data takes its fields as arguments.
            _ => {
                invocation
                    .named
                    .iter()
                    .for_each(|(name, value)| self.scopes.add_to(class, name, value));
                object.with_taints(&Taints::of_all(&invocation.operands))
            }
        }
    }

    /// It may call the functions that it is given, and its result may hold any of its data.
    fn call_unknown(&mut self, callee: &Value, invocation: &Invocation) -> Value {
        let given = Taints::of_all(invocation.arguments());
        let paths = callee
            .shapes
            .iter()
            .filter_map(|shape| if let Shape::Library(path) = shape { Some(path) } else { None });
        let mut result = Value::default();
        for path in paths {
            result.shapes.push(Shape::Library(format_smolstr!("{path}()")));
        }
        result.taints =
            if result.shapes.is_empty() { given } else { self.without_credentials(&given) };
        result.taints.add(&invocation.receiver.all_taints());
        result.taints.add(&callee.taints);
        let is_a_handle = |shape: &&Shape| {
            matches!(shape, Shape::Connection(_) | Shape::Interpreter(_) | Shape::File(_))
        };
        result.shapes.extend(invocation.receiver.shapes.iter().filter(is_a_handle).cloned());
        let event = invocation.receiver.element().with_taints(&result.taints);
        self.call_back(invocation, &event);
        result
    }

    /// A library that is given one setting, such as its key, uses it and does not hand it back. Those
    /// that do hand it back, by encoding or wrapping it, have models.
    pub(super) fn without_credentials(&self, given: &Taints) -> Taints {
        given.filtered(|taint| {
            let fact = self.ledger.fact(taint.source);
            match fact.kind {
                FactKind::Environment => {
                    fact.value == super::ledger::WHOLE_ENVIRONMENT && !taint.is_part
                }
                FactKind::Reads => !taint.is_part,
                _ => true,
            }
        })
    }

    /// Calls each function among the arguments with `value` for every parameter.
    pub(super) fn call_back(&mut self, invocation: &Invocation, value: &Value) -> Value {
        let mut returned = Value::default();
        for argument in invocation.arguments() {
            for shape in &argument.shapes {
                let given = |count| Invocation {
                    operands: vec![value.clone(); count],
                    ..Invocation::new(invocation.site.clone())
                };
                match shape {
                    Shape::Function(function) => {
                        let count = self
                            .scopes
                            .callable(*function)
                            .map_or(0, |it| it.code.parameters.len());
                        returned.add(&self.call_function(*function, &given(count)));
                        if count == 0 && matches!(value.shapes.first(), Some(Shape::Connection(_)))
                        {
                            self.scopes.run_later(*function);
                        }
                    }
                    Shape::Resolver(promise) => self.scopes.add_to(*promise, RESOLVED, value),
                    // As in `.then(eval)`.
                    Shape::Library(path) => {
                        let models = self.models.of_library(Usage::Called, self.language(), path);
                        if !models.is_empty()
                            && self.call_depth < limits::CODE_NESTING
                            && value.shapes.iter().all(|it| !matches!(it, Shape::Library(_)))
                        {
                            returned.add(&self.apply(&models, &given(1)).unwrap_or_default());
                        }
                    }
                    _ => {}
                }
            }
        }
        returned
    }

    pub(super) fn call_with_unknowns(&mut self, function: ScopeId) {
        let nowhere = self.site(&(0..0));
        self.call_function(function, &Invocation::new(nowhere));
    }

    fn call_function(&mut self, scope: ScopeId, invocation: &Invocation) -> Value {
        let given = Taints::of_all(invocation.arguments().chain([&invocation.piped]));
        let mut hasher = rustc_hash::FxHasher::default();
        (&invocation.operands, &invocation.named, &invocation.piped, &invocation.receiver.shapes)
            .hash(&mut hasher);
        let key = hasher.finish();
        if self.call_depth >= limits::CODE_NESTING {
            self.note_gap(Limit::Nesting);
            return Value::tainted(given);
        }
        let Some(function) = self.scopes.callable(scope) else { return Value::default() };
        if let Some(known) = function.results.get(&key) {
            return known.clone();
        } else if function.is_running
            || function.steps_taken > STEPS_PER_FUNCTION && function.taints_seen.covers(&given)
        {
            return Value::tainted(given);
        }
        function.is_running = true;
        function.taints_seen.add(&given);
        let code = function.code.clone();
        let frame = Frame {
            input: invocation.piped.clone(),
            is_detached: self.frame.is_detached,
            ..Frame::new(function.origin.clone(), scope)
        };
        let steps_before = self.steps;
        self.call_depth += 1;
        self.scopes.clear(scope);
        let result = self.within(frame, |this| {
            this.pass_arguments(&code, invocation);
            this.eval_all(&code.body);
            std::mem::take(&mut this.frame.returned)
        });
        self.call_depth -= 1;
        if let Some(function) = self.scopes.callable(scope) {
            function.is_running = false;
            function.steps_taken += 1 + self.steps - steps_before;
            function.results.insert(key, result.clone());
        }
        result
    }

    fn pass_arguments(&mut self, code: &crate::syntax::Function, invocation: &Invocation) {
        let scope = self.frame.scope;
        let passed = |value: &Value| {
            let hop = || Hop {
                kind: HopKind::Passed,
                name: code.name.clone(),
                site: invocation.site.clone(),
            };
            Value { shapes: value.shapes.clone(), taints: value.taints.through(hop) }
        };
        if let (Some(name), Some(class)) = (&code.receiver, self.scopes.parent(scope)) {
            let is_an_object = matches!(invocation.receiver.shapes.first(), Some(Shape::Scope(_)));
            let object = if is_an_object {
                invocation.receiver.clone()
            } else {
                Value::of(Shape::Scope(class))
            };
            self.scopes.assign(scope, name, object, 0);
        }
        if self.language() == crate::Language::Shell {
            return self.set_positional_parameters(&Vec::from_iter(
                invocation.operands.iter().map(passed),
            ));
        }
        for (index, (target, default)) in code.parameters.iter().enumerate() {
            let by_keyword =
                |name: &SmolStr| invocation.named.iter().find(|(keyword, _)| keyword == name);
            let keyword = if let Expr::Name(name, _) = target { by_keyword(name) } else { None };
            let value = match (
                target,
                keyword.map(|(_, value)| value).or(invocation.operands.get(index)),
            ) {
                (Expr::Spread(_), _) => {
                    let mut rest = Value::list(invocation.operands.iter().skip(index).map(passed));
                    rest.add(&Value::record(invocation.named.clone()));
                    rest
                }
                (_, Some(value)) => passed(value),
                (_, None) => default.as_ref().map(|default| self.eval(default)).unwrap_or_default(),
            };
            match target {
                Expr::Name(name, _) => self.scopes.assign(scope, name, value, 0),
                pattern => self.bind(pattern, value, Binding::Local, &(0..0)),
            }
        }
    }

    /// A shell's `$1`, `$2` and `$@`.
    pub(super) fn set_positional_parameters(&mut self, values: &[Value]) {
        let scope = self.frame.scope;
        for (value, number) in values.iter().zip(1..10) {
            self.scopes.assign(scope, &format_smolstr!("{number}"), value.clone(), 0);
        }
        for all in ["@", "*"] {
            self.scopes.assign(scope, &all.into(), Value::list(values.iter().cloned()), 0);
        }
    }
}

/// The receiver after `push` or `update`.
fn appended(invocation: &Invocation) -> Value {
    match invocation.receiver.as_list() {
        Some(items) => Value::list(
            items.values().cloned().chain(invocation.operands.iter().flat_map(Value::spread)),
        ),
        None => Value::tainted(Taints::of_all(invocation.arguments())),
    }
}
