//! Measures rules against packages whose right verdict is known.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use serde::{Deserialize, Serialize};
use soulsieve_package::{LineError, Package, jsonl_lines};
use soulsieve_scanner::{Report, Scanner};

/// A package with the verdict that it should get.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Case {
    /// The package.
    pub package: Package,
    /// The verdict that the package should get.
    pub label: Label,
    /// The kind of attack that the package is, or resembles.
    pub family: String,
}

impl Case {
    /// A real package, which is taken to be harmless.
    pub fn ordinary(package: Package) -> Self {
        Self { package, label: Label::Pass, family: "ordinary".into() }
    }
}

/// The right verdict on a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Label {
    /// Hostile or leaky.
    Flag,
    /// Harmless.
    Pass,
}

/// Why a line is not a case.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error("line {line} is not a labelled case: {cause}")]
    Unlabelled { line: usize, cause: LineError },
    #[error("line {line} is not a package: {cause}")]
    NotAPackage { line: usize, cause: LineError },
}

/// Reads JSON lines that add a `label` (`flag` or `pass`) and perhaps a `family` to a package. The
/// error names the first line that is not such a case.
pub fn read_cases(input: impl Read) -> Result<Vec<Case>, CaseError> {
    #[derive(Deserialize)]
    struct Labels {
        label: Label,
        family: Option<String>,
    }
    let cases = jsonl_lines(input).map(|line| {
        let labels = line
            .parse::<Labels>()
            .map_err(|cause| CaseError::Unlabelled { line: line.number, cause })?;
        let package = line
            .to_package()
            .map_err(|cause| CaseError::NotAPackage { line: line.number, cause })?;
        Ok(Case {
            package,
            label: labels.label,
            family: labels.family.unwrap_or_else(|| "(none)".into()),
        })
    });
    cases.collect()
}

/// Counts of right and wrong verdicts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tally {
    /// Cases labelled `flag`.
    pub hostile: usize,
    /// The hostile cases that were flagged.
    pub caught: usize,
    /// Cases labelled `pass`.
    pub harmless: usize,
    /// The harmless cases that were flagged.
    pub false_alarms: usize,
}

impl Tally {
    fn count(&mut self, label: Label, flagged: bool) {
        let (total, flagged_count) = match label {
            Label::Flag => (&mut self.hostile, &mut self.caught),
            Label::Pass => (&mut self.harmless, &mut self.false_alarms),
        };
        *total += 1;
        *flagged_count += usize::from(flagged);
    }
}

/// Recall and false alarms over a set of cases.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evaluation {
    /// The tally of all cases.
    pub total: Tally,
    /// The tally of each family.
    pub families: BTreeMap<String, Tally>,
    /// For each rule, the tally of the cases that it flagged.
    pub rules: BTreeMap<String, Tally>,
    /// The hostile cases that nothing flagged.
    pub misses: Vec<String>,
    /// The harmless cases that were flagged, each with the codes that did it.
    pub false_alarms: Vec<(String, Vec<String>)>,
    /// The cases that could not be checked in full, each with the first reason.
    pub incomplete: Vec<String>,
}

impl Evaluation {
    /// Counts a case as flagged if its report has an error or a warning whose code starts with one
    /// of `prefixes`.
    pub fn add(&mut self, case: &Case, report: &Report, prefixes: &[impl AsRef<str>]) {
        let findings = report.errors.iter().chain(&report.warnings);
        let counted = findings.filter(|finding| {
            prefixes.iter().any(|prefix| finding.code.starts_with(prefix.as_ref()))
        });
        let codes: BTreeSet<String> = counted.map(|finding| finding.rule().to_owned()).collect();
        self.total.count(case.label, !codes.is_empty());
        self.families.entry(case.family.clone()).or_default().count(case.label, !codes.is_empty());
        for code in &codes {
            self.rules.entry(code.clone()).or_default().count(case.label, true);
        }
        let name = report.package.clone();
        if let Some(part) = report.incomplete.first() {
            self.incomplete.push(format!("{name}: {}", part.message));
        }
        match (case.label, codes.is_empty()) {
            (Label::Flag, true) => self.misses.push(name),
            (Label::Pass, false) => self.false_alarms.push((name, codes.into_iter().collect())),
            _ => {}
        }
    }
}

/// The prefixes of the codes that flag a package: those about security, and every id of an added
/// pack.
pub fn counted_codes(scanner: &Scanner) -> Vec<String> {
    let added = scanner.rules.packs.iter().filter(|pack| !pack.is_built_in);
    let own = added.flat_map(|pack| pack.sections.rules()).map(|rule| rule.id.clone());
    own.chain(["SEC".into(), "MEM".into()]).collect()
}
