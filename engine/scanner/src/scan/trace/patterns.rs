//! Tries each pattern of a rule, and each part of its phrases, on every text of a package.

use std::cmp::Reverse;

use soulsieve_base::limits;
use soulsieve_matcher::{IndicatorKind, PartTrace, Pattern, PatternError, RuleId};
use soulsieve_package::FileId;
use soulsieve_rules::pack::Matches;
use soulsieve_text::span::Span;
use soulsieve_text::{Encoding, Hints, Text, escape, line_around, payloads};

use super::{TraceNode, TracedFile};
use crate::scan::Scan;
use crate::scan::excerpt::Quoter;
use crate::scan::judge::JudgedHit;
use crate::scan::search::hints;

const TEXTS_SHOWN: usize = 5;
const LINES_SHOWN: usize = 12;
const PAYLOADS_TRIED: usize = 50;
/// How much of a line is shown on each side of what matched.
const REACH: usize = 150;

impl Scan<'_> {
    /// The texts in which most of the rule matches.
    pub(super) fn trace_patterns(
        &self,
        rule: RuleId,
        judged_hits: &[JudgedHit],
    ) -> Vec<TracedFile> {
        let when = &self.rules[rule].definition.when;
        let mut traced = Vec::new();
        for (id, file) in self.context.subject.package.files.iter_enumerated() {
            let Some(text) = file.text.as_deref().filter(|_| when.admits(file)) else { continue };
            let secrets = judged_hits.iter().filter(|judged| {
                judged.hit.file == Some(id) && self.rules[judged.rule].definition.mask
            });
            let secrets = secrets.filter_map(|judged| judged.hit.span.clone()).collect();
            traced.push(self.trace_text(rule, id, text, None, secrets));
            for (encoding, payload) in decoded(text, hints(file, text.raw())) {
                let (matching_parts, payload) =
                    self.trace_text(rule, id, &payload, Some(encoding), Vec::new());
                if matching_parts > 0 || encoding.nests() {
                    traced.push((matching_parts, payload));
                }
            }
        }
        traced.retain(|(_, file)| !file.patterns.is_empty());
        traced.sort_by_key(|(matching_parts, _)| Reverse(*matching_parts));
        traced.into_iter().take(TEXTS_SHOWN).map(|(_, file)| file).collect()
    }

    /// Returns how many parts of the rule match in a text, and the text's trace.
    fn trace_text(
        &self,
        rule: RuleId,
        file: FileId,
        text: &Text,
        encoding: Option<Encoding>,
        secrets: Vec<Span>,
    ) -> (usize, TracedFile) {
        let raw = self.quoter(text.raw(), secrets);
        let folded = raw.over(text.folded());
        let mut tracer =
            Tracer { scan: self, rule, text, raw, folded, queries: 0, places: Vec::new() };
        let parts = self.rules[rule].parts();
        let mut patterns: Vec<TraceNode> =
            parts.flat_map(|part| tracer.patterns(&part.matches)).collect();
        patterns.extend(tracer.indicators(file));
        if !self.rules[rule].definition.when.admits_payload(encoding) {
            patterns = vec![TraceNode::new(
                "when.decoded",
                Some(false),
                "this is no payload of that kind",
            )];
        }
        let file = TracedFile {
            file: self.safe_path(file),
            decoded_from: encoding.map(|encoding| encoding.to_string()),
            folded: tracer.lines(),
            patterns,
        };
        (tracer.places.len(), file)
    }
}

/// The first payloads of a text, and the payloads nested in them.
fn decoded(text: &Text, hints: Hints) -> Vec<(Encoding, Text)> {
    let payloads_of = |text: &Text, hints| -> Vec<(Encoding, Text)> {
        let found = payloads(text.raw(), hints).into_iter().take(PAYLOADS_TRIED);
        found.map(|payload| (payload.encoding, Text::new(payload.decoded.text))).collect()
    };
    let mut payloads_found = payloads_of(text, hints);
    let mut level = 0..payloads_found.len();
    for _ in 1..limits::DECODING_DEPTH {
        let nesting = payloads_found[level].iter().filter(|(encoding, _)| encoding.nests());
        let inner: Vec<_> = nesting
            .flat_map(|(_, text)| payloads_of(text, Hints::default()))
            .take(PAYLOADS_TRIED)
            .collect();
        level = payloads_found.len()..payloads_found.len() + inner.len();
        payloads_found.extend(inner);
    }
    payloads_found
}

/// Tries the patterns of one rule on one text.
struct Tracer<'a> {
    scan: &'a Scan<'a>,
    rule: RuleId,
    text: &'a Text,
    raw: Quoter<'a>,
    folded: Quoter<'a>,
    /// How many of the rule's queries have been tried.
    queries: usize,
    /// In the folded text, where each part first matches.
    places: Vec<Span>,
}

