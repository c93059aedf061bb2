//! The bytes of a pack, before any of them is parsed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::MAIN_FILE;
use super::problem::{Problem, Source};
use crate::limits::{self, mebibytes};
use crate::package::{EntryType, list_folder};

/// Other files in a pack's folder, such as its README, are no part of the pack.
const EXTENSIONS: [&str; 3] = [".yaml", ".yml", ".rhai"];

#[derive(Debug)]
pub(super) struct PackFiles {
    /// The folder or the file, as messages name it.
    origin: PathBuf,
    is_folder: bool,
    files: BTreeMap<String, Cow<'static, [u8]>>,
}

impl PackFiles {
    pub(super) fn embedded(name: &str, files: soulsieve_rulepacks::Files) -> Self {
        let files = files.iter().map(|&(path, bytes)| (path.to_owned(), bytes.into())).collect();
        Self { origin: name.into(), is_folder: true, files }
    }

    pub(super) fn single(origin: PathBuf, bytes: Vec<u8>) -> Self {
        Self { origin, is_folder: false, files: [(MAIN_FILE.to_owned(), bytes.into())].into() }
    }

    pub(super) fn read(path: &Path) -> Result<Self, Problem> {
        let mut room = limits::PACK_BYTES;
        let read = if path.is_dir() {
            let mut this =
                Self { origin: path.to_owned(), is_folder: true, files: BTreeMap::new() };
            if !path.join(MAIN_FILE).exists() {
                return Err(Problem::in_file(path, format!("this folder has no {MAIN_FILE}")));
            }
            this.read_folder(path, "", &mut room).map(|()| this)
        } else {
            read_within(path, &mut room).map(|bytes| Self::single(path.to_owned(), bytes))
        };
        read.map_err(|error| Problem::in_file(path, format!("cannot read the pack: {error}")))
    }

    fn read_folder(&mut self, folder: &Path, prefix: &str, room: &mut u64) -> io::Result<()> {
        for entry in list_folder(folder, prefix)? {
            if entry.file_name().starts_with('.') {
                continue;
            } else if entry.is == EntryType::Folder {
                self.read_folder(&entry.path, &format!("{}/", entry.name), room)?;
            } else if EXTENSIONS.iter().any(|extension| entry.name.ends_with(extension)) {
                self.files.insert(entry.name, read_within(&entry.path, room)?.into());
            }
        }
        Ok(())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn source(&self, name: &str) -> Result<Source, Problem> {
        let path = if self.is_folder { self.origin.join(name) } else { self.origin.clone() };
        match encoding_rs::UTF_8.decode(&self.files[name]) {
            (text, _, false) => Ok(Source { name: name.to_owned(), path, text: text.into() }),
            (_, encoding, true) => {
                Err(Problem::in_file(&path, format!("the file is not valid {}", encoding.name())))
            }
        }
    }

    /// Lengths are hashed too, so that no two different packs give the same bytes.
    pub(super) fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for part in self.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        format!("blake3:{}", hasher.finalize())
    }
}

fn read_within(path: &Path, room: &mut u64) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other(format!("{} is not a regular file", path.display())));
    }
    let mut bytes = Vec::new();
    let length = fs::File::open(path)?.take(*room + 1).read_to_end(&mut bytes)?;
    let too_large =
        || io::Error::other(format!("it is larger than {}", mebibytes(limits::PACK_BYTES)));
    *room = room.checked_sub(length as u64).ok_or_else(too_large)?;
    Ok(bytes)
}
