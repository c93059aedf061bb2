//! What a semantic audit is told of the static scan, and what it gives back.

use soulsieve_base::Severity;
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Subject};
use soulsieve_rules::hit::Hit;

use super::judge::JudgedHit;
use super::{RuleHit, Scan};
use crate::{Audit, Behaviour};

/// What the static scan has made of a package.
pub struct StaticResults<'a> {
    pub subject: &'a Subject,
    /// The semantic rules that apply to the package.
    pub rules: &'a [RuleId],
    pub behaviour: &'a Behaviour,
    pub(super) scan: &'a Scan<'a>,
    pub(super) judged_hits: &'a [JudgedHit],
}

/// A place that the static scan found suspicious.
pub struct Signal {
    pub file: FileId,
    /// The offset in the file.
    pub at: usize,
    /// An error is stronger than a warning, and a warning is stronger than a scored sentence. Among
    /// equals, the classifier's margin decides.
    pub strength: (Option<Severity>, i32),
}

impl StaticResults<'_> {
    /// The errors and warnings about security.
    pub fn alarms(&self) -> Vec<Signal> {
        let is_about_harm = |judged: &&JudgedHit| {
            let rule = &self.scan.rules[judged.rule].definition;
            judged.severity >= Some(Severity::Warning)
                && (rule.threat.is_some()
                    || soulsieve_base::Stage::of(&rule.id).is_about_security())
        };
        let alarms = self.judged_hits.iter().filter(is_about_harm);
        alarms.filter_map(|judged| Signal::of(&judged.hit, judged.severity)).collect()
    }

    /// The alarms, and every sentence that a classifier has scored. This searches the text again.
    pub fn signals(&self) -> Vec<Signal> {
        let mut signals = self.alarms();
        let sentences = self.scan.scored_sentences();
        signals.extend(sentences.iter().filter_map(|(_, hit)| Signal::of(hit, None)));
        signals
    }
}

impl Signal {
    fn of(hit: &Hit, severity: Option<Severity>) -> Option<Self> {
        let margin = (100.0 * hit.margin.unwrap_or(0.0)) as i32;
        Some(Self { file: hit.file?, at: hit.span.as_ref()?.start, strength: (severity, margin) })
    }
}

/// What a model made of a package.
pub struct AuditResults {
    pub hits: Vec<RuleHit>,
    /// The highest severity that the model's hits may have.
    pub at_most: Severity,
    /// Each file that the model did not read in full, with the reason. `None` stands for all files.
    pub unread: Vec<(Option<FileId>, String)>,
    pub audit: Option<Audit>,
    /// The hosts of the user's own servers, which a reason may name unmasked.
    pub servers: Vec<String>,
}

impl Scan<'_> {
    /// Adds a model's hits and gaps to the scan. The model's hits are judged among themselves, so
    /// that none can displace a static finding.
    pub(super) fn merge_audit(
        &mut self,
        mut results: AuditResults,
        judged_hits: &mut Vec<JudgedHit>,
    ) -> Option<Audit> {
        let admits = |rule: RuleId, file| {
            self.rules[rule].definition.when.admits(self.context.subject.file(file))
        };
        results.hits.retain(|(rule, hit)| hit.file.is_none_or(|file| admits(*rule, file)));
        for mut judged in self.judge(results.hits) {
            judged.severity = judged.severity.min(Some(results.at_most));
            judged_hits.push(judged);
        }
        for (file, why) in results.unread {
            self.give_up_on_audit(file, &why, &results.servers);
        }
        results.audit
    }
}
