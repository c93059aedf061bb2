//! Runs the analysis: extracts the snippets from a package's files, and interprets them.

use index_vec::IndexVec;
use soulsieve_base::limits;
use soulsieve_base::progress::{self, Task};

use crate::limit::LARGE_FILE_BYTES;
use crate::snippet::Snippet;
use crate::{
    Analysis, AnalysisCache, Foreign, Gap, Models, Site, SourceFile, SourceId, Traits, interpret,
    snippet,
};

impl Analysis {
    /// Analyses the code in a package's files.
    pub fn of(files: &IndexVec<SourceId, SourceFile<'_>>, models: &Models) -> Self {
        Self::cached_in(None, files, models)
    }

    /// Like [`Self::of`], but takes the result from the cache if the same code was analysed before.
    pub fn cached_in(
        memo: Option<&AnalysisCache>,
        files: &IndexVec<SourceId, SourceFile<'_>>,
        models: &Models,
    ) -> Self {
        Self::run(files, models, |snippets| {
            let analyse = || interpret::run(files, snippets, models, false);
            match memo {
                Some(memo) => memo.get_or_insert_with(files, snippets, analyse),
                None => analyse(),
            }
        })
    }

    /// Like [`Self::of`], but also records where each source's taint stops, which takes longer.
    pub fn with_barriers(files: &IndexVec<SourceId, SourceFile<'_>>, models: &Models) -> Self {
        Self::run(files, models, |snippets| interpret::run(files, snippets, models, true))
    }

    fn run(
        files: &IndexVec<SourceId, SourceFile<'_>>,
        models: &Models,
        analyse: impl FnOnce(&[Snippet<'_>]) -> Self,
    ) -> Self {
        if models.is_empty() {
            return Self::default();
        }
        let mut gaps = Vec::new();
        let snippets = extract_snippets(files, models, &mut gaps);
        let mut analysis = if snippets.is_empty() { Self::default() } else { analyse(&snippets) };
        analysis.gaps.append(&mut gaps);
        for (file, source) in files.iter_enumerated() {
            analysis.servers.extend(snippet::servers_in(file, source, models));
            if let Some(language) = snippet::foreign_language(source) {
                let site = Site { file, span: 0..0 };
                analysis.foreign.push(Foreign { language, site, traits: Traits::default() });
            }
        }
        analysis.coverage.sort_by_key(|code| (code.file, code.span.start));
        analysis.note_unknown_calls();
        analysis
    }
}

fn extract_snippets<'a>(
    files: &IndexVec<SourceId, SourceFile<'a>>,
    models: &Models,
    gaps: &mut Vec<Gap>,
) -> Vec<Snippet<'a>> {
    let mut snippets = Vec::new();
    // A large file comes last, so that it cannot use up the limits that the others need.
    let mut in_order: Vec<_> = files.iter_enumerated().collect();
    in_order.sort_by_key(|(_, file)| file.text.len().max(LARGE_FILE_BYTES));
    for (id, file) in in_order {
        progress::begin(Task::Code(id.raw()));
        let room = limits::SNIPPETS - snippets.len();
        snippets.extend(snippet::extract(id, file, models, room, gaps));
    }
    snippet::mark_started_scripts(&mut snippets, files);
    snippets
}
