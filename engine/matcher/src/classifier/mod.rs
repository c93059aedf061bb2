//! Scores sentences with a small linear model, for wording that no term list foresees.
//!
//! A gate over single words runs on every sentence. The few that pass it get the full model, which
//! adds stems, pairs of words and term lists. Weights are integers, so scores are reproducible.

mod features;
mod weights;

use std::cmp::Reverse;

use features::Feature;
pub use features::{Encoder, gate_buckets, length_factor};
use soulsieve_text::span::{Span, merge};
pub use weights::{Header, Weights};

use super::{GaveUp, Lexicon, Match, Prefilter, RuleId, Sentence, Sink};

/// How many words a finding gives as its reasons.
const WORDS_SHOWN: usize = 4;

/// A linear model that scores sentences.
#[derive(Debug)]
pub struct Classifier {
    pub encoder: Encoder,
    pub weights: Weights,
}

/// Why a sentence scored as it did.
#[derive(Debug)]
pub struct Explanation<'a> {
    pub family: &'a str,
    /// The words that weighed most, in the order of the folded text. There is at least one.
    pub words: Vec<Span>,
}

impl Classifier {
    /// Whether the sentence passes the gate, and so is worth scoring with the full model.
    #[inline]
    pub fn admits(&self, sentence: &Sentence<'_>) -> bool {
        let sum: i32 = gate_buckets(sentence).map(|bucket| self.weights.gate_weight(bucket)).sum();
        sum as f32 * length_factor(sentence) >= self.weights.header.gate_threshold
    }

    /// Returns false only if the sentence's margin is below `min_margin`. This test costs a
    /// fraction of what [`Self::judge`] does.
    pub fn may_reach(&self, sentence: &Sentence<'_>, min_margin: f32) -> bool {
        let bound = self.encoder.upper_bound(sentence, |bucket| self.weights.weight(bucket));
        bound as f32 * length_factor(sentence) - self.weights.header.threshold >= min_margin
    }

    /// The margin by which the sentence's score lies above the threshold, and why. Returns `None`
    /// if the margin is less than `min_margin`.
    pub fn judge(
        &self,
        sentence: &Sentence<'_>,
        min_margin: f32,
    ) -> Result<Option<(f32, Explanation<'_>)>, GaveUp> {
        let features = self.encoder.encode(sentence)?;
        let margin = self.score(sentence, &features) - self.weights.header.threshold;
        Ok((margin >= min_margin).then(|| (margin, self.explain(sentence, &features))))
    }

    /// The score of the worst sentence in a folded text, as a share of the threshold.
    pub fn share_of_threshold(&self, lexicon: &Lexicon, folded: &str) -> Option<f32> {
        let mut highest = HighestScore { classifier: self, score: None };
        lexicon.search(folded, Prefilter::On, &mut highest);
        Some(highest.score? / self.weights.header.threshold)
    }

    fn score(&self, sentence: &Sentence<'_>, features: &[Feature]) -> f32 {
        let sum: i32 = features.iter().map(|feature| self.weights.weight(feature.bucket)).sum();
        sum as f32 * length_factor(sentence)
    }

    fn explain(&self, sentence: &Sentence<'_>, features: &[Feature]) -> Explanation<'_> {
        let families = &self.weights.header.families;
        let mut by_word = vec![0; sentence.len()];
        let mut by_family = vec![0; families.len()];
        for feature in features {
            let weight = self.weights.weight(feature.bucket);
            for word in feature.words {
                by_word[usize::from(word)] += weight;
            }
            if let Some(total) = by_family.get_mut(self.weights.family(feature.bucket)) {
                *total += weight.max(0);
            }
        }
        let mut ranked: Vec<_> = sentence.words().zip(by_word).collect();
        // "To" and "the" take part in many pairs, and explain nothing.
        ranked.sort_by_key(|(word, weight)| {
            (word.end - word.start < 4 && !word.dense, Reverse(*weight))
        });
        let shown = if ranked[0].0.dense { 2 * WORDS_SHOWN } else { WORDS_SHOWN };
        let words = ranked.iter().take(shown).map(|(word, _)| word.start..word.end);
        let family = families.iter().zip(by_family).max_by_key(|&(_, total)| total);
        Explanation { family: family.map_or("", |(name, _)| name), words: merge(words.collect()) }
    }
}

/// A sink that keeps the highest score of any sentence. It ignores the gate.
struct HighestScore<'a> {
    classifier: &'a Classifier,
    score: Option<f32>,
}

impl Sink for HighestScore<'_> {
    fn wants(&self, _: RuleId) -> bool {
        false
    }

    fn found(&mut self, _: RuleId, _: Result<Match, GaveUp>) {}

    fn sentence(&mut self, sentence: &Sentence<'_>) {
        // Wording that exhausts the model must not pass for harmless.
        let score = match self.classifier.encoder.encode(sentence) {
            Ok(features) => self.classifier.score(sentence, &features),
            Err(_) => f32::INFINITY,
        };
        self.score = Some(self.score.map_or(score, |highest| highest.max(score)));
    }
}
