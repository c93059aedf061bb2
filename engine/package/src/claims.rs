//! What a package says of itself, such as its name or its licence.

use soulsieve_text::format::Field;

use crate::{FileId, Subject};

/// The files that may describe a package, the likeliest first.
const MANIFESTS: [&str; 10] = [
    "soul.json",
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
    ".plugin/plugin.json",
    "openclaw.plugin.json",
    "gemini-extension.json",
    "SKILL.md",
    "_meta.json",
    "package.json",
];

/// Something that a package says of itself: a field of a manifest, and its value.
#[derive(Debug)]
pub struct Claim {
    pub file: FileId,
    pub field: Field,
    pub text: String,
}

impl Subject {
    pub fn claimed_name(&self) -> Option<Claim> {
        self.claim(&["name"])
    }

    pub fn claimed_version(&self) -> Option<Claim> {
        self.claim(&["version", "metadata.version"])
    }

    pub fn claimed_license(&self) -> Option<Claim> {
        self.claim(&["license", "license.type", "metadata.license"])
    }

    /// The file that a finding about the whole package is shown on.
    pub fn main_file(&self) -> Option<FileId> {
        self.manifests().next()
    }

    fn manifests(&self) -> impl Iterator<Item = FileId> {
        MANIFESTS.iter().filter_map(|name| self.package.find(name)).chain(self.soul_md())
    }

    fn claim(&self, keys: &[&str]) -> Option<Claim> {
        self.manifests().find_map(|file| {
            let root = self.root_as_hosts_read_it(file);
            keys.iter().map(|key| root.get(key)).find_map(|field| {
                let text = field.scalar().filter(|text| !text.is_empty())?;
                Some(Claim { file, field, text })
            })
        })
    }
}
