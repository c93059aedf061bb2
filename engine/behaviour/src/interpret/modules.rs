//! The package's own scripts, as others import or run them.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use soulsieve_base::resolve_path;

use super::fact_table::Precondition;
use super::graph::EdgeTarget;
use super::heap::Slot;
use super::ids::ObjectId;
use super::names::NameId;
use super::taint::{Taint, TaintLabel};
use super::value::{Shape, Value};
use super::{Interpreter, SnippetId};
use crate::snippet::{Placement, RENAMED_SUFFIX, Snippet};
use crate::syntax::{ARGUMENTS, INPUT, Program};
use crate::{FactKind, Language, Site, SourceFile, SourceId};

/// The files that stand for their folders.
const FOLDER_FILES: [&str; 2] = ["__init__", "index"];
/// What `from . import name` imports from.
const SIBLINGS: &str = "";
const EXPORTS: SmolStr = SmolStr::new_static("exports");

/// An index of the package's scripts, by which imports and commands are resolved.
#[derive(Debug, Default)]
pub(super) struct Scripts<'a> {
    /// The scripts by their file names without extension, each with its path.
    by_name: FxHashMap<&'a str, Vec<(&'a str, SnippetId)>>,
    folders: FxHashSet<&'a str>,
    /// For each module, the label that stands for all that it prints.
    outputs: FxHashMap<ObjectId, TaintLabel>,
}

