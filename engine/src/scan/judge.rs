//! Has context checks weigh each hit, and leaves one hit where several say the same.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{RuleHit, Scan};
use crate::context::{Hit, Verdict};
use crate::finding::Severity;
use crate::span::{Span, merge};

pub(super) struct Judged {
    pub(super) rule: usize,
    pub(super) hit: Hit,
    /// `None` if it was set aside.
    pub(super) severity: Option<Severity>,
    pub(super) reason: Option<String>,
}

/// The hits among which one text is reported once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rivals<'a> {
    Group(&'a str),
    Rule(usize),
}

impl<'a> Scan<'a> {
    pub(super) fn judge(&mut self, hits: Vec<RuleHit>) -> Vec<Judged> {
        let judged = hits.into_iter().map(|(rule, hit)| {
            let ceiling = Some(self.rules[rule].definition.severity);
            match self.verdict(rule, &hit).filter(|verdict| verdict.at_most < ceiling) {
                Some(Verdict { at_most, reason }) => {
                    Judged { rule, hit, severity: at_most, reason: Some(reason) }
                }
                None => Judged { rule, hit, severity: ceiling, reason: None },
            }
        });
        let mut judged: Vec<Judged> = judged.collect();
        // The sort is stable, so that of equals the plain text wins over a payload.
        judged.sort_by_key(|one| (Reverse(one.severity), one.rule));
        let mut taken = BTreeMap::new();
        judged.retain(|one| match (&one.hit.span, &one.hit.detail) {
            (Some(span), None) => {
                claim(taken.entry((one.hit.file, self.rivals(one.rule))).or_default(), span)
            }
            _ => true,
        });
        self.silence_fallbacks(&mut judged);
        judged
    }

    fn silence_fallbacks(&self, judged: &mut Vec<Judged>) {
        let is_fallback = |one: &Judged| self.rules[one.rule].definition.fallback;
        if !judged.iter().any(is_fallback) {
            return;
        }
        let mut reported: BTreeMap<_, Vec<Span>> = BTreeMap::new();
        for one in
            judged.iter().filter(|one| !is_fallback(one) && one.severity >= Some(Severity::Warning))
        {
            reported.entry(one.hit.file).or_default().extend(one.hit.span.clone());
        }
        let by_start =
            |spans| merge(spans).into_iter().map(|span| (span.start, span.end)).collect();
        let mut taken: BTreeMap<_, _> =
            reported.into_iter().map(|(file, spans)| (file, by_start(spans))).collect();
        judged.retain(|one| match one.hit.span.as_ref().filter(|_| is_fallback(one)) {
            Some(span) => claim(taken.entry(one.hit.file).or_default(), span),
            None => true,
        });
    }

    fn rivals(&self, rule: usize) -> Rivals<'a> {
        self.rules[rule].definition.exclusive.as_deref().map_or(Rivals::Rule(rule), Rivals::Group)
    }

    /// The mildest verdict of the rule's checks. A check that fails leaves every hit of its rule
    /// standing, and is not run again.
    pub(super) fn verdict(&mut self, rule: usize, hit: &Hit) -> Option<Verdict> {
        let mut mildest: Option<Verdict> = None;
        let checks = if self.applies[rule] { &self.rules[rule].checks[..] } else { &[] };
        for (name, check) in checks {
            match check.judge(&self.subject, hit) {
                Ok(Some(verdict)) if verdict.at_most.is_none() => return Some(verdict),
                Ok(Some(verdict))
                    if mildest.as_ref().is_none_or(|so_far| verdict.at_most < so_far.at_most) =>
                {
                    mildest = Some(verdict);
                }
                Ok(_) => {}
                Err(failure) => {
                    self.applies[rule] = false;
                    self.give_up(
                        Some(rule),
                        hit.file,
                        &format!("its context check `{name}` failed: {failure}"),
                    );
                    return None;
                }
            }
        }
        mildest
    }
}

/// Takes `span` unless it overlaps one that is taken. Taken spans are disjoint, and kept by start.
fn claim(taken: &mut BTreeMap<usize, usize>, span: &Span) -> bool {
    let is_free = taken.range(..span.end).next_back().is_none_or(|(_, &end)| end <= span.start);
    if is_free {
        taken.insert(span.start, span.end);
    }
    is_free
}
