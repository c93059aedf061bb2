//! The prefilter of a set of regexes, which finds the candidates of all patterns in one pass.

use std::collections::VecDeque;
use std::ops::Range;

use super::Pattern;
use super::approximation::{ODD_CASE_FORMS, PatternNode, approximate};
use super::bytes::ByteSet;
use super::confirm::may_match;
use super::literal::{Literal, LiteralSearcher};
use super::region::MatchBounds;
use super::trigger::Trigger;
use crate::stored::LazyDecoded;
use serde::{Deserialize, Serialize};

/// Once confirmation has taken this many steps for each byte, the regexes themselves are cheaper.
const STEPS_PER_BYTE: usize = 4;
const BASE_STEPS: usize = 4_096;
/// The id that the literals of odd case forms have, in place of a trigger's index.
const ODD_CASE_ID: usize = usize::MAX;
/// Few words are this long, and nearly all secret tokens are.
const LONG_WORD: usize = 20;

/// Finds the offsets in a text at which each of many patterns may match.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct RegexPrefilter {
    /// The approximation of each pattern.
    pub(super) approximations: Vec<LazyDecoded<Vec<PatternNode>>>,
    /// Every byte that a match of any of the patterns can hold.
    alphabet: ByteSet,
    /// The bounds on each pattern's matches.
    pub(super) bounds: Vec<MatchBounds>,
    /// Each trigger with the index of its pattern.
    triggers: Vec<(usize, LazyDecoded<Trigger>)>,
    /// Finds the triggers' literals, and reports each by the index of its trigger. It is absent if
    /// there are no patterns.
    searcher: Option<LiteralSearcher>,
    /// A second searcher for the patterns that match only within a long word, with the bytes that
    /// such a word is made of. Their literals are mostly wide classes, which would make the first
    /// searcher less selective for all other patterns.
    long_words: Option<(LiteralSearcher, ByteSet)>,
    /// The patterns that have no trigger, and so may match anywhere.
    pub(super) unfiltered: Vec<usize>,
}

/// An offset that a match of a pattern may pass through.
pub(super) struct Candidate<'a> {
    pub(super) pattern: usize,
    trigger: &'a LazyDecoded<Trigger>,
    pub(super) at: usize,
}

