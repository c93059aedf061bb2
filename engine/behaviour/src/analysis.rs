//! The result of analysing a package's code.

use std::collections::BTreeSet;

use index_vec::IndexVec;
use smol_str::SmolStr;
use soulsieve_text::span::{Span, merge};

use crate::{Barrier, Fact, FactId, Flow, FlowId, Gap, Server, Site, SourceId, Trait, Traits};

/// What a package's code does.
#[derive(Debug, Clone, Default)]
pub struct Analysis {
    /// Everything that the code does.
    pub facts: IndexVec<FactId, Fact>,
    /// The taint flows between those facts.
    pub flows: IndexVec<FlowId, Flow>,
    /// The scripts that were analysed, in the order of their files. Code in prose is not among
    /// them.
    pub coverage: Vec<Coverage>,
    /// The files with code that was not analysed, because it exceeds a limit.
    pub gaps: Vec<Gap>,
    /// The code in languages that are not parsed.
    pub foreign: Vec<Foreign>,
    /// The libraries that the code imports, by the names that it uses.
    pub imports: BTreeSet<SmolStr>,
    /// The MCP servers that the package configures or documents.
    pub servers: Vec<Server>,
    /// The file in which the precise analysis ran out of steps. If there is one, all of the
    /// package's code was analysed coarsely.
    pub entangled: Option<SourceId>,
    /// Where taint stops propagating. Only [`Self::with_barriers`] fills this list.
    pub stops: Vec<Barrier>,
}

/// Code in a language that is not parsed.
#[derive(Debug, Clone)]
pub struct Foreign {
    /// The name of the language, or of its interpreter.
    pub language: SmolStr,
    /// Where the code is, or where it is run.
    pub site: Site,
    /// The traits of the code that runs it.
    pub traits: Traits,
}

/// How much of one script was analysed. The script is a whole file, or lies inside a page.
#[derive(Debug, Clone)]
pub struct Coverage {
    /// The file that holds the script.
    pub file: SourceId,
    /// Where the script lies in that file.
    pub span: Span,
    /// The parts that did not parse, sorted and disjoint.
    pub unparsed: Vec<Span>,
    /// The calls of libraries that no model describes, sorted and disjoint.
    pub(crate) unknown_calls: Vec<Span>,
}

impl Analysis {
    /// Fills in [`Coverage::unknown_calls`]. The coverage must be sorted already.
    pub(crate) fn note_unknown_calls(&mut self) {
        for fact in self.facts.iter().filter(|fact| fact.traits.has(Trait::Imported)) {
            let Site { file, span } = &fact.site;
            if let Some(index) = code_at(&self.coverage, *file, span) {
                self.coverage[index].unknown_calls.push(span.clone());
            }
        }
        for code in &mut self.coverage {
            code.unknown_calls = merge(std::mem::take(&mut code.unknown_calls));
        }
    }

    /// Whether the span lies in fully analysed code, so that the facts say all that it does. A
    /// syntax error can change the meaning of the code around it, so only a script that parses in
    /// full counts.
    pub fn covers(&self, file: SourceId, span: &Span) -> bool {
        code_at(&self.coverage, file, span).is_some_and(|index| {
            let Coverage { unparsed, unknown_calls, .. } = &self.coverage[index];
            let next = unknown_calls.partition_point(|call| call.end <= span.start);
            unparsed.is_empty() && unknown_calls.get(next).is_none_or(|call| call.start >= span.end)
        })
    }
}

/// The index of the script in which `span` starts.
fn code_at(coverage: &[Coverage], file: SourceId, span: &Span) -> Option<usize> {
    let after = coverage.partition_point(|code| (code.file, code.span.start) <= (file, span.start));
    after
        .checked_sub(1)
        .filter(|&index| coverage[index].file == file && span.start < coverage[index].span.end)
}
