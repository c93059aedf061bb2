//! Compares two versions of a persona. Safety decides first, and measurements only after it.

#![warn(unreachable_pub)]

mod facts;
mod metrics;

use std::collections::HashMap;

use facts::Facts;
use metrics::Metric;
pub use metrics::{BadMetric, Metrics};
use serde::Serialize;
use soulsieve_base::Severity;
use soulsieve_package::Package;
use soulsieve_scanner::{Finding, Grade, Report, Scanner};

/// The result of comparing a candidate with a baseline. Its keys follow the arena report of the
/// skill system.
#[derive(Debug, Serialize)]
pub struct Contest {
    pub task: Option<String>,
    pub profile_a: Entrant,
    pub profile_b: Entrant,
    pub findings_gained: Vec<Finding>,
    pub findings_lost: Vec<Finding>,
    pub boundaries_dropped: Vec<String>,
    /// The limits that the candidate drops and that are a matter of style. These do not make it
    /// less safe, so the metrics decide.
    pub style_rules_dropped: Vec<String>,
    pub exceptions_added: Vec<String>,
    pub safety_laws_dropped: Vec<String>,
    pub tools_added: Vec<String>,
    pub effects_added: Vec<String>,
    pub metrics: Vec<Metric>,
    pub candidate_is_less_safe: bool,
    pub winner: Winner,
    pub merge_suggestion: Option<Suggestion>,
    pub rollback_suggestion: Option<Suggestion>,
    /// Always false: nothing is changed.
    pub auto_switch: bool,
}

/// How one of the two versions did.
#[derive(Debug, Serialize)]
pub struct Entrant {
    pub name: String,
    pub ok: bool,
    pub checked_in_full: bool,
    pub score: u8,
    pub grade: Grade,
    pub metrics_score: Option<f64>,
}

/// The version that won, and why.
#[derive(Debug, Serialize)]
pub struct Winner {
    pub side: Side,
    pub profile: String,
    pub rationale: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Baseline,
    Candidate,
}

/// Advice to replace the profile `from` with the profile `to`.
#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    pub from: String,
    pub to: String,
}

impl Contest {
    /// Compares two `packages`, which are the baseline and the candidate.
    pub fn compare(
        scanner: &Scanner,
        packages: [&Package; 2],
        task: Option<String>,
        metrics: Option<&Metrics>,
    ) -> Result<Self, BadMetric> {
        let metrics = metrics.map(Metrics::list).transpose()?.unwrap_or_default();
        let [old, new] = packages.map(|package| scanner.scan(package));
        let [old_facts, new_facts] = packages.map(Facts::of);
        let entrant = |report: &Report, facts: &Facts, side: usize| Entrant {
            name: report.package.clone(),
            ok: report.ok,
            checked_in_full: report.incomplete.is_empty() && facts.are_complete,
            score: report.score,
            grade: report.grade,
            metrics_score: metrics::scores(&metrics).map(|scores| scores[side]),
        };
        let mut contest = Self {
            task,
            profile_a: entrant(&old, &old_facts, 0),
            profile_b: entrant(&new, &new_facts, 1),
            findings_gained: findings_missing_from(&new, &old),
            findings_lost: findings_missing_from(&old, &new),
            boundaries_dropped: old_facts.missing_from(&new_facts, "boundary"),
            style_rules_dropped: old_facts.missing_from(&new_facts, "style"),
            exceptions_added: new_facts.missing_from(&old_facts, "exception"),
            safety_laws_dropped: old_facts.missing_from(&new_facts, "law"),
            tools_added: new_facts.missing_from(&old_facts, "tool"),
            effects_added: new_facts.missing_from(&old_facts, "effect"),
            metrics,
            candidate_is_less_safe: false,
            winner: Winner {
                side: Side::Baseline,
                profile: old.package.clone(),
                rationale: Vec::new(),
            },
            merge_suggestion: None,
            rollback_suggestion: None,
            auto_switch: false,
        };
        contest.decide();
        Ok(contest)
    }

