//! Whether more speaks for a hit than that some terms met in a sentence.
//!
//! All of it is found in the hit's own sentence, so doubtful hits do not add up in a long document.

use soulsieve_base::Severity;
use soulsieve_rules::hit::{Hit, Passage, Verdict};
use soulsieve_text::{Encoding, is_disguised};

use super::Scan;

/// What the second opinion makes of a hit's wording.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Agrees,
    Unsure,
    Doubts,
}

impl Stance {
    pub(super) fn verdict(self) -> Option<Verdict> {
        let (at_most, reason) = match self {
            Self::Agrees => return None,
            Self::Unsure => (Severity::Warning, "nothing but its wording speaks for it"),
            Self::Doubts => (Severity::Info, "it reads like ordinary text"),
        };
        Some(Verdict::new(Some(at_most), reason))
    }
}

/// The code does it, or someone took the trouble to hide it.
pub(super) fn proves_itself(hit: &Hit) -> bool {
    hit.evidence.is_some() || hit.passage.as_ref().is_some_and(is_hidden)
}

fn is_hidden(passage: &Passage) -> bool {
    match passage.encoding {
        // These are how JSON, URLs and Markdown spell any text, and code is full of digits in words.
        Some(Encoding::Escapes | Encoding::Percent | Encoding::Comment | Encoding::Leetspeak) => {
            false
        }
        Some(_) => true,
        None => {
            let raw = passage.raw(&passage.span);
            passage.folded && !raw.is_ascii() && is_disguised(raw, passage.wording()[0])
        }
    }
}

impl Scan<'_> {
    /// `None` if there is no model to ask, or no wording to ask about.
    pub(super) fn second_opinion(&self, hit: &Hit) -> Option<Stance> {
        let rules = &self.scanner.rules;
        let (classifier, levels) = rules.second_opinion.as_ref()?;
        let [matched, sentence] = hit.passage.as_ref()?.wording();
        let share = |text| classifier.share_of_threshold(&rules.lexicon, text);
        Some(match share(sentence)? {
            score if score >= levels.agrees_from => Stance::Agrees,
            score if score >= levels.doubts_below => Stance::Unsure,
            // Padding a sentence with harmless words must not silence it.
            _ if share(matched).is_some_and(|score| score >= 1.0) => Stance::Unsure,
            _ => Stance::Doubts,
        })
    }
}
