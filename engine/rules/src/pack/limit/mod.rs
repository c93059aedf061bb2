//! Checks what a package does against the entries that a `limit` rule allows or denies.

mod entries;
mod pattern;

use std::collections::HashSet;
use std::sync::Arc;

use entries::Entry;
use pattern::{Fit, PatternKind};
use soulsieve_behaviour::HostKind;

use crate::definition::{LimitDefinition, Limited};
use crate::hit::{COMPUTED, Evidence, Hit, ScanContext};
use crate::knowledge::Knowledge;

/// This name can be used like a list of `values`, and stands for the secrets that `owners` lists.
const OWNED: &str = "owned";
/// The names of these kinds of host can be used like lists of `hosts`.
const HOST_KINDS: [HostKind; 3] = [HostKind::Loopback, HostKind::Private, HostKind::BareAddress];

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
    pub(super) fn offending_text(&self) -> &str {
        let (Self::UnknownList(text) | Self::Pattern { pattern: text, .. }) = self;
        text
    }
}

/// One `limit`, ready to run.
#[derive(Debug)]
pub struct LimitCheck {
    /// The definition, with its patterns normalised.
    wanted: LimitDefinition,
    pattern_kind: PatternKind,
    knowledge: Arc<Knowledge>,
}

impl LimitCheck {
    pub(super) fn new(
        written: &LimitDefinition,
        knowledge: &Arc<Knowledge>,
    ) -> Result<Self, LimitFault> {
        let pattern_kind = PatternKind::of(written.on);
        let mut wanted = written.clone();
        for pattern in wanted.allow.iter_mut().chain(&mut wanted.deny) {
            let fault = |why| LimitFault::Pattern { pattern: pattern.clone(), why };
            *pattern = pattern_kind.normalise(pattern).map_err(fault)?;
        }
        let check = Self { wanted, pattern_kind, knowledge: knowledge.clone() };
        let mut lists =
            written.allow_lists.iter().chain(&written.deny_lists).chain(&written.skip_lists);
        match lists.find(|list| check.is_in(list, &Entry::default()).is_none()) {
            Some(list) => Err(LimitFault::UnknownList(list.clone())),
            None => Ok(check),
        }
    }

    /// Gives one hit for each refused value in each file. Two computed values may differ although
    /// they look the same, so each of those gets its own hit.
    pub fn find(&self, context: &ScanContext) -> Vec<Hit> {
        let is_refused = |entry: &Entry| self.violation(entry).is_some();
        let mut entries = entries::collect(self.wanted.on, context, &self.knowledge, &is_refused);
        entries.retain(|entry| !self.skips(entry));
        entries.sort_by_key(|entry| (entry.file, entry.span.as_ref().map(|span| span.start)));
        let mut seen = HashSet::new();
        let mut hits = Vec::new();
        for entry in entries {
            let Some(violation) = self.violation(&entry) else { continue };
            let computed_at =
                if entry.value.contains(COMPUTED) { entry.span.clone() } else { None };
            if !seen.insert((entry.file, entry.value.clone(), computed_at)) {
                continue;
            }
            hits.push(Hit {
                file: entry.file,
                span: entry.span,
                evidence: entry.fact.map(|fact| Evidence { fact, flow: None }),
                detail: Some(format!("{}, which {violation}", entry.description)),
                refused: Some(entry.value),
                ..Hit::default()
            });
        }
        hits
    }

    fn skips(&self, entry: &Entry) -> bool {
        (self.wanted.skip_documents && entry.is_documented)
            || self.is_in_any(&self.wanted.skip_lists, entry)
    }

    /// Why the limit refuses the entry, or `None` if it accepts it.
    fn violation(&self, entry: &Entry) -> Option<&'static str> {
        let LimitDefinition { allow, deny, allow_lists, deny_lists, .. } = &self.wanted;
        if self.pattern_kind.fits(deny, entry, Fit::Loosely) || self.is_in_any(deny_lists, entry) {
            return Some("is denied");
        }
        let allows_some = !allow.is_empty() || !allow_lists.is_empty();
        let denies_some = !deny.is_empty() || !deny_lists.is_empty();
        if denies_some && !allows_some {
            return None;
        }
        // A path with a computed start may lie anywhere. The limits on computed paths judge it.
        if matches!(self.wanted.on, Limited::Reads | Limited::Writes)
            && entry.value.starts_with(COMPUTED)
        {
            return None;
        }
        let is_allowed = self.pattern_kind.fits(allow, entry, Fit::Strictly)
            || self.is_in_any(allow_lists, entry);
        if is_allowed { None } else { Some("is not allowed") }
    }

    fn is_in_any(&self, lists: &[String], entry: &Entry) -> bool {
        lists.iter().any(|list| self.is_in(list, entry) == Some(true))
    }

    /// Whether the entry is in the named list. `None` if there is no such list.
    fn is_in(&self, list: &str, entry: &Entry) -> Option<bool> {
        let address = entry.address.as_ref();
        match self.pattern_kind {
            PatternKind::Host => match HOST_KINDS.into_iter().find(|kind| kind.name() == list) {
                Some(kind) => Some(address.is_some_and(|address| address.kind == kind)),
                None => self.knowledge.host_is_in(list, address),
            },
            _ if list == OWNED => Some(self.knowledge.has_owner(&entry.value)),
            _ => self.knowledge.value_is_in(list, &entry.value),
        }
    }
}
