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
use soulsieve_base::is_in_a_dependency;
use soulsieve_package::{Content, FileId, Subject};
use soulsieve_text::format::{Document, Field, parse_part};
use soulsieve_text::span::Span;

use crate::collector::Collector;
use crate::{Declared, Dependency, Ecosystem, Place, Role, Spec};

/// Reads one file into a collector. Each format adds its methods in a module of its own.
struct ManifestReader<'a, 'b> {
    collector: &'a mut Collector<'b>,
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

/// Reads a file, if its name says that it may name dependencies or registries.
pub(crate) fn read(collector: &mut Collector<'_>, subject: &Subject, id: FileId) {
    let file = subject.file(id);
    if !matches!(file.content, Content::Text { .. }) {
        return;
    }
    let name = file.name().to_ascii_lowercase();
    let is_installed = is_in_a_dependency(&file.path);
    let reader = &mut ManifestReader { collector, file: id, text: file.raw() };
    match &*name {
        "package.json" if is_installed => reader.installed_npm_package(&file.path),
        // What an installed library's other files ask for is either installed beside the library,
        // or only for its developers.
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
        _ if requirements::is_requirements_path(&file.path) => reader.requirements(),
        _ if file.is("py") || reader.text.starts_with("#!") => reader.inline_script(),
        _ => reader.settings(&file.path),
    }
}

/// Reads the requirements files that other files include, or that commands install, whatever they
/// are called.
pub(crate) fn read_requirement_files(collector: &mut Collector<'_>, subject: &Subject) {
    let mut seen_names = FxHashSet::default();
    let files = &subject.package.files;
    // The folder that a command runs in is seldom known, so a name is enough.
    let by_name = LazyCell::new(|| {
        let mut by_name: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for (id, file) in files.iter_enumerated() {
            by_name.entry(file.name()).or_default().push(id);
        }
        by_name
    });
    while let Some(path) = collector.lists.pop() {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if !seen_names.insert(name.to_owned()) {
            continue;
        }
        for &id in by_name.get(name).into_iter().flatten() {
            let file = &files[id];
            let was_read = requirements::is_requirements_path(&file.path);
            if !was_read && !file.is("toml") {
                ManifestReader { collector, file: id, text: file.raw() }.requirements();
            }
        }
    }
}

impl ManifestReader<'_, '_> {
    fn document(&mut self, format: &str) -> Field {
        self.part(format, 0..self.text.len())
    }

    /// Parses a part of the file.
    fn part(&mut self, format: &str, part: Span) -> Field {
        self.accept(parse_part(format, self.text, part))
    }

    /// Notes a document's refusal or its first fault that matters, and returns its root. The sound
    /// part of a broken document is still read.
    fn accept(&mut self, document: Document) -> Field {
        // A fault that spans a whole key says that the key repeats, which changes no dependency
        // unless the key opens a list of dependencies.
        let is_harmless = |span: &Span| {
            let key = self
                .text
                .get(span.clone())
                .and_then(|text| text.strip_prefix('"')?.strip_suffix('"'));
            key.is_some_and(|key| !key.ends_with("ependencies"))
        };
        if let Some(refusal) = document.refusal {
            self.collector.gap(self.file, refusal.to_string());
        } else if let Some(fault) = document.faults.iter().find(|fault| !is_harmless(&fault.span)) {
            self.fault(fault.span.clone(), &fault.message);
        }
        Field::root(&document)
    }

    fn place(&self, span: Span) -> Place {
        Place { file: self.file, span, fact: None, is_documented: false }
    }

    /// The span of `part`, which must be a slice of the file's text.
    fn span_of(&self, part: &str) -> Span {
        let start =
            part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..(start + part.len()).min(self.text.len())
    }

    fn fault(&mut self, span: Span, why: &str) {
        self.collector.fault(self.place(span), why);
    }

    /// Adds an entry of a manifest. An entry that was not understood has no spec, and is noted as a
    /// fault.
    fn declare(&mut self, spec: Option<Spec>, span: Span, is_dev: bool) {
        match spec {
            Some(spec) => self.collector.add(Dependency {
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
        self.collector.registry(ecosystem, url, role, &self.place(span));
    }
}
