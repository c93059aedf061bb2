//! What CI systems show of a report: one alert for each occurrence, and one for each part that was
//! not checked.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use soulsieve_engine::{Excerpt, Location, Origin, Report, Severity, Threat};

use super::place::Place;
use crate::terminal::labels::describe_unchecked;

const NOT_CHECKED: &str = "INCOMPLETE";

/// One occurrence of a finding, or one part of a package that was not checked.
pub struct Alert<'a> {
    pub rule: &'a str,
    pub severity: Severity,
    pub is_hostile: bool,
    pub message: String,
    pub fix: Option<&'a str>,
    pub place: Place,
    /// The location may lie in a file that `place` only stands in for.
    pub location: Option<&'a Location>,
    /// The fingerprint stays the same when lines move, and differs between copies of one line.
    pub fingerprint: String,
}

impl Alert<'_> {
    pub fn is_unchecked_part(&self) -> bool {
        self.rule == NOT_CHECKED
    }

    /// The location, if it lies in the file that `place` names.
    pub fn exact_location(&self) -> Option<&Location> {
        self.location.filter(|_| self.place.is_exact)
    }
}

pub fn alerts_of<'a>(origin: &Origin, report: &'a Report) -> Vec<Alert<'a>> {
    let mut copies: HashMap<String, usize> = HashMap::new();
    let mut fingerprint = |identity: String| {
        let copy = copies.entry(identity.clone()).or_default();
        *copy += 1;
        let hash = Sha256::digest(format!("{} {identity} {copy}", report.package));
        hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    };
    let mut alerts = Vec::new();
    for finding in report.errors.iter().chain(&report.warnings) {
        let place = Place::of(origin, report, finding.file.as_deref());
        for occurrence in
            finding.each_occurrence().filter(|occurrence| occurrence.severity > Severity::Info)
        {
            alerts.push(Alert {
                rule: finding.rule(),
                severity: occurrence.severity,
                is_hostile: finding.threat == Some(Threat::Hostile),
                message: place.message(finding, &occurrence),
                fix: finding.fix.as_deref(),
                place: place.clone(),
                location: occurrence.location,
                fingerprint: fingerprint(format!(
                    "{} {}",
                    finding.file.as_deref().unwrap_or_default(),
                    occurrence.fingerprint
                )),
            });
        }
    }
    alerts.extend(report.incomplete.iter().map(|part| Alert {
        rule: NOT_CHECKED,
        severity: Severity::Error,
        is_hostile: false,
        message: describe_unchecked(part),
        fix: None,
        place: Place::of(origin, report, part.file.as_deref()),
        location: None,
        fingerprint: fingerprint(describe_unchecked(part)),
    }));
    alerts
}

/// The flagged text with the rest of its lines.
pub fn quotation(Excerpt { before, text, after, .. }: &Excerpt) -> String {
    format!("{before}{text}{after}").trim().to_owned()
}
