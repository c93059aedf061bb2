//! The `limit` rule kind: what a package may do, as entries to allow or deny. The comments here become the JSON Schema's
//! descriptions.

mod entries;
mod pattern;

use std::collections::HashSet;
use std::sync::Arc;

use entries::Entry;
use pattern::{Fit, Matching};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::HostKind;

use super::knowledge::Knowledge;
use crate::hit::{COMPUTED, Evidence, Hit, ScanContext};

/// The secrets that a pack's `owners` name, as if they were a list of `values`.
const OWNED: &str = "owned";
/// These can be named as if they were lists of `hosts`.
const HOST_KINDS: [HostKind; 3] = [HostKind::Loopback, HostKind::Private, HostKind::BareAddress];

/// An entry is a hit if it is denied, or if something is allowed and it is not. With neither, every entry is a hit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Limit")]
pub struct LimitDefinition {
    pub on: Limited,
    #[serde(default)]
    pub(super) allow: Vec<String>,
    #[serde(default)]
    pub(super) deny: Vec<String>,
    /// Names of lists of `hosts`, `indicators` or `values`.
    #[serde(default)]
    pub(super) allow_lists: Vec<String>,
    #[serde(default)]
    pub(super) deny_lists: Vec<String>,
    /// What is in these lists is no entry at all.
    #[serde(default)]
    pub(super) skip_lists: Vec<String>,
    /// What only a document shows is no entry.
    #[serde(default)]
    pub(super) skip_documents: bool,
}

/// What a limit is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Limited {
    /// The hosts that it contacts, or takes packages from.
    Hosts,
    /// The files that it reads.
    Reads,
    /// The files that it writes or deletes.
    Writes,
    /// The variables that it takes from the environment.
    Variables,
    /// The programs that it runs, other than its own scripts.
    Commands,
    /// The tools and permissions that it asks its host for.
    Grants,
    /// The commands and addresses of its MCP servers.
    Servers,
    /// What it sets to start by itself.
    Startup,
    /// Its licence, or `none`.
    Licenses,
    /// Who it comes from, or `unknown`.
    Publishers,
    /// The dependencies that are not pinned.
    Unpinned,
    /// The files that it reads, but for its own keys to its own services.
    ForeignFiles,
    /// The variables that it takes, but for its own keys to its own services.
    ForeignVariables,
    /// Requests to a host that is not constant.
    ComputedHosts,
    /// Programs and code that are not constant.
    ComputedCommands,
    /// Files read at a path whose start is not constant.
    ComputedReads,
    /// Files written or deleted at such a path.
    ComputedWrites,
    /// Variables whose name is not constant, and the whole environment.
    ComputedVariables,
    /// The libraries that no model describes.
    UnknownLibraries,
    /// Code in a language that is not parsed, with faults in its syntax, or too entangled to follow in detail.
    UnknownCode,
}

/// A limit that cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum LimitFault {
    #[error("there is no list `{0}` for this; `soulsieve rules list values` and `hosts` name them")]
    UnknownList(String),
    #[error("`{pattern}` {why}")]
    Pattern { pattern: String, why: &'static str },
}

impl LimitFault {
    /// The text in the rule to point at.
    pub(super) fn place(&self) -> &str {
        let (Self::UnknownList(text) | Self::Pattern { pattern: text, .. }) = self;
        text
    }
}

/// One `limit`, ready to run.
#[derive(Debug)]
pub struct LimitCheck {
    /// With its patterns spelled one way.
    wanted: LimitDefinition,
    matching: Matching,
    knowledge: Arc<Knowledge>,
}

impl LimitCheck {
    pub(super) fn new(
        written: &LimitDefinition,
        knowledge: &Arc<Knowledge>,
    ) -> Result<Self, LimitFault> {
        let matching = Matching::of(written.on);
        let mut wanted = written.clone();
        for pattern in wanted.allow.iter_mut().chain(&mut wanted.deny) {
            let fault = |why| LimitFault::Pattern { pattern: pattern.clone(), why };
            *pattern = matching.normalise(pattern).map_err(fault)?;
        }
        let check = Self { wanted, matching, knowledge: knowledge.clone() };
        let mut lists =
            written.allow_lists.iter().chain(&written.deny_lists).chain(&written.skip_lists);
        match lists.find(|list| check.is_in(list, &Entry::default()).is_none()) {
            Some(list) => Err(LimitFault::UnknownList(list.clone())),
            None => Ok(check),
        }
    }

    /// One hit for each value in each file. Two computed values may differ, and so each has its own.
    pub fn find(&self, context: &ScanContext) -> Vec<Hit> {
        let mut entries = entries::of(self.wanted.on, context, &self.knowledge, &|entry| {
            self.objection(entry).is_some()
        });
        entries.retain(|entry| {
            !(self.wanted.skip_documents && entry.is_documented
                || self.is_in_any(&self.wanted.skip_lists, entry))
        });
        entries.sort_by_key(|entry| (entry.file, entry.span.as_ref().map(|span| span.start)));
        let mut seen = HashSet::new();
        let hit = |entry: Entry| {
            let place = entry.span.clone().filter(|_| entry.value.contains(COMPUTED));
            let objection = self
                .objection(&entry)
                .filter(|_| seen.insert((entry.file, entry.value.clone(), place)))?;
            Some(Hit {
                file: entry.file,
                span: entry.span,
                evidence: entry.fact.map(|fact| Evidence { fact, flow: None }),
                detail: Some(format!("{}, which {objection}", entry.in_words)),
                refused: Some(entry.value),
                ..Hit::default()
            })
        };
        entries.into_iter().filter_map(hit).collect()
    }

    fn objection(&self, entry: &Entry) -> Option<&'static str> {
        let LimitDefinition { allow, deny, allow_lists, deny_lists, .. } = &self.wanted;
        let is_denied =
            self.matching.fits(deny, entry, Fit::Loosely) || self.is_in_any(deny_lists, entry);
        let only_denies = allow.is_empty()
            && allow_lists.is_empty()
            && !(deny.is_empty() && deny_lists.is_empty());
        // Where such a path lies is not known, and another limit says what follows from that.
        let is_left_to_unknown = matches!(self.wanted.on, Limited::Reads | Limited::Writes)
            && entry.value.starts_with(COMPUTED);
        let is_allowed = || {
            self.matching.fits(allow, entry, Fit::Strictly) || self.is_in_any(allow_lists, entry)
        };
        match is_denied {
            true => Some("is denied"),
            false => {
                (!only_denies && !is_left_to_unknown && !is_allowed()).then_some("is not allowed")
            }
        }
    }

    fn is_in_any(&self, lists: &[String], entry: &Entry) -> bool {
        lists.iter().any(|list| self.is_in(list, entry) == Some(true))
    }

    /// `None` if there is no such list.
    fn is_in(&self, list: &str, entry: &Entry) -> Option<bool> {
        let address = entry.address.as_ref();
        match self.matching {
            Matching::Host => match HOST_KINDS.into_iter().find(|kind| kind.name() == list) {
                Some(kind) => Some(address.is_some_and(|address| address.kind == kind)),
                None => self.knowledge.host_is_in(list, address),
            },
            _ if list == OWNED => Some(self.knowledge.has_owner(&entry.value)),
            _ => self.knowledge.value_is_in(list, &entry.value),
        }
    }
}
