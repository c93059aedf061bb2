//! Accepts single findings that someone has looked at.

mod baseline;

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub use baseline::{Baseline, BaselineError};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use soulsieve_base::{Location, Severity};
use soulsieve_text::escape;

use crate::Origin;
use crate::finding::{Finding, Occurrence};
use crate::report::Report;

/// Sets aside one occurrence of one rule. A waiver follows the flagged lines when they move. It
/// lapses when they change, or when anything else that the occurrence rests on changes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Waiver {
    /// The rule's id.
    pub rule: String,
    /// The package's name. Without one, the waiver holds in every package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// The file, relative to the package. Without one, the waiver holds in any file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The occurrence's fingerprint, as reports give it.
    pub fingerprint: String,
    /// The occurrence's basis, as reports give it, or `none`. Without one, the waiver holds
    /// whatever the occurrence rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<String>,
    /// For a baseline that has no basis: the first and the last step of its flow.
    #[serde(skip)]
    ends: Option<[String; 2]>,
    /// Why the occurrence is accepted.
    pub reason: String,
    /// The last day on which the waiver holds, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expires: Option<Date>,
}

impl Waiver {
    /// One waiver for each occurrence of the report's errors and warnings. `expires` is a day such
    /// as `2030-01-31`.
    pub fn for_report(
        report: &Report,
        package: &str,
        reason: &str,
        expires: Option<&str>,
    ) -> Result<Vec<Self>, String> {
        let day = |text: &str| {
            text.parse().map_err(|_| format!("`{text}` is not a day such as 2030-01-31"))
        };
        let expires = expires.map(day).transpose()?;
        let waivers = costly_occurrences(report).map(|(finding, occurrence)| Self {
            rule: finding.rule().to_owned(),
            package: Some(package.to_owned()),
            path: finding.file.clone(),
            basis: Some(basis_of(&occurrence).to_owned()),
            ends: None,
            fingerprint: occurrence.fingerprint,
            reason: reason.to_owned(),
            expires,
        });
        Ok(waivers.collect())
    }

    fn covers_basis_of(&self, occurrence: &Occurrence<'_>) -> bool {
        self.basis.as_ref().is_none_or(|basis| basis == basis_of(occurrence))
            && self.ends.as_ref().is_none_or(|ends| baseline::has_ends(occurrence, ends))
    }

    /// Whether its last day has passed.
    pub fn has_expired(&self) -> bool {
        self.expires.is_some_and(has_passed)
    }
}

/// Whether the day is over in UTC.
pub(crate) fn has_passed(day: Date) -> bool {
    day < jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}

/// The occurrences that are errors or warnings, each with its finding.
fn costly_occurrences(report: &Report) -> impl Iterator<Item = (&Finding, Occurrence<'_>)> {
    report.errors.iter().chain(&report.warnings).flat_map(|finding| {
        let costly =
            finding.each_occurrence().filter(|occurrence| occurrence.severity > Severity::Info);
        costly.map(move |occurrence| (finding, occurrence))
    })
}

fn basis_of<'a>(occurrence: &Occurrence<'a>) -> &'a str {
    occurrence.location.and_then(|location| location.basis.as_deref()).unwrap_or("none")
}

/// Whether and how a waiver has been used.
#[derive(Debug, Default)]
struct WaiverUsage {
    is_used: AtomicBool,
    /// If the waiver has no basis, this is the basis of the occurrence that it covered.
    missing_basis: OnceLock<String>,
}

/// Waivers, and which of them have been used. It is `Send` and `Sync`.
#[derive(Debug, Default)]
pub struct Waivers {
    entries: Vec<(Waiver, WaiverUsage)>,
    /// The indexes of the waivers that have not expired, by fingerprint and package.
    in_force: HashMap<(String, Option<String>), Vec<usize>>,
    /// The indexes of the waivers in force that name one file on disk, by fingerprint and that
    /// file. `scan` and `bulk` divide a file's path differently between the package and the file.
    by_file: HashMap<(String, String), Vec<usize>>,
}

impl Waivers {
    /// Fails on a waiver that gives no reason, or neither a package nor a path.
    pub fn new(waivers: impl IntoIterator<Item = Waiver>) -> Result<Self, String> {
        let mut indexed = Self::default();
        for (index, waiver) in waivers.into_iter().enumerate() {
            let number = index + 1;
            if waiver.reason.trim().is_empty() {
                return Err(format!("waiver {number} ({}) needs a `reason`", waiver.rule));
            }
            if waiver.package.is_none() && waiver.path.is_none() {
                return Err(format!(
                    "waiver {number} ({}) needs a `package` or a `path`",
                    waiver.rule
                ));
            }
            if !waiver.has_expired() {
                let key = (waiver.fingerprint.clone(), waiver.package.clone());
                indexed.in_force.entry(key).or_default().push(index);
                if let Some(file) = whole_path(waiver.package.as_deref(), waiver.path.as_deref()) {
                    indexed
                        .by_file
                        .entry((waiver.fingerprint.clone(), file))
                        .or_default()
                        .push(index);
                }
            }
            indexed.entries.push((waiver, WaiverUsage::default()));
        }
        Ok(indexed)
    }

    /// The unused waivers that could have been meant for this package.
    pub fn unused_of(&self, report: &Report, origin: &Origin) -> Vec<&Waiver> {
        let names = origin.names_of(&report.package);
        let is_its_name = |name: &String| names.contains(name);
        self.unused().filter(|waiver| waiver.package.as_ref().is_none_or(is_its_name)).collect()
    }

