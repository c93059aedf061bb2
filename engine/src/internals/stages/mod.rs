//! Single stages of a scan, for soulsieve's own benchmarks and fuzzers. Anything here may change.

pub mod fuzz;

use std::sync::Arc;

use soulsieve_matcher::{
    GaveUp, Match, Pattern, PatternError, PatternSet, Prefilter, RuleId, Sink,
};
use soulsieve_package::Package;
use soulsieve_rules::pack::Pack;

/// Every regex that the built-in rules run on raw text.
pub fn built_in_regexes() -> Vec<String> {
    let packs = Pack::built_in();
    let rules = packs.iter().flat_map(Pack::rules).filter(|rule| rule.when.decoded.is_empty());
    rules.flat_map(|rule| rule.matches.regex.clone()).collect()
}

/// The path and text of each file that has text.
pub fn texts(package: &Package) -> Vec<(String, String)> {
    let files = package.files.iter();
    files
        .filter_map(|file| Some((file.path.clone(), file.text.as_ref()?.raw().to_owned())))
        .collect()
}

/// The length of the folded text.
pub fn fold(text: &str) -> usize {
    soulsieve_text::fold(text).text.len()
}

/// The regex matcher on its own.
pub struct Matcher(PatternSet);

impl Matcher {
    /// Fails on a pattern that does not parse.
    pub fn new(sources: &[String], are_javascript: bool) -> Result<Self, PatternError> {
        let parse = if are_javascript { Pattern::parse_javascript } else { Pattern::parse };
        let patterns = sources.iter().map(|source| parse(source).map(Arc::new));
        let patterns: Vec<_> = patterns.collect::<Result<_, _>>()?;
        Ok(Self(PatternSet::new((0..).map(RuleId::new).zip(patterns).collect())))
    }

    /// The indices of the patterns that match.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        let mut matching = Matching(Vec::new());
        self.0.search(text, Prefilter::On, &mut matching);
        matching.0.dedup();
        matching.0
    }
}

struct Matching(Vec<usize>);

impl Sink for Matching {
    fn found(&mut self, pattern: RuleId, _: Result<Match, GaveUp>) {
        self.0.push(pattern.index());
    }
}
