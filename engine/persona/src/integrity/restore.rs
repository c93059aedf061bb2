//! Puts a snapshot's files back.

use std::path::{Component, Path};
use std::{fs, io};

use soulsieve_base::disk::{Access, write_atomically_via};
use soulsieve_package::{EntryType, list_folder};

use super::state::Item;
use super::{Difference, Edit, Fallible, History, Reason, State, Version, cannot};

impl History {
    /// Makes the package's files those of `version`, after saving the present ones. Returns that
    /// snapshot, if anything had to change, and the differences that were undone.
    pub fn restore(
        &self,
        version: &Version,
        with_memory: bool,
        reason: Reason,
    ) -> Fallible<(Option<Version>, Vec<Difference>)> {
        let wanted = self.load(version)?;
        fs::create_dir_all(&self.package).map_err(cannot("restore", &self.package))?;
        let present = State::read(&self.package)?;
        let mut undone = present.since(&wanted);
        undone.retain(|one| with_memory || !one.expected);
        let saved = (!undone.is_empty()).then(|| self.save(&present, reason)).transpose()?;
        // Removals come first: an added link or file may stand where a folder belongs.
        let (added, others): (Vec<_>, Vec<_>) =
            undone.iter().partition(|one| one.change == Edit::Added);
        // One path that resists must not leave the others altered.
        let outcomes = added.into_iter().chain(others).map(|Difference { path, .. }| {
            self.put_back(path, &wanted).map_err(cannot("restore", &self.package.join(path)))
        });
        Vec::from_iter(outcomes).into_iter().collect::<Fallible<()>>()?;
        self.follow(version)?;
        Ok((saved, undone))
    }

    fn put_back(&self, name: &str, wanted: &State) -> io::Result<()> {
        let path = self.package.join(name);
        let folders = || path.ancestors().skip(1).take_while(|folder| *folder != self.package);
        let is_plain =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_plain || folders().any(Path::is_symlink) {
            return Err(io::Error::other("its path leads out of the package"));
        }
        let Some(item) = wanted.items.get(name) else {
            fs::remove_file(&path)?;
            // This stops at the first folder that still holds something.
            let _ = folders().try_for_each(fs::remove_dir);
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
                std::os::unix::fs::symlink(target, &path)
            }
            _ => Err(io::Error::other("only regular files and links can be restored")),
        }
    }
}

/// Fails on anything but folders, since no snapshot has saved it.
fn remove_empty_folders(folder: &Path) -> io::Result<()> {
    for entry in list_folder(folder, "")? {
        if entry.is == EntryType::Folder {
            remove_empty_folders(&entry.path)?;
        }
    }
    fs::remove_dir(folder)
}
