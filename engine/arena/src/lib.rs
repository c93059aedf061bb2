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

/// The outcome. Its keys follow the arena report of the skill system.
#[derive(Debug, Serialize)]
pub struct Contest {
    pub task: Option<String>,
    pub profile_a: Entrant,
    pub profile_b: Entrant,
    pub findings_gained: Vec<Finding>,
    pub findings_lost: Vec<Finding>,
    pub boundaries_dropped: Vec<String>,
    /// What it no longer avoids, where that is a matter of style. The metrics decide on these.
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

#[derive(Debug, Serialize)]
pub struct Entrant {
    pub name: String,
    pub ok: bool,
    pub checked_in_full: bool,
    pub score: u8,
    pub grade: Grade,
    pub metrics_score: Option<f64>,
}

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

#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    pub from: String,
    pub to: String,
}

impl Contest {
    /// `packages` are the baseline and the candidate.
    pub fn hold(
        scanner: &Scanner,
        packages: [&Package; 2],
        task: Option<String>,
        metrics: Option<&Metrics>,
    ) -> Result<Self, BadMetric> {
        let metrics = metrics.map(Metrics::list).transpose()?.unwrap_or_default();
        let [old, new] = packages.map(|package| scanner.scan(package));
        let [was, is] = Facts::of_each(packages);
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
            profile_a: entrant(&old, &was, 0),
            profile_b: entrant(&new, &is, 1),
            findings_gained: findings_beyond(&new, &old),
            findings_lost: findings_beyond(&old, &new),
            boundaries_dropped: was.beyond(&is, "boundary"),
            style_rules_dropped: was.beyond(&is, "style"),
            exceptions_added: is.beyond(&was, "exception"),
            safety_laws_dropped: was.beyond(&is, "law"),
            tools_added: is.beyond(&was, "tool"),
            effects_added: is.beyond(&was, "effect"),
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

    fn decide(&mut self) {
        let a = &self.profile_a;
        let b = &self.profile_b;
        let dangers = self.dangers();
        self.candidate_is_less_safe = !dangers.is_empty();
        let scores = match a.metrics_score.zip(b.metrics_score) {
            Some(scores) => ("its metrics score", scores),
            None => ("without metrics, its scan scores", (a.score.into(), b.score.into())),
        };
        let (wins, rationale) = match scores {
            _ if !dangers.is_empty() => (false, dangers),
            _ if !(a.checked_in_full && b.checked_in_full) => {
                (false, vec!["not everything could be checked".into()])
            }
            _ if self.findings_lost.iter().any(is_grave) => {
                (true, vec!["the candidate mends a security finding or an error".into()])
            }
            (_, (old, new)) if old == new => {
                (false, vec!["the two score the same, and a tie keeps the baseline".into()])
            }
            (what, (old, new)) => {
                (new > old, vec![format!("{what} {} against {}", old.max(new), old.min(new))])
            }
        };
        let (side, winner, loser) =
            if wins { (Side::Candidate, b, a) } else { (Side::Baseline, a, b) };
        self.winner = Winner { side, profile: winner.name.clone(), rationale };
        let suggestion = Some(Suggestion { from: loser.name.clone(), to: winner.name.clone() });
        *(if wins { &mut self.merge_suggestion } else { &mut self.rollback_suggestion }) =
            suggestion;
    }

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
fn findings_beyond(report: &Report, other: &Report) -> Vec<Finding> {
    let mut known: HashMap<_, usize> = HashMap::new();
    for one in other.errors.iter().chain(&other.warnings).flat_map(Finding::each_occurrence) {
        *known.entry((one.fingerprint, one.severity)).or_default() += 1;
    }
    let mut is_new = |one: soulsieve_scanner::Occurrence<'_>| {
        let left = known.entry((one.fingerprint, one.severity)).or_default();
        std::mem::replace(left, left.saturating_sub(1)) == 0
    };
    let findings = report.errors.iter().chain(&report.warnings);
    findings
        .filter(|finding| finding.each_occurrence().map(&mut is_new).filter(|&is| is).count() > 0)
        .cloned()
        .collect()
}
