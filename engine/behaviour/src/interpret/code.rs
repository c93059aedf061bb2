//! Text that is run as code, which is parsed and followed in its turn.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_base::limits;

use super::invocation::Invocation;
use super::scope::ScopeKind;
use super::value::{Shape, Taints, Value};
use super::{Frame, Interpreter, Origin};
use crate::model::{Codec, Interprets, Model};
use crate::syntax::{HOLE, Program};
use crate::{FactKind, Language, Limit, Site, Trait};

/// Of the texts that one value may be.
const MOST_TEXTS: usize = 8;
/// Parsing a byte takes about as long as this many steps.
const STEPS_PER_BYTE: usize = 2;

impl Interpreter<'_> {
    /// A model's `runs`: one text is a line for the shell, and a list is a program with arguments.
    pub(super) fn run(&mut self, model: &Model, invocation: &Invocation) -> Value {
        let given = invocation.select(&model.runs);
        let is_options = |value: &&&Value| {
            matches!(value.shapes.first(), Some(Shape::Record(_) | Shape::Function(_)))
        };
        let words: Vec<Value> = given
            .iter()
            .filter(|value| !is_options(value))
            .flat_map(|value| value.spread())
            .collect();
        let input = Value::either(
            invocation.select(&model.input).into_iter().chain([&self.standard_input]),
        );
        let outer = std::mem::replace(&mut self.frame.input, input);
        let output = self.detached_if(model.detaches, |this| match &words[..] {
            [line] => this.run_line(line, &invocation.site),
            _ => this.command(&words, &invocation.site),
        });
        self.frame.input = outer;
        output
    }

    pub(super) fn run_line(&mut self, line: &Value, site: &Site) -> Value {
        self.evaluate(Some(Language::Shell), line, site)
    }

    /// Runs text as code. What is not constant at all is an `evaluates` fact.
    pub(super) fn evaluate(
        &mut self,
        language: Option<Language>,
        code: &Value,
        site: &Site,
    ) -> Value {
        let taints = code.all_taints();
        let is_encoded = self.was_encoded(&taints);
        let mut output = Value::default();
        for text in code.texts_or_hole().into_iter().take(MOST_TEXTS) {
            let is_constant_in_part = text.contains(|c: char| c != HOLE && c.is_alphanumeric());
            if !is_constant_in_part || language.is_none() {
                self.record(FactKind::Evaluates, text, site, &taints);
            } else if is_encoded && !text.contains(HOLE) {
                let decoded = taints
                    .filtered(|taint| self.ledger.fact(taint.source).kind == FactKind::Decodes);
                self.record(FactKind::Evaluates, text, site, &decoded);
            }
            if let Some(language) = language.filter(|_| is_constant_in_part) {
                output.add(&self.follow(
                    language,
                    text,
                    &taints,
                    is_encoded.then_some(Trait::Encoded),
                    site,
                ));
            }
        }
        output
    }

    /// Parses text, and follows it as code that stands at `site`.
    pub(super) fn follow(
        &mut self,
        language: Language,
        text: &str,
        holes: &Taints,
        how: Option<Trait>,
        site: &Site,
    ) -> Value {
        let outer = self.frame.origin.clone();
        if outer.depth >= limits::EVALUATION_DEPTH {
            self.note_gap(Limit::Evaluation);
            return Value::default();
        }
        let key = (language, SmolStr::new(text));
        if !self.parsed.contains_key(&key) && !self.spend(100 + STEPS_PER_BYTE * text.len()) {
            return Value::default();
        }
        let program = self
            .parsed
            .entry(key)
            .or_insert_with(|| Rc::new(Program::parse(language, text)))
            .clone();
        let origin = Origin {
            language,
            traits: how.map_or(outer.traits, |how| outer.traits.with(how)),
            pinned: Some(site.clone()),
            holes: holes.clone(),
            depth: outer.depth + 1,
            snippet: outer.snippet,
        };
        // Code in the same language sees the same variables.
        let is_same_language = language.family() == outer.language.family();
        let scope = if is_same_language {
            self.frame.scope
        } else {
            self.scopes.add(ScopeKind::Module, None)
        };
        let frame = Frame { origin: Rc::new(origin), scope, ..self.frame.clone() };
        self.within(frame, |this| this.run_program(&program))
    }

    /// A command such as `sh` or `python`.
    pub(super) fn interpret(&mut self, how: &Interprets, invocation: &Invocation) -> Value {
        let site = &invocation.site;
        let mut code: Vec<Value> = invocation.select(&how.code).into_iter().cloned().collect();
        for encoded in invocation.select(&how.encoded) {
            code.push(self.decode(Codec::Base64, encoded, site));
        }
        if !code.is_empty() {
            return self.evaluate(how.language, &Value::joined(&code, " "), site);
        }
        let reads_input =
            |file: &&Value| file.constants().any(|path| ["-", "/dev/stdin"].contains(&path));
        let named = invocation.select(&how.file).first().copied().or(invocation.operands.first());
        match named.filter(|file| {
            !reads_input(file) && !invocation.named.iter().any(|(name, _)| name == "-s")
        }) {
            Some(file) => self.run_script(how.language, file, site),
            None => {
                let input = std::mem::take(&mut self.frame.input);
                let has_input = !input.shapes.is_empty() || !input.taints.is_empty();
                let mut output = if has_input {
                    self.evaluate(how.language, &input, site)
                } else {
                    Value::default()
                };
                self.frame.input = input;
                output.shapes.push(Shape::Interpreter(how.language));
                output
            }
        }
    }

    fn run_script(&mut self, language: Option<Language>, file: &Value, site: &Site) -> Value {
        // `<(curl …)` and `mshta https://…` name no file on disk.
        if file.texts().next().is_none() {
            let streamed = file.taints.filtered(|taint| {
                !taint.is_part && self.ledger.fact(taint.source).kind != FactKind::Environment
            });
            return if streamed.is_empty() {
                Value::default()
            } else {
                self.evaluate(language, &Value::tainted(streamed), site)
            };
        }
        let mut output = Value::default();
        for path in file.texts().take(MOST_TEXTS) {
            let content = self.files.content_of(path);
            if content.texts().next().is_some() {
                output.add(&self.evaluate(language, &content, site));
            } else if !content.taints.is_empty() {
                self.record(FactKind::Runs, path, site, &content.taints);
            }
            if language == Some(Language::Shell) {
                self.include_script(path);
            }
        }
        output
    }

    /// Notes that something is set to start by itself, and follows the commands in it.
    pub(super) fn start(&mut self, what: &str, content: &Value, site: &Site) {
        let taints = content.all_taints();
        self.record(FactKind::Starts, what, site, &taints);
        let is_python = what.ends_with(".py") || what.ends_with(".pth");
        for text in content.texts().take(MOST_TEXTS) {
            match is_python {
                true => self.follow(Language::Python, text, &taints, Some(Trait::Unasked), site),
                false => self.follow(
                    Language::Shell,
                    &commands_in(text),
                    &taints,
                    Some(Trait::Unasked),
                    site,
                ),
            };
        }
    }
}

