//! Caches the hits in each file by the file's content, since a registry is full of copies.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quick_cache::Weighter;
use quick_cache::unsync::Cache;
use soulsieve_matcher::RuleId;
use soulsieve_package::{File, FileId};
use soulsieve_rules::pack::Rules;
use soulsieve_text::Text;

use super::Scan;
use super::standalone::FileHits;

/// A shorter file is not cached, because searching it takes about as long as caching it.
const SHORTEST_FILE: usize = 256;
/// The memory for the files with hits.
const MOST_BYTES: u64 = 24 << 20;
/// How many *quiet* files, which have no hits, are cached.
const MOST_QUIET: usize = 400_000;

/// 128 bits of the BLAKE3 hash of a file's text and of all else that its hits depend on.
type FileKey = [u8; 16];

/// The results of searching and analysing files, which all of a scanner's packages share.
#[derive(Debug)]
pub(super) struct FileCache {
    /// The rules that search text, but only in some files. Which of them apply is part of the key.
    conditional_rules: Vec<RuleId>,
    /// Replaces the file's own text in cached hits, so that the cache does not keep that text
    /// alive.
    placeholder_text: Arc<Text>,
    entries: Mutex<Entries>,
    pub(super) analyses: soulsieve_behaviour::AnalysisCache,
}

#[derive(Debug)]
struct Entries {
    /// The files without a hit.
    quiet: Cache<FileKey, ()>,
    with_hits: Cache<FileKey, FileHits, ByteWeighter>,
}

#[derive(Debug, Clone)]
struct ByteWeighter;

impl Weighter<FileKey, FileHits> for ByteWeighter {
    fn weight(&self, _: &FileKey, hits: &FileHits) -> u64 {
        let texts = hits.iter().filter_map(|(_, hit)| Some(&hit.passage.as_ref()?.text));
        let payloads: usize =
            texts.map(|text| 2 * text.raw().len() + text.folded_heap_bytes()).sum();
        (size_of::<(FileKey, FileHits)>() + size_of_val(&hits[..]) + payloads) as u64
    }
}

impl FileCache {
    pub(super) fn new(rules: &Rules) -> Self {
        let conditional_rules = rules.iter_enumerated().filter(|(_, rule)| {
            let searches = rule
                .parts()
                .any(|part| part.matches.has_patterns() || part.matches.classifier.is_some());
            searches && !rule.definition.when.is_everywhere()
        });
        Self {
            conditional_rules: conditional_rules.map(|(id, _)| id).collect(),
            placeholder_text: Arc::new(Text::new(String::new())),
            entries: Mutex::new(Entries {
                quiet: Cache::new(MOST_QUIET),
                with_hits: Cache::with_weighter(MOST_BYTES, ByteWeighter),
            }),
            analyses: Default::default(),
        }
    }

    /// The files in which no rule finds anything, for a later run with the same rules.
    pub(super) fn quiet_files(&self) -> Vec<u8> {
        self.entries().quiet.iter().flat_map(|(key, ())| *key).collect()
    }

    pub(super) fn add_quiet_files(&self, records: &[u8]) {
        let files = records.as_chunks::<{ size_of::<FileKey>() }>().0.iter().copied();
        // Half of the room is left for what is new.
        let mut entries = self.entries();
        for key in files.take(MOST_QUIET / 2) {
            entries.quiet.insert(key, ());
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get_or_search(
        &self,
        scan: &Scan<'_>,
        id: FileId,
        search: impl FnOnce() -> Option<FileHits>,
    ) -> Option<FileHits> {
        let file = scan.context.subject.file(id);
        let Some(text) = file.text.as_ref().filter(|text| text.raw().len() >= SHORTEST_FILE) else {
            return search();
        };
        let key = self.key(scan, file);
        if let Some(cached) = self.get(&key) {
            return Some(rebind(cached, id, &self.placeholder_text, text));
        }
        let hits = search()?;
        self.insert(key, rebind(hits.clone(), id, text, &self.placeholder_text));
        Some(hits)
    }

    fn get(&self, key: &FileKey) -> Option<FileHits> {
        let entries = self.entries();
        if entries.quiet.get(key).is_some() {
            return Some(Vec::new());
        }
        entries.with_hits.get(key).cloned()
    }

    fn key(&self, scan: &Scan<'_>, file: &File) -> FileKey {
        let applying = self.conditional_rules.iter().map(|&rule| {
            u8::from(scan.applies[rule] && scan.rules[rule].definition.when.admits(file))
        });
        let reading =
            [file.role as u8, file.is("md").into(), file.is_utf16().into(), file.is_read().into()];
        let mut hasher = blake3::Hasher::new();
        let flags: Vec<u8> = applying.chain(reading).collect();
        hasher.update(file.raw().as_bytes()).update(&flags);
        hasher.update(file.read_as_utf8.as_deref().unwrap_or_default().as_bytes());
        let hash = hasher.finalize();
        std::array::from_fn(|at| hash.as_bytes()[at])
    }

    fn insert(&self, key: FileKey, hits: FileHits) {
        if hits.is_empty() {
            self.entries().quiet.insert(key, ());
        } else {
            self.entries().with_hits.insert(key, hits);
        }
    }
}

/// Moves hits to another `file` with the same content, and points those in the text `from` at `to`.
fn rebind(mut hits: FileHits, file: FileId, from: &Arc<Text>, to: &Arc<Text>) -> FileHits {
    for (_, hit) in &mut hits {
        hit.file = Some(file);
        if let Some(passage) = &mut hit.passage
            && Arc::ptr_eq(&passage.text, from)
        {
            passage.text = to.clone();
        }
    }
    hits
}
