//! Finds dependencies whose names imitate a library that the package's code imports.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use soulsieve_dependencies::{Declared, Dependency, Ecosystem, is_typo_of};

use crate::hit::ScanContext;
use crate::knowledge::Knowledge;

/// Each dependency is compared with each import, so their number is bounded. Real packages have a
/// few dozen.
const MAX_IMPORTS: usize = 1_000;

/// The libraries that a package's code imports.
pub(super) struct Imports {
    names: FxHashSet<String>,
    /// The imports that no dependency is named after.
    undeclared: Vec<String>,
}

impl Imports {
    pub(super) fn of(context: &ScanContext) -> Self {
        let mut undeclared: BTreeSet<String> =
            context.analysis.imports.iter().flat_map(|path| library_names(path)).collect();
        let names = undeclared.iter().cloned().collect();
        for dependency in &context.inventory.dependencies {
            undeclared.remove(&normalise_name(&dependency.spec.own_key()));
        }
        Self { names, undeclared: undeclared.into_iter().take(MAX_IMPORTS).collect() }
    }

    /// The undeclared import that the dependency is installed in place of.
    pub(super) fn imitated_by(
        &self,
        dependency: &Dependency,
        knowledge: &Knowledge,
    ) -> Option<&str> {
        let spec = &dependency.spec;
        let name = normalise_name(&spec.name);
        let may_imitate = matches!(spec.ecosystem, Ecosystem::Npm | Ecosystem::Pypi)
            && dependency.declared != Declared::Run
            && !self.names.contains(&name)
            && !knowledge.is_known(spec.ecosystem, &spec.key());
        if !may_imitate {
            return None;
        }
        self.undeclared.iter().find(|import| is_typo_of(&name, import)).map(String::as_str)
    }
}

/// The two names that the library of an import may have. In npm `a.b` is a library's name, and in
/// Python it is a module of the library `a`.
fn library_names(import_path: &str) -> [String; 2] {
    let segments = if import_path.starts_with('@') { 2 } else { 1 };
    let name = import_path.split('/').take(segments).collect::<Vec<_>>().join("/");
    [normalise_name(&name), normalise_name(name.split('.').next().unwrap_or_default())]
}

/// Removes punctuation and letter case, in which a library's name and its module's name may
/// legitimately differ.
fn normalise_name(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_ascii_lowercase()
}
