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
/// A model takes days to give this many answers.
const MOST_IN_MEMORY: usize = 500_000;

/// One answer as JSON. The thread that asks the model holds the lock, so that another thread with
/// the same question waits for the answer.
type AnswerSlot = Arc<Mutex<Option<Vec<u8>>>>;

/// The model's answers, by a hash of the request.
pub(crate) struct Cache {
    folder: Option<PathBuf>,
    entries: quick_cache::sync::Cache<blake3::Hash, AnswerSlot>,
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

    /// Returns the cached answer for `key`, or else the answer that `ask` gives, and whether it
    /// came from the cache. A failure is not cached, and a damaged entry counts as missing.
    pub(crate) fn get_or_ask<T: Serialize + DeserializeOwned, E>(
        &self,
        key: blake3::Hash,
        ask: impl FnOnce() -> Result<T, E>,
    ) -> Result<(T, bool), E> {
        let Ok(entry) =
            self.entries.get_or_insert_with(&key, || Ok::<_, Infallible>(AnswerSlot::default()));
        let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
        let file = self.folder.as_ref().map(|folder| folder.join(key.to_string()));
        let stored = entry.clone().or_else(|| fs::read(file.as_ref()?).ok());
        if let Some(cached) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok((cached, true));
        }
        let answer = ask()?;
        *entry = serde_json::to_vec(&answer).ok();
        if let Some((file, bytes)) = file.zip(entry.as_ref()) {
            // A failed write costs only a later request.
            let _ = write_atomically(&file, bytes, Access::Private);
        }
        Ok((answer, false))
    }
}

pub(crate) fn key_of(parts: &impl Serialize) -> blake3::Hash {
    blake3::hash(&serde_json::to_vec(parts).unwrap_or_default())
}
