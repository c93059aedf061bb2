//! Finds where rules may apply. Each matcher makes one pass over a text for all rules, and
//! confirms only near what that pass turns up.

mod classifier;
mod phrase;
mod regex;

pub(crate) use classifier::*;
pub(crate) use phrase::{Lexicon, LexiconBuilder, ListId, Scope, Sentence, Term};
pub(crate) use regex::{Pattern, PatternSet};

use crate::span::Span;

/// Whether a matcher may skip what its first pass rules out. Findings are the same either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefilter {
    On,
    #[cfg(test)]
    Off,
}

/// Where a pattern matched.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Match {
    pub(crate) span: Span,
    /// What the match is about: a regex's `value` group, or the first part of a phrase query.
    pub(crate) focus: Span,
}

/// A pattern gave up on a text, which says nothing about whether it matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct GaveUp(pub(crate) String);

/// Receives the matches of each rule, by the number that the rule was added with.
pub(crate) trait Sink {
    /// Whether the rule applies to this text at all.
    fn wants(&self, _rule: usize) -> bool {
        true
    }

    /// Wraps the work on each candidate, so that a profile can charge it to the rule.
    fn attempt<T>(&mut self, _rule: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        work(self)
    }

    fn found(&mut self, rule: usize, found: Result<Match, GaveUp>);

    /// Called for every sentence of a lexicon's pass.
    fn sentence(&mut self, _sentence: &Sentence<'_>) {}
}

/// The positions of the bits that are set, from the lowest.
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
