//! Turns every source (a folder, an archive, a JSON line) into one in-memory [`Package`], under the
//! reading limits. It knows nothing of rules, and judges nothing that a file says.

#![warn(unreachable_pub)]

mod archive;
mod builder;
mod claims;
mod digest;
mod document;
mod entry;
mod exclusion;
mod file;
mod folder;
mod grants;
pub mod hosts;
mod jsonl;
mod kind;
mod outside;
mod reach;
mod read;
mod role;
mod runs;
mod scope;
mod subject;

use std::path::PathBuf;
use std::sync::Arc;

pub use archive::Archive;
use builder::Builder;
pub use builder::too_deep;
pub use claims::Claim;
pub use document::{PDF_ROLE, serve_pdfs};
pub use entry::{Entry, EntryType, GIT, list_folder};
pub use exclusion::{Excluded, ExclusionError, Exclusions, StandIn};
pub use file::{Content, File, PathFault};
pub use folder::{OnDisk, cost_of_reading};
use index_vec::IndexVec;
pub use jsonl::{JsonlLine, LineError, jsonl_lines};
pub use kind::Kind;
pub use reach::Reach;
pub use read::{open_without_following, read_exactly};
pub use role::Role;
pub use scope::Scope;
use serde::{Deserialize, Serialize};
use soulsieve_base::Incomplete;
pub use subject::Subject;

index_vec::define_index_type! {
    /// A file's index among the files of its package.
    pub struct FileId = u32;
}

/// The files of one persona package, held in memory.
///
/// Loading never fails on what a package holds: whatever could not be read is remembered, and
/// makes the scan incomplete.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Package {
    #[doc(hidden)]
    pub name: String,
    #[doc(hidden)]
    pub kind: Kind,
    /// The files, in the order of their paths.
    #[doc(hidden)]
    pub files: Arc<IndexVec<FileId, File>>,
    #[doc(hidden)]
    #[serde(with = "every_field")]
    pub unread: Vec<Incomplete>,
    #[doc(hidden)]
    pub excluded: Vec<Excluded>,
    /// The files that the operator accepts, should a part of them not be checked.
    #[doc(hidden)]
    pub accepted: Vec<Excluded>,
    /// False when a single file was asked for, so that rules do not report its neighbours as
    /// missing.
    #[doc(hidden)]
    pub whole: bool,
    /// The name of the folder that its `SKILL.md` lay in, where that is known.
    #[doc(hidden)]
    pub skill_folder: Option<String>,
    /// Who the package comes from, if a rule asks. No file of the package can set this.
    #[doc(hidden)]
    pub publisher: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub listing: Listing,
}

/// What the input says of a package, beside its files.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub publisher: Option<String>,
    /// When the package was first published, as the input writes it.
    pub published: Option<String>,
}

/// Why there is nothing to scan.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The path is missing or cannot be opened.
    #[error("cannot read {}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The path that was asked for.
        path: PathBuf,
        /// What the operating system said.
        source: std::io::Error,
    },
    /// The path is a device, a pipe or a socket.
    #[error("{} is neither a folder nor a regular file", .0.display())]
    NotAFile(PathBuf),
    /// The folder has no marker file.
    #[error("{} holds no package: it has no soul.json, SOUL.md, SKILL.md or *.soul.md, no plugin manifest and no agent files", .0.display())]
    NoPackage(PathBuf),
}

impl LoadError {
    /// The error for a path that could not be read.
    pub fn unreadable(path: &std::path::Path, source: std::io::Error) -> Self {
        Self::Unreadable { path: path.to_owned(), source }
    }
}

impl Package {
    /// Makes a package from paths (with `/`) and their contents. Without a marker file it is a
    /// workspace.
    pub fn from_files<P, C>(
        name: impl Into<String>,
        files: impl IntoIterator<Item = (P, C)>,
    ) -> Self
    where
        P: AsRef<str>,
        C: Into<Vec<u8>>,
    {
        let mut builder = Builder::default();
        for (given, content) in files {
            let bytes = content.into();
            builder.add_untrusted(given.as_ref(), bytes.len() as u64, || Ok(bytes));
        }
        builder.finish(name.into())
    }

    /// Treats the package as `kind`, whatever its marker files say.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Gives the package another name in reports.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Forgets the name of the package's folder, so that it is not compared with the name that a
    /// skill gives itself. Use this when someone else named the folder, as with a temporary folder.
    #[must_use]
    pub fn without_folder_name(self) -> Self {
        Self { skill_folder: None, ..self }
    }

    /// The name that the package gives itself in its manifest or front matter. The package's author
    /// chose this text, so do not trust it.
    pub fn claimed_name(&self) -> Option<String> {
        Subject::new(self).claimed_name().map(|claim| claim.text)
    }

    /// The name that reports give the package.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What kind of package this is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Makes an empty package for an input that could not be read, so that the input gets a report
    /// which says `why`.
    pub fn unreadable(name: String, why: &str) -> Self {
        let mut builder = Builder::default();
        builder.note(None, why);
        Self { whole: false, ..builder.finish(name) }
    }

    /// The same package, with these files listed but not read.
    #[doc(hidden)]
    #[must_use]
    pub fn without_text_of(&self, mut is_left_out: impl FnMut(FileId, &File) -> bool) -> Self {
        let files = self.files.iter_enumerated().map(|(id, file)| {
            if is_left_out(id, file) {
                File { content: Content::Unread, text: None, read_as_utf8: None, ..file.clone() }
            } else {
                file.clone()
            }
        });
        Self { files: Arc::new(files.collect()), ..self.clone() }
    }

    /// The file at `path`. An exact match is preferred, but letter case is forgiven.
    #[doc(hidden)]
    pub fn find(&self, path: &str) -> Option<FileId> {
        let exact = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok();
        exact.or_else(|| self.files.position(|file| file.path.eq_ignore_ascii_case(path)))
    }

    /// The name of the folder that holds a file, where that is known.
    #[doc(hidden)]
    pub fn folder_of(&self, file: FileId) -> Option<&str> {
        self.files[file].path.rsplit('/').nth(1).or(self.skill_folder.as_deref())
    }

    pub(crate) fn manifest_file(&self) -> Option<FileId> {
        kind::MANIFESTS.iter().find_map(|name| self.find(name))
    }
}

/// Normalises a path to non-empty parts joined by `/`. A path that leaves the package is returned
/// as given, with a fault.
pub fn normalise(given: &str) -> (String, Option<PathFault>) {
    let parts = given.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let parts: Vec<&str> = parts.collect();
    let is_absolute = given.starts_with(['/', '\\']) || given.as_bytes().get(1) == Some(&b':');
    if is_absolute || parts.is_empty() || parts.contains(&"..") {
        (given.to_owned(), Some(PathFault::LeavesPackage))
    } else {
        (parts.join("/"), None)
    }
}

/// Serialises every field of an [`Incomplete`]. A report leaves the empty fields out, but the
/// format that workers use cannot.
mod every_field {
    use serde::{Deserialize, Deserializer, Serializer};
    use soulsieve_base::Incomplete;

    pub(super) fn serialize<S: Serializer>(
        parts: &[Incomplete],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(parts.iter().map(|part| (&part.file, &part.rule, &part.message)))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Incomplete>, D::Error> {
        let part = |(file, rule, message): (_, _, String)| {
            let mut part = Incomplete::new(file, message);
            part.rule = rule;
            part
        };
        Ok(Vec::deserialize(deserializer)?.into_iter().map(part).collect())
    }
}
