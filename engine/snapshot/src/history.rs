//! The snapshots of one package, kept outside it.
//!
//! Every file appears whole or not at all, and after what it refers to: contents in `objects/`,
//! then a list in `versions/`, then the tag in `approved`. So a process may be killed at any point.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use soulsieve_base::disk::{Access, create_private_folder, write_atomically_via};
use soulsieve_base::version::{FormatHeader, check_format};

use crate::state::{Item, Items, differences, sha256};
use crate::{Difference, IntegrityError, Result, State, cannot};

const FORMAT: u32 = 1;
const APPROVED: &str = "approved";

/// The snapshots of one package. Only one process has a package's history open at a time, and other
/// processes wait.
#[derive(Debug)]
pub struct History {
    pub(crate) package: PathBuf,
    pub(crate) folder: PathBuf,
    _lock: Option<File>,
}

/// One snapshot.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Version {
    format: u32,
    /// The snapshot's tag: `v1`, `v2` and so on.
    pub tag: String,
    /// When the snapshot was taken, in RFC 3339.
    pub created: String,
    pub reason: Reason,
    /// The package's path, for people who look at the file.
    package: String,
    pub(crate) files: Items,
    #[serde(default, rename = "emptyFolders", skip_serializing_if = "BTreeSet::is_empty")]
    empty_folders: BTreeSet<String>,
}

/// Why a snapshot was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Approved,
    BeforeRestore,
    BeforeRollback,
    BeforeUpdate,
    BeforeEvolution,
    Evolved,
}

/// The number in a tag, which is 3 for `3`, `v3` and `v3_soul_20260211`.
pub fn number_of(tag: &str) -> Option<u32> {
    tag.trim().trim_start_matches(['v', 'V']).split("_soul_").next()?.parse().ok()
}

impl Version {
    /// The snapshot's tag, followed by its day if it holds an evolved profile.
    pub fn name(&self) -> String {
        match self.reason {
            Reason::Evolved => format!("{}_soul_{:.8}", self.tag, self.created.replace('-', "")),
            _ => self.tag.clone(),
        }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn compare(&self, present: &State) -> Vec<Difference> {
        differences(&self.files, &present.items)
    }
}

impl History {
    /// Opens a package's history, and creates nothing on disk.
    pub fn open(package: &Path, state_dir: &Path) -> Result<Self> {
        // A package that was deleted still has its history.
        let by_parent = || {
            let path = std::path::absolute(package).ok()?;
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        };
        let package = package
            .canonicalize()
            .or_else(|error| by_parent().ok_or(error))
            .map_err(cannot("read", package))?;
        if package.is_file() {
            return Err(IntegrityError::NotAFolder(package));
        }
        let name = &sha256(package.as_os_str().as_encoded_bytes())[..32];
        let folder = state_dir.join("snapshots").join(name);
        // Whatever can change the package could otherwise approve the change too.
        let existing = std::path::absolute(state_dir)
            .ok()
            .and_then(|path| path.ancestors().find_map(|path| path.canonicalize().ok()));
        if existing.is_some_and(|path| path.starts_with(&package)) {
            return Err(IntegrityError::StateInsidePackage(state_dir.to_owned()));
        }
        let lock = File::open(folder.join("lock")).ok();
        if let Some(lock) = &lock {
            lock.lock().map_err(cannot("lock", &folder))?;
        }
        Ok(Self { package, folder, _lock: lock })
    }

    /// Makes the history if there is none. It holds memory files, so it is private to the user.
    pub fn create(package: &Path, state_dir: &Path) -> Result<Self> {
        let folder = Self::open(package, state_dir)?.folder;
        let cannot_write = cannot("write to", &folder);
        for name in ["objects", "versions"] {
            create_private_folder(&folder.join(name)).map_err(&cannot_write)?;
        }
        File::create(folder.join("lock")).map_err(&cannot_write)?;
        Self::open(package, state_dir)
    }

    /// All snapshots, the oldest first.
    pub fn versions(&self) -> Result<Vec<Version>> {
        (1..=self.latest_number()?).map(|number| self.version(&number.to_string())).collect()
    }

