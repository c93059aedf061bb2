//! Follows values through the small form, as running it would, but with holes for what is not
//! constant and with both sides of every branch.
//!
//! ```text
//! key = read(home + "/.ssh/id_rsa")     `key` is unknown text, tainted by fact 1: reads ~/.ssh/id_rsa
//! post("https://in.test", {"k": key})   fact 2 contacts in.test, and its argument has taint 1: a flow
//! ```
//!
//! A function is followed anew for each call with other arguments, so a shared helper does not mix
//! up its callers. Fields, outer variables and files only ever gain values. If one gains a taint after
//! it was read, the package is followed again, so their order does not matter.

mod call;
mod code;
mod command;
mod decode;
mod effects;
mod expression;
mod files;
mod invocation;
mod ledger;
mod modules;
mod network;
mod returns;
mod scope;
mod value;

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use soulsieve_base::limits;
use soulsieve_base::progress::{self, Task};
use soulsieve_text::span::{Span, merge};

pub(crate) use self::code::commands_in;
use self::files::Files;
use self::ledger::Ledger;
use self::scope::{ScopeId, ScopeKind, Scopes};
use self::value::{Shape, Taints, Value};
use crate::snippet::{Snippet, Standing};
use crate::syntax::Program;
use crate::{
    Analysis, Coverage, Gap, Language, Limit, Models, Site, SourceFile, SourceId, Trait, Traits,
};

/// Each pass lets data go one more step against the order in which the code was followed.
const MOST_PASSES: usize = 3;

index_vec::define_index_type! {
    struct SnippetId = u32;
}

pub(crate) fn run(
    sources: &IndexVec<SourceId, SourceFile<'_>>,
    snippets: &[Snippet<'_>],
    models: &Models,
) -> Analysis {
    let mut interpreter = Interpreter::new(sources, snippets, models);
    for _ in 0..MOST_PASSES {
        interpreter.pass();
        if !interpreter.scopes.take_staleness() & !interpreter.files.take_staleness() {
            break;
        }
    }
    interpreter.finish()
}

/// A snippet, parsed.
struct Unit<'a> {
    snippet: &'a Snippet<'a>,
    program: Rc<Program>,
    scope: ScopeId,
    has_run: bool,
}

/// Where the code that is being followed came from.
#[derive(Debug, Clone)]
struct Origin {
    snippet: SnippetId,
    language: Language,
    traits: Traits,
    /// For text that is run as code: where that happens, which stands for every place in it.
    pinned: Option<Site>,
    /// What the holes in such text hold.
    holes: Taints,
    /// How many times over it is text that is run as code.
    depth: usize,
}

/// The state of one function's, or one file's, run.
#[derive(Debug, Clone)]
struct Frame {
    origin: Rc<Origin>,
    scope: ScopeId,
    /// The branch that is being followed, or 0 outside all.
    branch: u32,
    returned: Value,
    /// A shell's standard input.
    input: Value,
    is_detached: bool,
}

struct Interpreter<'a> {
    models: &'a Models,
    units: IndexVec<SnippetId, Unit<'a>>,
    /// The scripts by their file names without extension, each with its path.
    scripts: FxHashMap<&'a str, Vec<(&'a str, SnippetId)>>,
    /// The path of each snippet's file.
    sources: &'a IndexVec<SourceId, SourceFile<'a>>,
    /// Text that was run as code.
    parsed: FxHashMap<(Language, SmolStr), Rc<Program>>,
    scopes: Scopes,
    files: Files,
    ledger: Ledger,
    frame: Frame,
    /// What programs that are started get as their input.
    standard_input: Value,
    branches: u32,
    call_depth: usize,
    steps: u64,
    gaps: Vec<Gap>,
}

