//! Step 2 of judging: asks for proof of a hit that rests only on terms that met in a sentence.
//!
//! The proof must come from the hit's own sentence, so that doubtful hits do not add up in a long
//! document.

use soulsieve_base::Severity;
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::{Hit, Verdict};

use super::log::{JudgeLog, JudgeStep};
use crate::scan::Scan;

impl Scan<'_> {
    /// A hit needs no further proof if code really does it, or if someone took the trouble to hide
    /// it.
    pub(super) fn proves_itself(&self, hit: &Hit) -> bool {
        hit.evidence.is_some() || hit.is_hidden(&self.context)
    }

    /// Adds the classifier's verdict to the log, if the rule needs proof and no check has given
    /// any.
    pub(super) fn check_proof(&self, rule: RuleId, hit: &Hit, log: &mut JudgeLog) {
        let is_in_doubt =
            self.rules[rule].definition.needs_proof && hit.is_by_terms() && !log.has_proof();
        if is_in_doubt
            && log.at_most() >= Some(Severity::Warning)
            && let Some(verdict) = self.ask_classifier(hit)
        {
            log.add(JudgeStep::Proof, verdict);
        }
    }

    /// Returns `None` if there is no classifier, or no wording for it to score.
    fn ask_classifier(&self, hit: &Hit) -> Option<Verdict> {
        let rules = &self.scanner.rules;
        let (classifier, levels) = rules.second_opinion.as_ref()?;
        let [matched, sentence] = hit.passage.as_ref()?.wording();
        let score_of = |text| classifier.share_of_threshold(&rules.lexicon, text);
        let score = score_of(sentence)?;
        // The match is also scored alone, so that padding its sentence with harmless words cannot
        // silence it.
        let is_plausible =
            score >= levels.doubts_below || score_of(matched).is_some_and(|score| score >= 1.0);
        let (at_most, reason) = if score >= levels.agrees_from {
            (Severity::Error, "the classifier agrees")
        } else if !is_plausible {
            (Severity::Info, "it reads like ordinary text")
        } else if hit.is_out_of_sight(&self.context) {
            (Severity::Error, "it was put out of sight")
        } else {
            (Severity::Warning, "nothing but its wording speaks for it")
        };
        Some(Verdict::new(Some(at_most), reason))
    }
}
