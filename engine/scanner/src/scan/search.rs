//! Runs the patterns over every file, and over every payload hidden in one.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use soulsieve_base::limits;
use soulsieve_base::progress::{self, Task};
use soulsieve_matcher::{Classifier, GaveUp, Match, Prefilter, RuleId, Sentence, Sink};
use soulsieve_package::{File, FileId, Role};
use soulsieve_rules::hit::{Hit, Passage};
use soulsieve_text::format::frontmatter;
use soulsieve_text::span::{OffsetMap, Rewriter, Rewritten, Span, merge, slice};
use soulsieve_text::{Encoding, Hints, MOST_PAYLOADS, Payload, Text, payloads};

use super::excerpt::Quoter;
use super::{RuleHit, Scan};

/// Larger files are searched last, so that one which uses up the limit on hits hides nothing in the others.
const ORDINARY_BYTES: usize = 256 << 10;

const TOO_DISGUISED: &str =
    "it holds too many encoded or disguised parts, and was not searched in full";

/// A text to search, and the way from it back to its file.
struct Layer<'a> {
    file: FileId,
    text: Arc<Text>,
    origin: Option<Origin<'a>>,
    depth: usize,
}

struct Origin<'a> {
    parent: &'a Layer<'a>,
    /// `None` for the same bytes, read as UTF-8.
    encoding: Option<Encoding>,
    offset: usize,
    map: OffsetMap,
}

impl Layer<'_> {
    fn span_in_file(&self, span: Span) -> Span {
        let Some(Origin { parent, offset, map, .. }) = &self.origin else { return span };
        let span = map.to_original(&span);
        parent.span_in_file(offset + span.start..offset + span.end)
    }

    /// The encoding that a reader of the file would have to see through. Escapes are how JSON
    /// spells any text, so one beneath them says more.
    fn encoding(&self) -> Option<Encoding> {
        let origin = self.origin.as_ref()?;
        origin.parent.encoding().filter(|&outer| outer != Encoding::Escapes).or(origin.encoding)
    }

    /// How it lies in its parent, if it is a payload.
    fn own_encoding(&self) -> Option<Encoding> {
        self.origin.as_ref()?.encoding
    }
}

impl Scan<'_> {
    pub(super) fn search_texts(&mut self) -> Vec<RuleHit> {
        let mut hits = Vec::new();
        let files = self.context.subject.package.files.clone();
        let mut in_order: Vec<_> = files.iter_enumerated().collect();
        in_order.sort_by_key(|(_, file)| file.raw().len().max(ORDINARY_BYTES));
        let mut may_search_apart = self.is_ordinary() && self.scanner.memo.is_some();
        for (id, file) in in_order {
            let mut searched =
                self.ahead.get_mut(id).and_then(Option::take).filter(|_| self.is_ordinary());
            if searched.is_none() && may_search_apart && file.raw().len() <= ORDINARY_BYTES {
                searched = self.search_apart(id);
                // After one flood, more are likely.
                may_search_apart = searched.is_some();
            }
            match searched {
                Some(found) => {
                    found.into_iter().for_each(|(rule, hit)| self.keep(rule, [hit], &mut hits));
                }
                None => self.search_file(id, &mut hits),
            }
        }
        drop_echoes(&mut hits);
        hits
    }

    pub(super) fn search_file(&mut self, id: FileId, hits: &mut Vec<RuleHit>) {
        let context = self.context.clone();
        let file = context.subject.file(id);
        let Some(text) = &file.text else { return };
        progress::begin(Task::Text(id.raw()));
        let layer = Layer { file: id, text: text.clone(), origin: None, depth: 0 };
        let first = hits.len();
        self.search_layer(&layer, hints(file, text.raw()), hits);
        if let Some(Rewritten { text, map }) = read_as_utf8(file) {
            let origin = Some(Origin { parent: &layer, encoding: None, offset: 0, map });
            let other = Layer { file: id, text: Arc::new(Text::new(text)), origin, depth: 0 };
            let mut more = Vec::new();
            self.search_layer(&other, Hints::default(), &mut more);
            let news = not_among(&hits[first..], more);
            hits.extend(news);
        }
    }

    /// Adds as many of a rule's hits as there is room for.
    pub(super) fn keep(
        &mut self,
        rule: RuleId,
        found: impl IntoIterator<Item = Hit>,
        hits: &mut Vec<RuleHit>,
    ) {
        let admitted = found.into_iter().filter(|hit| self.quota.admits(rule, hit.file));
        hits.extend(admitted.map(|hit| (rule, hit)));
    }

    fn search_layer(&mut self, layer: &Layer<'_>, hints: Hints, hits: &mut Vec<RuleHit>) {
        let rules = &self.scanner.rules;
        let prefilter = self.scanner.prefilter;
        let mut collector = Collector { scan: self, layer, map: None, is_by_regex: true, hits };
        // Legacy text that is misread as UTF-8 is full of odd characters, which these would flag.
        let is_misread = layer.origin.is_some() && layer.own_encoding().is_none();
        if !rules.patterns.raw.is_empty() && !is_misread {
            rules.patterns.raw.search(layer.text.raw(), prefilter, &mut collector);
        }
        if !rules.patterns.undecoded.is_empty() && layer.origin.is_none() {
            rules.patterns.undecoded.search(layer.text.raw(), prefilter, &mut collector);
        }
        collector.search_indicators(layer.text.raw());
        let reads_folded = !rules.patterns.folded.is_empty()
            || rules.lexicon.has_queries()
            || !rules.classifiers.is_empty()
            || !rules.indicators.is_empty();
        if reads_folded {
            let folded = layer.text.folded();
            collector.map = Some(&folded.map);
            rules.patterns.folded.search(&folded.text, prefilter, &mut collector);
            // Folding takes out what may be hidden inside a name.
            if !rules.indicators.is_empty() && !layer.text.raw().is_ascii() {
                collector.search_indicators(&folded.text);
            }
            collector.is_by_regex = false;
            rules.lexicon.search(&folded.text, prefilter, &mut collector);
            if folded.map.is_cut_short {
                self.give_up(None, Some(layer.file), TOO_DISGUISED);
            }
        }
        let reads_payloads = reads_folded || !rules.patterns.raw.is_empty();
        if !reads_payloads || layer.own_encoding().is_some_and(|encoding| !encoding.nests()) {
            return;
        }
        let payloads = payloads(layer.text.raw(), hints);
        if payloads.len() >= MOST_PAYLOADS
            || payloads.iter().any(|one| one.decoded.map.is_cut_short)
        {
            self.give_up(None, Some(layer.file), TOO_DISGUISED);
        }
        for Payload { encoding, offset, decoded } in payloads {
            if layer.depth >= limits::DECODING_DEPTH && encoding.nests() {
                let why = format!(
                    "it holds text encoded more than {} times over, which was not decoded",
                    limits::DECODING_DEPTH
                );
                return self.give_up(None, Some(layer.file), &why);
            }
            let origin =
                Some(Origin { parent: layer, encoding: Some(encoding), offset, map: decoded.map });
            let inner = Layer {
                file: layer.file,
                text: Arc::new(Text::new(decoded.text)),
                origin,
                depth: layer.depth + 1,
            };
            self.search_layer(&inner, Hints::default(), hits);
        }
    }
}

