//! Finds out what a package is and where it came from, for an inventory. Everything but the hash is
//! only a claim by the package or its host.

mod git;
mod records;

use std::path::Path;

use sha2::{Digest, Sha256};
use soulsieve_base::disk;
use soulsieve_dependencies::url_without_keys;
use soulsieve_package::{Claim, Package, Subject};
use soulsieve_text::format::Field;

use crate::{Origin, Provenance, Scanner};

const LONGEST_CLAIM: usize = 300;

/// What Git or a host has noted of an install.
#[derive(Default)]
struct InstallRecord {
    /// `git`, or the name of the host's file.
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
            Some(fetched) => Some(InstallRecord {
                name: "git",
                origin: Some(fetched.url.clone()),
                commit: Some(fetched.commit.clone()),
                version: None,
            }),
            None => path.as_deref().and_then(record_on_disk),
        };
        let folder = path.filter(|_| place.revision().is_some()).map(|path| place.relative(&path));
        let InstallRecord { name, origin, commit, version } = record.unwrap_or_default();
        let masks = self.masks_of([]);
        let safe = |text: String| {
            soulsieve_text::escape(&masks.path(&text[..text.floor_char_boundary(LONGEST_CLAIM)]))
                .into_owned()
        };
        Provenance {
            name: text(subject.claimed_name()).map(safe),
            version: version.or_else(|| text(subject.claimed_version())).map(safe),
            license: text(subject.claimed_license()).map(safe),
            sha256: hash_of(package),
            origin: origin.map(|url| safe(url_without_keys(&url))),
            commit: commit
                .filter(|hash| hash.len() <= 64 && hash.chars().all(|c| c.is_ascii_hexdigit())),
            folder: folder.filter(|folder| !folder.is_empty()).map(safe),
            record: Some(name.to_owned()).filter(|name| !name.is_empty()),
        }
    }
}

/// A checkout further up is tried last, because it may hold no more than the user's own settings.
fn record_on_disk(path: &Path) -> Option<InstallRecord> {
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

/// Reads only a regular file, because opening a pipe would never return.
fn read(path: &Path) -> Option<String> {
    if path.is_file() { disk::read_text(path).ok() } else { None }
}
