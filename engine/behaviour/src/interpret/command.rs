//! Commands, and the streams that join them.

use smol_str::format_smolstr;
use soulsieve_base::limits;

use super::Interpreter;
use super::fact_table::{LONGEST_VALUE, Precondition};
use super::heap::{ObjectKind, ProgramPoint};
use super::invocation::Invocation;
use super::taint::{Features, Taint};
use super::value::{Shape, Value};
use crate::model::MatchingModels;
use crate::syntax::{
    Direction, Expr, HOLE, HOLE_TEXT, Redirect, command_variable, ensure_stack, program_name,
};
use crate::{FactKind, Language, Limit, Site};

/// The most bytes of one word that a fact's value shows.
const LONGEST_WORD: usize = 200;

impl<'a> Interpreter<'a> {
    /// Evaluates a command's words. A shell's array gives one word for each item.
    pub(super) fn eval_words(&mut self, words: &[Expr]) -> Vec<Value> {
        let words = self.eval_all(words);
        match self.language() {
            Language::Shell if words.iter().any(|word| self.is_a(word, ObjectKind::List)) => {
                words.iter().flat_map(|word| self.spread(word)).collect()
            }
            _ => words,
        }
    }

    /// Splits a value into words, as a shell does outside quotes.
    pub(super) fn words_of(&mut self, value: &Value) -> Vec<Value> {
        match value.only_text().filter(|text| text.contains(char::is_whitespace)) {
            Some(text) => {
                let word = |word: &str| {
                    if word.contains(HOLE) {
                        Value { shapes: Value::text(word).shapes, ..value.clone() }
                    } else {
                        Value { flags: value.flags, ..Value::text(word) }
                    }
                };
                self.spend(text.len() / 4);
                text.split_whitespace().map(word).collect()
            }
            None => self.spread(value),
        }
    }

    pub(super) fn pipeline(&mut self, stages: &[Expr]) -> Value {
        let outer = self.frame.input.clone();
        for stage in stages {
            self.frame.input = self.eval(stage);
        }
        std::mem::replace(&mut self.frame.input, outer)
    }

    pub(super) fn redirected(&mut self, body: &Expr, redirects: &[Redirect]) -> Value {
        let outer = self.frame.input.clone();
        let mut outputs = Vec::new();
        for Redirect { direction, target, span } in redirects {
            let target = self.eval(target);
            let site = self.site(span);
            let connection = match direction {
                Direction::FromText => None,
                _ => self.open_device(&target, &site),
            };
            match (direction, connection) {
                (Direction::FromText, _) => self.frame.input = target,
                (Direction::FromFile, None) => self.frame.input = self.read_files(&target, &site),
                (Direction::FromFile, Some(connection)) => self.frame.input = connection,
                (Direction::ToFile | Direction::Both, None) => outputs.push((target, site)),
                // A connection is input too, whichever way it is opened, since `0>&1` may follow.
                (Direction::ToFile | Direction::Both, Some(connection)) => {
                    self.frame.input.join(&connection);
                    outputs.push((connection, site));
                }
            }
        }
        let output = self.eval(body);
        self.frame.input = outer;
        for (target, site) in &outputs {
            self.write_files(target, &output, site);
            self.feed(target, &output, site);
        }
        if outputs.is_empty() { output } else { Value::default() }
    }

    pub(super) fn detached_if(
        &mut self,
        is_detached: bool,
        work: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let was_detached = self.frame.is_detached;
        self.frame.is_detached |= is_detached;
        let value = work(self);
        self.frame.is_detached = was_detached;
        value
    }

