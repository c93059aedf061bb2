//! The folders that a bulk scan was given, and so may read from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::hosts::Home;

/// The inputs of a bulk scan, under which a package's references may be followed.
#[derive(Debug, Default)]
pub struct Scope {
    /// Each input as it was given, and its canonical path.
    inputs: Vec<(PathBuf, PathBuf)>,
    /// The user's own homes, by their canonical paths. From a home, only what its hosts load is
    /// read.
    pub homes: Vec<Home>,
    /// The outside files that packages have read, by their paths from an input as it was given.
    taken: Mutex<HashSet<PathBuf>>,
}

impl Scope {
    pub fn new(inputs: impl Iterator<Item = PathBuf>, homes: Vec<Home>) -> Self {
        let inputs = inputs.filter_map(|given| Some((given.clone(), given.canonicalize().ok()?)));
        Self { inputs: inputs.collect(), homes, taken: Mutex::default() }
    }

    /// Whether this path, which has no links in it, lies under an input.
    pub fn holds(&self, path: &Path) -> bool {
        self.locate(path).is_some()
    }

    /// The input that holds `path`, as it was given, and the path below that input.
    fn locate<'a>(&self, path: &'a Path) -> Option<(&Path, &'a Path)> {
        let mut inputs = self.inputs.iter();
        inputs.find_map(|(given, canonical)| {
            Some((given.as_path(), path.strip_prefix(canonical).ok()?))
        })
    }

    /// Records that a package reads the file, and returns the file's path below its input. Returns
    /// `None` if the file may not be read.
    pub(super) fn take(&self, file: &Path) -> Option<String> {
        let (input, below) = self.locate(file)?;
        // One home may lie in another.
        let enclosing =
            self.homes.iter().filter_map(|home| Some((home, file.strip_prefix(&home.path).ok()?)));
        let innermost = enclosing.min_by_key(|(_, in_home)| in_home.as_os_str().len());
        if innermost.is_some_and(|(home, in_home)| !home.loads(&slashed(in_home))) {
            return None;
        }
        self.taken.lock().unwrap_or_else(PoisonError::into_inner).insert(input.join(below));
        Some(slashed(below))
    }

    /// The files that were scanned with a package that refers to them.
    pub fn taken(&self) -> Vec<PathBuf> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}

pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
