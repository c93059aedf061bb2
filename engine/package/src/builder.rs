//! Gathers the files of a package under the reading limits.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use soulsieve_base::Incomplete;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_text::escape;

use super::archive::Link;
use super::document::PdfReader;
use super::file::DESKTOP_LITTER;
use super::hosts::is_project_file;
use super::{Content, Excluded, File, Kind, Package, PathFault, Role, normalise};

/// Collects the files of one package, or of an archive or a document inside it.
#[derive(Default)]
pub(super) struct Builder {
    pub(super) files: Vec<File>,
    /// What was not read, and why.
    notes: Vec<(Option<String>, String)>,
    /// The paths that were given so far, by their lower case.
    registered_paths: HashMap<String, String>,
    pub(super) excluded: Vec<Excluded>,
    /// How many bytes were read or unpacked.
    pub(super) bytes: u64,
    /// How many bytes of tar streams were passed through, the entries that were not read included.
    pub(super) streamed: u64,
    /// How many archives inside the package lie around this builder's files.
    pub(super) archive_depth: usize,
    /// How many files the enclosing builders have.
    outer_files: usize,
    /// An archive's links, which wait until every possible target has been read.
    pub(super) links: Vec<Link>,
    pub(super) pdf_reader: PdfReader,
    /// The name of the folder that the package lay in.
    pub(super) folder: Option<String>,
    /// How many files were dropped because their paths were too long.
    long_paths: usize,
    /// Whether the limit on the number of files has been reached.
    is_full: bool,
    /// Documents in documents are not opened.
    pub(super) is_inside_a_document: bool,
}

impl Builder {
    pub(super) fn inside_a_document(bytes: u64) -> Self {
        Self { bytes, is_inside_a_document: true, ..Self::default() }
    }

    /// A builder for an archive inside this package, which shares the package's limits.
    pub(super) fn for_inner_archive(&mut self) -> Self {
        Self {
            bytes: self.bytes,
            streamed: self.streamed,
            archive_depth: self.archive_depth + 1,
            outer_files: self.outer_files + self.files.len() + 1,
            pdf_reader: std::mem::take(&mut self.pdf_reader),
            ..Self::default()
        }
    }

    /// Takes over the files of the inner archive at `archive`, as if that archive were a folder.
    pub(super) fn merge_inner_archive(&mut self, archive: &str, mut inner: Self) {
        inner.note_long_paths();
        let below = |path: &str| format!("{archive}/{path}");
        for (path, why) in inner.notes {
            self.notes.push((Some(path.map_or(archive.to_owned(), |path| below(&path))), why));
        }
        for mut file in inner.files {
            file.path = below(&file.path);
            file.role = Role::of(&file.path);
            file.fault = file.fault.or(self.register_path(&file.path));
            self.files.push(file);
        }
        self.bytes = inner.bytes;
        self.streamed = inner.streamed;
        self.pdf_reader = inner.pdf_reader;
    }

    /// Whether there is room for another file. The first time that there is none, this adds a note.
    pub(super) fn has_room(&mut self) -> bool {
        if self.outer_files + self.files.len() >= limits::PACKAGE_FILES && !self.is_full {
            self.is_full = true;
            let limit = limits::PACKAGE_FILES;
            let why = format!("the package has more than {limit} files; the rest were not read");
            self.note(None, &why);
        }
        !self.is_full
    }

    /// Adds a file with an untrusted path, which may clash with another or lead anywhere.
    pub(super) fn add_untrusted(
        &mut self,
        given: &str,
        size: u64,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) {
        if given.len() > limits::PATH_BYTES {
            self.long_paths += 1;
            return;
        }
        if !self.has_room() {
            return;
        }
        let (path, fault) = normalise(given);
        let fault = fault.or(self.register_path(&path));
        let index = self.files.len();
        self.read(path, size, read);
        self.files[index].fault = fault;
    }

