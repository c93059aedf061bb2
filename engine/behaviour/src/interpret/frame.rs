//! The state of one run of a function or a file. Most of it is variables, which are analysed
//! flow-sensitively, unlike objects.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::SnippetId;
use super::heap::ProgramPoint;
use super::ids::{ObjectId, SummaryId};
use super::taint::Taint;
use super::value::Value;
use crate::syntax::Function;
use crate::{Language, Site, Traits};

/// Where the code that is being analysed came from.
#[derive(Debug, Clone)]
pub(super) struct Origin {
    pub(super) snippet: SnippetId,
    pub(super) language: Language,
    pub(super) traits: Traits,
    /// For text that is run as code, the site that runs it. Every fact in the text gets this site.
    pub(super) evaluation_site: Option<Site>,
    /// The taint of the holes in such text.
    pub(super) hole_taint: Taint,
    /// How many levels of text that is run as code enclose this code.
    pub(super) depth: usize,
}

/// What a call hands back to its caller.
#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    pub(super) returned: Value,
    pub(super) thrown: Value,
    /// What the function has stored in its arguments, by the positions of their parameters.
    pub(super) mutations: Vec<(usize, Value)>,
}

impl Outcome {
    /// Notes that `value` was stored in a parameter. Returns whether that is new.
    pub(super) fn add_mutation(&mut self, parameter: usize, value: &Value) -> bool {
        match self.mutations.iter_mut().find(|(known, _)| *known == parameter) {
            Some((_, known)) => known.join(value),
            None => {
                self.mutations.push((parameter, value.clone()));
                true
            }
        }
    }
}

/// The interpreter's state for the function or file that it is running.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) origin: Rc<Origin>,
    pub(super) summary: SummaryId,
    pub(super) point: ProgramPoint,
    pub(super) function: Option<Rc<Function>>,
    /// The scope around this one.
    pub(super) outer: Option<ObjectId>,
    /// The object through which nested functions see the variables, once there are such functions.
    pub(super) scope: Option<ObjectId>,
    pub(super) variables: Variables,
    pub(super) outcome: Outcome,
    /// What the body of the latest `try` has thrown.
    pub(super) caught: Value,
    /// A shell's standard input.
    pub(super) input: Value,
    pub(super) is_detached: bool,
    /// Whether a `break` or a `continue` was met in the current iteration of a loop.
    pub(super) may_have_jumped: bool,
    /// How many loops enclose the current code.
    pub(super) loops: usize,
    /// How many bodies of a `try` enclose the current code.
    pub(super) tries: usize,
}

impl Frame {
    pub(super) fn new(origin: Rc<Origin>, summary: SummaryId, point: ProgramPoint) -> Self {
        Self {
            origin,
            summary,
            point,
            function: None,
            outer: None,
            scope: None,
            variables: Variables::default(),
            outcome: Outcome::default(),
            caught: Value::default(),
            input: Value::default(),
            is_detached: false,
            may_have_jumped: false,
            loops: 0,
            tries: 0,
        }
    }

    pub(super) fn is_in_a_loop(&self) -> bool {
        self.loops > 0
    }
}

/// The current value of a variable.
#[derive(Debug, Clone)]
pub(super) struct Variable {
    pub(super) value: Value,
    /// The time of the earliest assignment that the value may come from.
    since: u32,
}

/// A frame's variables, with an undo log that leads back to each open fork.
#[derive(Debug, Default)]
pub(super) struct Variables {
    current: FxHashMap<SmolStr, Variable>,
    /// What each assignment since the first open fork replaced.
    replaced: Vec<(SmolStr, Option<Variable>)>,
    forks: usize,
    /// Every value that was assigned in code that may stop anywhere, also in its branches.
    assigned: Vec<(SmolStr, Value)>,
    open_tries: usize,
    /// The variables that were read in a loop while they had a value from before the iteration,
    /// each with the time of that value.
    carried: Vec<(SmolStr, u32)>,
    /// When the current iteration of the innermost loop began, or 0 outside loops.
    iteration_start: u32,
    /// A logical clock, which ticks at each assignment and each iteration.
    time: u32,
}

/// Assignments that are not yet part of the current state.
pub(super) type Changes = Vec<(SmolStr, Variable)>;

/// The start of code that may stop anywhere.
pub(super) struct TryStart {
    fork: usize,
    assigned: usize,
}

/// The start of an iteration of a loop.
pub(super) struct IterationStart {
    carried: usize,
    outer_start: u32,
}

