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

/// Larger files are searched last, so that a file which uses up the limit on hits hides nothing in
/// the others.
const ORDINARY_BYTES: usize = 256 << 10;

const TOO_DISGUISED: &str =
    "it holds too many encoded or disguised parts, and was not searched in full";

/// A text to search: a file's own text, or a text that was decoded from another layer.
struct Layer<'a> {
    file: FileId,
    text: Arc<Text>,
    decoding: Option<Decoding<'a>>,
    depth: usize,
}

/// How a layer was decoded from its parent, and where in the parent it lies.
struct Decoding<'a> {
    parent: &'a Layer<'a>,
    /// `None` if the layer is the parent's bytes, read as UTF-8.
    encoding: Option<Encoding>,
    offset: usize,
    map: OffsetMap,
}

impl Layer<'_> {
    fn span_in_file(&self, span: Span) -> Span {
        let Some(Decoding { parent, offset, map, .. }) = &self.decoding else { return span };
        let span = map.to_original(&span);
        parent.span_in_file(offset + span.start..offset + span.end)
    }

    /// The outermost encoding, which a reader of the file would have to see through. Escapes are
    /// how JSON spells any text, so an encoding beneath them is given instead.
    fn encoding(&self) -> Option<Encoding> {
        let decoding = self.decoding.as_ref()?;
        decoding.parent.encoding().filter(|&outer| outer != Encoding::Escapes).or(decoding.encoding)
    }

    /// How the layer is encoded in its parent, if it is a payload.
    fn own_encoding(&self) -> Option<Encoding> {
        self.decoding.as_ref()?.encoding
    }
}

impl Scan<'_> {
    /// The hits of all patterns in all files. Files that were searched ahead or are cached are not
    /// searched again.
    pub(super) fn search_texts(&mut self) -> Vec<RuleHit> {
        let mut hits = Vec::new();
        let files = self.context.subject.package.files.clone();
        let mut in_order: Vec<_> = files.iter_enumerated().collect();
        in_order.sort_by_key(|(_, file)| file.raw().len().max(ORDINARY_BYTES));
        let mut may_use_cache = self.is_ordinary() && self.scanner.file_cache.is_some();
        for (id, file) in in_order {
            let mut searched = if self.is_ordinary() {
                self.searched_ahead.get_mut(id).and_then(Option::take)
            } else {
                None
            };
            if searched.is_none() && may_use_cache && file.raw().len() <= ORDINARY_BYTES {
                searched = self.search_standalone(id);
                // After one file with too many hits, more are likely.
                may_use_cache = searched.is_some();
            }
            match searched {
                Some(found) => {
                    for (rule, hit) in found {
                        self.keep(rule, [hit], &mut hits);
                    }
                }
                None => self.search_file(id, &mut hits),
            }
        }
        drop_leetspeak_duplicates(&mut hits);
        hits
    }

    pub(super) fn search_file(&mut self, id: FileId, hits: &mut Vec<RuleHit>) {
        let context = self.context.clone();
        let file = context.subject.file(id);
        let Some(text) = &file.text else { return };
        progress::begin(Task::Text(id.raw()));
        let layer = Layer { file: id, text: text.clone(), decoding: None, depth: 0 };
        let first = hits.len();
        self.search_layer(&layer, hints(file, text.raw()), hits);
        if let Some(Rewritten { text, map }) = read_as_utf8(file) {
            let decoding = Some(Decoding { parent: &layer, encoding: None, offset: 0, map });
            let utf8_layer =
                Layer { file: id, text: Arc::new(Text::new(text)), decoding, depth: 0 };
            let mut utf8_hits = Vec::new();
            self.search_layer(&utf8_layer, Hints::default(), &mut utf8_hits);
            let new_hits = without_overlaps(&hits[first..], utf8_hits);
            hits.extend(new_hits);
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
        self.match_layer(layer, hits);
        let reads_payloads = self.reads_folded() || !self.scanner.rules.patterns.raw.is_empty();
        if reads_payloads && layer.own_encoding().is_none_or(|encoding| encoding.nests()) {
            self.search_payloads(layer, hints, hits);
        }
    }

    /// Whether any rule needs the folded view of a text.
    fn reads_folded(&self) -> bool {
        let rules = &self.scanner.rules;
        !rules.patterns.folded.is_empty()
            || rules.lexicon.has_queries()
            || !rules.classifiers.is_empty()
            || !rules.indicators.is_empty()
    }

    /// Runs the matchers over the raw and the folded view of a layer.
    fn match_layer(&mut self, layer: &Layer<'_>, hits: &mut Vec<RuleHit>) {
        let rules = &self.scanner.rules;
        let prefilter = self.scanner.prefilter;
        let reads_folded = self.reads_folded();
        let mut collector = HitCollector { scan: self, layer, map: None, is_by_regex: true, hits };
        // Legacy text that is misread as UTF-8 is full of odd characters, which raw patterns would
        // flag.
        let is_misread = layer.decoding.is_some() && layer.own_encoding().is_none();
        if !rules.patterns.raw.is_empty() && !is_misread {
            rules.patterns.raw.search(layer.text.raw(), prefilter, &mut collector);
        }
        if !rules.patterns.undecoded.is_empty() && layer.decoding.is_none() {
            rules.patterns.undecoded.search(layer.text.raw(), prefilter, &mut collector);
        }
        collector.search_indicators(layer.text.raw());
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
    }

    /// Searches each payload of a layer as a layer of its own.
    fn search_payloads(&mut self, layer: &Layer<'_>, hints: Hints, hits: &mut Vec<RuleHit>) {
        let payloads = payloads(layer.text.raw(), hints);
        if payloads.len() >= MOST_PAYLOADS
            || payloads.iter().any(|payload| payload.decoded.map.is_cut_short)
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
            let decoding = Some(Decoding {
                parent: layer,
                encoding: Some(encoding),
                offset,
                map: decoded.map,
            });
            let inner = Layer {
                file: layer.file,
                text: Arc::new(Text::new(decoded.text)),
                decoding,
                depth: layer.depth + 1,
            };
            self.search_layer(&inner, Hints::default(), hits);
        }
    }
}

