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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Archive {
    Zip,
    Tar,
    TarGz,
    /// It is not read, but may hold a package, and so must not be passed by.
    Other,
}

impl Archive {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        SUFFIXES.into_iter().find_map(|(format, suffixes)| {
            suffixes.iter().any(|suffix| name.ends_with(suffix)).then_some(format)
        })
    }

    pub fn unpack(self, name: String, path: &Path) -> Package {
        match open_without_following(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => self.read(name, file, size),
            Err(error) => Package::unreadable(name, &format!("cannot be read: {error}")),
        }
    }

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
        builder.unwrap_folder();
        match builder.finish(name) {
            empty if read.is_ok() && empty.files.is_empty() && empty.unread.is_empty() => {
                Package::unreadable(empty.name, "the archive holds no files")
            }
            package => Package { whole: read.is_ok(), ..package },
        }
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

fn path(bytes: &[u8]) -> io::Result<String> {
    if bytes.len() > limits::PATH_BYTES {
        return Err(io::Error::other(format!(
            "a path is longer than {} bytes",
            limits::PATH_BYTES
        )));
    }
    // Names in a legacy encoding must stay apart.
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
