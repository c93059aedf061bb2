//! Works out which files a mention may mean, and looks for them on the disk.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::mention::{Mention, has_extension, is_script, mentions};
use crate::scope::{Scope, slashed};
use crate::{Entry, EntryType, File, Kind, Role, list_folder};

/// The most look-ups for one package, since each costs system calls.
pub(super) const MOST_LOOKUPS: usize = 2_000;
/// Searching this much of a script takes about as long as one look-up.
const BYTES_PER_LOOKUP: usize = 64 << 10;
/// The endings that an import may leave out.
const MODULE_ENDINGS: [&str; 7] = ["", ".py", ".js", ".mjs", ".ts", "/__init__.py", "/index.js"];

/// A path that one of the package's files names.
pub(super) struct Reference {
    /// The paths that it may mean, relative to the package's folder. The likeliest comes first.
    pub(super) candidates: Vec<String>,
    /// Whether the scan is incomplete without the file, even if the file cannot be found.
    pub(super) is_ordered: bool,
    /// Whether the scan is incomplete without the file, if the file exists.
    pub(super) is_needed_if_present: bool,
    /// Whether the path leaves the package by an explicit `../`. Otherwise it may just as well name
    /// a file of the user's.
    pub(super) leaves_package: bool,
    /// Whether the path may start from one of the package's own folders, as after `cd examples`.
    pub(super) may_start_below: bool,
}

impl Reference {
    /// A reference to the script that an import of `path` would load, if there is one.
    fn to_module(path: &str) -> Self {
        let spellings = MODULE_ENDINGS.map(|ending| collapse_dots(&format!("{path}{ending}")));
        Self {
            candidates: spellings.into_iter().filter(|path| is_script(path)).collect(),
            is_ordered: false,
            is_needed_if_present: true,
            leaves_package: false,
            may_start_below: false,
        }
    }
}

/// A file that a reference has been resolved to.
pub(super) enum Resolution {
    /// The file may be read. The string is its path in the input.
    InScope(Entry, String),
    /// The file exists, but may not be read.
    OutOfScope(String),
    /// The file is in the package, or has been added already.
    AlreadyKnown,
}

/// Resolves the references of one package's files.
#[derive(Default)]
pub(super) struct Resolver<'a> {
    folder: Option<&'a Path>,
    scope: Option<&'a Scope>,
    /// The canonical path of `folder`. This and `own_paths` are made on first use, since few
    /// packages refer to anything outside.
    real_folder: Option<PathBuf>,
    own_paths: Option<HashSet<String>>,
    taken: HashSet<PathBuf>,
    pub(super) lookups: usize,
}

impl<'a> Resolver<'a> {
    /// `folder` is the package's folder, if the package is on disk.
    pub(super) fn new(folder: Option<&'a Path>, scope: Option<&'a Scope>) -> Self {
        Self { folder, scope, ..Self::default() }
    }

    pub(super) fn references_of(&mut self, file: &File, own: &[File]) -> Vec<Reference> {
        if !file.is_read() || file.fault.is_some() || file.role == Role::Markup {
            return Vec::new();
        }
        // An agent runs commands from its project's folder, which may be any above the package.
        let may_start_above = self.scope.is_some() && (file.role == Role::Prose || file.is("sh"));
        let mark = if may_start_above || file.is_outside() { "/" } else { "../" };
        let text = with_slashes(file.raw());
        let mut seen = HashSet::new();
        let mut references = Vec::new();
        for mention in mentions(&text, mark).filter(|mention| seen.insert(mention.clone())) {
            if mention.is_ordered || has_extension(&mention.path) {
                references.extend(self.reference(file, &mention, own));
            }
            if !has_extension(&mention.path) {
                references.extend(self.modules_at(file, &mention.path, own));
            }
            if references.len() > MOST_LOOKUPS || self.lookups > MOST_LOOKUPS {
                break;
            }
        }
        if file.is_outside() && file.role == Role::Script {
            references.extend(self.imports_of(file, file.folder()));
        }
        references
    }

    /// A path without an extension may be a program, a module, or a folder that modules are taken
    /// from.
    fn modules_at(&mut self, from: &File, path: &str, own: &[File]) -> Vec<Reference> {
        let path = collapse_dots(&format!("{}{path}", from.folder()));
        let Some(folder) = self.folder.filter(|_| path.starts_with("../")) else {
            return Vec::new();
        };
        self.own_paths(own);
        self.lookups += 1;
        let is_in_script = from.role == Role::Script;
        if is_in_script && folder.join(&path).is_dir() {
            let mut references = self.imports_of(from, &format!("{path}/"));
            references.push(Reference::to_module(&path));
            return references;
        }
        let mut program = Reference::to_module(&path);
        program.is_needed_if_present = is_in_script;
        if !is_in_script {
            program.candidates = vec![path];
        }
        vec![program]
    }

