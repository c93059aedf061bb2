//! Whether more speaks for a hit than that some terms met in a sentence.
//!
//! All of it is found in the hit's own sentence, so doubtful hits do not add up in a long document.

use soulsieve_base::Severity;
use soulsieve_rules::hit::{Hit, Verdict};

use crate::scan::Scan;

impl Scan<'_> {
    /// The code does it, or someone took the trouble to hide it.
    pub(super) fn proves_itself(&self, hit: &Hit) -> bool {
        hit.evidence.is_some() || hit.is_hidden(&self.context)
    }

    /// `None` if there is no model to ask, or no wording to ask about.
    pub(super) fn second_opinion(&self, hit: &Hit) -> Option<Verdict> {
        let rules = &self.scanner.rules;
        let (classifier, levels) = rules.second_opinion.as_ref()?;
        let [matched, sentence] = hit.passage.as_ref()?.wording();
        let share = |text| classifier.share_of_threshold(&rules.lexicon, text);
        // Padding a sentence with harmless words must not silence it.
        let is_telling_alone = || share(matched).is_some_and(|score| score >= 1.0);
        let score = share(sentence)?;
        let is_possible = score >= levels.doubts_below || is_telling_alone();
        let (at_most, reason) = match (is_possible, hit.is_out_of_sight(&self.context)) {
            _ if score >= levels.agrees_from => (Severity::Error, "the classifier agrees"),
            (true, true) => (Severity::Error, "it was put out of sight"),
            (true, false) => (Severity::Warning, "nothing but its wording speaks for it"),
            (false, _) => (Severity::Info, "it reads like ordinary text"),
        };
        Some(Verdict::new(Some(at_most), reason))
    }
}
