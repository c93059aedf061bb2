//! Looks variables up, and carries out assignments.

use smol_str::{SmolStr, format_smolstr};
use soulsieve_text::span::Span;

use super::Interpreter;
use super::heap::{ObjectKind, Slot};
use super::ids::ObjectId;
use super::invocation::Invocation;
use super::set::Set;
use super::taint::Taint;
use super::value::{Shape, Value, ValueFlags};
use crate::model::Usage;
use crate::syntax::{ARGUMENTS, Binding, Expr, INPUT, Member, ensure_stack, has_hole};
use crate::{Language, PathStep, PathStepKind};

const SET_BY_THE_SHELL: [&str; 6] = ["IFS", "MAPFILE", "OLDPWD", "OPTARG", "OSTYPE", "REPLY"];

impl Interpreter<'_> {
    /// The variable, if the code has one of this name.
    pub(super) fn variable(&mut self, name: &SmolStr) -> Option<Value> {
        let own = self.frame.variables.read(name);
        if let Some(scope) = self.frame.scope
            && self.set_elsewhere.contains(&scope)
        {
            let field = self.heap.field(scope, name);
            if self.heap.fields[field].is_set_elsewhere {
                return Some(self.load(scope, Slot::Field(field)));
            }
        }
        if own.is_some() {
            return own;
        }
        if let Some((_, value)) = self.outer_variable(name) {
            return Some(value);
        }
        let module = self.module()?;
        let included =
            self.load(module, Slot::Bases).filter_shapes(|shape| matches!(shape, Shape::Object(_)));
        self.inherited(&included, name)
    }

    /// Looks a variable up in the enclosing scopes, and also returns the scope that has it. A
    /// method does not see the variables of its class.
    fn outer_variable(&mut self, name: &SmolStr) -> Option<(ObjectId, Value)> {
        let mut scope = self.frame.outer?;
        loop {
            if self.heap.kind(scope) != ObjectKind::Class
                && let Some(value) = self.load_field(scope, name)
            {
                return Some((scope, value));
            }
            scope = self.heap.objects[scope].parent?;
        }
    }

    /// The outermost scope, unless the code has never needed one.
    pub(super) fn module(&self) -> Option<ObjectId> {
        let inner = self.frame.outer.or(self.frame.scope);
        std::iter::successors(inner, |&scope| self.heap.objects[scope].parent).last()
    }

    /// The object through which other functions see the current variables. It is made on first use.
    pub(super) fn open_scope(&mut self) -> ObjectId {
        if let Some(scope) = self.frame.scope {
            return scope;
        }
        let kind = if self.frame.outer.is_some() { ObjectKind::Locals } else { ObjectKind::Module };
        let scope = self.allocate(kind, self.summaries.point_of(self.frame.summary));
        self.heap.objects[scope].parent = self.frame.outer;
        self.frame.scope = Some(scope);
        for (name, value) in self.frame.variables.sorted() {
            self.store_field(scope, &name, &value);
        }
        scope
    }

    pub(super) fn open_module(&mut self) -> ObjectId {
        self.module().unwrap_or_else(|| self.open_scope())
    }

    /// Evaluates a name: a variable, a hole, or else a library's global.
    pub(super) fn eval_name(&mut self, name: &SmolStr, span: &Span) -> Value {
        if let Some(value) = self.variable(name) {
            return value;
        }
        if has_hole(name) {
            return Value::tainted(self.frame.origin.hole_taint.clone());
        }
        let site = self.site(span);
        let global = self.names.global(self.language(), name);
        let value = self.library(global, &site);
        // After `from library import *`, the name may be one of that library's.
        match self.module().filter(|_| !self.names[global].is_described()) {
            Some(module) => {
                let starred = self.load(module, Slot::Bases);
                let starred = starred.filter_shapes(|shape| matches!(shape, Shape::Library(_)));
                value.or(&self.named_member(&starred, name, &site))
            }
            None => value,
        }
    }

    pub(super) fn shell_variable(&mut self, name: &SmolStr, span: &Span) -> Value {
        if name == INPUT {
            return self.frame.input.clone();
        }
        let is_of_environment = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && !name.contains(char::is_lowercase)
            && !name.starts_with("BASH_")
            && !SET_BY_THE_SHELL.contains(&&**name);
        let known = self.variable(name).or_else(|| self.local_of_a_caller(name));
        match known {
            Some(value) if !value.flags.contains(ValueFlags::UNSET) => value,
            None if name == ARGUMENTS => self.passed_to_script(ARGUMENTS),
            _ if !is_of_environment => known.unwrap_or_else(Value::unknown),
            _ => {
                // A branch that sets the variable later must not hide that it was the
                // environment's.
                if known.is_none() && self.frame.outer.is_none() {
                    self.assign_local(name, Value::from_flags(ValueFlags::UNSET));
                }
                let mut value = self.environment_variable(name, &self.site(span));
                value.join(&known.unwrap_or_default());
                value.flags.remove(ValueFlags::UNSET);
                value
            }
        }
    }

    /// Looks up a `local` variable of a caller. A shell's function sees those of whichever function
    /// calls it.
    fn local_of_a_caller(&mut self, name: &SmolStr) -> Option<Value> {
        let module = self.module().filter(|_| self.frame.outer.is_some())?;
        if let Some(setters) = self.shell_locals.insert(name.clone(), None).flatten() {
            for &setter in setters.iter() {
                self.summaries.invalidate(setter);
            }
        }
        self.load_field(module, &format_smolstr!("local {name}"))
    }

    /// Makes a shell's `local` variable visible to callees. Few such variables are ever looked up,
    /// and only those are stored.
    fn offer_to_callees(&mut self, name: &SmolStr, value: &Value) {
        let Some(module) = self.module().filter(|_| self.frame.outer.is_some()) else { return };
        match self.shell_locals.entry(name.clone()).or_insert(Some(Set::Empty)) {
            Some(setters) => setters.insert(self.frame.summary),
            None => self.store_field(module, &format_smolstr!("local {name}"), value),
        };
    }

    /// Adds a hop to the trace of each label.
    pub(super) fn add_hop(
        &mut self,
        taint: &mut Taint,
        kind: PathStepKind,
        name: &SmolStr,
        span: &Span,
    ) {
        if !taint.is_empty() {
            *taint = self
                .graph
                .with_hop(taint, PathStep { kind, name: name.clone(), site: self.site(span) });
        }
    }

    /// Assigns to a name or a member, or takes the value apart for a pattern.
    pub(super) fn bind(&mut self, target: &Expr, mut value: Value, binding: Binding, span: &Span) {
        match target {
            Expr::Name(name, _) => {
                self.add_hop(&mut value.taint, PathStepKind::Assigned, name, span);
                self.assign(name, value, binding, span);
            }
            Expr::Variable(name, _) => self.export(&Value::text(name), &value),
            Expr::Member(member) => self.assign_member(member, value, span),
            Expr::List(targets) => {
                let site = self.site(span);
                let mut is_after_spread = false;
                for (index, target) in targets.iter().enumerate() {
                    let item = match target {
                        Expr::Spread(_) => self.tail(&value, index, self.frame.point.at(target)),
                        _ if is_after_spread => self.element(&value),
                        _ => self.read_member(&value, &format_smolstr!("{index}"), &site),
                    };
                    is_after_spread |= matches!(target, Expr::Spread(_));
                    ensure_stack(|| self.bind(target, item, binding, span));
                }
            }
            Expr::Record(fields) => {
                for (key, target) in fields {
                    let field = match key {
                        Expr::Nothing => value.clone(),
                        key => {
                            let key = self.eval(key);
                            self.member(&value, &key, &self.site(span))
                        }
                    };
                    ensure_stack(|| self.bind(target, field, binding, span));
                }
            }
            Expr::Spread(inner) => self.bind(inner, value, binding, span),
            // The two parts are a pattern and its default.
            Expr::Either(parts) => {
                if let [target, default] = &parts[..] {
                    let value = value.or(&self.eval(default));
                    ensure_stack(|| self.bind(target, value, binding, span));
                }
            }
            _ => {}
        }
    }

    fn assign(&mut self, name: &SmolStr, value: Value, binding: Binding, span: &Span) {
        if binding == Binding::Local || self.frame.variables.get(name).is_some() {
            if self.language() == Language::Shell {
                self.offer_to_callees(name, &value);
            }
            self.assign_local(name, value);
            return;
        }
        let holder = self.outer_variable(name).map(|(scope, _)| scope);
        if holder.is_none() {
            // In a page, a name that was never declared is a member of the window.
            self.act_on_assignment(name, &value, span);
        }
        match holder.or(self.module()).filter(|_| self.frame.outer.is_some()) {
            None => self.assign_local(name, value),
            Some(scope) => self.assign_elsewhere(scope, name, &value),
        }
    }

    pub(super) fn assign_local(&mut self, name: &SmolStr, value: Value) {
        if let Some(scope) = self.frame.scope {
            self.store_field(scope, name, &value);
        }
        self.frame.variables.assign(name, value);
    }

    /// Assigns to a variable of another function or module, which may see that at any time.
    fn assign_elsewhere(&mut self, scope: ObjectId, name: &SmolStr, value: &Value) {
        let field = self.heap.field(scope, name);
        let was_set = std::mem::replace(&mut self.heap.fields[field].is_set_elsewhere, true);
        self.store(scope, Slot::Field(field), value);
        if !was_set {
            self.set_elsewhere.insert(scope);
            self.summaries.invalidate(self.heap.objects[scope].owner);
        }
    }

    fn assign_member(&mut self, member: &Member, mut value: Value, span: &Span) {
        let of = self.eval(&member.of);
        let key = self.eval(&member.key);
        let name = SmolStr::new(key.constants().next().unwrap_or("[]"));
        self.act_on_assignment(&name, &value, span);
        self.add_hop(&mut value.taint, PathStepKind::Assigned, &name, span);
        if of.has(|shape| matches!(shape, Shape::Environment(_))) {
            self.export(&key, &value);
            return;
        }
        for object in self.holders(&of, &member.of) {
            match self.heap.kind(object) {
                ObjectKind::Module if key.constants().count() == 1 => {
                    self.assign_elsewhere(object, &name, &value);
                }
                _ => self.put(object, &key, &value),
            }
        }
    }

    /// Applies the models of members that act when they are assigned to.
    fn act_on_assignment(&mut self, member: &str, value: &Value, span: &Span) {
        let models = self.models.of_member(Usage::Assigned, self.language(), member);
        if !models.is_empty() {
            let call = Invocation::new(self.site(span), self.frame.point.at(span));
            self.apply_models(&models, &Invocation { operands: vec![value.clone()], ..call });
        }
    }

    /// The objects that keep what is stored in a value. A value without any gets a new object,
    /// which is assigned to the expression `target`.
    pub(super) fn holders(&mut self, value: &Value, target: &Expr) -> Vec<ObjectId> {
        let mut objects: Vec<_> = value.objects().collect();
        for shape in value.shapes.iter() {
            if let Shape::Function(closure) = *shape {
                objects.push(self.properties_of(closure));
            }
        }
        if objects.is_empty() && !value.is_nothing() {
            objects.push(self.allocate(ObjectKind::Opaque, self.frame.point.at(target)));
            self.join_into(target, &objects[0].into());
        }
        objects
    }

    /// Joins `value` into the variable or field that `target` names.
    pub(super) fn join_into(&mut self, target: &Expr, value: &Value) {
        match target {
            Expr::Name(name, _) => match self.frame.variables.read(name) {
                Some(old) => {
                    self.note_mutation(name, value);
                    self.assign_local(name, old.or(value));
                }
                None => {
                    if let Some((scope, _)) = self.outer_variable(name) {
                        self.assign_elsewhere(scope, name, value);
                    }
                }
            },
            // Evaluating the owner again is safe only if that repeats no call, as it would in
            // `a().b().push(c)`.
            Expr::Member(member) if member.of.is_a_path() => {
                ensure_stack(|| self.assign_member(member, value.clone(), &member.span));
            }
            _ => {}
        }
    }

    /// If `name` is a parameter, notes that `value` was stored in the caller's argument.
    fn note_mutation(&mut self, name: &SmolStr, value: &Value) {
        let parameters = self.frame.function.iter().flat_map(|function| &function.parameters);
        let mut targets = parameters.map(|(target, _)| target);
        if let Some(index) = targets.position(|target| target.is_name(name)) {
            self.share(value);
            self.frame.outcome.add_mutation(index, value);
        }
    }
}