impl RegexPrefilter {
    /// Builds the prefilter. Without `keeps_assertions`, the patterns may be run on any slice of
    /// the text.
    pub(crate) fn new<'a>(
        patterns: impl Iterator<Item = &'a Pattern>,
        keeps_assertions: bool,
    ) -> Self {
        let patterns: Vec<_> = patterns.collect();
        let approximations: Vec<_> =
            patterns.iter().map(|pattern| approximate(pattern.hir(), keeps_assertions)).collect();
        let alphabets: Vec<_> = approximations
            .iter()
            .map(|approximation| union(approximation.iter().map(PatternNode::alphabet)))
            .collect();
        // `start_filter` needs its candidates in order, and so from a single searcher.
        let is_long_word: Vec<bool> = patterns
            .iter()
            .zip(&alphabets)
            .map(|(pattern, alphabet)| {
                keeps_assertions && matches_only_long_words(pattern, alphabet)
            })
            .collect();
        let mut triggers = Vec::new();
        let mut unfiltered = Vec::new();
        for (index, approximation) in approximations.iter().enumerate() {
            match Trigger::choose(approximation) {
                Some(found) => triggers.extend(found.into_iter().map(|trigger| (index, trigger))),
                None => unfiltered.push(index),
            }
        }
        let odd_case_literals = ODD_CASE_FORMS.map(literal_of);
        let literals = triggers.iter().zip(0..).flat_map(|((_, trigger), id)| {
            trigger.literals.iter().map(move |literal| (literal, id))
        });
        let (in_words, anywhere): (Vec<_>, Vec<_>) =
            literals.partition(|&(_, id): &(_, usize)| is_long_word[triggers[id].0]);
        let word_bytes = union(in_words.iter().map(|&(_, id)| alphabets[triggers[id].0]));
        let long_words =
            (!in_words.is_empty()).then(|| (LiteralSearcher::new(in_words), word_bytes));
        let searcher = (!approximations.is_empty()).then(|| {
            LiteralSearcher::new(
                anywhere
                    .into_iter()
                    .chain(odd_case_literals.iter().zip([ODD_CASE_ID; 2]))
                    .collect(),
            )
        });
        let bounds = patterns
            .iter()
            .zip(&alphabets)
            .map(|(pattern, &alphabet)| MatchBounds { alphabet, longest: pattern.longest_match() })
            .collect();
        Self {
            approximations: approximations.into_iter().map(LazyDecoded::from).collect(),
            bounds,
            alphabet: union(alphabets),
            triggers: triggers
                .into_iter()
                .map(|(pattern, trigger)| (pattern, trigger.into()))
                .collect(),
            searcher,
            long_words,
            unfiltered,
        }
    }

    /// Calls `visit` with each candidate, and the steps that are left for confirmation. Returns
    /// false if the text has odd case forms, since a match that holds one may have no candidate.
    pub(super) fn search(
        &self,
        text: &str,
        mut visit: impl FnMut(Candidate<'_>, &mut usize),
    ) -> bool {
        let mut budget = budget_for(text);
        let mut is_exhaustive = true;
        if let Some(searcher) = &self.searcher {
            searcher.search(text.as_bytes(), |at, id| match self.triggers.get(id) {
                Some((pattern, trigger)) => {
                    visit(Candidate { pattern: *pattern, trigger, at }, &mut budget)
                }
                None => is_exhaustive = false,
            });
        }
        if let Some((searcher, bytes)) = &self.long_words {
            for word in long_words(text.as_bytes(), bytes) {
                searcher.search(&text.as_bytes()[word.clone()], |at, id| {
                    let (pattern, trigger) = &self.triggers[id];
                    visit(
                        Candidate { pattern: *pattern, trigger, at: word.start + at },
                        &mut budget,
                    );
                });
            }
        }
        is_exhaustive
    }

    /// Returns a test of whether a match of at most `reach` bytes may start at an offset. The test
    /// must be given its offsets in rising order.
    pub(crate) fn start_filter<'a>(
        &'a self,
        text: &'a str,
        reach: usize,
    ) -> impl FnMut(usize) -> bool + 'a {
        // For each confirmed candidate, the offsets at which a match through it may start.
        let mut start_ranges = VecDeque::new();
        let is_exhaustive = self.search(text, |candidate, budget| {
            if candidate.confirm(text, budget) {
                let before = text.as_bytes()[..candidate.at].iter().rev().take(reach);
                let run = before.take_while(|&&byte| self.alphabet.contains(byte)).count();
                start_ranges.push_back(candidate.at - run..=candidate.at);
            }
        });
        let mut budget = budget_for(text);
        let cannot_match = is_exhaustive && start_ranges.is_empty() && self.unfiltered.is_empty();
        let mut may_start = move |at: usize| {
            while start_ranges.pop_front_if(|starts| *starts.end() < at).is_some() {}
            if !is_exhaustive {
                return true;
            }
            let is_near = !self.unfiltered.is_empty()
                || start_ranges.front().is_some_and(|starts| starts.contains(&at));
            is_near
                && self.approximations.iter().any(|approximation| {
                    may_match::<false>(approximation, text.as_bytes(), at, &mut budget)
                })
        };
        #[inline(always)]
        move |at| !cannot_match && may_start(at)
    }
}

/// The steps that confirmation may take in a text.
pub(super) fn budget_for(text: &str) -> usize {
    BASE_STEPS + STEPS_PER_BYTE * text.len()
}

/// Whether every match is a run of at least [`LONG_WORD`] visible ASCII characters.
fn matches_only_long_words(pattern: &Pattern, alphabet: &ByteSet) -> bool {
    pattern.hir().properties().minimum_len() >= Some(LONG_WORD)
        && alphabet.iter().all(|byte| byte.is_ascii_graphic())
}

/// The literal that matches exactly this character.
fn literal_of(c: char) -> Literal {
    c.to_string().bytes().map(|byte| ByteSet::from_iter([byte]).into()).collect()
}

fn union(sets: impl IntoIterator<Item = ByteSet>) -> ByteSet {
    sets.into_iter().fold(ByteSet::default(), ByteSet::union)
}

/// Each run of at least [`LONG_WORD`] of these bytes. Reading a stretch from its end skips most of
/// prose.
fn long_words(text: &[u8], bytes: &ByteSet) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let Some(gap) =
            text.get(at..at + LONG_WORD)?.iter().rposition(|&byte| !bytes.contains(byte))
        {
            at += gap + 1;
        }
        let start = at;
        at += text[at..].iter().take_while(|&&byte| bytes.contains(byte)).count();
        Some(start..at)
    })
}

impl Candidate<'_> {
    /// Returns false only if no match passes through the candidate.
    pub(super) fn confirm(&self, text: &str, budget: &mut usize) -> bool {
        self.trigger.may_match_at(text.as_bytes(), self.at, budget)
    }
}
