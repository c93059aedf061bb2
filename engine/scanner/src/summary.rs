//! What many reports add up to, in memory that does not grow with their number.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use soulsieve_base::Threat;

use crate::{Grade, Report, Status};

const WORST_KEPT: usize = 10;

/// Counts of threats, grades, outcomes and rules, and the worst packages.
#[derive(Debug, Default)]
pub struct Summary {
    threats: HashMap<Option<Threat>, usize>,
    grades: HashMap<Grade, usize>,
    statuses: HashMap<Status, usize>,
    incomplete: usize,
    with_unknown_code: usize,
    rules: BTreeMap<String, usize>,
    worst: Vec<Standing>,
}

/// How one package did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The package's name.
    pub package: String,
    /// The outcome of its scan.
    pub status: Status,
    /// Its threat, if that is known.
    pub threat: Option<Threat>,
    /// Its score.
    pub score: u8,
    /// The codes of its errors and warnings, each once.
    pub codes: Vec<String>,
    /// The first thing that could not be checked.
    pub unchecked: Option<soulsieve_base::Incomplete>,
    grade: Grade,
    has_unknown_code: bool,
}

impl From<&Report> for Standing {
    fn from(report: &Report) -> Self {
        let mut seen = HashSet::new();
        let codes = report.errors.iter().chain(&report.warnings).map(|finding| &finding.code);
        Self {
            package: report.package.clone(),
            status: report.status,
            threat: report.threat,
            score: report.score,
            codes: codes.filter(|code| seen.insert(*code)).cloned().collect(),
            unchecked: report.incomplete.first().cloned(),
            grade: report.grade,
            has_unknown_code: report.behaviour.unknown_in_scripts() > 0,
        }
    }
}

impl Standing {
    /// Sorts the worst package first: hostile, suspicious, failed and incomplete, each by score.
    fn rank(&self) -> (Reverse<Option<Threat>>, bool, bool, u8) {
        let danger = self.threat.filter(|&threat| threat >= Threat::Suspicious);
        (Reverse(danger), self.status != Status::Fail, self.status != Status::Error, self.score)
    }
}

impl Summary {
    /// Counts a package.
    pub fn add(&mut self, standing: Standing) {
        self.with_unknown_code += usize::from(standing.has_unknown_code);
        *self.threats.entry(standing.threat).or_default() += 1;
        *self.grades.entry(standing.grade).or_default() += 1;
        *self.statuses.entry(standing.status).or_default() += 1;
        self.incomplete += usize::from(standing.unchecked.is_some());
        for code in &standing.codes {
            *self.rules.entry(code.clone()).or_default() += 1;
        }
        if standing.status != Status::Pass {
            let rank = standing.rank();
            let place = self.worst.partition_point(|other| other.rank() <= rank);
            self.worst.insert(place, standing);
            self.worst.truncate(WORST_KEPT);
        }
    }

    /// How many packages have this threat, or with `None` an unknown one.
    pub fn with_threat(&self, threat: Option<Threat>) -> usize {
        self.threats.get(&threat).copied().unwrap_or(0)
    }

    /// How many packages have this grade.
    pub fn with_grade(&self, grade: Grade) -> usize {
        self.grades.get(&grade).copied().unwrap_or(0)
    }

    /// How many packages have this status.
    pub fn with_status(&self, status: Status) -> usize {
        self.statuses.get(&status).copied().unwrap_or(0)
    }

    /// How many packages have scripts with something that was not understood.
    pub fn with_unknown_code(&self) -> usize {
        self.with_unknown_code
    }

    /// How many packages were not checked in full, failed ones included.
    pub fn incomplete(&self) -> usize {
        self.incomplete
    }

    /// Each code that gave an error or a warning, with its number of packages, the commonest first.
    pub fn commonest_rules(&self) -> Vec<(&str, usize)> {
        let mut rules: Vec<_> =
            self.rules.iter().map(|(code, &count)| (code.as_str(), count)).collect();
        rules.sort_by_key(|&(_, count)| Reverse(count));
        rules
    }

    /// Up to ten packages: the hostile, the suspicious, the failed and the incomplete, each by
    /// score.
    pub fn worst(&self) -> &[Standing] {
        &self.worst
    }
}
