//! What the user's own checkout knows of a folder in it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::command::Repository;
use crate::{Export, GitError};

/// Writes out a folder or a file of the user's checkout, as it was at a revision.
pub fn export_revision(path: &Path, revision: &str) -> Result<Export, GitError> {
    let path = path.canonicalize()?;
    let file = path.file_name().filter(|_| !path.is_dir()).map(|name| name.to_string_lossy());
    let working_folder = if file.is_some() { path.parent().unwrap_or(&path) } else { &path };
    let repository = Repository { folder: working_folder, is_bare: false };
    let prefix = repository.line("rev-parse", &["--show-prefix"])?;
    let commit = repository
        .commit_of(revision)
        .map_err(|_| GitError::NoSuchRevision(revision.to_owned()))?;
    let top = repository.folder.ancestors().nth(prefix.matches('/').count());
    let name =
        top.and_then(Path::file_name).map_or("repository".into(), |name| name.to_string_lossy());
    let folder = prefix + file.as_deref().unwrap_or_default();
    Export::of(&repository, commit, &name, folder.trim_end_matches('/'))
}

/// The files and folders below `folder` that Git does not track, the ignored ones included. Each is
/// listed under two absolute paths: as `folder` was given, and without links.
pub fn untracked_in(folder: &Path) -> Result<HashSet<PathBuf>, GitError> {
    let repository = Repository { folder, is_bare: false };
    if repository.output("ls-files", &["-z"])?.is_empty() {
        return Err(GitError::NothingTracked(folder.to_owned()));
    }
    let listing = repository.output("ls-files", &["-z", "--others", "--directory"])?;
    let starts = [std::path::absolute(folder)?, folder.canonicalize()?];
    // A name that is not UTF-8 then matches nothing, and its file is scanned.
    let listing = String::from_utf8_lossy(&listing);
    let names = listing.split_terminator('\0');
    Ok(names.flat_map(|name| starts.iter().map(move |start| start.join(name))).collect())
}
