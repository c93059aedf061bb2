//! Decides what is hidden of a package's text. Every output takes that text from here.
//!
//! Two things are masked: what a masking rule's pattern matches in the text at hand, and any value
//! that such a pattern has matched elsewhere in the package.

use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use soulsieve_base::{Incomplete, Severity, Stage};
use soulsieve_matcher::{GaveUp, Match, Pattern, PatternSet, Prefilter, RuleId, Sink};
use soulsieve_package::Package;
use soulsieve_rules::pack::{Rule, RuleSet};
use soulsieve_text::escape;
use soulsieve_text::span::Span;

use super::excerpt::Quoter;
use crate::secrets::Secrets;

/// No vendor's token is shorter.
const SHORTEST_TOKEN: usize = 16;

/// The patterns of the masking rules.
#[derive(Debug)]
pub struct Masker {
    patterns: Vec<Arc<Pattern>>,
    /// The set of `patterns`. It is built on first use, because a clean package needs no masks.
    set: OnceLock<Arc<PatternSet>>,
    /// Whether each rule masks. This is present only if `set` is the scanner's own set.
    rules: Option<IndexVec<RuleId, bool>>,
    /// The scanner's own patterns.
    scanners_set: Arc<PatternSet>,
    /// Whether each rule finds vendors' tokens.
    token_rules: IndexVec<RuleId, bool>,
}

impl Masker {
    pub(super) fn new(rules: &RuleSet) -> Self {
        let patterns = rules.patterns.masks.clone();
        let raw = &rules.patterns.raw;
        let finds_tokens = |rule: &Rule| {
            rule.definition.mask
                && rule.severity_as_written == Severity::Error
                && Stage::of(&rule.definition.id) == Stage::Security
        };
        let are_all_in_use = patterns.iter().all(|pattern| raw.holds(pattern));
        let masking = rules.rules.iter().map(|rule| rule.definition.mask);
        Self {
            patterns,
            set: if are_all_in_use { raw.clone().into() } else { OnceLock::new() },
            rules: are_all_in_use.then(|| masking.collect()),
            scanners_set: raw.clone(),
            token_rules: rules.rules.iter().map(finds_tokens).collect(),
        }
    }

    /// Whether a search of a text finds all that must be masked in it.
    pub(super) fn uses_the_scanners_patterns(&self) -> bool {
        self.rules.is_some()
    }

    /// What the patterns match in a text.
    pub(super) fn matches_in(&self, text: &str) -> Vec<Span> {
        let set = self.set.get_or_init(|| {
            PatternSet::new((0..).map(RuleId::new).zip(self.patterns.iter().cloned()).collect())
                .into()
        });
        SpanCollector::search(set, self.rules.as_ref(), text)
    }

    /// The secrets in texts that belong together.
    pub fn secrets_in<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Secrets {
        let mut secrets = Secrets::default();
        for text in texts {
            for span in self.matches_in(text) {
                secrets.add_unconfirmed(text, span);
            }
        }
        secrets
    }

    /// The secrets in the files of a package.
    pub fn secrets_of(&self, package: &Package) -> Secrets {
        self.secrets_in(package.files.iter().map(|file| file.raw()))
    }
}

/// Collects the spans that the patterns of some rules match in one text.
struct SpanCollector<'a> {
    rules: Option<&'a IndexVec<RuleId, bool>>,
    spans: Vec<Span>,
    text_length: usize,
}

impl<'a> SpanCollector<'a> {
    fn search(
        set: &PatternSet,
        rules: Option<&'a IndexVec<RuleId, bool>>,
        text: &str,
    ) -> Vec<Span> {
        let mut matches = Self { rules, spans: Vec::new(), text_length: text.len() };
        set.search(text, Prefilter::On, &mut matches);
        matches.spans
    }
}

impl Sink for SpanCollector<'_> {
    fn wants(&self, rule: RuleId) -> bool {
        self.rules.is_none_or(|rules| rules[rule])
    }

    /// Where a pattern gives up, anything may be a secret.
    fn found(&mut self, _: RuleId, found: Result<Match, GaveUp>) {
        self.spans.push(found.map_or(0..self.text_length, |found| found.focus));
    }
}

/// What must not be shown of one package.
#[derive(Debug)]
pub struct Masks {
    pub(super) masker: Arc<Masker>,
    /// The values that are masked wherever they stand.
    pub secrets: Secrets,
}

impl Masks {
    pub(crate) fn new(masker: Arc<Masker>, secrets: Secrets) -> Self {
        Self { masker, secrets }
    }

    /// Lines of a text by their numbers, from 1. No rule has judged them, so what may be a key is
    /// hidden too.
    pub(crate) fn quote_lines(
        &self,
        text: &str,
        numbers: impl Iterator<Item = usize>,
    ) -> Vec<String> {
        let quoter = self.quoter(text, Vec::new());
        let ends = text
            .match_indices(['\n', '\r'])
            .map(|(at, _)| at)
            .filter(|&at| !text[at..].starts_with("\r\n"));
        let starts: Vec<usize> = std::iter::once(0).chain(ends.map(|at| at + 1)).collect();
        let line = |number: usize| {
            let start = starts.get(number.checked_sub(1)?)?;
            Some(quoter.unjudged_line(*start))
        };
        numbers.map(|number| line(number).unwrap_or_default()).collect()
    }

    /// A text as it may be shown: secrets and personal data masked, and hidden characters escaped.
    pub fn redact(&self, text: &str) -> String {
        self.quoter(text, Vec::new()).whole()
    }

    /// Parts of a text as they may be shown, each cut short. The whole text decides what is masked.
    pub fn quote(&self, text: &str, parts: impl Iterator<Item = Span>) -> Vec<String> {
        let quoter = std::cell::LazyCell::new(|| self.quoter(text, Vec::new()));
        parts.map(|part| escape(&quoter.clipped(part)).into_owned()).collect()
    }

    /// A file's name without secrets. What only resembles personal data, such as `logo@2x.png`,
    /// stays: the name has to lead to the file.
    pub fn path(&self, path: &str) -> String {
        let may_be_a_token = |part: &str| {
            part.len() >= SHORTEST_TOKEN
                && part.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        };
        let Masker { scanners_set, token_rules, .. } = &*self.masker;
        let mut spans = if path.split('/').any(may_be_a_token) {
            SpanCollector::search(scanners_set, Some(token_rules), path)
        } else {
            Vec::new()
        };
        spans.extend(self.secrets.confirmed_spans_in(path));
        Quoter::with_masks(path, spans).masked(0..path.len())
    }

    /// Masks a note from loading a package, which may quote a link's target or an entry's name.
    pub(super) fn incomplete(&self, part: &Incomplete) -> Incomplete {
        let mut shown = part.clone();
        shown.file = part.file.as_deref().map(|path| self.path(path));
        shown.message = self.path(&part.message);
        shown
    }

    /// Prepares `text` for quoting. `also` are further spans to mask.
    pub(super) fn quoter<'t>(&self, text: &'t str, mut also: Vec<Span>) -> Quoter<'t> {
        also.extend(self.masker.matches_in(text));
        self.quoter_of_searched(text, also)
    }

    /// Prepares `text` for quoting, when the patterns' `matches` in it are known already.
    pub(super) fn quoter_of_searched<'t>(&self, text: &'t str, matches: Vec<Span>) -> Quoter<'t> {
        Quoter::with_masks(text, matches).and_values(self.secrets.spans_in(text))
    }
}
