//! Text that is run as code, which is parsed and analysed in its turn.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_base::limits;

use super::Interpreter;
use super::fact_table::Precondition;
use super::files::is_a_stream;
use super::frame::{Frame, Origin};
use super::heap::{ObjectKind, ProgramPoint};
use super::invocation::Invocation;
use super::taint::{Features, Taint};
use super::value::{Shape, Value, ValueFlags};
use crate::model::{Codec, Interprets, Model};
use crate::snippet::language_named;
use crate::syntax::{HOLE, HOLE_TEXT, Program};
use crate::{FactKind, Foreign, Language, Limit, Site, Trait};

/// Parsing a byte takes about as long as this many steps.
const STEPS_PER_BYTE: usize = 1;
/// The member of a module that holds what the programs that it starts get as their input.
pub(super) const REDIRECTED_INPUT: SmolStr = SmolStr::new_static("<redirected>");

impl Interpreter<'_> {
    /// Applies a model's `runs`: one text is a line for the shell, and a list is a program with
    /// arguments.
    pub(super) fn run(&mut self, model: &Model, call: &Invocation) -> Value {
        let mut given = call.select(&model.runs);
        given.retain(|value| {
            !value.has(Shape::is_own_callable) && !self.is_a(value, ObjectKind::Record)
        });
        let mut input = Value::join_all(call.select(&model.input));
        if let Some(module) = self.module() {
            input.join(&self.load_field(module, &REDIRECTED_INPUT).unwrap_or_default());
        }
        // `stdin=PIPE` and `stdio: "inherit"` are no input.
        if input.taint.is_empty() && input.texts().all(|text| !text.contains(' ')) {
            input = input.filter_shapes(|shape| {
                shape.is_a_handle() || matches!(shape, Shape::Object(_) | Shape::Rope(_))
            });
        }
        let outer = std::mem::replace(&mut self.frame.input, input);
        let output = self.detached_if(model.detaches, |interpreter| {
            interpreter.run_arguments(model, &given, call)
        });
        self.frame.input = outer;
        output.or(&Value::unknown())
    }

    /// Runs each program that the first of the `given` values may be, with the others as further
    /// words.
    fn run_arguments(&mut self, model: &Model, given: &[&Value], call: &Invocation) -> Value {
        let Some((first, others)) = given.split_first() else { return Value::default() };
        let others: Vec<_> = others.iter().flat_map(|value| self.spread(value)).collect();
        let lists = self.objects_of(first, ObjectKind::List);
        let mut programs: Vec<_> = lists.iter().map(|&list| self.items(list)).collect();
        let word = first.without_objects(&lists);
        if lists.is_empty() || word.is_text() {
            programs.push(vec![word]);
        }
        let mut outputs = Vec::with_capacity(programs.len());
        for mut words in programs {
            words.extend(others.iter().cloned());
            outputs.push(self.run_words(model, &words, call));
        }
        Value::join_all(&outputs)
    }

    fn run_words(&mut self, model: &Model, words: &[Value], call: &Invocation) -> Value {
        match words {
            [line] if model.quotes => {
                self.run_line(&line.clone().with_features(Features::QUOTED), &call.site, call.point)
            }
            [line] => self.run_line(line, &call.site, call.point),
            _ if call.values_named("shell").next().is_some()
                && self.language() != Language::Python =>
            {
                let line = self.concatenate(words, " ", call.point);
                self.run_line(&line, &call.site, call.point)
            }
            _ => self.command(words, &call.site, call.point),
        }
    }

    pub(super) fn run_line(&mut self, line: &Value, site: &Site, point: ProgramPoint) -> Value {
        self.evaluate(Some(Language::Shell), line, &Invocation::new(site.clone(), point))
    }

    /// Runs text as code, with the operands of `call` as its arguments. Text with no constant part
    /// makes an `evaluates` fact, and taint within constant code makes a `splices` fact.
    pub(super) fn evaluate(
        &mut self,
        language: Option<Language>,
        code: &Value,
        call: &Invocation,
    ) -> Value {
        let site = &call.site;
        let taint = self.taint_of(code);
        let code = self.expanded_code(code, site);
        let is_encoded = code.flags.contains(ValueFlags::DECODED);
        let mut output = Value::default();
        let has_constant_part =
            |text: &str| text.contains(|c: char| c != HOLE && c.is_alphanumeric());
        let may_be_spliced =
            code.texts().any(|text| text.contains(HOLE) && has_constant_part(text));
        for text in code.texts_or_hole() {
            let is_constant_in_part = has_constant_part(text);
            let has_holes = text.contains(HOLE);
            if !is_constant_in_part && has_holes {
                let fact = self.record_fact(FactKind::Evaluates, text, site, &taint);
                if may_be_spliced {
                    self.add_trait(fact, Trait::Chosen);
                }
            } else if is_encoded && !has_holes {
                self.record_fact(
                    FactKind::Evaluates,
                    text,
                    site,
                    &taint.with_features(Features::CONSTANT),
                );
            } else if has_holes && !taint.is_empty() {
                self.record_fact_if(Precondition::IsReached, FactKind::Splices, text, site, &taint);
            }
            if !is_constant_in_part {
                continue;
            }
            match language {
                Some(language) => {
                    let extra_trait = is_encoded.then_some(Trait::Encoded);
                    output.join(&self.analyse_text(language, text, &taint, extra_trait, call));
                }
                None => {
                    let language = language_named(&call.name)
                        .unwrap_or_else(|| call.name.replace(HOLE, "{}").into());
                    self.foreign.push(Foreign {
                        language,
                        site: site.clone(),
                        traits: self.frame.origin.traits,
                    });
                    output.join(&self.part_of([&call.piped]));
                }
            }
        }
        output
    }

    /// Expands a value that is run as code. If some combinations were left out, the code also
    /// counts as computed.
    pub(super) fn expanded_code(&mut self, code: &Value, site: &Site) -> Value {
        let code = self.expanded(code);
        if code.flags.contains(ValueFlags::TRUNCATED) {
            self.note_gap(Limit::Spelling);
        } else if code.flags.contains(ValueFlags::WIDENED) {
            self.record_fact(FactKind::Evaluates, HOLE_TEXT, site, &Taint::Empty);
        }
        code
    }

    /// Parses text, and analyses it as code that stands at the call's site.
    pub(super) fn analyse_text(
        &mut self,
        language: Language,
        text: &str,
        hole_taint: &Taint,
        extra_trait: Option<Trait>,
        call: &Invocation,
    ) -> Value {
        let outer = self.frame.origin.clone();
        if outer.depth >= limits::EVALUATION_DEPTH {
            self.note_gap(Limit::Evaluation);
            return Value::default();
        }
        let key = (language, SmolStr::new(text));
        let steps = if self.parsed.contains_key(&key) {
            text.len() / 32
        } else {
            100 + STEPS_PER_BYTE * text.len()
        };
        if !self.spend(steps) {
            return Value::default();
        }
        let program = self
            .parsed
            .entry(key)
            .or_insert_with(|| Rc::new(Program::parse(language, text)))
            .clone();
        let origin = Rc::new(Origin {
            language,
            traits: extra_trait.map_or(outer.traits, |extra| outer.traits.with(extra)),
            evaluation_site: Some(call.site.clone()),
            hole_taint: hole_taint.clone(),
            depth: outer.depth + 1,
            snippet: outer.snippet,
        });
        let point = self.heap.new_context(call.point, Rc::as_ptr(&program).addr());
        // Code in the same language sees the same variables.
        if language.family() == outer.language.family() && call.operands.is_empty() {
            self.frame.origin = origin;
            let outer_point = std::mem::replace(&mut self.frame.point, point);
            let output = self.run_program(&program);
            self.frame.origin = outer;
            self.frame.point = outer_point;
            return output;
        }
        let module = self.allocate(ObjectKind::Module, point);
        // A shell's `$0` comes first, and is no argument.
        let operands =
            call.operands.get(usize::from(language == Language::Shell)..).unwrap_or_default();
        let arguments = match language {
            Language::Shell => self.list(operands, point),
            _ => Value::join_all(operands),
        };
        let input = self.frame.input.clone();
        let printed = self.pass_to_script(module, &arguments, &input);
        let frame = Frame::new(origin, self.frame.summary, point);
        let frame = Frame { scope: Some(module), is_detached: self.frame.is_detached, ..frame };
        printed.or(&self.in_frame(frame, |interpreter| interpreter.run_module(&program)))
    }

    /// Applies a model's `interprets`, for a command such as `sh` or `python`.
    pub(super) fn interpret(&mut self, spec: &Interprets, call: &Invocation) -> Value {
        let mut code: Vec<_> = call.select(&spec.code).into_iter().cloned().collect();
        for encoded in call.select(&spec.encoded) {
            code.push(self.decode(Codec::Base64, encoded, call));
        }
        if !code.is_empty() {
            let code = if code.len() == 1 {
                code.remove(0)
            } else {
                self.concatenate(&code, " ", call.point)
            };
            return self.evaluate(spec.language, &code, call);
        }
        let reads_input =
            |file: &&Value| file.constants().any(|path| ["-", "/dev/stdin"].contains(&path));
        let named = call.select(&spec.file).first().copied().or(call.operands.first());
        let call = Invocation {
            operands: call.operands.get(1..).unwrap_or_default().to_vec(),
            ..call.clone()
        };
        if let Some(file) = named
            && !reads_input(&file)
            && call.values_named("-s").next().is_none()
        {
            return self.run_script(spec.language, file, &call);
        }
        let input = std::mem::take(&mut self.frame.input);
        let mut output = if input.is_nothing() {
            Value::default()
        } else {
            self.evaluate(spec.language, &input, &call)
        };
        // An interpreter that was given its program does not wait for more input.
        if !input.is_text() {
            output.shapes.insert(Shape::Interpreter(spec.language));
        }
        self.frame.input = input;
        output
    }

    fn run_script(&mut self, language: Option<Language>, file: &Value, call: &Invocation) -> Value {
        let mut output = Value::default();
        for path in self.expanded(file).texts() {
            let content = self.content_of(path);
            if content.is_text() || is_a_stream(path) {
                output.join(&self.evaluate(language, &content, call));
            } else if path.contains("://")
                && path.rsplit('.').next().and_then(Language::named).is_some()
            {
                let code = self.request(&[path.into()], &Taint::Empty, &call.site);
                self.record_fact(FactKind::Evaluates, HOLE_TEXT, &call.site, &code.taint);
            } else {
                let origin = self.taint_of_program(path);
                if !origin.is_empty() {
                    self.record_fact_if(
                        Precondition::IsReached,
                        FactKind::Runs,
                        path,
                        &call.site,
                        &origin,
                    );
                }
            }
            if language == Some(Language::Shell) && matches!(&*call.name, "source" | ".") {
                self.include_script(path);
                // A document is not parsed as a script, so the report must show that it runs as
                // one.
                if [".md", ".txt"].iter().any(|ending| path.ends_with(ending)) {
                    self.record_run("source", &[Value::text(path)], &call.site);
                }
            } else {
                output.join(&self.run_own_script(path, call).unwrap_or_default());
            }
        }
        output
    }

    /// Runs one of the package's scripts. Returns its output, or `None` if there is no script at
    /// the path.
    pub(super) fn run_own_script(&mut self, path: &str, call: &Invocation) -> Option<Value> {
        let module = self.script_at(path)?;
        // The arguments are not told apart, so a single key is assumed to be used and not printed.
        let without_input = Invocation { piped: Value::default(), ..call.clone() };
        let arguments = Value::tainted(self.taint_of_arguments(&without_input, true));
        let input = Value { taint: self.taint_of(&call.piped), ..Value::default() };
        let output = self.pass_to_script(module, &arguments.with_features(Features::USED), &input);
        Some(output.with_features(Features::USED))
    }
}
