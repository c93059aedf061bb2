//! Finds the files that a project's agent files refer to.

use std::collections::BTreeMap;
use std::io::Read;

use soulsieve_base::limits;
use soulsieve_package::{Entry, EntryType, Role, open_without_following};

/// Moves from `others` to `files` whatever those name. A script that was named is followed in its
/// turn, and of any other file only its `@imports`.
pub(crate) fn follow(files: &mut Vec<Entry>, others: &mut BTreeMap<String, Entry>) {
    let agent_files = files.len();
    let mut budget = limits::PACKAGE_BYTES;
    let mut next = 0;
    while let Some(file) = files.get(next).cloned().filter(|_| !others.is_empty()) {
        let follows_all = next < agent_files || Role::of(&file.name) == Role::Script;
        next += 1;
        let mut bytes = Vec::new();
        // A file that cannot be read is reported when its package is.
        if file.is == EntryType::File
            && let Ok(opened) = open_without_following(&file.path)
        {
            budget -=
                opened.take(budget.min(limits::FILE_BYTES)).read_to_end(&mut bytes).unwrap_or(0)
                    as u64;
        }
        let folder = file.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let text = String::from_utf8_lossy(&bytes);
        for word in text.split(|c: char| !c.is_alphanumeric() && !"@./_-".contains(c)) {
            if word.contains(['.', '/'])
                && word.len() <= limits::PATH_BYTES
                && (follows_all || word.starts_with('@'))
            {
                files.extend(meanings(word, folder).find_map(|path| others.remove(&path)));
            }
        }
    }
}

/// From the file's own folder, from the project's, and after a variable that stands for that.
fn meanings(word: &str, folder: &str) -> impl Iterator<Item = String> {
    let word = word.trim_start_matches('@').trim_end_matches('.');
    let after_variable = word.split_once('/').map(|(_, rest)| rest);
    [Some(format!("{folder}/{word}")), Some(word.to_owned()), after_variable.map(str::to_owned)]
        .into_iter()
        .flatten()
        .map(|path| tidy(&path))
}

fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
