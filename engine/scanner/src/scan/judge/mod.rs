//! Takes each hit through one sequence of steps, and keeps a record of them.
//!
//! 1. `context`: code that was understood, the rule's exceptions and its checks may lower it or set it aside.
//! 2. `proof`: a hit that rests on terms alone needs more to keep its severity.
//! 3. A rule in preview is only info.
//! 4. `rivals`: of hits that say the same, one is left.
//! 5. A rule that was mostly wrong on real packages does not make one hostile by itself.
//!
//! The first three look at one hit, and the mildest of their verdicts counts.

mod context;
mod proof;
mod record;
mod repeats;
mod rivals;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use record::{Record, Ruling, Step};
pub(super) use repeats::Repeats;
use soulsieve_base::progress::{self, Task};
use soulsieve_base::{Confidence, Severity, Stage, Threat, limits};
use soulsieve_matcher::RuleId;
use soulsieve_package::FileId;
use soulsieve_rules::hit::{Evidence, Hit, Verdict};
use soulsieve_rules::pack::{Measured, Status};

use super::{RuleHit, Scan};

pub(super) struct Judged {
    pub(super) rule: RuleId,
    pub(super) hit: Hit,
    pub(super) record: Record,
    /// `None` if it was set aside.
    pub(super) severity: Option<Severity>,
    pub(super) reason: Option<String>,
    pub(super) confidence: Confidence,
    /// `None` leaves that to the rule's code.
    pub(super) threat: Option<Threat>,
    /// Every fact and flow of its rule that ends where it does, since they are reported as one.
    pub(super) evidence: Vec<Evidence>,
}

impl Judged {
    pub(super) fn is_reported(&self) -> bool {
        self.record.left_to.is_none()
    }
}

