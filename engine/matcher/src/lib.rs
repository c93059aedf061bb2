//! Finds where rules may apply in a text: by regexes, phrases, indicators and a learned model. Each
//! matcher runs one prefilter pass for all rules, and confirms only the candidates that the pass
//! finds. This crate knows a rule only by its [`RuleId`], and knows nothing of packages.

#![warn(unreachable_pub)]

mod classifier;
mod error;
mod feature_hash;
mod indicator;
mod phrase;
mod regex;
mod stored;

pub use classifier::*;
pub use error::{GaveUp, PatternError, PhraseError, WeightsError};
pub use feature_hash::{BUCKETS, GATE_BUCKETS};
pub use indicator::{IndicatorError, IndicatorKind, Indicators, entries_of, url_key};
pub use phrase::{Lexicon, LexiconBuilder, ListId, PartTrace, Scope, Sentence, Term, Words};
pub use regex::{Pattern, PatternSet};
use soulsieve_text::span::Span;

index_vec::define_index_type! {
    /// A rule's index among the rules in use.
    pub struct RuleId = u32;
}

/// Whether a matcher may skip what its prefilter rules out. Findings are the same either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefilter {
    On,
    /// Everything is tried everywhere. Tests compare the prefilters against this.
    Off,
}

/// Where a pattern matched.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    pub span: Span,
    /// What the match is about: a regex's `value` group, or the first part of a phrase query.
    pub focus: Span,
}

/// Receives the matches of each rule, by the id that the rule was added with.
pub trait Sink {
    /// Whether the rule applies to this text at all.
    fn wants(&self, _rule: RuleId) -> bool {
        true
    }

    /// Wraps the work on each candidate, so that a profile can charge it to the rule.
    fn attempt<T>(&mut self, _rule: RuleId, work: impl FnOnce(&mut Self) -> T) -> T {
        work(self)
    }

    /// Takes a match of the rule, or the reason why the matcher gave up.
    fn found(&mut self, rule: RuleId, found: Result<Match, GaveUp>);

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

/// A sink that collects the rules that match, each once.
#[derive(Default)]
struct MatchedRules(Vec<RuleId>);

impl Sink for MatchedRules {
    fn found(&mut self, rule: RuleId, _: Result<Match, GaveUp>) {
        if !self.0.contains(&rule) {
            self.0.push(rule);
        }
    }
}

// The benchmarks use these two methods. A generic search is compiled in the crate that gives it a
// sink, and a release build does not optimise the benchmarks' crate.
impl PatternSet {
    /// The rules that match `text`.
    pub fn matching(&self, text: &str) -> Vec<RuleId> {
        let mut matching = MatchedRules::default();
        self.search(text, Prefilter::On, &mut matching);
        matching.0
    }
}

impl Lexicon {
    /// The rules that match a folded text.
    pub fn matching(&self, folded: &str) -> Vec<RuleId> {
        let mut matching = MatchedRules::default();
        self.search(folded, Prefilter::On, &mut matching);
        matching.0
    }
}