    /// Runs a program with its arguments, and returns its output.
    pub(super) fn command(&mut self, words: &[Value], site: &Site, point: ProgramPoint) -> Value {
        let Some((program, arguments)) = words.split_first() else { return Value::default() };
        if self.invocation_depth >= limits::CODE_NESTING {
            self.note_gap(Limit::Nesting);
            return Value::default();
        }
        let mut call = Invocation::new(site.clone(), point);
        call.piped = self.frame.input.clone();
        if program.has(Shape::is_own_callable) {
            return self.call_command(program, arguments, call).unwrap_or_default();
        }
        self.invocation_depth += 1;
        let mut output = Value::default();
        let program = self.expanded_code(program, site);
        for path in program.texts_or_hole() {
            let is_a_line = path.trim().contains(' ')
                && !path.starts_with(['/', '~', '.', HOLE])
                && !path.contains('\\');
            let is_computed =
                path.chars().all(|c| c == HOLE || !c.is_alphanumeric()) && path.contains(HOLE);
            let is_punctuation =
                !path.contains(char::is_alphanumeric) && path != "." && path != "%";
            let path_output = if !self.spend(words.len()) || is_punctuation {
                Value::default()
            } else if is_computed && !path.contains('/') {
                self.computed_program(&program, arguments, &call)
            } else if is_a_line && self.frame.origin.evaluation_site.as_ref() != Some(site) {
                // The program may be a whole line, as in `RUN="curl -s"; $RUN address`.
                let first = Value { shapes: Value::text(path).shapes, ..program.clone() };
                let line = self.concatenate(&[&[first], arguments].concat(), " ", point);
                self.run_line(&line, site, point)
            } else {
                ensure_stack(|| self.named_program(path, arguments, call.clone()))
            };
            output.join(&path_output);
        }
        self.invocation_depth -= 1;
        output
    }

