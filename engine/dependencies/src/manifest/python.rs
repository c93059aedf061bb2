//! `pyproject.toml`, Pipenv's and Conda's files, and the metadata in a script.

use soulsieve_text::format::{Document, Field, Value, parse_json_of_any_size};
use soulsieve_text::span::Span;

use super::ManifestReader;
use crate::Ecosystem::{Conda, Pypi};
use crate::{Dependency, Role, Source, Spec};

/// Lists of requirements, each with whether it is only for developers. The first list is that of a
/// script's inline metadata.
const LISTS: [(&str, bool); 9] = [
    ("dependencies.*", false),
    ("project.dependencies.*", false),
    ("project.optional-dependencies.*.*", false),
    ("tool.uv.override-dependencies.*", false),
    ("tool.uv.constraint-dependencies.*", false),
    ("build-system.requires.*", true),
    ("dependency-groups.*.*", true),
    ("tool.uv.dev-dependencies.*", true),
    ("tool.pdm.dev-dependencies.*.*", true),
];
const POETRY_TABLES: [(&str, bool); 3] = [
    ("tool.poetry.dependencies.*", false),
    ("tool.poetry.dev-dependencies.*", true),
    ("tool.poetry.group.*.dependencies.*", true),
];
const REGISTRIES: [(&str, Role); 8] = [
    ("tool.uv.index-url", Role::Replacing),
    ("tool.uv.extra-index-url.*", Role::Extra),
    ("tool.uv.pip.index-url", Role::Replacing),
    ("tool.uv.pip.extra-index-url.*", Role::Extra),
    ("tool.uv.find-links.*", Role::Extra),
    ("tool.uv.index.*.url", Role::Extra),
    ("tool.poetry.source.*.url", Role::Extra),
    ("tool.pdm.source.*.url", Role::Extra),
];

impl ManifestReader<'_, '_> {
    pub(super) fn pyproject(&mut self) {
        let root = self.document("toml");
        self.project(&root, Span::clone);
    }

    /// PEP 723: TOML in comments, from `# /// script` to `# ///`.
    pub(super) fn inline_script(&mut self) {
        let mut starts = self.text.match_indices("# /// script").map(|(at, _)| at);
        let Some(start) = starts.find(|&at| at == 0 || self.text[..at].ends_with('\n')) else {
            return;
        };
        let mut lines = self.text[start..].split_inclusive('\n');
        let start = start + lines.next().map_or(0, str::len);
        let lines = lines.take_while(|line| line.starts_with('#') && line.trim_end() != "# ///");
        // With a space for each `#`, every value keeps its place.
        let toml: String = lines.flat_map(|line| [" ", &line[1..]]).collect();
        let in_file = |span: &Span| start + span.start..start + span.end;
        let mut document = Document::of_file("toml", &toml);
        for fault in &mut document.faults {
            fault.span = in_file(&fault.span);
        }
        let root = self.accept(document);
        self.project(&root, in_file);
    }

    /// Reads the tables of a `pyproject.toml`. `in_file` maps a span of the TOML to a span of the
    /// file.
    fn project(&mut self, root: &Field, in_file: impl Fn(&Span) -> Span) {
        let sources = root.settings("tool.uv.sources.*");
        let sources: rustc_hash::FxHashMap<_, _> = sources
            .iter()
            .filter_map(|table| Some((Pypi.normalise(table.key()), source_in(table)?)))
            .collect();
        for (selector, is_dev) in LISTS {
            // An entry that is no string includes another group.
            for entry in
                root.settings(selector).into_iter().filter(|entry| !entry.text().is_empty())
            {
                let spec = Spec::of_python(entry.text()).map(|spec| {
                    let source = sources.get(&spec.key()).cloned();
                    spec.with_source_if_any(source)
                });
                self.declare(spec, in_file(&entry.span), is_dev);
            }
        }
        for (selector, is_dev) in POETRY_TABLES {
            for entry in root.settings(selector).into_iter().filter(|entry| entry.key() != "python")
            {
                // A dependency may have one table for each kind of machine.
                let tables = if let Some(Value::Array(_)) = entry.value() {
                    entry.children()
                } else {
                    vec![entry.clone()]
                };
                for table in &tables {
                    self.declare(spec_of(entry.key(), table), in_file(&table.span), is_dev);
                }
            }
        }
        for (selector, role) in REGISTRIES {
            for url in root.settings(selector) {
                self.registry(Pypi, url.text(), role, in_file(&url.span));
            }
        }
    }

