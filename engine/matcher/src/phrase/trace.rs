//! Runs the parts of a query one by one, to show an author which of them fails.

use soulsieve_text::span::Span;

use super::{Lexicon, ListId};
use crate::{GaveUp, Prefilter, RuleId};

/// What one part of `a & b & !c` finds in a folded text.
#[derive(Debug)]
pub struct PartTrace {
    /// Every span at which the part matches.
    pub places: Vec<Span>,
    /// For a single phrase that matches nowhere, the longest prefix of the phrase that does match.
    pub beginning: Option<Span>,
}

impl Lexicon {
    /// Traces the `number`th query that was added for a rule. Returns its parts without `!`, then
    /// its parts with `!`, and whether the query matches as a whole.
    pub fn trace(
        &self,
        rule: RuleId,
        number: usize,
        folded: &str,
    ) -> Result<(Vec<PartTrace>, bool), GaveUp> {
        let Some(query) = self.queries.iter().filter(|query| query.rule == rule).nth(number) else {
            return Ok((Vec::new(), false));
        };
        let parts = query.required.iter().chain(&query.forbidden).map(|&list| {
            let places = self.find(list, folded)?;
            let beginning =
                if places.is_empty() { self.longest_prefix_match(list, folded) } else { None };
            Ok(PartTrace { places, beginning })
        });
        let mut matches = false;
        self.for_each_sentence(folded, Prefilter::Off, |passage, from, _| {
            let from = if query.scope == super::Scope::Paragraph { 0 } else { from };
            matches = matches || query.matches(passage, from).is_ok_and(|found| !found.is_empty());
        });
        Ok((parts.collect::<Result<_, GaveUp>>()?, matches))
    }

    fn longest_prefix_match(&self, list: ListId, folded: &str) -> Option<Span> {
        let [phrase] = &self.lists[list].phrases[..] else { return None };
        let mut best: Option<(usize, Span)> = None;
        self.for_each_sentence(folded, Prefilter::Off, |passage, from, _| {
            for start in from..passage.len() {
                let reached = passage.elements_matched(phrase, start);
                if let Some((elements, end)) = reached
                    && best.as_ref().is_none_or(|(best_count, _)| elements > *best_count)
                {
                    best = Some((elements, passage.span_of(start..end)));
                }
            }
        });
        best.map(|(_, span)| span)
    }
}
