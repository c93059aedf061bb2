//! Remembers what some code does by its content. The packages that take longest are often republished whole.

use std::sync::{Mutex, PoisonError};

use index_vec::IndexVec;
use quick_cache::Weighter;
use quick_cache::unsync::Cache;

use crate::snippet::Snippet;
use crate::{Analysis, SourceFile, SourceId};

/// Less code is followed in a few milliseconds, and remembering all of it would crowd out the rest.
const LEAST_BYTES: usize = 16 << 10;
/// How many facts and flows are remembered in all.
const MOST_ENTRIES: u64 = 40_000;

/// It must only ever be used with the same models.
#[derive(Debug)]
pub struct Memo(Mutex<Cache<blake3::Hash, Analysis, ByEntries>>);

#[derive(Debug, Clone)]
struct ByEntries;

impl Weighter<blake3::Hash, Analysis> for ByEntries {
    fn weight(&self, _: &blake3::Hash, analysis: &Analysis) -> u64 {
        (1 + analysis.facts.len() + analysis.flows.len()) as u64
    }
}

impl Default for Memo {
    fn default() -> Self {
        Self(Cache::with_weighter(MOST_ENTRIES, ByEntries).into())
    }
}

impl Memo {
    pub(crate) fn recall_or(
        &self,
        files: &IndexVec<SourceId, SourceFile<'_>>,
        snippets: &[Snippet<'_>],
        follow: impl FnOnce() -> Analysis,
    ) -> Analysis {
        if snippets.iter().map(|snippet| snippet.code.len()).sum::<usize>() < LEAST_BYTES {
            return follow();
        }
        // Code is followed through its snippets and their files' paths, and through nothing else.
        let mut hasher = blake3::Hasher::new();
        snippets.iter().for_each(|snippet| snippet.add_to(&mut hasher, files[snippet.file].path));
        let key = hasher.finalize();
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(&key) {
            return known.clone();
        }
        let analysis = follow();
        cache().insert(key, analysis.clone());
        analysis
    }
}
