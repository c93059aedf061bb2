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
    /// A package that has the lines. The database holds no text, so `runs compare` must show them.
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
    /// What it has, each with the part that it plays there. Some may come twice.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (Mark<'_>, Usage)> {
        let kept = self.features.iter().flat_map(|features| features.marks());
        let contacted =
            self.assessment.contacted.iter().map(|host| (Mark::Host(host), Usage::Contact));
        kept.chain(contacted).chain(self.assessment.flagged().map(|mark| (mark, Usage::Mention)))
    }

    /// The same with the wider marks, in order. Each stands once, with the greatest of its parts.
    pub(crate) fn marks(&self) -> Vec<(Mark<'_>, Usage)> {
        let widened =
            self.parts().flat_map(|(own, part)| own.with_wider().map(move |mark| (mark, part)));
        let mut all = Vec::from_iter(widened);
        all.sort_unstable_by_key(|&(mark, part)| (mark, std::cmp::Reverse(part)));
        all.dedup_by_key(|(mark, _)| *mark);
        all
    }

    /// The links, files and flagged lines that it has. Some may come twice.
    pub(crate) fn own_marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.parts().map(|(mark, _)| mark).filter(|mark| !matches!(mark, Mark::Line(_)))
    }

    /// Every host that it names or contacts, in order.
    pub fn hosts(&self) -> Vec<&str> {
        let hosts = self
            .own_marks()
            .filter_map(|mark| if let Mark::Host(host) = mark { Some(host) } else { None });
        Vec::from_iter(BTreeSet::from_iter(hosts))
    }

    /// The URLs that it sends its reader to for something to run.
    pub(crate) fn downloads(&self) -> BTreeSet<&str> {
        let downloads = self.parts().filter_map(|(mark, part)| match (mark, part) {
            (Mark::Url(url), Usage::Download) => Some(url),
            _ => None,
        });
        downloads.collect()
    }

    /// Every URL that it links to, as far as a run keeps them, in order.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        let marks = self.features.iter().flat_map(|features| features.marks());
        marks.filter_map(|(mark, part)| match mark {
            Mark::Url(url) if part > Usage::Incidental => Some(url),
            _ => None,
        })
    }
}
