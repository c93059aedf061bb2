//! Puts a package's files in a folder's place, in one step.

use std::path::Path;
use std::{fs, io};

use soulsieve_base::disk::{Access, write_atomically};

use crate::names::path_of;
use crate::state::Item;
use crate::{Fallible, State, cannot};

/// Hosts pass over a hidden folder, and look for no skill two levels down in it.
const STAGING_PREFIX: &str = ".soulsieve-staging-";

impl State {
    /// Writes its files into a new folder. Of their modes only the right to run is kept.
    pub fn write_to(&self, folder: &Path) -> Fallible<()> {
        fs::create_dir_all(folder).map_err(cannot("write", folder))?;
        // Nothing is written after a link, and so nothing through one.
        let (links, others): (Vec<_>, Vec<_>) =
            self.items.iter().partition(|(_, item)| matches!(item, Item::Link { .. }));
        for (name, item) in others.into_iter().chain(links) {
            let path = folder.join(path_of(name));
            self.write_item(item, &path).map_err(cannot("copy", &path_of(name)))?;
        }
        Ok(())
    }

    fn write_item(&self, item: &Item, path: &Path) -> io::Result<()> {
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        match item {
            Item::File { sha256, mode } => {
                let mode = if mode & 0o100 == 0 { 0o644 } else { 0o755 };
                write_atomically(path, &self.blobs[sha256], Access::Exactly(mode))
            }
            #[cfg(unix)]
            Item::Link { target } => std::os::unix::fs::symlink(path_of(target), path),
            _ => Err(io::Error::other("only regular files and links can be copied")),
        }
    }

    /// Makes `shelf/name` hold these files and no others. Until that is so, what was there stays as it is.
    ///
    /// No other process may be installing on this shelf, since what a killed one has left behind is removed.
    pub fn install(&self, shelf: &Path, name: &str) -> Fallible<()> {
        let entries = fs::read_dir(shelf).map_err(cannot("read", shelf))?.flatten();
        for left in
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX))
        {
            fs::remove_dir_all(left.path()).map_err(cannot("remove", &left.path()))?;
        }
        let staging = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(shelf)
            .map_err(cannot("write to", shelf))?;
        let (new, target) = (staging.path().join("new").join(name), shelf.join(name));
        self.write_to(&new)?;
        let moved = if target.symlink_metadata().is_ok() {
            exchange(&new, &target)
        } else {
            fs::rename(&new, &target)
        };
        moved.map_err(cannot("replace", &target))
    }
}

/// Afterwards `new` may hold what `target` did.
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
    // Windows and some file systems cannot exchange two folders, so there the target is missing for a moment.
    let old = new.with_file_name(".old");
    fs::rename(target, &old)?;
    fs::rename(new, target).inspect_err(|_| drop(fs::rename(&old, target)))
}