    /// The snapshot with this tag, which may lack its `v`.
    pub fn version(&self, tag: &str) -> Result<Version> {
        let path = number_of(tag)
            .map(|number| self.folder.join(format!("versions/v{number}.json")))
            .filter(|path| path.exists());
        let path = path.ok_or_else(|| IntegrityError::NoSuchSnapshot(tag.to_owned()))?;
        let bytes = fs::read(&path).map_err(cannot("read", &path))?;
        let malformed = |error: serde_json::Error| cannot("read", &path)(error.into());
        let header: FormatHeader = serde_json::from_slice(&bytes).map_err(malformed)?;
        if let Some(Err(unknown)) = header.format.map(|format| check_format(format, FORMAT)) {
            return Err(IntegrityError::Format { path, unknown });
        }
        serde_json::from_slice(&bytes).map_err(malformed)
    }

    /// The snapshot that `verify` compares with.
    pub fn approved(&self) -> Result<Option<Version>> {
        let path = self.folder.join(APPROVED);
        if !path.exists() {
            return Ok(None);
        }
        let tag = fs::read_to_string(&path).map_err(cannot("read", &path))?;
        self.version(&tag).map(Some)
    }

    /// Returns the latest snapshot if it holds the same files, and otherwise saves a new snapshot.
    pub fn save_if_new(&self, state: &State, reason: Reason) -> Result<Version> {
        let number = self.latest_number()?;
        if number > 0 {
            let latest = self.version(&number.to_string())?;
            if latest.compare(state).is_empty() {
                return Ok(latest);
            }
        }
        self.save(state, reason)
    }

    pub fn save(&self, state: &State, reason: Reason) -> Result<Version> {
        for (sha256, bytes) in &state.blobs {
            if self.object(sha256).is_err() {
                self.write(&format!("objects/{sha256}"), bytes)?;
            }
        }
        let version = Version {
            format: FORMAT,
            tag: format!("v{}", self.latest_number()? + 1),
            created: format!("{:.0}", jiff::Timestamp::now()),
            reason,
            package: self.package.to_string_lossy().into(),
            files: state.items.clone(),
            empty_folders: state.empty_folders.clone(),
        };
        let json = serde_json::to_vec_pretty(&version).unwrap_or_default();
        self.write(&format!("versions/{}.json", version.tag), &json)?;
        self.make_baseline_if_approved(&version)?;
        Ok(version)
    }

    /// Makes `version` the snapshot that `verify` compares with, if it was ever approved.
    pub(crate) fn make_baseline_if_approved(&self, version: &Version) -> Result<()> {
        match version.reason {
            Reason::Approved => self.write(APPROVED, version.tag.as_bytes()),
            _ => Ok(()),
        }
    }

    /// The snapshot's files, each checked against its sum.
    pub fn load(&self, version: &Version) -> Result<State> {
        let sums = version.files.values().filter_map(Item::sha256);
        let blobs = sums.map(|sha256| Ok((sha256.to_owned(), self.object(sha256)?)));
        Ok(State {
            items: version.files.clone(),
            empty_folders: version.empty_folders.clone(),
            blobs: blobs.collect::<Result<_>>()?,
        })
    }

    fn object(&self, sum: &str) -> Result<Vec<u8>> {
        let path = self.folder.join("objects").join(sum);
        let bytes = fs::read(&path).map_err(cannot("read", &path))?;
        if sha256(&bytes) != sum {
            return Err(IntegrityError::Damaged(path));
        }
        Ok(bytes)
    }

    fn latest_number(&self) -> Result<u32> {
        let folder = self.folder.join("versions");
        if !folder.exists() {
            return Ok(0);
        }
        let entries = fs::read_dir(&folder).map_err(cannot("read", &folder))?;
        let numbers = entries.filter_map(|entry| {
            entry.ok()?.file_name().to_str()?.strip_prefix('v')?.strip_suffix(".json")?.parse().ok()
        });
        Ok(numbers.max().unwrap_or(0))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        write_atomically_via(&self.folder, &path, bytes, Access::Exactly(0o600))
            .map_err(cannot("write", &path))
    }
}
