//! What the operator leaves out of a scan. Nothing in a package can exclude a file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use soulsieve_text::escape;

use crate::{Content, Entry, File, Package};

/// A file or folder that was not checked, because the operator said so.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excluded {
    /// The path, relative to the package.
    pub file: String,
    /// The pattern that excludes the file, or why the file is accepted.
    pub reason: String,
}

/// Paths to leave out, and files to accept unchecked.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Exclusions {
    patterns: Vec<String>,
    globs: GlobSet,
    /// The reason for each SHA-256.
    accepted: HashMap<[u8; 32], String>,
    /// Set when a host has made the package's folder. The host's links to its own code are then
    /// excluded, and not reported as unread.
    pub spares_hosts_links: bool,
    /// The files and folders that Git does not track, by their absolute paths.
    pub untracked: HashSet<PathBuf>,
    /// What could not be written out of a Git commit, by absolute path.
    pub stand_ins: HashMap<PathBuf, StandIn>,
}

/// An empty file in the place of something that could not be written out. It makes a scan
/// incomplete.
#[derive(Debug, Clone)]
pub struct StandIn {
    /// What the empty file stands for, such as a submodule.
    pub why: String,
    /// Whether the missing entry may have been a folder. It may then have held a package, and so
    /// gets a report even outside any package.
    pub may_be_a_folder: bool,
}

/// Why exclusions cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExclusionError {
    /// A pattern is malformed.
    #[error(transparent)]
    Glob(#[from] globset::Error),
    /// A hash is malformed.
    #[error("`{0}` is not a SHA-256, which has 64 hexadecimal digits")]
    Hash(String),
}

impl Exclusions {
    /// Compiles the exclusions. A pattern without `/` matches a name in any folder. `accepted`
    /// gives SHA-256 hashes in hexadecimal, each with its reason.
    pub fn new<'a>(
        patterns: Vec<String>,
        accepted: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, ExclusionError> {
        let mut globs = GlobSetBuilder::new();
        for pattern in &patterns {
            let pattern = pattern.trim_end_matches('/');
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            let pattern =
                format!("{anywhere}{}", pattern.trim_start_matches("./").trim_start_matches('/'));
            globs.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
        }
        let accepted = accepted.into_iter().map(|(digits, reason)| {
            let mut hash = [0; 32];
            hex::decode_to_slice(digits.trim(), &mut hash)
                .map_err(|_| ExclusionError::Hash(digits.to_owned()))?;
            Ok((hash, reason.trim().to_owned()))
        });
        Ok(Self {
            globs: globs.build()?,
            patterns,
            accepted: accepted.collect::<Result<_, ExclusionError>>()?,
            ..Self::default()
        })
    }

    pub(crate) fn accepts_any(&self) -> bool {
        !self.accepted.is_empty()
    }

    /// Why the file is accepted unchecked, if it is.
    fn reason_to_accept(&self, file: &File) -> Option<String> {
        if !self.accepts_any() {
            return None;
        }
        let hash = file.sha256()?;
        Some(format!("accepted by its SHA-256: {}", self.accepted.get(&hash)?))
    }

    /// Why an entry on disk is left out, if it is. The entry's package lies at `folder` in the
    /// input.
    pub fn of_entry(&self, folder: &str, entry: &Entry) -> Option<Excluded> {
        let is_untracked =
            |path: PathBuf| path.ancestors().any(|path| self.untracked.contains(path));
        if !self.untracked.is_empty() && std::path::absolute(&entry.path).is_ok_and(is_untracked) {
            return Some(Excluded {
                file: escape(&entry.name).into_owned(),
                reason: "Git does not track it".into(),
            });
        }
        self.of_path(folder, &entry.name)
    }

    /// The stand-in at this absolute path, if there is one.
    pub fn stand_in_at(&self, path: &Path) -> Option<&StandIn> {
        self.stand_ins.get(path)
    }

    /// Why a path is left out by the operator's patterns, if it is.
    pub(crate) fn of_path(&self, folder: &str, path: &str) -> Option<Excluded> {
        if self.globs.is_empty() {
            return None;
        }
        let matching = |path: &str| self.globs.matches(path).first().copied();
        let pattern = matching(path).or_else(|| matching(&format!("{folder}/{path}")))?;
        let reason = format!("excluded by `{}`", self.patterns[pattern]);
        Some(Excluded { file: escape(path).into_owned(), reason })
    }
}

impl Package {
    /// Drops the files that are excluded. An accepted file is still scanned as far as it can be,
    /// but no longer makes the scan incomplete.
    pub fn exclude(&mut self, exclusions: &Exclusions) {
        if exclusions.globs.is_empty() && exclusions.accepted.is_empty() {
            return;
        }
        let mut left_out = HashSet::new();
        let mut accepted_files = Vec::new();
        // An archive comes before its entries, which are accepted with it.
        let mut accepted_archives: Vec<(String, String)> = Vec::new();
        Arc::make_mut(&mut self.files).retain(|file| {
            // A path that leaves the package must not borrow an excluded folder's name.
            if file.fault.is_some() {
                return true;
            }
            let name = || escape(&file.path).into_owned();
            let mut ends = file.path.match_indices('/').map(|(at, _)| at).chain([file.path.len()]);
            if let Some(excluded) =
                ends.find_map(|end| exclusions.of_path(&self.name, &file.path[..end]))
            {
                left_out.insert(name());
                self.excluded.push(excluded);
                return false;
            }
            let enclosing_archive =
                accepted_archives.iter().find(|(folder, _)| file.path.starts_with(folder));
            let reason = enclosing_archive.map(|(_, reason)| reason.clone());
            if let Some(reason) = reason.or_else(|| exclusions.reason_to_accept(file)) {
                if file.content == Content::passed_over("archive") {
                    accepted_archives.push((format!("{}/", file.path), reason.clone()));
                }
                accepted_files.push(Excluded { file: name(), reason });
            }
            true
        });
        self.excluded.dedup();
        self.unread.retain(|part| part.file.as_ref().is_none_or(|file| !left_out.contains(file)));
        self.accepted = accepted_files;
    }
}
