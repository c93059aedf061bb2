//! What was approved of one package, and how another version differs from that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use soulsieve_package::{Package, Subject};

use super::capability::{Capabilities, Capability, Verb};
use crate::{Action, Behaviour, Origin, Provenance, Report, Scanner};

/// The endings of documents. Code can take a host or a path from any other file, but not from
/// these.
const DOCUMENT_ENDINGS: [&str; 3] = [".md", ".mdx", ".rst"];

const LONGEST_NAME: usize = 200;
/// These programs only show text, and the files that they read are compared separately.
const VIEWERS: [&str; 9] = ["ls", "cat", "head", "tail", "grep", "wc", "uniq", "cut", "jq"];

/// One package's entry in a lock.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Record {
    /// The name that the package gives itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where the package was fetched from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The origin that a checkout or a host's record claims, if the package was not fetched. A
    /// package can forge that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claimed_origin: Option<String>,
    /// The commit that the package came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The package's folder in that commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The hash of what `sha256sum` prints for `files`.
    pub sha256: String,
    /// What its scripts and settings do.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) does: BTreeSet<Capability>,
    /// What the commands and code in its documents do besides.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) documents: BTreeSet<Capability>,
    /// Each file's SHA-256.
    pub(super) files: BTreeMap<String, String>,
}

/// How a package differs from its record.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// What the package does that was not approved.
    pub more: Behaviour,
    /// What the package no longer does.
    pub less: Vec<Capability>,
    /// What the record lacks although the bytes behind it are the same, as when a later release
    /// sees more.
    pub newly_seen: Vec<Capability>,
    /// The files that were changed, added or removed.
    pub changed_files: Vec<String>,
}

impl Comparison {
    /// Whether the package does more than was approved, or may do so because a list was cut short.
    pub fn may_do_more(&self) -> bool {
        !self.more.is_empty() || !self.more.cut_short.is_empty()
    }
}

impl Scanner {
    /// What a lock would record of a package. `report` must be this scanner's report on it.
    pub fn record_of(&self, package: &Package, report: &Report, origin: &Origin) -> Record {
        let Provenance { origin: address, commit, folder, .. } =
            self.provenance_of(package, origin);
        let (fetched_from, claimed_origin) =
            if origin.revision().is_some() { (address, None) } else { (None, address) };
        Record {
            origin: fetched_from,
            claimed_origin,
            commit,
            folder,
            ..self.contents_of(package, report, origin)
        }
    }

    /// A package's record without its origin, which would take a look at the disk.
    pub(super) fn contents_of(
        &self,
        package: &Package,
        report: &Report,
        origin: &Origin,
    ) -> Record {
        let files = self.hashes_of(package, origin);
        let Capabilities { in_scripts, in_documents } =
            report.behaviour.filtered(is_compared).capabilities();
        let name = Subject::new(package).claimed_name().map(|claim| claim.text);
        Record {
            name: name
                .map(|name| self.as_in_a_lock(&name[..name.floor_char_boundary(LONGEST_NAME)])),
            sha256: hash_of(&files),
            does: in_scripts,
            documents: in_documents,
            files,
            ..Record::default()
        }
    }

    /// Where the lock says that these very files were fetched from.
    pub(crate) fn locked_origin(&self, package: &Package, origin: &Origin) -> Option<String> {
        let lock = self.lock.as_ref()?;
        let (name, own_record) = lock.find(&origin.names_in_a_lock(&package.name))?;
        let record = if origin.divides_packages() { own_record.clone() } else { lock.whole(name)? };
        record.origin.filter(|_| record.files == self.hashes_of(package, origin))
    }

