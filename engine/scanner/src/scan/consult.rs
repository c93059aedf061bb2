//! What a model is told of a scan, and what it gives back.

use soulsieve_base::Severity;
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Subject};

use super::judge::Judged;
use super::{RuleHit, Scan};
use crate::{Audit, Behaviour};

/// What the static scan has made of a package.
pub struct StaticResults<'a> {
    pub subject: &'a Subject,
    /// The semantic rules that apply to it.
    pub rules: &'a [RuleId],
    pub behaviour: &'a Behaviour,
    pub(super) scan: &'a Scan<'a>,
    pub(super) judged: &'a [Judged],
}

/// A place that the static scan found suspicious.
pub struct Signal {
    pub file: FileId,
    pub at: usize,
    /// An error is stronger than a warning, and that than any other. Then the classifier's margin decides.
    pub strength: (Option<Severity>, i32),
}

impl StaticResults<'_> {
    /// Every hit about security, and every sentence that a classifier has scored. This searches the text again.
    pub fn signals(&self) -> Vec<Signal> {
        let rules = self.scan.rules;
        let is_about_harm = |one: &&Judged| {
            let rule = &rules[one.rule].definition;
            one.severity >= Some(Severity::Warning)
                && (rule.threat.is_some()
                    || soulsieve_base::Stage::of(&rule.id).is_about_security())
        };
        let of_hits = self.judged.iter().filter(is_about_harm).map(|one| (&one.hit, one.severity));
        let sentences = self.scan.scored_sentences();
        let all = of_hits.chain(sentences.iter().map(|(_, hit)| (hit, None)));
        let signals = all.filter_map(|(hit, severity)| {
            let margin = (100.0 * hit.margin.unwrap_or(0.0)) as i32;
            Some(Signal {
                file: hit.file?,
                at: hit.span.as_ref()?.start,
                strength: (severity, margin),
            })
        });
        signals.collect()
    }
}

/// What a model made of a package.
pub struct AuditResults {
    pub hits: Vec<RuleHit>,
    pub at_most: Severity,
    /// The files that it did not read in full, or `None` for all of them, with the reason.
    pub unread: Vec<(Option<FileId>, String)>,
    pub audit: Option<Audit>,
    /// The hosts of the user's own servers, which a reason may name unmasked.
    pub servers: Vec<String>,
}

impl Scan<'_> {
    /// The model's hits are judged among themselves, so that none can displace a static finding.
    pub(super) fn weigh(
        &mut self,
        mut opinion: AuditResults,
        judged: &mut Vec<Judged>,
    ) -> Option<Audit> {
        let admits = |rule: RuleId, file| {
            self.rules[rule].definition.when.admits(self.context.subject.file(file))
        };
        opinion.hits.retain(|(rule, hit)| hit.file.is_none_or(|file| admits(*rule, file)));
        let weighed = self.judge(opinion.hits).into_iter();
        judged.extend(weighed.map(|mut one| {
            one.severity = one.severity.min(Some(opinion.at_most));
            one
        }));
        for (file, why) in opinion.unread {
            self.give_up_on_audit(file, &why, &opinion.servers);
        }
        opinion.audit
    }
}