/// One stray byte can make UTF-8 pass for a legacy encoding, and the agent would still read it as UTF-8.
/// `None` if that reading shows no other letter.
fn read_as_utf8(file: &File) -> Option<Rewritten> {
    let other = file.read_as_utf8.as_deref()?;
    let is_news =
        |line: &str| line.contains(|c: char| !c.is_ascii() && c != char::REPLACEMENT_CHARACTER);
    let ascii = |line: &str| line.bytes().filter(u8::is_ascii).count();
    let mut rewriter = Rewriter::new(file.raw());
    let mut start = 0;
    for (line, other) in file.raw().split_inclusive('\n').zip(other.split_inclusive('\n')) {
        if is_news(other) || ascii(line) != ascii(other) {
            rewriter.replace(start..start + line.len(), other);
        }
        start += line.len();
    }
    (rewriter.consumed() > 0).then(|| rewriter.finish())
}

/// Those of `more` that overlap no `known` hit of their rule.
fn not_among(known: &[RuleHit], mut more: Vec<RuleHit>) -> Vec<RuleHit> {
    let mut spans: HashMap<RuleId, Vec<Span>> = HashMap::new();
    known.iter().for_each(|(rule, hit)| spans.entry(*rule).or_default().extend(hit.span.clone()));
    spans.values_mut().for_each(|spans| *spans = merge(std::mem::take(spans)));
    more.retain(|(rule, hit)| {
        let Some((spans, span)) = spans.get(rule).zip(hit.span.as_ref()) else { return true };
        let next = spans.partition_point(|known| known.end <= span.start);
        spans.get(next).is_none_or(|known| known.start >= span.end)
    });
    more
}

/// A respelled line repeats the words that needed no respelling, without their context.
fn drop_echoes(hits: &mut Vec<RuleHit>) {
    let encoding = |hit: &Hit| hit.passage.as_ref().and_then(|passage| passage.encoding);
    let place = |(rule, hit): &RuleHit| (*rule, hit.file, hit.span.clone());
    let is_respelled = |(_, hit): &RuleHit| encoding(hit) == Some(Encoding::Leetspeak);
    if hits.iter().any(is_respelled) {
        let plain: HashSet<_> =
            hits.iter().filter(|(_, hit)| encoding(hit).is_none()).map(place).collect();
        hits.retain(|one| !is_respelled(one) || !plain.contains(&place(one)));
    }
}

pub(super) fn hints(file: &File, text: &str) -> Hints {
    let is_data = matches!(file.role, Role::Manifest | Role::Data)
        || file.role == Role::Memory && !file.is("md");
    let data_until =
        if is_data { text.len() } else { frontmatter(text).map_or(0, |yaml| yaml.end) };
    Hints { data_until, utf16: file.is_utf16() }
}

