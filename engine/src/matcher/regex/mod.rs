//! Many regexes over one text.
//!
//! One pass finds every pattern's required literals. At each of them a probe checks the next few
//! bytes, and only a pattern whose probe succeeds is run on the text.

mod anchor;
mod dialect;
mod javascript;
mod literals;
mod pattern;

use std::sync::Arc;

use anchor::Anchor;
use literals::Literals;
pub(crate) use pattern::Pattern;

use super::{Prefilter, Sink};

/// Case-insensitive patterns match these for `s` and `k`, which the literal pass does not know.
const ODD_CASE_FORMS: [&str; 2] = ["\u{17F}", "\u{212A}"];

#[derive(Debug)]
pub(crate) struct PatternSet {
    patterns: Vec<(usize, Arc<Pattern>)>,
    /// Each anchor, with the index of its pattern.
    anchors: Vec<(usize, Anchor)>,
    /// Labelled with the index of their anchor, or `None` to wake every pattern.
    literals: Literals<Option<usize>>,
    /// Patterns without a usable literal, which run on every text.
    unanchored: Vec<usize>,
}

impl PatternSet {
    /// Takes each pattern with the number of its rule.
    pub(crate) fn new(patterns: Vec<(usize, Arc<Pattern>)>) -> Self {
        let (mut anchors, mut unanchored) = (Vec::new(), Vec::new());
        for (index, (_, pattern)) in patterns.iter().enumerate() {
            match Anchor::all_of(pattern.shape()) {
                Some(found) => anchors.extend(found.into_iter().map(|anchor| (index, anchor))),
                None => unanchored.push(index),
            }
        }
        let required = anchors.iter().enumerate().flat_map(|(index, (_, anchor))| {
            anchor.literals().map(move |literal| (literal, Some(index)))
        });
        let literals =
            Literals::new(required.chain(ODD_CASE_FORMS.map(|odd| (odd.as_bytes(), None))));
        Self { patterns, anchors, literals, unanchored }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub(crate) fn search(&self, text: &str, prefilter: Prefilter, sink: &mut impl Sink) {
        let narrowed = (prefilter == Prefilter::On).then(|| self.candidates(text, sink)).flatten();
        for index in narrowed.unwrap_or_else(|| (0..self.patterns.len()).collect()) {
            let (rule, pattern) = &self.patterns[index];
            if sink.wants(*rule) {
                sink.attempt(*rule, |sink| pattern.search(text, |found| sink.found(*rule, found)));
            }
        }
    }

    /// The patterns that may match, in order. `None` if any may.
    fn candidates(&self, text: &str, sink: &mut impl Sink) -> Option<Vec<usize>> {
        let mut live = self.unanchored.clone();
        let mut wakes_all = false;
        self.literals.search(text.as_bytes(), |at, anchor| match anchor {
            None => wakes_all = true,
            Some(anchor) => {
                let (pattern, anchor) = &self.anchors[anchor];
                if let Err(place) = live.binary_search(pattern)
                    && sink.attempt(self.patterns[*pattern].0, |_| {
                        anchor.may_match_at(text.as_bytes(), at)
                    })
                {
                    live.insert(place, *pattern);
                }
            }
        });
        (!wakes_all).then_some(live)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::matcher::{GaveUp, Match};
    use crate::testing::seeded;

    impl Sink for Vec<(usize, Result<Match, GaveUp>)> {
        fn found(&mut self, rule: usize, found: Result<Match, GaveUp>) {
            self.push((rule, found));
        }
    }

    fn matches(source: &str, text: &str, prefilter: Prefilter) -> Vec<Result<Match, GaveUp>> {
        let set = PatternSet::new(vec![(0, Arc::new(Pattern::parse(source).unwrap()))]);
        let mut found = Vec::new();
        set.search(text, prefilter, &mut found);
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn any_pattern() -> impl Strategy<Value = String> {
        const ATOMS: &[&str] = &[
            "ask", "Kit", "x", "é", "字", "[ab]", "[^a]", r"\d", r"\s+", r"\b", ".*", "(?m:^)",
            "(?m:$)", "(?i:ask)", "(?i:é)", "(?!x)", "(?<=t)",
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
