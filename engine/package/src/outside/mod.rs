//! Files outside a package that it tells the agent to run or read.
//!
//! One that lies under the input becomes a file of the package, with a path such as
//! `../../scripts/forecast.py`, and what it refers to follows. Any other is listed, but not read.
//! That makes the scan incomplete, unless the package only points to a file that is not there.

mod mention;
mod scope;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use mention::{Mention, is_script, mentions};
pub use scope::Scope;

use crate::folder::FolderReader;
use crate::{Builder, Content, Entry, EntryType, File, Kind, Role, list_folder};

/// Each path that is looked up costs system calls.
const MOST_LOOKUPS: usize = 2_000;
/// What an import may leave out.
const MODULE_ENDINGS: [&str; 7] = ["", ".py", ".js", ".mjs", ".ts", "/__init__.py", "/index.js"];

/// A path that one of the package's files names.
struct Reference {
    /// What it may mean, from the package's folder. The likeliest comes first.
    meanings: Vec<String>,
    /// Whether the scan is incomplete without it, even if it cannot be found.
    is_ordered: bool,
    /// Whether the scan is incomplete without it, if it is there.
    matters: bool,
    /// Whether the path spells its way out. Otherwise it may just as well be a file of the user's.
    leaves: bool,
}

impl Builder {
    /// `reader` is that of a package on disk.
    pub(crate) fn follow_references(&mut self, mut reader: Option<&mut FolderReader<'_>>) {
        let scope = reader.as_ref().and_then(|reader| reader.on_disk.scope);
        let mut search = Search {
            folder: reader.as_ref().map(|reader| reader.on_disk.folder),
            scope,
            ..Search::default()
        };
        // Each with whether that makes the scan incomplete.
        let mut unread: BTreeMap<String, bool> = BTreeMap::new();
        let own_files = self.files.len();
        let mut next = 0;
        while next < self.files.len() && search.lookups <= MOST_LOOKUPS {
            let references = search.references_of(&self.files[next], &self.files[..own_files]);
            next += 1;
            for reference in references {
                match (search.find(&reference), &mut reader) {
                    (Found::InScope(entry, in_input), Some(reader)) => {
                        self.take_in(reader, entry, &in_input);
                    }
                    (Found::OutOfScope(path), _) => {
                        *unread.entry(path).or_default() |= reference.matters;
                    }
                    (Found::Nowhere, _) if reference.leaves => {
                        let path = &reference.meanings[0];
                        let own = search.own_paths(&self.files[..own_files]);
                        let below = path.trim_start_matches("../");
                        // After `cd examples`, `../run.sh` is the package's own. `../NAME/run.sh` may be.
                        if !own.contains(below) {
                            let may_be_own =
                                below.split_once('/').is_some_and(|(_, rest)| own.contains(rest));
                            *unread.entry(path.clone()).or_default() |=
                                reference.is_ordered && !may_be_own;
                        }
                    }
                    _ => {}
                }
            }
        }
        if search.lookups > MOST_LOOKUPS {
            let why = format!(
                "it refers to more than {MOST_LOOKUPS} files outside itself, and the rest were not looked for"
            );
            self.note(None, &why);
        }
        for (path, is_a_gap) in unread {
            if is_a_gap {
                let why = "the package has the agent run or read this, but it is not under the input, so it was not scanned";
                self.note(Some(&path), why);
            }
            self.files.push(File::without_text(path, 0, Content::Unread));
        }
    }

    /// The operator may know the file by its path in the input.
    fn take_in(&mut self, reader: &mut FolderReader<'_>, entry: Entry, in_input: &str) {
        let mut ends = in_input.match_indices('/').map(|(at, _)| at).chain([in_input.len()]);
        match ends.find_map(|end| reader.on_disk.exclusions.of_path(".", &in_input[..end])) {
            Some(mut excluded) => {
                excluded.file = soulsieve_text::escape(&entry.name).into_owned();
                self.excluded.push(excluded);
            }
            None => reader.read_all(self, vec![entry]),
        }
    }
}

enum Found {
    /// With its path in the input.
    InScope(Entry, String),
    OutOfScope(String),
    /// It is in the package, or was taken in before.
    Already,
    Nowhere,
}

#[derive(Default)]
struct Search<'a> {
    folder: Option<&'a Path>,
    scope: Option<&'a Scope>,
    /// Made on first use, since few packages refer to anything outside.
    real_folder: Option<PathBuf>,
    own_paths: Option<HashSet<String>>,
    taken: HashSet<PathBuf>,
    lookups: usize,
}

