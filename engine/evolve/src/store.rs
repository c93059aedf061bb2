//! One user's state, kept outside the package.
//!
//! The state is one file, which is replaced atomically, so a kill leaves the old state or the new.
//! Writers take turns by a lock.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use soulsieve_base::disk::{Access, create_private_folder, write_atomically};
use soulsieve_base::version::{FormatHeader, check_format};
use soulsieve_persona::profile;

use crate::matrix::Matrices;
use crate::version::Version;
use crate::{EvolveError, Facet, Result};

const FORMAT: u32 = 1;
const FILE: &str = "state.json";
const LONGEST_SESSION_ID: usize = 200;
/// The state keeps this many counted facets, this many compactions, and the steps of this many
/// sessions.
pub(crate) const MOST_KEPT: usize = 50;
/// Windows opens a device for a file of one of these names, whatever the extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A user's name, which is also that of their profile.
#[derive(Debug, Clone)]
pub struct User(String);

impl User {
    pub fn new(name: &str) -> Result<Self> {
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

    /// The folder of the user's state. Its name ignores case, as some file systems do.
    fn folder(&self, state_dir: &Path) -> PathBuf {
        state_dir.join("evolution").join(key_of(&self.0.to_lowercase()))
    }
}

pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= 64
        && name.chars().all(|c| c.is_alphanumeric() || "._-@".contains(c))
}

/// A short hash that stands for a name or an id, which may be personal data, and may be long.
pub(crate) fn key_of(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// The key under which a session is stored.
pub(crate) fn session_key(session_id: &str) -> Result<String> {
    let session_id = session_id.trim();
    if !(1..=LONGEST_SESSION_ID).contains(&session_id.chars().count()) {
        return Err(EvolveError::OddSession);
    }
    Ok(key_of(session_id))
}

/// Everything that is stored about one user. Each list has its oldest item first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    format: u32,
    #[serde(flatten)]
    pub(crate) matrices: Matrices,
    /// The profile that the user's own starts from.
    pub(crate) base_profile: Option<String>,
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
    /// The facet's observations have been added to the buffers.
    pub(crate) is_counted: bool,
    pub(crate) facet: Facet,
}

/// The counts from one compaction of a host's context.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Compaction {
    pub(crate) session: String,
    pub(crate) time: Timestamp,
    pub(crate) trigger: String,
    pub(crate) counts: BTreeMap<String, u64>,
}

impl State {
    /// Reads the state without a lock, and creates nothing on disk.
    pub(crate) fn read(state_dir: &Path, user: &User) -> Result<Self> {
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
pub(crate) struct LockedState {
    pub(crate) state: State,
    path: PathBuf,
    _lock: File,
}

impl LockedState {
    pub(crate) fn open(state_dir: &Path, user: &User) -> Result<Self> {
        let folder = user.folder(state_dir);
        let lock = lock_folder(&folder).map_err(cannot("write to", &folder))?;
        Ok(Self { state: State::read(state_dir, user)?, path: folder.join(FILE), _lock: lock })
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        let state = &mut self.state;
        state.format = FORMAT;
        let excess = state.facets.len().saturating_sub(MOST_KEPT);
        let droppable =
            state.facets[..excess].iter().take_while(|stored| stored.is_counted).count();
        state.facets.drain(..droppable);
        state.compactions.drain(..state.compactions.len().saturating_sub(MOST_KEPT));
        state.steps.drain(..state.steps.len().saturating_sub(MOST_KEPT));
        state.stored_lately.retain(|&time| is_within_a_day(time));
        let json = serde_json::to_vec_pretty(state).unwrap_or_default();
        write_atomically(&self.path, &json, Access::Exactly(0o600))
            .map_err(cannot("write", &self.path))
    }
}

/// Creates the folder if need be, and waits for its lock.
fn lock_folder(folder: &Path) -> io::Result<File> {
    create_private_folder(folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    Ok(lock)
}

pub(crate) fn is_within_a_day(time: Timestamp) -> bool {
    Timestamp::now().duration_since(time) < SignedDuration::from_hours(24)
}

/// The present time, in whole seconds.
pub(crate) fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}

pub(crate) fn cannot(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> EvolveError {
    move |cause| EvolveError::Io { verb, path: path.to_owned(), cause }
}
