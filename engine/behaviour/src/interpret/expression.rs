//! The value of each kind of expression.

use super::Interpreter;
use super::heap::{ObjectKind, ProgramPoint, Slot};
use super::value::{Shape, Value};
use super::widening::MOST_LABELS;
use crate::Language;
use crate::syntax::{Expr, ensure_stack, has_hole};

/// The stack is checked at every this many levels of expressions, which fit into the room that one
/// check ensures.
const LEVELS_PER_CHECK: usize = 4;

impl Interpreter<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Value {
        let mut value = match expr {
            Expr::Nothing => return Value::default(),
            _ if !self.spend(1) => return Value::default(),
            Expr::Text(text) if has_hole(text) => {
                Value::text(text).with_taint(&self.frame.origin.hole_taint)
            }
            Expr::Text(text) => return Shape::Text(text.clone()).into(),
            Expr::Name(name, span) => self.eval_name(name, span),
            Expr::Variable(name, span) => self.shell_variable(name, span),
            _ => {
                self.expression_depth += 1;
                let value = match self.expression_depth % LEVELS_PER_CHECK {
                    1 => ensure_stack(|| self.eval_compound(expr)),
                    _ => self.eval_compound(expr),
                };
                self.expression_depth -= 1;
                value
            }
        };
        self.steps += value.weight() as u64 / 2;
        value = self.coarsen_if_large(value);
        if value.taint.len() > MOST_LABELS {
            let point = self.heap.child_point(self.frame.point.at(expr), usize::MAX);
            value.taint = self.collapse_taint(&value.taint, point);
        }
        value
    }

    fn eval_compound(&mut self, expr: &Expr) -> Value {
        let point = self.frame.point.at(expr);
        match expr {
            Expr::Import(path, span) => self.import(path, &self.site(span)),
            Expr::Concat(parts) => self.eval_concatenation(parts, point),
            Expr::Either(options) => {
                Value::join_all(&Vec::from_iter(options.iter().map(|option| self.eval(option))))
            }
            Expr::Derived(parts) => {
                let parts = self.eval_all(parts);
                self.derived(&parts)
            }
            Expr::Block(statements) => {
                for statement in statements {
                    match statement {
                        Expr::Call(call) if self.spend(1) => self.call(call, true),
                        other => self.eval(other),
                    };
                }
                Value::default()
            }
            Expr::Branches(arms) => self.eval_branches(arms),
            Expr::Try(body) => self.eval_try(body),
            Expr::Loop(looped) => self.eval_loop(looped),
            Expr::BreakOrContinue => {
                self.frame.may_have_jumped = true;
                Value::default()
            }
            Expr::List(items) => {
                let values = self.eval_all(items);
                self.list(&values, point)
            }
            Expr::Record(fields) => self.eval_record(fields, point),
            Expr::Spread(inner) | Expr::Words(inner) => self.eval(inner),
            Expr::Element(items) => {
                let items = self.eval(items);
                self.element(&items)
            }
            Expr::Tail(items, skipped) => {
                let items = self.eval(items);
                self.tail(&items, *skipped, point)
            }
            Expr::Member(member) => {
                let of = self.eval(&member.of);
                match &member.key {
                    Expr::Text(name) if !has_hole(name) => {
                        self.read_member(&of, name, &self.site(&member.span))
                    }
                    key => {
                        let key = self.eval(key);
                        self.member(&of, &key, &self.site(&member.span))
                    }
                }
            }
            Expr::Call(call) => self.call(call, false),
            Expr::Assign(assign) => {
                let value = self.eval(&assign.value);
                self.bind(&assign.target, value.clone(), assign.binding, &assign.span);
                value
            }
            Expr::Include(inner) => {
                let included = self.eval(inner);
                let scope = self.open_scope();
                self.store(scope, Slot::Bases, &included);
                Value::default()
            }
            Expr::Function(code) => {
                let scope = self.open_scope();
                let closure =
                    self.summaries.define(code, &self.frame.origin, scope, self.frame.summary);
                Shape::Function(closure).into()
            }
            Expr::Class(code) => self.define_class(code),
            Expr::Super => self.parent_classes().1,
            Expr::Return(inner) | Expr::Yield(inner) => {
                let value = self.eval(inner);
                self.frame.outcome.returned.join(&value);
                Value::default()
            }
            Expr::Throw(inner) => {
                let value = self.eval(inner);
                self.frame.outcome.thrown.join(&value);
                Value::default()
            }
            Expr::Caught => self.frame.caught.clone().or(&Value::unknown()),
            Expr::Command(words, span) => {
                let words = self.eval_words(words);
                self.command(&words, &self.site(span), point)
            }
            Expr::Pipeline(stages) => self.pipeline(stages),
            Expr::Redirected(body, redirects) => self.redirected(body, redirects),
            Expr::Detached(body) => self.detached_if(true, |interpreter| interpreter.eval(body)),
            Expr::Stream(body) => {
                let content = self.eval(body);
                self.stream(&content, point)
            }
            Expr::Nothing | Expr::Text(_) | Expr::Name(..) | Expr::Variable(..) => self.eval(expr),
        }
    }

    /// Evaluates the items of a list or a command. A spread list gives each of its own items.
    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Vec<Value> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let value = self.eval(expr);
            match expr {
                Expr::Words(_) => values.extend(self.words_of(&value)),
                Expr::Spread(_) if self.is_a(&value, ObjectKind::List) => {
                    values.extend(self.spread(&value))
                }
                Expr::Spread(_) => values.push(self.element(&value)),
                _ => values.push(value),
            }
        }
        values
    }

    /// Evaluates a concatenation. Lists make a list, and anything else makes a text.
    fn eval_concatenation(&mut self, parts: &[Expr], point: ProgramPoint) -> Value {
        let mut values = self.eval_all(parts);
        if values.len() == 1 {
            return values.remove(0);
        }
        if self.language() == Language::Shell {
            // An array within a word is its items in a row.
            for (index, value) in values.iter_mut().enumerate() {
                if self.is_a(value, ObjectKind::List) {
                    let items = self.spread(value);
                    let point = self.heap.child_point(point, usize::MAX - index);
                    *value = self.concatenate(&items, " ", point);
                }
            }
        }
        if values.iter().any(|value| self.is_a(value, ObjectKind::List))
            && !values.iter().any(Value::is_text)
        {
            let items: Vec<_> = values.iter().flat_map(|value| self.spread(value)).collect();
            return self.list(&items, point);
        }
        self.concatenate(&values, "", point)
    }

    fn eval_record(&mut self, fields: &[(Expr, Expr)], point: ProgramPoint) -> Value {
        let record = self.allocate(ObjectKind::Record, point);
        for (key, value) in fields {
            let key = self.eval(key);
            let is_spread = matches!(value, Expr::Spread(_));
            let value = self.eval(value);
            if is_spread {
                self.merge(record, &value);
            } else {
                self.put(record, &key, &value);
            }
        }
        record.into()
    }
}
