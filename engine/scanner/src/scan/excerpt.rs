//! Quotes a package safely: secrets and personal data masked, hidden characters escaped, and
//! length bounded.

use std::iter::successors;
use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use soulsieve_base::{Around, Excerpt, Severity, Stage};
use soulsieve_matcher::{GaveUp, Match, Pattern, PatternSet, Prefilter, RuleId, Sink};
use soulsieve_rules::hit::REACH;
use soulsieve_rules::pack::{Rule, RuleSet};
use soulsieve_text::span::{Rewritten, Span, merge};
use soulsieve_text::{escape_within_lines, key_like_runs, line_around};

const MASK: &str = "********";
/// The most bytes quoted on each side of flagged text, and of the text itself.
const SIDE: usize = 60;
const MIDDLE: usize = 320;
const LINES_AROUND: usize = 2;
/// Next to a longer line, nothing more is shown.
const LONGEST_NEIGHBOUR: usize = 2_000;
/// No vendor's token is shorter.
const SHORTEST_TOKEN: usize = 16;

/// Finds what must not be quoted.
#[derive(Debug)]
pub(super) struct Masker {
    patterns: Vec<Arc<Pattern>>,
    /// A clean package needs no masks, and so does not pay for them.
    set: OnceLock<Arc<PatternSet>>,
    /// If `set` is the scanner's own: whether each rule masks.
    rules: Option<IndexVec<RuleId, bool>>,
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
        let token_rules = rules.rules.iter().map(finds_tokens).collect();
        if !patterns.iter().all(|pattern| raw.holds(pattern)) {
            return Self { patterns, set: OnceLock::new(), rules: None, token_rules };
        }
        let masking = rules.rules.iter().map(|rule| rule.definition.mask);
        Self { patterns, set: raw.clone().into(), rules: Some(masking.collect()), token_rules }
    }

    /// Whether a search of a text finds all that must be masked in it.
    pub(super) fn uses_the_scanners_patterns(&self) -> bool {
        self.rules.is_some()
    }

    /// `raw` is the scanner's own set of patterns.
    pub(super) fn without_tokens(&self, path: &str, raw: &PatternSet) -> String {
        let may_be_one = |part: &str| {
            part.len() >= SHORTEST_TOKEN
                && part.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        };
        if !path.split('/').any(may_be_one) {
            return path.to_owned();
        }
        let mut masks =
            Masks { spans: Vec::new(), length: path.len(), rules: Some(&self.token_rules) };
        raw.search(path, Prefilter::On, &mut masks);
        Quoter::with_masks(path, masks.spans).masked(0..path.len())
    }

    /// Prepares `text` for quoting. `also` are further spans to mask.
    pub(super) fn quoter<'a>(&self, text: &'a str, also: Vec<Span>) -> Quoter<'a> {
        let set = self.set.get_or_init(|| {
            PatternSet::new((0..).map(RuleId::new).zip(self.patterns.iter().cloned()).collect())
                .into()
        });
        let mut masks = Masks { spans: also, length: text.len(), rules: self.rules.as_ref() };
        set.search(text, Prefilter::On, &mut masks);
        Quoter::with_masks(text, masks.spans)
    }
}

struct Masks<'a> {
    rules: Option<&'a IndexVec<RuleId, bool>>,
    spans: Vec<Span>,
    length: usize,
}

impl Sink for Masks<'_> {
    fn wants(&self, rule: RuleId) -> bool {
        self.rules.is_none_or(|rules| rules[rule])
    }

    /// Where a pattern gives up, anything may be a secret.
    fn found(&mut self, _: RuleId, found: Result<Match, GaveUp>) {
        self.spans.push(found.map_or(0..self.length, |found| found.focus));
    }
}

pub(super) struct Quoter<'a> {
    text: &'a str,
    /// Sorted and disjoint.
    masks: Vec<Span>,
    /// Texts that are shown although a mask covers them.
    spared: &'a [String],
}

impl<'a> Quoter<'a> {
    pub(super) fn with_masks(text: &'a str, masks: Vec<Span>) -> Self {
        Self { text, masks: merge(masks), spared: &[] }
    }
    #[must_use]
    pub(super) fn sparing(self, spared: &'a [String]) -> Self {
        Self { spared, ..self }
    }

