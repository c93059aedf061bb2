//! Searches a file on its own, outside its package's scan, so that the search can run on another
//! thread, or once for all copies of the file.
//!
//! That is valid because the hits in a file depend only on its text, on how the text is read, and
//! on which rules apply to it. The limits on hits do depend on the other files. So the package's
//! scan counts these hits against the limits when it takes them over, and itself searches any file
//! that comes near a limit.

use std::sync::atomic::{AtomicUsize, Ordering};

use index_vec::IndexVec;
use rayon::prelude::*;
use soulsieve_base::limits;
use soulsieve_behaviour::Analysis;
use soulsieve_package::FileId;

use super::{RuleHit, Scan, ScanInput, Scanner};

const MOST_HITS: usize = 2_000;

/// All hits in one file.
pub(super) type FileHits = Vec<RuleHit>;
/// The hits of each file that has been searched ahead of its package's scan.
pub(super) type HitsByFile = IndexVec<FileId, Option<FileHits>>;

impl Scanner {
    /// Runs `analyse`. Meanwhile, if the package is large, the other cores search its files.
    pub(super) fn analyse_and_search_ahead(
        &self,
        input: &ScanInput<'_>,
        analyse: impl FnOnce() -> Analysis,
    ) -> (Analysis, HitsByFile) {
        let bytes: usize = input.package.files.iter().map(|file| file.raw().len()).sum();
        if self.uses_every_core_from.is_none_or(|least| bytes < least)
            || rayon::current_num_threads() == 1
        {
            return (analyse(), HitsByFile::new());
        }
        let mut ahead = HitsByFile::new();
        let analysis = rayon::in_place_scope(|threads| {
            threads.spawn(|_| ahead = self.search_ahead(input));
            analyse()
        });
        (analysis, ahead)
    }

    pub(super) fn search_ahead(&self, input: &ScanInput<'_>) -> HitsByFile {
        let Scan { context, applies, .. } = Scan::with_analysis(self, input, Analysis::default());
        let hits_ahead = AtomicUsize::new(0);
        let search = |file| {
            if hits_ahead.load(Ordering::Relaxed) >= limits::ALL_HITS {
                return None;
            }
            let scan = Scan::within_context(self, context.clone(), applies.clone());
            let file_hits = scan.search_standalone(FileId::new(file));
            // After one file with too many hits more are likely, so this ends the search ahead.
            let count = file_hits.as_ref().map_or(limits::ALL_HITS, Vec::len);
            hits_ahead.fetch_add(count, Ordering::Relaxed);
            file_hits
        };
        let files = 0..input.package.files.len();
        files.into_par_iter().with_max_len(1).map(search).collect::<Vec<_>>().into()
    }
}

impl Scan<'_> {
    /// Returns `None` if the file comes near a limit.
    pub(super) fn search_standalone(&self, file: FileId) -> Option<FileHits> {
        let search = || {
            let mut scan =
                Scan::within_context(self.scanner, self.context.clone(), self.applies.clone());
            let mut hits = Vec::new();
            scan.search_file(file, &mut hits);
            (scan.gaps.is_empty() && hits.len() <= MOST_HITS).then_some(hits)
        };
        match &self.scanner.file_cache {
            Some(file_cache) => file_cache.get_or_search(self, file, search),
            None => search(),
        }
    }
}
