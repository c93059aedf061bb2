//! Packages as zip and tar archives, read in memory. Nothing is ever written to disk.

mod inner;
mod link;
mod tar;
mod zip;

use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use soulsieve_base::limits::{self, mebibytes};

pub(crate) use self::link::Link;
use super::{Builder, Package, open_without_following, read_exactly};

const SUFFIXES: [(Archive, &[&str]); 4] = [
    (Archive::Zip, &[".zip", ".skill"]),
    (Archive::Tar, &[".tar"]),
    (Archive::TarGz, &[".tar.gz", ".tgz"]),
    (Archive::Other, &[".tar.xz", ".txz", ".tar.bz2", ".tbz2", ".tar.zst", ".7z", ".rar"]),
];

/// The format of an archive that holds a package.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Archive {
    /// A `.zip` or `.skill` file.
    Zip,
    /// A `.tar` file.
    Tar,
    /// A `.tar.gz` or `.tgz` file.
    TarGz,
    /// A format that is not read, such as `.7z`. Such a file may hold a package, so it must not be
    /// ignored.
    Other,
}

impl Archive {
    /// The format that the end of a file's name stands for, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        SUFFIXES.into_iter().find_map(|(format, suffixes)| {
            suffixes.iter().any(|suffix| name.ends_with(suffix)).then_some(format)
        })
    }

    /// Reads the archive at `path` in memory, as a package called `name`. Whatever cannot be read
    /// makes the package's scan incomplete.
    pub fn unpack(self, name: String, path: &Path) -> Package {
        match open_without_following(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => self.read(name, file, size),
            Err(error) => Package::unreadable(name, &format!("cannot be read: {error}")),
        }
    }

    /// Works like [`Self::unpack`], for an archive of `size` bytes that comes from `source`.
    pub fn read(self, name: String, source: impl Read, size: u64) -> Package {
        let mut builder = Builder::default();
        let read = match self {
            Self::Other => {
                return Package::unreadable(name, "not read: repack it as .zip, .tar or .tar.gz");
            }
            _ if size > limits::ARCHIVE_BYTES => Err(too_large()),
            Self::Zip => read_exactly(source, size).and_then(|bytes| builder.read_zip(&bytes)),
            Self::Tar => builder.read_tar(BufReader::new(source)),
            Self::TarGz => builder.read_tar(MultiGzDecoder::new(BufReader::new(source))),
        };
        builder.end_archive(&read);
        builder.strip_common_folder();
        let package = builder.finish(name);
        if read.is_ok() && package.files.is_empty() && package.unread.is_empty() {
            return Package::unreadable(package.name, "the archive holds no files");
        }
        Package { whole: read.is_ok(), ..package }
    }
}

impl Builder {
    fn end_archive(&mut self, read: &io::Result<()>) {
        self.resolve_links();
        if let Err(error) = read {
            let cause: String = error.to_string().chars().take(200).collect();
            self.note(None, &format!("the archive was not read to its end: {cause}"));
        }
    }
}

/// An entry's path as text.
fn decode_path(bytes: &[u8]) -> io::Result<String> {
    if bytes.len() > limits::PATH_BYTES {
        return Err(io::Error::other(format!(
            "a path is longer than {} bytes",
            limits::PATH_BYTES
        )));
    }
    // Invalid bytes are percent-encoded, so that names in a legacy encoding stay distinct.
    let mut path = String::new();
    for chunk in bytes.utf8_chunks() {
        path.push_str(chunk.valid());
        path.extend(chunk.invalid().iter().copied().map(percent_encoding::percent_encode_byte));
    }
    Ok(path)
}

fn too_large() -> io::Error {
    io::Error::other(format!("it holds more than {}", mebibytes(limits::ARCHIVE_BYTES)))
}
