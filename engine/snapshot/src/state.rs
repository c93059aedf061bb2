//! What a folder holds at one time, and how two such states differ.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_package::{
    Entry, EntryType, GIT, Role, list_folder, open_without_following, read_exactly,
};

use crate::names::encode_name;
use crate::{IntegrityError, Result, cannot};

/// Each item by its path in the package, with `/`.
pub(crate) type Items = BTreeMap<String, Item>;

/// What lies at one path. `Special` is a device, a pipe or a socket.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Item {
    File { sha256: String, mode: u32 },
    Link { target: String },
    Special,
}

/// A folder's files, each read once. Links are noted and not followed, and the `.git` at its top is
/// left out.
#[derive(Debug, Default)]
pub struct State {
    pub(crate) items: Items,
    /// Empty folders are restored, but not compared.
    pub(crate) empty_folders: BTreeSet<String>,
    /// The contents of the files, by their SHA-256.
    pub(crate) blobs: HashMap<String, Vec<u8>>,
}

/// One path that differs.
#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    /// The path in the package, which is not yet escaped.
    pub path: String,
    pub change: Edit,
    /// An agent writes its memory files itself, so a change to one is no alarm.
    pub expected: bool,
}

/// How a path differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Changed,
    Added,
    Removed,
}

impl std::fmt::Display for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
        })
    }
}

impl State {
    /// Reads a folder, and fails if any part of it cannot be read.
    pub fn read(folder: &Path) -> Result<Self> {
        if folder.is_file() {
            return Err(IntegrityError::NotAFolder(folder.to_owned()));
        }
        let (state, faults) = Self::read_best_effort(folder, &Items::new())?;
        match faults.into_iter().next() {
            Some(fault) => Err(fault),
            None => Ok(state),
        }
    }

    /// Reads as much of a folder as it can, and also returns why each other file or folder could
    /// not be read. The paths in `first` are read before the others can use up a limit.
    pub(crate) fn read_best_effort(
        folder: &Path,
        first: &Items,
    ) -> Result<(Self, Vec<IntegrityError>)> {
        let mut state = Self::default();
        let mut faults = Vec::new();
        let mut bytes_left = limits::PACKAGE_BYTES;
        let comes_first = |entry: &Entry| {
            let inside = format!("{}/", entry.name);
            let next = first.range(inside.clone()..).next();
            first.contains_key(&entry.name)
                || next.is_some_and(|(path, _)| path.starts_with(&inside))
        };
        let mut pending = VecDeque::new();
        let queue = |pending: &mut VecDeque<Entry>, entries: Vec<Entry>| {
            for entry in entries {
                if comes_first(&entry) {
                    pending.push_front(entry)
                } else {
                    pending.push_back(entry)
                }
            }
        };
        queue(&mut pending, entries_of(folder, "")?);
        while let Some(entry) = pending.pop_front() {
            if state.items.len() + faults.len() >= limits::PACKAGE_FILES {
                faults.push(IntegrityError::TooManyFiles(entry.path));
                break;
            }
            if entry.name.matches('/').count() > limits::NESTING {
                faults.push(IntegrityError::TooDeep(entry.path));
            } else if entry.is != EntryType::Folder {
                match state.read_item(&entry, &mut bytes_left) {
                    Ok(item) => {
                        state.items.insert(entry.name, item);
                    }
                    Err(error) => faults.push(cannot("check", &entry.path)(error)),
                }
            } else if entry.name != GIT || !entry.is_git_checkout() {
                match entries_of(&entry.path, &format!("{}/", entry.name)) {
                    Ok(inside) if inside.is_empty() => {
                        state.empty_folders.insert(entry.name);
                    }
                    Ok(inside) => queue(&mut pending, inside),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        Ok((state, faults))
    }

    fn read_item(&mut self, entry: &Entry, bytes_left: &mut u64) -> std::io::Result<Item> {
        match entry.is {
            EntryType::File => {}
            EntryType::Link => {
                return Ok(Item::Link {
                    target: encode_name(fs::read_link(&entry.path)?.as_os_str()),
                });
            }
            _ => return Ok(Item::Special),
        }
        let file = open_without_following(&entry.path)?;
        let metadata = file.metadata()?;
        *bytes_left = bytes_left.checked_sub(metadata.len()).ok_or_else(|| {
            std::io::Error::other(format!(
                "the package is larger than {}",
                mebibytes(limits::PACKAGE_BYTES)
            ))
        })?;
        let bytes = read_exactly(file, metadata.len())?;
        #[cfg(unix)]
        let mode = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777;
        #[cfg(not(unix))]
        let mode = 0o644;
        let sha256 = sha256(&bytes);
        self.blobs.insert(sha256.clone(), bytes);
        Ok(Item::File { sha256, mode })
    }

    /// Each path with its bytes, if it is a regular file.
    pub fn contents(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        self.items.keys().map(|path| (path.as_str(), self.bytes(path)))
    }

    pub fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.blobs.get(self.items.get(path)?.sha256()?).map(Vec::as_slice)
    }

    /// Gives the file at `path` these bytes, or without `bytes` removes it. Nothing is written to
    /// disk.
    pub fn set(&mut self, path: &str, bytes: Option<&[u8]>) {
        let mode = match self.items.remove(path) {
            Some(Item::File { mode, .. }) => mode,
            _ => 0o644,
        };
        if let Some(bytes) = bytes {
            self.blobs.insert(sha256(bytes), bytes.to_vec());
            self.items.insert(path.to_owned(), Item::File { sha256: sha256(bytes), mode });
        }
    }

    /// The differences from an `earlier` state to this state.
    pub fn since(&self, earlier: &Self) -> Vec<Difference> {
        differences(&earlier.items, &self.items)
    }
}

fn entries_of(folder: &Path, prefix: &str) -> Result<Vec<Entry>> {
    let mut entries = list_folder(folder, "").map_err(cannot("read", folder))?;
    for entry in &mut entries {
        entry.name = format!("{prefix}{}", encode_name(entry.path.file_name().unwrap_or_default()));
    }
    Ok(entries)
}

impl Item {
    pub(crate) fn sha256(&self) -> Option<&str> {
        if let Self::File { sha256, .. } = self { Some(sha256) } else { None }
    }

    /// Whether both items have the same content. Permissions are restored, but not compared.
    fn has_same_content(&self, other: &Self) -> bool {
        self == other || self.sha256().is_some() && self.sha256() == other.sha256()
    }
}

pub(crate) fn differences(old: &Items, new: &Items) -> Vec<Difference> {
    let paths: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let differences = paths.into_iter().filter_map(|path| {
        let change = match (old.get(path), new.get(path)) {
            (Some(old), Some(new)) if old.has_same_content(new) => return None,
            (Some(_), Some(_)) => Edit::Changed,
            (None, _) => Edit::Added,
            (_, None) => Edit::Removed,
        };
        Some(Difference { path: path.clone(), change, expected: Role::of(path) == Role::Memory })
    });
    differences.collect()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
