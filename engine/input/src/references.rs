//! Finds the files that a project's agent files refer to.

use std::collections::BTreeMap;
use std::io::Read;

use soulsieve_base::{limits, resolve_path};
use soulsieve_package::{Entry, EntryType, Role, open_without_following};

/// Moves from `others` to `files` whatever `files` refer to. The references of a script that was
/// moved are followed in their turn, and of any other moved file only its `@imports`.
pub(crate) fn follow(files: &mut Vec<Entry>, others: &mut BTreeMap<String, Entry>) {
    let agent_files = files.len();
    let mut budget = limits::PACKAGE_BYTES;
    let mut next = 0;
    while !others.is_empty()
        && let Some(file) = files.get(next).cloned()
    {
        let follows_all = next < agent_files || Role::of(&file.name) == Role::Script;
        next += 1;
        let mut bytes = Vec::new();
        // A file that cannot be read is reported when its package is read.
        if file.is == EntryType::File
            && let Ok(opened) = open_without_following(&file.path)
        {
            let mut limited = opened.take(budget.min(limits::FILE_BYTES));
            budget -= limited.read_to_end(&mut bytes).unwrap_or(0) as u64;
        }
        let folder = file.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let text = String::from_utf8_lossy(&bytes);
        for word in text.split(|c: char| !c.is_alphanumeric() && !"@./_-".contains(c)) {
            if word.contains(['.', '/'])
                && word.len() <= limits::PATH_BYTES
                && (follows_all || word.starts_with('@'))
            {
                files.extend(candidate_paths(word, folder).find_map(|path| others.remove(&path)));
            }
        }
    }
}

/// The paths that a word may mean: relative to the file's own folder, relative to the project's
/// folder, or after a variable that stands for the project's folder.
fn candidate_paths(word: &str, folder: &str) -> impl Iterator<Item = String> {
    let word = word.trim_start_matches('@').trim_end_matches('.');
    let after_variable = word.split_once('/').map(|(_, rest)| rest);
    let from_the_top = [word].into_iter().chain(after_variable).map(|path| resolve_path("", path));
    [resolve_path(folder, word)].into_iter().chain(from_the_top)
}
