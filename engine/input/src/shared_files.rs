//! The other files in a folder of several `*.soul.md` packages. Each package includes them, so the
//! work grows with both numbers at once, and that product has a limit.

use std::sync::OnceLock;

use soulsieve_base::Incomplete;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_package::{Entry, OnDisk, Package, cost_of_reading};

/// The files that all souls in one folder share.
pub(crate) struct SharedFiles {
    entries: Vec<Entry>,
    souls: usize,
    are_within_limits: OnceLock<bool>,
}

impl SharedFiles {
    pub(crate) fn new(entries: Vec<Entry>, souls: usize) -> Self {
        Self { entries, souls, are_within_limits: OnceLock::new() }
    }

    /// Reads one soul's package, with the shared files if they are within the limits.
    pub(crate) fn package_of(&self, name: String, soul: Entry, on_disk: &OnDisk<'_>) -> Package {
        if *self.are_within_limits.get_or_init(|| self.fit_the_limits(&name, on_disk)) {
            return Package::from_entries(name, [&[soul], &self.entries[..]].concat(), on_disk);
        }
        let mut package = Package::from_entries(name, vec![soul], on_disk);
        let why = format!(
            "the folder's other files were not read: counted for each of its {} souls, they are more than {} files or {}; give each soul a folder, or `scan` this one",
            self.souls,
            limits::SHARED_FILES,
            mebibytes(limits::SHARED_BYTES)
        );
        package.unread.push(Incomplete::new(None, why));
        package
    }

    fn fit_the_limits(&self, name: &str, on_disk: &OnDisk<'_>) -> bool {
        let (entries, bytes) = cost_of_reading(name, self.entries.clone(), on_disk);
        entries * self.souls <= limits::SHARED_FILES
            && bytes * self.souls as u64 <= limits::SHARED_BYTES
    }
}