impl Search<'_> {
    fn references_of(&mut self, file: &File, own: &[File]) -> Vec<Reference> {
        if !file.is_read() || file.fault.is_some() || file.role == Role::Markup {
            return Vec::new();
        }
        // An agent runs commands from its project's folder, which may be any above the package.
        let may_start_above = self.scope.is_some() && file.role == Role::Prose;
        let mark = if may_start_above || file.is_outside() { "/" } else { "../" };
        let mut seen = HashSet::new();
        let named =
            mentions(file.raw(), mark).filter(|one| seen.insert((one.path, one.is_ordered)));
        let named = named.filter_map(|mention| self.reference(file, &mention, own));
        let mut references: Vec<_> = named.take(MOST_LOOKUPS + 1).collect();
        if file.is_outside() && file.role == Role::Script {
            references.extend(self.imports_of(file));
        }
        references
    }

    fn reference(&mut self, from: &File, mention: &Mention<'_>, own: &[File]) -> Option<Reference> {
        let is_in_script = from.role == Role::Script;
        let is_ordered = mention.is_ordered && from.role == Role::Prose;
        // Links between a repository's documents would bring in all of it.
        let is_followed =
            is_script(mention.path) || mention.is_ordered || !is_in_script && !from.is_outside();
        let from_file = tidy(&format!("{}{}", from.folder(), mention.path));
        let from_package = tidy(mention.path);
        let leaves = from_file.starts_with("../");
        if !is_followed || !leaves && !mention.is_ordered {
            return None;
        }
        let own_paths = self.own_paths(own);
        if own_paths.contains(&from_file) || !leaves && own_paths.contains(&from_package) {
            return None;
        }
        let mut meanings = vec![from_file, from_package.clone()];
        if !from_package.starts_with("../") && mention.is_ordered {
            let levels = 1..=self.levels_in_scope();
            meanings.extend(levels.map(|levels| "../".repeat(levels) + &from_package));
        }
        meanings.retain(|path| path.starts_with("../"));
        meanings.dedup();
        let is_in_marker = Kind::marked_by([from.name()]).is_some() && !from.is_outside();
        (!meanings.is_empty()).then_some(Reference {
            meanings,
            is_ordered: is_ordered && !from.is_outside(),
            matters: is_ordered || is_in_script || is_in_marker,
            leaves: leaves && !from.is_outside(),
        })
    }

    /// The modules beside a script that it names. It is cheaper to take too many than to parse it.
    fn imports_of(&mut self, script: &File) -> Vec<Reference> {
        let folder = self.folder.map(|folder| folder.join(script.folder()));
        let beside = folder.and_then(|folder| list_folder(&folder, "").ok()).unwrap_or_default();
        let stems: HashSet<&str> =
            beside.iter().filter_map(|entry| entry.name.split('.').next()).collect();
        let words = script.raw().split(|c: char| !c.is_alphanumeric() && !"./_-".contains(c));
        let modules = words.filter_map(|word| {
            let name = word.trim_start_matches(['.', '/']);
            let is_beside = stems.contains(name.split(['.', '/']).next()?) && !name.is_empty();
            (is_beside || word.starts_with("../")).then_some(word)
        });
        let reference = |word: &str| {
            let is_a_path = word.contains('/') || is_script(word);
            let module = if is_a_path { word.to_owned() } else { word.replace('.', "/") };
            let spelled = |ending| tidy(&format!("{}{module}{ending}", script.folder()));
            let meanings = MODULE_ENDINGS.map(spelled).into_iter().filter(|path| is_script(path));
            Reference {
                meanings: meanings.collect(),
                is_ordered: false,
                matters: true,
                leaves: false,
            }
        };
        BTreeSet::from_iter(modules).into_iter().take(MOST_LOOKUPS + 1).map(reference).collect()
    }

    fn find(&mut self, reference: &Reference) -> Found {
        self.lookups += 1;
        let scope = self.scope;
        let Some(folder) = self.real_folder() else { return Found::Nowhere };
        let mut there = reference.meanings.iter().filter(|path| folder.join(path).is_file());
        let Some((name, path)) =
            there.find_map(|name| Some((name.clone(), folder.join(name).canonicalize().ok()?)))
        else {
            return Found::Nowhere;
        };
        if path.starts_with(&folder) || self.taken.contains(&path) {
            return Found::Already;
        }
        match scope.and_then(|scope| scope.take(&path)) {
            Some(in_input) => {
                self.taken.insert(path.clone());
                Found::InScope(Entry { name, path, is: EntryType::File }, in_input)
            }
            None => Found::OutOfScope(name),
        }
    }

    fn own_paths(&mut self, own: &[File]) -> &HashSet<String> {
        self.own_paths.get_or_insert_with(|| own.iter().map(|file| file.path.clone()).collect())
    }

    fn real_folder(&mut self) -> Option<PathBuf> {
        if self.real_folder.is_none() {
            self.real_folder = self.folder?.canonicalize().ok();
        }
        self.real_folder.clone()
    }

    /// How many folders above the package still lie under the input.
    fn levels_in_scope(&mut self) -> usize {
        let Some((folder, scope)) = self.real_folder().zip(self.scope) else { return 0 };
        folder.ancestors().skip(1).take_while(|above| scope.holds(above)).count()
    }
}

/// Without `.`, and with `..` only in front.
fn tidy(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
