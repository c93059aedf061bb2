//! Answers in memory and on disk, so that an interrupted audit resumes and nothing is asked twice.

use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use soulsieve_base::disk::{Access, create_private_folder, write_atomically};

use crate::error::SetupFault;

/// The folder's name holds the version of the entries' format.
const FOLDER: &str = "answers-2";
/// That is days of a model's work.
const MOST_IN_MEMORY: usize = 500_000;

/// Whoever asks holds its lock, so that another thread with the same question waits for the answer.
type Entry = Arc<Mutex<Option<Vec<u8>>>>;

pub(crate) struct Cache {
    folder: Option<PathBuf>,
    entries: quick_cache::sync::Cache<blake3::Hash, Entry>,
}

impl Cache {
    /// Answers quote packages, so the folder is private to the user.
    pub(crate) fn open(folder: Option<&Path>) -> Result<Self, SetupFault> {
        let folder = folder.map(|folder| folder.join(FOLDER));
        if let Some(folder) = &folder {
            create_private_folder(folder)
                .and_then(|()| tempfile::tempfile_in(folder))
                .map_err(|cause| SetupFault::Cache { folder: folder.clone(), cause })?;
        }
        Ok(Self { folder, entries: quick_cache::sync::Cache::new(MOST_IN_MEMORY) })
    }

    /// The answer that is known for `key`, or else the one that `ask` gives. Also says which.
    /// A failure is not kept, and a damaged entry is as good as none.
    pub(crate) fn known_or<T: Serialize + DeserializeOwned, E>(
        &self,
        key: blake3::Hash,
        ask: impl FnOnce() -> Result<T, E>,
    ) -> Result<(T, bool), E> {
        let Ok(entry) =
            self.entries.get_or_insert_with(&key, || Ok::<_, Infallible>(Entry::default()));
        let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
        let file = self.folder.as_ref().map(|folder| folder.join(key.to_string()));
        let stored = entry.clone().or_else(|| fs::read(file.as_ref()?).ok());
        if let Some(known) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok((known, true));
        }
        let answer = ask()?;
        *entry = serde_json::to_vec(&answer).ok();
        if let Some((file, bytes)) = file.zip(entry.as_ref()) {
            // Failing to write it costs only a later request.
            let _ = write_atomically(&file, bytes, Access::Private);
        }
        Ok((answer, false))
    }
}

pub(crate) fn key_of(parts: &impl Serialize) -> blake3::Hash {
    blake3::hash(&serde_json::to_vec(parts).unwrap_or_default())
}
