//! Decides what each hit is worth: its severity, confidence and threat, and whether it is reported.
//!
//! [`Scan::judge`] takes every hit through these steps:
//!
//! 1. `context`: the rule's exceptions and context checks may lower the hit or set it aside. A rule
//!    with `yields-to-code` leaves parsed code to the rules about behaviour.
//! 2. `proof`: a hit that rests on terms alone needs further proof to keep its severity.
//! 3. A hit of a rule in preview is lowered to info.
//! 4. `duplicates`: where several hits report the same text, only one is kept.
//! 5. A rule that was mostly wrong on real packages cannot make a package hostile by itself.
//!
//! The first three steps look at a single hit. Each writes its verdict to the hit's [`JudgeLog`],
//! and the mildest verdict counts. The last two steps compare the package's hits with each other.
//!
//! Afterwards `findings` groups the [`JudgedHit`]s by rule and file, and
//! [`Report::extend`](crate::Report::extend) works out the scores, status, threat and grade.

mod cache;
mod context;
mod duplicates;
mod log;
mod proof;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use cache::LogCache;
pub(super) use log::{JudgeLog, JudgeStep, LogEntry};
use soulsieve_base::progress::{self, Task};
use soulsieve_base::{Confidence, Severity, Stage, Threat, limits};
use soulsieve_matcher::RuleId;
use soulsieve_package::FileId;
use soulsieve_rules::hit::{Evidence, Hit, Verdict};
use soulsieve_rules::pack::{Measured, Status};

use super::{RuleHit, Scan};

/// A hit, with what judging has concluded about it.
pub(super) struct JudgedHit {
    pub(super) rule: RuleId,
    pub(super) hit: Hit,
    pub(super) log: JudgeLog,
    /// `None` if the hit was set aside.
    pub(super) severity: Option<Severity>,
    /// Why the hit was set aside, or has a milder severity or threat than its rule.
    pub(super) reason: Option<String>,
    pub(super) confidence: Confidence,
    /// With `None`, the finding's threat follows from the rule's id.
    pub(super) threat: Option<Threat>,
    /// The facts and flows of all the rule's hits that end at this place. They are reported as one.
    pub(super) evidence: Vec<Evidence>,
}

impl JudgedHit {
    /// False for a duplicate. A hit that was set aside is still reported, under `suppressed`.
    pub(super) fn is_reported(&self) -> bool {
        self.log.duplicate_of.is_none()
    }
}

