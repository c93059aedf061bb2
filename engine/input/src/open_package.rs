//! A package that holds the files which no package below it claims.

use std::collections::BTreeMap;
use std::path::PathBuf;

use soulsieve_base::limits;
use soulsieve_package::hosts::is_project_file;
use soulsieve_package::{Entry, EntryType, Kind};

use crate::references;

/// This many of a project's other files are remembered, in case an agent file refers to them.
const MOST_OTHERS: usize = 25 * limits::PACKAGE_FILES;

/// A package whose folder is still being walked, so that its files are not all known yet.
pub(crate) struct OpenPackage {
    /// Its folder's name in the input, which is `.` for the input itself.
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    /// The package's kind, or `None` if its marker files decide that.
    pub(crate) kind: Option<Kind>,
    files: Vec<Entry>,
    /// A project's files that no agent loads, by their paths in the package.
    others: BTreeMap<String, Entry>,
    /// How many more such files there are, past `MOST_OTHERS`.
    forgotten: usize,
}

impl OpenPackage {
    pub(crate) fn new(name: String, folder: PathBuf, kind: Option<Kind>) -> Self {
        Self { name, folder, kind, files: Vec::new(), others: BTreeMap::new(), forgotten: 0 }
    }

    /// Turns a path in the input into a path in this package.
    pub(crate) fn relative<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name)
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        let name = self.relative(&entry.name).to_owned();
        let entry = self.with_own_link_followed(Entry { name, ..entry });
        if self.kind != Some(Kind::Project) || is_project_file(&entry.name) {
            // One file past the limit is enough to make the package report that it has too many.
            if self.files.len() <= limits::PACKAGE_FILES || entry.marks().is_some() {
                self.files.push(entry);
            }
        } else if self.others.len() < MOST_OTHERS {
            self.others.insert(entry.name.clone(), entry);
        } else {
            self.forgotten += 1;
        }
    }

    /// Adds an entry whether or not a host loads it.
    pub(crate) fn keep(&mut self, entry: Entry) {
        self.files.push(Entry { name: self.relative(&entry.name).to_owned(), ..entry });
    }

    /// Replaces a link to a file of this package with that file, unless marker files decide the
    /// package's kind. Repositories often make `CLAUDE.md` a link to `AGENTS.md`.
    fn with_own_link_followed(&self, entry: Entry) -> Entry {
        if entry.is == EntryType::Link
            && self.kind.is_some()
            && let Ok(target) = entry.path.canonicalize()
            && target.is_file()
            && self.folder.canonicalize().is_ok_and(|folder| target.starts_with(folder))
        {
            return Entry { path: target, is: EntryType::File, ..entry };
        }
        entry
    }

    /// Returns the package's files, the other files in its folder, and the number of further other
    /// files that were not remembered.
    pub(crate) fn finish(mut self) -> (Vec<Entry>, impl Iterator<Item = Entry>, usize) {
        references::follow(&mut self.files, &mut self.others);
        (self.files, self.others.into_values(), self.forgotten)
    }
}
