//! The bytes of a pack, before any of them is parsed.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_package::{EntryType, list_folder, normalise};

use super::bundle;
use super::contents::{Contents, MAIN_FILE, belongs_in_pack};
use super::problem::{Problem, Source};

/// The files of a pack, read but not parsed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PackFiles {
    /// The folder or the file, as messages name it.
    #[serde(skip)]
    pub origin: PathBuf,
    form: Form,
    /// The files with Unix line ends, however Git has checked them out.
    #[serde(with = "super::contents::as_bytes")]
    pub contents: Contents,
    /// The digest before line ends were converted, if any were. A pin of that digest still holds.
    pub(super) digest_as_saved: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Form {
    OneFile,
    Folder,
    Bundle,
    /// One file, which is written as a policy.
    Policy,
}

impl PackFiles {
    pub(super) fn embedded(pack: &soulsieve_rulepacks::Pack) -> Self {
        let contents = pack.files.iter().map(|file| (file.name.to_owned(), file.bytes.into()));
        Self::new(pack.name.as_ref(), Form::Bundle, contents.collect())
    }

    fn new(origin: &Path, form: Form, mut contents: Contents) -> Self {
        let mut converted = Vec::new();
        for (name, bytes) in &contents {
            if !name.ends_with(".weights")
                && let Some(bytes) = with_unix_line_ends(bytes)
            {
                converted.push((name.clone(), bytes.into()));
            }
        }
        let digest_as_saved = (!converted.is_empty()).then(|| digest_of(&contents));
        contents.extend(converted);
        Self { origin: origin.to_owned(), form, contents, digest_as_saved }
    }

    /// Reads the bytes as a bundle if they are one, and otherwise as the pack's only file.
    pub fn from_bytes(origin: &Path, bytes: Vec<u8>) -> Result<Self, Problem> {
        let (form, contents) = if bundle::is_bundle(&bytes) {
            (Form::Bundle, bundle::read(&bytes).map_err(|why| unreadable(origin, &why))?)
        } else {
            (Form::OneFile, [(MAIN_FILE.to_owned(), bytes.into())].into())
        };
        let to_parse = contents.iter().filter(|(name, _)| belongs_in_pack(name));
        if to_parse.map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > limits::PACK_BYTES {
            return Err(unreadable(origin, &too_large(limits::PACK_BYTES)));
        }
        Ok(Self::new(origin, form, contents))
    }

    pub fn read(path: &Path) -> Result<Self, Problem> {
        if !path.is_dir() {
            return Self::from_bytes(path, read_file(path)?);
        }
        if !path.join(MAIN_FILE).exists() {
            return Err(Problem::in_file(path, format!("this folder has no {MAIN_FILE}")));
        }
        let mut contents = Contents::new();
        read_folder(path, "", &mut contents).map_err(|error| unreadable(path, &error))?;
        Ok(Self::new(path, Form::Folder, contents))
    }

    pub(super) fn of_policy(path: &Path) -> Result<Self, Problem> {
        let bytes = read_within(path, 0, limits::PACK_BYTES)
            .map_err(|error| Problem::in_file(path, format!("cannot read the policy: {error}")))?;
        Ok(Self::new(path, Form::Policy, [(MAIN_FILE.to_owned(), bytes.into())].into()))
    }

    pub fn is_a_policy(&self) -> bool {
        self.form == Form::Policy
    }

    /// Makes an indicator list's file part of the pack, and returns its name in the pack.
    pub(super) fn add_list_file(&mut self, written: &str) -> io::Result<String> {
        let (name, fault) = normalise(written);
        if fault.is_some() {
            return Err(io::Error::other("a list lies inside the pack's folder"));
        }
        if belongs_in_pack(&name) {
            return Err(io::Error::other("a list is plain text, such as hosts.txt"));
        }
        if self.contents.contains_key(&name) {
            return Ok(name);
        }
        match self.form {
            Form::OneFile | Form::Policy => {
                Err(io::Error::other("a pack with lists is given by its own folder"))
            }
            Form::Bundle => Err(io::Error::other("the pack has no such file")),
            Form::Folder => {
                let path = self.origin.join(&name);
                let bytes =
                    read_within(&path, total_bytes(&self.contents), limits::PACK_WITH_LISTS_BYTES)?;
                let bytes = with_unix_line_ends(&bytes).unwrap_or(bytes);
                self.contents.insert(name.clone(), bytes.into());
                self.digest_as_saved = None;
                Ok(name)
            }
        }
    }

