//! The state of one function's, or one file's, run: above all its variables, which unlike objects
//! are followed in order.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::SnippetId;
use super::heap::{ObjectId, Place};
use super::label::Labels;
use super::summary::{Outcome, SummaryId};
use super::value::Value;
use crate::syntax::Function;
use crate::{Language, Site, Traits};

/// Where the code that is being followed came from.
#[derive(Debug, Clone)]
pub(super) struct Origin {
    pub(super) snippet: SnippetId,
    pub(super) language: Language,
    pub(super) traits: Traits,
    /// For text that is run as code: where that happens, which stands for every place in it.
    pub(super) pinned: Option<Site>,
    /// What the holes in such text hold.
    pub(super) holes: Labels,
    /// How many times over it is text that is run as code.
    pub(super) depth: usize,
}

#[derive(Debug)]
pub(super) struct Frame {
    pub(super) origin: Rc<Origin>,
    pub(super) summary: SummaryId,
    pub(super) place: Place,
    pub(super) function: Option<Rc<Function>>,
    /// The scope around this one.
    pub(super) outer: Option<ObjectId>,
    /// The object through which other functions see the variables, once there are any.
    pub(super) scope: Option<ObjectId>,
    pub(super) variables: Variables,
    pub(super) outcome: Outcome,
    /// What the body of the latest `try` has thrown.
    pub(super) caught: Value,
    /// A shell's standard input.
    pub(super) input: Value,
    pub(super) is_detached: bool,
    /// Whether a `break` or a `continue` was met in the present round of a loop.
    pub(super) may_have_left: bool,
    /// How many loops, and how many bodies of a `try`, the present code lies in.
    pub(super) loops: usize,
    pub(super) tries: usize,
}

impl Frame {
    pub(super) fn new(origin: Rc<Origin>, summary: SummaryId, place: Place) -> Self {
        Self {
            origin,
            summary,
            place,
            function: None,
            outer: None,
            scope: None,
            variables: Variables::default(),
            outcome: Outcome::default(),
            caught: Value::default(),
            input: Value::default(),
            is_detached: false,
            may_have_left: false,
            loops: 0,
            tries: 0,
        }
    }

    pub(super) fn is_in_a_loop(&self) -> bool {
        self.loops > 0
    }
}

#[derive(Debug, Clone)]
pub(super) struct Variable {
    pub(super) value: Value,
    /// The time of the earliest assignment that the value may come from.
    since: u32,
}

/// Variables, with enough of their past to go back to a fork.
#[derive(Debug, Default)]
pub(super) struct Variables {
    now: FxHashMap<SmolStr, Variable>,
    /// What each assignment since the first open fork replaced.
    replaced: Vec<(SmolStr, Option<Variable>)>,
    forks: usize,
    /// Every value that was assigned in code that may stop anywhere, also in its branches.
    assigned: Vec<(SmolStr, Value)>,
    attempts: usize,
    /// The variables that were read in a loop while they had a value from before it, with its time.
    carried: Vec<(SmolStr, u32)>,
    /// When the innermost loop's round began, or 0.
    round_start: u32,
    time: u32,
}

/// What code has assigned, which is not yet part of the present state.
pub(super) type Changes = Vec<(SmolStr, Variable)>;

/// The start of code that may stop anywhere.
pub(super) struct Attempt {
    fork: usize,
    assigned: usize,
}

/// The start of a loop's round.
pub(super) struct Round {
    carried: usize,
    outer_start: u32,
}

