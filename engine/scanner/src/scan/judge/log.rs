//! The log of how a hit was judged. A finding's reason and the output of `rules trace` both come
//! from this log.

use soulsieve_base::Severity;
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::Verdict;

/// The steps that can give a verdict on a single hit, in the order in which they run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::scan) enum JudgeStep {
    /// The hit lies in parsed code, which the rules about behaviour judge instead.
    YieldsToCode,
    /// One of the rule's exceptions and context checks, by its index among them.
    Check(usize),
    /// The classifier was asked about a hit that rests on terms alone.
    Proof,
    /// The rule is in preview.
    Preview,
}

/// What one step said about a hit.
#[derive(Debug, Clone)]
pub(in crate::scan) struct LogEntry {
    pub step: JudgeStep,
    /// `None` leaves the hit as it is. Only a trace keeps such entries.
    pub verdict: Option<Verdict>,
}

/// What all steps said about a hit.
#[derive(Debug, Clone, Default)]
pub(in crate::scan) struct JudgeLog {
    pub entries: Vec<LogEntry>,
    /// The rule of another hit that reports the same text. If set, this hit is not reported.
    pub duplicate_of: Option<RuleId>,
}

impl JudgeLog {
    pub(super) fn add(&mut self, step: JudgeStep, verdict: Verdict) {
        self.entries.push(LogEntry { step, verdict: Some(verdict) });
    }

    pub(super) fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.entries.iter().filter_map(|entry| entry.verdict.as_ref())
    }

    /// The verdict that counts. Of several that are equally mild, this is the first.
    pub(in crate::scan) fn mildest(&self) -> Option<&Verdict> {
        self.verdicts().min_by_key(|verdict| verdict.at_most)
    }

    /// The highest severity that the hit may still have, or `None` if it was set aside.
    pub(in crate::scan) fn at_most(&self) -> Option<Severity> {
        self.mildest().map_or(Some(Severity::Error), |verdict| verdict.at_most)
    }

    pub(super) fn yields_to_code(&self) -> bool {
        self.entries.first().is_some_and(|entry| entry.step == JudgeStep::YieldsToCode)
    }

    /// Whether any verdict proves the hit.
    pub(super) fn has_proof(&self) -> bool {
        self.verdicts().any(Verdict::is_proof)
    }

    /// Whether a verdict proves the hit and no other verdict lowers it.
    pub(super) fn is_proven(&self) -> bool {
        self.mildest().is_some_and(Verdict::is_proof)
    }
}
