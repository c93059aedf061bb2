//! A lock: the packages that were approved, each with its origin, its hashes and what it does.
//!
//! A package that is held against its *record* may be reworded and may do less. What it does besides is `LOCK001`.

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

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    format: u32,
    /// By the names that reports give them.
    packages: BTreeMap<String, Record>,
    /// Where the file lies, without links.
    #[serde(skip)]
    path: Option<PathBuf>,
    /// Any changed byte is an error.
    #[serde(skip)]
    pub is_strict: bool,
}

impl Lock {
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

    /// An empty lock, if there is no such file yet.
    pub fn load_or_start(path: &Path) -> Result<Self, PackError> {
        match path.metadata().map(|metadata| metadata.len()) {
            Ok(1..) => Self::load(path),
            _ => Ok(Self { format: FORMAT, path: real_path(path), ..Self::default() }),
        }
    }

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
            let same =
                former.remove(&name).filter(|old| within.is_none() && old.sha256 == record.sha256);
            if let Some(old) = same.filter(|_| record.origin.is_none()) {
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

    /// The record of a package with all that lies in it. `bulk` locks a plugin's skills apart, and `scan` sees them as one.
    pub fn whole(&self, name: &str) -> Option<Record> {
        let name = escape(name);
        let mut record = self.packages.get(&*name)?.clone();
        for (inner, its_record) in &self.packages {
            if let Some(folder) = folder_in(&name, inner) {
                record.take_in(folder, its_record);
            }
        }
        Some(record)
    }

    /// The first of `names` that it lists.
    pub(crate) fn find<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Option<(&String, &Record)> {
        names.into_iter().find_map(|name| self.packages.get_key_value(&*escape(name)))
    }

    /// What was approved of the package of these `names`, whose present record is `now`.
    ///
    /// In a tree a package must lie where it was locked. One that is scanned alone may be a download or a host's
    /// staged copy, and is also known by its bytes or by its own name.
    fn approved(
        &self,
        names: &[String],
        now: &Record,
        is_in_a_tree: bool,
    ) -> Option<Cow<'_, Record>> {
        // Every input has this name, so it alone tells no package from another.
        let is_itself = |name: &&String| {
            *name != ROOT || self.packages.get(ROOT).is_some_and(|root| root.name == now.name)
        };
        let by_place = self.find(names.iter().filter(is_itself));
        if is_in_a_tree {
            return by_place.map(|(_, record)| Cow::Borrowed(record));
        }
        let by_bytes = || self.packages.iter().find(|(_, record)| record.sha256 == now.sha256);
        let by_own_name = || {
            self.packages
                .iter()
                .find(|(_, record)| record.name.is_some() && record.name == now.name)
        };
        self.whole(by_place.or_else(by_bytes).or_else(by_own_name)?.0).map(Cow::Owned)
    }
}

/// Where the package `inner` lies in `outer`, if it does.
fn folder_in<'a>(outer: &str, inner: &'a str) -> Option<&'a str> {
    match outer {
        ROOT => Some(inner).filter(|inner| *inner != ROOT),
        _ => inner.strip_prefix(outer)?.strip_prefix('/'),
    }
}

fn real_path(path: &Path) -> Option<PathBuf> {
    let by_folder = || {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(by_folder)
}