    pub(super) fn pipfile(&mut self) {
        let root = self.document("toml");
        for (table, is_dev) in [("packages", false), ("dev-packages", true)] {
            for entry in root.get(table).children() {
                self.declare(spec_of(entry.key(), &entry), entry.span, is_dev);
            }
        }
        for url in root.settings("source.*.url") {
            self.registry(Pypi, url.text(), Role::Extra, url.span.clone());
        }
    }

    pub(super) fn pipfile_lock(&mut self) {
        let root = self.accept(parse_json_of_any_size(self.text));
        for (table, is_dev) in [("default", false), ("develop", true)] {
            for entry in root.get(table).children() {
                if let Some(spec) = spec_of(entry.key(), &entry) {
                    let spec = Spec { has_hash: entry.get("hashes").node.is_some(), ..spec };
                    self.collector
                        .add(Dependency { is_dev, ..self.locked(spec, entry.get("version").span) });
                }
            }
        }
        for url in root.settings("_meta.sources.*.url") {
            self.registry(Pypi, url.text(), Role::Extra, url.span.clone());
        }
    }

    /// Other tools have a file of this name too, so only one with `dependencies` counts.
    pub(super) fn conda_environment(&mut self) {
        let root = Field::root(&Document::of_file("yaml", self.text));
        for entry in root.settings("dependencies.*") {
            if !entry.text().is_empty() {
                self.declare(conda_spec(entry.text()), entry.span, false);
            }
        }
        for channel in root.settings("channels.*") {
            self.registry(Conda, channel.text(), Role::Extra, channel.span.clone());
        }
        for entry in root.settings("dependencies.*.pip.*") {
            self.requirement(entry.text(), entry.span.clone(), false);
        }
    }
}

/// Reads `channel::name=version=build`, of which all but the name may be missing.
fn conda_spec(text: &str) -> Option<Spec> {
    let word = text.rsplit("::").next().unwrap_or_default();
    let name_end = word.find(['=', '<', '>', '!', '~', ' ']).unwrap_or(word.len());
    let (name, mut wanted) = word.split_at(name_end);
    if wanted.starts_with('=') {
        // A second `=` begins the build.
        wanted = wanted.trim_start_matches('=').split('=').next().unwrap_or_default();
    }
    Some(Spec::named(Conda, name)?.with_version(wanted))
}

/// Reads `name = "range"`, or `name = { version = "range" }` with perhaps a source.
fn spec_of(name: &str, entry: &Field) -> Option<Spec> {
    let is_a_table = entry.is_an_object();
    let version = if is_a_table { entry.get("version") } else { entry.clone() };
    let spec = Spec::named(Pypi, name)?.with_version(version.text());
    Some(spec.with_source_if_any(source_in(entry)))
}

/// The source in a dependency's table, as uv, Poetry, Pipenv and Cargo write it.
pub(super) fn source_in(table: &Field) -> Option<Source> {
    let first_of = |keys: &[&str]| {
        keys.iter().map(|key| table.get(key).text().to_owned()).find(|text| !text.is_empty())
    };
    if let Some(mut url) = first_of(&["git"]) {
        if let Some(revision) = first_of(&["rev", "ref", "tag", "branch"]) {
            url.push('#');
            url.push_str(&revision);
        }
        return Some(Source::Git(url));
    }
    if let Some(source) = first_of(&["url", "file"]).and_then(|address| Source::at(&address)) {
        return Some(source);
    }
    if let Some(path) = first_of(&["path", "editable", "directory", "virtual"]) {
        return Some(Source::Path(path));
    }
    let is_a_member = matches!(table.get("workspace").value(), Some(Value::Boolean(true)));
    is_a_member.then(|| Source::Path(".".to_owned()))
}