    /// Moves what is waived to the report's `suppressed`, and scores it anew. `aliases` are further
    /// names of the package. Returns whether anything was waived.
    pub fn apply(&self, report: &mut Report, aliases: &[String]) -> bool {
        if self.in_force.is_empty() {
            return false;
        }
        let names = aliases.iter().chain([&report.package]).cloned().map(Some);
        let names: Vec<_> = names.chain([None]).collect();
        let findings = take_errors_and_warnings(report);
        let mut former: HashMap<&str, Vec<&str>> = HashMap::new();
        for (current, earlier) in &report.private.former_fingerprints {
            former.entry(current).or_default().push(earlier);
        }
        let mut spent = HashSet::new();
        let mut remaining = Vec::new();
        for finding in findings {
            let mut reasons = Vec::new();
            for occurrence in finding.each_occurrence() {
                let earlier = former.get(&*occurrence.fingerprint).into_iter().flatten().copied();
                let mut fingerprints = std::iter::once(&*occurrence.fingerprint).chain(earlier);
                reasons.push(fingerprints.find_map(|fingerprint| {
                    self.spend(&finding, &occurrence, fingerprint, &names, &mut spent)
                }));
            }
            let (kept, waived) = split(finding, reasons);
            remaining.extend(kept);
            report.suppressed.extend(waived);
        }
        report.extend(remaining, Vec::new());
        !spent.is_empty()
    }

    /// Uses up a waiver on one occurrence, and returns its reason. A copy of a waived line needs a
    /// waiver of its own.
    fn spend(
        &self,
        finding: &Finding,
        occurrence: &Occurrence<'_>,
        fingerprint: &str,
        names: &[Option<String>],
        spent: &mut HashSet<usize>,
    ) -> Option<String> {
        let lists = names
            .iter()
            .filter_map(|name| self.in_force.get(&(fingerprint.to_owned(), name.clone())));
        let in_package = lists.flatten().filter(|index| {
            let path = &self.entries[**index].0.path;
            path.is_none() || *path == finding.file
        });
        let files =
            names.iter().filter_map(|name| whole_path(name.as_deref(), finding.file.as_deref()));
        let of_file =
            files.filter_map(|file| self.by_file.get(&(fingerprint.to_owned(), file))).flatten();
        let index = *in_package.chain(of_file).find(|index| {
            let waiver = &self.entries[**index].0;
            (waiver.rule == finding.rule() || waiver.rule == finding.code)
                && waiver.covers_basis_of(occurrence)
                && !spent.contains(*index)
        })?;
        spent.insert(index);
        let (waiver, usage) = &self.entries[index];
        usage.is_used.store(true, Ordering::Relaxed);
        if waiver.basis.is_none()
            && let Some(basis) = occurrence.location.and_then(|location| location.basis.as_ref())
        {
            usage.missing_basis.get_or_init(|| basis.clone());
        }
        Some(format!("waived: {}", escape(waiver.reason.trim())))
    }

    /// The waivers without a basis that have covered an occurrence with one. Each comes with its
    /// place in the list, and that basis.
    pub fn without_basis(&self) -> impl Iterator<Item = (usize, &str)> {
        let usages = self.entries.iter().map(|(_, usage)| usage).enumerate();
        usages.filter_map(|(index, usage)| Some((index, usage.missing_basis.get()?.as_str())))
    }

    /// The waivers that have covered nothing so far, expired ones included.
    pub fn unused(&self) -> impl Iterator<Item = &Waiver> {
        self.entries
            .iter()
            .filter(|(_, usage)| !usage.is_used.load(Ordering::Relaxed))
            .map(|(waiver, _)| waiver)
    }
}

/// The path of a file together with its package. Returns `None` unless the package is named from
/// the top of its checkout or of the disk.
fn whole_path(package: Option<&str>, file: Option<&str>) -> Option<String> {
    let package = package
        .filter(|name| name.starts_with("./") || std::path::Path::new(name).is_absolute())?;
    Some(format!("{}/{}", package.trim_end_matches('/'), file?))
}

/// Moves the errors and warnings out of a report. [`Report::extend`] puts findings back.
pub(crate) fn take_errors_and_warnings(report: &mut Report) -> Vec<Finding> {
    let mut findings = std::mem::take(&mut report.errors);
    findings.append(&mut report.warnings);
    findings
}

/// Splits a finding into the part that remains and the part that is waived. `reasons` has an item
/// for each occurrence, which is `None` if the occurrence remains.
pub(crate) fn split(
    mut finding: Finding,
    mut reasons: Vec<Option<String>>,
) -> (Option<Finding>, Option<Finding>) {
    if reasons.iter().all(Option::is_none) {
        return (Some(finding), None);
    }
    if finding.locations.is_empty() {
        return (None, Some(Finding { reason: reasons.remove(0), ..finding }));
    }
    let unlisted = finding.occurrences.saturating_sub(finding.locations.len());
    let mut kept = Vec::new();
    let mut waived = Vec::new();
    for (mut location, reason) in std::mem::take(&mut finding.locations).into_iter().zip(reasons) {
        if reason.is_some() {
            location.reason = reason;
            location.severity = None;
            waived.push(location);
        } else {
            kept.push(location);
        }
    }
    let part = |locations: Vec<Location>, unlisted: usize| {
        let first = locations.first();
        (locations.len() + unlisted > 0).then(|| Finding {
            message: first
                .and_then(|location| location.detail.clone())
                .unwrap_or(finding.message.clone()),
            severity: first.and_then(|location| location.severity).unwrap_or(finding.severity),
            line: first.map(|location| location.line),
            column: first.map(|location| location.column),
            reason: first.and_then(|location| location.reason.clone()),
            occurrences: locations.len() + unlisted,
            steps: first.map(|location| location.steps.clone()).unwrap_or_default(),
            locations: locations.clone(),
            ..finding.clone()
        })
    };
    (part(kept, unlisted), part(waived, 0))
}