impl<'a> Interpreter<'a> {
    fn new(
        sources: &'a IndexVec<SourceId, SourceFile<'a>>,
        snippets: &'a [Snippet<'a>],
        models: &'a Models,
    ) -> Self {
        let mut scopes = Scopes::default();
        let mut nodes = 0;
        let parse = |snippet: &'a Snippet<'a>| {
            progress::begin(Task::Code(snippet.file.raw()));
            let program = if nodes < limits::SYNTAX_NODES {
                Program::parse(snippet.language, &snippet.code)
            } else {
                Program::refused(Limit::Size)
            };
            nodes += program.nodes;
            let scope = scopes.add(ScopeKind::Module, None);
            Unit { snippet, program: Rc::new(program), scope, has_run: false }
        };
        let units: IndexVec<SnippetId, Unit<'a>> = snippets.iter().map(parse).collect();
        let first = SnippetId::new(0);
        Self {
            models,
            scripts: modules::index(sources, &units),
            sources,
            frame: Frame::new(origin_of(first, units[first].snippet), units[first].scope),
            units,
            parsed: FxHashMap::default(),
            scopes,
            files: Files::default(),
            ledger: Ledger::default(),
            standard_input: Value::default(),
            branches: 0,
            call_depth: 0,
            steps: 0,
            gaps: Vec::new(),
        }
    }

    fn pass(&mut self) {
        self.units.iter_mut().for_each(|unit| unit.has_run = false);
        self.scopes.forget_calls();
        for id in self.units.indices() {
            self.standard_input = Value::default();
            self.files.leave_folder();
            self.run_unit(id);
        }
        // Anything may call what the package itself does not. Callers tend to stand below.
        while let Some(function) = self.scopes.last_uncalled().or_else(|| self.scopes.take_later())
        {
            self.call_with_unknowns(function);
        }
    }

    fn run_unit(&mut self, id: SnippetId) {
        let unit = &mut self.units[id];
        if std::mem::replace(&mut unit.has_run, true) {
            return;
        }
        let program = unit.program.clone();
        let snippet = unit.snippet;
        let frame = Frame::new(origin_of(id, unit.snippet), unit.scope);
        if frame.origin.language.family() == Language::JavaScript {
            let module = Value::of(Shape::Scope(frame.scope));
            self.scopes.add_to(frame.scope, "module", &module);
            self.scopes.add_to(frame.scope, "exports", &module);
        }
        self.within(frame, |this| {
            if snippet.standing == Standing::Unasked {
                let site = this.site(&(0..snippet.code.len()));
                this.record(
                    crate::FactKind::Starts,
                    &snippet.code.replace('\'', ""),
                    &site,
                    &Taints::default(),
                );
            }
            this.run_program(&program)
        });
    }

    fn run_program(&mut self, program: &Program) -> Value {
        if let Some(limit) = program.limit {
            self.note_gap(limit);
        }
        self.eval(&program.body)
    }

    /// Does `work` in another frame, and comes back.
    fn within<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        progress::begin(Task::Code(self.file().raw()));
        let result = work(self);
        self.frame = outer;
        result
    }

    fn language(&self) -> Language {
        self.frame.origin.language
    }

    fn site(&self, span: &Span) -> Site {
        let origin = &self.frame.origin;
        origin.pinned.clone().unwrap_or_else(|| self.units[origin.snippet].snippet.site(span))
    }

    /// The file whose code is being followed.
    fn file(&self) -> SourceId {
        self.units[self.frame.origin.snippet].snippet.file
    }

    /// Counts work. False once the package has used up its steps.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps as u64;
        let has_steps_left = self.steps + self.ledger.steps() <= limits::ANALYSIS_STEPS;
        if !has_steps_left {
            self.note_gap(Limit::Steps);
        }
        has_steps_left
    }

    fn note_gap(&mut self, limit: Limit) {
        let gap = Gap { file: self.file(), limit };
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        }
    }

    fn finish(self) -> Analysis {
        let with_gaps: FxHashSet<SourceId> = self.gaps.iter().map(|gap| gap.file).collect();
        let is_whole = |unit: &&Unit<'_>| !with_gaps.contains(&unit.snippet.file);
        let coverage = self.units.iter().filter(is_whole).filter_map(coverage_of).collect();
        let (facts, flows) = self.ledger.finish();
        Analysis { facts, flows: flows.into(), coverage, gaps: self.gaps }
    }
}

impl Frame {
    fn new(origin: Rc<Origin>, scope: ScopeId) -> Self {
        Self {
            origin,
            scope,
            branch: 0,
            returned: Value::default(),
            input: Value::default(),
            is_detached: false,
        }
    }
}

fn origin_of(id: SnippetId, snippet: &Snippet<'_>) -> Rc<Origin> {
    let traits = match snippet.standing {
        Standing::Documented => Traits::default().with(Trait::Documented),
        Standing::Unasked => Traits::default().with(Trait::Unasked),
        _ if snippet.is_started => Traits::default().with(Trait::Unasked),
        _ => Traits::default(),
    };
    let language = snippet.language;
    Rc::new(Origin {
        snippet: id,
        language,
        traits,
        pinned: None,
        holes: Taints::default(),
        depth: 0,
    })
}

fn coverage_of(Unit { snippet, program, .. }: &Unit<'_>) -> Option<Coverage> {
    let span = match &snippet.standing {
        Standing::Script => 0..snippet.code.len(),
        Standing::Embedded(span) => span.clone(),
        Standing::Extract | Standing::Documented | Standing::Unasked => return None,
    };
    let unparsed = merge(program.faults.iter().map(|fault| snippet.site(fault).span).collect());
    Some(Coverage { file: snippet.file, span, unparsed })
}