impl<'a> Scripts<'a> {
    pub(super) fn of(
        sources: &IndexVec<SourceId, SourceFile<'a>>,
        snippets: &[Snippet<'a>],
    ) -> Self {
        let mut scripts = Self::default();
        for (index, snippet) in snippets
            .iter()
            .enumerate()
            .filter(|(_, snippet)| snippet.placement == Placement::Script)
        {
            let path = module_path(sources[snippet.file].path);
            scripts.by_name.entry(last_part(path)).or_default().push((path, SnippetId::new(index)));
            scripts.folders.extend(path.rsplit('/').skip(1));
        }
        scripts
    }
}

/// A path without its extension. For a file that stands for its folder, this is the folder.
fn module_path(path: &str) -> &str {
    let is_known = |extension: &str| Language::named(extension).is_some();
    let stem = match path.strip_suffix(RENAMED_SUFFIX).unwrap_or(path).rsplit_once('.') {
        Some((stem, extension)) if is_known(extension) => stem,
        _ => path,
    };
    match stem.rsplit_once('/') {
        Some((folder, name)) if FOLDER_FILES.contains(&name) => folder,
        _ => stem,
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

impl Interpreter<'_> {
    /// Evaluates an import. A name may mean both a library and a script of the package, so it is
    /// taken for both.
    pub(super) fn import(&mut self, path: &str, site: &Site) -> Value {
        let language = self.language();
        let is_python = language == Language::Python;
        let is_a_file =
            path.starts_with(['.', '/', '~', crate::syntax::HOLE]) || path.starts_with("@/");
        if is_python && path == "." {
            return Shape::Library(self.names.imported(language, SIBLINGS)).into();
        }
        if !is_python && path.ends_with(".json") {
            return self.read_files(&Value::text(path), site);
        }
        if !is_python && path.contains("://") && !path.starts_with("file:") {
            self.request(&[path.into()], &Taint::Empty, site);
            self.record_fact(FactKind::Installs, path, site, &Taint::Empty);
            return Value::unknown();
        }
        let library =
            ["node:", "npm:"].iter().find_map(|scheme| path.strip_prefix(scheme)).unwrap_or(path);
        let file = if is_python {
            path.replace('.', "/")
        } else {
            module_path(path.trim_start_matches('@')).to_owned()
        };
        let mut own = None;
        if is_python || is_a_file {
            let relative = self.beside_importer(path).unwrap_or_default();
            own = self
                .own_script(&relative, Some(language))
                .or_else(|| self.own_script(&file, Some(language)));
            self.load_written_code(&file, path, site);
        }
        if own.is_none() && !is_a_file && !self.imports.contains(library) {
            self.imports.insert(library.into());
        }
        let mut module = Value::default();
        if own.is_none() || is_python {
            let name = if is_python { library.trim_start_matches('.') } else { library };
            module.join(&Shape::Library(self.names.imported(language, name)).into());
        }
        if let Some(id) = own {
            self.run_once(id);
            let scope = self.module_of(id);
            module.join(
                &self.load_field(scope, &EXPORTS).filter(|_| !is_python).unwrap_or(scope.into()),
            );
        }
        module
    }

    /// The module that a relative import of JavaScript's names, from the package's root.
    fn beside_importer(&self, path: &str) -> Option<String> {
        if !path.starts_with('.') || self.language() == Language::Python {
            return None;
        }
        let importer = &self.sources[self.file()].path;
        let folder = importer.rsplit_once('/').map_or("", |(folder, _)| folder);
        let path = resolve_path(folder, path);
        Some(if path.is_empty() { "index" } else { module_path(&path) }.to_owned())
    }

    /// Records that importing a file runs it, if the package has written tainted data to the file.
    fn load_written_code(&mut self, stem: &str, path: &str, site: &Site) {
        let extension = if self.language() == Language::Python { "py" } else { "js" };
        let mut taint = self.taint_of_file(&format!("{stem}.{extension}"));
        if self.language() != Language::Python {
            let written = if self.script_at(path).is_some() {
                self.taint_of_file(path)
            } else {
                self.taint_of_program(path)
            };
            taint.join(&written);
        }
        if !taint.is_empty() {
            self.record_fact_if(Precondition::IsReached, FactKind::Runs, path, site, &taint);
        }
    }

    /// Imports a Python module as a member of its folder.
    pub(super) fn submodule(&mut self, folder: NameId, name: &str) -> Value {
        const MOST_FOLDERS: usize = 8;
        let path = format!("{}.{name}", self.names[folder].path);
        let mut module = Value::default();
        if self.scripts.folders.contains(name) && path.split('.').count() <= MOST_FOLDERS {
            module.join(&Shape::Library(self.names.imported(Language::Python, &path)).into());
        }
        if let Some(id) = self.own_script(&path.replace('.', "/"), Some(Language::Python)) {
            self.run_once(id);
            module.join(&self.module_of(id).into());
        }
        module
    }

    /// Whether an import of this name may be of the package's own scripts.
    pub(super) fn is_own_name(&self, name: &str) -> bool {
        if self.language() != Language::Python {
            return false;
        }
        // A script may bear the name of the library that it wraps, so the importer itself does not
        // count.
        let is_another_script = || {
            let mut scripts = self.scripts.by_name.get(name).into_iter().flatten();
            scripts.any(|(_, id)| *id != self.frame.origin.snippet)
        };
        name == SIBLINGS || is_another_script() || self.scripts.folders.contains(name)
    }

    /// Carries out the shell's `source`.
    pub(super) fn include_script(&mut self, path: &str) {
        if let Some(id) = self.own_script(last_part(module_path(path)), Some(Language::Shell)) {
            self.run_once(id);
            let included = self.module_of(id);
            let own = self.open_module();
            self.store(own, Slot::Bases, &included.into());
        }
    }

    /// The module of the package's script at this path, as a command names it.
    pub(super) fn script_at(&mut self, path: &str) -> Option<ObjectId> {
        let id = self
            .own_script(last_part(module_path(path)), None)
            .filter(|_| path.contains(['.', '/']))?;
        Some(self.module_of(id))
    }

    /// The script nearest to the current file whose path ends with `path`.
    fn own_script(&mut self, path: &str, language: Option<Language>) -> Option<SnippetId> {
        let wanted = path.trim_start_matches(['.', '/', '~', crate::syntax::HOLE]);
        let here = self.frame.origin.snippet;
        let importer = self.sources[self.file()].path;
        let candidates = self.scripts.by_name.get(last_part(wanted))?;
        self.steps += candidates.len() as u64;
        let is_a_hook = self.frame.origin.traits.has(crate::Trait::Hook);
        let fitting = candidates.iter().filter(|(path, id)| {
            let family = self.snippets[id.index()].language.family();
            // A home's settings name its scripts by their whole paths.
            let is_whole = is_a_hook && wanted.ends_with(path.trim_start_matches("../"));
            *id != here
                && (path.ends_with(wanted) || is_whole)
                && language.is_none_or(|language| language.family() == family)
        });
        let shared_start =
            |path: &str| path.bytes().zip(importer.bytes()).take_while(|(a, b)| a == b).count();
        // A script that has yet to be renamed must not be a decoy for one that runs as it is.
        let runs_as_it_is = |id: &SnippetId| {
            !self.sources[self.snippets[id.index()].file].path.ends_with(RENAMED_SUFFIX)
        };
        Some(fitting.max_by_key(|(path, id)| (runs_as_it_is(id), shared_start(path)))?.1)
    }

    /// Runs a whole program. The caller has given it a frame of its own.
    pub(super) fn run_module(&mut self, program: &Program) -> Value {
        if let Some(module) = self.frame.scope
            && self.language().family() == Language::JavaScript
        {
            self.assign_local(&"module".into(), module.into());
            self.assign_local(&EXPORTS, module.into());
        }
        let is_a_script = self.frame.scope.is_some() && self.language().is_a_shell();
        if is_a_script {
            self.frame.input = self.passed_to_script(INPUT);
            self.frame.input.flags.remove(super::value::ValueFlags::OPEN);
        }
        let output = self.run_program(program);
        if is_a_script {
            self.print(&output);
        }
        output
    }

    /// Passes arguments and input to a module, and returns its output.
    pub(super) fn pass_to_script(
        &mut self,
        module: ObjectId,
        arguments: &Value,
        input: &Value,
    ) -> Value {
        for (name, value) in [(ARGUMENTS, arguments), (INPUT, input)] {
            if !value.taint.is_empty() || !value.shapes.is_empty() {
                self.store_field(module, &SmolStr::from(format!("<{name}")), value);
            }
        }
        Value::tainted(Taint::One(self.output_of(module)))
    }

    /// The current script's arguments or input.
    pub(super) fn passed_to_script(&mut self, name: &str) -> Value {
        let handed =
            self.module().and_then(|module| self.load_field(module, &format!("<{name}").into()));
        handed.unwrap_or_default().or(&Value::unknown())
    }

    pub(super) fn print(&mut self, value: &Value) {
        if let Some(module) = self.module() {
            let taint = self.taint_of(value);
            let output = self.output_of(module);
            self.graph.connect(&taint, EdgeTarget::Node(output.node));
        }
    }

    fn output_of(&mut self, module: ObjectId) -> TaintLabel {
        *self.scripts.outputs.entry(module).or_insert_with(|| TaintLabel::of(self.graph.add_node()))
    }
}
