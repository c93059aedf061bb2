//! Reads and writes files, with errors that name them. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

/// The largest configuration, list or key that is read.
const TEXT_BYTES: u64 = 16 << 20;

pub fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(TEXT_BYTES + 1).read_to_end(&mut bytes);
    let length = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        length as u64 <= TEXT_BYTES,
        "{} is larger than {} MiB",
        path.display(),
        TEXT_BYTES >> 20
    );
    let (text, encoding, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_garbled, "{} is not valid {}; save it as UTF-8", path.display(), encoding.name());
    Ok(text.into_owned())
}

pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    replace(path, bytes, 0o666)
}

/// For the owner's eyes alone.
pub fn write_private(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    replace(path, bytes, 0o600)
}

pub fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> anyhow::Result<()> {
    files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

fn replace(
    path: &Path,
    bytes: &[u8],
    #[cfg_attr(not(unix), allow(unused))] mode: u32,
) -> anyhow::Result<()> {
    let write = || {
        let folder =
            std::path::absolute(path)?.parent().context("it is not a file's name")?.to_owned();
        fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        let mut file = builder.tempfile_in(folder)?;
        file.write_all(bytes)?;
        if let Ok(earlier) = fs::metadata(path) {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failed| anyhow::Error::from(failed.error))
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