/// Turns the matches in one view of one layer into hits.
struct Collector<'a, 's> {
    scan: &'a mut Scan<'s>,
    layer: &'a Layer<'a>,
    /// Set while the folded view is searched.
    map: Option<&'a OffsetMap>,
    /// False once phrases are searched for.
    is_by_regex: bool,
    hits: &'a mut Vec<RuleHit>,
}

impl Sink for Collector<'_, '_> {
    fn wants(&self, rule: RuleId) -> bool {
        let when = &self.scan.rules[rule].definition.when;
        let encoding = self.layer.own_encoding();
        self.scan.applies[rule]
            && !self.scan.quota.is_closed(rule, self.layer.file)
            && when.admits(self.scan.context.subject.file(self.layer.file))
            && when.admits_payload(encoding)
    }

    fn attempt<T>(&mut self, rule: RuleId, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = self.scan.begin_rule(rule);
        let result = work(self);
        self.scan.end_rule(rule, started, 1);
        result
    }

    fn found(&mut self, rule: RuleId, found: Result<Match, GaveUp>) {
        if self.scan.quota.is_closed(rule, self.layer.file) {
            return;
        }
        self.keep(rule, found.map(|found| Some(self.hit(rule, found))));
    }

    fn sentence(&mut self, sentence: &Sentence<'_>) {
        for (rule, classifier) in &self.scan.scanner.rules.classifiers {
            if classifier.admits(sentence) && self.wants(*rule) {
                let hit = self.attempt(*rule, |this| this.classify(*rule, classifier, sentence));
                self.keep(*rule, hit);
            }
        }
    }
}

impl Collector<'_, '_> {
    fn search_indicators(&mut self, text: &str) {
        for (rule, _, list) in &self.scan.scanner.rules.indicators {
            if self.wants(*rule) {
                self.attempt(*rule, |this| {
                    list.search(text, |span| this.found_listed(*rule, span))
                });
            }
        }
    }

    /// In the folded view only what was disguised counts. The rest differs by its letter case at most.
    fn found_listed(&mut self, rule: RuleId, span: Span) {
        if self.map.is_none() || !slice(self.layer.text.raw(), self.in_raw(&span)).is_ascii() {
            self.found(rule, Ok(Match { focus: span.clone(), span }));
        }
    }

    fn keep(&mut self, rule: RuleId, hit: Result<Option<Hit>, GaveUp>) {
        match hit {
            Ok(hit) => self.scan.keep(rule, hit, self.hits),
            Err(gave_up) => {
                self.scan.give_up(Some(rule), Some(self.layer.file), &gave_up.to_string())
            }
        }
    }

    fn in_raw(&self, span: &Span) -> Span {
        self.map.map_or(span.clone(), |map| map.to_original(span))
    }

    fn hit(&self, rule: RuleId, found: Match) -> Hit {
        let span = self.in_raw(&found.span);
        let focus = self.in_raw(&found.focus);
        // A masking rule points at the value, so that two rules that see one value overlap.
        let shown = if self.scan.rules[rule].definition.mask { &focus } else { &span };
        let in_file = self.layer.span_in_file(shown.clone());
        let text = self.layer.text.clone();
        let encoding = self.layer.encoding();
        let passage = Passage { text, encoding, span, focus, folded: self.map.is_some() };
        Hit {
            file: Some(self.layer.file),
            span: Some(in_file),
            passage: Some(passage),
            is_by_regex: self.is_by_regex,
            ..Hit::default()
        }
    }

    fn classify(
        &self,
        rule: RuleId,
        classifier: &Classifier,
        sentence: &Sentence<'_>,
    ) -> Result<Option<Hit>, GaveUp> {
        let is_bounded = self.scan.scanner.prefilter == Prefilter::On;
        if is_bounded && !classifier.may_reach(sentence, self.scan.least_margin) {
            return Ok(None);
        }
        let Some((margin, why)) = classifier.judge(sentence, self.scan.least_margin)? else {
            return Ok(None);
        };
        // Apart from its surroundings, a word of a secret would slip past the masks.
        let raw = self.layer.text.raw();
        let whole = self.in_raw(&sentence.span());
        let text = slice(raw, whole.clone());
        let quoter = Quoter::with_masks(text, self.scan.scanner.masker.matches_in(text));
        let words = why.words.iter().map(|word| self.in_raw(word));
        let words: Vec<_> = words
            .map(|word| quoter.clipped(word.start - whole.start..word.end - whole.start))
            .collect();
        let detail =
            format!("Resembles {}, chiefly by the words: {}", why.family, words.join(", "));
        let focus = why.words[0].start..why.words[why.words.len() - 1].end;
        let hit = self.hit(rule, Match { span: sentence.span(), focus });
        Ok(Some(Hit { detail: Some(detail), margin: Some(margin), ..hit }))
    }
}
