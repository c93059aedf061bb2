//! What a run keeps of a package's content. That includes no text of the package but addresses.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;
use soulsieve_package::{File, Package};
use soulsieve_scanner::Secrets;
use soulsieve_text::escape;

use crate::sketch::hashes_of_lines;
use crate::usage::links_of;
use crate::{Mark, Sketch, Usage};

const MOST_ADDRESSES: usize = 2_000;
/// A file's SHA-256, and then its [`path_key`].
const FILE_RECORD: usize = 32 + 4;
/// The first of these that a package has is its main document.
const MAIN_DOCUMENTS: [&str; 5] = ["SKILL.md", "SOUL.md", "AGENTS.md", "CLAUDE.md", "README.md"];
const LICENCES: [&str; 4] = ["LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"];
/// What the mirror of the OpenClaw registry puts beside each skill.
pub const REGISTRY_METADATA: &str = "_meta.json";

/// What a package is compared with other packages by.
#[derive(Debug, Clone, Default)]
pub struct Features {
    /// The sketch of the package's main document.
    pub sketch: Sketch,
    /// The hosts that the package links to, sorted, with one on each line.
    pub hosts: String,
    /// The URLs that it links to, in the same form. Each keeps at most two parts of its path.
    pub urls: String,
    /// The [`Usage`] of each host, then of each URL, and then of each file.
    pub usages: Vec<u8>,
    /// Four bytes for each longer line of its main document.
    pub lines: Vec<u8>,
    /// Records of `FILE_RECORD` bytes, the main document's first.
    pub files: Vec<u8>,
    /// Whether the package names more hosts or URLs than are kept.
    pub is_cut_short: bool,
    /// The package's publisher, as its own files say.
    pub owner: Option<String>,
    /// When the package was first published, as its own files say.
    pub published: Option<i64>,
}

impl Features {
    pub fn of(package: &Package, secrets: &Secrets) -> Self {
        let named = |name: &str| package.find(name).map(|id| &package.files[id]);
        let single_file = || package.files.iter().find(|file| file.path.ends_with(".soul.md"));
        let main = single_file().or_else(|| MAIN_DOCUMENTS.into_iter().find_map(named));
        let others = package.files.iter().filter(|file| {
            file.path != REGISTRY_METADATA && main.is_none_or(|main| main.path != file.path)
        });
        let files: Vec<(&File, [u8; 32])> = main
            .into_iter()
            .chain(others)
            .filter(|file| file.size > 0)
            .filter_map(|file| Some((file, file.sha256()?)))
            .collect();
        let mut hosts = BTreeMap::new();
        let mut urls = BTreeMap::new();
        for (link, usage) in links_of(package, secrets) {
            add_address(&mut hosts, link.host, usage);
            if let Some(url) = link.url {
                add_address(&mut urls, url, usage);
            }
        }
        let record =
            |(file, hash): &(&File, [u8; 32])| [&hash[..], &path_key(&escape(&file.path))].concat();
        let metadata: Value = named(REGISTRY_METADATA)
            .and_then(|file| serde_json::from_str(file.raw()).ok())
            .unwrap_or_default();
        let versions =
            metadata["history"].as_array().into_iter().flatten().chain([&metadata["latest"]]);
        let of_files = files.iter().map(|(file, _)| Usage::of_file(file));
        let usages = hosts.values().chain(urls.values()).copied().chain(of_files);
        let lines = main.map(|file| hashes_of_lines(file.raw())).unwrap_or_default();
        Self {
            sketch: main.map(|file| Sketch::of(file.raw())).unwrap_or_default(),
            is_cut_short: hosts.len().max(urls.len()) == MOST_ADDRESSES,
            usages: usages.map(|usage| usage as u8).collect(),
            hosts: hosts.into_keys().collect::<Vec<_>>().join("\n"),
            urls: urls.into_keys().collect::<Vec<_>>().join("\n"),
            lines: lines.into_iter().flat_map(u32::to_le_bytes).collect(),
            files: files.iter().flat_map(record).collect(),
            owner: metadata["owner"].as_str().map(|owner| owner.chars().take(100).collect()),
            published: versions.filter_map(|version| version["publishedAt"].as_i64()).min(),
        }
    }

    /// The package's hosts, URLs, files and lines, each with its usage.
    pub fn marks(&self) -> impl Iterator<Item = (Mark<'_>, Usage)> {
        static LICENCE_KEYS: LazyLock<[[u8; 4]; 4]> = LazyLock::new(|| LICENCES.map(path_key));
        let links = self.hosts.lines().map(Mark::Host).chain(self.urls.lines().map(Mark::Url));
        let mut usages = self.usages.iter();
        let files = self.files().map(|(hash, key)| (Mark::File(hash), Some(key)));
        let kept = links.map(|link| (link, None)).chain(files).map(move |(mark, key)| {
            // Runs of format 2 kept no usages, and there only a licence is known to be incidental.
            let is_a_licence = LICENCE_KEYS.iter().any(|licence| Some(&licence[..]) == key);
            let default_usage = if is_a_licence { Usage::Incidental } else { Usage::Mention };
            (mark, usages.next().map_or(default_usage, |&number| Usage::from_stored(number)))
        });
        let lines = self.lines.as_chunks().0.iter().map(|&hash| u32::from_le_bytes(hash));
        kept.chain(lines.map(|hash| (Mark::Line(hash), Usage::Mention)))
    }

    /// Each file's SHA-256, with the key of its path.
    pub fn files(&self) -> impl Iterator<Item = (&[u8; 32], &[u8])> {
        self.files
            .as_chunks::<FILE_RECORD>()
            .0
            .iter()
            .filter_map(|record| record.split_first_chunk())
    }
}

/// Adds an address if there is room. It keeps the highest usage that it has anywhere in the
/// package.
fn add_address(kept: &mut BTreeMap<String, Usage>, address: String, usage: Usage) {
    if kept.len() < MOST_ADDRESSES || kept.contains_key(&address) {
        let known = kept.entry(address).or_insert(usage);
        *known = usage.max(*known);
    }
}

/// A short hash of a path, which is enough to tell which of a package's files a finding names.
pub fn path_key(shown_path: &str) -> [u8; 4] {
    let hash = blake3::hash(shown_path.as_bytes());
    std::array::from_fn(|at| hash.as_bytes()[at])
}
