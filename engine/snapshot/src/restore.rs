//! Puts a snapshot's files back.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use soulsieve_base::disk::{Access, write_atomically_via};
use soulsieve_package::{EntryType, list_folder};

use crate::names::path_of;
use crate::state::Item;
use crate::{Difference, Edit, Fallible, History, IntegrityError, Reason, State, Version, cannot};

impl History {
    /// Makes the package's files those of `version`, after saving the present ones. Returns that
    /// snapshot, if anything had to change, and the differences that were undone. What the snapshot
    /// cannot bring back is not touched, and is named in an error once the rest is done.
    pub fn restore(
        &self,
        version: &Version,
        with_memory: bool,
        reason: Reason,
    ) -> Fallible<(Option<Version>, Vec<Difference>)> {
        let wanted = self.load(version)?;
        fs::create_dir_all(&self.package).map_err(cannot("restore", &self.package))?;
        let (present, mut faults) = State::read_what_can_be(&self.package, &wanted.items)?;
        let mut undone = present.since(&wanted);
        undone.retain(|one| with_memory || !one.expected);
        let saved = (!undone.is_empty()).then(|| self.save(&present, reason)).transpose()?;
        // Removals come first: an added link or file may stand where a folder belongs.
        let (added, others): (Vec<_>, Vec<_>) =
            undone.iter().partition(|one| one.change == Edit::Added);
        // One path that resists must not leave the others altered.
        for Difference { path, .. } in added.into_iter().chain(others) {
            let outcome = self.put_back(path, &present, &wanted);
            faults.extend(
                outcome.map_err(cannot("restore", &self.package.join(path_of(path)))).err(),
            );
        }
        for name in wanted.empty_folders.iter().filter(|_| saved.is_some()) {
            let outcome = self.path_inside(name).and_then(fs::create_dir_all);
            faults.extend(
                outcome.map_err(cannot("restore", &self.package.join(path_of(name)))).err(),
            );
        }
        self.follow(version)?;
        if !faults.is_empty() {
            return Err(IntegrityError::PartlyRestored {
                saved: saved.map(|saved| saved.tag),
                faults,
            });
        }
        Ok((saved, undone))
    }

    fn folders_around<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path.ancestors().skip(1).take_while(|folder| *folder != self.package)
    }

    fn path_inside(&self, name: &str) -> io::Result<PathBuf> {
        let relative = path_of(name);
        let path = self.package.join(&relative);
        let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_plain || self.folders_around(&path).any(Path::is_symlink) {
            return Err(io::Error::other("its path leads out of the package"));
        }
        Ok(path)
    }

    fn put_back(&self, name: &str, present: &State, wanted: &State) -> io::Result<()> {
        let path = self.path_inside(name)?;
        let is_there = path.symlink_metadata().is_ok_and(|there| !there.is_dir());
        if is_there && !present.items.contains_key(name) {
            return Err(io::Error::other("what is there now could not be saved"));
        }
        let Some(item) = wanted.items.get(name) else {
            if present.items.get(name) == Some(&Item::Special) {
                return Err(io::Error::other("a device, pipe or socket cannot be saved"));
            }
            fs::remove_file(&path)?;
            // This stops at the first folder that still holds something.
            let _ = self.folders_around(&path).try_for_each(fs::remove_dir);
            return Ok(());
        };
        let folder = path.parent().unwrap_or(&self.package);
        fs::create_dir_all(folder)?;
        if path.is_dir() && !path.is_symlink() {
            remove_empty_folders(&path)?;
        }
        match item {
            Item::File { sha256, mode } => {
                // A file that is left behind by a kill should not lie in the package, if that can be helped.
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
                std::os::unix::fs::symlink(path_of(target), &path)
            }
            _ => Err(io::Error::other("only regular files and links can be restored")),
        }
    }
}

/// Fails on anything but folders, since the snapshot has saved only those.
fn remove_empty_folders(folder: &Path) -> io::Result<()> {
    for entry in list_folder(folder, "")? {
        if entry.is == EntryType::Folder {
            remove_empty_folders(&entry.path)?;
        }
    }
    fs::remove_dir(folder)
}
