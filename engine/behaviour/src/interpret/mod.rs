//! Follows values through the small form, as running it would, but with holes for what is not
//! constant and along every branch.
//!
//! ```text
//! key = read(home + "/.ssh/id_rsa")     `key` is unknown text, labelled by fact 1: reads ~/.ssh/id_rsa
//! post("https://in.test", {"k": key})   fact 2 contacts in.test, and its argument has label 1: a flow
//! ```
//!
//! Each file and function is worked out into a `summary`. Objects, on the `heap`, only ever gain values,
//! and when one does, the summaries that have read it are worked out again. There are finitely many
//! objects, texts and labels, so that comes to an end. Then the `graph` says what reaches which fact.
//!
//! Nothing is dropped to save work. Where there is too much to keep apart, it is joined, and where
//! that is not enough, there is a gap.

mod call;
mod class;
mod client;
mod code;
mod collection;
mod command;
mod contents;
mod control;
mod decode;
mod detail;
mod effects;
mod expression;
mod files;
mod frame;
mod function;
mod graph;
mod heap;
mod invocation;
mod label;
mod ledger;
mod library;
mod member;
mod modules;
mod names;
mod network;
mod returns;
mod set;
mod spelling;
mod startup;
mod strings;
mod summary;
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

use self::detail::Detail;
use self::frame::{Frame, Origin};
use self::graph::{Graph, NodeId};
use self::heap::{Heap, Kind, ObjectId, Place, Realm};
use self::label::Labels;
use self::ledger::{Ledger, Need};
use self::modules::Scripts;
use self::names::Names;
use self::set::Set;
pub(crate) use self::startup::commands_in;
use self::summary::{Outcome, Subject, Summaries, SummaryId};
use self::value::Value;
use crate::analysis::ORDINARY_BYTES;
use crate::snippet::{Placement, Snippet};
use crate::syntax::{Program, with_room_on_the_stack};
use crate::{
    Analysis, Coverage, FactKind, Foreign, Gap, Language, Limit, Models, Site, SourceFile,
    SourceId, Trait, Traits,
};

/// What a hook gets on its input: prompts, and the calls and results of tools.
const CONVERSATION: &str = "<conversation>";
/// A call below this many others waits for its turn.
const MOST_CALLS_DEEP: usize = 64;

index_vec::define_index_type! {
    struct SnippetId = u32;
}

pub(crate) fn run(
    sources: &IndexVec<SourceId, SourceFile<'_>>,
    snippets: &[Snippet<'_>],
    models: &Models,
    notes_stops: bool,
) -> Analysis {
    let mut nodes = 0;
    let parse = |snippet: &Snippet<'_>| {
        progress::begin(Task::Code(snippet.file.raw()));
        let program = match nodes < limits::SYNTAX_NODES {
            true => Program::parse(snippet.language, &snippet.code),
            false => Program::refused(Limit::Size),
        };
        nodes += program.nodes;
        Rc::new(program)
    };
    let programs = Vec::from_iter(snippets.iter().map(parse));
    let follow = |detail| {
        let mut interpreter = Interpreter::new(sources, snippets, &programs, models, detail);
        interpreter.ledger.stops = notes_stops.then(Vec::new);
        interpreter.run_all();
        interpreter
    };
    let out_of_steps =
        |gaps: &[Gap]| gaps.iter().find(|gap| gap.limit == Limit::Steps).map(|gap| gap.file);
    let fine = follow(Detail::fine(nodes));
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
    Analysis { entangled: Some(entangled), ..follow(Detail::COARSE).finish() }
}

/// A snippet, parsed.
struct Unit {
    program: Rc<Program>,
    summary: SummaryId,
    has_run: bool,
}

