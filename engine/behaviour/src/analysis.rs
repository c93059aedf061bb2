//! Files in, facts and flows out.

use index_vec::IndexVec;
use soulsieve_base::limits;
use soulsieve_base::progress::{self, Task};
use soulsieve_text::span::Span;

use crate::{Fact, FactId, Flow, FlowId, Models, SourceId, interpret, snippet};

const ORDINARY_BYTES: usize = 256 << 10;

/// One file of a package.
#[derive(Debug, Clone, Copy)]
pub struct SourceFile<'a> {
    /// Relative to the package, with `/`.
    pub path: &'a str,
    pub text: &'a str,
}

/// What a package's code does.
#[derive(Debug, Default)]
pub struct Analysis {
    pub facts: IndexVec<FactId, Fact>,
    pub flows: IndexVec<FlowId, Flow>,
    /// The scripts that were analysed, in the order of their files. Code in prose is not among them.
    pub coverage: Vec<Coverage>,
    /// What was not analysed, since it lies past a limit.
    pub gaps: Vec<Gap>,
}

/// A script, or a script inside a page.
#[derive(Debug)]
pub struct Coverage {
    pub file: SourceId,
    pub span: Span,
    /// The parts that did not parse, sorted and apart.
    pub unparsed: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    pub file: SourceId,
    pub limit: Limit,
}

/// A limit of the analysis that some code lies past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("the package holds too much code, and this file's was not analysed in full")]
    Size,
    #[error(
        "its code is nested more than {} deep, and was not analysed in full",
        limits::CODE_NESTING
    )]
    Nesting,
    #[error(
        "its code runs text as code more than {} levels deep, and was not analysed in full",
        limits::EVALUATION_DEPTH
    )]
    Evaluation,
    #[error("its code takes too many steps to parse, and was not analysed")]
    Parsing,
    #[error("the package's code takes more than {} million steps, and was not analysed in full", limits::ANALYSIS_STEPS / 1_000_000)]
    Steps,
    #[error("its settings are too large or too deep, so the commands in them were not analysed")]
    Settings,
    #[error("its JSON is too large or too deep, so its code cells were not analysed")]
    Notebook,
}

impl Analysis {
    pub fn of(files: &IndexVec<SourceId, SourceFile<'_>>, models: &Models) -> Self {
        if models.is_empty() {
            return Self::default();
        }
        let mut gaps = Vec::new();
        let mut snippets = Vec::new();
        // A large file comes last, so that it cannot use up the limits that the others need.
        let mut in_order = Vec::from_iter(files.iter_enumerated());
        in_order.sort_by_key(|(_, file)| file.text.len().max(ORDINARY_BYTES));
        for (id, file) in in_order {
            progress::begin(Task::Code(id.raw()));
            let room = limits::SNIPPETS - snippets.len();
            snippets.extend(snippet::all_in(id, file, models, room, &mut gaps));
        }
        snippet::mark_their_scripts(&mut snippets, files);
        let mut analysis = if snippets.is_empty() {
            Self::default()
        } else {
            interpret::run(files, &snippets, models)
        };
        analysis.gaps.append(&mut gaps);
        analysis.coverage.sort_by_key(|code| (code.file, code.span.start));
        analysis
    }

    /// Whether this place lies in a script that parsed there, so that its facts speak for it.
    pub fn covers(&self, file: SourceId, span: &Span) -> bool {
        let after = self
            .coverage
            .partition_point(|code| (code.file, code.span.start) <= (file, span.start));
        self.coverage[..after].last().is_some_and(|code| {
            let next_fault = code.unparsed.partition_point(|fault| fault.end <= span.start);
            let is_faulty =
                code.unparsed.get(next_fault).is_some_and(|fault| fault.start < span.end);
            code.file == file && span.start < code.span.end && !is_faulty
        })
    }
}
