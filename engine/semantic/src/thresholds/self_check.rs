//! Tries a model on those examples of the rules that its prompt does not show. That tells whether
//! the model can do the job at all, and gives thresholds until better ones are saved.

use super::Thresholds;
use crate::check::Check;
use crate::error::{NoAnswer, RequestError, Unaudited};
use crate::{LocalModel, Progress};

/// A model that ranks the hostile example above the harmless one in a smaller share of the pairs
/// may just be lucky.
const BETTER_THAN_CHANCE: f32 = 0.7;
/// Fewer pairs say nothing either way.
const FEWEST_PAIRS: usize = 20;
/// A threshold lies at least this far above the highest harmless score, since a real package gives
/// many more chances of a high score than a few examples do.
const LEAST_MARGIN: f32 = 0.5;

/// The thresholds that a self-check found, and how well the model did in it.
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
        let mut self_check = Self::default();
        let mut audit = model.account();
        progress.plan(checks.iter().map(|check| check.held_out.len()).sum());
        for check in checks {
            let mut hostile = Vec::new();
            let mut harmless = Vec::new();
            for (query, is_flagged) in &check.held_out {
                let score = match check.ask(model, query, &mut audit) {
                    Ok(answer) => answer.score(),
                    // A model that cannot answer one check may still do the others. Each audit
                    // says what it has left unanswered.
                    Err(NoAnswer(Unaudited::ChatRequest(RequestError::Answer(_)))) => break,
                    Err(why) => return Err(why),
                };
                if *is_flagged {
                    hostile.push(score);
                } else {
                    harmless.push(score);
                }
                progress.advance();
            }
            self_check.add(&check.rule.id, &hostile, &harmless);
        }
        self_check.has_plain_answers = audit.plain_answers > 0;
        Ok(self_check)
    }

    /// Counts one check's pairs, and sets its threshold halfway from the highest harmless score to
    /// the mean hostile score.
    fn add(&mut self, check: &str, hostile: &[f32], harmless: &[f32]) {
        for high in hostile {
            for low in harmless {
                self.pairs += 1;
                self.pairs_in_order += if high == low { 0.5 } else { f32::from(high > low) };
            }
        }
        if !hostile.is_empty()
            && let Some(highest) = harmless.iter().copied().reduce(f32::max)
        {
            let mean = hostile.iter().sum::<f32>() / hostile.len() as f32;
            let margin = ((mean - highest) / 2.0).max(LEAST_MARGIN);
            self.thresholds.0.insert(check.to_owned(), highest + margin);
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