impl Variables {
    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.current.get(name).map(|variable| &variable.value)
    }

    /// Like [`Self::get`], but notes a read of a value from before the current iteration.
    pub(super) fn read(&mut self, name: &SmolStr) -> Option<Value> {
        let variable = self.current.get(name);
        let since = variable.map_or(0, |variable| variable.since);
        if since < self.iteration_start {
            self.carried.push((name.clone(), since));
        }
        variable.map(|variable| variable.value.clone())
    }

    /// All variables, sorted by name so that nothing depends on the order of a hash table.
    pub(super) fn sorted(&self) -> Vec<(SmolStr, Value)> {
        let mut variables: Vec<_> = self
            .current
            .iter()
            .map(|(name, variable)| (name.clone(), variable.value.clone()))
            .collect();
        variables.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        variables
    }

    pub(super) fn assign(&mut self, name: &SmolStr, value: Value) {
        if self.open_tries > 0 {
            self.assigned.push((name.clone(), value.clone()));
        }
        self.time += 1;
        self.set(name.clone(), Variable { value, since: self.time });
    }

    fn set(&mut self, name: SmolStr, variable: Variable) {
        if self.forks == 0 {
            self.current.insert(name, variable);
        } else {
            let old = self.current.insert(name.clone(), variable);
            self.replaced.push((name, old));
        }
    }

    /// Begins code that may not run.
    pub(super) fn fork(&mut self) -> usize {
        self.forks += 1;
        self.replaced.len()
    }

    /// Goes back to the fork, and adds the last value of each variable that was assigned to
    /// `changes`.
    pub(super) fn undo(&mut self, fork: usize, changes: &mut Changes) {
        self.forks -= 1;
        let first = changes.len();
        for (name, old) in self.replaced.drain(fork..).rev() {
            let latest = match old {
                Some(old) => self.current.insert(name.clone(), old),
                None => self.current.remove(&name),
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

    /// Continues after one of `arms` branches, each of which has added to `changes`. Returns the
    /// variables that may have grown.
    pub(super) fn join(&mut self, mut changes: Changes, arms: usize) -> Vec<SmolStr> {
        changes.sort_by(|a, b| a.0.cmp(&b.0));
        let mut grown = Vec::new();
        for assignments in changes.chunk_by(|a, b| a.0 == b.0) {
            let name = &assignments[0].0;
            let value = Value::join_all(assignments.iter().map(|(_, variable)| &variable.value));
            let since = assignments.iter().map(|(_, variable)| variable.since).min().unwrap_or(0);
            let joined = match self.current.get(name) {
                _ if assignments.len() == arms => Variable { value, since },
                Some(before) => {
                    let mut joined = before.clone();
                    if !joined.value.join(&value) {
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

    pub(super) fn begin_try(&mut self) -> TryStart {
        self.open_tries += 1;
        TryStart { fork: self.fork(), assigned: self.assigned.len() }
    }

    /// Continues as if the code had run to its end.
    pub(super) fn complete(&mut self, _: TryStart) {
        self.forks -= 1;
        self.end_try();
    }

    /// Continues as if the code had stopped anywhere. Returns the variables that may have grown.
    pub(super) fn interrupt(&mut self, attempt: TryStart) -> Vec<SmolStr> {
        self.undo(attempt.fork, &mut Vec::new());
        let assigned = self.assigned[attempt.assigned..].iter().cloned();
        let changes = assigned.map(|(name, value)| (name, Variable { value, since: 0 })).collect();
        self.end_try();
        self.join(changes, usize::MAX)
    }

    fn end_try(&mut self) {
        self.open_tries -= 1;
        if self.open_tries == 0 {
            self.assigned.clear();
        }
    }

    pub(super) fn begin_iteration(&mut self) -> IterationStart {
        self.time += 1;
        let outer_start = std::mem::replace(&mut self.iteration_start, self.time);
        IterationStart { carried: self.carried.len(), outer_start }
    }

    /// Returns whether the iteration has read one of `grown`, which is sorted, before assigning to
    /// it.
    pub(super) fn end_iteration(&mut self, start: IterationStart, grown: &[SmolStr]) -> bool {
        let carried = self.carried.split_off(start.carried);
        let is_stale = carried.iter().any(|(name, _)| grown.binary_search(name).is_ok());
        self.iteration_start = start.outer_start;
        self.carried.extend(carried.into_iter().filter(|(_, since)| *since < start.outer_start));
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
        let attempt = variables.begin_try();
        variables.assign(&"a".into(), Value::text("1"));
        variables.assign(&"a".into(), Value::text("2"));
        assert_eq!(variables.interrupt(attempt), ["a"]);
        assert_eq!(texts(&variables), ["0", "1", "2"]);
    }
}