    /// Registers a path, and says how it clashes with an earlier path, if it does.
    pub(super) fn register_path(&mut self, path: &str) -> Option<PathFault> {
        let earlier = self.registered_paths.insert(path.to_lowercase(), path.to_owned())?;
        Some(if earlier == path { PathFault::Repeats } else { PathFault::DiffersInCase })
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
        // The text can be larger than the file, since each byte that does not decode becomes three.
        self.bytes += (file.raw().len() as u64).saturating_sub(file.size);
        if let Some(why) = file.unreadable_part() {
            self.note(Some(&file.path), &why);
        }
        self.files.push(file);
    }

    /// Adds a file that is not read. The file is still listed, so that it counts as a marker and as
    /// present.
    pub(super) fn refuse(&mut self, path: &str, size: u64, why: &str) {
        self.note(Some(path), why);
        self.files.push(File::without_text(path.to_owned(), size, Content::Unread));
    }

    /// Records why a file, or with `None` a part of the package, was not read.
    pub(super) fn note(&mut self, path: Option<&str>, why: &str) {
        self.notes.push((path.map(str::to_owned), why.to_owned()));
    }

    /// Strips the folder that all files share, since archives often wrap a package or a repository
    /// in one. Desktop litter beside that folder does not count.
    pub(super) fn strip_common_folder(&mut self) {
        let litter = Content::passed_over(DESKTOP_LITTER);
        let counts =
            |file: &&File| file.fault != Some(PathFault::LeavesPackage) && file.content != litter;
        let folders = self.files.iter().filter(counts).map(File::folder);
        let mut folder = folders.reduce(common_folder).unwrap_or_default();
        // A host's own folder is part of its files' names.
        while is_project_file(folder) && !self.has_marker_in(folder) {
            folder = match folder.trim_end_matches('/').rsplit_once('/') {
                Some((above, _)) => &folder[..=above.len()],
                None => "",
            };
        }
        let folder = folder.to_owned();
        self.folder = folder.rsplit('/').nth(1).map(str::to_owned);
        let strip_folder = |path: &mut String| {
            if path.starts_with(&folder) {
                path.drain(..folder.len());
            }
        };
        for file in &mut self.files {
            strip_folder(&mut file.path);
            file.role = Role::of(&file.path);
        }
        for path in self.notes.iter_mut().filter_map(|(path, _)| path.as_mut()) {
            strip_folder(path);
        }
    }

    fn has_marker_in(&self, folder: &str) -> bool {
        let names = self.files.iter().filter(|file| file.folder() == folder).map(File::name);
        Kind::marked_by(names).is_some()
    }

    fn note_long_paths(&mut self) {
        if self.long_paths > 0 {
            let why = format!(
                "paths of more than {} bytes were not read: {}",
                limits::PATH_BYTES,
                self.long_paths
            );
            self.note(None, &why);
        }
    }

    /// Finishes a package that does not lie in a folder on disk.
    pub(super) fn finish(mut self, name: String) -> Package {
        if !self.is_inside_a_document {
            self.follow_references(None);
        }
        self.into_package(name)
    }

    pub(super) fn into_package(mut self, name: String) -> Package {
        self.note_long_paths();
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
            accepted: Vec::new(),
            whole: true,
            publisher: None,
            listing: Default::default(),
            skill_folder: self.folder.filter(|_| has_skill),
        }
    }
}

/// The longest folder that two folders share. Each of the three ends in `/`, or is empty.
fn common_folder<'a>(a: &'a str, b: &str) -> &'a str {
    let parts = a.split_inclusive('/').zip(b.split_inclusive('/'));
    &a[..parts.take_while(|(a, b)| a == b).map(|(part, _)| part.len()).sum()]
}

/// The message for a file or folder that is nested too deeply.
pub fn too_deep() -> String {
    format!("nested more than {} folders deep, so it was not read", limits::NESTING)
}
