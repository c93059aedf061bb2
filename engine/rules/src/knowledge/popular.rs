//! Compares the names of dependencies with those of popular packages, to find typosquatting.

use soulsieve_dependencies::{Ecosystem, Popular, Spec, is_typo_of};

use super::Knowledge;

impl Knowledge {
    fn popular_in(&self, ecosystem: Ecosystem) -> impl Iterator<Item = &Popular> {
        self.popular.iter().map(|list| &**list).filter(move |list| list.ecosystem == ecosystem)
    }

    pub(crate) fn is_popular(&self, ecosystem: Ecosystem, key: &str) -> bool {
        self.popular_in(ecosystem).any(|list| list.names.contains(key))
    }

    /// Whether the name is popular, or is listed as a genuine neighbour of a popular name.
    pub(crate) fn is_known(&self, ecosystem: Ecosystem, key: &str) -> bool {
        self.popular_in(ecosystem)
            .any(|list| list.names.contains(key) || list.neighbours.contains(key))
    }

    /// The popular name that is one typing slip away from the dependency's name.
    pub(crate) fn popular_name_near(&self, spec: &Spec) -> Option<&str> {
        let key = spec.key().to_ascii_lowercase();
        if self.is_known(spec.ecosystem, &key) {
            return None;
        }
        let mut names = self.popular_in(spec.ecosystem).flat_map(|list| &list.names);
        names.find(|name| is_typo_of(&key, name)).map(String::as_str)
    }

    /// The popular name that the dependency is installed under, unless it is a variant of that
    /// package.
    pub(crate) fn popular_name_taken_by<'a>(&self, spec: &'a Spec) -> Option<&'a str> {
        let is_a_variant =
            |alias: &str| spec.name.contains(alias) || self.is_known(spec.ecosystem, &spec.key());
        spec.alias
            .as_deref()
            .filter(|alias| self.is_popular(spec.ecosystem, alias) && !is_a_variant(alias))
    }
}
