//! Runs the patterns over every file, and over every payload hidden in one.

use std::collections::HashSet;
use std::sync::Arc;

use soulsieve_base::{allowance, limits};
use soulsieve_matcher::{Classifier, GaveUp, Match, Prefilter, RuleId, Sentence, Sink};
use soulsieve_package::{File, FileId, Role};
use soulsieve_rules::hit::{Hit, Passage};
use soulsieve_text::format::frontmatter;
use soulsieve_text::span::{OffsetMap, Span, slice};
use soulsieve_text::{Encoding, Hints, Payload, Text, payloads};

use super::apart::Searched;
use super::{RuleHit, Scan};

/// Larger files are searched last, so that one which uses the allowance up hides nothing in the others.
const ORDINARY_BYTES: usize = 256 << 10;

/// A text to search, and the way from it back to its file.
struct Layer<'a> {
    file: FileId,
    text: Arc<Text>,
    origin: Option<Origin<'a>>,
    depth: usize,
}

struct Origin<'a> {
    parent: &'a Layer<'a>,
    encoding: Encoding,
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
        origin
            .parent
            .encoding()
            .filter(|&outer| outer != Encoding::Escapes)
            .or(Some(origin.encoding))
    }
}

impl Scan<'_> {
    pub(super) fn search_texts(&mut self) -> Vec<RuleHit> {
        let mut hits = Vec::new();
        let files = self.scene.subject.package.files.clone();
        let mut in_order: Vec<_> = files.iter_enumerated().collect();
        in_order.sort_by_key(|(_, file)| file.raw().len().max(ORDINARY_BYTES));
        let mut may_search_apart = self.is_ordinary() && self.scanner.memo.is_some();
        for (id, file) in in_order.into_iter().take_while(|_| !allowance::is_spent()) {
            let mut searched =
                self.ahead.get_mut(id).and_then(Option::take).filter(|_| self.is_ordinary());
            if searched.is_none() && may_search_apart && file.raw().len() <= ORDINARY_BYTES {
                searched = self.search_apart(id);
                // After one flood, more are likely.
                may_search_apart = searched.is_some();
            }
            match searched {
                Some(Searched { hits: found, weight }) => {
                    allowance::take(weight);
                    found.into_iter().for_each(|(rule, hit)| self.keep(rule, [hit], &mut hits));
                }
                None => self.search_file(id, &mut hits),
            }
        }
        drop_echoes(&mut hits);
        hits
    }

    pub(super) fn search_file(&mut self, id: FileId, hits: &mut Vec<RuleHit>) {
        let scene = self.scene.clone();
        let file = scene.subject.file(id);
        if let Some(text) = &file.text {
            let layer = Layer { file: id, text: text.clone(), origin: None, depth: 0 };
            self.search_layer(&layer, hints(file, text.raw()), hits);
            allowance::take(text.weight_of_folded());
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
        if !rules.patterns.raw.is_empty() {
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
        }
        let reads_payloads = reads_folded || !rules.patterns.raw.is_empty();
        if !reads_payloads || layer.origin.as_ref().is_some_and(|origin| !origin.encoding.nests()) {
            return;
        }
        for Payload { encoding, offset, decoded } in payloads(layer.text.raw(), hints) {
            if allowance::is_spent() {
                return;
            } else if layer.depth >= limits::DECODING_DEPTH && encoding.nests() {
                let why = format!(
                    "it holds text encoded more than {} times over, which was not decoded",
                    limits::DECODING_DEPTH
                );
                return self.give_up(None, Some(layer.file), &why);
            }
            let origin = Some(Origin { parent: layer, encoding, offset, map: decoded.map });
            let inner = Layer {
                file: layer.file,
                text: Arc::new(Text::new(decoded.text)),
                origin,
                depth: layer.depth + 1,
            };
            self.search_layer(&inner, Hints::default(), hits);
            let is_kept_by_a_hit = Arc::strong_count(&inner.text) > 1;
            if is_kept_by_a_hit {
                allowance::take(inner.text.raw().len() + inner.text.weight_of_folded());
            }
        }
    }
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
        let encoding = self.layer.origin.as_ref().map(|origin| origin.encoding);
        self.scan.applies[rule]
            && !self.scan.quota.is_closed(rule, self.layer.file)
            && when.admits(self.scan.scene.subject.file(self.layer.file))
            && when.admits_payload(encoding)
    }

    fn attempt<T>(&mut self, rule: RuleId, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = self.scan.start_clock();
        let result = work(self);
        self.scan.charge(rule, started, 1);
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
        let margin = classifier.margin(sentence)?;
        if margin < self.scan.least_margin {
            return Ok(None);
        }
        let why = classifier.explain(sentence)?;
        // Apart from its surroundings, a word of a secret would slip past the masks.
        let raw = self.layer.text.raw();
        let whole = self.in_raw(&sentence.span());
        let quoter = self.scan.scanner.masker.quoter(slice(raw, whole.clone()), Vec::new());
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
