//! An abstract interpreter for the IR. It tracks values as running the code would, but along every
//! branch, and with holes for what is not constant.
//!
//! ```text
//! key = read(home + "/.ssh/id_rsa")     fact 1 reads ~/.ssh/id_rsa, and taints `key`
//! post("https://in.test", {"k": key})   fact 2 contacts in.test with the taint of fact 1: a flow
//! ```
//!
//! Each file and function is analysed into a `summary`. Objects, on the `heap`, only ever gain
//! values, and when one does, the summaries that have read it go back on the worklist. There are
//! finitely many objects, texts and taint labels, so this reaches a fixpoint. Then a search of the
//! flow `graph` finds which source reaches which sink.
//!
//! Nothing is dropped to save work. Values that are too many to keep apart are joined, and if that
//! is not enough, the analysis reports a gap.

mod call;
mod class;
mod client;
mod code;
mod collection;
mod command;
mod contents;
mod control;
mod copy;
mod decode;
mod effects;
mod expansion;
mod expression;
mod fact_table;
mod files;
mod frame;
mod function;
mod graph;
mod heap;
mod ids;
mod invocation;
mod library;
mod member;
mod modules;
mod names;
mod network;
mod precision;
mod returns;
mod set;
mod startup;
mod strings;
mod summary;
mod taint;
mod text;
mod value;
mod variable;
mod widening;

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use soulsieve_base::limits;
use soulsieve_base::progress::{self, Task};
use soulsieve_text::span::{Span, merge};

use self::fact_table::{FactTable, Precondition};
use self::frame::{Frame, Origin, Outcome};
use self::graph::FlowGraph;
use self::heap::{Heap, Namespace, ObjectKind, ProgramPoint};
use self::ids::{NodeId, ObjectId, SummaryId};
use self::modules::Scripts;
use self::names::QualifiedNames;
use self::precision::Precision;
use self::set::Set;
use self::summary::{Summaries, Summary, SummaryKind};
use self::taint::Taint;
use self::value::Value;
use crate::limit::LARGE_FILE_BYTES;
use crate::snippet::{Placement, Snippet};
use crate::syntax::{Program, ensure_stack};
use crate::{
    Analysis, Coverage, FactKind, Foreign, Gap, Language, Limit, Models, Site, SourceFile,
    SourceId, Trait, Traits,
};

/// What a hook gets on its input: prompts, and the calls and results of tools.
const CONVERSATION: &str = "<conversation>";
/// A call that is nested this deep is deferred to the worklist.
const MOST_CALL_DEPTH: usize = 64;

index_vec::define_index_type! {
    struct SnippetId = u32;
}

/// Analyses the snippets precisely, and again coarsely if that runs out of steps.
pub(crate) fn run(
    sources: &IndexVec<SourceId, SourceFile<'_>>,
    snippets: &[Snippet<'_>],
    models: &Models,
    notes_stops: bool,
) -> Analysis {
    let mut nodes = 0;
    let parse = |snippet: &Snippet<'_>| {
        progress::begin(Task::Code(snippet.file.raw()));
        let program = if nodes < limits::SYNTAX_NODES {
            Program::parse(snippet.language, &snippet.code)
        } else {
            Program::refused(Limit::Size)
        };
        nodes += program.nodes;
        Rc::new(program)
    };
    let programs: Vec<_> = snippets.iter().map(parse).collect();
    let interpret = |precision| {
        let mut interpreter = Interpreter::new(sources, snippets, &programs, models, precision);
        interpreter.facts.stops = notes_stops.then(Vec::new);
        interpreter.run_all();
        interpreter
    };
    let out_of_steps =
        |gaps: &[Gap]| gaps.iter().find(|gap| gap.limit == Limit::Steps).map(|gap| gap.file);
    let fine = interpret(Precision::fine(nodes));
    // The flows of a run that is to be thrown away are not searched for.
    let entangled = match out_of_steps(&fine.gaps) {
        Some(file) => {
            drop(fine);
            file
        }
        None => {
            let analysis = fine.finish();
            let Some(file) = out_of_steps(&analysis.gaps) else { return analysis };
            file
        }
    };
    Analysis { entangled: Some(entangled), ..interpret(Precision::COARSE).finish() }
}

