//! What a package is and where it came from, for an inventory. All but its hash is what it or its host claims.

mod git;
mod records;

use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use soulsieve_base::disk;
use soulsieve_dependencies::url_without_keys;
use soulsieve_package::{Claim, Package, Subject};
use soulsieve_text::format::Field;

use crate::{Origin, Scanner};

const LONGEST_CLAIM: usize = 300;

/// What a package is and where it came from. What is not known is left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Provenance {
    /// Its own name for itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Its licence, as it words that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    /// The SHA-256 of what `sha256sum` prints for its files, in the order of their paths.
    pub sha256: String,
    /// The Git remote, registry or marketplace that it was installed from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The commit that it was installed from, or that is checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Where it lies in a commit that was fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// What says so: `git`, or the name of its host's record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
}

/// What Git or a host has noted of an install.
#[derive(Default)]
struct Record {
    name: &'static str,
    origin: Option<String>,
    commit: Option<String>,
    version: Option<String>,
}

impl Scanner {
    /// What a package is and where it came from, as far as it, Git or its host says.
    pub fn provenance_of(&self, package: &Package, place: &Origin) -> Provenance {
        let subject = Subject::new(package);
        let text = |claim: Option<Claim>| claim.map(|claim| claim.text);
        let path = place.path_of(&package.name);
        let record = match place.revision() {
            Some(fetched) => Some(Record {
                name: "git",
                origin: Some(fetched.url.clone()),
                commit: Some(fetched.commit.clone()),
                version: None,
            }),
            None => path.as_deref().and_then(record_on_disk),
        };
        let folder = path.filter(|_| place.revision().is_some()).map(|path| place.relative(&path));
        let Record { name, origin, commit, version } = record.unwrap_or_default();
        let masks = self.masks_of([]);
        let shown = |text: String| {
            soulsieve_text::escape(&masks.path(&text[..text.floor_char_boundary(LONGEST_CLAIM)]))
                .into_owned()
        };
        Provenance {
            name: text(subject.claimed_name()).map(shown),
            version: version.or_else(|| text(subject.claimed_version())).map(shown),
            license: text(subject.claimed_license()).map(shown),
            sha256: hash_of(package),
            origin: origin.map(|url| shown(url_without_keys(&url))),
            commit: commit.filter(|it| it.len() <= 64 && it.chars().all(|c| c.is_ascii_hexdigit())),
            folder: folder.filter(|folder| !folder.is_empty()).map(shown),
            record: Some(name.to_owned()).filter(|name| !name.is_empty()),
        }
    }
}

/// A checkout further up may be no more than the user's own settings, so it comes last.
fn record_on_disk(path: &Path) -> Option<Record> {
    let folder = path.canonicalize().ok().filter(|path| path.is_dir())?;
    git::record_at(&folder)
        .or_else(|| records::record_of(&folder))
        .or_else(|| folder.ancestors().find_map(git::record_at))
}

fn hash_of(package: &Package) -> String {
    let mut listing = Sha256::new();
    for file in package.files.iter().filter(|file| !file.is_outside()) {
        if let Some(hash) = file.sha256() {
            listing.update(format!("{}  {}\n", hex::encode(hash), file.path));
        }
    }
    hex::encode(listing.finalize())
}

fn text_of(field: &Field) -> Option<String> {
    field.scalar().filter(|text| !text.is_empty())
}

/// Opening a pipe would never return.
fn read(path: &Path) -> Option<String> {
    path.is_file().then(|| disk::read_text(path).ok())?
}
