//! Branches and loops.

use super::Interpreter;
use super::frame::Changes;
use super::heap::{ObjectKind, ProgramPoint};
use super::value::{Shape, Value};
use crate::Language;
use crate::syntax::{Binding, Expr, ForEach, Loop};

/// A loop over this many items or fewer is always unrolled.
const FEW_ITERATIONS: usize = 2;

impl Interpreter<'_> {
    pub(super) fn eval_branches(&mut self, arms: &[Expr]) -> Value {
        let mut value = Value::default();
        let mut changes = Changes::new();
        let mut continuing_arms = 0;
        let caught = self.frame.caught.clone();
        for arm in arms {
            // One handler may have a `try` of its own, which must not change what the next one
            // catches.
            self.frame.caught = caught.clone();
            let fork = self.frame.variables.fork();
            value.join(&self.eval(arm));
            if arm.always_exits() {
                self.frame.variables.undo(fork, &mut Changes::new());
            } else {
                self.frame.variables.undo(fork, &mut changes);
                continuing_arms += 1;
            }
        }
        if !changes.is_empty() {
            self.spend(changes.len());
            self.frame.variables.join(changes, continuing_arms);
        }
        value
    }

    /// Evaluates code that may stop anywhere, such as the body of a `try`.
    pub(super) fn eval_try(&mut self, body: &Expr) -> Value {
        let attempt = self.frame.variables.begin_try();
        let earlier = std::mem::take(&mut self.frame.outcome.thrown);
        self.frame.tries += 1;
        let value = self.eval(body);
        self.frame.tries -= 1;
        self.frame.caught = self.frame.outcome.thrown.clone();
        self.frame.outcome.thrown.join(&earlier);
        self.frame.variables.interrupt(attempt);
        value
    }

    pub(super) fn eval_loop(&mut self, looped: &Loop) -> Value {
        let point = self.frame.point.at(looped);
        let iterable = looped.head.as_ref().map(|head| self.eval(&head.items)).unwrap_or_default();
        let had_jumped = self.frame.may_have_jumped;
        self.frame.loops += 1;
        let items = self.unrolled_items(point, &iterable);
        let is_exact =
            self.is_an_exact_list(&iterable) && self.spread(&iterable).len() <= items.len();
        // A comprehension's variables are its own, and any other loop may run not at all.
        let whole = self.frame.variables.begin_try();
        let mut values = Vec::new();
        if is_exact {
            self.unroll(looped, &items, point, &mut values);
        } else {
            self.repeat_to_fixpoint(|interpreter| {
                values.clear();
                interpreter.unroll(looped, &items, point, &mut values);
            });
        }
        if is_exact && !looped.collects {
            self.frame.variables.complete(whole);
        } else {
            self.frame.variables.interrupt(whole);
        }
        self.frame.loops -= 1;
        self.frame.may_have_jumped = had_jumped;
        if !looped.collects {
            return Value::join_all(&values);
        }
        let items = match looped.body {
            Expr::Spread(_) => values.iter().flat_map(|inner| self.spread(inner)).collect(),
            _ => values,
        };
        let list = self.allocate(ObjectKind::List, point);
        self.fill(list, &items, point);
        self.heap.objects[list].is_exact &= is_exact;
        list.into()
    }

    /// The items that the loop at `point` is unrolled over. A loop that adds to its own list would
    /// have ever more iterations, so the items of a list that has grown are joined.
    pub(super) fn unrolled_items(&mut self, point: ProgramPoint, iterable: &Value) -> Vec<Value> {
        let items = self.iteration_values(iterable);
        let has_grown = items.len() > 1 && items.len() > self.heap.first_count(point, items.len());
        let is_character = |text: &str| text.parse::<u8>().is_ok_and(|number| number >= b' ');
        let is_worth_unrolling =
            || items[0].texts().any(is_character) || self.holds_relevant(&items);
        let is_joined = has_grown || items.len() > FEW_ITERATIONS && !is_worth_unrolling();
        if is_joined { vec![Value::join_all(&items)] } else { items }
    }

    /// The value of a loop's variable in each iteration. Keeping the items apart keeps, for
    /// example, each provider with its own key.
    pub(super) fn iteration_values(&mut self, iterable: &Value) -> Vec<Value> {
        match (
            &self.objects_of(iterable, ObjectKind::List)[..],
            &self.objects_of(iterable, ObjectKind::Record)[..],
        ) {
            _ if iterable.shapes.len() != 1 => vec![self.element(iterable)],
            ([_], _) => {
                let items = self.spread(iterable);
                if items.is_empty() { vec![Value::default()] } else { items }
            }
            (_, &[record]) if self.language() == Language::Python => {
                let keys = self.keys(record).with_taint(&iterable.taint);
                let mut items: Vec<_> = keys.texts().map(Value::text).collect();
                let others = keys.filter_shapes(|shape| !matches!(shape, Shape::Text(_)));
                if items.is_empty() || !others.is_nothing() {
                    items.push(others);
                }
                items
            }
            _ => vec![self.element(iterable)],
        }
    }

    /// Runs the body for each item in turn. Once the loop has used up its steps, the remaining
    /// items are joined.
    fn unroll(
        &mut self,
        looped: &Loop,
        items: &[Value],
        point: ProgramPoint,
        values: &mut Vec<Value>,
    ) {
        let outer = self.frame.point;
        let start = self.steps;
        for (index, item) in items.iter().enumerate() {
            if items.len() > 1 {
                self.frame.point = self.heap.new_context(point, index);
            }
            if index + 1 < items.len() && self.steps - start >= self.precision.steps_per_loop {
                let others = Value::join_all(&items[index..]);
                let mut value = Value::default();
                self.repeat_to_fixpoint(|interpreter| {
                    value.join(&interpreter.run_iteration(looped, &others));
                });
                values.push(value);
                break;
            }
            values.push(self.run_iteration(looped, item));
        }
        self.frame.point = outer;
    }

    fn run_iteration(&mut self, looped: &Loop, item: &Value) -> Value {
        if let Some(ForEach { target, span, .. }) = &looped.head {
            self.bind(target, item.clone(), Binding::Local, span);
        }
        self.frame.may_have_jumped = false;
        let attempt = self.frame.variables.begin_try();
        let value = self.eval(&looped.body);
        if self.frame.may_have_jumped {
            self.frame.variables.interrupt(attempt);
        } else {
            self.frame.variables.complete(attempt);
        }
        value
    }

    /// Repeats `iteration` until it reads no variable that it later changes.
    fn repeat_to_fixpoint(&mut self, mut iteration: impl FnMut(&mut Self)) {
        loop {
            let start = self.frame.variables.begin_iteration();
            let fork = self.frame.variables.fork();
            iteration(self);
            let mut changes = Changes::new();
            self.frame.variables.undo(fork, &mut changes);
            let has_steps = self.spend(changes.len());
            let grown = self.frame.variables.join(changes, usize::MAX);
            if !self.frame.variables.end_iteration(start, &grown) || !has_steps {
                return;
            }
        }
    }
}