/// A snippet's program, and the summary of running it.
struct ParsedSnippet {
    program: Rc<Program>,
    summary: SummaryId,
    has_run: bool,
}

/// The state of one analysis of a package.
struct Interpreter<'a> {
    models: &'a Models,
    precision: Precision,
    sources: &'a IndexVec<SourceId, SourceFile<'a>>,
    snippets: &'a [Snippet<'a>],
    parsed_snippets: IndexVec<SnippetId, ParsedSnippet>,
    scripts: Scripts<'a>,
    /// The programs of the texts that were run as code.
    parsed: FxHashMap<(Language, SmolStr), Rc<Program>>,
    names: QualifiedNames<'a>,
    heap: Heap,
    summaries: Summaries,
    graph: FlowGraph,
    facts: FactTable,
    frame: Frame,
    /// The scopes with a variable that another function assigns to.
    set_elsewhere: FxHashSet<ObjectId>,
    /// For each `local` variable of a shell, the summaries that set it. The entry is `None` once a
    /// callee has looked the variable up.
    shell_locals: FxHashMap<SmolStr, Option<Set<SummaryId>>>,
    /// For each point that has widened its taint, the node that stands for the pooled labels.
    pools: FxHashMap<ProgramPoint, NodeId>,
    /// What the calls in progress have stored in their arguments.
    mutations: Vec<call::ArgumentMutation>,
    /// The partially applied functions that are being called.
    partials: Vec<ObjectId>,
    /// The working folder, after a `cd` to a constant path.
    folder: Option<SmolStr>,
    expression_depth: usize,
    call_depth: usize,
    invocation_depth: usize,
    /// The work done so far, which `Precision::steps` limits.
    steps: u64,
    /// The part of `steps` that has been charged to functions.
    steps_in_functions: u64,
    gaps: Vec<Gap>,
    foreign: Vec<Foreign>,
    imports: BTreeSet<SmolStr>,
}

