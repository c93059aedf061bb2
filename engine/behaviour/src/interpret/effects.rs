//! Carries out what a model says of a call.

use super::Interpreter;
use super::invocation::Invocation;
use super::ledger::WHOLE_ENVIRONMENT;
use super::value::{Shape, Taints, Value};
use crate::model::{Argument, Group, Model, Opens};
use crate::syntax::HOLE;
use crate::{FactKind, Site};

impl Interpreter<'_> {
    /// `None` if no model says what the call gives, or that it does anything.
    pub(super) fn apply(&mut self, models: &[&Model], invocation: &Invocation) -> Option<Value> {
        let mut produced: Option<Value> = None;
        let mut returned: Option<Value> = None;
        for model in models {
            if let Some(value) = self.produce(model, invocation) {
                produced.get_or_insert_default().add(&value);
            }
        }
        for model in models {
            if self.consume(model, invocation, produced.as_ref()) {
                produced.get_or_insert_default();
            }
            if let Some(value) = self.returned_by(model, invocation, produced.as_ref()) {
                returned.get_or_insert_default().add(&value);
            }
        }
        // As in `readFile(path, (error, data) => …)`.
        if let Some(value) = produced.as_ref().filter(|_| returned.is_none()) {
            self.call_back(invocation, value);
        }
        returned.or(produced)
    }

    /// The effects that give a value.
    fn produce(&mut self, model: &Model, invocation: &Invocation) -> Option<Value> {
        let site = &invocation.site;
        let mut values = Vec::new();
        if !model.reads.is_empty() {
            values.push(Value::tainted(invocation.piped.all_taints()));
            for path in invocation.select(&model.reads).into_iter().flat_map(Value::spread) {
                values.push(self.read_files(&path, site));
            }
            if invocation.operands.is_empty() {
                values.push(invocation.piped.clone());
            }
        }
        if let Some(store) = &model.takes {
            let fact = self.record(FactKind::Reads, store, site, &Taints::default());
            values.push(Value::tainted(Taints::from_fact(fact)));
        }
        if !model.environment.is_empty() {
            values.push(self.environment(&model.environment, invocation));
        }
        if let Some(opens) = &model.opens {
            values.push(self.open(opens, invocation));
        }
        if let Some(contacts) = &model.contacts {
            values.extend(self.contact(contacts, invocation));
        }
        if !model.runs.is_empty() {
            values.push(self.run(model, invocation));
        }
        if !model.evaluates.is_empty() {
            let code = invocation.select(&model.evaluates);
            let language = Some(self.language());
            let code = if self.language().is_a_shell() {
                Value::joined(code, " ")
            } else {
                Value::either(code)
            };
            values.push(self.evaluate(language, &code, site));
        }
        if let Some(how) = &model.interprets {
            values.push(self.interpret(how, invocation));
        }
        if let Some(decodes) = &model.decodes {
            let mut given = invocation.select(&decodes.from);
            given.retain(|value| value.weight() > 0);
            let encoded = match &given[..] {
                // A command that reads files decodes what it has read.
                _ if !model.reads.is_empty() => Value::either(&std::mem::take(&mut values)),
                [only] => Value::clone(only),
                several => Value::list(several.iter().copied().cloned()),
            };
            values.push(self.decode(decodes.codec, &encoded, site));
        }
        (!values.is_empty()).then(|| Value::either(&values))
    }

    /// The effects that take data. Returns whether the model has any.
    fn consume(
        &mut self,
        model: &Model,
        invocation: &Invocation,
        produced: Option<&Value>,
    ) -> bool {
        let site = &invocation.site;
        let data = |from: &[Argument]| match from {
            [] => produced.cloned().unwrap_or_default(),
            _ => Value::either(invocation.select(from)),
        };
        if let Some(writes) = &model.writes {
            for path in invocation.select(&writes.to) {
                self.write_files(path, &data(&writes.from), site);
            }
        }
        if let Some(feeds) = &model.feeds {
            self.feed(&Value::either(invocation.select(&feeds.to)), &data(&feeds.from), site);
        }
        if let Some(copies) = &model.copies {
            self.copy(copies, invocation);
        }
        for package in invocation.select(&model.installs).into_iter().flat_map(Value::texts) {
            if !model.when.iter().any(|verb| verb == package)
                && package.contains(|c: char| c != HOLE && c.is_alphabetic())
            {
                self.record(FactKind::Installs, package, site, &Taints::default());
            }
        }
        for what in invocation.select(&model.starts) {
            self.start_given(what, site);
        }
        if !model.redirects_input.is_empty() {
            self.standard_input.add(&Value::either(invocation.select(&model.redirects_input)));
        }
        if let Some(folder) = invocation.select(&model.enters).first() {
            self.files.enter(folder);
        }
        model.writes.is_some()
            || model.copies.is_some()
            || !model.installs.is_empty()
            || !model.starts.is_empty()
    }

    fn environment(&mut self, names: &[Argument], invocation: &Invocation) -> Value {
        if let [Argument::Group(Group::All)] = names {
            return self.environment_variable(WHOLE_ENVIRONMENT, &invocation.site);
        }
        let selected = invocation.select(names);
        let Some((name, defaults)) = selected.split_first() else { return Value::default() };
        let mut value = self.member(&Value::of(Shape::Environment), name, &invocation.site);
        defaults.iter().for_each(|default| value.add(default));
        value
    }

    fn open(&mut self, opens: &Opens, invocation: &Invocation) -> Value {
        let path = Value::either(invocation.select(&opens.path));
        let modes = invocation.select(&opens.mode);
        let is_to_write = |mode: &str| mode.contains(['w', 'a', 'x']) && mode.len() <= 4;
        if !opens.mode.is_empty()
            && !modes.iter().flat_map(|mode| mode.constants()).any(is_to_write)
        {
            return self.read_files(&path, &invocation.site);
        }
        self.write_files(&path, &Value::default(), &invocation.site);
        Value {
            shapes: path.texts().map(|path| Shape::File(path.into())).collect(),
            taints: Taints::default(),
        }
    }

    /// Writes to whatever is open among the shapes of `target`.
    pub(super) fn feed(&mut self, target: &Value, data: &Value, site: &Site) {
        for shape in &target.shapes {
            match shape {
                Shape::File(path) => self.write_files(&Value::text(path), data, site),
                Shape::Connection(fact) => {
                    self.ledger.feed(*fact, &data.all_taints());
                }
                Shape::Interpreter(language) => drop(self.evaluate(*language, data, site)),
                _ => {}
            }
        }
    }

    /// What is given is the commands themselves, or the file that holds them.
    fn start_given(&mut self, what: &Value, site: &Site) {
        let mut content = what.clone();
        for path in what.texts() {
            content.add(&self.files.content_of(path));
        }
        let texts =
            what.texts().filter(|text| text.contains(|c: char| c != HOLE && c.is_alphabetic()));
        if let Some(text) = texts.last() {
            self.start(text, &content, site);
        }
    }
}
