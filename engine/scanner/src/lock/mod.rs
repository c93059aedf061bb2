//! A lock: the packages that were approved, each with its origin, its hashes and what it does.
//!
//! A package is compared with its *record* in the lock. It may be reworded and may do less.
//! Anything more that it does is reported as `LOCK001`.

mod capability;
mod findings;
mod record;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

pub use capability::Capability;
pub use findings::CHANGED;
pub(crate) use findings::rules;
pub use record::{Comparison, Record};
use serde::{Deserialize, Serialize};
use soulsieve_base::disk::{self, Access};
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_base::version::{FormatHeader, check_format};
use soulsieve_rules::pack::{PackError, Problem, Source};
use soulsieve_text::escape;

const FORMAT: u32 = 1;
const HEADER: &str = "# What each package was approved to do. `soulsieve lock` and `soulsieve add` write this file.\n";
/// The name of a package that is the whole input.
const ROOT: &str = ".";

/// The contents of a lock file: a record of each approved package.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    format: u32,
    /// The records, by the names that reports give their packages.
    packages: BTreeMap<String, Record>,
    /// The file's path, with symbolic links resolved.
    #[serde(skip)]
    path: Option<PathBuf>,
    /// Whether any changed byte is an error, even if the package does nothing new.
    #[serde(skip)]
    pub is_strict: bool,
}

impl Lock {
    /// Reads a lock file. Fails if its format is unknown, or a record's hash does not fit its
    /// files.
    pub fn load(path: &Path) -> Result<Self, PackError> {
        let text = disk::read_text(path).map_err(|error| {
            let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
            Problem::in_file(path, format!("{error}{}", cause.unwrap_or_default()))
        })?;
        let source = Source::of_file(path, text);
        let has_a_format = source.text.lines().any(|line| line.starts_with("format:"));
        let header: Option<FormatHeader> =
            has_a_format.then(|| source.parse_generated()).transpose()?;
        let format = header.and_then(|header| header.format);
        let format = format
            .ok_or_else(|| source.problem("this is no lock; `soulsieve lock` writes one", &[]))?;
        check_format(format, FORMAT)
            .map_err(|unknown| source.problem(format!("the lock is {unknown}"), &["format:"]))?;
        let lock: Self = source.parse_generated()?;
        match lock.packages.iter().find(|(_, record)| !record.is_consistent()) {
            Some((name, record)) => {
                let why = format!(
                    "the hash of `{name}` is not that of its `files`; take one side of a merge, and lock again"
                );
                Err(source.problem(why, &[name, "sha256", &record.sha256]).into())
            }
            None => Ok(Self { path: real_path(path), ..lock }),
        }
    }

    /// Reads a lock file, or starts an empty lock if the file is missing or empty.
    pub fn load_or_start(path: &Path) -> Result<Self, PackError> {
        match path.metadata().map(|metadata| metadata.len()) {
            Ok(1..) => Self::load(path),
            _ => Ok(Self { format: FORMAT, path: real_path(path), ..Self::default() }),
        }
    }

    /// Writes the lock atomically: to the path that it was loaded or started with, or else to
    /// `path`.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let text = format!("{HEADER}{}", serde_yaml::to_string(self).map_err(io::Error::other)?);
        if text.len() as u64 > limits::SETTINGS_BYTES {
            let limit = mebibytes(limits::SETTINGS_BYTES);
            return Err(io::Error::other(format!(
                "a lock holds at most {limit}; make one for each part of the input"
            )));
        }
        disk::write_atomically(self.path.as_deref().unwrap_or(path), text.as_bytes(), Access::Usual)
    }

    /// Every record, by the name of its package.
    pub fn records(&self) -> &BTreeMap<String, Record> {
        &self.packages
    }

    /// Replaces the records of the package `within` and of those in it, or with `None` all records.
    ///
    /// A package whose bytes are the same keeps its origin, so that its lines stay as they are.
    pub fn replace(
        &mut self,
        within: Option<&str>,
        records: impl IntoIterator<Item = (String, Record)>,
    ) {
        let within = within.map(escape);
        let is_replaced = |name: &str| {
            within.as_ref().is_none_or(|outer| name == outer || folder_in(outer, name).is_some())
        };
        let mut former: BTreeMap<_, _> =
            self.packages.extract_if(.., |name, _| is_replaced(name)).collect();
        for (name, mut record) in records {
            let name = escape(&name).into_owned();
            if let Some(old) = former.remove(&name)
                && within.is_none()
                && old.sha256 == record.sha256
                && record.origin.is_none()
            {
                record = Record {
                    origin: old.origin,
                    claimed_origin: old.claimed_origin,
                    commit: old.commit,
                    folder: old.folder,
                    ..record
                };
            }
            self.packages.insert(name, record);
        }
    }

    /// The record of a package, merged with the records of all packages inside it. `bulk` locks a
    /// plugin's skills separately, and `scan` sees them as one package.
    pub fn whole(&self, name: &str) -> Option<Record> {
        let name = escape(name);
        let mut record = self.packages.get(&*name)?.clone();
        for (inner, inner_record) in &self.packages {
            if let Some(folder) = folder_in(&name, inner) {
                record.merge_inner(folder, inner_record);
            }
        }
        Some(record)
    }

    /// The record of the first of `names` that the lock lists.
    pub(crate) fn find<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Option<(&String, &Record)> {
        names.into_iter().find_map(|name| self.packages.get_key_value(&*escape(name)))
    }

    /// The approved record of the package with these `names`, whose present record is `current`.
    ///
    /// In a tree, a package must lie where it was locked. A package that is scanned alone may be a
    /// download or a host's staged copy, so it is also recognised by its bytes or by its own name.
    fn approved(
        &self,
        names: &[String],
        current: &Record,
        is_in_a_tree: bool,
    ) -> Option<Cow<'_, Record>> {
        // Every input has the name `ROOT`, so that name counts only if the package's own name fits
        // too.
        let identifies_package = |name: &&String| {
            *name != ROOT || self.packages.get(ROOT).is_some_and(|root| root.name == current.name)
        };
        let by_place = self.find(names.iter().filter(identifies_package));
        if is_in_a_tree {
            return by_place.map(|(_, record)| Cow::Borrowed(record));
        }
        let by_bytes = || self.packages.iter().find(|(_, record)| record.sha256 == current.sha256);
        let by_own_name = || {
            self.packages
                .iter()
                .find(|(_, record)| record.name.is_some() && record.name == current.name)
        };
        let (name, _) = by_place.or_else(by_bytes).or_else(by_own_name)?;
        self.whole(name).map(Cow::Owned)
    }
}

/// Where the package `inner` lies in `outer`, if it does.
fn folder_in<'a>(outer: &str, inner: &'a str) -> Option<&'a str> {
    match outer {
        ROOT => Some(inner).filter(|inner| *inner != ROOT),
        _ => inner.strip_prefix(outer)?.strip_prefix('/'),
    }
}

/// Resolves symbolic links. For a file that does not exist yet, only its folder is resolved.
fn real_path(path: &Path) -> Option<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Some(real);
    }
    let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}
