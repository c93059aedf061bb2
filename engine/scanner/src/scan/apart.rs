//! Searches a file apart from its package's scan, so that it can be done on another thread, or once
//! for all copies of the file.
//!
//! That is valid because the hits in a file depend only on its text, on how that is read, and on
//! which rules apply to it. The limits on hits and memory do depend on the other files, so a result
//! is counted against them when it is taken up, and a file that comes near any is searched in its turn.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use index_vec::IndexVec;
use rayon::prelude::*;
use soulsieve_base::allowance::{self, Allowance};
use soulsieve_behaviour::Analysis;
use soulsieve_package::{FileId, Package};

use super::{RuleHit, Scan, Scanner};

/// A smaller package is done before other threads have woken.
const LARGE_PACKAGE: usize = 512 << 10;
const FOR_ONE_FILE: Allowance = Allowance::new(4, 48);
const MOST_HITS: usize = 2_000;
/// For all files that are searched ahead.
const MOST_BYTES_AHEAD: usize = 96 << 20;
const LONGEST_AHEAD: Duration = Duration::from_secs(6);

/// All hits in one file.
#[derive(Debug, Clone)]
pub(super) struct Searched {
    pub(super) hits: Vec<RuleHit>,
    /// The memory that its views and payloads take.
    pub(super) weight: usize,
}

pub(super) type Ahead = IndexVec<FileId, Option<Searched>>;

impl Scanner {
    /// Follows the package's code. Meanwhile the other cores search the files of a large one.
    pub(super) fn analyse_and_search_ahead(
        &self,
        package: &Package,
        analyse: impl FnOnce() -> Analysis,
    ) -> (Analysis, Ahead) {
        let bytes: usize = package.files.iter().map(|file| file.raw().len()).sum();
        if !self.uses_every_core || bytes < LARGE_PACKAGE || rayon::current_num_threads() == 1 {
            return (analyse(), Ahead::new());
        }
        let mut ahead = Ahead::new();
        let analysis = rayon::in_place_scope(|threads| {
            threads.spawn(|_| ahead = self.search_ahead(package));
            analyse()
        });
        (analysis, ahead)
    }

    pub(super) fn search_ahead(&self, package: &Package) -> Ahead {
        let scan = Scan::with_analysis(self, package, Analysis::default());
        let started = Instant::now();
        let used = AtomicUsize::new(0);
        let search = |file| {
            if used.load(Ordering::Relaxed) >= MOST_BYTES_AHEAD || started.elapsed() > LONGEST_AHEAD
            {
                return None;
            }
            let searched = scan.search_apart(FileId::new(file));
            // After one flood, more are likely.
            used.fetch_add(
                searched.as_ref().map_or(MOST_BYTES_AHEAD, |one| one.weight),
                Ordering::Relaxed,
            );
            searched
        };
        let all: Vec<_> =
            (0..package.files.len()).into_par_iter().with_max_len(1).map(search).collect();
        all.into()
    }
}

impl Scan<'_> {
    /// `None` if the file comes near a limit.
    pub(super) fn search_apart(&self, file: FileId) -> Option<Searched> {
        let search = || {
            let mut scan =
                Scan::within_scene(self.scanner, self.scene.clone(), self.applies.clone());
            let mut hits = Vec::new();
            let (bytes_left, shortage) = FOR_ONE_FILE.grant_apart(|| {
                scan.search_file(file, &mut hits);
                allowance::bytes_left()
            });
            let is_whole =
                shortage.is_none() && scan.incomplete.is_empty() && hits.len() <= MOST_HITS;
            let weight = FOR_ONE_FILE.bytes - bytes_left + size_of_val(&hits[..]);
            is_whole.then_some(Searched { hits, weight })
        };
        match &self.scanner.memo {
            Some(memo) => memo.recall_or(self, file, search),
            None => search(),
        }
    }
}
