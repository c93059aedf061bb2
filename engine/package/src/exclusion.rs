//! What the operator leaves out of a scan. Nothing in a package can do so.

use std::collections::HashMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use soulsieve_text::escape;

use crate::Package;

/// A file or folder that was not checked, because the operator said so.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excluded {
    /// Relative to the package.
    pub file: String,
    /// The pattern that excludes it, or why it is accepted.
    pub reason: String,
}

/// Paths to leave out, and files to accept unchecked.
#[derive(Debug, Default)]
pub struct Exclusions {
    patterns: Vec<String>,
    globs: GlobSet,
    /// The reason for each SHA-256.
    accepted: HashMap<[u8; 32], String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExclusionError {
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error("`{0}` is not a SHA-256, which has 64 hexadecimal digits")]
    Hash(String),
}

impl Exclusions {
    /// A pattern without `/` matches a name in any folder. `accepted` gives hashes with their reasons.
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
        })
    }

    /// Why the file or folder at `path` is left out, if it is. Its package lies at `folder` in the input.
    pub fn of_path(&self, folder: &str, path: &str) -> Option<Excluded> {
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
    /// Drops the files that are excluded. An accepted file is still scanned as far as it can be, but no
    /// longer makes the scan incomplete.
    #[doc(hidden)]
    #[must_use]
    pub fn without(mut self, exclusions: &Exclusions) -> Self {
        if exclusions.globs.is_empty() && exclusions.accepted.is_empty() {
            return self;
        }
        let mut kept = Arc::unwrap_or_clone(self.files);
        let mut settled = std::collections::HashSet::new();
        let unchecked: std::collections::HashSet<&str> =
            self.unread.iter().filter_map(|part| part.file.as_deref()).collect();
        kept.retain(|file| {
            let ends = file.path.match_indices('/').map(|(at, _)| at).chain([file.path.len()]);
            // A path that leaves the package must not borrow an excluded folder's name.
            let by_path = ends
                .filter(|_| file.fault.is_none())
                .find_map(|end| exclusions.of_path(&self.name, &file.path[..end]));
            let is_kept = by_path.is_none();
            let name = || escape(&file.path).into_owned();
            let may_be_accepted = file.fault.is_none() && unchecked.contains(&*escape(&file.path));
            let accepted =
                may_be_accepted.then(|| exclusions.accepted.get(&file.sha256()?)).flatten();
            let by_hash = accepted.map(|why| Excluded {
                file: name(),
                reason: format!("accepted by its SHA-256: {why}"),
            });
            if let Some(excluded) = by_path.or(by_hash) {
                settled.insert(name());
                self.excluded.push(excluded);
            }
            is_kept
        });
        self.excluded.dedup();
        self.unread.retain(|part| part.file.as_ref().is_none_or(|file| !settled.contains(file)));
        Self { files: Arc::new(kept), ..self }
    }
}
