//! `package.json`.

use soulsieve_text::format::{Field, Value};

use super::ManifestReader;
use crate::{Ecosystem, Spec};

/// The lists of dependencies, each with whether it is only for developers.
const LISTS: [(&str, bool); 4] = [
    ("dependencies", false),
    ("optionalDependencies", false),
    ("peerDependencies", false),
    ("devDependencies", true),
];
/// These replace a package wherever it is asked for.
const OVERRIDES: [&str; 4] = ["overrides.*", "overrides.*.*", "resolutions.*", "pnpm.overrides.*"];

impl ManifestReader<'_, '_> {
    pub(super) fn package_json(&mut self) {
        let root = self.document("json");
        for (list, is_dev) in LISTS {
            let list = root.get(list);
            // npm forgives a list of names.
            let is_an_array = matches!(list.value(), Some(Value::Array(_)));
            for entry in list.children() {
                let spec = if is_an_array {
                    Spec::of_npm_word(entry.text())
                } else {
                    Spec::of_npm(entry.key(), entry.text())
                };
                self.declare(spec, entry.span, is_dev);
            }
        }
        for entry in OVERRIDES.iter().flat_map(|selector| root.settings(selector)) {
            let name =
                entry.key().rsplit(['>', '*']).next().unwrap_or_default().trim_start_matches('/');
            let spec = Spec::of_npm(name, entry.text());
            // A mere range adds nothing that is not installed anyway.
            if spec.as_ref().is_some_and(|spec| {
                spec.alias.is_some() || spec.version.is_some() || !spec.source.is_a_registry()
            }) {
                self.declare(spec, entry.span, false);
            }
        }
    }

    /// Reads the `package.json` of a package in `node_modules`. Libraries keep further files of
    /// this name in their subfolders, which are no packages.
    pub(super) fn installed_npm_package(&mut self, path: &str) {
        let folder = path.rsplit("node_modules/").next().and_then(|rest| rest.rsplit_once('/'));
        let is_a_package =
            |folder: &&str| folder.matches('/').count() == usize::from(folder.starts_with('@'));
        let Some(folder) = folder.map(|(folder, _)| folder).filter(is_a_package) else { return };
        let root: Field = self.document("json");
        let (name, version) = (root.get("name"), root.get("version"));
        if let Some(mut spec) = Spec::named(Ecosystem::Npm, name.text()) {
            spec.alias = (spec.name != folder).then(|| folder.to_owned());
            self.collector.add(self.locked(spec.with_version(version.text()), name.span));
        }
    }
}