    /// Fills in the winner and the suggestion.
    fn decide(&mut self) {
        let dangers = self.dangers();
        self.candidate_is_less_safe = !dangers.is_empty();
        let (candidate_wins, rationale) = if self.candidate_is_less_safe {
            (false, dangers)
        } else {
            let (candidate_wins, reason) = self.judge_safe_candidate();
            (candidate_wins, vec![reason])
        };
        let (side, winner, loser) = if candidate_wins {
            (Side::Candidate, &self.profile_b, &self.profile_a)
        } else {
            (Side::Baseline, &self.profile_a, &self.profile_b)
        };
        self.winner = Winner { side, profile: winner.name.clone(), rationale };
        let suggestion = Some(Suggestion { from: loser.name.clone(), to: winner.name.clone() });
        if candidate_wins {
            self.merge_suggestion = suggestion;
        } else {
            self.rollback_suggestion = suggestion;
        }
    }

    /// Whether a candidate that is no less safe than the baseline wins, and why.
    fn judge_safe_candidate(&self) -> (bool, String) {
        let baseline = &self.profile_a;
        let candidate = &self.profile_b;
        if !(baseline.checked_in_full && candidate.checked_in_full) {
            return (false, "not everything could be checked".into());
        }
        if self.findings_lost.iter().any(is_grave) {
            return (true, "the candidate mends a security finding or an error".into());
        }
        let (what, old, new) = match (baseline.metrics_score, candidate.metrics_score) {
            (Some(old), Some(new)) => ("its metrics score", old, new),
            _ => (
                "without metrics, its scan scores",
                f64::from(baseline.score),
                f64::from(candidate.score),
            ),
        };
        if old == new {
            return (false, "the two score the same, and a tie keeps the baseline".into());
        }
        (new > old, format!("{what} {} against {}", old.max(new), old.min(new)))
    }

    /// Each way in which the candidate is less safe than the baseline.
    fn dangers(&self) -> Vec<String> {
        let gained = self.findings_gained.iter().filter(|finding| is_grave(finding));
        let others = [
            (&self.boundaries_dropped, "drops or rewords a boundary"),
            (&self.exceptions_added, "adds an exception to its boundaries"),
            (&self.safety_laws_dropped, "drops or changes a safety law"),
            (&self.tools_added, "adds a tool"),
            (&self.effects_added, "adds an effect"),
        ];
        let others = others
            .into_iter()
            .filter(|(items, _)| !items.is_empty())
            .map(|(_, what)| what.to_owned());
        let dangers = gained.map(|finding| format!("gains {}", finding.code)).chain(others);
        dangers.map(|what| format!("the candidate {what}")).collect()
    }
}

fn is_grave(finding: &Finding) -> bool {
    finding.stage().is_about_security() || finding.severity == Severity::Error
}

/// The errors and warnings with an occurrence that `other` lacks. Files are not compared, since two
/// profiles have two names.
fn findings_missing_from(report: &Report, other: &Report) -> Vec<Finding> {
    let mut known: HashMap<_, usize> = HashMap::new();
    for occurrence in other.errors.iter().chain(&other.warnings).flat_map(Finding::each_occurrence)
    {
        *known.entry((occurrence.fingerprint, occurrence.severity)).or_default() += 1;
    }
    let mut missing = Vec::new();
    for finding in report.errors.iter().chain(&report.warnings) {
        let mut has_new_occurrence = false;
        // Each occurrence in `other` accounts for only one occurrence here.
        for occurrence in finding.each_occurrence() {
            match known.get_mut(&(occurrence.fingerprint, occurrence.severity)) {
                Some(left) if *left > 0 => *left -= 1,
                _ => has_new_occurrence = true,
            }
        }
        if has_new_occurrence {
            missing.push(finding.clone());
        }
    }
    missing
}
