//! Files outside a package that it tells the agent to run or read.
//!
//! Such a file that lies under the input becomes a file of the package, with a path such as
//! `../../scripts/forecast.py`, and its own references are followed too. Any other file is listed,
//! but not read. That makes the scan incomplete, unless the package only points to a file that is
//! not there.

mod mention;
mod resolver;

use std::collections::{BTreeMap, HashSet};

use resolver::{MOST_LOOKUPS, Reference, Resolution, Resolver};

use crate::folder::FolderReader;
use crate::{Builder, Content, Entry, File};

impl Builder {
    /// Adds the outside files that the package refers to. `reader` is given only for a package on
    /// disk.
    pub(crate) fn follow_references(&mut self, mut reader: Option<&mut FolderReader<'_>>) {
        let scope = reader.as_ref().and_then(|reader| reader.on_disk.scope);
        let mut resolver =
            Resolver::new(reader.as_ref().map(|reader| reader.on_disk.folder), scope);
        // The paths that are not read, each with whether that makes the scan incomplete.
        let mut unread: BTreeMap<String, bool> = BTreeMap::new();
        let own_files = self.files.len();
        let mut next = 0;
        while next < self.files.len() && resolver.lookups <= MOST_LOOKUPS {
            let references = resolver.references_of(&self.files[next], &self.files[..own_files]);
            next += 1;
            for reference in references {
                let found = resolver.find(&reference);
                if found.is_empty() && reference.leaves_package {
                    let own_paths = resolver.own_paths(&self.files[..own_files]);
                    record_missing(&reference, own_paths, &mut unread);
                }
                for resolution in found {
                    match (resolution, &mut reader) {
                        (Resolution::InScope(entry, in_input), Some(reader)) => {
                            self.read_outside_file(reader, entry, &in_input);
                        }
                        (Resolution::OutOfScope(path), _) => {
                            *unread.entry(path).or_default() |= reference.is_needed_if_present;
                        }
                        _ => {}
                    }
                }
            }
        }
        if resolver.lookups > MOST_LOOKUPS {
            let why = format!(
                "it refers to more than {MOST_LOOKUPS} files outside itself, and the rest were not looked for"
            );
            self.note(None, &why);
        }
        for (path, is_a_gap) in unread {
            if is_a_gap {
                let why = "the package has the agent run or read this, but it is not under the input, so it was not scanned";
                self.note(Some(&path), why);
            }
            self.files.push(File::without_text(path, 0, Content::Unread));
        }
    }

    /// Reads an outside file, unless it is excluded. The operator's patterns are matched against
    /// the file's path in the input.
    fn read_outside_file(&mut self, reader: &mut FolderReader<'_>, entry: Entry, in_input: &str) {
        let mut ends = in_input.match_indices('/').map(|(at, _)| at).chain([in_input.len()]);
        match ends.find_map(|end| reader.on_disk.exclusions.of_path(".", &in_input[..end])) {
            Some(mut excluded) => {
                excluded.file = soulsieve_text::escape(&entry.name).into_owned();
                self.excluded.push(excluded);
            }
            None => reader.read_all(self, vec![entry]),
        }
    }
}

/// Lists a path outside the package that was not found, unless it may be a file of the package.
fn record_missing(
    reference: &Reference,
    own_paths: &HashSet<String>,
    unread: &mut BTreeMap<String, bool>,
) {
    let path = &reference.candidates[0];
    let below = path.trim_start_matches("../");
    if reference.may_start_below && own_paths.contains(below) {
        return;
    }
    // `../NAME/run.sh` may be the package's own file, under the name that it is installed by.
    let may_be_own = below.split_once('/').is_some_and(|(_, rest)| own_paths.contains(rest));
    *unread.entry(path.clone()).or_default() |= reference.is_ordered && !may_be_own;
}
