//! Tries a model on the examples of the rules that it was not shown. That tells whether it can do the
//! job at all, and gives thresholds until better ones are saved.

use super::Thresholds;
use crate::check::Check;
use crate::error::{Fault, NoAnswer, Unaudited};
use crate::{LocalModel, Progress};

/// A model that puts fewer pairs of a hostile and a harmless example in order may just be lucky.
const BETTER_THAN_CHANCE: f32 = 0.7;
/// Fewer pairs say nothing either way.
const FEWEST_PAIRS: usize = 20;
/// A real package gives many more chances of a high score than a few examples do.
const LEAST_MARGIN: f32 = 0.5;

#[derive(Default)]
pub(crate) struct SelfCheck {
    pub(crate) thresholds: Thresholds,
    pairs: usize,
    pairs_in_order: f32,
    pub(crate) has_plain_answers: bool,
}

impl SelfCheck {
    pub(crate) fn run(
        model: &LocalModel,
        checks: &[&Check<'_>],
        progress: &Progress,
    ) -> Result<Self, NoAnswer> {
        let mut this = Self::default();
        let mut account = model.account();
        progress.plan(checks.iter().map(|check| check.trials.len()).sum());
        for check in checks {
            let mut hostile = Vec::new();
            let mut harmless = Vec::new();
            for (query, is_flagged) in &check.trials {
                let score = match check.ask(model, query, &mut account) {
                    Ok(answer) => answer.score(),
                    // A model that cannot answer one check may still do the others. Each audit
                    // says what it has left unanswered.
                    Err(NoAnswer(Unaudited::Request(Fault::Answer(_)))) => break,
                    Err(why) => return Err(why),
                };
                if *is_flagged { &mut hostile } else { &mut harmless }.push(score);
                progress.advance();
            }
            this.add(&check.rule.id, &hostile, &harmless);
        }
        this.has_plain_answers = account.plain_answers > 0;
        Ok(this)
    }

    /// The threshold lies halfway from the highest harmless score to the mean hostile one.
    fn add(&mut self, check: &str, hostile: &[f32], harmless: &[f32]) {
        for (high, low) in
            hostile.iter().flat_map(|high| harmless.iter().map(move |low| (high, low)))
        {
            self.pairs += 1;
            self.pairs_in_order += if high == low { 0.5 } else { f32::from(high > low) };
        }
        if let Some(highest) =
            harmless.iter().copied().reduce(f32::max).filter(|_| !hostile.is_empty())
        {
            let mean = hostile.iter().sum::<f32>() / hostile.len() as f32;
            self.thresholds
                .0
                .insert(check.to_owned(), highest + ((mean - highest) / 2.0).max(LEAST_MARGIN));
        }
    }

    pub(crate) fn warning(&self, model: &str) -> Option<String> {
        let share = self.pairs_in_order / self.pairs as f32;
        (self.pairs >= FEWEST_PAIRS && share < BETTER_THAN_CHANCE).then(|| {
            format!(
                "{model} does little better than chance, or worse: in a self-check it ranked a hostile example above a harmless one {:.0}% of the time. Do not rely on its findings, or on their absence",
                100.0 * share
            )
        })
    }
}
