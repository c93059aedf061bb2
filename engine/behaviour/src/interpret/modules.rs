//! The package's own scripts, as others import or run them.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::graph::Target;
use super::heap::{ObjectId, Slot};
use super::label::{Label, Labels};
use super::ledger::Need;
use super::names::NameId;
use super::value::{Shape, Value};
use super::{Interpreter, SnippetId};
use crate::snippet::{Placement, Snippet};
use crate::syntax::{ARGUMENTS, INPUT, Program};
use crate::{FactKind, Language, Site, SourceFile, SourceId};

/// The files that stand for their folders.
const FOLDER_FILES: [&str; 2] = ["__init__", "index"];
/// What `from . import name` imports from.
const SIBLINGS: &str = "";
const EXPORTS: SmolStr = SmolStr::new_static("exports");

#[derive(Debug, Default)]
pub(super) struct Scripts<'a> {
    /// By their file names without extension, each with its path.
    by_name: FxHashMap<&'a str, Vec<(&'a str, SnippetId)>>,
    folders: FxHashSet<&'a str>,
    /// What stands for all that a module prints.
    outputs: FxHashMap<ObjectId, Label>,
}

impl<'a> Scripts<'a> {
    pub(super) fn of(
        sources: &IndexVec<SourceId, SourceFile<'a>>,
        snippets: &[Snippet<'a>],
    ) -> Self {
        let mut this = Self::default();
        for (index, snippet) in
            snippets.iter().enumerate().filter(|(_, it)| it.placement == Placement::Script)
        {
            let path = module_path(sources[snippet.file].path);
            this.by_name.entry(last_part(path)).or_default().push((path, SnippetId::new(index)));
            this.folders.extend(path.rsplit('/').skip(1));
        }
        this
    }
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
    pub(super) fn import(&mut self, path: &str, site: &Site) -> Value {
        let language = self.language();
        let is_python = language == Language::Python;
        let is_a_file =
            path.starts_with(['.', '/', '~', crate::syntax::HOLE]) || path.starts_with("@/");
        if is_python && path == "." {
            return Shape::Library(self.names.imported(language, SIBLINGS)).into();
        } else if !is_python && path.ends_with(".json") {
            return self.read_files(&Value::text(path), site);
        } else if !is_python && path.contains("://") && !path.starts_with("file:") {
            self.request(&[path.into()], &Labels::Empty, site);
            self.record(FactKind::Installs, path, site, &Labels::Empty);
            return Value::unknown();
        }
        let library = ["node:", "npm:"].iter().find_map(|it| path.strip_prefix(it)).unwrap_or(path);
        let file = if is_python {
            path.replace('.', "/")
        } else {
            module_path(path.trim_start_matches('@')).to_owned()
        };
        let own = match is_python || is_a_file {
            true => self
                .own_script(&self.beside_importer(path).unwrap_or_default(), Some(language))
                .or_else(|| self.own_script(&file, Some(language))),
            false => None,
        };
        if is_python || is_a_file {
            self.load_written_code(&file, path, site);
        }
        if own.is_none() && !is_a_file && !self.imports.contains(library) {
            self.imports.insert(library.into());
        }
        let mut module = Value::default();
        if own.is_none() || is_python {
            let name = if is_python { library.trim_start_matches('.') } else { library };
            module.add(&Shape::Library(self.names.imported(language, name)).into());
        }
        if let Some(id) = own {
            self.run_once(id);
            let scope = self.module_of(id);
            module.add(
                &self.load_field(scope, &EXPORTS).filter(|_| !is_python).unwrap_or(scope.into()),
            );
        }
        module
    }

    /// The module that a relative import of JavaScript's names, from the package's root.
    fn beside_importer(&self, path: &str) -> Option<String> {
        let mut parts = Vec::from_iter(self.sources[self.file()].path.split('/'));
        parts.pop();
        for part in path
            .strip_prefix('.')
            .filter(|_| self.language() != Language::Python)
            .map(|_| path)?
            .split('/')
        {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                name => parts.push(name),
            }
        }
        Some(if parts.is_empty() {
            "index".to_owned()
        } else {
            module_path(&parts.join("/")).to_owned()
        })
    }