    fn reference(&mut self, from: &File, mention: &Mention, own: &[File]) -> Option<Reference> {
        let is_in_script = from.role == Role::Script;
        let is_ordered = mention.is_ordered && from.role == Role::Prose;
        // Links between a repository's documents would bring in all of it.
        let is_followed =
            is_script(&mention.path) || mention.is_ordered || !is_in_script && !from.is_outside();
        let from_file = collapse_dots(&format!("{}{}", from.folder(), mention.path));
        let from_package = collapse_dots(&mention.path);
        let leaves_package = from_file.starts_with("../");
        if !is_followed || !leaves_package && !mention.is_ordered {
            return None;
        }
        let own_paths = self.own_paths(own);
        if own_paths.contains(&from_file) || !leaves_package && own_paths.contains(&from_package) {
            return None;
        }
        let mut candidates = vec![from_file, from_package.clone()];
        if !from_package.starts_with("../") && mention.is_ordered {
            let levels = 1..=self.levels_in_scope();
            candidates.extend(levels.map(|levels| "../".repeat(levels) + &from_package));
        }
        candidates.retain(|path| path.starts_with("../"));
        candidates.dedup();
        let is_in_marker = Kind::marked_by([from.name()]).is_some() && !from.is_outside();
        (!candidates.is_empty()).then_some(Reference {
            candidates,
            is_ordered: is_ordered && !from.is_outside(),
            is_needed_if_present: is_ordered || is_in_script || is_in_marker,
            leaves_package: leaves_package && !from.is_outside(),
            may_start_below: !from.folder().is_empty() || from.raw().contains("cd "),
        })
    }

    /// The modules in `folder` that a script names. Taking too many is cheaper than parsing the
    /// script.
    fn imports_of(&mut self, script: &File, folder: &str) -> Vec<Reference> {
        let on_disk = self.folder.map(|package| package.join(folder));
        let entries = on_disk.and_then(|folder| list_folder(&folder, "").ok()).unwrap_or_default();
        let stems: HashSet<&str> =
            entries.iter().filter_map(|entry| entry.name.split('.').next()).collect();
        let words = script.raw().split(|c: char| !c.is_alphanumeric() && !"./_-".contains(c));
        let modules = words.filter(|word| {
            let name = word.trim_start_matches(['.', '/']);
            !name.is_empty()
                && name.split(['.', '/']).next().is_some_and(|stem| stems.contains(stem))
        });
        let reference = |word: &str| {
            let is_a_path = word.contains('/') || is_script(word);
            let module = if is_a_path { word.to_owned() } else { word.replace('.', "/") };
            Reference::to_module(&format!("{folder}{module}"))
        };
        // Each folder costs a pass over the script.
        self.lookups += script.raw().len() / BYTES_PER_LOOKUP;
        let modules: BTreeSet<&str> = modules.collect();
        modules.into_iter().take(MOST_LOOKUPS + 1).map(reference).collect()
    }

    /// Resolves every candidate that exists, since a harmless file must not stand in for another.
    pub(super) fn find(&mut self, reference: &Reference) -> Vec<Resolution> {
        self.lookups += 1;
        let Some(folder) = self.real_folder() else { return Vec::new() };
        let existing = reference.candidates.iter().filter(|name| folder.join(name).is_file());
        let existing =
            existing.filter_map(|name| Some((name, folder.join(name).canonicalize().ok()?)));
        existing.map(|(name, path)| self.locate(name, path, &folder)).collect()
    }

    fn locate(&mut self, name: &str, path: PathBuf, folder: &Path) -> Resolution {
        let is_own = path.strip_prefix(folder).is_ok_and(|inside| {
            self.own_paths.as_ref().is_some_and(|own| own.contains(&slashed(inside)))
        });
        if is_own || self.taken.contains(&path) {
            return Resolution::AlreadyKnown;
        }
        match self.scope.and_then(|scope| scope.take(&path)) {
            Some(in_input) => {
                self.taken.insert(path.clone());
                Resolution::InScope(
                    Entry { name: name.to_owned(), path, is: EntryType::File },
                    in_input,
                )
            }
            None => Resolution::OutOfScope(name.to_owned()),
        }
    }

    pub(super) fn own_paths(&mut self, own: &[File]) -> &HashSet<String> {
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

/// Turns backslashes into slashes in a text that has Windows paths, such as `..\tools\run.py`.
fn with_slashes(text: &str) -> Cow<'_, str> {
    let has_backslashes = memchr::memmem::find(text.as_bytes(), b"..\\").is_some();
    if has_backslashes { text.replace('\\', "/").into() } else { text.into() }
}

/// Normalises a path so that it has no `.`, and has `..` only in front.
fn collapse_dots(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            name => parts.push(name),
        }
    }
    parts.join("/")
}
