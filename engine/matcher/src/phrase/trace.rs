//! Runs the parts of a query one by one, to show an author which of them fails.

use soulsieve_text::span::Span;

use super::{Lexicon, ListId};
use crate::{GaveUp, Prefilter, RuleId};

/// What one part of `a & b & !c` finds in a folded text.
#[derive(Debug)]
pub struct PartTrace {
    pub places: Vec<Span>,
    /// For a single phrase that matches nowhere: the longest beginning of it that does.
    pub beginning: Option<Span>,
}

impl Lexicon {
    /// For the `number`th query that was added for a rule: its parts without `!`, then those with,
    /// and whether it matches as a whole.
    pub fn trace(
        &self,
        rule: RuleId,
        number: usize,
        folded: &str,
    ) -> Result<(Vec<PartTrace>, bool), GaveUp> {
        let Some(query) = self.queries.iter().filter(|query| query.rule == rule).nth(number) else {
            return Ok((Vec::new(), false));
        };
        let parts = query.all.iter().chain(&query.none).map(|&list| {
            let places = self.find(list, folded)?;
            let beginning = places.is_empty().then(|| self.beginning(list, folded)).flatten();
            Ok(PartTrace { places, beginning })
        });
        let mut matches = false;
        self.each_sentence(folded, Prefilter::Off, |passage, from, _| {
            let from = if query.scope == super::Scope::Paragraph { 0 } else { from };
            matches = matches || query.matches(passage, from).is_ok_and(|found| !found.is_empty());
        });
        Ok((parts.collect::<Result<_, GaveUp>>()?, matches))
    }

    fn beginning(&self, list: ListId, folded: &str) -> Option<Span> {
        let [phrase] = &self.lists[list].phrases[..] else { return None };
        let mut best: Option<(usize, Span)> = None;
        self.each_sentence(folded, Prefilter::Off, |passage, from, _| {
            for start in from..passage.len() {
                let reached = passage.steps_reached(phrase, start);
                if let Some((steps, end)) = reached
                    && best.as_ref().is_none_or(|(most, _)| steps > *most)
                {
                    best = Some((steps, passage.span_of(start..end)));
                }
            }
        });
        best.map(|(_, span)| span)
    }
}
