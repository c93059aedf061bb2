//! Gathers the files of a package under the reading limits.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use soulsieve_base::Incomplete;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_text::escape;

use super::{Content, Excluded, File, Kind, Package, PathFault, Role, normalise};

#[derive(Default)]
pub(super) struct Builder {
    files: Vec<File>,
    /// What was not read, and why.
    notes: Vec<(Option<String>, String)>,
    /// The paths that were given so far, by their lower case.
    given: HashMap<String, String>,
    pub(super) excluded: Vec<Excluded>,
    /// How many were read or unpacked.
    pub(super) bytes: u64,
    /// How long its PDF files have taken.
    pub(super) time_in_documents: Duration,
    /// The name of the folder that the package lay in.
    pub(super) folder: Option<String>,
    /// How many files and folders were met on disk.
    pub(super) entries_met: usize,
    /// How many paths were too long to be given.
    long_paths: usize,
    full: bool,
    /// Documents in documents are not opened.
    pub(super) is_inside_a_document: bool,
}

impl Builder {
    pub(super) fn inside_a_document(bytes: u64) -> Self {
        Self { bytes, is_inside_a_document: true, ..Self::default() }
    }

    /// Whether there is room for another file. Says so once when there is not.
    pub(super) fn has_room(&mut self) -> bool {
        if self.files.len() >= limits::PACKAGE_FILES && !self.full {
            self.full = true;
            let limit = limits::PACKAGE_FILES;
            let why = format!("the package has more than {limit} files; the rest were not read");
            self.note(None, &why);
        }
        !self.full
    }

    /// Adds a file whose path someone chose, and which may therefore clash or lead anywhere.
    pub(super) fn give(
        &mut self,
        given: &str,
        size: u64,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) {
        if given.len() > limits::PATH_BYTES {
            self.long_paths += 1;
            return;
        } else if !self.has_room() {
            return;
        }
        let (path, mut fault) = normalise(given);
        if let Some(earlier) = self.given.insert(path.to_lowercase(), path.clone()) {
            let clash = if earlier == path { PathFault::Repeats } else { PathFault::DiffersInCase };
            fault.get_or_insert(clash);
        }
        self.read(path, size, read);
        if let Some(file) = self.files.last_mut() {
            file.fault = fault;
        }
    }

    /// Adds a file, which is read only if the limits allow.
    pub(super) fn read(
        &mut self,
        path: String,
        size: u64,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) {
        let refusal = if size > limits::FILE_BYTES {
            format!("larger than {}, so it was not read", mebibytes(limits::FILE_BYTES))
        } else if self.bytes + size > limits::PACKAGE_BYTES {
            format!("not read: the package is larger than {}", mebibytes(limits::PACKAGE_BYTES))
        } else if path.matches('/').count() > limits::NESTING {
            too_deep()
        } else {
            self.bytes += size;
            match read() {
                Ok(bytes) => return self.add_bytes(path, bytes),
                Err(error) => format!("cannot be read: {error}"),
            }
        };
        self.refuse(&path, size, &refusal);
    }

    pub(super) fn add(&mut self, file: File) {
        // Bytes that do not decode grow threefold.
        self.bytes += (file.raw().len() as u64).saturating_sub(file.size);
        if let Some(why) = file.unreadable_part() {
            self.note(Some(&file.path), &why);
        }
        self.files.push(file);
    }

    /// The file is still listed, so that it counts as a marker and as present.
    pub(super) fn refuse(&mut self, path: &str, size: u64, why: &str) {
        self.note(Some(path), why);
        self.files.push(File::without_text(path.to_owned(), size, Content::Unread));
    }

    pub(super) fn note(&mut self, path: Option<&str>, why: &str) {
        self.notes.push((path.map(str::to_owned), why.to_owned()));
    }

    /// Archives often wrap a package in a folder. Litter beside that folder does not count.
    pub(super) fn unwrap_folder(&mut self) {
        let inside =
            || self.files.iter().filter(|file| file.fault != Some(PathFault::LeavesPackage));
        let markers = inside().filter(|file| Kind::marked_by([file.name()]).is_some());
        let folders = markers.map(|file| &file.path[..file.path.len() - file.name().len()]);
        let Some(folder) = folders.min_by_key(|folder| folder.len()).map(str::to_owned) else {
            return;
        };
        let is_litter = |file: &File| file.content == Content::LITTER;
        if !inside().all(|file| file.path.starts_with(&folder) || is_litter(file)) {
            let why = format!(
                "{folder} is a package, but not all that the archive holds, so its format was not checked; unpack it and use `soulsieve bulk`"
            );
            return self.note(None, &why);
        }
        self.folder = folder.rsplit('/').nth(1).map(str::to_owned);
        let unwrap = |path: &mut String| {
            if path.starts_with(&folder) {
                path.drain(..folder.len());
            }
        };
        for file in &mut self.files {
            unwrap(&mut file.path);
            file.role = Role::of(&file.path);
        }
        self.notes.iter_mut().filter_map(|(path, _)| path.as_mut()).for_each(unwrap);
    }

    pub(super) fn finish(mut self, name: String) -> Package {
        if self.long_paths > 0 {
            let why = format!(
                "paths of more than {} bytes were not read: {}",
                limits::PATH_BYTES,
                self.long_paths
            );
            self.note(None, &why);
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        let has_skill = self.files.iter().any(|file| file.path.eq_ignore_ascii_case("SKILL.md"));
        let top_level = self.files.iter().map(|file| &file.path).filter(|path| !path.contains('/'));
        let kind = Kind::marked_by(top_level).unwrap_or(Kind::Workspace);
        let unread = self.notes.iter().map(|(path, why)| {
            let file = path.as_deref().map(|path| escape(path).into_owned());
            Incomplete::new(file, escape(why))
        });
        let files = Arc::new(self.files.into());
        Package {
            name,
            kind,
            files,
            unread: unread.collect(),
            excluded: self.excluded,
            whole: true,
            listing: Default::default(),
            skill_folder: self.folder.filter(|_| has_skill),
        }
    }
}

pub fn too_deep() -> String {
    format!("nested more than {} folders deep, so it was not read", limits::NESTING)
}
