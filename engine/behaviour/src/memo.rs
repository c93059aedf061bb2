//! Caches analyses by the content of the code. The packages that take longest are often republished
//! whole.

use std::sync::{Mutex, PoisonError};

use index_vec::IndexVec;
use quick_cache::Weighter;
use quick_cache::unsync::Cache;

use crate::snippet::Snippet;
use crate::{Analysis, SourceFile, SourceId};

/// Less code than this is analysed in a few milliseconds, and caching it would evict the rest.
const LEAST_BYTES: usize = 16 << 10;
/// How many facts and flows the cache holds in total.
const MOST_ENTRIES: u64 = 40_000;

/// A cache of analyses. The models are not part of the key, so one cache must always be used with
/// the same models.
#[derive(Debug)]
pub struct AnalysisCache(Mutex<Cache<blake3::Hash, Analysis, EntryWeighter>>);

/// Weighs an analysis by its number of facts and flows.
#[derive(Debug, Clone)]
struct EntryWeighter;

impl Weighter<blake3::Hash, Analysis> for EntryWeighter {
    fn weight(&self, _: &blake3::Hash, analysis: &Analysis) -> u64 {
        (1 + analysis.facts.len() + analysis.flows.len()) as u64
    }
}

impl Default for AnalysisCache {
    fn default() -> Self {
        Self(Cache::with_weighter(MOST_ENTRIES, EntryWeighter).into())
    }
}

impl AnalysisCache {
    pub(crate) fn get_or_insert_with(
        &self,
        files: &IndexVec<SourceId, SourceFile<'_>>,
        snippets: &[Snippet<'_>],
        analyse: impl FnOnce() -> Analysis,
    ) -> Analysis {
        if snippets.iter().map(|snippet| snippet.code.len()).sum::<usize>() < LEAST_BYTES {
            return analyse();
        }
        // The interpreter reads only the snippets and their files' paths, so those make the key.
        let mut hasher = blake3::Hasher::new();
        for snippet in snippets {
            snippet.hash_into(&mut hasher, files[snippet.file].path);
        }
        let key = hasher.finalize();
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = cache().get(&key) {
            return cached.clone();
        }
        let analysis = analyse();
        cache().insert(key, analysis.clone());
        analysis
    }
}
