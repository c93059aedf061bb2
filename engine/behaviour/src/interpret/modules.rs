//! Imports: of the package's own scripts, and of libraries.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use soulsieve_base::limits;

use super::value::{Shape, Value};
use super::{Interpreter, SnippetId, Unit};
use crate::snippet::Standing;
use crate::{Language, Limit, SourceFile, SourceId};

/// The files that stand for their folders.
const FOLDER_FILES: [&str; 2] = ["__init__", "index"];

pub(super) fn index<'a>(
    sources: &IndexVec<SourceId, SourceFile<'a>>,
    units: &IndexVec<SnippetId, Unit<'a>>,
) -> FxHashMap<&'a str, Vec<(&'a str, SnippetId)>> {
    let mut scripts = FxHashMap::<_, Vec<_>>::default();
    for (id, unit) in
        units.iter_enumerated().filter(|(_, unit)| unit.snippet.standing == Standing::Script)
    {
        let path = module_path(sources[unit.snippet.file].path);
        scripts.entry(last_part(path)).or_default().push((path, id));
    }
    scripts
}

/// Without its extension, and for a folder's own file without that.
fn module_path(path: &str) -> &str {
    let is_known = |extension: &str| Language::named(extension).is_some();
    let stem = path
        .rsplit_once('.')
        .filter(|(_, extension)| is_known(extension))
        .map_or(path, |(stem, _)| stem);
    stem.rsplit_once('/')
        .filter(|(_, name)| FOLDER_FILES.contains(name))
        .map_or(stem, |(folder, _)| folder)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

impl Interpreter<'_> {
    /// A name may mean a library and a script of the package alike, so it is taken for both.
    pub(super) fn import(&mut self, path: &str) -> Value {
        let is_python = self.language() == Language::Python;
        let library = path.strip_prefix("node:").unwrap_or(path);
        let mut module = if path.starts_with('.') {
            Value::default()
        } else {
            Value::of(Shape::Library(library.into()))
        };
        let own = match is_python {
            true if path == "." => return Value::of(Shape::Library(SIBLINGS.into())),
            true => self.own_script(&path.replace('.', "/")),
            false if path.starts_with(['.', '/']) => self.own_script(module_path(path)),
            false => None,
        };
        if let Some(id) = own {
            let scope = self.units[id].scope;
            let exports = self.scopes.read(scope, "exports").filter(|_| !is_python);
            module.add(&exports.unwrap_or(Value::of(Shape::Scope(scope))));
        }
        module
    }

    /// In Python, a module is a member of its folder.
    pub(super) fn submodule(&mut self, folder: &str, name: &str) -> Option<Value> {
        let is_possible = self.language() == Language::Python && self.scripts.contains_key(name);
        let path = is_possible.then(|| format!("{}/{name}", folder.replace('.', "/")))?;
        let id = self.own_script(&path)?;
        Some(Value::of(Shape::Scope(self.units[id].scope)))
    }

    /// The shell's `source`.
    pub(super) fn include_script(&mut self, path: &str) {
        if let Some(id) = self.own_script(last_part(module_path(path))) {
            let included = Value::of(Shape::Scope(self.units[id].scope));
            self.scopes.include(self.scopes.module_of(self.frame.scope), &included);
        }
    }

    /// The nearest script of the importer's language whose path ends so, after it has run.
    fn own_script(&mut self, path: &str) -> Option<SnippetId> {
        let wanted = path.trim_start_matches(['.', '/']);
        let here = self.frame.origin.snippet;
        let importer = self.sources[self.units[here].snippet.file].path;
        let candidates = self.scripts.get(last_part(wanted))?;
        let work = candidates.len();
        let fitting = candidates.iter().filter(|(path, id)| {
            *id != here
                && path.ends_with(wanted)
                && self.units[*id].snippet.language.family() == self.language().family()
        });
        let shared_start =
            |path: &str| path.bytes().zip(importer.bytes()).take_while(|(a, b)| a == b).count();
        let &(_, id) = fitting.max_by_key(|(path, _)| shared_start(path))?;
        self.spend(work);
        if self.call_depth >= limits::CODE_NESTING {
            self.note_gap(Limit::Nesting);
            return None;
        }
        self.call_depth += 1;
        self.run_unit(id);
        self.call_depth -= 1;
        Some(id)
    }
}

/// What `from . import name` imports from.
const SIBLINGS: &str = "";
