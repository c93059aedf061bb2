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
    /// Whether the report has a SEC or MEM error.
    has_security_error: bool,
    /// Whether the report has a SEC or MEM warning.
    has_security_warning: bool,
    suspicion: f32,
}

impl Auditor<'_> {
    /// Scans a package without the model, and notes how suspicious it is.
    pub fn triage(&self, package: Package) -> Suspect {
        let mut report = self.scanner.scan(&package);
        // Every report of one run names the same packs.
        report.rule_packs = self.scanner.packs_in_use(true);
        let any_about_security = |findings: &[Finding]| {
            findings.iter().any(|finding| finding.stage().is_about_security())
        };
        Suspect {
            has_security_error: any_about_security(&report.errors),
            has_security_warning: any_about_security(&report.warnings),
            suspicion: self.scanner.suspicion(&package),
            package,
            report,
        }
    }
}

impl Suspect {
    fn compare(&self, other: &Self) -> Ordering {
        self.has_security_error
            .cmp(&other.has_security_error)
            .then(self.has_security_warning.cmp(&other.has_security_warning))
            .then(self.suspicion.total_cmp(&other.suspicion))
    }
}

/// Keeps the most suspicious packages so far, and no others, in memory.
#[derive(Debug)]
pub struct Budget {
    audits: usize,
    /// The most suspicious package comes first. Equally suspicious packages keep their order.
    kept: Vec<Suspect>,
}

impl Budget {
    /// Makes a budget with room for this many audits.
    pub fn new(audits: usize) -> Self {
        Self { audits, kept: Vec::new() }
    }

    /// Adds a package. If the budget is then exceeded, this removes the least suspicious package,
    /// and returns it with its report, marked as not audited.
    pub fn offer(&mut self, suspect: Suspect) -> Option<(Package, Report)> {
        let index = self.kept.partition_point(|other| other.compare(&suspect).is_ge());
        self.kept.insert(index, suspect);
        if self.kept.len() <= self.audits {
            return None;
        }
        let Suspect { package, mut report, .. } = self.kept.pop()?;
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
