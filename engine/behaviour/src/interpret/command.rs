//! Commands, and the streams that join them.

use smol_str::SmolStr;

use super::Interpreter;
use super::invocation::Invocation;
use super::value::{Taints, Value};
use crate::model::Matching;
use crate::syntax::{Direction, Expr, HOLE, Redirect, command_variable, program_name};
use crate::{FactKind, Language, Site};

/// Of a program's possible names, and of the wrappers before it.
const MOST_PROGRAMS: usize = 8;

impl<'a> Interpreter<'a> {
    /// An array gives a word for each item.
    pub(super) fn eval_words(&mut self, words: &[Expr]) -> Vec<Value> {
        let words = self.eval_all(words);
        match self.language() {
            Language::Shell => words.iter().flat_map(Value::spread).collect(),
            _ => words,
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
            let connection = self.open_device(&target, &site);
            match (direction, connection) {
                (Direction::FromText, _) => self.frame.input = target,
                (Direction::FromFile, None) => self.frame.input = self.read_files(&target, &site),
                (Direction::FromFile, Some(connection)) => self.frame.input = connection,
                (Direction::ToFile | Direction::Both, None) => outputs.push((target, site)),
                // Whichever way it is opened, `0>&1` may follow.
                (Direction::ToFile | Direction::Both, Some(connection)) => {
                    self.frame.input.add(&connection);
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

    /// Runs a program with its arguments, and gives its output.
    pub(super) fn command(&mut self, words: &[Value], site: &Site) -> Value {
        self.command_within(words, site, MOST_PROGRAMS)
    }

    fn command_within(&mut self, words: &[Value], site: &Site, wrappers: usize) -> Value {
        let Some((program, arguments)) = words.split_first() else { return Value::default() };
        if let Some(output) = self.call_own(program, &self.plain_invocation(arguments, site)) {
            return output;
        }
        let mut output = Value::default();
        for path in program.texts_or_hole().into_iter().take(MOST_PROGRAMS) {
            let is_a_line = path.trim().contains(' ')
                && !path.starts_with(['/', '~', '.', HOLE])
                && !path.contains('\\');
            let one = if !path.contains(char::is_alphanumeric) && path != "." && path != "%" {
                Value::default()
            } else if path.chars().all(|c| c == HOLE || !c.is_alphanumeric())
                && path.contains(HOLE)
                && !path.contains('/')
            {
                self.unknown_program(program, arguments, site)
            } else if is_a_line && self.frame.origin.pinned.as_ref() != Some(site) {
                // As in `RUN="curl -s"; $RUN address`.
                let first = Value::text(path).with_taints(&program.taints);
                self.run_line(&Value::joined([&first].into_iter().chain(arguments), " "), site)
            } else {
                self.named_program(path, words, site, wrappers)
            };
            output.add(&one);
        }
        output
    }

    fn plain_invocation(&self, arguments: &[Value], site: &Site) -> Invocation {
        let mut invocation =
            Invocation { piped: self.frame.input.clone(), ..Invocation::new(site.clone()) };
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let keyword = argument.constants().next().and_then(|text| text.strip_prefix('-'));
            match keyword.filter(|_| self.language() == Language::PowerShell) {
                Some(name) => invocation.named.push((
                    format!("${name}").into(),
                    arguments.next().cloned().unwrap_or_default(),
                )),
                None => invocation.operands.push(argument.clone()),
            }
        }
        invocation
    }

    /// With words of its own after it, it is some tool's path. Alone, it is a whole command.
    fn unknown_program(&mut self, program: &Value, arguments: &[Value], site: &Site) -> Value {
        let is_alone = !arguments
            .iter()
            .flat_map(Value::constants)
            .any(|text| text.contains(char::is_alphabetic));
        if is_alone {
            self.record(FactKind::Evaluates, crate::syntax::HOLE_TEXT, site, &program.all_taints());
        }
        Value::default()
    }

    fn named_program(
        &mut self,
        path: &str,
        words: &[Value],
        site: &Site,
        wrappers: usize,
    ) -> Value {
        let arguments = &words[1..];
        let name: SmolStr = program_name(path);
        if let Some(function) = self.variable(&command_variable(path))
            && let Some(output) = self.call_own(&function, &self.plain_invocation(arguments, site))
        {
            return output;
        }
        let known = self.models.of_command(&name);
        let mut invocation = Invocation::of_command(site.clone(), arguments, &known);
        invocation.piped = self.frame.input.clone();
        let models: Matching<'a> =
            known.into_iter().filter(|model| invocation.meets(model)).collect();
        let detaches = models.iter().any(|model| model.detaches);
        self.detached_if(detaches, |this| {
            if !models.iter().any(|model| model.built_in) {
                this.record_run(path, arguments, site);
            }
            if let Some(skipped) = models.iter().find_map(|model| model.wraps) {
                let is_a_setting = |word: &&Value| {
                    word.texts().any(|text| text.contains('=') && !text.contains([' ', '/']))
                };
                let wrapped = invocation.operands.iter().skip(skipped).skip_while(is_a_setting);
                let mut wrapped: Vec<Value> = wrapped.cloned().collect();
                if !wrapped.is_empty() && wrappers > 0 {
                    wrapped.extend(
                        models.iter().flat_map(|model| invocation.select(&model.input)).cloned(),
                    );
                    return this.command_within(&wrapped, site, wrappers - 1);
                }
            }
            this.apply(&models, &invocation).unwrap_or_else(|| {
                this.call_back(&invocation, &invocation.piped.element());
                let mut taints = this.without_credentials(&Taints::of_all(arguments));
                taints.add(&invocation.piped.all_taints());
                Value::tainted(taints)
            })
        })
    }

    fn record_run(&mut self, path: &str, arguments: &[Value], site: &Site) {
        let mut line = path.to_owned();
        for argument in arguments.iter().take(super::value::MOST_SHAPES) {
            let text = argument.texts_or_hole()[0];
            line.push(' ');
            line.push_str(&text[..text.floor_char_boundary(200)]);
        }
        // A bare name is looked for on the path, and so is no file that the script has just written.
        let is_a_file = path.contains(['/', '\\', '.']);
        let own_file = if is_a_file { self.files.program_at(path) } else { Taints::default() };
        self.record(FactKind::Runs, &line, site, &own_file);
    }
}
