//! The marks of a case, and how they are shown and stored.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use soulsieve_similarity::is_address;

use crate::{Case, Mark, Usage};

/// A [`Mark`] as it is shown and stored.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "lowercase")]
pub enum Indicator {
    Host(String),
    Address(String),
    Url(String),
    Hash(String),
    /// The rule's id and the flagged text.
    Passage(String),
    /// A block of added lines, by the name of a package that has them. The database holds no text,
    /// so `runs compare` must show the lines.
    Block(String),
    Account(String),
}

impl std::fmt::Display for Indicator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Host(value) | Self::Address(value) | Self::Url(value) | Self::Passage(value) => {
                f.write_str(value)
            }
            Self::Hash(hash) => write!(f, "file {hash}"),
            Self::Block(package) => write!(f, "text that {package} adds"),
            Self::Account(name) => write!(f, "the account {name}"),
        }
    }
}

impl Indicator {
    /// `holder` is a case that has the mark.
    pub(crate) fn of(mark: Mark<'_>, holder: &Case) -> Self {
        match mark {
            Mark::Host(host) if is_address(host) => Self::Address(host.to_owned()),
            Mark::Host(host) => Self::Host(host.to_owned()),
            Mark::Url(url) => Self::Url(url.to_owned()),
            Mark::File(hash) => Self::Hash(hex::encode(hash)),
            Mark::Passage(fingerprint) => {
                Self::Passage(holder.assessment.passage(fingerprint).to_owned())
            }
            Mark::Line(_) => Self::Block(holder.package.clone()),
            Mark::Account(name) => Self::Account(name.to_owned()),
        }
    }
}

impl Case {
    /// The package's marks, each with its usage. A mark may come twice.
    pub(crate) fn usages(&self) -> impl Iterator<Item = (Mark<'_>, Usage)> {
        let kept = self.features.iter().flat_map(|features| features.marks());
        let contacted =
            self.assessment.contacted.iter().map(|host| (Mark::Host(host), Usage::Contact));
        kept.chain(contacted).chain(self.assessment.flagged().map(|mark| (mark, Usage::Mention)))
    }

    /// The package's marks and their wider marks, sorted. Each comes once, with its highest usage.
    pub(crate) fn marks(&self) -> Vec<(Mark<'_>, Usage)> {
        let widened =
            self.usages().flat_map(|(own, usage)| own.with_wider().map(move |mark| (mark, usage)));
        let mut marks: Vec<_> = widened.collect();
        marks.sort_unstable_by_key(|&(mark, usage)| (mark, std::cmp::Reverse(usage)));
        marks.dedup_by_key(|(mark, _)| *mark);
        marks
    }

    /// The package's links, files and flagged lines. A mark may come twice.
    pub(crate) fn own_marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.usages().map(|(mark, _)| mark).filter(|mark| !matches!(mark, Mark::Line(_)))
    }

    /// Every host that the package names or contacts, sorted.
    pub fn hosts(&self) -> Vec<&str> {
        let hosts = self
            .own_marks()
            .filter_map(|mark| if let Mark::Host(host) = mark { Some(host) } else { None });
        hosts.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The URLs to which the package sends its reader for something to run.
    pub(crate) fn downloads(&self) -> BTreeSet<&str> {
        let downloads = self.usages().filter_map(|(mark, usage)| match (mark, usage) {
            (Mark::Url(url), Usage::Download) => Some(url),
            _ => None,
        });
        downloads.collect()
    }

    /// Every URL that the package links to, as far as a run keeps them, sorted.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        let marks = self.features.iter().flat_map(|features| features.marks());
        marks.filter_map(|(mark, usage)| match mark {
            Mark::Url(url) if usage > Usage::Incidental => Some(url),
            _ => None,
        })
    }
}
