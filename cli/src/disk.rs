//! Reads and writes files, with errors that name them. A file appears whole or not at all.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Context;
pub use soulsieve_base::disk::read_text;
use soulsieve_base::disk::{Access, write_atomically};

pub fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    replace(path, bytes, Access::Usual)
}

/// Writes a file that only its owner can read.
pub fn write_private(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    replace(path, bytes, Access::Private)
}

pub fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> anyhow::Result<()> {
    for (name, bytes) in files {
        write(&folder.join(name), bytes)?;
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8], access: Access) -> anyhow::Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all);
    written
        .and_then(|()| write_atomically(path, bytes, access))
        .with_context(|| format!("cannot write {}", path.display()))
}
