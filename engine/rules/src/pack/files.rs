//! The bytes of a pack, before any of them is parsed.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use soulsieve_base::limits::{self, mebibytes};
use soulsieve_package::{EntryType, list_folder};

use super::bundle;
use super::contents::{Contents, MAIN_FILE, belongs_in_pack};
use super::problem::{Problem, Source};

#[derive(Debug, Clone)]
pub struct PackFiles {
    /// The folder or the file, as messages name it.
    pub origin: PathBuf,
    is_one_file: bool,
    /// With Unix line ends, however Git has checked them out.
    pub contents: Contents,
    /// The digest of the files as they were saved, if that is another. Pins of it still hold.
    pub(super) digest_as_saved: Option<String>,
}

impl PackFiles {
    pub(super) fn embedded(name: &str, files: &[soulsieve_rulepacks::File]) -> Self {
        let contents = files.iter().map(|file| (file.name.to_owned(), file.bytes.into())).collect();
        Self::new(name.as_ref(), false, contents)
    }

    fn new(origin: &Path, is_one_file: bool, mut contents: Contents) -> Self {
        let is_text = |name: &str| !name.ends_with(".weights");
        let converted: Vec<_> = (contents.iter().filter(|(name, _)| is_text(name)))
            .filter_map(|(name, bytes)| Some((name.clone(), with_unix_line_ends(bytes)?.into())))
            .collect();
        let digest_as_saved = (!converted.is_empty()).then(|| digest_of(&contents));
        contents.extend(converted);
        Self { origin: origin.to_owned(), is_one_file, contents, digest_as_saved }
    }

    /// A bundle, or else the pack's only file.
    pub fn from_bytes(origin: &Path, bytes: Vec<u8>) -> Result<Self, Problem> {
        let is_one_file = !bundle::is_bundle(&bytes);
        let contents = match is_one_file {
            true => [(MAIN_FILE.to_owned(), bytes.into())].into(),
            false => bundle::read(&bytes).map_err(|error| unreadable(origin, &error))?,
        };
        Ok(Self::new(origin, is_one_file, contents))
    }

    pub fn read(path: &Path) -> Result<Self, Problem> {
        if !path.is_dir() {
            return Self::from_bytes(path, read_file(path)?);
        } else if !path.join(MAIN_FILE).exists() {
            return Err(Problem::in_file(path, format!("this folder has no {MAIN_FILE}")));
        }
        let mut contents = Contents::new();
        read_folder(path, "", &mut contents, &mut { limits::PACK_BYTES })
            .map_err(|error| unreadable(path, &error))?;
        Ok(Self::new(path, false, contents))
    }

    pub fn to_bundle(&self) -> io::Result<Vec<u8>> {
        bundle::write(&self.contents)
    }

    /// Every file but the weights, as text.
    pub(super) fn sources(&self) -> impl Iterator<Item = Result<Source, Problem>> {
        self.contents.iter().filter(|(name, _)| !name.ends_with(".weights")).map(|(name, bytes)| {
            let path = if self.is_one_file { self.origin.clone() } else { self.origin.join(name) };
            match encoding_rs::UTF_8.decode(bytes) {
                (text, _, false) => Ok(Source { name: name.clone(), path, text: text.into() }),
                (_, encoding, true) => Err(Problem::in_file(
                    &path,
                    format!("the file is not valid {}", encoding.name()),
                )),
            }
        })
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

/// `None` if they have them, or are not UTF-8.
pub(super) fn with_unix_line_ends(bytes: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(bytes, b"\r\n")?;
    Some(str::from_utf8(bytes).ok()?.replace("\r\n", "\n").into_bytes())
}

fn read_folder(
    folder: &Path,
    prefix: &str,
    contents: &mut Contents,
    room: &mut u64,
) -> io::Result<()> {
    for entry in list_folder(folder, prefix)? {
        if entry.file_name().starts_with('.') {
            continue;
        } else if entry.is == EntryType::Folder {
            read_folder(&entry.path, &format!("{}/", entry.name), contents, room)?;
        } else if belongs_in_pack(&entry.name) {
            contents.insert(entry.name, read_within(&entry.path, room)?.into());
        }
    }
    Ok(())
}

/// One file of at most a pack's size.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Problem> {
    read_within(path, &mut { limits::PACK_BYTES }).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::in_file(path, format!("cannot read the pack: {error}"))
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
