//! The scripts and folders that a home's settings name, beyond those that its host loads anyway.
//!
//! A hook may name a store of credentials too, so of the words in a command only programs are
//! taken.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use soulsieve_base::disk;
use soulsieve_package::hosts::{Hosts, SettingKind};
use soulsieve_package::{Entry, EntryType, Role};
use soulsieve_text::format::{Document, Field};

/// The ways in which settings write the user's home folder.
const USERS_HOME: [&str; 6] =
    ["~", "$HOME", "${HOME}", "%USERPROFILE%", "${userHome}", "$env:USERPROFILE"];
const DOCUMENT_EXTENSIONS: [&str; 4] = ["md", "mdc", "txt", "toml"];

/// Resolves the paths in a home's settings to files and folders.
pub(crate) struct SettingsResolver<'a> {
    /// The host's folder, without links.
    pub(crate) home: &'a Path,
    /// The user's home folder, without links.
    pub(crate) user: &'a Path,
    /// Whether a file without links in its path may be read.
    pub(crate) is_in_reach: &'a dyn Fn(&Path) -> bool,
}

impl SettingsResolver<'_> {
    /// Adds the files that `files` name, and the files that the added scripts name in their turn.
    /// Returns the folders that are named.
    pub(crate) fn follow(&self, files: &mut Vec<Entry>) -> BTreeSet<PathBuf> {
        let mut known: HashSet<_> =
            files.iter().filter_map(|file| file.path.canonicalize().ok()).collect();
        let mut folders = BTreeSet::new();
        let mut next = 0;
        while let Some(file) = files.get(next).cloned() {
            next += 1;
            let may_name = matches!(Role::of(&file.name), Role::Data | Role::Script)
                || file.path.extension().is_none();
            if !may_name || file.is != EntryType::File {
                continue;
            }
            // A file that cannot be read is reported when its package is read.
            let Ok(text) = disk::read_text(&file.path) else { continue };
            let folder = file.path.parent().unwrap_or(self.home);
            let (named_folders, documents): (Vec<_>, Vec<_>) = self
                .loaded_by(&file.name, &text, folder)
                .into_iter()
                .partition(|path| path.is_dir());
            folders.extend(named_folders);
            let documents = documents
                .into_iter()
                .filter(|path| is_a_document(path) && (self.is_in_reach)(path));
            for path in self.programs_in(&text, folder).into_iter().chain(documents) {
                if known.insert(path.clone()) {
                    files.push(Entry {
                        name: relative_path(self.home, &path),
                        path,
                        is: EntryType::File,
                    });
                }
            }
        }
        folders
    }

    /// The programs within reach that a text names. `folder` is the folder of the text's file.
    pub(crate) fn programs_in(&self, text: &str, folder: &Path) -> BTreeSet<PathBuf> {
        let text = text.replace("\\\"", "\"").replace("\\\\", "/").replace('\\', "/");
        // A variable is often quoted apart from the rest of its path, and a path with spaces as a
        // whole.
        let unquoted = text.replace(['"', '\''], "");
        let quoted = || text.split(['"', '\'']);
        let ends_a_word = |c: char| c.is_whitespace() || ",;|&()[]=`".contains(c);
        let words = quoted().chain([&*unquoted]).flat_map(|part| part.split(ends_a_word));
        let words: BTreeSet<&str> = words.chain(quoted()).collect();
        let paths =
            words.into_iter().filter(|word| word.contains('/') || Role::of(word) == Role::Script);
        let resolved = paths.flat_map(|word| self.resolve(word, folder));
        resolved.filter(|path| (self.is_in_reach)(path) && is_a_program(path)).collect()
    }

    /// The files and folders that the settings file of this `name` tells its host to load.
    fn loaded_by(&self, name: &str, text: &str, folder: &Path) -> Vec<PathBuf> {
        let selectors: Vec<_> = Hosts::known().selectors(name, SettingKind::Names).collect();
        if selectors.is_empty() {
            return Vec::new();
        }
        let Some((_, extension)) = name.rsplit_once('.') else { return Vec::new() };
        let root = Field::root(&Document::of_file(extension, text));
        let mut resolved = Vec::new();
        for selector in selectors {
            for field in root.settings(selector) {
                let written = if selector.contains('=') { field.key() } else { field.text() };
                // A glob stands for the folder before its first `*`.
                let written = match written.split_once('*') {
                    Some((start, _)) => start.rsplit_once('/').map_or("", |(parent, _)| parent),
                    None => written,
                };
                resolved.extend(self.resolve(written, folder));
            }
        }
        resolved
    }

    /// The existing files and folders that a written path may mean, without links.
    fn resolve(&self, written: &str, folder: &Path) -> Vec<PathBuf> {
        let candidates = match written.split_once('/').unwrap_or((written, "")) {
            ("", "") => Vec::new(),
            (start, below) if USERS_HOME.contains(&start) => vec![self.user.join(below)],
            (start, below)
                if start.starts_with(['$', '%'])
                    || start.is_empty() && !Path::new(written).exists() =>
            {
                vec![folder.join(below), self.home.join(below)]
            }
            _ => vec![folder.join(written), self.home.join(written)],
        };
        candidates.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
    }
}

fn is_a_document(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| DOCUMENT_EXTENSIONS.iter().any(|known| extension == *known))
}

/// Whether a file is a script, by its extension or else by being executable and naming its
/// interpreter.
fn is_a_program(path: &Path) -> bool {
    let names_its_interpreter = || {
        let mut start = [0; 2];
        fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"#!"
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.is_file()
        && (Role::of(&name) == Role::Script || is_executable(path) && names_its_interpreter())
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}

/// The relative path from a folder to a file, with `/`.
pub(crate) fn relative_path(folder: &Path, file: &Path) -> String {
    let shared = folder.iter().zip(file).take_while(|(a, b)| a == b).count();
    let down: Vec<_> = file.iter().skip(shared).map(|part| part.to_string_lossy()).collect();
    "../".repeat(folder.iter().count() - shared) + down.join("/").as_str()
}
