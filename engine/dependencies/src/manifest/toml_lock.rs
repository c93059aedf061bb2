//! The lock files of uv, Poetry, PDM and Cargo, and `pylock.toml`.

use soulsieve_text::entries;
use soulsieve_text::format::Field;

use super::ManifestReader;
use super::python::source_in;
use crate::{Dependency, Ecosystem, Source, Spec};

impl ManifestReader<'_, '_> {
    /// Reads a lock file in which each package is an item of the array `table`.
    pub(super) fn toml_lock(&mut self, ecosystem: Ecosystem, table: &str) {
        let header = format!("[[{table}]]");
        for entry in entries(self.text, 0..self.text.len(), |line| line.trim() == header) {
            for package in self.part("toml", entry).get(table).children() {
                let name = package.get("name");
                let Some(spec) = Spec::named(ecosystem, name.text()) else { continue };
                let Some(source) = source_of(ecosystem, &package) else { continue };
                let version = text_at(&package, "version");
                let (source, is_diverted) = if source.is_a_registry() {
                    source_of_files(&package).unwrap_or((source, false))
                } else {
                    (source, false)
                };
                let spec = Spec { version, has_hash: true, ..spec }.with_source(source);
                self.collector.add(Dependency { is_diverted, ..self.locked(spec, name.span) });
            }
        }
    }
}

fn text_at(package: &Field, path: &str) -> Option<String> {
    Some(package.get(path).text().to_owned()).filter(|text| !text.is_empty())
}

/// Where a locked package comes from. Returns `None` for the project itself, and for its members.
fn source_of(ecosystem: Ecosystem, package: &Field) -> Option<Source> {
    if ecosystem == Ecosystem::Cargo {
        let source = text_at(package, "source")?;
        // Cargo takes the registry from the manifest, and refuses a lock that names another.
        return Some(Source::at(&source).unwrap_or(Source::Registry));
    }
    let source = match text_at(package, "source.type").as_deref() {
        Some("legacy") => text_at(package, "source.url").map(Source::OtherRegistry),
        Some("git") => text_at(package, "source.url").map(|url| {
            Source::Git(format!("{url}#{}", package.get("source.resolved_reference").text()))
        }),
        Some("directory" | "file") => return None,
        _ => untyped_source(package),
    };
    match source {
        Some(Source::Path(_)) => None,
        source => Some(source.unwrap_or(Source::Registry)),
    }
}

/// The source of a Python package whose entry has none of Poetry's types of source.
fn untyped_source(package: &Field) -> Option<Source> {
    if let Some(url) = text_at(package, "source.registry").or_else(|| text_at(package, "index")) {
        return Some(Source::OtherRegistry(url));
    }
    if let Some(url) = text_at(package, "vcs.url") {
        return Some(Source::Git(format!("{url}#{}", package.get("vcs.commit-id").text())));
    }
    let tables =
        [package.get("source"), package.get("archive"), package.get("directory"), package.clone()];
    tables.iter().find_map(source_in)
}

/// The source that the addresses of a package's files give, and whether those are on several hosts.
/// The installer goes by these addresses, whatever registry the lock names.
fn source_of_files(package: &Field) -> Option<(Source, bool)> {
    let selectors = ["sdist.url", "wheels.*.url"];
    let files: Vec<_> = selectors.iter().flat_map(|selector| package.settings(selector)).collect();
    let origin_of = |file: &Field| file.text().split('/').take(3).collect::<Vec<_>>().join("/");
    let first = origin_of(files.first()?);
    Some(match files.iter().find(|file| origin_of(file) != first) {
        Some(other) => (Source::Url(other.text().to_owned()), true),
        None => (Source::OtherRegistry(first), false),
    })
}
