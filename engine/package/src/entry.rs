//! Lists the entries of a folder on disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Kind;

/// The name of Git's folder, which is passed over only at the top of a package.
pub const GIT: &str = ".git";

/// A file, folder, link or special file in a folder on disk.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The path relative to the package, with `/`.
    pub name: String,
    pub path: PathBuf,
    pub is: EntryType,
}

/// What an entry is. A link is not followed to find that out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryType {
    File,
    Folder,
    Link,
    Special,
}

/// The entries of `folder` in the order of their names, each named with `prefix` in front.
pub fn list_folder(folder: &Path, prefix: &str) -> io::Result<Vec<Entry>> {
    let entries = fs::read_dir(folder)?.map(|entry| {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        Ok(Entry { name, path: entry.path(), is: EntryType::of(entry.file_type()?) })
    });
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

impl EntryType {
    pub(crate) fn of(file_type: fs::FileType) -> Self {
        if file_type.is_file() {
            Self::File
        } else if file_type.is_dir() {
            Self::Folder
        } else if file_type.is_symlink() {
            Self::Link
        } else {
            Self::Special
        }
    }
}

impl Entry {
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The kind of package that this entry marks, if it is a marker file.
    pub fn marks(&self) -> Option<Kind> {
        Kind::marked_by([self.file_name()]).filter(|_| self.is != EntryType::Folder)
    }

    /// Whether this is a real `.git` folder. A folder that only has that name, or that a runtime
    /// could load as a package, is read like any other.
    pub fn is_git_checkout(&self) -> bool {
        self.is == EntryType::Folder
            && self.file_name() == GIT
            && self.path.join("HEAD").is_file()
            && self.path.join("objects").is_dir()
            && list_folder(&self.path, "")
                .is_ok_and(|inside| inside.iter().all(|entry| entry.marks().is_none()))
    }
}
