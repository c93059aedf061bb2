//! A pack's indicator lists. The comments here become the JSON Schema's descriptions.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_matcher::{IndicatorKind, Indicators};

use super::{PackFiles, Problem, Section, Source};

/// A text file in the pack's folder, with one entry a line.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "IndicatorList")]
pub struct ListDefinition {
    pub kind: ListKind,
    /// Its path below the pack's folder.
    pub file: String,
}

/// What an indicator list holds.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListKind {
    /// Host names, each with its subdomains.
    Hosts,
    /// IPv4 and IPv6 addresses, networks and ranges.
    Addresses,
    /// URLs, each with what lies below it, under any scheme and port.
    Urls,
    /// The SHA-256 of files.
    Hashes,
    /// Exact strings of at least 8 bytes.
    Strings,
}

impl From<ListKind> for IndicatorKind {
    fn from(kind: ListKind) -> Self {
        match kind {
            ListKind::Hosts => Self::Hosts,
            ListKind::Addresses => Self::Addresses,
            ListKind::Urls => Self::Urls,
            ListKind::Hashes => Self::Hashes,
            ListKind::Strings => Self::Strings,
        }
    }
}

pub(super) type Lists = BTreeMap<String, Arc<Indicators>>;

/// Takes the files that the lists name into the pack, and parses them. No other file joins it, so
/// notes beside a pack never change its digest.
pub(super) fn load(
    files: &mut PackFiles,
    sections: &[(Source, Section)],
    problems: &mut Vec<Problem>,
) -> Lists {
    let mut lists = Lists::new();
    let mut named = Vec::new();
    for (source, section) in sections {
        for (name, ListDefinition { kind, file }) in &section.indicators {
            let at_fault = |why: &str| source.problem(why, &["indicators", name, file]);
            let loaded = files.take_in(file).map_err(|why| at_fault(&format!("{file}: {why}")));
            let parsed = loaded.and_then(|path| {
                let list = files.source(&path);
                named.push(path);
                let list = list?;
                Indicators::parse((*kind).into(), &list.text).map_err(|(line, why)| {
                    list.problem_at(format!("list {name}: {why}"), Some(line))
                })
            });
            match parsed.map(|list| lists.insert(name.clone(), Arc::new(list))) {
                Ok(None) => {}
                Ok(Some(_)) => problems.push(at_fault(&format!("two lists are called {name}"))),
                Err(problem) => problems.push(problem),
            }
        }
    }
    problems.extend(files.stray_entry(&named));
    lists
}
