//! What the advisories say of one dependency.

use std::io;
use std::path::PathBuf;

use soulsieve_dependencies::{Advisory, Ecosystem, Source, Spec, Version};

use crate::range::Range;
use crate::record::{IndexEntry, key_of};
use crate::{Collection, Index};

/// The indexes in which dependencies are looked up. There may be none.
#[derive(Debug, Default)]
pub struct Advisories(pub Vec<Index>);

impl Advisories {
    /// The path of each index, with which another process can [open](Index::open) the same indexes.
    pub fn index_files(&self) -> Vec<PathBuf> {
        self.0.iter().map(|index| index.path.clone()).collect()
    }

    /// Describes the records of each index.
    pub fn collections(&self) -> Vec<Collection> {
        self.0.iter().map(|index| index.collection().clone()).collect()
    }

    /// The advisories that affect a dependency. Records that are aliases of each other count once.
    /// For a dependency without a version, only malware is looked for.
    pub fn against(&self, spec: &Spec) -> io::Result<Vec<Advisory>> {
        let mut found: Vec<Advisory> = Vec::new();
        for name in names_of(spec) {
            for index in &self.0 {
                for entry in index.entries_of(&key_of(spec.ecosystem, name))? {
                    if let Some(advisory) = entry.into_advisory(spec) {
                        merge(&mut found, advisory);
                    }
                }
            }
        }
        Ok(found)
    }
}

/// The names under which records may know a dependency.
fn names_of(spec: &Spec) -> Vec<&str> {
    // What comes from an address is not the registry's package of that name, unless the address
    // gives its version.
    let is_registry_file = matches!(spec.source, Source::Url(_)) && spec.version.is_some();
    if !spec.source.is_a_registry() && !is_registry_file {
        return Vec::new();
    }
    let name = &*spec.name;
    if spec.ecosystem == Ecosystem::Golang {
        // Go installs a package, but records name its module, which may be any prefix of its path.
        name.match_indices('/').map(|(at, _)| &name[..at]).chain([name]).collect()
    } else {
        vec![name]
    }
}

impl IndexEntry {
    /// The advisory for a dependency, or `None` if this entry does not affect it.
    fn into_advisory(self, spec: &Spec) -> Option<Advisory> {
        let affects_all = self.ranges.iter().any(Range::contains_everything);
        let (fixed, is_certain) = match &spec.version {
            Some(written) => {
                let version = Version::parse(spec.ecosystem, written);
                if !affects_all && !self.affects(spec.ecosystem, written, version.as_ref()) {
                    return None;
                }
                (version.and_then(|version| self.first_fix_after(spec.ecosystem, &version)), true)
            }
            None if self.is_malware && (affects_all || self.may_affect(spec)) => {
                (None, affects_all)
            }
            None => return None,
        };
        let Self { id, aliases, summary, is_malware, .. } = self;
        Some(Advisory { id, aliases, summary, fixed, is_malware, is_certain })
    }

    /// Whether a version lies in a range or is listed. `parsed` is `None` if it cannot be parsed.
    fn affects(&self, ecosystem: Ecosystem, written: &str, parsed: Option<&Version>) -> bool {
        let is_in_a_range = parsed.is_some_and(|version| {
            self.ranges.iter().any(|range| range.contains(ecosystem, version))
        });
        let is_the_version = |listed: &String| {
            listed == written
                || parsed.is_some() && Version::parse(ecosystem, listed).as_ref() == parsed
        };
        is_in_a_range || self.versions.iter().any(is_the_version)
    }

    /// Whether the spec's range admits a listed version, or the start of an affected range.
    fn may_affect(&self, spec: &Spec) -> bool {
        let listed = self.versions.iter().map(String::as_str);
        let starts = self.ranges.iter().flat_map(Range::starts);
        listed.chain(starts).any(|version| spec.admits(version))
    }

    fn first_fix_after(&self, ecosystem: Ecosystem, version: &Version) -> Option<String> {
        let fixes = self.ranges.iter().filter_map(|range| range.fix_after(ecosystem, version));
        fixes.min().map(|(_, written)| written.to_owned())
    }
}

/// Adds an advisory, joined with all known advisories that share an id with it. Being an alias is
/// symmetric and transitive, so one record may join several.
fn merge(found: &mut Vec<Advisory>, new: Advisory) {
    let ids = |advisory: &Advisory| -> Vec<String> {
        advisory.aliases.iter().chain([&advisory.id]).cloned().collect()
    };
    let new_ids = ids(&new);
    let shares_an_id = |known: &mut Advisory| ids(known).iter().any(|id| new_ids.contains(id));
    let mut group: Vec<Advisory> = found.extract_if(.., shares_an_id).collect();
    group.push(new);
    let joined = group.into_iter().reduce(|mut first, next| {
        first.aliases.extend(ids(&next).into_iter().filter(|id| *id != first.id));
        first.aliases.sort();
        first.aliases.dedup();
        first.is_malware |= next.is_malware;
        first.is_certain |= next.is_certain;
        first.fixed = first.fixed.or(next.fixed);
        first
    });
    found.extend(joined);
}
