//! Single stages of a scan, taken from the engine's crates.

use std::sync::Arc;

use soulsieve_behaviour::{Analysis, Language, SourceFile};
use soulsieve_matcher::{Pattern, PatternError, PatternSet, RuleId};
use soulsieve_package::Package;
use soulsieve_rules::pack::Pack;
use soulsieve_scanner::Scanner;

/// Every regex that the built-in rules run on raw text.
pub fn built_in_regexes() -> Vec<String> {
    let packs = Pack::built_in();
    let rules = packs
        .iter()
        .flat_map(|pack| pack.sections.rules())
        .filter(|rule| rule.when.decoded.is_empty());
    rules.flat_map(|rule| rule.matches.regex.clone()).collect()
}

/// The path and text of each file that has text.
pub fn texts(package: &Package) -> Vec<(String, String)> {
    let files = package.files.iter();
    files
        .filter_map(|file| Some((file.path.clone(), file.text.as_ref()?.raw().to_owned())))
        .collect()
}

/// The folded text.
pub fn fold(text: &str) -> String {
    soulsieve_text::fold(text).text
}

/// How many payloads a text has.
pub fn decode(text: &str) -> usize {
    soulsieve_text::payloads(text, soulsieve_text::Hints::default()).len()
}

/// How many of the scanner's rules have a phrase in a folded text.
pub fn phrases(scanner: &Scanner, folded: &str) -> usize {
    scanner.rules.lexicon.matching(folded).len()
}

/// Parses these paths and texts, follows their code, and gives the number of flows.
pub fn flows(scanner: &Scanner, files: &[(String, String)]) -> usize {
    let sources = files.iter().map(|(path, text)| SourceFile { path, text });
    Analysis::of(&sources.collect(), &scanner.rules.models).flows.len()
}

/// Parses a script, if the end of its path names a language.
pub fn parse(path: &str, text: &str) -> bool {
    path.rsplit('.').next().and_then(Language::named).is_some_and(|language| language.parses(text))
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
    pub fn matching(&self, text: &str) -> Vec<RuleId> {
        self.0.matching(text)
    }
}
