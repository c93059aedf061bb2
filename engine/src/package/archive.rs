//! Packages as zip and tar archives, read in memory. Nothing is ever written to disk.

use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceEntry};

use super::{Builder, Package, open_without_following, read_exactly};
use crate::limits::{self, mebibytes};

/// A zip entry may be followed by this much: its sizes and checksum. No entry fits in it.
const DESCRIPTOR_BYTES: u64 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Archive {
    Zip,
    Tar,
    TarGz,
}

impl Archive {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        [(".zip", Self::Zip), (".tar", Self::Tar), (".tar.gz", Self::TarGz), (".tgz", Self::TarGz)]
            .into_iter()
            .find_map(|(suffix, format)| name.ends_with(suffix).then_some(format))
    }

    pub(crate) fn unpack(self, name: String, path: &Path) -> Package {
        match open_without_following(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => self.read(name, file, size),
            Err(error) => Package::unreadable(name, &format!("cannot be read: {error}")),
        }
    }

    pub(crate) fn read(self, name: String, source: impl Read, size: u64) -> Package {
        let mut builder = Builder::default();
        let read = match self {
            _ if size > limits::ARCHIVE_BYTES => Err(too_large()),
            Self::Zip => read_exactly(source, size).and_then(|bytes| builder.read_zip(&bytes)),
            Self::Tar => builder.read_tar(BufReader::new(source)),
            Self::TarGz => builder.read_tar(MultiGzDecoder::new(BufReader::new(source))),
        };
        if let Err(error) = &read {
            let cause: String = error.to_string().chars().take(200).collect();
            builder.note(None, &format!("the archive was not read to its end: {cause}"));
        }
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
    fn read_tar(&mut self, source: impl Read) -> io::Result<()> {
        // Skipping an entry means unpacking it too, so a bomb is stopped here and not file by file.
        let mut archive = tar::Archive::new(source.take(limits::ARCHIVE_BYTES + 1));
        // Some tools read on past the end marker.
        archive.set_ignore_zeros(true);
        let read = self.read_tar_entries(&mut archive);
        if archive.into_inner().limit() == 0 { Err(too_large()) } else { read }
    }

    fn read_tar_entries(&mut self, archive: &mut tar::Archive<impl Read>) -> io::Result<()> {
        for entry in archive.entries()? {
            // The library's message quotes the bytes that it took for a header.
            let entry = entry
                .map_err(|_| io::Error::other("it is damaged, cut short or no tar archive"))?;
            let (kind, size, path) =
                (entry.header().entry_type(), entry.size(), path(&entry.path_bytes())?);
            if kind.is_pax_global_extensions()
                || size == 0 && (kind.is_dir() || path.ends_with('/'))
            {
                continue;
            } else if !self.has_room() {
                break;
            } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.give(&path, size, || read_exactly(entry, size));
            } else if kind.is_symlink() || kind.is_hard_link() {
                self.give(&path, 0, || Err(link()));
            } else {
                self.give(&path, 0, || Err(io::Error::other("it is a device, pipe or socket")));
            }
        }
        Ok(())
    }

    fn read_zip(&mut self, bytes: &[u8]) -> io::Result<()> {
        let archive = ZipArchive::from_slice(bytes)
            .map_err(|_| io::Error::other("it is damaged, cut short or no zip archive"))?;
        // Folders count too, since each costs memory here.
        let records = archive.entries().take(2 * limits::PACKAGE_FILES + 1);
        let mut records = records.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
        let is_listed_in_full = records.len() <= 2 * limits::PACKAGE_FILES;
        records.sort_by_key(ZipFileHeaderRecord::local_header_offset);
        let (mut end, mut has_gaps) = (0, false);
        for record in &records {
            let entry = archive.get_entry(record.wayfinder()).map_err(io::Error::other)?;
            let gap = (record.local_header_offset().checked_sub(end))
                .ok_or_else(|| io::Error::other("its entries overlap, as in a zip bomb"))?;
            (end, has_gaps) = (entry.compressed_data_range().1, has_gaps || gap > DESCRIPTOR_BYTES);
            let (name, size) =
                (path(record.file_path().as_bytes())?, record.uncompressed_size_hint());
            // Tools that unpack from a stream go by the name in front of the data.
            if entry.local_header().file_path().as_bytes() != record.file_path().as_bytes() {
                self.note(Some(&name), "the archive also gives it another name");
            }
            if !record.is_dir() || size > 0 {
                self.give(&name, size, || inflate(record, &entry));
            }
        }
        if !is_listed_in_full {
            Err(io::Error::other(format!("it has more than {} entries", 2 * limits::PACKAGE_FILES)))
        } else if has_gaps || archive.directory_offset().saturating_sub(end) > DESCRIPTOR_BYTES {
            Err(unlisted())
        } else {
            Ok(())
        }
    }
}

fn inflate(record: &ZipFileHeaderRecord<'_>, entry: &ZipSliceEntry<'_>) -> io::Result<Vec<u8>> {
    let (size, mut data) = (record.uncompressed_size_hint(), entry.data());
    let bytes = match record.compression_method() {
        _ if record.mode().is_symlink() => return Err(link()),
        _ if record.flags().is_encrypted() => return Err(io::Error::other("it is encrypted")),
        CompressionMethod::STORE => read_exactly(&mut data, size)?,
        CompressionMethod::DEFLATE => read_exactly(DeflateDecoder::new(&mut data), size)?,
        other => return Err(io::Error::other(format!("it is packed with {other}; use deflate"))),
    };
    if !data.is_empty() {
        Err(unlisted())
    } else if crc32fast::hash(&bytes) != record.crc32() {
        Err(io::Error::other("its checksum is wrong"))
    } else {
        Ok(bytes)
    }
}

fn path(bytes: &[u8]) -> io::Result<String> {
    if bytes.len() > limits::PATH_BYTES {
        return Err(io::Error::other(format!(
            "a path is longer than {} bytes",
            limits::PATH_BYTES
        )));
    }
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

fn too_large() -> io::Error {
    io::Error::other(format!("it holds more than {}", mebibytes(limits::ARCHIVE_BYTES)))
}

fn link() -> io::Error {
    io::Error::other("it is a link, which was not followed")
}

fn unlisted() -> io::Error {
    io::Error::other("it holds data that the archive's directory does not list")
}
