//! A pack as one file: a plain tar archive of its folder.

use std::io::{self, Read};

use super::contents::Contents;

/// The error for an entry that does not belong in a bundle.
pub(super) fn stray(name: &str) -> io::Error {
    io::Error::other(format!(
        "it holds a stray entry, {name}; build it with `soulsieve rules pack`"
    ))
}

pub(super) fn is_bundle(bytes: &[u8]) -> bool {
    infer::archive::is_tar(bytes)
}

/// Only names and contents go in, so the same pack gives the same bytes on every machine.
pub(super) fn write(contents: &Contents) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in contents {
        let mut header = tar::Header::new_ustar();
        header.set_mode(0o644);
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, &bytes[..])?;
    }
    archive.into_inner()
}

pub(super) fn read(bytes: &[u8]) -> io::Result<Contents> {
    let mut contents = Contents::new();
    for entry in tar::Archive::new(bytes).entries()? {
        let mut entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        // A sparse entry could unfold to any size.
        if !entry.header().entry_type().is_file() || contents.contains_key(&name) {
            return Err(stray(&name));
        }
        let mut bytes = Vec::new();
        if entry.read_to_end(&mut bytes)? as u64 != entry.size() {
            return Err(io::Error::other("it is cut short"));
        }
        contents.insert(name, bytes.into());
    }
    Ok(contents)
}
