//! Remembers the hits in each file by its content, since a registry is full of copies.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quick_cache::Weighter;
use quick_cache::unsync::Cache;
use soulsieve_matcher::RuleId;
use soulsieve_package::{File, FileId};
use soulsieve_rules::pack::Rules;
use soulsieve_text::Text;

use super::Scan;
use super::apart::Searched;

/// A shorter file is searched in about the time that remembering it takes.
const SHORTEST_FILE: usize = 256;
/// The memory for the files with hits.
const MOST_BYTES: u64 = 24 << 20;
/// How many files without hits are remembered.
const MOST_QUIET: usize = 400_000;

/// 128 bits of BLAKE3, of a file's text and of all else that its hits depend on.
type FileKey = [u8; 16];

#[derive(Debug)]
pub(super) struct Memo {
    /// The rules that search text, and not every text.
    conditional: Vec<RuleId>,
    /// Stands for a file's own text in what is kept.
    own_text: Arc<Text>,
    kept: Mutex<Kept>,
    pub(super) analyses: soulsieve_behaviour::Memo,
}

#[derive(Debug)]
struct Kept {
    /// The files without a hit.
    quiet: Cache<FileKey, ()>,
    others: Cache<FileKey, Searched, ByBytes>,
}

#[derive(Debug, Clone)]
struct ByBytes;

impl Weighter<FileKey, Searched> for ByBytes {
    fn weight(&self, _: &FileKey, searched: &Searched) -> u64 {
        let texts = searched.iter().filter_map(|(_, hit)| Some(&hit.passage.as_ref()?.text));
        let payloads: usize =
            texts.map(|text| 2 * text.raw().len() + text.weight_of_folded()).sum();
        (size_of::<(FileKey, Searched)>() + size_of_val(&searched[..]) + payloads) as u64
    }
}

impl Memo {
    pub(super) fn new(rules: &Rules) -> Self {
        let conditional = rules.iter_enumerated().filter(|(_, rule)| {
            let searches = rule
                .parts()
                .any(|part| part.matches.has_patterns() || part.matches.classifier.is_some());
            searches && !rule.definition.when.is_everywhere()
        });
        Self {
            conditional: conditional.map(|(id, _)| id).collect(),
            own_text: Arc::new(Text::new(String::new())),
            kept: Mutex::new(Kept {
                quiet: Cache::new(MOST_QUIET),
                others: Cache::with_weighter(MOST_BYTES, ByBytes),
            }),
            analyses: Default::default(),
        }
    }

    /// The files in which no rule finds anything, for a later run with the same rules.
    pub(super) fn quiet_files(&self) -> Vec<u8> {
        self.kept().quiet.iter().flat_map(|(key, ())| *key).collect()
    }

    pub(super) fn add_quiet_files(&self, records: &[u8]) {
        let files = records.as_chunks::<{ size_of::<FileKey>() }>().0.iter().copied();
        // Half of the room is left for what is new.
        let mut kept = self.kept();
        for key in files.take(MOST_QUIET / 2) {
            kept.quiet.insert(key, ());
        }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn recall_or(
        &self,
        scan: &Scan<'_>,
        id: FileId,
        search: impl FnOnce() -> Option<Searched>,
    ) -> Option<Searched> {
        let file = scan.context.subject.file(id);
        let Some(text) = file.text.as_ref().filter(|text| text.raw().len() >= SHORTEST_FILE) else {
            return search();
        };
        let key = self.key(scan, file);
        let known = {
            let kept = self.kept();
            let quiet = kept.quiet.get(&key).map(|()| Vec::new());
            quiet.or_else(|| kept.others.get(&key).cloned())
        };
        if let Some(known) = known {
            return Some(moved(known, id, &self.own_text, text));
        }
        let searched = search()?;
        self.keep(key, moved(searched.clone(), id, text, &self.own_text));
        Some(searched)
    }

    fn key(&self, scan: &Scan<'_>, file: &File) -> FileKey {
        let applying = self.conditional.iter().map(|&rule| {
            u8::from(scan.applies[rule] && scan.rules[rule].definition.when.admits(file))
        });
        let reading =
            [file.role as u8, file.is("md").into(), file.is_utf16().into(), file.is_read().into()];
        let mut hasher = blake3::Hasher::new();
        hasher.update(file.raw().as_bytes()).update(&Vec::from_iter(applying.chain(reading)));
        hasher.update(file.read_as_utf8.as_deref().unwrap_or_default().as_bytes());
        let hash = hasher.finalize();
        std::array::from_fn(|at| hash.as_bytes()[at])
    }

    fn keep(&self, key: FileKey, searched: Searched) {
        if searched.is_empty() {
            self.kept().quiet.insert(key, ());
        } else {
            self.kept().others.insert(key, searched);
        }
    }
}

/// The same hits in another file of the same text.
fn moved(mut searched: Searched, file: FileId, from: &Arc<Text>, to: &Arc<Text>) -> Searched {
    for (_, hit) in &mut searched {
        hit.file = Some(file);
        if let Some(passage) =
            hit.passage.as_mut().filter(|passage| Arc::ptr_eq(&passage.text, from))
        {
            passage.text = to.clone();
        }
    }
    searched
}
