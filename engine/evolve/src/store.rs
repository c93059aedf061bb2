//! One user's state, kept outside the package.
//!
//! It is one file, which is replaced in one step, so a kill leaves the old state or the new. Writers
//! take turns by a lock.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use soulsieve_base::disk::{Access, create_private_folder, write_atomically};
use soulsieve_base::version::{FormatHeader, check_format};

use crate::apply::Version;
use crate::compaction::Compaction;
use crate::matrix::Matrices;
use crate::{EvolveError, Facet, Fallible};
use soulsieve_persona::profile;

const FORMAT: u32 = 1;
const FILE: &str = "state.json";
/// Of facets that have been counted, of compactions and of sessions' steps, so many are kept.
pub(crate) const KEPT: usize = 50;
/// Windows opens a device for these, whatever the extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A user's name, which is also that of their profile.
#[derive(Debug, Clone)]
pub struct User(String);

impl User {
    pub fn new(name: &str) -> Fallible<Self> {
        let name = name.trim();
        let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        if !is_plain_name(name) {
            Err(EvolveError::OddName { field: "user" })
        } else if profile::built_in(name).is_some()
            || DEVICES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()))
        {
            Err(EvolveError::TakenName(name.to_owned()))
        } else {
            Ok(Self(name.to_owned()))
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.0
    }

    /// Some file systems do not tell capitals apart, so neither does this.
    fn folder(&self, state_dir: &Path) -> PathBuf {
        state_dir.join("evolution").join(key_of(&self.0.to_lowercase()))
    }
}

pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= 64
        && name.chars().all(|c| c.is_alphanumeric() || "._-@".contains(c))
}

/// Names and ids may be personal data, and may be long.
pub(crate) fn key_of(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    format: u32,
    #[serde(flatten)]
    pub(crate) matrices: Matrices,
    /// The profile that the user's own starts from.
    pub(crate) base_profile: Option<String>,
    /// The oldest first, as in each list.
    pub(crate) facets: Vec<StoredFacet>,
    /// When each facet of the last day was stored.
    pub(crate) stored_lately: Vec<Timestamp>,
    /// The key of every session that has given a facet.
    pub(crate) sessions: BTreeSet<String>,
    pub(crate) compactions: Vec<Compaction>,
    /// A session's key, and the steps that the agent took in it.
    pub(crate) steps: Vec<(String, Vec<String>)>,
    pub(crate) versions: Vec<Version>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredFacet {
    pub(crate) memory_id: usize,
    pub(crate) is_counted: bool,
    pub(crate) facet: Facet,
}

impl State {
    /// This makes nothing on disk.
    pub(crate) fn read(state_dir: &Path, user: &User) -> Fallible<Self> {
        let path = user.folder(state_dir).join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(cannot("read", &path))?,
        };
        let malformed = |error: serde_json::Error| cannot("read", &path)(error.into());
        let header: FormatHeader = serde_json::from_slice(&bytes).map_err(malformed)?;
        if let Some(Err(unknown)) = header.format.map(|format| check_format(format, FORMAT)) {
            return Err(EvolveError::Format { path, unknown });
        }
        serde_json::from_slice(&bytes).map_err(malformed)
    }
}

/// A state that no other process can change until this is dropped.
pub(crate) struct Locked {
    pub(crate) state: State,
    path: PathBuf,
    _lock: File,
}

impl Locked {
    pub(crate) fn open(state_dir: &Path, user: &User) -> Fallible<Self> {
        let folder = user.folder(state_dir);
        let lock = create_private_folder(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(cannot("write to", &folder))?;
        Ok(Self { state: State::read(state_dir, user)?, path: folder.join(FILE), _lock: lock })
    }

    pub(crate) fn save(&mut self) -> Fallible<()> {
        let state = &mut self.state;
        state.format = FORMAT;
        let spare = state.facets.len().saturating_sub(KEPT);
        state
            .facets
            .drain(..state.facets[..spare].iter().take_while(|stored| stored.is_counted).count());
        state.compactions.drain(..state.compactions.len().saturating_sub(KEPT));
        state.steps.drain(..state.steps.len().saturating_sub(KEPT));
        state.stored_lately.retain(|&time| is_within_a_day(time));
        let json = serde_json::to_vec_pretty(state).unwrap_or_default();
        write_atomically(&self.path, &json, Access::Exactly(0o600))
            .map_err(cannot("write", &self.path))
    }
}

pub(crate) fn is_within_a_day(time: Timestamp) -> bool {
    Timestamp::now().duration_since(time) < SignedDuration::from_hours(24)
}

/// To the second.
pub(crate) fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}

pub(crate) fn cannot(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> EvolveError {
    move |cause| EvolveError::Io { verb, path: path.to_owned(), cause }
}