    /// The same masks over the folded text, where their patterns would not know a token again.
    pub(super) fn over(&self, folded: &'a Rewritten) -> Self {
        let masks = self.masks.iter().map(|mask| folded.map.to_rewritten(mask)).collect();
        Self { text: &folded.text, masks: merge(masks), spared: self.spared }
    }

    pub(super) fn excerpt(&self, span: &Span) -> Excerpt {
        let span = self.whole_characters(span);
        let line = line_around(self.text, &span, SIDE);
        let ellipsis = |beyond: Option<char>| {
            if beyond.is_some_and(|c| !matches!(c, '\n' | '\r')) { "…" } else { "" }
        };
        let left = self.text[..line.start].chars().next_back();
        let right = self.text[line.end..].chars().next();
        let before = shown(format!("{}{}", ellipsis(left), self.masked(line.start..span.start)));
        let after = shown(format!("{}{}", self.masked(span.end..line.end), ellipsis(right)));
        Excerpt::new(before, shown(self.clipped(span.clone())), after)
    }

    /// The lines next to those of `span`. Nothing in them was judged, so what may be a key is hidden too.
    pub(super) fn around(&self, span: &Span) -> Around {
        let text = self.text;
        let own = line_around(text, &self.whole_characters(span), LONGEST_NEIGHBOUR);
        let line_at = |at: usize| line_around(text, &(at..at), LONGEST_NEIGHBOUR);
        let above = |line: &Span| {
            let before = &text[..line.start];
            let end = before.strip_suffix("\r\n").or(before.strip_suffix(['\n', '\r']))?.len();
            Some(line_at(end))
        };
        let below = |line: &Span| {
            let after = &text[line.end..];
            let rest = after.strip_prefix("\r\n").or(after.strip_prefix(['\n', '\r']))?;
            (!rest.is_empty()).then(|| line_at(text.len() - rest.len()))
        };
        let show = |line: Span| {
            let mut quoted = self.clipped(line);
            let keys: Vec<Span> = key_like_runs(&quoted).collect();
            keys.into_iter().rev().for_each(|key| quoted.replace_range(key, MASK));
            shown(quoted)
        };
        let mut around = Around::default();
        around.above.extend(successors(above(&own), above).take(LINES_AROUND).map(show));
        around.above.reverse();
        around.below.extend(successors(below(&own), below).take(LINES_AROUND).map(show));
        around
    }

    pub(super) fn whole(&self) -> String {
        shown(self.masked(0..self.text.len()))
    }

    /// What a fingerprint is made from: the lines around `span`, however they are indented or end.
    ///
    /// A full hash of a short secret could be reversed by trying them all, so masked text adds only
    /// 12 bits: enough to notice nearly every change.
    pub(super) fn essence(&self, span: &Span) -> [String; 2] {
        let lines = line_around(self.text, &self.whole_characters(span), REACH);
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let check = blake3::hash(squeezed(&self.text[lines.clone()]).as_bytes());
        [squeezed(&self.masked_but_for(&[], lines)), check.to_hex()[..3].to_owned()]
    }

    /// The masked text at `span`, cut short if it is long. It is not yet escaped.
    pub(super) fn clipped(&self, span: Span) -> String {
        let span = self.whole_characters(&span);
        let end = self.text.floor_char_boundary(span.end.min(span.start + MIDDLE));
        self.masked(span.start..end) + if end < span.end { "…" } else { "" }
    }

    fn whole_characters(&self, span: &Span) -> Span {
        self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end)
    }

    fn masked(&self, span: Span) -> String {
        self.masked_but_for(self.spared, span)
    }

    fn masked_but_for(&self, spared: &[String], span: Span) -> String {
        let first = self.masks.partition_point(|mask| mask.end <= span.start);
        let mut out = String::new();
        let mut at = span.start;
        for mask in
            self.masks[first..].iter().take_while(|mask| mask.start < span.end && !span.is_empty())
        {
            let mask = self.whole_characters(mask);
            if spared.binary_search_by(|text| text.as_str().cmp(&self.text[mask.clone()])).is_ok() {
                continue;
            }
            out.push_str(&self.text[at..mask.start.max(at)]);
            out.push_str(MASK);
            at = mask.end.min(span.end);
        }
        out + &self.text[at..span.end]
    }
}

fn shown(text: String) -> String {
    escape_within_lines(&text.replace("\r\n", "\n")).into_owned()
}
