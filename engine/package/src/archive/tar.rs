//! Reads tar archives.

use std::io::{self, Read};

use soulsieve_base::limits;

use super::{Link, decode_path, too_large};
use crate::{Builder, read_exactly};

impl Builder {
    pub(super) fn read_tar(&mut self, source: impl Read) -> io::Result<()> {
        // Skipping an entry means unpacking it too, so a bomb is stopped here and not file by file.
        let room = limits::ARCHIVE_BYTES.saturating_sub(self.streamed) + 1;
        let mut archive = tar::Archive::new(source.take(room));
        // Some tools read on past the end marker.
        archive.set_ignore_zeros(true);
        let read = self.read_tar_entries(&mut archive);
        let left = archive.into_inner().limit();
        self.streamed += room - left;
        if left == 0 { Err(too_large()) } else { read }
    }

    fn read_tar_entries(&mut self, archive: &mut tar::Archive<impl Read>) -> io::Result<()> {
        for entry in archive.entries()? {
            // The library's message quotes the bytes that it took for a header.
            let mut entry = entry
                .map_err(|_| io::Error::other("it is damaged, cut short or no tar archive"))?;
            let kind = entry.header().entry_type();
            let size = entry.size();
            let path = decode_path(&entry.path_bytes())?;
            if kind.is_pax_global_extensions() {
                if changes_later_entries(&mut entry)? {
                    self.note(
                        None,
                        "a global header gives the archive's files another name or size",
                    );
                }
            } else if size == 0 && (kind.is_dir() || kind.is_file() && path.ends_with('/')) {
                continue;
            } else if !self.has_room() {
                break;
            } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.add_untrusted(&path, size, || read_exactly(entry, size));
            } else if kind.is_symlink() || kind.is_hard_link() {
                let target = decode_path(&entry.link_name_bytes().unwrap_or_default())?;
                let is_hard = kind.is_hard_link();
                self.add_link(if is_hard {
                    Link::hard(path, &target)
                } else {
                    Link { path, target }
                });
            } else {
                self.add_untrusted(&path, 0, || {
                    Err(io::Error::other("it is a device, pipe or socket"))
                });
            }
        }
        Ok(())
    }
}

/// Whether a global header changes the entries after it. GNU tar obeys such a header, and the
/// library does not. `git archive` writes a harmless one.
fn changes_later_entries(header: &mut tar::Entry<'_, impl Read>) -> io::Result<bool> {
    const HARMLESS: [&str; 9] =
        ["comment", "charset", "atime", "ctime", "mtime", "uid", "gid", "uname", "gname"];
    let mut records = header.pax_extensions()?.into_iter().flatten();
    Ok(!records.all(|record| {
        record.is_ok_and(|record| record.key().is_ok_and(|key| HARMLESS.contains(&key)))
    }))
}
