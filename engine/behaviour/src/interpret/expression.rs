//! The value of each kind of expression, and what an assignment changes.

use smol_str::{SmolStr, format_smolstr};
use soulsieve_text::span::Span;

use super::invocation::Invocation;
use super::ledger::WHOLE_ENVIRONMENT;
use super::scope::ScopeId;
use super::value::{Shape, Taints, Value};
use super::{Frame, Interpreter};
use crate::model::Usage;
use crate::syntax::{Binding, Expr, HOLE, HOLE_TEXT, INPUT, Member, with_room_on_the_stack};
use crate::{FactKind, Hop, HopKind, Site};

/// A longer way into a library leads to nothing that a model names.
const LONGEST_LIBRARY_PATH: usize = 100;
/// Through how many base classes or included modules a member is looked for.
const MOST_INCLUDES: usize = 3;

impl Interpreter<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Value {
        let value = match expr {
            Expr::Unknown => return Value::default(),
            _ if !self.spend(1) => return Value::default(),
            Expr::Text(text) if text.contains(HOLE) => {
                Value::text(text).with_taints(&self.frame.origin.holes)
            }
            Expr::Text(text) => return Value::of(Shape::Text(text.clone())),
            Expr::Name(name, span) => self.name(name, span),
            Expr::Variable(name, span) => self.shell_variable(name, span),
            _ => with_room_on_the_stack(|| self.eval_compound(expr)),
        };
        self.spend(value.weight());
        value
    }

    fn eval_compound(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Import(path) => self.import(path),
            Expr::Join(parts) => self.join(parts),
            Expr::Either(options) => {
                let mut value = Value::default();
                options.iter().for_each(|option| value.add(&self.eval(option)));
                value
            }
            Expr::Derived(parts) => Value::tainted(Taints::of_all(&self.eval_all(parts))),
            Expr::Block(statements) => {
                statements.iter().for_each(|statement| drop(self.eval(statement)));
                Value::default()
            }
            Expr::Branch(body) => {
                self.branches += 1;
                let outer = std::mem::replace(&mut self.frame.branch, self.branches);
                let value = self.eval(body);
                self.frame.branch = outer;
                value
            }
            Expr::List(items) => Value::list(self.eval_all(items)),
            Expr::Record(fields) => self.record_of(fields),
            Expr::Spread(inner) => self.eval(inner),
            Expr::Element(items) => self.eval(items).element(),
            Expr::Member(member) => {
                let of = self.eval(&member.of);
                let key = self.eval(&member.key);
                self.member(&of, &key, &self.site(&member.span))
            }
            Expr::Call(call) => self.call(call),
            Expr::Assign(assign) => {
                let value = self.eval(&assign.value);
                self.bind(&assign.target, value.clone(), assign.binding, &assign.span);
                value
            }
            Expr::Include(inner) => {
                let included = self.eval(inner);
                self.scopes.include(self.frame.scope, &included);
                Value::default()
            }
            Expr::Function(code) => Value::of(Shape::Function(self.scopes.of_function(
                code,
                self.frame.scope,
                &self.frame.origin,
            ))),
            Expr::Class(code) => {
                let scope = self.scopes.of_class(code, self.frame.scope);
                self.within(Frame::new(self.frame.origin.clone(), scope), |this| {
                    this.eval_all(&code.body)
                });
                Value::of(Shape::Scope(scope))
            }
            Expr::Return(inner) => {
                let value = self.eval(inner);
                self.frame.returned.add(&value);
                value
            }
            Expr::Command(words, span) => {
                let words = self.eval_words(words);
                self.command(&words, &self.site(span))
            }
            Expr::Pipeline(stages) => self.pipeline(stages),
            Expr::Redirected(body, redirects) => self.redirected(body, redirects),
            Expr::Detached(body) => self.detached_if(true, |this| this.eval(body)),
            Expr::Unknown | Expr::Text(_) | Expr::Name(..) | Expr::Variable(..) => self.eval(expr),
        }
    }

    /// A spread list gives each of its items.
    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Vec<Value> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            match expr {
                Expr::Spread(inner) => values.extend(self.eval(inner).spread()),
                _ => values.push(self.eval(expr)),
            }
        }
        values
    }

    /// Adding lists makes a list, and adding anything else a text.
    fn join(&mut self, parts: &[Expr]) -> Value {
        let mut values = self.eval_all(parts);
        match &values[..] {
            [_] => values.remove(0),
            [first, ..] if first.as_list().is_some() => {
                Value::list(values.iter().flat_map(Value::spread))
            }
            _ => Value::joined(&values, ""),
        }
    }

    fn record_of(&mut self, fields: &[(Expr, Expr)]) -> Value {
        let mut entries = Vec::with_capacity(fields.len());
        for (key, value) in fields {
            let key = self.eval(key).constants().next().map(SmolStr::new).unwrap_or_default();
            let is_spread = matches!(value, Expr::Spread(_));
            let value = self.eval(value);
            match value.shapes.last() {
                Some(Shape::Record(items)) if is_spread => {
                    entries.extend(items.entries.iter().cloned());
                    entries.push((key, Value::tainted(value.taints.clone())));
                }
                _ => entries.push((key, value)),
            }
        }
        Value::record(entries)
    }

    /// The variable, if the code has one of this name.
    pub(super) fn variable(&mut self, name: &str) -> Option<Value> {
        match self.scopes.holder_of(name, self.frame.scope) {
            Some(scope) => self.scopes.read(scope, name),
            None => {
                self.included_member(self.scopes.module_of(self.frame.scope), name, MOST_INCLUDES)
            }
        }
    }

    fn name(&mut self, name: &SmolStr, span: &Span) -> Value {
        if let Some(value) = self.variable(name) {
            return value;
        } else if name.contains(HOLE) {
            return Value::tainted(self.frame.origin.holes.clone());
        }
        let site = self.site(span);
        let mut value = self.library(name.clone(), &site);
        // After `from library import *`, it may be one of that library's.
        let starred = self.scopes.included(self.scopes.module_of(self.frame.scope)).clone();
        value.add(&self.named_member(&starred, name, &site));
        value
    }

    fn shell_variable(&mut self, name: &SmolStr, span: &Span) -> Value {
        if name == INPUT {
            return self.frame.input.clone();
        }
        let is_a_name = name.starts_with(|c: char| c.is_ascii_alphabetic());
        match self.variable(name) {
            Some(value) => value,
            None if is_a_name && !name.contains(|c: char| c.is_lowercase()) => {
                self.environment_variable(name, &self.site(span))
            }
            None => Value::default(),
        }
    }

    pub(super) fn environment_variable(&mut self, name: &str, site: &Site) -> Value {
        if let Some(known) = self.models.value_of_variable(name) {
            return Value::text(known);
        }
        let fact = self.record(FactKind::Environment, name, site, &Taints::default());
        let value = Value::tainted(Taints::from_fact(fact));
        if name == WHOLE_ENVIRONMENT {
            Value::of(Shape::Environment).with_taints(&value.taints)
        } else {
            value
        }
    }

    /// Something of a library, or what a model says that it is.
    fn library(&mut self, path: SmolStr, site: &Site) -> Value {
        let models = self.models.of_library(Usage::Read, self.language(), &path);
        match models.is_empty() {
            true if path.len() > LONGEST_LIBRARY_PATH => Value::default(),
            true => Value::of(Shape::Library(path)),
            false => self.apply(&models, &Invocation::new(site.clone())).unwrap_or_default(),
        }
    }

    /// `of[key]`.
    pub(super) fn member(&mut self, of: &Value, key: &Value, site: &Site) -> Value {
        let mut value = Value::default();
        for name in key.texts_or_hole() {
            let one = if of.shapes.contains(&Shape::Environment) {
                // The key has the environment's taint if it comes from walking through all of it.
                self.environment_variable(name, site).with_taints(&key.taints)
            } else if name.contains(HOLE) {
                self.any_member(of)
            } else {
                self.data_member(of, name, site)
            };
            value.add(&one);
        }
        value
    }

    fn any_member(&mut self, of: &Value) -> Value {
        let mut value = Value::tainted(of.taints.clone());
        for shape in &of.shapes {
            if let Shape::List(items) | Shape::Record(items) = shape {
                items.values().for_each(|item| value.add(item));
            }
        }
        value
    }

    fn data_member(&mut self, of: &Value, name: &str, site: &Site) -> Value {
        let value = self.named_member(of, name, site);
        let models = self.models.of_member(Usage::Read, self.language(), name);
        if !models.is_empty() && value.texts().next().is_none() {
            let invocation = Invocation { receiver: of.clone(), ..Invocation::new(site.clone()) };
            return self.apply(&models, &invocation).unwrap_or_default();
        }
        let is_environment =
            |this: &Self, source| this.ledger.fact(source).value == WHOLE_ENVIRONMENT;
        let is_a_variable =
            name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
        if is_a_variable && of.all_taints().iter().any(|taint| is_environment(self, taint.source)) {
            // One variable of a copy of the environment.
            let others = value.taints.filtered(|taint| !is_environment(self, taint.source));
            return Value { taints: others, ..value }
                .with_taints(&self.environment_variable(name, site).taints);
        }
        value.with_taints(&of.taints.as_parts())
    }

    /// What the value's shapes have under this name, without the value's own taints.
    pub(super) fn named_member(&mut self, of: &Value, name: &str, site: &Site) -> Value {
        let mut value = Value::default();
        let index = name.parse::<usize>().ok();
        for shape in &of.shapes {
            match shape {
                Shape::Library(path) => {
                    value.add(&self.library(format_smolstr!("{path}.{name}"), site));
                    value.add(&self.submodule(path, name).unwrap_or_default());
                }
                Shape::Scope(scope) => match self.scope_member(*scope, name, MOST_INCLUDES) {
                    Some(member) => value.add(&member),
                    None => self.scopes.miss(*scope, name),
                },
                Shape::Record(items) => {
                    for (key, field) in &items.entries {
                        if key == name {
                            value.add(field);
                        } else if key.is_empty() {
                            value.taints.add(&field.all_taints().as_parts());
                        }
                    }
                }
                Shape::List(items) => match index.and_then(|index| items.entries.get(index)) {
                    Some((_, item)) => value.add(item),
                    None if index.is_some() || name == ":" => {
                        items.values().for_each(|item| value.add(item))
                    }
                    None => {}
                },
                // The first of what a walk through a folder gives is a path in it.
                Shape::Text(path) if index == Some(0) && path.contains('/') => {
                    value.add(&Value::of(shape.clone()))
                }
                // A process's `stdin` is as good as the process.
                Shape::Connection(_) | Shape::Interpreter(_) => {
                    value.add(&Value::of(shape.clone()))
                }
                _ => {}
            }
        }
        value
    }

    pub(super) fn scope_member(
        &mut self,
        scope: ScopeId,
        name: &str,
        includes: usize,
    ) -> Option<Value> {
        self.scopes.read(scope, name).or_else(|| self.included_member(scope, name, includes))
    }

    fn included_member(&mut self, scope: ScopeId, name: &str, includes: usize) -> Option<Value> {
        let remaining = includes.checked_sub(1)?;
        let included = self.scopes.included(scope).shapes.clone();
        included.iter().find_map(|shape| match shape {
            Shape::Scope(other) if self.spend(1) => self.scope_member(*other, name, remaining),
            _ => None,
        })
    }

    /// Assigns to a name or a member, or takes the value apart for a pattern.
    pub(super) fn bind(&mut self, target: &Expr, mut value: Value, binding: Binding, span: &Span) {
        match target {
            Expr::Name(name, _) | Expr::Variable(name, _) => {
                let hop =
                    || Hop { kind: HopKind::Assigned, name: name.clone(), site: self.site(span) };
                value.taints = value.taints.through(hop);
                // In a page, a name that was never declared is a member of the window.
                if binding == Binding::Nearest
                    && self.scopes.holder_of(name, self.frame.scope).is_none()
                {
                    self.act_on_assignment(name, &value, span);
                }
                self.assign_variable(name, value, binding);
            }
            Expr::Member(member) => self.assign_member(member, &value, span),
            Expr::List(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let item = match target {
                        Expr::Spread(_) => value.clone(),
                        _ => self.data_member(&value, &index.to_string(), &self.site(span)),
                    };
                    with_room_on_the_stack(|| self.bind(target, item, binding, span));
                }
            }
            Expr::Record(fields) => {
                for (key, target) in fields {
                    let field = match self.eval(key) {
                        rest if rest.shapes.is_empty() => value.clone(),
                        key => self.member(&value, &key, &self.site(span)),
                    };
                    with_room_on_the_stack(|| self.bind(target, field, binding, span));
                }
            }
            Expr::Spread(inner) => self.bind(inner, value, binding, span),
            _ => {}
        }
    }

    fn assign_variable(&mut self, name: &SmolStr, value: Value, binding: Binding) {
        let here = self.frame.scope;
        let holder = match binding {
            Binding::Local => here,
            Binding::Nearest => {
                self.scopes.holder_of(name, here).unwrap_or_else(|| self.scopes.module_of(here))
            }
        };
        if holder == here {
            self.scopes.assign(here, name, value, self.frame.branch);
        } else {
            self.scopes.add_to(holder, name, &value);
        }
    }

    fn assign_member(&mut self, member: &Member, value: &Value, span: &Span) {
        let of = self.eval(&member.of);
        let key = self.eval(&member.key);
        let name = key.constants().next().unwrap_or_default();
        self.act_on_assignment(name, value, span);
        let mut is_stored = of.shapes.contains(&Shape::Environment);
        for shape in &of.shapes {
            if let Shape::Scope(scope) = shape {
                let hop =
                    || Hop { kind: HopKind::Assigned, name: name.into(), site: self.site(span) };
                let value =
                    Value { taints: value.taints.through(hop), shapes: value.shapes.clone() };
                self.scopes.add_to(*scope, if name.is_empty() { HOLE_TEXT } else { name }, &value);
                is_stored = true;
            }
        }
        if !is_stored {
            self.absorb(&member.of, &Value::record(vec![(name.into(), value.clone())]));
        }
    }

    fn act_on_assignment(&mut self, member: &str, value: &Value, span: &Span) {
        let models = self.models.of_member(Usage::Assigned, self.language(), member);
        if !models.is_empty() {
            let invocation =
                Invocation { operands: vec![value.clone()], ..Invocation::new(self.site(span)) };
            self.apply(&models, &invocation);
        }
    }

    /// Lets the variable or field that `place` names hold `value` too.
    pub(super) fn absorb(&mut self, place: &Expr, value: &Value) {
        match place {
            Expr::Name(name, _) => {
                if let Some(scope) = self.scopes.holder_of(name, self.frame.scope) {
                    self.scopes.extend(scope, name, value, scope == self.frame.scope);
                }
            }
            // Looking for the owner once more repeats no call, as it would in `a().b().push(c)`.
            Expr::Member(member) if matches!(member.of, Expr::Name(..) | Expr::Member(_)) => {
                with_room_on_the_stack(|| self.assign_member(member, value, &member.span));
            }
            _ => {}
        }
    }
}
