//! Puts a package's files in a folder's place, in one step.

use std::path::Path;
use std::{fs, io};

use soulsieve_base::disk::{Access, write_atomically};

use crate::names::decode_path;
use crate::state::Item;
use crate::{Result, State, cannot};

/// The staging folder is hidden, since hosts pass over a hidden folder, and look for no skill two
/// levels down in it.
const STAGING_PREFIX: &str = ".soulsieve-staging-";

impl State {
    /// Writes the files into a new folder. Of their modes, only the executable bit is kept.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(cannot("write", folder))?;
        // Links are made last, so that nothing is written through a link.
        let (links, others): (Vec<_>, Vec<_>) =
            self.items.iter().partition(|(_, item)| matches!(item, Item::Link { .. }));
        for (name, item) in others.into_iter().chain(links) {
            let path = folder.join(decode_path(name));
            self.write_item(item, &path).map_err(cannot("copy", &decode_path(name)))?;
        }
        Ok(())
    }

    fn write_item(&self, item: &Item, path: &Path) -> io::Result<()> {
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent)?;
        }
        match item {
            Item::File { sha256, mode } => {
                let mode = if mode & 0o100 == 0 { 0o644 } else { 0o755 };
                write_atomically(path, &self.blobs[sha256], Access::Exactly(mode))
            }
            #[cfg(unix)]
            Item::Link { target } => std::os::unix::fs::symlink(decode_path(target), path),
            _ => Err(io::Error::other("only regular files and links can be copied")),
        }
    }

    /// Makes `parent/name` hold these files and no others. Until that succeeds, what was there
    /// stays as it is.
    ///
    /// No other process may be installing into `parent`, since this removes the staging folders
    /// that a killed process has left behind.
    pub fn install(&self, parent: &Path, name: &str) -> Result<()> {
        let entries = fs::read_dir(parent).map_err(cannot("read", parent))?.flatten();
        for entry in entries {
            if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) {
                fs::remove_dir_all(entry.path()).map_err(cannot("remove", &entry.path()))?;
            }
        }
        let staging = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(parent)
            .map_err(cannot("write to", parent))?;
        let new = staging.path().join("new").join(name);
        let target = parent.join(name);
        self.write_to(&new)?;
        let moved = if target.symlink_metadata().is_ok() {
            exchange(&new, &target)
        } else {
            fs::rename(&new, &target)
        };
        moved.map_err(cannot("replace", &target))
    }
}

/// Moves `new` to `target`, atomically where the system can. Afterwards `new` may hold what
/// `target` did.
fn exchange(new: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if rustix::fs::renameat_with(
        rustix::fs::CWD,
        new,
        rustix::fs::CWD,
        target,
        rustix::fs::RenameFlags::EXCHANGE,
    )
    .is_ok()
    {
        return Ok(());
    }
    // Windows and some file systems cannot exchange two folders, so there the target is missing for
    // a moment.
    let old = new.with_file_name(".old");
    fs::rename(target, &old)?;
    fs::rename(new, target).inspect_err(|_| drop(fs::rename(&old, target)))
}
