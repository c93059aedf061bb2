//! Finds the packages in a folder tree, one at a time and in the order of their paths.

use std::io;
use std::path::Path;

use soulsieve_base::limits;
use soulsieve_package::{Archive, Entry, EntryType, Kind, list_folder, too_deep};

use super::Job;

pub(super) struct Tree {
    /// The entries still to visit, the next one last.
    pending: Vec<Entry>,
    /// Packages that were found together and wait their turn, the next one last.
    ready: Vec<Job>,
    /// If the root is a package: the files that no package below has claimed.
    root_files: Option<Vec<Entry>>,
    pub(super) unclaimed_files: usize,
}

impl Tree {
    pub(super) fn open(root: &Path) -> io::Result<Self> {
        let mut pending = list_folder(root, "")?;
        let root_files = pending.iter().any(|entry| entry.marks().is_some()).then(Vec::new);
        pending.reverse();
        Ok(Self { pending, ready: Vec::new(), root_files, unclaimed_files: 0 })
    }

    fn visit(&mut self, entry: Entry) {
        let unreadable = |why: String| Job::Unreadable { name: entry.name.clone(), why };
        match entry.is {
            EntryType::Folder if entry.is_git_checkout() => {
                self.root_files.iter_mut().for_each(|files| files.push(entry.clone()))
            }
            EntryType::Folder if entry.name.matches('/').count() >= limits::NESTING => {
                self.ready.push(unreadable(too_deep()));
            }
            EntryType::Folder => match list_folder(&entry.path, "") {
                Ok(entries) => self.enter(entry.name, entries),
                Err(error) => self.ready.push(unreadable(format!("cannot be read: {error}"))),
            },
            EntryType::File if let Some(format) = Archive::named(&entry.name) => {
                self.ready.push(Job::Archive { name: entry.name, path: entry.path, format });
            }
            // A link that leads nowhere here may lead to a package on the machine that loads it.
            EntryType::Link if !entry.path.is_file() || Archive::named(&entry.name).is_some() => {
                self.ready.push(unreadable(
                    "a link, which was not followed, so this was not scanned".into(),
                ));
            }
            _ => match &mut self.root_files {
                Some(files) if files.len() <= limits::PACKAGE_FILES || entry.marks().is_some() => {
                    files.push(entry)
                }
                Some(_) => {}
                None => self.unclaimed_files += 1,
            },
        }
    }

    fn enter(&mut self, folder: String, entries: Vec<Entry>) {
        if entries.iter().any(|entry| entry.marks().is_some()) {
            return self.claim(folder, entries);
        }
        let inside = entries
            .into_iter()
            .map(|entry| Entry { name: format!("{folder}/{}", entry.name), ..entry });
        self.pending.extend(inside.rev());
    }

    /// Several `*.soul.md` files in one folder are a package each, named after the file.
    fn claim(&mut self, folder: String, entries: Vec<Entry>) {
        let marks = |entry: &Entry| entry.marks().filter(|_| !entry.name.contains('/'));
        let kinds: Vec<Kind> = entries.iter().filter_map(marks).collect();
        if kinds.len() == 1 || kinds.iter().any(|&kind| kind != Kind::SoulMd) {
            return self.ready.push(Job::Folder { name: folder, entries });
        }
        let (souls, shared): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| marks(entry).is_some());
        for soul in souls.into_iter().rev() {
            let name =
                if folder == "." { soul.name.clone() } else { format!("{folder}/{}", soul.name) };
            self.ready.push(Job::Folder { name, entries: [&[soul], &shared[..]].concat() });
        }
    }
}

impl Iterator for Tree {
    type Item = Job;

    /// The root comes last, since only then is it known what it holds.
    fn next(&mut self) -> Option<Job> {
        while self.ready.is_empty() {
            match self.pending.pop() {
                Some(entry) => self.visit(entry),
                None => {
                    let files = self.root_files.take()?;
                    self.claim(".".into(), files);
                }
            }
        }
        self.ready.pop()
    }
}
