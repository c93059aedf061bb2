//! Step 4 of judging: where several hits report the same text, marks all but one as duplicates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use soulsieve_base::Severity;
use soulsieve_matcher::RuleId;
use soulsieve_rules::pack::Status;
use soulsieve_text::span::Span;

use super::JudgedHit;
use crate::scan::Scan;

/// The rules among which a stretch of text is reported only once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ExclusiveScope<'a> {
    /// All rules that name this group under `exclusive`.
    Group(&'a str),
    /// A single rule that is in no group.
    Rule(RuleId),
}

/// The disjoint spans of one file that hits have claimed. Each start maps to an end and a rule.
#[derive(Default)]
struct ClaimedSpans(BTreeMap<usize, (usize, RuleId)>);

impl ClaimedSpans {
    /// Claims `span` for `rule`. If part of it is claimed already, returns the owner instead.
    fn claim(&mut self, span: &Span, rule: RuleId) -> Option<RuleId> {
        if let Some((_, &(end, owner))) = self.0.range(..span.end).next_back()
            && end > span.start
        {
            return Some(owner);
        }
        self.0.insert(span.start, (span.end, rule));
        None
    }

    /// Where the last claimed span ends.
    fn end(&self) -> usize {
        self.0.last_key_value().map_or(0, |(_, &(end, _))| end)
    }
}

impl Scan<'_> {
    /// Sets `duplicate_of` in the log of every hit that is not to be reported.
    pub(super) fn mark_duplicates(&self, judged_hits: &mut [JudgedHit]) {
        // The sort is stable, so a hit in plain text wins over an equal hit in a payload.
        judged_hits.sort_by_key(|judged| (Reverse(self.priority(judged)), judged.rule));
        self.mark_overlapping(judged_hits);
        self.mark_needless_fallbacks(judged_hits);
        self.mark_deprecated(judged_hits);
    }

    /// Of two overlapping hits, the one with the higher priority is reported.
    ///
    /// If the user has lowered a rule or made an exception from it, the severity in its pack still
    /// counts here. Otherwise another rule would report the same text as gravely as before.
    fn priority(&self, judged: &JudgedHit) -> Option<Severity> {
        let is_excepted = judged.log.mildest().is_some_and(|verdict| verdict.is_exception);
        if judged.reason.is_none() || is_excepted {
            judged.severity.max(Some(self.rules[judged.rule].severity_as_written))
        } else {
            judged.severity
        }
    }

    /// Marks each hit that overlaps an earlier hit of its rule or its `exclusive` group.
    fn mark_overlapping(&self, judged_hits: &mut [JudgedHit]) {
        let mut claims = BTreeMap::<_, ClaimedSpans>::new();
        for judged in judged_hits.iter_mut().filter(|judged| judged.hit.detail.is_none()) {
            let scope = match self.rules[judged.rule].definition.exclusive.as_deref() {
                Some(group) => ExclusiveScope::Group(group),
                None => ExclusiveScope::Rule(judged.rule),
            };
            let claimed = claims.entry((judged.hit.file, scope)).or_default();
            judged.log.duplicate_of =
                judged.hit.span.as_ref().and_then(|span| claimed.claim(span, judged.rule));
        }
    }

    /// Marks each hit of a `fallback` rule in text that another rule has dealt with.
    fn mark_needless_fallbacks(&self, judged_hits: &mut [JudgedHit]) {
        let reported = judged_hits.iter_mut().filter(|judged| judged.is_reported());
        let (fallbacks, mut others): (Vec<_>, Vec<_>) =
            reported.partition(|judged| self.rules[judged.rule].definition.is_fallback());
        if fallbacks.is_empty() {
            return;
        }
        others.retain(|judged| self.displaces_fallbacks(judged));
        others.sort_by_key(|judged| judged.hit.span.as_ref().map(|span| span.start));

        let mut claims = BTreeMap::<_, ClaimedSpans>::new();
        for judged in others {
            let Some(span) = &judged.hit.span else { continue };
            let claimed = claims.entry(judged.hit.file).or_default();
            let unclaimed = claimed.end().max(span.start)..span.end;
            if !unclaimed.is_empty() {
                claimed.claim(&unclaimed, judged.rule);
            }
        }
        for judged in fallbacks {
            let claimed = claims.entry(judged.hit.file).or_default();
            judged.log.duplicate_of =
                judged.hit.span.as_ref().and_then(|span| claimed.claim(span, judged.rule));
        }
    }

    fn displaces_fallbacks(&self, judged: &JudgedHit) -> bool {
        // A policy's hit says that something is forbidden, and not whether it is an attack.
        if judged.hit.refused.is_some() {
            return false;
        }
        match judged.severity {
            Some(severity) => severity >= Severity::Warning,
            // A term rule has found this text harmless in context, so a vaguer rule adds nothing.
            None => !self.rules[judged.rule].definition.matches.sentence.is_empty(),
        }
    }

    /// Marks a deprecated rule's hit if its successor has a hit in the file that is at least as
    /// grave. One fault must not cost twice while both rules are in use.
    fn mark_deprecated(&self, judged_hits: &mut [JudgedHit]) {
        let mut gravest = BTreeMap::new();
        for judged in judged_hits.iter().filter(|judged| judged.is_reported()) {
            let definition = &self.rules[judged.rule].definition;
            if definition.status != Status::Deprecated {
                gravest
                    .entry((&definition.id, judged.hit.file))
                    .or_insert((judged.severity, judged.rule));
            }
        }
        for judged in judged_hits.iter_mut().filter(|judged| judged.is_reported()) {
            if let Some(successor_id) = &self.rules[judged.rule].definition.replaced_by
                && let Some(&(severity, successor)) = gravest.get(&(successor_id, judged.hit.file))
                && severity >= judged.severity
            {
                judged.log.duplicate_of = Some(successor);
            }
        }
    }
}
