//! Answers on disk, so that an interrupted audit resumes and a repeated one asks nothing.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use soulsieve_base::disk::{Access, create_private_folder, write_atomically};

use super::prompt::Answer;
use crate::error::SetupFault;

/// The folder's name holds the version of the entries' format.
const FOLDER: &str = "answers-1";

pub(super) struct Cache(Option<PathBuf>);

impl Cache {
    /// Answers quote packages, so the folder is private to the user.
    pub(super) fn open(folder: Option<&Path>) -> Result<Self, SetupFault> {
        let Some(folder) = folder.map(|folder| folder.join(FOLDER)) else { return Ok(Self(None)) };
        match create_private_folder(&folder).and_then(|()| tempfile::tempfile_in(&folder)) {
            Ok(_) => Ok(Self(Some(folder))),
            Err(cause) => Err(SetupFault::Cache { folder, cause }),
        }
    }

    /// The request holds the text, the whole prompt and the settings, so a change to any is a new key.
    pub(super) fn key(model_digest: &str, request: &impl Serialize) -> String {
        let request = serde_json::to_vec(&(model_digest, request)).unwrap_or_default();
        blake3::hash(&request).to_string()
    }

    /// `Some(None)` records that the piece was too long. A damaged entry is as good as none.
    pub(super) fn get(&self, key: &str) -> Option<Option<Answer>> {
        serde_json::from_slice(&fs::read(self.0.as_ref()?.join(key)).ok()?).ok()
    }

    /// An entry appears whole or not at all. Failing to write one costs only a later request.
    pub(super) fn put(&self, key: &str, answer: &Option<Answer>) {
        if let Some(folder) = &self.0
            && let Ok(entry) = serde_json::to_vec(answer)
        {
            let _ = write_atomically(&folder.join(key), &entry, Access::Private);
        }
    }
}
