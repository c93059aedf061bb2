//! What a change of rules does to real packages.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use soulsieve_scanner::{Finding, Grade, Report};

/// The difference between two reports on each of many packages.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Impact {
    /// How many packages were compared.
    pub packages: usize,
    /// The packages that were `ok`, and no longer are.
    pub newly_failing: Vec<String>,
    /// The packages that have become `ok`.
    pub newly_passing: Vec<String>,
    /// How many packages went from one grade to another.
    pub grade_moves: Vec<Movement>,
    /// The impact of each rule whose findings differ.
    pub rules: BTreeMap<String, RuleImpact>,
    /// How many packages one of the two versions could not check in full.
    pub incomplete: usize,
    /// For each rule that could not finish under the new version: the first package, and why.
    pub unfinished: BTreeMap<String, (String, String)>,
    /// How many packages have a finding that is new, or graver than it was.
    pub newly_flagged: usize,
    /// How many samples of each kind a rule keeps.
    #[serde(skip)]
    samples: usize,
}

/// Packages that went from one grade to another.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Movement {
    pub from: Grade,
    pub to: Grade,
    pub packages: usize,
}

/// How the findings of one rule differ. A finding is one rule in one file.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RuleImpact {
    /// Findings that only the new version has.
    pub gained: usize,
    /// Findings that only the old version has.
    pub lost: usize,
    /// Findings that both have, with another severity.
    pub regraded: usize,
    /// A few of each kind, from different packages, chosen by a hash of their names.
    pub samples: Vec<Sample>,
}

/// One finding that differs.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// How it differs.
    pub change: FindingChange,
    /// The package's name.
    pub package: String,
    /// As the new version has it, unless it was lost.
    pub finding: Finding,
}

/// How a finding differs between the two versions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingChange {
    Gained,
    Lost,
    Regraded,
}

impl std::fmt::Display for FindingChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl RuleImpact {
    /// Keeps the sample if it is among the `limit` samples of its kind with the lowest hashes. The
    /// first packages of a registry are alike, and a hash spreads the choice over all of it.
    fn offer(&mut self, sample: Sample, limit: usize) {
        let rank =
            |sample: &Sample| (sample.change, *blake3::hash(sample.package.as_bytes()).as_bytes());
        let change = sample.change;
        if let Err(place) = self.samples.binary_search_by_key(&rank(&sample), rank) {
            self.samples.insert(place, sample);
        }
        let first = self.samples.partition_point(|sample| sample.change < change);
        if self.samples.get(first + limit).is_some_and(|sample| sample.change == change) {
            self.samples.remove(first + limit);
        }
    }
}

impl Impact {
    /// Makes an empty impact, which keeps up to `samples` samples of each kind of change for each
    /// rule.
    pub fn new(samples: usize) -> Self {
        Self { samples, ..Self::default() }
    }

    /// Counts one package, from its report under the old rules and under the new.
    pub fn add(&mut self, old: &Report, new: &Report) {
        self.packages += 1;
        self.incomplete += usize::from(!old.incomplete.is_empty() || !new.incomplete.is_empty());
        for part in &new.incomplete {
            if let Some(rule) = &part.rule {
                let first = || (new.package.clone(), part.message.clone());
                self.unfinished.entry(rule.clone()).or_insert_with(first);
            }
        }
        if new.fails_anew(old) {
            self.newly_failing.push(new.package.clone());
        } else if new.ok && !old.ok {
            self.newly_passing.push(new.package.clone());
        }
        self.count_grade_move(old.grade, new.grade);
        self.compare_findings(old, new);
    }

    fn count_grade_move(&mut self, from: Grade, to: Grade) {
        if from == to {
            return;
        }
        match self.grade_moves.iter_mut().find(|moved| moved.from == from && moved.to == to) {
            Some(moved) => moved.packages += 1,
            None => self.grade_moves.push(Movement { from, to, packages: 1 }),
        }
    }

    fn compare_findings(&mut self, old: &Report, new: &Report) {
        let [before, after] = [old, new].map(|report| {
            let by_rule_and_file =
                report.findings().map(|finding| ((&finding.code, &finding.file), finding));
            by_rule_and_file.collect::<BTreeMap<_, _>>()
        });
        let is_newly_flagged = after
            .iter()
            .any(|(key, new)| before.get(key).is_none_or(|old| old.severity < new.severity));
        self.newly_flagged += usize::from(is_newly_flagged);
        for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let (change, finding) = match (before.get(key), after.get(key)) {
                (None, Some(new)) => (FindingChange::Gained, new),
                (Some(old), None) => (FindingChange::Lost, old),
                (Some(old), Some(new)) if old.severity != new.severity => {
                    (FindingChange::Regraded, new)
                }
                _ => continue,
            };
            let rule = self.rules.entry(finding.code.clone()).or_default();
            let count = match change {
                FindingChange::Gained => &mut rule.gained,
                FindingChange::Lost => &mut rule.lost,
                FindingChange::Regraded => &mut rule.regraded,
            };
            *count += 1;
            let sample =
                Sample { change, package: new.package.clone(), finding: Finding::clone(finding) };
            rule.offer(sample, self.samples);
        }
    }
}
