//! Runs many regexes over one text.
//!
//! Running each regex over each text would cost a pass for every rule, and nearly all of them find
//! nothing. So a [prefilter] rules patterns out first. None of its stages can lose a match.
//!
//! | Word | Meaning | For `(?i)drop\s+table` |
//! |---|---|---|
//! | [approximation] | A looser pattern that needs no compiling | `[dD][rR][oO][pP]`, spaces, … |
//! | [trigger] | A rare point in it that every match passes through | Before `table` |
//! | [literal] | Up to eight bytes that follow a trigger, each a set | `[tT][aA][bB][lL][eE]` |
//! | candidate | An offset at which one pass finds a literal | In `a Table` and `drop table` |
//! | [confirm] | To walk the approximation outwards from a candidate | Only `drop table` passes |
//!
//! Only a pattern with a confirmed candidate is compiled, and it is run only on the [region] around
//! that candidate.

mod approximation;
mod bytes;
mod confirm;
mod dialect;
mod javascript;
mod literal;
mod pattern;
mod prefilter;
mod region;
mod trigger;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use pattern::Pattern;
pub(crate) use prefilter::RegexPrefilter;

use approximation::ODD_CASE_FORMS;
use prefilter::Candidate;
use region::CaseForms;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use soulsieve_text::span::{Span, merge};

use super::{Prefilter, RuleId, Sink};

/// Within this many bytes of a candidate, running a regex that is compiled already is quicker than
/// confirming the candidate.
const NEAR: usize = 32;
/// For a region that reaches further than this, it pays to work out more exactly how far a match
/// can reach.
const FAR: usize = 256;
/// The most odd case forms that get regions of their own. Several megabytes of binary data hold
/// fewer by chance.
const MAX_ODD_CASE_FORMS: usize = 256;
/// The budget for a pattern's reach around odd case forms has one step for this many bytes of text.
const BYTES_PER_STEP: usize = 16;
/// That budget also has this many steps for each odd case form.
const STEPS_PER_FORM: usize = 32;

/// The regexes of many rules, with the prefilter that they share.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct PatternSet {
    patterns: Vec<(RuleId, Arc<Pattern>)>,
    prefilter: RegexPrefilter,
}

