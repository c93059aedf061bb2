//! A rule's `a & b & !c`, run on one sentence or paragraph.

use serde::{Deserialize, Serialize};
use soulsieve_text::span::Span;

use super::ListId;
use super::passage::Passage;
use crate::{GaveUp, Match, RuleId};

/// The stretch of text within which all parts of a query must stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    Sentence,
    Paragraph,
}

impl Scope {
    /// How many bytes apart the parts may be. Without a bound, a text that has no full stops would
    /// match everything.
    fn reach(self) -> usize {
        match self {
            Self::Sentence => 250,
            Self::Paragraph => 400,
        }
    }
}

/// Lists that must match near each other, and lists that must not match near them.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Query {
    pub(super) rule: RuleId,
    pub(super) scope: Scope,
    /// There is at least one required list. The first gives the focus of a match.
    pub(super) required: Vec<ListId>,
    pub(super) forbidden: Vec<ListId>,
}

impl Query {
    /// The matches among the passage's words from `from` on.
    pub(super) fn matches(&self, passage: &Passage<'_>, from: usize) -> Result<Vec<Match>, GaveUp> {
        let foci = passage.find(self.required[0], from)?.into_iter();
        let mut found: Vec<Match> =
            foci.map(|focus| Match { span: focus.clone(), focus }).collect();
        // A match that merely starts later and ends with the one before says nothing new.
        found.dedup_by(|later, earlier| later.focus.end <= earlier.focus.end);
        let wanted = self.required[1..].iter().map(|&list| (list, true));
        let unwanted = self.forbidden.iter().map(|&list| (list, false));
        for (list, is_wanted) in wanted.chain(unwanted) {
            if found.is_empty() {
                break;
            }
            let spans = passage.find(list, from)?;
            found.retain_mut(|candidate| {
                match nearest(&spans, &candidate.focus, self.scope.reach()) {
                    Some(other) if is_wanted => {
                        candidate.span = candidate.span.start.min(other.start)
                            ..candidate.span.end.max(other.end);
                        true
                    }
                    Some(_) => false,
                    None => !is_wanted,
                }
            });
        }
        Ok(found)
    }
}

/// The span nearest to `to` among the sorted `spans`, if it is at most `reach` bytes away.
fn nearest<'a>(spans: &'a [Span], to: &Span, reach: usize) -> Option<&'a Span> {
    let distance =
        |other: &&Span| other.start.saturating_sub(to.end) + to.start.saturating_sub(other.end);
    let (before, after) = spans.split_at(spans.partition_point(|other| other.start < to.start));
    let neighbours = before.last().into_iter().chain(after.first());
    neighbours.min_by_key(distance).filter(|other| distance(other) <= reach)
}