    /// Importing a file that the package has written runs it.
    fn load_written_code(&mut self, stem: &str, path: &str, site: &Site) {
        let extension = if self.language() == Language::Python { "py" } else { "js" };
        let mut data = self.data_in_file(&format!("{stem}.{extension}"));
        if self.language() != Language::Python {
            data.add(&if self.script_at(path).is_some() {
                self.data_in_file(path)
            } else {
                self.program_at(path)
            });
        }
        if !data.is_empty() {
            self.record_if(Need::Input, FactKind::Runs, path, site, &data);
        }
    }

    /// In Python, a module is a member of its folder.
    pub(super) fn submodule(&mut self, folder: NameId, name: &str) -> Value {
        const MOST_FOLDERS: usize = 8;
        let path = format!("{}.{name}", self.names[folder].path);
        let mut module = Value::default();
        if self.scripts.folders.contains(name) && path.split('.').count() <= MOST_FOLDERS {
            module.add(&Shape::Library(self.names.imported(Language::Python, &path)).into());
        }
        if let Some(id) = self.own_script(&path.replace('.', "/"), Some(Language::Python)) {
            self.run_once(id);
            module.add(&self.module_of(id).into());
        }
        module
    }

    /// Whether an import of this name may be of the package's own scripts.
    pub(super) fn is_own_name(&self, name: &str) -> bool {
        let is_python = self.language() == Language::Python;
        is_python
            && (name == SIBLINGS
                // A script may bear the name of the library that it wraps.
                || self.scripts.by_name.get(name).is_some_and(|all| all.iter().any(|(_, id)| *id != self.frame.origin.snippet))
                || self.scripts.folders.contains(name))
    }

    /// The shell's `source`.
    pub(super) fn include_script(&mut self, path: &str) {
        if let Some(id) = self.own_script(last_part(module_path(path)), Some(Language::Shell)) {
            self.run_once(id);
            let (included, own) = (self.module_of(id), self.open_module());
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

    /// The nearest script whose path ends so.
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
                && language.is_none_or(|it| it.family() == family)
        });
        let shared_start =
            |path: &str| path.bytes().zip(importer.bytes()).take_while(|(a, b)| a == b).count();
        Some(fitting.max_by_key(|(path, _)| shared_start(path))?.1)
    }

    /// Follows a whole program, in a frame of its own.
    pub(super) fn run_module(&mut self, program: &Program) -> Value {
        if let Some(module) =
            self.frame.scope.filter(|_| self.language().family() == Language::JavaScript)
        {
            self.assign_local(&"module".into(), module.into());
            self.assign_local(&EXPORTS, module.into());
        }
        let is_a_script = self.frame.scope.is_some() && self.language().is_a_shell();
        if is_a_script {
            self.frame.input = self.handed_to_script(INPUT);
            self.frame.input.marks.remove(super::value::Marks::OPEN);
        }
        let output = self.run_program(program);
        if is_a_script {
            self.print(&output);
        }
        output
    }

    /// Starts a module with these arguments and this input, and gives its output.
    pub(super) fn hand_to_script(
        &mut self,
        module: ObjectId,
        arguments: &Value,
        input: &Value,
    ) -> Value {
        for (name, value) in [(ARGUMENTS, arguments), (INPUT, input)] {
            if !value.labels.is_empty() || !value.shapes.is_empty() {
                self.store_field(module, &SmolStr::from(format!("<{name}")), value);
            }
        }
        Value::data(Labels::One(self.output_of(module)))
    }

    /// The present script's arguments or input.
    pub(super) fn handed_to_script(&mut self, name: &str) -> Value {
        let handed =
            self.module().and_then(|module| self.load_field(module, &format!("<{name}").into()));
        handed.unwrap_or_default().or(&Value::unknown())
    }

    pub(super) fn print(&mut self, value: &Value) {
        if let Some(module) = self.module() {
            let (data, output) = (self.data_in(value), self.output_of(module));
            self.graph.connect(&data, Target::Node(output.node));
        }
    }

    fn output_of(&mut self, module: ObjectId) -> Label {
        *self.scripts.outputs.entry(module).or_insert_with(|| Label::of(self.graph.add_node()))
    }
}