impl Variables {
    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.now.get(name).map(|variable| &variable.value)
    }

    pub(super) fn read(&mut self, name: &SmolStr) -> Option<Value> {
        let variable = self.now.get(name);
        let since = variable.map_or(0, |variable| variable.since);
        if since < self.round_start {
            self.carried.push((name.clone(), since));
        }
        variable.map(|variable| variable.value.clone())
    }

    /// By name, so that nothing depends on the order of a hash table.
    pub(super) fn all(&self) -> Vec<(SmolStr, Value)> {
        let mut all =
            Vec::from_iter(self.now.iter().map(|(name, it)| (name.clone(), it.value.clone())));
        all.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        all
    }

    pub(super) fn assign(&mut self, name: &SmolStr, value: Value) {
        if self.attempts > 0 {
            self.assigned.push((name.clone(), value.clone()));
        }
        self.time += 1;
        self.set(name.clone(), Variable { value, since: self.time });
    }

    fn set(&mut self, name: SmolStr, variable: Variable) {
        if self.forks == 0 {
            self.now.insert(name, variable);
        } else {
            let old = self.now.insert(name.clone(), variable);
            self.replaced.push((name, old));
        }
    }

    /// Begins code that may not run.
    pub(super) fn fork(&mut self) -> usize {
        self.forks += 1;
        self.replaced.len()
    }

    /// Goes back to the fork, and adds the last value of each variable that was assigned to `changes`.
    pub(super) fn undo(&mut self, fork: usize, changes: &mut Changes) {
        self.forks -= 1;
        let first = changes.len();
        for (name, old) in self.replaced.drain(fork..).rev() {
            let latest = match old {
                Some(old) => self.now.insert(name.clone(), old),
                None => self.now.remove(&name),
            };
            changes.extend(latest.map(|latest| (name, latest)));
        }
        if changes.len() > first + 1 {
            let mut own = changes.split_off(first);
            own.sort_by(|a, b| a.0.cmp(&b.0));
            own.dedup_by(|a, b| a.0 == b.0);
            changes.append(&mut own);
        }
    }

    /// Goes on after one of `arms` branches, each of which has added to `changes`. Returns the variables
    /// that may now be more than before.
    pub(super) fn join(&mut self, mut changes: Changes, arms: usize) -> Vec<SmolStr> {
        changes.sort_by(|a, b| a.0.cmp(&b.0));
        let mut grown = Vec::new();
        for of_one in changes.chunk_by(|a, b| a.0 == b.0) {
            let name = &of_one[0].0;
            let value = Value::either(of_one.iter().map(|(_, variable)| &variable.value));
            let since = of_one.iter().map(|(_, variable)| variable.since).min().unwrap_or(0);
            let joined = match self.now.get(name) {
                _ if of_one.len() == arms => Variable { value, since },
                Some(before) => {
                    let mut joined = before.clone();
                    if !joined.value.add(&value) {
                        continue;
                    }
                    joined
                }
                None => Variable { value, since: 0 },
            };
            grown.push(name.clone());
            self.set(name.clone(), joined);
        }
        grown
    }

    pub(super) fn begin_attempt(&mut self) -> Attempt {
        self.attempts += 1;
        Attempt { fork: self.fork(), assigned: self.assigned.len() }
    }

    /// Goes on as if the code had run to its end.
    pub(super) fn complete(&mut self, _: Attempt) {
        self.forks -= 1;
        self.end_attempt();
    }

    /// Goes on as if the code had stopped anywhere. Returns what [`Self::join`] does.
    pub(super) fn interrupt(&mut self, attempt: Attempt) -> Vec<SmolStr> {
        self.undo(attempt.fork, &mut Vec::new());
        let assigned = self.assigned[attempt.assigned..].iter().cloned();
        let changes = assigned.map(|(name, value)| (name, Variable { value, since: 0 })).collect();
        self.end_attempt();
        self.join(changes, usize::MAX)
    }

    fn end_attempt(&mut self) {
        self.attempts -= 1;
        if self.attempts == 0 {
            self.assigned.clear();
        }
    }

    pub(super) fn begin_round(&mut self) -> Round {
        self.time += 1;
        let outer_start = std::mem::replace(&mut self.round_start, self.time);
        Round { carried: self.carried.len(), outer_start }
    }

    /// Whether the round has read one of `grown`, which is sorted, before it was assigned to.
    pub(super) fn end_round(&mut self, round: Round, grown: &[SmolStr]) -> bool {
        let carried = self.carried.split_off(round.carried);
        let is_stale = carried.iter().any(|(name, _)| grown.binary_search(name).is_ok());
        self.round_start = round.outer_start;
        self.carried.extend(carried.into_iter().filter(|(_, since)| *since < round.outer_start));
        is_stale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(variables: &Variables) -> Vec<&str> {
        variables.get("a").unwrap().texts().collect()
    }

    #[test]
    fn a_branch_does_not_see_what_another_assigns() {
        let (mut variables, mut changes) = (Variables::default(), Changes::new());
        variables.assign(&"a".into(), Value::text("before"));
        for arm in ["left", "right"] {
            let fork = variables.fork();
            assert_eq!(texts(&variables), ["before"]);
            variables.assign(&"a".into(), Value::text("replaced"));
            variables.assign(&"a".into(), Value::text(arm));
            variables.undo(fork, &mut changes);
        }
        variables.join(changes, 2);
        assert_eq!(texts(&variables), ["left", "right"]);
    }

    #[test]
    fn code_that_may_stop_anywhere_leaves_any_value_that_it_assigned() {
        let mut variables = Variables::default();
        variables.assign(&"a".into(), Value::text("0"));
        let attempt = variables.begin_attempt();
        variables.assign(&"a".into(), Value::text("1"));
        variables.assign(&"a".into(), Value::text("2"));
        assert_eq!(variables.interrupt(attempt), ["a"]);
        assert_eq!(texts(&variables), ["0", "1", "2"]);
    }
}
