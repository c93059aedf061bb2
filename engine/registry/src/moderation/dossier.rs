//! What a run keeps of a package's content. It holds no text of the package but addresses.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;
use soulsieve_package::{File, Package};
use soulsieve_scanner::Secrets;
use soulsieve_text::escape;

use super::Sketch;
use super::marks::addresses_of;

const MOST_ADDRESSES: usize = 2_000;
/// A file's SHA-256, and then its [`path_key`].
const FILE_RECORD: usize = 32 + 4;
/// The first of these that a package has is its main document.
const MAIN_DOCUMENTS: [&str; 5] = ["SKILL.md", "SOUL.md", "AGENTS.md", "CLAUDE.md", "README.md"];
const LICENCES: [&str; 4] = ["LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"];
/// What the mirror of the OpenClaw registry puts beside each skill.
pub(super) const REGISTRY_METADATA: &str = "_meta.json";

#[derive(Debug, Clone, Default)]
pub(crate) struct Dossier {
    /// Of its main document.
    pub(crate) sketch: Sketch,
    /// One a line, in order.
    pub(crate) hosts: String,
    /// The same, each with the first two parts of its path at most.
    pub(crate) urls: String,
    /// Records of [`FILE_RECORD`] bytes, the main document's first.
    pub(crate) files: Vec<u8>,
    /// It names more hosts or URLs than are kept.
    pub(crate) is_cut_short: bool,
    /// As its own files say.
    pub(crate) owner: Option<String>,
    pub(crate) published: Option<i64>,
}

impl Dossier {
    pub(crate) fn of(package: &Package, secrets: &Secrets) -> Self {
        let named = |name: &str| package.find(name).map(|id| &package.files[id]);
        let single_file = || package.files.iter().find(|file| file.path.ends_with(".soul.md"));
        let main = single_file().or_else(|| MAIN_DOCUMENTS.into_iter().find_map(named));
        let others = package.files.iter().filter(|file| {
            file.path != REGISTRY_METADATA && main.is_none_or(|main| main.path != file.path)
        });
        let files: Vec<&File> =
            main.into_iter().chain(others).filter(|file| file.size > 0).collect();
        let mut hosts = BTreeSet::new();
        let mut urls = BTreeSet::new();
        for (host, url) in addresses_of(package, secrets) {
            hosts.extend((hosts.len() < MOST_ADDRESSES).then_some(host));
            urls.extend(url.filter(|_| urls.len() < MOST_ADDRESSES));
        }
        let record =
            |file: &&File| Some([&file.sha256()?[..], &path_key(&escape(&file.path))].concat());
        let metadata: Value = named(REGISTRY_METADATA)
            .and_then(|file| serde_json::from_str(file.raw()).ok())
            .unwrap_or_default();
        let versions =
            metadata["history"].as_array().into_iter().flatten().chain([&metadata["latest"]]);
        Self {
            sketch: main.map(|file| Sketch::of(file.raw())).unwrap_or_default(),
            is_cut_short: hosts.len().max(urls.len()) == MOST_ADDRESSES,
            hosts: Vec::from_iter(hosts).join("\n"),
            urls: Vec::from_iter(urls).join("\n"),
            files: files.iter().filter_map(record).flatten().collect(),
            owner: metadata["owner"].as_str().map(|owner| owner.chars().take(100).collect()),
            published: versions.filter_map(|version| version["publishedAt"].as_i64()).min(),
        }
    }

    /// The SHA-256 of each licence at its top.
    pub(super) fn licences(&self) -> impl Iterator<Item = &[u8; 32]> {
        static KEYS: LazyLock<[[u8; 4]; 4]> = LazyLock::new(|| LICENCES.map(path_key));
        self.files()
            .filter(|(_, key)| KEYS.iter().any(|licence| licence == key))
            .map(|(hash, _)| hash)
    }

    /// Each file's SHA-256, with the key of its path.
    pub(super) fn files(&self) -> impl Iterator<Item = (&[u8; 32], &[u8])> {
        self.files
            .as_chunks::<FILE_RECORD>()
            .0
            .iter()
            .filter_map(|record| record.split_first_chunk())
    }
}

/// Enough to tell which of a package's files a finding names.
pub(super) fn path_key(shown_path: &str) -> [u8; 4] {
    let hash = blake3::hash(shown_path.as_bytes());
    std::array::from_fn(|at| hash.as_bytes()[at])
}
