//! Turns training text into features, by the same pass that a scan makes.

use soulsieve_matcher::{
    Encoder, GaveUp, Match, Prefilter, RuleId, Sentence, Sink, gate_buckets, length_factor,
};
use soulsieve_scanner::Scanner;

use super::linear::Features;

/// A sentence as the gate and as the full model see it.
pub(super) type Encoded = [Features; 2];

/// Encodes each sentence of a folded text for the scanner's only classifier.
pub(super) fn encode(scanner: &Scanner, folded: &str) -> Vec<Encoded> {
    let (_, classifier) = &scanner.rules.classifiers[0];
    let mut collector = Collector { encoder: &classifier.encoder, sentences: Vec::new() };
    scanner.rules.lexicon.search(folded, Prefilter::On, &mut collector);
    collector.sentences
}

struct Collector<'a> {
    encoder: &'a Encoder,
    sentences: Vec<Encoded>,
}

impl Sink for Collector<'_> {
    fn found(&mut self, _: RuleId, _: Result<Match, GaveUp>) {}

    fn sentence(&mut self, sentence: &Sentence<'_>) {
        let Ok(features) = self.encoder.encode(sentence) else { return };
        let value = length_factor(sentence);
        let for_gate = Features { buckets: gate_buckets(sentence).collect(), value };
        let for_model =
            Features { buckets: features.iter().map(|feature| feature.bucket).collect(), value };
        self.sentences.push([for_gate, for_model]);
    }
}