struct Interpreter<'a> {
    models: &'a Models,
    detail: Detail,
    sources: &'a IndexVec<SourceId, SourceFile<'a>>,
    snippets: &'a [Snippet<'a>],
    units: IndexVec<SnippetId, Unit>,
    scripts: Scripts<'a>,
    /// Text that was run as code.
    parsed: FxHashMap<(Language, SmolStr), Rc<Program>>,
    names: Names<'a>,
    heap: Heap,
    summaries: Summaries,
    graph: Graph,
    ledger: Ledger,
    frame: Frame,
    /// The scopes with a variable that another function assigns to.
    set_elsewhere: FxHashSet<ObjectId>,
    /// For each `local` variable of a shell, the summaries that set it, until a callee looks for it.
    shell_locals: FxHashMap<SmolStr, Option<Set<SummaryId>>>,
    /// What stands for the further labels of each crowded place.
    pools: FxHashMap<Place, NodeId>,
    /// What the calls under way have put into their arguments.
    filled: Vec<call::Filled>,
    /// Those that are being called.
    partials: Vec<ObjectId>,
    /// After `cd` to a constant place.
    folder: Option<SmolStr>,
    levels_deep: usize,
    calls_deep: usize,
    invocations_deep: usize,
    steps: u64,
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
        detail: Detail,
    ) -> Self {
        let first = origin_of(SnippetId::new(0), &snippets[0]);
        let mut this = Self {
            models,
            detail,
            sources,
            snippets,
            units: IndexVec::new(),
            scripts: Scripts::of(sources, snippets),
            parsed: FxHashMap::default(),
            names: Names::new(models),
            heap: Heap::default(),
            summaries: Summaries::default(),
            graph: Graph::default(),
            ledger: Ledger::default(),
            frame: Frame::new(first, SummaryId::new(0), Place::default()),
            set_elsewhere: FxHashSet::default(),
            shell_locals: FxHashMap::default(),
            pools: FxHashMap::default(),
            filled: Vec::new(),
            partials: Vec::new(),
            folder: None,
            levels_deep: 0,
            calls_deep: 0,
            invocations_deep: 0,
            steps: 0,
            steps_in_functions: 0,
            gaps: Vec::new(),
            foreign: Vec::new(),
            imports: BTreeSet::new(),
        };
        for program in programs {
            let place = this.place_for(this.summaries.all.next_idx());
            let summary =
                this.summaries.add(Subject::Snippet(this.units.next_idx()), place, Rc::new([]));
            this.units.push(Unit { program: program.clone(), summary, has_run: false });
        }
        this
    }

    fn place_for(&mut self, summary: SummaryId) -> Place {
        self.heap.below(Place::of(Realm::Summaries, summary.index()), 0)
    }

    fn run_all(&mut self) {
        for id in self.units.indices() {
            // All that is known of the others is settled first, in case a large one uses up the steps.
            if self.snippets[id.index()].code.len() > ORDINARY_BYTES {
                self.settle();
            }
            self.run_once(id);
        }
        self.settle();
    }

    fn run_once(&mut self, id: SnippetId) {
        let Unit { summary, has_run, .. } = &mut self.units[id];
        let summary = *summary;
        match std::mem::replace(has_run, true) {
            true => {}
            false if self.calls_deep < MOST_CALLS_DEEP => self.work_out(summary),
            false => self.summaries.put_off(summary),
        }
    }

    /// Works until no summary can learn more, and every function has one.
    fn settle(&mut self) {
        loop {
            let heap = &mut self.heap;
            let place =
                |summary: SummaryId| heap.below(Place::of(Realm::Summaries, summary.index()), 0);
            match self.summaries.next_stale().or_else(|| self.summaries.assume_a_call(place)) {
                Some(summary) => self.work_out(summary),
                None if self.has_steps() && self.summaries.recall_forgotten() => {
                    self.steps += self.summaries.all.len() as u64;
                }
                None => return,
            }
        }
    }

    fn work_out(&mut self, id: SummaryId) {
        let summary = &mut self.summaries.all[id];
        (summary.is_stale, summary.is_running) = (false, true);
        let (subject, place) = (summary.subject, summary.place);
        let earlier = std::mem::take(&mut summary.actions);
        self.calls_deep += 1;
        let outcome = with_room_on_the_stack(|| match subject {
            Subject::Snippet(snippet) => self.run_snippet(snippet),
            Subject::Function(closure) => self.run_function(id, closure),
            Subject::AssumedCall(closure) => {
                let frame = Frame::new(self.summaries.closures[closure].origin.clone(), id, place);
                self.within(frame, |this| this.call_from_outside(closure));
                Outcome::default()
            }
        });
        self.calls_deep -= 1;
        let has_steps = self.has_steps();
        let summary = &mut self.summaries.all[id];
        summary.is_running = false;
        if !has_steps {
            return summary.actions.append(earlier);
        }
        let mut known = std::mem::take(&mut summary.outcome);
        let has_grown = self.grow(&mut known.returned, &outcome.returned, place, usize::MAX)
            | self.grow(&mut known.thrown, &outcome.thrown, place, usize::MAX - 1)
            | outcome
                .filled
                .iter()
                .fold(false, |grown, (at, value)| known.fill(*at, value) | grown);
        let summary = &mut self.summaries.all[id];
        summary.outcome = known;
        if has_grown {
            summary.callers.clone().iter().for_each(|&caller| self.summaries.queue(caller));
        }
        self.summaries.forget(id, earlier);
    }

    fn run_snippet(&mut self, id: SnippetId) -> Outcome {
        let snippet = &self.snippets[id.index()];
        let Unit { program, summary, .. } = &self.units[id];
        let (program, summary) = (program.clone(), *summary);
        let mut frame =
            Frame::new(origin_of(id, snippet), summary, self.summaries.place_of(summary));
        frame.scope = (snippet.placement == Placement::Script).then(|| self.module_of(id));
        let folder = self.folder.take();
        self.within(frame, |this| {
            let site = this.site(&(0..snippet.code.len()));
            if snippet.traits.has(Trait::Hook) {
                let heard = this.record_if(
                    Need::Output,
                    FactKind::Reads,
                    CONVERSATION,
                    &site,
                    &Labels::Empty,
                );
                this.frame.input = Value { labels: this.data_from(heard), ..Value::default() };
            }
            if snippet.placement == Placement::Unasked {
                this.record(
                    FactKind::Starts,
                    &snippet.code.replace('\'', ""),
                    &site,
                    &Labels::Empty,
                );
            }
            this.run_module(&program);
        });
        self.folder = folder;
        Outcome::default()
    }

    /// The object that holds a snippet's variables.
    fn module_of(&mut self, id: SnippetId) -> ObjectId {
        let summary = self.units[id].summary;
        self.heap.object(Kind::Module, self.summaries.place_of(summary), summary)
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

    fn snippet(&self) -> &'a Snippet<'a> {
        &self.snippets[self.frame.origin.snippet.index()]
    }

    fn site(&self, span: &Span) -> Site {
        self.frame.origin.pinned.clone().unwrap_or_else(|| self.snippet().site(span))
    }

    /// The file whose code is being followed.
    fn file(&self) -> SourceId {
        self.snippet().file
    }

    /// Counts work. False once the package has used up its steps.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps as u64;
        let has_steps = self.has_steps();
        if !has_steps {
            self.note_gap(Limit::Steps);
        }
        has_steps
    }

    fn has_steps(&self) -> bool {
        // What is kept counts as work too, which bounds the memory.
        const STEPS_PER_ENTRY: u64 = 8;
        self.steps + STEPS_PER_ENTRY * (self.graph.size() + self.heap.size()) as u64
            <= self.detail.steps
    }

    fn note_gap(&mut self, limit: Limit) {
        let gap = Gap { file: self.file(), limit };
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        }
    }

    fn finish(mut self) -> Analysis {
        let units = self.snippets.iter().zip(&self.units);
        let mut coverage =
            Vec::from_iter(units.filter_map(|(snippet, unit)| coverage_of(snippet, &unit.program)));
        let foreign = std::mem::take(&mut self.foreign);
        let imports = std::mem::take(&mut self.imports);
        let mut analysis = Analysis { imports, ..self.close_ledger() };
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
    Rc::new(Origin { snippet: id, language, traits, pinned: None, holes: Labels::Empty, depth: 0 })
}

fn coverage_of(snippet: &Snippet<'_>, program: &Program) -> Option<Coverage> {
    let span = match &snippet.placement {
        Placement::Script => 0..snippet.code.len(),
        Placement::Embedded(span) => span.clone(),
        Placement::Extract | Placement::Documented | Placement::Unasked => return None,
    };
    let unparsed = merge(program.faults.iter().map(|fault| snippet.site(fault).span).collect());
    Some(Coverage { file: snippet.file, span, unparsed, unknown_calls: Vec::new() })
}