    fn hashes_of(&self, package: &Package, origin: &Origin) -> BTreeMap<String, String> {
        // A lock that lies in the package cannot hold its own hash.
        let lock_path = self.lock.as_ref().and_then(|lock| lock.path.as_deref());
        let in_package =
            |lock: &Path| Some(lock.strip_prefix(origin.path_of(&package.name)?).ok()?.to_owned());
        let lock_file = lock_path.and_then(in_package);
        let mut files = BTreeMap::<String, String>::new();
        for file in
            package.files.iter().filter(|file| lock_file.as_deref() != Some(file.path.as_ref()))
        {
            // A file without a hash was not read. It makes the scan incomplete, or is only named,
            // as Git's folder is.
            let Some(hash) = file.sha256().map(hex::encode) else { continue };
            // Two paths may be shown alike once they are masked.
            let combine = |earlier: &mut String| {
                *earlier = hex::encode(Sha256::digest(format!("{earlier}{hash}")))
            };
            files.entry(self.as_in_a_lock(&file.path)).and_modify(combine).or_insert(hash);
        }
        files
    }

    fn as_in_a_lock(&self, name: &str) -> String {
        soulsieve_text::escape(&self.masks_of([]).path(name)).into_owned()
    }
}

fn hash_of(files: &BTreeMap<String, String>) -> String {
    let listing = files.iter().map(|(path, hash)| format!("{hash}  {path}\n"));
    hex::encode(Sha256::digest(listing.collect::<String>()))
}

/// Whether a capability counts when versions are compared. A document's examples make up the names
/// of their files, and pipe text through one viewer or another. A change to such an example is only
/// a change of wording.
fn is_compared(capability: &Capability, action: &Action) -> bool {
    let path = capability.value.trim_start_matches("./");
    // Hosts and tools obey hidden files, and Markdown files whose names are in capitals.
    let is_obeyed = |part: &str| {
        part.starts_with('.')
            || part.strip_suffix(".md").is_some_and(|name| !name.contains(char::is_lowercase))
    };
    let is_made_up = !path.starts_with(['~', '/', '<']) && !path.split('/').any(is_obeyed);
    match capability.verb {
        Verb::Reads | Verb::Writes if action.documented => !is_made_up,
        Verb::Runs if action.documented => {
            !capability.value.split(' ').next().is_some_and(|program| VIEWERS.contains(&program))
        }
        _ => true,
    }
}

impl Record {
    /// Compares another version of the package with this record. `current` is the record of that
    /// version, and `behaviour` is what it does.
    pub fn compare(&self, current: &Self, behaviour: &Behaviour) -> Comparison {
        let paths: BTreeSet<_> = self.files.keys().chain(current.files.keys()).collect();
        let has_changed = |path: &String| self.files.get(path) != current.files.get(path);
        let changed_files: Vec<String> =
            paths.into_iter().filter(|path| has_changed(path)).cloned().collect();
        let has_the_same_code = changed_files.iter().all(|path| is_a_document(path));

        let approved =
            Capabilities { in_scripts: self.does.clone(), in_documents: self.documents.clone() };
        let mut newly_seen = Vec::new();
        let mut more = behaviour.filtered(|capability, action| {
            if !is_compared(capability, action) || approved.covers(capability, action.documented) {
                return false;
            }
            let was_there = changed_files.is_empty()
                || (has_the_same_code
                    && self.files.contains_key(&action.file)
                    && !has_changed(&action.file));
            if was_there {
                newly_seen.push(capability.clone());
            }
            !was_there
        });
        if changed_files.is_empty() {
            more.cut_short.clear();
        }
        let is_gone = |capability: &&Capability| {
            !current.does.contains(capability) && !current.documents.contains(capability)
        };
        let less = self.does.union(&self.documents).filter(is_gone).cloned().collect();
        Comparison { more, less, newly_seen, changed_files }
    }

    /// Adds the record of a package that lies inside this package, at `folder`.
    pub(super) fn merge_inner(&mut self, folder: &str, inner: &Self) {
        self.does.extend(inner.does.iter().cloned());
        self.documents.extend(inner.documents.iter().cloned());
        let own_files = inner.files.iter().filter(|(path, _)| !path.starts_with("../"));
        self.files.extend(own_files.map(|(path, hash)| (format!("{folder}/{path}"), hash.clone())));
        self.sha256 = hash_of(&self.files);
    }

    /// Whether `sha256` is the hash of `files`, as it is unless someone has edited either.
    pub(super) fn is_consistent(&self) -> bool {
        self.sha256 == hash_of(&self.files)
    }
}

fn is_a_document(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    DOCUMENT_ENDINGS.iter().any(|ending| path.ends_with(ending))
}
