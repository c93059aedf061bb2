//! Spends a limited number of audits on the packages that look worst.

use std::cmp::Ordering;

use soulsieve_base::Incomplete;
use soulsieve_package::Package;
use soulsieve_scanner::{Finding, Report};

use super::Auditor;

/// A package that has had its static scan, and may yet be audited.
#[derive(Debug)]
pub struct Suspect {
    package: Package,
    report: Report,
    /// Whether it has a SEC or MEM error, and whether such a warning.
    flags: [bool; 2],
    margin: f32,
}

impl Auditor<'_> {
    /// Scans a package without the model, and notes how suspicious it is.
    pub fn triage(&self, package: Package) -> Suspect {
        let mut report = self.scanner.scan(&package);
        // Every report of one run names the same packs.
        report.rule_packs = self.scanner.packs_in_use(true);
        let flagged = |findings: &[Finding]| {
            findings.iter().any(|finding| finding.stage().is_about_security())
        };
        let flags = [flagged(&report.errors), flagged(&report.warnings)];
        Suspect { margin: self.scanner.suspicion(&package), package, report, flags }
    }
}

impl Suspect {
    fn compare(&self, other: &Self) -> Ordering {
        self.flags.cmp(&other.flags).then(self.margin.total_cmp(&other.margin))
    }
}

/// Keeps the most suspicious packages so far, and no others, in memory.
#[derive(Debug)]
pub struct Budget {
    audits: usize,
    /// The most suspicious first. Of equals, the earlier.
    kept: Vec<Suspect>,
}

impl Budget {
    /// Room for this many audits.
    pub fn new(audits: usize) -> Self {
        Self { audits, kept: Vec::new() }
    }

    /// Takes a package in. If that leaves one out, gives it with its report, marked as not audited.
    pub fn offer(&mut self, suspect: Suspect) -> Option<(Package, Report)> {
        let place = self.kept.partition_point(|other| other.compare(&suspect).is_ge());
        self.kept.insert(place, suspect);
        let Suspect { package, mut report, .. } =
            (self.kept.len() > self.audits).then(|| self.kept.pop())??;
        let message =
            format!("not audited: it is not among the {} most suspicious packages", self.audits);
        report.extend(Vec::new(), vec![Incomplete::new(None, message)]);
        Some((package, report))
    }

    /// The packages to audit, the most suspicious first.
    pub fn into_packages(self) -> Vec<Package> {
        self.kept.into_iter().map(|suspect| suspect.package).collect()
    }
}
