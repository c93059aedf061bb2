//! Has context checks weigh each hit, and leaves one hit where several say the same.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use soulsieve_base::progress::{self, Task};
use soulsieve_base::{Confidence, Severity, Stage, limits};
use soulsieve_matcher::RuleId;
use soulsieve_package::FileId;
use soulsieve_rules::hit::{Evidence, Hit, Verdict, source_of};
use soulsieve_rules::pack::Status;
use soulsieve_text::Encoding;
use soulsieve_text::span::{Span, merge};

use super::proof::{Stance, proves_itself};
use super::{RuleHit, Scan};

pub(super) struct Judged {
    pub(super) rule: RuleId,
    pub(super) hit: Hit,
    /// `None` if it was set aside.
    pub(super) severity: Option<Severity>,
    pub(super) reason: Option<String>,
    pub(super) confidence: Confidence,
    /// A check took it for risky practice, and no attack.
    pub(super) is_careless: bool,
    /// Every fact and flow of its rule that ends where it does, since they are reported as one.
    pub(super) evidence: Vec<Evidence>,
    is_excepted: bool,
}

/// The hits among which one text is reported once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rivals<'a> {
    Group(&'a str),
    Rule(RuleId),
}

impl<'a> Scan<'a> {
    pub(super) fn judge(&mut self, mut hits: Vec<RuleHit>) -> Vec<Judged> {
        hits.retain(|(rule, hit)| !self.is_about_anothers_format(*rule, hit));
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
        // The sort is stable, so that of equals the plain text wins over a payload.
        judged.sort_by_key(|one| (Reverse(self.rank(one)), one.rule));
        let mut taken = BTreeMap::new();
        judged.retain(|one| match (&one.hit.span, &one.hit.detail) {
            (Some(span), None) => {
                claim(taken.entry((one.hit.file, self.rivals(one.rule))).or_default(), span)
            }
            _ => true,
        });
        self.silence_fallbacks(&mut judged);
        self.silence_deprecated(&mut judged);
        for one in &mut judged {
            let place = place_of(one.rule, &one.hit);
            one.evidence =
                place.and_then(|place| evidence.get(&place).cloned()).unwrap_or_default();
        }
        judged
    }

    /// A file that the package only refers to can harm its user, but is no fault in its format.
    fn is_about_anothers_format(&self, rule: RuleId, hit: &Hit) -> bool {
        let file = hit.file.map(|file| self.scene.subject.file(file));
        file.is_some_and(|file| file.is_outside() && !file.is_only_named())
            && Stage::of(&self.rules[rule].definition.id).is_about_format()
    }

    /// A rule that the user has lowered or made an exception from keeps its text, or a rival would report it as gravely as before.
    fn rank(&self, one: &Judged) -> Option<Severity> {
        let as_written = (one.reason.is_none() || one.is_excepted)
            .then_some(self.rules[one.rule].severity_as_written);
        one.severity.max(as_written)
    }

    fn judge_one(&mut self, rule: RuleId, hit: Hit, with_context: bool) -> Judged {
        let definition = &self.rules[rule].definition;
        let started = self.begin_rule(rule);
        let by_context = with_context.then(|| self.verdict(rule, &hit)).flatten();
        let mut is_proven =
            proves_itself(&hit) || by_context.as_ref().is_some_and(Verdict::is_proof);
        let is_alarm =
            by_context.as_ref().is_none_or(|verdict| verdict.at_most >= Some(Severity::Warning));
        let is_in_doubt =
            definition.needs_proof && hit.is_by_terms() && with_context && is_alarm && !is_proven;
        let stance = is_in_doubt.then(|| self.second_opinion(&hit)).flatten();
        is_proven |= stance == Some(Stance::Agrees);
        let in_preview = (definition.status == Status::Preview)
            .then(|| Verdict::new(Some(Severity::Info), "the rule is in preview"));
        let verdicts =
            [by_context, stance.and_then(Stance::verdict), in_preview].into_iter().flatten();
        let lowering = verdicts
            .min_by_key(|verdict| verdict.at_most)
            .filter(|mildest| mildest.at_most < Some(definition.severity));
        self.end_rule(rule, started, 0);
        let is_a_guess = hit.margin.is_some() || definition.matches.semantic.is_some();
        let confidence = match (is_proven, lowering.is_some()) {
            (true, false) => Confidence::High,
            (false, true) => Confidence::Low,
            _ if is_a_guess => Confidence::Low,
            _ => Confidence::Medium,
        };
        Judged {
            rule,
            hit,
            confidence,
            evidence: Vec::new(),
            severity: lowering
                .as_ref()
                .map_or(Some(definition.severity), |verdict| verdict.at_most),
            is_careless: lowering.as_ref().is_some_and(|verdict| verdict.is_careless),
            is_excepted: lowering.as_ref().is_some_and(|verdict| verdict.is_exception),
            reason: lowering.map(|verdict| verdict.reason),
        }
    }