    /// Reports the first file of a bundle that holds no rules and is not one of the `lists`.
    pub(super) fn stray_entry(&self, lists: &[String]) -> Option<Problem> {
        let is_stray = |name: &&String| !belongs_in_pack(name) && !lists.contains(name);
        self.contents
            .keys()
            .find(is_stray)
            .map(|name| unreadable(&self.origin, &bundle::stray(name)))
    }

    pub fn to_bundle(&self) -> io::Result<Vec<u8>> {
        bundle::write(&self.contents)
    }

    /// The YAML and Rhai files.
    pub(super) fn sources(&self) -> impl Iterator<Item = Result<Source, Problem>> {
        let names = self.contents.keys();
        names
            .filter(|name| belongs_in_pack(name) && !name.ends_with(".weights"))
            .map(|name| self.source(name))
    }

    /// One of the pack's files, as text.
    pub fn source(&self, name: &str) -> Result<Source, Problem> {
        let path = match self.form {
            Form::OneFile | Form::Policy => self.origin.clone(),
            _ => self.origin.join(name),
        };
        let (text, encoding, had_errors) = match self.contents.get(name) {
            Some(Cow::Owned(bytes)) => {
                let (text, encoding, had_errors) = UTF_8.decode(bytes);
                (text.into_owned().into(), encoding, had_errors)
            }
            Some(Cow::Borrowed(built_in)) => UTF_8.decode(built_in),
            None => UTF_8.decode(&[]),
        };
        if had_errors {
            let why = format!("the file is not valid {}", encoding.name());
            return Err(Problem::in_file(&path, why));
        }
        Ok(Source { name: name.to_owned(), path, text })
    }

    pub(super) fn digest(&self) -> String {
        digest_of(&self.contents)
    }
}

/// Lengths are hashed too, so that no two different packs give the same bytes.
fn digest_of(contents: &Contents) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in contents.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    format!("blake3:{}", hasher.finalize())
}

/// The bytes with each CRLF replaced by LF. `None` if they have no CRLF, or are not UTF-8.
pub(super) fn with_unix_line_ends(bytes: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(bytes, b"\r\n")?;
    Some(str::from_utf8(bytes).ok()?.replace("\r\n", "\n").into_bytes())
}

fn total_bytes(contents: &Contents) -> u64 {
    contents.values().map(|bytes| bytes.len() as u64).sum()
}

fn read_folder(folder: &Path, prefix: &str, contents: &mut Contents) -> io::Result<()> {
    for entry in list_folder(folder, prefix)? {
        if entry.file_name().starts_with('.') {
            continue;
        }
        if entry.is == EntryType::Folder {
            read_folder(&entry.path, &format!("{}/", entry.name), contents)?;
        } else if belongs_in_pack(&entry.name) {
            let bytes = read_within(&entry.path, total_bytes(contents), limits::PACK_BYTES)?;
            contents.insert(entry.name, bytes.into());
        }
    }
    Ok(())
}

/// Reads one file, which may be at most as large as a pack with its lists.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Problem> {
    read_within(path, 0, limits::PACK_WITH_LISTS_BYTES).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::in_file(path, format!("cannot read the pack: {error}"))
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than {}", mebibytes(limit)))
}

/// Reads a regular file that must fit into `limit` bytes, of which `used` are taken already.
fn read_within(path: &Path, used: u64, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other(format!("{} is not a regular file", path.display())));
    }
    let room = limit.saturating_sub(used);
    let mut bytes = Vec::with_capacity(metadata.len().min(room) as usize);
    let length = fs::File::open(path)?.take(room + 1).read_to_end(&mut bytes)?;
    if length as u64 > room { Err(too_large(limit)) } else { Ok(bytes) }
}

#[cfg(test)]
mod tests {
    use crate::pack::Pack;

    #[test]
    fn a_built_in_pack_has_the_digest_of_its_files() {
        for pack in Pack::built_in() {
            assert_eq!(pack.info.digest, pack.files.digest(), "{}", pack.info.name);
        }
    }
}
