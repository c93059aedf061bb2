//! Relates the entries of an inventory to each other, once all of them are known.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use soulsieve_base::limits;
use soulsieve_package::{FileId, Subject};
use soulsieve_text::format::Field;

use crate::{Declared, Dependency, Ecosystem, Inventory, Source, Spec};

impl Inventory {
    pub(crate) fn reconcile(&mut self, subject: &Subject) {
        self.remove_self_references(subject);
        self.match_locks_to_manifests(subject);
        self.supersede_installed_programs();
        self.mark_strays();
    }

    /// Removes the package itself, since a skill's manual says how to install that skill. A
    /// registry's name for the skill may be longer or shorter than its own name.
    fn remove_self_references(&mut self, subject: &Subject) {
        let own_names = LazyCell::new(|| names_of_skill(subject));
        self.dependencies.retain(|Dependency { spec, place, .. }| {
            let name = spec.name.rsplit('/').next().unwrap_or_default();
            let is_in_the_readme = subject.file(place.file).path.eq_ignore_ascii_case("README.md");
            let is_own = |own: &String| {
                own == name || is_in_the_readme && (own.starts_with(name) || name.starts_with(own))
            };
            let may_be_itself = spec.ecosystem == Ecosystem::Skill
                && place.is_documented
                && spec.source == Source::Registry;
            !(may_be_itself && own_names.iter().any(is_own))
        });
    }

    /// Lets each entry of a lock file supersede an entry that it satisfies, of a manifest in the
    /// same folder.
    fn match_locks_to_manifests(&mut self, subject: &Subject) {
        let key_of = |Dependency { spec, place, .. }: &Dependency| {
            (subject.file(place.file).folder(), spec.ecosystem, spec.own_key())
        };
        let mut unmatched: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, dependency) in self.dependencies.iter().enumerate() {
            if dependency.declared == Declared::Manifest {
                unmatched.entry(key_of(dependency)).or_default().push(index);
            }
        }
        for index in 0..self.dependencies.len() {
            let locked = &self.dependencies[index];
            if locked.declared != Declared::Lock {
                continue;
            }
            let Some(candidates) = unmatched.get_mut(&key_of(locked)) else { continue };
            // A lock that has fallen behind its manifest is not what gets installed. Each candidate
            // may ask for another version.
            let is_satisfied =
                |&candidate: &usize| satisfies(&locked.spec, &self.dependencies[candidate].spec);
            let Some(at) = candidates.iter().take(limits::BEHAVIOUR_ENTRIES).position(is_satisfied)
            else {
                continue;
            };
            let indices = [index, candidates.swap_remove(at)];
            if let Ok([locked, requested]) = self.dependencies.get_disjoint_mut(indices) {
                supersede(requested, locked);
            }
        }
    }

    /// Marks a program that is run by its bare name as superseded if the package installs it, since
    /// `npx` then fetches nothing.
    fn supersede_installed_programs(&mut self) {
        let mut installed: FxHashSet<String> = FxHashSet::default();
        for Dependency { spec, declared, .. } in &self.dependencies {
            if *declared != Declared::Run && spec.ecosystem == Ecosystem::Npm {
                installed.insert(spec.name.clone());
                // A scoped package nearly always names its program after itself.
                installed.extend(spec.name.rsplit('/').next().map(str::to_owned));
            }
        }
        for Dependency { spec, declared, is_superseded, .. } in &mut self.dependencies {
            if *declared == Declared::Run {
                let is_bare =
                    spec.version.is_none() && spec.range.is_none() && spec.source.is_a_registry();
                *is_superseded = is_bare && installed.contains(&spec.name);
            }
        }
    }

    /// Marks the entries that do not come from their lock file's commonest registry. One tool
    /// writes a lock file from one registry, so an entry from another registry was put in later.
    fn mark_strays(&mut self) {
        let registry_of = |dependency: &Dependency| match &dependency.spec.source {
            Source::OtherRegistry(url) if dependency.declared == Declared::Lock => {
                Some((dependency.place.file, url.clone()))
            }
            _ => None,
        };
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        for key in self.dependencies.iter().filter_map(registry_of) {
            *counts.entry(key).or_default() += 1;
        }
        let mut highest_counts: FxHashMap<FileId, usize> = FxHashMap::default();
        for (&(file, _), &count) in &counts {
            let highest = highest_counts.entry(file).or_default();
            *highest = count.max(*highest);
        }
        for dependency in &mut self.dependencies {
            dependency.is_a_stray =
                registry_of(dependency).is_some_and(|key| counts[&key] < highest_counts[&key.0]);
        }
    }
}

/// The name in the skill's frontmatter, and the name of its folder.
fn names_of_skill(subject: &Subject) -> Vec<String> {
    let package = &subject.package;
    let declared = package
        .find("SKILL.md")
        .map(|file| Field::root(subject.document(file)).get("name").text().to_lowercase());
    let names = declared.into_iter().chain(package.skill_folder.clone());
    names.filter(|name| !name.is_empty()).collect()
}

/// Whether a lock file's version is what a manifest asks for. An entry without a version always is.
fn satisfies(locked: &Spec, requested: &Spec) -> bool {
    let Some(version) = locked.version.as_deref() else { return true };
    requested.admits(version) && requested.version.as_deref().is_none_or(|exact| exact == version)
}

/// Has a lock file's entry take the place of the manifest's entry that asked for it.
fn supersede(requested: &mut Dependency, locked: &mut Dependency) {
    requested.is_superseded = true;
    locked.is_indirect = false;
    locked.is_dev = requested.is_dev;
    locked.spec.range = requested.spec.range.clone();
    let is_from_an_address =
        locked.spec.source.url().is_some() && !locked.spec.source.is_a_registry();
    locked.is_diverted = requested.spec.source.is_a_registry()
        && (is_from_an_address || locked.spec.key() != requested.spec.key());
}