impl Scan<'_> {
    /// Takes a package's hits through all steps. Duplicates are dropped, except the traced rule's.
    pub(super) fn judge(&mut self, mut hits: Vec<RuleHit>) -> Vec<JudgedHit> {
        hits.retain(|(rule, hit)| !self.is_format_hit_outside_package(*rule, hit));
        self.drop_decoded_duplicates(&mut hits);
        let evidence_by_end = group_evidence(&hits);

        let mut judged_hits = self.judge_each(hits);
        self.mark_duplicates(&mut judged_hits);
        judged_hits.retain(|judged| judged.is_reported() || self.traced_rule == Some(judged.rule));
        self.downgrade_lone_weak_rule(&mut judged_hits);

        for judged in &mut judged_hits {
            if let Some(key) = evidence_key(judged.rule, &judged.hit)
                && let Some(evidence) = evidence_by_end.get(&key)
            {
                judged.evidence = evidence.clone();
            }
        }
        judged_hits
    }

    /// A file that the package only refers to can harm the user, but the package is not to blame
    /// for that file's format.
    fn is_format_hit_outside_package(&self, rule: RuleId, hit: &Hit) -> bool {
        let file = hit.file.map(|file| self.context.subject.file(file));
        file.is_some_and(|file| file.is_outside() && !file.is_only_named())
            && Stage::of(&self.rules[rule].definition.id).is_about_format()
    }

    /// Drops a hit in a decoded line if the plain text has the same hit. The decoded line has lost
    /// the heading and the list that it stood in, so the plain hit has the better context.
    fn drop_decoded_duplicates(&self, hits: &mut Vec<RuleHit>) {
        let place = |(rule, hit): &RuleHit| {
            (*rule, hit.file, hit.span.as_ref().map(|span| (span.start, span.end)))
        };
        let is_plain = |(_, hit): &&RuleHit| {
            hit.passage.as_ref().is_some_and(|passage| passage.encoding.is_none())
        };
        let plain_places: BTreeSet<_> = hits.iter().filter(is_plain).map(place).collect();
        hits.retain(|rule_hit| {
            let (_, hit) = rule_hit;
            !(hit.is_unchanged_by_decoding(&self.context)
                && plain_places.contains(&place(rule_hit)))
        });
    }

    /// Runs steps 1 to 3 on every hit.
    fn judge_each(&mut self, hits: Vec<RuleHit>) -> Vec<JudgedHit> {
        let mut unlowered_counts: BTreeMap<_, usize> = BTreeMap::new();
        let mut judged_hits = Vec::with_capacity(hits.len());
        for (rule, hit) in hits {
            progress::begin(hit.file.map_or(Task::Package, |file| Task::Text(file.raw())));
            // Once a finding has its full severity and all the locations that it can list, further
            // hits are only counted, so their context does not matter.
            let unlowered = unlowered_counts.entry((rule, hit.file)).or_default();
            let with_context = *unlowered < limits::LOCATIONS;
            let judged = self.judge_hit(rule, hit, with_context);
            if judged.reason.is_none() {
                *unlowered += 1;
            }
            judged_hits.push(judged);
        }
        progress::begin(Task::Package);
        judged_hits
    }

    /// Runs steps 1 to 3 on one hit, or only step 3 if `with_context` is false.
    pub(super) fn judge_hit(&mut self, rule: RuleId, hit: Hit, with_context: bool) -> JudgedHit {
        let started = self.begin_rule(rule);
        let proves_itself = self.proves_itself(&hit);
        let mut log = if with_context {
            self.cached_log_or(rule, &hit, |scan| {
                let mut log = scan.check_context(rule, &hit);
                if !proves_itself {
                    scan.check_proof(rule, &hit, &mut log);
                }
                log
            })
        } else {
            JudgeLog::default()
        };
        if self.rules[rule].definition.status == Status::Preview {
            let verdict = Verdict::new(Some(Severity::Info), "the rule is in preview");
            log.add(JudgeStep::Preview, verdict);
        }
        self.end_rule(rule, started, 0);
        self.conclude(rule, hit, log, proves_itself)
    }

    /// Turns the verdicts in a hit's log into its severity, reason, confidence and threat.
    fn conclude(&self, rule: RuleId, hit: Hit, log: JudgeLog, proves_itself: bool) -> JudgedHit {
        let definition = &self.rules[rule].definition;
        let lowering = log.mildest().filter(|verdict| verdict.at_most < Some(definition.severity));
        let severity = match lowering {
            Some(verdict) => verdict.at_most,
            None => Some(definition.severity),
        };

        // A verdict may also say only that the hit is not deceitful. That lowers the threat and
        // leaves the severity as it is.
        let lowers_threat = |verdict: &&Verdict| {
            verdict.threat == Some(Threat::Suspicious) && definition.threat == Some(Threat::Hostile)
        };
        let mitigation = lowering.or_else(|| log.verdicts().find(lowers_threat));
        let reason = mitigation.map(|verdict| verdict.reason.clone());
        let threat = mitigation.and_then(|verdict| verdict.threat).or(definition.threat);

        let is_proven = proves_itself || log.is_proven();
        let confidence = self.confidence(rule, &hit, is_proven, lowering.is_some());
        JudgedHit { rule, hit, log, severity, reason, confidence, threat, evidence: Vec::new() }
    }

    /// How likely a hit is to be true: as measured for its rule, or else going by its evidence.
    fn confidence(&self, rule: RuleId, hit: &Hit, is_proven: bool, is_lowered: bool) -> Confidence {
        let rule = &self.rules[rule];
        // A rule is measured on its errors, so the figure says nothing about a lowered hit.
        if !is_lowered && let Some(measured) = rule.measured.and_then(Measured::confidence) {
            return measured;
        }
        let is_from_a_model = hit.margin.is_some() || rule.definition.matches.semantic.is_some();
        match (is_proven, is_lowered) {
            (true, false) => Confidence::High,
            (false, true) => Confidence::Low,
            _ if is_from_a_model => Confidence::Low,
            _ => Confidence::Medium,
        }
    }

    /// Step 5: if all hostile errors come from one rule that is often wrong, they are only
    /// suspicious. They stay hostile if any of them was hidden or put out of sight.
    fn downgrade_lone_weak_rule(&self, judged_hits: &mut [JudgedHit]) {
        let is_an_attack = |judged: &&mut JudgedHit| {
            judged.is_reported()
                && judged.severity == Some(Severity::Error)
                && judged.threat == Some(Threat::Hostile)
        };
        let attacks: Vec<_> = judged_hits.iter_mut().filter(is_an_attack).collect();
        let Some(rule) = attacks.first().map(|attack| attack.rule) else { return };
        if attacks.iter().any(|attack| attack.rule != rule) {
            return;
        }
        let weak = self.rules[rule].measured.filter(|measured| measured.is_weak());
        let Some(Measured { right, of }) = weak else { return };
        let is_concealed =
            |hit: &Hit| hit.is_hidden(&self.context) || hit.is_out_of_sight(&self.context);
        if attacks.iter().any(|attack| is_concealed(&attack.hit)) {
            return;
        }
        for attack in attacks {
            attack.threat = Some(Threat::Suspicious);
            attack.reason = Some(format!(
                "{}, and this one was right in {right} of {of} real packages",
                Measured::DOUBT
            ));
        }
    }
}

/// A hit's rule, its file, and the offset at which it ends. The start would not do, because a hit
/// on a flow may begin at the flow's source.
type EvidenceKey = (RuleId, FileId, usize);

/// `None` for a hit that rests on no fact or flow.
fn evidence_key(rule: RuleId, hit: &Hit) -> Option<EvidenceKey> {
    let key = (rule, hit.file?, hit.span.as_ref()?.end);
    hit.evidence.is_some().then_some(key)
}

fn group_evidence(hits: &[RuleHit]) -> BTreeMap<EvidenceKey, Vec<Evidence>> {
    let mut evidence: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (rule, hit) in hits {
        if let Some(key) = evidence_key(*rule, hit) {
            evidence.entry(key).or_default().extend(hit.evidence);
        }
    }
    evidence
}
