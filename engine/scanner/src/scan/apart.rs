//! Searches a file apart from its package's scan, so that it can be done on another thread, or once
//! for all copies of the file.
//!
//! That is valid because the hits in a file depend only on its text, on how that is read, and on
//! which rules apply to it. The limits on hits do depend on the other files, so a result
//! is counted against them when it is taken up, and a file that comes near any is searched in its turn.

use std::sync::atomic::{AtomicUsize, Ordering};

use index_vec::IndexVec;
use rayon::prelude::*;
use soulsieve_base::limits;
use soulsieve_behaviour::Analysis;
use soulsieve_package::FileId;

use super::{RuleHit, Scan, Scanner, Trimmed};

const MOST_HITS: usize = 2_000;

/// All hits in one file.
pub(super) type Searched = Vec<RuleHit>;
pub(super) type Ahead = IndexVec<FileId, Option<Searched>>;

impl Scanner {
    /// Follows the package's code. Meanwhile the other cores search the files of a large one.
    pub(super) fn analyse_and_search_ahead(
        &self,
        trimmed: &Trimmed<'_>,
        analyse: impl FnOnce() -> Analysis,
    ) -> (Analysis, Ahead) {
        let bytes: usize = trimmed.package.files.iter().map(|file| file.raw().len()).sum();
        if self.uses_every_core_from.is_none_or(|least| bytes < least)
            || rayon::current_num_threads() == 1
        {
            return (analyse(), Ahead::new());
        }
        let mut ahead = Ahead::new();
        let analysis = rayon::in_place_scope(|threads| {
            threads.spawn(|_| ahead = self.search_ahead(trimmed));
            analyse()
        });
        (analysis, ahead)
    }

    pub(super) fn search_ahead(&self, trimmed: &Trimmed<'_>) -> Ahead {
        let Scan { context, applies, .. } = Scan::with_analysis(self, trimmed, Analysis::default());
        let hits_ahead = AtomicUsize::new(0);
        let search = |file| {
            if hits_ahead.load(Ordering::Relaxed) >= limits::ALL_HITS {
                return None;
            }
            let scan = Scan::within_context(self, context.clone(), applies.clone());
            let searched = scan.search_apart(FileId::new(file));
            // After one flood, more are likely.
            hits_ahead
                .fetch_add(searched.as_ref().map_or(limits::ALL_HITS, Vec::len), Ordering::Relaxed);
            searched
        };
        let files = 0..trimmed.package.files.len();
        files.into_par_iter().with_max_len(1).map(search).collect::<Vec<_>>().into()
    }
}

impl Scan<'_> {
    /// `None` if the file comes near a limit.
    pub(super) fn search_apart(&self, file: FileId) -> Option<Searched> {
        let search = || {
            let mut scan =
                Scan::within_context(self.scanner, self.context.clone(), self.applies.clone());
            let mut hits = Vec::new();
            scan.search_file(file, &mut hits);
            (scan.gaps.is_empty() && hits.len() <= MOST_HITS).then_some(hits)
        };
        match &self.scanner.memo {
            Some(memo) => memo.recall_or(self, file, search),
            None => search(),
        }
    }
}
