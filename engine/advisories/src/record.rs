//! An OSV record, and what the index keeps of it.

use serde::{Deserialize, Serialize};
use soulsieve_dependencies::Ecosystem;

use crate::range::Range;

const MALWARE_PREFIX: &str = "MAL-";
/// The weakness "embedded malicious code", with which GitHub's records mark malware.
const MALWARE_WEAKNESS: &str = "CWE-506";
const LONGEST_SUMMARY: usize = 200;

/// The fields of an OSV record that are read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) modified: String,
    withdrawn: Option<String>,
    aliases: Option<Vec<String>>,
    summary: String,
    details: String,
    affected: Option<Vec<Affected>>,
    database_specific: Option<Specific>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Specific {
    cwe_ids: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Affected {
    package: Option<Package>,
    versions: Option<Vec<String>>,
    ranges: Option<Vec<WrittenRange>>,
}

#[derive(Deserialize)]
struct Package {
    ecosystem: String,
    name: String,
}

#[derive(Deserialize)]
struct WrittenRange {
    #[serde(rename = "type")]
    kind: String,
    events: Range,
}

/// What one record says of one package.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct IndexEntry {
    pub(crate) key: String,
    pub(crate) id: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) summary: String,
    pub(crate) is_malware: bool,
    pub(crate) versions: Vec<String>,
    pub(crate) ranges: Vec<Range>,
}

pub(crate) fn key_of(ecosystem: Ecosystem, name: &str) -> String {
    format!("{}/{}", ecosystem.name(), ecosystem.normalise(name))
}

impl Record {
    /// One entry for each affected package of a known ecosystem. A withdrawn record has none.
    pub(crate) fn into_entries(self) -> Vec<IndexEntry> {
        if self.withdrawn.is_some() {
            return Vec::new();
        }
        let aliases = self.aliases.unwrap_or_default();
        let weaknesses =
            self.database_specific.and_then(|specific| specific.cwe_ids).unwrap_or_default();
        let is_malware = aliases.iter().chain([&self.id]).any(|id| id.starts_with(MALWARE_PREFIX))
            || weaknesses.iter().any(|weakness| weakness == MALWARE_WEAKNESS);
        let summary = if self.summary.is_empty() { self.details.trim() } else { &self.summary };
        let summary = &summary[..summary.floor_char_boundary(LONGEST_SUMMARY)];
        let entry = |Affected { package, versions, ranges }| {
            let package = package?;
            let (ecosystem, _) =
                Ecosystem::IN_OSV.into_iter().find(|(_, name)| *name == package.ecosystem)?;
            // A range of commits says nothing of a version.
            let ranges = ranges.into_iter().flatten().filter(|range| range.kind != "GIT");
            Some(IndexEntry {
                key: key_of(ecosystem, &package.name),
                id: self.id.clone(),
                aliases: aliases.clone(),
                summary: summary.to_owned(),
                is_malware,
                versions: versions.unwrap_or_default(),
                ranges: ranges.map(|range| range.events).collect(),
            })
        };
        self.affected.into_iter().flatten().filter_map(entry).collect()
    }
}
