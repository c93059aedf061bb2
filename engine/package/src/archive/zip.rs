//! Reads zip archives, and notices where another tool would unpack something else.

use std::io;

use flate2::bufread::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceEntry};
use soulsieve_base::limits;

use super::{Link, decode_path};
use crate::{Builder, read_exactly};

/// An entry may be followed by this many bytes, for its sizes and checksum. No further entry fits
/// in so few.
const DESCRIPTOR_BYTES: u64 = 24;
/// The most entries that are read. Folders count too, since each costs memory here.
const MOST_ENTRIES: usize = 2 * limits::PACKAGE_FILES;
/// A Unicode Path field begins with a version and a checksum.
const UNICODE_PATH_AT: usize = 5;

impl Builder {
    pub(crate) fn read_zip(&mut self, bytes: &[u8]) -> io::Result<()> {
        let archive = ZipArchive::from_slice(bytes)
            .map_err(|_| io::Error::other("it is damaged, cut short or no zip archive"))?;
        let records = archive.entries().take(MOST_ENTRIES + 1);
        let mut records = records.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
        records.sort_by_key(ZipFileHeaderRecord::local_header_offset);
        let mut end = 0;
        let mut hides_data = false;
        for record in &records {
            let entry = archive.get_entry(record.wayfinder()).map_err(io::Error::other)?;
            let gap = record
                .local_header_offset()
                .checked_sub(end)
                .ok_or_else(|| io::Error::other("its entries overlap, as in a zip bomb"))?;
            end = entry.compressed_data_range().1;
            hides_data |= gap > DESCRIPTOR_BYTES || local_header_disagrees(record, &entry);
            let name = decode_path(record.file_path().as_bytes())?;
            let size = record.uncompressed_size_hint();
            if str::from_utf8(record.file_path().as_bytes()).is_err() {
                self.note(Some(&name), "its name is in a legacy encoding, so what it is called once unpacked is not known; repack the archive with UTF-8 names");
            } else if has_another_name(record, &entry) {
                self.note(Some(&name), "the archive also gives it another name");
            }
            if record.is_dir() && size == 0 {
                hides_data |= !entry.data().is_empty() && inflate(record, &entry).is_err();
            } else if record.mode().is_symlink() {
                // An absolute target is never followed, so `/` stands for a target that is not
                // known.
                let target = link_target(record, &entry).unwrap_or("/".into());
                self.add_link(Link { path: name, target });
            } else {
                self.add_untrusted(&name, size, || inflate(record, &entry));
            }
        }
        if records.len() > MOST_ENTRIES {
            Err(io::Error::other(format!("it has more than {MOST_ENTRIES} entries")))
        } else if hides_data || archive.directory_offset().saturating_sub(end) > DESCRIPTOR_BYTES {
            Err(unlisted_data_error())
        } else {
            Ok(())
        }
    }
}

/// The target of a symbolic link, which is the entry's content.
fn link_target(record: &ZipFileHeaderRecord<'_>, entry: &ZipSliceEntry<'_>) -> Option<String> {
    if record.uncompressed_size_hint() > limits::PATH_BYTES as u64 {
        return None;
    }
    decode_path(&inflate(record, entry).ok()?).ok()
}

/// Whether another tool would give the entry another name. Tools that unpack from a stream go by
/// the name in front of the data, and `unzip` goes by an extra field.
fn has_another_name(record: &ZipFileHeaderRecord<'_>, entry: &ZipSliceEntry<'_>) -> bool {
    let local = entry.local_header();
    let name = record.file_path();
    let mut fields = record.extra_fields().chain(local.extra_fields());
    local.file_path().as_bytes() != name.as_bytes()
        || fields.any(|(id, field)| {
            id == ExtraFieldId::INFO_ZIP_UNICODE_PATH
                && field.get(UNICODE_PATH_AT..) != Some(name.as_bytes())
        })
}

/// Whether the header in front of the data disagrees with the directory about where the data ends.
/// A tool that believes that header could find a further entry inside the data.
fn local_header_disagrees(record: &ZipFileHeaderRecord<'_>, entry: &ZipSliceEntry<'_>) -> bool {
    let local = entry.local_header();
    let size = local.compressed_size_hint();
    let is_given_elsewhere =
        size == u64::from(u32::MAX) || size == 0 && local.flags().has_data_descriptor();
    local.compression_method() != record.compression_method()
        || size != record.compressed_size_hint() && !is_given_elsewhere
}

fn inflate(record: &ZipFileHeaderRecord<'_>, entry: &ZipSliceEntry<'_>) -> io::Result<Vec<u8>> {
    if record.flags().is_encrypted() {
        return Err(io::Error::other("it is encrypted"));
    }
    let size = record.uncompressed_size_hint();
    let mut data = entry.data();
    let bytes = match record.compression_method() {
        CompressionMethod::STORE => read_exactly(&mut data, size)?,
        CompressionMethod::DEFLATE => read_exactly(DeflateDecoder::new(&mut data), size)?,
        other => return Err(io::Error::other(format!("it is packed with {other}; use deflate"))),
    };
    if !data.is_empty() {
        Err(unlisted_data_error())
    } else if crc32fast::hash(&bytes) != record.crc32() {
        Err(io::Error::other("its checksum is wrong"))
    } else {
        Ok(bytes)
    }
}

fn unlisted_data_error() -> io::Error {
    io::Error::other("it holds data that the archive's directory does not list")
}
