//! Every source becomes one in-memory [`Package`].

mod file;
mod folder;
mod jsonl;
mod kind;
mod role;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use file::{Content, File, PathFault};
pub(crate) use folder::{Entry, EntryType, list_folder};
pub(crate) use jsonl::{JsonlLine, jsonl_lines};
pub use kind::Kind;
pub(crate) use role::Role;

use crate::finding::Incomplete;
use crate::limits::{self, mebibytes};
use crate::text::escape;

/// The files of one persona package, held in memory.
///
/// Loading never fails on what a package holds: whatever could not be read is remembered, and
/// makes the scan incomplete.
#[derive(Debug, Clone)]
pub struct Package {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// In the order of their paths.
    pub(crate) files: Arc<[Arc<File>]>,
    pub(crate) unread: Vec<Incomplete>,
    /// False when one file was asked for, so that its neighbours are not missed.
    pub(crate) whole: bool,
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
    #[error("{} holds no package: it has no soul.json, SOUL.md, SKILL.md or *.soul.md", .0.display())]
    NoPackage(PathBuf),
}

impl Package {
    /// A package from paths (with `/`) and their contents. Without a marker file it is a workspace.
    pub fn from_files<P, C>(
        name: impl Into<String>,
        files: impl IntoIterator<Item = (P, C)>,
    ) -> Self
    where
        P: AsRef<str>,
        C: Into<Vec<u8>>,
    {
        let mut builder = Builder::default();
        let mut seen = HashMap::new();
        for (given, content) in files {
            let (path, mut fault) = normalise(given.as_ref());
            if let Some(earlier) = seen.insert(path.to_lowercase(), path.clone()) {
                fault.get_or_insert(if earlier == path {
                    PathFault::Repeats
                } else {
                    PathFault::DiffersInCase
                });
            }
            let bytes = content.into();
            if builder.admit(&path, bytes.len() as u64) {
                builder.add(File { fault, ..File::new(path, bytes) });
            }
        }
        builder.finish(name.into())
    }

    /// Treats the package as `kind`, whatever its marker files say.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The name that reports give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What kind of package this is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// A stand-in for something that should have been a package, so that it gets a report.
    pub(crate) fn unreadable(name: String, why: &str) -> Self {
        let mut builder = Builder::default();
        builder.note(None, why);
        Self { whole: false, ..builder.finish(name) }
    }

    /// The file at `path`. An exact match is preferred, but letter case is forgiven.
    pub(crate) fn find(&self, path: &str) -> Option<usize> {
        let exact = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok();
        exact.or_else(|| self.files.iter().position(|file| file.path.eq_ignore_ascii_case(path)))
    }

    pub(crate) fn manifest_file(&self) -> Option<usize> {
        kind::MANIFESTS.iter().find_map(|name| self.find(name))
    }
}

/// Spells a path one way, and notices if it leaves the package.
pub(crate) fn normalise(given: &str) -> (String, Option<PathFault>) {
    let parts = given.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let parts: Vec<&str> = parts.collect();
    let is_absolute = given.starts_with(['/', '\\']) || given.as_bytes().get(1) == Some(&b':');
    if is_absolute || parts.is_empty() || parts.contains(&"..") {
        (given.to_owned(), Some(PathFault::LeavesPackage))
    } else {
        (parts.join("/"), None)
    }
}

/// Gathers files under the reading limits.
#[derive(Default)]
struct Builder {
    files: Vec<Arc<File>>,
    unread: Vec<Incomplete>,
    bytes: u64,
    full: bool,
}

impl Builder {
    /// Whether there is room for another file. Says so once when there is not.
    fn has_room(&mut self) -> bool {
        if self.files.len() >= limits::PACKAGE_FILES && !self.full {
            self.full = true;
            let limit = limits::PACKAGE_FILES;
            self.note(
                None,
                &format!("the package has more than {limit} files; the rest were not read"),
            );
        }
        !self.full
    }

    /// Whether a file of this size may be read. If not, it is recorded as unread.
    fn admit(&mut self, path: &str, size: u64) -> bool {
        let refusal = if !self.has_room() {
            return false;
        } else if size > limits::FILE_BYTES {
            format!("larger than {}, so it was not read", mebibytes(limits::FILE_BYTES))
        } else if self.bytes + size > limits::PACKAGE_BYTES {
            format!("not read: the package is larger than {}", mebibytes(limits::PACKAGE_BYTES))
        } else if path.matches('/').count() > limits::NESTING {
            too_deep()
        } else {
            self.bytes += size;
            return true;
        };
        self.refuse(path, size, &refusal);
        false
    }

    fn add(&mut self, file: File) {
        if let Some(why) = file.unreadable_part() {
            self.note(Some(&file.path), &why);
        }
        self.files.push(Arc::new(file));
    }

    /// The file is still listed, so that it counts as a marker and as present.
    fn refuse(&mut self, path: &str, size: u64, why: &str) {
        self.note(Some(path), why);
        self.files.push(Arc::new(File::without_text(path.to_owned(), size, Content::Unread)));
    }

    fn note(&mut self, path: Option<&str>, why: &str) {
        let file = path.map(|path| escape(path).into_owned());
        self.unread.push(Incomplete { file, rule: None, message: escape(why).into_owned() });
    }

    fn finish(mut self, name: String) -> Package {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        let top_level = self.files.iter().map(|file| &file.path).filter(|path| !path.contains('/'));
        let kind = Kind::marked_by(top_level).unwrap_or(Kind::Workspace);
        Package { name, kind, files: self.files.into(), unread: self.unread, whole: true }
    }
}

fn too_deep() -> String {
    format!("nested more than {} folders deep, so it was not read", limits::NESTING)
}
