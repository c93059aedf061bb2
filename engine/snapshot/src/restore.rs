//! Puts a snapshot's files back.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use soulsieve_base::disk::{Access, write_atomically_via};
use soulsieve_package::{EntryType, list_folder};

use crate::names::decode_path;
use crate::state::Item;
use crate::{Difference, Edit, History, IntegrityError, Reason, Result, State, Version, cannot};

impl History {
    /// Makes the package's files those of `version`, after saving the present files. Returns the
    /// snapshot of the present files, if anything had to change, and the differences that were
    /// undone. What the snapshot cannot bring back is not touched, and is named in an error once
    /// the rest is done.
    pub fn restore(
        &self,
        version: &Version,
        with_memory: bool,
        reason: Reason,
    ) -> Result<(Option<Version>, Vec<Difference>)> {
        let wanted = self.load(version)?;
        fs::create_dir_all(&self.package).map_err(cannot("restore", &self.package))?;
        let (present, mut faults) = State::read_best_effort(&self.package, &wanted.items)?;
        let mut undone = present.since(&wanted);
        undone.retain(|difference| with_memory || !difference.expected);
        let saved = if undone.is_empty() { None } else { Some(self.save(&present, reason)?) };
        // Removals come first: an added link or file may stand where a folder belongs.
        let (added, others): (Vec<_>, Vec<_>) =
            undone.iter().partition(|difference| difference.change == Edit::Added);
        // A failure at one path must not stop the other paths from being restored.
        for Difference { path, .. } in added.into_iter().chain(others) {
            if let Err(error) = self.restore_item(path, &present, &wanted) {
                faults.push(cannot("restore", &self.package.join(decode_path(path)))(error));
            }
        }
        if saved.is_some() {
            for name in &wanted.empty_folders {
                if let Err(error) = self.path_inside(name).and_then(fs::create_dir_all) {
                    faults.push(cannot("restore", &self.package.join(decode_path(name)))(error));
                }
            }
        }
        self.make_baseline_if_approved(version)?;
        if !faults.is_empty() {
            return Err(IntegrityError::PartlyRestored {
                saved: saved.map(|saved| saved.tag),
                faults,
            });
        }
        Ok((saved, undone))
    }

    /// The folders between a path and the package's top, the innermost first.
    fn parent_folders<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path.ancestors().skip(1).take_while(|folder| *folder != self.package)
    }

    fn path_inside(&self, name: &str) -> io::Result<PathBuf> {
        let relative = decode_path(name);
        let path = self.package.join(&relative);
        let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_plain || self.parent_folders(&path).any(Path::is_symlink) {
            return Err(io::Error::other("its path leads out of the package"));
        }
        Ok(path)
    }

    fn restore_item(&self, name: &str, present: &State, wanted: &State) -> io::Result<()> {
        let path = self.path_inside(name)?;
        let is_there = path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir());
        if is_there && !present.items.contains_key(name) {
            return Err(io::Error::other("what is there now could not be saved"));
        }
        let Some(item) = wanted.items.get(name) else {
            if present.items.get(name) == Some(&Item::Special) {
                return Err(io::Error::other("a device, pipe or socket cannot be saved"));
            }
            fs::remove_file(&path)?;
            // This stops at the first folder that still holds something.
            let _ = self.parent_folders(&path).try_for_each(fs::remove_dir);
            return Ok(());
        };
        let folder = path.parent().unwrap_or(&self.package);
        fs::create_dir_all(folder)?;
        if path.is_dir() && !path.is_symlink() {
            remove_empty_folders(&path)?;
        }
        match item {
            Item::File { sha256, mode } => {
                // The temporary file goes into the history's folder if it can, so that a kill does
                // not leave it in the package.
                let write = |scratch| {
                    write_atomically_via(
                        scratch,
                        &path,
                        &wanted.blobs[sha256],
                        Access::Exactly(*mode),
                    )
                };
                write(&self.folder).or_else(|error| match error.kind() {
                    io::ErrorKind::CrossesDevices => write(folder),
                    _ => Err(error),
                })
            }
            #[cfg(unix)]
            Item::Link { target } => {
                let _ = fs::remove_file(&path);
                std::os::unix::fs::symlink(decode_path(target), &path)
            }
            _ => Err(io::Error::other("only regular files and links can be restored")),
        }
    }
}

/// Removes a tree of empty folders. This fails if the tree holds anything else, which may not have
/// been saved.
fn remove_empty_folders(folder: &Path) -> io::Result<()> {
    for entry in list_folder(folder, "")? {
        if entry.is == EntryType::Folder {
            remove_empty_folders(&entry.path)?;
        }
    }
    fs::remove_dir(folder)
}
