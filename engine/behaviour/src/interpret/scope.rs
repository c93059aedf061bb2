//! Variables. A function has one scope for all its calls, so a closure sees its latest one.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Origin;
use super::value::{Taints, Value};
use crate::syntax::Function;

index_vec::define_index_type! {
    pub(super) struct ScopeId = u32;
}

#[derive(Debug)]
pub(super) enum ScopeKind {
    Module,
    Class(
        #[allow(dead_code, reason = "it keeps the address that the scope is found by")]
        Rc<Function>,
    ),
    Function(Box<Callable>),
}

/// A function, and how it was called in this pass.
#[derive(Debug)]
pub(super) struct Callable {
    pub(super) code: Rc<Function>,
    pub(super) origin: Rc<Origin>,
    pub(super) is_running: bool,
    /// By a hash of the arguments.
    pub(super) results: FxHashMap<u64, Value>,
    /// Of all arguments so far.
    pub(super) taints_seen: Taints,
    pub(super) steps_taken: u64,
    /// Whether it is followed once more at the end of each pass.
    runs_later: bool,
}

#[derive(Debug)]
struct Scope {
    kind: ScopeKind,
    parent: Option<ScopeId>,
    variables: FxHashMap<SmolStr, Cell>,
    /// Modules and base classes whose members are its own too.
    included: Value,
}

/// A place that holds a value.
#[derive(Debug, Default)]
pub(super) struct Cell {
    value: Value,
    /// The branch in which it was last assigned to.
    branch: u32,
    was_read: bool,
}

impl Cell {
    pub(super) fn read(&mut self) -> Value {
        self.was_read = true;
        self.value.clone()
    }

    /// Returns whether an earlier reader has missed a taint.
    pub(super) fn add(&mut self, value: &Value) -> bool {
        let is_stale = self.was_read && !self.value.all_taints().covers(&value.all_taints());
        self.value.add(value);
        is_stale
    }
}

#[derive(Debug, Default)]
pub(super) struct Scopes {
    all: IndexVec<ScopeId, Scope>,
    by_code: FxHashMap<*const Function, ScopeId>,
    /// The functions that were defined in this pass, and may not have been called.
    defined: Vec<ScopeId>,
    later: Vec<ScopeId>,
    is_stale: bool,
}

impl Scopes {
    pub(super) fn add(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        self.all.push(Scope {
            kind,
            parent,
            variables: FxHashMap::default(),
            included: Value::default(),
        })
    }

    pub(super) fn of_class(&mut self, code: &Rc<Function>, parent: ScopeId) -> ScopeId {
        self.of_code(code, parent, || ScopeKind::Class(code.clone()))
    }

    pub(super) fn of_function(
        &mut self,
        code: &Rc<Function>,
        parent: ScopeId,
        origin: &Rc<Origin>,
    ) -> ScopeId {
        let scope = self.of_code(code, parent, || {
            ScopeKind::Function(Box::new(Callable {
                code: code.clone(),
                origin: origin.clone(),
                is_running: false,
                results: FxHashMap::default(),
                taints_seen: Taints::default(),
                steps_taken: 0,
                runs_later: false,
            }))
        });
        // What it closes over may have changed since.
        if let Some(function) = self.callable(scope).filter(|function| !function.is_running) {
            function.results.clear();
            self.defined.push(scope);
        }
        scope
    }

    fn of_code(
        &mut self,
        code: &Rc<Function>,
        parent: ScopeId,
        kind: impl FnOnce() -> ScopeKind,
    ) -> ScopeId {
        if let Some(&known) = self.by_code.get(&Rc::as_ptr(code)) {
            return known;
        }
        let scope = self.add(kind(), Some(parent));
        self.by_code.insert(Rc::as_ptr(code), scope);
        scope
    }

    pub(super) fn callable(&mut self, scope: ScopeId) -> Option<&mut Callable> {
        if let ScopeKind::Function(function) = &mut self.all[scope].kind {
            Some(function)
        } else {
            None
        }
    }