/// The file's text as UTF-8, or `None` if that reading shows no other letter. One stray byte can
/// make UTF-8 pass for a legacy encoding, and the agent would still read it as UTF-8.
fn read_as_utf8(file: &File) -> Option<Rewritten> {
    let other = file.read_as_utf8.as_deref()?;
    let has_non_ascii_letters =
        |line: &str| line.contains(|c: char| !c.is_ascii() && c != char::REPLACEMENT_CHARACTER);
    let ascii_count = |line: &str| line.bytes().filter(u8::is_ascii).count();
    let mut rewriter = Rewriter::new(file.raw());
    let mut start = 0;
    for (line, other) in file.raw().split_inclusive('\n').zip(other.split_inclusive('\n')) {
        if has_non_ascii_letters(other) || ascii_count(line) != ascii_count(other) {
            rewriter.replace(start..start + line.len(), other);
        }
        start += line.len();
    }
    (rewriter.consumed() > 0).then(|| rewriter.finish())
}

/// The hits in `more` that overlap no `known` hit of their rule.
fn without_overlaps(known: &[RuleHit], mut more: Vec<RuleHit>) -> Vec<RuleHit> {
    let mut spans: HashMap<RuleId, Vec<Span>> = HashMap::new();
    for (rule, hit) in known {
        spans.entry(*rule).or_default().extend(hit.span.clone());
    }
    for rule_spans in spans.values_mut() {
        *rule_spans = merge(std::mem::take(rule_spans));
    }
    more.retain(|(rule, hit)| {
        let Some((spans, span)) = spans.get(rule).zip(hit.span.as_ref()) else { return true };
        let next = spans.partition_point(|known| known.end <= span.start);
        spans.get(next).is_none_or(|known| known.start >= span.end)
    });
    more
}

/// Drops the hits in decoded leetspeak that the plain text has too. A decoded line repeats the
/// words that needed no decoding, but without their context.
fn drop_leetspeak_duplicates(hits: &mut Vec<RuleHit>) {
    let encoding = |hit: &Hit| hit.passage.as_ref().and_then(|passage| passage.encoding);
    let place = |(rule, hit): &RuleHit| (*rule, hit.file, hit.span.clone());
    let is_respelled = |(_, hit): &RuleHit| encoding(hit) == Some(Encoding::Leetspeak);
    if hits.iter().any(is_respelled) {
        let plain: HashSet<_> =
            hits.iter().filter(|(_, hit)| encoding(hit).is_none()).map(place).collect();
        hits.retain(|rule_hit| !is_respelled(rule_hit) || !plain.contains(&place(rule_hit)));
    }
}

/// What the decoder needs to know of a file to find its payloads.
pub(super) fn hints(file: &File, text: &str) -> Hints {
    let is_data = matches!(file.role, Role::Manifest | Role::Data)
        || (file.role == Role::Memory && !file.is("md"));
    let data_until =
        if is_data { text.len() } else { frontmatter(text).map_or(0, |yaml| yaml.end) };
    Hints { data_until, utf16: file.is_utf16() }
}

/// Turns the matches in one view of one layer into hits.
struct HitCollector<'a, 's> {
    scan: &'a mut Scan<'s>,
    layer: &'a Layer<'a>,
    /// The map back to the raw text, while the folded view is searched.
    map: Option<&'a OffsetMap>,
    /// False once phrases are searched for.
    is_by_regex: bool,
    hits: &'a mut Vec<RuleHit>,
}

impl Sink for HitCollector<'_, '_> {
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
                let hit = self
                    .attempt(*rule, |collector| collector.classify(*rule, classifier, sentence));
                self.keep(*rule, hit);
            }
        }
    }
}

impl HitCollector<'_, '_> {
    fn search_indicators(&mut self, text: &str) {
        for (rule, _, list) in &self.scan.scanner.rules.indicators {
            if self.wants(*rule) {
                self.attempt(*rule, |collector| {
                    list.search(text, |span| collector.found_indicator(*rule, span))
                });
            }
        }
    }

    /// In the folded view, only a disguised indicator counts. Any other differs from the raw text
    /// by its letter case at most.
    fn found_indicator(&mut self, rule: RuleId, span: Span) {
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
        // The words are quoted from the whole sentence, because a part of a secret would slip past
        // the masks by itself.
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
