//! A package that holds the files which no package below it claims.

use std::collections::BTreeMap;
use std::path::PathBuf;

use soulsieve_base::limits;
use soulsieve_package::hosts::is_project_file;
use soulsieve_package::{Entry, EntryType, Kind};

use crate::references;

/// So many of a project's other files are kept in mind, in case an agent file refers to one.
const MOST_OTHERS: usize = 25 * limits::PACKAGE_FILES;

pub(crate) struct Gathering {
    /// Its folder's name in the input, which is `.` for the input itself.
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    /// `None` where marker files say it.
    pub(crate) kind: Option<Kind>,
    files: Vec<Entry>,
    others: BTreeMap<String, Entry>,
    forgotten: usize,
}

impl Gathering {
    pub(crate) fn new(name: String, folder: PathBuf, kind: Option<Kind>) -> Self {
        Self { name, folder, kind, files: Vec::new(), others: BTreeMap::new(), forgotten: 0 }
    }

    /// The path in this package of something that is named from the input.
    pub(crate) fn relative<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name)
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        let entry = self
            .with_own_link_followed(Entry { name: self.relative(&entry.name).to_owned(), ..entry });
        if self.kind != Some(Kind::Project) || is_project_file(&entry.name) {
            // One more than a package may have is enough to have it say so.
            if self.files.len() <= limits::PACKAGE_FILES || entry.marks().is_some() {
                self.files.push(entry);
            }
        } else if self.others.len() < MOST_OTHERS {
            self.others.insert(entry.name.clone(), entry);
        } else {
            self.forgotten += 1;
        }
    }

    /// Adds something whether or not a host loads it.
    pub(crate) fn keep(&mut self, entry: Entry) {
        self.files.push(Entry { name: self.relative(&entry.name).to_owned(), ..entry });
    }

    /// Repositories often make `CLAUDE.md` a link to `AGENTS.md`.
    fn with_own_link_followed(&self, entry: Entry) -> Entry {
        let target = (entry.is == EntryType::Link && self.kind.is_some())
            .then(|| entry.path.canonicalize().ok())
            .flatten();
        let is_inside = |target: &PathBuf| {
            target.is_file()
                && self.folder.canonicalize().is_ok_and(|folder| target.starts_with(folder))
        };
        match target.filter(is_inside) {
            Some(path) => Entry { path, is: EntryType::File, ..entry },
            None => entry,
        }
    }

    /// Its files, the others that lie in its folder, and how many more of those there are.
    pub(crate) fn finish(mut self) -> (Vec<Entry>, impl Iterator<Item = Entry>, usize) {
        references::follow(&mut self.files, &mut self.others);
        (self.files, self.others.into_values(), self.forgotten)
    }
}