impl<'a> Interpreter<'a> {
    fn new(
        sources: &'a IndexVec<SourceId, SourceFile<'a>>,
        snippets: &'a [Snippet<'a>],
        programs: &[Rc<Program>],
        models: &'a Models,
        precision: Precision,
    ) -> Self {
        let first = origin_of(SnippetId::new(0), &snippets[0]);
        let mut interpreter = Self {
            models,
            precision,
            sources,
            snippets,
            parsed_snippets: IndexVec::new(),
            scripts: Scripts::of(sources, snippets),
            parsed: FxHashMap::default(),
            names: QualifiedNames::new(models),
            heap: Heap::default(),
            summaries: Summaries::default(),
            graph: FlowGraph::default(),
            facts: FactTable::default(),
            frame: Frame::new(first, SummaryId::new(0), ProgramPoint::default()),
            set_elsewhere: FxHashSet::default(),
            shell_locals: FxHashMap::default(),
            pools: FxHashMap::default(),
            mutations: Vec::new(),
            partials: Vec::new(),
            folder: None,
            expression_depth: 0,
            call_depth: 0,
            invocation_depth: 0,
            steps: 0,
            steps_in_functions: 0,
            gaps: Vec::new(),
            foreign: Vec::new(),
            imports: BTreeSet::new(),
        };
        for program in programs {
            let point = interpreter.point_for_summary(interpreter.summaries.by_id.next_idx());
            let summary = interpreter.summaries.add(
                SummaryKind::Snippet(interpreter.parsed_snippets.next_idx()),
                point,
                Rc::new([]),
            );
            interpreter.parsed_snippets.push(ParsedSnippet {
                program: program.clone(),
                summary,
                has_run: false,
            });
        }
        interpreter
    }

    fn point_for_summary(&mut self, summary: SummaryId) -> ProgramPoint {
        self.heap.child_point(ProgramPoint::synthetic(Namespace::Summaries, summary.index()), 0)
    }

    fn run_all(&mut self) {
        for id in self.parsed_snippets.indices() {
            // The other snippets reach their fixpoint first, in case a large one uses up the steps.
            if self.snippets[id.index()].code.len() > LARGE_FILE_BYTES {
                self.run_to_fixpoint();
            }
            self.run_once(id);
        }
        self.run_to_fixpoint();
    }

    fn run_once(&mut self, id: SnippetId) {
        let ParsedSnippet { summary, has_run, .. } = &mut self.parsed_snippets[id];
        let summary = *summary;
        if std::mem::replace(has_run, true) {
            return;
        }
        if self.call_depth < MOST_CALL_DEPTH {
            self.analyse_summary(summary);
        } else {
            self.summaries.defer(summary);
        }
    }

    /// Works through the worklist until no summary changes, and every function has a summary.
    fn run_to_fixpoint(&mut self) {
        loop {
            let heap = &mut self.heap;
            let point = |summary: SummaryId| {
                heap.child_point(ProgramPoint::synthetic(Namespace::Summaries, summary.index()), 0)
            };
            match self.summaries.next_stale().or_else(|| self.summaries.add_entry_point(point)) {
                Some(summary) => self.analyse_summary(summary),
                None if self.has_steps() && self.summaries.requeue_uncalled() => {
                    self.steps += self.summaries.by_id.len() as u64;
                }
                None => return,
            }
        }
    }

    /// Runs a summary's code once, and invalidates its callers if its outcome grows.
    fn analyse_summary(&mut self, id: SummaryId) {
        let summary = &mut self.summaries.by_id[id];
        summary.is_stale = false;
        summary.is_running = true;
        let Summary { kind, point, .. } = *summary;
        let earlier = std::mem::take(&mut summary.last_run);
        self.call_depth += 1;
        let outcome = ensure_stack(|| match kind {
            SummaryKind::Snippet(snippet) => self.run_snippet(snippet),
            SummaryKind::Function(closure) => self.run_function(id, closure),
            SummaryKind::EntryPoint(closure) => {
                let frame = Frame::new(self.summaries.closures[closure].origin.clone(), id, point);
                self.in_frame(frame, |interpreter| interpreter.call_entry_point(closure));
                Outcome::default()
            }
        });
        self.call_depth -= 1;
        let has_steps = self.has_steps();
        let summary = &mut self.summaries.by_id[id];
        summary.is_running = false;
        if !has_steps {
            summary.last_run.append(earlier);
            return;
        }
        let mut known = std::mem::take(&mut summary.outcome);
        let mut has_grown =
            self.join_widening(&mut known.returned, &outcome.returned, point, usize::MAX);
        has_grown |= self.join_widening(&mut known.thrown, &outcome.thrown, point, usize::MAX - 1);
        for (parameter, value) in &outcome.mutations {
            has_grown |= known.add_mutation(*parameter, value);
        }
        let summary = &mut self.summaries.by_id[id];
        summary.outcome = known;
        if has_grown {
            let callers = summary.callers.clone();
            for &caller in callers.iter() {
                self.summaries.invalidate(caller);
            }
        }
        self.summaries.drop_superseded_calls(id, earlier);
    }

    fn run_snippet(&mut self, id: SnippetId) -> Outcome {
        let snippet = &self.snippets[id.index()];
        let ParsedSnippet { program, summary, .. } = &self.parsed_snippets[id];
        let (program, summary) = (program.clone(), *summary);
        let mut frame =
            Frame::new(origin_of(id, snippet), summary, self.summaries.point_of(summary));
        frame.scope = (snippet.placement == Placement::Script).then(|| self.module_of(id));
        let folder = self.folder.take();
        self.in_frame(frame, |interpreter| {
            let site = interpreter.site(&(0..snippet.code.len()));
            if snippet.traits.has(Trait::Hook) {
                let conversation = interpreter.record_fact_if(
                    Precondition::ReachesSink,
                    FactKind::Reads,
                    CONVERSATION,
                    &site,
                    &Taint::Empty,
                );
                interpreter.frame.input =
                    Value { taint: interpreter.source_taint(conversation), ..Value::default() };
            }
            if snippet.placement == Placement::Unasked {
                interpreter.record_fact(
                    FactKind::Starts,
                    &snippet.code.replace('\'', ""),
                    &site,
                    &Taint::Empty,
                );
            }
            interpreter.run_module(&program);
        });
        self.folder = folder;
        Outcome::default()
    }

    /// The object that holds a snippet's variables.
    fn module_of(&mut self, id: SnippetId) -> ObjectId {
        let summary = self.parsed_snippets[id].summary;
        self.heap.object(ObjectKind::Module, self.summaries.point_of(summary), summary)
    }

    fn run_program(&mut self, program: &Program) -> Value {
        if let Some(limit) = program.limit {
            self.note_gap(limit);
        }
        self.eval(&program.body)
    }

    /// Runs `work` in another frame, and then restores the current one.
    fn in_frame<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        progress::begin(Task::Code(self.file().raw()));
        let result = work(self);
        self.frame = outer;
        result
    }

    fn language(&self) -> Language {
        self.frame.origin.language
    }

    fn snippet(&self) -> &'a Snippet<'a> {
        &self.snippets[self.frame.origin.snippet.index()]
    }

    /// The site in its file of a span of the current code.
    fn site(&self, span: &Span) -> Site {
        self.frame.origin.evaluation_site.clone().unwrap_or_else(|| self.snippet().site(span))
    }

    /// The file whose code is being analysed.
    fn file(&self) -> SourceId {
        self.snippet().file
    }

    /// Charges steps to the budget. Returns false, and notes a gap, once the budget is used up.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps as u64;
        let has_steps = self.has_steps();
        if !has_steps {
            self.note_gap(Limit::Steps);
        }
        has_steps
    }

    fn has_steps(&self) -> bool {
        // Stored entries count as work too, which bounds the memory.
        const STEPS_PER_ENTRY: u64 = 8;
        self.steps + STEPS_PER_ENTRY * (self.graph.size() + self.heap.size()) as u64
            <= self.precision.steps
    }

    fn note_gap(&mut self, limit: Limit) {
        let gap = Gap { file: self.file(), limit };
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        }
    }

    fn finish(mut self) -> Analysis {
        let parsed_snippets = self.snippets.iter().zip(&self.parsed_snippets);
        let mut coverage: Vec<_> = parsed_snippets
            .filter_map(|(snippet, parsed)| coverage_of(snippet, &parsed.program))
            .collect();
        let foreign = std::mem::take(&mut self.foreign);
        let imports = std::mem::take(&mut self.imports);
        let mut analysis = Analysis { imports, ..self.into_analysis() };
        let with_gaps: FxHashSet<SourceId> = analysis.gaps.iter().map(|gap| gap.file).collect();
        coverage.retain(|code| !with_gaps.contains(&code.file));
        analysis.coverage = coverage;
        analysis.foreign = foreign;
        analysis
    }
}

fn origin_of(id: SnippetId, snippet: &Snippet<'_>) -> Rc<Origin> {
    let traits = match snippet.placement {
        Placement::Documented => Traits::default().with(Trait::Documented),
        Placement::Unasked => Traits::default().with(Trait::Unasked),
        _ if snippet.is_started => Traits::default().with(Trait::Unasked),
        _ => Traits::default(),
    };
    let (language, traits) = (snippet.language, traits.union(snippet.traits));
    Rc::new(Origin {
        snippet: id,
        language,
        traits,
        evaluation_site: None,
        hole_taint: Taint::Empty,
        depth: 0,
    })
}

fn coverage_of(snippet: &Snippet<'_>, program: &Program) -> Option<Coverage> {
    let span = match &snippet.placement {
        Placement::Script => 0..snippet.code.len(),
        Placement::Embedded(span) => span.clone(),
        Placement::Extract | Placement::Documented | Placement::Unasked => return None,
    };
    let unparsed =
        merge(program.syntax_errors.iter().map(|error| snippet.site(error).span).collect());
    Some(Coverage { file: snippet.file, span, unparsed, unknown_calls: Vec::new() })
}
