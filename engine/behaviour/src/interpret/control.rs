//! Branches and loops.

use super::Interpreter;
use super::frame::Changes;
use super::heap::{Kind, Place};
use super::value::{Shape, Value};
use crate::Language;
use crate::syntax::{Binding, Each, Expr, Loop};

const FEW_ROUNDS: usize = 2;

impl Interpreter<'_> {
    pub(super) fn branches(&mut self, arms: &[Expr]) -> Value {
        let mut value = Value::default();
        let mut changes = Changes::new();
        let mut going_on = 0;
        let caught = self.frame.caught.clone();
        for arm in arms {
            // One handler may have a `try` of its own, which the next knows nothing of.
            self.frame.caught = caught.clone();
            let fork = self.frame.variables.fork();
            value.add(&self.eval(arm));
            if arm.never_ends() {
                self.frame.variables.undo(fork, &mut Changes::new());
            } else {
                self.frame.variables.undo(fork, &mut changes);
                going_on += 1;
            }
        }
        if !changes.is_empty() {
            self.spend(changes.len());
            self.frame.variables.join(changes, going_on);
        }
        value
    }

    /// The body of a `try`.
    pub(super) fn attempt(&mut self, body: &Expr) -> Value {
        let attempt = self.frame.variables.begin_attempt();
        let earlier = std::mem::take(&mut self.frame.outcome.thrown);
        self.frame.tries += 1;
        let value = self.eval(body);
        self.frame.tries -= 1;
        self.frame.caught = self.frame.outcome.thrown.clone();
        self.frame.outcome.thrown.add(&earlier);
        self.frame.variables.interrupt(attempt);
        value
    }

    pub(super) fn repeat(&mut self, it: &Loop) -> Value {
        let place = self.frame.place.at(it);
        let over = it.each.as_ref().map(|each| self.eval(&each.items)).unwrap_or_default();
        let had_left = self.frame.may_have_left;
        self.frame.loops += 1;
        let items = self.rounds_at(place, &over);
        let is_exact = self.is_an_exact_list(&over) && self.spread(&over).len() <= items.len();
        // A comprehension's variables are its own, and any other loop may run not at all.
        let whole = self.frame.variables.begin_attempt();
        let mut values = Vec::new();
        if is_exact {
            self.each_in_turn(it, &items, place, &mut values);
        } else {
            self.until_settled(|this| {
                values.clear();
                this.each_in_turn(it, &items, place, &mut values);
            });
        }
        match is_exact && !it.collects {
            true => self.frame.variables.complete(whole),
            false => _ = self.frame.variables.interrupt(whole),
        }
        self.frame.loops -= 1;
        self.frame.may_have_left = had_left;
        if !it.collects {
            return Value::either(&values);
        }
        let items = match it.body {
            Expr::Spread(_) => values.iter().flat_map(|inner| self.spread(inner)).collect(),
            _ => values,
        };
        let list = self.make(Kind::List, place);
        self.fill(list, &items, place);
        self.heap.objects[list].is_exact &= is_exact;
        list.into()
    }

    /// A loop that adds to what it runs over would have ever more rounds, so those of one that grows are joined.
    pub(super) fn rounds_at(&mut self, place: Place, over: &Value) -> Vec<Value> {
        let items = self.rounds_over(over);
        let has_grown = items.len() > 1 && items.len() > self.heap.first_count(place, items.len());
        let is_character = |text: &str| text.parse::<u8>().is_ok_and(|number| number >= b' ');
        let is_worth_rounds = || items[0].texts().any(is_character) || self.holds_telling(&items);
        let is_joined = has_grown || items.len() > FEW_ROUNDS && !is_worth_rounds();
        if is_joined { vec![Value::either(&items)] } else { items }
    }

    /// What a loop's variable is in each round. Keeping the items apart keeps each provider with its key.
    pub(super) fn rounds_over(&mut self, over: &Value) -> Vec<Value> {
        match (&self.objects_of(over, Kind::List)[..], &self.objects_of(over, Kind::Record)[..]) {
            _ if over.shapes.len() != 1 => vec![self.element(over)],
            ([_], _) => Some(self.spread(over))
                .filter(|items| !items.is_empty())
                .unwrap_or(vec![Value::default()]),
            (_, &[record]) if self.language() == Language::Python => {
                let keys = self.keys(record).with_labels(&over.labels);
                let mut rounds = Vec::from_iter(keys.texts().map(Value::text));
                let others = keys.only(|shape| !matches!(shape, Shape::Text(_)));
                rounds.extend((rounds.is_empty() || !others.is_nothing()).then_some(others));
                rounds
            }
            _ => vec![self.element(over)],
        }
    }

    fn each_in_turn(&mut self, it: &Loop, items: &[Value], place: Place, values: &mut Vec<Value>) {
        let outer = self.frame.place;
        let start = self.steps;
        for (index, item) in items.iter().enumerate() {
            if items.len() > 1 {
                self.frame.place = self.heap.setting(place, index);
            }
            if index + 1 < items.len() && self.steps - start >= self.detail.steps_per_loop {
                let others = Value::either(&items[index..]);
                let mut value = Value::default();
                self.until_settled(|this| _ = value.add(&this.round(it, &others)));
                values.push(value);
                break;
            }
            values.push(self.round(it, item));
        }
        self.frame.place = outer;
    }

    fn round(&mut self, it: &Loop, item: &Value) -> Value {
        if let Some(Each { target, span, .. }) = &it.each {
            self.bind(target, item.clone(), Binding::Local, span);
        }
        self.frame.may_have_left = false;
        let attempt = self.frame.variables.begin_attempt();
        let value = self.eval(&it.body);
        match self.frame.may_have_left {
            true => _ = self.frame.variables.interrupt(attempt),
            false => self.frame.variables.complete(attempt),
        }
        value
    }

    /// Repeats `round` until it reads nothing that it changes later.
    fn until_settled(&mut self, mut round: impl FnMut(&mut Self)) {
        loop {
            let start = self.frame.variables.begin_round();
            let fork = self.frame.variables.fork();
            round(self);
            let mut changes = Changes::new();
            self.frame.variables.undo(fork, &mut changes);
            let has_steps = self.spend(changes.len());
            let grown = self.frame.variables.join(changes, usize::MAX);
            if !self.frame.variables.end_round(start, &grown) || !has_steps {
                return;
            }
        }
    }
}
