//! An archive inside a package. Its entries become files of the package, below the archive's path.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use soulsieve_base::limits;

use super::Archive;
use crate::{Builder, File};

/// The extensions of zip archives that hold source and settings. Archives of compiled code, such as
/// `.jar`, are not opened, since each entry would only be reported as binary.
const ZIP_BY_OTHER_NAMES: [&str; 4] = [".whl", ".mcpb", ".dxt", ".vsix"];

/// How a file in a package is packed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Packing {
    Zip,
    Tar,
    TarGz,
    /// A single gzipped file.
    Gz,
}

impl Archive {
    /// How a file in a package is packed, if it is an archive. The file's name and its first bytes
    /// must agree.
    pub(crate) fn packing_of(path: &str, bytes: &[u8]) -> Option<Packing> {
        let has_suffix = |suffix: &&str| path.to_ascii_lowercase().ends_with(suffix);
        if infer::archive::is_zip(bytes) {
            let is_named = Self::named(path) == Some(Self::Zip);
            (is_named || ZIP_BY_OTHER_NAMES.iter().any(has_suffix)).then_some(Packing::Zip)
        } else if infer::archive::is_gz(bytes) {
            let is_tar = Self::named(path) == Some(Self::TarGz);
            if is_tar { Some(Packing::TarGz) } else { has_suffix(&".gz").then_some(Packing::Gz) }
        } else {
            (infer::archive::is_tar(bytes) && has_suffix(&".tar")).then_some(Packing::Tar)
        }
    }
}

impl Builder {
    pub(crate) fn add_archive(&mut self, packing: Packing, path: String, bytes: Vec<u8>) {
        // The archive's own headers and comments may hold text too.
        self.add(File::passed_over(path.clone(), "archive", &bytes));
        if self.archive_depth >= limits::ARCHIVE_DEPTH {
            let limit = limits::ARCHIVE_DEPTH;
            let why = format!("nested more than {limit} archives deep, so it was not read");
            self.note(Some(&path), &why);
            return;
        }
        let mut inner = self.for_inner_archive();
        let read = match packing {
            Packing::Zip => inner.read_zip(&bytes),
            Packing::Tar => inner.read_tar(&bytes[..]),
            Packing::TarGz => inner.read_tar(MultiGzDecoder::new(&bytes[..])),
            Packing::Gz => inner.read_gz(&path, &bytes),
        };
        inner.end_archive(&read);
        self.merge_inner_archive(&path, inner);
    }

    fn read_gz(&mut self, path: &str, packed: &[u8]) -> io::Result<()> {
        let room = limits::ARCHIVE_BYTES.saturating_sub(self.streamed).min(limits::FILE_BYTES);
        let mut bytes = Vec::new();
        let read = MultiGzDecoder::new(packed).take(room + 1).read_to_end(&mut bytes);
        self.streamed += bytes.len() as u64;
        if read? as u64 > room {
            return Err(io::Error::other("it unpacks to more than a package may hold in one file"));
        }
        let name = path.rsplit('/').next().unwrap_or_default();
        self.add_untrusted(&name[..name.len() - ".gz".len()], bytes.len() as u64, || Ok(bytes));
        Ok(())
    }
}
