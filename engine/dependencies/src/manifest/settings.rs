//! The registries that a package manager's own settings name.

use soulsieve_base::Glob;

use super::ManifestReader;
use crate::collector::Collector;
use crate::{Ecosystem, Place, Role};

const FILES: [(&str, Ecosystem); 11] = [
    (".npmrc", Ecosystem::Npm),
    (".yarnrc", Ecosystem::Npm),
    (".yarnrc.yml", Ecosystem::Npm),
    ("*bunfig.toml", Ecosystem::Npm),
    ("pnpm-workspace.yaml", Ecosystem::Npm),
    (".condarc", Ecosystem::Conda),
    ("pip.conf", Ecosystem::Pypi),
    ("pip.ini", Ecosystem::Pypi),
    ("uv.toml", Ecosystem::Pypi),
    (".cargo/config", Ecosystem::Cargo),
    (".cargo/config.toml", Ecosystem::Cargo),
];
/// The keys that name a registry. They are matched by their ends, so that the first also fits
/// `@scope:registry`.
const KEYS: [(&str, Role); 8] = [
    ("registry", Role::Replacing),
    ("registryserver", Role::Replacing),
    ("extra-index-url", Role::Extra),
    ("channels", Role::Extra),
    ("find-links", Role::Extra),
    ("index-url", Role::Replacing),
    ("index", Role::Replacing),
    ("url", Role::Extra),
];

impl ManifestReader<'_, '_> {
    pub(super) fn settings(&mut self, path: &str) {
        let Some(ecosystem) = ecosystem_of(path) else { return };
        for (line, url, role) in registries_in(self.text) {
            self.registry(ecosystem, url, role, self.span_of(line));
        }
    }
}

/// Collects the registries in the `texts` that code writes to `path`, if that is a file of
/// settings.
pub(crate) fn read_written(
    collector: &mut Collector<'_>,
    path: &str,
    texts: &[String],
    place: &Place,
) {
    let Some(ecosystem) = ecosystem_of(path).filter(|_| !texts.is_empty()) else { return };
    let is_user_wide = path.starts_with(['~', '/']) || path.contains("pip.");
    for (_, url, role) in texts.iter().flat_map(|text| registries_in(text)) {
        collector.registry(ecosystem, url, if is_user_wide { Role::Lasting } else { role }, place);
    }
}

fn ecosystem_of(path: &str) -> Option<Ecosystem> {
    let ends_with = |pattern: &str| {
        let mut parts = path.rsplit(['/', '\\']);
        pattern.rsplit('/').all(|wanted| parts.next().is_some_and(|part| Glob::fits(part, wanted)))
    };
    FILES.iter().find(|(pattern, _)| ends_with(pattern)).map(|&(_, ecosystem)| ecosystem)
}

/// Each registry in a file of settings, as its line, its address and its role. INI, TOML and YAML
/// all put a key before its address, or on the line above a list.
fn registries_in(text: &str) -> Vec<(&str, &str, Role)> {
    let mut found = Vec::new();
    let mut role = None;
    // `printf` leaves its line breaks as escapes.
    let lines = text.lines().flat_map(|line| line.split("\\n")).map(str::trim);
    for line in lines.filter(|line| !line.starts_with(['#', ';'])) {
        let mut words = line
            .split(|c: char| c.is_whitespace() || "=\"',[]{}".contains(c))
            .filter(|word| !matches!(*word, "" | "-"))
            .peekable();
        if let Some(key) = words.next_if(|word| !word.contains("://")) {
            let key = key.trim_end_matches(':').replace('_', "-").to_ascii_lowercase();
            role = KEYS.iter().find(|(ending, _)| key.ends_with(ending)).map(|&(_, role)| role);
        }
        let Some(role) = role else { continue };
        for url in words.filter(|word| word.contains("://")) {
            found.push((line, url, role));
        }
    }
    found
}
