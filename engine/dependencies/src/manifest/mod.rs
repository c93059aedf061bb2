//! The files that name dependencies or registries, each known by its name.

mod cargo;
mod container;
mod gemfile;
mod go;
mod host;
mod npm;
mod npm_lock;
mod python;
mod requirements;
mod settings;
mod setuptools;
mod toml_lock;

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use settings::read_written;
use soulsieve_package::{Content, FileId, Subject};
use soulsieve_text::format::{Document, Field, parse_part};
use soulsieve_text::span::Span;

use crate::inventory::Collector;
use crate::{Declared, Dependency, Ecosystem, Place, Role, Spec};

/// One file, and where what it names goes.
struct Reader<'a, 'b> {
    to: &'a mut Collector<'b>,
    file: FileId,
    text: &'a str,
}

/// Whether a file of this name is one that a package manager writes.
pub fn is_lock_file(name: &str) -> bool {
    const ENDINGS: [&str; 6] =
        [".lock", "-lock.json", "-lock.yaml", "npm-shrinkwrap.json", "pylock.toml", "go.sum"];
    let name = name.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(crate) fn read(to: &mut Collector<'_>, subject: &Subject, id: FileId) {
    let file = subject.file(id);
    if !matches!(file.content, Content::Text { .. }) {
        return;
    }
    let name = file.name().to_ascii_lowercase();
    let is_installed = file.path.split('/').any(|folder| folder == "node_modules");
    let reader = &mut Reader { to, file: id, text: file.raw() };
    match &*name {
        "package.json" if is_installed => reader.installed_npm_package(&file.path),
        // What a library's own files ask for is either installed beside it, or only for its developers.
        _ if is_installed => {}
        "package.json" => reader.package_json(),
        "package-lock.json" | "npm-shrinkwrap.json" => reader.package_lock(),
        "yarn.lock" => reader.yarn_lock(),
        "pnpm-lock.yaml" => reader.pnpm_lock(),
        "bun.lock" => reader.bun_lock(),
        "pyproject.toml" => reader.pyproject(),
        "pipfile" => reader.pipfile(),
        "pipfile.lock" => reader.pipfile_lock(),
        "uv.lock" | "poetry.lock" | "pdm.lock" => reader.toml_lock(Ecosystem::Pypi, "package"),
        "pylock.toml" => reader.toml_lock(Ecosystem::Pypi, "packages"),
        "setup.py" => reader.setup_py(),
        "setup.cfg" => reader.setup_cfg(),
        "environment.yml" | "environment.yaml" => reader.conda_environment(),
        "cargo.toml" => reader.cargo_toml(),
        "cargo.lock" => reader.toml_lock(Ecosystem::Cargo, "package"),
        "gemfile" => reader.gemfile(),
        "go.mod" => reader.go_mod(),
        "dockerfile" | "containerfile" => reader.dockerfile(),
        _ if name.starts_with("dockerfile.") || name.ends_with(".dockerfile") => {
            reader.dockerfile()
        }
        "compose.yml" | "compose.yaml" | "docker-compose.yml" | "docker-compose.yaml" => {
            reader.compose()
        }
        "soul.json" => reader.soul(&Field::root(subject.document(id))),
        _ if name.starts_with("skill") && file.is("md") => reader.skill(),
        _ if requirements::is_named_so(&file.path) => reader.requirements(),
        _ if file.is("py") || reader.text.starts_with("#!") => reader.inline_script(),
        _ => reader.settings(&file.path),
    }
}

/// The requirements files that others include, or that commands install, whatever they are called.
pub(crate) fn read_lists(to: &mut Collector<'_>, subject: &Subject) {
    let mut named = FxHashSet::default();
    let files = &subject.package.files;
    // The folder that a command runs in is seldom known, so a name is enough.
    let by_name = LazyCell::new(|| {
        let mut by_name: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        files
            .iter_enumerated()
            .for_each(|(id, file)| by_name.entry(file.name()).or_default().push(id));
        by_name
    });
    while let Some(path) = to.lists.pop() {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if named.insert(name.to_owned()) {
            let unread = by_name
                .get(name)
                .into_iter()
                .flatten()
                .filter(|&&id| !requirements::is_named_so(&files[id].path));
            for &file in unread.filter(|&&id| !files[id].is("toml")) {
                Reader { to, file, text: files[file].raw() }.requirements();
            }
        }
    }
}

impl Reader<'_, '_> {
    fn document(&mut self, format: &str) -> Field {
        self.part(format, 0..self.text.len())
    }

    /// What is sound of a broken one is still read.
    fn part(&mut self, format: &str, part: Span) -> Field {
        self.accept(parse_part(format, self.text, part))
    }

    fn accept(&mut self, document: Document) -> Field {
        // A fault that spans a whole key says that it repeats, and of most keys that changes no dependency.
        let is_harmless = |span: &Span| {
            let key =
                self.text.get(span.clone()).and_then(|it| it.strip_prefix('"')?.strip_suffix('"'));
            key.is_some_and(|key| !key.ends_with("ependencies"))
        };
        if let Some(refusal) = document.refusal {
            self.to.gap(self.file, refusal.to_string());
        } else if let Some(fault) = document.faults.iter().find(|it| !is_harmless(&it.span)) {
            self.fault(fault.span.clone(), &fault.message);
        }
        Field::root(&document)
    }

    fn place(&self, span: Span) -> Place {
        Place { file: self.file, span, fact: None, is_documented: false }
    }

    /// Of a slice of the file's text.
    fn span_of(&self, part: &str) -> Span {
        let start =
            part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..(start + part.len()).min(self.text.len())
    }

    fn fault(&mut self, span: Span, why: &str) {
        self.to.fault(self.place(span), why);
    }

    /// An entry of a manifest. One that is not understood is a fault.
    fn want(&mut self, spec: Option<Spec>, span: Span, is_dev: bool) {
        match spec {
            Some(spec) => self.to.add(Dependency {
                is_dev,
                ..Dependency::new(spec, self.place(span), Declared::Manifest)
            }),
            None => self.fault(span, "this entry names no package that could be installed"),
        }
    }

    fn locked(&self, spec: Spec, span: Span) -> Dependency {
        Dependency::new(spec, self.place(span), Declared::Lock)
    }

    fn registry(&mut self, ecosystem: Ecosystem, url: &str, role: Role, span: Span) {
        self.to.registry(ecosystem, url, role, &self.place(span));
    }
}

/// A lock file has a great many entries, so each is parsed by itself. One begins at each line that `begins_one`.
fn entries(text: &str, within: Span, begins_one: impl Fn(&str) -> bool) -> Vec<Span> {
    let mut entries: Vec<Span> = Vec::new();
    let mut at = within.start;
    for line in text[within].split_inclusive('\n') {
        if begins_one(line) {
            entries.push(at..at);
        }
        at += line.len();
        entries.last_mut().into_iter().for_each(|entry| entry.end = at);
    }
    entries
}
