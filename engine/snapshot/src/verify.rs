//! The work of `soulsieve verify`: what the files are compared with, and whether they are intact.

use std::path::{MAIN_SEPARATOR, Path};

use serde::Serialize;
use soulsieve_base::disk::read_text;
use soulsieve_package::{Kind, LoadError, Package};

use crate::checksums::compare_with_checksums;
use crate::{Difference, History, IntegrityError, Reason, Result, State};

/// What a folder is compared with.
#[derive(Debug, Clone, Copy)]
pub enum Baseline<'a> {
    /// The output of `sha256sum`, in this file.
    Checksums(&'a Path),
    /// The approved snapshot, after the action. If `scanned` is given, files that differ from it
    /// are not approved.
    Snapshot { state_dir: &'a Path, action: Action, scanned: Option<&'a State> },
}

/// What is done before a comparison with a snapshot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Nothing,
    /// Takes the first snapshot, and refuses if a snapshot is approved already.
    Init,
    Approve,
    Restore,
}

impl Action {
    pub fn takes_snapshot(self) -> bool {
        matches!(self, Self::Init | Self::Approve)
    }
}

/// The outcome of a comparison.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Integrity {
    /// There is a baseline, and only memory differs from it.
    pub ok: bool,
    /// A snapshot's tag, or `checksums`. Absent if there is nothing to compare with.
    pub baseline: Option<String>,
    pub differences: Vec<Difference>,
    /// The snapshot that this run took.
    pub saved_as: Option<String>,
    pub restored: Vec<Difference>,
}

impl Integrity {
    /// Compares a folder with its baseline. Also returns the files as they were compared.
    pub fn check(folder: &Path, baseline: Baseline<'_>) -> Result<(Self, State)> {
        let mut integrity = Self::default();
        let state = match baseline {
            Baseline::Checksums(list) => integrity.compare_with_list(folder, list)?,
            Baseline::Snapshot { state_dir, action, scanned } => {
                integrity.compare_with_snapshot(folder, state_dir, action, scanned)?
            }
        };
        integrity.ok = integrity.baseline.is_some()
            && integrity.differences.iter().all(|difference| difference.expected);
        Ok((integrity, state))
    }

    /// Loads the folder for its scan. If the marker file has gone, the folder is still loaded,
    /// since the comparison reports that loss.
    pub fn load_package(&self, folder: &Path, kind: Option<Kind>) -> Result<Package, LoadError> {
        match Package::load(folder, kind) {
            Err(LoadError::NoPackage(_)) if !self.differences.is_empty() => {
                Package::load(folder, Some(Kind::Workspace))
            }
            loaded => loaded,
        }
    }

    fn compare_with_list(&mut self, folder: &Path, list: &Path) -> Result<State> {
        let state = State::read(folder)?;
        let own_path = path_within(folder, list);
        self.differences = compare_with_checksums(&state, &read_text(list)?, own_path.as_deref())?;
        self.baseline = Some("checksums".into());
        Ok(state)
    }

    fn compare_with_snapshot(
        &mut self,
        folder: &Path,
        state_dir: &Path,
        action: Action,
        scanned: Option<&State>,
    ) -> Result<State> {
        let history = if action.takes_snapshot() {
            History::create(folder, state_dir)?
        } else {
            History::open(folder, state_dir)?
        };
        let mut approved = history.approved()?;
        match (action, &approved) {
            (Action::Init, Some(version)) => {
                return Err(IntegrityError::ApprovedAlready(version.tag.clone()));
            }
            (Action::Restore, None) => return Err(IntegrityError::NothingToRestore),
            (Action::Restore, Some(version)) => {
                let (saved, undone) = history.restore(version, false, Reason::BeforeRestore)?;
                self.saved_as = saved.map(|saved| saved.tag);
                self.restored = undone;
            }
            _ => {}
        }
        let state = State::read(folder)?;
        if action.takes_snapshot() {
            if scanned.is_some_and(|scanned| !state.since(scanned).is_empty()) {
                return Err(IntegrityError::ChangedSinceScan);
            }
            let version = history.save(&state, Reason::Approved)?;
            self.saved_as = Some(version.tag.clone());
            approved = Some(version);
        }
        if let Some(version) = approved {
            self.differences = version.compare(&state);
            self.baseline = Some(version.tag);
        }
        Ok(state)
    }
}

fn path_within(folder: &Path, file: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let file = file.canonicalize().ok()?;
    Some(file.strip_prefix(folder).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}
