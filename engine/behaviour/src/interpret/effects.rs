//! Applies the effects that a model gives to a call.

use super::Interpreter;
use super::code::REDIRECTED_INPUT;
use super::fact_table::{Precondition, WHOLE_ENVIRONMENT};
use super::heap::{ObjectKind, Slot};
use super::invocation::Invocation;
use super::taint::Taint;
use super::value::{Shape, Value};
use crate::model::{Argument, Group, Model, Opens, Transfer};
use crate::syntax::{HOLE, HOLE_TEXT};
use crate::{FactKind, Site};

impl Interpreter<'_> {
    /// Applies the models to a call, and returns its result. Returns `None` if no model says what
    /// the call returns, or that it does anything.
    pub(super) fn apply_models(&mut self, models: &[&Model], call: &Invocation) -> Option<Value> {
        let mut produced: Option<Value> = None;
        let mut returned: Option<Value> = None;
        for model in models.iter().filter(|model| model.has_effects()) {
            if let Some(value) = self.produce(model, call) {
                produced.get_or_insert_default().join(&value);
            }
        }
        for model in models {
            let value = self.returned_by(model, call, produced.as_ref());
            // What a model writes is by default what its effects give, or else what it returns.
            if model.has_effects()
                && self.consume(model, call, produced.as_ref().or(value.as_ref()))
            {
                produced.get_or_insert_default();
            }
            if let Some(value) = value {
                returned.get_or_insert_default().join(&value);
            }
        }
        // A callback gets the result, as in `readFile(path, (error, data) => …)`.
        if let Some(value) = &produced
            && returned.is_none()
            && models.iter().all(|model| model.calls.is_none())
        {
            self.call_back(call, value);
        }
        returned.or(produced)
    }

    /// Applies the effects that produce a value.
    fn produce(&mut self, model: &Model, call: &Invocation) -> Option<Value> {
        let site = &call.site;
        let mut values = Vec::new();
        for variables in call.select(&model.exports) {
            for record in variables.objects() {
                for (name, value) in self.fields(record) {
                    self.export(&Value::text(name), &value);
                }
            }
        }
        if !model.reads.is_empty() {
            values.push(self.read(&model.reads, call));
        }
        if let Some(store) = &model.takes {
            values.push(Value::tainted(self.record_source(FactKind::Reads, store, site)));
        }
        if let Some(input) = &model.receives {
            values.push(Value::tainted(self.record_source(FactKind::Receives, input, site)));
        }
        if !model.environment.is_empty() {
            values.push(self.environment(&model.environment, call));
        }
        if let Some(opens) = &model.opens {
            values.push(self.open(opens, call));
        }
        match &model.contacts {
            Some(contacts) if model.copies.is_none() => {
                values.extend(self.contact(model, contacts, call))
            }
            _ => self.record_credentials(&model.credentials, site),
        }
        if !model.runs.is_empty() {
            values.push(self.run(model, call));
        }
        if !model.evaluates.is_empty() {
            values.push(self.evaluate_arguments(&model.evaluates, call));
        }
        if !model.deserialises.is_empty() {
            let data = self.derived(call.select(&model.deserialises));
            self.record_fact_if(
                Precondition::IsReached,
                FactKind::Deserialises,
                model.of.first().map_or("", |module| module),
                site,
                &data.taint,
            );
            values.push(data);
        }
        if let Some(spec) = &model.interprets {
            values.push(self.interpret(spec, call));
        }
        if let Some(calls) = &model.calls {
            values.push(self.call_for(calls, call));
        }
        if let Some(decodes) = &model.decodes {
            let mut given: Vec<_> = call.select(&decodes.from).into_iter().cloned().collect();
            given.retain(|value| !value.is_nothing());
            let encoded = match &given[..] {
                // A command that reads files decodes what it has read.
                _ if !model.reads.is_empty() => Value::join_all(&std::mem::take(&mut values)),
                [] => Value::default(),
                [only] => only.clone(),
                several => self.list(several, call.point),
            };
            values.push(self.decode(decodes.codec, &encoded, call));
        }
        (!values.is_empty()).then(|| Value::join_all(&values))
    }

    /// Applies a model's `evaluates`. A shell joins several arguments into one line.
    fn evaluate_arguments(&mut self, arguments: &[Argument], call: &Invocation) -> Value {
        let mut code: Vec<_> = call.select(arguments).into_iter().cloned().collect();
        code.retain(|part| !part.is_nothing());
        let code = if self.language().is_a_shell() && code.len() > 1 {
            self.concatenate(&code, " ", call.point)
        } else {
            Value::join_all(&code)
        };
        self.evaluate(Some(self.language()), &code, &call.at_same_site(call.point))
            .or(&Value::unknown())
    }

    /// Applies a model's `reads`. Without a file, or with `-` for one, a command reads its input.
    fn read(&mut self, paths: &[Argument], call: &Invocation) -> Value {
        let paths: Vec<_> =
            call.select(paths).into_iter().flat_map(|path| self.spread(path)).collect();
        let reads_input = paths.iter().all(|path| path.is_nothing())
            || paths.iter().any(|path| path.constants().any(|text| text == "-"));
        let mut content = if reads_input { call.piped.clone() } else { Value::default() };
        // The paths may be relative to another folder, as after `tar -C`.
        let folder = self.folder.clone();
        if let Some(other) = call.values_named("-C").next().filter(|value| value.is_text()) {
            self.enter(other);
        }
        for path in &paths {
            content.join(&self.read_files(path, &call.site));
        }
        self.folder = folder;
        content
    }

    /// Applies the effects that consume data. Returns whether the model writes, deletes, installs
    /// or starts something.
    fn consume(&mut self, model: &Model, call: &Invocation, produced: Option<&Value>) -> bool {
        let site = &call.site;
        let data = |from: &[Argument]| match from {
            [] => produced.cloned().unwrap_or_default(),
            _ => Value::join_all(call.select(from)),
        };
        if let Some(writes) = &model.writes {
            for path in call.select(&writes.to) {
                self.write_files(path, &data(&writes.from), site);
            }
        }
        for path in call.select(&model.deletes) {
            self.delete_files(path, site);
        }
        if let Some(feeds) = &model.feeds {
            self.feed(&Value::join_all(call.select(&feeds.to)), &data(&feeds.from), site);
        }
        if let Some(copies) = &model.copies {
            self.copy(model, copies, call);
        }
        if let Some(unpacks) = &model.unpacks {
            self.unpack(&data(&unpacks.from), &Value::join_all(call.select(&unpacks.to)), site);
        }
        for package in call.select(&model.installs) {
            self.install(package, &model.when, site);
        }
        for program in call.select(&model.launches) {
            let paths = self.expanded(program);
            for path in paths.texts_or_hole() {
                if !path.is_empty() && !path.contains("://") {
                    let origin = self.taint_of_program(path);
                    self.record_fact(FactKind::Runs, path, site, &origin);
                }
            }
        }
        for location in call.select(&model.loads) {
            for path in self.expanded(location).texts() {
                let origin = self.taint_of_file(path);
                self.record_fact_if(Precondition::IsReached, FactKind::Runs, path, site, &origin);
            }
        }
        for command in call.select(&model.starts) {
            self.start_given(command, site, call.point);
        }
        for value in call.select(&model.prints) {
            self.print(value);
        }
        if !model.redirects_input.is_empty() {
            let module = self.open_module();
            self.store_field(
                module,
                &REDIRECTED_INPUT,
                &Value::join_all(call.select(&model.redirects_input)),
            );
        }
        if let Some(folder) = call.select(&model.enters).first() {
            self.enter(folder);
        }
        model.writes.is_some()
            || !model.deletes.is_empty()
            || model.copies.is_some()
            || model.unpacks.is_some()
            || !model.installs.is_empty()
            || !model.starts.is_empty()
    }

    /// Records an `installs` fact for each name that the value may be, other than the installer's
    /// own `verbs`.
    pub(super) fn install(&mut self, package: &Value, verbs: &[String], site: &Site) {
        let is_a_name = |name: &&str| name.contains(|c: char| c != HOLE && c.is_alphabetic());
        for name in
            package.texts().filter(is_a_name).filter(|name| !verbs.iter().any(|verb| verb == name))
        {
            let origin =
                if name.contains(['/', '.']) { self.taint_of_file(name) } else { Taint::Empty };
            self.record_fact(FactKind::Installs, name, site, &origin);
        }
    }

    /// Applies a model's `calls`. The keywords that the model does not name are passed on too.
    fn call_for(&mut self, spec: &Transfer, call: &Invocation) -> Value {
        let function = Value::join_all(call.select(&spec.to));
        let point = self.heap.child_point(call.point, 1);
        let mut inner = call.at_same_site(point);
        let is_own = |key: &str| {
            spec.to
                .iter()
                .chain(&spec.from)
                .any(|argument| matches!(argument, Argument::Named(name) if name == key))
        };
        inner.named.extend(call.named.iter().filter(|(key, _)| !is_own(key)).cloned());
        for argument in &spec.from {
            for value in call.select(std::slice::from_ref(argument)) {
                match (argument, self.objects_of(value, ObjectKind::Record).first()) {
                    (Argument::Group(_), _) => inner.operands.push(value.clone()),
                    (_, Some(&keywords)) => inner.named.extend(self.fields(keywords)),
                    _ => inner.operands.extend(self.spread(value)),
                }
            }
        }
        self.invoke(&function, inner)
    }

    fn environment(&mut self, names: &[Argument], call: &Invocation) -> Value {
        if let [Argument::Group(Group::All)] = names {
            return self.environment_variable(WHOLE_ENVIRONMENT, &call.site);
        }
        let selected = call.select(names);
        let environment = self.environment_variable(WHOLE_ENVIRONMENT, &call.site);
        let Some((name, defaults)) = selected.split_first() else { return environment };
        self.member(&environment, name, &call.site).or(&Value::join_all(defaults.iter().copied()))
    }

    fn open(&mut self, opens: &Opens, call: &Invocation) -> Value {
        let path = Value::join_all(call.select(&opens.path));
        let modes = Value::join_all(call.select(&opens.mode));
        let is_to_write = |mode: &str| mode.starts_with(['w', 'a', 'x']) && mode.len() <= 5;
        let mut file = Value::default();
        if !opens.mode.is_empty()
            && (modes.is_nothing() || !modes.texts_or_hole().into_iter().all(is_to_write))
        {
            file = self.read_files(&path, &call.site);
        }
        if opens.mode.is_empty()
            || modes.constants().any(|mode| is_to_write(mode) || mode.contains('+'))
        {
            // What is written to an archive in a buffer goes to that buffer.
            file.join(
                &path
                    .filter_shapes(|shape| shape.is_a_handle() || matches!(shape, Shape::Object(_)))
                    .without_taint(),
            );
            if path.is_text() || file.shapes.is_empty() {
                self.write_files(&path, &Value::default(), &call.site);
                let paths = self.expanded(&path);
                let files = paths.texts_or_hole().into_iter().map(|path| Shape::File(path.into()));
                file.join(&files.collect());
            }
        }
        file
    }

    /// Writes `data` to each open file, connection, process or buffer that `target` may be.
    pub(super) fn feed(&mut self, target: &Value, data: &Value, site: &Site) {
        for shape in target.shapes.iter() {
            match *shape {
                Shape::File(ref path) => self.write_files(&Value::text(path), data, site),
                // A temporary file is known by its path.
                Shape::Text(ref path)
                    if path.starts_with(super::returns::TEMPORARY)
                        && !self.language().is_a_shell() =>
                {
                    self.write_files(&Value::text(path), data, site);
                }
                Shape::Connection(fact) => {
                    let sent = self.taint_of(data);
                    self.flow_to_sink(fact, &sent);
                }
                Shape::Interpreter(language) => {
                    let call = Invocation::new(site.clone(), self.point_of(site));
                    self.evaluate(language, data, &Invocation { name: HOLE_TEXT.into(), ..call });
                }
                Shape::Object(buffer) if !self.heap.kind(buffer).is_a_scope() => {
                    self.store(
                        buffer,
                        Slot::Rest,
                        &data.filter_shapes(|shape| !shape.is_own_callable()),
                    );
                }
                _ => {}
            }
        }
    }
}