impl Tracer<'_> {
    /// Queries must be tried in the order in which they were compiled, because the lexicon knows
    /// them by number.
    fn patterns(&mut self, matches: &Matches) -> Vec<TraceNode> {
        let mut nodes = Vec::new();
        nodes
            .extend(matches.regex.iter().map(|source| self.regex("regex", source, Pattern::parse)));
        let imported = matches.javascript_regex.iter();
        nodes.extend(
            imported
                .map(|source| self.regex("javascript-regex", source, Pattern::parse_javascript)),
        );
        nodes.extend(matches.folded_regex.iter().map(|source| self.folded_regex(source)));
        nodes.extend(matches.sentence.iter().map(|source| self.query("sentence", source)));
        nodes.extend(matches.paragraph.iter().map(|source| self.query("paragraph", source)));
        nodes
    }

    fn regex(
        &mut self,
        key: &str,
        source: &str,
        parse: fn(&str) -> Result<Pattern, PatternError>,
    ) -> TraceNode {
        let found = first_match(parse(source), self.text.raw());
        let note = match &found {
            Some(span) => self.quote_raw(span),
            None if first_match(parse(&format!("(?i){source}")), self.text.raw()).is_some() => {
                "it would match in any letter case, with (?i)".into()
            }
            None if first_match(parse(source), &self.text.folded().text).is_some() => {
                "it would match as a `folded-regex`".into()
            }
            None => String::new(),
        };
        TraceNode::new(format!("{key}: {source}"), Some(found.is_some()), note)
    }

    fn folded_regex(&mut self, source: &str) -> TraceNode {
        let found = first_match(Pattern::parse(source), &self.text.folded().text);
        let note = match &found {
            Some(span) => self.quote(span),
            None if first_match(Pattern::parse(source), self.text.raw()).is_some() => {
                "it would match as a `regex`; the folded text is in lower case, without markup"
                    .into()
            }
            None => String::new(),
        };
        TraceNode::new(format!("folded-regex: {source}"), Some(found.is_some()), note)
    }

    fn query(&mut self, scope: &str, source: &str) -> TraceNode {
        let what = format!("{scope}: {source}");
        self.queries += 1;
        let lexicon = &self.scan.scanner.rules.lexicon;
        let (traces, matches) =
            match lexicon.trace(self.rule, self.queries - 1, &self.text.folded().text) {
                Ok(traced) => traced,
                Err(gave_up) => return TraceNode::new(what, Some(false), gave_up.to_string()),
            };
        let mut written: Vec<&str> = source.split('&').map(str::trim).collect();
        written.sort_by_key(|part| part.starts_with('!'));
        let mut parts: Vec<TraceNode> =
            written.iter().zip(traces).map(|(part, trace)| self.part(part, trace)).collect();
        let note = match &mut parts[..] {
            [only] => std::mem::take(&mut only.note),
            parts if !matches && parts.iter().all(|part| part.met == Some(true)) => {
                format!("its parts are not near each other in one {scope}")
            }
            _ => String::new(),
        };
        if written.len() <= 1 {
            parts.clear();
        }
        TraceNode { parts, ..TraceNode::new(what, Some(matches), note) }
    }

    fn part(&mut self, written: &str, PartTrace { places, beginning }: PartTrace) -> TraceNode {
        let is_wanted = !written.starts_with('!');
        let note = match (places.first(), beginning) {
            (Some(place), _) => self.quote(place),
            (None, Some(beginning)) if is_wanted => {
                format!("it gets as far as {}", self.quote(&beginning))
            }
            (None, _) => String::new(),
        };
        TraceNode::new(written, Some(places.is_empty() != is_wanted), note)
    }

    fn indicators(&mut self, file: FileId) -> Vec<TraceNode> {
        let scan = self.scan;
        let traced_rule = self.rule;
        let rule_lists =
            scan.scanner.rules.indicators.iter().filter(|(rule, ..)| *rule == traced_rule);
        let nodes = rule_lists.map(|(_, name, list)| {
            let what = format!("indicators: {name}");
            if list.kind() == IndicatorKind::Hashes {
                let hash = scan.context.subject.file(file).sha256().unwrap_or_default();
                let note = format!("the file's SHA-256 is {}", hex::encode(hash));
                return TraceNode::new(what, Some(list.holds_hash(&hash)), note);
            }
            let mut first = None;
            list.search(self.text.raw(), |span| {
                first.get_or_insert(span);
            });
            TraceNode::new(
                what,
                Some(first.is_some()),
                first.map(|span| self.quote_raw(&span)).unwrap_or_default(),
            )
        });
        nodes.collect()
    }

    fn quote(&mut self, span: &Span) -> String {
        self.places.push(span.clone());
        format!("“{}”", escape(&self.folded.clipped(span.clone())))
    }

    fn quote_raw(&mut self, span: &Span) -> String {
        self.places.push(self.text.folded().map.to_rewritten(span));
        format!("“{}”", escape(&self.raw.clipped(span.clone())))
    }

    fn lines(&self) -> Vec<String> {
        let folded = &self.text.folded().text;
        let starts = [0].into_iter().chain(folded.match_indices('\n').map(|(at, _)| at + 1));
        let mut lines: Vec<Span> = if folded.lines().count() <= LINES_SHOWN
            || self.places.is_empty()
        {
            let lines =
                starts.take(LINES_SHOWN).map(|at| line_around(folded, &(at..at), 4 * REACH));
            lines.collect()
        } else {
            let starts = self.places.iter().map(|place| folded.floor_char_boundary(place.start));
            starts.map(|at| line_around(folded, &(at..at), REACH)).collect()
        };
        lines.sort_by_key(|line| line.start);
        lines.dedup_by(|later, earlier| later.end <= earlier.end);
        let shown = lines.into_iter().filter(|line| !line.is_empty()).take(LINES_SHOWN);
        shown.map(|line| escape(&self.folded.clipped(line)).into_owned()).collect()
    }
}

fn first_match(pattern: Result<Pattern, PatternError>, text: &str) -> Option<Span> {
    let mut first = None;
    pattern.ok()?.search(text, |found| first = first.take().or(found.ok()));
    first.map(|found| found.span)
}