impl Scan<'_> {
    pub(super) fn judge(&mut self, mut hits: Vec<RuleHit>) -> Vec<Judged> {
        hits.retain(|(rule, hit)| !self.is_about_anothers_format(*rule, hit));
        self.drop_repeats(&mut hits);
        let evidence = evidence_by_place(&hits);
        // Once a finding is as grave as it can be and lists all it can, further hits are only counted.
        let mut unlowered: BTreeMap<_, usize> = BTreeMap::new();
        let judge = |(rule, hit): RuleHit| {
            progress::begin(hit.file.map_or(Task::Package, |file| Task::Text(file.raw())));
            let count = unlowered.entry((rule, hit.file)).or_default();
            let one = self.judge_one(rule, hit, *count < limits::LOCATIONS);
            *count += usize::from(one.reason.is_none());
            one
        };
        let mut judged: Vec<Judged> = hits.into_iter().map(judge).collect();
        progress::begin(Task::Package);
        self.settle_rivals(&mut judged);
        judged.retain(|one| one.is_reported() || self.explained == Some(one.rule));
        self.doubt_a_lone_weak_rule(&mut judged);
        for one in &mut judged {
            let place = place_of(one.rule, &one.hit);
            one.evidence =
                place.and_then(|place| evidence.get(&place).cloned()).unwrap_or_default();
        }
        judged
    }

    /// A decoded line has lost the heading and the list that it stood in, so the plain hit knows more.
    fn drop_repeats(&self, hits: &mut Vec<RuleHit>) {
        let place = |(rule, hit): &RuleHit| {
            (*rule, hit.file, hit.span.as_ref().map(|span| (span.start, span.end)))
        };
        let is_plain =
            |(_, hit): &&RuleHit| hit.passage.as_ref().is_some_and(|it| it.encoding.is_none());
        let plain = BTreeSet::from_iter(hits.iter().filter(is_plain).map(place));
        hits.retain(|one| {
            !(one.1.is_beside_a_respelling(&self.context) && plain.contains(&place(one)))
        });
    }

    /// A file that the package only refers to can harm its user, but is no fault in its format.
    fn is_about_anothers_format(&self, rule: RuleId, hit: &Hit) -> bool {
        let file = hit.file.map(|file| self.context.subject.file(file));
        file.is_some_and(|file| file.is_outside() && !file.is_only_named())
            && Stage::of(&self.rules[rule].definition.id).is_about_format()
    }

    pub(super) fn judge_one(&mut self, rule: RuleId, hit: Hit, with_context: bool) -> Judged {
        let definition = &self.rules[rule].definition;
        let started = self.begin_rule(rule);
        let proves_itself = self.proves_itself(&hit);
        let weigh = |this: &mut Self| {
            let mut record = this.weigh_context(rule, &hit);
            let is_in_doubt = definition.needs_proof
                && hit.is_by_terms()
                && !proves_itself
                && !record.has_proof();
            let is_an_alarm = record.at_most() >= Some(Severity::Warning);
            if let Some(opinion) =
                (is_in_doubt && is_an_alarm).then(|| this.second_opinion(&hit)).flatten()
            {
                record.note(Step::Proof, opinion);
            }
            record
        };
        let mut record =
            if with_context { self.recall_or(rule, &hit, weigh) } else { Record::default() };
        if definition.status == Status::Preview {
            record
                .note(Step::Preview, Verdict::new(Some(Severity::Info), "the rule is in preview"));
        }
        self.end_rule(rule, started, 0);

        let lowering = record.mildest().filter(|it| it.at_most < Some(definition.severity));
        let is_a_guess = hit.margin.is_some() || definition.matches.semantic.is_some();
        let by_evidence = match (proves_itself || record.is_proven(), lowering.is_some()) {
            (true, false) => Confidence::High,
            (false, true) => Confidence::Low,
            _ if is_a_guess => Confidence::Low,
            _ => Confidence::Medium,
        };
        // Errors are what was measured.
        let measured = self.measured_confidence(rule).filter(|_| lowering.is_none());
        // What is only not deceitful keeps its severity.
        let excuse = lowering.or_else(|| {
            record.verdicts().find(|it| {
                it.threat == Some(Threat::Suspicious) && definition.threat == Some(Threat::Hostile)
            })
        });
        Judged {
            rule,
            hit,
            severity: lowering.map_or(Some(definition.severity), |verdict| verdict.at_most),
            reason: excuse.map(|verdict| verdict.reason.clone()),
            confidence: measured.unwrap_or(by_evidence),
            threat: excuse.and_then(|verdict| verdict.threat).or(definition.threat),
            evidence: Vec::new(),
            record,
        }
    }

    fn measured_confidence(&self, rule: RuleId) -> Option<Confidence> {
        self.rules[rule].measured.and_then(Measured::confidence)
    }

    /// It takes a second rule, or a hit that was hidden or put out of sight.
    fn doubt_a_lone_weak_rule(&self, judged: &mut [Judged]) {
        let is_an_attack = |one: &&mut Judged| {
            one.is_reported()
                && one.severity == Some(Severity::Error)
                && one.threat == Some(Threat::Hostile)
        };
        let attacks = Vec::from_iter(judged.iter_mut().filter(is_an_attack));
        let rules = BTreeSet::from_iter(attacks.iter().map(|one| one.rule));
        let Some(&rule) = rules.first().filter(|_| rules.len() == 1) else { return };
        let Some(Measured { right, of }) = self.rules[rule].measured.filter(|it| it.is_weak())
        else {
            return;
        };
        if !attacks
            .iter()
            .any(|one| one.hit.is_hidden(&self.context) || one.hit.is_out_of_sight(&self.context))
        {
            for one in attacks {
                one.threat = Some(Threat::Suspicious);
                one.reason = Some(format!(
                    "{}, and this one was right in {right} of {of} real packages",
                    Measured::DOUBT
                ));
            }
        }
    }
}

/// A rule, a file, and where in it a hit ends. One that rests on a flow may begin at its source.
type Place = (RuleId, FileId, usize);

fn place_of(rule: RuleId, hit: &Hit) -> Option<Place> {
    hit.evidence.and(Some((rule, hit.file?, hit.span.as_ref()?.end)))
}

fn evidence_by_place(hits: &[RuleHit]) -> BTreeMap<Place, Vec<Evidence>> {
    let mut evidence: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (rule, hit) in hits {
        if let Some(place) = place_of(*rule, hit) {
            evidence.entry(place).or_default().extend(hit.evidence);
        }
    }
    evidence
}