    pub(super) fn parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self.all[scope].parent
    }

    /// A connection calls back later, when the variables around the function have their values.
    pub(super) fn run_later(&mut self, scope: ScopeId) {
        if self
            .callable(scope)
            .is_some_and(|function| !std::mem::replace(&mut function.runs_later, true))
        {
            self.later.push(scope);
        }
    }

    pub(super) fn take_later(&mut self) -> Option<ScopeId> {
        let scope = self.later.pop()?;
        self.callable(scope)?.results.clear();
        Some(scope)
    }

    pub(super) fn last_uncalled(&mut self) -> Option<ScopeId> {
        while let Some(scope) = self.defined.pop() {
            if self.callable(scope).is_some_and(|function| function.steps_taken == 0) {
                return Some(scope);
            }
        }
        None
    }

    pub(super) fn forget_calls(&mut self) {
        for scope in self.all.indices() {
            if let Some(function) = self.callable(scope) {
                function.results.clear();
                function.taints_seen = Taints::default();
                function.steps_taken = 0;
                function.runs_later = false;
            }
        }
    }

    /// Whether anything was read before it gained a taint, since this was last asked.
    pub(super) fn take_staleness(&mut self) -> bool {
        std::mem::take(&mut self.is_stale)
    }

    /// The scopes that code in `scope` sees, from the nearest. A method does not see its class's.
    pub(super) fn visible_from(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let outer = std::iter::successors(self.parent(scope), |&inner| self.parent(inner));
        [scope]
            .into_iter()
            .chain(outer.filter(|&outer| !matches!(self.all[outer].kind, ScopeKind::Class(_))))
    }

    pub(super) fn holder_of(&self, name: &str, from: ScopeId) -> Option<ScopeId> {
        self.visible_from(from).find(|&scope| self.all[scope].variables.contains_key(name))
    }

    pub(super) fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.visible_from(scope).last().unwrap_or(scope)
    }

    pub(super) fn read(&mut self, scope: ScopeId, name: &str) -> Option<Value> {
        self.all[scope].variables.get_mut(name).map(Cell::read)
    }

    /// Notes that a field was asked for before anything was put into it.
    pub(super) fn miss(&mut self, scope: ScopeId, name: &str) {
        if matches!(self.all[scope].kind, ScopeKind::Class(_)) {
            self.all[scope].variables.entry(name.into()).or_default().was_read = true;
        }
    }

    /// Replaces the value, unless the earlier one may outlast this branch.
    pub(super) fn assign(&mut self, scope: ScopeId, name: &SmolStr, value: Value, branch: u32) {
        let cell = self.all[scope].variables.entry(name.clone()).or_default();
        if branch == 0 || cell.branch == branch {
            cell.value = value;
        } else {
            // An assignment that adds to an earlier value must not be replaced in its turn.
            cell.branch = if cell.value.weight() == 0 { branch } else { 0 };
            cell.value.add(&value);
        }
    }

    /// For code that may run at any time.
    pub(super) fn add_to(&mut self, scope: ScopeId, name: &str, value: &Value) {
        self.is_stale |= self.all[scope].variables.entry(name.into()).or_default().add(value);
    }

    /// For a change inside a value, such as `push`. A function's own code is followed in order, so
    /// there an earlier reader has missed nothing.
    pub(super) fn extend(&mut self, scope: ScopeId, name: &str, value: &Value, is_own: bool) {
        let was_stale = self.is_stale;
        self.add_to(scope, name, value);
        if is_own {
            self.is_stale = was_stale;
        }
    }

    pub(super) fn clear(&mut self, scope: ScopeId) {
        self.all[scope].variables.clear();
    }

    pub(super) fn include(&mut self, scope: ScopeId, value: &Value) {
        self.all[scope].included.add(value);
    }

    pub(super) fn included(&self, scope: ScopeId) -> &Value {
        &self.all[scope].included
    }
}
