//! Reads and writes soulsieve's own files. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::limits::{self, mebibytes};

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is larger than {}", .0.display(), mebibytes(limits::SETTINGS_BYTES))]
    TooLarge(PathBuf),
    #[error("{} is not valid {encoding}; save it as UTF-8", path.display())]
    Garbled { path: PathBuf, encoding: &'static str },
}

/// Reads a configuration, a list or a key as text, up to [`limits::SETTINGS_BYTES`].
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    let length = File::open(path)
        .and_then(|file| file.take(limits::SETTINGS_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|source| ReadError::Unreadable { path: path.to_owned(), source })?;
    if length as u64 > limits::SETTINGS_BYTES {
        return Err(ReadError::TooLarge(path.to_owned()));
    }
    let (text, encoding, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if is_garbled {
        return Err(ReadError::Garbled { path: path.to_owned(), encoding: encoding.name() });
    }
    Ok(text.into_owned())
}

/// Who may use a file that is written. Only Unix has these modes.
#[derive(Debug, Clone, Copy)]
pub enum Access {
    /// The file keeps the mode of the file that it replaces. A new file gets what the umask allows.
    Usual,
    /// The file keeps the mode of the file that it replaces. A new file is for its owner alone.
    Private,
    /// The file gets this mode, whatever was there before.
    Exactly(u32),
}

/// Writes a file beside `path`, and moves it there in one step.
pub fn write_atomically(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or_else(|| io::Error::other("it is not a file's name"))?;
    write_atomically_via(folder, &path, bytes, access)
}

/// Works like [`write_atomically`], but writes the temporary file in `scratch`, where a process
/// that is killed leaves it.
pub fn write_atomically_via(
    scratch: &Path,
    path: &Path,
    bytes: &[u8],
    access: Access,
) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    if let (Access::Usual, Some(anyone)) = (access, permissions(0o666)) {
        builder.permissions(anyone);
    }
    let mut file = builder.tempfile_in(scratch)?;
    file.write_all(bytes)?;
    let wanted = match access {
        Access::Exactly(mode) => permissions(mode & 0o777),
        Access::Usual | Access::Private => fs::metadata(path).ok().map(|old| old.permissions()),
    };
    if let Some(wanted) = wanted {
        file.as_file().set_permissions(wanted)?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Makes a folder and its parents, which only their owner may use.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

#[cfg(unix)]
fn permissions(mode: u32) -> Option<fs::Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn permissions(_mode: u32) -> Option<fs::Permissions> {
    None
}