    /// Calls one of the script's own functions.
    fn call_command(
        &mut self,
        function: &Value,
        arguments: &[Value],
        mut call: Invocation,
    ) -> Option<Value> {
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let keyword = argument.constants().next().and_then(|text| text.strip_prefix('-'));
            match keyword.filter(|_| self.language() == Language::PowerShell) {
                Some(name) => call.named.push((
                    format_smolstr!("${name}"),
                    arguments.next().cloned().unwrap_or_default(),
                )),
                None => call.operands.push(argument.clone()),
            }
        }
        let first_mutation = self.mutations.len();
        let output = self.call_own(function, &call);
        self.mutations.truncate(first_mutation);
        output
    }

    /// Runs a program whose name is computed. With constant words after it, the name is some tool's
    /// path. Without any, it is a whole command.
    fn computed_program(
        &mut self,
        program: &Value,
        arguments: &[Value],
        call: &Invocation,
    ) -> Value {
        let is_alone = !arguments
            .iter()
            .flat_map(Value::constants)
            .any(|text| text.contains(char::is_alphabetic));
        if is_alone {
            let data = self.taint_of(program);
            self.record_fact(FactKind::Evaluates, HOLE_TEXT, &call.site, &data);
            return Value::unknown();
        }
        let call =
            Invocation { operands: arguments.to_vec(), name: HOLE_TEXT.into(), ..call.clone() };
        self.record_run(HOLE_TEXT, arguments, &call.site);
        let own = arguments[0].texts().next().and_then(|path| self.run_own_script(path, &call));
        own.unwrap_or_else(|| self.unknown_program(&call))
    }

    fn named_program(&mut self, path: &str, arguments: &[Value], mut call: Invocation) -> Value {
        call.name = program_name(path);
        if let Some(function) = self.variable(&command_variable(path))
            && let Some(output) = self.call_command(&function, arguments, call.clone())
        {
            return output;
        }
        let mut models: MatchingModels<'a> = self.models.of_command(&call.name);
        // Words that a program only prints need not be expanded, nor need every variant of a word
        // that makes no fact.
        let is_inert = models.iter().all(|model| !model.makes_facts());
        let is_built_in = models.iter().any(|model| model.built_in);
        let expand = |word: &Value| {
            if !is_inert {
                self.expanded(word)
            } else if is_built_in {
                word.clone()
            } else {
                self.expanded_if_few(word)
                    .unwrap_or_else(|| word.clone().or(&Value::text(HOLE_TEXT)))
            }
        };
        let arguments: Vec<_> = arguments.iter().map(expand).collect();
        call.take_words(&arguments, &models, self.models);
        if self.language() == Language::PowerShell {
            // PowerShell's `@table` gives each of its entries as an option.
            self.find_options(&mut call);
            for (key, _) in &mut call.options {
                *key = format_smolstr!("-{}", key.to_lowercase());
            }
        }
        // A model of what `tmux new` wraps says nothing of where `tmux send-keys` puts its data.
        let is_known = models.iter().any(|model| model.wraps.is_none() || call.meets(model));
        models.retain(|model| call.meets(model));
        self.detached_if(models.iter().any(|model| model.detaches), |interpreter| {
            if !models.iter().any(|model| model.built_in) && may_name_a_program(path) {
                interpreter.record_run(path, &arguments, &call.site);
            }
            let operands_to_skip = models
                .iter()
                .filter(|model| model.wraps.is_some())
                .find_map(|model| call.operands_before_command(model));
            if let Some(skipped) = operands_to_skip
                && let Some(output) = interpreter.run_wrapped(&models, skipped, &call)
            {
                return output;
            }
            if call.name == "find" {
                return interpreter.find(&arguments, &call);
            }
            let output = interpreter
                .apply_models(&models, &call)
                .or_else(|| interpreter.run_own_script(path, &call));
            output.unwrap_or_else(|| {
                if is_known {
                    interpreter.filter_program(&call)
                } else {
                    interpreter.unknown_program(&call)
                }
            })
        })
    }

    /// Runs the command that a wrapper such as `env` is given. Returns `None` if no command
    /// follows.
    fn run_wrapped(
        &mut self,
        models: &MatchingModels<'_>,
        skipped: usize,
        call: &Invocation,
    ) -> Option<Value> {
        for package in models.iter().flat_map(|model| call.select(&model.installs)) {
            self.install(package, &[], &call.site);
        }
        let mut words = call.operands.iter().skip(skipped).peekable();
        let as_setting = |word: &Value| {
            let (name, _) = word.texts().next()?.split_once('=')?;
            let value =
                word.map_texts(|text| text.get(name.len() + 1..).unwrap_or_default().to_owned());
            (!name.contains([' ', '/'])).then(|| (Value::text(name), value))
        };
        while let Some((name, value)) = words.peek().and_then(|word| as_setting(word)) {
            self.export(&name, &value);
            words.next();
        }
        let mut words: Vec<_> = words.cloned().collect();
        let first = words.first()?;
        // A script's name in place of a program, as after `uv run`, is run by its own language.
        if first.texts().next().is_some_and(|path| path.ends_with(".py")) {
            words.insert(0, Value::text("python"));
        }
        let input = Value::join_all(models.iter().flat_map(|model| call.select(&model.input)));
        let input = Value::join_all(&self.words_of(&input));
        if !input.is_nothing() {
            self.insert_input(&mut words, input, call);
        }
        let point = self.heap.child_point(call.point, words.len());
        Some(self.command(&words, &call.site, point))
    }

    /// Puts the input in place of a placeholder, or else at the end of the words, as `xargs` does.
    fn insert_input(&mut self, words: &mut Vec<Value>, input: Value, call: &Invocation) {
        let placeholder = call.values_named("-I").flat_map(Value::constants).next().unwrap_or("{}");
        let mut has_placeholder = false;
        for word in words.iter_mut() {
            if word.texts().any(|text| text.contains(placeholder)) {
                *word = self.replaced(word, &Value::text(placeholder), &input, call.point);
                has_placeholder = true;
            }
        }
        if !has_placeholder {
            words.push(input);
        }
    }

    /// Models `find`: returns the paths that it may find, or runs the command after `-exec` on
    /// them.
    fn find(&mut self, arguments: &[Value], call: &Invocation) -> Value {
        let is_one_of = |word: &Value, options: &[&str]| {
            word.only_text().is_some_and(|text| options.contains(&text))
        };
        let mut parts = arguments.splitn(2, |word| is_one_of(word, &["-exec", "-execdir"]));
        let (tests, command) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let is_an_option =
            |word: &&Value| word.texts().any(|text| text.starts_with(['-', '(', '!']));
        let folders = Value::join_all(tests.iter().take_while(|word| !is_an_option(word)));
        let is_wanted = |&at: &usize| {
            let is_excluded = at > 0 && is_one_of(&tests[at - 1], &["-not", "!"])
                || tests.get(at + 2).is_some_and(|word| is_one_of(word, &["-prune"]));
            is_one_of(&tests[at], &["-name", "-iname", "-path"]) && !is_excluded
        };
        let names =
            Value::join_all((0..tests.len()).filter(is_wanted).filter_map(|at| tests.get(at + 1)));
        let found = self.concatenate(&[folders.clone(), names], "/", call.point);
        if tests.iter().any(|word| is_one_of(word, &["-delete"])) {
            self.delete_files(&folders, &call.site);
        }
        let command = command.iter().take_while(|word| !is_one_of(word, &[";", "+"]));
        let mut words = Vec::new();
        for (index, word) in command.enumerate() {
            let point = self.heap.child_point(call.point, index);
            words.push(if is_one_of(word, &["{}"]) {
                found.clone()
            } else {
                self.replaced(word, &Value::text("{}"), &found, point)
            });
        }
        let point = self.heap.child_point(call.point, usize::MAX);
        if words.is_empty() { found } else { self.command(&words, &call.site, point) }
    }

    /// Runs a program that has no model. The program's arguments and input escape to it.
    fn unknown_program(&mut self, call: &Invocation) -> Value {
        let data = self.taint_of_arguments(call, true);
        if !data.is_empty() {
            self.record_fact_if(
                Precondition::IsReached,
                FactKind::Escapes,
                &call.name,
                &call.site,
                &data,
            );
        }
        self.filter_program(call)
    }

    /// Runs a program whose output may hold its input and its arguments.
    fn filter_program(&mut self, call: &Invocation) -> Value {
        let item = self.element(&call.piped);
        self.call_back(call, &item);
        let given = self.derived(call.arguments());
        self.note_stop(crate::BarrierKind::Used, &call.name, &call.site, &given.taint);
        given.with_features(Features::USED).or(&self.derived([&call.piped]))
    }

    /// Records the `runs` facts of a command. Every text that a word may be appears in at least one
    /// of them.
    pub(super) fn record_run(&mut self, path: &str, arguments: &[Value], site: &Site) {
        // A bare name is looked for on the path, and so is no file that the script has just
        // written.
        let is_a_file = path.contains(['/', '\\', '.']);
        let own_file = if is_a_file { self.taint_of_program(path) } else { Taint::Empty };
        let words: Vec<_> = arguments.iter().map(Value::texts_or_hole).collect();
        for choice in 0..words.iter().map(|texts| texts.len()).max().unwrap_or(1) {
            let chosen = || words.iter().map(|texts| texts[choice.min(texts.len() - 1)]);
            let mut line = path.to_owned();
            for text in chosen() {
                line.push(' ');
                line.push_str(&text[..text.floor_char_boundary(LONGEST_WORD)]);
            }
            if self.spend(words.len()) {
                let fact = self.record_fact(FactKind::Runs, &line, site, &own_file);
                let is_odd = |word: &str| word.len() > LONGEST_WORD || word.contains(' ');
                if line.len() > LONGEST_VALUE || is_odd(path) || chosen().any(is_odd) {
                    self.note_parts(fact, [path].into_iter().chain(chosen()));
                }
            }
        }
    }
}

/// Whether a word can be a program's name. A fence without a language also holds output, tables of
/// options and lines of YAML.
fn may_name_a_program(word: &str) -> bool {
    let is_a_path = word.contains(['/', '\\', HOLE]);
    let is_a_number = !word.contains(char::is_alphabetic);
    is_a_path || !(is_a_number || word.starts_with('-') || word.ends_with([':', '：', ',', ']']))
}