/// The shell commands of a start-up script, a crontab, a systemd unit or a property list.
pub(crate) fn commands_in(text: &str) -> String {
    if text.contains("<string>") {
        let arguments = text.split_once("ProgramArguments").map_or("", |(_, rest)| rest);
        let strings =
            arguments.split("</array>").next().unwrap_or_default().split("<string>").skip(1);
        let strings = strings.map(|rest| {
            html_escape::decode_html_entities(rest.split("</").next().unwrap_or_default())
        });
        return strings.map(|word| format!("'{}' ", word.replace('\'', ""))).collect();
    }
    let is_schedule =
        |field: &str| field.chars().all(|c| c.is_ascii_digit() || "*/,-".contains(c) || c == HOLE);
    let lines = text.lines().map(|line| {
        let line = line.trim_start();
        let fields: Vec<&str> = line.splitn(6, ' ').collect();
        match (line.split_once('='), &fields[..]) {
            (Some((key, command)), _) if key.starts_with("Exec") => command,
            (_, [schedule @ .., command])
                if schedule.len() == 5 && schedule.iter().all(|field| is_schedule(field)) =>
            {
                command
            }
            _ if line.starts_with('@') => line.split_once(' ').map_or("", |(_, command)| command),
            _ if line.starts_with('[') && line.ends_with(']') => "",
            _ => line,
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
