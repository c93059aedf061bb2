//! Files outside a package that it tells the agent to run or read.
//!
//! One that lies under the input becomes a file of the package, with a path such as
//! `../../scripts/forecast.py`, and what it refers to follows. Any other is listed, but not read.
//! That makes the scan incomplete, unless the package only points to a file that is not there.

mod mention;
mod scope;
mod search;

use std::collections::BTreeMap;

pub use scope::Scope;
use search::{Found, MOST_LOOKUPS, Search};

use crate::folder::FolderReader;
use crate::{Builder, Content, Entry, File};

impl Builder {
    /// `reader` is that of a package on disk.
    pub(crate) fn follow_references(&mut self, mut reader: Option<&mut FolderReader<'_>>) {
        let scope = reader.as_ref().and_then(|reader| reader.on_disk.scope);
        let mut search = Search::new(reader.as_ref().map(|reader| reader.on_disk.folder), scope);
        // Each with whether that makes the scan incomplete.
        let mut unread: BTreeMap<String, bool> = BTreeMap::new();
        let own_files = self.files.len();
        let mut next = 0;
        while next < self.files.len() && search.lookups <= MOST_LOOKUPS {
            let references = search.references_of(&self.files[next], &self.files[..own_files]);
            next += 1;
            for reference in references {
                let found = search.find(&reference);
                if found.is_empty() && reference.leaves {
                    let path = &reference.meanings[0];
                    let own = search.own_paths(&self.files[..own_files]);
                    let below = path.trim_start_matches("../");
                    if !(reference.may_start_below && own.contains(below)) {
                        // `../NAME/run.sh` may be the package's own, under the name that it is installed by.
                        let may_be_own =
                            below.split_once('/').is_some_and(|(_, rest)| own.contains(rest));
                        *unread.entry(path.clone()).or_default() |=
                            reference.is_ordered && !may_be_own;
                    }
                }
                for one in found {
                    match (one, &mut reader) {
                        (Found::InScope(entry, in_input), Some(reader)) => {
                            self.take_in(reader, entry, &in_input);
                        }
                        (Found::OutOfScope(path), _) => {
                            *unread.entry(path).or_default() |= reference.matters;
                        }
                        _ => {}
                    }
                }
            }
        }
        if search.lookups > MOST_LOOKUPS {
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

    /// The operator may know the file by its path in the input.
    fn take_in(&mut self, reader: &mut FolderReader<'_>, entry: Entry, in_input: &str) {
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