    /// While a rule and its successor are both in use, a fault must not cost twice.
    fn silence_deprecated(&self, judged: &mut Vec<Judged>) {
        let definition = |one: &Judged| &self.rules[one.rule].definition;
        let mut gravest = BTreeMap::new();
        for one in judged.iter().filter(|one| definition(one).status != Status::Deprecated) {
            gravest.entry((&definition(one).id, one.hit.file)).or_insert(one.severity);
        }
        judged.retain(|one| {
            let successor = definition(one)
                .replaced_by
                .as_ref()
                .and_then(|id| gravest.get(&(id, one.hit.file)));
            successor.is_none_or(|&severity| severity < one.severity)
        });
    }

    fn silence_fallbacks(&self, judged: &mut Vec<Judged>) {
        let is_fallback = |one: &Judged| self.rules[one.rule].definition.is_fallback();
        if !judged.iter().any(is_fallback) {
            return;
        }
        // What a term rule has judged in its context, even harmless, needs no vaguer second opinion.
        let is_settled = |one: &Judged| match one.severity {
            None => !self.rules[one.rule].definition.matches.sentence.is_empty(),
            Some(severity) => severity >= Severity::Warning,
        };
        let mut reported: BTreeMap<_, Vec<Span>> = BTreeMap::new();
        for one in judged.iter().filter(|one| !is_fallback(one) && is_settled(one)) {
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

    /// The parser reads escapes, and sees nothing of what is encoded unless the code decodes it.
    fn yields_to_code(&self, rule: RuleId, hit: &Hit) -> bool {
        let encoding = hit.passage.as_ref().and_then(|passage| passage.encoding);
        let is_in_code = |(file, span)| self.scene.analysis.covers(source_of(file), span);
        self.rules[rule].definition.yields_to_code
            && hit.is_by_regex
            && !matches!(encoding, Some(Encoding::Base64 | Encoding::Hex | Encoding::UnicodeTags))
            && hit.file.zip(hit.span.as_ref()).is_some_and(is_in_code)
    }

    fn rivals(&self, rule: RuleId) -> Rivals<'a> {
        self.rules[rule].definition.exclusive.as_deref().map_or(Rivals::Rule(rule), Rivals::Group)
    }

    /// The mildest verdict of the rule's checks. A check that fails leaves every hit of its rule
    /// standing, and is not run again.
    pub(super) fn verdict(&mut self, rule: RuleId, hit: &Hit) -> Option<Verdict> {
        if self.yields_to_code(rule, hit) {
            let reason = "it is in code that was parsed, and is judged by what that does";
            return Some(Verdict::new(None, reason));
        }
        let mut mildest: Option<Verdict> = None;
        let checks = if self.applies[rule] { &self.rules[rule].checks[..] } else { &[] };
        self.hits_judged += usize::from(!checks.is_empty());
        if !checks.is_empty() && self.hits_judged > limits::JUDGED_HITS {
            self.applies[rule] = false;
            let why = format!(
                "the package has more than {} hits, and the rest stand without a look at their context",
                limits::JUDGED_HITS
            );
            self.give_up(Some(rule), None, &why);
            return None;
        }
        for check in checks {
            match check.judge(&self.scene, hit) {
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
                        &format!("its context check `{}` failed: {failure}", check.name),
                    );
                    return None;
                }
            }
        }
        mildest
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

/// Takes `span` unless it overlaps one that is taken. Taken spans are disjoint, and kept by start.
fn claim(taken: &mut BTreeMap<usize, usize>, span: &Span) -> bool {
    let is_free = taken.range(..span.end).next_back().is_none_or(|(_, &end)| end <= span.start);
    if is_free {
        taken.insert(span.start, span.end);
    }
    is_free
}
