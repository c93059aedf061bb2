//! `Cargo.toml`.

use soulsieve_text::format::{Field, Value};

use super::ManifestReader;
use super::python::source_in;
use crate::Ecosystem::Cargo;
use crate::Spec;

/// The tables of dependencies, each with whether it is only for developers.
const TABLES: [(&str, bool); 7] = [
    ("dependencies.*", false),
    ("build-dependencies.*", false),
    ("workspace.dependencies.*", false),
    ("target.*.dependencies.*", false),
    ("patch.*.*", false),
    ("dev-dependencies.*", true),
    ("target.*.dev-dependencies.*", true),
];

impl ManifestReader<'_, '_> {
    pub(super) fn cargo_toml(&mut self) {
        let root = self.document("toml");
        for (selector, is_dev) in TABLES {
            for entry in root.settings(selector) {
                // An inherited dependency is read from the workspace's own table.
                if entry.get("workspace").node.is_none() {
                    self.declare(spec_of(&entry), entry.span, is_dev);
                }
            }
        }
    }
}

fn spec_of(entry: &Field) -> Option<Spec> {
    let version = if let Some(Value::Object(_)) = entry.value() {
        entry.get("version")
    } else {
        entry.clone()
    };
    let spec = match entry.get("package").text() {
        "" => Spec::named(Cargo, entry.key())?,
        real => Spec::named(Cargo, real)?,
    };
    // Without `=`, a version stands for the later ones too.
    let spec = match version.text() {
        wanted if wanted.starts_with(|c: char| c.is_ascii_digit()) => {
            spec.with_version(&format!("^{wanted}"))
        }
        wanted => spec.with_version(wanted),
    };
    Some(spec.with_source_if_any(source_in(entry)))
}
