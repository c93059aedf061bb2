//! What a skill or a soul asks its host to install.

use soulsieve_text::format::{Document, Field, frontmatter};

use super::ManifestReader;
use crate::{Ecosystem, Spec};

/// OpenClaw's kinds of installer, and those that authors add in the same shape.
const KINDS: [(&str, Ecosystem); 11] = [
    ("node", Ecosystem::Npm),
    ("npm", Ecosystem::Npm),
    ("uv", Ecosystem::Pypi),
    ("pip", Ecosystem::Pypi),
    ("pipx", Ecosystem::Pypi),
    ("python", Ecosystem::Pypi),
    ("brew", Ecosystem::Brew),
    ("go", Ecosystem::Golang),
    ("cargo", Ecosystem::Cargo),
    ("apt", Ecosystem::System),
    ("download", Ecosystem::System),
];
/// Where lists stand that are named after a kind, as `pip` and `python_packages` are. No host reads
/// these lists, but the agent does.
const REQUIREMENT_LISTS: [&str; 5] = [
    "metadata.*.requires.*",
    "metadata.*.dependencies.*",
    "metadata.requires.*",
    "requires.*",
    "dependencies.*",
];
const NAME_KEYS: [&str; 7] = ["package", "packages.*", "formula", "cask", "module", "crate", "url"];

impl ManifestReader<'_, '_> {
    pub(super) fn skill(&mut self) {
        let head = frontmatter(self.text).map_or("", |part| &self.text[part]);
        if !["install", "require", "dependencies"].iter().any(|key| head.contains(key)) {
            return;
        }
        // Broken frontmatter is no fault here, since other rules report it.
        let root = Field::root(&Document::of_settings("md", self.text));
        for installer in root.settings("metadata.*.install.*") {
            let Some(ecosystem) = ecosystem_of(installer.get("kind").text()) else { continue };
            for field in NAME_KEYS.iter().flat_map(|key| installer.settings(key)) {
                self.collector.read_already.insert((self.file, field.span.start));
                self.declare_words(ecosystem, field.text().split_whitespace(), &field);
            }
        }
        for list in REQUIREMENT_LISTS.iter().flat_map(|selector| root.settings(selector)) {
            let key = list.key().to_ascii_lowercase().replace(['_', '-'], "");
            let kind = key.trim_end_matches("packages").trim_end_matches("modules");
            let Some(ecosystem) = ecosystem_of(kind) else { continue };
            for item in list.children() {
                let is_in_an_array = item.key().starts_with('[');
                if is_in_an_array {
                    self.declare_words(ecosystem, [item.text()], &item);
                }
            }
        }
    }

    fn declare_words<'w>(
        &mut self,
        ecosystem: Ecosystem,
        words: impl IntoIterator<Item = &'w str>,
        field: &Field,
    ) {
        for spec in words.into_iter().filter_map(|word| Spec::of_word(ecosystem, word)) {
            self.declare(Some(spec), field.span.clone(), false);
        }
    }

    pub(super) fn soul(&mut self, manifest: &Field) {
        for skill in
            ["recommendedSkills.*", "skills.*"].iter().flat_map(|list| manifest.settings(list))
        {
            let name = skill.scalar().unwrap_or_else(|| skill.get("name").text().to_owned());
            if let Some(spec) = Spec::named(Ecosystem::Skill, &name) {
                self.declare(
                    Some(spec.with_version(skill.get("version").text())),
                    skill.span,
                    false,
                );
            }
        }
    }
}

fn ecosystem_of(kind: &str) -> Option<Ecosystem> {
    KINDS.iter().find(|(name, _)| *name == kind).map(|&(_, ecosystem)| ecosystem)
}