impl PatternSet {
    /// Builds the set and its prefilter from patterns, each with its rule.
    pub fn new(patterns: Vec<(RuleId, Arc<Pattern>)>) -> Self {
        Self {
            prefilter: RegexPrefilter::new(patterns.iter().map(|(_, pattern)| &**pattern), true),
            patterns,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether the set has a pattern with the same source.
    pub fn holds(&self, pattern: &Pattern) -> bool {
        self.patterns.iter().any(|(_, own)| own.source == pattern.source)
    }

    /// Reports the matches of every pattern whose rule the sink wants.
    pub fn search(&self, text: &str, prefilter: Prefilter, sink: &mut impl Sink) {
        let everywhere = |index| (index, vec![0..text.len(); 1]);
        let narrowed = match prefilter {
            Prefilter::On => self.regions(text, sink),
            Prefilter::Off => None,
        };
        let regions = match narrowed {
            Some(mut regions) => {
                regions.extend(self.prefilter.unfiltered.iter().copied().map(everywhere));
                regions
            }
            None => (0..self.patterns.len()).map(everywhere).collect(),
        };
        for (index, regions) in regions {
            let (rule, pattern) = &self.patterns[index];
            if sink.wants(*rule) {
                sink.attempt(*rule, |sink| {
                    pattern.search_in(text, &regions, |found| sink.found(*rule, found))
                });
            }
        }
    }

    /// For each pattern with a trigger, the regions in which it may match, in order. Returns `None`
    /// if any pattern may match anywhere.
    fn regions(&self, text: &str, sink: &mut impl Sink) -> Option<BTreeMap<usize, Vec<Span>>> {
        let mut by_pattern: BTreeMap<usize, Vec<Span>> = BTreeMap::new();
        let mut wanted: SmallVec<[Option<bool>; 256]> = smallvec![None; self.patterns.len()];
        let is_exhaustive = self.prefilter.search(text, |candidate, budget| {
            let (rule, _) = &self.patterns[candidate.pattern];
            if !*wanted[candidate.pattern].get_or_insert_with(|| sink.wants(*rule)) {
                return;
            }
            let bounds = &self.prefilter.bounds[candidate.pattern];
            let last = by_pattern.get(&candidate.pattern).and_then(|regions| regions.last());
            if last.is_some_and(|last| bounds.is_covered(text, candidate.at, last)) {
                return;
            }
            let from = last.map_or(0, |last| last.end);
            let Some(mut region) = self.region_around(&candidate, text, from, budget, sink) else {
                return;
            };
            let regions = by_pattern.entry(candidate.pattern).or_default();
            // Searching a short gap costs less than starting anew, and bounds the number of
            // regions.
            while let Some(last) = regions.pop_if(|last| region.start <= last.end + NEAR) {
                region = last.start.min(region.start)..last.end.max(region.end);
            }
            regions.push(region);
        });
        if !is_exhaustive {
            self.add_odd_case_regions(text, &mut by_pattern)?;
        }
        Some(by_pattern)
    }

    /// The region to search around a candidate, or `None` if confirmation rejects the candidate.
    /// `from` is the end of the pattern's previous region.
    #[inline]
    fn region_around(
        &self,
        candidate: &Candidate<'_>,
        text: &str,
        from: usize,
        budget: &mut usize,
        sink: &mut impl Sink,
    ) -> Option<Span> {
        let (rule, pattern) = &self.patterns[candidate.pattern];
        let bounds = &self.prefilter.bounds[candidate.pattern];
        let within = |reach| bounds.around(text, candidate.at, from, reach);
        if pattern.is_compiled()
            && let Some(region) = within(NEAR)
        {
            return Some(region);
        }
        if !sink.attempt(*rule, |_| candidate.confirm(text, budget)) {
            return None;
        }
        if let Some(region) = within(FAR) {
            return Some(region);
        }
        let approximation = &self.prefilter.approximations[candidate.pattern];
        region::reach_of(approximation, text, candidate.at, CaseForms::Usual, budget)
            .or_else(|| within(usize::MAX))
    }

    /// Adds a region around each odd case form for every pattern, since the prefilter cannot see a
    /// match that holds such a form. Returns `None` if the text has too many for that to pay.
    fn add_odd_case_regions(
        &self,
        text: &str,
        by_pattern: &mut BTreeMap<usize, Vec<Span>>,
    ) -> Option<()> {
        let offsets = text.match_indices(ODD_CASE_FORMS).map(|(at, _)| at);
        let offsets: Vec<usize> = offsets.take(MAX_ODD_CASE_FORMS + 1).collect();
        if offsets.len() > MAX_ODD_CASE_FORMS {
            return None;
        }
        for (pattern, approximation) in self.prefilter.approximations.iter().enumerate() {
            // A pattern that can reach very far is run on all of the text, and costs the others
            // nothing.
            let mut budget = text.len() / BYTES_PER_STEP + STEPS_PER_FORM * offsets.len();
            let reach = |&at: &usize| {
                region::reach_of(approximation, text, at, CaseForms::Odd, &mut budget)
            };
            let around = offsets.iter().map(reach).collect::<Option<Vec<_>>>();
            let mut regions = around.unwrap_or_else(|| vec![0..text.len(); 1]);
            regions.extend(by_pattern.remove(&pattern).unwrap_or_default());
            by_pattern.insert(pattern, merge(regions));
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;
    use crate::{GaveUp, Match};

    impl Sink for Vec<(RuleId, Result<Match, GaveUp>)> {
        fn found(&mut self, rule: RuleId, found: Result<Match, GaveUp>) {
            self.push((rule, found));
        }
    }

    fn matches(source: &str, text: &str, prefilter: Prefilter) -> Vec<Result<Match, GaveUp>> {
        let set =
            PatternSet::new(vec![(RuleId::new(0), Arc::new(Pattern::parse(source).unwrap()))]);
        let mut found = Vec::new();
        set.search(text, prefilter, &mut found);
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn any_pattern() -> impl Strategy<Value = String> {
        const ATOMS: &[&str] = &[
            "ask", "Kit", "x", "é", "字", "[ab]", "[^a]", r"\d", r"\s+", r"\b", ".*", "(?m:^)",
            "(?m:$)", "(?i:ask)", "(?i:é)", "(?!x)", "(?<=t)", "^", "$", r"\w", "[é字x]", "(?:|t)",
            "a{0,3}",
        ];
        let atom = proptest::sample::select(ATOMS).prop_map(str::to_owned);
        atom.prop_recursive(3, 12, 4, |inner| {
            let several = proptest::collection::vec(inner.clone(), 2..4);
            prop_oneof![
                several.clone().prop_map(|parts| parts.concat()),
                several.prop_map(|parts| format!("({})", parts.join("|"))),
                (inner, "[?*+]|\\{2\\}").prop_map(|(part, times)| format!("(?:k{part}){times}")),
            ]
        })
    }

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn the_prefilter_loses_no_match(
            source in any_pattern(),
            text in "(ask|ASK|aſ\u{212A}|Kit|k|x|é|É|字|a|b|7| |\r?\n){0,16}",
        ) {
            prop_assert_eq!(matches(&source, &text, Prefilter::On), matches(&source, &text, Prefilter::Off));
        }

        /// The first search compiles the pattern, so that the second skips confirmation.
        #[test]
        fn regions_lose_no_match_and_cut_none_short(
            source in any_pattern(),
            text in "(ask|Kit|k|x|é|字|a|b|7| |\r?\n|#{40,60}|aſ\u{212A}){0,30}",
        ) {
            let pattern = Arc::new(Pattern::parse(&source).unwrap());
            let set = PatternSet::new(vec![(RuleId::new(0), pattern)]);
            let [confirmed, plain, unconfirmed] = [Prefilter::On, Prefilter::Off, Prefilter::On].map(|prefilter| {
                let mut found = Vec::new();
                set.search(&format!("é{text}"), prefilter, &mut found);
                found
            });
            prop_assert_eq!([&confirmed, &unconfirmed], [&plain; 2]);
        }

        #[test]
        fn a_match_lies_within_the_reach_of_each_of_its_places(
            source in any_pattern(),
            text in "(ask|Kit|k|x|é|字|a|b|7| |\r?\n){0,16}",
            case_forms in prop_oneof![Just(CaseForms::Usual), Just(CaseForms::Odd)],
        ) {
            let (source, text) = match case_forms {
                CaseForms::Usual => (source, text),
                CaseForms::Odd => (format!("(?i){source}"), text.replace('s', "ſ").replace('K', "\u{212A}")),
            };
            let pattern = Pattern::parse(&source).unwrap();
            let approximation = approximation::approximate(pattern.hir(), true);
            for Match { span, .. } in matches(&source, &text, Prefilter::Off).into_iter().flatten() {
                for at in span.clone() {
                    let reach = region::reach_of(&approximation, &text, at, case_forms, &mut { usize::MAX }).unwrap();
                    prop_assert!(reach.start <= span.start && span.end <= reach.end);
                }
            }
        }

        /// The padding makes the text long, and no match reaches into it.
        #[test]
        fn short_ascii_texts_match_as_others_do(source in any_pattern(), text in "(ask|ASK|Kit|k|x|a|b|7| ){0,12}") {
            prop_assume!(!source.contains("(?!") && !source.contains("(?<"));
            let source = format!(r"(?P<value>{source})[\w ]*!");
            let matches = |padding| matches(&source, &format!("{text}!{}", "\n".repeat(padding)), Prefilter::Off);
            prop_assert_eq!(matches(1), matches(2_000));
        }

        #[test]
        fn no_start_of_a_match_is_ruled_out(source in any_pattern(), text in "(ask|ASK|Kit|k|x|é|字|a|b|7| |\n){0,16}") {
            let pattern = Pattern::parse(&format!(r"\A(?:{source})")).unwrap();
            let prefilter = RegexPrefilter::new([&pattern].into_iter(), false);
            let mut may_start = prefilter.start_filter(&text, 8);
            for (at, _) in text.char_indices() {
                let mut matches = false;
                pattern.search(&text[at..text.floor_char_boundary(at + 8)], |_| matches = true);
                prop_assert!(may_start(at) || !matches);
            }
        }
    }

    #[test]
    fn boundaries_and_line_ends_suit_real_files() {
        for (source, text) in [
            (r"\bignore\b", "请ignore它"),
            (r"\bignore\b(?!x)", "请ignore它"),
            (r"\bслово\b", "это слово тут"),
            (r"(?m)end$", "end\r\nmore"),
        ] {
            assert!(matches!(matches(source, text, Prefilter::On)[..], [Ok(_)]), "{source}");
        }
    }

    #[test]
    fn backtracking_patterns_work_deep_in_a_long_text() {
        let text =
            format!("{}a secret{}", "harmless prose ".repeat(70_000), " no secret".repeat(9));
        let found = matches(r"(?<!no )secret", &text, Prefilter::On);
        assert!(matches!(&found[..], [Ok(found)] if &text[found.span.clone()] == "secret"));
    }
}
