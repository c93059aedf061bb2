//! Dependencies whose names pass for another's.

use soulsieve_dependencies::{Declared, Dependency, Ecosystem, Popular, Spec, is_one_slip_from};

use super::Knowledge;
use crate::hit::ScanContext;

/// Each name is held against each import, and real packages have a few dozen.
const MOST_IMPORTS: usize = 1_000;

impl Knowledge {
    fn popular_in(&self, ecosystem: Ecosystem) -> impl Iterator<Item = &Popular> {
        self.popular.iter().map(|list| &**list).filter(move |list| list.ecosystem == ecosystem)
    }

    pub(super) fn is_popular(&self, ecosystem: Ecosystem, key: &str) -> bool {
        self.popular_in(ecosystem).any(|list| list.names.contains(key))
    }

    fn is_known(&self, ecosystem: Ecosystem, key: &str) -> bool {
        self.popular_in(ecosystem)
            .any(|list| list.names.contains(key) || list.neighbours.contains(key))
    }

    /// The popular name that this one is a slip from.
    pub(super) fn popular_name_near(&self, spec: &Spec) -> Option<&str> {
        let key = Some(spec.key().to_ascii_lowercase())
            .filter(|key| !self.is_known(spec.ecosystem, key))?;
        let mut names = self.popular_in(spec.ecosystem).flat_map(|list| &list.names);
        names.find(|name| is_one_slip_from(&key, name)).map(String::as_str)
    }

    /// The popular name that this one is installed under, and is no variant of.
    pub(super) fn popular_name_taken_by<'a>(&self, spec: &'a Spec) -> Option<&'a str> {
        let is_a_variant =
            |alias: &str| spec.name.contains(alias) || self.is_known(spec.ecosystem, &spec.key());
        spec.alias
            .as_deref()
            .filter(|alias| self.is_popular(spec.ecosystem, alias) && !is_a_variant(alias))
    }
}

/// The libraries that a package's code imports.
pub(super) struct Imports {
    all: rustc_hash::FxHashSet<String>,
    /// Those that no dependency is named after.
    undeclared: Vec<String>,
}

impl Imports {
    pub(super) fn of(context: &ScanContext) -> Self {
        let library = |path: &str| {
            let parts = if path.starts_with('@') { 2 } else { 1 };
            let name = Vec::from_iter(path.split('/').take(parts)).join("/");
            // Python's `a.b` is a module of `a`, and npm's is a name.
            [plain(&name), plain(name.split('.').next().unwrap_or_default())]
        };
        let all = context.analysis.imports.iter().flat_map(|path| library(path));
        let mut undeclared = std::collections::BTreeSet::from_iter(all);
        let all = undeclared.iter().cloned().collect();
        context
            .inventory
            .dependencies
            .iter()
            .for_each(|one| _ = undeclared.remove(&plain(&one.spec.own_key())));
        Self { all, undeclared: undeclared.into_iter().take(MOST_IMPORTS).collect() }
    }

    /// The import that this dependency is installed in place of.
    pub(super) fn imitated_by(&self, one: &Dependency, knowledge: &Knowledge) -> Option<&str> {
        let Spec { ecosystem, .. } = one.spec;
        let name = plain(&one.spec.name);
        let may_imitate = matches!(ecosystem, Ecosystem::Npm | Ecosystem::Pypi)
            && one.declared != Declared::Run
            && !self.all.contains(&name)
            && !knowledge.is_known(ecosystem, &one.spec.key());
        self.undeclared
            .iter()
            .filter(|_| may_imitate)
            .find(|import| is_one_slip_from(&name, import))
            .map(String::as_str)
    }
}

/// A library's name and its module's differ in these by right.
fn plain(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_ascii_lowercase()
}
